"""Values, ranges, points, axes and sides."""

from typing import Any

from ocula.language.grammar import Grammar
from ocula.language.scene.amounts import UNIT_NAMES, Amount

_SIDES = {
    "top": "top above overhead superior upper upmost cranial dorsal",
    "bottom": "bottom below beneath underneath underside inferior lower caudal ventral",
    "front": "front anterior face near",
    "back": "back behind rear posterior far backside",
    "left": "left",
    "right": "right",
    "+y": "north northern", "-y": "south southern", "+x": "east eastern", "-x": "west western",
}  # fmt: skip
_PLANES = {
    "axial": "axial transverse transaxial horizontal axially horizontally",
    "coronal": "coronal frontal vertical coronally vertically longitudinal lengthwise meridional",
    "sagittal": "sagittal sagittally",
    "x": "yz zy", "y": "xz zx", "z": "xy yx",
}  # fmt: skip
_COORDINATES = {
    "x": "longitude longitudes lon long", "y": "latitude latitudes lat",
    "z": "height heights altitude depth elevation",
}  # fmt: skip


def add_phrases(grammar: Grammar) -> None:
    for category, table in (("side", _SIDES), ("plane", _PLANES), ("coordinate", _COORDINATES)):
        for value, words in table.items():
            grammar.lexicon.update(category, dict.fromkeys(words.split(), value))
    grammar.lexicon.update("plane", {"x y": "z", "x z": "y", "y z": "x"})
    grammar.lexicon.update("xyz", {axis: axis for axis in "xyz"})
    grammar.lexicon.update("unit", UNIT_NAMES)
    _add_amounts(grammar)
    _add_ranges(grammar)
    _add_places(grammar)


