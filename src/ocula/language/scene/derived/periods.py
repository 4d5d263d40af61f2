"""Spans of time, as the parameters of a statistic over them."""

import calendar
from functools import partial

from ocula.language.grammar import Grammar
from ocula.language.patterns import Slots

_SEASONS = {
    "djf winter wintertime": (12, 1, 2), "mam spring": (3, 4, 5), "son autumn fall": (9, 10, 11),
    "jja summer summertime": (6, 7, 8), "jjas": (6, 7, 8, 9), "djfm": (12, 1, 2, 3),
    "jfm": (1, 2, 3), "amj": (4, 5, 6), "jas": (7, 8, 9), "ond": (10, 11, 12),
    "ndjf": (11, 12, 1, 2), "ndj": (11, 12, 1), "aso": (8, 9, 10), "fma": (2, 3, 4),
}  # fmt: skip


def add_rules(grammar: Grammar) -> None:
    add = grammar.rule
    for names in (calendar.month_name, calendar.month_abbr):
        grammar.lexicon.update("month", {name: month for month, name in enumerate(names)})
    grammar.lexicon.add("month", "sept", 9)
    for words, months in _SEASONS.items():
        grammar.lexicon.update("named_season", dict.fromkeys(words.split(), months))
    for at, place in enumerate(("first", "second", "third", "fourth")):
        quarter = (3 * at + 1, 3 * at + 2, 3 * at + 3)
        add(
            "a_season",
            f"&<dated> (q{at + 1} | [the] {place} quarter [of the year])",
            months=quarter,
        )
    add("steps", "[time] steps|step | timesteps|timestep|frames|frame|snapshots|timepoints")
    add("till", "to|until|through|thru|-|and")
    add("year", "<n:whole>", lambda n: n if 1000 <= n <= 9999 else None)
    add("date", "[the] [year] <year:year>", lambda year: str(year))
    add(
        "date",
        "<month:month> [of] <year:year> | <year:year> - <month:whole> [- <day:whole>]",
        _date,
    )
    add("date", "[the] <year:nth_year>", lambda year: year)
    add("date", "<steps> <n:whole>", lambda n: n)
    add("date", "[the] first|initial <steps>|month", lambda: 0)
    add("date", "[the] last|final <steps>|month", lambda: -1)
    add("season", "<a_season>")
    add(
        "a_season",
        "[the] [boreal | northern [hemisphere] | nh] <months:named_season> [months|season]",
    )
    add(
        "a_season",
        "[the] [<named_season>|monsoon|wet|dry|hurricane] [season|months]"
        " '(' <months:named_season> ')'",
    )
    add(
        "a_season",
        "[the] (austral | southern [hemisphere] | sh) <months:named_season> [months|season]",
        lambda months: {"months": tuple((month + 5) % 12 + 1 for month in months)},
    )
    add("season", "[all] [the] <month:month>", lambda month: {"months": (month,)})
    add("season", "<a:month> to|through|thru|- <b:month> | <a:month> <b:month>", _months)
    add("season", "{<+months:month> ,} <+months:month> [,] and <+months:month>", cost=0.01)
    add("gloss", "'(' <a:month> [to|through|-|–] <b:month> ')'", _months)
    add("one_season", "<a_season>")
    add("one_season", "<a_season> [of|in] <year:year>", in_year)
    add("one_season", "<a_season> <year:year> /|- <then:whole>", _across_years)
    add("period", "&(<a_season> <year> /|-) <one_season>")
    add("period", "<at:date>", lambda at: {"first": at, "last": at})
    add("period", "[between|from] <first:date> <till> <last:date>")
    add("period", "[between|from] <steps> <first:whole> <till> <last:whole>")
    add("period", "[from] <season>")
    add("period", "between <a:month> and <b:month>", _months)
    add("period", "[from] <season> [of|in] <year:year>", in_year, cost=0.01)
    add("period", "[the] first <n:whole> <steps>|months", lambda n: {"last": n - 1} if n else None)
    add("period", "[the] last <n:whole> <steps>|months", lambda n: {"first": -n} if n else None)
    add(
        "always",
        "[the|all] [the] [whole|entire|full] (time [period|series|axis|dimension]"
        " | record|period|run|simulation|series|year|years|months | <steps>)"
        " | [all] [the] <whole> (<steps>|months|years) | both years | all times"
        " | [the] [whole|entire|full] <record_length> [record|period]",
    )
    add("during", "(over|across|through|in|for|during|of|along | on &all) <always>")
    add("during", "on &(the year) <period>")
    for half, months in (("first", (1, 6)), ("second|last", (7, 12))):
        add("a_season", f"[the] {half} half of the year", partial(_months, *months))
    add("a_season", "[the] warm|cold|wet|dry|monsoon|hurricane season <gloss>")
    add("during", "(over|across|in|for|during|of | &(from|between)) <period> [only]")


def _date(year: int, month: int, day: int = 0) -> str | None:
    return f"{year}-{month:02}" + f"-{day:02}" * bool(day) if 1 <= month <= 12 else None


def _across_years(months: tuple[int, ...], year: int, then: int) -> Slots | None:
    """As "winter 2001/02" is."""
    is_one = months[0] > months[-1] and then in (year + 1, (year + 1) % 100)
    return in_year(months, year + 1) if is_one else None


def _months(a: int, b: int) -> Slots:
    return {"months": tuple((month - 1) % 12 + 1 for month in range(a, a + (b - a) % 12 + 1))}


def in_year(months: tuple[int, ...], year: int) -> Slots:
    """A winter is of the year in which it ends."""
    first = f"{year - (months[0] > months[-1])}-{months[0]:02}"
    span = {"first": first, "last": f"{year}-{months[-1]:02}"}
    return span if months == _months(months[0], months[-1])["months"] else span | {"months": months}
