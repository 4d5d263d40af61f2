import { ArrowLeft, Check } from "lucide-preact";
import { command } from "../api/types";
import { Generated } from "../controls/Generated";
import { useBench } from "../study/bench";
import { PLAN_PART } from "../study/wording";
import { Section } from "../ui/Section";
import { Loading, Warning } from "../ui/states";
import { Look } from "./Look";
import "./figure.css";

export function FigureControls() {
  const { study, about, session } = useBench();
  const { figure, plan, picture } = study;
  if (!figure) return null;
  const isLong = figure.layout.others.length > 1;
  return (
    <>
      {figure.origin && (
        <button
          type="button"
          class="item back"
          onClick={() => session.apply([command("switch_to", { to: "scene" })])}
        >
          <ArrowLeft />
          Back to the scene
        </button>
      )}
      {picture && (
        <>
          <Section key={isLong} title="Plan" closed={isLong}>
            <Plan plan={plan} />
          </Section>
          <Section title="Checks">
            <Checks />
          </Section>
          {figure.program && (
            <Section title="Parameters">
              <Generated program={figure.program} />
            </Section>
          )}
          <Section title="Look">
            <Look figure={figure} />
          </Section>
        </>
      )}
      {!figure.picture && (
        <Section key={!picture} title="Columns" closed={!!picture}>
          {!about.value && !study.problem && <Loading>Reading the table…</Loading>}
          <ul class="columns">
            {about.value?.columns.map(({ name, type, missing }) => (
              <li key={name} class="row">
                <span class="grow clipped" title={name}>
                  {name}
                </span>
                {missing > 0 && <span class="muted">{missing.toLocaleString("en")} missing</span>}
                <span class="badge">{type}</span>
              </li>
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}

function Plan({ plan }: { plan: string }) {
  return plan.split("\n").map((line, place) => {
    const [, part, rest = line] = PLAN_PART.exec(line) ?? [];
    return (
      <p key={place} class="small">
        {part && <span class="muted plan-part">{part}</span>}
        {rest}
      </p>
    );
  });
}

function Checks() {
  const { repairs, figure, warnings: found } = useBench().study;
  const panels = figure ? [figure, ...figure.layout.others] : [];
  const warnings = [...new Set([...panels.flatMap((panel) => panel.defaults.warnings), ...found])];
  return (
    <>
      {warnings.map((warning) => (
        <Warning key={warning}>{warning}</Warning>
      ))}
      {warnings.length === 0 && (
        <ul class="checks small">
          <li class="passed">
            <Check />
            Found no lost rows, overlapping labels or cut-off text.
          </li>
        </ul>
      )}
      {repairs.map((note) => (
        <p key={note} class="muted small">
          {note}
        </p>
      ))}
    </>
  );
}
