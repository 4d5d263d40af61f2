import { Box, FolderOpen } from "lucide-preact";
import { command } from "../api/types";
import { useBench } from "../study/bench";
import { Empty, Loading } from "../ui/states";
import { PlottedTable } from "./sources";

/** The stage before anything is drawn. */
export function Blank() {
  const { study, session } = useBench();
  const { scene, problem } = study;
  if (problem) return <div class="sheet" />;
  if (session.isBusy.value) {
    return (
      <div class="sheet">
        <Loading>Working…</Loading>
      </div>
    );
  }
  if (!scene) {
    return (
      <PlottedTable>
        <div class="row">
          <p class="grow muted">Say what you want to see, or let Ocula choose a plot.</p>
          <button type="button" class="button primary" onClick={() => session.ask("plot this")}>
            Plot it
          </button>
        </div>
      </PlottedTable>
    );
  }
  return (
    <div class="sheet">
      {scene.data ? (
        <Empty icon={Box} title="Nothing is drawn yet">
          <p>Say what you want to see, or let Ocula choose.</p>
          <button
            type="button"
            class="button primary"
            onClick={() => session.apply([command("show_data", {})])}
          >
            Show it
          </button>
        </Empty>
      ) : (
        <Empty icon={FolderOpen} title="No dataset is open yet">
          <p>Choose one from the list, or ask about them all.</p>
        </Empty>
      )}
    </div>
  );
}
