"""Opacity, transfer functions, drawing styles, and the number and size of lines and arrows."""

from typing import Any

from ocula.actions.scene import SetTransferFunction
from ocula.language.grammar import Grammar
from ocula.language.scene.amounts import Amount
from ocula.language.scene.phrases.numbers import several

_OPACITIES = {
    1.0: (
        "[fully|completely|totally] opaque | full <alpha> | not <clear>"
        " | (<drop>|reset) [the] transparency | reset [the] <alpha>"
    ),
    0.8: "(<slightly> | lightly) <clear> | mostly|nearly|almost opaque",
    0.5: (
        "[semi|partly|partially] <clear> | semitransparent | semi opaque"
        " | [some] transparency &(<end>|and)"
    ),
    0.2: (
        "(very|mostly|highly|quite|really|faintly) <clear>"
        " | faint|faintly|ghost|ghosted|ghostly|glassy|glass|subtle | [look] like glass"
        " | low <alpha>"
    ),
    0.1: (
        "(almost|nearly) [fully|completely] (<clear>|invisible) | barely visible|there | very faint"
    ),
    0.0: "(fully|completely|totally|entirely) <clear>",
}


def add_phrases(grammar: Grammar) -> None:
    _add_opacity(grammar)
    _add_transfer(grammar)
    _add_styles(grammar)
    _add_marks(grammar)


