// biome-ignore-all lint/style/noNonNullAssertion: indices are kept within the grid
import cases from "@kitware/vtk.js/Filters/General/ImageMarchingCubes/caseTable";
import type { Field } from "./field";
import { type Plane, within } from "./planes";
import { add, type Vector } from "./vectors";

/** Among a field's indices. The cells are in VTK's layout: a count, and then the points. */
export class Skin {
  readonly points: number[] = [];
  readonly normals: number[] = [];
  readonly cells: number[] = [];
}

/** It yields now and then, so that a long one need not hold up the page. */
export type Work = Generator<void, void>;

/** A cube's corners in the order of the case table's bits; its edges count them x fastest. */
const BITS = [0, 1, 3, 2, 4, 5, 7, 6];
const TRIANGLES = Array.from({ length: 256 }, (_, corners) => {
  const index = BITS.reduce((sum, corner, bit) => sum | (((corners >> corner) & 1) << bit), 0);
  return cases
    .getCase(index)
    .filter((edge) => edge >= 0)
    .map((edge) => {
      const [from, to] = cases.getEdge(edge);
      return { x: from & 1, y: (from >> 1) & 1, z: from >> 2, axis: Math.log2(to - from) };
    });
});

/** Marching cubes. vtk.js's own filter cannot pause, leave out missing samples or keep up. */
export function* contour(field: Field, value: number, skin: Skin): Work {
  const { data, shape } = field;
  const [nx, ny, nz] = shape;
  const level = field.stored(value);
  const strides = [1, nx, nx * ny];
  const face = nx * ny;
  /** For the two planes in hand, the point on each of a sample's three edges, counted from 1. */
  const made = new Uint32Array(6 * face);

  const slope = (at: number, index: number, axis: number) => {
    const before = index > 0 ? data[at - strides[axis]!]! : Number.NaN;
    const after = index < shape[axis]! - 1 ? data[at + strides[axis]!]! : Number.NaN;
    if (Number.isNaN(before)) return after - data[at]! || 0;
    return Number.isNaN(after) ? data[at]! - before : (after - before) / 2;
  };

  const pointOn = (i: number, j: number, k: number, axis: number) => {
    const slot = 3 * ((k & 1) * face + j * nx + i) + axis;
    if (made[slot]) return made[slot]! - 1;
    const from = k * face + j * nx + i;
    const to = from + strides[axis]!;
    const share = (level - data[from]!) / (data[to]! - data[from]!);
    const index = [i, j, k];
    const rise = index.map((own, other) => {
      const start = slope(from, own, other);
      return start + share * (slope(to, own + Number(other === axis), other) - start);
    });
    const size = -Math.hypot(rise[0]!, rise[1]!, rise[2]!) || 1;
    index[axis]! += share;
    skin.normals.push(rise[0]! / size, rise[1]! / size, rise[2]! / size);
    made[slot] = skin.points.push(index[0]!, index[1]!, index[2]!) / 3;
    return made[slot]! - 1;
  };

  const column = (at: number) =>
    Number(data[at]! >= level) |
    (Number(data[at + nx]! >= level) << 2) |
    (Number(data[at + face]! >= level) << 4) |
    (Number(data[at + face + nx]! >= level) << 6);
  const sum = (at: number) => data[at]! + data[at + nx]! + data[at + face]! + data[at + face + nx]!;

  const sweep = (k: number) => {
    for (let j = 0; j < ny - 1; j++) {
      let at = k * face + j * nx;
      for (let i = 0, left = column(at); i < nx - 1; i++, at++) {
        const right = column(at + 1);
        const corners = left | (right << 1);
        left = right;
        if (corners === 0 || corners === 255 || Number.isNaN(sum(at) + sum(at + 1))) continue;
        TRIANGLES[corners]!.forEach(({ x, y, z, axis }, place) => {
          if (place % 3 === 0) skin.cells.push(3);
          skin.cells.push(pointOn(i + x, j + y, k + z, axis));
        });
      }
    }
  };

  for (let k = 0; k < nz - 1; k++) {
    const next = 3 * face * (~k & 1);
    made.fill(0, next, next + 3 * face);
    sweep(k);
    yield;
  }
}

/** The part of a plane on which the field lies from low to high: it closes a solid. */
export function* cap(field: Field, plane: Plane, low: number, high: number, skin: Skin): Work {
  const { shape } = field;
  const top = shape[plane.axis] - 1;
  const normal = plane.normal.map((part) => part / plane.normal[plane.axis]);
  const row = (up: number) =>
    Array.from({ length: shape[plane.across] }, (_, across) => {
      const point = plane.point(across, up);
      return [...point, field.linear(...point)] as [...Vector, number];
    });
  for (let up = 1, below = row(0); up < shape[plane.up]; up++) {
    const above = row(up);
    for (let at = 1; at < above.length; at++) {
      const quad = [below[at - 1]!, below[at]!, above[at]!, above[at - 1]!];
      const values = quad.map((corner) => corner[3]);
      if (!(Math.max(...values) >= low && Math.min(...values) <= high)) continue;
      const corners = within(within(quad, plane.axis, 0, top), 3, low, high);
      if (corners.length < 3) continue;
      skin.cells.push(corners.length);
      for (const [x, y, z] of corners) {
        skin.cells.push(skin.points.push(x, y, z) / 3 - 1);
        skin.normals.push(...normal);
      }
    }
    below = above;
    yield;
  }
}

/** Marching triangles, on a field that is one plane. */
export function* isolines(field: Field, plane: Plane, value: number, skin: Skin): Work {
  const corner = (across: number, up: number) => {
    const point = plane.point(across, up);
    return { point, above: field.nearest(...point) - value };
  };
  for (let up = 1; up < field.shape[plane.up]; up++) {
    yield;
    for (let across = 1; across < field.shape[plane.across]; across++)
      for (const third of [corner(across, up - 1), corner(across - 1, up)]) {
        const triangle = [corner(across - 1, up - 1), third, corner(across, up)];
        const ends = triangle.flatMap((from, at) => {
          const to = triangle[(at + 1) % 3]!;
          const share = from.above / (from.above - to.above);
          const isCrossed = from.above < 0 !== to.above < 0 && !Number.isNaN(share);
          return isCrossed ? add(from.point, add(to.point, from.point, -1), share) : [];
        });
        if (ends.length !== 6) continue;
        const count = skin.points.push(...ends) / 3;
        skin.cells.push(2, count - 2, count - 1);
      }
  }
}
