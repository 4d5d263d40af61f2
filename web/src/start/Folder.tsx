import { Box, CornerLeftUp, Folder as FolderIcon, FolderOpen, Table2 } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { api, data, serverFacts } from "../api/client";
import { formatBytes } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Await, useLoaded } from "../ui/loaded";
import { Empty } from "../ui/states";
import { open } from "./attempt";

const ICONS = { folder: FolderIcon, data: Box, table: Table2 };

export function Folder() {
  const [path, setPath] = useState<string>();
  const heading = useRef<HTMLHeadingElement>(null);
  const server = useLoaded(serverFacts, []);
  const loaded = useLoaded(
    (signal) => data(api.GET("/api/v1/folder", { params: { query: { path } }, signal })),
    [path],
  );
  const roots = server.value?.folders ?? [];

  function enter(folder: string) {
    setPath(folder);
    heading.current?.focus();
  }

  return (
    <div class="stack">
      {(roots.length > 1 || loaded.error) && (
        <div class="chips">
          {roots.map((root) => (
            <button key={root} type="button" class="chip" onClick={() => enter(root)}>
              {root}
            </button>
          ))}
        </div>
      )}
      <Await loaded={loaded} waiting="Reading the folder…">
        {({ path: here, parent, entries, is_complete }) => (
          <>
            <div class="row">
              <IconButton
                icon={CornerLeftUp}
                label="Up a folder"
                disabled={!parent}
                onClick={() => parent && enter(parent)}
              />
              <h2 ref={heading} class="grow clipped" tabIndex={-1}>
                {here}
              </h2>
              {entries.length > 0 && (
                <button
                  type="button"
                  class="button"
                  title="As a DICOM series, a set of runs or a collection"
                  onClick={() => open({ source: here }, "this folder")}
                >
                  Open the whole folder
                </button>
              )}
            </div>
            {entries.length === 0 ? (
              <Empty icon={FolderOpen} title="Nothing to open here">
                <p>This folder has no data of a kind that Ocula reads.</p>
              </Empty>
            ) : (
              <ul class="listing">
                {entries.map(({ name, path, kind, bytes }) => {
                  const Icon = ICONS[kind];
                  const choose = () =>
                    kind === "folder" ? enter(path) : open({ source: path }, name);
                  return (
                    <li key={path}>
                      <button type="button" class="item" onClick={choose}>
                        <Icon />
                        <span class="grow clipped">{name}</span>
                        {bytes !== null && <span class="muted">{formatBytes(bytes)}</span>}
                      </button>
                    </li>
                  );
                })}
              </ul>
            )}
            {!is_complete && (
              <p class="muted">
                The folder has more than is listed. Paste a path to open the rest.
              </p>
            )}
          </>
        )}
      </Await>
    </div>
  );
}
