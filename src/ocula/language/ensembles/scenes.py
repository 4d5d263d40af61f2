"""Clauses that name runs and leave the rest of their words to the scene's interpreter."""

import re
from functools import partial
from typing import Any

from ocula.actions.ensembles import OpenRun, ShowSmallMultiples
from ocula.actions.scene import ShowData
from ocula.engine.draft import Unclear
from ocula.language.ensembles import members
from ocula.language.ensembles.clause import GAP, Clause, Interpreter, Step
from ocula.state.scene import Scene

LAYERS = re.compile(
    r"\b(?:iso-?(?:surface|volume|contour)|contour|volume[ -]render|streamline|glyph|arrow)", re.I
)


def show(name: str | None, clause: Clause) -> None:
    """Without a name, the run that has just been chosen."""
    clause.draft.apply(OpenRun(run=name or members.chosen(clause)[0], over=clause.over))
    if not clause.scene.layers:
        clause.draft.apply(ShowData(stand_in=True))


def for_one(name: str, clause: Clause, rest_of: Interpreter) -> list[Step]:
    """As in "a slice of run 3"."""
    named = clause.taken
    if all(
        one in named or one.kind in ("show", "open", "filler", "ones") for one in clause.phrases
    ):
        return [partial(show, name, clause)]
    rest = clause.reworded({one.start: "" for one in named} | {named[0].start: GAP})
    rest = re.sub(
        rf"(?i)\b(?:of|in|for|from|at|on) (?:the )?{GAP}(?:'s)?|(?:the )?{GAP}'s", "", rest
    )
    rest = re.sub(rf"(?i)(?:the )?{GAP}", "it", re.sub(r"(?i)^(?:open|load)\b", "show", rest))
    return [OpenRun(run=name, over=clause.over), partial(rest_of, rest, clause.draft)]


def for_each(clause: Clause, given: dict[str, Any], rest_of: Interpreter) -> list[Step]:
    """As in "an isosurface at 40 for every run": one is drawn so, and the others like it."""
    if not clause.taken or clause.has_all("test", "quantity"):
        raise Unclear(f"Choose the {clause.runs.noun}s first, and then say how to draw them.")
    clause.take("multiples", "shared", "compare")
    rest = clause.reworded({one.start: GAP for one in clause.taken})
    rest = re.sub(rf"(?i)(?:\b(?:of|in|for|from|at|on|as|with|an?|the|and) |, )*{GAP}", "", rest)
    return [
        partial(_draw_one, rest, clause, given["runs"], rest_of),
        ShowSmallMultiples(view="scene", **given),
    ]


def _draw_one(words: str, clause: Clause, who: members.Who, rest_of: Interpreter) -> None:
    draft, runs, shown = clause.draft, clause.runs, clause.scene.data
    names = who if isinstance(who, tuple) else members.pool(clause, is_earlier=who is None)
    is_open = shown and shown.source in {runs.series, *(run.source for run in runs.members)}
    if names and not (is_open and isinstance(draft.state, Scene)):
        draft.apply(OpenRun(run=names[0], over=clause.over))
    rest_of(words, trial := draft.copy())
    if (trial.unused, trial.objections) != (draft.unused, draft.objections):
        raise Unclear(" ".join(trial.objections) or f'Did not understand "{trial.unused[-1]}".')
    draft.adopt(trial)
