import { clamp } from "../ui/format";
import type { Field } from "./field";
import { ARROWS, Gesture } from "./gestures";
import { originOf } from "./meshes";
import { PaneView } from "./pane";
import { coordinate, indicesOf, reading } from "./probe";
import { Built, type Moment } from "./staging";
import { Affine, type Axis, add, along, each, longest, type Vector } from "./vectors";

export interface SliceMove {
  layer: number;
  index: number;
}

interface Listeners {
  onProbe(text: string | null): void;
  onDrag(move: SliceMove): void;
  onDrop?(moves: SliceMove[]): void;
}

const PAGES: Record<string, number> = { PageUp: 1, PageDown: -1 };
const WHEEL_STEP = 40;

/** Three orthogonal slice views that share one cursor, which the scene's own slices follow. */
export class Panes {
  private readonly root = document.createElement("div");
  private readonly row = document.createElement("div");
  private readonly readout = document.createElement("output");
  private readonly watcher = new ResizeObserver(() => this.draw());
  private readonly gesture = new Gesture(() => this.drop());
  private readonly moves = new Map<number, number>();
  private readonly grid = new Built();
  private views: PaneView[] = [];
  private moment?: Moment;
  private field?: Field;
  /** In the world. */
  private cursor: Vector = [0, 0, 0];
  private hovered?: Vector;

  constructor(private readonly listeners: Listeners) {
    this.root.className = "viewer-slices";
    this.row.className = "viewer-panes";
    this.readout.className = "viewer-probe";
    this.root.append(this.row, this.readout);
  }

  mount(element: HTMLElement | null): void {
    this.watcher.disconnect();
    this.gesture.cancel();
    this.root.remove();
    element?.append(this.root);
    if (element) this.watcher.observe(this.root);
  }

  update(moment: Moment): void {
    const { view, arrays } = moment;
    const voxels = view.shown[0] && view.voxels[view.shown[0].voxels];
    [this.moment, this.field] = [moment, arrays.field(voxels)];
    if (this.views.length !== view.panes.length) {
      this.views = view.panes.map((pane) => this.listened(new PaneView(pane)));
      this.row.replaceChildren(...this.views.map((one) => one.element));
    }
    for (const [at, one] of this.views.entries()) one.pane = view.panes[at] ?? one.pane;
    const { field } = this;
    if (!field) return;
    const isElsewhere = !field.holds(...field.toIndex.point(this.cursor));
    const { indices, sharp } = field.voxels;
    if (this.grid.isStale(indices ?? sharp.matrix) || isElsewhere)
      this.cursor = Affine.of(sharp.matrix).point(each((axis) => sharp.shape[axis] >> 1));
    const index = field.toIndex.point(this.cursor);
    if (!this.gesture.isUnderWay)
      for (const { axis, origin } of this.slices().reverse())
        index[axis] = field.toIndex.point(origin)[axis];
    this.cursor = field.toWorld.point(index);
    this.draw();
  }

  /** The scene's slices that are planes of this grid. */
  private slices() {
    const { moment, field } = this;
    return (moment?.view.shapes ?? []).flatMap(({ layer, recipe }) => {
      if (recipe?.kind !== "section" || recipe.axis === null || layer === null) return [];
      const grid = moment?.view.voxels[recipe.voxels]?.indices;
      if (String(grid) !== String(field?.voxels.indices)) return [];
      const origin = originOf(recipe, moment?.previews.get(layer));
      return [{ layer, axis: recipe.axis as Axis, origin }];
    });
  }

  private draw(): void {
    const { moment, field, root } = this;
    if (!moment || !field || !root.isConnected) return;
    root.dataset.shape = root.clientWidth > root.clientHeight ? "row" : "column";
    const cursor = snapped(field, this.cursor);
    const indices = indicesOf(field, cursor);
    for (const view of this.views) {
      const place = indices?.[view.axis] ?? `= ${coordinate(field, cursor, view.axis)}`;
      view.draw(moment, field, cursor, `${view.pane.title} ${place}`);
    }
    this.readout.textContent = reading(moment, field, snapped(field, this.hovered ?? cursor));
  }

  private go(point: Vector, isHeld: boolean): void {
    const { field } = this;
    if (!field) return;
    const [from, to] = [snapped(field, this.cursor), snapped(field, point)];
    const plane = (at: Vector, axis: Axis) => Math.round(field.toIndex.point(at)[axis]);
    this.gesture.move(isHeld);
    for (const { layer, axis, origin } of this.listeners.onDrop ? this.slices() : []) {
      const index = indicesOf(field, to)?.[axis];
      const isFollowing = this.moves.has(layer) || plane(origin, axis) === plane(from, axis);
      if (index === undefined || !isFollowing || plane(to, axis) === plane(origin, axis)) continue;
      this.moves.set(layer, index);
      this.listeners.onDrag({ layer, index });
    }
    this.cursor = to;
    this.draw();
  }

  private drop(): void {
    const moves = [...this.moves].map(([layer, index]) => ({ layer, index }));
    this.moves.clear();
    if (moves.length) this.listeners.onDrop?.(moves);
  }

  private step(axis: Axis, by: number): void {
    const { field } = this;
    if (!field) return;
    const step = field.toWorld.way(along(axis));
    this.hovered &&= add(this.hovered, step, by);
    this.go(add(snapped(field, this.cursor), step, by), false);
  }

  private hover(point: Vector | undefined): void {
    const { field } = this;
    this.hovered = point && field?.holds(...field.toIndex.point(point)) ? point : undefined;
    this.draw();
    this.listeners.onProbe(this.hovered ? this.readout.textContent : null);
  }

  private listened(view: PaneView): PaneView {
    const { element } = view;
    let wheeled = 0;
    element.onpointerdown = (event) => {
      element.setPointerCapture(event.pointerId);
      this.go(view.pointAt(event), true);
    };
    element.onpointermove = (event) => {
      if (element.hasPointerCapture(event.pointerId)) this.go(view.pointAt(event), true);
      this.hover(view.pointAt(event));
    };
    element.onlostpointercapture = () => this.gesture.end();
    element.onpointerleave = () => this.hover(undefined);
    element.onwheel = (event) => {
      event.preventDefault();
      wheeled += event.deltaMode ? Math.sign(event.deltaY) * WHEEL_STEP : event.deltaY;
      if (Math.abs(wheeled) < WHEEL_STEP) return;
      this.step(view.axis, -Math.sign(wheeled));
      wheeled = 0;
    };
    element.onkeydown = (event) => {
      const [arrow, page] = [ARROWS[event.key], PAGES[event.key]];
      const way = arrow && this.field?.toIndex.way(view.way(...arrow));
      const by = event.shiftKey ? 10 : 1;
      if (!way && !page) return;
      event.preventDefault();
      this.hovered = undefined;
      if (way) this.step(longest(way), by * Math.sign(way[longest(way)]));
      else if (page) this.step(view.axis, by * page);
    };
    return view;
  }
}

/** The nearest sample's place. */
function snapped(field: Field, point: Vector): Vector {
  const index = field.toIndex.point(point);
  return field.toWorld.point(
    each((axis) => clamp(Math.round(index[axis]), 0, field.shape[axis] - 1)),
  );
}
