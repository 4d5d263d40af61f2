import { Box, Download, FileArchive, FileCode, FileImage, FileText, Table2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { get } from "../api/client";
import { command, type ServedFile } from "../api/types";
import { inWords } from "../ui/format";
import { finishGestures } from "../ui/gesture";
import { Menu } from "../ui/Menu";
import { Spinner } from "../ui/states";
import { useBench } from "./bench";
import { exportsOf } from "./turns";

const KINDS = {
  image: [FileImage, "Picture"],
  pdf: [FileImage, "PDF, for a journal"],
  svg: [FileImage, "SVG, to edit"],
  script: [FileCode, "Script that draws it"],
  table: [Table2, "Plotted table"],
  report: [FileText, "Report of the study"],
  bundle: [FileArchive, "All of these"],
  crate: [FileArchive, "RO-Crate, to replay elsewhere"],
} as const;
const SURFACES = [
  ["stl", "Surfaces, as STL"],
  ["ply", "Surfaces, as PLY"],
  ["glb", "Surfaces, as glTF"],
] as const;
const DATA = ["vti", "Data, for ParaView"] as const;
type Format = (typeof SURFACES)[number][0] | "vti";

export function Export() {
  const { session, study, display, about } = useBench();
  const [isSaving, setSaving] = useState(false);

  /** Fetched first, so that a failure is said in words and never saved as the file. */
  async function save(find: () => Promise<ServedFile | undefined>) {
    setSaving(true);
    try {
      finishGestures();
      await session.settled();
      const file = await find();
      if (file) {
        const response = await get(file.url);
        const href = URL.createObjectURL(await response.blob());
        Object.assign(document.createElement("a"), { href, download: file.name }).click();
        setTimeout(() => URL.revokeObjectURL(href), 60_000);
        const warnings = response.headers.get("ocula-warnings");
        if (warnings) session.refuse(JSON.parse(warnings).join(" "));
      }
    } catch (error) {
      session.refuse(error);
    }
    setSaving(false);
  }

  async function asFramed({ role, name }: ServedFile) {
    await display.caughtUp();
    const framing = display.framing();
    if (framing.length) await session.apply(framing);
    const file = session.study.value?.downloads.find((one) => one.role === role);
    if (!file) throw new Error(`There is no longer any ${name} to save.`);
    return file;
  }

  /** In a turn, whose reply gives the units and what was left out, or why nothing was made. */
  async function exported(format: Format) {
    if (!(await session.apply([command("export", { format })]))) return;
    return session.study.value?.turns.flatMap(exportsOf).at(-1);
  }

  const item = (Icon: typeof Box, label: string, suffix: string, onChoose: () => void) => ({
    label,
    before: <Icon />,
    after: <span class="muted small">.{suffix}</span>,
    onChoose,
  });
  const { scene } = study;
  const hasSurface = scene?.layers.some(
    ({ kind, visible }) => visible && kind !== "slice" && kind !== "volume",
  );
  const formats = [
    ...(hasSurface && !display.isMap.value ? SURFACES : []),
    ...(scene?.data ? [DATA] : []),
  ];
  const items = [
    ...study.downloads.map((file) => {
      const [Icon, label] = KINDS[file.role as keyof typeof KINDS] ?? [
        FileText,
        inWords(file.role),
      ];
      return item(Icon, label, file.name.split(".").at(-1) ?? "", () => save(() => asFramed(file)));
    }),
    ...formats.map(([format, label]) =>
      item(Box, label, format === "vti" && !about.value?.shape ? "vtu" : format, () =>
        save(() => exported(format)),
      ),
    ),
  ];
  return (
    <Menu class="button primary" items={items}>
      {isSaving ? <Spinner /> : <Download />}
      Export
    </Menu>
  );
}
