export type { Camera } from "./camera";
export type { Preview } from "./description";
export type { SliceMove } from "./panes";
export type { SliceValues } from "./slice-values";
export { canDraw } from "./support";
export { type Listeners, type Status, Viewer } from "./viewer";
