"""One request, clause by clause. Every phrase is either carried out or owned up to."""

from collections import defaultdict
from dataclasses import replace
from itertools import groupby

from ocula.actions import scene as actions
from ocula.engine.draft import Draft, Unclear
from ocula.language.grammar import Phrase
from ocula.language.scene import asking, commands, layering, places, vocabulary
from ocula.language.scene.clauses import HEADS, Clause, clauses
from ocula.language.scene.reading import Reading, only_source
from ocula.language.scene.suggestions import nearest
from ocula.state.layers import Isosurface
from ocula.wording import listing

_OUTER_OPACITY = 0.3
_NEGATIVE = ("hide", "remove", "without")


def interpret(request: str, draft: Draft) -> None:
    reading, start = Reading(request, draft), draft.state
    phrases = vocabulary.parse(request, draft.state, draft.workspace)
    for clause in _in_order(_replacements(clauses(_combined(phrases)))):
        _carry_out(reading, clause)
    with draft.clause():
        _see_through_outer_surfaces(reading)
        is_travel = any(phrase.kind in ("undo", "redo", "reset") for phrase in phrases)
        had_layers = bool(start.layers) and start.sources == draft.state.sources
        if draft.state.data and not (is_travel or had_layers or draft.state.looks_like(start)):
            reading.require_layers()
    if draft.outcomes:
        for remark in (phrase for phrase in phrases if phrase.kind == "remark"):
            draft.note(f'Took "{remark.text}" as a remark.')
        for typed, read in (typo for phrase in phrases for typo in phrase.typos):
            draft.note(f'Read "{typed}" as "{read}".')
    elif not (draft.unused or draft.objections):
        draft.skip(request.strip(), "That asks for nothing that I can do.")


def _combined(phrases: list[Phrase]) -> list[Phrase]:
    """A width and a resolution make one size, and "spin it" is part of a turntable."""
    sizes = [phrase for phrase in phrases if phrase.kind == "size"]
    size = {name: value for phrase in sizes for name, value in phrase.slots.items()}
    is_movie = any(phrase.kind in ("turntable", "animate") for phrase in phrases)
    combined = []
    for phrase in phrases:
        if phrase.kind == "size" and len({p["unit"] for p in sizes if "unit" in p.slots}) < 2:
            phrase = replace(phrase, slots=size, kind="size" if phrase is sizes[0] else "filler")
        elif phrase.kind == "rotate" and is_movie and not any(map(str.isdigit, phrase.text)):
            phrase = (
                replace(phrase, kind="turntable", slots={}) if "azimuth" in phrase.slots else phrase
            )
        combined.append(phrase)
    return combined


def _replacements(found: list[Clause]) -> list[Clause]:
    """ "Replace the slice with a MIP" and "turn the slice into a MIP" remove one and add one."""
    for old, new in zip(found, found[1:], strict=False):
        is_turned = (
            old.does in ("change", "switch")
            and not new.joint
            and new.said("thing")
            and len(old.left) == 1
        )
        if (old.does == "replace" or is_turned) and old.verb and new.borrows_verb:
            if old.said("thing", "labels", "it", "named"):
                old.verb, new.verb = (
                    replace(old.verb, slots={"does": "remove"}),
                    replace(old.verb, slots={"does": "add"}),
                )
    return found


def _in_order(found: list[Clause]) -> list[Clause]:
    """What is drawn over something comes after it, and an animation shows all the changes."""
    ordered: list[Clause] = []
    for clause in found:
        ordered.insert(len(ordered) - clause.is_base, clause)
    return sorted(ordered, key=lambda clause: clause.said("turntable", "animate"))


