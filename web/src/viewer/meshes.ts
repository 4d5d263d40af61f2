// biome-ignore-all lint/style/noNonNullAssertion: indices are kept within the arrays
import type { Arrays, Numbers } from "./arrays";
import { cap, contour, isolines, Skin } from "./contours";
import type { Cut, Geometry, Preview, Section, Shape } from "./description";
import type { Field } from "./field";
import { Plane, type Raster, within } from "./planes";
import { Affine, AXES, add, dot, unit, type Vector } from "./vectors";

/** Pixels along a slice's longer side: values are interpolated, not their colours. */
const LEAST_PIXELS = 640;

export interface Mesh {
  toStage: Affine;
  points: Numbers;
  normals?: Numbers;
  verts?: Numbers;
  lines?: Numbers;
  polys?: Numbers;
  strips?: Numbers;
  /** Whether it lies in the plane of 2-D data, into whose picture it would sink. */
  isOnMap?: boolean;
  /** RGBA if they are bytes. */
  values?: { data: Numbers | Float64Array; isOnCells: boolean; offset: number; factor: number };
  picture?: { field: Field; raster: Raster; isTiled: boolean; places: Float32Array };
}

export function received(geometry: Geometry, arrays: Arrays): Mesh {
  const { offset, factor } = geometry;
  const data = arrays.get(geometry.values);
  return {
    toStage: Affine.of(geometry.matrix),
    points: arrays.get(geometry.points)!,
    normals: arrays.get(geometry.normals),
    verts: arrays.get(geometry.verts),
    lines: arrays.get(geometry.lines),
    polys: arrays.get(geometry.polys),
    strips: arrays.get(geometry.strips),
    values: data && { data, isOnCells: geometry.values_on === "cells", offset, factor },
  };
}

/** A point of the slice in the world. */
export function originOf(section: Section, preview: Preview | undefined): Vector {
  const { first, step, origin, normal } = section;
  if (preview?.index !== undefined) return add(first, step, preview.index);
  if (preview?.position === undefined) return origin;
  return add(origin, normal, preview.position - dot(origin, normal));
}

/** Undefined where the field does not reach a plane of the grid. */
export function planeOf(section: Section, origin: Vector, field: Field): Plane | undefined {
  const index = field.toIndex.point(origin);
  if (section.axis === null) return new Plane(index, field.toWorld.normalBefore(section.normal));
  const count = field.shape[section.axis]!;
  const place = index[section.axis]!;
  // A thinned copy ends up to one of its own steps short of the data.
  if (place < -0.5 || place > (count > 1 ? count : 0.5)) return undefined;
  return Plane.at(section.axis, Math.min(Math.round(place), count - 1));
}

export function sliced(field: Field, plane: Plane, isOblique: boolean, scale: Vector): Mesh {
  const { as_cells, labels } = field.voxels;
  const isTiled = isOblique ? labels !== null : as_cells;
  const rim = isTiled ? 0.5 : 0;
  const counts = [field.shape[plane.across], field.shape[plane.up]] as const;
  const fineness = isTiled && !isOblique ? 1 : Math.ceil(LEAST_PIXELS / Math.max(...counts));
  const start = isTiled ? 0.5 / fineness - rim : 0;
  const size = (count: number) => (isTiled ? count * fineness : (count - 1) * fineness + 1);
  const first = plane.point(start, start);
  const raster = {
    first,
    across: add(plane.point(start + 1 / fineness, start), first, -1),
    up: add(plane.point(start, start + 1 / fineness), first, -1),
    width: size(counts[0]),
    height: size(counts[1]),
  };
  const [right, top] = [counts[0] - 1 + rim, counts[1] - 1 + rim];
  const quad = [
    plane.point(-rim, -rim),
    plane.point(right, -rim),
    plane.point(right, top),
    plane.point(-rim, top),
  ];
  const corners = within(quad, plane.axis, -rim, field.shape[plane.axis] - 1 + rim);
  const places = corners.flatMap((corner) => [
    ((corner[plane.across] - start) * fineness + 0.5) / raster.width,
    ((corner[plane.up] - start) * fineness + 0.5) / raster.height,
  ]);
  return {
    toStage: field.toWorld.stretched(scale),
    points: Float32Array.from(corners.flat()),
    polys: Uint32Array.from(corners.length < 3 ? [] : [corners.length, ...corners.keys()]),
    picture: { field, raster, isTiled, places: Float32Array.from(places) },
  };
}

