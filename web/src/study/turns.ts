import type { ServedFile, Turn } from "../api/types";
import { inWords } from "../ui/format";

export function isByHand(turn: Turn): boolean {
  return turn.kind === "apply";
}

/** What the user said or, for a control's turn, what it did. */
export function captionOf(turn: Turn): string {
  const [first] = turn.actions;
  if (!isByHand(turn) || !first) return turn.request;
  return first.result ?? inWords(first.action);
}

export function isPicture(file: ServedFile): boolean {
  return /\.(png|gif)$/.test(file.name);
}

export function hasResults(turn: Turn): boolean {
  return turn.charts.length > 0 || turn.files.some((file) => /\.(png|gif|csv)$/.test(file.name));
}

/** Surfaces and data for other programs. */
export function exportsOf(turn: Turn) {
  return turn.files.filter((file) => /\.(stl|ply|gltf|glb|vt[irsup])$/.test(file.name));
}

export function reportOf(turn: Turn) {
  return turn.files.find((file) => file.role === "report");
}
