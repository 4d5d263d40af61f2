"""Whose words these are, in a study that has both a scene and a table of results to plot."""

import re
from collections.abc import Callable
from contextlib import nullcontext
from functools import cache
from pathlib import Path

from ocula.actions.base import Action
from ocula.actions.common import SetTitle, SwitchTo
from ocula.engine.draft import Draft
from ocula.engine.switching import latest_table
from ocula.language.common import COMMON_ACTIONS, add_common_phrases, base_grammar
from ocula.language.grammar import Grammar
from ocula.language.lexicon import spoken_forms
from ocula.state.scene import Scene

Interpreter = Callable[[str, Draft], None]

_AND_THEN = r"(?:[.!]?$|(?:[,;.]? and(?: then)?|[,;.](?: then)?| then) (?P<rest>.+))"
_BACK = re.compile(
    r"(?i)^(?:(?:ok|okay|now|please|and|then|let's)\b,? )*"
    r"(?:(?:(?:go|switch|take me|get) )?back to|return to|switch to|(?P<show>show(?: me)?)"
    r"|bring back) (?:the |my |that )?(?:(?P<scene>volume|scene|3-?d(?: view| scene)?|data"
    rf"|rendering|scan)|plot|figure|graph|chart)(?P<again> again)?(?: please)?{_AND_THEN}"
)
_PLOTS = re.compile(
    r"(?i)\b(?:plot|graph|chart|histogram|distribution|scatter\w*|box ?plot"
    r"|violin|bar(?:s| ?plot))\b"
)
_RELATES = re.compile(
    r"(?i)\b(?:against|vs|versus|as a function of"
    r"|scatter\w*|box ?plot|bar (?:chart|plot|graph))\b"
)
_WHOLE = re.compile(
    r"(?i)^(?:now |please )*(?:plot|graph|chart) "
    r"(?:(?:th(?:e|at|is|ese|ose) )(?:table|results?|measurements)|that|those|them|these)\b"
)
_USUAL_PLOTS = {
    "histogram": "line plot of `count` against `low`",
    "histograms": "line plot of `count` against `low`, colored by `run`",
    "profile": "line plot of `value` against `position`",
    "radial_profile": "line plot of `mean` against `radius`",
    "track": "scatter plot of `y` against `x`, colored by `step`",
}
_MEASURED = re.compile(
    r"(?:min|max|mean|median|std|variance|sum|range|rms|percentile|count|fraction|volume|area)\b"
)
_THEN_PLOT = re.compile(
    r"(?is)(.+?)(?:[,;.?]? (?:and then|and|then)|[,;.?]) ((?:plot|graph|chart) .+)"
)
_OF_ANY_DATA = {
    "value",
    "values",
    "count",
    "low",
    "high",
    "position",
    "x",
    "y",
    "z",
    "time",
    "step",
}
_OF_A_SCENE = re.compile(
    r"(?i)\b(?:iso-?(?:surface|volume|value)s?|volume[ -]render\w*|slices?|streamlines?|camera|clip"
    r"|crop|turntable|animate|view from|3-?d"
    r"|(?:next|previous|last|first) (?:time ?)?step|(?:time ?)?step \d+|open)\b"
)


def own_words(request: str, draft: Draft) -> None:
    """Words for the interpreter of whichever state the draft has."""
    with draft.apart() if draft.steps or has_both(draft) else nullcontext(draft) as own:
        if isinstance(own.state, Scene):
            from ocula.language import scene

            scene.interpret(request, own)
        else:
            from ocula.language import figure

            figure.interpret(request, own)


def has_both(draft: Draft) -> bool:
    return len(draft.timeline.stretch) < len(draft.timeline.states)


def travel(request: str) -> tuple[Action, str] | None:
    """The undo or redo that a request starts with, and the rest. It may end in the other kind of
    state, so neither interpreter can carry it out."""
    parts = re.fullmatch(rf"(?s)(.*?){_AND_THEN}", request.strip())
    if not (parts and re.search(r"(?i)undo|redo|revert|back|scratch|cancel|mind|ctrl", parts[1])):
        return None
    phrases = [one for one in _travels().parse(parts[1]) if one.kind != "filler"]
    if len(phrases) != 1 or phrases[0].kind not in ("undo", "redo"):
        return None
    return COMMON_ACTIONS[phrases[0].kind](**phrases[0].slots), parts["rest"] or ""


@cache
def _travels() -> Grammar:
    add_common_phrases(grammar := base_grammar())
    return grammar


def interpret(request: str, draft: Draft, own: Interpreter) -> None:
    """`own` interprets words for whichever state the draft has."""
    is_scene = isinstance(draft.state, Scene)
    if (back := _BACK.match(request.strip())) and _goes_back(back, is_scene):
        with draft.clause(request.strip()):
            draft.apply(SwitchTo(to="scene" if back["scene"] else "figure"))
            if back["rest"]:
                own(back["rest"], draft)
    elif (
        is_scene and (both := _THEN_PLOT.fullmatch(request)) and _gives_a_table(both[1], draft, own)
    ):
        interpret(both[2], draft, own)
    elif is_scene:
        if not (_is_for_the_table(request, draft) and plotted(request, draft, own)):
            own(request, draft)
    else:
        _from_the_figure(request, draft, own)


