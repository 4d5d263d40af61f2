"""Which stretches of a request are derived fields. Each becomes one token, and a name for it."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from ocula.analysis.derived.fields import mark_of
from ocula.analysis.workspace import Workspace
from ocula.errors import OculaError, Refusal
from ocula.language.grammar import Phrase
from ocula.language.lexicon import Lexicon
from ocula.language.scene.clauses import COMMANDS, HEADS
from ocula.language.scene.derived.context import ASKS, lexicon_of
from ocula.language.scene.derived.terms import FLOW, IT, Wanted
from ocula.language.scene.measuring.spotting import questions
from ocula.language.tokens import Token, words_of
from ocula.sources.base import Field
from ocula.state.derived import (
    Call,
    Convert,
    Formula,
    Reduce,
)
from ocula.state.scene import Scene

_FIRST_MARK = 0xE001
_MEASURE = re.compile(r"(?i)\b(max|min|mean|average|median|highest|lowest|std|range|peak)")
_OF_SPACE = re.compile(
    r"(?i)\b(global|area|zonal|meridional|basin|box|spatial|domain|regional|volume|weighted)"
    r"(ly)?[ -]$"
)
_WHOLE_IN_THEMSELVES = {
    "colormap", "color", "background", "spacing", "units", "size", "values", "range", "color_range",
    "log_scale", "material", "labels", "named", "dataset", "time", "place", "extent", "field",
    "title", "name", "annotation", "annotate", "thing", "several", "describe",
}  # fmt: skip
"""Words that the scene's grammar reads as one of these, and as no more, are left to it."""
_OF_OTHER_THINGS = re.compile(
    r"(square |cubic )?([kcmµun]?m|[a-z]*met(er|re)s?|microns?|ft|f[eo]+t|inch(es)?|miles?)"
    r"(\^?\d|[²³])?"
    r"|[mµ]?l|lit(er|re)s?|percent|%|rad(ians?)?|m?s|sec(onds?)?|min(utes?)?|hr?|hours?|d|days?"
    r"|months?|yr|years?|[nwjg]",
    re.IGNORECASE,
)
"""Units of sizes, times and shares, which are seldom those of a field."""


_SIGNS = {"+", "-", "*", "/", "^", "plus", "minus", "times"}
_MOST_SIGNS = 32
"""Every stretch of a sum is a sum too, so the time to parse one grows quickly."""
_PLAIN = {
    "thing", "values", "color", "colormap", "opacity", "axes", "place", "view", "zoom", "rotate",
    "background", "field", "subject", "it", "the", "a", "stop", "material", "labels",
}  # fmt: skip
_PLAIN_WORDS = {"show", "draw", "add", "make", "me", "of", "at", "in", "and", ",", "please"}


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
    if all(_is_usual(one, request) for one in otherwise):
        return None
    if sum(token.word in _SIGNS for token in tokens) > _MOST_SIGNS:
        raise Refusal(f"A request can have {_MOST_SIGNS} operators; name a part, and go on.")
    from ocula.language.scene.derived.grammar import derived_grammar

    fields: tuple[Field, ...] = ()
    with suppress(OculaError):
        fields = workspace.describe(scene, scene.data.source).fields if scene.data else ()
    apart = [part for token in tokens for part in _without_method(token)]
    own = lexicon_of(request, names, apart, fields, scene, workspace)
    said = derived_grammar().parse(request, own, _with_hyphens(request, apart, own))
    if not any(layer.kind == "isosurface" for layer in scene.shown):
        # "Subtract 100" then has no isovalue to be said of.
        otherwise = [p for p in otherwise if not p.text.lower().startswith("subtract")]
    said, tokens = _with_baselines(said, tokens)
    found = [one for one in said if _is_meant(one, otherwise, fields)]
    # "The zonal average for April" is no average of April's steps.
    found = [
        one
        for one in found
        if not (
            one.text.lower().startswith(("av", "mean")) and _OF_SPACE.search(request, 0, one.start)
        )
    ]
    rest = "".join(request[: one.start] + request[one.end :] for one in found[:1])
    # "What is the mean over time?" is a question already, and "the max of the time mean" is not.
    if (
        any(map(_is_a_statistic, found))
        and not _MEASURE.search(rest)
        and ASKS.search(request.lower())
    ):
        asked = questions(request, names, tokens, otherwise)
        found = [one for one in found if not (_is_a_statistic(one) and _covered(one, asked))]
    found[:1] = [_with_heading(request, first, otherwise) for first in found[:1]]
    for at, phrase in enumerate(found):
        mark = chr(_FIRST_MARK + at)
        if phrase.kind == "treatment":
            names.add("treatment", mark, phrase.slots)
        else:
            wanted = Wanted(phrase["formula"], phrase.get("name") and str(phrase["name"]))
            wanted.typos = phrase.typos
            names.update("field_name", dict.fromkeys([mark, wanted.name or mark], wanted))
        tokens = _marked(request, tokens, phrase, mark)
    return tokens if found else None


