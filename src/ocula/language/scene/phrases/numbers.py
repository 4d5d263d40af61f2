"""Values, changes to them, and ranges of them."""

from typing import Any

from ocula.language.grammar import Grammar
from ocula.language.scene.amounts import UNIT_NAMES, Amount

_STATISTICS = {
    "max": "max", "maximum": "max", "peak": "max", "min": "min", "minimum": "min", "mean": "mean",
    "average": "mean", "median": "median",
}  # fmt: skip
_BEARINGS = {
    "front": "anterior|anteriorly | toward|towards the front|face|nose",
    "back": "posterior|posteriorly | toward|towards the back|rear",
    "top": "toward|towards the head|vertex|top",
    "bottom": "toward|towards the feet|bottom",
    "left": "[to|toward|towards the] [patient's] left",
    "right": "[to|toward|towards the] [patient's] right",
}


def several(**phrases: dict[str, Any]) -> dict[str, Any]:
    """The slots of words that do the work of several phrases, given by their kinds."""
    return {"phrases": tuple(phrases.items())}


def shared_unit(**slots: Any) -> dict[str, Any]:
    """In "20 to 25 °C" and "10 to 90%", the one unit serves both ends."""
    low, high = slots.get("low"), slots.get("high")
    if low and high and not (low.unit or low.of) and high.of in ("", "whole"):
        slots["low"] = Amount(low.number / (100 if high.of else 1), high.unit, high.of)
    return slots


def add_phrases(grammar: Grammar) -> None:
    grammar.lexicon.update("unit", UNIT_NAMES)
    grammar.lexicon.update("statistic", _STATISTICS)
    _add_amounts(grammar)
    _add_changes(grammar)
    _add_ranges(grammar)


