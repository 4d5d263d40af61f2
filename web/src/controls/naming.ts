import type { Layer } from "../api/types";
import { formatNumber, inWords } from "../ui/format";

export const SLABS = { maximum: "MIP", minimum: "MinIP", mean: "Mean", sum: "Sum" } as const;

export function isOutline(layer: Layer): boolean {
  return layer.kind === "slice" && layer.outline;
}

/** With its field, where the layers are of several, as a composite's channels are. */
export function titleOf(layer: Layer, among: readonly Layer[] = [], isMap = false): string {
  if (layer.name) return layer.name;
  if (isMap && layer.kind === "slice") return `Map of ${layer.data.field}`;
  if (isMap && layer.kind === "isosurface") return `Contour at ${formatNumber(layer.value)}`;
  const fields = new Set(among.filter((one) => !isOutline(one)).map((one) => one.data.field));
  const field = fields.size > 1 && !isOutline(layer) ? `${layer.data.field}: ` : "";
  return field + shapeOf(layer);
}

function shapeOf(layer: Layer): string {
  switch (layer.kind) {
    case "isosurface":
      return `Isosurface at ${formatNumber(layer.value)}`;
    case "isovolume":
      return `Isovolume, ${layer.range.map((end) => formatNumber(end)).join(" to ")}`;
    case "slice": {
      const kind = layer.outline ? "Outlines" : layer.slab ? SLABS[layer.slab.projection] : "Slice";
      return `${kind}, ${layer.axis ?? "oblique"}${layer.index === null ? "" : ` = ${layer.index}`}`;
    }
    case "volume":
      return layer.blend === "maximum" ? "Maximum projection" : "Volume";
    case "label":
      return `Label ${layer.value}`;
    case "glyphs":
      return "Arrows";
    case "module":
      return "Generated layer";
    default:
      return inWords(layer.kind);
  }
}

export function gradientOf(colors: readonly string[]): string {
  return `linear-gradient(to right, ${colors.join()})`;
}
