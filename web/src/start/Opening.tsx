import { Dialog } from "../ui/Dialog";
import { Failure, Loading } from "../ui/states";
import { attempt, dismiss, open } from "./attempt";

const HEADERLESS = /\.(raw|bin|dat)(\.gz)?$/i;
const DTYPES = ["uint8", "int8", "uint16", "int16", "uint32", "int32", "float32", "float64"];

/** Shows an upload's progress, or why the data would not open. */
export function Opening() {
  if (!attempt.value) return null;
  const { name, source, sent, error } = attempt.value;
  const isRaw = error && source && HEADERLESS.test(source);
  return (
    <Dialog title={`${error ? "Could not open" : "Opening"} ${name}`} onClose={dismiss}>
      <div class="stack">
        {error ? (
          <Failure>{error}</Failure>
        ) : sent === undefined ? (
          <Loading>Reading what it holds…</Loading>
        ) : (
          <progress aria-label="Uploaded" value={sent} />
        )}
        {isRaw && <RawLayout name={name} source={source} />}
      </div>
    </Dialog>
  );
}

function RawLayout({ name, source }: { name: string; source: string }) {
  function submit(form: HTMLFormElement) {
    const given = new FormData(form);
    const count = (key: string) => Number(given.get(key));
    const shape: [number, number, number] = [count("x"), count("y"), count("z")];
    open({ source, shape, dtype: String(given.get("dtype")), offset: count("offset") }, name);
  }

  const whole = { type: "text", inputMode: "numeric", pattern: "[0-9]+", required: true } as const;
  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        submit(event.currentTarget);
      }}
    >
      <div class="field">
        <span>Samples</span>
        <div class="row">
          {["x", "y", "z"].map((axis) => (
            <input
              key={axis}
              {...whole}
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
        <input {...whole} name="offset" defaultValue="0" />
      </label>
      <button type="submit" class="button primary">
        Open with this layout
      </button>
    </form>
  );
}
