import { command, type Layer, type Parameters, type Sliders } from "../api/types";
import { useBench } from "../study/bench";
import { Select } from "../ui/fields";
import { clamp } from "../ui/format";
import { RangeSlider, Slider } from "../ui/Slider";
import { Coloring } from "./Coloring";
import { Generated } from "./Generated";
import { Histogram } from "./Histogram";
import { isOutline } from "./naming";
import { Slab } from "./Slab";
import { TransferEditor } from "./TransferEditor";

const STYLES = [
  ["surface", "Surface"],
  ["edges", "With edges"],
  ["wireframe", "Wireframe"],
  ["points", "Points"],
] as const;
const STYLED = ["isosurface", "isovolume", "label", "surface", "module"];
const AXES = ["x", "y", "z"] as const;

export function Properties({ layer }: { layer: Layer }) {
  const { display } = useBench();
  const sliders = display.slidersOf(layer);
  const layers = [layer.id];
  const style = (look: Parameters<"set_style"> & Partial<Layer>) =>
    display.edit(layer, command("set_style", { layers, ...look }), look);

  return (
    <>
      {sliders && <Shape layer={layer} sliders={sliders} />}
      {(layer.kind === "streamlines" || layer.kind === "glyphs") && (
        <>
          <Slider
            label="Number"
            min={10}
            max={2000}
            step={10}
            value={layer.count}
            onCommit={(count) => style({ count })}
          />
          <Slider
            label="Size"
            min={0.1}
            max={5}
            step={0.1}
            value={layer.scale}
            onCommit={(scale) => style({ scale })}
          />
        </>
      )}
      {layer.kind === "slice" && layer.outline && (
        <Slider
          label="Line width"
          min={0.5}
          max={5}
          step={0.1}
          value={layer.scale}
          onCommit={(scale) => style({ scale })}
        />
      )}
      <Slider
        label="Opacity"
        units="%"
        min={0}
        max={100}
        step={1}
        value={Math.round(layer.opacity * 100)}
        onMove={(percent) => display.preview(layer, { opacity: percent / 100 })}
        onCommit={(percent) => style({ opacity: clamp(percent / 100, 0, 1) })}
      />
      {(!isOutline(layer) || layer.color) && <Coloring layer={layer} sliders={sliders} />}
      {STYLED.includes(layer.kind) && !display.isMap.value && (
        <Select
          label="Style"
          value={layer.style}
          options={STYLES}
          onChoose={(chosen) => style({ style: chosen })}
        />
      )}
      {layer.kind === "module" && <Generated program={layer.program} layer={layer.id} />}
    </>
  );
}

/** What decides which part of the data the layer draws. */
function Shape({ layer, sliders }: { layer: Layer; sliders: Sliders }) {
  const { display } = useBench();
  const layers = [layer.id];
  const [min, max] = sliders.range;
  const scale = {
    min,
    max,
    units: sliders.units,
    children: <Histogram counts={sliders.histogram} />,
  };

  switch (layer.kind) {
    case "isosurface":
      return (
        <Slider
          {...scale}
          label="Isovalue"
          isOpen
          value={layer.value}
          onMove={(value) => display.preview(layer, { value })}
          onCommit={(value) =>
            display.edit(layer, command("set_isovalue", { layers, value }), { value })
          }
        />
      );
    case "isovolume":
      return (
        <RangeSlider
          {...scale}
          label="Range"
          value={layer.range}
          onMove={(range) => display.preview(layer, { range })}
          onCommit={([low, high]) =>
            display.edit(layer, command("set_value_range", { layers, low, high }), {
              range: [low, high],
            })
          }
        />
      );
    case "volume":
      return <TransferEditor layer={layer} sliders={sliders} />;
    case "slice":
      return <Plane layer={layer} sliders={sliders} />;
    default:
      return null;
  }
}

function Plane({ layer, sliders }: { layer: Extract<Layer, { kind: "slice" }>; sliders: Sliders }) {
  const { display, about } = useBench();
  const { indices, positions } = sliders;
  const { normal, origin } = layer;
  const move = (to: Parameters<"move_slice">, change = {}) =>
    display.edit(layer, command("move_slice", { layers: [layer.id], ...to }), change);
  const unit = normal?.map((part) => part / Math.hypot(...normal)) ?? [];
  const position = unit.reduce((sum, part, axis) => sum + part * (origin?.[axis] ?? 0), 0);
  const originAt = (to: number) =>
    unit.map((part, axis) => (origin?.[axis] ?? 0) + part * (to - position)) as NonNullable<
      typeof origin
    >;

  if (indices && indices[0] === indices[1]) return null;
  return (
    <>
      <div class="field">
        <span>Across</span>
        <fieldset class="segments" aria-label="Across">
          {AXES.map((axis) => (
            <button
              key={axis}
              type="button"
              aria-pressed={layer.axis === axis}
              onClick={() => layer.axis === axis || move({ axis })}
            >
              {axis}
            </button>
          ))}
        </fieldset>
      </div>
      {indices && layer.index !== null && (
        <Slider
          label="Slice"
          min={indices[0]}
          max={indices[1]}
          step={1}
          value={layer.index}
          onMove={(index) => display.preview(layer, { index })}
          onCommit={(index) => move({ index }, { index })}
        />
      )}
      {positions && (
        <Slider
          label="Position"
          min={positions[0]}
          max={positions[1]}
          isOpen
          value={position}
          onMove={(to) => display.preview(layer, { position: to })}
          onCommit={(to) => move({ origin: originAt(to) }, { origin: originAt(to) })}
        />
      )}
      {about.value?.shape && !display.isMap.value && <Slab layer={layer} />}
    </>
  );
}
