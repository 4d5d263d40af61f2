"""The phrases in which people speak of many runs. Fields, parameters and runs' names are the
data's own categories: `field`, `parameter`, `setting`, `name` and `unit`."""

from functools import cache
from typing import Any

from ocula.language.common import base_grammar
from ocula.language.grammar import Grammar

_STATISTICS = {
    "max": "peak|peaks|peaked|maximum|max|maxima|maximums|maximal|maxes",
    "min": "minimum|min|minima|minimums|minimal",
    "mean": "mean|means|average|averages|avg|spatial mean|spatial average|global mean"
    "|global average|domain mean|domain average|domain averaged|volume average|volume averaged",
    "median": "median|medians",
    "std": "standard deviation|standard deviations|std|stdev|stddev|std dev|sd|spread|variability",
    "variance": "variance",
    "sum": "sum|total|totals|summed",
    "range": "range|ranges|dynamic range",
    "rms": "rms|root mean square",
}
_OPS = {
    ">": "above|over|>|greater than|more than|higher than|larger than|bigger than|faster than"
    "|hotter than|warmer than|stronger than|exceed|exceeds|exceeding|exceeded|in excess of|beyond"
    "|past|surpass|surpasses|tops",
    ">=": ">=|= >|at least|at or above|greater than or equal to|reach|reaches|reaching|reached"
    "|hit|hits",
    "<": "below|under|<|less than|lower than|smaller than|slower than|colder than|cooler than"
    "|weaker than|fewer than|beneath",
    "<=": "<=|= <|at most|up to|at or below|less than or equal to",
    "==": "=|==|equal to|equals|equal|exactly",
    "!=": "!=|other than|different from",
}
OPPOSITES = {">": "<=", ">=": "<", "<": ">=", "<=": ">", "==": "!=", "!=": "=="}
OPPOSITES |= {"between": "outside", "outside": "between"}
_HIGH = "highest|largest|biggest|greatest|most|top|high|higher|larger|bigger|greater"
_LOW = "lowest|smallest|least|bottom|low|lower|smaller"
_SUPERLATIVES = {
    "fastest|strongest|windiest|most intense|faster|stronger": (False, "max", "speed"),
    "slowest|weakest|calmest|least intense|slower|weaker": (True, "max", "speed"),
    "hottest|warmest|hotter|warmer": (False, "mean", "temperature"),
    "coldest|coolest|colder|cooler": (True, "mean", "temperature"),
    "densest": (False, "mean", "density"),
    "most variable": (False, "std", ""),
    "least variable|most uniform": (True, "std", ""),
}
_UNITS = "m/s|km/h|km/s|cm/s|mm/s|mph|kt|knots|k|kelvin|°c|celsius|°f|pa|hpa|kpa|mpa|bar|hu|kg/m3"
_FILLER = (
    "the|a|an|please|pls|kindly|thanks|now|ok|okay|so|me|us|my|our|i|we|you|it|its|there|here|just"
    "|only|for|of|to|as|be|is|are|was|were|do|does|did|has|have|had|having|with|whose|where|that"
    "|in|on|at|into|by|from|using|use|got|get|gets|give|gives|gave|tell|find|identify|select|keep"
    "|pick|choose|take|filter|make|create|produce|produces|produced|compute|calculate|report|put"
    "|generate|print|build|can|could|would|will|want|need|like|let's|let|i'd|also|then|too|again"
    "|value|values|field|data|quick|quickly|respective|ever|anywhere|somewhere|overall|what's"
    "|achieve|achieves|achieved|attain|attains|yield|yields|used|uses|occur|occurs|happen|happens"
    "|exactly|according|based|terms|if|any|this|instead|actually|about|went|go|goes|out|:|'('|')'|'!'|?|."
    " | in total | in [the|this|my] folder|directory | at (some|any) point | down &to"
)


@cache
def ensemble_grammar() -> Grammar:
    grammar = base_grammar()
    for add in (
        _add_runs,
        _add_quantities,
        _add_comparisons,
        _add_ranks,
        _add_pictures,
        _add_verbs,
    ):
        add(grammar)
    return grammar


