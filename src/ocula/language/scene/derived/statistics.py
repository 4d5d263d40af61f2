"""Means and extremes over time or along an axis, as fields.

"The mean over time" may as well be a curve or a number, so such words are a field only in a
request that is `pictured`; with a period, it is enough that it is `shown`.
"""

from functools import partial
from typing import Any

from ocula.language.grammar import Grammar
from ocula.language.patterns import Slots
from ocula.language.scene.derived import anomalies, periods
from ocula.language.scene.derived.context import COUNTS
from ocula.language.scene.derived.reductions import ordered, reduced, reducing, taken
from ocula.language.scene.derived.terms import UNSAID, rule
from ocula.state.derived import Formula, Reduce, call

_STATISTICS = {
    "mean": "mean|average|avg|averaged",
    "min": "min|minimum|lowest|coldest",
    "max": "max|maximum|peak|highest|warmest|hottest",
    "sum": "sum|total|summed|accumulated",
    "median": "median",
    "variance": "variance",
    "rms": "rms | root mean square",
    "std": "standard deviation|dev | std [dev] | stdev|stddev|sd|variability",
}


def add_rules(grammar: Grammar) -> None:
    for statistic, words in _STATISTICS.items():
        grammar.rule("statistic", words, statistic=statistic)
    grammar.rule("whole", "<n:number>", lambda n: int(n) if n % 1 == 0 and n >= 0 else None)
    grammar.lexicon.update("whole", {word: n for n, word in enumerate(COUNTS, start=1)})
    for add in (periods.add_rules, _add_times, _add_seasons, anomalies.add_rules, _add_axes):
        add(grammar)


