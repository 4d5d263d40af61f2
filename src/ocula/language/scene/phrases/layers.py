"""The things in a scene, what is done to them, and how clauses are joined."""

from typing import Any

from ocula.actions import scene as actions
from ocula.actions.base import Action
from ocula.language.grammar import Grammar
from ocula.language.scene.phrases.numbers import several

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
    "add": "merge|combine|fuse|blend|add~|create|insert|include|generate|extract|overlay~"
    "|superimpose|place|put|trace"
    " | throw in | take | build | construct | lay | seed | do",
    "show": "show~|display~|draw|render|plot|visualize|see|view|reveal|unhide|restore|give|get"
    "|enable"
    "|highlight|emphasize|save|export|produce|present | look at | (turn|switch|toggle) [back] on"
    " | bring|put back | bring|pull up | have",
    "hide": "hide|hiding|conceal|disable|mask | (turn|switch|toggle) off | stop showing | mask out"
    " | (don't|dont | do not) (show|want|need|draw|display|include|like | want|need to see)",
    "remove": "no longer need|want | (i am | i'm) done with"
    " | scrap|dismiss|eliminate|strip|suppress|ignore|remove|delete|drop|clear|erase"
    "|discard|lose|ditch|kill|exclude|omit | get rid of"
    " | (take|leave|filter) out|away|off | throw away|out | instead of | rather than | in place of",
    "without": "no|without | w / o",
    "change": "map &([the] <field>) | toggle|tone|make|set|change|color|paint|tint|shade|update"
    "|adjust|turn|recolor|apply|try|convert|fix|touch|alter|modify|tweak|narrow|widen"
    "|tighten|extend|expand|assign|specify|define|correct|redraw|recompute"
    " | i meant",
    "move": "page|move|shift|slide|scroll|drag|nudge|push|step|go|advance|jump|skip",
    "switch": "(switch|change|swap|go|flip|toggle) [it] [over|back] to|into"
    " | switch|select|choose|pick",
    "replace": "replace|swap|substitute|exchange",
    "keep": "keep~|leave|leaving|retain",
    "open": "(use|take) &(the <dataset> | <dataset>) | work with|on | open|load|read|import"
    " | open|load up",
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
    grammar.lexicon.update(
        "material", {w: w for w in ("soft tissue", "white matter", "gray matter")}
    )
    rule("thing", "<noun> [surface|layer|plot|rendering|view|plane|filter|image|visualization]")
    rule("thing", "<noun> (surfaces|layers|planes|lines|views)", is_plural=True)
    phrase(
        "thing",
        "[as] a [flat|2 d] map | heat map | map of | the map &(<clear>|<color>)",
        kind="slice",
    )
    rule("thing", "solid region~|volume|block|body", kind="isovolume")
    phrase("thing", "the overlay", kind="layer")
    rule("thing", "contouring|contoured|isosurfacing|isosurfaced", kind="isosurface")
    rule(
        "thing",
        "marching cubes | (surface | 3 d) reconstruction | surface rendering|render|model"
        " | iso valued surface",
        kind="surface",
    )
    rule("thing", "slicing|sliced", kind="slice")
    rule("thing", "thresholded", kind="isovolume")
    rule(
        "thing",
        "(volume | ray) rendered|casting|raycasting|traced | volumetrically"
        " | as a [translucent] cloud|fog",
        kind="volume",
    )
    rule(
        "thing",
        "composite|normal|regular|standard (blending|mode | [volume] rendering)",
        kind="volume",
        blend="composite",
    )
    rule(
        "thing",
        "(mip|mips | blend [mode] [<is>] max|maximum [intensity]"
        " | (max|maximum|maximal|brightest) [intensity|voxel|value] [z]"
        " (projection~|blend~|project|proj)"
        " | z projection|project ['('] max|maximum [intensity] [')'] | project the max|maximum)"
        " [rendering|view|mode|image | volume rendering]",
        kind="volume",
        blend="maximum",
    )
    rule("thing", "x ray [like] [view|image|projection]", kind="volume", blend="maximum")
    phrase("several", "<axis:plane> image|images|picture|cut|cuts", _plane_picture)
    phrase("several", "[the] <middle> of the [z] stack", lambda: several(thing={"kind": "slice"}))
    rule(
        "thing",
        "orthoslices|orthoview|mpr|triplanar | tri planar | three plane",
        kind="slice",
        axis="orthogonal",
    )
    rule("thing", "midsagittal", kind="slice", axis="sagittal")
    phrase("thing", "!(label the|it|this|them) <thing>")
    phrase(
        "thing", "one !(<unit>|step~|more | {<axis>|<color>|<field>|<clear>} <noun>)", kind="same"
    )
    phrase("thing", "ones", kind="same", is_plural=True)
    phrase(
        "qualifier",
        "(hot|hotter|cold|warm|cool|fast|strong|dense|bright|dark|high|low)"
        " &(region~|part~|area~|zone~|core|stuff|voxels|spot~|<subject>|<field>|<material>"
        "|<whole>)",
        cost=0.9,
    )
    phrase(
        "thing",
        "segment|select|extract &([the|all] (<subject>|voxels|everything|region~)"
        " [with|where|that] [are|is] [<subject>] <bounds>)",
        kind="isovolume",
        cost=0.9,
    )
    phrase("in_depth", "[in] 3 d | three dimensional")
    phrase("material", "<name:material>", cost=1.01)
    phrase("named", "<ids:layer_name>", cost=0.99)
    phrase(
        "name",
        "(call|name|rename) (it|this|that) [to|as] <name:free> | called|named <name:free>",
        cost=1.1,
    )
    rule(
        "label_list",
        "<+labels:label> [label~] {(, [and] | and | + | plus) [the|its] <+labels:label>}",
    )
    phrase("labels", "[label~] <label_list> [surface~|label~|mask~]", cost=0.99)
    rule(
        "numbered",
        "label~|segment~|region~|object~|nucleus|nuclei|cell~|id~|class|tissue~|structure~",
    )
    rule("label_numbers", "<n:count> !(%|<unit>|opacity)", lambda n: (n,))
    rule("label_numbers", "<a:count> to|through|- <b:count>", _label_span)
    phrase(
        "labels",
        "<numbered> [number~|#|id~|value~] <+numbers:label_numbers>"
        " {(, [and] | and) [<numbered>] <+numbers:label_numbers>}",
    )


