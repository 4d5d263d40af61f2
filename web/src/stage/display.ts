import { batch, computed, effect, signal } from "@preact/signals";
import { about, api, data } from "../api/client";
import { type Command, command, type Layer, type SceneView, type Sliders } from "../api/types";
import type { Session } from "../study/session";
import { messageOf } from "../ui/loaded";
import type { Preview, Viewer } from "../viewer";

/** Keeps the browser's own picture of a scene in step with the study, and ahead of it in a drag. */
export class Display {
  readonly view = signal<SceneView | null>(null);
  /** Why there is no view. */
  readonly error = signal<string | null>(null);
  /** The version of the study that the view is of. */
  readonly version = signal(-1);
  readonly viewer = signal<Viewer | null>(null);
  /** Counts the changes to what the viewer shows. */
  readonly changes = signal(0);
  readonly isDragging = signal(false);
  readonly isMap = computed(
    () => !!this.view.value?.refusal && this.view.value.length_units[0] === "°",
  );

  constructor(private readonly session: Session) {}

  follow(until: AbortSignal): void {
    until.addEventListener(
      "abort",
      effect(() => this.refresh()),
    );
  }

  slidersOf(layer: Layer): Sliders | undefined {
    return this.view.value?.sliders.find((one) => one.layer === layer.id);
  }

  /** How the layer is drawn, where it is a surface. */
  shapeOf(layer: Layer) {
    return this.view.value?.shapes.find((shape) => shape.layer === layer.id);
  }

  /** Shows a change at once, and tells the server nothing. */
  preview(layer: Layer, look: Preview): void {
    this.isDragging.value = true;
    this.viewer.value?.preview(layer.id, look);
    this.changes.value++;
  }

  /** Sends the action that a control stands for. `change` is what it is expected to do. */
  edit<Kind extends Layer>(layer: Kind, action: Command, change: Partial<Kind> = {}) {
    return batch(() => {
      this.isDragging.value = false;
      return this.session.apply([action], (scene) => ({
        ...scene,
        layers: scene.layers.map((one) => (one.id === layer.id ? { ...one, ...change } : one)),
      }));
    });
  }

  /** What gives the scene the framing that the view has kept since a drag, if it has kept one. */
  framing(): Command[] {
    const camera = this.viewer.value?.heldCamera();
    return camera ? [command("set_camera", camera)] : [];
  }

  /** Resolves once the viewer has been given the view of the last turn. */
  caughtUp(): Promise<void> {
    return new Promise((resolve) => {
      const stop = effect(() => {
        if (this.version.value !== this.session.study.value?.turns.length) return;
        setTimeout(() => resolve(stop()));
      });
    });
  }

  resetCamera(): void {
    this.viewer.value?.letGo();
    this.session.apply([command("reset_camera", {})]);
  }

  /** A view from before the user's last change would undo it on the screen, so none is fetched. */
  private refresh(): (() => void) | undefined {
    const { session } = this;
    const { scene, problem, turns } = session.study.value ?? {};
    if (!turns || this.isDragging.value || session.edits.value.length > 0) return;
    if (!scene?.layers.length || problem) {
      this.arrive(null, null, turns.length);
      return;
    }
    const controller = new AbortController();
    const { signal } = controller;
    data(api.GET("/api/v1/studies/{study}/view", about(session.id, signal))).then(
      (view) => signal.aborted || this.arrive(view as SceneView, null, turns.length),
      (error) => signal.aborted || this.arrive(null, messageOf(error), turns.length),
    );
    return () => controller.abort();
  }

  private arrive(view: SceneView | null, error: string | null, version: number): void {
    batch(() => {
      this.view.value = view;
      this.error.value = error;
      this.version.value = version;
    });
  }
}
