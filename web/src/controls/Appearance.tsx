import { type Command, command, type Scene } from "../api/types";
import { useBench } from "../study/bench";
import { ColorField } from "../ui/ColorField";
import { Checkbox, Select } from "../ui/fields";
import { TextField } from "../ui/TextField";

const NOTES = [
  ["colorbar", "Colour bar"],
  ["legend", "Legend"],
  ["scalebar", "Scale bar"],
  ["axes", "Axes"],
  ["outline", "Outline"],
  ["timestamp", "Time stamp"],
] as const;
const PROJECTIONS = [
  ["perspective", "Perspective"],
  ["parallel", "Parallel"],
] as const;

export function Appearance({ scene }: { scene: Scene }) {
  const { session, display } = useBench();
  const send = (action: Command) => session.apply([action]);
  const usual = display.view.value?.pose.is_parallel ? "parallel" : "perspective";
  const isMap = display.isMap.value;
  return (
    <>
      <TextField
        label="Title"
        value={scene.title ?? ""}
        onCommit={(text) => send(command("set_title", { text }))}
      />
      <ColorField
        label="Background"
        value={scene.background}
        onCommit={(color) => send(command("set_background", { color }))}
      />
      {!isMap && (
        <Select
          label="Projection"
          value={scene.camera.projection ?? usual}
          options={PROJECTIONS}
          onChoose={(projection) => send(command("set_projection", { projection }))}
        />
      )}
      <div class="notes">
        {NOTES.map(([name, label]) => (
          <Checkbox
            key={name}
            label={label}
            checked={scene.annotations[name]}
            onChange={(shown) => send(command("annotate", { [name]: shown }))}
          />
        ))}
      </div>
      <p class="muted small">One with a dash is shown where it means something.</p>
      {!isMap && (
        <button
          type="button"
          class="button compact"
          onClick={() => send(command(scene.clips.length ? "unclip" : "clip", {}))}
        >
          {scene.clips.length ? "Remove the clip" : "Cut away the near half"}
        </button>
      )}
    </>
  );
}
