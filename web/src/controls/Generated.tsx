import { command, type Figure } from "../api/types";
import { useBench } from "../study/bench";
import { Code } from "../ui/Code";
import { Checkbox } from "../ui/fields";
import { inWords } from "../ui/format";
import { NumberField } from "../ui/NumberField";
import { Section } from "../ui/Section";
import { TextField } from "../ui/TextField";

type Program = NonNullable<Figure["program"]>;
type Value = Program["parameters"][string];
type Constant = Exclude<Value, unknown[]>;

/** A model's code, and the parameters that can be set without touching it. */
export function Generated({ program, layer }: { program: Program; layer?: number }) {
  const { session } = useBench();
  return (
    <>
      {Object.entries(program.parameters).flatMap(([name, value]) => {
        const set = (to: Value) =>
          session.apply([command("set_parameters", { layer, values: { [name]: to } })]);
        if (!Array.isArray(value))
          return <Parameter key={name} label={inWords(name)} value={value} onSet={set} />;
        return value.map((one, place) => (
          <Parameter
            key={`${name} ${place}`}
            label={`${inWords(name)} ${place + 1}`}
            value={one}
            onSet={(to) => set(value.with(place, to))}
          />
        ));
      })}
      <Section class="fold" closed title="Generated code">
        <Code label="Generated code" code={program.code} />
      </Section>
    </>
  );
}

function Parameter({
  label,
  value,
  onSet,
}: {
  label: string;
  value: Constant;
  onSet: (to: Constant) => unknown;
}) {
  if (typeof value === "boolean")
    return <Checkbox label={label} checked={value} onChange={onSet} />;
  if (typeof value === "string") return <TextField label={label} value={value} onCommit={onSet} />;
  return (
    <div class="row">
      <span class="muted grow clipped">{label}</span>
      <NumberField label={label} value={value} onCommit={onSet} />
    </div>
  );
}
