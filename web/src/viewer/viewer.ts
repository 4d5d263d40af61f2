import { clamp } from "../ui/format";
import { Arrays, binariesOf, type Fetch } from "./arrays";
import { type Camera, cameraOf, Fit, framingOf, isSame } from "./camera";
import type { Binary, Pose, Preview, View } from "./description";
import { Gesture, steerBy } from "./gestures";
import { cleanPen, drawMarks } from "./marks";
import { Panes, type SliceMove } from "./panes";
import { type SliceValues, sliceValues } from "./slice-values";
import { Stage } from "./stage";
import type { Moment } from "./staging";
import "./viewer.css";

export interface Status {
  phase: "loading" | "coarse" | "sharp" | "failed";
  loaded: number;
  total: number;
  message?: string;
}

export interface Listeners {
  fetchArray: Fetch;
  /** Once, when a gesture ends. */
  onCamera(camera: Camera): void;
  onReset?(): void;
  onStatus?(status: Status): void;
  onProbe?(text: string | null): void;
  onSlice?(moves: SliceMove[]): void;
}

/** After this long without a move, the view is drawn again in full. */
const PAUSE_MS = 180;
const FRAME_MS = 50;
/** The last picture stays this long for data that is on its way, so that time steps do not blink. */
const PATIENCE_MS = 600;
const LEAST_SHARPNESS = 0.25;
const HELP = "3-D view. Arrow keys turn it, and with Shift pan it; + and − zoom; Home resets.";

export class Viewer {
  private readonly root = document.createElement("div");
  private readonly overlay = document.createElement("canvas");
  private readonly stage = new Stage();
  private readonly arrays: Arrays;
  private readonly panes: Panes;
  private readonly life = new AbortController();
  private readonly watcher = new ResizeObserver(() => this.redraw());
  private readonly gesture = new Gesture(() => this.report());
  private readonly previews = new Map<number | null, Preview>();
  private view?: View;
  private phase: Status["phase"] = "loading";
  /** The camera as the user has it, while the server does not have it yet. */
  private pose?: Pose;
  private reported: Pose[] = [];
  /** The framing from before a drag. The server frames what is drawn afresh, which would jump. */
  private held?: ReturnType<typeof framingOf>;
  private frame = 0;
  private pause?: ReturnType<typeof setTimeout>;
  private lastFrame = 0;
  private patience = 0;
  private sharpness = 1;
  private waiting: (() => void)[] = [];

  constructor(
    element: HTMLElement,
    private readonly listeners: Listeners,
  ) {
    const { root, stage, life } = this;
    this.arrays = new Arrays(listeners.fetchArray);
    this.panes = new Panes({
      onProbe: (text) => listeners.onProbe?.(text),
      onDrag: ({ layer, index }) => this.preview(layer, { index }),
      onDrop: listeners.onSlice,
    });
    root.className = "viewer";
    root.tabIndex = 0;
    root.role = "application";
    root.ariaLabel = HELP;
    root.append(stage.canvas, this.overlay);
    element.append(root);
    this.watcher.observe(root);
    const steering = {
      gesture: this.gesture,
      height: () => (this.view ? this.fit(this.view).scale * this.view.page[1] : 1),
      steer: (change: (pose: Pose) => Pose) => {
        if (this.view) this.pose = change(this.poseIn(this.view));
        this.move();
      },
      reset: () => listeners.onReset?.(),
    };
    steerBy(root, steering, life.signal);
    const lost = () => this.fail("The browser took the graphics card away from this view.");
    stage.canvas.addEventListener("webglcontextlost", lost, { signal: life.signal });
  }

  /** Ends when the view is sharp, has failed, or has given way to a later one. */
  async show(view: View): Promise<void> {
    if (this.view) this.hold(this.view.pose, view.pose);
    this.follow(view.pose);
    this.view = view;
    this.patience = performance.now() + PATIENCE_MS;
    this.previews.clear();
    this.arrays.keep(view);
    this.root.style.background = view.background;
    this.root.dataset.revision = String(view.revision);
    if (view.refusal) return this.fail(view.refusal);
    if (this.stage.isLost) return this.fail("The browser has no graphics card for this view.");
    try {
      await this.load(view);
    } catch (error) {
      if (this.view === view) this.fail(`The data did not arrive: ${(error as Error).message}`);
      return;
    }
    if (this.view === view) await new Promise<void>((resolve) => this.waiting.push(resolve));
  }

  preview(layer: number, change: Preview): void {
    this.previews.set(layer, { ...this.previews.get(layer), ...change });
    this.move();
  }

  cancelPreview(): void {
    this.previews.clear();
    this.gesture.cancel();
    [this.pose, this.reported] = [undefined, []];
    this.redraw();
  }

  /** The camera on the screen, where only a held framing parts it from the server's. */
  heldCamera(): Camera | undefined {
    const { view, held, pose } = this;
    return view && held && !pose ? cameraOf(this.poseIn(view), view.scale) : undefined;
  }

  letGo(): void {
    this.held = undefined;
    this.redraw();
  }

  showSlices(element: HTMLElement | null): void {
    this.panes.mount(element);
    this.redraw();
  }

  sliceValues(layer: number): SliceValues | null {
    return this.view ? sliceValues(layer, this.moment(this.view)) : null;
  }

