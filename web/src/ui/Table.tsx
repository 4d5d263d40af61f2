import { formatNumber, plural } from "./format";

export interface Rows {
  columns: string[];
  rows: string[][];
  /** Of the whole table, of which `rows` may be the first few. */
  count: number;
}

const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d+)?$/i;
const MISSING = /^(|–|NA|nan)$/i;

/** Long decimals are shortened for reading; a cell's title has it in full. */
function shortened(cell: string): string {
  return NUMBER.test(cell) && /\.\d{5}/.test(cell) ? formatNumber(Number(cell), 5) : cell;
}

export function Table({ label, table }: { label: string; table: Rows }) {
  const { columns, rows, count } = table;
  const kinds = columns.map((_, place) =>
    rows.every(({ [place]: cell = "" }) => NUMBER.test(cell) || MISSING.test(cell))
      ? "numeric"
      : undefined,
  );
  return (
    <div class="table">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it */}
      <section aria-label={label} tabIndex={0}>
        <table>
          <thead>
            <tr>
              {columns.map((name, place) => (
                <th key={place} scope="col" class={kinds[place]}>
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, number) => (
              <tr key={number}>
                {row.map((cell, place) => (
                  <td key={place} class={kinds[place]} title={cell}>
                    {kinds[place] ? shortened(cell) : cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      {count > rows.length && (
        <p class="muted small">
          The first {rows.length} of {plural(count, "row")}
        </p>
      )}
    </div>
  );
}
