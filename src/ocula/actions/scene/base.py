"""What the actions on a scene share: choosing data, choosing layers, and checking values."""

from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import ClassVar

from pydantic import Field, field_validator

from ocula import sources
from ocula.actions.base import Action
from ocula.analysis.block import Block
from ocula.analysis.climate.areas import is_mapped
from ocula.analysis.climate.crops import carried
from ocula.analysis.needs import Need, needs_of
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.sources import Description
from ocula.sources.addresses import is_url, remember
from ocula.state.base import State
from ocula.state.layers import Layer, Selection
from ocula.state.scene import Scene
from ocula.wording import listing, number, plural, span


class SceneAction(Action):
    applies_to: ClassVar[type[State]] = Scene

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return scene.data is not None


class OnData(SceneAction):
    """An action on one field. What is not given is as last chosen."""

    source: str | None = None
    """A path, a URL, or the name of a dataset in the same folder."""
    field: str | None = None
    component: int | None = Field(default=None, ge=0)
    time: int | None = None
    """A step, counted from 0; -1 is the last."""

    @field_validator("source")
    @classmethod
    def _public(cls, source: str | None) -> str | None:
        return remember(source) if source and is_url(source) else source

    def needs(self, scene: Scene, workspace: Workspace) -> list[Need]:
        return [Need(self.select(scene, workspace).stored)]

    def select(self, scene: Scene, workspace: Workspace) -> Selection:
        data = scene.data
        source = find_source(self.source, workspace) if self.source else scene.chosen.source
        if data is None or data.source != source:
            shown = (layer.data for layer in reversed(scene.layers) if layer.data.source == source)
            first = workspace.describe(scene, source).fields[0].name
            data = next(shown, Selection(source=source, field=first))
        if self.field is not None:
            data = with_field(data, self.field, scene, workspace)
        if self.component is not None:
            field = workspace.field(scene, data)
            if self.component >= field.components or field.components == 1:
                has = "no" if field.components == 1 else field.components
                raise Refusal(f"{field.name} has {has} components to choose from.")
            data = data.but(component=self.component)
        if self.time is not None:
            data = data.but(time=checked_step(self.time, scene, workspace, source))
        return data


class OnLayers(SceneAction):
    kinds: ClassVar[tuple[str, ...]] = ()
    """The kinds of layer that it can act on; any, when empty."""

    layers: tuple[int, ...] | None = None
    """Their ids. Without them, the fitting layers last spoken of."""

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return any(layer.kind in (cls.kinds or [layer.kind]) for layer in scene.layers)

    def needs(self, scene: Scene, workspace: Workspace) -> list[Need]:
        return needs_of(scene.layers)

    def targets(self, scene: Scene) -> list[Layer]:
        fitting = [layer for layer in scene.layers if layer.kind in (self.kinds or [layer.kind])]
        what = listing(self.kinds, "or") or "layer"
        if not fitting:
            raise Refusal(f"There is no {what} yet. {inventory(scene)}")
        if self.layers is None:
            visible = [layer for layer in fitting if layer.visible] or fitting
            return [layer for layer in fitting if layer.id in scene.focus] or visible[-1:]
        if not self.layers or set(self.layers) - {layer.id for layer in fitting}:
            raise Refusal(f"That can be done only to a {what} that is there. {inventory(scene)}")
        return [layer for layer in fitting if layer.id in self.layers]


def description_of(scene: Scene, workspace: Workspace) -> Description | None:
    return workspace.describe(scene, scene.data.source) if scene.data else None


def has_times(scene: Scene, workspace: Workspace) -> bool:
    return bool((found := description_of(scene, workspace)) and found.times[1:])


def has_vectors(scene: Scene, workspace: Workspace) -> bool:
    found = description_of(scene, workspace)
    return bool(found and any(field.components > 1 for field in found.fields))


def has_labels(scene: Scene, workspace: Workspace) -> bool:
    return bool(scene.data and workspace.load(scene, scene.data).is_labels)


def inventory(scene: Scene) -> str:
    if not scene.layers:
        return 'The scene is empty; "show it" makes a first picture.'
    return f"The scene has {titles(scene.layers)}."


