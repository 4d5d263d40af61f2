import { ArrowLeftRight, ChevronDown } from "lucide-preact";
import { serverFacts } from "../api/client";
import { command, type Layer, type Parameters, type Sliders } from "../api/types";
import { useBench } from "../study/bench";
import { ColorField } from "../ui/ColorField";
import { Checkbox, Select } from "../ui/fields";
import { IconButton } from "../ui/IconButton";
import { useLoaded } from "../ui/loaded";
import { Menu } from "../ui/Menu";
import { RangeSlider } from "../ui/Slider";
import { gradientOf } from "./naming";

const PLAIN = "#d9b382";
const USUAL = ["viridis", "gray", "bone", "magma", "inferno", "cividis", "turbo", "coolwarm"];

function useStyle(layer: Layer) {
  const { display } = useBench();
  return (look: Parameters<"set_style">, change: Partial<Layer> = {}) =>
    display.edit(layer, command("set_style", { layers: [layer.id], ...look }), change);
}

export function Coloring({ layer, sliders }: { layer: Layer; sliders?: Sliders }) {
  const { display, about } = useBench();
  const style = useStyle(layer);
  const fields = about.value?.fields ?? [];
  const field = (layer.color_by ?? layer.data).field;
  const shape = display.shapeOf(layer);
  if (layer.kind === "labels" || shape?.table?.scale === "labels") return null;

  const isMapped = !layer.color && !!(layer.colormap || sliders?.colors.length);
  const paint = (color: string) => style({ color }, { color, colormap: null });
  return (
    <>
      {layer.kind !== "label" && (
        <Select<string | null>
          label="Colour by"
          value={isMapped ? field : null}
          options={[[null, "One colour"], ...fields.map(({ name }) => [name, name] as const)]}
          onChoose={(name) => (name ? style({ color_by: name }) : paint(PLAIN))}
        />
      )}
      {isMapped ? (
        sliders && <Colormap layer={layer} sliders={sliders} />
      ) : (
        <ColorField
          label="Colour"
          value={layer.color ?? shape?.finish.color.slice(0, 7) ?? PLAIN}
          onMove={(color) => display.preview(layer, { color })}
          onCommit={paint}
        />
      )}
    </>
  );
}

function Ramp({ colors }: { colors: string[] }) {
  return <span class="ramp" style={{ background: gradientOf(colors) }} />;
}

function Colormap({ layer, sliders }: { layer: Layer; sliders: Sliders }) {
  const { display } = useBench();
  const style = useStyle(layer);
  const known = useLoaded(serverFacts, []).value?.colormaps ?? [];
  const { colors, color_span: span, color_range: range } = sliders;
  const rank = ({ name }: { name: string }) => USUAL.indexOf(name) + 1 || USUAL.length + 1;
  const items = known
    .toSorted((one, other) => rank(one) - rank(other))
    .map(({ name, colors }) => ({
      label: name,
      before: <Ramp colors={colors} />,
      onChoose() {
        display.preview(layer, { colors });
        style({ colormap: name }, { colormap: name });
      },
    }));

  function reverse() {
    display.preview(layer, { colors: colors.toReversed() });
    style({ reverse: true });
  }

  return (
    <>
      <div class="row colormap">
        <Menu class="button" label={`Colormap: ${layer.colormap ?? "default"}`} items={items}>
          <Ramp colors={known.find((one) => one.name === layer.colormap)?.colors ?? colors} />
          <span class="clipped">{layer.colormap}</span>
          <ChevronDown />
        </Menu>
        <IconButton compact icon={ArrowLeftRight} label="Reverse the colormap" onClick={reverse} />
      </div>
      <RangeSlider
        label="Colours"
        min={Math.min(span[0], range[0])}
        max={Math.max(span[1], range[1])}
        value={layer.color_range ?? range}
        onMove={(colorRange) => display.preview(layer, { colorRange })}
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
