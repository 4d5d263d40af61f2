"""One scan over another: what lies beneath, and the threshold of what lies on top."""

import re
from dataclasses import replace
from itertools import pairwise, takewhile

from ocula.actions import scene as actions
from ocula.actions.scene.aligning import frame_of
from ocula.analysis.stacks import stacks_of
from ocula.analysis.workspace import Workspace
from ocula.language.grammar import Phrase
from ocula.language.scene.adding import add, closed_range
from ocula.language.scene.clauses import Clause
from ocula.language.scene.reading import Reading, ids, only_source
from ocula.state.layers import Slice
from ocula.state.scene import Scene

_LAYING = re.compile("overla|superimpos|fus", re.IGNORECASE)
_LOOKS = ("color", "colormap", "opacity", "range", "color_range", "cutoff")


def gathered(phrases: list[Phrase], scene: Scene, workspace: Workspace) -> list[Phrase]:
    """In "overlay A on B in red", A is red; and scans that are set side by side are slices."""
    named = [at for at, phrase in enumerate(phrases) if phrase.kind == "dataset"]
    kinds = [phrase.kind for phrase in phrases]
    if not named or scene.data is None:
        return phrases
    is_scan = frame_of(workspace.load(scene, scene.data))
    if "beside" in kinds and is_scan and not {"thing", "axes", "plane_view"} & {*kinds}:
        is_drawn = any(layer.kind == "slice" for layer in scene.shown)
        cut = replace(phrases[named[0]], kind="thing", slots={"kind": "slice"})
        return phrases if is_drawn else [*phrases[: named[0]], cut, *phrases[named[0] :]]
    is_laying = any(_LAYING.match(phrase.text) for phrase in phrases if phrase.kind == "verb")
    if len(named) != 2 or not is_laying or "over" not in kinds[named[0] : named[1]]:
        return phrases
    rest = takewhile(lambda p: p.kind not in ("verb", "stop", "annotation"), phrases[named[1] :])
    looks: list[Phrase] = []
    for before, phrase in pairwise(rest):
        is_share = phrase.kind == "values" and phrase["amounts"][0].of == "whole"
        is_level = phrase.kind == "values" and "thresh" in before.text.lower()
        if phrase.kind in _LOOKS or is_share or is_level or "thresh" in phrase.text.lower():
            looks.append(phrase)
    others = [phrase for phrase in phrases if phrase not in looks]
    return [*others[: named[0] + 1], *looks, *others[named[0] + 1 :]]


def read(reading: Reading, clause: Clause) -> None:
    if reading.scene.data is None:
        return
    _lay_ground(reading, clause)
    shown = reading.drawn.shown
    if shown and all(layer.kind == "slice" for layer in shown):
        _read_threshold(reading, clause)


def _is_laid_over(reading: Reading, clause: Clause) -> bool:
    """Whether it names other data, to be drawn with what is there."""
    if not clause.has("dataset", "field") or clause.is_base:
        return False
    if not (clause.does == "add" or clause.said("over")):
        return False
    data = reading.block(reading.data(clause.trial())).selection
    there = [layer.data for layer in reading.drawn.shown] or [reading.scene.chosen]
    return data not in there and (clause.has("dataset") or bool(frame_of(reading.block())))


def _lay_ground(reading: Reading, clause: Clause) -> None:
    """With nothing drawn, scans are fused on an axial slice, and not as two clouds."""
    is_planar = (
        clause.thing.get("kind", "slice") == "slice" or clause.thing.get("word") == "threshold"
    )
    if reading.drawn.layers or not is_planar or not frame_of(reading.block()):
        return
    is_laying = clause.said("over") or any(_LAYING.match(p.text) for p in clause.all("verb"))
    if clause.is_base and clause.has("dataset") and not clause.has("thing"):
        clause.put(clause.all("dataset")[0], "thing", kind="slice")
    elif clause.is_base and not clause.left:
        clause.put(clause.phrases[0], "thing", kind="slice")
    elif is_laying and _is_laid_over(reading, clause):
        if clause.has("axes", "place") or clause.thing.get("kind") == "slice":
            own = clause.take_all("axes", "place", "thing") + [
                p for p in clause.all("values") if p["amounts"][0].of != "whole"
            ]
            clause.taken += own
            add(reading, Clause(own), "slice")
        else:
            reading.apply(actions.AddSlice(axis="axial"))


def _overlays(reading: Reading) -> list[Slice]:
    """Of the one last spoken of, every slice."""
    stacks = stacks_of(reading.scene, reading.workspace)
    over = [one for stack in stacks for one in stack[1:] if one.visible]
    over = [one for one in over if not reading.block_of(one).is_labels]
    over = [one for one in over if reading.block_of(one).field.role != "channel"]
    meant = [one for one in over if one.id in reading.scene.focus] or over
    return [one for one in over if one.data == meant[-1].data]


def _read_threshold(reading: Reading, clause: Clause) -> None:
    """Said of an overlay, "above 3" and "threshold at 3" leave the rest transparent."""
    if not clause.has("range", "cutoff", "thing", "attribute"):
        return
    is_new, there = _is_laid_over(reading, clause), _overlays(reading)
    named = clause.peek("dataset")
    if named and not is_new:
        there = [one for one in there if one.data.source == only_source(named)]
    if not (is_new or there):
        return
    words = [p for p in clause.all("thing", "attribute") if "thresh" in p.text.lower()]
    others = [p for p in clause.all("thing") if p not in words]
    if any(p["kind"] not in ("layer", "slice") for p in others) or clause.has(
        "material", "in_depth"
    ):
        return
    block = reading.block(reading.data(clause.trial())) if is_new else reading.block_of(there[0])
    said = clause.peek("cutoff", "range")
    is_hiding = clause.takes_away or clause.has("opacity", "fade")
    if said is None and words and (said := _level(clause)):
        least = said["amounts"][0].value(block)
    elif said is None and words and (clause.takes_away or clause.take("off")):
        said, least = words[0], "none"
    elif said and "high" not in said.slots and not clause.takes_away:
        ends = Clause()
        ends.put(said, "range", **said.slots)
        least = closed_range(ends, block)["low"]
    elif said and is_new and {"low", "high"} <= said.slots.keys():
        least = said["low"].value(block)
        clause.put(said, "color_range", **said.slots)
    elif said and "low" not in said.slots and is_hiding:
        least = said["high"].value(block)
        clause.taken += [p for p in clause.all("opacity") if p.get("is_vague") or not p["opacity"]]
    else:
        return
    clause.taken += [said, *words, *clause.all("only", "all")]
    clause.put(said, "threshold", threshold=least)
    if not is_new:
        clause.taken += clause.all("dataset") + others
        clause.do("change")
        reading.focus_on(ids(there))


def _level(clause: Clause) -> Phrase | None:
    levels = [p for p in clause.all("values") if len(p["amounts"]) == 1 and not p["by"]]
    return next(iter(sorted(levels, key=lambda p: p["amounts"][0].of == "whole")), None)
