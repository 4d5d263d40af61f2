import { Compass, FileText } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import type { Step } from "../api/types";
import { useBench } from "../study/bench";
import { reportOf } from "../study/turns";
import { NUMBERED_FINDINGS } from "../study/wording";
import { formatBytes, formatSeconds } from "../ui/format";
import { Section } from "../ui/Section";
import { Empty, Failure, Warning } from "../ui/states";
import { Thumbnail } from "../ui/Thumbnail";
import { Findings } from "./Findings";
import { Progress } from "./Progress";

const OBJECTIVES = ["find anything unusual", "give me an overview"];
export const USUAL_STEPS = 12;

export function Explore() {
  const { study, session } = useBench();
  const live = session.exploring.value;
  const turn = study.turns.findLast((one) => "stopped" in one.values);
  const last = study.turns.at(-1);
  const refusal = last?.kind === "explore" && last !== turn && last.reply;
  const failure = session.dropped.value?.error ?? refusal;
  const steps = (live ?? turn)?.steps ?? [];
  const report = turn && reportOf(turn);
  // The reply numbers the findings, which are listed here as buttons.
  const [before, after] = (!live && turn?.reply.split(NUMBERED_FINDINGS)) || [];
  const end = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (live) end.current?.scrollIntoView({ block: "nearest" });
  }, [steps.length]);

  return (
    <div key={!live} class="scroller">
      <div class="explore">
        {!live && failure && <Failure>{failure}</Failure>}
        {live || turn ? (
          <div class="row">
            <h2 class="grow">{(live?.job ?? turn)?.request}</h2>
            {!live && report && (
              <a class="button compact" href={report.url} target="_blank" rel="noreferrer">
                <FileText />
                Report
              </a>
            )}
          </div>
        ) : (
          <Invitation />
        )}
        {before && <p class="reply">{before}</p>}
        {!live && <Findings />}
        {after && <p class="reply muted small">{after}</p>}
        {!live && turn?.warnings.map((warning) => <Warning key={warning}>{warning}</Warning>)}
        {steps.length > 0 && (
          <Section class="fold" closed={!live} title="Steps">
            <ol class="exploring" aria-label="Steps">
              {steps.map((step) => (
                <Taken key={step.number} step={step} />
              ))}
            </ol>
          </Section>
        )}
        {live && <Findings />}
        <div ref={end}>{live && <Progress work={live} />}</div>
      </div>
    </div>
  );
}

function Invitation() {
  const { session } = useBench();
  return (
    <Empty icon={Compass} title="Let Ocula look around">
      <p>
        It starts from a coarse overview, reads finer where something stands out, and reports what
        it finds. You can stop it at any step.
      </p>
      <div class="chips">
        {OBJECTIVES.map((objective) => (
          <button
            key={objective}
            type="button"
            class="chip"
            onClick={() => session.explore(objective, USUAL_STEPS)}
          >
            {objective}
          </button>
        ))}
      </div>
    </Empty>
  );
}

function Taken({ step }: { step: Step }) {
  return (
    <li>
      <Thumbnail src={step.picture} icon={Compass} />
      <div>
        <h3>
          {step.number}. {step.title}
        </h3>
        <p>{step.why}</p>
        <p class="muted">{step.result}</p>
        <p class="muted">
          {formatBytes(step.bytes)} · {formatSeconds(step.seconds)}
        </p>
      </div>
    </li>
  );
}
