"""One scan over another: what lies beneath, and the threshold of what lies on top."""

import re
from dataclasses import replace
from itertools import dropwhile, pairwise, takewhile

from ocula.actions import scene as actions
from ocula.actions.scene.aligning import frame_of
from ocula.analysis.stacks import stacks_of
from ocula.analysis.viewpoint import ANATOMICAL_PLANES, slice_plane, vector
from ocula.analysis.workspace import Workspace
from ocula.engine.draft import Unclear
from ocula.language.grammar import Phrase
from ocula.language.scene import layering
from ocula.language.scene.adding import add
from ocula.language.scene.clauses import Clause
from ocula.language.scene.looks import adjusted, relative
from ocula.language.scene.ranges import closed_range
from ocula.language.scene.reading import Reading, ids, only_source
from ocula.state.layers import Slice
from ocula.state.scene import Scene

_LAYING = re.compile("overla|superimpos|fus|resampl", re.IGNORECASE)
_INTRODUCING = {
    "dataset", "subject", "filler", "remark", "stop", "and", "the", "a", "another", "also", "rank",
    "verb",
}  # fmt: skip
_LOOKS = ("color", "colormap", "opacity", "range", "color_range", "cutoff")


def gathered(phrases: list[Phrase], scene: Scene, workspace: Workspace) -> list[Phrase]:
    """In "overlay A on B in red", A is red; and scans that are set side by side are slices."""
    if any(_LAYING.match(phrase.text) or "thresh" in phrase.text.lower() for phrase in phrases):
        is_fused = len(scene.sources) > 1 or any(phrase.kind == "dataset" for phrase in phrases)
        phrases = list(map(_as_statistic, phrases)) if is_fused else phrases
    named = [at for at, phrase in enumerate(phrases) if phrase.kind == "dataset"]
    kinds = [phrase.kind for phrase in phrases]
    if not named or scene.data is None:
        return phrases
    phrases = _named_earlier(_on_top(phrases), scene)
    named = [at for at, phrase in enumerate(phrases) if phrase.kind == "dataset"]
    is_scan = frame_of(workspace.load(scene, scene.data))
    if "beside" in kinds and is_scan:
        # The scan that is open needs no naming, and "compare" says no more than "beside".
        idle = [p for p in phrases if p.text.lower() in ("compare", "compared", "comparison")]
        phrases = _plane_first([phrase for phrase in phrases if phrase not in idle], scene)
        named = [at for at, phrase in enumerate(phrases) if phrase.kind == "dataset"]
    if "beside" in kinds and is_scan and not {"thing", "axes", "plane_view"} & {*kinds}:
        is_drawn = any(layer.kind == "slice" for layer in scene.shown)
        cut = replace(phrases[named[0]], kind="thing", slots={"kind": "slice"})
        return phrases if is_drawn else [*phrases[: named[0]], cut, *phrases[named[0] :]]
    is_laying = any(_LAYING.match(phrase.text) for phrase in phrases if phrase.kind == "verb")
    if len(named) != 2 or not is_laying:
        return phrases
    are_open = [phrases[at]["source"][0] in scene.sources for at in named]
    if "over" not in kinds[named[0] : named[1]] and are_open != [False, True]:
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


def _plane_first(phrases: list[Phrase], scene: Scene) -> list[Phrase]:
    """In "A and B side by side, axial slice 70", A is cut there before B is set beside it."""
    at = next(at for at, phrase in enumerate(phrases) if phrase.kind == "beside")
    plane = list(dropwhile(lambda p: p.kind in ("and", "stop", "the"), phrases[at + 1 :]))
    others = [
        p for p in phrases[:at] if p.kind == "dataset" and p["source"][0] not in scene.sources
    ]
    kinds = {phrase.kind for phrase in plane} - {"filler", "the", "stop", "over"}
    if len(others) != 1 or not kinds or kinds - {"axes", "thing", "values", "place", "plane_view"}:
        return phrases
    return [*plane, replace(phrases[at], kind="stop"), *others, phrases[at]]


def _on_top(phrases: list[Phrase]) -> list[Phrase]:
    """In "B on top, in red", nothing is named for it to lie on, and yet it is added."""
    found = phrases[:1]
    for before, phrase, after in zip(
        phrases, phrases[1:], [*phrases[2:], phrases[-1]], strict=False
    ):
        is_top = (before.kind, phrase.kind) == ("dataset", "over") and after.kind in _LOOKS
        found.append(replace(phrase, kind="also") if is_top else phrase)
    return found


def _named_earlier(phrases: list[Phrase], scene: Scene) -> list[Phrase]:
    """In "there is also B; overlay it on this", "it" is B, and this scan stays."""
    others = [p for p in phrases if p.kind == "dataset" and p["source"][0] not in scene.sources]
    if len(others) != 1:
        return phrases
    at = phrases.index(others[0])
    for place, (verb, it) in enumerate(pairwise(phrases[at:]), start=at):
        is_laid = _LAYING.match(verb.text) or any(p.kind == "over" for p in phrases[place:][2:3])
        is_bare = all(p.kind in _INTRODUCING for p in phrases[:place])
        if verb.kind == "verb" and it.kind == "it" and is_laid and is_bare:
            return [verb, others[0], *phrases[place + 2 :]]
    return phrases


def _as_statistic(phrase: Phrase) -> Phrase:
    """Of an overlay, "z > 2.3" is a z score and no place."""
    is_score = phrase.kind == "extent" and re.fullmatch(
        r"z *(>=?|≥|above) *[\d.]+", phrase.text, re.I
    )
    return replace(phrase, kind="range", slots={"low": phrase["low"]}) if is_score else phrase


