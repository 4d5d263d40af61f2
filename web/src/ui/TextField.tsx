import { useState } from "preact/hooks";
import { usePending } from "./pending";

interface Props {
  label: string;
  value: string;
  onCommit: (text: string) => unknown;
}

/** Commits on Enter or on leaving; Escape brings the value back. */
export function TextField({ label, onCommit, ...rest }: Props) {
  const [value, change] = usePending(rest.value, onCommit);
  const [typed, setTyped] = useState<string | null>(null);

  function commit() {
    if (typed !== null && typed !== value) change(typed);
    setTyped(null);
  }

  return (
    <label class="field">
      <span class="clipped" title={label}>
        {label}
      </span>
      <input
        type="text"
        value={typed ?? value}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onBlur={commit}
        onKeyDown={(event) => {
          if (event.key === "Enter") commit();
          if (event.key === "Escape") setTyped(null);
        }}
      />
    </label>
  );
}
