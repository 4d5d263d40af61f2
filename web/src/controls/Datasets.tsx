import { Box, Table2 } from "lucide-preact";
import { Fragment } from "preact";
import { command } from "../api/types";
import { isTable, open } from "../start/attempt";
import { useBench } from "../study/bench";
import { formatBytes } from "../ui/format";
import { Section } from "../ui/Section";
import { Loading } from "../ui/states";

const folderOf = (name = "") => name.slice(0, name.lastIndexOf("/") + 1);

/** Of the study's folder, under the names of their own folders. */
export function Datasets() {
  const { about, session, study } = useBench();
  const known = about.value;
  const present = study.scene?.data?.source;
  const datasets = (known?.datasets ?? []).toSorted((one, other) =>
    folderOf(one.name).localeCompare(folderOf(other.name)),
  );
  // A table is no part of a scene, and gets a study of its own.
  const choose = (source: string, name: string) =>
    isTable(name) ? open({ source }, name) : session.apply([command("open_dataset", { source })]);
  return (
    <Section key={!present} title="Datasets" closed={!!present}>
      {!known && <Loading>Listing…</Loading>}
      {known?.datasets.length === 0 && <p class="muted">{known.says}</p>}
      <ul class="members">
        {datasets.map(({ name, path, bytes }, place) => (
          <Fragment key={path ?? name}>
            {folderOf(name) !== folderOf(datasets[place - 1]?.name) && (
              <li class="folder muted small">{folderOf(name)}</li>
            )}
            <li>
              <button
                type="button"
                class="item"
                title={name}
                aria-current={!!present && path === present}
                onClick={() => choose(path ?? name, name)}
              >
                {isTable(name) ? <Table2 /> : <Box />}
                <span class="grow clipped">{name.slice(folderOf(name).length)}</span>
                {!!bytes && <span class="muted small">{formatBytes(bytes)}</span>}
              </button>
            </li>
          </Fragment>
        ))}
      </ul>
    </Section>
  );
}
