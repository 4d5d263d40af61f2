import { useState } from "preact/hooks";
import { useGesture } from "./gesture";
import { usePending } from "./pending";

interface Props {
  label: string;
  value: string;
  onMove?: (color: string) => void;
  onCommit: (color: string) => unknown;
}

export function ColorField({ label, onMove, onCommit, ...rest }: Props) {
  const [value, commit] = usePending(rest.value, onCommit);
  const [held, setHeld] = useState<string | null>(null);
  const gesture = useGesture();
  return (
    <label class="field">
      <span>{label}</span>
      <input
        type="color"
        value={held ?? value}
        onInput={({ currentTarget: { value: color } }) => {
          setHeld(color);
          onMove?.(color);
          gesture.hold(() => {
            commit(color);
            setHeld(null);
          });
        }}
        onChange={gesture.finish}
        onBlur={gesture.finish}
      />
    </label>
  );
}
