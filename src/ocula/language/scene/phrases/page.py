"""What is drawn around the data, and the picture's proportions."""

from typing import Any

from ocula.actions.scene import SetExaggeration
from ocula.language.grammar import Grammar
from ocula.language.scene.phrases.numbers import several

_ANNOTATIONS = {
    "colorbar": "colorbar~|cbar | color bar~|legend|key | scalar bar",
    "legend": "legend|key | (their | the [organ|label|tissue]) names",
    "scalebar": (
        "scalebar|ruler | scale bar | length|cm|mm scale | a [sense of] scale &(<end>|and|please)"
    ),
    "timestamp": (
        "timestamp~|clock | (stamp|print|write|annotate|label) [it] [with] [the] time|date [step]"
        " | the (hour | time step number) &(<end>|in|on)"
        " | time|date|month stamp|label|annotation|readout|indicator|counter|text"
        " | the [current] [simulation] date|time"
        " !(step~|point|series|to|by|forward|back|range|<number>)"
        " | (which|what) (time [step] | month|date|timestep) (it|this) is"
        " | (stamp|label|mark) (each|every|the) frame~ with its|the|their time~|date~"
    ),
    "axes": (
        "[orientation|coordinate|xyz] axes [widget|indicator|triad|marker] | triad|gizmo|compass"
        " | axis (indicator|triad|widget|arrows|marker)"
        " | [little] (xyz | x [,|/] y [,|/] z)"
        " thing|arrows|marker|indicator|widget|gizmo|axes|triad|directions|orientation"
        " | orientation marker|widget|indicator|arrows|gizmo|triad"
    ),
    "outline": (
        "[bounding|box|domain|data] outline [box] | [wireframe] bounding box | wireframe box | bbox"
        " | (data|domain) bounds &(<end>|and)"
        " | (box|frame|outline|border) [around|round] !(clip~|plot|<pair>|<extent>)"
        " | [bounding] (box|frame|outline|border|cage) (around|round|of|showing|marking|for|at)"
        " [the|its] [<subject>|volume|full|whole] extent~|bounds|limits|boundary|boundaries|edges"
        " | [<subject>|volume] (extent~|bounds) [of the <subject>|volume] as|with a box|outline"
    ),
    "sides": (
        "(side|laterality|anatomical|direction|patient [orientation] | l [/] r | r [/] l"
        " | left [/|and] right) marker~|labels|letters | orientation letters|labels|markers"
        " | (label|mark) [the] (sides | left and right)"
        " | which side [of the <picture>|screen] is"
        " [the] [patient's] left|right|which | [a|the] a|p|s|i|l|r / a|p|s|i|l|r {/ a|p|s|i|l|r}"
        " marker~|labels|letters"
    ),
    "grid": "[coordinate|axes|axis] grid [lines] | gridlines | axis ticks|labels | tick marks",
}
_RATIOS = {"square": 1.0, "widescreen": 16 / 9}


def add_phrases(grammar: Grammar) -> None:
    _add_annotations(grammar)
    _add_exaggeration(grammar)
    _add_proportions(grammar)