def _is_usual(phrase: Phrase, request: str) -> bool:
    """Most requests are of such phrases alone, and need not be read again."""
    is_plain = phrase.kind in _PLAIN or phrase.text.lower() in _PLAIN_WORDS
    is_plain &= not phrase.text.lower().startswith(("minus", "plus"))
    return is_plain and not (phrase.typos or request.startswith("-", phrase.end))


def _with_baselines(said: list[Phrase], tokens: list[Token]) -> tuple[list[Phrase], list[Token]]:
    """In "the anomaly in July, relative to 2001", the last words belong to the first."""
    found: list[Phrase] = []
    for phrase in (one for one in said if one.kind != "unknown"):
        last = found[-1].get("formula") if found else None
        if phrase.kind != "baseline":
            found.append(phrase)
        elif isinstance(last, Reduce) and last.statistic == "anomaly":
            formula = last.but(**phrase.slots)
            found[-1] = replace(found[-1], slots=found[-1].slots | {"formula": formula})
            tokens = [one for one in tokens if not phrase.start <= one.start < phrase.end]
    return found, tokens


def _with_heading(request: str, phrase: Phrase, otherwise: list[Phrase]) -> Phrase:
    """In "bleed-through: a - 0.2 * b", what stands before the colon is the field's name."""
    heading = re.fullmatch(r"\s*([^\W\d][\w -]{0,60}):\s*", request[: phrase.start])
    kinds = {one.kind for one in otherwise if heading and one.end <= heading.end(1)}
    is_whole = phrase.kind == "formula" and not request[phrase.end :].strip(" .!")
    if not (heading and is_whole and "unknown" in kinds) or phrase.get("name"):
        return phrase
    if kinds & (COMMANDS | HEADS - {"material"} | {"verb", "values", "time", "color", "colormap"}):
        return phrase
    return replace(phrase, start=0, slots=phrase.slots | {"name": heading[1].strip()})


def _marked(request: str, tokens: list[Token], phrase: Phrase, mark: str) -> list[Token]:
    """An article stays, since it tells what is there from what is new."""
    inside = [token for token in tokens if phrase.start <= token.start < phrase.end]
    start = inside[inside[0].word == "the" and len(inside) > 1].start
    rest = [token for token in tokens if not start <= token.start < phrase.end]
    own = Token("word", request[start : phrase.end], mark, start, phrase.end)
    return sorted([*rest, own], key=lambda token: token.start)


def _without_method(token: Token) -> list[Token]:
    """As in tos.mean("time")."""
    if not re.fullmatch(r"\w+\.(mean|min|max|sum|std)", token.word):
        return [token]
    (name, _, method), dot = token.word.partition("."), token.start + token.text.index(".")
    return [
        Token("word", name, name, token.start, dot),
        Token("sign", ".", ".", dot, dot + 1),
        Token("word", method, method, dot + 1, token.end),
    ]


def _with_hyphens(request: str, tokens: list[Token], own: Lexicon) -> list[Token]:
    """In "T-273.15" and "a-b", the hyphen that joins the words is a minus."""

    def is_field(token: Token) -> bool:
        return any(own.matches("operand", [token.word], 0))

    found = tokens[:1]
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
    start = phrase.start + 4 * phrase.text.lower().startswith("the ")
    around = [p for p in otherwise if p.start <= start and phrase.end <= p.end and not p.typos]
    if any(p.kind in _WHOLE_IN_THEMSELVES for p in around) and not phrase.get("name"):
        return False
    if not phrase.get("name") and any(
        p.kind in ("title", "name", "units", "spacing") and p.start < phrase.start < p.end
        for p in otherwise
    ):
        return False
    if phrase.kind == "treatment":
        said = [p.text.lower() for p in otherwise if p.end < phrase.start]
        if said and said[-1] in ("no", "without"):
            return False
        return phrase["does"] != "convert" or _converts(phrase, fields)
    formula = phrase["formula"]
    if isinstance(formula, Reduce) and formula.over == "space" and formula.statistic != "anomaly":
        return False
    if isinstance(formula, Convert) and not _converts(replace(phrase, slots=dict(formula)), fields):
        return False
    if _is_plain(formula, fields):
        inside = [p.kind for p in otherwise if phrase.start <= p.start < phrase.end]
        is_new = phrase.get("name") or "unknown" in inside or "length" in phrase.text.lower()
        return bool(is_new) and not isinstance(formula, str)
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
    if re.search(
        r"(?i)\b(convert|express|read|from)", phrase.text
    ) or not _OF_OTHER_THINGS.fullmatch(phrase["units"]):
        return True
    is_of_field = phrase.get("of", IT) != IT
    if "displacement" in str(phrase.get("of")).lower():
        return True
    return any(_OF_OTHER_THINGS.fullmatch(f.units) for f in fields) and (
        is_of_field or (phrase.start == 0 and " " in phrase.text)
    )


def _is_a_statistic(phrase: Phrase) -> bool:
    formula = phrase.get("formula")
    formula = formula.of if isinstance(formula, Convert) else formula
    return isinstance(formula, Reduce) and formula.statistic != "anomaly"


def _covered(phrase: Phrase, others: list[Phrase]) -> bool:
    return any(one.start <= phrase.start and phrase.end <= one.end for one in others)