def titles(layers: Sequence[Layer], among: Scene | None = None) -> str:
    """With its field, where a layer of the scene has the same title and another field."""
    if len(layers) > 6:
        kinds = {layer.kind for layer in layers}
        return plural(len(layers), kinds.pop() if len(kinds) == 1 else "layer")
    numbered = ("" if layer.kind == "label" and not layer.name else "the " for layer in layers)
    others = among.layers if among else layers
    return listing(
        the + layer.title + f" of {layer.data.field}" * _has_namesake(layer, others)
        for the, layer in zip(numbered, layers, strict=True)
    )


def _has_namesake(layer: Layer, others: Sequence[Layer]) -> bool:
    return any(one.title == layer.title and one.data.field != layer.data.field for one in others)


def find_source(name: str, workspace: Workspace) -> str:
    if Path(name).is_absolute() or name.startswith("sample:") or is_url(name):
        return sources.address_of(name)
    found = workspace.collection.find(name)
    if len(found) != 1:
        names = (entry.name for entry in found or workspace.collection.datasets)
        problem = "Several datasets fit" if found else "No dataset fits"
        raise Refusal(f'{problem} "{name}". There are: {listing(names)}.')
    return str(found[0].path)


def with_field(data: Selection, name: str, scene: Scene, workspace: Workspace) -> Selection:
    """The crop is kept where the new field lies on the same grid."""
    description = workspace.describe(scene, data.source)
    fields = {field.name: field for field in description.fields}
    folded = {own.casefold(): field for own, field in fields.items()}
    field = fields.get(name) or folded.get(name.casefold())
    if field is None:
        near = [folded[own].name for own in get_close_matches(name.casefold(), folded)]
        known = listing(dict.fromkeys([*near, *fields]))
        raise Refusal(f"{description.name} has no field {name}; it has {known}.")
    old = fields[data.field].grid
    if is_mapped(old) and is_mapped(field.grid) and old.shape != field.grid.shape:
        return carried(data.but(field=field.name, component=None), old, field.grid)
    same = old and field.grid and old.shape == field.grid.shape
    return data.but(field=field.name, component=None, region=data.region if same else None)


def checked_step(step: int, scene: Scene, workspace: Workspace, source: str) -> int:
    description = workspace.describe(scene, source)
    count = len(description.times)
    if count == 1 and step not in (0, -1):
        raise Refusal(f"{description.name} has only one time step.")
    if not -count <= step < count:
        raise Refusal(f"There is no time step {step}; the steps run from 0 to {count - 1}.")
    return step % count


def require_values(block: Block, varied: bool = True) -> None:
    summary = block.summary
    if summary.empty:
        raise Refusal(
            f"Every value of {block.short_name} is missing here{judged_by(block)}, so there is "
            "nothing to draw."
        )
    if varied and summary.constant:
        raise Refusal(
            f"{block.short_name} is {number(summary.min)} everywhere{judged_by(block)}, so it has "
            "no structure."
        )


def judged_by(block: Block) -> str:
    return f", judging by {block.caveat}" if block.caveat else ""


def outside(what: str, block: Block) -> Refusal:
    values = span(block.summary.min, block.summary.max, block.field.units)
    return Refusal(
        f"{what} is outside the data: {block.short_name} runs from {values}{judged_by(block)}."
    )


def checked_isovalue(value: float, block: Block) -> float:
    require_values(block)
    if not block.summary.min <= value <= block.summary.max:
        raise outside(f"The isovalue {number(value)}", block)
    if value in (block.summary.min, block.summary.max):
        values = span(block.summary.min, block.summary.max, block.field.units)
        raise Refusal(f"Nothing lies beyond {number(value)}; choose a value within {values}.")
    return value


def checked_range(low: float | None, high: float | None, block: Block) -> tuple[float, float]:
    """An open end is the data's own; the ends may come in either order."""
    require_values(block, varied=False)
    least, most = block.summary.min, block.summary.max
    if low is not None and high is not None:
        low, high = sorted((low, high))
    if (low is not None and low > most) or (high is not None and high < least):
        raise outside("That range", block)
    return least if low is None else low, most if high is None else high
