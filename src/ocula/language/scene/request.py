"""One request, clause by clause. Every phrase is either carried out or owned up to."""

from collections import defaultdict
from dataclasses import replace
from itertools import groupby

from ocula.actions import scene as actions
from ocula.engine.draft import Draft
from ocula.engine.reads import pruned
from ocula.language.grammar import Phrase
from ocula.language.scene import commands, features, vocabulary
from ocula.language.scene.clauses import Clause
from ocula.language.scene.derived.defining import named, read_derived, undefined
from ocula.language.scene.flow.marks import with_slices_first
from ocula.language.scene.flow.routing import read_flow
from ocula.language.scene.flow.warps import with_one_warp
from ocula.language.scene.gathering import clauses, unpacked
from ocula.language.scene.measuring.answering import answer
from ocula.language.scene.measuring.showing import read_measured
from ocula.language.scene.medical import routing as medical
from ocula.language.scene.reading import Reading
from ocula.language.scene.routing import route
from ocula.language.scene.statements import read_in_context
from ocula.language.scene.suggestions import nearest
from ocula.language.scene.undoing import is_of_last_turn
from ocula.language.tokens import tokenize
from ocula.state.layers import Isosurface
from ocula.state.scene import Scene
from ocula.wording import listing

_MOST_TOKENS = 250
"""Every stretch of a list of numbers is a list too, so the time to parse one grows quickly."""
_OUTER_OPACITY = 0.3
_TRAVEL = ("undo", "redo", "reset")
_BEFORE_THE_CLAUSE = (*_TRAVEL, "topic", "spacing", "units", "uncrop", "restore")


def interpret(request: str, draft: Draft) -> None:
    if len(tokenize(request)) > _MOST_TOKENS:
        why = f"A request can have {_MOST_TOKENS} words, numbers and signs; ask in several turns."
        draft.skip(f"{request[:40]}…", why)
        return
    reading, start = Reading(request, draft), draft.state
    phrases = vocabulary.parse(request, draft.state, draft.workspace)
    phrases = medical.gathered(phrases, draft.state, draft.workspace)
    phrases = with_one_warp(phrases, draft.state)
    found = clauses(_combined(read_in_context(request, phrases)))
    for clause in _in_order(with_slices_first(reading, found)):
        _carry_out(reading, clause)
    if _is_idle(draft, start, phrases):
        draft.steps.clear()
    if not draft.outcomes:
        draft.state = start
        if not (draft.unused or draft.objections):
            draft.skip(request.strip(), "That asks for nothing that I can do.")
        return
    with draft.clause():
        _see_through_outer_surfaces(reading)
        is_travel = any(phrase.kind in _TRAVEL for phrase in phrases)
        had_layers = bool(start.layers) and start.sources == draft.state.sources
        is_same = undefined(pruned(draft.state)).looks_like(undefined(pruned(start)))
        if draft.state.data and not (is_travel or had_layers or is_same):
            reading.require_layers()
    for phrase in phrases:
        if phrase.kind == "remark" and _names_the_field(phrase, phrases, reading):
            draft.skip(phrase.text)
        elif phrase.kind == "remark":
            draft.note(f'Took "{phrase.text}" as a remark.')
        for typed, read in phrase.typos:
            draft.note(f'Read "{typed}" as "{read}".')


def _names_the_field(remark: Phrase, phrases: list[Phrase], reading: Reading) -> bool:
    """In "the temperature looks odd, so slice it", a slice of another field will not do."""
    new = [layer for layer in reading.scene.shown if reading.is_new(layer)]
    drawn = {one.field for layer in new for one in (layer.data, layer.coloring)}
    is_open = not any(one.kind in ("field", "color_by", "dataset") for one in unpacked(phrases))
    return bool(new and remark["fields"]) and is_open and drawn.isdisjoint(remark["fields"])


def _is_idle(draft: Draft, start: Scene, phrases: list[Phrase]) -> bool:
    """Whether the turn only showed what was shown, though its words said more: then a word that
    was passed over, as in "show the engine running", was the point of it."""
    if not all(isinstance(step.action, actions.ShowLayer) for step in draft.steps):
        return False
    says_more = any(
        (phrase.get("is_bland") and len(phrase.text) > 4 and phrase.text.lower() != "please")
        or phrase.kind == "over"
        or (phrase.kind == "rank" and len(phrases) < 3)
        or phrase.get("does") == "add"
        for phrase in phrases
    )
    return says_more and draft.status == "done" and draft.state.layers == start.layers


