"""The phrases of regions, boxes and levels. Each needs data on latitude and longitude."""

from functools import partial
from typing import Any

from ocula.language.grammar import Grammar
from ocula.language.scene.amounts import Amount
from ocula.language.scene.phrases.numbers import several, shared_unit

GLOBE: dict[str, Any] = {"axis": "y", "region": "globe", "is_coordinate": True}
_CIRCLES = {
    66.56: "arctic circle", 23.44: "tropic of cancer",
    -23.44: "tropic of capricorn", -66.56: "antarctic circle",
}  # fmt: skip


def add_phrases(grammar: Grammar) -> None:
    for add in (_add_regions, _add_boxes, _add_levels, _add_operators):
        add(grammar)


def _add_regions(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    named: dict[str, Any] = {"axis": "y", "is_coordinate": True}
    kind = "[region|box|basin|area|ocean|sector|band|domain]"
    rule("extent", f"[the] [whole|entire] <region:region> {kind}", cost=-0.05, **named)
    rule(
        "extent", "<on_map> (global|globally|worldwide | [the] [whole|entire] world|earth)", **GLOBE
    )
    phrase("extent", "<on_map> (in|over|for|across|of|on|within|to) [the box|region] <extent>")
    phrase("extent", "(near|around | off [the coast of]) &([the] <region>) <extent>")
    rule("belt", "midlatitudes|subtropics|extratropics | mid|high|low latitudes | latitude band")
    phrase("extent", "<on_map> [in|over|for] [the] <belt> [,|:|'('] !<region> <extent> [')']")
    phrase(
        "extent",
        "<on_map> (zoom [back] out | [go] back) to [the] [whole] globe|world|global",
        cost=0.5,
        **GLOBE,
    )
    phrase("extent", "<on_map> [the|a] box|region [from|of] <extent>", cost=0.99)
    phrase(
        "crop",
        "<on_map> zoom [in|out] (over|on|to) &<extent> | <on_map> subset|select &<extent>"
        " | <on_map> cut &(the region|box|area)"
        " | <on_map> restricted|limited|confined|cropped|zoomed [in] &([to|on] <extent>)",
        cost=0.5,
    )


def _add_boxes(grammar: Grammar) -> None:
    rule = grammar.rule
    rule(
        "easting", "<on_map> [the] ([international] date line | dateline)", lambda: Amount(180, "°")
    )
    rule("easting", "<on_map> [the] (prime|greenwich meridian | greenwich)", lambda: Amount(0, "°"))
    rule("northing", "<on_map> equator|eq", lambda: Amount(0, "°"))
    for latitude, words in _CIRCLES.items():
        rule("northing", f"<on_map> [the] {words}", partial(Amount, latitude, "°"))
    told: dict[str, Any]
    rule("bare", "<n:number> [°|degrees|deg]", lambda n: n)
    for axis, amount in (("y", "northing"), ("x", "easting")):
        told = {"axis": axis, "is_coordinate": True, "cost": -0.05}
        start = "<on_map> [from|between] [<along>]"
        rule("extent", f"{start} <low:bare> to|and|- <high:{amount}>", _one_side, **told)
        rule("extent", f"{start} <low:{amount}> [to|and|-] <high:bare>", _open_side, **told)
        rule("extent", f"<on_map> from <low:{amount}> up|down|across to <high:{amount}>", **told)
    told = {"axis": "x", "is_coordinate": True, "cost": -0.06}
    rule("extent", f"{start} <low:easting> [to|and|-] <high:easting>", _short_way, **told)
    rule("extent", "<on_map> (east of <low:easting> | west of <high:easting>)", **told)
    grammar.phrase(
        "several",
        "<on_map> [in|over|for|across|of|within] [the|a] [box|region] ['('] <first:extent>"
        " [,|and|/|by|x|;] <second:extent> [')'] [box|region]",
        _both_sides,
        cost=0.9,
    )
    rule(
        "extent",
        "<on_map> [[the|a] band|belt|strip] (within <n:bare> [latitude] of the equator"
        " | (± | + / - | + -) <n:bare> (latitude|lat | of|around|about the equator))",
        lambda n: {"axis": "y", "is_coordinate": True, "low": Amount(-n), "high": Amount(n)},
        cost=-0.2,
    )
    rule("extent", "<on_map> poleward|polewards of <edge:northing>", _poleward)


def _both_sides(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any] | None:
    """As one phrase, so that the middle of "5S-5N, 120E-80W" is not taken for a point."""
    is_box = {first["axis"], second["axis"]} == {"x", "y"} and "region" not in first | second
    if not (is_box and first.get("is_coordinate") and second.get("is_coordinate")):
        return None
    return {"phrases": (("extent", shared_unit(**first)), ("extent", shared_unit(**second)))}


def _one_side(low: float, high: Amount, **rest: Any) -> dict[str, Any]:
    """In "10-20S", the one letter serves both ends."""
    return rest | {"low": Amount(-low if high.number < 0 < low else low, "°"), "high": high}


def _open_side(low: Amount, high: float, **rest: Any) -> dict[str, Any] | None:
    """The equator and two meridians need no letter."""
    is_plain = high == 0 or (rest["axis"] == "x" and high in (180, 360))
    end = -high if high == 180 and low.number < 0 else high
    return rest | {"low": low, "high": Amount(end, "°")} if is_plain else None


def _short_way(low: Amount, high: Amount, **rest: Any) -> dict[str, Any] | None:
    """Nobody who says 150W to 160E means all but the Pacific."""
    is_long = low.number < 0 < high.number and 270 < high.number - low.number < 355
    return rest | {"low": high, "high": low} if is_long else None


def _poleward(edge: Amount) -> dict[str, Any]:
    return {"axis": "y", "is_coordinate": True, "low" if edge.number > 0 else "high": edge}


def _add_levels(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("vertical", "depth|height|altitude|level | pressure [level]")
    rule("after_level", "depth|deep|down|level|height|altitude|surface | pressure level|surface")
    rule("a_level", "[<vertical> [of|=]] <value:number> <units:level_unit> [<after_level>]")
    rule("a_level", "<on_map> <value:number> <units:any_level_unit> (depth|deep | pressure level)")
    rule("a_level", "<on_map> depth [of] <value:number> <units:any_level_unit>")
    rule("a_level", "<has_levels> depth [of|=] <value:number> !(<unit>|to|-)")
    rule(
        "a_level",
        "<has_levels> ([sea|ocean] surface &(<field>|map|level) [level] | top of the ocean)",
    )
    rule("a_level", "<has_levels> (bottom|deepest|lowest|ground) [model] level|layer", end="bottom")
    rule("a_level", "<has_levels> (top|highest|uppermost) [model] level|layer", end="top")
    rule(
        "a_level", "<has_levels> [model] level [index|number] <index:count> !(<unit>|<level_unit>)"
    )
    rule("steps_of_level", "<by:count> | a|another", by=1)
    for way, sign in (
        ("(up|higher|shallower | higher up)", 1),
        ("(down|deeper|lower | lower down)", -1),
    ):
        rule(
            "a_level",
            f"<has_levels> (<steps_of_level> level~ {way} | {way} <steps_of_level> level~"
            f" | next level {way})",
            lambda by=1, sign=sign: {"by": sign * by},
        )
    level = {"axis": "z", "is_coordinate": True}
    lead = "[at|on|for|to|of] [the|a]"
    phrase("extent", f"{lead} <level:a_level>", cost=0.9, **level)
    phrase(
        "extent",
        "at <level:pressure_level> !(<unit>|and|to|,|-|n|s|e|w|%)",
        is_bare=True,
        **level,
        cost=0.9,
    )
    phrase("extent", "both|all at <level:pressure_level> [<level_unit>]", **level, cost=0.8)
    phrase("extent", "go [up|down|back] to <level:pressure_level> &<end>", **level, cost=0.8)
    phrase("extent", "<has_levels> near the ground|surface", _level, cost=0.8)
    phrase(
        "describe",
        "<has_levels> (what|which|list [the] [pressure|depth] levels|depths [are there|available])",
    )
    phrase("several", "!<field_name> <field_at_level>", _field_at, cost=0.9)
    phrase(
        "filler", "[go] deeper|shallower|higher|lower|down|up [,] &([to|at] <number> <level_unit>)"
    )
    phrase("extent", "<has_levels> [go] deeper", _level, by=-1, cost=0.9)
    phrase("extent", "<has_levels> [go] (shallower | higher up)", _level, by=1, cost=0.9)
    phrase("extent", "at <value:number> <units:other_level_unit>", _level, cost=0.95)
    phrase("extent", "<has_levels> (at|to|for | back to) the [sea|ocean] surface", _level, cost=0.9)
    phrase("extent", "<has_levels> [near] surface &(<field>|<measure>)", _level, cost=0.9)
    phrase("extent", "<has_levels> [go] back to the|a map", _level, cost=0.5)
    phrase("filler", "<on_map> at the [sea|ocean] surface", cost=0.95)
    phrase("field", "<on_map> !<has_levels> [sea|ocean] surface <field>")
    phrase("filler", "<on_map> !<has_levels> of the sea|ocean surface", cost=0.9)
    upper = "[for|in|over|of|to] [the] (upper|top | down to) <high:number> <units:level_unit>"
    phrase("extent", upper, _layer, cost=0.9)
    between = "[from|between] <low:number> [<level_unit>] to|and|- <high:number> <units:level_unit>"
    phrase("extent", f"{between} [depth]", _layer, cost=0.9)


def _level(**level: Any) -> dict[str, Any]:
    return {"axis": "z", "is_coordinate": True, "level": level}


def _field_at(field: str, level: dict[str, Any]) -> dict[str, Any]:
    return several(field={"field": field}, extent=_level(**level))


def _layer(high: float, units: str, low: float | None = None) -> dict[str, Any]:
    return {"axis": "z", "is_coordinate": True, "levels": (low, high), "units": units}


def _add_operators(grammar: Grammar) -> None:
    """CDO's and xarray's, for selecting."""
    phrase, cdo = grammar.phrase, "<on_map> [cdo] [-]"
    box = "<w:number> , <e:number> , <s:number> , <n:number>"
    phrase("several", f"{cdo} sellonlatbox [,] {box}", _box, cost=0.5)
    phrase("time", f"{cdo} seldate [,] <when>", cost=0.5)
    phrase("time", f"{cdo} seltimestep [,] <n:count>", lambda n: {"step": n - 1}, cost=0.5)
    plot = "[. plot '(' ')']"
    phrase("several", f"<field:sel> '(' time = <date:quoted> ')' {plot}", _selected, cost=0.5)
    phrase("several", f"<field:isel> '(' time = <step:number> ')' {plot}", _selected, cost=0.5)
    phrase("field", f"{cdo} selname|selvar [,] <field>", cost=0.5)
    phrase("extent", f"{cdo} sellevel [,] <stored:number> [on|of]", _level, cost=0.5)


def _selected(field: str, date: str = "", step: float = 0) -> dict[str, Any]:
    return several(field={"field": field}, time={"date": date} if date else {"step": int(step)})


def _box(w: float, e: float, s: float, n: float) -> dict[str, Any]:
    sides = ("x", w, e if e > w else e + 360), ("y", s, n)
    ends = ({"axis": a, "low": Amount(low), "high": Amount(high)} for a, low, high in sides)
    return {"phrases": tuple(("extent", own | {"is_coordinate": True}) for own in ends)}