def read(reading: Reading, clause: Clause) -> None:
    if reading.scene.data is None:
        return
    if clause.has("swap") and clause.has("dataset", "field") and (old := _overlays(reading)):
        clause.take("swap")
        reading.apply(actions.RemoveLayer(layers=ids(old)))
    _read_share(reading, clause)
    _lay_ground(reading, clause)
    shown = reading.drawn.shown
    if shown and all(layer.kind == "slice" for layer in shown):
        _read_threshold(reading, clause)
        _find_ground(reading, clause)


def _read_share(reading: Reading, clause: Clause) -> None:
    """In "overlay B at 0.4", the number is B's opacity."""
    said = clause.peek("values")
    if said is None or clause.has("thing", "attribute", "axes", "opacity", "field"):
        return
    share, *others = said["amounts"]
    is_share = not (others or share.unit or share.of) and 0 < share.number < 1
    if is_share and _is_scan(reading, clause) and is_laid_over(reading, clause):
        clause.recast(said, "opacity", opacity=share.number)


def put_beneath(reading: Reading, clause: Clause) -> None:
    """The named scan takes the open one's planes, and that one is laid over it."""
    clause.take_all("underlay")
    if not clause.said("dataset", "field"):
        raise Unclear('Say which scan goes beneath: "use T1.nii.gz as the underlay".')
    data, stacks = reading.data(clause), stacks_of(reading.drawn, reading.workspace)
    beneath = reading.block(data).selection
    above = [one.data for stack in stacks for one in stack] or [reading.scene.chosen]
    planes = [
        (plane_name(reading, s[0]), slice_plane(s[0], reading.block_of(s[0]))[0]) for s in stacks
    ]
    if stacks:
        reading.apply(actions.RemoveLayer(layers=ids(one for stack in stacks for one in stack)))
    for plane in [{"axis": axis, "origin": vector(at)} for axis, at in planes] or [{}]:
        reading.apply(actions.AddSlice.model_validate(data | plane))
    for one in dict.fromkeys(one for one in above if one != beneath):
        reading.apply(actions.ShowData(source=one.source, field=one.field))


def plane_name(reading: Reading, layer: Slice) -> str:
    normal = slice_plane(layer, reading.block_of(layer))[1]
    return list(ANATOMICAL_PLANES)[int(abs(normal).argmax())]


def _find_ground(reading: Reading, clause: Clause) -> None:
    """In "overlay it on slice 40" the slice is the scan's own, which the overlay then follows."""
    if not (_is_laying(clause) and is_laid_over(reading, clause)):
        return
    if clause.thing.get("kind", "slice") != "slice" or clause.has("range", "labels"):
        return
    own = [p for p in _take_plane(clause) if p not in clause.borrowed]
    planes = {
        plane_name(reading, stack[0]) for stack in stacks_of(reading.drawn, reading.workspace)
    }
    is_there = all(p.kind == "thing" or {*p.get("axes", [None])} <= planes for p in own)
    if not is_there:
        ground = Clause(own, verb=replace(own[0], kind="verb", slots={"does": "switch"}))
        layering.carry_out(reading, ground)
        clause.taken = [p for p in clause.taken if p not in ground.left]
    clause.phrases = [phrase for phrase in clause.phrases if phrase.kind != "thing"]


def _take_plane(clause: Clause) -> list[Phrase]:
    values = [phrase for phrase in clause.all("values") if phrase["amounts"][0].of != "whole"]
    slices = [phrase for phrase in clause.all("thing") if phrase["kind"] == "slice"]
    own = [*clause.all("axes", "place"), *slices, *values * bool(slices or clause.has("axes"))]
    clause.taken += own
    return own


def _is_laying(clause: Clause) -> bool:
    return clause.said("over") or any(_LAYING.match(phrase.text) for phrase in clause.all("verb"))


def is_laid_over(reading: Reading, clause: Clause) -> bool:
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
    if reading.drawn.layers or not is_planar or not _is_scan(reading, clause):
        return
    if clause.is_base and not clause.has("thing"):
        clause.put(clause.phrases[-1], "thing", kind="slice")
    elif _is_laying(clause) and is_laid_over(reading, clause):
        add(reading, Clause(_take_plane(clause)), "slice")


def _is_scan(reading: Reading, clause: Clause) -> bool:
    """Whether it is about one that is neither a microscope's image nor a flat one."""
    if not (clause.is_base or (_is_laying(clause) and clause.has("dataset", "field"))):
        return False
    block = reading.block()
    is_solid = block.grid and block.grid.frame != "image" and block.flat_axis is None
    return bool(frame_of(block) or (is_solid and block.is_scan and clause.has("dataset")))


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
    is_new, there = is_laid_over(reading, clause), _overlays(reading)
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
    least: float | str
    now = there[0].threshold if there and not is_new else None
    if said is None and words and now is not None and _is_relative(clause):
        step = float(f"{(block.summary.max - now) / 10:.1g}")
        said, least = words[0], round(adjusted(clause, now, step, relative, "threshold"), 9)
    elif said is None and words and (said := _level(clause)):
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
    clause.put(said, "sampling", threshold=least)
    if not is_new:
        clause.taken += clause.all("dataset") + others
        clause.do("change")
        reading.focus_on(ids(there))


def _is_relative(clause: Clause) -> bool:
    return clause.has("shift") or bool(
        clause.verb and clause.verb.slots.keys() & {"sign", "factor"}
    )


def _level(clause: Clause) -> Phrase | None:
    levels = [p for p in clause.all("values") if len(p["amounts"]) == 1 and not p["by"]]
    return next(iter(sorted(levels, key=lambda p: p["amounts"][0].of == "whole")), None)
