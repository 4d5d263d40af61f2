// biome-ignore-all lint/style/noNonNullAssertion: indices are kept within the table
import { clamp } from "../ui/format";
import type { ColorTable, Preview } from "./description";
import type { Vector } from "./vectors";

const STEPS = 256;

/** Red, green, blue and alpha, up to 255. */
function bytesOf(color: string): number[] {
  return [1, 3, 5, 7].map((at) => Number.parseInt(color.slice(at, at + 2) || "ff", 16));
}

export function rgbOf(color: string): Vector {
  return bytesOf(color)
    .slice(0, 3)
    .map((part) => part / 255) as Vector;
}

function mixed(a: string, b: string, share: number): string {
  const to = bytesOf(b);
  const parts = bytesOf(a).map((part, at) => Math.round(part + (to[at]! - part) * share));
  return `#${parts.map((part) => part.toString(16).padStart(2, "0")).join("")}`;
}

export function ramp(stops: readonly string[]): string[] {
  return Array.from({ length: STEPS }, (_, step) => {
    const place = (step / (STEPS - 1)) * (stops.length - 1);
    return mixed(stops[Math.floor(place)]!, stops[Math.ceil(place)]!, place % 1);
  });
}

/** `shade` is how much of black a ramp up to one plain colour begins with. */
export function previewed(table: ColorTable, preview: Preview | undefined, shade = 1): ColorTable {
  if (!preview || table.scale === "labels") return table;
  const { color, colorRange: [low, high] = table.range } = preview;
  const isVeil = table.colors[0]?.endsWith("00");
  const stops = color
    ? [isVeil ? `${color}00` : mixed(color, "#000000", shade), color]
    : preview.colors;
  const isSound = low < high && (table.scale !== "log" || low > 0);
  return {
    ...table,
    colors: stops ? ramp(stops) : table.colors,
    range: isSound ? [low, high] : table.range,
  };
}

/** A table ready for looking up. A colour is four bytes in one number, as in `ImageData`. */
export class Palette {
  readonly colors: Uint32Array;
  readonly missing: number;
  readonly isTranslucent: boolean;
  private readonly low: number;
  private readonly high: number;

  constructor(readonly table: ColorTable) {
    const bytes = Uint8Array.from([...table.colors, table.missing].flatMap(bytesOf));
    const all = new Uint32Array(bytes.buffer);
    this.colors = all.subarray(0, -1);
    this.missing = all.at(-1)!;
    this.isTranslucent = all.some((color) => color >>> 24 !== 0 && color >>> 24 !== 255);
    this.low = this.spaced(table.range[0]);
    this.high = this.spaced(table.range[1]);
  }

  private spaced(value: number): number {
    return this.table.scale === "log" ? Math.log(Math.max(value, this.table.range[0])) : value;
  }

  /** 0 at the low end of the range, and 1 at the high. */
  place(value: number): number {
    return (this.spaced(value) - this.low) / (this.high - this.low);
  }

  valueAt(place: number): number {
    const spaced = this.low + place * (this.high - this.low);
    return this.table.scale === "log" ? Math.exp(spaced) : spaced;
  }

  pick(value: number): number {
    const count = this.colors.length;
    if (Number.isNaN(value)) return this.missing;
    if (this.table.scale !== "labels")
      return this.colors[clamp(Math.floor(this.place(value) * count), 0, count - 1)]!;
    return value ? this.colors[(((Math.trunc(value) - 1) % count) + count) % count]! : this.missing;
  }
}
