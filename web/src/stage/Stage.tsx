import { useSignalEffect } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { useBench } from "../study/bench";
import { hasResults, reportOf } from "../study/turns";
import { type Tab, Tabs } from "../ui/Tabs";
import { Blank } from "./Blank";
import { Exploring } from "./Exploring";
import { Picture } from "./Picture";
import { Results } from "./Results";
import { SceneStage } from "./SceneStage";
import { SlicePlot, slicesOf } from "./SlicePlot";
import { PlottedTable, Script } from "./sources";
import { ViewTools } from "./ViewTools";
import "./stage.css";

const ROOM_FOR_PANES = 720;

export function Stage() {
  const bench = useBench();
  const { study, stageTab, session, display } = bench;
  const { scene, turns, picture } = study;
  const [wantsPanes, setPanes] = useState<boolean>();
  const panes = display.viewer.value ? (display.view.value?.panes.length ?? 0) : 0;
  // Slices that are laid flat show what the slice views would, and need the room.
  const isUsual = panes === 3 && !scene?.tiles && innerHeight >= ROOM_FOR_PANES;
  const hasPanes = panes > 0 && (wantsPanes ?? isUsual);
  const exploring = session.exploring.value;
  useNewest();
  useExplorer();
  useSignalEffect(() => {
    if (display.isDragging.value && stageTab.peek() !== "slice") stageTab.value = "view";
  });

  const offered: (Tab | false)[] = [
    { key: "view", label: scene ? "View" : picture ? "Figure" : "Table" },
    !!exploring?.steps.length && { key: "exploring", label: "Explorer" },
    slicesOf(bench).length > 0 && { key: "slice", label: "Slice" },
    turns.some(hasResults) && { key: "results", label: "Results" },
    !!(scene && picture) && { key: "picture", label: "Picture" },
    study.downloads.some(({ role }) => role === "table") && { key: "table", label: "Table" },
    !!picture && { key: "script", label: "Script" },
  ];
  const tabs = offered.filter((tab) => tab !== false);
  const current = tabs.some((tab) => tab.key === stageTab.value) ? stageTab.value : "view";
  const isDrawn = !!(picture || session.preview.value);

  return (
    <Tabs
      label="What to show"
      tabs={tabs}
      current={current}
      onChoose={(key) => {
        stageTab.value = key;
      }}
      tools={
        scene &&
        picture &&
        current === "view" && <ViewTools hasPanes={hasPanes} onPanes={panes ? setPanes : null} />
      }
    >
      {/* The viewer holds the one copy of the data, so it stays while other tabs are shown. */}
      <SceneStage isShown={current === "view" && !!scene && isDrawn} hasPanes={hasPanes} />
      {current === "view" && !isDrawn && <Blank />}
      {current === "view" && !scene && picture && <Picture url={picture} alt={study.plan} />}
      {current === "picture" && picture && (
        <Picture url={picture} alt="The picture as it is exported" />
      )}
      {current === "exploring" && exploring && <Exploring work={exploring} />}
      {current === "slice" && <SlicePlot />}
      {current === "results" && <Results />}
      {current === "table" && <PlottedTable />}
      {current === "script" && <Script />}
    </Tabs>
  );
}

/** Turns to an exploration at its first step, whether words or the button began it. */
function useExplorer() {
  const { session, stageTab, talkTab, finding } = useBench();
  const work = session.exploring.value;
  const job = work?.steps.length ? work.job.id : null;
  useEffect(() => {
    if (!job) return;
    finding.value = null;
    stageTab.value = "exploring";
    talkTab.value = "explore";
  }, [job]);
}

/** Turns to what a new turn made: its results, or else the picture if that has changed. */
function useNewest() {
  const bench = useBench();
  const { turns, scene, figure, picture, kind } = bench.study;
  const state = `${kind} ${(scene ?? figure)?.revision}`;
  const before = useRef({ state, count: picture ? turns.length : 0 });
  useEffect(() => {
    const last = turns.at(-1);
    const isChanged = state !== before.current.state;
    if (last && turns.length > before.current.count) {
      const isShown = isChanged && picture;
      if (hasResults(last) && !reportOf(last) && !isShown) bench.showResults(last.number);
      else if (isChanged && bench.stageTab.value === "results") bench.stageTab.value = "view";
    }
    before.current = { state, count: turns.length };
  }, [turns.length]);
}
