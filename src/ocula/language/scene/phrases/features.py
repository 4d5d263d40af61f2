"""Materials, cores and connected pieces, and questions about them."""

from functools import partial
from typing import Any

from ocula.knowledge.features import lore, things
from ocula.language.grammar import Grammar
from ocula.language.scene.phrases.numbers import several


def add_phrases(grammar: Grammar) -> None:
    _add_names(grammar)
    _add_pieces(grammar)
    _add_questions(grammar)


def _add_names(grammar: Grammar) -> None:
    rule, phrase, lexicon = grammar.rule, grammar.phrase, grammar.lexicon
    for name in lore.known_names():
        for word in {name, f"{name}s"} - grammar.words - lexicon.words:
            lexicon.add("material", word, word)
    for name in things.compound_names():
        for said in {name, name.removesuffix("s"), f"{name.removesuffix('s')}s"}:
            if any(lexicon.matches("material", said.split(), 1)):
                lexicon.add("material", said, said)
    rule("nth", "<n:ordinal>", lambda n: n)
    rule("nth", "last|densest|brightest", lambda: -1)
    phrase(
        "material",
        "<n:nth> material|candidate | material|candidate [number|#] <n:count>",
        lambda n: {"name": f"material {n}"},
        cost=0.8,
    )
    lexicon.update("core_side", {word: word for word in lore.core_words()})
    phrase(
        "several",
        "<side:core_side> [-] [<field>|value|density|intensity] core|center"
        " | core|center|region|area|zone of|with [the] <side:core_side> <field> &<end>"
        " | <side:core_side> spot &<end> !(?)",
        _core,
        cost=0.9,
    )
    phrase(
        "verb",
        "(what|which [is] | what's | find|pick|choose|suggest | tell me) [the|a|an]"
        " [best|right|good|optimal] (<isovalue>|threshold|value) (shows|gives|reveals|of|for"
        " | [is] best for | (should|do) i use for | corresponds to | to show|see)"
        " &([the] <material>)",
        does="show",
        cost=0.8,
    )


def _core(side: str, **field: Any) -> dict[str, Any]:
    return several(**{"field": field} if field else {}, material={"name": f"{side} core"})