def _add_times(grammar: Grammar) -> None:
    add, plain = partial(rule, grammar), grammar.rule
    plain(
        "timely",
        "(time|temporal|temporally|annual|annually|yearly|climatological | long term | all time)"
        " <statistic>",
    )
    plain("timely", "monthly climatology | (mean|average) (seasonal|annual) cycle", by_month=True)
    plain("timely", "climatological monthly <statistic>", by_month=True)
    plain("timely", "climatology | <record_length> <statistic>")
    plain("timely", "<period> (climatology | (time|seasonal|annual|climatological) <statistic>)")
    plain("timely", "<a_season> <statistic> <gloss>")
    plain("timely", "climatological <season> [<statistic>]")
    plain("timely", "seasonal <statistic> &([of <factor>] <during>)")
    plain("timely", "&<shown> <period> <statistic> | &<drawn> <season> <statistic>")
    plain(
        "timely",
        "<running:whole> (<steps>|month|months|point) (running|moving|rolling) <statistic>",
    )
    add("factor", "[the|a|an|its] <timely> [field] [[of] <of:factor>] [<during>]", reduced)
    grammar.phrase("treatment", "[time] averaged <during>", does="average")
    of_an_area = "[the] time averaged|mean &(global|area|basin|spatial|domain|volume)"
    grammar.phrase("treatment", of_an_area, does="average", cost=0.8)
    add("after", "<timely> [<during>]", reducing, cost=0.01)
    lead = "[the|a|an|its] [per pixel|voxel|point|cell | pixelwise|pointwise]"
    said = f"{lead} <statistic> [field|map] [[of] <of:factor>]"
    add("factor", f"(&<pictured> | &<mapped> &<drawing>) {said} <during>", reduced)
    add("factor", f"&<shown> {said} !((over|across|through|in|along) <always>) <during>", reduced)
    tail = "<statistic> [[of] <of:factor>] !(over|in|through time) <during>"
    each = (
        "[seen|reached] [at|for|in] (each|every|per)"
        " ([grid] point|pixel|voxel|cell|box|node|location|place | gridpoint|gridcell|gridbox)"
    )
    plain("each", each)
    ever = "(ever (reach~|see~|get~|has) | [reach~|get~] <during>)"
    add("factor", f"{said} [value] ([reached|seen] <during> [,] {each} | {each} {ever})", reduced)
    first = f"{each} [,] [show|plot|map|give|find|take|compute] [me]"
    add("factor", f"{first} {said} [value] ({ever} | seen <during>)", reduced)
    add("factor", f"&<timed> &<mapped> {said} [value] {each}", reduced, cost=0.01)
    plain("spread", "&(standard|std|stdev|stddev|sd|variability|variance) <statistic>")
    add(
        "factor",
        "(&<mapped>|&<sliced>) &<drawn> &<told> [the] ([<of:atom>] <spread>"
        " | <spread> [of|in] <of:factor>)"
        " <during> | &<timed> [the] [strength of the] (seasonal|monthly|temporal)"
        " &variability <statistic> [[of|in] <of:factor>] [[,] as [the] <spread> [<during>] [,]]",
        reduced,
    )
    add(
        "factor",
        "&<timed> [the] (rms | root mean square) [of] [the]"
        " (<of:atom> fluctuation~ | fluctuation~ [of|in <of:factor>])",
        reduced,
        statistic="std",
        cost=-0.1,
    )
    add(
        "factor",
        "[the|a] (running|moving|rolling) <statistic> [of <of:factor>] over|of <running:whole>"
        " <steps>|months",
        reduced,
    )
    add(
        "factor",
        f"[the|a] [linear] [<of:atom>] trend~ [[of|in] <of:factor>] ({each} | &<pictured> map)"
        " | &<pictured> [the|a] [linear] [<of:atom>] trend~ [[of|in] <of:factor>] [<during>]",
        reduced,
        statistic="trend",
    )
    plain("highest_less_lowest", "max|maximum|warmest [month] minus|- min|minimum|coldest [month]")
    add("lastly", "[,] averaged <during>", reducing)
    add("lastly", "[,] summed|accumulated <during>", reducing, statistic="sum")
    add("order", "average [&(it|the|this) <of:sum>] <during> | time average <of:sum>", ordered)
    add("order", "average &(all | the <whole>) <always>", ordered)
    add(
        "order",
        "(collapse|squash|reduce) [over|along] [the] time [axis|dimension] [,] [by]"
        " [taking|using|with|to] [the|a] <statistic>",
        ordered,
    )
    add(
        "factor",
        "&<mapped> &<told> [the] [[spatial] pattern of [the]] warming (from|between) <other:period>"
        " to|and <one:period>",
        _gap,
    )
    plain("one_time", "[the] <period> [field|map|values|mean]")
    add("order", "subtract <other:one_time> from <one:one_time>", _gap)
    add(
        "order",
        "&<pictured> [by] how much [the] <of:factor> change~|warm~|rise~"
        " (between|from) <other:period> and|to <one:period>",
        _gap,
    )
    add(
        "factor",
        "&<mapped> where (does [the] <of:factor> vary | [the] <of:factor> varies"
        " | is [the] <of:factor> most variable) [the] [most] [<during>]",
        reduced,
        statistic="std",
    )
    add("factor", f"&<drawn> {lead} &(standard|std|stdev|stddev|sd|variability) {tail}", reduced)
    add(
        "factor",
        "[the] (range|amplitude|ptp | peak to peak [amplitude|range]) [of <of:factor>]"
        " &<drawn> <during> ['(' max minus|- min ')']"
        " | [the] (seasonal|annual [cycle] [<of:atom>] amplitude|range"
        " | (amplitude|range|strength|size) of the seasonal|annual cycle) [of|in <of:factor>]"
        " [[,] ['('] <highest_less_lowest> [')']] | &<timed> <highest_less_lowest> (<during>"
        " | <each>)"
        " | [the] <of:atom> range <during> <each>",
        _amplitude,
    )
    add(
        "factor", "[the] <one:period> minus <other:period> [difference] [[in|of] <of:factor>]", _gap
    )
    add("factor", "<of:atom> [in|for|at] <one:period> minus [in|at] <other:period>", _gap)
    for context in ("pictured", "shown"):
        what = "difference" if context == "shown" else "(difference|change)"
        add(
            "factor",
            f"&<{context}> [the|a] [<of:atom>] {what} [map] [in|of <of:factor>]"
            " (between <one:period> and <other:period> | from <other:period> to <one:period>)",
            _gap,
        )
    add(
        "factor",
        "&<pictured> [the] [<of:atom>] change [in|of <of:factor>]"
        " between <other:period> and <one:period>",
        _gap,
        cost=-0.01,
    )


