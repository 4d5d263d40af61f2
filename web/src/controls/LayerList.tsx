import { Eye, EyeOff, Trash2 } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { command, type Layer } from "../api/types";
import { useBench } from "../study/bench";
import { IconButton } from "../ui/IconButton";
import { gradientOf, titleOf } from "./naming";

interface Props {
  layers: Layer[];
  current?: Layer;
  onPick: (id: number) => void;
}

export function LayerList({ layers, current, onPick }: Props) {
  const { display, session } = useBench();
  const list = useRef<HTMLUListElement>(null);
  useEffect(() => {
    list.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [current?.id]);
  if (layers.length === 0) return <p class="muted">None yet.</p>;

  function toggle(layer: Layer) {
    const action = command(layer.visible ? "hide_layer" : "show_layer", { layers: [layer.id] });
    display.preview(layer, { visible: !layer.visible });
    display.edit(layer, action, { visible: !layer.visible });
  }

  function remove({ id }: Layer) {
    session.apply([command("remove_layer", { layers: [id] })], (scene) => ({
      ...scene,
      layers: scene.layers.filter((one) => one.id !== id),
    }));
  }

  return (
    <ul ref={list} class="layers" aria-label="Layers">
      {layers.map((layer) => {
        const title = titleOf(layer, layers, display.isMap.value);
        const colors = display.slidersOf(layer)?.colors ?? [];
        return (
          <li key={layer.id} data-hidden={!layer.visible}>
            <IconButton
              compact
              icon={layer.visible ? Eye : EyeOff}
              label={`${layer.visible ? "Hide" : "Show"} ${title}`}
              onClick={() => toggle(layer)}
            />
            <button
              type="button"
              class="row grow"
              aria-current={layer === current}
              onClick={() => onPick(layer.id)}
            >
              <span
                class="swatch"
                style={{
                  background:
                    layer.color ??
                    (colors.length ? gradientOf(colors) : display.shapeOf(layer)?.finish.color),
                }}
              />
              <span class="clipped">{title}</span>
            </button>
            <IconButton
              compact
              icon={Trash2}
              label={`Remove ${title}`}
              onClick={() => remove(layer)}
            />
          </li>
        );
      })}
    </ul>
  );
}
