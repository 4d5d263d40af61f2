"""Writes actions.md, beside this file, from the definitions of the actions."""

import re
from pathlib import Path

from ocula import actions
from ocula.actions import reference
from ocula.actions.reference import groups

PAGE = Path(__file__).with_suffix(".md")
INTRODUCTION = """# Actions

Words become these actions, and `study.apply(ocula.actions.Zoom(factor=2))` takes them directly.
In JSON an action's name is in snake case. A parameter that is left out keeps its present value or
follows from the data. `python docs/actions.py` writes this page.
"""
FAMILIES = {"State": "On scenes and figures", "Scene": "On scenes", "Figure": "On figures"}


def own_parameters(definition: type) -> list[str]:
    """One line for each that this class declares, with the text under it."""
    lines = []
    for one in reference.own_parameters(definition):
        kind = one.annotation.removesuffix(" | None")
        kind = re.sub(r"Literal\[(.*?)\]", lambda found: found[1].replace(",", " |"), kind)
        needed = " (required)" * definition.model_fields[one.name].is_required()
        lines.append(f"- `{one.name}: {kind}`{needed} {one.note}".rstrip())
    return lines


def entry(definition: type) -> str:
    examples = "; ".join(f"`{example}`" for example in definition.examples)
    summary = reference.summary(definition)
    links = [f"[{base.__name__}](#{base.__name__.lower()})" for base in groups(definition)]
    shared = [f"- Also those of {', '.join(links)}."] * bool(links)
    parameters = "\n".join(own_parameters(definition) + shared)
    return f"### {definition.__name__}\n\n{summary} Say: {examples}.\n\n{parameters}".rstrip()


def page() -> str:
    definitions = [getattr(actions, name) for name in actions.__all__]
    parts = [INTRODUCTION.rstrip()]
    for family, heading in FAMILIES.items():
        members = (one for one in definitions if one.applies_to.__name__ == family)
        parts += [f"## {heading}", *map(entry, members)]
    shared = {base for one in definitions for base in groups(one)} - {*definitions}
    parts.append("## Shared parameters")
    for base in sorted(shared, key=lambda base: base.__name__):
        parts += [f"### {base.__name__}", "\n".join(own_parameters(base))]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
