import { Upload } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";

/** A dropped folder stands for the files directly in it, as a DICOM series has them. */
async function filesIn(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile)
    return [await new Promise((...to) => (entry as FileSystemFileEntry).file(...to))];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: File[] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((...to) => reader.readEntries(...to));
    if (!some.length) return files;
    if (some.some((one) => one.isDirectory)) {
      throw new Error(
        `${entry.name} has folders inside it, and those cannot be uploaded. ` +
          "Start `ocula serve` in a folder that holds it, and open it from there.",
      );
    }
    const visible = some.filter((one) => !one.name.startsWith("."));
    files.push(...(await Promise.all(visible.map(filesIn))).flat());
  }
}

async function dropped({ items, files }: DataTransfer): Promise<File[]> {
  const entry = items.length === 1 ? items[0]?.webkitGetAsEntry() : null;
  return entry?.isDirectory ? filesIn(entry) : [...files];
}

interface Props {
  says: string;
  onDrop: (files: File[]) => void;
  onError: (error: unknown) => void;
}

/** The whole window takes files. */
export function DropZone({ says, onDrop, onError }: Props) {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const controller = new AbortController();
    const on = (type: "dragover" | "dragleave" | "drop", act: (event: DragEvent) => void) =>
      addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes("Files")) return;
          event.preventDefault();
          act(event);
        },
        { signal: controller.signal },
      );
    on("dragover", () => setOver(true));
    on("dragleave", (event) => setOver(event.relatedTarget !== null));
    on("drop", ({ dataTransfer }) => {
      setOver(false);
      if (dataTransfer) dropped(dataTransfer).then(onDrop, onError);
    });
    return () => controller.abort();
  }, [onDrop, onError]);

  return isOver ? (
    <div class="drop-zone">
      <Upload />
      {says}
    </div>
  ) : null;
}
