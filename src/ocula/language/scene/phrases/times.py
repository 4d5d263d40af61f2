"""Time steps, by number, time or date."""

import calendar
from typing import Any

from ocula.actions.scene import SetTime
from ocula.language.grammar import Grammar


def add_phrases(grammar: Grammar) -> None:
    grammar.lexicon.update("step", dict.fromkeys(SetTime.words, True))
    grammar.rule("moment", "<step> | time|month|hour|output|dump|instant | output time")
    grammar.rule(
        "moments",
        "[time] steps|step | timesteps|timestep|frames|frame|months|month|snapshots|timepoints",
    )
    _add_steps(grammar)
    _add_moves(grammar)
    _add_dates(grammar)
    grammar.phrase("filler", "[at|in|for] (this | the current) <moment>")
    grammar.phrase("time", "[at|to|for|in|on|from] <when> [in time]", cost=0.9)
    grammar.phrase(
        "time",
        "how do|does|did (it|they|things | the <thing:material>|<thing:whole>) look [at|in|by]"
        " <when:when>",
        lambda when, **_: when,
    )


def _add_steps(grammar: Grammar) -> None:
    rule = grammar.rule
    rule("run", "[the] (simulation|run|series|record|sequence | time series | <one_year> year)")
    rule("hours", "s|seconds|h|hr|hrs|hours|days")
    rule(
        "when",
        "(<step> | time &index) [[with] number|index|#] [<is>] <step:number> !(slices|planes"
        " | slice further|up|down|forward|back) [of <count>]",
        _whole_step,
    )
    rule(
        "when",
        "(time|t|hour|day) [<is>] <value:number> [<hours>] | <value:number> seconds|hours|h [in]"
        " | the <value:number> hour mark",
    )
    rule("when", "month [number] <n:count>", lambda n: {"step": n - 1})
    rule("when", "after <value:number> <hours>")
    rule(
        "when",
        "[the] [very] <place:ordinal> <moment> [<has_dates> in|of <run>]",
        lambda place: {"step": place - 1},
    )
    rule(
        "when",
        "[the] (initial|earliest|starting) <moment>|state|condition"
        " | [the] start|beginning of <run> | t0",
        step=0,
    )
    rule(
        "when",
        "[the] [very] (last|final|latest|newest|end | most recent) [available] <moment>|state"
        " [in|of <run>] | [the] end of <run> | [the] last|final one in|of <run>",
        step=-1,
    )
    rule("when", "[the] (second [to] last | penultimate | next to last) <moment>", step=-2)
    rule(
        "when",
        "[the] middle <moment> | (halfway|midway) through <run> | [the] middle of <run>",
        share=0.5,
    )


def _whole_step(step: float) -> dict[str, Any]:
    return {"step": int(step)} if step % 1 == 0 else {"value": step}


def _add_moves(grammar: Grammar) -> None:
    rule = grammar.rule
    rule("some", "<n:count> [more] | a|another", n=1)
    rule(
        "when",
        "[the] next|following <moment> | [the] <moment> after [that|this]"
        " | [step] (forward|advance|later) [in] time | advance [the] time !(by|to)",
        by=1,
    )
    rule(
        "when",
        "[the] (previous|prior|preceding|prev) <moment> | [the] <moment> before [that|this]"
        " | [step] back|earlier in time",
        by=-1,
    )
    rule("when", "rewind [to the start|beginning] !(by|to|<some>)", step=0)
    rule("when", "(fast | wind [it]) forward|on to the end", step=-1)
    for onward in (
        "[advance|move] [the] time (forward | on !(a|another !<moments>)) [by] <some> [<moments>]"
        " | advance [the] time by <some> [<moments>]",
        "([fast] forward | ahead|advance|on|skip) [by] <some> <moments>"
        " | <some> <moments> (later|forward|ahead|on|further)",
        "(forward|forwards|ahead|advance|on) [by] <some> [<moments>] in|through time"
        " | <some> (forward|ahead|on|further) in time"
        " | (forward|ahead|advance) in time by <some> [<moments>] | ^ advance [by] <some> $",
    ):
        rule("when", onward, lambda n: {"by": n})
    rule(
        "when",
        "(back|backward|backwards|rewind) [by] <some> <moments>"
        " | <some> <moments> earlier|back|before|ago"
        " | (back|backward|backwards) ([by] <some> in time | in time by <some> [<moments>])"
        " | <some> back|earlier in time",
        lambda n: {"by": -n},
    )


def _add_dates(grammar: Grammar) -> None:
    rule = grammar.rule
    for names in (calendar.month_name, calendar.month_abbr):
        grammar.lexicon.update("month", {name: month for month, name in enumerate(names)})
    grammar.lexicon.add("month", "sept", 9)
    rule(
        "when",
        "<month:month> [of|,] <year:count> | <year:count> -|/ <month:count> [-|/ <day:count>]"
        " | <month:count> / <year:count> | <year:count> <month:month>",
        _date,
    )
    rule(
        "when",
        "<has_dates> <month:month> (''' <year:count> | <year:short_year>)",
        lambda month, year: _date(year + (2000 if year < 50 else 1900), month),
    )
    # With its zero, "Dec 02" is more often a year than a day.
    grammar.lexicon.update("short_year", {f"0{n}": n for n in range(10)})
    rule("day", "<n:count> [st|nd|rd|th] | <n:ordinal>", lambda n: n if 0 < n < 40 else None)
    rule(
        "when",
        "[the] <day:day> [of] <month:month> [,] <year:count>"
        " | <month:month> <day:day> [,] <year:count>",
        _date,
    )
    rule(
        "when",
        "<has_dates> (<year:count> - <month:count> - <day:count>"
        " | <month:month> [of|in] year <year:count> | year <year:count> [,] <month:month>)",
        _date,
        first_year=0,
    )
    rule(
        "when",
        "<has_dates> <when:dated> [at] <hour:count> (: <minute:count> | z|utc)",
        _hour,
        minute=0,
    )
    rule("dated", "<year:count> - <month:count> - <day:count>", _date, first_year=0)
    rule("when", "!(may i|we|be) <month:month> | [the] month of <month:month>")
    rule("when", "[the] month of <month:month> <year:count>", _date)
    rule("when", "<has_dates> [sel ['(']] time|date = <when:dated> [')']", lambda when: when)
    rule(
        "when",
        "[[the] same month [,|in|of]] (<some> year~ later|on | forward|ahead <some> year~"
        " | [the] next|following year)",
        lambda n=1: {"years": n},
    )
    rule(
        "when",
        "[[the] same month [,|in|of]] (<some> year~ earlier|before|ago | back <some> year~"
        " | [the] previous year)",
        lambda n=1: {"years": -n},
    )


def _date(
    year: int, month: int, day: int | None = None, first_year: int = 1000
) -> dict[str, Any] | None:
    date = f"{year:04}-{month:02}" + (f"-{day:02}" if day else "")
    return {"date": date} if first_year <= year <= 9999 and 1 <= month <= 12 else None


def _hour(when: dict[str, str], hour: int, minute: int) -> dict[str, Any]:
    return {"date": f"{when['date']} {hour:02}:{minute:02}"}