def _combined(phrases: list[Phrase]) -> list[Phrase]:
    """A width and a resolution make one size, and "spin it" is part of a turntable."""
    sizes = [phrase for phrase in phrases if phrase.kind == "size"]
    if sum("width" in phrase.slots for phrase in sizes) > 1:
        # In "90 mm wide for a single column", the number is what counts.
        phrases = [p for p in phrases if not (p in sizes and "column" in p.text.lower())]
        sizes = [phrase for phrase in sizes if phrase in phrases]
    if sizes and not any(phrase.kind in ("thing", "it") for phrase in phrases):
        phrases = [phrase for phrase in phrases if phrase.kind != "resize"]
    size = {name: value for phrase in sizes for name, value in phrase.slots.items()}
    is_one_size = all(phrase.slots.items() <= size.items() for phrase in sizes)
    if any(phrase.kind == "up" and phrase.get("axis") for phrase in phrases):
        # In "it is upside down, put -z up", the axis is the cure.
        phrases = [p for p in phrases if p.kind != "up" or p.get("axis")]
    is_movie = any(phrase.kind in ("turntable", "animate") for phrase in phrases)
    combined: list[Phrase] = []
    for phrase in phrases:
        if phrase.kind == "size" and is_one_size:
            phrase = replace(phrase, slots=size, kind="size" if phrase is sizes[0] else "filler")
        elif phrase.kind == "rotate" and is_movie and phrase.get("is_vague"):
            phrase = replace(phrase, kind="turntable", slots={})
        elif phrase.kind == "several" and _last(combined).kind == "rotate":
            phrase = _as_turn(phrase)
        elif (
            phrase.kind == "factor"
            and phrase["factor"] > 0
            and (last := _last(combined)).kind in ("zoom", "resize", "more")
        ):
            # "Closer, about 3x".
            is_out = last.kind == "zoom" and last.get("factor", 1) < 1
            factor = {"factor": phrase["factor"] ** (-1 if is_out else 1)}
            combined[combined.index(last)] = replace(last, slots=last.slots | factor)
            continue
        elif (
            phrase.kind == "reshape"
            and "ratio" in phrase.slots
            and size.keys() & {"width", "height"}
        ):
            phrase = replace(phrase, slots=phrase.slots | {"size": size})
        combined.append(phrase)
    return combined


def _last(phrases: list[Phrase]) -> Phrase:
    telling = (phrase for phrase in reversed(phrases) if phrase.kind not in ("and", "filler"))
    return next(telling, Phrase("", ""))


def _as_turn(phrase: Phrase) -> Phrase:
    """In "rotate 60 to the right and 15 up", the last words turn the camera too."""
    parts = dict(phrase["phrases"])
    if parts.keys() != {"shift", "values"}:
        return phrase
    angle = parts["shift"]["sign"] * parts["values"]["amounts"][0].number
    return replace(phrase, kind="rotate", slots={"elevation": angle})


def _in_order(found: list[Clause]) -> list[Clause]:
    """What is drawn over something comes after it, and an animation shows all the changes."""
    ordered: list[Clause] = []
    for clause in found:
        ordered.insert(len(ordered) - clause.is_base, clause)
    return sorted(ordered, key=lambda clause: clause.said("turntable", "animate"))


