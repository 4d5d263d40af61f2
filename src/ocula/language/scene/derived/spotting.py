"""Which stretches of a request are derived fields. Each becomes one token, and a name for it."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import pairwise

from ocula.analysis.derived.fields import mark_of, stored
from ocula.analysis.derived.flows import velocity_of
from ocula.analysis.workspace import Workspace
from ocula.errors import OculaError
from ocula.language.grammar import Grammar, Phrase
from ocula.language.lexicon import Lexicon
from ocula.language.scene.derived import formulas, statistics, treatments
from ocula.language.scene.derived.terms import FLOW, IT, Wanted
from ocula.language.scene.measuring.spotting import questions
from ocula.language.scene.phrases import scene_grammar
from ocula.language.tokens import Token, words_of
from ocula.sources.base import Field
from ocula.state.derived import (
    Call,
    Convert,
    Derived,
    Formula,
    Reduce,
    Smooth,
    call,
    fields_in,
    terms_of,
)
from ocula.state.layers import Solid
from ocula.state.scene import Correction, Scene

_FIRST_MARK = 0xE001
_OF_A_PICTURE = re.compile(
    r"\b(map|maps|slices?|iso\w+|contours?|render\w*|volume|colou?r\w*|image|picture|section"
    r"|(per|each|every)[ -](grid )?(pixel|voxel|cell|point)|field)\b"
)
_OF_SHOWING = re.compile(r"\b(show|display|draw|view|visuali[sz]e|see|compute|calculate|take)\b")
_OF_A_CURVE = re.compile(r"\b(profile|curve|graph|chart|line|series|table|against|versus|vs)\b")
_ASKS = re.compile(r"\b(what|what's|whats|how|when|where|which|tell|report|print)\b")
_DEFINES = re.compile(r"\b(compute|calculate|define|derive|let|call|name|named|called)\b|=")
_NAMES_OF_FLOW = (
    "velocity", "velocities", "flow", "wind", "winds", "current", "currents", "velocity vector",
    "velocity vectors", "wind vectors",
)  # fmt: skip
_SPEEDS = ("speed", "wind speed", "flow speed", "current speed", "air speed", "windspeed")
_WHOLE_IN_THEMSELVES = {
    "colormap", "color", "background", "spacing", "units", "size", "values", "range", "color_range",
    "log_scale", "material", "labels", "named", "dataset", "time", "place", "extent", "field",
    "title", "name", "annotation", "annotate", "thing", "several",
}  # fmt: skip
"""Words that the scene's grammar reads as one of these, and as no more, are left to it."""
_LENGTH = re.compile(
    r"[kcmµun]?m(\^?\d|[²³])?|.*met(er|re)s?.*|microns?|[mµ]?l|lit.*|percent|%", re.I
)


@cache
def derived_grammar() -> Grammar:
    grammar = Grammar()
    for family in (formulas, statistics, treatments):
        family.add_rules(grammar)
    rule, phrase = grammar.rule, grammar.phrase
    subjects = "data|dataset|field|image|scan|volume|values|stack|intensity|signal|ct|mri|quantity"
    grammar.lexicon.update("subject", dict.fromkeys([*subjects.split("|"), "variable"], True))
    rule("new_name", "<name:quoted> | !(a|an|the|<statistic>) <name:word>")
    rule("new", "[a] [new|derived] (field|variable|array|quantity) [called|named]")
    rule("christened", "[,|and|.] [then] (call|name) (it|that|this | the result|field) <new_name>")
    rule("christened", "[,] (called|named | [and] save|store [it] as) <new_name> | as <new_name> $")
    rule("compute", "compute|calculate|derive|take|create|define|make")
    rule("done", "&($|,|.|;|and|then|please)")
    phrase("formula", "<formula:formula>", cost=1.1)
    phrase("formula", "<formula:order> [<christened>]", is_ordered=True)
    phrase("formula", "<formula:order> <change:lastly>", _then, cost=0.99)
    phrase("formula", "<compute> <formula:formula> (<christened> | <done>)", is_ordered=True)
    phrase("formula", "^ <formula:formula> <christened>", is_ordered=True)
    phrase(
        "formula",
        "([<compute>|let|add] [<new>] <new_name> (=|: =) | define [<new>] <new_name> as"
        " | let <new_name> be | (<compute>|add) <new> <new_name> (as|from|: | equal to))"
        " <formula:formula>",
        is_ordered=True,
    )
    phrase(
        "treatment",
        "(call|name|rename) the|this|that [new|derived] field|variable|quantity [to|as] <new_name>"
        " | rename <of:factor> to|as <new_name>"
        " | &<nameless> (call|name|rename) it|that|this [to] <name:word> <done>",
        does="name",
    )
    grammar.words |= scene_grammar().words | scene_grammar().lexicon.words
    return grammar