def _plane_picture(axis: str) -> dict[str, Any]:
    return several(axes={"axes": (axis,)}, thing={"kind": "slice"})


def _label_span(a: int, b: int) -> tuple[int, ...] | None:
    return tuple(range(a, b + 1)) if 0 < b - a < 10_000 else None


def _add_references(grammar: Grammar) -> None:
    phrase = grammar.phrase
    phrase("the", "the|my|its|their|that|this|those|these [existing|current|same]")
    phrase("a", "a|an|some")
    phrase("another", "another | one more | a|an second|third|new|extra|additional|further")
    phrase(
        "it",
        "it|them|they|itself | (this|that|these|those) !(<thing>|<label>|<subject>|is)",
        cost=0.99,
    )
    phrase(
        "all",
        "everything | all [of] [it|them] | both [of] [them] | each|every"
        " | the whole|entire scene|lot",
    )
    phrase(
        "filler",
        "each [one] [in|with] a|its different|own|distinct color"
        " | in different|distinct|contrasting colors",
    )
    phrase("all", "anything|whatever")
    phrase(
        "rest",
        "everything else | [all] the rest | [all] [the] others | [all] [the] other|remaining",
    )
    phrase("rank", "[the] <place:ordinal>")
    few = "<count:count> &([<axis>] <things>)"
    phrase(
        "rank",
        f"[the] first {few}",
        lambda count: {"place": 1, "count": count} if count < 5 else None,
        cost=-0.1,
    )
    phrase(
        "rank",
        f"[the] last {few}",
        lambda count: {"place": -count, "count": count} if count < 5 else None,
        cost=-0.1,
    )
    phrase("rank", "layer [number|#] <place:count>", any_kind=True, cost=0.9)
    phrase("rank", "[the] (last|latest|newest|new|final | most recent)", place=-1)
    phrase("rank", "[the] old|older|original|earlier", place=1)
    phrase(
        "depth",
        "the (outer|outermost|lower|lowest|low) &(<thing>|one|<isovalue>) !(surface|slice)",
        pick=min,
        cost=0.9,
    )
    phrase("depth", "the (outermost|lower|lowest) &surface | the lower &slice", pick=min, cost=0.9)
    phrase(
        "depth",
        "[the] (inner|innermost|higher|highest|high|upper) &(<thing>|one|<isovalue>)",
        pick=max,
    )
    phrase("hidden", "hidden &<thing>")
    phrase(
        "only", "only|just|isolate|solely|alone | by itself | on its|their own | nothing but|except"
    )
    phrase("only", "[and] nothing else")
    phrase("also", "also|too|additionally|together | as well | in addition | at the same time")
    phrase("again", "again | back on | visible | on &($|,|.|and) | back &($|,|.|and)")
    phrase("off", "off|away|out|invisible|hidden|gone")
    phrase("instead", "instead")
    phrase(
        "instead", "(not | instead of | rather than) [at|in] (<color>|<amount>|<colormap>|<axis>)"
    )
    phrase("over", "over|on|onto|above|inside|within|against | [on] top of | on top")
    phrase(
        "values",
        "<amounts> &<things>",
        lambda amounts: {"amounts": amounts, "by": False} if amounts[1:] else None,
        cost=0.9,
    )
    phrase(
        "numbered",
        "<count:count> [evenly|equally] [spaced] [nested|different]"
        " &([<axis>|<color>|<field>] <things>)",
        cost=0.98,
    )
    grammar.rule("things", "<thing>", lambda is_plural=False, **_: is_plural or None)
    phrase("numbered", "several|multiple | a few | a stack|series of", count=3)
    phrase(
        "unchanged",
        "as (it is | they are | is | before) | unchanged|untouched | where they are"
        " | stay~ [the same | put] &($|,|.|and) | the same &($|,|.|and) | where it is | alone",
    )
    phrase("unchanged", "without (changing|moving|touching)")
    phrase("numbered", "<count:count> of them|those|these")
    phrase("not", "not|never|don't|dont|neither|nor|stop | do not", cost=1.02)


