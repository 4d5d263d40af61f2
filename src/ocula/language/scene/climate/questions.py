"""The phrases of measurements on a map: weighted means, time series, years and Hovmöllers."""

from typing import Any

from ocula.language.grammar import Grammar
from ocula.language.scene.amounts import Amount
from ocula.language.scene.climate.whereabouts import GLOBE
from ocula.language.scene.phrases.numbers import several

_EQUATOR: dict[str, Any] = {"axis": "y", "amounts": (Amount(0, "°"),), "is_coordinate": True}


def add_questions(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    weighted = (
        "(area|cosine|cos | cos lat|latitude | latitude) weighted | weighted by area|latitude"
    )
    phrase("filler", f"<on_map> ({weighted} | spatial|regional|areal|weighted)", cost=0.9)
    phrase(
        "filler",
        "<on_map> (area|box|basin|domain|field) &<measure> | <on_map> grid point|cell",
        cost=0.5,
    )
    phrase("point", "<on_map> [at|over|above|for|near] <at:a_place>", is_coordinate=True, cost=0.8)
    at = "[at|in] the [grid] point (of|at|with) <latitude> [,|and] <longitude>"
    phrase(
        "point", f"<on_map> {at}", lambda x, y: {"at": (x.number, y.number), "is_coordinate": True}
    )
    nearest = (
        "[at|for] [the] ([grid] point|cell|box nearest|closest [to]"
        " | nearest|closest [[grid] point|cell|box | gridpoint] to"
        " | point|location|site|mooring|station|buoy [at])"
    )
    phrase("point", f"<on_map> ({nearest}) <at:a_place>", is_coordinate=True, cost=0.8)
    phrase("series", "<has_dates> (pull out | extract|get|plot) the record|series &at", cost=0.9)
    phrase("ask", "<on_map> extract &([a|the] (time series | timeseries | nearest|closest))")
    for end, words in (("max", "warmest|hottest"), ("min", "coldest|coolest")):
        phrase("several", f"<on_map> {words} month|day", _when, end=end, cost=0.8)
    phrase("extent", "<extent> (and|vs|versus) &([the] <region>)", cost=0.5)
    phrase("place", "<on_map> equatorial !<region>", cost=0.9, **_EQUATOR)
    phrase(
        "layered",
        "<on_map> (latitudinal | equator to pole) [profile]",
        cost=0.9,
        axis="y",
        is_mean=True,
    )
    rule("warmer", "warmer|hotter|colder|cooler|higher|lower")
    phrase(
        "several",
        "<on_map> [by] how much <warmer> (is|was) [it] [in] <last:when> than [in] <first:when>",
        _compared,
        cost=0.8,
    )
    phrase(
        "change",
        "<on_map> (warm~ and|or cool~ | develop~|fluctuate~ | go~ up and down)",
        cost=0.9,
    )
    phrase(
        "series",
        "<has_dates> ([anywhere] in the record | along [the] time"
        " | (over|through|during) (the year|seasons | the <count> years | both years"
        " | the record)"
        " | from month to month"
        " | [for|in] all [the] months &<end>)",
        cost=0.91,
    )
    phrase(
        "filler",
        "<on_map> [,] (weighting|weighted) by [the] [grid] [cell] area | <on_map> how &the",
    )
    chart = "[line] plot|chart|graph|curve | line"
    phrase("draw", f"<on_map> (as|in|on) [a] ({chart})", cost=0.9)
    phrase(
        "value",
        "<on_map> how warm|cold|hot &(is|was {<field>|the|it|water|sea|ocean} <at_a_place>)",
    )
    rule("at_a_place", "at|near|off <at:a_place>")
    for axis, kept, nouns in (("y", "latitude", "longitude~"), ("x", "longitude", "latitude~")):
        words = (
            f"<on_map> [(for|at) each|every {kept} [,] [the]] (mean|average|averaged)"
            f" (over|across|along) [all] [the] {nouns} !<number> [[,] as a curve|line]"
        )
        phrase("layered", words, axis=axis, is_mean=True, cost=0.8)
    mean = {"measures": (("mean",),)}
    phrase(
        "measure",
        "<on_map> (area|spatially averaged | averaged &([over|across|in] <extent>))",
        **mean,
        cost=0.9,
    )
    phrase(
        "series",
        "<on_map> ([cdo] fldmean | (seasonal|annual) cycle|march | curve &of"
        " | against|vs|versus [.] time)",
        is_of_map=True,
        cost=0.85,
    )
    phrase("filler", "<on_map> (basin wide | water~)", cost=0.9)
    phrase("several", "<on_map> global &(mean|average) <+measures:measure>", _global, cost=0.8)
    phrase("several", f"<on_map> global ({weighted}) <+measures:measure>", _global, cost=0.8)
    series = "<on_map> [monthly|daily] (time series | timeseries) [plot|chart]"
    phrase("series", series, is_of_map=True, cost=0.85)
    phrase("several", "[the] <region:region> [sst] index [time series]", _index, cost=0.7)
    for axis, words in (
        ("longitude", "lon|longitude"),
        ("latitude", "lat|latitude"),
        ("level", "<upright>"),
    ):
        rule("time_by", f"time [<versus>] {words} | {words} [<versus>] time", hovmoller=axis)
    rule("hovmoller", "hovmoller|hovmöller|hovmoeller|hovmueller")
    rule("diagram", "diagram|plot|section|chart")
    phrase(
        "series",
        "<on_map> ([<time_by>] <hovmoller> [<diagram>] | <time_by> [<diagram>])",
        hovmoller="",
        is_of_map=True,
        cost=0.8,
    )
    rule(
        "year", "<has_dates> [the year] <n:count>", lambda n: {"date": str(n)} if n > 999 else None
    )
    phrase(
        "between",
        "(in|for|during|over|throughout) <first:year>",
        lambda first: _years(first, first),
        cost=0.8,
    )
    phrase(
        "between",
        "[from|between|for|over|in] <first:year> !(vs|versus|with) <till> <last:year>",
        _years,
        cost=0.8,
    )
    months = "(of|in|for|over) <+months:month> , {<+months:month> ,} <+months:month> [,] and"
    phrase("between", f"{months} <+months:month>", _in_a_row, cost=0.5)


def _in_a_row(months: tuple[int, ...]) -> dict[str, Any] | None:
    is_one_span = months == tuple(range(months[0], months[-1] + 1))
    return _years({"month": months[0]}, {"month": months[-1]}) if is_one_span else None


def _when(end: str) -> dict[str, Any]:
    return several(when={}, measure={"measures": (("mean",), (end,))})


def _compared(first: dict[str, Any], last: dict[str, Any]) -> dict[str, Any]:
    mean = {"measures": (("mean",),)}
    return several(ask={}, change={}, measure=mean, between={"first": first, "last": last})


def _global(measures: tuple[Any, ...]) -> dict[str, Any]:
    return several(extent=GLOBE, measure={"measures": measures})


def _index(region: str) -> dict[str, Any]:
    return several(extent=GLOBE | {"region": region}, series={"is_of_map": True, "is_index": True})


def _years(first: dict[str, Any], last: dict[str, Any]) -> dict[str, Any]:
    return {"first": first, "last": last}
