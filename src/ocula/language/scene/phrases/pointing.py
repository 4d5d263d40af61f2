"""Words that pick layers out, and those that join clauses."""

from typing import Any

from ocula.language.grammar import Grammar
from ocula.language.scene.phrases.numbers import several

_FEW = 4


def add_phrases(grammar: Grammar) -> None:
    _add_determiners(grammar)
    _add_orders(grammar)
    _add_adverbs(grammar)
    _add_joints(grammar)


def _add_determiners(grammar: Grammar) -> None:
    phrase = grammar.phrase
    phrase("the", "the|my|its|their|that|this|those|these [existing|current|same] | same &<thing>")
    phrase("a", "a|an|some | one &({<axis>|<color>|<field>|<clear>} <noun>)")
    phrase(
        "another",
        "another | one more | a|an second|third|new|extra|additional|further"
        " | [the] same again &at | (duplicate|clone|copy|repeat) [it|that|this] &at",
    )
    phrase("it", "it|itself | (this|that) !(<thing>|<label>|<subject>|is|one)", cost=0.99)
    phrase(
        "it",
        "them|they|em | (these|those) !(<thing>|<label>|<subject>|is)",
        is_plural=True,
        cost=0.99,
    )
    phrase("all", "both [of] [them] | (all|each) of them | them all|both", is_these=True)
    phrase(
        "all",
        "everything|anything|whatever | all [of] [it] | each|every | the [whole|entire] lot"
        " | the whole|entire scene | (what's|whats | what is) &<bounds>",
    )
    phrase(
        "rest",
        "everything|anything else | [all] the rest [of [them]] | [all] [the] others"
        " | [all] [the] other|remaining",
    )
    phrase(
        "all",
        "(what's|whats | what|whatever is) (left [over] | remaining) | what|whatever remains"
        " | the remainder",
        cost=0.9,
    )
    phrase(
        "hidden",
        "hidden &(<thing>|one|ones) | (i|you|we) [just] hid"
        " | (that|which) (is|are|was|were) hidden",
    )
    phrase("several", "what|whatever (i|you|we) [just] hid", lambda: several(all={}, hidden={}))
    phrase(
        "colored",
        "the <+colors:color> (channel|stuff|part|thing"
        " | &(<end>|and|brighter|darker|dimmer|off|more|less))",
    )
    phrase(
        "several",
        "(change|swap|turn|replace|switch|make) [the] <old:color> [one] (to|for|into|with)"
        " <new:color>",
        _recolored,
        cost=2,
    )
    phrase("values", "<amounts> &<things>", _levels, cost=0.9)
    grammar.rule(
        "how_many",
        "[a stack|series|set of] <count:count> [evenly|equally|regularly] [spaced]"
        " [nested|different|parallel|separate]",
    )
    phrase("numbered", "<how_many> &({<axis>|<color>|<field>|<clear>} <things>)", cost=0.98)
    phrase(
        "numbered",
        "several|multiple | a few !(streamlines|lines|arrows|glyphs) | a stack|series of",
        count=3,
    )
    phrase("numbered", "<count:count> of them|those|these")
    phrase(
        "several",
        "<count:count> more &<things>",
        lambda count: several(another={}, numbered={"count": count}),
    )
    phrase(
        "likewise",
        "[in|with] [the] same (color|look|style|opacity|colormap|settings) [as before]"
        " | like (it | that one | this one)",
        cost=0.9,
    )
    phrase("several", "<count> more &at", lambda: several(another={}), cost=0.9)


def _recolored(old: str, new: str) -> dict[str, Any]:
    return several(verb={"does": "change"}, colored={"colors": (old,)}, color={"colors": (new,)})


def _levels(amounts: tuple[Any, ...]) -> dict[str, Any] | None:
    return {"amounts": amounts, "by": False} if len(amounts) > 1 else None


