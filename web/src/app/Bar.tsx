import { Moon, Sun } from "lucide-preact";
import type { ComponentChildren } from "preact";
import mark from "../mark.svg";
import { IconButton } from "../ui/IconButton";
import { ModelButton } from "./Model";
import { linkTo } from "./route";
import { switchTheme, theme } from "./theme";

interface Props {
  /** Without what needs the server. */
  isPlain?: boolean;
  children?: ComponentChildren;
  last?: ComponentChildren;
}

export function Bar({ isPlain, children, last }: Props) {
  const isDark = theme.value === "dark";
  return (
    <header class="bar">
      <a class="brand" title="Open other data" {...linkTo(null)}>
        <img src={mark} alt="" width={20} height={20} />
        Ocula
      </a>
      {children ?? <span class="grow" />}
      {!isPlain && <ModelButton />}
      <IconButton
        icon={isDark ? Sun : Moon}
        label={isDark ? "Light theme" : "Dark theme"}
        onClick={switchTheme}
      />
      {last}
    </header>
  );
}
