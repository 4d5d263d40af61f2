import { originOf, planeOf } from "./meshes";
import type { Moment } from "./staging";
import { type Axis, along, dot, length, longest, type Vector } from "./vectors";

/** A slice as a heat map takes it, turned as the slice views have it. */
export interface SliceValues {
  /** A row for each of `y`; NaN where a value is missing. */
  values: number[][];
  x: number[];
  y: number[];
  xTitle: string;
  yTitle: string;
  xReversed: boolean;
  yReversed: boolean;
  name: string;
  colors: string[];
  range: [number, number];
  caveat: string;
}

export function sliceValues(layer: number, moment: Moment): SliceValues | null {
  const { view, arrays, previews } = moment;
  const { recipe, table } = view.shapes.find((shape) => shape.layer === layer) ?? {};
  if (recipe?.kind !== "section" || recipe.axis === null || !table) return null;
  if (table.scale === "labels") return null;
  const field = arrays.field(view.voxels[recipe.slab ?? recipe.voxels]);
  const plane = field && planeOf(recipe, originOf(recipe, previews.get(layer)), field);
  if (!field || !plane) return null;
  const { columns } = field.toWorld;
  const pane = view.panes.find((one) => one.axis === recipe.axis);
  const [right, up] = pane ? [pane.right, pane.up] : [columns[plane.across], columns[plane.up]];
  const facing = (axis: Axis) => Math.abs(dot(columns[axis], right)) / length(columns[axis]);
  const isSwapped = facing(plane.up) > facing(plane.across);
  const ruler = (axis: Axis, way: Vector) => {
    const world = longest(columns[axis]);
    // A tilted grid's rows have no one place in the world, so they are counted instead.
    const isTilted = Math.abs(columns[axis][world]) < 0.9999 * length(columns[axis]);
    const units = view.length_units[world];
    const places = Array.from({ length: field.shape[axis] }, (_, at) =>
      isTilted ? at : field.toWorld.origin[world] + at * columns[axis][world],
    );
    const title = isTilted ? `${"xyz"[axis]} index` : `${"xyz"[world]}${units && ` (${units})`}`;
    const growing = isTilted ? columns[axis] : along(world);
    return { places, title, isReversed: dot(growing, way) * Math.sign(view.scale[world]) < 0 };
  };
  const x = ruler(isSwapped ? plane.up : plane.across, right);
  const y = ruler(isSwapped ? plane.across : plane.up, up);
  const { name, units, caveat } = field.voxels;
  return {
    values: y.places.map((_, row) =>
      x.places.map((_, column) =>
        field.nearest(...(isSwapped ? plane.point(row, column) : plane.point(column, row))),
      ),
    ),
    x: x.places,
    y: y.places,
    xTitle: x.title,
    yTitle: y.title,
    xReversed: x.isReversed,
    yReversed: y.isReversed,
    name: units ? `${name} (${units})` : name,
    colors: table.colors.map((color) => color.slice(0, 7)),
    range: table.range,
    caveat,
  };
}