def _add_runs(grammar: Grammar) -> None:
    rule, phrase, lexicon = grammar.rule, grammar.phrase, grammar.lexicon
    runs = "run|simulation|sim|case|member|ensemble member|simulation run|realization|experiment"
    steps = "step|time step|timestep|frame|snapshot|time point|timepoint"
    for over, nouns in (("runs", runs), ("steps", steps), ("files", "file|dataset|data set|scan")):
        for noun in nouns.split("|"):
            lexicon.add("noun", noun, {"over": over, "is_one": True})
            lexicon.add("noun", f"{noun}s", {"over": over, "is_one": False})
    for noun in ("month", "day", "date", "hour"):
        lexicon.add("period", noun, {"over": "steps", "is_one": True})
        lexicon.add("period", f"{noun}s", {"over": "steps", "is_one": False})
    rule("every", "(all|each|every) [of] [the|my|our] [<size:count>] | per", is_every=True)
    phrase(
        "set", "[across|among|between [the]] [<every>] [different|individual] (<noun> | <period>)"
    )
    phrase("set", "[across|among] [the] [whole|entire] ensemble", over="runs", is_every=True)
    phrase("set", "[the] [whole|entire] [time] series | all times", over="steps", is_every=True)
    phrase("set", "^ when | (at what | which | what) time", over="steps", is_one=True, asks=True)
    phrase("set", "(which|what) times", over="steps", is_one=False, asks=True)
    phrase("set", "(all|each|every) [one] | everything | them all", over=None, is_every=True)
    phrase("in_time", "(over|through|with|across|in) time")
    phrase("in_time", "time (series|course|history|evolution) of", is_leading=True)
    rule("chosen", "matching|selected|remaining|chosen|filtered|same")
    rule("those", "those|these [<size:count>] [<noun>|ones] | them | [the] <size:count> of them")
    rule("those", "[the] (selection | <chosen> <noun>|ones) | that (one | <noun>)")
    phrase("open_one", "this|current <noun> | the current|whole|entire <noun>")
    phrase("them", "[across|among|between | (all|each|both) of] <those> | their|they|both")
    phrase(
        "exclude",
        "^ {now|and|ok|please} drop | except [for]"
        " | exclude~|remove|discard|omit|ignore~|without|skip | apart from"
        " | leave|leaving|filter|throw out | but not | neither",
    )
    phrase("ones", "ones", is_one=False)
    phrase("ones", "one", is_one=True)
    phrase("others", "[the] (rest|others | other <noun>|ones)")

    phrase("member", "<name:name>")
    phrase("member", "<noun> [number | # | no [.]] <n:count>")
    phrase("member", "(t|time) [=] <time:number> | hour~|day~ <time:number>", over="steps")
    phrase("number", "<n:number>", cost=1.005)
    rule("place", "<place:ordinal>")
    rule("place", "last|final|latest", place=-1)
    rule("place", "initial|earliest", place=1)
    phrase("nth", "<place> [one|ones|match|result | <noun> | <period>] [in the list]")
    phrase("nth", "(number | #) <place:count>")
    phrase("nth", "[for the] <place> time !(step|point)", over="steps", is_occasion=True)
    phrase("stretch", "(first | <is_last:last>) <count:count> [ones | <noun> | <period>]")
    rule("last", "last|final", lambda: True)
    phrase("stride", "every (<by:ordinal> | <by:other> | <by:count>) (<noun> | <period>)")
    rule("other", "other", lambda: 2)


