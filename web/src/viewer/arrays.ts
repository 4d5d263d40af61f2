import type { Binary, Geometry, Lattice, View, Voxels } from "./description";
import { Field } from "./field";
import { Affine } from "./vectors";

const TYPES = {
  uint8: Uint8Array,
  int8: Int8Array,
  uint16: Uint16Array,
  int16: Int16Array,
  uint32: Uint32Array,
  int32: Int32Array,
  float32: Float32Array,
};
/** Kept of what is no longer shown, since a hidden layer or a time step often comes back. */
const SPARE_BYTES = 2 ** 26;

export const KINDS = ["sharp", "coarse"] as const;

type Kind = (typeof KINDS)[number];
export type Numbers = (typeof TYPES)[Binary["dtype"]]["prototype"];
export type Fetch = (key: string, signal: AbortSignal) => Promise<ArrayBuffer>;

interface Entry {
  bytes: number;
  stop: AbortController;
  arrival: Promise<void>;
  buffer?: ArrayBuffer;
}

export function binariesOf({ points, normals, verts, lines, polys, strips, values }: Geometry) {
  return [points, normals, verts, lines, polys, strips, values].filter((one) => one !== null);
}

/** The one copy of each array, by its content. */
export class Arrays {
  private readonly entries = new Map<string, Entry>();
  private fields = new WeakMap<Lattice, Field>();

  constructor(private readonly fetch: Fetch) {}

  has(binary: Binary): boolean {
    return this.entries.get(binary.key)?.buffer !== undefined;
  }

  get(binary: Binary | null): Numbers | undefined {
    const buffer = binary && this.entries.get(binary.key)?.buffer;
    return binary && buffer ? new TYPES[binary.dtype](buffer) : undefined;
  }

  /** Of the first of these kinds that has arrived. */
  field(voxels: Voxels | undefined, kinds: readonly Kind[] = KINDS): Field | undefined {
    const lattice = kinds.map((kind) => voxels?.[kind]).find((one) => one && this.has(one.values));
    const data = lattice && this.get(lattice.values);
    if (!voxels || !lattice || !data) return undefined;
    const { values, shape, matrix } = lattice;
    const key = JSON.stringify([values.key, shape, matrix, voxels.offset, voxels.factor]);
    const field =
      this.fields.get(lattice) ?? new Field(key, voxels, data, shape, Affine.of(matrix));
    this.fields.set(lattice, field);
    return field;
  }

  load({ key, bytes }: Binary): Promise<void> {
    const known = this.entries.get(key);
    if (known) return known.arrival;
    const stop = new AbortController();
    const arrival = this.fetch(key, stop.signal).then((buffer) => {
      if (buffer.byteLength !== bytes) throw new Error("The data arrived cut short.");
      entry.buffer = buffer;
    });
    const entry: Entry = { bytes, stop, arrival };
    this.entries.set(key, entry);
    arrival.catch(() => this.entries.get(key) === entry && this.entries.delete(key));
    return arrival;
  }

  /** Lets go of what this view does not use, the oldest first. */
  keep(view: View | null): void {
    const used = new Set(view ? everyBinary(view).map((binary) => binary.key) : []);
    let spare = view ? SPARE_BYTES : -1;
    for (const [key, entry] of [...this.entries].reverse()) {
      if (used.has(key)) continue;
      if (entry.buffer && entry.bytes <= spare) spare -= entry.bytes;
      else {
        entry.stop.abort();
        this.entries.delete(key);
      }
    }
    for (const key of used) {
      const entry = this.entries.get(key);
      if (entry && this.entries.delete(key)) this.entries.set(key, entry);
    }
    this.fields = new WeakMap();
  }
}

function everyBinary(view: View): Binary[] {
  return [
    ...view.voxels.flatMap(({ sharp, coarse }) => [
      sharp.values,
      ...(coarse ? [coarse.values] : []),
    ]),
    ...view.shapes.flatMap(({ geometry }) => (geometry ? binariesOf(geometry) : [])),
  ];
}
