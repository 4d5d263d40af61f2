import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Failure, Loading } from "./states";

export interface Loaded<T> {
  /** The last answer, which stays while the next is on its way. */
  value?: T;
  error?: string;
  isLoading: boolean;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Loads again when a key changes, and drops an answer that has been overtaken. */
export function useLoaded<T>(
  load: (signal: AbortSignal) => Promise<T>,
  keys: unknown[],
  delay = 0,
): Loaded<T> {
  const [state, setState] = useState<Omit<Loaded<T>, "isLoading"> & { keys?: unknown[] }>({});
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    const timer = setTimeout(
      () =>
        load(signal).then(
          (value) => signal.aborted || setState({ value, keys }),
          (error) => signal.aborted || setState({ error: messageOf(error), keys }),
        ),
      delay,
    );
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, keys);
  const isLoading = !state.keys?.every((key, place) => key === keys[place]);
  return { value: state.value, error: isLoading ? undefined : state.error, isLoading };
}

interface Props<T> {
  loaded: Loaded<T>;
  waiting: string;
  children: (value: T) => ComponentChildren;
}

export function Await<T>({ loaded, waiting, children }: Props<T>) {
  if (loaded.error) return <Failure>{loaded.error}</Failure>;
  return loaded.value === undefined ? <Loading>{waiting}</Loading> : children(loaded.value);
}
