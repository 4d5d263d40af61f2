"""Plots of a quantity for each run: its table is made, and the figure's interpreter draws it,
from the same words with the table's headings put in."""

import re
from collections.abc import Callable
from functools import partial

from ocula.actions.common import SwitchTo
from ocula.actions.ensembles import SelectRuns, SummarizeRuns
from ocula.analysis.ensembles.parameters import RUN_NUMBER
from ocula.analysis.ensembles.table import heading_of
from ocula.engine.draft import Unclear
from ocula.language.ensembles import criteria, members
from ocula.language.ensembles.clause import GAP, Clause, Step
from ocula.language.grammar import Phrase
from ocula.state.ensemble import Quantity

Columns = dict[int, Quantity | str]
"""What phrases stand for, by their places: a quantity, or the column of the runs' names."""

_KINDS = re.compile(r"(?i)\b(?:scatter\w*|bars?|lines?|box ?plots?|violins?|heat ?map|curve)\b")
_AS_TYPED = re.compile(
    r"(?i)\b(?:titled?|subtitle|caption|call(?:ed)? it|label(?:l?ed)? the . axis)\b"
)
_DROPPED = re.compile(
    rf"(?i)(?:\b(?:of|in|for|from|at|across|over|the|with|and) |, )*{GAP}(?:'s?)?"
)
_TIME = Quantity(parameter="time")


def is_plot(clause: Clause) -> bool:
    subjects = clause.all("quantity", "field")
    if clause.has("multiples", "difference", "minus", "table") or clause.slot("view", "option"):
        return False
    if clause.has("histogram"):
        return any(one.kind == "quantity" and not _is_a_criterion(one, clause) for one in subjects)
    if clause.has("plot") or _KINDS.search(clause.text):
        return bool(subjects) or (clause.earlier is not None and _is_bare(clause))
    if clause.has("against", "trend", "change") and (subjects[1:] or clause.has("in_time")):
        return bool(subjects)
    is_shown = clause.has("show") or clause.slot("is_leading", "in_time")
    return bool(is_shown and clause.has("in_time") and clause.slot("statistic", "quantity"))


def _is_a_criterion(one: Phrase, clause: Clause) -> bool:
    before, after = clause.beside(one, -1, ("set",)), clause.beside(one, 1)
    return bool(after and after.kind in ("test", "number")) or bool(
        before and before.kind == "extreme"
    )


def _is_bare(clause: Clause) -> bool:
    """As "plot that" and "plot them over time" are."""
    unknown = _KINDS.sub("", " ".join(one.text for one in clause.all("unknown")))
    kinds = {one.kind for one in clause.phrases} - {"plot", "show", "filler", "them", "in_time"}
    return kinds <= {"unknown"} and not re.sub(r"(?i)results?", "", unknown).strip()


