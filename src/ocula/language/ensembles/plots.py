"""Plots of a quantity for each run: its table is made, and the figure's interpreter draws it."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from ocula.actions import ensembles as actions
from ocula.actions.base import Action
from ocula.actions.common import SwitchTo
from ocula.analysis.ensembles.parameters import RUN_NUMBER
from ocula.analysis.ensembles.table import heading_of
from ocula.engine.draft import Unclear
from ocula.language.ensembles import criteria, members
from ocula.language.ensembles.clause import Clause
from ocula.language.grammar import Phrase
from ocula.state.ensemble import Quantity

_KINDS = re.compile(
    r"(?i)\b(?:scatter\w*|bar|bars|line|lines|box ?plots?|violin|heat ?map|curve)\b"
)
_AS_TYPED = re.compile(
    r"(?i)\b(?:titled?|subtitle|caption|call(?:ed)? it|label(?:l?ed)? the . axis)\b"
)
_GAP = re.compile(r"(?i)(?:\b(?:of|in|for|from|at|across|over|the|with) )*\0(?:'s?)?")


def is_plot(clause: Clause) -> bool:
    subjects = clause.all("quantity", "field")
    if clause.has("multiples", "difference", "minus", "table") or clause.slot("view", "option"):
        return False
    if clause.has("histogram"):
        return any(one.kind == "quantity" and not _is_tested(one, clause) for one in subjects)
    has_statistic = any(one.get("statistic") for one in subjects)
    if clause.has("plot") or _KINDS.search(clause.text):
        return bool(subjects) or (clause.earlier is not None and _is_bare(clause))
    is_related = clause.has("against", "trend") and (len(subjects) > 1 or clause.has("in_time"))
    return is_related or (has_statistic and clause.has("in_time") and clause.has("show"))


def _is_tested(one: Phrase, clause: Clause) -> bool:
    before, after = clause.beside(one, -1, ("set",)), clause.beside(one, 1)
    return bool(
        (after and after.kind in ("test", "number")) or (before and before.kind == "extreme")
    )


def _is_bare(clause: Clause) -> bool:
    """ "Plot that", and "plot them over time"."""
    rest = _KINDS.sub("", " ".join(one.text for one in clause.all("unknown")))
    is_own = all(
        one.kind in ("plot", "filler", "them", "in_time", "unknown", "show")
        for one in clause.phrases
    )
    return is_own and not re.sub(r"(?i)results?", "", rest).strip()


def plan(clause: Clause) -> list[Action | Callable[[], None]]:
    if typed := _AS_TYPED.search(clause.text):
        clause.phrases = [one for one in clause.phrases if one.start < typed.start()]
    time = members.time_of_each(clause)
    given: dict[str, Any] = {"over": clause.over} | ({} if time is None else {"time": time})
    axis = [
        one for one in clause.all("set") if (b := clause.beside(one, -1)) and b.kind == "against"
    ]
    extremes = [
        clause.use(one)
        for one in clause.all("extreme")
        if not clause.has("set") or not one.get("count")
    ]
    who, sets = (
        members.who(clause),
        [one for one in clause.phrases if one.kind in ("set", "them") and one not in axis],
    )
    where = criteria.conditions(clause, sets[0].end) if sets else ()
    steps: list[Action | Callable[[], None]] = []
    if where:
        steps.append(actions.SelectRuns(runs=who, where=where, **given))
        who = None
    elif who is None and not clause.has("them") and clause.earlier:
        is_in_time = clause.runs.series and (
            clause.has("in_time") or clause.slot("parameter", "quantity")
        )
        who = (
            "all"
            if is_in_time or len(clause.earlier.chosen) < 2 or not _follows_a_table(clause)
            else None
        )
    dropped = {
        one.start: "\0" for one in clause.phrases if clause.is_taken(one) and one not in extremes
    }
    dropped |= {
        one.start: "\0"
        for one in clause.all("and", "comma")
        if where and one.start > sets[0].end and _joins(one, clause)
    }
    columns = _columns(clause, extremes)
    columns |= {
        one.start: Quantity(parameter="step") if clause.runs.series else "run" for one in axis
    }
    if clause.has("in_time") and "time" not in clause.runs.parameters.columns:
        raise Unclear("These runs have no time to plot against; name one of their parameters.")
    quantities = [one for one in columns.values() if isinstance(one, Quantity)]
    leading = (
        [] if any(one.statistic for one in quantities) or len(quantities) > 1 else _earlier(clause)
    )
    dropped |= {
        one.start: "" for one in extremes if (b := clause.beside(one, 1)) and b.kind == "field"
    }
    steps.append(actions.SummarizeRuns(runs=who, quantities=[*leading, *quantities], **given))
    return [*steps, partial(_draw, clause, leading, columns, dropped)]


def _follows_a_table(clause: Clause) -> bool:
    done = [step.to_json() for step in clause.draft.steps] or clause.draft.last_actions
    return any(
        step["action"] in (actions.SelectRuns.action, actions.SummarizeRuns.action) for step in done
    )


def _joins(one: Phrase, clause: Clause) -> bool:
    return all(
        other and clause.is_taken(other)
        for other in (clause.beside(one, -1), clause.beside(one, 1))
    )


def _earlier(clause: Clause) -> list[Quantity]:
    known = [one for one in (clause.earlier.quantities if clause.earlier else ()) if one.statistic]
    if len(known) != 1:
        raise Unclear('Say which statistic to plot, as in "plot the peak against time".')
    return known


def _columns(clause: Clause, extremes: list[Phrase]) -> dict[int, Quantity | str]:
    """What each phrase stands for, by its place."""
    columns: dict[int, Quantity | str] = {}
    for one in clause.take("quantity"):
        columns[one.start] = criteria.quantity_of(one.slots, clause)
    for one in (one for one in clause.phrases if one.kind == "field"):
        before = clause.beside(one, -1)
        if clause.is_taken(one):
            columns.setdefault(one.start, "")
            continue
        statistic = (
            ("min" if before["ascending"] else "max") if before and before in extremes else "mean"
        )
        columns[one.start] = criteria.quantity_of(one.slots | {"statistic": statistic}, clause)
    return columns


def _draw(
    clause: Clause,
    leading: list[Quantity],
    columns: dict[int, Quantity | str],
    dropped: dict[int, str],
) -> None:
    from ocula.language import figure

    draft, runs = clause.draft, clause.runs
    summary = next(step.action for step in reversed(draft.steps) if not step.is_planned)
    assert isinstance(summary, actions.SummarizeRuns)
    survey = summary.survey(clause.scene, draft.workspace)

    def named(one: Quantity | str) -> str:
        name = one if isinstance(one, str) else heading_of(summary.settle(one, survey), runs)
        return f"`{name}`" if name else "\0"

    changes = dropped | {
        start: named(one) for start, one in columns.items() if one or start not in dropped
    }
    changes |= {
        one.start: "against `time`" for one in clause.all("in_time") if "of" not in one.text
    }
    axes = [named(one) for one in (*leading, *columns.values()) if one]
    words = _GAP.sub("", clause.without(changes)).strip(" ?.")
    is_reworded = (
        leading or clause.has("trend") or any("of" in one.text for one in clause.all("in_time"))
    )
    axes += ["`time`"] * clause.has("in_time")
    is_related = clause.has("against", "in_time", "histogram", "trend") or any(
        isinstance(one, Quantity) and one.parameter for one in columns.values()
    )
    if not is_related or (len(axes) == 1 and not clause.has("histogram")):
        axes.append(f"`{_usual_axis(clause)}`")
        words += f" against {axes[-1]}"
    if is_reworded:
        kind = _KINDS.search(clause.text)
        for one in clause.all("unknown") if not leading else ():
            raise Unclear(f'Did not understand "{one.text}".')
        words = (
            f"{kind[0] + ' ' if kind else ''}plot of {' and '.join(axes[:-1])} against {axes[-1]}"
        )
    if (
        axes[-1] in ("`time`", "`step`")
        and not _KINDS.search(words)
        and not clause.has("histogram")
    ):
        words += ", as a line"
    trial = draft.copy()
    trial.apply(SwitchTo(to="table"))
    figure.interpret(words, trial)
    if trial.state.is_drawn:
        draft.adopt(trial)
    else:
        draft.skip(clause.text, " ".join(trial.objections))


def _usual_axis(clause: Clause) -> str:
    if clause.runs.series:
        return "time"
    varied = [name for name in clause.runs.parameters.varied if name != RUN_NUMBER]
    return varied[0] if len(varied) == 1 and not clause.has("set") else "run"
