import { useEffect, useRef, useState } from "preact/hooks";
import { about, api, data } from "../api/client";
import { type Command, command, type Scene } from "../api/types";
import { useBench } from "../study/bench";
import { Select } from "../ui/fields";
import { formatBytes, formatShape } from "../ui/format";
import { useLoaded } from "../ui/loaded";
import { RangeSlider } from "../ui/Slider";
import { Failure, Loading } from "../ui/states";

type Ends = [number, number];

interface Choice {
  /** The first and the last index along x, y and z. */
  region: Ends[];
  level: number | null;
  transfer: number | null;
}

const AXES = ["x", "y", "z"];
const BUDGETS = [2e6, 8e6, 32e6, 128e6, 512e6, 2e9];

function actionsFor(present: Choice, wanted: Choice, whole: Ends[]): Command[] {
  const { region, level, transfer } = wanted;
  const [x, y, z] = region;
  const actions: Command[] = [];
  if (String(region) !== String(present.region)) {
    actions.push(command("crop", String(region) === String(whole) ? {} : { x, y, z }));
  }
  if (level === present.level && transfer === present.transfer && !actions.length) return actions;
  const isCleared = (present.transfer && !transfer) || (present.level !== null && level === null);
  if (isCleared) actions.push(command("set_resolution", {}));
  if (level !== null || transfer) actions.push(command("set_resolution", { level, transfer }));
  return actions;
}

/** These may read a great deal, so their cost is shown first and nothing is read until Load. */
export function Budget({
  scene,
  shape,
  levels,
}: {
  scene: Scene;
  shape: number[];
  levels: number[][];
}) {
  const { session, study } = useBench();
  const whole = shape.map((count): Ends => [0, count - 1]);
  const present: Choice = {
    region: scene.data?.region?.map(([first, stop]): Ends => [first, stop - 1]) ?? whole,
    level: scene.budget.level,
    transfer: scene.budget.transfer,
  };
  const [wanted, setWanted] = useState(present);
  const [isSent, setSent] = useState(false);
  const actions = actionsFor(present, wanted, whole);
  const estimate = useLoaded(
    async (signal) => {
      const options = { ...about(study.study, signal), body: { actions } };
      return actions.length ? data(api.POST("/api/v1/studies/{study}/estimate", options)) : null;
    },
    [JSON.stringify(actions)],
  );
  const card = useRef<HTMLDivElement>(null);
  useEffect(() => void card.current?.scrollIntoView({ block: "nearest" }), [estimate.value]);
  const budgets = [...new Set([...BUDGETS, present.transfer ?? 2e6])].sort(
    (one, other) => one - other,
  );
  const qualities = (levels.length ? levels : [shape]).map(
    (own, level) => [level, level ? formatShape(own) : "Full"] as const,
  );

  async function load() {
    setSent(true);
    await session.apply(actions);
    setSent(false);
  }

  return (
    <>
      <Select<number | null>
        label="Quality"
        value={wanted.level}
        options={[[null, "Finest that fits"], ...qualities]}
        onChoose={(level) => setWanted({ ...wanted, level })}
      />
      <Select<number | null>
        label="Budget"
        value={wanted.transfer}
        options={[
          [null, "The usual"],
          ...budgets.map((bytes) => [bytes, formatBytes(bytes)] as const),
        ]}
        onChoose={(transfer) => setWanted({ ...wanted, transfer })}
      />
      {whole.map(
        ([, last], axis) =>
          last > 0 && (
            <RangeSlider
              key={AXES[axis]}
              label={`Region ${AXES[axis]}`}
              min={0}
              max={last}
              step={1}
              value={wanted.region[axis] as Ends}
              onCommit={(ends) =>
                setWanted((one) => ({
                  ...one,
                  region: one.region.with(axis, ends),
                }))
              }
            />
          ),
      )}
      {String(wanted.region) !== String(whole) && (
        <button
          type="button"
          class="link small"
          onClick={() => setWanted({ ...wanted, region: whole })}
        >
          All of the data
        </button>
      )}
      {actions.length > 0 && (
        <div ref={card} class="estimate stack" aria-live="polite">
          {estimate.error ? (
            <Failure>{estimate.error}</Failure>
          ) : estimate.isLoading || !estimate.value ? (
            <Loading>Estimating…</Loading>
          ) : (
            <p>
              <b>About {formatBytes(estimate.value.bytes)}</b>
              <span class="muted small">{estimate.value.says}</span>
            </p>
          )}
          <div class="row">
            <button
              type="button"
              class="button primary compact grow"
              disabled={isSent || !!estimate.error}
              onClick={load}
            >
              Load
            </button>
            <button
              type="button"
              class="button compact"
              disabled={isSent}
              onClick={() => setWanted(present)}
            >
              Cancel
            </button>
          </div>
        </div>
      )}
    </>
  );
}
