"""The histograms of runs, over each other."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from pydantic import Field

from ocula.actions.base import Outcome
from ocula.actions.ensembles.base import OnRuns, choosing, reported, require_readable, scope
from ocula.actions.ensembles.captions import caption_of, extremes, label
from ocula.analysis.ensembles.jobs import Survey
from ocula.analysis.ensembles.measures import Histogram, Measure
from ocula.analysis.ensembles.runs import Run
from ocula.analysis.ensembles.table import field_name
from ocula.analysis.measuring.tables import write_table
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.render import ensembles as charts
from ocula.state.scene import Scene
from ocula.wording import plural, span

_MOST_IN_LEGEND = 10


class OverlayHistograms(OnRuns):
    """Draw the histograms of runs or time steps over each other, in the same bins."""

    words = ("runs", "histograms", "distributions", "compare", "overlay")
    examples = ("compare the histograms of all runs",)

    bins: int | None = Field(default=None, gt=0, le=1000)
    low: float | None = None
    high: float | None = None
    log_scale: bool | None = None

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        survey = self.survey(scene, workspace)
        runs, (field, component) = survey.runs, self.values_of(survey)
        measured = survey.gather(Measure(), field, component, self.time).values()
        require_readable(survey)
        task = self._bins(*extremes(measured), runs.fields[field].dtype[0] in "iu")
        answers = survey.gather(task, field, component, self.time)
        require_readable(survey)
        counts = np.array([answer["counts"] for answer in answers.values()])
        totals = np.array([answer["count"] for answer in answers.values()])
        edges, is_log = np.linspace(task.low, task.high, task.bins + 1), self.log_scale
        if not counts.any():
            raise Refusal(f"No value is in that range; they run from {span(*extremes(measured))}.")
        if is_log is None:
            is_log = bool(counts.max() > 30 * np.median(counts[counts > 0]))
        is_share = bool(np.ptp(totals))
        says = (
            f"Overlaid the histograms of {field_name(runs, field, component)} for {scope(survey)}, "
            f"in {plural(task.bins, 'bin')} from {span(task.low, task.high)}"
            f"{', on a log scale' * is_log}."
        )
        says += " They differ in size, so each is drawn as shares of its own values." * is_share
        if any(answer["steps"] > 1 for answer in measured):
            says += " All the time steps of a run are taken together."
        names = [label(run, survey) for run in answers]
        shades = _shades(survey, [*answers]) if len(names) > _MOST_IN_LEGEND else None
        heights = counts / totals[:, None] if is_share else counts
        captions = caption_of(survey, field, component), "share of values" if is_share else "count"

        def write(folder: Path) -> Path:
            rows = [
                {"run": run.name, "low": float(low), "high": float(high), "count": int(count)}
                for run, own in zip(answers, counts, strict=True)
                for low, high, count in zip(edges, edges[1:], own, strict=False)
            ]
            path = write_table("histograms", rows, folder).with_suffix(".png")
            return charts.write_histograms(heights, edges, names, shades, captions, is_log, path)

        values = {"edges": edges.tolist(), "counts": counts.tolist()}
        after = choosing(scene, runs, [*answers])
        return reported(Outcome(after, says, (), values, {"histograms": write}), survey, [*answers])

    def _bins(self, least: float, most: float, is_whole: bool) -> Histogram:
        """Unless told otherwise, each bin holds equally many whole numbers."""
        low, high = (
            least if self.low is None else self.low,
            most if self.high is None else self.high,
        )
        low, high = sorted((low, high)) if None not in (self.low, self.high) else (low, high)
        if low > high:
            raise Refusal(f"No value is in that range; they run from {span(least, most)}.")
        if is_whole and not self.bins and (self.low, self.high) == (None, None):
            width = -(-(high - low + 1) // 64)
            bins = int(-(-(high - low + 1) // width))
            return Histogram(low - 0.5, low - 0.5 + bins * width, bins)
        room = 0.5 * max(abs(low), 1) * (low == high)
        return Histogram(low - room, high + room, self.bins or 64)


def _shades(survey: Survey, members: Sequence[Run]) -> tuple[str, list[float]]:
    """What tells many curves apart: the first parameter that they all have as a number."""
    parameters = survey.runs.parameters
    for name in ["time", "step"] if survey.runs.series else parameters.varied:
        cells = [parameters.of(run.name, name) for run in members]
        numbers = [cell for cell in cells if isinstance(cell, int | float)]
        if len(numbers) == len(cells) and len({*numbers}) > 1:
            return name, numbers
    return "place in the list", [*range(1, len(members) + 1)]
