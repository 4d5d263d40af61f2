import { batch, computed, signal } from "@preact/signals";
import { about, api, data, Missing } from "../api/client";
import type { Command, Job, Scene, Study, StudyEvent, Turn } from "../api/types";
import { finishGestures } from "../ui/gesture";
import { messageOf } from "../ui/loaded";
import { follow } from "./stream";
import { begun, hasEnded, told, type Work } from "./work";

/** A control's change that has not landed yet. */
interface Edit {
  /** What the controls show until then. */
  expect?: (scene: Scene) => Scene;
  landed: Promise<unknown>;
}

/** One study as the server tells it, with this page's edits on top until they land. */
export class Session {
  readonly study = signal<Study | null>(null);
  /** The jobs that have not ended, in order. */
  readonly works = signal<Work[]>([]);
  /** The last job, if it ended with no turn. */
  readonly dropped = signal<Job | null>(null);
  readonly preview = signal<Extract<StudyEvent, { type: "preview" }> | null>(null);
  readonly edits = signal<Edit[]>([]);
  /** Why the study is out of reach. */
  readonly outage = signal<string | null>(null);
  /** Whether the server has no such study, and is no longer asked for it. */
  readonly isMissing = signal(false);
  /** Why the last thing that was sent was not taken. */
  readonly refusal = signal<string | null>(null);

  readonly isBusy = computed(() => this.works.value.length + this.edits.value.length > 0);
  readonly exploring = computed(() =>
    this.works.value.find(({ job, steps }) => job.kind === "explore" || steps.length > 0),
  );
  readonly scene = computed(() => {
    const scene = this.study.value?.scene;
    return scene ? this.edits.value.reduce((one, edit) => edit.expect?.(one) ?? one, scene) : null;
  });

  private readonly ended = new Map<string, Turn["status"] | undefined>();
  private readonly awaited = new Map<string, () => void>();
  private sending: Promise<unknown> = Promise.resolve();

  constructor(readonly id: string) {}

  connect(signal: AbortSignal): void {
    const gone = new AbortController();
    signal.addEventListener("abort", () => gone.abort());
    follow(
      this.id,
      {
        onOpen: () => this.catchUp(),
        onEvent: (event) => batch(() => this.hear(event)),
        // A stream does not say why it failed, and a plain request does.
        onLost: () =>
          api.GET("/api/v1/studies/{study}", about(this.id)).catch((error) => {
            this.outage.value = messageOf(error);
            this.isMissing.value = error instanceof Missing;
            if (this.isMissing.value) gone.abort();
          }),
      },
      gone.signal,
    );
  }

  /** This and `explore` say whether the server took the job. */
  async ask(request: string, like?: string): Promise<boolean> {
    const options = { ...about(this.id), body: { request, like } };
    return !!(await this.send(() => data(api.POST("/api/v1/studies/{study}/ask", options))));
  }

  async explore(objective: string, steps: number): Promise<boolean> {
    const options = { ...about(this.id), body: { objective, steps } };
    return !!(await this.send(() => data(api.POST("/api/v1/studies/{study}/explore", options))));
  }

  /** One turn, which waits behind whatever is running. Says whether it was carried out. */
  async apply(actions: Command[], expect?: Edit["expect"]): Promise<boolean> {
    const options = { ...about(this.id), body: { actions } };
    const sent = this.send(() => data(api.POST("/api/v1/studies/{study}/apply", options)));
    const edit = { expect, landed: sent.then((job) => job && this.endOf(job)) };
    this.edits.value = [...this.edits.value, edit];
    const job = await edit.landed;
    this.edits.value = this.edits.value.filter((one) => one !== edit);
    return !!job && this.ended.get(job.id) === "done";
  }

  /** Resolves once this page's edits have landed. */
  async settled(): Promise<void> {
    await Promise.all(this.edits.value.map((edit) => edit.landed));
  }

  async endOf(job: Job): Promise<Job> {
    if (!this.ended.has(job.id)) await new Promise<void>((end) => this.awaited.set(job.id, end));
    return job;
  }

  stop(job: Job): void {
    const params = { path: { job: job.id } };
    api.POST("/api/v1/jobs/{job}/stop", { params }).catch((error) => this.refuse(error));
  }

  refuse(error: unknown): void {
    this.refusal.value = messageOf(error);
  }

  /** Requests leave one at a time, so that they are carried out in the order they were made. */
  private send(post: () => Promise<Job>): Promise<Job | undefined> {
    finishGestures();
    this.refusal.value = null;
    const sent = this.sending.then(post).catch((error) => void this.refuse(error));
    this.sending = sent;
    return sent;
  }

  /** Jobs may have ended, or been lost in a restart, while the stream was closed. */
  private catchUp(): void {
    this.works.value = [];
    if (this.refusal.value === this.outage.value) this.refusal.value = null;
    this.preview.value = this.outage.value = null;
    for (const [job, release] of this.awaited) {
      data(api.GET("/api/v1/jobs/{job}", { params: { path: { job } } })).then(
        (found) => hasEnded(found) && this.track(found),
        () => {
          this.awaited.delete(job);
          this.refuse("The server was restarted before your last change was made.");
          release();
        },
      );
    }
  }

  private hear(event: StudyEvent): void {
    if (event.type === "study") this.study.value = event.study;
    else if (event.type === "job") this.track(event.job);
    else if (event.type === "preview") this.preview.value = event;
    else {
      this.works.value = this.works.value.map((work) =>
        work.job.id === event.job ? told(work, event) : work,
      );
    }
  }

  private track(job: Job): void {
    const works = this.works.value;
    const known = works.find((work) => work.job.id === job.id);
    const work = { ...(known ?? begun(job)), job };
    if (!hasEnded(job)) {
      this.works.value = known
        ? works.map((one) => (one === known ? work : one))
        : [...works, work];
      this.dropped.value = null;
      return;
    }
    this.works.value = works.filter((one) => one !== known);
    if (!job.turn) this.dropped.value = job;
    if (this.preview.value?.job === job.id) this.preview.value = null;
    this.ended.set(job.id, job.turn?.status);
    this.awaited.get(job.id)?.();
    this.awaited.delete(job.id);
  }
}
