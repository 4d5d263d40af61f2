"""The phrases of measurements on a map: weighted means, time series, years and Hovmöllers."""

from typing import Any

from ocula.language.grammar import Grammar
from ocula.language.scene.climate.whereabouts import GLOBE
from ocula.language.scene.phrases.numbers import several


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
    nearest = "[at|for] [the] [grid] point|cell|box nearest|closest [to] | nearest|closest to"
    phrase("point", f"<on_map> ({nearest}) <at:a_place>", is_coordinate=True, cost=0.8)
    phrase("ask", "<on_map> extract &([a|the] (time series | timeseries))")
    for end, words in (("max", "warmest|hottest"), ("min", "coldest|coolest")):
        phrase("several", f"<on_map> {words} month|day", _when, end=end, cost=0.8)
    mean = {"measures": (("mean",),)}
    phrase(
        "measure",
        "<on_map> (area|spatially averaged | averaged &([over|across|in] <extent>))",
        **mean,
        cost=0.9,
    )
    phrase(
        "series",
        "<on_map> ([cdo] fldmean | curve &of | against|vs|versus [.] time)",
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
        "between", "[from|between|for|over|in] <first:year> <till> <last:year>", _years, cost=0.8
    )


def _when(end: str) -> dict[str, Any]:
    return several(when={}, measure={"measures": (("mean",), (end,))})


def _global(measures: tuple[Any, ...]) -> dict[str, Any]:
    return several(extent=GLOBE, measure={"measures": measures})


def _index(region: str) -> dict[str, Any]:
    return several(extent=GLOBE | {"region": region}, series={"is_of_map": True, "is_index": True})


def _years(first: dict[str, str], last: dict[str, str]) -> dict[str, Any]:
    return {"first": first, "last": last}
