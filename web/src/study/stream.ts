import type { StudyEvent } from "../api/types";

const RETRY = 2000;

interface Listener {
  onOpen: () => void;
  onEvent: (event: StudyEvent) => void;
  onLost: () => void;
}

/** Follows a study's events until `signal` aborts. Each connection starts with the whole study. */
export function follow(study: string, listener: Listener, signal: AbortSignal): void {
  let source: EventSource | undefined;
  let timer: number | undefined;

  function close() {
    clearTimeout(timer);
    source?.close();
  }

  function connect() {
    close();
    source = new EventSource(`api/v1/studies/${encodeURIComponent(study)}/events`);
    source.onopen = listener.onOpen;
    source.onmessage = (message) => listener.onEvent(JSON.parse(message.data));
    source.onerror = () => {
      close();
      timer = window.setTimeout(connect, RETRY);
      listener.onLost();
    };
  }

  // A browser has six connections to a host for all of its tabs, so a hidden one gives its up.
  document.addEventListener("visibilitychange", () => (document.hidden ? close() : connect()), {
    signal,
  });
  signal.addEventListener("abort", close);
  if (!document.hidden) connect();
}
