"""Questions about the data. None of them changes the scene."""

from functools import partial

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
from ocula.actions.scene.parts import scope_of
from ocula.actions.scene.surfaces import find_labels
from ocula.analysis import about
from ocula.analysis.needs import Need
from ocula.analysis.statistics import histogram
from ocula.analysis.workspace import Workspace
from ocula.render import charts
from ocula.state.scene import Scene
from ocula.wording import listing, plural, span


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
            f"Drew the histogram of {block.short_name}{scope_of(block)} "
            f"in {plural(len(counts), 'bin')} "
            f"from {span(low, high, block.field.units)}{', with counts on a log scale' * is_log}."
        )
        values = {"min": low, "max": high, "count": int(counts.sum())}
        values |= {"counts": counts.tolist(), "edges": edges.tolist()}
        write = partial(charts.write_histogram, counts, edges, block.caption, is_log)
        return Outcome(scene, says, values=values, files={"histogram": write})
