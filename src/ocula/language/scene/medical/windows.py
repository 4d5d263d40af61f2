"""Which layers a window is for, and changes to one of its two numbers."""

import re
from dataclasses import replace

from ocula.actions.medical import GetWindow
from ocula.actions.scene.aligning import frame_of
from ocula.analysis.coloring import color_range
from ocula.analysis.stacks import stacks_of
from ocula.analysis.windows import WINDOWS
from ocula.analysis.workspace import Workspace
from ocula.language.grammar import Phrase
from ocula.language.scene.amounts import Amount
from ocula.language.scene.clauses import Clause
from ocula.language.scene.gathering import unpacked
from ocula.language.scene.looks import adjusted, relative
from ocula.language.scene.medical.phrases import so_wide
from ocula.language.scene.reading import Reading, ids
from ocula.language.scene.references import find, missing
from ocula.state.layers import Layer
from ocula.state.scene import Scene

_AIR = -900
_OF_SLICES = ("axes", "lightbox", "columns", "numbered", "three_planes", "projected", "thickness")
_STEP = 1.5
"""How many times wider "wider" is."""
_POINTING = ("thing", "dataset", "field", "named", "colored", "rank", "all", "channels")


def gathered(phrases: list[Phrase], scene: Scene, workspace: Workspace) -> list[Phrase]:
    """Of a CT's slices, a tissue's name alone is a window: "soft tissue, coronal"."""
    said = [phrase for phrase in phrases if phrase.kind == "window"]
    if [isinstance(phrase["window"], str) for phrase in said] == [True, False]:
        # In "lung window (W1400 L-500)", the numbers say what the name means.
        phrases = [phrase for phrase in phrases if phrase is not said[0]]
    is_read = bool(scene.shown) and all(
        one.kind == "slice" and one.color_range for one in scene.shown
    )
    if is_read and any(p.kind == "size" for p in phrases) and _is_ct(scene, workspace):
        phrases = list(map(_as_width, phrases))
    told = [p for p in unpacked(phrases) if p.kind not in ("filler", "and", "stop")]
    kinds = {p.kind for p in told if p.get("does") != "switch" and p.get("kind") != "slice"}
    tissues = [p for p in phrases if p.kind in ("material", "whole")]
    if scene.data is None or len(tissues) != 1 or kinds - {tissues[0].kind, *_OF_SLICES}:
        return phrases
    tissue, at = tissues[0], phrases.index(tissues[0])
    name = next((n for n in WINDOWS if tissue.text.lower() in (n, f"{n}s")), None)
    is_apart = all(p.kind == "and" for p in phrases[max(at - 1, 0) : at] + phrases[at + 1 :][:1])
    is_asked = (is_read or "axes" in kinds) and (is_apart or kinds <= {"material", "axes"})
    if name and is_asked and _is_ct(scene, workspace):
        window = replace(tissue, kind="window", slots={"window": name})
        return [window if phrase is tissue else phrase for phrase in phrases]
    return phrases


def _is_ct(scene: Scene, workspace: Workspace) -> bool:
    block = workspace.load(scene, scene.chosen)
    return block.field.units == "HU" or bool(frame_of(block) and block.summary.min < _AIR)


def _as_width(phrase: Phrase) -> Phrase:
    """With no unit, "width 100" is the window's and not the picture's."""
    if phrase.kind != "size" or not re.fullmatch(r"(?i)width\D{0,5}\d+", phrase.text):
        return phrase
    return replace(phrase, kind="several", slots=so_wide(Amount(phrase["width"])))


def answer(reading: Reading, clause: Clause) -> None:
    clause.take_all("window_question")
    layers = find(reading, clause) if clause.left else _scans(reading)
    reading.apply(GetWindow(layers=ids(layers) or None))


def read(reading: Reading, clause: Clause) -> None:
    _read_short_forms(reading, clause)
    if any("interpolate" in p.slots for p in clause.all("sampling")) and not clause.has(*_POINTING):
        slices = [one for one in reading.scene.shown if one.kind == "slice"]
        reading.focus_on(one.id for one in slices if not reading.block_of(one).is_labels)
    part = next(iter(clause.attributes & {"window_width", "window_level"}), None)
    if not (part or clause.has("window")):
        return
    if part and clause.does == "keep" and not clause.has("values"):
        clause.attribute(part)
        clause.take_all("unchanged")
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
