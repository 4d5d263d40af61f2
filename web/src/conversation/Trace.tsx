import { Check, ListTree, X } from "lucide-preact";
import type { ActionResult, Reasoning, Turn } from "../api/types";
import { useBench } from "../study/bench";
import { captionOf, isByHand } from "../study/turns";
import { Code } from "../ui/Code";
import { formatBytes, formatSeconds, formatValue, inWords, plural } from "../ui/format";
import { Section } from "../ui/Section";
import { Empty, Warning } from "../ui/states";
import { Progress } from "./Progress";

const TITLES: Record<string, string> = {
  revise: "Sent the plan back",
  look: "Looked at the picture",
  reference: "Read the reference picture",
  library: "Tried a module of the library",
  reused: "Reused a module",
  kept: "Kept the module for next time",
  recalled: "Recalled an earlier answer",
  remembered: "Remembered this for next time",
};

/** How each turn came about. */
export function Trace() {
  const { study, session } = useBench();
  const works = session.works.value.filter(({ job }) => job.kind !== "apply");
  const { turns } = study;
  if (turns.length + works.length === 0) {
    return (
      <Empty icon={ListTree} title="Nothing to explain yet">
        <p>Each turn's plan, actions, reads and generated code will be listed here.</p>
      </Empty>
    );
  }
  return (
    <div class="trace">
      {turns.map((turn) => {
        const isOpen = turn === turns.at(-1) && works.length === 0;
        return (
          <Section
            key={`${turn.number} ${isOpen}`}
            closed={!isOpen}
            title={`${turn.number}. ${captionOf(turn)}`}
          >
            <p class="muted small">{costOf(turn)}</p>
            <Steps reasoning={turn.reasoning} actions={turn.actions} />
            {turn.unused.length > 0 && (
              <Warning>
                Not carried out: {turn.unused.map((words) => `“${words}”`).join(", ")}
              </Warning>
            )}
          </Section>
        );
      })}
      {works.map((work) => (
        <Section key={work.job.id} title={work.job.request}>
          <Steps reasoning={work.reasoning} actions={work.actions} />
          <Progress work={work} />
        </Section>
      ))}
    </div>
  );
}

function costOf(turn: Turn): string {
  const by = isByHand(turn) ? "By a control" : "With no model";
  return `${turn.tokens ? plural(turn.tokens, "token") : by} · ${formatSeconds(turn.seconds)}`;
}

function Steps({ reasoning, actions }: { reasoning: Reasoning[]; actions: ActionResult[] }) {
  const attempts = reasoning.filter((entry) => entry.step === "code");
  return (
    <ol class="steps">
      {reasoning.map((entry, place) => (
        <li key={place}>
          <Thought entry={entry} attempt={attempts.indexOf(entry) + 1} />
        </li>
      ))}
      {actions.map((action, place) => (
        <li key={`action ${place}`} class={action.ok ? "passed" : "missed"}>
          {action.ok ? <Check aria-label="Done" /> : <X aria-label="Refused" />}
          {action.action === "read_data" ? <Read action={action} /> : <Action action={action} />}
        </li>
      ))}
    </ol>
  );
}

function Thought({ entry, attempt }: { entry: Reasoning; attempt: number }) {
  const { step, problems, code, steps, version: _, recollection: __, ...facts } = entry;
  if (step === "call") {
    const { role, model, tokens, seconds } = facts;
    return (
      <>
        <h3>Asked {String(model)}</h3>
        <p class="muted">
          For {String(role)} · {plural(Number(tokens), "token")} · {formatSeconds(Number(seconds))}
        </p>
      </>
    );
  }
  const found = Array.isArray(problems) ? problems.map(String) : null;
  return (
    <>
      <h3>{attempt ? `Code, attempt ${attempt}` : (TITLES[step] ?? inWords(step))}</h3>
      <Facts facts={facts} />
      {Array.isArray(steps) &&
        steps.map((one, place) => <code key={place}>{formatValue(one)}</code>)}
      {typeof code === "string" && <Code label={`The code of attempt ${attempt}`} code={code} />}
      {found?.map((problem) => (
        <Warning key={problem}>{problem}</Warning>
      ))}
      {found?.length === 0 && <p class="muted">It passed the checks.</p>}
    </>
  );
}

function Action({ action }: { action: ActionResult }) {
  const { code, findings: _, summary: __, ...parameters } = action.parameters;
  return (
    <>
      <h3>{inWords(action.action)}</h3>
      <p>{action.result ?? action.error}</p>
      <Facts facts={parameters} />
      {typeof code === "string" && (
        <Section class="fold" closed title="Code">
          <Code label="The generated code" code={code} />
        </Section>
      )}
    </>
  );
}

/** A decision of the budget's planner. */
function Read({ action }: { action: ActionResult }) {
  const { level, estimate, moved, seconds } = action.parameters;
  const size = (bytes: unknown) => (typeof bytes === "number" ? formatBytes(bytes) : null);
  const took = typeof seconds === "number" ? formatSeconds(seconds) : null;
  return (
    <>
      <h3>Read within the budget</h3>
      <p>{action.result ?? action.error}</p>
      <Facts facts={{ level, foreseen: size(estimate), moved: size(moved), took }} />
    </>
  );
}

function Facts({ facts }: { facts: Record<string, unknown> }) {
  const given = Object.entries(facts).flatMap(([name, value]) =>
    value?.constructor === Object ? Object.entries(value) : [[name, value] as const],
  );
  return (
    <dl class="facts-list">
      {given
        .filter(([, value]) => formatValue(value ?? "") !== "")
        .map(([name, value], place) => (
          <div key={place}>
            <dt>{name.replaceAll("_", " ")}</dt>
            <dd>{formatValue(value)}</dd>
          </div>
        ))}
    </dl>
  );
}
