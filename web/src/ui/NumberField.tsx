import { useState } from "preact/hooks";
import { formatNumber } from "./format";
import { usePending } from "./pending";

interface Props {
  label: string;
  value: number;
  onCommit: (value: number) => unknown;
}

/** A decimal comma is read as a point, unless it could be parting thousands. */
function parse(text: string): number {
  const plain = text.trim().replace("−", "-");
  if (!plain || /^-?[1-9]\d{0,2},\d{3}$/.test(plain)) return Number.NaN;
  return Number(plain.replace(",", "."));
}

/** Commits on Enter or on leaving; Escape, or text that is no number, brings the value back. */
export function NumberField({ label, onCommit, ...rest }: Props) {
  const [value, change] = usePending(rest.value, onCommit);
  const [typed, setTyped] = useState<string | null>(null);
  const given = typed === null ? value : parse(typed);
  const isValid = Number.isFinite(given);

  function commit() {
    if (isValid && given !== value) change(given);
    setTyped(null);
  }

  return (
    <input
      type="text"
      class="number"
      style={{ width: `max(64px, ${formatNumber(value).length + 2}ch)` }}
      inputMode="decimal"
      aria-label={label}
      aria-invalid={!isValid}
      title={isValid ? undefined : "Give a number, such as 1500 or 0.25"}
      value={typed ?? formatNumber(value)}
      onInput={(event) => setTyped(event.currentTarget.value)}
      onBlur={commit}
      onKeyDown={(event) => {
        if (event.key === "Enter" && isValid) commit();
        if (event.key === "Escape") setTyped(null);
      }}
    />
  );
}
