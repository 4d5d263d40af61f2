import { FileQuestion, History as HistoryIcon, PanelLeft, Redo2, Undo2 } from "lucide-preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { about, api, data } from "../api/client";
import { type About, command } from "../api/types";
import { Bar } from "../app/Bar";
import { DropZone } from "../app/DropZone";
import { linkTo } from "../app/route";
import { SceneControls } from "../controls/SceneControls";
import { attach, REFERENCE_TYPES } from "../conversation/reference";
import { Talk } from "../conversation/Talk";
import { FigureControls } from "../figure/FigureControls";
import { Stage } from "../stage/Stage";
import { openFiles, refuse } from "../start/attempt";
import { formatShape, plural } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Empty, Failure, Loading } from "../ui/states";
import { Bench, BenchContext, useBench } from "./bench";
import { Export } from "./Export";
import { History } from "./History";
import "./study.css";

export function Workbench({ id }: { id: string }) {
  const bench = useMemo(() => new Bench(id), [id]);
  const { session, display } = bench;
  useEffect(() => {
    const controller = new AbortController();
    session.connect(controller.signal);
    display.follow(controller.signal);
    return () => controller.abort();
  }, [session, display]);

  if (session.study.value && !session.isMissing.value) {
    return (
      <BenchContext.Provider value={bench}>
        <Panels />
      </BenchContext.Provider>
    );
  }
  return (
    <>
      <Bar />
      <main class="grow">
        {session.outage.value ? (
          <Empty
            icon={FileQuestion}
            title={session.isMissing.value ? "No such study" : "Could not open this study"}
          >
            <p role="alert">{session.outage.value}</p>
            <a class="link" {...linkTo(null)}>
              Back to the start
            </a>
          </Empty>
        ) : (
          <div class="empty">
            <Loading>Opening the study…</Loading>
          </div>
        )}
      </main>
    </>
  );
}

function Panels() {
  const bench = useBench();
  const { session, study } = bench;
  const [hasControls, setControls] = useState(innerWidth >= 1000);
  const [hasHistory, setHistory] = useState(true);
  const { isBusy } = session;
  const travel = (action: "undo" | "redo") => session.apply([command(action, {})]);
  useAbout();
  useShortcuts(travel);
  useEffect(() => {
    document.title = `${study.name} · Ocula`;
  }, [study.name]);

  function take(files: File[]) {
    const [first] = files;
    if (first && files.length === 1 && REFERENCE_TYPES.includes(first.type)) attach(bench, first);
    else openFiles(files);
  }

  return (
    <>
      <Bar last={<Export />}>
        <hr />
        <h1 class="clipped" title={study.source}>
          {study.name}
        </h1>
        <Facts />
        <IconButton
          icon={Undo2}
          label="Undo"
          disabled={!study.can_undo && !isBusy.value}
          onClick={() => travel("undo")}
        />
        <IconButton
          icon={Redo2}
          label="Redo"
          disabled={!study.can_redo}
          onClick={() => travel("redo")}
        />
        <hr />
        <IconButton
          icon={PanelLeft}
          label="Controls"
          pressed={hasControls}
          onClick={() => setControls(!hasControls)}
        />
        <IconButton
          icon={HistoryIcon}
          label="History"
          pressed={hasHistory}
          onClick={() => setHistory(!hasHistory)}
        />
        <hr />
      </Bar>
      {session.outage.value && <Failure>{`${session.outage.value} Trying again…`}</Failure>}
      {study.problem && <Failure>{study.problem}</Failure>}
      <div class="workbench" data-turns={study.turns.length} data-busy={isBusy.value}>
        <aside class="controls" aria-label="Controls" hidden={!hasControls}>
          {study.kind === "scene" ? <SceneControls /> : <FigureControls />}
        </aside>
        <main>
          <Stage />
          {hasHistory && study.turns.length > 0 && <History />}
        </main>
        <Talk />
      </div>
      <DropZone says="Drop a picture to imitate, or data to open" onDrop={take} onError={refuse} />
    </>
  );
}

function Facts() {
  const { about, study } = useBench();
  const known = study.figure?.picture ? null : about.value;
  const facts = known && [
    known.fields.length > 0 && known.datasets.length > 0 && known.name,
    known.shape && formatShape(known.shape),
    known.times > 1 && plural(known.times, "time step"),
    known.rows !== null && plural(known.rows, "row"),
    known.columns.length > 0 && plural(known.columns.length, "column"),
    !known.fields.length && known.datasets.length > 0 && plural(known.datasets.length, "dataset"),
  ];
  return <span class="facts muted grow clipped">{facts?.filter(Boolean).join(" · ")}</span>;
}

function useAbout() {
  const bench = useBench();
  const { scene, figure, problem } = bench.study;
  const chosen = [scene?.data?.source, scene?.data?.field, scene?.corrections];
  const key = JSON.stringify([...chosen, figure?.source, figure?.sheet, problem]);
  useEffect(() => {
    const controller = new AbortController();
    const options = about(bench.session.id, controller.signal);
    if (!problem) {
      data(api.GET("/api/v1/studies/{study}/data", options)).then(
        (found) => {
          bench.about.value = found as About;
        },
        (error) => controller.signal.aborted || bench.session.refuse(error),
      );
    }
    return () => controller.abort();
  }, [key]);
}

function useShortcuts(travel: (action: "undo" | "redo") => void) {
  useEffect(() => {
    function press(event: KeyboardEvent) {
      const field = (event.target as Element).closest<HTMLInputElement>("textarea, [type=text]");
      if (document.querySelector("dialog[open]") || field?.value) return;
      const isTravel = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z";
      if (isTravel) travel(event.shiftKey ? "redo" : "undo");
      else if (event.key === "/" && !field) document.getElementById("request")?.focus();
      else return;
      event.preventDefault();
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, [travel]);
}
