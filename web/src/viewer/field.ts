// biome-ignore-all lint/style/noNonNullAssertion: indices are kept within the grid
import { clamp } from "../ui/format";
import type { Numbers } from "./arrays";
import type { Voxels } from "./description";
import { Affine, each, scaled, type Vector } from "./vectors";

/** Voxels that have arrived. Places are fractional indices. */
export class Field {
  readonly toIndex: Affine;
  private thin?: Field;

  constructor(
    readonly key: string,
    readonly voxels: Voxels,
    readonly data: Numbers,
    readonly shape: Vector,
    readonly toWorld: Affine,
  ) {
    this.toIndex = toWorld.inverse();
  }

  get samples(): number {
    return this.shape[0] * this.shape[1] * this.shape[2];
  }

  stored(value: number): number {
    return (value - this.voxels.offset) / this.voxels.factor;
  }

  holds(x: number, y: number, z: number): boolean {
    const [nx, ny, nz] = this.shape;
    return x >= -0.5 && y >= -0.5 && z >= -0.5 && x <= nx - 0.5 && y <= ny - 0.5 && z <= nz - 0.5;
  }

  nearest(x: number, y: number, z: number, component = 0): number {
    const { shape, voxels } = this;
    const i = clamp(Math.round(x), 0, shape[0] - 1);
    const j = clamp(Math.round(y), 0, shape[1] - 1);
    const k = clamp(Math.round(z), 0, shape[2] - 1);
    const at = ((k * shape[1] + j) * shape[0] + i) * voxels.components + component;
    return voxels.offset + voxels.factor * this.data[at]!;
  }

  linear(x: number, y: number, z: number, component = 0): number {
    const { data, shape, voxels } = this;
    const px = clamp(x, 0, shape[0] - 1);
    const py = clamp(y, 0, shape[1] - 1);
    const pz = clamp(z, 0, shape[2] - 1);
    const u = px - (px | 0);
    const v = py - (py | 0);
    const w = pz - (pz | 0);
    const size = voxels.components;
    // A neighbour that has no weight is not read: it may be missing, or beyond the edge.
    const dx = u ? size : 0;
    const dy = v ? size * shape[0] : 0;
    const dz = w ? size * shape[0] * shape[1] : 0;
    const a = (((pz | 0) * shape[1] + (py | 0)) * shape[0] + (px | 0)) * size + component;
    const b = a + dz;
    const low = mix(mix(data[a]!, data[a + dx]!, u), mix(data[a + dy]!, data[a + dx + dy]!, u), v);
    const high = mix(mix(data[b]!, data[b + dx]!, u), mix(data[b + dy]!, data[b + dx + dy]!, u), v);
    return voxels.offset + voxels.factor * mix(low, high, w);
  }

  /** With about so many samples at most, for a surface that must keep up with a slider. */
  thinned(samples: number): Field {
    const step = Math.ceil((this.samples / samples) ** (this.shape.includes(1) ? 1 / 2 : 1 / 3));
    if (step <= 1) return this;
    if (this.thin) return this.thin;
    const [nx, ny, nz] = this.shape;
    const steps = each((axis) => clamp(this.shape[axis] >> 4, 1, step));
    const shape = each((axis) => Math.ceil(this.shape[axis] / steps[axis]));
    const data = this.data.slice(0, shape[0] * shape[1] * shape[2]);
    let at = 0;
    for (let k = 0; k < nz; k += steps[2])
      for (let j = 0; j < ny; j += steps[1])
        for (let i = 0; i < nx; i += steps[0]) data[at++] = this.data[(k * ny + j) * nx + i]!;
    const [x, y, z] = this.toWorld.columns;
    const toWorld = new Affine(
      [scaled(x, steps[0]), scaled(y, steps[1]), scaled(z, steps[2])],
      this.toWorld.origin,
    );
    this.thin = new Field(`${this.key} thinned`, this.voxels, data, shape, toWorld);
    return this.thin;
  }
}

const mix = (a: number, b: number, share: number) => a + (b - a) * share;
