import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

export interface Tab {
  key: string;
  label: string;
  count?: number;
}

interface Props {
  label: string;
  tabs: Tab[];
  current: string;
  onChoose: (key: string) => void;
  /** Stands at the end of the row of tabs. */
  tools?: ComponentChildren;
  children: ComponentChildren;
}

export function Tabs({ label, tabs, current, onChoose, tools, children }: Props) {
  const id = useId();
  const place = tabs.findIndex((tab) => tab.key === current);

  function move(event: KeyboardEvent) {
    const to = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: -1 }[event.key];
    const tab = to === undefined ? undefined : tabs.at(to % tabs.length);
    if (!tab) return;
    event.preventDefault();
    onChoose(tab.key);
    document.getElementById(`${id}-${tab.key}`)?.focus();
  }

  return (
    <>
      <div class="tabs">
        <div role="tablist" aria-label={label}>
          {tabs.map((tab) => (
            <button
              key={tab.key}
              id={`${id}-${tab.key}`}
              type="button"
              role="tab"
              aria-selected={tab.key === current}
              aria-controls={id}
              tabIndex={tab.key === current ? 0 : -1}
              onClick={() => onChoose(tab.key)}
              onKeyDown={move}
            >
              {tab.label}
              {tab.count ? <span class="count">{tab.count}</span> : null}
            </button>
          ))}
        </div>
        {tools}
      </div>
      <div id={id} class="tab-panel" role="tabpanel" aria-labelledby={`${id}-${current}`}>
        {children}
      </div>
    </>
  );
}