def _add_quantities(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    for name, words in _STATISTICS.items():
        grammar.lexicon.update("statistic", {w: {"statistic": name} for w in words.split("|")})
    for percent in (1, 5, 10, 25, 50, 75, 90, 95, 99):
        slots = {"statistic": "percentile", "percent": percent}
        grammar.lexicon.add("statistic", f"p{percent}", slots)
    rule("statistic", "<percent:ordinal> percentile~", statistic="percentile")
    rule("statistic", "<percent:number> [st|nd|rd|th|%] percentile~", statistic="percentile")
    rule("quantity", "<statistic> [value|values] [[of|in] [the] <field> | '(' <field> ')']")
    rule("quantity", "<field> [value] <statistic>")
    rule("samples", "voxels|cells|points|samples|values|pixels|volume|domain|area|data|region")
    rule("beyond", "(above|over|> | exceed~ | greater|more|higher than) <above:number> [<unit>]")
    rule("beyond", "(below|under|< | less|lower than) <below:number> [<unit>]")
    rule("part", "{with|where|that|which|have|has|having|is|are|a|the} [<field>] [is] <beyond>")
    shares = "fraction|share|proportion|percentage|percent"
    rule("quantity", f"{shares} [of] [the] [<samples>] <part>", statistic="fraction")
    rule("quantity", "volume|area fraction [of] <part>", statistic="fraction")
    rule("quantity", "volume|area [of] [the] [<samples>] <part>", statistic="volume")
    rule("quantity", "[number|count of] voxels|cells|points|pixels <part>", statistic="count")
    rule("quantity", "voxel|cell count <part>", statistic="count")
    rule("quantity", "<parameter:parameter> [parameter]")
    phrase("quantity", "<quantity>")
    phrase("field", "<field> | <field> magnitude | magnitude of [the] <field>")
    phrase("parameters", "[input] parameters|params|settings")


def _add_comparisons(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    for op, words in _OPS.items():
        grammar.lexicon.update("op", {word: {"op": op} for word in words.split("|")})
    grammar.lexicon.update("unit", {unit: {"unit": unit} for unit in _UNITS.split("|")})
    rule("amount", "<value:number> [<unit>]")
    rule("amount", "<value:percent>", is_percent=True)
    rule("whose", "[the] [ensemble|overall] (average|mean) !<field>", value="mean")
    rule("whose", "[the] [ensemble|overall] median !<field>", value="median")
    rule("whose", "[that of|in | in] (<value:name> | <noun> <other:count>)")
    rule("test", "<op> (<amount> | <whose>)")
    rule("test", "<amount> (or|and) (more|higher|above|greater|over|up)", op=">=")
    rule("test", "<amount> (or|and) (less|lower|below|under)", op="<=")
    ends = "<value:number> [<unit>] (and|to|-|,) <upper:number> [<unit>]"
    rule("test", f"(between|from|within | in [the] range [of|from]) {ends}", op="between")
    rule("test", "[of] <value:number> to|- <upper:number> [<unit>]", op="between")
    rule("test", f"outside [of] [the range] {ends}", op="outside")
    rule("reach", "stay~|remain~|always|everywhere | stay~|remain~ always", reach="all")
    rule("reach", "drop~|fall~|fell|dip~|sink~ | go|goes|went|get|gets", reach="any")
    phrase("test", "[<reach>] <test> | <test> <reach>")
    rule("not", "not|no|never|don't|doesn't|didn't|isn't|aren't | fail~ to")
    phrase("test", "<not> [ever] [<reach>] <test>", _negated)
    phrase(
        "condition",
        "<low:number> <first:op> <of:quantity> <second:op> <high:number>",
        lambda low, first, of, second, high: {
            "tests": [(of, {"op": first["op"].translate(_TURNED), "value": low}),
                      (of, second | {"value": high})]
        },
    )  # fmt: skip
    phrase(
        "condition",
        "<test:test> of [the|their] [<samples>] <part:part>",
        lambda test, part: {"tests": [(part | {"statistic": "fraction"}, test)]},
    )
    phrase(
        "condition",
        "<test:test> voxels|cells|points <part:part>",
        lambda test, part: {"tests": [(part | {"statistic": "count"}, test)]},
    )
    phrase(
        "condition",
        "<end:comparative> <of:quantity> than (<amount> | <whose>)",
        lambda end, of, **test: {"tests": [(of, test | {"op": end})]},
    )
    grammar.lexicon.update(
        "comparative", dict.fromkeys(("higher", "larger", "greater", "bigger"), ">")
    )
    grammar.lexicon.update("comparative", dict.fromkeys(("lower", "smaller"), "<"))
    phrase("setting", "[<parameter:said> [=|==|is]] <setting>")
    phrase("setting", "<not> [use|using] [the] <setting>", op="!=")
    phrase("setting", "[<parameter:said>] (!= | [is] not | other than) <setting>", op="!=")
    for words, op in (("after", ">"), ("since", ">="), ("before", "<"), ("until", "<=")):
        phrase("when", f"{words} (<date:date> | [t|time|hour|day] [=] <time:number>)", op=op)
        phrase("when", f"{words} <noun> <step:count>", op=op)
    phrase("when", "(in|during|of|for|from) <date:date>", op="==")
    phrase("and", "and|but|while|plus | as well as | along with")
    phrase("or", "or|nor")
    phrase("filler", "either | (per | grouped by | value of) &<parameter>")
    phrase("comma", ",")


_TURNED = str.maketrans("<>", "><")


def _negated(op: str, reach: str = "", **slots: Any) -> dict[str, Any] | None:
    """What nowhere exceeds a limit is everywhere at most that."""
    return slots | {"op": OPPOSITES[op], "reach": "any" if reach == "all" else "all"}


def _add_ranks(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("end", _HIGH, ascending=False)
    rule("end", _LOW, ascending=True)
    for words, (ascending, statistic, of) in _SUPERLATIVES.items():
        slots = {"ascending": ascending, "implied": statistic, "of": of}
        grammar.lexicon.update("end", dict.fromkeys(words.split("|"), slots))
    phrase("extreme", "[<place:ordinal> | [top] <count:count> [<noun> with the]] <end> [one|ones]")
    phrase("extreme", "<end> <count:count> [ones]")
    phrase("extreme", "[which|what] <count:count> <noun> {have|has|had|with|are|the} <end>")
    rule("close", "[<count:count> [<noun>]] closest|nearest [to]", ascending=True)
    phrase("extreme", "<close> [[a] <by:quantity> [of|=]] <near:number> [<unit>]")
    phrase("rank", "rank~|sort~|order~ | in order of")
    rule("down", f"descending|decreasing | ({_HIGH}) (first | to ({_LOW}))")
    rule("up", f"ascending|increasing | ({_LOW}) (first | to ({_HIGH}))")
    phrase("direction", "[in|from] <down> [order]", ascending=False)
    phrase("direction", "[in|from] <up> [order]", ascending=True)


def _add_pictures(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    phrase("histogram", "histograms|distributions|pdfs|hists", is_plural=True)
    phrase("histogram", "histogram|distribution|pdf|hist")
    phrase(
        "together",
        "overlay~|overlaid|superimpose~|overlap~|overplot~|together | on top of (each other | one"
        " another) | (on|in) (one | a single | the same) (plot|figure|chart|graph|axes|axis)",
    )
    phrase(
        "multiples",
        "small multiples|multiple | side by side | next to (each other | one another) | tile~"
        " | [panel|image] (grid|panels|montage|mosaic|gallery|thumbnails|facets|subplots|filmstrip)"
        " | contact sheet | (one|a) panel | maps|images|pictures|snapshots of",
    )
    phrase(
        "shared",
        "(one|same|shared|common|single|consistent|fixed | sharing [a|one|the]) [shared|common]"
        " ([color] scale|range|bar|limits | colorbar|colorscale|colormap | color map)",
    )
    phrase("difference", "difference~|diff|differ|differs|delta [map|image|field|plot] [between]")
    phrase("minus", "minus|-")
    phrase("subtract", "subtract~")
    phrase("option", "<bins:count> bins|buckets | bins [=] <bins:count>")
    scale = "[y] [scale|axis|counts|frequency]"
    phrase("option", f"log|logarithmic {scale} | log scaled", log_scale=True)
    phrase("option", f"linear {scale}", log_scale=False)
    phrase("option", "<columns:count> (columns | per row | across)")
    phrase("option", "<colormap:colormap> [colormap | color map]")
    phrase(
        "option",
        "(color|colors|colorbar|scale) [range|scale|limits] [from|between|of]"
        " <low:number> to|and|- <high:number>",
        lambda low, high: {"color_range": (low, high)},
    )
    axes = {"x": "x", "y": "y", "z": "z", "yz": "x", "xz": "y", "xy": "z", "horizontal": "z"}
    grammar.lexicon.update("axis", axes)
    rule("cut", "[middle|mid|central|center] (slice~|plane~|section~|midplane | cross section~)")
    rule("through", "through the middle|center")
    phrase(
        "option",
        "[middle|mid|central] [<axis:axis>] <cut> [<index:count>] [<through>]",
        view="slice",
    )
    phrase("option", "(along|across|at | normal|perpendicular to) [the] <axis:axis> [axis]")
    phrase("option", "<axis:axis> [index] = <index:count> | index <index:count>")
    phrase("option", "[max|maximum] [intensity] projection~ | mip|mips", view="projection")
    phrase("scene", "(this|that | the same | the current) view|scene|picture|rendering | the same")


def _add_verbs(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    phrase(
        "how_many", "how many | count | (number | what fraction|percentage|share) of [the] &<noun>"
    )
    phrase("which", "which|list|name|what")
    phrase(
        "table",
        "table|tabulate|summarize~|summary|statistics|stats|overview|csv|spreadsheet"
        " | (export|save|write) [it|them | the|that table] (as|to|a) [a] csv|table",
    )
    phrase("show", "show~|display|view|see|draw|render|visualize | look at")
    phrase("open", "open|load | (go|switch|jump|move) [back] to | back to | bring up | go there")
    phrase("compare", "compare~|comparison|contrast")
    phrase("plot", "plot~|graph|chart")
    phrase("against", "against|vs|versus [.] | as a function of")
    phrase(
        "trend",
        "how [do|does|did] | vary~|evolve~|develop~|trend|evolution|scale~ [with] | depend~ on",
    )
    phrase("change", "change~ [between]")
    phrase("correlation", "[how [well|strongly]] correlate~|correlation [coefficient] [between]")
    rule(
        "unable",
        "fail~ to | (could|can|did|would|do|does) not | couldn't|can't|cannot|didn't|won't",
    )
    phrase(
        "check",
        "<unable> [you] [be] load~|read|open~ | unreadable|corrupt~|broken|damaged|truncated",
        look_for="unreadable",
    )
    phrase(
        "check",
        "outlier~|outlying|anomalous|abnormal|unusual"
        " | stand~|stood|stick~ out [from the others|rest]",
        look_for="outliers",
    )
    phrase("filler", _FILLER, cost=1.01)
