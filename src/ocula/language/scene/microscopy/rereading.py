"""Words whose meaning for a microscopist lies in the rest of the request."""

import re
from dataclasses import replace
from itertools import groupby, pairwise

from ocula.analysis.channels import channels_of, is_micrograph
from ocula.analysis.workspace import Workspace
from ocula.language.grammar import Phrase
from ocula.language.scene.amounts import METRES, Amount
from ocula.language.scene.datasets import is_segmentation
from ocula.language.scene.gathering import unpacked
from ocula.state.scene import Scene

_RIM = re.compile(
    r"(?i)(as |with |the |their |its )*"
    r"(outlines?|contours?|borders?|boundar(y|ies)|edges|trace|find_boundaries)( of| around)?"
)
_OF_LABELS = re.compile(r"(?i)(the )?(objects?|cells?|nucle(i|us|ar)|labels?|masks?|regions?)")
_STEP = re.compile(r"(?i)(z[- ]?)?(steps?|increments?)")
_MOST_LISTED = 50
_IDLE = ("filler", "the", "a", "remark")
_IMAGES = ("thing", "projected", "place", "axes", "lightbox", "three_planes")
_OF_OTHER_DATA = {"flatten": "unknown", "filtering": "treatment"}
_SAFE = ("#ff00ff", "#00ff00")
"""Two colours that everyone can tell apart, and whose sum is white."""


def reread(phrases: list[Phrase], scene: Scene, workspace: Workspace) -> list[Phrase]:
    block = workspace.load(scene, scene.chosen)
    if block.grid is None or block.grid.frame == "geographic" or not block.is_scan:
        return [replace(p, kind=_OF_OTHER_DATA.get(p.kind, p.kind)) for p in phrases]
    phrases = _calibrating(_as_outlines(phrases, scene))
    phrases = [_in_company(phrase, phrases) for phrase in phrases]
    phrases = _along_a_row(phrases)
    if block.grid.frame != "image" or not is_micrograph(block):
        return phrases
    description = workspace.describe(scene, scene.chosen.source)
    channels = {field.name for field in channels_of(description, block.field)}
    phrases = [one for phrase in phrases for one in _of_channels(phrase, channels, scene)]
    named = [p for p in phrases if p.kind == "field" and p.get("field") in channels]
    phrases = _with_one_merge(_as_tints(phrases, len(channels)), named)
    return _as_one_picture(_channels_first(phrases, named), named)


def _in_company(phrase: Phrase, phrases: list[Phrase]) -> Phrase:
    """Words that would otherwise restyle or move the image itself."""
    others = [one for one in phrases if one is not phrase and one.kind not in (*_IDLE, "and")]
    kinds = {one.kind for one in others}
    if phrase.kind == "filtering":
        return replace(phrase, kind="treatment")
    if phrase.kind == "color" and [one.get("name") for one in others] == ["scalebar"]:
        return replace(phrase, kind="beyond", slots={"what": "colour the scale bar"})
    if phrase.get("style") == "edges" and {"dataset", "over"} <= kinds and "thing" not in kinds:
        return replace(phrase, kind="beyond", slots={"what": "find the edges in a scan"})
    width = re.fullmatch(r"([1-9]) ?(px|pixels?)", phrase.text, re.IGNORECASE)
    if phrase.kind == "values" and width and "outlines" in kinds:
        return replace(phrase, kind="resize", slots={"sign": 1, "pixels": int(width[1])})
    return phrase


def _calibrating(phrases: list[Phrase]) -> list[Phrase]:
    """Beside one spacing, "z is 0.3 µm" and "0.3 µm steps" give another."""
    kinds = {phrase.kind for phrase in phrases}
    if "spacing" not in kinds or "thing" in kinds:
        return phrases
    found: list[Phrase] = []
    for phrase, after in zip(phrases, [*phrases[1:], phrases[0]], strict=True):
        amount, *others = phrase.get("amounts", [Amount(0)])
        is_step = phrase.kind == "values" and _STEP.fullmatch(after.text)
        is_size = amount.unit in METRES and not (others or re.match("(?i)at|to", phrase.text))
        if is_size and (is_step or (phrase.kind == "place" and "axis" in phrase.slots)):
            size = {phrase.get("axis", "z"): amount.number, "units": amount.unit}
            phrase = replace(phrase, kind="spacing", slots=size)
        if not (found and found[-1].kind == "spacing" and _STEP.fullmatch(phrase.text)):
            found.append(phrase)
    return found


def _along_a_row(phrases: list[Phrase]) -> list[Phrase]:
    """The values along a row are a line scan, and no slice."""
    rows = [p for p in phrases if re.match("(?i)(along|across|down) (row|column)", p.text)]
    if not rows or any(phrase.kind == "profile" for phrase in phrases):
        return phrases
    return [replace(rows[0], kind="profile", slots={}), *phrases]


def _of_channels(phrase: Phrase, channels: set[str], scene: Scene) -> list[Phrase]:
    """Where a channel is called nuclei, "nuclei 100-2500" is its range and no list of labels."""
    name = next((one for one in channels if phrase.text.lower().startswith(one.lower())), None)
    if phrase.kind == "labels" and name and len(phrase.get("numbers", [()])[0]) > _MOST_LISTED:
        low, *_, high = map(Amount, phrase["numbers"][0])
        ends = replace(phrase, kind="color_range", slots={"low": low, "high": high})
        return [replace(phrase, kind="field", slots={"field": name}), ends]
    if phrase.text.lower() == "both" and len(channels) == 2 and not scene.layers:
        return [replace(phrase, kind="channels", slots={})]
    return [phrase]


def _channels_first(phrases: list[Phrase], named: list[Phrase]) -> list[Phrase]:
    """In "MIP, DAPI blue, GFP green" and "DAPI blue, GFP green, XZ", the view is of both."""
    if len({phrase["field"] for phrase in named}) < 2:
        return phrases
    runs = groupby(phrases, lambda phrase: phrase.kind in ("and", "stop"))
    parts = [list(run) for is_joint, run in runs if not is_joint]
    views = [part for part in parts if any(p.kind in _IMAGES for p in unpacked(part))]
    tinted = [part for part in parts if any(phrase in named for phrase in part)]
    is_plain = all(any(p.kind == "color" for p in part) and part not in views for part in tinted)
    is_flat = all(p.get("kind", "slice") in ("slice", "volume") for p in phrases)
    if not (views and is_plain and is_flat) or any(p.kind == "split" for p in phrases):
        return phrases
    stop, comma = (replace(phrases[0], kind=kind, text=",", slots={}) for kind in ("stop", "and"))
    found = [p for part in tinted for p in (*part, stop)]
    for part in (part for part in parts if part not in tinted):
        found += [*(p for p in part if p.text != "merge"), comma]
    return found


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
    if len({phrase["field"] for phrase in named}) < 2 or "question" in kinds:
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
