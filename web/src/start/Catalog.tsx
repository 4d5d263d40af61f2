import { Library, SearchX } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, data } from "../api/client";
import type { Dataset } from "../api/types";
import { formatBytes, formatShape, plural } from "../ui/format";
import { Await, useLoaded } from "../ui/loaded";
import { Empty, Spinner } from "../ui/states";
import { open } from "./attempt";
import { Preview } from "./Preview";

const PAGE = 12;
const TYPING = 250;

export function Catalog() {
  const loaded = useLoaded((signal) => data(api.GET("/api/v1/catalog/groups", { signal })), []);
  return (
    <Await loaded={loaded} waiting="Opening the catalog…">
      {({ groups }) =>
        groups.length ? (
          <Search groups={groups} />
        ) : (
          <Empty icon={Library} title="The catalog is empty">
            <p>
              Add a listing of datasets with <code>ocula catalog add LISTING</code>, then search it
              here in plain words.
            </p>
          </Empty>
        )
      }
    </Await>
  );
}

function Search({ groups }: { groups: { name: string; count: number }[] }) {
  const count = groups.reduce((sum, one) => sum + one.count, 0);
  const [query, setQuery] = useState({ text: "", group: "", limit: PAGE });
  const { text, group, limit } = query;
  const loaded = useLoaded(
    (signal) => {
      const params = { query: { text, limit, group: group || undefined } };
      return data(api.GET("/api/v1/catalog/search", { params, signal }));
    },
    [text, group, limit],
    text ? TYPING : 0,
  );
  return (
    <div class="stack">
      <div class="row search">
        <input
          type="search"
          aria-label="Search the catalog"
          placeholder={`Search ${plural(count, "dataset")}: “a CT scan of a fish under 100 MB”`}
          value={text}
          onInput={(event) => setQuery({ group, text: event.currentTarget.value, limit: PAGE })}
        />
        {loaded.isLoading && loaded.value && <Spinner />}
        <select
          aria-label="Group"
          value={group}
          onChange={(event) => setQuery({ text, group: event.currentTarget.value, limit: PAGE })}
        >
          <option value="">All groups</option>
          {groups
            .filter((one) => one.name)
            .map(({ name, count }) => (
              <option key={name} value={name}>
                {name} ({count})
              </option>
            ))}
        </select>
      </div>
      <Await loaded={loaded} waiting="Searching…">
        {({ results, says }) =>
          results.length === 0 ? (
            <Empty icon={SearchX} title="Nothing fits">
              <p>{says || "Try fewer words, or all the groups."}</p>
            </Empty>
          ) : (
            <>
              {says && <p class="muted">{says}</p>}
              <ul class="datasets" aria-label="Datasets">
                {results.map((dataset) => (
                  <Entry key={dataset.id} dataset={dataset} />
                ))}
              </ul>
              {results.length === limit && (
                <button
                  type="button"
                  class="button"
                  onClick={() => setQuery({ ...query, limit: limit + PAGE })}
                >
                  Show more
                </button>
              )}
            </>
          )
        }
      </Await>
    </div>
  );
}

function Entry({ dataset }: { dataset: Omit<Dataset, "shape"> & { shape: number[] | null } }) {
  const { name, source, group, description, reason, preview, shape, times, bytes } = dataset;
  const facts = [
    shape && formatShape(shape),
    (times ?? 0) > 1 && `${times} time steps`,
    bytes && formatBytes(bytes),
  ];
  return (
    <li class="card">
      <button
        type="button"
        aria-disabled={!source}
        onClick={() => source && open({ source }, name)}
      >
        <Preview url={preview} />
        <span class="about">
          <span class="row">
            <b class="clipped">{name}</b>
            {group && <span class="badge clipped">{group}</span>}
          </span>
          <span class="description">{description}</span>
          <span class="muted small">{facts.filter(Boolean).join(" · ")}</span>
          <span class="muted small">{source ? reason : "Its listing has no address to open."}</span>
        </span>
      </button>
    </li>
  );
}
