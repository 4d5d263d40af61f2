"""Questions that take a look: at the picture, or for a feature in other runs."""

from typing import Annotated, Any

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from ocula.actions.base import Action, Outcome
from ocula.actions.scene.base import SceneAction, has_times, inventory
from ocula.analysis.occurrence import Across, Run, enclosed, runs_of
from ocula.analysis.voxels import voxels_of
from ocula.analysis.workspace import Workspace
from ocula.errors import OculaError, Refusal, Undecided, Unsupported
from ocula.state.layers import Isosurface
from ocula.state.scene import Scene
from ocula.wording import listing, number, plural, quantity

_MOST_LOOKED_AT = 24


class DescribePicture(SceneAction):
    """Have a vision model say what the picture shows, or answer a question about it."""

    examples = ("can you see the nose?", "what does this picture show?")

    question: str | None = Field(default=None, max_length=500)
    thing: str | None = Field(default=None, max_length=100)
    """Where the question is whether this can be seen."""
    answer: Annotated[str | None, SkipJsonSchema()] = None
    """What the model said; filled in for the journal, and used by a replay."""

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        """A model that can see is shown the picture itself."""
        from ocula.models.vision import CAPTIONER

        is_blind = not (workspace.team and workspace.team.can_see())
        return bool(scene.shown) and is_blind and CAPTIONER.is_at_hand(workspace.settings)

    def settled(self, scene: Scene, workspace: Workspace) -> Action:
        if self.answer is not None or not isinstance(scene, Scene):
            return self
        if not scene.shown:
            raise Refusal(f"There is no picture to look at. {inventory(scene)}")
        from ocula.knowledge.features.looking import answer

        try:
            return self.but(answer=answer(self.question, self.thing, scene, workspace))
        except Unsupported as error:
            if self.question or self.thing:
                raise
            return self.but(answer=f"{inventory(scene)} {error}")

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        return Outcome(scene, self.answer or "")


class FindFeature(SceneAction):
    """Say in which runs of the folder, or at which time steps, a feature occurs."""

    examples = ("where does this feature occur across the runs?", "which runs show a plume?")

    name: str | None = Field(default=None, min_length=1, max_length=100)
    """Of an isosurface in the scene, or of a thing to know by sight. Without it, the isosurface
    last spoken of."""
    across: Across = "runs"
    seen: Annotated[dict[str, float | None] | None, SkipJsonSchema()] = None
    """The isovalue at which vision found it in each run that it looked at; for a replay."""

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        has_surface = any(isinstance(layer, Isosurface) for layer in scene.layers)
        return has_surface and bool(workspace.folder or has_times(scene, workspace))

    def settled(self, scene: Scene, workspace: Workspace) -> Action:
        """Vision is asked only about the runs that values cannot settle."""
        if self.seen is not None or not isinstance(scene, Scene):
            return self
        from ocula.knowledge.features.sighting import NO_VISION, has_vision, sight

        layer = self._layer(scene)
        name, can_look = layer.name if layer else self.name, has_vision(workspace)
        if not (layer or can_look):
            raise Unsupported(f'Nothing here is named "{name}". {_BY_VALUE} {NO_VISION}')
        runs, _ = runs_of(scene, workspace, layer.data if layer else scene.data, self.across)
        others = [run for run in runs.values() if not _is_like(run, layer, scene, workspace)]
        is_few = sum(len(run.steps) for run in others) <= _MOST_LOOKED_AT
        if not (layer or is_few):
            raise Refusal(f"At most {_MOST_LOOKED_AT} volumes are searched by sight. {_BY_VALUE}")
        seen: dict[str, float | None] = {}
        for run in others if can_look and is_few else ():
            try:
                found = [sight(name, scene, step, workspace) for step in run.steps] if name else []
            except OculaError:
                if run is others[-1] and not (layer or seen):
                    raise
                continue
            if any(found):
                seen[run.name] = next((one.value for one in found if one and one.is_sure), None)
        return self.but(seen=seen)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        layer, seen = self._layer(scene), self.seen or {}
        runs, unread = runs_of(scene, workspace, layer.data if layer else scene.data, self.across)
        alike = [run for run in runs.values() if _is_like(run, layer, scene, workspace)]
        says, values = _by_value(layer, alike, unread, scene, workspace) if layer else ([], {})
        sighted = {run: value for run, value in seen.items() if value is not None}
        name = layer.title if layer else self.name
        if sighted:
            where = listing(f"{run} (at {number(value)})" for run, value in sighted.items())
            says.append(f'A vision model recognises "{name}" in {where}.')
        elif not layer:
            raise Undecided(
                f'No vision model recognises "{name}" in any of {plural(len(runs), "run")}, which '
                f"does not prove it absent. {_BY_VALUE}",
                {},
            )
        if missed := [run for run in seen if run not in sighted]:
            says.append(f"Vision does not find it in {listing(missed)}, but can overlook a thing.")
        if left := [run for run in runs if run not in seen and runs[run] not in alike]:
            why = f"do not hold {layer.data.field} in the same units" if layer else "were not seen"
            says.append(f"Left out, as they {why}: {listing(left, most=6)}.")
        matching = {*values.get("volumes", ()), *sighted}
        values["runs"] = [run for run in runs if run in matching]
        warnings = [f"{run} was not searched. {why}" for run, why in unread.items()]
        return Outcome(scene, " ".join(says), warnings, values)

    def _layer(self, scene: Scene) -> Isosurface | None:
        surfaces = [layer for layer in reversed(scene.layers) if isinstance(layer, Isosurface)]
        surfaces.sort(key=lambda layer: (layer.id not in scene.focus, not layer.visible))
        if self.name:
            from ocula.knowledge.features.things import words_of

            words = words_of(self.name)
            return next((one for one in surfaces if words_of(one.title) == words), None)
        if not surfaces:
            raise Refusal(f"There is no isosurface for that to mean. {inventory(scene)}")
        return surfaces[0]


