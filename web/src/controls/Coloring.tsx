import { ArrowLeftRight, ChevronDown } from "lucide-preact";
import { serverFacts } from "../api/client";
import { command, type Layer, type Parameters, type Sliders } from "../api/types";
import { useBench } from "../study/bench";
import { ColorField } from "../ui/ColorField";
import { Select } from "../ui/fields";
import { IconButton } from "../ui/IconButton";
import { useLoaded } from "../ui/loaded";
import { Menu } from "../ui/Menu";
import { Limits } from "./Limits";
import { gradientOf, isOutline } from "./naming";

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
  // One colour on a slice or a volume, as a channel has, still rises with the values.
  const isRamp = (layer.kind === "slice" || layer.kind === "volume") && !isOutline(layer);
  const paint = (color: string) => style({ color }, { color, colormap: null });
  return (
    <>
      {layer.kind !== "label" && !isOutline(layer) && (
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
      {sliders && (isMapped || isRamp) && <Limits layer={layer} sliders={sliders} />}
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
  const { colors } = sliders;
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
    <div class="row colormap">
      <Menu class="button" label={`Colormap: ${layer.colormap ?? "default"}`} items={items}>
        <Ramp colors={known.find((one) => one.name === layer.colormap)?.colors ?? colors} />
        <span class="clipped">{layer.colormap}</span>
        <ChevronDown />
      </Menu>
      <IconButton compact icon={ArrowLeftRight} label="Reverse the colormap" onClick={reverse} />
    </div>
  );
}