def _carry_out(reading: Reading, clause: Clause) -> None:
    draft, words = reading.draft, clause.words(reading.request)
    reading.begin(clause)
    if question := clause.take("question"):
        with draft.clause(words):
            for asked in question["clauses"]:
                read_derived(reading, own := asked.trial(), is_asked=True)
                answer(reading, own)
        return
    if _asks_for_no_change(clause):
        clause.taken += clause.phrases
    if _describes_undo(clause) and is_of_last_turn(reading, clause):
        clause.taken += clause.phrases
    elif _describes_undo(clause) or _is_contradicted(clause):
        spans = [*clause.phrases, *clause.commands]
        draft.skip(reading.request[min(p.start for p in spans) : max(p.end for p in spans)])
        return
    _obey(reading, [one for one in clause.commands if one.kind in _BEFORE_THE_CLAUSE])
    unused = len(draft.unused)
    with draft.clause(words):
        read_derived(reading, clause)
        read_measured(reading, clause)
        read_flow(reading, clause)
        features.read_pieces(reading, clause)
        route(reading, clause)
        features.remember_name(reading, clause)
        for run in _runs(clause, reading.request):
            draft.skip(run)
    for phrase in clause.all("beyond"):
        draft.skip("", f"I cannot {phrase['what']}.")
    if len(draft.unused) > unused and not draft.objections and (near := nearest(words)):
        examples = listing((f'"{example}"' for example in near), "or")
        draft.skip("", f"The nearest that I can do: {examples}.")
    _obey(reading, [one for one in clause.commands if one.kind not in _BEFORE_THE_CLAUSE])


def _obey(reading: Reading, phrases: list[Phrase]) -> None:
    for command in phrases:
        with reading.draft.clause(command.text):
            commands.obey(reading, named(reading, command))


def _asks_for_no_change(clause: Clause) -> bool:
    """As "leave y and z as they are" and "don't move the slice" do."""
    is_forbidden = clause.said("not") and clause.does in ("change", "move") and not clause.commands
    subjects = {
        "thing",
        "axes",
        "labels",
        "named",
        "attribute",
        "all",
        "rest",
        "annotation",
        "rank",
    }
    if clause.does == "keep" and clause.kinds == ["rest"]:
        return True
    is_bare = set(clause.kinds) <= subjects | {"unchanged", "not"}
    return is_bare and (clause.said("unchanged") or is_forbidden)


def _describes_undo(clause: Clause) -> bool:
    undo = next((one for one in clause.commands if one.kind in ("undo", "redo")), None)
    is_next = undo is not None and any(0 < p.start - undo.end < 3 for p in clause.phrases[:1])
    return is_next and bool(clause.left) and clause.phrases[0].kind != "verb"


def _is_contradicted(clause: Clause) -> bool:
    """Whether words beside a command turn it into something else: "don't zoom in", "reduce the
    rotation". Obeying the command alone would be wrong."""
    if clause.has("not") and not clause.said("annotation"):
        return True
    kinds = {command.kind for command in clause.commands} - {"topic"}
    if not (kinds and clause.verb) or clause.left or clause.borrows_verb:
        return False
    is_relative = bool(clause.verb.slots.keys() & {"sign", "factor"})
    is_of_camera = bool(kinds & {"zoom", "rotate"})
    return (clause.takes_away and not clause.said("it")) or (is_relative and is_of_camera)


def _runs(clause: Clause, request: str) -> list[str]:
    """The words that are left, neighbours together."""
    both = [clause, *filter(None, [clause.exception])]
    left = [phrase for one in both for phrase in one.left]
    ordered = sorted((phrase for one in both for phrase in one.phrases), key=lambda p: p.start)
    runs = [list(run) for is_left, run in groupby(ordered, lambda p: p in left) if is_left]
    return [request[run[0].start : run[-1].end] for run in runs]


def _see_through_outer_surfaces(reading: Reading) -> None:
    """Of nested isosurfaces asked for together, an opaque outer one would hide the rest."""
    nested = defaultdict(list)
    for layer in filter(reading.is_new, reading.scene.shown):
        block = reading.block_of(layer)
        if isinstance(layer, Isosurface) and block.flat_axis is None and not layer.on:
            # Signed data has a peak on each side of zero; a CT has air below it.
            is_ct = block.is_scan and block.summary.min < -900
            nested[layer.data, layer.value < 0 and not is_ct].append(layer)
    focus = reading.scene.focus
    for (_, is_negative), layers in nested.items():
        *outer, _ = sorted(layers, key=lambda layer: layer.value, reverse=is_negative)
        opaque = [one.id for one in outer if one.id in reading.unasked_opacity and one.opacity == 1]
        if opaque:
            reading.apply(actions.SetStyle(layers=tuple(opaque), opacity=_OUTER_OPACITY))
            reading.focus_on(focus)
