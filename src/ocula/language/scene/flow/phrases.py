"""The phrases, for the scene's grammar and for that of measurements."""

from dataclasses import replace
from typing import Any

from ocula.actions.flow import AddVortices
from ocula.language.grammar import Grammar, Phrase


def add_phrases(grammar: Grammar) -> None:
    _add_blocks(grammar)
    _add_warps(grammar)
    more = ["vortex core", "vortex tube", "vortex surface", "vortex structures", "vortex ring"]
    more += ["coherent structures", "turbulent structures", "vortexes", "vortex", "eddies"]
    for word in (*AddVortices.words, *more):
        grammar.lexicon.add("vortices", word, True)
    grammar.phrase(
        "thing",
        "<vortices> [[(as | in the form of) [an|a]] (isosurface~|surface~ | iso surface~)]"
        " [(using|with|by|via|from|as | based on) [the|a|an] (q [criterion] | qcriterion)"
        " [isosurface~|surface~ | iso surface~]]",
        kind="vortices",
        is_plural=True,
        cost=0.97,
    )


def _add_blocks(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("some_blocks", "[<block_sort>] <own:block> [<block_sort>|surface~|face~|boundary]", _named)
    rule(
        "some_blocks",
        "<block_sort> [number|id|#] <+wanted:count> {(, [and] | and) <+wanted:count>}",
        _numbered,
    )
    rule(
        "block_list", "<+lists:some_blocks> {(, [and] | and | +) [the] <+lists:some_blocks>}", _all
    )
    phrase("blocks", "[the] <blocks:block_list>", cost=0.95)
    phrase(
        "blocks",
        "[all [of] | each|every] [the|its] [different|named] <block_sorts>"
        " | (each|every) <block_sort>",
        _every,
        cost=0.96,
    )
    phrase(
        "list_blocks",
        "(list | how many | what|which | names of | what are | tell me) [all] [the|its] [available]"
        " [names of [the]] <block_sort> [names] [and|or [the] <block_sort>] <available>",
        lambda **_: {},
        cost=0.9,
    )


def _named(own: tuple[str, ...], **_: Any) -> tuple[str, ...]:
    return own


def _numbered(wanted: tuple[int, ...], numbers: dict[int, str], **_: Any) -> tuple[str, ...]:
    """One that is not there keeps its number, for the refusal to name."""
    return tuple(numbers.get(number, str(number)) for number in wanted)


def _all(lists: tuple[tuple[str, ...], ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for names in lists for name in names))


def _every(every: tuple[str, ...], **_: Any) -> dict[str, Any] | None:
    return {"blocks": every, "is_every": True} if every else None


def _add_warps(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule(
        "body",
        "shape|mesh|geometry|model|configuration|structure|state|body|part|plot|view|specimen"
        " | <whole>",
    )
    rule("moves", "deformation~|displacement~|deflection~|warp|warping")
    rule("warping", "[<warp_scale>] warp~|deform~|displace|displaced|deflected")
    rule(
        "warp_by",
        "(by|with|using|along | according to) [the|its] [vector] <field:vector_name> [vector~|field]",
    )
    rule("warp_by", "(by|with|using) [the|its|a] (vector~ | <moves> [vector~|field])", cost=0.01)
    rule(
        "warp_factor",
        "[(with|at|by|using|to) [a]] (<factor:number> <warp_times> [<warp_scale>]"
        " | <warp_times> <factor:number>"
        " | <warp_scale> [factor] [it] [up|down] [(by|to) [a factor [of]] | of|=|:]"
        " (<factor:number> [<warp_times>] | <warp_times> <factor:number>))",
    )
    rule("warp_factor", "[at|to|with|in] [the|its] <warp_true> scale|size", factor=1.0)
    phrase(
        "warp",
        "[on|onto] [the|a|its] (warp~|deformed|displaced|deflected) [[the] <body>|it] [<warp_by>]"
        " | (deform|displace) ([the] <body> | it) [<warp_by>] | (deform|displace) <warp_by>"
        " | [apply|use] [a|the] warp by vector [filter] [on|<warp_by>|<field:vector_name>]"
        " | <warp_scale> [up] the <moves> | [the] exaggerated|magnified|amplified <moves>",
        cost=0.9,
    )
    phrase(
        "warp",
        "(warp~|deformed) [[the] <body>|it] [<warp_by>] (by|to) <factor:number> !<warp_times>"
        " | <warp_scale> [up] the <moves> (by|to) <factor:number> !<warp_times>"
        " | [set|change|make|increase|reduce|raise|lower] [the] (<moves>|deformed) <warp_factor>"
        " | (set|change|make|increase|reduce|raise|lower|use) [the|a] <warp_factor>"
        " | '(' <warp_factor> ')'",
        cost=0.9,
    )
    phrase("warp", "<warp_factor>", cost=0.99)
    phrase(
        "warp",
        "(scaled|magnified|exaggerated) (so|enough|until) [that] [it is|it's | i|you|we can | to]"
        " (visible | be seen|visible | see it | it shows) | auto|automatically scale~",
        cost=0.9,
    )
    rule(
        "undeformed",
        "[the|an|its] (undeformed|unwarped|undisplaced|<warp_before>) [<body>|one]"
        " [[as|in] [a|an]] [outline|edges|wireframe|ghost]"
        " | [the|an] (outline|edges|wireframe|ghost) of the"
        " (undeformed|unwarped|<warp_before>) <body>",
    )
    rule("for_reference", "for reference|comparison | overlaid|superimposed|behind|underneath [it]")
    phrase(
        "warp",
        "[over|against|on | on top of | next to] <undeformed> [<for_reference>]",
        outline=True,
        cost=0.9,
    )
    phrase("warp", "(<drop>|hide|no|without) <undeformed>", outline=False, cost=0.9)
    phrase(
        "warp",
        "(<drop>|undo|stop|no|disable|reset | (turn|switch) off) [the] warp~|deformation"
        " | (turn|switch) the warp~|deformation off | unwarp [it] | un warp [it] | warp off"
        " | [go] back to the (undeformed|unwarped|<warp_before>) <body>"
        " | ^ [show [me]] [only] the undeformed|unwarped <body> [again|only|instead] $",
        factor=0.0,
        cost=0.85,
    )


def with_one_warp(phrases: list[Phrase]) -> list[Phrase]:
    """The field, the factor and the outline may be said far apart."""
    warps = [phrase for phrase in phrases if phrase.kind == "warp"]
    slots = {name: own for phrase in warps for name, own in phrase.slots.items()}
    if len(warps) < 2 or not all(phrase.slots.items() <= slots.items() for phrase in warps):
        return phrases
    first = replace(warps[0], slots=slots)
    return [
        first if p is warps[0] else replace(p, kind="filler") if p in warps else p for p in phrases
    ]


def add_measures(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("net", "net|total|overall|resulting|integrated")
    rule("stuff", "air|fluid|flow|gas|water|blood|liquid")
    rule("flow_rate", "flow [rate~] | flux|fluxes|flowrate")
    rule("across", "through|across|thru|at|over|on|in|into|out|leaving|entering|crossing|passing")
    flux = {"measures": (("flux",),), "is_integral": True, "cost": 0.8}
    phrase(
        "measure",
        "[<net>] (volume|volumetric) <flow_rate> | [<net>] [<stuff>] (flow rate~ | flowrate)"
        " | [<net>] !<field> (flux|fluxes|discharge|throughflow)"
        " | <net> [<stuff>] flow|airflow|outflow &<across>"
        " | how much [<stuff>] [is] (flow~|pass~|go|goes|going|move~|cross~) &(<across>|the)",
        **flux,
    )
    phrase("measure", "[<net>] mass <flow_rate> | massflow|mdot", is_of_mass=True, **flux)
    phrase(
        "measure",
        "(surface|area) integral | integrated &(over|across|on|<field>) | integrate~ &<field>",
        measures=(("integral",),),
        is_integral=True,
        cost=0.8,
    )
    phrase(
        "measure",
        "(area|surface|section|plane) (averaged|average|mean | weighted mean|average)",
        measures=(("mean",),),
        is_of_area=True,
        cost=0.95,
    )
    phrase(
        "measure", "cross section|sectional area", measures=(("extent",),), is_cut=True, cost=0.8
    )
    phrase(
        "measure",
        "(total [amount of] | how much) [the] &(<field> !(<bounds>|<measure>)) | total amount of",
        measures=(("integral",),),
        is_total=True,
        cost=0.95,
    )
    phrase(
        "boundary",
        "(outer|external|exterior|whole|entire|domain) boundary|boundaries|surface !area"
        " | boundary !area | out of the (domain|box|mesh|volume|room)",
        cost=0.97,
    )
    phrase(
        "filler", "through|thru|crossing|passing | flowing|going|passing through|across", cost=1.01
    )