type Solid = Exclude<NonNullable<Shape["recipe"]>, Section>;

/** An isosurface or an isovolume, with the values of `paint` on it. */
export function* extracted(
  recipe: Solid,
  field: Field,
  paint: Field | undefined,
  cuts: readonly Cut[],
  scale: Vector,
): Generator<void, Mesh> {
  const skin = new Skin();
  const toStage = field.toWorld.stretched(scale);
  const flat = field.shape.indexOf(1);
  if (recipe.kind === "contour" && flat >= 0)
    yield* isolines(field, Plane.at(flat, 0), recipe.value, skin);
  else if (recipe.kind === "contour") yield* contour(field, recipe.value, skin);
  else if (flat >= 0) yield* cap(field, Plane.at(flat, 0), ...recipe.range, skin);
  else {
    let [low, high] = recipe.range;
    if (recipe.is_whole) [low, high] = [Math.ceil(low) - 0.5, Math.floor(high) + 0.5];
    const [least, most] = field.voxels.range;
    for (const level of [low, high])
      if (least < level && level < most) yield* contour(field, level, skin);
    const walls = AXES.flatMap((axis) =>
      [0, field.shape[axis] - 1].map((at) => Plane.at(axis, at)),
    );
    for (const plane of [...walls, ...cuts.map((cut) => justInside(cut, toStage))])
      yield* cap(field, plane, low, high, skin);
  }
  const points = new Float32Array(skin.points);
  const normals = new Float32Array(skin.normals);
  // A mirror turns faces over, and the side that is lit must turn with them.
  if (toStage.determinant < 0) for (let at = 0; at < normals.length; at++) normals[at]! *= -1;
  const data = paint && sampled(points, field, paint);
  const values = data && { data, isOnCells: false, offset: 0, factor: 1 };
  const cells = new Uint32Array(skin.cells);
  const shape =
    recipe.kind === "contour" && flat >= 0 ? { lines: cells } : { polys: cells, normals };
  return { toStage, points, values, isOnMap: flat >= 0, ...shape };
}

/** So that the cut does not take its own cap away. */
function justInside(cut: Cut, toStage: Affine): Plane {
  const normal = unit(toStage.normalBefore(cut.normal));
  return new Plane(add(toStage.inverse().point(cut.origin), normal, -0.01), normal);
}

function sampled(points: Float32Array, field: Field, paint: Field): Float64Array {
  return Float64Array.from({ length: points.length / 3 }, (_, at) => {
    const own: Vector = [points[3 * at]!, points[3 * at + 1]!, points[3 * at + 2]!];
    const index = paint.toIndex.point(field.toWorld.point(own));
    return paint.holds(...index) ? paint.linear(...index) : Number.NaN;
  });
}

/** The polygons from far to near, for a viewer in this direction on the stage. */
export function sortedPolys({ polys, points, toStage }: Mesh, toward: Vector): Uint32Array {
  const [x, y, z] = toStage.normalBefore(toward);
  const [starts, depths] = [[] as number[], [] as number[]];
  for (let at = 0; polys && at < polys.length; at += polys[at]! + 1) {
    const point = 3 * polys[at + 1]!;
    starts.push(at);
    depths.push(points[point]! * x + points[point + 1]! * y + points[point + 2]! * z);
  }
  // A counting sort: it is quick enough to repeat while the camera turns.
  const least = depths.reduce((a, b) => Math.min(a, b), Infinity);
  const reach = depths.reduce((a, b) => Math.max(a, b), -Infinity) - least || 1;
  const ranks = Uint16Array.from(depths, (depth) => ((depth - least) / reach) * 65534);
  const places = new Uint32Array(65536);
  for (const [cell, at] of starts.entries()) places[ranks[cell]! + 1]! += polys![at]! + 1;
  for (let rank = 1; rank < places.length; rank++) places[rank]! += places[rank - 1]!;
  const sorted = new Uint32Array(polys?.length ?? 0);
  for (const [cell, at] of starts.entries())
    for (let part = 0; part <= polys![at]!; part++)
      sorted[places[ranks[cell]!]!++] = polys![at + part]!;
  return sorted;
}
