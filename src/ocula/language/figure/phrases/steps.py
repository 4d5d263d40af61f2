"""What is done to the table, and what is asked of it."""

from ocula.language.figure.phrases import columns
from ocula.language.figure.phrases.base import Phrasebook
from ocula.language.figure.phrases.categories import in_sequence


def add_phrases(book: Phrasebook) -> None:
    _add_rows(book)
    columns.add_phrases(book)
    _add_tables(book)
    book.say(
        "ask",
        "what|what's|whats|which !<is> | what is|are|was|were | which is|are | tell me [about]"
        " | is|are there | does|do &(<column> | <noun>)"
        " | give me | how strongly|well|closely is|are|does|do",
        cost=1.012,
    )
    book.say("ask", "list &(top|<count>)", cost=0.9)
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
        " | bring|put|add|get (all|every|other [of] <noun>|data"
        " | everyone|everybody|everything) back"
        " [in] | bring|put|add back everyone|everybody|everything | include everyone|everybody &$"
        " | bring back all|other <noun>|data"
        " | everyone|everybody|everything again",
    )
    book.say(
        "restart",
        "start over|again|afresh | start from scratch | reset [everything|all] &($|.|,)"
        " | clear everything",
    )
    book.say(
        "undo",
        "scrap|cancel|ditch|drop|remove|forget|reverse [that|this] last change|step|edit|thing|bit"
        " | scrap|forget that &($|.|,|;) | (^|wait|no|ok|actually) [,] go back &($|.)",
        {},
        cost=0.5,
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
            "expressed": "most [highly] expressed|abundant | highest expressed",
            "common": "most common|frequent|numerous | commonest",
        },
    )
    book.category(
        "class",
        {
            "Up": "up [regulated|regulation] | ups|upregulated|overexpressed|induced|upregulation"
            " | over expressed",
            "Down": "down [regulated|regulation]"
            " | downs|downregulated|underexpressed|repressed|downregulation",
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
        "[significantly|significant] <one:class> and|or|/|vs|versus [most|significantly]"
        " <other:class>"
        " [<noun>|ones]",
        lambda one, other: (one, other),
    )
    book.rule(
        "classes",
        "<+each:class> [,] <+each:class> [,] and|or <+each:class> [<noun>|ones]",
        lambda each: each if len({*each}) == 3 else None,
    )
    book.rule(
        "classes",
        "[in|from|for] each|both|either direction|directions|side|sides",
        lambda: ("Up", "Down"),
    )
    book.rule(
        "classes",
        "direction [of change|regulation|effect] | regulation direction | sign [of] [<column>]"
        " | [change is] positive or|vs|versus negative",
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
    mark = "[median|center|category|one|ones|bar|bars|box|slice|slices|group|value|values]"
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
    book.build(
        "order",
        "<one:other_level> [should|must] [come|comes|go|goes|be] <after:sequence>"
        " <other:other_level>",
        in_sequence,
    )
    book.category("sequence", {False: "before | ahead|left of", True: "after | right of"})
    book.say("first", "first", cost=1.01)
    book.say("last", "last", cost=1.01)


def _add_tables(book: Phrasebook) -> None:
    book.build("file", "<value:file>", cost=0.9)
    book.say(
        "companion",
        "[sample] metadata [file|table|sheet]"
        " | sample sheet|table|information|info|annotation|annotations",
        "metadata",
        cost=1.02,
    )
    book.say(
        "join",
        "join|joined|joining|merge|merged|merging | left join"
        " | attach|link|load|import|(pull|bring|read in) &([<companion>] <file>)",
    )
    book.rule("companion", "[sample] metadata|annotations [file|table|sheet] [from|in]")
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
            " | [from wide [format]] ([to|into] long|tidy format|form | to long)",
            "wider": "pivot wider | pivot_wider | to|into wide [format|form]",
            "": "pivot|pivoted|reshape|reshaped|reshaping",
        },
    )
    book.each("role", {"names": "names from | names_from", "values": "values from | values_from"})
    book.say("summarize", "summarize|aggregate|aggregated|collapse|summarized")

    book.lexicon.update("letter", {letter: letter.upper() for letter in "abcdefghijkl"})
    book.build("panel", "[new] panel|subplot ['('] <value:letter> [')'] | '(' <value:letter> ')'")
    book.build("panel", "<value:letter> &(:|')')", cost=0.994)
    book.each(
        "panel",
        {"A": "left|top|upper panel|plot &:", "B": "right|bottom|lower panel|plot &:"},
        cost=0.9,
    )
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
    book.build("ncol", "<n:count> across", lambda n: n if n < 7 else None, cost=0.9)
    book.build("nrow", "<value:count> rows|row | nrow [=] <value:count>")
    book.say(
        "ncol",
        "single column !(<chart>|width|figure) | stacked|stack [them] vertically"
        " | vertically stacked"
        " | one above|below|under other|another | (above | on top of) (each other | one another)",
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
