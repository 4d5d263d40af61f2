/** The outline of the counts on a log scale, in a box 1 wide and 1 high. */
function outlineOf(counts: readonly number[]): string {
  const most = Math.log1p(Math.max(1, ...counts));
  const bars = counts.map(
    (count, bin) => `V${1 - Math.log1p(count) / most}H${(bin + 1) / counts.length}`,
  );
  return `M0 1${bars.join("")}V1Z`;
}

export function Histogram({ counts }: { counts: readonly number[] }) {
  return (
    <svg class="histogram" viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
      <path d={outlineOf(counts)} />
    </svg>
  );
}