def _goes_back(found: re.Match[str], is_scene: bool) -> bool:
    return is_scene != bool(found["scene"]) and not (
        is_scene and found["show"] and not found["again"]
    )


def _gives_a_table(words: str, draft: Draft, own: Interpreter) -> bool:
    """If so, they are carried out."""
    own(words, trial := draft.copy())
    roles = (role for outcome in trial.outcomes[len(draft.outcomes) :] for role in outcome.files)
    if has_table := any(role.endswith("table") for role in roles):
        draft.adopt(trial)
    return has_table


def _is_for_the_table(request: str, draft: Draft) -> bool:
    if not (_PLOTS.search(request) or _RELATES.search(request)):
        return False
    if not (draft.workspace.result or any(outcome.files for outcome in draft.outcomes)):
        return False
    from ocula.language.scene.climate.claims import is_of_a_place

    if is_of_a_place(request, draft):
        return False
    if _WHOLE.match(request) or _RELATES.search(request) or not draft.workspace.result:
        return True
    # "The histogram of the volume" is of the scene's data, and "of the volumes" of a column.
    said = re.sub(r"(?i)\bthe volume\b", "", request).casefold()
    columns = {
        column.name.casefold()
        for column in draft.workspace.table(str(draft.workspace.result)).columns
    }
    names = {re.sub(r"[ _]?\(.*", "", name) for name in columns} - _OF_ANY_DATA
    names -= {draft.state.data.field.casefold()} if draft.state.data else set()
    forms = (form for name in names for form in (name, *spoken_forms(name)))
    return any(re.search(rf"\b{re.escape(form)}\b", said) for form in forms)


def with_bars_placed(words: str) -> str:
    """Bars of one number against another would be read as a bar for each of the two."""
    if not re.search(r"(?i)\bbars?\b", words):
        return words
    return re.sub(
        r"(?i) (?:against|vs\.?|versus|by) (`[^`]+`|time\b|step\b)",
        r", with \1 on the x axis,",
        words,
        count=1,
    )


def plotted(request: str, draft: Draft, own: Interpreter) -> bool:
    """Whether the latest table could be plotted as the words say; if not, nothing was done."""
    is_bare = not _WHOLE.sub("", request).strip(" .!")
    usual = is_bare and _usual_plot(draft)
    words = usual or with_bars_placed(_WHOLE.sub("plot this", request))
    is_done = _goes_through(words, draft, own, SwitchTo(to="table"), must_draw=True)
    if is_done and usual:
        _name_axes(draft)
    return is_done


def _name_axes(draft: Draft) -> None:
    """As in the chart that came with the table, whose columns have general names."""
    from PIL import Image

    from ocula.actions.figure import SetAxis

    if (chart := Path(draft.state.source).with_suffix(".png")).exists():
        with Image.open(chart) as image:
            titles = {axis: image.info.get(f"{axis} title") for axis in ("x", "y")}
        if all(titles.values()) and draft.state.intent.recipe.kind == "line":
            for axis, title in titles.items():
                draft.apply(SetAxis(axis=axis, title=title))
            draft.apply(SetTitle(text=""))


def _usual_plot(draft: Draft) -> str:
    """Of the latest table, whose columns alone do not say what it was made for."""
    if (table := latest_table(draft.outcomes, draft.workspace)) is None:
        return ""
    names = [column.name for column in draft.workspace.table(str(table)).columns]
    measured = [name for name in names if _MEASURED.match(name)]
    others = [name for name in names if name not in (*measured, "step", "time", "run", "name")]
    if table.stem == "objects" and measured:
        return f"histogram of `{measured[0]}`"
    if table.stem == "over_time":
        return (
            f"line plot of `{next(n for n in names if n not in ('step', 'time'))}` against `time`"
        )
    if table.stem == "run_statistics" and measured:
        x = "time" if "time" in names else [*others, names[0]][0]
        return f"{'line' if x == 'time' else 'scatter'} plot of `{measured[0]}` against `{x}`"
    return _USUAL_PLOTS.get(table.stem, "")


def _from_the_figure(request: str, draft: Draft, own: Interpreter) -> None:
    back = SwitchTo(to="scene")
    if _OF_A_SCENE.search(re.sub(r"[\"“].*", "", request)) and _goes_through(
        request, draft, own, back
    ):
        return
    trial = draft.copy()
    own(request, trial)
    if trial.status != "done" and (trial.state == draft.state or draft.state.picture):
        # A question that the figure cannot answer may be one for the scene; an order may not,
        # unless it follows a panel that is a picture.
        is_question = re.match(r"(?i)(?:what|how|where|which|measure|count|find|track)\b", request)
        if (is_question or draft.state.picture) and _goes_through(request, draft, own, back):
            return
    draft.adopt(trial)


def _goes_through(
    request: str, draft: Draft, own: Interpreter, switch: SwitchTo, must_draw: bool = False
) -> bool:
    trial = draft.copy()
    with trial.clause(request):
        trial.apply(switch)
        own(request, trial)
    is_whole = (trial.unused, trial.objections) == (draft.unused, draft.objections)
    if is_done := is_whole and (trial.state.is_drawn or not must_draw):
        draft.adopt(trial)
    return is_done