  dispose(): void {
    this.life.abort();
    this.watcher.disconnect();
    this.gesture.cancel();
    cancelAnimationFrame(this.frame);
    clearTimeout(this.pause);
    this.view = undefined;
    this.panes.mount(null);
    this.arrays.keep(null);
    this.stage.dispose();
    this.root.remove();
    this.release();
  }

  /** Coarse copies come first, and alone, so that they need not share the line. */
  private async load(view: View): Promise<void> {
    const { arrays } = this;
    const lacking = view.voxels.filter(({ sharp }) => !arrays.has(sharp.values));
    const coarse = lacking.flatMap((voxels) => (voxels.coarse ? [voxels.coarse.values] : []));
    const sharp = [
      ...view.shapes.flatMap(({ geometry }) => (geometry ? binariesOf(geometry) : [])),
      ...lacking.map((voxels) => voxels.sharp.values),
    ].filter((binary) => !arrays.has(binary));
    const all = [...coarse, ...sharp];
    const bytes = (some: Binary[]) => some.reduce((sum, binary) => sum + binary.bytes, 0);
    const tell = (phase: Status["phase"]) => {
      if (this.view !== view) return;
      this.tell({ phase, loaded: bytes(all.filter((one) => arrays.has(one))), total: bytes(all) });
      this.redraw();
    };
    const arrive = (some: Binary[], phase: Status["phase"]) => {
      if (some.length) tell(phase);
      return Promise.all(some.map((binary) => arrays.load(binary).then(() => tell(phase))));
    };
    await arrive(coarse, "loading");
    if (this.view === view) await arrive(sharp, coarse.length ? "coarse" : "loading");
    tell("sharp");
  }

  /** The server's camera is taken, unless the user's is newer. */
  private follow(pose: Pose): void {
    const answered = this.reported.findIndex((one) => isSame(one, pose));
    const isAnothers = answered < 0 && this.view && !isSame(this.view.pose, pose);
    this.reported = isAnothers ? [] : this.reported.slice(answered + 1);
    if (!this.gesture.isUnderWay && !this.reported.length) this.pose = undefined;
  }

  /** From the end of a drag until something else moves the server's camera. */
  private hold(before: Pose, now: Pose): void {
    if (isSame(before, now)) return;
    const held = this.held ?? framingOf(before);
    const isOnlyReframed = isSame(before, { ...now, ...framingOf(before) });
    const wouldJump = !isSame(now, { ...now, ...held });
    const isDragged = this.previews.size > 0 && !this.pose;
    this.held = isDragged && isOnlyReframed && wouldJump ? held : undefined;
  }

  private poseIn(view: View): Pose {
    return this.pose ?? { ...view.pose, ...this.held };
  }

  private report(): void {
    if (!this.pose || !this.view) return;
    this.reported.push(this.pose);
    this.listeners.onCamera(cameraOf(this.pose, this.view.scale));
    this.redraw();
  }

  private tell(status: Status): void {
    this.phase = this.root.dataset.phase = status.phase;
    this.listeners.onStatus?.(status);
  }

  private fail(message: string): void {
    this.tell({ phase: "failed", loaded: 0, total: 0, message });
    this.release();
  }

  private release(): void {
    for (const resolve of this.waiting.splice(0)) resolve();
  }

  private move(): void {
    clearTimeout(this.pause);
    this.pause = setTimeout(() => {
      this.pause = undefined;
      this.redraw();
    }, PAUSE_MS);
    this.redraw();
  }

  private redraw(): void {
    this.root.dataset.settled = "false";
    this.frame ||= requestAnimationFrame((now) => {
      this.frame = 0;
      try {
        if (this.view && this.phase !== "failed") this.draw(this.view, now);
      } catch (error) {
        this.fail(`The browser could not draw this view: ${(error as Error).message}`);
      }
    });
  }

  private draw(view: View, now: number): void {
    const [moment, fit] = [this.moment(view), this.fit(view)];
    if (this.phase === "loading" && now < this.patience && !moment.isMoving) {
      this.redraw();
      return;
    }
    // While something is dragged, rays are cast for as many pixels as keep up with it.
    const isHurried = moment.isMoving && view.clouds.length > 0;
    if (isHurried && this.lastFrame) {
      const pace = clamp(Math.sqrt(FRAME_MS / (now - this.lastFrame)), 0.5, 1.1);
      this.sharpness = clamp(this.sharpness * pace, LEAST_SHARPNESS, 1);
    }
    this.lastFrame = isHurried ? now : 0;
    if (fit.scale > 0) {
      const sharpness = isHurried ? Math.round(this.sharpness * 8) / 8 : 1;
      this.stage.draw(moment, fit, Math.min(devicePixelRatio, 2) * sharpness);
      drawMarks(cleanPen(this.overlay, fit.width, fit.height), moment, fit);
    }
    this.panes.update(moment);
    if (fit.scale > 0 && this.stage.isBusy) this.redraw();
    else if (this.phase === "sharp" && !moment.isMoving) {
      this.root.dataset.settled = String(!this.gesture.isUnderWay);
      this.release();
    }
  }

  private moment(view: View): Moment {
    const { previews, arrays } = this;
    return { view, pose: this.poseIn(view), previews, arrays, isMoving: this.pause !== undefined };
  }

  private fit(view: View): Fit {
    return new Fit(view.page, this.root.clientWidth, this.root.clientHeight);
  }
}
