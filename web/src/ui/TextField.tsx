import { useState } from "preact/hooks";

interface Props {
  label: string;
  value: string;
  onCommit: (text: string) => void;
}

/** Commits on Enter or on leaving; Escape brings the value back. */
export function TextField({ label, value, onCommit }: Props) {
  const [typed, setTyped] = useState<string | null>(null);

  function commit() {
    if (typed !== null && typed !== value) onCommit(typed);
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
