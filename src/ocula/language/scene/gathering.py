"""Phrases gathered into clauses."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from ocula.language.grammar import Phrase
from ocula.language.scene.borrowing import (
    NAMING,
    OF_DATA,
    OPENERS,
    REPEATABLE,
    borrow,
    conflicts,
    read_together,
    share_ending,
)
from ocula.language.scene.clauses import COMMANDS, HEADS, Clause
from ocula.language.tokens import spelling

_ADJECTIVES = {"color", "axes", "field", "material", "opacity", "style", "solid"}


def clauses(phrases: list[Phrase]) -> list[Clause]:
    found: list[Clause] = []
    for joint, segment in _segments(phrases):
        for place, part in enumerate(_parts(segment)):
            clause = _clause(part)
            clause.joint = "" if place else joint
            clause.is_base = place > 0 and part[0].kind == "over"
            if clause.joint == "except" and not found:
                clause.do("hide")
            if found and _gives_value(clause, found[-1]):
                clause.phrases = [phrase for phrase in clause.phrases if phrase.kind != "it"]
                found[-1].absorb(clause)
            elif not (found and clause.joint != "stop" and _merges(found, clause)):
                found.append(clause)
    for clause in found:
        _reckon(clause)
    for first, second in reversed(list(pairwise(found))):
        share_ending(first, second)
    for first, second in pairwise(found):
        read_together(first, second)
    return found


def unpacked(phrases: list[Phrase]) -> Iterator[Phrase]:
    """Each phrase, with those that do the work of several taken apart."""
    for phrase in phrases:
        if phrase.kind == "several":
            yield from (replace(phrase, kind=k, slots=slots) for k, slots in phrase["phrases"])
        else:
            yield phrase


def _segments(phrases: list[Phrase]) -> list[tuple[str, list[Phrase]]]:
    segments: list[tuple[str, list[Phrase]]] = [("stop", [])]
    for phrase in unpacked(phrases):
        if phrase.kind in ("stop", "and", "except"):
            joint = {"with": "with", ",": "comma"}.get(phrase.text.lower(), phrase.kind)
            if segments[-1][1] or phrase.kind != "and":
                segments.append((joint, []))
        elif phrase.kind == "question":
            segments += [("stop", [phrase]), ("stop", [])]
        elif phrase.kind not in ("filler", "remark"):
            segments[-1][1].append(phrase)
    return [(joint, segment) for joint, segment in segments if segment]


def _parts(segment: list[Phrase]) -> list[list[Phrase]]:
    """With no comma or "and", a new clause starts where a second subject or verb does."""
    parts: list[list[Phrase]] = [[]]
    for phrase in segment:
        part = parts[-1]
        if phrase.kind == "verb" and _restarts(part, phrase):
            parts.append([])
        elif clashes := [place for place, one in enumerate(part) if _clash(one, phrase)]:
            start = _noun_phrase_start(part, clashes[-1] + 1)
            parts[-1:] = [part[:start], part[start:]]
        parts[-1].append(phrase)
    return parts


def _restarts(part: list[Phrase], verb: Phrase) -> bool:
    kinds = {phrase.kind for phrase in part}
    has_subject = bool(kinds & (HEADS | COMMANDS | {"field"}) - {"topic"})
    return has_subject and (verb["does"] in ("without", "remove") or "verb" in kinds)


def _clash(one: Phrase, other: Phrase) -> bool:
    if one.kind != other.kind or one.kind in REPEATABLE or one.kind not in HEADS | {"field"}:
        return False
    if one.kind == "thing":
        is_explained = one["kind"] == "surface" and other.get("word") == "iso"
        is_another = one["kind"] != other["kind"] or one.get("word") == other.get("word")
        return is_another and not is_explained
    return one.kind not in ("field", "dataset") or one.slots != other.slots


def _noun_phrase_start(part: list[Phrase], earliest: int) -> int:
    """Where the words that lead up to the next noun begin. Adjectives belong to it only after an
    article: "the heart red liver brown", but "the heart inside a transparent skeleton"."""

    def back_over(kinds: set[str], start: int) -> int:
        while start > earliest and part[start - 1].kind in kinds:
            start -= 1
        return start

    adjectives = back_over(_ADJECTIVES, len(part))
    opening = back_over(OPENERS, adjectives)
    return opening if opening < adjectives else back_over(OPENERS | {"axes"}, len(part))


def _clause(part: list[Phrase]) -> Clause:
    clause = Clause()
    for phrase in part:
        if phrase.kind in COMMANDS:
            clause.commands.append(phrase)
        elif not (phrase.kind in ("field", "dataset") and clause.said(phrase.kind)):
            # Had it named another field or dataset, it would have begun another clause.
            clause.phrases.append(phrase)
    for article, verb in pairwise(clause.phrases[:]):
        if article.kind in ("the", "a") and verb.kind == "verb" and article.end + 1 == verb.start:
            _read_as_noun(clause, article, verb)
    # The most telling verb: in "try to hide", the second.
    verbs = clause.all("verb")
    clause.verb = max(verbs, key=lambda v: v["does"] not in ("change", "show", "add"), default=None)
    if clause.verb and clause.verb.text.lower().startswith(("leav", "let")):
        for alone in (only for only in clause.all("only") if only.get("is_alone")):
            clause.recast(alone, "unchanged")
    for before, ends in pairwise(clause.phrases[:]):
        if (
            before.kind == "color_by"
            and ends.kind == "range"
            and {"low", "high"} <= ends.slots.keys()
        ):
            clause.recast(ends, "color_range", **ends.slots)
    if clause.does == "move" or "isovalue" in clause.attributes:
        for ends in clause.all("range", "extent"):
            if ends.text.lower().startswith("up to") and ends.kind == "range":
                clause.recast(ends, "values", amounts=(ends["high"],), by=False, to=True)
            elif ends.text.lower().startswith("up to"):
                told = {"is_index": True} if ends.get("is_index") else {"axis": ends["axis"]}
                clause.recast(ends, "place", amounts=(ends["high"],), **told)
    return clause


def _read_as_noun(clause: Clause, article: Phrase, verb: Phrase) -> None:
    """In "remove the colour", the last word is no verb to be passed over."""
    word = spelling(verb.text)
    if word == "color":
        clause.recast(verb, "attribute", name="color")
    elif word in ("plot", "render", "view", "display", "preview", "drawing"):
        clause.recast(verb, "subject")
    elif word == "lower":
        clause.recast(verb, "shift", sign=-1)
    elif word != "overview" and article.text.lower() in ("the", "a", "an"):
        clause.recast(verb, "unknown")


def _reckon(clause: Clause) -> None:
    """In "at z = 40 and 66 (indices)", the last word says what the numbers are."""
    numbers = clause.all("place", "values", "extent", "point")
    if numbers and (reckoning := clause.take("reckoning")):
        for phrase in numbers:
            clause.recast(phrase, phrase.kind, **phrase.slots | reckoning.slots)


def _merges(found: list[Clause], clause: Clause) -> bool:
    """Whether the clause became one with the last. If not, it borrows from it what it lacks."""
    last = found[-1]
    if clause.joint == "except" and clause.said("annotation"):
        clause.put(clause.phrases[0], "off")
    elif clause.joint == "except" or (last.exception and _only_names(clause)):
        _add_exception(last, clause)
        return True
    if _is_item(clause, last):
        if clause.thing["kind"] == "same":
            clause.recast(clause.thing, "thing", kind=last.thing["kind"])
        clause.verb = clause.verb or last.verb
        found[-1] = clause
    elif _gives_level(clause, last):
        clause.phrases.remove(clause.thing)
        last.absorb(clause)
    elif _spells_out(clause, last) or _dismisses_again(clause, last):
        last.commands += clause.commands
    elif _completes_cut(clause, last):
        last.absorb(clause)
        last.verb = clause.verb or last.verb
    elif _is_means(clause, last) or _is_same_movie(clause, last):
        last.absorb(clause)
    elif _goes_on(clause, last):
        for values in clause.all("values"):
            clause.recast(values, "values", **values.slots | {"is_afterthought": True})
        last.absorb(clause)
        last.verb = last.verb or clause.verb
    elif _repeats_change(clause, last):
        last.phrases = last.all("thing", "the")
        last.absorb(clause)
    elif _is_preamble(last, clause):
        last.absorb(clause)
        last.verb = clause.verb
    else:
        borrow(clause, last)
        return False
    return True


def _only_names(clause: Clause) -> bool:
    kinds = {phrase.kind for phrase in clause.phrases}
    return bool(kinds) and kinds <= NAMING | {"the", "unknown", "beyond"}


def _add_exception(last: Clause, clause: Clause) -> None:
    """In "make all but the heart red", only the heart is the exception."""
    kinds = [phrase.kind for phrase in clause.phrases]
    named = [end for end, kind in enumerate(kinds, start=1) if kind in NAMING | {"unknown"}]
    end = named[-1] if named else len(kinds)
    end += kinds[end : end + 1] == ["values"]
    last.exception = last.exception or Clause()
    last.exception.phrases += clause.phrases[:end]
    last.absorb(replace(clause, phrases=clause.phrases[end:]))


def _is_item(clause: Clause, last: Clause) -> bool:
    """Whether the last clause is only a heading: "two isosurfaces, one at 500 and one at 900"."""
    if not (last.said("thing") and set(last.kinds) <= {"thing", "numbered"}):
        return False
    if not last.thing.get("is_plural"):
        # "Contour filter, isosurface 80" names one thing twice.
        is_again = clause.joint == "comma" and clause.thing.get("kind") == last.thing["kind"]
        return is_again and not (clause.verb or last.takes_away or last.said("the"))
    if clause.thing.get("kind") == "same":
        return not (clause.joint and clause.verb)
    is_alike = clause.said("thing") and last.thing["kind"] in (clause.thing["kind"], "surface")
    return is_alike and not clause.joint


def _gives_value(clause: Clause, last: Clause) -> bool:
    """As the second part of "show the enamel. It is at 190" does."""
    is_open = last.said("material") and not (last.said("values", "range") or last.takes_away)
    is_level = clause.thing.get("kind", "surface") in ("surface", "isosurface", "isovolume")
    is_apart = clause.verb or clause.said("a", "another", "also") or clause.joint == "and"
    is_bare = set(clause.kinds) <= {"values", "range", "all", "thing", "attribute"}
    is_bare &= clause.attributes <= {"isovalue"} and clause.has("values", "range")
    return (
        is_open
        and is_level
        and is_bare
        and not (is_apart or (last.said("thing") and clause.said("thing")))
    )


def _gives_level(clause: Clause, last: Clause) -> bool:
    """In "a surface, threshold 1150", the threshold is the surface's."""
    is_bare = last.thing.get("kind") in ("surface", "isosurface") and not last.said(
        "values", "range"
    )
    is_bare |= (
        last.said("material")
        and not last.said("values", "range")
        and last.thing.get("word") in ("model", "mesh")
    )
    is_level = (
        clause.thing.get("word") in ("threshold", "iso")
        and clause.said("values")
        and not clause.verb
    )
    return is_bare and is_level and not last.takes_away


