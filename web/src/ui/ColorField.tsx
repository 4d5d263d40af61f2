import { useState } from "preact/hooks";
import { useGesture } from "./gesture";

interface Props {
  label: string;
  value: string;
  onMove?: (color: string) => void;
  onCommit: (color: string) => void;
}

export function ColorField({ label, value, onMove, onCommit }: Props) {
  const [held, setHeld] = useState<string | null>(null);
  const gesture = useGesture();
  return (
    <input
      type="color"
      aria-label={label}
      title={label}
      value={held ?? value}
      onInput={({ currentTarget: { value: color } }) => {
        setHeld(color);
        onMove?.(color);
        gesture.hold(() => {
          onCommit(color);
          setHeld(null);
        });
      }}
      onChange={gesture.finish}
      onBlur={gesture.finish}
    />
  );
}