def plan(clause: Clause) -> list[Step]:
    if typed := _AS_TYPED.search(clause.text):
        clause.phrases = [one for one in clause.phrases if one.start < typed.start()]
    if clause.has("in_time") and "time" not in clause.runs.parameters.columns:
        raise Unclear("These runs have no time to plot against; name one of their parameters.")
    given = members.ensemble(clause)
    columns: Columns = {
        one.start: Quantity(parameter="step") if clause.runs.series else "run"
        for one in clause.all("set")
        if (before := clause.beside(one, -1)) and before.kind == "against"
    }
    if clause.has("field"):
        criteria.read_extremes_as_statistics(clause)
    who = members.who(clause)
    sets = [one for one in clause.taken if one.kind in ("set", "them") and one.start not in columns]
    where = criteria.conditions(clause, sets[0].end) if sets else ()
    steps: list[Step] = [SelectRuns(runs=who, where=where, **given)] if where else []
    if where:
        who = None
    elif who is None and not clause.has("them") and not _follows_a_table(clause):
        who = "all"
    dropped = {one.start: GAP for one in clause.taken}
    columns |= _columns(clause)
    dropped |= {one.start: GAP for one in clause.taken if one.kind == "field"}
    named = [one for _, one in sorted(columns.items())]
    quantities = [one for one in named if isinstance(one, Quantity)]
    is_implied = not (quantities[1:] or any(one.statistic for one in quantities))
    axes = [*(_earlier(clause) if is_implied else ()), *named]
    is_whole = clause.has("histogram") or (
        axes[1:]
        and (clause.has("against") or not all(getattr(one, "statistic", None) for one in axes))
    )
    added = _TIME if clause.has("in_time") else None if is_whole else _usual_axis(clause)
    axes += filter(None, [added])
    summary = SummarizeRuns(
        runs=who, quantities=[one for one in axes if isinstance(one, Quantity)], **given
    )
    is_reworded = (
        is_implied or clause.has("trend", "change") or clause.slot("is_leading", "in_time")
    )
    if is_reworded:
        for one in clause.all("unknown"):
            if not re.fullmatch(r"(?i)results?", one.text) and not _KINDS.match(
                clause.text[one.start :]
            ):
                raise Unclear(f'Did not understand "{one.text}".')

    def words(headings: dict[Quantity | str, str]) -> str:
        if is_reworded:
            kind = _KINDS.search(clause.text)
            *ys, x = (headings[one] for one in axes)
            return f"{kind[0] if kind else ''} plot of {' and '.join(ys)} against {x}"
        changes = dropped | {start: headings[one] for start, one in columns.items()}
        own = _DROPPED.sub("", clause.reworded(changes)).strip(" ?.")
        return f"{own}, with {headings[added]} on the x axis" if added else own

    return [*steps, summary, partial(_draw, clause, summary, axes, words)]


def _follows_a_table(clause: Clause) -> bool:
    """If so, that table's runs are plotted. A series is plotted whole."""
    has_table = any(
        one["action"] in (SelectRuns.action, SummarizeRuns.action) for one in clause.done
    )
    is_in_time = clause.runs.series and clause.slot("parameter", "quantity")
    return has_table and not is_in_time and bool(clause.earlier and clause.earlier.chosen[1:])


def _columns(clause: Clause) -> Columns:
    """A field by itself stands for its mean."""
    columns: Columns = {}
    for one in clause.take("quantity"):
        columns[one.start] = criteria.quantity_of(one.slots, clause)
    for one in clause.take("field"):
        columns[one.start] = criteria.quantity_of(one.slots | {"statistic": "mean"}, clause)
    return columns


def _earlier(clause: Clause) -> list[Quantity]:
    known = [one for one in (clause.earlier.quantities if clause.earlier else ()) if one.statistic]
    if len(known) != 1:
        raise Unclear('Say which statistic to plot, as in "plot the peak against time".')
    return known


def _usual_axis(clause: Clause) -> Quantity | str:
    if clause.runs.series:
        return _TIME
    varied = [name for name in clause.runs.parameters.varied if name != RUN_NUMBER]
    return Quantity(parameter=varied[0]) if len(varied) == 1 and not clause.has("set") else "run"


def _draw(
    clause: Clause,
    summary: SummarizeRuns,
    axes: list[Quantity | str],
    worded: Callable[[dict[Quantity | str, str]], str],
) -> None:
    """If the plot cannot be drawn, the table stands."""
    from ocula.language import figure

    draft = clause.draft
    survey = summary.survey(clause.scene, draft.workspace)
    names = {
        one: one if isinstance(one, str) else heading_of(summary.settle(one, survey), clause.runs)
        for one in axes
    }
    words = worded({one: f"`{name}`" for one, name in names.items()})
    if names[axes[-1]] in ("time", "step") and not _KINDS.search(clause.text):
        words += ", as a line"
    trial = draft.copy()
    trial.apply(SwitchTo(to="table"))
    with trial.apart() as own:
        figure.interpret(words, own)
    if trial.state.is_drawn:
        draft.adopt(trial)
    else:
        draft.skip(clause.text, " ".join(trial.objections))