def _add_amounts(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("slightly", "[a] [little|tiny|wee] bit | a little | slightly | a touch|tad | somewhat")
    rule("degree", "[just] <slightly>", degree=0.5)
    rule("degree", "much|way|far|considerably|significantly|lots | a lot", degree=2)
    rule("degree", "even|still|some|yet")
    phrase("degree", "[by] <degree>", cost=1.02)

    grammar.lexicon.update("statistic", {name: name for name in ("max", "min", "mean", "median")})
    grammar.lexicon.update("statistic", {"maximum": "max", "peak": "max", "minimum": "min"})
    grammar.lexicon.add("statistic", "average", "mean")
    rule(
        "amount",
        "[about|around|roughly|approximately|exactly|~] <number:number> [<unit:unit>]",
        Amount,
    )
    rule("amount", "<number:percent> [of [the|its] [value|data|<field>] range]", Amount, of="whole")
    rule("amount", "<number:fraction> [of] [the|its] <of:statistic> [value]", Amount)
    rule("amount", "<number:number> sigma|sigmas|σ|rms|rmsd [above the mean]", Amount, of="sigma")
    rule("amount", "[the] (<n:ordinal> | <n:number>) percentile", _percentile)
    rule("amount", "<number:number> [°|degrees|deg] (n|north|e|east)", Amount, unit="°")
    rule("amount", "<n:number> [°|degrees|deg] (s|south|w|west)", lambda n: Amount(-n, "°"))
    rule("level", "<amount:amount>", lambda amount: amount)
    rule("level", "[the|its] <of:statistic> [value] !projection", lambda of: Amount(1, of=of))
    rule("level", "[the] (middle|midpoint|center) of [the|its] [value|data] range", _half_way)

    rule(
        "amounts",
        "<+amounts:amount> {(, [and] | and | /) !one <+amounts:amount> !<measured_thing>}",
        _alike,
    )
    rule(
        "measured_thing",
        "<clear>|opaque|opacity|transparency|bins|frames|dpi|seeds|wide|tall | x <number>"
        " | streamlines|arrows|glyphs",
    )
    rule("valued", "[a|an|the] (<isovalue> | value~|level~) [of|=|:]")
    rule("valued", "[a|an|the] threshold [of|=|:] !<span>")
    # A bare number is the reading of last resort: whatever else can claim it does.
    phrase(
        "values",
        "!one <amounts> | (at|@|with|using) <valued> <amounts> | at|@ <amounts>",
        by=False,
        cost=1.05,
    )
    phrase("values", "at|@ [<valued>] <+amounts:level>", by=False, cost=1.05)
    phrase("values", "[back] to [<valued>] <+amounts:level>", by=False, to=True, cost=1.05)
    phrase("values", "by <+amounts:amount>", by=True, cost=1.05)
    rule("onward", "up|higher|forward|forwards|further|ahead|later", sign=1)
    rule("onward", "down|lower|back|backward|backwards|earlier", sign=-1)
    phrase(
        "several",
        "<onward> [by] (<steps:amount> | a slice) [slice] !(to|<number>)"
        " | [by] <steps:amount> [slice] [further] <onward> &($|,|.|and|please)",
        _nudge,
        cost=1.5,
        steps=Amount(1),
    )
    phrase("every", "(every | in steps|increments of | step size [of] | spaced by) <step:amount>")
    phrase("every", "every (<n:ordinal> | other)", lambda n=2: {"step": Amount(n)}, cost=0.9)
    phrase("every", "<step:amount> apart")

    rule("factor", "double|doubled|twice", factor=2.0)
    rule("factor", "triple|tripled", factor=3.0)
    rule("factor", "halve|halved|half", factor=0.5)
    rule("factor", "[[a] factor [of]] <factor:number> x|times|fold | x <factor:number>")
    rule("factor", "[a] factor [of] <factor:number>")
    phrase(
        "shift",
        "[<degree>] (higher|up|upward|upwards|forward|forwards|further|deeper|ahead"
        " | toward|towards the top)",
        sign=1,
    )
    phrase(
        "shift",
        "[<degree>] (lower|down|downward|downwards|backward|backwards | back !to"
        " | toward|towards the bottom)",
        sign=-1,
    )


def _alike(amounts: tuple[Amount, ...]) -> dict[str, Any] | None:
    """A list is of one sort: in "at 60, 20%", the percentage is of something else."""
    shares = {amount.of == "whole" for amount in amounts}
    return {"amounts": amounts} if len(shares) == 1 else None


def several(**phrases: dict[str, Any]) -> dict[str, Any]:
    """The slots of words that do the work of several phrases, given by their kinds."""
    return {"phrases": tuple(phrases.items())}


def _nudge(sign: int, steps: Amount) -> dict[str, Any]:
    return several(shift={"sign": sign}, values={"amounts": (steps,), "by": True})


def _percentile(n: float) -> Amount | None:
    return Amount(n / 100, of="rank") if 0 <= n <= 100 else None


def _half_way() -> Amount:
    return Amount(0.5, of="whole")


def _add_ranges(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("above", "above|over|>|exceed~|beyond|past", strict=True)
    rule(
        "above", "greater|more|higher|larger|bigger|brighter|denser|hotter|warmer than", strict=True
    )
    rule("above", ">= | at least | at or above | (greater|more) than or equal to", strict=False)
    rule("below", "below|under|<|beneath", strict=True)
    rule("below", "less|lower|smaller|darker|colder|cooler than", strict=True)
    rule("below", "<= | at most | up to | at or below | less than or equal to", strict=False)
    rule(
        "span",
        "(from <low:level> | !one <low:amount>) (to|through|thru|until|-|: | . . [.] | up to)"
        " <high:level>",
    )
    rule("span", "between|within <low:level> and|-|to <high:level>")
    rule("span", "'[' <low:amount> , <high:amount> ']' | '(' <low:amount> , <high:amount> ')'")
    rule("limit", "[limit|bound|threshold|value] [=|of|:|at]")
    rule(
        "span",
        "[a] min|minimum|lower|low <limit> <low:amount> [,] [and] [an|a] max|maximum|upper|high"
        " <limit> <high:amount>",
    )
    rule("bounds", "<span>")
    rule("bounds", "<above> <low:level> [[and|but|,] <below> <high:level>]")
    rule("bounds", "<below> <high:level> [[and|but|,] <above> <low:level>]")
    rule(
        "bounds",
        "[from] <low:amount> ((and|or) (above|up|higher|more|greater|over) | upward~|onward~)",
    )
    rule("bounds", "<high:amount> (and|or) below|lower|less|under")
    rule("bounds", "non zero | nonzero", low=Amount(0), strict=True, is_nonzero=True)
    rule("bounds", "positive !<xyz>", low=Amount(0), strict=True)
    rule("bounds", "negative !(<xyz>|<number>)", high=Amount(0), strict=True)
    phrase(
        "range",
        "[(in|within|over|to) [the] [value] range [of] | to|at|of|=] <bounds> [inclusive]",
        _shared_unit,
        cost=0.99,
    )
    phrase("range", "<low:amount> <|<= (<field> | value|intensity) <|<= <high:amount>")

    rule("along", "[the] <axis:xyz> [axis|direction|dimension|coordinate~]")
    rule("along", "[the] <axis:coordinate>", is_coordinate=True)
    rule("indices", "index|indices|indexes|slices|voxels|planes", is_index=True)
    rule("extent", "[along|in|on|where|for] <along> [<indices>|range] [=|:|is|in|of|to] <bounds>")
    rule("extent", "[<indices>] <bounds> along|in|on <along>")
    rule("extent", "<low:amount> <|<= <along> <|<= <high:amount>")
    rule("extent", "[<along>] slices|planes <span>", axis="z", is_index=True)
    rule(
        "extent",
        "[the] (first|bottom|lowest) <n:count> slices|voxels|planes [along|in <along>]",
        _first,
    )
    rule("extent", "[the] (last|top) <n:count> slices|voxels|planes [along|in <along>]", _last)
    rule(
        "extent",
        "<above> (<along> =|of | slice) <low:amount>"
        " | <below> (<along> =|of | slice) <high:amount>",
        axis="z",
    )
    rule("extent", "from <along> = <low:amount> to [<along> =] <high:amount>")
    rule("extent", "north of <low:amount>", axis="y")
    rule("extent", "south of <high:amount>", axis="y")
    rule("extent", "[the] northern hemisphere", axis="y", low=Amount(0, "°"))
    rule("extent", "[the] southern hemisphere", axis="y", high=Amount(0, "°"))
    phrase("extent", "<extent>", _shared_unit, cost=0.98)


def _first(n: int, axis: str = "z") -> dict[str, Any]:
    return {"axis": axis, "high": Amount(n - 1), "is_index": True}


def _last(n: int, axis: str = "z") -> dict[str, Any]:
    return {"axis": axis, "low": Amount(n, of="last"), "is_index": True}


def _shared_unit(**slots: Any) -> dict[str, Any]:
    """In "20 to 25 °C" and "10 to 90%", the one unit serves both ends."""
    low, high = slots.get("low"), slots.get("high")
    if low and high and not (low.unit or low.of) and high.of in ("", "whole"):
        slots["low"] = Amount(low.number / (100 if high.of else 1), high.unit, high.of)
    return slots


def _add_places(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("side", "+|plus|positive <axis:xyz> | <axis:xyz> +|plus|positive", lambda axis: f"+{axis}")
    rule("side", "-|minus|negative <axis:xyz> | <axis:xyz> minus|negative", lambda axis: f"-{axis}")
    rule("triple", "<+n:number> [,] <+n:number> [,] <+n:number>", lambda n: n)
    rule("bracketed", "'(' <at:triple> ')' | '[' <at:triple> ']'", lambda at: at)
    rule("point", "<at:triple> | <at:bracketed>", lambda at: at)
    rule(
        "point", "x [=] <+n:number> [,] y [=] <+n:number> [,] [and] z [=] <+n:number>", lambda n: n
    )
    phrase(
        "point",
        "[at|through|around|near|from] [the] [point|origin|position] <at:bracketed>",
        cost=0.9,
    )
    phrase("point", "(through|around|near|origin|point | at [the] point|origin) [=|at] <at:point>")
    phrase("point", "[at|through] voxel|index|indices <at:point>", is_index=True)
    phrase("normal", "[with|along] [a|the] normal [vector|direction] [<is>|along] <normal:point>")
    phrase("normal", "perpendicular|orthogonal to [the] [vector|direction] <normal:point>")
    phrase("normal", "[a] <normal:point> normal")
    phrase("slant", "oblique|diagonal|diagonally|obliquely|tilted|angled|slanted")
    phrase("slant", "at 45 °|degrees")

    rule("axis", "<axis:plane> [plane~|direction|orientation]", lambda axis: axis)
    rule("axis", "<axis:xyz> [axis|axes|direction~|normal]", lambda axis: axis)
    rule(
        "across",
        "(along|across|in|on|through | (normal|perpendicular|orthogonal) to | normal [along|=])"
        " [the|a]",
    )
    rule("across", "parallel to [the] &<plane>")
    phrase("axes", "[<across>] <+axes:axis> {(, [and] | and | /) [<across>] <+axes:axis>}")
    phrase("thing", "views", kind="slice", is_plural=True, cost=1.01)
    phrase("axes", "[three|3] [mutually] orthogonal|ortho|perpendicular !to", axes=("orthogonal",))
    phrase(
        "axes",
        "[<across>] (all [three|3] | each | every | the three|3)"
        " axes|axis|directions|direction|orientation~|dimension~",
        axes=("orthogonal",),
    )
    phrase("axes", "[one] per axis|direction", axes=("orthogonal",))
    phrase("axes", "in|on|along (all [three|3] | [the] three|3) planes", axes=("orthogonal",))
    phrase("place", "[at|to|through|where] <along> [=|at|of|is|position] <amounts>", cost=0.99)
    phrase("place", "[at|to] <amounts> (along|in|on) <along>", is_counted=True)
    phrase(
        "place",
        "[at|to|along] [<along> [=|at]] [level|grid] (index|indices|idx|number|no [.]|#|k|voxel)"
        " [<is>] <amounts>",
        is_index=True,
    )
    phrase("place", "[at|to] [the] position|coordinate [<is>] <amounts>", is_coordinate=True)
    phrase("place", "[at|to|through|along] the equator", axis="y", amounts=(Amount(0, "°"),))
    phrase("place", "[number] <+amounts:amount> [out] of <count>", is_index=True)
    rule("way", "[of] the way [through|up|along|in|across] | through|along|up")
    phrase("place", "[at|to] <share:fraction> <way>", _share)
    phrase("place", "[at|to] <share:fraction> [of the] [height|depth]", _share, cost=1.06)
    rule("middle", "middle|center|central|mid|midplane|midline|halfway|midway|centered | half way")
    phrase(
        "place",
        "[[back] to | at|through|in|down] [the] <middle>"
        " [through|up|level|height|depth|point|position]",
        _share,
        share=0.5,
    )
    phrase("place", "in half|two", _share, share=0.5)
    phrase(
        "place",
        "(at|to) the [very] top|end | topmost"
        " | (top|highest|uppermost) &([<axis>] slice|plane|level|layer)",
        _share,
        share=1.0,
    )
    phrase(
        "place",
        "(at|to) the [very] bottom|start|beginning | bottommost"
        " | (bottom|lowest) &([<axis>] slice|plane|level|layer)",
        _share,
        share=0.0,
    )
    phrase("place", "near the top", _share, share=0.85)
    phrase("place", "near the bottom", _share, share=0.15)
    phrase(
        "extreme",
        "through [the] (max|maximum|peak | hottest|brightest|highest point|spot|voxel)",
        pick="max",
    )
    phrase(
        "extreme",
        "through [the] (min|minimum | coldest|darkest|lowest point|spot|voxel)",
        pick="min",
    )
    phrase(
        "part",
        "[the] (<side:side> [hand] | <middle>) <share:fraction> [(in|along|of) <along>]",
    )
    phrase("part", "[the] positive side|half", side="+", share=0.5)
    phrase("part", "[the] negative side|half", side="-", share=0.5)
    phrase(
        "part",
        "[the] (<side:side>|<middle>) <part:part> [(in|along|of) <along>]",
        lambda part, **rest: rest | {"share": 1 / part},
    )
    phrase("part", "[the] <side:side> [hand] side|part|portion", share=0.5, is_side=True)
    phrase(
        "part",
        "(the | ^) <side:side> &($|,|.|and|off|away|of|so|to|please)",
        share=0.5,
        is_side=True,
    )


def _share(share: float) -> dict[str, Any]:
    return {"amounts": (Amount(share, of="whole"),)}
