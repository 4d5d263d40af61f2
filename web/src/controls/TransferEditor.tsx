import { Plus } from "lucide-preact";
import type { TargetedPointerEvent } from "preact";
import { useRef, useState } from "preact/hooks";
import { command, type Layer, type Sliders } from "../api/types";
import { useBench } from "../study/bench";
import { clamp, formatNumber, stepFor } from "../ui/format";
import { useGesture } from "../ui/gesture";
import { IconButton } from "../ui/IconButton";
import { Histogram } from "./Histogram";

type Point = [value: number, opacity: number];

const KEYS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowDown: [0, -1],
  ArrowUp: [0, 1],
};

interface Props {
  layer: Extract<Layer, { kind: "volume" }>;
  sliders: Sliders;
}

/** The opacity of each value, as points that are dragged over the histogram. */
export function TransferEditor({ layer, sliders }: Props) {
  const { display } = useBench();
  const box = useRef<HTMLFieldSetElement>(null);
  const dragged = useRef<number | null>(null);
  const [held, setHeld] = useState<Point[] | null>(null);
  const gesture = useGesture();
  const points = held ?? layer.transfer ?? sliders.transfer;
  if (!points) return null;

  const [low, high] = sliders.range;
  const step = stepFor(low, high);
  // Heights go as the square root, since small opacities matter most in a thick volume.
  const placeOf = ([value, opacity]: Point) =>
    [clamp((value - low) / (high - low), 0, 1), 1 - Math.sqrt(opacity)] as const;
  const pointAt = (x: number, y: number): Point => [
    Number((Math.round((low + clamp(x, 0, 1) * (high - low)) / step) * step).toPrecision(12)),
    Number(((1 - clamp(y, 0, 1)) ** 2).toFixed(4)),
  ];
  const focus = (place: number) =>
    requestAnimationFrame(() =>
      box.current?.querySelectorAll<HTMLElement>(".point")[place]?.focus(),
    );

  function send(transfer: Point[] | null) {
    const action = command("set_transfer_function", {
      layers: [layer.id],
      points: transfer ?? undefined,
    });
    display.edit(layer, action, { transfer });
    setHeld(null);
  }

  function change(next: Point[], when: "hold" | "soon") {
    setHeld(next);
    display.preview(layer, { transfer: next });
    gesture[when](() => send(next));
  }

  /** A point stays between its neighbours. */
  const moved = (place: number, [value, opacity]: Point) =>
    points.with(place, [
      clamp(
        value,
        (points[place - 1]?.[0] ?? -Infinity) + step / 10,
        (points[place + 1]?.[0] ?? Infinity) - step / 10,
      ),
      opacity,
    ]);

  const add = (point: Point, when: "hold" | "soon") => {
    const next = [...points, point].sort(([one], [other]) => one - other);
    change(next, when);
    focus(next.indexOf(point));
    return next.indexOf(point);
  };

  const addInWidestGap = () => {
    const middles = points.slice(1).map(([value, opacity], place) => {
      const [before, its] = points[place] as Point;
      return { gap: value - before, point: [(value + before) / 2, (opacity + its) / 2] as Point };
    });
    add(middles.sort((one, other) => other.gap - one.gap)[0]?.point ?? pointAt(0.5, 0.5), "soon");
  };

  const remove = (place: number) => {
    if (points.length <= 2) return;
    change(points.toSpliced(place, 1), "soon");
    focus(Math.max(place - 1, 0));
  };

  function pointUnder({ clientX, clientY }: TargetedPointerEvent<HTMLElement>): Point {
    const { left, top, width, height } = (box.current as Element).getBoundingClientRect();
    return pointAt((clientX - left) / width, (clientY - top) / height);
  }

  function release() {
    dragged.current = null;
    gesture.finish();
  }

  function press(event: KeyboardEvent, point: Point, place: number) {
    const way = KEYS[event.key];
    const [x, y] = placeOf(point);
    const far = event.shiftKey ? 0.1 : 0.01;
    if (way) {
      const [value, opacity] = pointAt(x + way[0] * far, y - 2 * way[1] * far);
      change(moved(place, way[0] ? [value, point[1]] : [point[0], opacity]), "soon");
    } else if (event.key === "Delete" || event.key === "Backspace") remove(place);
    else return;
    event.preventDefault();
  }

  const curve = traced(points).map(placeOf);
  const line = `M0 ${curve[0]?.[1]}L${curve.join("L")}H1`;
  return (
    <div class="transfer">
      <div class="row">
        <span class="muted grow">Opacity by value</span>
        {layer.transfer && (
          <button type="button" class="link small" onClick={() => send(null)}>
            Reset
          </button>
        )}
        <IconButton compact icon={Plus} label="Add a point" onClick={addInWidestGap} />
      </div>
      <fieldset
        ref={box}
        aria-label="Transfer function"
        title="Click to add a point, drag to move it, and double-click to remove it"
        onPointerDown={(event) => {
          if (event.button) return;
          const target = event.target as HTMLElement;
          const own = target.dataset.place;
          dragged.current = own ? Number(own) : add(pointUnder(event), "hold");
          (own ? target : event.currentTarget).setPointerCapture(event.pointerId);
        }}
        onPointerMove={(event) => {
          if (dragged.current !== null) change(moved(dragged.current, pointUnder(event)), "hold");
        }}
        onPointerUp={release}
        onPointerCancel={release}
      >
        <Histogram counts={sliders.histogram} />
        <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
          <path class="area" d={`${line}V1H0Z`} />
          <path class="line" d={line} />
        </svg>
        {points.map((point, place) => {
          const [x, y] = placeOf(point);
          const says = `${formatNumber(100 * point[1], 2)}% at ${formatNumber(point[0])}`;
          return (
            <div
              key={place}
              class="point"
              role="slider"
              tabIndex={0}
              title={says}
              aria-label={`Point ${place + 1}`}
              aria-valuemin={low}
              aria-valuemax={high}
              aria-valuenow={point[0]}
              aria-valuetext={says}
              data-place={place}
              style={{ left: `${100 * x}%`, top: `${100 * y}%` }}
              onKeyDown={(event) => press(event, point, place)}
              onDblClick={() => remove(place)}
            />
          );
        })}
      </fieldset>
      <div class="ramp" style={{ background: rampOf(sliders, layer.color) }} />
      <div class="row muted small">
        <span class="grow">{formatNumber(low)}</span>
        {formatNumber(high)} {sliders.units}
      </div>
    </div>
  );
}

/** With points between the given ones, since straight lines bend on the editor's scale. */
function traced(points: Point[]): Point[] {
  const shares = [0, 0.02, 0.1, 0.25, 0.5, 0.75, 0.9, 0.98];
  return points.flatMap(([value, opacity], place) => {
    const [next, its] = points[place + 1] ?? [value, opacity];
    return shares.map((t): Point => [value + t * (next - value), opacity + t * (its - opacity)]);
  });
}

/** The colours, placed along the whole range of values. */
function rampOf(
  { colors, color_range: [from, to], range: [low, high] }: Sliders,
  plain: string | null,
) {
  const share = (place: number) =>
    (from + (place / (colors.length - 1)) * (to - from) - low) / (high - low);
  const stops = colors.map((color, place) => `${color} ${100 * share(place)}%`);
  return colors.length > 1 ? `linear-gradient(to right, ${stops.join()})` : (plain ?? "");
}
