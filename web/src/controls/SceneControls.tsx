import { useEffect, useState } from "preact/hooks";
import { useBench } from "../study/bench";
import { Section } from "../ui/Section";
import { AddLayer } from "./AddLayer";
import { Appearance } from "./Appearance";
import { Budget } from "./Budget";
import { Data } from "./Data";
import { Datasets } from "./Datasets";
import { LayerList } from "./LayerList";
import { MapLook } from "./MapLook";
import { titleOf } from "./naming";
import { Properties } from "./Properties";
import { Warp } from "./Warp";
import "./controls.css";

export function SceneControls() {
  const { session, about, study, display } = useBench();
  const scene = session.scene.value;
  const [picked, setPicked] = useState<number>();
  // The layer last spoken of is the one to adjust, until the user picks another.
  const spoken = study.scene?.focus[0];
  useEffect(() => setPicked(spoken), [spoken]);
  if (!scene) return null;
  if (!scene.data) return <Datasets />;

  const layer = scene.layers.find((one) => one.id === picked) ?? scene.layers.at(-1);
  const isMap = display.isMap.value;
  const known = about.value;
  const isLarge = scene.reads.length > 0 || (known?.levels.length ?? 0) > 1;
  return (
    <>
      <Section title="Layers">
        <LayerList layers={scene.layers} current={layer} onPick={setPicked} />
        <AddLayer />
      </Section>
      {layer && (
        <Section title={titleOf(layer, scene.layers, isMap)}>
          <Properties key={layer.id} layer={layer} />
        </Section>
      )}
      {isMap && (
        <Section title="Map">
          <MapLook scene={scene} />
        </Section>
      )}
      {scene.warp && (
        <Section title={`Warp by ${scene.warp.field}`}>
          <Warp warp={scene.warp} />
        </Section>
      )}
      {known && (
        <Section title="Data">
          <Data scene={scene} about={known} />
        </Section>
      )}
      {known?.shape && (
        <Section key={isLarge} title="Region and quality" closed={!isLarge}>
          <Budget
            key={JSON.stringify([scene.data.source, scene.data.region, scene.budget])}
            scene={scene}
            shape={known.shape}
            levels={known.levels.map((level) => level.shape)}
          />
        </Section>
      )}
      {(known?.datasets.length ?? 0) > 1 && <Datasets />}
      <Section title="Appearance" closed>
        <Appearance scene={scene} />
      </Section>
    </>
  );
}
