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

  const isMap = display.isMap.value;
  const hasLabels = !!field?.labels || !!display.view.value?.voxels.some((one) => one.labels);
  const isEmpty = !study.scene?.layers.length;
  const canWarp = known?.kind === "mesh" && hasVectors && !study.scene?.warp;
  const planes = command("add_slice", { axis: "orthogonal" });

  const kinds: [string, boolean, ...Command[]][] = [
    ["Labels", hasLabels, command("add_labels", {})],
    [isMap ? "Contour line" : "Isosurface", true, command("add_isosurface", {})],
    ["Isovolume", !isMap, command("add_isovolume", {})],
    ["Volume", isSolid, command("add_volume", {})],
    ["Maximum projection", isSolid, command("add_volume", { blend: "maximum" })],
    ["Slice", true, command("add_slice", {})],
    ["Three slices", isSolid, planes],
    ["Three-plane view", isSolid && isEmpty, planes, command("tile_slices", {})],
    ["All channels", !!field?.is_channel, command("show_channels", {})],
    ["Outer surface", known?.kind === "mesh", command("add_surface", {})],
    ["Deformed shape", canWarp, command("warp_by_vector", {})],
    ["Streamlines", hasVectors, command("add_streamlines", {})],
    ["Arrows", hasVectors, command("add_glyphs", {})],
  ];
  return (
    <Menu
      class="button compact add"
      items={kinds
        .filter(([, suits]) => suits)
        .map(([label, , ...actions]) => ({ label, onChoose: () => session.apply(actions) }))}
    >
      <Plus />
      Add a layer
    </Menu>
  );
}