_BY_VALUE = 'To search by value, draw its isosurface and ask "which runs show this feature?"'


def _is_like(run: Run, layer: Isosurface | None, scene: Scene, workspace: Workspace) -> bool:
    """Whether the layer's isovalue means the same there."""
    if layer is None:
        return False
    own = workspace.field(scene, layer.data)
    is_named_alike = run.field.name.casefold() == own.name.casefold()
    is_same_kind = run.field.components == own.components
    return is_named_alike and is_same_kind and run.field.units in (own.units, "")


def _by_value(
    layer: Isosurface, runs: list[Run], unread: dict[str, str], scene: Scene, workspace: Workspace
) -> tuple[list[str], dict[str, Any]]:
    """A run with time steps counts at the step where the feature is largest."""
    own = workspace.load(scene, layer.data)
    is_below = own.flat_axis is None and layer.value < voxels_of(own).background
    volumes, rows, absent, is_coarse = {}, [], [], False
    for run in runs:
        sizes = {}
        try:
            for step in run.steps:
                block = workspace.load(scene, step)
                is_coarse |= bool(block.caveat)
                if found := enclosed(block, layer.value, is_below):
                    sizes[step.time] = found.size
        except OculaError as error:
            unread[run.name] = str(error)
            continue
        if not sizes:
            absent.append(run.name)
            continue
        time, volumes[run.name] = max(sizes.items(), key=lambda pair: pair[1])
        units = (block.length_units or "units") + ("³" if block.flat_axis is None else "²")
        when = f" at time step {time}" * (len(run.steps) > 1)
        rows.append(f"{run.name} ({quantity(volumes[run.name], units)}{when})")
    level = f"{'below' if is_below else 'above'} {quantity(layer.value, own.field.units)}"
    count = f"{len(rows)} of {len(rows) + len(absent)}"
    says = [f"Judging by value, not shape: {own.short_name} goes {level} in {count}"]
    says[0] += f", and the isosurface encloses this much: {listing(rows)}." if rows else "."
    says += [f"It does not in {listing(absent)}."] * bool(rows and absent)
    says += ["Large data was measured on a coarse level."] * is_coarse
    return says, {"value": layer.value, "volumes": volumes}
