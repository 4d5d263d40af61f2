"""The phrases. Words that mean other things elsewhere count only for a microscope's image."""

import re
from collections.abc import Mapping, Sequence
from itertools import product

from ocula.analysis.channels import USUAL_SATURATION
from ocula.language.grammar import Grammar
from ocula.language.lexicon import Lexicon
from ocula.language.scene.amounts import METRES, Amount
from ocula.language.scene.microscopy import fiji
from ocula.language.scene.phrases.numbers import several
from ocula.sources import Field

_WAVELENGTH = re.compile(r"(?<!\d)[3-7]\d\d(?!\d)")
_IMAGED = ("nucleus", "nuclei", "nuclear", "cell", "cells", "object", "objects")
_STAINED = {
    "nuclei": "nuclear channel|nuclear stain|nuclear signal|nuclear marker|nuclear staining",
    "membrane": "membrane marker|cell membranes|plasma membrane",
    "lamin": "lamina|nuclear lamina|nuclear envelope",
    "phalloidin": "actin",
}
"""What a channel shows, by the start of its name."""
_WIDEST = 10
"""Of a line, in pixels; a larger width is the picture's."""
_APART = (
    "side by side", "separately", "individually", "next to each other", "in separate panels",
    "as separate panels", "in its own panel", "in their own panels", "as panels", "split view",
    "as a montage", "in a montage", "channel montage", "split channel view", "split out",
)  # fmt: skip


def add_words(lexicon: Lexicon, fields: Sequence[Field], names: Mapping[str, Field]) -> None:
    """Those that the open data gives a meaning."""
    if any(field.role == "labels" for field in fields):
        lexicon.update("imaged", dict.fromkeys(("regions", "organs", "structures"), True))
    if not (fields[0].grid and fields[0].grid.frame == "image"):
        return
    lexicon.update("imaged", dict.fromkeys(_IMAGED, True))
    lexicon.update("many_channels", {"channels": True})
    lexicon.update("auto_word", dict.fromkeys(("autocontrast", "autoscale"), True))
    lexicon.update("micrograph_word", dict.fromkeys(("display", "contrast", "stretch"), True))
    lexicon.update("automatic", dict.fromkeys(("auto", "automatic", "enhance", "stretch"), True))
    if sum(field.role == "channel" for field in fields) > 1:
        channels = {field.name: field.name for field in fields if field.role == "channel"}
        said = {name: field.name for name, field in names.items() if field.name in channels}
        lexicon.add_names("channel_name", said)
        for name, (dye, words) in product(channels, _STAINED.items()):
            if name.lower().startswith(dye):
                lexicon.update("field_name", dict.fromkeys(words.split("|"), name))
        lexicon.update("channel_word", {"channel": True})
        lexicon.update("field_name", {f"c{at}": name for at, name in enumerate(channels, start=1)})
        lines = [(line, name) for name in channels for line in _WAVELENGTH.findall(name)]
        lexicon.update("wavelength", dict(lines[::-1]))
        lexicon.update("apart_channels", dict.fromkeys(_APART, True))
    if len(series := list(dict.fromkeys(field.series for field in fields))) > 1:
        lexicon.update("image_word", dict.fromkeys(("scene", "series", "position"), True))
        lexicon.add_names("series_name", {name: at + 1 for at, name in enumerate(series) if name})


def add_phrases(grammar: Grammar) -> None:
    _add_channels(grammar)
    _add_contrast(grammar)
    _add_outlines(grammar)
    fiji.add_phrases(grammar)


