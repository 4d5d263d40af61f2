"""The policy that needs no model: of the moves on offer, the one that the last looks make most
promising for the objective."""

from itertools import pairwise

import numpy as np

from ocula.analysis.standouts import beyond_chance
from ocula.explore.moves import (
    Census,
    ChooseDataset,
    CloseUp,
    Cloud,
    Feature,
    Isovolume,
    Pores,
    Sections,
    Survey,
)
from ocula.explore.moves.base import Move
from ocula.explore.moves.surveys import CHANCE_LEADS
from ocula.explore.notebook import Notebook
from ocula.explore.observation import Choice, Observation
from ocula.wording import number

Worth = tuple[float, str]
"""How promising a move is, and why. It is not made at 0 or less."""

_MOST_TIMES = 5
_DULL = 0.25
_AGREEING = 0.03


class BuiltIn:
    name = "the built-in policy"

    def choose(self, observation: Observation) -> Choice | None:
        weighed = [(*_worth(move, observation.notebook), move) for move in observation.moves]
        worth, why, move = max(weighed, key=lambda one: one[0], default=(0, "", None))
        return Choice(move, why) if move and worth > 0 else None

    def sum_up(self, observation: Observation) -> str:
        return ""


def _worth(move: Move, notebook: Notebook) -> Worth:
    is_general = notebook.wants("overview", "structure")
    match move:
        case ChooseDataset():
            return 100, "No dataset is open yet."
        case Survey(time=None):
            return 100, "A coarse look at all of it shows where to look closer."
        case Survey(time=int(time)):
            return _of_time(time, notebook)
        case CloseUp():
            return _of_close_up(move, notebook)
        case Feature():
            return 90, "The objective names it."
        case Pores():
            return _of_pores(move, notebook)
        case Census():
            return 70 * (is_general or notebook.wants("anomalies")), "The values are labels."
        case Isovolume():
            drawn = sum(one.finding.kind == "material" for one in notebook.found)
            return (62 - 12 * drawn) * is_general * (
                drawn < 4
            ), "The survey found a material there."
        case Sections():
            if (first := notebook.entries[-1].information) is not None and first < _DULL:
                return 75 * is_general, "The last picture showed little."
            return 45 * is_general, "The middle slices may have missed the structure."
        case Cloud():
            has_parts = bool(notebook.materials)
            return 30 * is_general * has_parts, "It shows how the materials lie within each other."
    return 0, ""


def _of_close_up(move: CloseUp, notebook: Notebook) -> Worth:
    lead = move.leads[0]
    score, samples = lead.standout.score, lead.look.values.size
    if lead.found:
        zoomed = sum(one.is_followed and one.found is not None for one in notebook.leads)
        is_sought = notebook.wants("anomalies") or not lead.found.is_only_prominent
        worth = max((72 if is_sought else 20) - 7 * zoomed, is_sought)
        why = f"It stands out, by {number(round(score, 1))} standard deviations."
        why = "It is among the most prominent things." if lead.found.is_only_prominent else why
        return worth, "Part of it was out of view." if lead.is_again else why
    if notebook.is_expected(lead) and score >= beyond_chance(samples, CHANCE_LEADS):
        return 20, "Something like it was found at another time."
    if score >= beyond_chance(samples, 0.3):
        return 25, "Noise seldom gives so strong a lead, and a finer read can tell."
    is_empty_handed = not any(one.sign for one in notebook.found)
    worth = 10 * (is_empty_handed and score >= beyond_chance(samples, 3 * CHANCE_LEADS))
    return worth, "Nothing has been found, and a small thing would be as faint as these."


def _of_time(time: int, notebook: Notebook) -> Worth:
    seen = sorted(notebook.overviews)
    is_asked = notebook.wants("time")
    if len(seen) >= _MOST_TIMES - (not is_asked) or notebook.objective.time is not None:
        return 0, ""
    worth = (80 if is_asked else 60 * notebook.wants("anomalies", "overview")) - 4 * len(seen)
    if not seen[0] < time < seen[-1]:
        return worth, "It is one end of the record."
    gaps = {pair: _difference(notebook, *pair) for pair in pairwise(seen) if pair[1] - pair[0] > 1}
    own = next(change for (early, late), change in gaps.items() if early < time < late)
    if own < max(gaps.values()):
        return worth - 2, "It lies between two that were seen."
    return worth - 1, "It lies in the gap over which the data changed most."


def _difference(notebook: Notebook, early: int, late: int) -> float:
    """Longer gaps hide more, even where their ends are alike."""
    first, second = (notebook.overviews[time].values for time in (early, late))
    if first.shape != second.shape:
        return late - early
    change = np.nan_to_num(np.subtract(second, first, dtype=float))
    return float(change.std() * (late - early))


def _of_pores(move: Pores, notebook: Notebook) -> Worth:
    if move.sample is None:
        return 85, "The objective asks about pores or grains."
    fine = [one.finding for one in notebook.found if one.finding.kind == "porosity"]
    shares = [one.measurements["porosity"] for one in fine if one.position]
    if len(shares) < 2:
        return 80, "The overview is too coarse for small pores."
    return 80 * bool(np.ptp(shares) > _AGREEING), "The samples so far disagree."
