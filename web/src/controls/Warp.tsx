import { command, type Parameters, type Scene } from "../api/types";
import { useBench } from "../study/bench";
import { Checkbox } from "../ui/fields";
import { NumberField } from "../ui/NumberField";

export function Warp({ warp }: { warp: NonNullable<Scene["warp"]> }) {
  const { session } = useBench();
  const send = (change: Parameters<"warp_by_vector">) =>
    session.apply([command("warp_by_vector", change)]);
  return (
    <>
      <div class="field">
        <span>Factor</span>
        <NumberField label="Factor" value={warp.factor} onCommit={(factor) => send({ factor })} />
      </div>
      <div class="row">
        <Checkbox
          label="Undeformed outline"
          checked={warp.outline}
          onChange={(outline) => send({ outline })}
        />
        <span class="grow" />
        <button type="button" class="link small" onClick={() => send({ factor: 0 })}>
          Unwarp
        </button>
      </div>
    </>
  );
}