def _add_channels(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("the_channels", "[all|both] [of] [the|its|my] [<count>] <many_channels>")
    rule("each_channel", "<the_channels> | each|every channel")
    phrase(
        "channels",
        "<the_channels> | [color|multichannel] composite|merge image|view"
        " | merge !(the|them|it|both|all|channels|<field>|<dataset>)",
        cost=1.002,
    )
    phrase(
        "several",
        "show|display|give [me] <the_channels> !(in this|the file | available)",
        lambda **_: several(verb={"does": "show"}, channels={}),
        cost=0.9,
    )
    phrase(
        "split",
        "split|separate|unmerge [up|out] [it] [into|by] [its|individual|separate]"
        " (<the_channels>|channel) | <apart_channels> | (one|a) panel (per | for each) channel"
        " | montage|panel~|gallery of|for <each_channel>"
        " | (single|individual|separate|split) <many_channels> | <many_channels> split|separated",
        cost=0.8,
    )
    phrase("filler", "plus|and|with [the|a|their] merge|merged [panel|image] &<end>", cost=1.5)
    phrase("filler", "additive|additively [blending|blended|blend] | blending [mode] [to] additive")
    phrase(
        "swap_colors", "swap|switch|exchange [the|their] [two] colors|luts [around|round] &<end>"
    )
    phrase(
        "field",
        "<field:wavelength> ([nm] channel | nm | &([in] <color>)) | channel <field:wavelength>",
        cost=0.98,
    )
    phrase("no_channel", "<channel_word> [number] <count> | <word> <channel_word>", cost=3)
    phrase(
        "scene",
        "<image_word> [number|#] <series:count> | <series:ordinal> <image_word>"
        " | [<image_word>] <series:series_name>",
        cost=0.9,
    )
    phrase(
        "annotation",
        "legend|key (naming|of|for|with|listing) (<each_channel> | [the] channel names)"
        " | legend|key (saying|showing) which color|channel is which"
        " | channel legend|key|labels | (label|name) <each_channel> &<end>",
        name="legend",
        cost=0.9,
    )
    phrase(
        "annotation",
        "<length:amount> (bar !(chart|plot) | scale &<pause>)",
        lambda length: {"name": "scalebar", "length": length} if length.unit in METRES else None,
    )


def _add_contrast(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("pixels", "[of] [the] pixels|voxels")
    rule(
        "saturating",
        "[with] saturate~|saturation [<pixels>] [<is>] <saturate:number> [%|percent] [<pixels>]"
        " | [with|at|to] <saturate:number> %|percent [<pixels>] saturated|saturation [pixels]",
    )
    rule("contrast_word", "contrast|levels | b and|/ c | brightness [and|/] contrast")
    rule(
        "stretching",
        "<automatic> [adjust|set] [the] (<contrast_word> | histogram|brightness &<end>)",
    )
    phrase("saturate", "[(<stretching>|autocontrast) [,|'(']] <saturating> [')']", cost=0.9)
    phrase(
        "saturate",
        "<stretching>|<auto_word> | <contrast_word> [:] &auto <automatic> &<end>",
        saturate=USUAL_SATURATION,
        cost=0.95,
    )
    phrase("gamma", "[with] [a|the] gamma [correction|value] [<is>] <gamma:number>")
    phrase("gamma", "<gamma:number> gamma", cost=1.1)
    phrase("gamma", "reset|remove|no [the] gamma [correction] | gamma off", gamma=1.0, cost=0.9)
    phrase(
        "several",
        "reset [the] <field:channel_name> (<contrast_word>|<limits>)"
        " [[back] to [the|its] full|whole range]",
        lambda field, **_: several(field={"field": field}, auto_range={}),
        cost=0.9,
    )
    rule("share_rank", "<n:ordinal> | <n:number> [th|st|nd|rd|%]", _percentile)
    phrase(
        "color_range",
        "<micrograph_word> [<limits>] [from|to|at|between] [the] <low:share_rank>"
        " [-|to|and] [the] <high:share_rank> percentile~",
        cost=0.9,
    )
    phrase("color_range", "setminandmax '(' <low:amount> , <high:amount> ')'")


def _percentile(n: float) -> Amount | None:
    return Amount(n / 100, of="rank") if 0 <= n <= 100 else None


def _add_outlines(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("segmented", "label~|segmentation~|mask~|roi~ | label image|map | segmentation mask~")
    rule("rim", "outline~|boundary|boundaries|border~|contour~|edges")
    rule("each_of", "[all] [of] [the|each|every|my] [segmented|labeled]")
    rule("outlined", "<each_of> (<segmented>|<dataset>|<imaged>)")
    rule("size_end", "largest|biggest|smallest")
    phrase(
        "several",
        "(outline | draw|trace around) [only|just]"
        " &(<outlined> | <each_of> [<count>] (<size_end>|<label>))"
        " | (delineate|trace|contour) &(<each_of> <segmented>)",
        lambda **_: several(verb={"does": "add"}, outlines={}),
        cost=0.85,
    )
    phrase(
        "outlines",
        "outlines|outlined [of|around|from] | rois | <segmented> [overlay as] <rim> [overlay]"
        " | <imaged> outlines|boundaries|borders | [as] outline only | as [an] outline"
        " | <rim> of|around|for|from &(<each_of> (<segmented>|<imaged>))"
        " | [only|just] <rim> [only] [,] (not | instead of | rather than) filled|solid",
        cost=0.85,
    )
    phrase(
        "resize",
        "<n:number> px|pixel~ wide|thick &<end>"
        " | line width|thickness [<is>] <n:number> [px|pixel~]",
        lambda n: {"sign": 1, "of": "width", "pixels": n} if 0 < n <= _WIDEST else None,
        cost=0.9,
    )
    phrase("outlines", "fill|filled [in] &(<each_of> <segmented>|outlines)", filled=True)
    phrase("outlines", "fill them [in] &(instead|<end>)", filled=True, cost=1.1)
    phrase("outlines", "no|without fill|filling | unfilled|hollow", cost=1.5)
    phrase(
        "several",
        "<source:dataset> as [the|a|my] <segmented> [layer|image]",
        lambda source: several(dataset={"source": source}, over={}, thing={"kind": "labels"}),
    )
    phrase("filler", "a different color (for|per) [each|every] <imaged>", cost=0.9)
    for end, side in (("low", "<above>|bigger|larger"), ("high", "<below>|smaller")):
        phrase(
            "labels",
            f"(anything|everything|those|labels|<imaged>) [that is|are] ({side}) [than]"
            " <n:number> voxels|pixels|px",
            lambda n, end, **_: {"voxels": {end: n}},
            end=end,
        )
