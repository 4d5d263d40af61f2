import { ChevronLeft, ChevronRight, Download } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { get } from "../api/client";
import type { Chart, ServedFile } from "../api/types";
import { Candidates, sheetOf } from "../conversation/Candidates";
import { useBench } from "../study/bench";
import { captionOf, hasResults, isPicture } from "../study/turns";
import { inWords } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Await, useLoaded } from "../ui/loaded";
import { Table } from "../ui/Table";
import { readCsv } from "./csv";
import { type Drawn, Plot } from "./Plot";

/** What one turn made beside the picture: charts, other pictures and tables. */
export function Results() {
  const bench = useBench();
  const turns = bench.study.turns.filter(hasResults);
  const turn = turns.find((one) => one.number === bench.resultsOf.value) ?? turns.at(-1);
  if (!turn) return null;
  const place = turns.indexOf(turn);
  const [earlier, later] = [turns[place - 1], turns[place + 1]];
  const isCharted = (file: ServedFile) => turn.charts.some((chart) => chart.role === file.role);
  const pictures = turn.files.filter((file) => isPicture(file) && !isCharted(file));

  return (
    <div class="sheet results">
      <div class="row">
        {turns.length > 1 && (
          <span class="pager">
            <IconButton
              compact
              icon={ChevronLeft}
              label="Earlier results"
              disabled={!earlier}
              onClick={() => earlier && bench.showResults(earlier.number)}
            />
            <IconButton
              compact
              icon={ChevronRight}
              label="Later results"
              disabled={!later}
              onClick={() => later && bench.showResults(later.number)}
            />
          </span>
        )}
        <h2 class="grow clipped">{captionOf(turn)}</h2>
        {turn.files.map(({ name, url }) => (
          <a
            key={name}
            class="button compact"
            href={url}
            download={name}
            aria-label={`Download ${name}`}
            title={name}
          >
            <Download />
            {name.split(".").at(-1)?.toUpperCase()}
          </a>
        ))}
      </div>
      {sheetOf(turn) && <p class="muted">Choose one to show it.</p>}
      {turn.charts.map((chart) => (
        <ChartPlot key={`${turn.number} ${chart.role}`} chart={chart} />
      ))}
      {pictures.map((file) =>
        file === sheetOf(turn) ? (
          <Candidates key={file.url} turn={turn} />
        ) : (
          <img key={file.url} src={file.url} alt={inWords(file.role)} />
        ),
      )}
      {turn.files
        .filter((file) => file.name.endsWith(".csv"))
        .map((file) => (
          <CsvTable key={file.url} file={file} />
        ))}
    </div>
  );
}

function drawnOf({ kind, x, y, x_title, y_title, log_y }: Chart): Drawn {
  const bins = x.slice(1).map((high, place) => [x[place] ?? high, high] as const);
  const trace: Drawn["trace"] =
    kind === "line"
      ? { type: "scatter", mode: "lines", x, y, hovertemplate: "%{y} at %{x}<extra></extra>" }
      : {
          type: "bar",
          x: bins.map(([low, high]) => (low + high) / 2),
          y,
          customdata: bins.map((ends) => [...ends]),
          hovertemplate:
            "%{y:,} from %{customdata[0]:.4~g} to %{customdata[1]:.4~g}<extra></extra>",
        };
  return {
    trace,
    x: { title: x_title, showgrid: false },
    y: { title: y_title, ...(log_y && { type: "log", dtick: 1 }) },
  };
}

function ChartPlot({ chart }: { chart: Chart }) {
  // A turn's chart never changes, though each new turn brings a new copy of it.
  const drawn = useMemo(() => drawnOf(chart), []);
  return (
    <Plot label={`${inWords(chart.role)}: ${chart.y_title} by ${chart.x_title}`} drawn={drawn} />
  );
}

function CsvTable({ file }: { file: ServedFile }) {
  const loaded = useLoaded(
    async (signal) => readCsv(await (await get(file.url, signal)).text()),
    [file.url],
  );
  return (
    <Await loaded={loaded} waiting="Reading the table…">
      {(table) => <Table label={file.name} table={table} />}
    </Await>
  );
}
