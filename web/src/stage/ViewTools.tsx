import { Columns3, Focus, Rotate3d, ZoomIn, ZoomOut } from "lucide-preact";
import { type Command, command } from "../api/types";
import { useBench } from "../study/bench";
import { inWords } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Menu } from "../ui/Menu";

const SIDES = ["front", "back", "left", "right", "top", "bottom"] as const;
const ZOOM = 1.4;

interface Props {
  hasPanes: boolean;
  /** Null where the data has no slice views. */
  onPanes: ((shown: boolean) => void) | null;
}

export function ViewTools({ hasPanes, onPanes }: Props) {
  const { session } = useBench();
  const send = (action: Command) => session.apply([action]);
  const views = [...SIDES.map((side) => [side]), []].map((sides) => ({
    label: inWords(sides[0] ?? "corner"),
    onChoose: () => send(command("set_view", { sides })),
  }));
  return (
    <div class="view-tools">
      <Menu class="icon-button compact" label="View from a side" items={views}>
        <Rotate3d />
      </Menu>
      <IconButton
        compact
        icon={ZoomIn}
        label="Zoom in"
        onClick={() => send(command("zoom", { factor: ZOOM }))}
      />
      <IconButton
        compact
        icon={ZoomOut}
        label="Zoom out"
        onClick={() => send(command("zoom", { factor: 1 / ZOOM }))}
      />
      <IconButton
        compact
        icon={Focus}
        label="Reset the camera"
        onClick={() => send(command("reset_camera", {}))}
      />
      {onPanes && (
        <button
          type="button"
          class="button quiet compact"
          aria-pressed={hasPanes}
          onClick={() => onPanes(!hasPanes)}
        >
          <Columns3 />
          <span>Slice views</span>
        </button>
      )}
    </div>
  );
}
