"""Questions about the data. None of them changes the scene."""

from functools import partial
from typing import Any, Literal

import numpy as np
from pydantic import Field

from ocula.actions.base import Outcome
from ocula.actions.scene.base import (
    OnData,
    SceneAction,
    checked_range,
    has_labels,
    inventory,
    require_values,
)
from ocula.actions.scene.surfaces import find_labels
from ocula.analysis import about
from ocula.analysis.block import Block
from ocula.analysis.needs import Need
from ocula.analysis.statistics import Statistics, histogram, position_of, profile, statistics
from ocula.analysis.viewpoint import vector
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.render import charts
from ocula.state.layers import AXES, Axis, Vector
from ocula.state.scene import Scene
from ocula.wording import listing, plural, point, quantity, span

Measure = Literal["min", "max", "mean", "median", "std", "sum", "count", "volume", "fraction"]
_MEASURES = {
    "min": "minimum", "max": "maximum", "mean": "mean", "median": "median",
    "std": "standard deviation", "sum": "sum",
}  # fmt: skip


class ListDatasets(SceneAction):
    """List and count the datasets in the folder."""

    examples = ("how many datasets do I have?",)

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return workspace.folder is not None

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        facts, says = about.collection(workspace.collection)
        names = [dataset["name"] for dataset in facts["datasets"]]
        return Outcome(scene, says, values={"count": len(names), "datasets": names})


class Describe(OnData):
    """Say what a dataset holds: its size, spacing, fields and times, and what a README says."""

    words = ("describe", "info", "information", "metadata", "overview", "details", "header")
    examples = ("tell me about engine.vti",)

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return True

    def needs(self, scene: Scene, workspace: Workspace) -> list[Need]:
        return []

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        if scene.data is None and self.source is None:
            return ListDatasets().apply(scene, workspace)
        facts, says = about.dataset(scene, workspace, self.select(scene, workspace))
        return Outcome(scene, says, values=facts)


class ListLabels(OnData):
    """List and count the labels of a label volume."""

    examples = ("how many labels are there?",)

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return has_labels(scene, workspace)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        block = workspace.load(scene, self.select(scene, workspace))
        find_labels((), block)
        names = block.field.labels
        named = [f"{names[value]} ({value})" for value in block.labels if value in names]
        others = [str(value) for value in block.labels if value not in names]
        says = (
            f"There are {plural(len(block.labels), 'label')}: {listing(named or others, most=60)}"
        )
        says += f"; and, with no name, {listing(others)}." if named and others else "."
        return Outcome(scene, says, values={"count": len(block.labels), "labels": [*block.labels]})


class ListLayers(SceneAction):
    """Say which layers the scene has."""

    examples = ("which layers are there?",)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        rows = [
            f"{place}. {layer.title}{' (hidden)' * (not layer.visible)}"
            for place, layer in enumerate(scene.layers, start=1)
        ]
        return Outcome(scene, "\n".join(rows) or inventory(scene), values={"count": len(rows)})


class GetStatistics(OnData):
    """Measure a field: all of it, a range of its values, or some labels."""

    words = ("statistics", "stats", "summary statistics", "summary stats")
    examples = ("what is the mean?", "how many voxels are above 1150?")

    measures: tuple[Measure, ...] = ("min", "max", "mean", "median", "std")
    """Those to put into words; `values` has them all."""
    low: float | None = None
    high: float | None = None
    strict: bool = False
    """Leave out values equal to `low` and `high`."""
    labels: tuple[int | str, ...] | None = None

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        block = workspace.load(scene, self.select(scene, workspace))
        require_values(block, varied=False)
        labels = find_labels(self.labels, block) if self.labels else None
        is_part = bool(labels) or (self.low, self.high) != (None, None)
        found = statistics(block, partial(self._chosen, block, labels) if is_part else None)
        subject = self._subject(block, labels)
        if found is None:
            whole = span(block.summary.min, block.summary.max, block.field.units)
            if not {"count", "volume", "fraction"} >= set(self.measures):
                raise Refusal(f"There is no {subject}; the values run from {whole}.")
            nothing = {"count": 0, "volume": 0.0, "fraction": 0.0}
            return Outcome(scene, f"There is no {subject}; it runs from {whole}.", values=nothing)
        everything = statistics(block) if is_part and found.is_weighted else None
        known = block.values.size - block.summary.missing
        values: dict[str, Any] = {name: getattr(found, name) for name in (*_MEASURES, "count")}
        values |= {
            "area" if block.flat_axis is not None else "volume": found.size,
            "fraction": found.size / everything.size if everything else found.count / known,
            "unweighted_mean": found.unweighted_mean,
            "missing": block.summary.missing,
            "min_position": vector(position_of(block, found.argmin)),
            "max_position": vector(position_of(block, found.argmax)),
        }
        if block.read and block.read.is_coarse and block.grid and block.extent:
            # Each coarse sample stands for several voxels.
            each = block.extent.samples / block.grid.samples
            values |= {"count": round(found.count * each), "sum": found.sum * each}
        parts = [self._worded(name, values, found, block) for name in self.measures]
        says = f"For {subject}{_scope(block)}: {listing(parts)}."
        if found.is_weighted and {"mean", "median", "std", "fraction"} & set(self.measures):
            by = "area" if block.flat_axis is not None else "volume"
            plain = quantity(found.unweighted_mean, block.field.units)
            says += f" The cells differ in size, so each counts by its {by}"
            says += f"; the unweighted mean is {plain}." if "mean" in self.measures else "."
        if block.summary.missing and not block.selection.box:
            says += f" {plural(block.summary.missing, 'missing value')} left out."
        return Outcome(scene, says, values=values)

    def _chosen(self, block: Block, labels: list[int] | None, rows: slice) -> Any:
        values = block.values[rows]
        chosen = np.isin(values, labels) if labels else np.ones(values.shape, bool)
        if self.low is not None:
            chosen &= values > self.low if self.strict else values >= self.low
        if self.high is not None:
            chosen &= values < self.high if self.strict else values <= self.high
        return chosen

    def _subject(self, block: Block, labels: list[int] | None) -> str:
        names = (block.field.labels.get(value, f"label {value}") for value in labels or ())
        limits = (
            f"{sign}{'' if self.strict else '='} {quantity(limit, block.field.units)}"
            for sign, limit in ((">", self.low), ("<", self.high))
            if limit is not None
        )
        return f"{listing(names) or block.short_name} {' and '.join(limits)}".strip()

    def _worded(self, name: str, values: dict[str, Any], found: Statistics, block: Block) -> str:
        if name == "count":
            return plural(values[name], "voxel" if block.grid else block.field.location)
        if name == "fraction":
            return f"{100 * values[name]:.3g}% of the data"
        if name == "volume":
            kind, power = ("an area", "²") if block.flat_axis is not None else ("a volume", "³")
            return f"{kind} of {quantity(found.size, (block.length_units or 'units') + power)}"
        amount = f"{values[name]:.6g} {block.field.units}".rstrip()
        where = (
            f" at {point(values[f'{name}_position'])}"
            if self.measures == (name,) and name in ("min", "max")
            else ""
        )
        return f"the {_MEASURES[name]} is {amount}{where}"


