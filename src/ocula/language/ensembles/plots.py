"""Plots of a quantity for each run: its table is made, and the figure's interpreter draws it,
from the same words with the table's headings put in."""

import re
from functools import partial
from typing import Any

from ocula.actions.common import SwitchTo
from ocula.actions.ensembles import SelectRuns, SummarizeRuns
from ocula.analysis.ensembles.parameters import RUN_NUMBER
from ocula.analysis.ensembles.table import heading_of
from ocula.engine.draft import Unclear
from ocula.language.ensembles import criteria, members
from ocula.language.ensembles.clause import GAP, Clause, Step
from ocula.language.grammar import Phrase
from ocula.language.results import with_bars_placed
from ocula.state.ensemble import Quantity

Columns = dict[int, Quantity | str]
"""What phrases stand for, by their places: a quantity, or the column of the runs' names."""

_KINDS = re.compile(
    r"(?i)\b(?:scatter\w*|(?<!scale )(?<!color )(?<!colour )bars?|lines?|box ?plots?|violins?"
    r"|heat ?map|curve)\b"
)
_AS_TYPED = re.compile(
    r"(?i)\b(?:titled?|subtitle|caption|call(?:ed)? it|label(?:l?ed)? the . axis)\b"
)
_DROPPED = re.compile(
    rf"(?i)(?:\b(?:of|in|for|from|at|across|over|the|with|and) |, )*{GAP}(?:'s?)?"
)
_TIME = Quantity(parameter="time")


def is_plot(clause: Clause) -> bool:
    subjects = [one for one in clause.phrases if one.kind in ("quantity", "field")]
    if clause.has("multiples", "difference", "minus", "table") or clause.slot("view", "option"):
        return False
    if clause.has("histogram"):
        return any(one.kind == "quantity" and not _is_a_criterion(one, clause) for one in subjects)
    if clause.has("plot") or _KINDS.search(clause.text):
        return bool(subjects) or (clause.earlier is not None and _is_bare(clause))
    if clause.has("against", "trend", "change") and (subjects[1:] or clause.has("in_time")):
        return bool(subjects)
    is_shown = clause.has_all("show", "in_time") or clause.slot("is_leading", "in_time")
    return bool(
        is_shown and (clause.slot("statistic", "quantity") or clause.has_all("extreme", "field"))
    )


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
    if clause.has("field"):
        criteria.read_extremes_as_statistics(clause)
    given = members.ensemble(clause)
    columns: Columns = {
        one.start: Quantity(parameter="step") if clause.runs.series else "run"
        for one in clause.all("set")
        if (before := clause.beside(one, -1)) and before.kind == "against"
    }
    who = members.who(clause)
    sets = [one for one in clause.taken if one.kind in ("set", "them") and one.start not in columns]
    where = criteria.conditions(clause, sets[0].end) if sets else ()
    steps: list[Step] = [SelectRuns(runs=who, where=where, **given)] if where else []
    if where:
        who = None
    elif who is None and not clause.has("them") and not _follows_a_table(clause):
        who = "all"
    plot = _Plot(clause, columns | _columns(clause))
    quantities = [one for one in plot.axes if isinstance(one, Quantity)]
    summary = SummarizeRuns(runs=who, quantities=quantities, **given)
    return [*steps, summary, partial(plot.draw, summary)]


class _Plot:
    def __init__(self, clause: Clause, columns: Columns) -> None:
        self._clause, self._columns = clause, columns
        named = [one for _, one in sorted(columns.items())]
        statistics = [one for one in named if isinstance(one, Quantity) and one.statistic]
        implied = [] if statistics or named[1:] else _earlier(clause)
        has_x = named != statistics or clause.has("histogram", "against")
        self._added = _TIME if clause.has("in_time") else None if has_x else _usual_axis(clause)
        """The x axis, where the words give none."""
        self.axes: list[Quantity | str] = [*implied, *named, *filter(None, [self._added])]
        self._stacked = _listed(clause, columns)
        """The places of several statistics that share the y axis."""
        self._is_reworded = bool(
            implied or clause.has("trend", "change") or clause.slot("is_leading", "in_time")
        )
        for one in clause.all("unknown") if self._is_reworded else ():
            if not (one.text.lower().startswith("result") or _KINDS.match(clause.text, one.start)):
                raise Unclear(f'Did not understand "{one.text}".')

    def draw(self, summary: SummarizeRuns) -> None:
        """If the plot cannot be drawn, the table stands."""
        from ocula.actions.figure import PivotLonger
        from ocula.language import figure

        clause, draft = self._clause, self._clause.draft
        survey = summary.survey(clause.scene, draft.workspace)
        headings = {
            one: one
            if isinstance(one, str)
            else heading_of(summary.settle(one, survey), clause.runs)
            for one in self.axes
        }
        trial = draft.copy()
        trial.apply(SwitchTo(to="table"))
        if stacked := [headings[self._columns[start]] for start in self._stacked]:
            trial.apply(PivotLonger(columns=stacked, names_to="statistic", values_to="value"))
            headings |= {self._columns[start]: "value" for start in self._stacked}
        with trial.apart() as own:
            figure.interpret(with_bars_placed(self._words(headings)), own)
        if not trial.state.is_drawn:
            draft.skip(clause.text, " ".join(trial.objections))
        elif self._added and not _is_on_an_axis(headings[self._added], trial.state):
            draft.skip(clause.text, "That kind of plot cannot show them; try a line or bars.")
        else:
            draft.adopt(trial)

    def _words(self, headings: dict[Quantity | str, str]) -> str:
        clause, kind = self._clause, _KINDS.search(self._clause.text)
        *ys, x = (f"`{headings[one]}`" for one in self.axes)
        more = ", as a line" * (x in ("`time`", "`step`") and not kind)
        more += ", colored by `statistic`" * bool(self._stacked)
        if self._is_reworded:
            y = " and ".join(dict.fromkeys(ys))
            return f"{kind[0] if kind else ''} plot of {y} against {x}{more}"
        changes = {one.start: GAP for one in clause.taken}
        changes |= {start: f"`{headings[one]}`" for start, one in self._columns.items()}
        changes |= dict.fromkeys(self._stacked[1:], GAP)
        if self._added:
            changes[max(self._columns)] += f" against {x}"
        words = _DROPPED.sub("", clause.reworded(changes)).strip(" ?.")
        typed = _AS_TYPED.search(words)
        return (
            f"{words[: typed.start()].rstrip(', ')}{more}, {words[typed.start() :]}"
            if typed
            else words + more
        )


def _listed(clause: Clause, columns: Columns) -> list[int]:
    """The places of "the min, mean and max", where it has several."""
    listed: list[Phrase] = []
    for one in (
        one for one in clause.phrases if getattr(columns.get(one.start), "statistic", None)
    ):
        if not listed or clause.beside(one, -1, ("and", "comma")) is listed[-1]:
            listed.append(one)
    return [one.start for one in listed] if listed[1:] else []


def _is_on_an_axis(heading: str, figure: Any) -> bool:
    return any(layer.mapping.get(axis) == heading for layer in figure.layers for axis in "xy")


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
