import { command, type Layer, type Parameters } from "../api/types";
import { useBench } from "../study/bench";
import { Select } from "../ui/fields";
import { NumberField } from "../ui/NumberField";
import { SLABS } from "./naming";

type Kind = keyof typeof SLABS | "none";
const KINDS = Object.entries({ none: "One slice", ...SLABS }) as [Kind, string][];

export function Slab({ layer }: { layer: Extract<Layer, { kind: "slice" }> }) {
  const { session, about } = useBench();
  const { slab } = layer;
  const scene = session.scene.value;
  // Slices that are laid beside one another thicken together.
  const layers = (scene?.tiles ? scene.layers : [layer])
    .filter(({ kind }) => kind === "slice")
    .map(({ id }) => id);
  const send = (change: Parameters<"set_slab">) =>
    session.apply([command("set_slab", { layers, ...change })]);
  const units = about.value?.length_units["xyz".indexOf(layer.axis ?? "x")];
  return (
    <>
      <Select<Kind>
        label="Slab"
        value={slab?.projection ?? "none"}
        options={KINDS}
        onChoose={(projection) => send(slab ? { projection } : { projection, thickness: "usual" })}
      />
      {slab && (
        <div class="field">
          <span>Thickness</span>
          <div class="row">
            {slab.thickness && (
              <NumberField
                label="Thickness"
                value={slab.thickness}
                onCommit={(thickness) => send({ thickness })}
              />
            )}
            <span class="grow">{slab.thickness ? units : "Whole depth"}</span>
            <button
              type="button"
              class="link small"
              onClick={() => send({ thickness: slab.thickness ? "whole" : "usual" })}
            >
              {slab.thickness ? "All" : "Thinner"}
            </button>
          </div>
        </div>
      )}
    </>
  );
}
