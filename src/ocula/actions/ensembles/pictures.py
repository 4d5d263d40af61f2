"""Runs compared by eye: their histograms, small multiples, and the difference of two."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import Field

from ocula.actions.base import Outcome
from ocula.actions.ensembles.base import OnRuns, choosing, reported, require_readable, scope
from ocula.actions.scene.base import titles
from ocula.analysis.coloring import find_colormap
from ocula.analysis.ensembles.jobs import Survey
from ocula.analysis.ensembles.measures import Histogram, Measure
from ocula.analysis.ensembles.runs import Run
from ocula.analysis.ensembles.sections import Difference, Section
from ocula.analysis.ensembles.table import field_name
from ocula.analysis.measuring.tables import write_table
from ocula.analysis.summary import summarize
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.render import ensembles as charts
from ocula.state.layers import AXES, Axis, Range, Selection
from ocula.state.scene import Scene
from ocula.wording import plural, point, quantity, span

_MOST_PANELS = 256
_MOST_SCENES = 36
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
        task = self._bins(*_extremes(measured), runs.fields[field].dtype[0] in "iu")
        answers = survey.gather(task, field, component, self.time)
        require_readable(survey)
        counts = np.array([answer["counts"] for answer in answers.values()])
        totals = np.array([answer["count"] for answer in answers.values()])
        edges, is_log = np.linspace(task.low, task.high, task.bins + 1), self.log_scale
        if not counts.any():
            raise Refusal(f"No value is in that range; they run from {span(*_extremes(measured))}.")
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
        names = [_label(run, survey) for run in answers]
        shades = _shades(survey, [*answers]) if len(names) > _MOST_IN_LEGEND else None
        heights = counts / totals[:, None] if is_share else counts
        captions = _caption(survey, field, component), "share of values" if is_share else "count"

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


class ShowSmallMultiples(OnRuns):
    """Show runs or time steps side by side, on one colour scale."""

    words = ("runs", "small multiples", "side by side", "grid", "panels", "compare")
    examples = ("show all the runs side by side",)

    view: Literal["slice", "projection", "scene"] | None = None
    """Without one, the scene's layers if it has any."""
    axis: Axis | None = None
    index: int | None = Field(default=None, ge=0)
    colormap: str | None = None
    color_range: Range | None = None
    columns: int | None = Field(default=None, gt=0)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        survey = self.survey(scene, workspace)
        is_plain = not (self.axis or self.field or self.index is not None)
        is_scene = self.view == "scene" or (not self.view and is_plain and bool(scene.shown))
        if len(survey.members) > (most := _MOST_SCENES if is_scene else _MOST_PANELS):
            raise Refusal(
                f"That would be {len(survey.members):,} panels, and there can be {most}. Choose "
                f"some first{', or ask for slices' * is_scene}."
            )
        what, colors, write = (self._scenes if is_scene else self._sections)(survey)
        says = f"Drew {what} for {scope(survey)}"
        says += f" in {self.colormap}" * bool(self.colormap and colors)
        says += f", on one colour scale from {span(*colors.range)}." if colors else "."
        says += " That leaves out a few extreme values." * bool(colors and colors.is_robust)
        has_steps = not survey.runs.series and any(one.times[1:] for one in survey.runs.samples)
        if has_steps:
            says += f" Each is at {_step_in_words(self._step(scene if is_scene else None))}."
        values = {"color_range": list(colors.range)} if colors else {}
        after = choosing(scene, survey.runs, survey.readable)
        outcome = Outcome(after, says, (), values, {"small_multiples": write})
        return reported(outcome, survey, survey.readable)

    def _step(self, scene: Scene | None) -> int:
        return self.time if self.time is not None else scene.chosen.time if scene else -1

    def _sections(self, survey: Survey) -> tuple[str, charts.Colors | None, Callable[..., Path]]:
        field, component = self.values_of(survey)
        side = max(min(400, 2400 // int(np.ceil(len(survey.members) ** 0.5))), 64)
        axis = AXES.index(self.axis) if self.axis else None
        task = Section(axis, self.index, self.view == "projection", side)
        panels = survey.gather(task, field, component, self._step(None))
        require_readable(survey)
        caption = _caption(survey, field, component)
        colors = _colors([*panels.values()], caption, self.colormap, self.color_range)
        name = field_name(survey.runs, field, component)
        what = _in_words(task, [*panels.values()], name)
        titled = {_label(run, survey): panel for run, panel in panels.items()}
        return what, colors, partial(charts.write_panels, titled, colors, what, self.columns)

    def _scenes(self, survey: Survey) -> tuple[str, charts.Colors | None, Callable[..., Path]]:
        scene, runs = survey.scene, survey.runs
        sources = {runs.series} if runs.series else {run.source for run in runs.members}
        if not scene.shown or scene.chosen.source not in sources:
            raise Refusal(f"Draw one {runs.noun} first, and the others will be drawn like it.")
        layers, colors = [], None
        for layer in scene.shown:
            data = layer.coloring
            if data.source == scene.chosen.source:
                found = survey.gather(Measure(), data.field, data.component, self._step(scene))
                require_readable(survey)
                if layer.colormap:
                    ends = self.color_range or layer.color_range or _extremes(found.values())
                    colormap = find_colormap(self.colormap or layer.colormap)
                    layer = layer.but(color_range=ends, colormap=colormap)
                    caption = _caption(survey, data.field, data.component)
                    colors = colors or charts.Colors(
                        colormap, ends, caption, is_log=layer.log_scale
                    )
            layers.append(layer)

        def of(run: Run, data: Selection | None) -> Selection | None:
            if not data or data.source != scene.chosen.source:
                return data
            if runs.series and not run.has_own_file:
                return data.but(time=run.step)
            steps = len(survey.workspace.describe(scene, run.source).times)
            return data.but(source=run.source, time=0 if runs.series else self._step(scene) % steps)

        corrections = scene.corrections.copy()
        if runs.series in corrections:
            corrections |= dict.fromkeys(survey.fingerprints, corrections[runs.series])
        scenes = {
            _label(run, survey): scene.but(
                data=of(run, scene.data),
                layers=[
                    one.but(data=of(run, one.data), color_by=of(run, one.color_by))
                    for one in layers
                ],
                corrections=corrections,
                reads=(),
            )
            for run in survey.readable
        }
        if scene.reads:
            survey.caveats.add("a coarse look at each")
        what = f"{titles(layers)} of {field_name(runs, scene.chosen.field, scene.chosen.component)}"
        return (
            what,
            colors,
            partial(charts.write_scenes, scenes, colors, survey.workspace, self.columns),
        )


class ShowDifference(OnRuns):
    """Show and measure the second of two runs or time steps less the first."""

    words = ("runs", "difference", "minus", "subtract")
    examples = ("show the difference between the first and the last run",)

    axis: Axis | None = None
    index: int | None = Field(default=None, ge=0)
    """Of the slice that is shown; without one, that with the largest difference."""

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        survey = self.survey(scene, workspace)
        runs, (field, component) = survey.runs, self.values_of(survey)
        if len(survey.members) != 2:
            count = runs.counted(survey.members)
            raise Refusal(f"A difference is of two {runs.noun}s, not of {count}; name the two.")
        first, second = survey.members
        step = -1 if self.time is None else self.time
        section = Section(AXES.index(self.axis) if self.axis else None, self.index)
        task = Difference(survey.subject(first, field, component, step), section)
        pair = Survey(runs, [second], scene, workspace)
        found = pair.gather(task, field, component, step, is_kept=False).get(second)
        if found is None:
            raise Refusal(f"Cannot take {first.name} from {second.name}. {pair.problems[second]}")
        survey.fingerprints = pair.fingerprints | {first.source: found.pop("fingerprint")}
        survey.caveats |= {found.pop("caveat")} - {""}
        panels = found.pop("panels")
        name, units = field_name(runs, field, component), runs.fields[field].units
        what = _in_words(section, panels[:1], name)
        says = f"Took {runs.title(first)} from {runs.title(second)}"
        if not runs.series and any(one.times[1:] for one in runs.samples):
            says += f", at {_step_in_words(step)}"
        says += f"{' in the crop' * bool(survey.crop)}. "
        if found["changed"]:
            says += (
                f"The difference in {name} runs from {span(found['min'], found['max'], units)}, "
                f"with a mean of {quantity(found['mean'], units)} and an RMS of "
                f"{quantity(found['rms'], units)}; it is largest at {point(found['position'])}."
            )
        else:
            says += f"Their {name} is the same everywhere."
        says += f" Drew {what}."
        colors = _colors(panels[:2], _caption(survey, field, component), None, None)
        names = _label(first, survey), _label(second, survey)
        write = partial(charts.write_difference, panels, names, colors, what)
        after = scene if scene.ensemble else choosing(scene, runs, survey.members)
        return reported(
            Outcome(after, says, (), found, {"difference": write}), survey, [first, second]
        )


def _extremes(answers: Any) -> Range:
    return float(min(one["min"] for one in answers)), float(max(one["max"] for one in answers))


def _step_in_words(step: int) -> str:
    return "its last time step" if step == -1 else f"time step {step}"


def _label(run: Run, survey: Survey) -> str:
    return survey.runs.when(run) if survey.runs.series else run.name


def _caption(survey: Survey, field: str, component: int | None) -> str:
    units = survey.runs.fields[field].units
    return field_name(survey.runs, field, component) + f" ({units})" * bool(units)


def _shades(survey: Survey, members: Sequence[Run]) -> tuple[str, list[float]]:
    """What tells many curves apart: the first parameter that they all have as a number."""
    parameters = survey.runs.parameters
    for name in ["time", "step"] if survey.runs.series else parameters.varied:
        cells = [parameters.of(run.name, name) for run in members]
        numbers = [cell for cell in cells if isinstance(cell, int | float)]
        if len(numbers) == len(cells) and len({*numbers}) > 1:
            return name, numbers
    return "place in the list", [*range(1, len(members) + 1)]


def _colors(
    panels: list[dict[str, Any]], caption: str, colormap: str | None, given: Range | None
) -> charts.Colors:
    summary = summarize(np.concatenate([panel["image"].ravel() for panel in panels]))
    if summary.empty:
        raise Refusal("Every value in that slice is missing; choose another.")
    low, high = sorted(given) if given else summary.robust_range
    is_robust = not given and (low, high) != (summary.min, summary.max)
    is_signed = not given and min(-low, high) > 0.1 * max(-low, high)
    low, high = (-max(-low, high), max(-low, high)) if is_signed else (low, high)
    name = find_colormap(colormap or ("coolwarm" if is_signed else "viridis"))
    return charts.Colors(
        name, (low, high) if low < high else (low - 1, high + 1), caption, is_robust
    )


def _in_words(task: Section, panels: list[dict[str, Any]], name: str) -> str:
    axis, indices = AXES[panels[0]["axis"]], {panel["index"] for panel in panels}
    if indices == {-1}:
        return name if panels[0]["is_flat"] else f"a slice of {name} across {axis}"
    if task.is_projection:
        return f"the maximum of {name} along {axis}"
    which = f"{axis} slice {min(indices)}" if len(indices) == 1 else f"the middle {axis} slice"
    return f"{which} of {name}"
