import { Check, Copy } from "lucide-preact";
import { useState } from "preact/hooks";
import { IconButton } from "./IconButton";

/** What R and Python have in common: comments and strings. */
const TOKEN = /(#.*|"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')/;

export function Code({ label, code }: { label: string; code: string }) {
  const [copied, setCopied] = useState<string>();
  const copy = () => navigator.clipboard.writeText(code).then(() => setCopied(code));
  return (
    <div class="code">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it */}
      <section aria-label={label} tabIndex={0}>
        <pre>
          {code.split(TOKEN).map((part, place) => (
            <span key={place} class={place % 2 ? (part[0] === "#" ? "muted" : "string") : ""}>
              {part}
            </span>
          ))}
        </pre>
      </section>
      <IconButton compact icon={copied === code ? Check : Copy} label="Copy" onClick={copy} />
    </div>
  );
}
