import { orbited, panned, zoomed } from "./camera";
import type { Pose } from "./description";

/** A wheel or a key has no end of its own: the gesture is over after this long a rest. */
const REST_MS = 400;
const KEY_STEP = 1 / 36;
export const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const ZOOM_KEYS: Record<string, number> = { "+": 1.25, "=": 1.25, "-": 0.8, _: 0.8 };

/** Several moves that end as one. */
export class Gesture {
  isUnderWay = false;
  private rest?: ReturnType<typeof setTimeout>;

  constructor(private readonly onEnd: () => void) {}

  /** A move that is not `held` ends by itself, unless another follows. */
  move(isHeld: boolean): void {
    clearTimeout(this.rest);
    this.isUnderWay = true;
    if (!isHeld) this.rest = setTimeout(() => this.end(), REST_MS);
  }

  end(): void {
    if (this.cancel()) this.onEnd();
  }

  cancel(): boolean {
    const was = this.isUnderWay;
    clearTimeout(this.rest);
    this.isUnderWay = false;
    return was;
  }
}

interface Steering {
  gesture: Gesture;
  /** The page's height as it is shown, in CSS pixels. */
  height(): number;
  steer(change: (pose: Pose) => Pose): void;
  reset(): void;
}

/** Dragging turns a solid and pans a flat picture; Shift, or another button, does the other. */
export function steerBy(element: HTMLElement, steering: Steering, signal: AbortSignal): void {
  const { gesture } = steering;
  const pointers = new Map<number, { x: number; y: number }>();
  const steer = (change: (pose: Pose) => Pose) => {
    gesture.move(pointers.size > 0);
    steering.steer(change);
  };
  const drag = (right: number, down: number, isOther: boolean) =>
    steer((pose) =>
      pose.is_face_on === isOther
        ? orbited(pose, right * Math.PI, down * Math.PI)
        : panned(pose, right, down),
    );
  const on = <Name extends keyof HTMLElementEventMap>(
    name: Name,
    listener: (event: HTMLElementEventMap[Name]) => void,
  ) => element.addEventListener(name, listener, { signal, passive: false });

  on("pointerdown", (event) => {
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
  });
  on("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    const now = { x: event.clientX, y: event.clientY };
    const [right, down] = [now.x - last.x, now.y - last.y];
    // A click that trembles is no gesture.
    if (!gesture.isUnderWay && Math.hypot(right, down) < 3) return;
    pointers.set(event.pointerId, now);
    const other = [...pointers.values()].find((pointer) => pointer !== now);
    const [across, below] = [right / steering.height(), down / steering.height()];
    if (!other) return drag(across, below, event.shiftKey || event.buttons > 1);
    const apart = (from: typeof now) => Math.hypot(from.x - other.x, from.y - other.y) || 1;
    steer((pose) => zoomed(panned(pose, across / 2, below / 2), apart(now) / apart(last)));
  });
  on("lostpointercapture", (event) => {
    pointers.delete(event.pointerId);
    if (!pointers.size) gesture.end();
  });
  on("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
    steer((pose) => zoomed(pose, Math.exp(-pixels / 700)));
  });
  on("keydown", (event) => {
    const [way, factor] = [ARROWS[event.key], ZOOM_KEYS[event.key]];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (way) drag(way[0] * KEY_STEP, way[1] * KEY_STEP, event.shiftKey);
    else if (factor) steer((pose) => zoomed(pose, factor));
    else if (event.key === "Home") steering.reset();
    else return;
    event.preventDefault();
  });
  on("dblclick", () => steering.reset());
  on("contextmenu", (event) => event.preventDefault());
}
