"""The things in a scene, what is done to them, and how clauses are joined."""

from ocula.actions import scene as actions
from ocula.actions.base import Action
from ocula.language.grammar import Grammar

_KINDS: dict[str, type[Action]] = {
    "isosurface": actions.AddIsosurface,
    "isovolume": actions.AddIsovolume,
    "slice": actions.AddSlice,
    "volume": actions.AddVolume,
    "labels": actions.AddLabels,
    "outside": actions.AddSurface,
    "streamlines": actions.AddStreamlines,
    "glyphs": actions.AddGlyphs,
}
_LOOSE_NOUNS = {
    "surface": "surface shell", "layer": "layer", "streamlines": "tube line",
    "glyphs": "vector cone", "labels": "organ tissue structure", "slice": "heatmap reformat reformation",
}  # fmt: skip
_MATERIALS = """air aorta artery arteries blood bone bones brain bronchi calcium cartilage cell
    cells cloud clouds core cortex crown dentin dentine enamel eye eyes face fat finger fingers flesh
    foliage heart jaw kidney kidneys leaf leaves lesion liver lobe lobes lung lungs mandible
    membrane metal muscle nuclei nucleus orbital plume pot protein pulp ribs root roots scalp
    skeleton skin skull soil spine steel teeth trunk tumor tumour vein veins vessel vessels
    vasculature ventricles water wood""".split()  # noqa: SIM905
_VERBS = {
    "add": "add~|create|insert|include|generate|extract|overlay~|superimpose|place|put|trace"
    " | throw in | take | build | construct | lay | seed | do",
    "show": "show~|display~|draw|render|plot|visualize|see|view|reveal|unhide|restore|give|get|enable"
    "|highlight|save|export|produce|present | look at | (turn|switch|toggle) [back] on | bring|put back | bring|pull up | have",
    "hide": "hide|hiding|conceal|disable|mask | (turn|switch|toggle) off | stop showing | mask out"
    " | (don't|dont | do not) (show|want|need|draw|display|include | want to see)",
    "remove": "remove|delete|drop|clear|erase|discard|lose|ditch|kill|exclude|omit | get rid of"
    " | (take|leave|filter) out|away|off | throw away|out | instead of | rather than | in place of",
    "without": "no|without | w / o",
    "change": "make|set|change|color|paint|tint|shade|update|adjust|turn|recolor|apply|try|convert|fix"
    " | i meant",
    "move": "move|shift|slide|scroll|drag|nudge|push|step|go|advance|jump|skip",
    "switch": "(switch|change|swap|go|flip|toggle) [it] [over|back] to|into | switch|select|choose|pick",
    "replace": "replace|swap|substitute|exchange",
    "keep": "keep~|leave|leaving|retain",
    "open": "open|load|read|import | open|load up",
}


def add_phrases(grammar: Grammar) -> None:
    _add_things(grammar)
    _add_references(grammar)
    _add_verbs(grammar)
    _add_joints(grammar)


