import { useEffect, useState } from "preact/hooks";
import { useBench } from "../study/bench";
import type { Work } from "../study/work";
import { Spinner } from "../ui/states";

export function Progress({ work: { job, progress } }: { work: Work }) {
  const { session } = useBench();
  const [seconds, setSeconds] = useState(0);
  const isQueued = job.status === "queued";
  useEffect(() => {
    if (isQueued) return;
    const timer = setInterval(() => setSeconds((count) => count + 1), 1000);
    return () => clearInterval(timer);
  }, [isQueued]);

  return (
    <div class="stack">
      <div class="loading">
        <Spinner />
        <span class="clipped" role="status">
          {isQueued ? "Waiting its turn" : (progress?.what ?? "Working")}…
        </span>
        {seconds > 2 && <span class="elapsed">{seconds} s</span>}
        {isQueued && (
          <button type="button" class="link" onClick={() => session.stop(job)}>
            Cancel
          </button>
        )}
      </div>
      {progress?.total ? (
        <progress aria-label={progress.what} value={progress.done} max={progress.total} />
      ) : null}
    </div>
  );
}
