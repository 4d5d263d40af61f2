import type { Rows } from "../ui/Table";

const MOST_ROWS = 500;
const CELL = /(?:"((?:[^"]|"")*)"|([^,\r\n]*))(,|\r?\n|$)/gy;

/** The first rows of a CSV file as Ocula writes them: commas, a header, and RFC 4180's quotes. */
export function readCsv(text: string): Rows {
  const rows: string[][] = [];
  let row: string[] = [];
  let count = -1;
  for (const [, quoted, bare = "", end] of text.trimEnd().matchAll(CELL)) {
    row.push(quoted?.replaceAll('""', '"') ?? bare);
    if (end === ",") continue;
    if (++count <= MOST_ROWS) rows.push(row);
    if (!end) break;
    row = [];
  }
  return { columns: rows[0] ?? [], rows: rows.slice(1), count };
}
