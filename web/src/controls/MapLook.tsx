import { command, type Scene } from "../api/types";
import { useBench } from "../study/bench";
import { Checkbox, Select } from "../ui/fields";

const PROJECTIONS = [
  ["robinson", "Robinson"],
  ["mollweide", "Mollweide"],
  ["equal_earth", "Equal Earth"],
  ["plate_carree", "Plate carrée"],
  ["mercator", "Mercator"],
  ["orthographic", "Orthographic"],
  ["north_polar_stereographic", "North polar"],
  ["south_polar_stereographic", "South polar"],
  ["lambert_conformal", "Lambert conformal"],
  ["albers", "Albers"],
] as const;
const MARKS = [
  ["coastlines", "Coastlines"],
  ["borders", "Borders"],
  ["grid", "Graticule"],
] as const;

export function MapLook({ scene }: { scene: Scene }) {
  const { session } = useBench();
  const usual = scene.map.projection ? [] : [["usual", "To suit the data"] as const];
  return (
    <>
      <Select<(typeof PROJECTIONS)[number][0] | "usual">
        label="Projection"
        value={scene.map.projection ?? "usual"}
        options={[...usual, ...PROJECTIONS]}
        onChoose={(projection) =>
          projection === "usual" || session.apply([command("set_map", { projection })])
        }
      />
      <div class="notes">
        <Checkbox
          label="Filled contours"
          checked={scene.map.filled}
          onChange={(filled) => session.apply([command("set_map", { filled })])}
        />
        {MARKS.map(([name, label]) => (
          <Checkbox
            key={name}
            label={label}
            checked={scene.annotations[name]}
            onChange={(shown) => session.apply([command("annotate", { [name]: shown })])}
          />
        ))}
      </div>
    </>
  );
}
