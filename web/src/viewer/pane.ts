import { Palette, previewed } from "./colors";
import type { Pane } from "./description";
import type { Field } from "./field";
import { cleanPen } from "./marks";
import { paint } from "./planes";
import { Built, type Moment } from "./staging";
import { type Axis, add, dot, each, over, scaled, times, type Vector } from "./vectors";

const MARGIN = 6;
const HAIRS = "#4cc3c7b0";

/** One slice view. Points are in the world. */
export class PaneView {
  readonly element = document.createElement("div");
  private readonly picture = document.createElement("canvas");
  private readonly hairs = document.createElement("canvas");
  private readonly painted = new Built();
  private middle: Vector = [0, 0, 0];
  /** The steps of one CSS pixel. */
  private right: Vector = [0, 0, 0];
  private down: Vector = [0, 0, 0];

  constructor(public pane: Pane) {
    this.element.className = "viewer-pane";
    this.element.tabIndex = 0;
    this.element.role = "application";
    this.element.append(this.picture, this.hairs);
  }

  get axis(): Axis {
    return this.pane.axis as Axis;
  }

  way(right: number, down: number): Vector {
    return add(scaled(this.right, right), this.down, down);
  }

  pointAt({ clientX, clientY }: MouseEvent): Vector {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    return add(this.middle, this.way(clientX - left - width / 2, clientY - top - height / 2));
  }

  /** `field` is the first that is shown, and `caption` tells which of its planes this is. */
  draw(moment: Moment, field: Field, cursor: Vector, caption: string): void {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (Math.min(width, height) <= 2 * MARGIN) return;
    const { scale } = moment.view;
    const { right, up, sides } = this.pane;
    const edges = field.toWorld.stretched(scale).columns;
    const reach = (way: Vector) =>
      edges.reduce((sum, edge, axis) => sum + Math.abs(dot(edge, way)) * spans[axis as Axis], 0);
    const spans = each((axis) => (axis === this.axis ? 0 : field.shape[axis]));
    const pixel = Math.max(reach(right) / (width - 2 * MARGIN), reach(up) / (height - 2 * MARGIN));
    const index = field.toIndex.point(cursor);
    this.middle = field.toWorld.point(
      each((axis) => (axis === this.axis ? index[axis] : (field.shape[axis] - 1) / 2)),
    );
    this.right = over(scaled(right, pixel), scale);
    this.down = over(scaled(up, -pixel), scale);
    this.paint(moment, width, height);

    const offset = times(add(cursor, this.middle, -1), scale);
    const x = Math.floor(width / 2 + dot(offset, right) / pixel) + 0.5;
    const y = Math.floor(height / 2 - dot(offset, up) / pixel) + 0.5;
    const pen = cleanPen(this.hairs, width, height);
    pen.strokeStyle = HAIRS;
    pen.stroke(new Path2D(`M0 ${y}H${x - 6}m12 0H${width}M${x} 0V${y - 6}m0 12V${height}`));
    pen.font = `11px ${getComputedStyle(this.element).fontFamily}`;
    pen.textBaseline = "middle";
    const write = (text = "", left: number, top: number, align: CanvasTextAlign = "center") => {
      if (!text) return;
      pen.textAlign = align;
      const { width } = pen.measureText(text);
      pen.fillStyle = "#0c0e10b0";
      pen.fillRect(left - (align === "left" ? 0 : width / 2) - 3, top - 8, width + 6, 15);
      pen.fillStyle = "#e6e9ec";
      pen.fillText(text, left, top);
    };
    write(caption, MARGIN, 11, "left");
    write(sides?.[0], 9, height / 2 - 9);
    write(sides?.[1], width - 9, height / 2 - 9);
    write(sides?.[2], width / 2 + 9, height - 9);
    write(sides?.[3], width / 2 + 9, 11);
    this.element.ariaLabel = `Slice view, ${caption}. Arrow keys move the cursor; Page Up and Page Down change the slice.`;
  }

  private paint({ view, arrays, previews }: Moment, cssWidth: number, cssHeight: number): void {
    const layers = view.shown.flatMap(({ voxels, table, layers }) => {
      const field = arrays.field(view.voxels[voxels]);
      const preview = layers.map((layer) => previews.get(layer)).find(Boolean);
      const isPainted = field && (table || field.voxels.components > 1);
      return isPainted ? [{ field, table: table && previewed(table, preview) }] : [];
    });
    const density = Math.min(devicePixelRatio, 2);
    const [width, height] = [Math.round(cssWidth * density), Math.round(cssHeight * density)];
    const inputs = layers.map(({ field, table }) => [field.key, table]);
    if (!this.painted.isStale(inputs, this.middle, this.right, this.down, width, height)) return;
    Object.assign(this.picture, { width, height });
    const corner = add(
      this.middle,
      this.way((1 - width) / 2 / density, (1 - height) / 2 / density),
    );
    const sheet = new OffscreenCanvas(width, height);
    for (const { field, table } of layers) {
      const raster = {
        first: field.toIndex.point(corner),
        across: field.toIndex.way(this.way(1 / density, 0)),
        up: field.toIndex.way(this.way(0, 1 / density)),
        width,
        height,
      };
      const palette = table ? new Palette(table) : undefined;
      const bytes = paint(field, raster, palette, field.voxels.as_cells, true);
      sheet.getContext("2d")?.putImageData(new ImageData(bytes, width), 0, 0);
      this.picture.getContext("2d")?.drawImage(sheet, 0, 0);
    }
  }
}
