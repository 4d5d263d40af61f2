"""What is done to the table, and what is asked of it."""

import re
from typing import Any

from ocula.language.figure.phrases.base import Phrasebook
from ocula.language.figure.phrases.categories import Holders
from ocula.state.figure import Column, call


def add_phrases(book: Phrasebook) -> None:
    _add_rows(book)
    _add_columns(book)
    _add_tables(book)
    book.say(
        "ask",
        "what|what's|whats|which !<is> | what is|are|was|were | which is|are | tell me [about]"
        " | is|are there | does|do &(<column> | <noun>)"
        " | give me | how strongly|well|closely is|are|does|do",
        cost=1.012,
    )
    book.say("ask", "^ is|are &<column>", cost=0.9)
    book.say(
        "describe",
        "describe|summarize|summary|overview [of] [this] table|data|dataset|file|columns | describe"
        " | what|which columns|variables [are|do|does] [there|available|i|we|it|this] [have]"
        " | list [all] columns|variables | column names"
        " | what's|(what is) in [this] table|data|file|dataset"
        " | tell me about [this] table|data|dataset|file",
    )
    book.say("statistic", "[summary|descriptive] statistics|stats | summary", "all", cost=1.016)


def _add_rows(book: Phrasebook) -> None:
    book.say(
        "filter",
        "filter|filtered|filtering|subset|subsetted|restrict|restricted|restricting|retain"
        "|select|selecting"
        " [down] | keep|keeping | focus|focusing|focused|zoom [in] on"
        " | limit|limited [it|data|plot|<noun>] to",
    )
    book.say("only", "only|just|solely|exclusively|alone | nothing but")
    book.say(
        "unfilter",
        "(remove|clear|drop|reset|lift) [all|that|this] filter|filters|filtering"
        " | unfilter|unfiltered"
        " | all [of] <noun>|data again"
        " | (go back to | back to | use) all|full|whole [of] <noun>|data|dataset|table [again]"
        " &($|.|,)"
        " | bring back all|other <noun>|data",
    )
    book.say(
        "restart",
        "start over|again|afresh | start from scratch | reset [everything|all] &($|.|,)"
        " | clear everything",
    )
    book.build(
        "top",
        "top|best|leading|first !one <value:count> !<time_unit> !(years|year)"
        " | <value:count> top|best|leading",
    )
    book.say("top", "top &(<noun> | <class> | <extreme>)", 10)
    book.build("bottom", "bottom|worst <value:count>")
    book.each(
        "extreme",
        {
            "largest": "highest|largest|biggest|greatest|longest|oldest|most | most highly",
            "smallest": "lowest|smallest|shortest|least|fewest|youngest",
            "significant": "most [statistically|highly] significant|significantly"
            " | strongest|significance",
            "variable": "most [highly] variable|varying | highly variable"
            " | [highest|largest|greatest] variance|variability",
            "common": "most common|frequent|numerous | commonest",
        },
    )
    book.category(
        "class",
        {
            "Up": "up [regulated|regulation] | upregulated|overexpressed|induced|upregulation"
            " | over expressed",
            "Down": "down [regulated|regulation]"
            " | downregulated|underexpressed|repressed|downregulation",
            "Not significant": "(not|non) [statistically] significant|sig"
            " | nonsignificant|insignificant|ns|n.s|unchanged"
            " | not differentially expressed",
            "significant": "[statistically | genome wide] significant | sig|deg|degs|de"
            " | differentially expressed|regulated",
        },
    )
    book.rule(
        "classes", "[significantly|significant] <one:class> [<noun>|ones]", lambda one: (one,)
    )
    book.rule(
        "classes",
        "[significantly|significant] <one:class> and|or|/ [most|significantly] <other:class>"
        " [<noun>|ones]",
        lambda one, other: (one, other),
    )
    book.rule(
        "classes",
        "[in|from|for] each|both|either direction|directions|side|sides",
        lambda: ("Up", "Down"),
    )
    book.rule(
        "classes",
        "direction [of change|regulation|effect] | regulation direction | sign [of] [<column>]",
        lambda: ("Up", "Down"),
    )
    book.build("class", "<value:classes>", lambda value: value, cost=0.993)
    book.say(
        "sort",
        "sort|sorted|sorting|order|ordered|ordering|reorder|reordered|rank|ranked|ranking|ranks"
        "|arrange"
        "|arranged|rearrange",
    )
    high = "high|highest|largest|large|biggest|most|greatest|tallest|longest|oldest"
    low = "low|lowest|smallest|small|least|fewest|shortest|youngest"
    mark = "[one|ones|bar|bars|box|slice|slices|group|value|values]"
    first = "(first | on|at top|left)"
    book.each(
        "direction",
        {
            "descending": f"descending|decreasing|desc | [from] {high} to {low}"
            f" | {high} {mark} [is|are] {first}",
            "ascending": f"ascending|increasing|asc | [from] {low} to {high}"
            f" | {low} {mark} [is|are] {first}",
            "alphabetical": "alphabetical|alphabetically | by name | a to z",
            "natural": "[natural] natural|naturally|numerically|numerical|numeric|chronological"
            "|logical|genomic &order | naturally|numerically",
            "table": "(original|file|table|input|same) order [as in file|table|data]"
            " | order of appearance"
            " | as [they appear] in file|table",
        },
    )
    book.say("first", "first", cost=1.01)
    book.say("last", "last", cost=1.01)


