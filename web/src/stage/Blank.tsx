import { Box, ChartScatter, FolderOpen } from "lucide-preact";
import { command } from "../api/types";
import { Suggestions } from "../conversation/Suggestions";
import { useBench } from "../study/bench";
import { Empty, Loading } from "../ui/states";

/** The stage before anything is drawn. */
export function Blank() {
  const { study, session } = useBench();
  const { scene, problem } = study;
  if (session.works.value.length > 0 || session.edits.value.length > 0) {
    return (
      <div class="sheet">
        <div class="empty">
          <Loading>Working…</Loading>
        </div>
      </div>
    );
  }
  if (scene && !scene.data) {
    return (
      <div class="sheet">
        <Empty icon={FolderOpen} title="No dataset is open yet">
          <p>Choose one on the left, or ask about them all.</p>
          <Suggestions requests={study.suggestions} />
        </Empty>
      </div>
    );
  }
  return (
    <div class="sheet">
      <Empty icon={scene ? Box : ChartScatter} title="Nothing is drawn yet">
        <p>Say what you want to see, or let Ocula choose what suits the data.</p>
        {!problem && (
          <button
            type="button"
            class="button primary"
            onClick={() =>
              scene ? session.apply([command("show_data", {})]) : session.ask("plot this")
            }
          >
            {scene ? "Show it" : "Plot it"}
          </button>
        )}
      </Empty>
    </div>
  );
}
