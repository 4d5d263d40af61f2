import { Download, FileArchive, FileCode, FileImage, FileText, Table2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { get } from "../api/client";
import type { ServedFile } from "../api/types";
import { inWords } from "../ui/format";
import { finishGestures } from "../ui/gesture";
import { Menu } from "../ui/Menu";
import { Spinner } from "../ui/states";
import { useBench } from "./bench";

const KINDS = {
  image: [FileImage, "Picture"],
  pdf: [FileImage, "PDF, for a journal"],
  svg: [FileImage, "SVG, to edit"],
  script: [FileCode, "Script that draws it"],
  table: [Table2, "Plotted table"],
  report: [FileText, "Report of the study"],
  bundle: [FileArchive, "All of these"],
} as const;

export function Export() {
  const { session, study, display } = useBench();
  const [isSaving, setSaving] = useState(false);

  /** Fetched first, so that a failure is said in words and never saved as the file. */
  async function save({ role, name }: ServedFile) {
    setSaving(true);
    try {
      finishGestures();
      await session.settled();
      await display.caughtUp();
      const framing = display.framing();
      if (framing.length) await session.apply(framing);
      const url = session.study.value?.downloads.find((file) => file.role === role)?.url;
      if (!url) throw new Error(`There is no longer any ${name} to save.`);
      const href = URL.createObjectURL(await (await get(url)).blob());
      Object.assign(document.createElement("a"), { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (error) {
      session.refuse(error);
    }
    setSaving(false);
  }

  const items = study.downloads.map((file) => {
    const [Icon, label] = KINDS[file.role as keyof typeof KINDS] ?? [FileText, inWords(file.role)];
    return {
      label,
      before: <Icon />,
      after: <span class="muted small">{file.name.slice(file.name.lastIndexOf("."))}</span>,
      onChoose: () => save(file),
    };
  });
  return (
    <Menu class="button primary" items={items}>
      {isSaving ? <Spinner /> : <Download />}
      Export
    </Menu>
  );
}
