import type { Layer } from "../api/types";
import { formatNumber, inWords } from "../ui/format";

export function titleOf(layer: Layer): string {
  if (layer.name) return layer.name;
  switch (layer.kind) {
    case "isosurface":
      return `Isosurface at ${formatNumber(layer.value)}`;
    case "isovolume":
      return `Isovolume, ${layer.range.map((end) => formatNumber(end)).join(" to ")}`;
    case "slice":
      return `Slice, ${layer.axis ?? "oblique"}${layer.index === null ? "" : ` = ${layer.index}`}`;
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
