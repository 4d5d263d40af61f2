"""Means, extremes and anomalies over time or along an axis, as fields.

"The mean over time" may as well be a curve or a number, so such words are a field only in a
request that is `pictured`; with a period, it is enough that it is `shown`.
"""

import calendar
from functools import partial
from typing import Any

from ocula.language.grammar import Grammar
from ocula.language.scene.derived.terms import IT, UNSAID, Change, rule
from ocula.state.derived import Formula, Reduce, call

Slots = dict[str, Any]

_STATISTICS = {
    "mean": "mean|average|avg|averaged",
    "min": "min|minimum|lowest|coldest",
    "max": "max|maximum|peak|highest|warmest|hottest",
    "sum": "sum|total|summed|accumulated",
    "std": "standard deviation|dev | std [dev] | stdev|stddev|sd|variability",
}
_SEASONS = {
    "djf winter wintertime": (12, 1, 2), "mam spring": (3, 4, 5), "son autumn fall": (9, 10, 11),
    "jja summer summertime": (6, 7, 8), "jjas": (6, 7, 8, 9), "djfm": (12, 1, 2, 3),
    "jfm": (1, 2, 3), "amj": (4, 5, 6), "jas": (7, 8, 9), "ond": (10, 11, 12),
}  # fmt: skip


def add_rules(grammar: Grammar) -> None:
    for statistic, words in _STATISTICS.items():
        grammar.rule("statistic", words, statistic=statistic)
    grammar.rule("whole", "<n:number>", lambda n: int(n) if n % 1 == 0 and n >= 0 else None)
    for add in (_add_periods, _add_times, _add_anomalies, _add_axes):
        add(grammar)


def _reduced(of: Formula = UNSAID, statistic: str = "mean", **how: Any) -> Formula | None:
    return None if isinstance(of, float) else Reduce(of=of, statistic=statistic, **how)  # type: ignore[arg-type]


def _reducing(**how: Any) -> Change:
    return lambda of: Reduce(of=of, **{"statistic": "mean"} | how)


def _add_periods(grammar: Grammar) -> None:
    add = grammar.rule
    for names in (calendar.month_name, calendar.month_abbr):
        grammar.lexicon.update("month", {name: month for month, name in enumerate(names)})
    grammar.lexicon.add("month", "sept", 9)
    for words, months in _SEASONS.items():
        grammar.lexicon.update("named_season", dict.fromkeys(words.split(), months))
    add("steps", "[time] steps|step | timesteps|timestep|frames|frame|snapshots|timepoints")
    add("till", "to|until|through|thru|-|and")
    add("year", "<n:whole>", lambda n: n if 1000 <= n <= 9999 else None)
    add("date", "[the] [year] <year:year>", lambda year: str(year))
    add(
        "date",
        "<month:month> [of] <year:year> | <year:year> - <month:whole> [- <day:whole>]",
        lambda year, month, day=0: f"{year}-{month:02}" + f"-{day:02}" * bool(day),
    )
    add("date", "<steps> <n:whole>", lambda n: n)
    add("date", "[the] first|initial <steps>|month", lambda: 0)
    add("date", "[the] last|final <steps>|month", lambda: -1)
    add("season", "[the] [boreal|northern] <months:named_season> [months|season]")
    add(
        "season",
        "[the] austral|southern <months:named_season>",
        lambda months: {"months": tuple((month + 5) % 12 + 1 for month in months)},
    )
    add("season", "[all] [the] <month:month>", lambda month: {"months": (month,)})
    add("season", "<a:month> to|through|thru|- <b:month> | <a:month> <b:month>", _months)
    add("season", "{<+months:month> ,} <+months:month> [,] and <+months:month>", cost=0.01)
    add("period", "<at:date>", lambda at: {"first": at, "last": at})
    add("period", "[between|from] <first:date> <till> <last:date>")
    add("period", "[between|from] <steps> <first:whole> <till> <last:whole>")
    add("period", "[from] <season>")
    add("period", "between <a:month> and <b:month>", _months)
    add("period", "[from] <season> [of|in] <year:year>", _in_year, cost=0.01)
    add("period", "[the] first <n:whole> <steps>|months", lambda n: {"last": n - 1} if n else None)
    add("period", "[the] last <n:whole> <steps>|months", lambda n: {"first": -n} if n else None)
    add(
        "always",
        "[the|all] [the] [whole|entire|full] (time [period|series|axis|dimension]"
        " | record|period|run|simulation|series|year|years|months | <steps>)"
        " | [all] [the] <whole> (<steps>|months|years) | both years | all times",
    )
    add("during", "(over|across|through|in|for|during|of|along) <always>")
    add("during", "(over|across|in|for|during|of | &(from|between)) <period>")


