import { Columns3, Focus, Rotate3d, ZoomIn, ZoomOut } from "lucide-preact";
import { command } from "../api/types";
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
  const { session, display } = useBench();
  const zoom = (factor: number) =>
    session.apply([...display.framing(), command("zoom", { factor })]);
  const views = [...SIDES.map((side) => [side]), []].map((sides) => ({
    label: inWords(sides[0] ?? "corner"),
    onChoose: () => session.apply([command("set_view", { sides })]),
  }));
  return (
    <div class="view-tools">
      {!display.isMap.value && (
        <Menu class="icon-button compact" label="View from a side" items={views}>
          <Rotate3d />
        </Menu>
      )}
      <IconButton compact icon={ZoomIn} label="Zoom in" onClick={() => zoom(ZOOM)} />
      <IconButton compact icon={ZoomOut} label="Zoom out" onClick={() => zoom(1 / ZOOM)} />
      <IconButton
        compact
        icon={Focus}
        label="Reset the camera"
        onClick={() => display.resetCamera()}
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