def _add_annotations(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    for name, words in _ANNOTATIONS.items():
        rule("annotation", words, name=name)
    phrase("annotation", "[little|small] <annotation> [thing|thingy]", cost=0.99)
    phrase("several", "<annotation> [=|:|?] (no|false|nope|none) &<end>", _switched_off, cost=1.5)
    phrase("several", "<annotation> [=|:|?] (yes|true) &<end>", _switched_on, cost=1.5)
    phrase("backdrop", "<backdrop> [color]", cost=5)
    phrase("heading", "<heading>", cost=5)
    phrase(
        "annotation",
        "(name|label) (them | the organs|tissues|structures) &(<end>|and)",
        name="legend",
        cost=0.9,
    )
    phrase("annotation", "[which|what] which is which | which color is which", name="legend")
    rule(
        "drop",
        "ditch|kill|scrap|bin|nuke|axe|dump|wipe|zap|erase|discard|trash|strip|scratch|skip"
        " | forget [about] | do away with | throw away|out | no need for | no longer need|want",
    )
    phrase("annotate", "<drop> the color scale", colorbar=False)
    phrase(
        "annotate",
        "<drop> [all] [the] annotations|decorations|text|overlays",
        **dict.fromkeys(_ANNOTATIONS, False),
    )
    phrase("title", "(caption [it | the <picture>] [<is>] | headed) <text:free>")
    phrase(
        "title",
        "(label [it | the <picture>] [as] | write | put | [add] [a|the] text [annotation|label]"
        " [reading|saying | that says|reads]) <text:quoted> [<atop>]",
    )
    phrase("title", "<drop> the|that|this caption|<heading>", text="")
    rule(
        "atop",
        "(at|on|across|along|over|above|up) [the] (top [of it | of the <picture>] | it | <picture>)"
        " | above|overhead",
    )
    phrase(
        "title",
        "[add|set|change|put|give|use|with|make|update] [it] [a|the] (<heading>|caption)"
        " {it | [for|of] the|this <picture>|view|scene|visualization|rendering|window | <atop>"
        " | , | - | please | text | with | <is> | that|which"
        " | should|must | say~ | read~ | something like} <text:quoted> [<atop>]",
    )
    phrase(
        "title",
        "(retitle|entitle) [it | the <picture>] [to|as] <text:free>"
        " | make <text:quoted> the <heading>",
    )
    phrase(
        "caption",
        "(put|write|print|show|add|display|include|use|stamp)"
        " (that|this|the (number|value|result|answer|measurement) | the measured <word>"
        " | that [volume|area|mean|count]) (on|in|to|onto|as) the (<picture>|<heading>|view)",
        cost=0.5,
    )
    phrase("size", "single|one column", width=89, unit="mm", cost=1.1)
    phrase("size", "double|two column", width=183, unit="mm", cost=1.1)
    phrase("title", "(put|use|add|write) <text:text> as [the|a] <heading>")
    rule("bar", "scalebar | scale bar | ruler")
    phrase(
        "annotation",
        "<length:amount> [long] <bar> | <bar> [length] [<is>|,] <length:amount> [long]",
        name="scalebar",
    )
    rule("colorbar", "[the] (colorbar | color bar)")
    phrase(
        "annotate",
        "((label|title|call|name|rename) <colorbar> [<is>] | <colorbar> (title~|label~) [<is>])"
        " <colorbar_title:free>",
    )


def _switched_on(name: str) -> dict[str, Any]:
    return several(annotation={"name": name}, again={})


def _switched_off(name: str) -> dict[str, Any]:
    return several(annotation={"name": name}, off={})


def _add_exaggeration(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    words = [*SetExaggeration.words, "exaggerated", "stretched", "exag", "elongate"]
    grammar.lexicon.update("stretch", dict.fromkeys(words, True))
    rule(
        "upright",
        "[the] (z [axis|direction|scale] | vertical [axis|scale|direction|dimension]"
        " | vertically|height~|depth|altitude)",
    )
    rule("times_over", "[by|of|to|=|:] (<factor> | <factor:number>)")
    phrase(
        "exaggerate",
        "<stretch> [it | the <subject>|<whole>] [out] [in|along] [<upright>] <times_over>"
        " [[in|along] <upright>]",
    )
    phrase(
        "exaggerate",
        "((scale | blow up) <upright> [up] | <upright> <stretch>|scale|scaling) <times_over>",
    )
    phrase("exaggerate", "<factor> [<upright>] <stretch> | <factor> (taller | as tall|high)")
    phrase(
        "taller",
        "(<stretch> [it] <upright> | vertical exaggeration | make it taller) [<degree>] [more]"
        " &(<end>|and|please)",
        cost=1.1,
    )
    phrase("exaggerate", "<upright> times <factor:number>")
    phrase("exaggerate", "<upright> <factor> (bigger|larger|taller|greater | as big|large)")
    phrase(
        "exaggerate",
        "(<drop>|reset|undo) [the] [<upright>] <stretch> | true [vertical] scale|proportions",
        factor=1.0,
    )


def _add_proportions(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    grammar.lexicon.update("ratio", _RATIOS)
    rule("ratio", "<wide:count> : <tall:count>", _ratio)
    phrase(
        "reshape",
        "[<picture>] [aspect [ratio] [<is>]] <ratio:ratio>"
        " [aspect [ratio] | ratio|format|<picture>]",
        cost=0.95,
    )
    phrase(
        "size",
        "[square [<picture>] [,|of|at]] <side:number> [<unit:paper_unit>]"
        " (square|squared|² | [on] a|each|per side)",
        _square,
    )
    phrase(
        "size",
        "[<picture>] width [<is>] <width:number> [<unit:paper_unit>] [,] [and] height [<is>]"
        " <height:number> [<unit:paper_unit>]",
    )
    phrase(
        "size",
        "square [<picture>] [,|of|at] <side:number> <unit:paper_unit> !(x|by|wide) [<picture>]",
        _square,
    )
    phrase("reshape", "<factor> the (resolution | <picture> size|resolution)")
    phrase("size", "<dpi:count> dots|pixels per inch")
    phrase("filler", "portrait|landscape &([,|:|at] <number> [<paper_unit>] x|by)")
    phrase("filler", "(save|export|write) [it | the <picture>] (as|to) [a] png [file]")


def _ratio(wide: int, tall: int) -> float | None:
    return (
        wide / tall if (wide, tall) in {(16, 9), (16, 10), (4, 3), (3, 2), (1, 1), (2, 1)} else None
    )


def _square(side: float, **unit: str) -> dict[str, Any]:
    return {"width": side, "height": side} | unit
