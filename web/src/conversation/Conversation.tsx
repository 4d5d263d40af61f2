import { SlidersHorizontal } from "lucide-preact";
import type { Turn } from "../api/types";
import { useBench } from "../study/bench";
import { hasResults, isByHand } from "../study/turns";
import { LISTED_CONTENTS } from "../study/wording";
import type { Work } from "../study/work";
import { plural } from "../ui/format";
import { Section } from "../ui/Section";
import { Failure, Warning } from "../ui/states";
import { Progress } from "./Progress";
import { Reply } from "./Reply";
import { Suggestions } from "./Suggestions";

const isMinor = (turn: Turn) => isByHand(turn) && turn.status === "done" && !hasResults(turn);

/** The turns, with each run of adjustments by hand as one. */
function runsOf(turns: Turn[]): Turn[][] {
  const runs: Turn[][] = [];
  for (const turn of turns) {
    const run = runs.at(-1);
    if (run?.[0] && isMinor(run[0]) && isMinor(turn)) run.push(turn);
    else runs.push([turn]);
  }
  return runs;
}

export function Conversation() {
  const { study, session, about } = useBench();
  const works = session.works.value.filter(({ job }) => job.kind !== "apply");
  const dropped = session.dropped.value;
  // The controls list its fields, columns or datasets.
  const introduction = about.value?.says.replace(LISTED_CONTENTS, (_, own) => (own ? "" : "."));
  const isWaiting = works.length > 0;
  const waiting = session.works.value.length - works.length;

  return (
    <div class="conversation">
      {study.turns.length === 0 && <p class="reply muted">{introduction}</p>}
      <ol aria-label="Turns" aria-live="polite">
        {runsOf(study.turns).map(([first, ...rest]) =>
          !first ? null : isMinor(first) ? (
            <Adjustments key={first.number} turns={[first, ...rest]} />
          ) : (
            <li key={first.number} class="turn" data-status={first.status}>
              {!isByHand(first) && <p class="request">{first.request}</p>}
              <Reply turn={first} />
            </li>
          ),
        )}
      </ol>
      {dropped && (
        <div class="turn">
          {dropped.kind !== "apply" && <p class="request">{dropped.request}</p>}
          {dropped.status === "stopped" ? (
            <p class="muted" role="status">
              Stopped. Nothing was changed.
            </p>
          ) : (
            <Failure>{dropped.error}</Failure>
          )}
        </div>
      )}
      {works.map((work) => (
        <InHand key={work.job.id} work={work} />
      ))}
      {isWaiting && waiting > 0 && (
        <p class="adjustment">
          <SlidersHorizontal />
          Then {plural(waiting, "change")} of yours.
        </p>
      )}
      {!isWaiting && <Suggestions requests={study.suggestions} />}
    </div>
  );
}

function Adjustments({ turns }: { turns: Turn[] }) {
  const folded = turns.length > 3 ? turns.slice(0, -2) : [];
  const line = (turn: Turn) => (
    <div key={turn.number} class="stack">
      <p class="adjustment">
        <SlidersHorizontal />
        {turn.reply}
      </p>
      {turn.warnings.map((warning) => (
        <Warning key={warning}>{warning}</Warning>
      ))}
    </div>
  );
  return (
    <li class="adjustments">
      {folded.length > 0 && (
        <Section class="fold" closed title={plural(folded.length, "earlier adjustment")}>
          {folded.map(line)}
        </Section>
      )}
      {turns.slice(folded.length).map(line)}
    </li>
  );
}

/** The reply so far is what each action has said. */
function InHand({ work }: { work: Work }) {
  const said = work.steps.length
    ? work.steps.at(-1)?.why
    : work.actions.flatMap((action) => action.result ?? []).join(" ");
  return (
    <div class="turn">
      <p class="request">{work.job.request}</p>
      {said && <p class="reply">{said}</p>}
      <Progress work={work} />
    </div>
  );
}