def _add_amounts(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("number", "(<n:spelt> | a) <scale:scale> [and] &<spelt> <rest:number>", _compound)
    rule(
        "amount",
        "[about|around|roughly|approximately|approx|exactly|say|~|≈] <number:number> [<unit:unit>]",
        Amount,
    )
    rule("amount", "<number:percent> [of [the|its] [value|data|<field>] range]", Amount, of="whole")
    rule("amount", "<number:fraction> [of] [the|its] <of:statistic> [value]", Amount)
    rule(
        "amount",
        "<number:number> (sigma|sigmas|σ|rms|rmsd|sd | standard deviations) [above the mean]",
        Amount,
        of="sigma",
    )
    rule(
        "amount",
        "[the] mean (+|plus) &<number> <number:number> (sigma|sd|std | standard deviations)",
        Amount,
        of="sigma",
    )
    rule("amount", "[the] (<n:ordinal> | <n:number>) percentile", _percentile)
    rule("northing", "<number:number> [°|degrees|deg] n|north !(make|show|add)", Amount, unit="°")
    rule("northing", "<n:number> [°|degrees|deg] s|south", lambda n: Amount(-n, "°"))
    rule("northing", "the equator", lambda: Amount(0, "°"))
    rule("easting", "<number:number> [°|degrees|deg] e|east", Amount, unit="°")
    rule("easting", "<n:number> [°|degrees|deg] w|west", lambda n: Amount(-n, "°"))
    rule("amount", "<amount:northing> | <amount:easting>", lambda amount: amount)
    rule("level", "<amount:amount>", lambda amount: amount)
    rule("level", "[the|its] <of:statistic> [value] !projection", lambda of: Amount(1, of=of))
    rule(
        "level",
        "[the] (middle|midpoint|center) of [the|its] [value|data] range | mid range"
        " | (midway|halfway) between [the] min|minimum and [the] max|maximum",
        lambda: Amount(0.5, of="whole"),
    )

    rule(
        "amounts",
        "<+amounts:amount> {(, [and] | and | /) !one <+amounts:amount> !<measured_thing>}",
        _alike,
    )
    rule("amounts", "(± | + [/] - | plus (or|and) minus) <amount:amount>", _both_signs)
    rule(
        "measured_thing",
        "<clear>|opaque|opacity|alpha|transparency|bins|frames|dpi|seeds|wide|tall|streamlines"
        "|arrows|glyphs | x <number>",
    )
    rule("valued", "[a|an|the] (<isovalue> | value~|level~) [of|=|:]")
    rule("valued", "[a|an|the] threshold [of|=|:] !<span>")
    # A bare number is the reading of last resort: whatever else can claim it does.
    phrase(
        "values",
        "!(one | <count> <things>) <amounts> | (at|@|with|using) <valued> <amounts>"
        " | at|@ <amounts>",
        by=False,
        cost=1.05,
    )
    phrase("values", "at|@ [<valued>] <+amounts:level>", by=False, cost=1.05)
    phrase("values", "[back] to [<valued>] <+amounts:level>", by=False, to=True, cost=1.05)
    phrase("values", "=|equals <+amounts:level> &<things>", by=False, cost=1.05)
    phrase("values", "by <+amounts:amount>", by=True, cost=1.05)
    phrase(
        "values",
        "(like|say|maybe|perhaps) <+amounts:level>",
        by=False,
        is_afterthought=True,
        cost=1.04,
    )
    phrase(
        "every",
        "(every | (in|at) steps|increments|intervals of | step size [of] | spaced by)"
        " <step:amount>",
    )
    phrase("several", "<span> [,] (step|by | in steps of) <step:amount>", _stepped, cost=1.5)
    phrase("every", "every (<n:ordinal> | other)", lambda n=2: {"step": Amount(n)}, cost=0.9)
    phrase("every", "<step:amount> apart|intervals")


def _compound(scale: int, rest: float, n: float = 1) -> float | None:
    return n * scale + rest if rest < scale else None


def _alike(amounts: tuple[Amount, ...]) -> dict[str, Any] | None:
    """A list is of one sort: in "at 60, 20%", the percentage is of something else."""
    if len({amount.of == "whole" for amount in amounts}) > 1:
        return None
    last = amounts[-1]
    is_shared = last.of in ("", "sigma") and not any(one.unit or one.of for one in amounts[:-1])
    shared = tuple(Amount(one.number, last.unit, last.of) for one in amounts)
    return {"amounts": shared if is_shared else amounts}


def _stepped(step: Amount, **ends: Any) -> dict[str, Any]:
    return several(range=ends, every={"step": step})


def _both_signs(amount: Amount) -> dict[str, Any]:
    return {"amounts": (amount, Amount(-amount.number, amount.unit, amount.of))}


def _percentile(n: float) -> Amount | None:
    return Amount(n / 100, of="rank") if 0 <= n <= 100 else None


def _add_changes(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule(
        "slightly",
        "[a] [little|tiny|wee] bit | a little | slightly|somewhat|marginally"
        " | a touch|tad|notch|smidge|hair|shade",
    )
    rule("degree", "[just] <slightly>", degree=0.5)
    rule(
        "degree",
        "much|way|far|considerably|significantly|substantially|lots|loads | a [whole] lot"
        " | quite|good a bit",
        degree=2,
    )
    rule("degree", "even|still|some|yet")
    phrase("degree", "[by] <degree> [more &(<end>)]", cost=1.02)

    rule("factor", "double|doubled|twice", factor=2.0)
    rule("factor", "triple|tripled|thrice", factor=3.0)
    rule("factor", "quadruple", factor=4.0)
    rule("factor", "halve|halved|half", factor=0.5)
    rule("factor", "[[a] factor [of]] <factor:number> x|times|fold | x <factor:number>")
    rule("factor", "[a] factor [of] <factor:number>")
    rule("factor", "fivefold", factor=5.0)
    rule("factor", "tenfold", factor=10.0)

    rule(
        "onward",
        "up|higher|further|deeper|superior|superiorly|cranially | (further|farther) along|on|in"
        " | along|onward",
        sign=1,
    )
    rule("onward", "down|lower|inferior|inferiorly|caudally", sign=-1)
    rule("onward", "forward|forwards|ahead|later", sign=1, may_be_time=True)
    rule("onward", "back|backward|backwards|earlier", sign=-1, may_be_time=True)
    phrase(
        "several",
        "<onward> [by] (<steps:amount> | a|another slice) [more] [slice|slices] !(to|<number>)",
        _nudge,
        cost=1.5,
        steps=Amount(1),
    )
    rule(
        "nudged",
        "[by] (!one <steps:amount> [more] [slice|slices] | <steps:amount> [more] slice)"
        " | ^ [go|move|step|just] <steps:amount> | another <steps:amount> [slices]",
    )
    phrase(
        "several",
        "(scroll|move|page|step|advance|go|skip) [it] [on] another <steps:amount> slices &<end>",
        _nudge,
        sign=1,
    )
    phrase("several", "<nudged> [further] <onward> &(<end>|and|please)", _nudge, cost=1.5)
    phrase(
        "several",
        "<onward> [by] a couple [of] [slices] | a couple [of] [slices] <onward>",
        _nudge,
        steps=Amount(2),
    )
    rule("onward", "more|further superior|superiorly|cranial|cranially", sign=1)
    rule("onward", "more|further inferior|inferiorly|caudal|caudally", sign=-1)
    for side, words in _BEARINGS.items():
        rule("bearing", words, sign=1, side=side)
    rule("onward", "[more|further|farther] <bearing>")
    phrase("shift", "[<degree>] (more|further|farther) <bearing>")
    phrase("shift", "<degree> <bearing> &<pause>", cost=1.05)
    phrase("several", "!one <steps:amount> more &<end>", _nudge, sign=1, cost=1.1)
    phrase("several", "!one <steps:amount> less|fewer &<end>", _nudge, sign=-1, cost=1.1)
    phrase("shift", "the one before|below &<end>", sign=-1, steps=1, may_be_time=True)
    phrase("shift", "the one after|above &<end>", sign=1, steps=1, may_be_time=True)
    phrase("several", "+ <steps:amount> $", _nudge, sign=1, cost=1.04)
    phrase("several", "add <steps:amount> to &(it|the)", _nudge, sign=1)
    phrase(
        "several",
        "subtract <steps:amount> [from] | (take|knock|shave) <steps:amount> off",
        _nudge,
        sign=-1,
    )
    phrase("factor", "[about|around|roughly|say|by] <factor:number> x|times !<thing>", cost=1.04)
    phrase("shift", "[<degree>] later", sign=1, may_be_time=True, cost=1.04)
    phrase("shift", "[<degree>] earlier &(<end>)", sign=-1, may_be_time=True)
    phrase(
        "shift",
        "[<degree>] ([further|more] (higher|up|upward|upwards|superior|superiorly)"
        " | further|deeper | toward|towards the top)",
        sign=1,
    )
    phrase(
        "shift",
        "[<degree>] ([further|more] (lower|down|downward|downwards|inferior|inferiorly)"
        " | toward|towards the bottom)",
        sign=-1,
    )
    phrase("shift", "[<degree>] [further] (forward|forwards|ahead)", sign=1, may_be_time=True)
    phrase("shift", "[<degree>] (backward|backwards | back !to)", sign=-1, may_be_time=True)
    phrase("shift", "[<degree>] too high", sign=-1)
    phrase("shift", "[<degree>] too low", sign=1)
    phrase("shift", "[the] next|following [one]", sign=1, steps=1, may_be_time=True)
    phrase("shift", "[the] previous|prev|preceding [one]", sign=-1, steps=1, may_be_time=True)


def _nudge(steps: Amount, **shift: Any) -> dict[str, Any]:
    return several(shift=shift, values={"amounts": (steps,), "by": True})


def _add_ranges(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("above", "above|over|>|exceed~|beyond|past | in excess of", strict=True)
    rule(
        "above",
        "greater|more|higher|larger|bigger|brighter|denser|hotter|warmer|faster|stronger than",
        strict=True,
    )
    rule(
        "above",
        ">= | at least | at or above | (greater|more) than or equal to"
        " | no less|lower|darker|smaller than | not below|under | upwards of",
        strict=False,
    )
    rule("below", "below|under|<|beneath", strict=True)
    rule(
        "below",
        "less|lower|smaller|darker|dimmer|colder|cooler|slower|weaker|fainter than",
        strict=True,
    )
    rule(
        "below",
        "<= | at most | up to | at or below | less than or equal to"
        " | no more|higher|brighter|greater|larger than | not above|over",
        strict=False,
    )
    rule(
        "span",
        "(from <low:level> | !one <low:amount>) (to | up|down to | - >|→) <high:level>",
        is_change=True,
    )
    rule(
        "span",
        "(from <low:level> | !one <low:amount>) (through|thru|until|till|-|:|… | . . [.])"
        " <high:level>",
    )
    rule("span", "between|within <low:level> and|-|to <high:level>")
    rule(
        "span",
        "[about|around] <middle:amount> [,] (± | + [/] - | plus or minus) <reach:amount>",
        _around,
    )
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
        "[from] <low:amount> ((and|or) (above|up|higher|more|greater|over) | upward~|onward~"
        " | up &(<end>|in) | + &($|')'|,|.))",
    )
    rule("bounds", "<high:amount> (and|or) below|lower|less|under")
    rule("bounds", "non zero | nonzero", low=Amount(0), strict=True, is_nonzero=True)
    rule("bounds", "positive !(<xyz>|<number>)", low=Amount(0), strict=True)
    rule("bounds", "negative !(<xyz>|<number>)", high=Amount(0), strict=True)
    rule(
        "bounds",
        "[the] (top <n:percent> &(of [the] values|voxels|intensities|<field>)"
        " | (brightest|highest|hottest|densest) <n:percent>)",
        _top,
    )
    phrase(
        "range",
        "[(in|within|over|to) [the] [value] range [of] | to|at|of|=] <bounds> [inclusive|range]",
        shared_unit,
        cost=0.99,
    )
    phrase(
        "several",
        "&(hotter|warmer|faster) <field:comparative> than <low:level>",
        _of_field,
        cost=0.9,
    )
    phrase(
        "several",
        "&(colder|cooler|slower) <field:comparative> than <high:level>",
        _of_field,
        cost=0.9,
    )
    phrase(
        "several",
        "limits|bounds [<is>|are] <low:amount> and|, <high:amount> !(,|and <number>)",
        _limited,
    )
    phrase("range", "<low:amount> <|<= (<field> | value|intensity) <|<= <high:amount>")
    phrase(
        "range",
        "(without|excluding|ignoring) [the] zeros|zeroes",
        low=Amount(0),
        strict=True,
        is_nonzero=True,
    )
    phrase("several", "threshold the rendering|volume at <low:amount>", _from_up)
    phrase(
        "several",
        "(replace|swap|change|switch|trade) [the] <low:amount> [one] (with|for|by) <high:amount>",
        _changed,
    )


def _of_field(field: str, **end: Amount) -> dict[str, Any]:
    return several(field={"field": field}, range=end | {"strict": True})


def _limited(**ends: Amount) -> dict[str, Any]:
    return several(attribute={"name": "range"}, range=ends)


def _top(n: float) -> dict[str, Any] | None:
    return {"low": Amount(1 - n, of="rank")} if 0 < n < 1 else None


def _from_up(low: Amount) -> dict[str, Any]:
    return several(the={}, thing={"kind": "volume"}, only={}, range={"low": low})


def _around(middle: Amount, reach: Amount) -> dict[str, Any]:
    low, high = (Amount(middle.number + sign * reach.number, reach.unit) for sign in (-1, 1))
    return {"low": low, "high": high}


def _changed(**ends: Amount) -> dict[str, Any]:
    return several(verb={"does": "change"}, range=ends | {"is_change": True})
