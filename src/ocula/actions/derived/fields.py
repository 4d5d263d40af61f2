"""New fields from old: by a formula, in other units, or smoothed."""

from typing import Any, Literal

from pydantic import Field, PositiveFloat

from ocula.actions.base import Outcome
from ocula.actions.derived.defining import (
    defined,
    definitions,
    expanded,
    remarks,
    with_definitions,
)
from ocula.actions.derived.following import followed
from ocula.actions.scene.base import SceneAction, find_source, titles, with_field
from ocula.analysis.derived import units
from ocula.analysis.derived.fields import is_difference
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.derived import Axes, Convert, Formula, Other, Smooth, Units, terms_of
from ocula.state.scene import Scene
from ocula.state.selection import Selection


class DeriveField(SceneAction):
    """Compute a field from others: arithmetic, vorticity, a gradient, a mean over time. It is
    then used by its name, like any field; nothing is drawn."""

    examples = ("show the vorticity", "compute the gradient of the pressure")

    formula: Formula
    """A tree of field names, numbers, {"op": "/", "args": [a, b]} (+ - * / ^ sqrt log10 magnitude
    gradient curl divergence q_criterion…) and {"statistic": "mean", "of": a, "over": "time"}."""
    name: str | None = Field(default=None, min_length=1, max_length=100)
    """Without one, it is named for its formula."""
    source: str | None = None

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        source = find_source(self.source, workspace) if self.source else scene.chosen.source
        after, name = defined(scene, workspace, source, self.formula, self.name)
        data = Selection(source=source, field=name)
        own = workspace.field(after, data).units
        spelt = workspace.builder(scene, source).name(self.formula, definitions(scene, source))
        says = f"Defined {name}" + f" as {spelt}" * (self.name not in (None, spelt))
        says += f" ({own})" * bool(own and not name.endswith(own))
        terms = terms_of(definitions(after, source).get(name))
        others = {term.source for term in terms if isinstance(term, Other)}
        marks = {other: workspace.source(after, other).fingerprint() for other in others}
        says = " ".join([f"{says}.", *remarks(after, workspace, data)])
        return Outcome(after, says, fingerprints=marks)


class OnField(SceneAction):
    field: str | None = None
    """Without one, the field last chosen."""

    def chosen(self, scene: Scene, workspace: Workspace) -> Selection:
        return with_field(scene.chosen, self.field or scene.chosen.field, scene, workspace)


class ConvertUnits(OnField):
    """Show a field in other units. Its layers follow, with their isovalues and colour ranges."""

    examples = ("convert the temperature to Celsius",)

    units: Units
    given: Units = ""
    """What it is in now, where the file does not say."""

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        data = self._fitting(scene, workspace)
        old = workspace.field(scene, data)
        formula = Convert(of=data.field, units=self.units, given=self.given)
        after, name = defined(scene, workspace, data.source, formula)
        new = workspace.field(after, data.but(field=name))
        what = workspace.load(scene, data).short_name.removesuffix(f" in {old.units}")
        if name == data.field:
            return Outcome(scene, f"{what} is in {new.units} already.")
        own = self.given or old.units
        scale, offset, remark = units.conversion(own, new.units, is_difference(old))
        after, moved = followed(after, data, name, lambda at: float(f"{at * scale + offset:.12g}"))
        if offset:
            flat = {one.id: one.but(log_scale=False) for one in moved if one.log_scale}
            after = after.but(layers=tuple(flat.get(one.id, one) for one in after.layers))
            remark += " The colours are on a linear scale again." * bool(flat)
        says = f"Converted {what} from {own} to {new.units}" + f", for {titles(moved)}" * bool(
            moved
        )
        return Outcome(after, f"{says}. {remark.strip()}".strip())

    def _fitting(self, scene: Scene, workspace: Workspace) -> Selection:
        """Of an isosurface that is coloured by speed, "in knots" means the colours."""
        data = self.chosen(scene, workspace)
        drawn = [one for layer in scene.shown for one in (layer.coloring, layer.data)]
        for one in () if self.field or self.given else (data, *drawn):
            own = workspace.field(scene, one).units
            if own and units.are_alike(own, self.units):
                return one.stored
        return data


class SmoothField(OnField):
    """Smooth a field, in place of any smoothing of that kind before. Its layers follow."""

    examples = ("smooth it", "median filter 3")

    method: Literal["gaussian", "median", "mean", "none"] = "gaussian"
    """With "none", the layers show the field as it was."""
    size: PositiveFloat | None = None
    """A Gaussian's standard deviation, by default 1, or a box's width, by default 3."""
    units: Units = ""
    """Of the size, which is in voxels without any."""
    axes: Axes = "xyz"
    layers: tuple[int, ...] | None = None
    """Without any, all that show the field."""

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        data = self.chosen(scene, workspace)
        formula = expanded(data.field, scene, workspace, data.source)
        what = workspace.load(scene, data).short_name
        if self.method == "none" and formula == self._smoothed(formula):
            raise Refusal(f"{what} is not smoothed.")
        after, name = defined(scene, workspace, data.source, self._smoothed(formula))
        after, moved = followed(after, data, name, ids=self.layers)
        new = data.but(field=name)
        says = "Went back to" if self.method == "none" else "Chose"
        says += f" {workspace.load(after, new).short_name}" + f", for {titles(moved)}" * bool(moved)
        return Outcome(after, " ".join([f"{says}.", *remarks(after, workspace, new)[-1:]]))

    def _smoothed(self, formula: Formula) -> Formula:
        if isinstance(formula, Convert):
            return formula.but(of=self._smoothed(formula.of))
        if self.method == "none":
            return self._smoothed(formula.of) if isinstance(formula, Smooth) else formula
        of = (
            formula.of if isinstance(formula, Smooth) and formula.method == self.method else formula
        )
        size = self.size or (1 if self.method == "gaussian" else 3)
        return Smooth(of=of, method=self.method, size=size, units=self.units, axes=self.axes)


class NameField(OnField):
    """Give a derived field another name."""

    examples = ("compute the vorticity and call it spin",)

    name: str = Field(min_length=1, max_length=100)

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return bool(scene.data and definitions(scene, scene.data.source))

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        data = self.chosen(scene, workspace)
        known = definitions(scene, data.source)
        if data.field not in known:
            raise Refusal(f"{data.field} is the file's own name; only a derived field is renamed.")
        others = {one.name.casefold() for one in workspace.describe(scene, data.source).fields}
        if self.name.casefold() in others - {data.field.casefold()}:
            raise Refusal(f"There is a field called {self.name} already; choose another name.")

        def renamed(own: dict[str, Any]) -> dict[str, Any]:
            return {self.name if key == data.field else key: one for key, one in own.items()}

        after = with_definitions(scene, data.source, renamed(known))
        told = after.corrections[data.source]
        told = told.but(field_units=renamed(told.field_units))
        after = after.but(corrections=after.corrections | {data.source: told})
        return Outcome(followed(after, data, self.name)[0], f"{data.field} is now {self.name}.")