def _add_seasons(grammar: Grammar) -> None:
    """A season with no statistic stands for its mean."""
    season = "&<dated> &<averaging> [in|during|for|over] <one_season> [only]"
    grammar.phrase("treatment", season, does="average", cost=1.2)
    grammar.phrase(
        "treatment",
        "&<dated> &<averaging> &<told> (in|during|for) &([the] [year] <year> !<till>"
        " | [the] <nth_year>)"
        " <period>",
        does="average",
        cost=1.2,
    )


def _amplitude(**how: Any) -> Formula | None:
    first = how.get("first")
    is_one_date = first is not None and first == how.get("last") and len(str(first)) != 4
    if is_one_date or len(how.get("months", ())) == 1:
        # "The range in July" is that of July's values.
        return None
    low, high = (reduced(statistic=end, **how) for end in ("min", "max"))
    return high and low and call("-", high, low)


def _gap(one: Slots, other: Slots, of: Formula = UNSAID) -> Formula:
    """A month with no year is of the other's: "July minus January 2001"."""
    year = max(str(when.get("first", "")) for when in (one, other))
    one, other = (
        periods.in_year(when["months"], int(year[:4]))
        if when.keys() == {"months"} and len(year) > 4
        else when
        for when in (one, other)
    )
    return call("-", *(Reduce(of=of, statistic="mean", **when) for when in (one, other)))


def _add_axes(grammar: Grammar) -> None:
    add, plain = partial(rule, grammar), grammar.rule
    for over, words, nouns in (
        ("x", "zonal|zonally", "longitude~"),
        ("y", "meridional|meridionally", "latitude~"),
        ("z", "vertical|vertically|depth|column", "depth~|height|altitude|level~|column|vertical"),
    ):
        plain("axial", words, over=over)
        plain("dimension", f"[along|over] [the] ({over} | {nouns}) [axis|dimension]", over=over)
        plain(
            "along",
            f"(along|over|across|through) [all] [the] ({over} | {nouns})"
            " [axis|direction|dimension]"
            " [from (index|slice|plane) <first:whole> to <last:whole>]",
            over=over,
        )
    plain("along", "[anywhere] in|over|through the [whole] [water|air] column", over="z")
    plain("summary", "<statistic>")
    plain("summary", "averaging", statistic="mean")
    plain("summary", "summing", statistic="sum")
    plain("summary", "integral|integrated", statistic="integral")
    add(
        "factor",
        "&<solid> [the|a|its] <axial> <summary> !profile [[of] <of:factor>] [section]",
        reduced,
    )
    add(
        "factor",
        "&<solid> [the|a] (<period> | time|annual [mean] [and]) <axial> mean|average"
        " [[of] <of:factor>]",
        lambda over, of=UNSAID, **when: taken(taken(of, over=over), **when),
    )
    add(
        "factor",
        "&<solid> [the|a] spanwise|streamwise <summary> [[of] <of:factor>] <along>",
        reduced,
    )
    add("factor", "&<shown> &<solid> [the|a|its] <summary> [[of] <of:factor>] <along>", reduced)
    add("lastly", "&<solid> [,] &(averaged|summed|integrated) <summary> <along>", reducing)
    what = "[<of:sum> | [all] the slices|planes|levels]"
    for statistic, verb in (("mean", "average"), ("sum", "sum"), ("integral", "integrate")):
        add("order", f"&<solid> {verb} {what} <along>", ordered, statistic=statistic)
    add(
        "order",
        "(collapse|squash|flatten) [<of:sum>] <dimension> [,] [by] [taking|using|with] [the|a]"
        " <summary>",
        ordered,
    )
