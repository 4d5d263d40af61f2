import { CircleSlash, GitBranch, MessageSquare, Table2 } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { about, api, data } from "../api/client";
import type { Turn } from "../api/types";
import { go } from "../app/route";
import { Dialog } from "../ui/Dialog";
import { clamp } from "../ui/format";
import { messageOf } from "../ui/loaded";
import { Failure, Spinner } from "../ui/states";
import { Thumbnail } from "../ui/Thumbnail";
import { useBench } from "./bench";
import { captionOf, hasResults, isPicture } from "./turns";

export function History() {
  const { turns } = useBench().study;
  const strip = useRef<HTMLDivElement>(null);
  const [opened, setOpened] = useState<Turn | null>(null);
  const last = turns.length - 1;
  useEffect(() => void strip.current?.scrollTo({ left: strip.current.scrollWidth }), [last]);

  function move(event: KeyboardEvent, place: number) {
    const to = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: last }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    strip.current?.querySelectorAll("button")[clamp(to, 0, last)]?.focus();
  }

  return (
    <>
      <div ref={strip} class="history" role="toolbar" aria-label="History">
        {turns.map((turn, place) => (
          <button
            key={turn.number}
            type="button"
            title={captionOf(turn)}
            aria-label={`Turn ${turn.number}: ${captionOf(turn)}`}
            aria-current={place === last}
            tabIndex={place === last ? 0 : -1}
            onClick={() => setOpened(turn)}
            onKeyDown={(event) => move(event, place)}
          >
            <Emblem turn={turn} />
            <span class="clipped">{captionOf(turn)}</span>
          </button>
        ))}
      </div>
      {opened && <Earlier turn={opened} onClose={() => setOpened(null)} />}
    </>
  );
}

/** A turn that only measured, or came to nothing, should not look like the one before it. */
function Emblem({ turn }: { turn: Turn }) {
  const made = turn.files.find(isPicture)?.url;
  if (!made && (turn.status === "failed" || turn.status === "unclear")) {
    return <Thumbnail icon={CircleSlash} />;
  }
  return (
    <Thumbnail src={made ?? turn.thumbnail} icon={hasResults(turn) ? Table2 : MessageSquare} />
  );
}

function Earlier({ turn, onClose }: { turn: Turn; onClose: () => void }) {
  const { id } = useBench().session;
  const [state, setState] = useState<{ isBusy?: boolean; error?: string }>({});

  function branch() {
    setState({ isBusy: true });
    const options = { ...about(id), body: { turn: turn.number } };
    data(api.POST("/api/v1/studies/{study}/branch", options)).then(
      ({ study }) => go(study),
      (error) => setState({ error: messageOf(error) }),
    );
  }

  return (
    <Dialog title={`Turn ${turn.number}`} onClose={onClose}>
      <div class="stack earlier">
        {turn.thumbnail && <img src={turn.thumbnail} alt="What this turn left" />}
        <p>{captionOf(turn)}</p>
        {state.error && <Failure>{state.error}</Failure>}
        <div class="row">
          <p class="muted small grow">
            A branch is a new study that goes on from here. This one is kept.
          </p>
          <button type="button" class="button primary" onClick={state.isBusy ? undefined : branch}>
            {state.isBusy ? <Spinner /> : <GitBranch />}
            Branch from here
          </button>
        </div>
      </div>
    </Dialog>
  );
}
