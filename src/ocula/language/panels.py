"""Requests for a figure whose lettered panels are pictures of scenes as well as plots."""

import re
from collections.abc import Callable
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from ocula.actions.common import MakePanel, SetSize, SwitchTo
from ocula.engine.draft import Draft, Unclear
from ocula.engine.switching import latest_table, scene_of
from ocula.engine.timeline import Timeline
from ocula.language import results
from ocula.language.grammar import Phrase
from ocula.language.panel_words import PREFACE, Part, parts_of, trimmed
from ocula.sources import address_of
from ocula.sources.names import DATA_SUFFIXES, suffix_of
from ocula.sources.tables.samples import TABLE_SAMPLES
from ocula.state.scene import Scene

Interpreter = Callable[[str, Draft], None]

_CUE = re.compile(r"(?i)\bpanel\b|\([a-l]\)|\b(?:the|a new) figure\b")
_VERB = r"(?:(?:can you|could you|let's|i want|i'd like) )?(?:add|put|use|keep|make|place|insert)"
_VIEW = r"(?:3-?d )?(?:view|scene|render(?:ing)?|picture|image|volume|scan|map)|3-?d"
_SCENE = re.compile(rf"(?i)(?:th(?:e|is|at)|my) (?:current |same )?(?:{_VIEW})")
_THIS = re.compile(r"(?i)|it|th(?:is|at)(?: one| plot| chart| graph)?|the (?:plot|chart|graph)")
_CHART = re.compile(r"(?i)th(?:e|is|at) (?:histogram|profile)")
_CHARTED = ("get_histogram", "get_profile", "measure_over_time", "overlay_histograms")
_STUDY = re.compile(
    rf"(?i)(?:the (?:{_VIEW}|plot|figure) (?:of|from|in) )?(?:the )?study ([0-9a-f]{{4,8}})"
)
_FILE = re.compile(r"(?i)(?:\b(?:from|of|in) )?(sample:\w+|[\w~./-]+\.\w+)")
_KEEPS = re.compile(r"(?i)\b(?:same|add|also|too|over it|on top)\b")


def interpret(request: str, draft: Draft, rest_of: Interpreter) -> None:
    """A figure of plots alone is left to its own interpreter."""
    parts = list(parts_of(request)) if _CUE.search(request) else []
    marked = [part for part in parts if part.marker]
    is_mixed = scene_of(draft.state) or draft.state.pictures
    if _is_a_purpose(marked, draft) or any(map(_adds_a_mark, marked)):
        return rest_of(request, draft)
    if not marked or not (is_mixed or any(_is_foreign(part.words) for part in marked)):
        return rest_of(request, draft)
    is_of_plots = not (isinstance(draft.state, Scene) or draft.state.pictures)
    is_of_plots = is_of_plots and not any(_is_reference(part.words) for part in marked)
    if is_of_plots and (trial := _tried(draft, request, results.own_words)):
        return draft.adopt(trial)
    is_new = len(marked) > 1 and marked[0].text.lower().startswith("(a)")
    for at, part in enumerate(parts):
        if not part.marker and PREFACE.fullmatch(part.words):
            is_new = marked[0].marker is not None and marked[0].marker.get("letter") == "A"
        elif not part.marker:
            rest_of(part.words, draft)
        elif _carry_out(part, draft, rest_of, is_new):
            is_new = False
        else:
            for later in parts[at + 1 :]:
                draft.skip(later.text or later.words)
            break
    return None


def _is_a_purpose(marked: list[Part], draft: Draft) -> bool:
    """With no figure yet, "for panel B" only says what the picture is for."""
    if len(marked) != 1 or not marked[0].marker or not isinstance(draft.state, Scene):
        return False
    return marked[0].marker.text.lower().startswith("for panel") and not draft.host


def _adds_a_mark(part: Part) -> bool:
    """ "Add a scale bar to the figure" asks for no panel."""
    assert part.marker
    return not (re.search(r"(?i)panel|new|\(", part.marker.text) or _is_reference(part.words))