def _dismisses_again(clause: Clause, last: Clause) -> bool:
    """In "the legend can go, so remove it", one thing goes."""
    is_gone = last.said("annotation") and (last.said("off") or last.takes_away)
    return is_gone and clause.takes_away and not clause.left


def _spells_out(clause: Clause, last: Clause) -> bool:
    """Whether it only lists the three planes: "orthogonal slices: axial, coronal, sagittal"."""
    is_three = last.thing.get("axis") == "orthogonal" or any(
        axes["axes"] == ("orthogonal",) for axes in last.all("axes")
    )
    return is_three and clause.kinds == ["axes"] and len(clause.left[0]["axes"]) == 3


def _completes_cut(clause: Clause, last: Clause) -> bool:
    """The two halves of "clip at z = 50 and keep the top" make one cut."""
    kinds = [kind for kind in clause.kinds if kind not in ("only", "off", "clip", "cut", "all")]
    is_sawn = last.thing.get("word") in ("section", "slice") and last.said("it")
    if is_sawn and kinds == ["part"] and clause.does in ("keep", "remove"):
        last.recast(last.thing, "clip")
    is_open = last.said("clip", "cut") and not last.said("part", "extent")
    return is_open and kinds in (["part"], ["extent"])


def _is_means(clause: Clause, last: Clause) -> bool:
    """Whether it says how, as in "trace the flow with streamlines", and asks for no more."""
    if last.said("instead") and last.kinds == ["field"] and clause.kinds == ["thing"]:
        return clause.joint == "comma" and not clause.verb
    if not clause.joint and last.said("clip") and clause.thing.get("word") == "plane":
        return True
    if clause.joint != "with":
        return False
    if clause.said("clip") or clause.thing.get("word") == "plane":
        return last.said("clip", "cut") or last.thing.get("kind") == "slice"
    if clause.said("numbered") and clause.thing.get("kind") == last.thing.get("kind"):
        return True
    has_subject = last.said(*HEADS - {"it", "dataset", "outlines"}, "color", "colormap", "opacity")
    if last.said("material") and not last.said("thing", "values", "range") and clause.said("thing"):
        return clause.said("values", "range")
    is_bare = bool(last.phrases) and not has_subject and last.does != "replace"
    return is_bare and clause.said("thing") and not clause.said("field")


