import { type Fit, halfHeight, projected, rightOf } from "./camera";
import { previewed } from "./colors";
import type { Pose, Preview, Stripe, Triad, Writing } from "./description";
import type { Moment } from "./staging";
import { AXES } from "./vectors";

const FONT = '"DejaVu Sans", Verdana, sans-serif';

export function spelled(value: number, digits = 5): string {
  const rounded = Number(value.toPrecision(digits));
  const isPadded = Math.abs(rounded) >= 10 ** (digits + 1);
  return (isPadded ? rounded.toExponential() : String(rounded))
    .replace("+", "")
    .replaceAll("-", "−");
}

/** Titles, colour bars, legends and scales, where the server's picture has them. */
export function drawMarks(pen: CanvasRenderingContext2D, moment: Moment, fit: Fit): void {
  const { view, pose, previews } = moment;
  const stretch = halfHeight(view.pose) / halfHeight(pose);
  let bar: Stripe | undefined;
  for (const [at, mark] of view.marks.entries()) {
    const preview = mark.layers.map((layer) => previews.get(layer)).find(Boolean);
    if (mark.role === "tick" && preview?.colorRange) {
      // The server's ticks are of the old range, so the ends stand in for them.
      if (mark.kind === "writing" && bar)
        for (const end of [0, 1] as const) {
          const place: Writing["place"] = [bar.box[end ? 2 : 0], mark.place[1]];
          write(pen, { ...mark, place, text: spelled(preview.colorRange[end], 4) }, pose, fit);
        }
      if (mark.kind === "writing") bar = undefined;
    } else if (mark.kind === "writing") write(pen, mark, pose, fit);
    else if (mark.role === "scale") {
      const [left, bottom, right, top] = mark.box;
      fill(pen, { ...mark, box: [right - (right - left) * stretch, bottom, right, top] }, fit);
    } else if (mark.role === "colors") {
      bar = mark;
      fill(pen, recolored(mark, preview), fit, view.marks[at - 1]);
    } else fill(pen, mark, fit, view.marks[at - 1]);
  }
  if (view.triad) drawTriad(pen, view.triad, pose, fit);
}

function recolored(bar: Stripe, preview: Preview | undefined): Stripe {
  const table = previewed({ ...bar, range: [0, 1], scale: "linear", missing: "" }, preview);
  return { ...bar, colors: table.colors };
}

/** On whole pixels. Where the mark `before` is its frame, a pixel of that shows all round. */
function fill(pen: CanvasRenderingContext2D, stripe: Stripe, fit: Fit, before?: Writing | Stripe) {
  const pixel = 1 / pen.getTransform().a;
  const snapped = (at: number) => Math.round(at / pixel) * pixel;
  const { box, colors } = stripe;
  const frame = before?.kind === "stripe" && before.box;
  const isFramed =
    frame && frame[0] < box[0] && frame[1] < box[1] && frame[2] > box[2] && frame[3] > box[3];
  const outer = isFramed ? frame : box;
  const inset = isFramed ? Math.max(pixel, snapped((box[1] - frame[1]) * fit.scale)) : 0;
  const [left, bottom] = fit.place(outer[0], outer[1]);
  const [right, top] = fit.place(outer[2], outer[3]);
  const width = Math.max(snapped(right - left) - 2 * inset, pixel);
  const height = Math.max(snapped(bottom - top) - 2 * inset, pixel);
  const edge = (at: number) => snapped(left) + inset + snapped((width * at) / colors.length);
  for (const [at, color] of colors.entries()) {
    pen.fillStyle = color;
    pen.fillRect(edge(at), snapped(top) + inset, edge(at + 1) - edge(at), height);
  }
}

function write(pen: CanvasRenderingContext2D, mark: Writing, pose: Pose, fit: Fit): void {
  const from = mark.anchor ? projected(mark.anchor, pose, fit.page) : [0, 0];
  if (!from) return;
  const size = mark.size * fit.scale;
  const lines = mark.text.split("\n");
  pen.save();
  pen.translate(...fit.place(from[0] + mark.place[0], from[1] + mark.place[1]));
  pen.rotate((-mark.angle * Math.PI) / 180);
  pen.font = `${size}px ${FONT}`;
  pen.textAlign = mark.align;
  pen.textBaseline = "middle";
  for (const [at, line] of lines.entries()) {
    const y = (at - (lines.length - 1) / 2) * 1.2 * size;
    if (mark.paper) {
      const { actualBoundingBoxLeft: left, width } = pen.measureText(line);
      pen.fillStyle = mark.paper;
      pen.fillRect(-left - 2, y - 0.6 * size, width + 4, 1.2 * size);
    }
    pen.fillStyle = mark.color;
    pen.fillText(line, 0, y);
  }
  pen.restore();
}

function drawTriad(pen: CanvasRenderingContext2D, triad: Triad, pose: Pose, fit: Fit): void {
  const [x, y] = fit.place(triad.side / 2, triad.side / 2);
  const reach = 0.27 * triad.side * fit.scale;
  const right = rightOf(pose);
  pen.save();
  pen.lineWidth = Math.max(1.5, reach / 20);
  pen.lineCap = "round";
  pen.font = `${0.36 * reach}px ${FONT}`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  for (const axis of AXES.toSorted((a, b) => pose.direction[a] - pose.direction[b])) {
    const [across, down] = [right[axis] * reach, -pose.up[axis] * reach];
    const length = Math.hypot(across, down);
    if (length < 0.1 * reach) continue;
    const beyond = 1 + (0.3 * reach) / length;
    pen.strokeStyle = triad.colors[axis];
    pen.stroke(new Path2D(`M${x} ${y}l${across} ${down}`));
    pen.fillStyle = triad.ink;
    pen.fillText(triad.names[axis], x + across * beyond, y + down * beyond);
  }
  pen.restore();
}

/** The canvas's pen, in CSS pixels, with nothing drawn. */
export function cleanPen(canvas: HTMLCanvasElement, width: number, height: number) {
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}
