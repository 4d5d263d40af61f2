import { useEffect, useRef } from "preact/hooks";

const PAUSE = 450;
const unfinished = new Set<() => void>();

/** Sends what is still waiting for its pause, so that the next request comes after it. */
export function finishGestures(): void {
  for (const finish of [...unfinished]) finish();
}

/** Makes a run of key presses, or of turns of the wheel, count as one drag does. */
export class Gesture {
  private timer?: number;
  private commit?: () => void;

  /** Commits after a pause, unless the gesture goes on. */
  soon(commit: () => void): void {
    this.hold(commit);
    this.timer = window.setTimeout(this.finish, PAUSE);
  }

  /** Commits only when told to finish. */
  hold(commit: () => void): void {
    clearTimeout(this.timer);
    this.commit = commit;
    unfinished.add(this.finish);
  }

  readonly finish = (): void => {
    const { commit } = this;
    clearTimeout(this.timer);
    this.commit = undefined;
    unfinished.delete(this.finish);
    commit?.();
  };
}

export function useGesture(): Gesture {
  const gesture = useRef(new Gesture()).current;
  useEffect(() => gesture.finish, [gesture]);
  return gesture;
}
