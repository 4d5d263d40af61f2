"""The words for a deformed shape. Its field, factor and outline may be said far apart."""

from dataclasses import replace

from ocula.language.grammar import Grammar, Phrase
from ocula.state.scene import Scene


def add_phrases(grammar: Grammar) -> None:
    _add_rules(grammar)
    phrase = grammar.phrase
    phrase(
        "warp",
        "[on|onto|over] [the|a|its] (warp~|deformed|displaced|deflected) [[the] <body>|it|one]"
        " [<warp_by>]"
        " | (deform|displace) ([the] <body> | it | &<warp_factor>) [<warp_by>]"
        " | how (it | the <body>) deforms|deflects|bends"
        " | (deform|displace) <warp_by> | &<warp_said> apply the <moves> [to the nodes|<body>]"
        " | [apply|use] [a|the] warp by vector [filter] [on|<warp_by>|<field:vector_name>]"
        " | <warp_scale> [up] (the <moves> | deflections|displacements|deformations)"
        " | [the] exaggerated|magnified|amplified <moves>",
        cost=0.9,
    )
    phrase(
        "warp",
        "(warp~|deformed) [[the] <body>|it] [<warp_by>] (by|to) <factor:number> !<warp_times>"
        " | <warp_scale> [up] the <moves> (by|to) <factor:number> !<warp_times>"
        " | <warp_scale> [up] the <moves> <warp_factor>"
        " | [<resetting>] [the] (<moves>|deformed) <warp_factor>"
        " | <resetting> [the|a] <warp_factor> | '(' <warp_factor> ')'",
        cost=0.9,
    )
    phrase(
        "warp",
        "&<warp_said> <warp_factor> | ^ [now|and|ok] <warp_factor> [instead] [.] $"
        " | &<warp_word> <factor:number> [<warp_times>] (is enough|plenty | will|would|should do)",
        cost=0.99,
    )
    phrase(
        "warp",
        "&<warp_word> [<warp_scale>] (so|enough|until | enough so) [that]"
        " [it [is] | it's | i|you|we can | to] [actually|clearly|really]"
        " (visible | be seen|visible | see it | shows) | auto|automatically <warp_scale>",
        cost=0.9,
    )
    phrase(
        "warp",
        "<factor> [the] <moves>|<warp_scale> [scale|factor] [factor]"
        " | ^ &<warp_word> <factor> [it|that] [again] $"
        " | <warp_scale> [it | the <moves>] <factor> as much",
        lambda factor: {"times": factor},
        cost=0.85,
    )
    for words, times in (("more|further", 2), ("less", 0.5)):
        phrase(
            "warp",
            f"(<warp_scale>|warp|deform) [it | the <moves>] [a bit|little] {words}"
            f" | {words} warp|exaggeration|deformation|magnification",
            times=times,
            cost=0.85,
        )
    _add_outlines(grammar)


def _add_rules(grammar: Grammar) -> None:
    rule = grammar.rule
    rule(
        "body", "shape|mesh|geometry|model|configuration|structure|state|body|plot|shapes | <whole>"
    )
    rule("moves", "deformation~|displacement~|deflection~|warp|warping")
    rule("resetting", "set|change|make|increase|reduce|raise|lower|use|try")
    rule("warp_with", "(by|with|using|along | according to) [the|its|a]")
    rule("warp_by", "<warp_with> [vector] <field:field_name> [vector~|field]")
    rule("warp_by", "<warp_with> (vector~ | <moves> [vector~|field])", cost=0.01)
    rule("warp_times_over", "<factor:number> <warp_times> | <warp_times> <factor:number>")
    rule("warp_times_over", "<factor:warp_glued> | &<warp_word> <factor>")
    rule(
        "warp_factor",
        "[(with|at|by|using|to) [a]] (<warp_times_over> [<warp_scale>]"
        " | <warp_scale> [factor] [it] [up|down] [(by|to) [a factor [of]] | of|=|:]"
        " (<factor:number> | <warp_times_over>))",
    )
    rule("warp_factor", "[at|to|with|in] [the|its] <warp_true> scale|size", factor=1.0)


def _add_outlines(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("as_before", "undeformed|unwarped|undisplaced|<warp_before>")
    rule(
        "undeformed",
        "[the|an|its] (<as_before> (<body>|one) [[as|in] [a|an] outline|edges|wireframe|ghost]"
        " | <as_before> outline|edges|wireframe|ghost | undeformed"
        " | outline|edges|wireframe|ghost of the <as_before> <body>)",
    )
    phrase(
        "warp",
        "[over|against|on|vs|versus | compared to|with | on top of | next to"
        " | [also] show|add|overlay|ghost|draw|keep]"
        " <undeformed> [too]"
        " [for reference|comparison | overlaid|superimposed|behind|underneath [it]]",
        outline=True,
        cost=0.9,
    )
    phrase("warp", "over|against the <warp_before> &<end>", outline=True, cost=0.9)
    phrase("warp", "(<drop>|hide|no|without) <undeformed>", outline=False, cost=0.9)
    phrase(
        "warp",
        "(<drop>|undo|stop|no|disable|reset | (turn|switch) off) [the] warp~|deformation"
        " | (turn|switch) the warp~|deformation off | unwarp [it] | un warp [it] | warp off"
        " | [go] back to [the] <as_before> [<body>]"
        " | ^ [show [me]] [it] [only|just] [the] undeformed|unwarped [<body>]"
        " [again|only|instead] $",
        factor=0.0,
        cost=0.85,
    )


def with_one_warp(phrases: list[Phrase], scene: Scene) -> list[Phrase]:
    phrases = [_multiplied(one, scene) if one.kind == "warp" else one for one in phrases]
    warps = [phrase for phrase in phrases if phrase.kind == "warp"]
    slots = {name: own for phrase in warps for name, own in phrase.slots.items()}
    if len(warps) < 2 or not all(phrase.slots.items() <= slots.items() for phrase in warps):
        return phrases
    merged = [replace(one, kind="filler") if one in warps else one for one in phrases]
    merged[phrases.index(warps[0])] = replace(warps[0], slots=slots)
    return merged


def _multiplied(warp: Phrase, scene: Scene) -> Phrase:
    if "times" not in warp.slots:
        return warp
    if scene.warp is None:
        return replace(warp, kind="unknown", slots={})
    return replace(warp, slots={"factor": scene.warp.factor * warp["times"]})
