"""Requests for a figure whose lettered panels are pictures of scenes as well as plots."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from ocula.actions.common import MakePanel, SetSize, SwitchTo
from ocula.engine.draft import Draft, Unclear
from ocula.engine.switching import latest_table, scene_of
from ocula.engine.timeline import Timeline
from ocula.language import results
from ocula.language.common import base_grammar
from ocula.language.grammar import Grammar, Phrase
from ocula.sources import address_of
from ocula.sources.names import DATA_SUFFIXES, suffix_of
from ocula.sources.tables.samples import TABLE_SAMPLES
from ocula.state.scene import Scene

Interpreter = Callable[[str, Draft], None]

_CUE = re.compile(r"(?i)\bpanel\b|\([a-l]\)|\b(?:the|a new) figure\b")
_JOINTS = r"(?:[\s,;:.!=]|\b(?:and|then|also|now|please|thanks|ok|okay)\b)"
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
_PREFACE = re.compile(
    r"(?i)(?:(?:make|create|build|assemble|compose|draw|give me|i need|i want) )?an? "
    r"(?:new )?(?:\w+[ -]panel |multi-?panel |composite )?figure(?: for (?:the|my|our) paper)?"
    r"(?: with| of| showing)?"
)
_KEEPS = re.compile(r"(?i)\b(?:same|add|also|too|over it|on top)\b")


@dataclass(frozen=True)
class _Part:
    words: str
    marker: Phrase | None = None
    """None for words that are about no one panel."""
    text: str = ""


def interpret(request: str, draft: Draft, rest_of: Interpreter) -> None:
    """A figure of plots alone is left to its own interpreter."""
    parts = list(_parts(request)) if _CUE.search(request) else []
    marked = [part for part in parts if part.marker]
    is_mixed = scene_of(draft.state) or draft.state.pictures
    if _is_a_purpose(marked, draft):
        return rest_of(request, draft)
    if not marked or not (is_mixed or any(_is_foreign(part.words) for part in marked)):
        return rest_of(request, draft)
    is_new = len(marked) > 1 and marked[0].text.lower().startswith("(a)")
    for at, part in enumerate(parts):
        if not part.marker and _PREFACE.fullmatch(part.words):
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


def _is_a_purpose(marked: list[_Part], draft: Draft) -> bool:
    """With no figure yet, "for panel B" only says what the picture is for."""
    if len(marked) != 1 or not marked[0].marker or not isinstance(draft.state, Scene):
        return False
    return marked[0].marker.text.lower().startswith("for panel") and not draft.host


@cache
def _markers() -> Grammar:
    grammar = base_grammar()
    grammar.lexicon.update("letter", {one.lower(): one for one in ascii_uppercase[:12]})
    grammar.rule("named", "[the] [new] panel|subplot ['('] <letter:letter> [')']")
    grammar.rule(
        "named", "the <n:ordinal> panel", lambda n: {"letter": ascii_uppercase[n % 27 - 1]}
    )
    grammar.rule(
        "fresh", "(a [new] | another | the next | one more) panel [<letter:letter> &<link>]"
    )
    grammar.rule("fresh", "a panel <letter:letter>")
    grammar.rule("link", "with|of|showing|for|:|$")
    phrase = grammar.phrase
    phrase("after", "as <named>|<fresh> of a new figure | (as|in|to) a new figure", new_figure=True)
    phrase("after", "as <named>|<fresh> [(of|in|to) the figure]", adds=True)
    phrase("after", "(to|into) the figure [as <named>|<fresh>] | (in|into) <fresh>", adds=True)
    phrase("after", "(<named>|<fresh>) &($|,|;|.|and|then)", cost=1.1)
    phrase("after", "(in|into|on|of|for|from|to) <named> &($|,|;|.|and|then)", cost=1.05)
    phrase("before", "[add|make|start] <fresh> [<link>] | add <named> [<link>]", adds=True)
    phrase("before", "replace <named> with|by", replaces=True)
    phrase("before", "^ (in|on|for) <named>", cost=0.9)
    phrase("before", "[in|on|for] <named> [shows|is|with|showing | should show|be]", cost=1.15)
    phrase("before", "'(' <letter:letter> ')' !($|,|;|.)")
    return grammar


def _parts(request: str) -> Iterator[_Part]:
    """A panel is named before its words, or after them."""
    markers = [one for one in _markers().parse(request) if one.kind != "unknown"]
    if [one.text[0] for one in markers] == ["("]:
        return
    start = 0
    for marker, following in zip(markers, [*markers[1:], None], strict=False):
        leads = not _trimmed(request[start : marker.start]) and request[marker.end :][:1] == ","
        if marker.kind == "after" and not leads:
            before = re.split(r"(?i)(?:;|\.(?= )|\bthen\b)", request[start : marker.start])
            *others, words = [own for own in map(_trimmed, before) if own] or [""]
            if preface := _PREFACE.match(words):
                others, words = [*others, preface[0]], _trimmed(words[preface.end() :])
            yield from map(_Part, others)
            yield _Part(words, marker, f"{words} {marker.text}".strip())
            start = marker.end
            continue
        yield from map(_Part, filter(None, [_trimmed(request[start : marker.start])]))
        start = following.start if following else len(request)
        if following and following.kind == "after":
            joints = [*re.finditer(r"(?i)[,;.] | and ", request[marker.end : start])]
            start = marker.end + joints[-1].start() if joints else start
        text = _trimmed(request[marker.start : start])
        yield _Part(_trimmed(request[marker.end : start]), marker, text)
    yield from map(_Part, filter(None, [_trimmed(request[start:])]))


def _trimmed(text: str) -> str:
    return re.sub(rf"(?i)^{_JOINTS}+|{_JOINTS}+$", "", text)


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


def _carry_out(part: _Part, draft: Draft, rest_of: Interpreter, is_new: bool) -> bool:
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


def _change(part: _Part, draft: Draft, rest_of: Interpreter) -> None:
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
    rest = _trimmed(words.replace(dataset[0], "")) or "show it"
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
