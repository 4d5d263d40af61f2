import { ChevronRight } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

interface Props {
  title: string;
  closed?: boolean;
  class?: string;
  children: ComponentChildren;
}

/** Folds away. What is inside is not made, and so loads nothing, until it is opened. */
export function Section({ title, closed, children, ...rest }: Props) {
  const [isOpen, setOpen] = useState(!closed);
  const Title = rest.class ? "span" : "h2";
  return (
    <details
      class={rest.class ?? "section"}
      open={isOpen}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary>
        <ChevronRight />
        <Title class="clipped">{title}</Title>
      </summary>
      {isOpen && <div class="stack">{children}</div>}
    </details>
  );
}