def _add_things(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    nouns = [(kind, word) for kind, action in _KINDS.items() for word in action.words]
    nouns += [(kind, word) for kind, words in _LOOSE_NOUNS.items() for word in words.split()]
    for kind, word in nouns:
        one = word.removesuffix("s")
        grammar.lexicon.add("noun", one, {"kind": kind, "word": one})
        grammar.lexicon.add("noun", f"{one}s", {"kind": kind, "word": one, "is_plural": True})
    grammar.lexicon.update("isovalue", dict.fromkeys(actions.SetIsovalue.words, True))
    grammar.lexicon.update("material", {word: word for word in _MATERIALS})
    grammar.lexicon.update("material", {w: w for w in ("soft tissue", "white matter", "gray matter")})
    rule("thing", "<noun> [surface|layer|plot|rendering|view|plane|filter|image|visualization]")
    rule("thing", "<noun> (surfaces|layers|planes|lines|views)", is_plural=True)
    phrase("thing", "[as] a [flat|2 d] map | heat map | ^ map [of] | the map &(<clear>|<color>)", kind="slice")
    rule("thing", "solid region~|volume|block|body", kind="isovolume")
    phrase("thing", "the overlay", kind="layer")
    rule("thing", "contouring|isosurfacing", kind="isosurface")
    rule("thing", "slicing|sliced", kind="slice")
    rule("thing", "thresholded", kind="isovolume")
    rule("thing", "(volume | ray) rendered|casting|raycasting|traced | volumetrically", kind="volume")
    rule("thing", "composite|normal|regular|standard (blending|mode | [volume] rendering)", kind="volume", blend="composite")
    rule(
        "thing",
        "(mip|mips | (max|maximum|maximal) [intensity] [z] (projection~|blend~|project|proj))"
        " [rendering|view|mode|image | volume rendering]",
        kind="volume",
        blend="maximum",
    )
    rule("thing", "orthoslices|orthoview|mpr|triplanar | tri planar | three plane", kind="slice", axis="orthogonal")
    rule("thing", "midsagittal", kind="slice", axis="sagittal")
    phrase("thing", "<thing> ['s]")
    phrase("thing", "one !(<unit>|step~|more | {<axis>|<color>|<field>|<clear>} <noun>)", kind="same")
    phrase("thing", "ones", kind="same", is_plural=True)
    phrase("in_depth", "[in] 3 d | three dimensional")
    phrase("material", "<name:material>", cost=1.01)
    phrase("named", "<ids:layer_name>", cost=0.99)
    phrase("name", "(call|name|rename) (it|this|that) [to|as] <name:free> | called|named <name:free>", cost=1.1)
    rule("label_list", "<+labels:label> [label~] {(, [and] | and | + | plus) [the|its] <+labels:label>}")
    phrase("labels", "[label~] <label_list> [surface~|label~|mask~]", cost=0.99)
    rule("numbered", "label~|segment~|region~|object~|nucleus|nuclei|cell~|id~|class|tissue~|structure~")
    rule("label_numbers", "<n:count> !(%|<unit>|opacity)", lambda n: (n,))
    rule("label_numbers", "<a:count> to|through|- <b:count>", _label_span)
    phrase(
        "labels",
        "<numbered> [number~|#|id~|value~] <+numbers:label_numbers>"
        " {(, [and] | and) [<numbered>] <+numbers:label_numbers>}",
    )


def _label_span(a: int, b: int) -> tuple[int, ...] | None:
    return tuple(range(a, b + 1)) if 0 < b - a < 10_000 else None


def _add_references(grammar: Grammar) -> None:
    phrase = grammar.phrase
    phrase("the", "the|my|its|their|that|this|those|these [existing|current|same]")
    phrase("a", "a|an|some")
    phrase("another", "another | one more | a|an second|third|new|extra|additional|further")
    phrase("it", "it|them|they|itself | (this|that|these|those) !(<thing>|<label>|<subject>|is)", cost=0.99)
    phrase("all", "everything | all [of] [it|them] | both [of] [them] | each|every | the whole|entire scene|lot")
    phrase("all", "anything|whatever")
    phrase("rest", "everything else | [all] the rest | [all] [the] others | [all] [the] other|remaining")
    phrase("rank", "[the] <place:ordinal>")
    phrase("rank", "layer [number|#] <place:count>", any_kind=True, cost=0.9)
    phrase("rank", "[the] (last|latest|newest|new|final | most recent)", place=-1)
    phrase("rank", "[the] old|older|original|earlier", place=1)
    phrase("depth", "the (outer|outermost|lower|lowest|low) &(<thing>|one|<isovalue>) !surface", pick=min, cost=0.9)
    phrase("depth", "the (outermost|lower|lowest) &surface", pick=min, cost=0.9)
    phrase("depth", "[the] (inner|innermost|higher|highest|high|upper) &(<thing>|one|<isovalue>)", pick=max)
    phrase("hidden", "hidden &<thing>")
    phrase("only", "only|just|isolate|solely|alone | by itself | on its|their own | nothing but|except")
    phrase("only", "[and] nothing else")
    phrase("also", "also|too|additionally|together | as well | in addition | at the same time")
    phrase("again", "again | back on | visible | on &($|,|.|and) | back &($|,|.|and)")
    phrase("off", "off|away|out|invisible|hidden|gone")
    phrase("instead", "instead")
    phrase("instead", "(not | instead of | rather than) [at|in] (<color>|<amount>|<colormap>|<axis>)")
    phrase("over", "over|on|onto|above|inside|within|against | [on] top of | on top")
    phrase("numbered", "<count:count> [evenly|equally] [spaced] [nested|different] &([<axis>|<color>|<field>] <things>)", cost=0.98)
    grammar.rule("things", "<thing>", lambda is_plural=False, **_: is_plural or None)
    phrase("numbered", "several|multiple | a few | a stack|series of", count=3)
    phrase("unchanged", "as (it is | they are | is | before) | unchanged | the same | where it is | alone")
    phrase("not", "not|never|don't|dont|neither|nor|stop | do not")


def _add_verbs(grammar: Grammar) -> None:
    phrase = grammar.phrase
    for does, words in _VERBS.items():
        phrase("verb", words, does=does, cost=1.005)
    phrase("verb", "raise|increase|boost|bump|up | (bump|turn|push|crank) up", does="move", sign=1, cost=1.005)
    phrase("verb", "(lower|decrease|reduce|lessen | turn|tone down) !than", does="move", sign=-1, cost=0.995)
    phrase("verb", "<factor> &(the|it|its)", does="move")
    phrase("verb", "bring", does="show", cost=1.01)
    phrase("shift", "[<degree>] too high", sign=-1)
    phrase("shift", "[<degree>] too low", sign=1)
    phrase("shift", "[the] next|following", sign=1, steps=1)
    phrase("shift", "[the] previous|prev|preceding", sign=-1, steps=1)
    phrase("reset", "start (over|again|afresh|fresh | from scratch) | clear|reset|wipe [the] scene|everything|all")
    phrase("reset", "^ reset|clear $")


def _add_joints(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    phrase("stop", ". | ; | '!' | ? | [,] [and] (then|finally|afterwards | after that)")
    phrase("stop", "(^|,|.) first|next ,")
    phrase("and", ", | [,] and|but|plus|or|+ | with | along|together with | as well as | while")
    phrase("except", "[,] (except|excluding | but not | apart from | other than | except for)")
    phrase("except", "but|minus|besides &([the] (<label>|<thing>|<material>|<layer_name>) ($|,|.|and))", cost=0.9)
    rule("resume", "[a|an|the] (<thing>|<annotation>|<backdrop>|<color> <backdrop>|<picture>)")
    rule("resume", "add|show|make|set|hide|remove|use|zoom|rotate|view|turn|change|put|give|save")
    phrase("filler", "so [that] (i|we|you) [can] see (inside|in|through|better|it|more | the inside|interior) [it|better]")
    phrase("filler", "no|nope &(,|.|'!'|-|i|wait) | excuse me | hello | good morning|afternoon | dear <word> ,")
    phrase("filler", "(i|it would | i'd|it'd) (be [very] grateful|great|nice|helpful|glad|happy|good | appreciate [it]) [if|to]")
    phrase("filler", "(i am | i'm) (interested in | looking for | curious about | trying to) | (help|allow) me [to] | i was hoping to")
    phrase("filler", "[many] thanks [a lot | in advance] | thank you [very|so much] [in advance] | cheers | perfect|lovely|excellent|nice|better &(,|.|'!')")
    phrase("filler", "(that|this|it) looks good|great|fine|better | (would|do) you mind | any chance [of] | first !(<thing>|one|<step>) &(show|make|add|crop|open|set|go)")
    rule("sight", "[the] (<thing>|<label_list>|<material>|<layer_name>|<subject>) [inside|underneath|behind|within|better|clearly] [it]")
    phrase("filler", "(so [that] | until) (i|we|you|one) can see [inside|into|through] <sight> | so [that] <sight> (shows [through] | is visible | stands out)")
    phrase("filler", "[go|change|switch|set] [it] back to | return|revert to | return", cost=0.99)
    phrase("filler", "fix|correct (that|this|it) &($|,|.|and|'!')")
    phrase("filler", "to (see|reveal|show|look|expose) (inside|in|better | the inside|interior | what's inside)")
    phrase("filler", "for (a|my|the|our) (talk|slide~|paper|poster|presentation|publication|print|thesis|journal|report|manuscript|lecture|students)")
    phrase(
        "filler",
        "for print|printing|context|reference|comparison|orientation | respectively | it's | that's"
        " | where | whose | has|have|having | single | plain | whole|entire|full | current|currently"
        " | from | through | like | want | need | overall | nested | smooth | clean | default | please"
        " | evenly|equally spaced | one | i | region~|area~|part~|voxel~|cell~|stuff|places|anywhere",
        cost=1.02,
    )
