import { useBench } from "../study/bench";
import { type Found, nearest } from "../study/work";

/** Those of the exploration in hand, or else of the last one. */
export function Findings() {
  const bench = useBench();
  const { study, session, finding } = bench;
  const live = session.exploring.value;
  const findings = live?.findings ?? study.scene?.findings ?? [];
  const chosen = nearest<Found>(findings, finding.value);
  if (findings.length === 0) return null;
  return (
    <>
      <ol class="findings" aria-label="Findings">
        {findings.map((one, place) => (
          <li key={place}>
            <button type="button" aria-current={one === chosen} onClick={() => bench.goTo(one)}>
              <span class="count">{place + 1}</span>
              {one.text}
            </button>
          </li>
        ))}
      </ol>
      {live && finding.value && (
        <p class="muted small">The view goes there when the exploration ends.</p>
      )}
    </>
  );
}
