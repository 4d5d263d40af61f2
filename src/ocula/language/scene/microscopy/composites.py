"""Requests that name channels: which are drawn together, and in what one picture."""

import re
from dataclasses import replace
from itertools import groupby, pairwise

from ocula.analysis.channels import channels_of
from ocula.analysis.workspace import Workspace
from ocula.language.grammar import Phrase
from ocula.language.scene.amounts import Amount
from ocula.language.scene.gathering import unpacked
from ocula.state.scene import Scene

_MOST_LISTED = 50
_IMAGES = ("thing", "projected", "place", "axes", "lightbox", "three_planes")
_SAFE = ("#ff00ff", "#00ff00")
"""Two colours that everyone can tell apart, and whose sum is white."""
IDLE = ("filler", "the", "a", "remark")


def reread(phrases: list[Phrase], scene: Scene, workspace: Workspace) -> list[Phrase]:
    block = workspace.load(scene, scene.chosen)
    description = workspace.describe(scene, scene.chosen.source)
    channels = {field.name for field in channels_of(description, block.field)}
    phrases = [one for phrase in phrases for one in _of_channels(phrase, channels, scene)]
    named = [p for p in phrases if p.kind == "field" and p.get("field") in channels]
    phrases = _with_one_merge(_as_tints(phrases, len(channels)), named)
    phrases = _with_display_range(phrases)
    phrases = _as_a_list(phrases, named, channels)
    named = [phrase for phrase in named if phrase in phrases]
    return _as_one_picture(_channels_first(phrases, named), named)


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


def _with_display_range(phrases: list[Phrase]) -> list[Phrase]:
    """In "MIP, green, 0-2000", the range is the display's, and hides no values."""
    if not any(phrase.get("blend") == "maximum" for phrase in phrases):
        return phrases
    return [
        replace(p, kind="color_range")
        if p.kind == "range" and p.text[0].isdigit() and "high" in p.slots
        else p
        for p in phrases
    ]


def _as_tints(phrases: list[Phrase], count: int) -> list[Phrase]:
    """To "false-colour DAPI blue" is to tint it, and to "boost" it is to brighten it."""
    kinds = {phrase.kind for phrase in phrases} - {*IDLE, "stop", "degree"}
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
    if "channels" in kinds and kinds.count("color") != 1:
        phrases = [_merging(p) if p.kind == "channels" else p for p in phrases if p.kind != "a"]
    if [kind for kind in kinds if kind not in (*IDLE, "verb")] == ["field", "over", "field"]:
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
            while 0 <= near < len(phrases) and phrases[near].kind in (*IDLE, "verb", "also"):
                gone.add(near)
                near += step
    return [phrase for at, phrase in enumerate(phrases) if at not in gone]


def _as_a_list(phrases: list[Phrase], named: list[Phrase], channels: set[str]) -> list[Phrase]:
    """In "DAPI + GFP max projection", the projection is of both."""
    if len({phrase["field"] for phrase in named}) < 2:
        return phrases
    start, end = phrases.index(named[0]), phrases.index(named[-1]) + 1
    rest = [*phrases[:start], *phrases[end:]]
    views = [phrase for phrase in unpacked(rest) if phrase.kind in _IMAGES]
    is_list = all(p in named or p.kind in ("and", "the") for p in phrases[start:end])
    is_plain = not any(p.kind in ("split", "color", "colormap", "color_by", "over") for p in rest)
    is_flat = all(view.get("kind", "slice") in ("slice", "volume") for view in views)
    if not (views and is_list and is_plain and is_flat):
        return phrases
    if {phrase["field"] for phrase in named} == channels:
        return [*phrases[:start], replace(named[0], kind="channels", slots={}), *phrases[end:]]
    return [_merging(named[0]), *phrases[start:end], replace(named[-1], kind="stop"), *rest]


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
    is_told = any(p.get("is_plural") and p.get("kind") == "volume" for p in phrases)
    if not (views and is_plain and is_flat) or is_told or any(p.kind == "split" for p in phrases):
        return phrases
    stop, comma = (replace(phrases[0], kind=kind, text="", slots={}) for kind in ("stop", "and"))
    found = [p for part in tinted for p in (*part, stop)]
    for part in (part for part in parts if part not in tinted):
        found += [*(p for p in part if p.text != "merge"), comma]
    return found


def _as_one_picture(phrases: list[Phrase], named: list[Phrase]) -> list[Phrase]:
    """In "show DAPI, slice 100" the slice is all that is wanted of it, and no volume besides."""
    if len({phrase["field"] for phrase in named}) != 1:
        return phrases
    kinds = [next(unpacked([phrase])).kind for phrase in phrases]
    start = phrases.index(named[0])
    end = next((at for at, kind in enumerate(kinds) if kind in _IMAGES), 0)
    between = {*IDLE, "verb", "only", "and", "stop", "field", "over", "it", "color", "colormap"}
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
