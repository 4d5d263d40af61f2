import type { Field } from "./field";
import { spelled } from "./marks";
import type { Moment } from "./staging";
import { Affine, AXES, each, length, type Vector } from "./vectors";

/** The indices of a world point in the full grid, where the data has an even one. */
export function indicesOf(field: Field, point: Vector): Vector | undefined {
  const index = field.voxels.indices && Affine.of(field.voxels.indices).point(point);
  return index ? each((axis) => Math.round(index[axis]) + 0) : undefined;
}

/** With the digits that tell one sample's place from the next. */
export function coordinate(field: Field, point: Vector, axis: 0 | 1 | 2): string {
  const step = length(each((index) => field.toWorld.columns[index][axis]));
  const digits = Math.ceil(Math.log10(Math.abs(point[axis]) / step + 1)) + 2;
  return spelled(Math.abs(point[axis]) < 1e-6 * step ? 0 : point[axis], Math.min(digits, 15));
}

/** The value of each field at the sample nearest to a point, and where that is. */
export function reading({ view, arrays }: Moment, first: Field, point: Vector): string {
  const values = view.shown.flatMap(({ voxels }) => {
    const field = arrays.field(view.voxels[voxels]);
    const index = field?.toIndex.point(point);
    return field && index && field.holds(...index) ? [valueAt(field, index)] : [];
  });
  const units = view.length_units;
  const isOneUnit = new Set(units).size === 1;
  const place = AXES.map((axis) => coordinate(first, point, axis) + (isOneUnit ? "" : units[axis]));
  const indices = indicesOf(first, point);
  return [
    values.join(", "),
    `at ${place.join(", ")} ${isOneUnit ? units[0] : ""}`.trim(),
    ...(indices ? [`index ${indices.join(", ")}`] : []),
  ].join(" · ");
}

function valueAt(field: Field, index: Vector): string {
  const { name, units, labels, components, caveat, sharp, factor, offset } = field.voxels;
  const parts = Array.from({ length: components }, (_, part) => field.nearest(...index, part));
  const value = parts[0] as number;
  // Whole numbers are exact; others have as many digits as single precision kept of them.
  const shifted = Math.max(0, Math.ceil(Math.log10(Math.abs(offset) / factor)));
  const digits = sharp.values.dtype === "float32" ? Math.min(5 + shifted, 15) : 15;
  const amount = `${parts.map((part) => spelled(part, digits)).join(", ")} ${units}`.trim();
  const label = labels?.[value]?.replaceAll("_", " ");
  const isRough = field.data.byteLength < sharp.values.bytes;
  const doubt = isRough ? "coarse" : caveat.match(/resampled|thinned|coarse/)?.[0];
  const said = Number.isNaN(value) ? "missing" : label ? `${amount} (${label})` : amount;
  const called = components > 1 ? "colour" : labels && name === "intensity" ? "label" : name;
  return `${called}: ${said}${doubt ? ` (${doubt})` : ""}`;
}
