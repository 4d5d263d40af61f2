import type { LucideIcon } from "lucide-preact";

interface Props {
  icon: LucideIcon;
  label: string;
  onClick: () => void;
  pressed?: boolean;
  disabled?: boolean;
  compact?: boolean;
}

/** It stays focusable while disabled, so that the last undo does not lose the keyboard's place. */
export function IconButton({ icon: Icon, label, onClick, pressed, disabled, compact }: Props) {
  return (
    <button
      type="button"
      class={compact ? "icon-button compact" : "icon-button"}
      title={label}
      aria-label={label}
      aria-pressed={pressed}
      aria-disabled={disabled}
      onClick={disabled ? undefined : onClick}
    >
      <Icon />
    </button>
  );
}
