"""Departures from a mean, and the words for that mean."""

from functools import partial

from ocula.language.grammar import Grammar
from ocula.language.scene.derived.reductions import ordered, reduced, reducing, taken
from ocula.language.scene.derived.terms import UNSAID, rule
from ocula.state.derived import call


def add_rules(grammar: Grammar) -> None:
    add, plain = partial(rule, grammar), grammar.rule
    plain(
        "usual",
        "[the|its] [time|temporal|overall | long term] mean|average [<during>]"
        " | [the|its] annual|yearly mean|average [!(for|in|of <month>) <during>]",
    )
    plain("usual", "[the] (<period>|<record_length>|record) mean|average|baseline")
    plain(
        "usual",
        "[the|its] [<period>] ([monthly] climatology | [mean] seasonal|annual cycle"
        " | monthly mean~|average~ | seasonality) [<during>]",
        by_month=True,
        cost=-0.01,
    )
    plain("usual", "[the|its] <axial> mean|average | [the|its] mean|average <along>")
    plain(
        "against",
        "((relative|compared) to | [with] respect to | from|about|against|vs|wrt) [.] <usual>",
    )
    plain("against", "over|in time | ((relative|compared) to | with respect to) [the] <period>")
    plain("odd", "anomaly|anomalies | &<timed> fluctuation|fluctuations")
    plain("odd", "monthly|deseasonalized|deseasonalised anomaly|anomalies", by_month=True)
    plain("odd", "<axial> anomaly|anomalies")
    plain(
        "odd", "(deviation~|departure~|difference) &([of <factor>] from [the|its] [<axial>] <ish>)"
    )
    plain("odd", "(deviation~|departure~) &((of|in|for) <period> from)")
    grammar.phrase("baseline", "&(from [the|its] <ish>) <against>", cost=0.9)
    plain(
        "ish",
        "[time|temporal|annual|yearly|monthly | long term"
        " | <record_length>] mean|average|climatology",
    )
    add(
        "atom",
        "&<timed> (depart~|deviate~|differ~) &(from [the|its] <ish>) <against>",
        reduced,
        statistic="anomaly",
    )
    grammar.phrase("baseline", "&(relative|compared|with|against|wrt|respect) <against>", cost=0.9)
    odd = {"statistic": "anomaly"}
    add("after", "<odd> [<against>]", reducing, **odd)
    add("factor", "[the|an] <odd> (of|in) <of:factor> [<against>]", reduced, **odd)
    add("atom", "&<timed> ssta [<against>]", reduced, **odd, cost=0.02)
    add("atom", "&<timed> [its] <odd> [field] [<against>]", reduced, **odd, cost=0.02)
    add(
        "factor",
        "[the] monthly <of:atom> anomaly|anomalies [<against>]",
        reduced,
        **odd,
        by_month=True,
    )
    add("factor", "[the] deseasonalized|deseasonalised <of:factor>", reduced, **odd, by_month=True)
    add("lastly", "&<timed> (relative|compared) to <usual>", reducing, **odd, cost=0.05)
    add(
        "factor",
        "&<timed> [the] standardized|normalized [<of:atom>] anomaly|anomalies",
        lambda of=UNSAID: call("/", taken(of, "anomaly"), taken(of, "std")),
        cost=-0.1,
    )
    add("lastly", "(minus|-|less) <usual>", reducing, **odd, cost=-0.05)
    add("order", "&<dated> minus <usual>", reduced, **odd, cost=0.05)
    add("order", "subtract <usual> [from <of:sum>]", ordered, **odd, cost=-0.05)
    add(
        "order",
        "(remove | take out|away|off)"
        " &([the|its] time|temporal|annual|seasonal|monthly|zonal|mean|climatology) <usual>"
        " [from <of:sum>] [and show [me] (what's | what is) left]",
        ordered,
        **odd,
    )
    add(
        "order",
        "!<timed> (subtract|remove) the|its mean|average [from <of:sum>]"
        " | subtract the|its global|spatial mean|average [from <of:sum>]",
        ordered,
        **odd,
        over="space",
        cost=-0.1,
    )
    add("order", "deseasonalize|deseasonalise [<of:sum>]", ordered, **odd, by_month=True)
    add("order", "(as|to) [an] <odd> [<against>]", ordered, **odd)
