"""Words whose meaning for a microscopist lies in the rest of the request."""

import re
from dataclasses import replace
from itertools import pairwise

from ocula.analysis.channels import channels_of, is_micrograph
from ocula.analysis.workspace import Workspace
from ocula.language.grammar import Phrase
from ocula.language.scene.datasets import is_segmentation
from ocula.language.scene.gathering import unpacked
from ocula.state.scene import Scene

_RIM = re.compile(
    r"(?i)(as |with |the |their |its )*"
    r"(outlines?|contours?|borders?|boundar(y|ies)|edges|trace|find_boundaries)( of| around)?"
)
_OF_LABELS = re.compile(r"(?i)(the )?(objects?|cells?|nucle(i|us|ar)|labels?|masks?|regions?)")
_IDLE = ("filler", "the", "a", "remark")
_IMAGES = ("thing", "projected", "place", "axes", "lightbox", "three_planes")
_SAFE = ("#ff00ff", "#00ff00")
"""Two colours that everyone can tell apart, and whose sum is white."""


def reread(phrases: list[Phrase], scene: Scene, workspace: Workspace) -> list[Phrase]:
    block = workspace.load(scene, scene.chosen)
    if block.grid is None or block.grid.frame == "geographic" or not block.is_scan:
        return [replace(p, kind="unknown") if p.kind == "flatten" else p for p in phrases]
    phrases = _as_outlines(phrases, scene)
    if block.grid.frame != "image" or not is_micrograph(block):
        return phrases
    description = workspace.describe(scene, scene.chosen.source)
    channels = {field.name for field in channels_of(description, block.field)}
    named = [p for p in phrases if p.kind == "field" and p.get("field") in channels]
    phrases = _with_one_merge(_as_tints(phrases, len(channels)), named)
    return _as_one_picture(phrases, named)


def _as_outlines(phrases: list[Phrase], scene: Scene) -> list[Phrase]:
    """Of a file of labels over its image, contours, borders and edges are all outlines."""
    kinds = {phrase.kind for phrase in unpacked(phrases)}
    labels = [p for p in phrases if p.kind == "dataset" and is_segmentation(p["source"][0], scene)]
    if not labels or kinds & {"in_depth", "export", "question"}:
        return phrases
    rims = [p for p in phrases if _RIM.fullmatch(p.text) or p.kind == "outlines"]
    after = dict(zip(map(id, phrases), phrases[1:], strict=False))
    if not rims or any(after.get(id(rim), rim).kind == "values" for rim in rims):
        return phrases
    found = []
    for phrase in phrases:
        if phrase in rims and phrase.kind != "outlines":
            phrase = replace(phrase, kind="outlines", slots={})
        elif phrase.kind not in ("dataset", "field") and _OF_LABELS.fullmatch(phrase.text):
            phrase = replace(phrase, kind="filler", slots={})
        found.append(phrase)
    return found


def _as_tints(phrases: list[Phrase], count: int) -> list[Phrase]:
    """To "false-colour DAPI blue" is to tint it, and to "boost" it is to brighten it."""
    kinds = {phrase.kind for phrase in phrases} - {*_IDLE, "stop", "degree"}
    found = []
    for phrase in phrases:
        said = phrase.text.lower()
        if phrase.kind == "colormap" and "color" in kinds and re.match("false|pseudo", said):
            phrase = replace(phrase, kind="verb", slots={"does": "change"})
        elif phrase.kind == "colormap" and "blind" in said and count == 2 and "channels" in kinds:
            phrase = replace(phrase, kind="color", slots={"colors": _SAFE})
        elif phrase.kind == "verb" and "sign" in phrase.slots and kinds == {"verb", "field"}:
            phrase = replace(phrase, kind="tint", slots={"sign": phrase["sign"]})
        found.append(phrase)
    return found


def _with_one_merge(phrases: list[Phrase], named: list[Phrase]) -> list[Phrase]:
    """Channels that are named one by one are the composite; and a split has its merge already."""
    kinds = [phrase.kind for phrase in phrases]
    if "split" in kinds:
        said = [p for p in phrases if p.kind in ("channels", "verb") and "merg" in p.text.lower()]
        said += [p for p in phrases if p.kind == "channels" and "composite" in p.text.lower()]
        return _without_clauses(phrases, said)
    if len({phrase["field"] for phrase in named}) < 2 or {*kinds} & {*_IMAGES, "question"}:
        return phrases
    if "channels" in kinds and kinds.count("color") > 1:
        phrases = [_merging(p) if p.kind == "channels" else p for p in phrases if p.kind != "a"]
    if [kind for kind in kinds if kind not in (*_IDLE, "verb")] == ["field", "over", "field"]:
        phrases = [replace(p, kind="and") if p.kind == "over" else p for p in phrases]
        return [_merging(phrases[0]), *(p for p in phrases if p.kind != "verb")]
    return phrases


def _merging(said: Phrase) -> Phrase:
    return replace(said, kind="verb", text="merge", slots={"does": "add"})


def _without_clauses(phrases: list[Phrase], said: list[Phrase]) -> list[Phrase]:
    """With the verbs and adverbs that go with them."""
    gone = {phrases.index(phrase) for phrase in said}
    for at in sorted(gone):
        for step in (-1, 1):
            near = at + step
            while 0 <= near < len(phrases) and phrases[near].kind in (*_IDLE, "verb", "also"):
                gone.add(near)
                near += step
    return [phrase for at, phrase in enumerate(phrases) if at not in gone]


def _as_one_picture(phrases: list[Phrase], named: list[Phrase]) -> list[Phrase]:
    """In "show DAPI, slice 100" the slice is all that is wanted of it, and no volume besides."""
    if len({phrase["field"] for phrase in named}) != 1:
        return phrases
    kinds = [next(unpacked([phrase])).kind for phrase in phrases]
    start = phrases.index(named[0])
    end = next((at for at, kind in enumerate(kinds) if kind in _IMAGES), 0)
    between = {*_IDLE, "verb", "only", "and", "stop", "field", "over", "it", "color", "colormap"}
    verbs = {phrase["does"] for phrase in phrases[:end] if phrase.kind == "verb"}
    if end < start or {*kinds[:end]} - between or verbs - {"show", "add", "open", "switch"}:
        return phrases
    if any(
        first.kind == "a" and second.kind == "verb" for first, second in pairwise(phrases[:end])
    ):
        return phrases
    joints = ("and", "stop", "verb", "it")
    rest = [phrase for phrase in phrases[start:end] if phrase.kind not in joints]
    return [*phrases[:start], *rest, *phrases[end:]]
