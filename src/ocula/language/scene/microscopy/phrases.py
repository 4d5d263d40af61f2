"""The phrases. Words that mean other things elsewhere count only for a microscope's image."""

from collections.abc import Mapping, Sequence
from typing import Any

from ocula.analysis.channels import USUAL_SATURATION
from ocula.language.grammar import Grammar
from ocula.language.lexicon import Lexicon
from ocula.language.scene.phrases.numbers import several
from ocula.sources import Field

_IMAGED = ("nucleus", "nuclei", "nuclear", "cell", "cells", "object", "objects")
_APART = (
    "side by side", "separately", "individually", "next to each other", "in separate panels",
    "as separate panels", "in its own panel", "in their own panels", "as panels", "split view",
    "as a montage", "in a montage", "channel montage", "split channel view", "split out",
)  # fmt: skip


def add_words(lexicon: Lexicon, fields: Sequence[Field], names: Mapping[str, Field]) -> None:
    """Those that the open data gives a meaning."""
    if not (fields[0].grid and fields[0].grid.frame == "image"):
        return
    lexicon.update("imaged", dict.fromkeys(_IMAGED, True))
    lexicon.update("automatic", dict.fromkeys(("auto", "automatic", "enhance", "stretch"), True))
    if sum(field.role == "channel" for field in fields) > 1:
        channels = {field.name: field.name for field in fields if field.role == "channel"}
        said = {name: field.name for name, field in names.items() if field.name in channels}
        lexicon.add_names("channel_name", said)
        lexicon.update("many_channels", {"channels": True})
        lexicon.update("apart_channels", dict.fromkeys(_APART, True))
    if len(series := list(dict.fromkeys(field.series for field in fields))) > 1:
        lexicon.update("image_word", dict.fromkeys(("scene", "series", "position"), True))
        lexicon.add_names("series_name", {name: at + 1 for at, name in enumerate(series) if name})


def add_phrases(grammar: Grammar) -> None:
    _add_channels(grammar)
    _add_contrast(grammar)
    _add_outlines(grammar)


def _add_channels(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("the_channels", "[all|both] [of] [the|its|my] [two|three|four|<count>] <many_channels>")
    phrase(
        "channels", "<the_channels> | [color|multichannel] (composite|merge) image|view", cost=1.001
    )
    phrase(
        "several",
        "show|display|give [me] <the_channels> !(in this|the file | available)",
        _shown,
        cost=0.9,
    )
    phrase(
        "channels", "&(merge !(the|them|it|both|all|channels|<field>|<dataset>)) merge", cost=1.002
    )
    phrase(
        "split",
        "(split|separate|unmerge) [up|out] [it] [into|by] [its|individual|separate] (<the_channels>|channel)"
        " | <apart_channels> | (montage|panel~|gallery) (of|for) (<the_channels> | each|every channel)"
        " | (one|a) panel (per | for each) channel",
        cost=0.8,
    )
    phrase(
        "filler",
        "(plus|and|with) [the|a|their] merge|merged|composite [panel|image] &<end>",
        cost=1.5,
    )
    phrase("filler", "additive|additively [blending|blended|blend] | blending [mode] [to] additive")
    phrase(
        "scene",
        "<image_word> [number|#] <series:count> | <series:ordinal> <image_word>"
        " | [<image_word>] <series:series_name>",
        cost=0.9,
    )


def _shown(**_: Any) -> dict[str, Any]:
    return several(verb={"does": "show"}, channels={})


def _add_contrast(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("saturated_share", "<saturate:number> [%|percent]")
    rule("pixels", "[of] [the] pixels|voxels")
    rule(
        "saturating",
        "[with] (saturat~|saturate~|saturation) [<pixels>] [<is>] <saturated_share> [<pixels>]"
        " | [with|at|to] <saturate:number> %|percent [<pixels>] (saturated|saturation) [pixels]",
    )
    rule(
        "stretching",
        "<automatic> [adjust|set] [the] (contrast|levels | b and c | b / c | brightness [and|/] contrast"
        " | histogram &<end>) | <automatic> [the] brightness &<end>",
    )
    phrase("saturate", "[(<stretching>|autocontrast) [,|'(']] <saturating> [')']", cost=0.9)
    phrase("saturate", "<stretching>", saturate=USUAL_SATURATION, cost=0.95)
    phrase(
        "gamma",
        "[with] [a|the] gamma [correction|value] [<is>] <gamma:number> | <gamma:number> gamma",
    )
    phrase("gamma", "(reset|remove|no) [the] gamma [correction] | gamma off", gamma=1.0, cost=0.9)


def _add_outlines(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("segmented", "label~|segmentation~|mask~|roi~ | label image|map | segmentation mask~")
    rule("rim", "outline~|boundary|boundaries|border~|contour~|edges")
    rule("each_of", "[all] [of] [the|each|every|my] [segmented|labeled]")
    rule("outlined", "<each_of> (<segmented>|<dataset>|<imaged>)")
    rule("size_end", "largest|biggest|smallest")
    phrase(
        "several",
        "(outline | draw|trace around) &(<outlined> | <each_of> [<count>] (<size_end>|<label>))"
        " | (delineate|trace|contour) &(<each_of> <segmented>)",
        lambda **_: several(verb={"does": "add"}, outlines={}),
        cost=0.85,
    )
    phrase(
        "outlines",
        "outlines|outlined | <segmented> (<rim> | overlay as <rim>) [overlay]"
        " | <imaged> (outlines|boundaries|borders) | [as] outline only"
        " | <rim> (of|around|for|from) &(<each_of> (<segmented>|<imaged>)) | outlines of|around|from"
        " | as [an] outline",
        cost=0.85,
    )
    phrase("outlines", "(fill [in] | filled [in]) &(<each_of> <segmented>|outlines)", filled=True)
    phrase("several", "fill them|it in", _filled)


def _filled() -> dict[str, Any]:
    return several(it={"is_plural": True}, outlines={"filled": True})
