import { clamp } from "../ui/format";
import type { Pose, View } from "./description";
import { add, cross, dot, length, over, turned, type Vector } from "./vectors";

/** The parameters of the action SetCamera. */
export interface Camera {
  position: Vector;
  target: Vector;
  up: Vector;
  zoom: number;
}

const TANGENT = Math.tan((15 * Math.PI) / 180);
const ZOOMS = [0.05, 200] as const;

/** Where the page lies in the view: as large as fits, and in the middle. In CSS pixels. */
export class Fit {
  readonly scale: number;
  readonly left: number;
  readonly bottom: number;

  constructor(
    readonly page: View["page"],
    readonly width: number,
    readonly height: number,
  ) {
    this.scale = Math.min(width / page[0], height / page[1]);
    this.left = (width - page[0] * this.scale) / 2;
    this.bottom = (height + page[1] * this.scale) / 2;
  }

  /** From pixels of the page, counted from its lower left. */
  place(x: number, y: number): [number, number] {
    return [this.left + x * this.scale, this.bottom - y * this.scale];
  }
}

/** Half the height of what the page shows at the target. */
export const halfHeight = (pose: Pose) => (pose.distance * TANGENT) / pose.zoom;

/** Past twice as close the lens does most of the zooming, as it does in the server's picture. */
export const standOff = ({ distance, zoom }: Pose) =>
  distance / (Math.min(zoom, 2) + 0.5 * Math.max(0, 1 - 2 / zoom));

export const framingOf = ({ target, distance }: Pose) => ({ target, distance });

export const rightOf = (pose: Pose) => cross(pose.up, pose.direction);

/** In pixels of the page; undefined for a point behind the camera. */
export function projected(point: Vector, pose: Pose, page: View["page"]) {
  const offset = add(point, pose.target, -1);
  const nearness = pose.is_parallel ? 1 : 1 - dot(offset, pose.direction) / standOff(pose);
  const pixels = page[1] / 2 / halfHeight(pose) / nearness;
  const x = (page[0] / 2) * (1 - pose.center[0]) + dot(offset, rightOf(pose)) * pixels;
  const y = (page[1] / 2) * (1 - pose.center[1]) + dot(offset, pose.up) * pixels;
  return nearness > 0 ? ([x, y] as const) : undefined;
}

/** The scene follows the pointer: `right` and `down` are in radians. */
export function orbited(pose: Pose, right: number, down: number): Pose {
  const sideways = dot(pose.up, pose.pole) < 0 ? right : -right;
  const level = turned(rightOf(pose), pose.pole, sideways);
  const turn = (way: Vector) => turned(turned(way, pose.pole, sideways), level, -down);
  return { ...pose, direction: turn(pose.direction), up: turn(pose.up) };
}

/** In heights of the page. */
export function panned(pose: Pose, right: number, down: number): Pose {
  const height = 2 * halfHeight(pose);
  const target = add(add(pose.target, rightOf(pose), -right * height), pose.up, down * height);
  return { ...pose, target };
}

export const zoomed = (pose: Pose, factor: number): Pose => ({
  ...pose,
  zoom: clamp(pose.zoom * factor, ...ZOOMS),
});

export function cameraOf(pose: Pose, scale: Vector): Camera {
  return {
    position: over(add(pose.target, pose.direction, pose.distance), scale),
    target: over(pose.target, scale),
    up: pose.up,
    zoom: pose.zoom,
  };
}

export function isSame(a: Pose, b: Pose): boolean {
  const gaps = [
    length(add(a.target, b.target, -1)) / a.distance,
    length(add(a.direction, b.direction, -1)),
    length(add(a.up, b.up, -1)),
    a.distance / b.distance - 1,
    a.zoom / b.zoom - 1,
  ];
  return gaps.every((gap) => Math.abs(gap) < 1e-4);
}