def _add_verbs(grammar: Grammar) -> None:
    phrase = grammar.phrase
    for does, words in _VERBS.items():
        phrase("verb", words, does=does, cost=1.005)
    phrase(
        "verb",
        "raise|increase|boost|bump|up | (bump|turn|push|crank) up",
        does="move",
        sign=1,
        cost=1.005,
    )
    phrase(
        "verb",
        "(lower|decrease|reduce|lessen | turn|tone down) !than",
        does="move",
        sign=-1,
        cost=0.995,
    )
    phrase(
        "verb",
        "drop &([the|its] (<isovalue>|<alpha>|threshold|level|value | it [down] to | lower|upper))",
        does="move",
        sign=-1,
    )
    phrase("verb", "<factor> &(the|it|its)", does="move")
    phrase("verb", "bring", does="show", cost=1.01)
    phrase("shift", "[<degree>] too high", sign=-1)
    phrase("shift", "[<degree>] too low", sign=1)
    phrase("shift", "[the] next|following", sign=1, steps=1)
    phrase("shift", "[the] previous|prev|preceding", sign=-1, steps=1)
    phrase(
        "reset",
        "start (over|again|afresh|fresh | from scratch)"
        " | clear|reset|wipe [the] scene|everything|all",
    )
    phrase("reset", "^ reset|clear $")


def _add_joints(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    phrase("stop", ". | ; | '!' | ? | [,] [and] (then|finally|afterwards | after that)")
    phrase("stop", "(^|,|.) first|next ,")
    phrase(
        "and", ", | [,] and|but|plus|or|+ | with | w / | along|together with | as well as | while"
    )
    phrase("except", "[,] (except|excluding | but not | apart from | other than | except for)")
    phrase(
        "except",
        "but|minus|besides &([the] (<label>|<thing>|<material>|<layer_name>) ($|,|.|and))",
        cost=0.9,
    )
    rule("resume", "[a|an|the] (<thing>|<annotation>|<backdrop>|<color> <backdrop>|<picture>)")
    rule("resume", "add|show|make|set|hide|remove|use|zoom|rotate|view|turn|change|put|give|save")
