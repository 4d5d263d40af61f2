import { ChartColumn, Download, FileText, Table2 } from "lucide-preact";
import { command, type Turn } from "../api/types";
import { useBench } from "../study/bench";
import { exportsOf, hasResults, isPicture, reportOf } from "../study/turns";
import { ALIGNED_TABLE, PLAN } from "../study/wording";
import { Code } from "../ui/Code";
import { formatValue, inWords } from "../ui/format";
import { Section } from "../ui/Section";
import { Warning, withCode } from "../ui/states";
import { Table } from "../ui/Table";
import { Candidates, sheetOf } from "./Candidates";

const VERDICTS = { partial: "Partly done", unclear: "Not understood", failed: "Not done" };
const MOST_ROWS = 100;

export function Reply({ turn }: { turn: Turn }) {
  const bench = useBench();
  const { status, reply, warnings } = turn;
  const report = reportOf(turn);
  const picture = turn.files.find(isPicture);
  // A figure's plan has a panel of its own.
  const plan = PLAN.exec(reply)?.[0] ?? "";
  const said = reply.slice(0, reply.length - plan.length);
  // Code that never worked is quoted in the reply.
  const code = String(turn.reasoning.findLast((entry) => entry.code)?.code ?? "").trim();
  const [before = "", after] = code ? said.split(code) : [said];
  const verdict = status !== "done" && (sheetOf(turn) ? "Which one?" : VERDICTS[status]);

  return (
    <>
      {verdict && (
        <span class={`badge ${status === "failed" ? "failure" : "warning"}`}>{verdict}</span>
      )}
      <Said text={before} />
      {after !== undefined && <Code label="The last code" code={code} />}
      {after && <Said text={after} />}
      {warnings.map((warning) => (
        <Warning key={warning}>{warning}</Warning>
      ))}
      {sheetOf(turn) ? (
        <Candidates turn={turn} />
      ) : (
        hasResults(turn) && (
          <button type="button" class="result" onClick={() => bench.showResults(turn.number)}>
            {picture ? (
              <img src={picture.url} alt="" loading="lazy" />
            ) : turn.charts.length ? (
              <ChartColumn />
            ) : (
              <Table2 />
            )}
            <span class="link">
              {inWords((picture ?? turn.charts[0] ?? turn.files[0])?.role ?? "")}
            </span>
          </button>
        )
      )}
      {report && (
        <a class="button compact" href={report.url} target="_blank" rel="noreferrer">
          <FileText />
          Open the report
        </a>
      )}
      {exportsOf(turn).map(({ name, url }) => (
        <a key={name} class="button compact" href={url} download={name}>
          <Download />
          {name}
        </a>
      ))}
      <Shortlist turn={turn} />
      {plan && (
        <Section class="fold" closed title="Plan">
          <p class="reply muted small">{plan.trim()}</p>
        </Section>
      )}
      {Object.keys(turn.values).length > 1 && (
        <Section class="fold" closed title="Numbers">
          <Values values={turn.values} />
        </Section>
      )}
    </>
  );
}

/** The catalog's datasets that the turn offered, while they are still the ones on offer. */
function Shortlist({ turn: { values } }: { turn: Turn }) {
  const { study, session } = useBench();
  const results = isRecords(values.results) ? values.results : [];
  const offered = results.filter(
    ({ id, url }) => url && study.scene?.shortlist.includes(String(id)),
  );
  if (offered.length === 0) return null;
  const open = (name: string) => session.apply([command("resolve_dataset", { name, open: true })]);
  return (
    <ul class="chips" aria-label="Datasets to open">
      {offered.map(({ id, name }) => (
        <li key={id}>
          <button type="button" class="chip" onClick={() => open(String(id))}>
            Open {String(name)}
          </button>
        </li>
      ))}
    </ul>
  );
}

/** A table in a reply is laid out with spaces, for a terminal. */
function Said({ text }: { text: string }) {
  return text.split(ALIGNED_TABLE).map((part, place) =>
    place % 2 ? (
      <pre key={place} class="aligned">
        {part.replace(/^ {2}/gm, "").trimEnd()}
      </pre>
    ) : (
      part.trim() && (
        <p key={place} class="reply">
          {withCode(part.trim())}
        </p>
      )
    ),
  );
}

const isRecords = (value: unknown): value is Record<string, unknown>[] =>
  Array.isArray(value) && value.length > 0 && value.every((one) => one?.constructor === Object);

function Values({ values }: { values: Turn["values"] }) {
  const entries = Object.entries(values);
  return (
    <>
      <dl class="facts-list">
        {entries
          .filter(([, value]) => !isRecords(value))
          .map(([name, value]) => (
            <div key={name}>
              <dt>{name.replaceAll("_", " ")}</dt>
              <dd>{formatValue(value)}</dd>
            </div>
          ))}
      </dl>
      {entries.map(([name, records]) => {
        if (!isRecords(records)) return null;
        const first = records.slice(0, MOST_ROWS);
        const columns = [...new Set(first.flatMap(Object.keys))];
        const rows = first.map((record) => columns.map((column) => formatValue(record[column])));
        return <Table key={name} label={name} table={{ columns, rows, count: records.length }} />;
      })}
    </>
  );
}