def _is_same_movie(clause: Clause, last: Clause) -> bool:
    return clause.said("animate", "turntable") and last.said("animate", "turntable")


def _has_subject(clause: Clause, last: Clause) -> bool:
    if clause.kinds == ["channels"] and last.said("thing", "axes", "place"):
        return False
    if clause.said("field") and last.said(*HEADS) and not last.said(*OF_DATA):
        return True
    if clause.said("field", "unknown") and clause.said("the", "a") and clause.joint != "with":
        return True
    return clause.said(*HEADS - {"it"}, "not", "ask", "another")


def _goes_on(clause: Clause, last: Clause) -> bool:
    """Whether a clause with no subject of its own says more of the last one's."""
    if not clause.joint or conflicts(clause, last) or _has_subject(clause, last):
        return False
    is_opened = last.said("dataset") and not (last.said("over", "also") or last.does == "add")
    if last.takes_away or ((is_opened or last.said("annotation")) and not last.said("thing")):
        return not clause.phrases
    if clause.verb:
        return False
    if last.commands and not last.left and not last.said("the", "it"):
        return False
    if last.kinds == ["attribute"] and last.attributes == {"transfer"}:
        return True
    is_another_change = last.said("attribute", "shift") and clause.said("attribute")
    return not (is_another_change or clause.said("it"))


def _repeats_change(clause: Clause, last: Clause) -> bool:
    """In "smaller arrows, half the size", one change is said twice."""
    changes = [kind for kind in last.kinds if kind != "thing"]
    return (
        last.said("more", "resize", "fade", "shift") and not last.verb and clause.kinds == changes
    )


def _is_preamble(last: Clause, clause: Clause) -> bool:
    """Whether the last clause only leads up to this one: "at the last step, contour at 20"."""
    if last.verb or last.said(*HEADS - {"dataset", "all"}) or conflicts(clause, last):
        return False
    is_choice = last.said("field", "dataset") and not last.said("range", "over")
    is_surface = clause.thing.get("kind") in ("surface", "isosurface") and not clause.said("the")
    if is_surface and sorted(last.kinds) == ["field", "values"] and clause.joint == "comma":
        return True
    # In "opacity 0.3 and add streamlines", the opacity is of what is there already.
    is_apart = clause.joint == "and" or clause.does == "add" or clause.takes_away
    is_request = is_apart and not set(last.kinds) <= {"time", "dataset", "all", "place"}
    return bool(clause.joint) and clause.said(*OF_DATA) and not (is_choice or is_request)