def _scope(block: Block) -> str:
    data, is_series = block.selection, len(block.source.describe().times) > 1
    return f" at time step {data.time}" * is_series + " in the crop" * bool(data.region or data.box)


class GetHistogram(OnData):
    """Draw how often each value occurs."""

    words = ("histogram", "distribution", "hist")
    examples = ("histogram with 50 bins",)

    bins: int | None = Field(default=None, gt=0, le=10_000)
    low: float | None = None
    high: float | None = None
    log_scale: bool | None = None
    """Of the counts; without it, where one bin would dwarf the rest."""

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        block = workspace.load(scene, self.select(scene, workspace))
        require_values(block)
        low, high = checked_range(self.low, self.high, block)
        counts, edges = histogram(block, self.bins, low, high)
        is_log = self.log_scale
        if is_log is None:
            is_log = bool(counts.any() and counts.max() > 30 * np.median(counts[counts > 0]))
        says = (
            f"Drew the histogram of {block.short_name}{_scope(block)} "
            f"in {plural(len(counts), 'bin')} "
            f"from {span(low, high, block.field.units)}{', with counts on a log scale' * is_log}."
        )
        values = {"min": low, "max": high, "count": int(counts.sum())}
        values |= {"counts": counts.tolist(), "edges": edges.tolist()}
        write = partial(charts.write_histogram, counts, edges, block.caption, is_log)
        return Outcome(scene, says, values=values, files={"histogram": write})


class GetProfile(OnData):
    """Plot the values along a line: between two points, or along an axis."""

    words = ("profile", "line profile", "line plot", "plot over line", "line scan", "transect")
    examples = ("line profile along x", "profile from 0, 64, 46 to 127, 64, 46")

    axis: Axis | None = None
    through: tuple[float | None, float | None, float | None] = (None, None, None)
    """Where a line along an axis lies; the middle, where not given."""
    start: Vector | None = None
    end: Vector | None = None

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        block = workspace.load(scene, self.select(scene, workspace))
        start, end = self._ends(block)
        points, values = profile(block, start, end)
        if not np.isfinite(values).any() or (start == end).all():
            raise Refusal(
                f"No data lies on that line; the box is {' to '.join(map(point, block.bounds))}."
            )
        moving = np.flatnonzero(np.ptp(points, axis=0) > 1e-9 * block.diagonal)
        name, along = "distance", np.linalg.norm(points - start, axis=1)
        if len(moving) == 1:
            name, along = AXES[moving[0]], points[:, moving[0]]
        name += f" ({block.length_units})" * bool(block.length_units)
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        says = (
            f"Drew the profile of {block.short_name} from {point(start)} to {point(end)}; "
            f"along it the values run from {span(low, high, block.field.units)}."
        )
        answer = {"min": low, "max": high, "mean": float(np.nanmean(values))}
        write = partial(charts.write_profile, along, values, name, block.caption)
        return Outcome(scene, says, values=answer, files={"profile": write})

    def _ends(self, block: Block) -> Any:
        if self.start and self.end:
            return np.array([self.start, self.end])
        axis = AXES.index(self.axis or "x")
        middle = block.center
        if block.grid:
            middle = block.grid.to_world(np.array(block.grid.shape) // 2)
        through = [
            m if given is None else given for m, given in zip(middle, self.through, strict=True)
        ]
        ends = np.array([through, through], dtype=float)
        ends[:, axis] = block.bounds[:, axis]
        return ends