def _months(a: int, b: int) -> Slots:
    return {"months": tuple((month - 1) % 12 + 1 for month in range(a, a + (b - a) % 12 + 1))}


def _in_year(months: tuple[int, ...], year: int) -> Slots:
    """A winter is of the year in which it ends."""
    first = f"{year - (months[0] > months[-1])}-{months[0]:02}"
    span = {"first": first, "last": f"{year}-{months[-1]:02}"}
    return span if months == _months(months[0], months[-1])["months"] else span | {"months": months}


def _add_times(grammar: Grammar) -> None:
    add, plain = partial(rule, grammar), grammar.rule
    plain(
        "timely",
        "(time|temporal|temporally|annual|annually|yearly|climatological | long term | all time)"
        " <statistic>",
    )
    plain("timely", "monthly climatology | (mean|average) (seasonal|annual) cycle", by_month=True)
    plain("timely", "climatological monthly <statistic>", by_month=True)
    plain("timely", "climatology")
    plain("timely", "<period> (climatology | (time|seasonal|annual|climatological) <statistic>)")
    plain("timely", "seasonal <statistic> &([of <factor>] <during>)")
    plain("timely", "&<shown> <period> <statistic>")
    plain(
        "timely",
        "<running:whole> (<steps>|month|months|point) (running|moving|rolling) <statistic>",
    )
    add("factor", "[the|a|an|its] <timely> [field] [[of] <of:factor>] [<during>]", _reduced)
    add("after", "<timely> [<during>]", _reducing, cost=0.01)
    lead = "[the|a|an|its] [per pixel|voxel|point|cell | pixelwise|pointwise]"
    said = f"{lead} <statistic> [field|map] [[of] <of:factor>]"
    add("factor", f"&<pictured> {said} <during>", _reduced)
    add("factor", f"&<shown> {said} !((over|across|through|in|along) <always>) <during>", _reduced)
    tail = "<statistic> [[of] <of:factor>] !(over|in|through time) <during>"
    each = (
        "[seen|reached] [at|for|in] (each|every|per) [grid] point|pixel|voxel|cell|location|place"
    )
    ever = "(ever (reach~|see~|get~|has) | <during>)"
    add("factor", f"{said} [value] (<during> {each} | {each} {ever})", _reduced)
    add(
        "factor",
        "[the|a] (running|moving|rolling) <statistic> [of <of:factor>] over|of <running:whole>"
        " <steps>|months",
        _reduced,
    )
    add("lastly", "[,] averaged <during>", _reducing)
    add("lastly", "[,] summed|accumulated <during>", _reducing, statistic="sum")
    add("order", "average [&(it|the|this) <of:sum>] <during> | time average <of:sum>", _ordered)
    add("factor", f"&<drawn> {lead} &(standard|std|stdev|stddev|sd|variability) {tail}", _reduced)
    add(
        "factor",
        "[the] (range|amplitude|ptp | peak to peak [amplitude|range]) [of <of:factor>]"
        " &<drawn> <during> ['(' max minus|- min ')']"
        " | [the] seasonal|annual amplitude|range [of <of:factor>]",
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


def _amplitude(**how: Any) -> Formula | None:
    low, high = (_reduced(statistic=end, **how) for end in ("min", "max"))
    return high and low and call("-", high, low)


def _ordered(of: Formula = IT, **how: Any) -> Formula | None:
    return _reduced(of, **how)


def _gap(one: Slots, other: Slots, of: Formula = UNSAID) -> Formula:
    """A month with no year is of the other's: "July minus January 2001"."""
    for bare, dated in ((one, other), (other, one)):
        year = str(dated.get("first", ""))
        if bare.keys() == {"months"} and len(year) > 4:
            one, other = (
                _in_year(p["months"], int(year[:4])) if p is bare else p for p in (one, other)
            )
    return call("-", *(Reduce(of=of, statistic="mean", **when) for when in (one, other)))


def _add_anomalies(grammar: Grammar) -> None:
    add, plain = partial(rule, grammar), grammar.rule
    plain("usual", "[the|its] [time|temporal|annual|overall | long term] mean|average [<during>]")
    plain("usual", "[the] <period> mean|average|baseline")
    plain(
        "usual",
        "[the|its] [<period>] ([monthly] climatology | [mean] seasonal|annual cycle"
        " | monthly mean~|average~ | seasonality) [<during>]",
        by_month=True,
        cost=-0.01,
    )
    plain("usual", "[the|its] <axial> mean|average | [the|its] mean|average <along>")
    plain("against", "((relative|compared) to | with respect to | from|against|vs|wrt) [.] <usual>")
    plain("against", "over|in time | ((relative|compared) to | with respect to) [the] <period>")
    plain("odd", "anomaly|anomalies")
    plain("odd", "monthly|deseasonalized|deseasonalised anomaly|anomalies", by_month=True)
    plain("odd", "<axial> anomaly|anomalies")
    plain(
        "odd", "(deviation~|departure~|difference) &([of <factor>] from [the|its] [<axial>] <ish>)"
    )
    plain("ish", "[time|temporal|annual|monthly | long term] mean|average|climatology")
    odd = {"statistic": "anomaly"}
    add("after", "<odd> [<against>]", _reducing, **odd)
    add("factor", "[the|an] <odd> (of|in) <of:factor> [<against>]", _reduced, **odd)
    add("atom", "&<timed> [its] <odd> [field] [<against>]", _reduced, **odd, cost=0.02)
    add(
        "factor",
        "[the] monthly <of:atom> anomaly|anomalies [<against>]",
        _reduced,
        **odd,
        by_month=True,
    )
    add("factor", "[the] deseasonalized|deseasonalised <of:factor>", _reduced, **odd, by_month=True)
    add("lastly", "(minus|-|less) <usual>", _reducing, **odd, cost=-0.05)
    add("order", "subtract <usual> [from <of:sum>]", _ordered, **odd, cost=-0.05)
    add(
        "order",
        "(remove | take out|away|off)"
        " &([the|its] time|temporal|annual|seasonal|monthly|zonal|mean|climatology) <usual>"
        " [from <of:sum>] [and show [me] (what's | what is) left]",
        _ordered,
        **odd,
    )
    add(
        "order",
        "!<timed> (subtract|remove) the|its mean|average [from <of:sum>]"
        " | subtract the|its global|spatial mean|average [from <of:sum>]",
        _ordered,
        **odd,
        over="space",
        cost=-0.1,
    )
    add("order", "deseasonalize|deseasonalise [<of:sum>]", _ordered, **odd, by_month=True)
    add("order", "(as|to) [an] <odd> [<against>]", _ordered, **odd)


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
        _reduced,
    )
    add("factor", "&<shown> &<solid> [the|a|its] <summary> [[of] <of:factor>] <along>", _reduced)
    add("lastly", "&<solid> [,] &(averaged|summed|integrated) <summary> <along>", _reducing)
    what = "[<of:sum> | [all] the slices|planes|levels]"
    for statistic, verb in (("mean", "average"), ("sum", "sum"), ("integral", "integrate")):
        add("order", f"&<solid> {verb} {what} <along>", _ordered, statistic=statistic)
    add(
        "order",
        "(collapse|squash|flatten) [<of:sum>] <dimension> [,] [by] [taking|using|with] [the|a]"
        " <summary>",
        _ordered,
    )
