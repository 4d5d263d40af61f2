"""Runs compared by eye: small multiples, and the difference of two."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import Field

from ocula.actions.base import Outcome
from ocula.actions.ensembles.base import OnRuns, choosing, reported, require_readable, scope
from ocula.actions.ensembles.captions import caption_of, extremes, label
from ocula.actions.scene.base import titles
from ocula.analysis.coloring import find_colormap
from ocula.analysis.ensembles.jobs import Survey
from ocula.analysis.ensembles.measures import Measure
from ocula.analysis.ensembles.runs import Run
from ocula.analysis.ensembles.sections import Difference, Section
from ocula.analysis.ensembles.table import field_name
from ocula.analysis.summary import summarize
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.render import ensembles as charts
from ocula.state.layers import AXES, Axis, Range, Selection
from ocula.state.scene import Scene
from ocula.wording import point, quantity, span

_MOST_PANELS = 256
_MOST_SCENES = 36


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
        caption = caption_of(survey, field, component)
        colors = _colors([*panels.values()], caption, self.colormap, self.color_range)
        name = field_name(survey.runs, field, component)
        what = _in_words(task, [*panels.values()], name)
        titled = {label(run, survey): panel for run, panel in panels.items()}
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
                    ends = self.color_range or layer.color_range or extremes(found.values())
                    colormap = find_colormap(self.colormap or layer.colormap)
                    layer = layer.but(color_range=ends, colormap=colormap)
                    caption = caption_of(survey, data.field, data.component)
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
            label(run, survey): scene.but(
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
        colors = _colors(panels[:2], caption_of(survey, field, component), None, None)
        names = label(first, survey), label(second, survey)
        write = partial(charts.write_difference, panels, names, colors, what)
        after = scene if scene.ensemble else choosing(scene, runs, survey.members)
        return reported(
            Outcome(after, says, (), found, {"difference": write}), survey, [first, second]
        )


def _step_in_words(step: int) -> str:
    return "its last time step" if step == -1 else f"time step {step}"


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