def _add_opacity(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("clear", "transparent|translucent|transparently|seethrough|transp | see through|thru")
    rule("share", "[about|around|roughly] <n:fraction>", lambda n: n)
    rule("share", "<n:part>", lambda n: 1 / n)
    rule("share", "[about|around|roughly|approximately|approx|say] <n:number>", _percentage)
    rule("alpha", "opacity|alpha|opaqueness")
    phrase("opacity", "<alpha> [<is>] <opacity:share>", cost=0.9)
    phrase("opacity", "<alpha> [from <share>] [back] [up|down] to <opacity:share> !at", cost=0.9)
    phrase("opacity", "[at|to] <opacity:fraction> (<alpha>|opaque|solid|visible)")
    phrase("opacity", "[at|to] <opacity:share> <alpha> !([<is>] <number>)", cost=1.01)
    phrase("opacity", "[at|to] <n:number> opaque", lambda n: {"opacity": n} if 0 < n < 1 else None)
    phrase(
        "opacity",
        "transparency [<is>] <n:share> | [at|to] <n:fraction> (<clear>|transparency)",
        _opposite,
    )
    phrase("opacity", "[at|to] <n:share> transparency !([<is>] <number>)", _opposite)
    for opacity, words in _OPACITIES.items():
        phrase("opacity", words, opacity=opacity, is_vague=0 < opacity < 1)
    phrase("solid", "[fully|completely] solid [surface] | shaded | filled [in]")
    rule("foggy", "opaque|solid|foggy|hazy|cloudy|murky|heavy")
    phrase(
        "fade",
        "[<degree>] (more <clear>|transparency | less <foggy>|<alpha>|fog|haze | fainter"
        " | more ghostly|faded|faint|subtle | too <foggy> | not so|as <foggy>)",
        sign=-1,
    )
    phrase("fade", "fade~ [it|them] [out|back|down] [<degree>]", sign=-1)
    phrase(
        "fade", "[<degree>] (less <clear>|transparency | more opaque|solid|visible|<alpha>)", sign=1
    )
    phrase(
        "fade",
        "([<degree>] too | not so|as | less) (<clear>|faint|ghostly|faded|wispy|flimsy|glassy|sheer"
        " | washed out) | (firm|beef|fill) [it|them] up|in [<degree>] !<number>"
        " | solidify [it|them]",
        sign=1,
    )
    phrase("filler", "cloudy|foggy|hazy|misty|smoky|fuzzy|glowing &([,] [<clear>] [3 d] <thing>)")
    phrase("fade", "[<degree>] (denser | more dense)", sign=1, may_be_count=True)
    phrase("fade", "[<degree>] (less|too) dense", sign=-1, may_be_count=True)
    phrase("fade", "<factor> as opaque", sign=1)
    phrase("several", "see through|thru|into it|them [<degree>] more|better [<degree>]", _clearer)
    phrase("fade", "<clear> [<degree>] more &<pause>", sign=-1)
    phrase("filler", "(make it | set it up) so [that] (i|we|you can|could) &(see through)")
    phrase("attribute", "<alpha> !([<is>] <number>)", name="opacity")
    phrase("attribute", "transparency", name="transparency")


def _colored_mesh(color: str) -> dict[str, Any]:
    return several(color={"colors": (color,)}, style={"style": "wireframe"})


def _clearer(**degree: float) -> dict[str, Any]:
    return several(it={}, fade={"sign": -1} | degree)


def _percentage(n: float) -> float:
    return n / 100 if 5 <= n <= 100 and n % 1 == 0 else n


def _opposite(n: float) -> dict[str, Any]:
    return {"opacity": round(1 - n, 6)}


def _add_transfer(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    grammar.lexicon.update("curve", dict.fromkeys(SetTransferFunction.words, True))
    rule("curve", "opacity transfer function")
    rule("how_clear", "(semi|half) <clear>", lambda: 0.5)
    rule(
        "how_clear",
        "[<alpha>] [of] <n:share> [<alpha>|opaque]",
        lambda n: n if 0 <= n <= 1 else None,
    )
    rule("how_clear", "[fully] <clear>|invisible|clear", lambda: 0.0)
    rule("how_clear", "[fully] opaque|solid | full [<alpha>]", lambda: 1.0)
    for knot in (
        "<alpha:how_clear> (at|below|above|under|over|until|from|by | up to) [value]"
        " <value:amount>",
        "['('] <value:amount> (,|:|=|- >|→|is|to) <alpha:how_clear> [')']",
        "[values|everything] below|above|under|over <value:amount> [is|are] <alpha:how_clear>",
        "at <value:amount> <alpha:how_clear>",
    ):
        rule("knot", knot, lambda value, alpha: (value, alpha))
    rule(
        "onto",
        "[,] [and] [then] [[the] <alpha>"
        " | it] [rise~|ramp~|climb~|go~|increase~|build~] [up] [linearly|smoothly|steadily] [to]",
    )
    rule("knots", "<+points:knot> <onto> <+points:knot> {<onto> <+points:knot>}")
    phrase(
        "transfer",
        "[ramp [the]] (<curve>|<alpha>) [that|which|should|must|to]"
        " [ramp~|going|goes|go|points|rise~|increase~|climb~] [linearly] [<is>|with|where"
        " | in which] [points]"
        " [from]"
        " <knots>",
        cost=0.9,
    )
    phrase(
        "transfer",
        "[ramp] [from] [values] &([fully] <clear>|invisible|opaque|clear | below|above) <knots>",
    )
    phrase(
        "transfer",
        "([linear] <alpha> ramp~ | ramp [up] [the] <alpha> | linear ramp | <curve> ramp~) [up]"
        " [linearly] <span>",
        _ramp,
    )
    phrase("transfer", "(reset|default|automatic) [the] <curve>", points=())
    phrase("attribute", "<curve>", name="transfer")


def _ramp(low: Amount, high: Amount, **_: Any) -> dict[str, Any]:
    return {"points": ((low, 0.0), (high, 1.0))}


def _add_styles(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule(
        "edges",
        "[the|its] [mesh|cell|element|triangle] edges | mesh|element lines"
        " | element outlines|boundaries | the triangles|elements|facets",
    )
    rule(
        "wires", "wireframe~ | wire frame|mesh | chicken wire [mesh] | wireframe mesh | wires|wire"
    )
    phrase(
        "style",
        "[as] [a] <wires> [mode|representation|view|style] | as [a] mesh"
        " | mesh style|representation",
        style="wireframe",
    )
    phrase("several", "as|in [a] <color:color> mesh", _colored_mesh)
    phrase(
        "style",
        "[as [a] surface] [with|outline] <edges> [on|visible|shown|showing|drawn]",
        style="edges",
        cost=0.99,
    )
    phrase(
        "style",
        "<drop> (<edges> | [the] wireframe) | <edges>|wireframe off",
        style="surface",
        cost=0.98,
    )
    phrase("style", "[as] [a] (points | point cloud | dots)", style="points")


def _add_marks(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("marks", "seeds | seed|starting points | lines")
    phrase(
        "count",
        "[with|from] <count:count> <marks> | (number of <marks> | seed count) [<is>] <count:count>",
    )
    phrase(
        "attribute",
        "number !<number> [of [<marks>|them]] | [seed] count"
        " | density &(of [the] <marks>|<things>) | seeds",
        name="count",
        cost=1.01,
    )
    phrase(
        "attribute",
        "size|scale|thickness|width|radius|diameter | scale factor",
        name="scale",
        cost=1.01,
    )
    phrase("attribute", "length", name="scale", of="length", cost=1.01)
    rule("how_much", "[<degree> | <factor> [as]]")
    for kind, more, less, slots in (
        ("more", "more|many", "fewer|less|sparser", {}),
        ("resize", "bigger|larger|big|large", "smaller|small|tinier", {}),
        (
            "resize",
            "thicker|fatter|wider|bolder|thick",
            "thinner|finer|slimmer|skinnier|thin",
            {"of": "width"},
        ),
        ("resize", "longer|long", "shorter|short", {"of": "length"}),
    ):
        phrase(kind, f"<how_much> {more} [<marks>] [by <factor>]", sign=1, cost=1.01, **slots)
        phrase(kind, f"<how_much> {less} [<marks>] [by <factor>]", sign=-1, cost=1.01, **slots)
    rule("by_much", "[<degree> | [by] <factor> | by <factor:number> !%]")
    phrase(
        "resize",
        "(shrink|shorten|thin | scale [it|them] down) [it|them] [down] <by_much>",
        sign=-1,
        cost=1.02,
    )
    phrase(
        "resize",
        "(grow|lengthen|thicken|fatten | (scale|blow) [it|them] up"
        " | enlarge &(them | the <things>)) [it|them] <by_much>",
        sign=1,
        cost=0.9,
    )
    phrase("more", "thin [it|them] out [<degree>] | declutter", sign=-1)
    phrase(
        "more",
        "([<degree>] too | not so|as|that | less) many|crowded|cluttered|busy [<marks>]",
        sign=-1,
        cost=1.02,
    )
    phrase("more", "too few|sparse | not enough", sign=1)
    phrase("more", "(lots|loads|plenty) of", sign=1, degree=2, cost=0.9)
    phrase(
        "more",
        "(a few | a handful of | sparse) &(streamlines|lines|arrows|glyphs)",
        sign=-1,
        degree=2,
        cost=0.9,
    )
    phrase("more", "(cut|halve) the number [of [the] [<marks>]] (in|by) half", sign=-1, factor=2)
    for sign, words in ((1, "bigger|larger|longer|thicker"), (-1, "smaller|shorter|thinner")):
        phrase("resize", f"<share:percent> {words}", _by_share, sign=sign)
    phrase("resize", "([<degree>] too | not so|as|that) big|large|huge|massive|enormous", sign=-1)
    phrase(
        "resize",
        "([<degree>] too | not so|as|that) long|thick|fat|chunky|wide",
        sign=-1,
        of="girth",
    )
    phrase(
        "resize",
        "([<degree>] too | not so|as|that) short|thin|skinny|fine|spindly|stubby",
        sign=1,
        of="girth",
    )
    phrase("resize", "little|tiny &(<things>)", sign=-1)
    phrase("more", "<factor> them &<end> | <factor> the (number|amount) &<end>", sign=1)
    phrase("resize", "([<degree>] too | not so|as|that) small|tiny|little", sign=1)
    phrase(
        "resize",
        "scale [it|them] by <factor:number> | (scale~|size|radius) [by] <factor>"
        " | scaled [by] <factor:number>",
        sign=1,
    )


def _by_share(share: float, sign: int) -> dict[str, Any]:
    return {"sign": sign, "factor": 1 + sign * share}
