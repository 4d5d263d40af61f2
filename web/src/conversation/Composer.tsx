import { ArrowUp, ImagePlus, Square, X } from "lucide-preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { useBench } from "../study/bench";
import { isByHand } from "../study/turns";
import { FileButton } from "../ui/FileButton";
import { IconButton } from "../ui/IconButton";
import { Failure } from "../ui/states";
import { USUAL_STEPS } from "./Explore";
import { attach, REFERENCE_TYPES } from "./reference";

const STEPS = [6, 12, 24, 48];

export function Composer({ isExploring }: { isExploring: boolean }) {
  const bench = useBench();
  const { session, study, reference, talkTab } = bench;
  const field = useRef<HTMLTextAreaElement>(null);
  const isEdited = useRef(false);
  const [text, setText] = useState("");
  const [steps, setSteps] = useState(USUAL_STEPS);
  const running = session.works.value[0]?.job;
  const like = isExploring ? null : reference.value;
  const request = text.trim() || (like ? "make it look like this" : "");
  useEffect(() => field.current?.focus(), []);

  async function send() {
    if (!request) return;
    setText("");
    isEdited.current = false;
    if (like) reference.value = null;
    if (!isExploring && talkTab.value === "explore") talkTab.value = "conversation";
    if (await (isExploring ? session.explore(request, steps) : session.ask(request, like?.id)))
      return;
    setText((since) => since || text);
    reference.value ??= like;
  }

  function press(event: KeyboardEvent) {
    // Ctrl-Z is the text's own until it is sent, even where all of it was deleted.
    if (isEdited.current) event.stopPropagation();
    if (event.isComposing) return;
    if (event.key === "Enter" && !event.shiftKey) send();
    else if (event.key === "Escape" && running) session.stop(running);
    else if (event.key === "ArrowUp" && !text) {
      setText(study.turns.findLast((turn) => !isByHand(turn))?.request ?? "");
    } else return;
    event.preventDefault();
  }

  return (
    <form
      class="composer"
      onSubmit={(event) => {
        event.preventDefault();
        send();
      }}
    >
      {session.refusal.value && <Failure>{session.refusal.value}</Failure>}
      <div class="box">
        {like && <Attached file={like.file} />}
        <textarea
          ref={field}
          id="request"
          rows={2}
          aria-label={isExploring ? "What to look for" : "Request"}
          placeholder={
            isExploring
              ? "What should Ocula look for?"
              : like
                ? "Say what to draw, or just send"
                : study.picture
                  ? "Ask a question, or say what to change"
                  : "Say what you want to see"
          }
          value={text}
          onInput={(event) => {
            isEdited.current = true;
            setText(event.currentTarget.value);
          }}
          onKeyDown={press}
          onPaste={({ clipboardData }) => {
            const [file] = clipboardData?.files ?? [];
            const isText = clipboardData?.types.includes("text/plain");
            if (file && !isText && REFERENCE_TYPES.includes(file.type)) attach(bench, file);
          }}
        />
        <div class="row">
          {isExploring ? (
            <select
              aria-label="Most steps"
              value={steps}
              onChange={(event) => setSteps(Number(event.currentTarget.value))}
            >
              {STEPS.map((count) => (
                <option key={count} value={count}>
                  Up to {count} steps
                </option>
              ))}
            </select>
          ) : (
            <FileButton
              class="icon-button compact"
              label="Attach a picture to imitate"
              accept={REFERENCE_TYPES.join()}
              onChoose={([file]) => file && attach(bench, file)}
            >
              <ImagePlus />
            </FileButton>
          )}
          <span class="grow" />
          {running && (
            <button
              key={running.id}
              type="button"
              class="button compact stop"
              onClick={() => {
                session.stop(running);
                field.current?.focus();
              }}
            >
              <Square />
              Stop
            </button>
          )}
          <button
            type="submit"
            class={isExploring ? "button primary compact" : "icon-button primary compact"}
            aria-label={isExploring ? "Start exploring" : "Send"}
            aria-disabled={!request}
          >
            {isExploring ? "Explore" : <ArrowUp />}
          </button>
        </div>
      </div>
    </form>
  );
}

function Attached({ file }: { file: File }) {
  const { reference } = useBench();
  const url = useMemo(() => URL.createObjectURL(file), [file]);
  useEffect(() => () => URL.revokeObjectURL(url), [url]);
  return (
    <div class="row attached">
      <img src={url} alt="" />
      <span class="grow clipped">Like {file.name}</span>
      <IconButton
        compact
        icon={X}
        label="Remove the picture"
        onClick={() => {
          reference.value = null;
        }}
      />
    </div>
  );
}
