import { useBench } from "../study/bench";
import { nearest, type Work } from "../study/work";
import { Picture } from "./Picture";

/** What the explorer is looking at, or what it saw when it made the chosen finding. */
export function Exploring({ work }: { work: Work }) {
  const chosen = useBench().finding.value;
  const found = nearest(work.findings, chosen);
  const step = work.steps.findLast((one) => one.picture && one.number <= (found?.step ?? Infinity));
  if (!step?.picture) return <div class="sheet" />;
  return (
    <Picture url={step.picture} alt={step.title} note={`Step ${step.number}: ${step.result}`} />
  );
}
