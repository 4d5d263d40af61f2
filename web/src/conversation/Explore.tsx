import { Compass, FileText } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { command } from "../api/types";
import { useBench } from "../study/bench";
import { reportOf } from "../study/turns";
import type { Step } from "../study/work";
import { formatBytes, formatSeconds, formatValue, plural } from "../ui/format";
import { Section } from "../ui/Section";
import { Empty, Failure } from "../ui/states";
import { Thumbnail } from "../ui/Thumbnail";
import { Progress } from "./Progress";

const OBJECTIVES = ["find anything unusual", "describe the structure"];

export function Explore() {
  const { study, session } = useBench();
  const live = session.works.value.find(({ job, steps }) => job.kind === "explore" || steps.length);
  const turn = study.turns.findLast((one) => "stopped" in one.values);
  const last = study.turns.at(-1);
  const failure =
    session.dropped.value?.error ?? (last?.status !== "done" && last !== turn && last?.reply);
  const steps = (live ?? session.exploration.value)?.steps ?? [];
  const findings = live?.findings ?? study.scene?.findings ?? [];
  const report = turn && reportOf(turn);
  const end = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (live) end.current?.scrollIntoView({ block: "nearest" });
  }, [steps.length]);

  return (
    <div class="scroller">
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
        {!live && turn && <p class="muted">{formatValue(turn.values.stopped)}</p>}
        {findings.length > 0 && (
          <Findings key={live ? "live" : turn?.number} findings={findings} isLive={!!live} />
        )}
        {steps.length > 0 && (
          <Section key={!live} class="fold" closed={!live} title={plural(steps.length, "step")}>
            <ol class="exploring" aria-label="Steps">
              {steps.map((step) => (
                <Taken key={step.number} step={step} />
              ))}
            </ol>
          </Section>
        )}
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
            onClick={() => session.explore(objective, 12)}
          >
            {objective}
          </button>
        ))}
      </div>
    </Empty>
  );
}

interface FindingsProps {
  findings: { text: string }[];
  isLive: boolean;
}

function Findings({ findings, isLive }: FindingsProps) {
  const { session, stageTab } = useBench();
  const [chosen, setChosen] = useState<string>();

  async function show(text: string, number: number) {
    setChosen(text);
    stageTab.value = "view";
    session.apply([command("show_finding", { number })]);
  }

  return (
    <ol class="findings" aria-label="Findings">
      {findings.map(({ text }, place) => (
        <li key={place}>
          <button
            type="button"
            aria-current={text === chosen}
            disabled={isLive}
            onClick={() => show(text, place + 1)}
          >
            <span class="count">{place + 1}</span>
            {text}
          </button>
        </li>
      ))}
    </ol>
  );
}

function Taken({ step }: { step: Step }) {
  return (
    <li>
      <Thumbnail src={step.picture} icon={Compass} />
      <p>
        {step.why}
        <span class="muted">
          Step {step.number} · {formatBytes(step.bytes)} · {formatSeconds(step.seconds)}
        </span>
      </p>
    </li>
  );
}
