import { useState } from "preact/hooks";
import { type About, command, type Scene } from "../api/types";
import { useBench } from "../study/bench";
import { Select } from "../ui/fields";
import { formatBytes, formatNumber, formatShape } from "../ui/format";
import { Slider } from "../ui/Slider";

export function Data({ scene, about }: { scene: Scene; about: About }) {
  const { session, study } = useBench();
  const [passing, setPassing] = useState<number | null>(null);
  const chosen = scene.data;
  if (!chosen) return null;
  const field = about.fields.find((one) => one.name === chosen.field);
  const loaded = study.resolved.data;
  const expecting = (change: Partial<typeof chosen>) => (one: Scene) => ({
    ...one,
    data: { ...chosen, ...one.data, ...change },
  });
  const select = (name: string, component: number | null) =>
    session.apply(
      [command("select_field", { field: name, component })],
      expecting({ field: name, component }),
    );
  const components = Array.from(
    { length: field?.components ?? 0 },
    (_, place) => [place, `Component ${field?.components === 3 ? "xyz"[place] : place}`] as const,
  );

  return (
    <>
      {about.fields.length > 1 && (
        <Select
          label="Field"
          value={chosen.field}
          options={about.fields.map(({ name }) => [name, name] as const)}
          onChoose={(name) => select(name, null)}
        />
      )}
      {components.length > 1 && (
        <Select<number | null>
          label="Part"
          value={chosen.component}
          options={[[null, "Magnitude"], ...components]}
          onChoose={(component) => select(chosen.field, component)}
        />
      )}
      {about.times > 1 && (
        <Slider
          label="Time step"
          min={0}
          max={about.times - 1}
          step={1}
          value={chosen.time}
          onMove={setPassing}
          onCommit={(step) => {
            session.apply([command("set_time", { step })], expecting({ time: step }));
            setPassing(null);
          }}
        />
      )}
      <dl class="facts-list">
        {Object.entries({
          Time: about.times > 1 && about.time_labels[passing ?? chosen.time],
          Field: about.fields.length === 1 && chosen.field,
          Values:
            // The range is known for one step, and for a vector's magnitude.
            about.times === 1 &&
            chosen.component === null &&
            field?.range &&
            `${field.range.map((end) => formatNumber(end)).join(" to ")} ${field.units}`,
          Spacing:
            about.spacing &&
            `${about.spacing.map((step) => formatNumber(step, 3)).join(" × ")} ${[...new Set(about.length_units.filter(Boolean))].join(", ")}`,
          [scene.layers.length ? "Loaded" : "To load"]:
            loaded &&
            [loaded.shape && formatShape(loaded.shape), formatBytes(loaded.bytes)]
              .filter(Boolean)
              .join(", "),
        }).map(
          ([name, value]) =>
            value && (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </div>
            ),
        )}
      </dl>
      <div class="chips">
        <button
          type="button"
          class="chip"
          onClick={() => session.apply([command("get_histogram", {})])}
        >
          Histogram
        </button>
        <button
          type="button"
          class="chip"
          onClick={() => session.apply([command("get_profile", {})])}
        >
          Profile
        </button>
      </div>
    </>
  );
}
