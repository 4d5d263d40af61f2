import { command, type Scene } from "../api/types";
import { useBench } from "../study/bench";
import { ColorField } from "../ui/ColorField";
import { Select } from "../ui/fields";
import { TextField } from "../ui/TextField";

const NOTES = {
  colorbar: "Colour bar",
  legend: "Legend",
  scalebar: "Scale bar",
  axes: "Axes",
  outline: "Outline",
  timestamp: "Time stamp",
} as const;

export function Appearance({ scene }: { scene: Scene }) {
  const { session, display } = useBench();
  const isParallel = display.view.value?.pose.is_parallel;
  return (
    <>
      <TextField
        label="Title"
        value={scene.title ?? ""}
        onCommit={(title) =>
          session.apply([command("set_title", { text: title })], (one) => ({ ...one, title }))
        }
      />
      <div class="field">
        <span>Background</span>
        <ColorField
          label="Background"
          value={scene.background}
          onCommit={(color) =>
            session.apply([command("set_background", { color })], (one) => ({
              ...one,
              background: color,
            }))
          }
        />
      </div>
      <Select<"perspective" | "parallel">
        label="Projection"
        value={scene.camera.projection ?? (isParallel ? "parallel" : "perspective")}
        options={[
          ["perspective", "Perspective"],
          ["parallel", "Parallel"],
        ]}
        onChoose={(projection) =>
          session.apply([command("set_projection", { projection })], (one) => ({
            ...one,
            camera: { ...one.camera, projection },
          }))
        }
      />
      <div class="notes">
        {Object.entries(NOTES).map(([name, label]) => {
          const shown = scene.annotations[name as keyof typeof NOTES];
          return (
            <label
              key={name}
              class="check"
              title={shown === null ? "Shown where it means something" : undefined}
            >
              <input
                type="checkbox"
                checked={!!shown}
                indeterminate={shown === null}
                onChange={({ currentTarget: { checked } }) =>
                  session.apply([command("annotate", { [name]: checked })], (one) => ({
                    ...one,
                    annotations: { ...one.annotations, [name]: checked },
                  }))
                }
              />
              {label}
            </label>
          );
        })}
      </div>
      {scene.clips.length > 0 && (
        <button
          type="button"
          class="button compact"
          onClick={() => session.apply([command("unclip", {})])}
        >
          Remove the clip
        </button>
      )}
    </>
  );
}