def _is_reference(words: str) -> bool:
    """To a picture or a plot that is there already, or to other data."""
    subject = _subject(words)
    known = (pattern.fullmatch(subject) for pattern in (_THIS, _SCENE, _CHART))
    return bool(subject and any(known)) or _is_foreign(words)


def _subject(words: str) -> str:
    return re.sub(rf"(?i)^{_VERB}\b ?", "", words)


def _dataset(words: str) -> re.Match[str] | None:
    """The name of a volume's file, or of a sample that is no table."""
    for found in _FILE.finditer(words):
        is_sample = found[1].startswith("sample:") and found[1][7:] not in TABLE_SAMPLES
        if is_sample or suffix_of(Path(found[1])) in DATA_SUFFIXES:
            return found
    return None


def _is_foreign(words: str) -> bool:
    return bool(_STUDY.fullmatch(_subject(words)) or _dataset(words))


def _carry_out(part: Part, draft: Draft, rest_of: Interpreter, is_new: bool) -> bool:
    assert part.marker
    marker, subject = part.marker, _subject(part.words)
    given = {"letter": marker.get("letter"), "replace": marker.get("replaces")}
    given |= {"new_figure": is_new or marker.get("new_figure")}
    place = {name: value for name, value in given.items() if value}
    is_this = _THIS.fullmatch(subject) and (subject or marker.kind == "after")
    with draft.clause(part.text):
        if study := _STUDY.fullmatch(subject):
            draft.apply(MakePanel(study=study[1], **place))
        elif _SCENE.fullmatch(subject) and scene_of(draft.state):
            _to_scene(draft)
            draft.apply(MakePanel(**place))
        elif _is_of_the_chart(subject, bool(is_this), draft):
            _plot_the_result(draft)
            draft.apply(MakePanel(**place))
        elif is_this and (subject or isinstance(draft.state, Scene)):
            draft.apply(MakePanel(**place))
        elif not (marker.get("adds") or place.keys() - {"letter"}) and _exists(marker, draft):
            _change(part, draft, rest_of)
        elif dataset := _dataset(subject):
            _add_dataset(subject, dataset, place, draft, rest_of)
        else:
            _add(subject, place, draft, rest_of)
        return True
    return False


def _is_of_the_chart(subject: str, is_this: bool, draft: Draft) -> bool:
    """A scene's histogram or profile, by its name or as what was last shown."""
    if not (isinstance(draft.state, Scene) and (is_this or _CHART.fullmatch(subject))):
        return False
    last = [*draft.last_actions, *(step.to_json() for step in draft.steps)][-1:]
    if is_this and not subject.lower().endswith(("plot", "chart", "graph")):
        return any(step["action"] in _CHARTED for step in last)
    table = latest_table(draft.outcomes, draft.workspace)
    return bool(table and (is_this or subject.lower().split()[-1] in table.stem))


def _plot_the_result(draft: Draft) -> None:
    if not results.plotted("plot that", draft, results.own_words):
        raise Unclear("That gives nothing to plot in a panel.")


def _figure(draft: Draft) -> Any:
    return draft.host if isinstance(draft.state, Scene) else draft.state


def _exists(marker: Phrase, draft: Draft) -> bool:
    figure = _figure(draft)
    return bool(figure) and marker.get("letter", "Z") in ascii_uppercase[: len(figure.panels)]


def _to_scene(draft: Draft) -> None:
    if not isinstance(draft.state, Scene):
        draft.apply(SwitchTo(to="scene"))


def _tried(draft: Draft, words: str, interpreter: Interpreter) -> Draft | None:
    """A copy of the draft in which the words were carried out whole."""
    interpreter(words, trial := draft.copy())
    is_whole = (trial.unused, trial.objections) == (draft.unused, draft.objections)
    return trial if is_whole and len(trial.steps) > len(draft.steps) else None


def _whole(draft: Draft, words: str, interpreter: Interpreter) -> Draft:
    interpreter(words, trial := draft.copy())
    if (trial.unused, trial.objections) != (draft.unused, draft.objections):
        raise Unclear(" ".join(trial.objections) or f'I did not follow "{words}".')
    return trial


