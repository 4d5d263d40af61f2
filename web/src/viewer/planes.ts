import type { Palette } from "./colors";
import type { Field } from "./field";
import { type Axis, along, dot, longest, type Vector } from "./vectors";

/** A plane among a field's indices, as a height over the two axes that it is least steep to. */
export class Plane {
  readonly axis: Axis;
  readonly across: Axis;
  readonly up: Axis;

  constructor(
    private readonly origin: Vector,
    readonly normal: Vector,
  ) {
    this.axis = longest(normal);
    this.across = ((this.axis + 1) % 3) as Axis;
    this.up = ((this.axis + 2) % 3) as Axis;
  }

  static at(axis: number, index: number): Plane {
    return new Plane([index, index, index], along(axis));
  }

  point(across: number, up: number): Vector {
    const point: Vector = [0, 0, 0];
    point[this.across] = across;
    point[this.up] = up;
    point[this.axis] =
      (dot(this.origin, this.normal) - dot(point, this.normal)) / this.normal[this.axis];
    return point;
  }
}

/** The part of a convex polygon whose corners' numbers at `part` lie from low to high. */
export function within<Corner extends number[]>(
  polygon: Corner[],
  part: number,
  low: number,
  high: number,
): Corner[] {
  const side = (corners: Corner[], limit: number, sign: number) =>
    corners.flatMap((corner, at) => {
      const next = corners[(at + 1) % corners.length] as Corner;
      const here = sign * ((corner[part] as number) - limit);
      const there = sign * ((next[part] as number) - limit);
      const kept = here >= 0 ? [corner] : [];
      if (!(here * there < 0)) return kept;
      const share = here / (here - there);
      return [...kept, corner.map((one, i) => one + ((next[i] as number) - one) * share) as Corner];
    });
  return side(side(polygon, low, 1), high, -1);
}

/** Rows of pixels among a field's indices: the first, and the steps to its two neighbours. */
export interface Raster {
  first: Vector;
  across: Vector;
  up: Vector;
  width: number;
  height: number;
}

/** Four bytes a pixel. Without a palette, the samples are colours themselves. */
export function paint(
  field: Field,
  raster: Raster,
  palette: Palette | undefined,
  isTiled: boolean,
  isBounded = false,
): Uint8ClampedArray<ArrayBuffer> {
  const { first, across, up, width, height } = raster;
  const bytes = new Uint8ClampedArray(width * height * 4);
  const pixels = new Uint32Array(bytes.buffer);
  const { components, sharp } = field.voxels;
  const gain = sharp.values.dtype === "uint8" ? 1 : 255;
  for (let row = 0, at = 0; row < height; row++)
    for (let column = 0; column < width; column++, at++) {
      const x = first[0] + column * across[0] + row * up[0];
      const y = first[1] + column * across[1] + row * up[1];
      const z = first[2] + column * across[2] + row * up[2];
      if (isBounded && !field.holds(x, y, z)) continue;
      if (palette) {
        pixels[at] = palette.pick(isTiled ? field.nearest(x, y, z) : field.linear(x, y, z));
        continue;
      }
      for (let part = 0; part < 4; part++)
        bytes[4 * at + part] = part < components ? gain * field.linear(x, y, z, part) : 255;
    }
  return bytes;
}
