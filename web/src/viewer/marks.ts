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
  for (const mark of view.marks) {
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
      fill(pen, recolored(mark, preview), fit);
    } else fill(pen, mark, fit);
  }
  if (view.triad) drawTriad(pen, view.triad, pose, fit);
}

function recolored(bar: Stripe, preview: Preview | undefined): Stripe {
  const table = previewed({ ...bar, range: [0, 1], scale: "linear", missing: "" }, preview);
  return { ...bar, colors: table.colors };
}

function fill(pen: CanvasRenderingContext2D, { box, colors }: Stripe, fit: Fit): void {
  const density = pen.getTransform().a;
  const snapped = (at: number) => Math.round(at * density) / density;
  const [left, bottom] = fit.place(box[0], box[1]);
  const [right, top] = fit.place(box[2], box[3]);
  const edge = (at: number) => snapped(left + ((right - left) * at) / colors.length);
  const height = Math.max(snapped(bottom) - snapped(top), 1 / density);
  for (const [at, color] of colors.entries()) {
    pen.fillStyle = color;
    const width = Math.max(edge(at + 1) - edge(at), colors.length > 1 ? 0 : 1 / density);
    pen.fillRect(edge(at), snapped(top), width, height);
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