def _carry_out(reading: Reading, clause: Clause) -> None:
    draft, words = reading.draft, clause.words(reading.request)
    if _asks_for_no_change(clause):
        clause.taken += clause.phrases
    is_negated = clause.peek("not") is not None and not clause.said("annotation")
    is_negated |= (
        clause.does in _NEGATIVE
        and not (clause.borrows_verb or clause.left)
        and bool(clause.commands)
        and not clause.said("it")
    )
    is_negated |= (
        any(c.kind in ("undo", "redo") for c in clause.commands)
        and clause.said("the")
        and not clause.verb
    )
    if is_negated:
        spans = [*clause.phrases, *clause.commands]
        draft.skip(reading.request[min(p.start for p in spans) : max(p.end for p in spans)])
        return
    is_first = [
        c for c in clause.commands if c.kind in ("undo", "redo", "reset", "spacing", "uncrop")
    ]
    for command in is_first:
        with draft.clause(command.text):
            commands.obey(reading, command)
    unused = len(draft.unused)
    with draft.clause(words):
        _dispatch(reading, clause)
        for run in _runs(clause, reading.request):
            draft.skip(run)
    if len(draft.unused) > unused and not draft.objections and (near := nearest(words)):
        draft.skip(
            "", "The nearest that I can do: " + listing((f'"{one}"' for one in near), "or") + "."
        )
    for command in (command for command in clause.commands if command not in is_first):
        with draft.clause(command.text):
            commands.obey(reading, command)


def _read_wholes(reading: Reading, clause: Clause) -> None:
    """In "volume render the tree" it is all the data; in "show the brain" it may be only a part."""
    is_of_all = clause.commands or clause.peek(
        "thing", "turntable", "animate", "clip", "crop", "describe", "annotation"
    )
    is_surface = any(
        p["kind"] in ("isosurface", "surface", "labels") for p in clause.all("thing")
    ) and not clause.peek("values")
    for whole in clause.take_all("whole"):
        if is_of_all and not (is_surface and whole.text.lower() == "brain"):
            reading.draft.note(f'Took "{whole.text}" to mean the whole dataset.')
        else:
            clause.phrases.append(
                replace(whole, kind="material", slots={"name": whole.text.lower()})
            )


def _dispatch(reading: Reading, clause: Clause) -> None:
    _read_wholes(reading, clause)
    if clause.peek("range", "values"):
        clause.take_all("qualifier")
    if (
        not clause.left
        and (clause.commands or clause.taken or not clause.said("verb"))
        and (reading.scene.layers or clause.does != "show")
    ):
        return
    if clause.commands and _trails(clause):
        return
    if clause.said("unknown") and _lacks_subject(clause):
        raise Unclear("")
    if clause.peek(*asking.QUESTIONS):
        asking.answer(reading, clause)
        return
    _open(reading, clause)
    if clause.peek("annotation") and not clause.peek("range"):
        commands.annotate(reading, clause)
    elif clause.peek("turntable", "animate", "throughout"):
        commands.animate(reading, clause)
    elif view := clause.take("plane_view"):
        _plane_view(reading, clause, view)
    elif _is_view(clause):
        reading.apply(actions.SetView(sides=(clause.take_all("part")[0]["side"],)))
    elif clause.peek("crop") or (
        clause.peek("extent") and not _is_clip(clause) and not clause.peek("numbered", "every")
    ):
        places.crop(reading, clause)
    elif _is_clip(clause):
        places.clip(reading, clause)
    elif cut := clause.take("cut"):
        clause.phrases.append(Phrase("thing", cut.text, {"kind": "slice"}, cut.start, cut.end))
        layering.carry_out(reading, clause)
    elif clause.left or not clause.said("dataset"):
        layering.carry_out(reading, clause)