def _then(formula: Formula, change: formulas.Change) -> dict[str, object]:
    return {"formula": change(formula), "is_ordered": True}


def with_derived(
    request: str,
    names: Lexicon,
    tokens: list[Token],
    otherwise: list[Phrase],
    scene: Scene,
    workspace: Workspace,
) -> list[Token] | None:
    """The tokens with a mark for each derived field, whose name joins `names`; None if there is
    none. `otherwise` is the request as the scene's grammar reads it."""
    fields: tuple[Field, ...] = ()
    with suppress(OculaError):
        fields = workspace.describe(scene, scene.data.source).fields if scene.data else ()
    own = _lexicon(request, names, tokens, fields, scene, workspace)
    said = derived_grammar().parse(request, own, _with_hyphens(request, tokens, own))
    found = [one for one in said if _is_meant(one, otherwise, fields)]
    if any(_is_a_statistic(one) for one in found) and _ASKS.search(request.lower()):
        asked = questions(request, names, tokens, otherwise)
        found = [one for one in found if not (_is_a_statistic(one) and _covered(one, asked))]
    for at, phrase in enumerate(found):
        mark = chr(_FIRST_MARK + at)
        if phrase.kind == "treatment":
            names.add("treatment", mark, phrase.slots)
        else:
            wanted = Wanted(phrase["formula"], phrase.get("name") and str(phrase["name"]))
            for category in ("field_name", "vector_name"):
                names.add(category, mark, wanted)
                names.add(category, wanted.name or mark, wanted)
        tokens = _marked(request, tokens, phrase, mark)
    return tokens if found else None


def _marked(request: str, tokens: list[Token], phrase: Phrase, mark: str) -> list[Token]:
    """An article stays, since it tells what is there from what is new."""
    inside = [token for token in tokens if phrase.start <= token.start < phrase.end]
    start = inside[inside[0].word == "the" and len(inside) > 1].start
    rest = [token for token in tokens if not start <= token.start < phrase.end]
    own = Token("word", request[start : phrase.end], mark, start, phrase.end)
    return sorted([*rest, own], key=lambda token: token.start)


def _lexicon(
    request: str,
    names: Lexicon,
    tokens: list[Token],
    fields: tuple[Field, ...],
    scene: Scene,
    workspace: Workspace,
) -> Lexicon:
    """The fields that the request names, and a category for each thing that is true of it."""
    own, words, flow = Lexicon(), [token.word for token in tokens], velocity_of(fields)
    vectors = {field.name for field in fields if field.components > 1}
    for at, word in enumerate(words):
        for end, name in names.matches("field_name", words, at):
            said = " ".join(words[at:end])
            is_speed = name in vectors and "speed" in said
            own.add("operand", said, call("magnitude", name) if is_speed else name)
        for _, part in names.matches("field", words, at):
            own.add("operand", word, call("xyz"[part["component"]], part["field"]))  # type: ignore[arg-type]
        if any(names.matches("subject", words, at)):
            own.add("operand", word, IT)
        for _, name in names.matches("field_name", [word[1:]], 0) if word[0] == "d" else ():
            own.add("d_operand", word, name)
    own.words |= names.words
    if isinstance(flow, Call):
        own.update("operand", dict.fromkeys(_NAMES_OF_FLOW, FLOW))
        own.update("operand", dict.fromkeys(_SPEEDS, call("magnitude", FLOW)))
        own.update("vector", dict.fromkeys(_NAMES_OF_FLOW, True))
    text, grid = request.lower(), next((f.grid for f in stored(fields)), None)
    is_drawn = not (_ASKS.match(text) or _OF_A_CURVE.search(text))
    known = scene.corrections.get(scene.data.source, Correction()).derived if scene.data else ()
    terms = [term for one in known for term in terms_of(one.formula)]
    facts = {
        "pictured": is_drawn and _OF_A_PICTURE.search(text),
        "shown": is_drawn and (_OF_A_PICTURE.search(text) or _OF_SHOWING.search(text)),
        "defining": _DEFINES.search(text),
        "unsliced": not re.search(r"slice|profile|line|section|cut|clip|plot", text),
        "flowing": flow is not None,
        "undivided": not vectors,
        "solid": grid and min(grid.shape) > 1,
        "timed": scene.data and fields and workspace.describe(scene, scene.data.source).times[1:],
        "nameless": _is_nameless(scene, known),
        "smooth_now": any(isinstance(term, Smooth) for term in terms),
    }
    for category in (category for category, is_so in facts.items() if is_so):
        own.update(category, dict.fromkeys(words, True))
    return own


