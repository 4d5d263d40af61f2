const SIZES = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];

export function formatNumber(value: number, digits = 4): string {
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e9)) {
    return Number(value.toPrecision(digits)).toExponential();
  }
  return String(size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
}

/** In the units that the replies use: decimal for a round budget, and otherwise binary. */
export function formatBytes(bytes: number): string {
  if (bytes > 0 && bytes % 1e6 === 0)
    return bytes < 1e9 ? `${bytes / 1e6} MB` : `${bytes / 1e9} GB`;
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), SIZES.length - 1);
  return `${Number((bytes / 1024 ** power).toFixed(1))}\u00a0${SIZES[power]}`;
}

export function formatSeconds(seconds: number): string {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  const whole = Math.round(seconds);
  return whole < 60 ? `${seconds.toFixed(1)} s` : `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

export function formatShape(shape: readonly number[]): string {
  return shape.join(" × ");
}

export function formatDate(iso: string): string {
  return new Date(iso).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** A key or an action's name as words: `add_isosurface` is "Add isosurface". */
export function inWords(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/** Any JSON value on one line. */
export function formatValue(value: unknown): string {
  if (typeof value === "number") {
    return Number.isInteger(value) ? String(value) : formatNumber(value);
  }
  if (value === null || value === undefined) return "–";
  if (Array.isArray(value)) {
    const parts = value.map((one) =>
      one && typeof one === "object" ? `(${formatValue(one)})` : formatValue(one),
    );
    return parts.join(", ");
  }
  if (typeof value !== "object") return String(value);
  return Object.entries(value)
    .map(([key, one]) => `${key}: ${formatValue(one)}`)
    .join(", ");
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

/** A round step that parts a range into some hundreds. */
export function stepFor(low: number, high: number): number {
  return high > low ? 10 ** Math.floor(Math.log10((high - low) / 200)) : 1;
}
