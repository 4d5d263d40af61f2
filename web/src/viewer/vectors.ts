export type Vector = [number, number, number];
export type Axis = 0 | 1 | 2;
export const AXES = [0, 1, 2] as const;

export const add = (a: Vector, b: Vector, times = 1): Vector => [
  a[0] + b[0] * times,
  a[1] + b[1] * times,
  a[2] + b[2] * times,
];
export const scaled = (a: Vector, by: number): Vector => [a[0] * by, a[1] * by, a[2] * by];
export const times = (a: Vector, b: Vector): Vector => [a[0] * b[0], a[1] * b[1], a[2] * b[2]];
export const over = (a: Vector, b: Vector): Vector => [a[0] / b[0], a[1] / b[1], a[2] / b[2]];
export const dot = (a: Vector, b: Vector) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a: Vector, b: Vector): Vector => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
export const length = (a: Vector) => Math.hypot(...a);
export const unit = (a: Vector) => scaled(a, 1 / length(a));
export const each = (part: (axis: Axis) => number): Vector => [part(0), part(1), part(2)];
export const along = (axis: number) => each((other) => Number(other === axis));

export function longest(a: Vector): Axis {
  return AXES.reduce((best, axis) => (Math.abs(a[axis]) > Math.abs(a[best]) ? axis : best));
}

/** Anticlockwise, seen from the tip of the unit vector `about`. */
export function turned(a: Vector, about: Vector, radians: number): Vector {
  const fixed = scaled(about, dot(about, a));
  const swung = add(fixed, add(a, fixed, -1), Math.cos(radians));
  return add(swung, cross(about, a), Math.sin(radians));
}

export class Affine {
  constructor(
    readonly columns: [Vector, Vector, Vector],
    readonly origin: Vector,
  ) {}

  /** From sixteen numbers, column by column. */
  static of(matrix: readonly number[]): Affine {
    const column = (at: number) => matrix.slice(4 * at, 4 * at + 3) as Vector;
    return new Affine([column(0), column(1), column(2)], column(3));
  }

  get matrix(): number[] {
    return [...this.columns.flatMap((column) => [...column, 0]), ...this.origin, 1];
  }

  get determinant(): number {
    const [x, y, z] = this.columns;
    return dot(x, cross(y, z));
  }

  way(a: Vector): Vector {
    const [x, y, z] = this.columns;
    return add(add(scaled(x, a[0]), y, a[1]), z, a[2]);
  }

  point(a: Vector): Vector {
    return add(this.way(a), this.origin);
  }

  /** The normal, before this transform, of a plane that has this one after it. */
  normalBefore(normal: Vector): Vector {
    return each((axis) => dot(this.columns[axis], normal));
  }

  stretched(scale: Vector): Affine {
    const [x, y, z] = this.columns;
    const by = (a: Vector) => times(a, scale);
    return new Affine([by(x), by(y), by(z)], by(this.origin));
  }

  inverse(): Affine {
    const [x, y, z] = this.columns;
    const rows = [cross(y, z), cross(z, x), cross(x, y)] as const;
    const column = (at: Axis) => each((row) => rows[row][at] / this.determinant);
    const linear = new Affine([column(0), column(1), column(2)], [0, 0, 0]);
    return new Affine(linear.columns, scaled(linear.way(this.origin), -1));
  }
}