def _add_orders(grammar: Grammar) -> None:
    phrase = grammar.phrase
    phrase("rank", "[the] !(first !([<axis>] <thing> | one | [:] <color> | one's)) <place:ordinal>")
    phrase("rank", "the first", place=1)
    for word, place in (("former", 1), ("latter", -1)):
        phrase("several", f"the {word} [one]", _ranked, place=place)
    for word, sign in (("first", 1), ("last", -1)):
        phrase(
            "rank",
            f"[the] {word} <count:count> &([<axis>] <things> | $)",
            _few,
            sign=sign,
            cost=-0.1,
        )
    phrase("rank", "layer [number|#] <place:count>", cost=0.9)
    phrase("rank", "[the] (last|latest|newest|newer|new|final | most recent)", place=-1)
    phrase("rank", "[the] old|older|oldest|original|earlier", place=1)
    phrase("rank", "the previous &(<solid>)", place=-2, cost=0.9)
    grammar.rule("nested", "<thing> | one|ones|one's | <isovalue> | value | level")
    grammar.rule(
        "no_noun", "<end>|and|in|to|at|off|<color>|<clear>|<percent>|opaque|solid|wireframe"
    )
    phrase("depth", "[the] outer|outermost &<no_noun>", is_inner=False)
    phrase("depth", "[the] inner|innermost &<no_noun>", is_inner=True)
    for is_inner, words in (
        (False, "lower|lowest|smaller|smallest"),
        (True, "higher|highest|bigger|biggest|larger|largest|greater"),
    ):
        phrase(
            "depth",
            f"(with|at|having | that|which has) the|a {words}"
            f" (<isovalue>|value|level|threshold|index)",
            is_inner=is_inner,
            cost=0.9,
        )
    phrase(
        "depth",
        "[the] (middle|intermediate | in between) &(one|isosurface|surface|contour|shell)",
        is_middle=True,
        cost=0.9,
    )
    phrase("depth", "the lower &(of the two)", is_inner=False)
    phrase("depth", "the higher|upper &(of the two)", is_inner=True)
    phrase("the", "[the] outer|inner &(<material>|<told>)")
    phrase("qualifier", "[the] outer|inner part~|bits|structure~ &(at <number>)", cost=0.9)
    phrase(
        "depth",
        "(the (outer|outside|outermost|lower|lowest|low|bigger|larger) | outer|outermost"
        " | low|lower &one) &<nested> !(surface|slice)",
        is_inner=False,
        cost=0.9,
    )
    phrase(
        "depth",
        "the (outermost|lower|lowest) &surface | the lower &slice",
        is_inner=False,
        cost=0.9,
    )
    phrase(
        "depth", "[the] (inner|innermost|higher|highest|high|upper|inside) &<nested>", is_inner=True
    )


def _ranked(place: int) -> dict[str, Any]:
    return several(the={}, rank={"place": place}, thing={"kind": "same"})


def _few(count: int, sign: int) -> dict[str, Any] | None:
    """More than a few are slices of the data, not layers."""
    return {"place": 1 if sign > 0 else -count, "count": count} if count <= _FEW else None


def _add_adverbs(grammar: Grammar) -> None:
    phrase = grammar.phrase
    phrase(
        "only",
        "only|just|isolate|solo|solely|exclusively | by itself|themselves | on its|their own",
    )
    phrase("only", "alone", is_alone=True)
    phrase("only", "nothing but|except | [and] nothing else")
    phrase(
        "also",
        "also|too|additionally|together | as well | in addition | at the same time"
        " | ^ plus &<number>",
    )
    phrase(
        "again",
        "again | back on | visible | on &(<end>|and)"
        " | back [in] &(<end>|:|?|and|please|too|now|for|when|if|thanks)",
    )
    phrase(
        "off",
        "off|away|out|invisible|hidden|gone | removed|missing &(<end>|and) | out of the way",
    )
    _add_dismissals(grammar)
    phrase(
        "filler", "just|only &([a|one] [plain|flat|solid] <color> (<end>|please|is|will))", cost=0.9
    )
    phrase("only", "is|are (all | the only (one|ones|thing|things|part)) [that] i|we need|want")
    phrase("instead", "instead | in its place | ^ [now|same] as &([a|an] <thing>)")
    phrase(
        "instead",
        "(not | instead of | rather than) [at|in]"
        " (<color>|<colormap>|<axis> | <old:amount> | [the] <field> &(<end>)"
        " | perspective|orthographic|parallel)",
        cost=0.5,
    )
    phrase(
        "instead",
        "^ [no ,] (instead of | rather than | not) (<color>|<axis>|<colormap> | <old:amount>)"
        " (,|but|-|;|.) !$",
        cost=0.1,
    )
    phrase("filler", "^ [hmm|no] [,] (not quite [right]) &(,|.|-)", cost=0.9)
    phrase("instead", "(would|might) (be|look|work) [much] better|clearer|nicer", cost=0.9)
    phrase("several", "[at] [the] same (level|value|<isovalue>|threshold) [,] [but]", _recast)
    phrase("over", "over|on|onto|above|inside|within|overlaid|superimposed | on top [of]")
    phrase(
        "unchanged",
        "as (it is | they are | is | before | it was | they were) | unchanged|untouched"
        " | where (they are | it is)",
    )
    phrase(
        "unchanged",
        "[can|should|must] (stay~|remain~) [the same | put] &<pause> | the same &(<end>|and)"
        " | without (changing|moving|touching)",
    )
    phrase("not", "not|never|don't|dont|neither|nor|stop | do not", cost=1.02)


