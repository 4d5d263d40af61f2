import { Plus } from "lucide-preact";
import { type Command, command } from "../api/types";
import { useBench } from "../study/bench";
import { Menu } from "../ui/Menu";

export function AddLayer() {
  const { session, about, study, display } = useBench();
  const known = about.value;
  const field = known?.fields.find((one) => one.name === study.scene?.data?.field);
  const isSolid = known?.kind === "volume" && !known.shape?.includes(1);
  const hasVectors = !!known?.fields.some((one) => one.components === 2 || one.components === 3);

  const kinds: [string, Command, boolean][] = [
    [
      "Labels",
      command("add_labels", {}),
      !!field?.labels || !!display.view.value?.voxels.some((one) => one.labels),
    ],
    ["Isosurface", command("add_isosurface", {}), true],
    ["Isovolume", command("add_isovolume", {}), true],
    ["Volume", command("add_volume", {}), isSolid],
    ["Maximum projection", command("add_volume", { blend: "maximum" }), isSolid],
    ["Slice", command("add_slice", {}), true],
    ["Three slices", command("add_slice", { axis: "orthogonal" }), isSolid],
    ["Outer surface", command("add_surface", {}), known?.kind === "mesh"],
    ["Streamlines", command("add_streamlines", {}), hasVectors],
    ["Arrows", command("add_glyphs", {}), hasVectors],
  ];
  return (
    <Menu
      class="button compact add"
      items={kinds
        .filter(([, , suits]) => suits)
        .map(([label, action]) => ({ label, onChoose: () => session.apply([action]) }))}
    >
      <Plus />
      Add a layer
    </Menu>
  );
}