def _asks_for_no_change(clause: Clause) -> bool:
    """ "Leave y and z as they are", "don't move the slice"."""
    is_kept = clause.said("unchanged") or (clause.said("not") and clause.does in ("change", "move"))
    subjects = {
        "unchanged",
        "not",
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
    return (
        is_kept
        and all(phrase.kind in subjects for phrase in clause.left)
        and not (clause.commands and clause.said("not"))
    )


def _trails(clause: Clause) -> bool:
    """Whether all that is left belongs to a command that did not take it, and not to a layer."""
    if any(command.kind == "title" for command in clause.commands):
        clause.taken += [p for p in clause.all("place", "part") if p.text.lower().endswith("top")]
    loose = {"shift", "values", "axes", "off", "place", "range", "resize", "more"}
    return (
        bool(clause.left)
        and clause.does not in ("move", "add")
        and {p.kind for p in clause.left} <= loose
        or not clause.left
        and bool(clause.taken)
    )


def _lacks_subject(clause: Clause) -> bool:
    """Whether the words that were not understood may be what the clause is about."""
    subjects = [
        p for p in clause.phrases if p.kind in HEADS | {"field"} and p not in clause.borrowed
    ]
    return (
        not subjects
        or clause.does in _NEGATIVE
        or all(p.kind in ("it", "all") for p in subjects)
        and len(clause.left) == len(clause.all("unknown", "all"))
    )


def _is_view(clause: Clause) -> bool:
    """ "Show me the back" turns it round; "show only the back" cuts the front away."""
    return [p.get("is_side") for p in clause.left] == [True] and clause.does in (
        "",
        "show",
        "move",
        "switch",
    )


def _is_clip(clause: Clause) -> bool:
    is_halved = any(
        p.text.lower().startswith("in ")
        and "axis" not in p.slots
        and "middle" not in p.text
        and "cent" not in p.text
        for p in clause.all("place")
    )
    is_cut = clause.peek("cut") and (clause.peek("off", "extent") or is_halved)
    is_taken_away = clause.peek("extent") and clause.does in _NEGATIVE
    return bool(
        clause.peek("clip", "part")
        or is_cut
        or is_taken_away
        or (is_halved and clause.said("it", "thing") and clause.does != "move")
    )


def _open(reading: Reading, clause: Clause) -> None:
    """A dataset that is named takes the open one's place, unless it is to be drawn with it."""
    dataset, scene = clause.peek("dataset"), reading.scene
    if dataset is None:
        reading.require_data()
        return
    source = only_source(dataset)
    is_beside = clause.does == "add" or clause.said("also", "over") or clause.does in _NEGATIVE
    is_beside = scene.data and (is_beside or any(map(reading.is_new, scene.layers)))
    if source not in scene.sources and not is_beside or clause.does == "open" and not is_beside:
        reading.apply(actions.OpenDataset(source=source))
    if reading.scene.sources == (source,) and (
        clause.does in ("open", "switch", "") or clause.left[1:]
    ):
        clause.take("dataset")


def _plane_view(reading: Reading, clause: Clause, view: Phrase) -> None:
    """A sagittal view is a slice, unless there is something solid to look at."""
    drawn = reading.scene.without(reading.scene.stand_ins).shown
    if all(layer.kind == "slice" for layer in drawn) or clause.left:
        clause.phrases += [replace(view, kind="axes", slots={"axes": (view["axis"],)})]
        clause.phrases += (
            [] if clause.said("thing") else [replace(view, kind="thing", slots={"kind": "slice"})]
        )
        layering.carry_out(reading, clause)
    else:
        sides = {"x": "right", "y": "front", "z": "top"}
        reading.apply(actions.SetView(sides=(sides[places.letter(view["axis"])],)))


def _runs(clause: Clause, request: str) -> list[str]:
    """The words that are left, neighbours together."""
    left = clause.left + (clause.exception.left if clause.exception else [])
    ordered = sorted(
        clause.phrases + (clause.exception.phrases if clause.exception else []),
        key=lambda p: p.start,
    )
    runs = [list(run) for is_left, run in groupby(ordered, lambda p: p in left) if is_left]
    return [request[run[0].start : run[-1].end] for run in runs]


def _see_through_outer_surfaces(reading: Reading) -> None:
    """Of nested isosurfaces that were asked for together, an opaque outer one would hide the rest."""
    nested = defaultdict(list)
    for layer in reading.scene.shown:
        if (
            isinstance(layer, Isosurface)
            and reading.is_new(layer)
            and reading.block_of(layer).flat_axis is None
        ):
            nested[layer.data, layer.value < 0 and not reading.block_of(layer).is_scan].append(
                layer
            )
    focus = reading.scene.focus
    for (_, is_negative), layers in nested.items():
        *outer, _ = sorted(layers, key=lambda layer: layer.value, reverse=is_negative)
        if clear := tuple(
            one.id for one in outer if one.id in reading.unasked_opacity and one.opacity == 1
        ):
            reading.apply(actions.SetStyle(layers=clear, opacity=_OUTER_OPACITY))
            reading.draft.state = reading.scene.but(focus=focus)
