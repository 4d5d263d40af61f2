import type { ComponentChildren } from "preact";
import { about, api, data, get } from "../api/client";
import { useBench } from "../study/bench";
import { Code } from "../ui/Code";
import { Await, useLoaded } from "../ui/loaded";
import { Table } from "../ui/Table";

export function Script() {
  const { study } = useBench();
  const script = study.downloads.find((file) => file.role === "script");
  const loaded = useLoaded(
    async (signal) => (script ? (await get(script.url, signal)).text() : ""),
    [study.picture],
  );
  return (
    <div class="sheet" aria-busy={loaded.isLoading}>
      <Await loaded={loaded} waiting="Writing the script…">
        {(code) => <Code label="The script that draws the picture" code={code} />}
      </Await>
    </div>
  );
}

export function PlottedTable({ children }: { children?: ComponentChildren }) {
  const { study } = useBench();
  const loaded = useLoaded(
    (signal) => data(api.GET("/api/v1/studies/{study}/table", about(study.study, signal))),
    [study.turns.length],
  );
  return (
    <div class="sheet tabled" aria-busy={loaded.isLoading}>
      {children}
      <Await loaded={loaded} waiting="Reading the table…">
        {(table) => <Table label={study.picture ? "What is plotted" : "The data"} table={table} />}
      </Await>
    </div>
  );
}
