import type { Turn } from "../api/types";
import { useBench } from "../study/bench";
import { MATERIAL_COUNT } from "../study/wording";

const PLACES = ["first", "second", "third", "fourth", "fifth", "sixth"];

export function sheetOf(turn: Turn) {
  return turn.files.find((file) => file.role === "materials");
}

/** The contact sheet of a volume's materials, with a button over each tile. */
export function Candidates({ turn }: { turn: Turn }) {
  const { session } = useBench();
  const count = Number(MATERIAL_COUNT.exec(turn.reply)?.[1] ?? 0);
  const across = count < 4 ? count : Math.ceil(count / 2);
  return (
    <div class="candidates" style={{ "--across": across, "--down": count < 4 ? 1 : 2 }}>
      <img src={sheetOf(turn)?.url} alt="The surface of each material" />
      <div>
        {PLACES.slice(0, count).map((place) => (
          <button
            key={place}
            type="button"
            title={`Show the ${place} material`}
            aria-label={`Show the ${place} material`}
            onClick={() => session.ask(`show the ${place} material`)}
          />
        ))}
      </div>
    </div>
  );
}
