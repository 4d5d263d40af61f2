import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { clamp, formatNumber, stepFor } from "./format";
import { useGesture } from "./gesture";
import { NumberField } from "./NumberField";

interface Common<T> {
  label: string;
  value: T;
  min: number;
  max: number;
  step?: number;
  units?: string | null;
  /** Whether the two ends themselves are out of bounds. */
  isOpen?: boolean;
  /** At each move, for what can be shown at once. */
  onMove?: (value: T) => void;
  /** Once, when the drag or the run of key presses is over. */
  onCommit: (value: T) => void;
  /** Drawn above the track, to its scale. */
  children?: ComponentChildren;
}

type Ends = [number, number];

function Track<T extends number[]>(props: Common<T> & { names: string[] }) {
  const { label, names, min, max, units, onMove, onCommit } = props;
  const [held, setHeld] = useState<T | null>(null);
  const isDragged = useRef(false);
  const gesture = useGesture();
  const values = held ?? props.value;
  const step = props.step ?? stepFor(min, max);
  const share = (value = min) => `${clamp((100 * (value - min)) / (max - min || 1), 0, 100)}%`;
  const changed = (place: number, value: number) => values.with(place, value) as T;

  function move(place: number, to: number) {
    const [low, high] = [values[place - 1] ?? -Infinity, values[place + 1] ?? Infinity];
    const inset = props.isOpen ? step : 0;
    const next = changed(
      place,
      clamp(clamp(to, low + step, high - step), min + inset, max - inset),
    );
    setHeld(next);
    onMove?.(next);
    gesture[isDragged.current ? "hold" : "soon"](() => {
      onCommit(next);
      setHeld(null);
    });
  }

  /** A number out of bounds is sent as it is, and the reply says why it will not do. */
  function type(place: number, to: number) {
    const next = changed(place, Number.isInteger(props.step) ? Math.round(to) : to);
    if (to >= min && to <= max && next.every((one) => one >= (next[0] ?? one))) onMove?.(next);
    onCommit(next);
  }

  function release() {
    isDragged.current = false;
    gesture.finish();
  }

  return (
    <div class="slider">
      <div class="row">
        <span class="muted grow clipped">{units ? `${label} (${units})` : label}</span>
        {values.map((value, place) => (
          <NumberField
            key={names[place]}
            label={`${names[place]}, as a number`}
            value={value}
            onCommit={(typed) => type(place, typed)}
          />
        ))}
      </div>
      {props.children}
      <div class="track" style={{ "--from": share(values.at(-2)), "--to": share(values.at(-1)) }}>
        {values.map((value, place) => (
          <input
            key={names[place]}
            type="range"
            aria-label={names[place]}
            aria-valuetext={`${formatNumber(value)} ${units ?? ""}`.trim()}
            min={Math.floor(min / step) * step}
            max={Math.ceil(max / step) * step}
            step={step}
            value={value}
            onInput={(event) =>
              move(place, Number(event.currentTarget.valueAsNumber.toPrecision(12)))
            }
            onPointerDown={() => {
              isDragged.current = true;
            }}
            onPointerUp={release}
            onPointerCancel={release}
            onBlur={release}
          />
        ))}
      </div>
    </div>
  );
}

export function Slider({ value, onMove, onCommit, ...rest }: Common<number>) {
  return (
    <Track<[number]>
      {...rest}
      names={[rest.label]}
      value={[value]}
      onMove={([one]) => onMove?.(one)}
      onCommit={([one]) => onCommit(one)}
    />
  );
}

export function RangeSlider(props: Common<Ends>) {
  return <Track {...props} names={[`${props.label} from`, `${props.label} to`]} />;
}
