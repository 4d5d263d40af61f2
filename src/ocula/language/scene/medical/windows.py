"""Which layers a window is for, and changes to one of its two numbers."""

import re

from ocula.analysis.coloring import color_range
from ocula.analysis.stacks import stacks_of
from ocula.language.scene.amounts import Amount
from ocula.language.scene.clauses import Clause
from ocula.language.scene.looks import adjusted, relative
from ocula.language.scene.reading import Reading, ids
from ocula.language.scene.references import find, missing
from ocula.state.layers import Layer

_STEP = 1.5
"""How many times wider "wider" is."""
_POINTING = ("thing", "dataset", "field", "named", "colored", "rank", "all", "channels")


def read(reading: Reading, clause: Clause) -> None:
    _read_short_forms(reading, clause)
    part = next(iter(clause.attributes & {"window_width", "window_level"}), None)
    if not (part or clause.has("window")):
        return
    clause.attribute("color_range")
    is_pointed = clause.has(*_POINTING)
    if not (is_pointed or reading.drawn.layers or part):
        clause.put(clause.all("window")[0], "thing", kind="slice")
    elif not is_pointed and (scans := _scans(reading)):
        reading.focus_on(ids(scans))
    if part:
        _adjust(reading, clause, part)


def _scans(reading: Reading) -> list[Layer]:
    """Every slice of the scan that is being looked at, and not what lies over it."""
    scene = reading.scene
    stacks = [stack for stack in stacks_of(scene, reading.workspace) if stack[0].visible]
    meant = [stack for stack in stacks if set(ids(stack)) & set(scene.focus)] or stacks
    if not meant or reading.block_of(meant[-1][0]).field.role == "channel":
        return []
    return [stack[0] for stack in stacks if stack[0].data == meant[-1][0].data]


def _read_short_forms(reading: Reading, clause: Clause) -> None:
    """Of a slice that has a window, "the level" and "wider" can only be the window's."""
    scans = _scans(reading) if clause.has("attribute", "resize") else []
    if not scans or any(one.kind != "slice" for one in reading.scene.shown) or clause.has("thing"):
        return
    for phrase in clause.all("attribute") if scans[0].color_range else ():
        if said := re.fullmatch(r"level|width", phrase.text.lower()):
            clause.recast(phrase, "attribute", name=f"window_{said[0]}")
    for phrase in clause.all("resize"):
        if re.search("wide|narrow", phrase.text.lower()) and "factor" not in phrase.slots:
            clause.recast(phrase, "attribute", name="window_width")
            clause.put(phrase, "shift", sign=phrase["sign"], degree=phrase.get("degree", 1))


def _adjust(reading: Reading, clause: Clause, part: str) -> None:
    layers = find(reading, clause.trial())
    if not layers:
        raise missing(reading, clause)
    low, high = color_range(layers[0], reading.workspace.load(reading.scene, layers[0].coloring))
    width, level = high - low, (low + high) / 2
    said = clause.attribute(part)
    assert said

    def read(amount: Amount, now: float | None = None) -> float:
        return amount.number if now is None else relative(amount, now)

    if part == "window_level":
        level = adjusted(clause, level, width / 10, read, "level")
    elif clause.has("values") or (clause.verb and "factor" in clause.verb.slots):
        width = adjusted(clause, width, 0, read, "width")
    else:
        width *= _STEP ** adjusted(clause, 0, 1, read, "width")
    clause.do("change")
    clause.put(said, "window", window=(float(f"{width:.5g}"), float(f"{level:.6g}")))
