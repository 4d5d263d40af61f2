import { binariesOf } from "./arrays";
import { Palette, previewed } from "./colors";
import type { Preview, Shape } from "./description";
import { extracted, type Mesh, originOf, planeOf, received, sliced } from "./meshes";
import { Built, type Moment } from "./staging";
import { Surface } from "./surface";

/** Samples whose surface is found between two frames. */
const QUICK_SAMPLES = 2 ** 20;
const QUICK_PIXELS = 2 ** 16;
const STINT_MS = 25;

/** One shape of the view: it decides what the mesh is, and makes it again when that changes. */
export class ShapeProp {
  readonly surface = new Surface();
  private readonly form = new Built();
  private work?: { steps: Generator<void, Mesh>; isQuick: boolean };
  private next?: () => Generator<void, Mesh>;
  private hasMesh = false;

  get isBusy(): boolean {
    return this.work !== undefined;
  }

  update(shape: Shape, moment: Moment): void {
    const preview = moment.previews.get(shape.layer);
    const isLocal = this.shape(shape, preview, moment);
    this.carryOn(moment.isMoving);
    const isPlain = preview?.color !== undefined && shape.recipe?.kind !== "section";
    const table = shape.table && !isPlain ? previewed(shape.table, preview) : null;
    const { finish, layer_opacity } = shape;
    const own = layer_opacity ? finish.opacity / layer_opacity : 1;
    this.surface.update(
      {
        ...finish,
        color: preview?.color ?? finish.color,
        opacity: preview?.opacity === undefined ? finish.opacity : own * preview.opacity,
      },
      table ? new Palette(table) : undefined,
      isPlain,
      isLocal ? shape.cuts : [],
      moment,
    );
    this.surface.actor.setVisibility(this.hasMesh && preview?.visible !== false);
  }

  /** Tells whether the mesh is made here, and so is still to be cut. */
  private shape(shape: Shape, preview: Preview | undefined, { view, arrays }: Moment): boolean {
    const { geometry, recipe, cuts } = shape;
    const field = recipe ? arrays.field(view.voxels[recipe.voxels]) : undefined;
    const change = preview?.value ?? preview?.range ?? preview?.index ?? preview?.position;
    if (geometry && !(field && change !== undefined)) {
      const isHere = binariesOf(geometry).every((binary) => arrays.has(binary));
      if (this.form.isStale(geometry, isHere))
        this.show(isHere ? received(geometry, arrays) : undefined);
      return false;
    }
    if (recipe?.kind === "section") {
      const origin = originOf(recipe, preview);
      const slab = recipe.slab === null ? undefined : arrays.field(view.voxels[recipe.slab]);
      const source = [slab, field].find((one) => one && planeOf(recipe, origin, one));
      const plane = source && planeOf(recipe, origin, source);
      // Beyond what has been read, the slice waits where it is.
      if (!plane && change !== undefined) return true;
      if (this.form.isStale(source?.key, plane, view.scale, source?.voxels.as_cells))
        this.show(source && plane && sliced(source, plane, recipe.axis === null, view.scale));
    } else if (recipe && field) {
      const wanted =
        recipe.kind === "contour"
          ? { ...recipe, value: preview?.value ?? recipe.value }
          : { ...recipe, range: [...(preview?.range ?? recipe.range)] as [number, number] };
      const voxels = view.voxels[recipe.painted_by ?? recipe.voxels];
      const paint = shape.table ? arrays.field(voxels) : undefined;
      const capped = recipe.kind === "band" ? cuts : [];
      const levels = wanted.kind === "contour" ? wanted.value : wanted.range;
      if (this.form.isStale(levels, field.key, paint?.key, capped, view.scale)) {
        const most = field.shape.includes(1) ? QUICK_PIXELS : QUICK_SAMPLES;
        const quick = change === undefined ? field : field.thinned(most);
        const steps = (from: typeof field) => extracted(wanted, from, paint, capped, view.scale);
        this.work = { steps: steps(quick), isQuick: quick !== field || field.samples <= most };
        this.next = quick === field ? undefined : () => steps(field);
      }
    } else if (this.form.isStale()) this.show(undefined);
    return true;
  }

  /** A large surface is found a stint at a time, while the last one stays on show. */
  private carryOn(isMoving: boolean): void {
    const { work, next } = this;
    if (!work || (isMoving && !work.isQuick && this.hasMesh)) return;
    const until = work.isQuick ? Infinity : performance.now() + STINT_MS;
    let step = work.steps.next();
    while (!step.done && performance.now() < until) step = work.steps.next();
    if (!step.done) return;
    this.show(step.value);
    this.work = next && { steps: next(), isQuick: false };
  }

  private show(mesh: Mesh | undefined): void {
    this.work = this.next = undefined;
    this.hasMesh = Boolean(mesh?.points.length);
    if (mesh) this.surface.setMesh(mesh);
  }
}
