import { CircleAlert, type LucideIcon, TriangleAlert } from "lucide-preact";
import type { ComponentChildren } from "preact";

interface Said {
  children: ComponentChildren;
}

/** Messages put a command in backticks. */
export function withCode(text: string) {
  return text
    .split(/`([^`]+)`/)
    .map((part, place) => (place % 2 ? <code key={place}>{part}</code> : part));
}

export function Spinner() {
  return <span class="spinner" aria-hidden="true" />;
}

export function Loading({ children }: Said) {
  return (
    <p class="loading" role="status">
      <Spinner />
      {children}
    </p>
  );
}

export function Failure({ children }: Said) {
  return (
    <div class="note failure" role="alert">
      <CircleAlert />
      <div>{typeof children === "string" ? withCode(children) : children}</div>
    </div>
  );
}

export function Warning({ children }: Said) {
  return (
    <div class="note warning">
      <TriangleAlert />
      <div>{children}</div>
    </div>
  );
}

export function Empty({ icon: Icon, title, children }: Said & { icon: LucideIcon; title: string }) {
  return (
    <div class="empty">
      <Icon />
      <h2>{title}</h2>
      {children}
    </div>
  );
}
