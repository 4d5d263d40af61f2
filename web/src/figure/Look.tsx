import { ImagePlus } from "lucide-preact";
import { type Command, command, type Figure } from "../api/types";
import { attach, REFERENCE_TYPES } from "../conversation/reference";
import { useBench } from "../study/bench";
import { FileButton } from "../ui/FileButton";
import { Select } from "../ui/fields";
import { inWords } from "../ui/format";
import { NumberField } from "../ui/NumberField";
import { TextField } from "../ui/TextField";

const THEMES = ["classic", "minimal", "bw", "light", "gray", "dark", "linedraw", "void"] as const;
const LEGENDS = [
  "right",
  "left",
  "top",
  "bottom",
  "top left",
  "top right",
  "bottom left",
  "bottom right",
  "none",
] as const;
const MM_PER_INCH = 25.4;

const named = <T extends string>(names: readonly T[]) =>
  names.map((name) => [name, inWords(name)] as const);

export function Look({ figure }: { figure: Figure }) {
  const bench = useBench();
  const send = (action: Command) => bench.session.apply([action]);
  const { page, theme } = figure;
  const scale = page.unit === "mm" ? 1 : MM_PER_INCH / page.dpi;
  const [width, height] = [page.width * scale, page.height * scale];
  const resize = (size: { width?: number; height?: number }) =>
    send(command("set_size", { width, height, unit: "mm", ...size }));

  return (
    <>
      <TextField
        label="Title"
        value={figure.title ?? ""}
        onCommit={(text) => send(command("set_title", { text }))}
      />
      <Select
        label="Theme"
        value={theme.name ?? "classic"}
        options={THEMES.map(
          (name) => [name, name === "bw" ? "Black and white" : inWords(name)] as const,
        )}
        onChoose={(name) => send(command("set_theme", { name }))}
      />
      <Select
        label="Legend"
        value={theme.legend ?? "right"}
        options={named(LEGENDS)}
        onChoose={(position) => send(command("set_legend", { position }))}
      />
      <div class="field">
        <span>Size (mm)</span>
        <div class="row pair">
          <NumberField label="Width in mm" value={width} onCommit={(to) => resize({ width: to })} />
          ×
          <NumberField
            label="Height in mm"
            value={height}
            onCommit={(to) => resize({ height: to })}
          />
        </div>
      </div>
      <div class="field">
        <span>Text (pt)</span>
        <NumberField
          label="Text size in points"
          value={theme.font_size ?? 10}
          onCommit={(font_size) => send(command("set_theme", { font_size }))}
        />
      </div>
      <FileButton
        class="like"
        accept={REFERENCE_TYPES.join()}
        onChoose={([file]) => file && attach(bench, file)}
      >
        <ImagePlus />
        Drop a figure here to imitate its style
      </FileButton>
    </>
  );
}
