import { command, type Layer, type Parameters, type Sliders } from "../api/types";
import { useBench } from "../study/bench";
import { Checkbox, Select } from "../ui/fields";
import { inWords } from "../ui/format";
import { RangeSlider } from "../ui/Slider";

type Look = Parameters<"set_style">;

/** Slices of one field are read on one scale, but for a sum, which has its own. */
function isAlike(one: Layer, other: Layer): boolean {
  const scale = (layer: Layer) => {
    const { source, field, component } = layer.color_by ?? layer.data;
    const isShared = layer.kind === "slice" && layer.slab?.projection !== "sum";
    return isShared ? JSON.stringify([source, field, component]) : layer.id;
  };
  return scale(one) === scale(other);
}

/** The values at the two ends of a colormap, or of a channel's ramp from black to its colour. */
export function Limits({ layer, sliders }: { layer: Layer; sliders: Sliders }) {
  const { display, session } = useBench();
  const alike = session.scene.value?.layers.filter((one) => isAlike(one, layer)) ?? [];
  const style = (look: Look, change: Partial<Layer> = {}) =>
    display.edit(
      layer,
      command("set_style", { layers: alike.map(({ id }) => id), ...look }),
      change,
    );
  const { color_span: span, color_range: range } = sliders;
  const [low, high] = layer.color_range ?? range;
  const windows = Object.entries(sliders.windows);
  const current = windows.find(([, [w, l]]) => w === high - low && l === (low + high) / 2)?.[0];
  const named = windows.map(([name]) => [name, inWords(name)] as const);

  return (
    <>
      {named.length > 0 && (
        <Select<string>
          label="Window"
          value={current ?? ""}
          options={current ? named : [["", "Custom"], ...named]}
          onChoose={(name) => name && style({ window: name as Look["window"] })}
        />
      )}
      <RangeSlider
        label="Colours"
        min={Math.min(span[0], range[0])}
        max={Math.max(span[1], range[1])}
        value={[low, high]}
        onMove={(colorRange) => {
          for (const one of alike) display.preview(one, { colorRange });
        }}
        onCommit={([color_min, color_max]) =>
          style({ color_min, color_max }, { color_range: [color_min, color_max] })
        }
      />
      <div class="row">
        <Checkbox
          label="Log scale"
          checked={layer.log_scale}
          onChange={(log_scale) => style({ log_scale })}
        />
        <span class="grow" />
        <button type="button" class="link small" onClick={() => style({ auto_range: true })}>
          Whole range
        </button>
      </div>
    </>
  );
}
