"""Writes commands.md, beside this file, from the commands' own help."""

from collections.abc import Iterator
from enum import EnumType
from pathlib import Path
from typing import Any

import typer

from ocula.cli.commands import app

PAGE = Path(__file__).with_suffix(".md")
INTRODUCTION = """# Commands

[Usage](usage.md) has what they share: sources, exit statuses and the JSON. `ocula --version` prints
the version, and `python docs/commands.py` writes this page."""
_SHARED_BY = 3
"""An option that this many commands have is described once."""


def commands(group: Any, name: str) -> Iterator[tuple[str, Any]]:
    for own, command in sorted(group.commands.items()):
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} {own}")
        else:
            yield f"{name} {own}", command


def is_option(parameter: Any) -> bool:
    return parameter.param_type_name == "option"


def typed(parameter: Any) -> str:
    if not is_option(parameter):
        name = parameter.metavar or parameter.name.upper() + "..." * (parameter.nargs < 0)
        return name if parameter.required else f"[{name}]"
    flags = ", ".join([*parameter.opts, *parameter.secondary_opts])
    kind = parameter.type_descriptor.annotation
    value = "|".join(one.value for one in kind) if isinstance(kind, EnumType) else "VALUE"
    return flags if parameter.is_flag else f"{flags} {parameter.metavar or value}"


def row(parameter: Any) -> str:
    has_default = parameter.default and not getattr(parameter, "is_flag", False)
    default = f" By default, {parameter.default}." if has_default else ""
    cells = f"`{typed(parameter)}`", f"{parameter.help or ''}{default}".strip()
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def table(rows: list[str]) -> list[str]:
    return ["\n".join(["| Give | Meaning |", "|---|---|", *rows])] * bool(rows)


def page() -> str:
    found = dict(commands(typer.main.get_command(app), "ocula"))
    rows = [row(one) for command in found.values() for one in command.params if is_option(one)]
    shared = sorted({one for one in rows if rows.count(one) >= _SHARED_BY})
    parts = [INTRODUCTION]
    for name, command in found.items():
        arguments = [typed(one) for one in command.params if not is_option(one)]
        common = [f"`{one.opts[0]}`" for one in command.params if row(one) in shared]
        parts += [f"## {name}", f"`{' '.join([name, *arguments])}`", " ".join(command.help.split())]
        parts += table([row(one) for one in command.params if one.help and row(one) not in shared])
        parts += [f"[Shared options](#shared-options): {', '.join(common)}."] * bool(common)
    return "\n\n".join([*parts, "## Shared options", *table(shared)]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
