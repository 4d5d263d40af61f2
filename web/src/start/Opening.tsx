import { useEffect, useRef } from "preact/hooks";
import type { Opening as Given } from "../api/types";
import { ASKS_FOR_LAYOUT } from "../study/wording";
import { Dialog } from "../ui/Dialog";
import { Failure, Loading } from "../ui/states";
import { attempt, dismiss, open } from "./attempt";

const DTYPES = ["uint8", "int8", "uint16", "int16", "uint32", "int32", "float32", "float64"];
const WHOLE = { type: "text", inputMode: "numeric", pattern: "[0-9]+", required: true } as const;

/** Shows an upload's progress, or why the data would not open. */
export function Opening() {
  if (!attempt.value) return null;
  const { name, opening, sent, error } = attempt.value;
  // The terminal is told which flags to give, and the page has a form for them.
  const asksLayout = ASKS_FOR_LAYOUT.test(error ?? "") && !opening?.shape;
  const hasFailed = error && !asksLayout;
  return (
    <Dialog title={`${hasFailed ? "Could not open" : "Opening"} ${name}`} onClose={dismiss}>
      <div class="stack">
        {asksLayout ? (
          <p>This file has no header. How are its samples laid out?</p>
        ) : error ? (
          <Failure>{error}</Failure>
        ) : sent === undefined ? (
          <Loading>Reading what it holds…</Loading>
        ) : (
          <progress aria-label="Uploaded" value={sent} />
        )}
        {opening && (asksLayout || opening.shape) && <RawLayout name={name} opening={opening} />}
      </div>
    </Dialog>
  );
}

function RawLayout({ name, opening: { source } }: { name: string; opening: Given }) {
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.querySelector("input")?.focus(), []);

  function submit(event: SubmitEvent) {
    event.preventDefault();
    const given = new FormData(form.current ?? undefined);
    const count = (key: string) => Number(given.get(key));
    const shape: Given["shape"] = [count("x"), count("y"), count("z")];
    open({ source, shape, dtype: String(given.get("dtype")), offset: count("offset") }, name);
  }

  return (
    <form ref={form} class="stack" onSubmit={submit}>
      <div class="field">
        <span>Samples</span>
        <div class="row">
          {["x", "y", "z"].map((axis) => (
            <input
              key={axis}
              {...WHOLE}
              name={axis}
              placeholder={axis}
              aria-label={`Along ${axis}`}
            />
          ))}
        </div>
      </div>
      <label class="field">
        <span>Type</span>
        <select name="dtype">
          {DTYPES.map((dtype) => (
            <option key={dtype}>{dtype}</option>
          ))}
        </select>
      </label>
      <label class="field">
        <span>Skip bytes</span>
        <input {...WHOLE} name="offset" defaultValue="0" />
      </label>
      <button type="submit" class="button primary">
        Open with this layout
      </button>
    </form>
  );
}