def _add_columns(book: Phrasebook) -> None:
    book.rule(
        "name",
        "<name:quoted> | !(that|which|for|with|by|to|from|of|as|based|is|in|called|named|and"
        "|where) <name:word>",
        lambda name: str(name),
    )
    book.rule("field", "column|variable|field|factor|feature|metric|category")
    book.rule("sort_of", "new|derived|categorical|binary|grouping|numeric|calculated|additional")
    book.rule("naming", "called|named | (call|name) it|this|that|result [<field>]")
    book.rule(
        "makes",
        "create|add|make|define|calculate|compute|derive|generate|mutate|creating|calculating",
    )
    book.build(
        "define",
        "[<makes>] {<sort_of>} <field> [,] <naming> <value:name>"
        " | [<makes>] <sort_of> {<sort_of>} <field> [,|:] <value:name>"
        " | <makes> <field> [,|:] <value:name>",
        cost=0.1,
    )
    book.build(
        "define", "<naming> <value:name> | <makes> [new] <value:name> <field> !<chart>", cost=0.5
    )
    book.build(
        "define",
        "<makes> !(<plot>|<exact>|<statistic>|<chart>|it) <value:name>"
        " &(=|:|as|from | by dividing|subtracting|taking | where|that|which)"
        " | [let] !(<column>|<level>|x|y|n|r|p|fill|color|size|alpha|shape|title) <value:name>"
        " &(=|be <measure>)",
        cost=0.9,
    )
    book.build(
        "define",
        "<makes> !(<plot>|<chart>|<exact>) <value:name>"
        " ((that|which) is|equals | equal to|= | as) &(<statistic> of <numeric> | <measure>)",
        cost=0.5,
    )
    book.say("define", "[<makes>] <sort_of> {<sort_of>} <field> | <makes> <field> !<chart>", "")
    book.say(
        "define",
        "categorize|categorizes|categorizing|classify|classifies|classifying|dichotomize|flag"
        "|define|defined",
        "",
    )
    book.category(
        "scaled_by",
        {
            "/": "/ | divide|dividing|divided [it|them] by",
            "*": "* | multiply|multiplying|multiplied [it|them] by",
        },
    )
    book.build(
        "conversion",
        "[convert|converted|express|expressed|change|show] <column:numeric> [converted]"
        " [from <word>] to|into|in <unit:word>"
        " ['('|,] [by|i.e] [<numeric>] <op:scaled_by> <n:figure> [')']",
        lambda column, unit, op, n: (f"{column.column}_{unit}", call(op, column, n)),
        cost=-1,
    )
    book.say(
        "otherwise",
        "otherwise|else | everything|everyone else | [all] others|rest|remainder"
        " | [all] other|remaining <noun>|<marks>|ones",
    )
    book.build(
        "split_at",
        "split|cut|divide|dichotomize [<noun> by] <column:numeric> at <n:amount>"
        " !(and|, <number>) !into",
        lambda column, n: (column.column, n),
        cost=0.5,
    )
    book.say("bin", "bin|binned|binning|cut|discretize|bucket|bucketed")
    quantiles = {
        "halves": 2,
        "tertiles": 3,
        "tertile": 3,
        "terciles": 3,
        "quartiles": 4,
        "quartile": 4,
    }
    book.lexicon.update("quantiles", quantiles | {"quintiles": 5, "quintile": 5, "deciles": 10})
    book.rule("bins", "groups|bins|categories|classes|intervals|ranges|bands|brackets|levels")
    book.build("cuts", "<n:quantiles> [groups]", lambda n: {"count": n, "quantiles": True})
    book.build(
        "cuts",
        "<n:count> (equal|equally size|sized | quantile) <bins> | <n:count> quantiles",
        lambda n: {"count": n, "quantiles": True},
    )
    book.build(
        "cuts",
        "into <n:count> [equal [width]] <bins>|clusters | <n:count> clusters",
        lambda n: {"count": n},
    )
    book.say(
        "cuts",
        "median split|cutoff | (split|cut|dichotomized|divided) at|by|on median"
        " | above and|or|vs|versus|/ below median | below and|or|vs|versus|/ above median",
        {"count": 2, "quantiles": True},
    )
    book.say("cuts", "decade|decades", {"width": 10})
    book.build(
        "cuts",
        "<n:number> <unit> groups|intervals|bands|brackets|ranges | <bins> of <n:amount>",
        lambda n: {"width": n},
        cost=1.01,
    )
    book.build(
        "cuts",
        "(above|over and|or|vs|versus|/ below|under | below|under and|or|vs|versus|/ above|over)"
        " <n:amount>",
        lambda n: {"breaks": (n,)},
    )
    book.say("high_low", "high and|or|vs|versus|/ low | low and|or|vs|versus|/ high")
    _add_names(book)
    book.rule("transforms", "transform|transformed|transformation|transforming")
    book.build(
        "transformation",
        "[take|apply] <op:function> (<transforms> !(<which>|scale|scales)"
        " | '(' <word> + <offset:number> ')' [<transforms>])"
        " | take|apply <op:logarithm> &(of|to)"
        " | <op:logarithm> &(values|data|counts|expression|them|it|cpm)",
        lambda op, offset=0: (op, offset),
        cost=0.9,
    )
    book.say("transformation", "^ (z score | zscore|standardize) &<numeric>", ("zscore", 0), cost=0)
    book.build(
        "offset",
        "(pseudocount | pseudo count) [of|=] <value:number>"
        " | adding|add|plus|+ <value:number> [first]",
    )