def _recast() -> dict[str, Any]:
    return several(instead={}, it={})


def _add_dismissals(grammar: Grammar) -> None:
    """A thing that is said to be unwanted goes, unless the request says what else to do with it."""
    rule, phrase = grammar.rule, grammar.phrase
    rule("end", "$|,|.|;|'!'|?|')'")
    rule("pause", "<end>|-|and|but|so|now|too|please|then|though|here|anymore|thanks")
    rule(
        "dismissed",
        "(can|could|should|must|may | (has|have|needs|need|ought | [is|has|have] got) to | gotta)"
        " [just|also|all|both] (go [away] | disappear|vanish | come off|out"
        " | be (removed|dropped|hidden|deleted | left|taken|turned|switched off|out))"
        " | disappears|vanishes|begone | goes [away]",
    )
    rule(
        "unwanted",
        "[is|are] [just|really|rather|<slightly>]"
        " (unnecessary|unneeded|unwanted|redundant|superfluous|pointless|useless|irrelevant"
        "|distracting|annoying|clutter | (isn't|aren't|isnt|not | no longer) [really]"
        " needed|necessary|wanted|required|useful|helpful|helping|relevant)",
    )
    rule("in_view", "[the|my] (view|<solid>|<thing>|<subject>|everything|things|it)")
    rule(
        "unwanted",
        "[is|are|gets|get|keeps] [just|still|really] ([getting] in the|my way [of <in_view>]"
        " | (block~|obscure~|obstruct~) <in_view> | (hides|hiding|covers|covering) [up] <in_view>)",
    )
    phrase("off", "<dismissed> &<pause>", is_order=True, cost=0.9)
    phrase("off", "<unwanted> &<pause>", is_complaint=True, cost=0.9)
    phrase("title", "[the] <heading>|caption (<dismissed>|<unwanted>) &<pause>", text="", cost=0.5)
    phrase("unclip", "[the] (<clip>|cut) (<dismissed>|<unwanted>) &<pause>", cost=0.5)
    phrase("again", "is|are [still] (missing|absent) &<pause>", is_order=True, cost=0.9)
    rule(
        "at_a_loss",
        "(can't|cant|cannot | can not | (don't|dont | do not) know | no idea"
        " | hard|difficult|impossible"
        " | meaningless|useless|unreadable)",
    )
    phrase(
        "verb",
        "<at_a_loss> {!(without|,|.) <word>} without &([a|the|any] <annotation>)",
        does="show",
        is_order=True,
    )
    phrase(
        "verb",
        "(there's | there is|are) no &<annotation> | (it's | it is) missing | it lacks",
        does="show",
        is_order=True,
        cost=0.9,
    )


def _add_joints(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    phrase("filler", ". / &<dataset>")
    phrase(
        "stop",
        ". | ; | '!' | ? | - > | → | [,] [and]"
        " (then|finally|afterwards | after that | followed by)",
    )
    phrase("stop", "(^|,|.) first|next ,")
    phrase(
        "stop",
        "(^|,|.|;) [and] first|second|secondly|third|thirdly|fourth|lastly"
        " (, | &(make|add|hide|show|remove|set|zoom|rotate|turn|change|put|give|use|switch|crop"
        "|clip))",
        cost=0.9,
    )
    phrase("filler", "no no | , do|don't|can|will|would we|you [?] $", cost=0.9)
    phrase("stop", ", (sorry | no [,] wait | wait [,] [no] | i mean | or rather | no &,) [,]")
    phrase(
        "and",
        ", | [,] and|but|plus|+|n | with | w / | along|together with | as well as | while|whilst",
    )
    phrase(
        "except",
        "[,] (except|excluding | but not | apart|aside from | other than | except|save for)",
    )
    phrase("and", "[,] or|nor &([the|a|any] <annotation>|<thing>|<label>)", cost=0.99)
    phrase(
        "except",
        "but|minus|besides|bar|barring|save &([the] (<label>|<thing>|<material>|<layer_name>)"
        " (<end>|and))",
        cost=0.9,
    )
    phrase(
        "several", "everything|all but !not", lambda: several(all={}, **{"except": {}}), cost=0.9
    )
    rule("resume", "[a|an|the] (<thing>|<annotation>|<backdrop>|<color> <backdrop>|<picture>)")
    rule(
        "resume",
        "add|show|make|set|hide|remove|use|zoom|rotate|view|turn|change|put|give|save|export|drop"
        "|switch|look",
    )
    rule("resume", "<number> (x|by|dpi|mm|px|pixels) | please $")
    rule("resume", "(thanks|thx|cheers | thank you | [the] top) [.|'!'] $")