def _is_nameless(scene: Scene, known: tuple[Derived, ...]) -> bool:
    """Whether "call it spin" is of a new field, and not of a shape or of the picture."""
    formula = next((one.formula for one in known if one.name == scene.chosen.field), None)
    shapes = [one for one in scene.layers if one.id in scene.focus and isinstance(one, Solid)]
    return isinstance(formula, Call | Reduce) and not shapes


def _with_hyphens(request: str, tokens: list[Token], own: Lexicon) -> list[Token]:
    """In "T-273.15" and "a-b", the hyphen that joins the words is a minus."""
    found = tokens[:1]

    def is_field(token: Token) -> bool:
        return any(own.matches("operand", [token.word], 0))

    for before, after in pairwise(tokens):
        is_joined = request[before.end : after.start] == "-"
        is_number = after.kind == "number"
        if (
            is_joined
            and (is_field(before) or before.word == ")")
            and (is_number or is_field(after))
        ):
            found.append(Token("sign", "-", "-", before.end, after.start))
        found.append(after)
    return found


def _is_meant(phrase: Phrase, otherwise: list[Phrase], fields: tuple[Field, ...]) -> bool:
    if phrase.kind == "unknown":
        return False
    start = phrase.start + 4 * phrase.text.lower().startswith("the ")
    around = [p for p in otherwise if p.start <= start and phrase.end <= p.end]
    if any(p.kind in _WHOLE_IN_THEMSELVES for p in around) and not phrase.get("name"):
        return False
    if not phrase.get("name") and any(
        p.kind in ("title", "name", "units", "spacing") and p.start < phrase.start < p.end
        for p in otherwise
    ):
        return False
    if phrase.kind == "treatment":
        return phrase["does"] != "convert" or _converts(phrase, fields)
    formula = phrase["formula"]
    if isinstance(formula, float) or not fields_in(formula):
        return False
    if isinstance(formula, Convert) and not _converts(replace(phrase, slots=dict(formula)), fields):
        return False
    if _is_plain(formula, fields):
        return bool(phrase.get("name")) and not isinstance(formula, str)
    before = [p.kind for p in otherwise if p.end < phrase.start][-1:]
    is_of_colors = phrase.text.lower() == "gradient" and before in (["color"], ["colormap"])
    return not (is_of_colors or _is_a_list(phrase, fields))


def _is_plain(formula: Formula, fields: tuple[Field, ...]) -> bool:
    """A stored field, its magnitude or a component: the scene's grammar has words for those."""
    if isinstance(formula, Call) and formula.op in ("magnitude", "x", "y", "z"):
        formula = formula.args[0]
        if any(f.name == formula and f.components == 1 and mark_of(f) for f in fields):
            return False
    return isinstance(formula, str) and formula != FLOW


def _is_a_list(phrase: Phrase, fields: tuple[Field, ...]) -> bool:
    """As "DAPI + GFP" and "pressure plus velocity" are."""
    formula = phrase["formula"]
    if phrase.get("is_ordered") or not (isinstance(formula, Call) and formula.op == "+"):
        return False
    words = words_of(phrase.text)
    named = [field for field in fields if field.name in formula.args]
    is_unlike = any(field.role == "channel" or field.components > 1 for field in named)
    has_number = any(isinstance(arg, float) for arg in formula.args)
    return not (has_number or "sum" in words or "(" in words) and ("plus" in words or is_unlike)


def _converts(phrase: Phrase, fields: tuple[Field, ...]) -> bool:
    """In "the volume in mm³" and "a scale bar in µm", the units are not those of the values."""
    if "convert" in phrase.text.lower() or not _LENGTH.fullmatch(phrase["units"]):
        return True
    is_of_field = phrase.get("of", IT) != IT
    return any(_LENGTH.fullmatch(f.units) for f in fields) and (is_of_field or phrase.start == 0)


def _is_a_statistic(phrase: Phrase) -> bool:
    formula = phrase.get("formula")
    formula = formula.of if isinstance(formula, Convert) else formula
    return isinstance(formula, Reduce) and formula.statistic != "anomaly"


def _covered(phrase: Phrase, others: list[Phrase]) -> bool:
    return any(one.start <= phrase.start and phrase.end <= one.end for one in others)