def _add_pieces(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("piece", "[connected] piece~|component~|blob~|island~|chunk~|cluster~|fragment~")
    rule("piece", "[connected] part~|region~|object~|structure~|one~|lump~|body")
    rule("greatest", "largest|biggest")
    rule("ranks", "(<greatest>|main) <piece>", lambda: (1,))
    rule("ranks", "<n:ordinal> [-] <greatest> <piece>", lambda n: (n,))
    rule("ranks", "(<n:count> <greatest> | <greatest>|top <n:count>) <piece>", _first)
    rule("ranks", "smallest|tiniest <piece>", lambda: (-1,))
    rule("ranks", "<n:ordinal> [-] smallest <piece>", lambda n: (-n,))
    rule("ranks", "(<n:count> smallest | smallest <n:count>) <piece>", partial(_first, sign=-1))
    rule("sized_end", "<greatest>", sign=1)
    rule("sized_end", "smallest|tiniest", sign=-1)
    phrase(
        "labels",
        "(<n:count> <sized_end> | <sized_end> [<n:count>] | <place:ordinal> [-] <sized_end>)"
        " label~|nucleus|nuclei|organ~|cell~|segment~",
        ranked_labels,
        cost=0.9,
    )
    rule(
        "specks", "speck~|speckle~|dust|debris|floaters|crumbs | [the] stray|floating|loose <bits>"
    )
    rule(
        "specks", "[the] (small|tiny|little|smaller) [disconnected|isolated|floating|stray] <bits>"
    )
    rule("specks", "disconnected|isolated <bits>")
    rule("bits", "[connected] bits|pieces|components|blobs|islands|fragments|specks|voxels|stuff")
    rule("rid", "<drop> | ignore|ignoring|exclude|excluding|minus|discard|delete|removing|except")
    rule("rid", "clean up|out|away | filter out | throw away|out")
    phrase("pieces", "[but] <rid> [all] [the|its|those|these|any] <specks>", specks=False, cost=0.8)
    phrase("filler", "despeckle [it] &('('|,|with|using [a] median)", cost=0.5)
    phrase("pieces", "despeckle [it] | [the] <specks> removed|gone", specks=False, cost=0.8)
    phrase("pieces", "[but] <rid> [the|its] <without:ranks>", cost=0.8)
    phrase(
        "pieces",
        "(<rid> all|everything but|except | [but] [keep|keeping|isolate|extract] [only|just])"
        " [the|its] <only:ranks> [only|alone]",
        cost=0.8,
    )
    phrase(
        "pieces",
        "[show|display [me]] (only|just|keep|isolate) [only|just] the"
        " (<n:count> <sized_end> | <sized_end> [<n:count>]) &<end>",
        lambda sign, n=1: {"only": _first(n, sign)} if n else None,
        cost=0.8,
    )
    phrase("pieces", "all [of] [the|its] pieces|components|fragments [again|back]", cost=0.8)
    phrase("pieces", "(bring|put) [back] the <specks> [back] | with the <specks> again", cost=0.8)


def _first(n: int, sign: int = 1) -> tuple[int, ...] | None:
    return tuple(sign * rank for rank in range(1, n + 1)) if 0 < n <= 1000 else None


def ranked_labels(sign: int, n: int = 1, place: int = 0) -> dict[str, Any] | None:
    ranks = (sign * place,) if place else _first(n, sign)
    return {"ranks": ranks} if ranks else None


def _add_questions(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("stuffs", "[different|distinct|main] materials|features")
    rule("within", "in|inside|within (here|there|it | this|the|my volume|scan|data|thing|image)")
    phrase(
        "contents",
        "(what's|whats | what is | what do (we|i) have | what can (you|i) see|find)"
        " (<within> | inside | in this | here) &<end>",
        cost=0.8,
    )
    phrase(
        "materials",
        "(what|which | how many) <stuffs> [(are|is) [there|present] | (can|do) (you|i) see|find"
        " | (does|do) (it | this|the volume|scan|data) have|contain] [<within>]"
        " | (list|find|identify|detect|show) [me] [all] [the|its] <stuffs> [<within>] &<end>"
        " | what is it|this made of | [show] [me] [a|the] contact sheet [of [the] <stuffs>]"
        " | [show] [me] the candidates | (suggest|recommend) [some] [good] isovalues"
        " | what|which [are] [some|the] [good|interesting] isovalues [are] [good|interesting]",
        cost=0.8,
    )
    phrase(
        "boundaries",
        "[highlight|outline|show|draw|visualize|render|display] [me] [all] [the]"
        " (tissue|material boundaries|interfaces|surfaces"
        " | boundaries|interfaces between [the] [different] tissues|materials"
        " | [different] materials|tissues together)",
        cost=0.8,
    )
    phrase(
        "similarity",
        "[show|draw|plot|compute] [me] [the|an|a] [isosurface] similarity map|matrix"
        " [with [the] (features|materials) [marked|labeled]]",
        cost=0.8,
    )
    rule("that_value", "[that|this|the] (<isovalue>|value|threshold|level|number) | that|this|it")
    phrase(
        "why",
        "(why | how) [did|do] [you] [choose|pick|use|select|get|find|decide] [on] <that_value>"
        " &<end> | why (is|was) <that_value> [<value:number> | chosen|picked|used] &<end>"
        " | why [did you choose|pick|use] [<isovalue>] <value:number> &<end> | ^ why [?] $"
        " | explain [the|your] [choice of] <isovalue> | explain (the|your) choice"
        " | where (does|did) <that_value> come from | how was <that_value> chosen|picked|found"
        " | how do you know [that] [(it's | it|that|this is) the <material>] &<end>",
        cost=0.8,
    )