def _add_names(book: Phrasebook) -> None:
    book.rule(
        "recode", "recode|recoded|relabel|relabeled|rename|renamed|replace|coded|change|label|call"
    )
    book.rule("becomes", "=|is|are|means|:|→ | - > | = > | stands for | should be|read")
    book.rule(
        "new_name",
        "<name:quoted> | !(<color>|<plot>|<column>|first|last|left|right|reference|event"
        "|censored|each|every|all|in|on|at|shown|colored|dashed|dotted|solid|<shape>)"
        " <name:any_name>",
        lambda name: name,
    )
    book.rule("any_name", "<name:quoted>", lambda name: name)
    book.rule(
        "any_name",
        "!(<quoted>|'('|,|.) <name:text> &($|,|.|;|and|then|')'|/)",
        lambda name: (
            str(name)
            if len(name.split()) <= 4 and not re.search(r"[,;()]|\b(and|then)\b|\.$", name)
            else None
        ),
        cost=-0.5,
    )
    book.rule(
        "renamed", "<old:any_level> <becomes> <new:new_name>", lambda old, new: (old, new, True)
    )
    book.rule(
        "renamed",
        "<old:any_level> as|to|with|for <new:new_name>",
        lambda old, new: (old, new, False),
    )
    book.build(
        "recoding",
        "[<cue:recode>] [<column:column> [values|levels|labels] [is coded [as]"
        " | so [that]] [:|,|where]] ['('] <+pairs:renamed>"
        " {(,|;|/|and | , and) [<column>] <+pairs:renamed>} [')']",
        _recoding,
    )
    book.build(
        "recoding",
        "merge|combine|pool|collapse|lump|group|join <levels:levels> [together] into|as|to"
        " [one|single group|category [called|named]] <name:any_name>",
        lambda levels, name: _recoding(((levels.holders, name, True),), cue=True),
    )
    book.build(
        "renaming",
        "rename|relabel [column] <column:column> [column] to|as <name:any_name>",
        lambda column, name: (column.column, name),
    )


