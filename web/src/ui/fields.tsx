import { usePending } from "./pending";

type Option<T> = readonly [value: T, label: string];

interface SelectProps<T> {
  label: string;
  value: T;
  options: readonly Option<T>[];
  onChoose: (value: T) => unknown;
}

export function Select<T>({ label, options, onChoose, ...rest }: SelectProps<T>) {
  const [value, choose] = usePending(rest.value, onChoose);
  return (
    <label class="field">
      <span>{label}</span>
      <select
        aria-label={label}
        value={options.findIndex(([one]) => one === value)}
        onChange={(event) => {
          const chosen = options[event.currentTarget.selectedIndex];
          if (chosen) choose(chosen[0]);
        }}
      >
        {options.map(([, name], place) => (
          <option key={place} value={place}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}

interface CheckProps {
  label: string;
  /** Null leaves it to Ocula. */
  checked: boolean | null;
  onChange: (checked: boolean) => unknown;
}

export function Checkbox({ label, onChange, ...rest }: CheckProps) {
  const [checked, change] = usePending(rest.checked, (to) => onChange(!!to));
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={!!checked}
        indeterminate={checked === null}
        onChange={(event) => change(event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}
