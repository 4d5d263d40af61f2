import { Box, ChartScatter, History } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, data } from "../api/client";
import { linkTo } from "../app/route";
import { formatDate, plural } from "../ui/format";
import { Await, useLoaded } from "../ui/loaded";
import { Empty } from "../ui/states";
import { Thumbnail } from "../ui/Thumbnail";

const PAGE = 24;

export function Studies() {
  const loaded = useLoaded((signal) => data(api.GET("/api/v1/studies", { signal })), []);
  const [shown, setShown] = useState(PAGE);
  return (
    <Await loaded={loaded} waiting="Listing your studies…">
      {({ studies }) =>
        studies.length === 0 ? (
          <Empty icon={History} title="No studies yet">
            <p>Each study is kept as you work, here or in the terminal. Start with a sample.</p>
          </Empty>
        ) : (
          <div class="stack">
            <ul class="cards">
              {studies.slice(0, shown).map((one) => (
                <li key={one.study} class="card">
                  <a {...linkTo(one.study)}>
                    <Thumbnail
                      src={one.thumbnail}
                      icon={one.kind === "scene" ? Box : ChartScatter}
                    />
                    <b class="clipped">{one.name}</b>
                    <span class="clipped">{one.request}</span>
                    <span class="muted">
                      {plural(one.turns, "turn")} · {formatDate(one.updated)}
                    </span>
                    {one.problem && <span class="problem">{one.problem}</span>}
                  </a>
                </li>
              ))}
            </ul>
            {studies.length > shown && (
              <button type="button" class="button" onClick={() => setShown(shown + PAGE)}>
                Show earlier studies
              </button>
            )}
          </div>
        )
      }
    </Await>
  );
}
