import { signal } from "@preact/signals";
import { Link, Upload } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { Bar } from "../app/Bar";
import { DropZone } from "../app/DropZone";
import { FileButton } from "../ui/FileButton";
import { Tabs } from "../ui/Tabs";
import { open, openFiles, refuse } from "./attempt";
import { Catalog } from "./Catalog";
import { Folder } from "./Folder";
import { Samples } from "./Samples";
import { Studies } from "./Studies";
import "./start.css";

const PLACES = { Samples, Folder, Catalog, Studies };
const place = signal<keyof typeof PLACES>("Samples");

export function Start() {
  const Place = PLACES[place.value];
  useEffect(() => {
    document.title = "Ocula";
  }, []);
  return (
    <>
      <Bar />
      <main class="start">
        <div>
          <h1>What would you like to look at?</h1>
          <p class="lead">
            Open a scan, a simulation or a table, then say in plain words what you want to see.
          </p>
          <div class="ways">
            <FileButton class="way" multiple onChoose={openFiles}>
              <Upload />
              <span>
                <b>Drop a file, or choose one</b>
                <span class="muted">CSV, Excel, VTK, NIfTI, DICOM, TIFF, NetCDF, HDF5…</span>
              </span>
            </FileButton>
            <Address />
          </div>
          <Tabs
            label="Where to start"
            tabs={Object.keys(PLACES).map((key) => ({ key, label: key }))}
            current={place.value}
            onChoose={(key) => {
              place.value = key as keyof typeof PLACES;
            }}
          >
            <Place />
          </Tabs>
        </div>
      </main>
      <DropZone says="Drop to open" onDrop={openFiles} onError={refuse} />
    </>
  );
}

function Address() {
  const [text, setText] = useState("");
  // A file manager's "copy as path" puts it in quotes.
  const source = text.trim().replace(/^(["'])(.*)\1$/, "$2");
  return (
    <form
      class="way"
      onSubmit={(event) => {
        event.preventDefault();
        open(
          { source },
          source
            .replace(/[?#].*/, "")
            .split("/")
            .findLast(Boolean) ?? source,
        );
      }}
    >
      <Link />
      <label class="grow">
        <b>Paste a URL or a path</b>
        <input
          type="text"
          spellcheck={false}
          placeholder="https://…/volume.zarr"
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
      <button type="submit" class="button primary" disabled={!source}>
        Open
      </button>
    </form>
  );
}