def _change(part: Part, draft: Draft, rest_of: Interpreter) -> None:
    """Words for a panel that is there: the figure takes its title and place, the scene the rest."""
    assert part.marker
    letter = part.marker["letter"]
    if isinstance(draft.state, Scene):
        draft.apply(SwitchTo(to="figure"))
    panels = draft.state.panels
    scene = (
        panels[place].picture if (place := ascii_uppercase.index(letter)) < len(panels) else None
    )
    if scene is None:
        draft.adopt(_whole(draft, part.text, results.own_words))
    elif trial := _tried(draft, part.text, results.own_words):
        draft.adopt(trial)
    else:
        _add_apart(scene, part.words, {"letter": letter, "replace": True}, draft, rest_of)


def _add_dataset(
    words: str, dataset: re.Match[str], place: dict[str, Any], draft: Draft, rest_of: Interpreter
) -> None:
    from ocula.actions.scene import OpenDataset

    beside = (draft.workspace.folder or Path()) / dataset[1]
    source = address_of(str(beside) if beside.exists() else dataset[1])
    scene = OpenDataset(source=source).apply(Scene(), draft.workspace).state
    rest = trimmed(words.replace(dataset[0], "")) or "show it"
    _add_apart(scene, rest, place, draft, rest_of)


def _add_apart(
    scene: Any, words: str, place: dict[str, Any], draft: Draft, rest_of: Interpreter
) -> None:
    """A panel of a scene that is not the study's own."""
    apart = _whole(Draft(Timeline((scene,)), draft.workspace), words, rest_of)
    if not isinstance(apart.state, Scene) or apart.state.looks_like(scene):
        raise Unclear("That does not change the panel's picture.")
    for sentence in (*apart.notes, *(outcome.says for outcome in apart.outcomes)):
        draft.note(sentence)
    draft.apply(MakePanel(content=apart.state.model_dump(mode="json"), **place))
    _resize(draft, apart.steps)


def _add(words: str, place: dict[str, Any], draft: Draft, rest_of: Interpreter) -> None:
    """A new panel: a plot of a table that is at hand, or what the scene makes of the words."""
    figure, first = _figure(draft), len(draft.steps)
    is_next = figure and place in ({}, {"letter": ascii_uppercase[len(figure.panels)]})
    has_table = is_next and (_FILE.search(words) or not draft.workspace.result)
    if is_next and (has_table or not figure.pictures):
        trial = draft.copy()
        if isinstance(trial.state, Scene):
            trial.apply(SwitchTo(to="figure"))
        if plotted := _tried(trial, f"add a panel with {words}", results.own_words):
            return draft.adopt(plotted)
    if scene_of(draft.state) is None:
        draft.adopt(_whole(draft, f"add a panel with {words}", results.own_words))
        return None
    _to_scene(draft)
    draft.adopt(_alone(words, draft, rest_of) or _whole(draft, words, rest_of))
    made = [step.outcome for step in draft.steps[first:] if step.outcome]
    is_measured = isinstance(draft.state, Scene) and any(outcome.files for outcome in made)
    if is_measured:
        _plot_the_result(draft)
    sizes = draft.steps[first:]
    draft.apply(MakePanel(**place))
    _resize(draft, sizes)
    return None


def _alone(words: str, draft: Draft, rest_of: Interpreter) -> Draft | None:
    """Words that name layers ask for those alone; others, such as a side, go on from the scene."""
    from ocula.actions.scene import RemoveLayer

    if _KEEPS.search(words) or not draft.state.layers:
        return None
    cleared = draft.copy()
    cleared.apply(RemoveLayer(layers=tuple(layer.id for layer in draft.state.layers)))
    trial = _tried(cleared, words, rest_of)
    has_layers = trial and isinstance(trial.state, Scene) and trial.state.layers
    return trial if trial and has_layers and not trial.state.stand_ins else None


def _resize(draft: Draft, steps: list[Any]) -> None:
    """A size among a panel's words is the whole figure's."""
    for step in steps:
        if isinstance(step.action, SetSize):
            draft.apply(step.action)
