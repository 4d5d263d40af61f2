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

export function Coloring({ layer, sliders }: { layer: Layer; sliders?: Sliders }) {
  const { display, about } = useBench();
  const { value: known } = useLoaded(serverFacts, []);
  const fields = about.value?.fields ?? [];
  const field = (layer.color_by ?? layer.data).field;
  const isLabels =
    !!fields.find((one) => one.name === field)?.labels && layer.kind !== "isosurface";
  if (isLabels && layer.kind !== "label") return null;

  const colors = sliders?.colors ?? [];
  const isMapped = !layer.color && colors.length > 0;
  const style = (look: Parameters<"set_style">, change: Partial<Layer> = {}) =>
    display.edit(layer, command("set_style", { layers: [layer.id], ...look }), change);

  const plain = (
    <ColorField
      label="One colour"
      value={layer.color ?? PLAIN}
      onMove={(color) => display.preview(layer, { color })}
      onCommit={(color) => style({ color }, { color, colormap: null })}
    />
  );
  const ramp = (stops: string[]) => <span class="ramp" style={{ background: gradientOf(stops) }} />;
  const colormaps = (known?.colormaps ?? []).map(({ name, colors }) => ({
    label: name,
    before: ramp(colors),
    onChoose() {
      display.preview(layer, { colors });
      style({ colormap: name }, { colormap: name, color: null });
    },
  }));

  const sources: [string | null, string][] = [
    [null, "One colour"],
    ...(isLabels ? [] : fields.map(({ name }): [string, string] => [name, name])),
  ];
  return (
    <>
      {!isLabels && (
        <Select
          label="Colour by"
          value={isMapped ? field : null}
          options={sources}
          onChoose={(name) =>
            name
              ? style({ color_by: name })
              : style({ color: PLAIN }, { color: PLAIN, colormap: null })
          }
        />
      )}
      <div class="field">
        <span>{isMapped ? "Colormap" : "Colour"}</span>
        {isMapped ? (
          <div class="row colormap">
            <Menu
              class="button grow"
              label={`Colormap: ${layer.colormap ?? "default"}`}
              items={colormaps}
            >
              {ramp(colors)}
              <span class="grow clipped">{layer.colormap}</span>
              <ChevronDown />
            </Menu>
            <IconButton
              compact
              icon={ArrowLeftRight}
              label="Reverse the colormap"
              onClick={() => {
                display.preview(layer, { colors: colors.toReversed() });
                style({ reverse: true });
              }}
            />
          </div>
        ) : (
          plain
        )}
      </div>
      {isMapped && sliders && (
        <>
          <RangeSlider
            label="Colours"
            min={Math.min(sliders.color_span[0], sliders.color_range[0])}
            max={Math.max(sliders.color_span[1], sliders.color_range[1])}
            value={layer.color_range ?? sliders.color_range}
            onMove={(colorRange) => display.preview(layer, { colorRange })}
            onCommit={([color_min, color_max]) =>
              style({ color_min, color_max }, { color_range: [color_min, color_max] })
            }
          />
          <div class="row">
            <Checkbox
              label="Log scale"
              checked={layer.log_scale}
              onChange={(log_scale) => style({ log_scale }, { log_scale })}
            />
            <span class="grow" />
            <button type="button" class="link small" onClick={() => style({ auto_range: true })}>
              Whole range
            </button>
          </div>
        </>
      )}
    </>
  );
}
