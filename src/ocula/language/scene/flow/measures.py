"""The words for integrals, in the grammar of measurements."""

from typing import Any

from ocula.language.grammar import Grammar
from ocula.language.scene.amounts import Amount
from ocula.language.scene.phrases.numbers import several

_LEVEL_MEAN = (
    "(horizontally|layer averaged | horizontal mean|average)"
    " &([of] [the] [<field>|<subject>] vs|versus|against|with|by|as)"
)


def add_measures(grammar: Grammar) -> None:
    _add_fluxes(grammar)
    _add_integrals(grammar)
    _add_places(grammar)
    _add_extremes(grammar)
    _add_histories(grammar)


def _measure(grammar: Grammar, name: str, words: str, cost: float = 0.8, **slots: Any) -> None:
    grammar.phrase("measure", words, measures=((name,),), cost=cost, **slots)


def _add_fluxes(grammar: Grammar) -> None:
    rule = grammar.rule
    rule("net", "net|total|overall|resulting|integrated")
    rule("fluid", "air|fluid|flow|gas|water|blood|liquid")
    rule("flow_rate", "flow [rate~] | flux|fluxes|flowrate")
    rule("crossing", "through|across|thru|at|over|on|in|into|out|leaving|entering|crossing|passing")
    _measure(
        grammar,
        "flux",
        "<has_vectors> flow &(through [the] top|bottom)"
        " | [<net>] (volume|volumetric) <flow_rate> | [<net>] [<fluid>] (flow rate~ | flowrate)"
        " | how much is the [<net>] [volume|volumetric] <flow_rate>"
        " | [<net>] !<field> (flux|fluxes|discharge|throughflow)"
        " | <net> [<fluid>] flow|airflow|outflow &<crossing>"
        " | how much [<fluid>] [is] (flow~|pass~|go|goes|going|move~|cross~|leave~|enter~)"
        " &(<crossing>|the|<xyz>)",
        is_integral=True,
    )
    words = "[<net>] mass <flow_rate> | massflow|mdot"
    _measure(grammar, "flux", words, is_integral=True, is_of_mass=True)
    _measure(
        grammar, "force", "[<net>] [pressure] !<field> force &(on|over|acting)", is_integral=True
    )
    rule("between_ends", "between|from|across|over|along [the] (<some_blocks>|<whole>|domain)")
    _measure(grammar, "drop", "<drop_word> &(<between_ends> | <end> | at)", 0.95)
    _measure(grammar, "drop", "drop|loss &(between|from <xyz> =)", is_integral=True)
    rule("weighted", "averaged|average | weighted [mean|average]")
    _measure(grammar, "flow_mean", "flow|flux <weighted> | bulk [mean] &<field>", is_integral=True)
    _measure(grammar, "flow_mean", "mass [flow] <weighted>", is_integral=True, is_by_mass=True)


def _add_integrals(grammar: Grammar) -> None:
    _measure(
        grammar,
        "integral",
        "(surface|area) integral | integrated &(over|across|on|<field>) | integrate~ &<field>",
        is_integral=True,
    )
    words = "integrate (variables | everything | (all [the] | every|each) variable~|field~)"
    _measure(grammar, "integral", words, is_integral=True, is_of_all=True)
    _measure(
        grammar,
        "integral",
        "(total [amount of] | how much) [the] &(<field> !(<bounds>|<measure>)) | total amount of"
        " | (total [amount of] | how much) [the] <substance>",
        0.95,
        is_total=True,
    )
    _measure(
        grammar,
        "mean",
        "(area|surface|section|plane) (averaged|average|mean | weighted mean|average)",
        0.95,
        is_of_area=True,
    )
    _measure(
        grammar,
        "mean",
        "(volume|domain|spatially|room) (averaged|average) | (volume|domain) mean",
        0.95,
        is_clear=True,
    )
    _measure(
        grammar,
        "volume",
        "(total|mesh|domain|fluid) volume &(<end> | of the mesh|domain|model|part)",
        0.9,
        is_clear=True,
    )
    _measure(grammar, "mean", _LEVEL_MEAN, 0.96)
    _measure(grammar, "extent", "cross section|sectional area", is_cut=True, is_integral=True)
    _measure(grammar, "integral", "da|ds", is_of_area=True)
    _measure(grammar, "area", "wetted [surface] area", is_clear=True)
    grammar.phrase(
        "filler",
        "[,] weighted by [the] [cell] area|volume | dv | , area|volume weighted &<end>",
        cost=0.9,
    )
    grammar.phrase("filler", "acting|monitor | over &(this|that|it)", cost=0.99)
    grammar.phrase("point", "at [the] domain center|middle", of="middle", cost=0.9)


