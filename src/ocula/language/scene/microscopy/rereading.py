"""Words whose meaning for a microscopist lies in the rest of the request."""

import re
from dataclasses import replace

from ocula.analysis.channels import is_micrograph
from ocula.analysis.workspace import Workspace
from ocula.language.grammar import Phrase
from ocula.language.scene.amounts import METRES, Amount
from ocula.language.scene.datasets import is_segmentation
from ocula.language.scene.gathering import unpacked
from ocula.language.scene.microscopy import composites
from ocula.state.scene import Scene

_RIM = re.compile(
    r"(?i)(as |with |the |their |its )*"
    r"(outlines?|contours?|borders?|boundar(y|ies)|edges|trace|ring|circle|find_boundaries)"
    r"( of| around)?"
)
_OF_LABELS = re.compile(
    r"(?i)(the )?(segmented )?(objects?|cells?|nucle(i|us|ar)|labels?|masks?|shapes)"
)
_STEP = re.compile(r"(?i)(z[- ]?)?(steps?|increments?)")
_OF_OTHER_DATA = {"flatten": "unknown", "filtering": "treatment"}


def reread(phrases: list[Phrase], scene: Scene, workspace: Workspace) -> list[Phrase]:
    block = workspace.load(scene, scene.chosen)
    if block.grid is None or block.grid.frame == "geographic" or not block.is_scan:
        return [replace(p, kind=_OF_OTHER_DATA.get(p.kind, p.kind)) for p in phrases]
    phrases = _calibrating(_as_outlines(phrases, scene, block.grid.frame == "image"))
    phrases = [_in_company(phrase, phrases) for phrase in phrases]
    phrases = _with_its_length(_along_a_row(phrases))
    if block.grid.frame != "image" or not is_micrograph(block):
        return phrases
    return composites.reread(phrases, scene, workspace)


def _in_company(phrase: Phrase, phrases: list[Phrase]) -> Phrase:
    """Words that would otherwise restyle or move the image itself."""
    others = [
        one for one in phrases if one is not phrase and one.kind not in (*composites.IDLE, "and")
    ]
    kinds = {one.kind for one in others}
    if phrase.kind == "flatten" and kinds & {"color_by", "map", "warp"}:
        return replace(phrase, kind="unknown")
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


def _with_its_length(phrases: list[Phrase]) -> list[Phrase]:
    """In "a scale bar on this, 10 µm", the length is the bar's."""
    told = [
        p
        for p in phrases
        if p.kind not in (*composites.IDLE, "and", "stop", "over", "it", "verb", "subject")
    ]
    if [p.get("name", p.kind) for p in told] != ["scalebar", "values"] or "length" in told[0].slots:
        return phrases
    (length, *others), bar = told[1]["amounts"], told[0]
    if others or length.unit not in METRES:
        return phrases
    measured = replace(bar, slots=bar.slots | {"length": length})
    return [measured if p is bar else p for p in phrases if p is not told[1]]


def _along_a_row(phrases: list[Phrase]) -> list[Phrase]:
    """The values along a row are a line scan, and no slice."""
    rows = [p for p in phrases if re.match("(?i)(along|across|down) (row|column)", p.text)]
    if not rows or any(phrase.kind == "profile" for phrase in phrases):
        return phrases
    return [replace(rows[0], kind="profile", slots={}), *phrases]


def _as_outlines(phrases: list[Phrase], scene: Scene, is_stack: bool) -> list[Phrase]:
    """Of a file of labels over its image, contours, borders and edges are all outlines."""
    kinds = {phrase.kind for phrase in unpacked(phrases)}
    labels = [p for p in phrases if p.kind == "dataset" and is_segmentation(p["source"][0], scene)]
    if not labels or kinds & {"in_depth", "export", "question"}:
        return phrases
    rims = [p for p in phrases if _RIM.fullmatch(p.text) or p.kind == "outlines"]
    after = dict(zip(map(id, phrases), phrases[1:], strict=False))
    laying = [p for p in phrases if p.kind == "verb" and p.text.lower() == "overlay"]
    is_placed = (
        any(p.kind == "thing" and p["kind"] == "slice" for p in phrases) and "values" in kinds
    )
    if laying and is_placed and not (rims or scene.layers) and is_stack:
        filled = {"filled": True}
        return [replace(p, kind="outlines", slots=filled) if p in laying else p for p in phrases]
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
