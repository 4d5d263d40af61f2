import { useState } from "preact/hooks";
import { titleOf } from "../controls/naming";
import { type Bench, useBench } from "../study/bench";
import { useLoaded } from "../ui/loaded";
import type { SliceValues } from "../viewer";
import { type Drawn, Plot, plain } from "./Plot";

/** The slices that lie along a grid, whose values the viewer has. */
export function slicesOf({ study, display }: Bench) {
  const { viewer, view } = display;
  const has = (id: number) =>
    view.value?.shapes.some(
      ({ layer, recipe, table }) =>
        layer === id &&
        recipe?.kind === "section" &&
        recipe.axis !== null &&
        table &&
        table.scale !== "labels",
    );
  return viewer.value ? (study.scene?.layers.filter((layer) => has(layer.id)) ?? []) : [];
}

function drawnOf(slice: SliceValues, isLog: boolean): Drawn {
  const { colors, range, x, y } = slice;
  // Plotly's scales are linear, so a log scale's colours are placed unevenly along one.
  const ratio = range[1] / range[0];
  const placed = (share: number) => (isLog ? (ratio ** share - 1) / (ratio - 1) : share);
  const common = { showgrid: false, constrain: "domain" } as const;
  return {
    trace: {
      type: "heatmap",
      x,
      y,
      z: slice.values,
      zmin: range[0],
      zmax: range[1],
      colorscale: colors.map((color, place): [number, string] => [
        placed(place / (colors.length - 1)),
        color,
      ]),
      colorbar: {
        title: { text: plain(slice.name), side: "right" },
        thickness: 12,
        len: 0.7,
        outlinewidth: 0,
      },
      hoverongaps: false,
      hovertemplate: "%{z:.5~g} at %{x:.4~g}, %{y:.4~g}<extra></extra>",
    },
    x: { ...common, title: slice.xTitle, autorange: slice.xReversed ? "reversed" : true },
    y: {
      ...common,
      title: slice.yTitle,
      autorange: slice.yReversed ? "reversed" : true,
      scaleanchor: isAlike(slice) ? "x" : undefined,
    },
  };
}

/** Sides that differ this much are in unlike units, or would make a sliver. */
function isAlike({ x, y }: SliceValues): boolean {
  const [width = 0, height = 0] = [x, y].map((places) =>
    Math.abs((places.at(-1) ?? 0) - (places[0] ?? 0)),
  );
  return Math.max(width / height, height / width) < 20;
}

export function SlicePlot() {
  const bench = useBench();
  const { display } = bench;
  const [picked, setPicked] = useState<number>();
  const layers = slicesOf(bench);
  const layer = layers.find((one) => one.id === picked) ?? layers.at(-1);
  const { value } = useLoaded(async () => {
    const slice = layer && display.viewer.value?.sliceValues(layer.id);
    return slice && { drawn: drawnOf(slice, layer.log_scale), caveat: slice.caveat };
  }, [layer?.id, display.changes.value]);

  return (
    <div class="sheet results slice-plot">
      <div class="chips">
        {layers.map((one) => (
          <button
            key={one.id}
            type="button"
            class="chip"
            aria-pressed={one === layer}
            onClick={() => setPicked(one.id)}
          >
            {titleOf(one, layers)}
          </button>
        ))}
      </div>
      {value && layer && <Plot label={titleOf(layer)} drawn={value.drawn} />}
      <p class="muted small">
        {value === null ? "This slice's values are not in the browser." : value?.caveat}
      </p>
    </div>
  );
}