def _add_extremes(grammar: Grammar) -> None:
    for end, words in (("max", "fastest|quickest"), ("min", "slowest")):
        grammar.phrase(
            "several",
            f"<field:how_fast> (is|does) the {words} <fluid> [move|go|flow]",
            _extreme,
            end=end,
            cost=0.8,
        )
    grammar.phrase(
        "several",
        "((which|what) node|point|part | where does it) <field:moving> [the] most|furthest|farthest"
        " | how far|much does (it | the <subject>|<whole>|part) <field:moving> [at most]",
        _extreme,
        end="max",
        cost=0.8,
    )
    grammar.phrase("half", "half [of] &(the|its <measure>)", cost=0.9)
    grammar.phrase("filler", "<is_mesh> node &(<end>|and)")


def _of_it(**field: Any) -> dict[str, Any]:
    return several(field=field, it={})


def _extreme(field: str, end: str) -> dict[str, Any]:
    return several(ask={}, measure={"measures": ((end,),)}, field={"field": field})


def _add_histories(grammar: Grammar) -> None:
    plotted = "[,] and [then] plot|graph|chart it|that (over|through|vs|versus|against) [.] time"
    grammar.phrase("series", plotted, cost=0.8)
    grammar.phrase("series", "history|histories &(<end>|of|at) | time trace|signal", cost=0.95)
    grammar.phrase(
        "between",
        "(over|during|across|for|in) (<moments> | time <moments>) <a:count> (to|through|-)"
        " <b:count>",
        lambda a, b: {"first": {"step": a}, "last": {"step": b}},
        cost=0.8,
    )
    grammar.phrase(
        "between",
        "(over|during|for) (time~|t) [=] [from] <a:number> (to|through|-) [t =] <b:number> [s]",
        lambda a, b: {"first": {"value": a}, "last": {"value": b}},
        cost=0.8,
    )


def _add_places(grammar: Grammar) -> None:
    phrase = grammar.phrase
    phrase(
        "boundary",
        "(outer|external|exterior|whole|entire|domain) boundary|boundaries|surface !area"
        " | boundary !area | out of the (domain|box|mesh|volume|room)",
        cost=0.97,
    )
    phrase(
        "filler", "over|across &([this|that] (slice|plane|section|cut | cross section))", cost=0.9
    )
    phrase("filler", "(this|that) &(slice|plane|section|cut | cross section)", cost=0.9)
    phrase("filler", "on|over|at|in|through|across the &(<xyz> =)", cost=0.5)
    for side, share in (("top", 1), ("bottom", 0)):
        face = {"axis": "z", "amounts": (Amount(share, of="whole"),)}
        phrase("place", f"<has_vectors> [through] the {side} face|boundary", cost=0.9, **face)
    phrase("several", "<has_vectors> <field> there &<end>", _of_it, cost=0.9)
    phrase("layered", "(on|at|in) each|every <axis:xyz> plane|slice|level|station", cost=0.8)
    halfway = {"axis": "z", "amounts": (Amount(0.5, of="whole"),)}
    phrase("place", "[at|through] [the] mid|half height", cost=0.9, **halfway)
    phrase("unknown", "<has_vectors> (sample|probe) &([the] <field> along)", cost=0.5)
    phrase("unknown", "<has_vectors> moving|flowing &<bounds>", cost=0.5)
    phrase("plane", "section|cut|station | cut|cutting plane", cost=1.01)
    phrase(
        "filler", "through|thru|crossing|passing | flowing|going|passing through|across", cost=1.01
    )
    phrase(
        "filler", "across|through|along &(<xyz> =) | between|from &([the] <some_blocks>)", cost=0.5
    )
    phrase("filler", "(out of | into|leaving|entering) &([the] <some_blocks>)", cost=0.9)