def _recoding(
    pairs: tuple[tuple[Holders, str, bool], ...], column: Column | None = None, cue: object = None
) -> Any:
    """The column if it was named, and the new names by the columns that they could be for."""
    names = [name for name in pairs[0][0] if all(name in old for old, *_ in pairs)]
    names = [name for name in names if column is None or name == column.column]
    coded = bool(names) and not isinstance(pairs[0][0][names[0]][0], str)
    if not names or not (cue is not None or len(pairs) > 1 or (coded and column and pairs[0][2])):
        return None
    labels = {
        name: [(value, new) for old, new, _ in pairs for value in old[name]] for name in names
    }
    return column and column.column, labels, column is not None


def _add_tables(book: Phrasebook) -> None:
    book.build("file", "<value:file>", cost=0.9)
    book.say(
        "companion",
        "[sample] metadata [file|table|sheet]"
        " | sample sheet|table|information|info|annotation|annotations",
        "metadata",
        cost=1.02,
    )
    book.say("join", "join|joined|joining|merge|merged|merging | left join")
    book.build(
        "sheet",
        "sheet|worksheet|tab [called|named] <value:name> | !<ordinal> <value:name> sheet|worksheet",
        cost=0.5,
    )
    book.build(
        "sheet", "sheet|worksheet <n:count> | <n:ordinal> sheet|worksheet|tab", lambda n: str(n)
    )
    book.each(
        "pivot",
        {
            "longer": "pivot longer | pivot_longer|melt|gather|unpivot"
            " | [to|into] long|tidy format|form | to long",
            "wider": "pivot wider | pivot_wider | to|into wide [format|form]",
            "": "pivot|pivoted|reshape|reshaped|reshaping",
        },
    )
    book.each("role", {"names": "names from | names_from", "values": "values from | values_from"})
    book.say("summarize", "summarize|aggregate|aggregated|collapse|summarized")

    book.lexicon.update("letter", {letter: letter.upper() for letter in "abcdefghijkl"})
    book.build("panel", "[new] panel|subplot ['('] <value:letter> [')'] | '(' <value:letter> ')'")
    book.build("panel", "<value:letter> &(:|')')", cost=0.994)
    book.build("panel", "<n:ordinal> panel|subplot", lambda n: chr(64 + n) if n < 13 else None)
    book.say(
        "panel",
        "(another|new|extra|additional) panel|subplot | add panel|subplot !(<letter>|for|per)"
        " | (next to | beside|alongside) it|this|that | as panel",
        "",
    )
    book.say(
        "panels", "[<count>|multi] panel|paneled [figure|plot] | [<count>|both] panels|subplots"
    )
    book.build(
        "ncol",
        "<value:count> columns|cols|column|(per row) !<chart> | ncol [=] <value:count>",
        cost=1.001,
    )
    book.build("nrow", "<value:count> rows|row | nrow [=] <value:count>")
    book.say(
        "ncol",
        "single column !(<chart>|width|figure) | stacked|stack [them] vertically"
        " | vertically stacked"
        " | one above|below|under other|another | above each other",
        1,
    )
    book.say("nrow", "single row", 1)
    book.say("abreast", "side by side | next to (each other | one another)")
    book.build(
        "shape_of_grid",
        "<rows:count> x|by <columns:count> grid|layout|panel|panels|facets|array|arrangement",
        lambda rows, columns: (rows, columns),
    )
    book.say(
        "arrangement",
        "share|shared|common|single|one|collect legend|legends",
        {"shared_legend": True},
    )
    book.say(
        "arrangement", "(lowercase | lower case) [panel] [letters|labels|tags]", {"lowercase": True}
    )
    book.say("filler", "labeled|lettered|tagged a and|, b [and|, c] [and|, d]")
