import type { ComponentChildren } from "preact";
import { useId, useRef } from "preact/hooks";
import { clamp } from "./format";

interface Item {
  label: string;
  before?: ComponentChildren;
  after?: ComponentChildren;
  onChoose: () => void;
}

interface Props {
  class: string;
  /** Needed where the button's own content does not name it. */
  label?: string;
  items: Item[];
  children: ComponentChildren;
}

const MARGIN = 8;

/** A button with a list of choices, which opens beneath it and inside the window. */
export function Menu({ label, items, children, ...rest }: Props) {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const menu = useRef<HTMLDivElement>(null);
  const choices = () => [...(menu.current?.querySelectorAll("button") ?? [])];

  function toggle(event: MouseEvent) {
    event.preventDefault();
    const list = menu.current;
    if (!list?.togglePopover() || !button.current) return;
    const { left, bottom } = button.current.getBoundingClientRect();
    list.style.left = `${clamp(left, MARGIN, innerWidth - list.offsetWidth - MARGIN)}px`;
    list.style.top = `${clamp(bottom + 4, MARGIN, innerHeight - list.offsetHeight - MARGIN)}px`;
    choices()[0]?.focus();
  }

  function move(event: KeyboardEvent) {
    const all = choices();
    const place = all.indexOf(event.target as HTMLButtonElement);
    const to = { ArrowUp: place - 1, ArrowDown: place + 1, Home: 0, End: -1 }[event.key];
    if (event.key === "Tab") menu.current?.hidePopover();
    if (to === undefined) return;
    event.preventDefault();
    all.at(to % all.length)?.focus();
  }

  return (
    <>
      <button
        ref={button}
        type="button"
        class={rest.class}
        title={label}
        aria-label={label}
        aria-haspopup="menu"
        popovertarget={id}
        disabled={items.length === 0}
        onClick={toggle}
      >
        {children}
      </button>
      <div ref={menu} id={id} class="menu" role="menu" popover="auto" onKeyDown={move}>
        {items.map((item) => (
          <button
            key={item.label}
            type="button"
            class="item"
            role="menuitem"
            tabIndex={-1}
            onClick={() => {
              menu.current?.hidePopover();
              item.onChoose();
            }}
          >
            {item.before}
            <span class="grow">{item.label}</span>
            {item.after}
          </button>
        ))}
      </div>
    </>
  );
}
