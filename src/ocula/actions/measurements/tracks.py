"""The path of one thing through the time steps."""

from dataclasses import replace
from functools import partial
from typing import Literal, Self

import numpy as np

from ocula.actions.base import Outcome
from ocula.actions.measurements.steps import OverSteps
from ocula.actions.scene.quantities import METRES, Numbers, Unit, Units, at_level
from ocula.analysis.measuring.components import objects
from ocula.analysis.measuring.distances import distances, is_globe
from ocula.analysis.measuring.parts import Part
from ocula.analysis.measuring.tables import flattened
from ocula.analysis.measuring.tracking import Follower, storm_eye
from ocula.analysis.statistics import position_of, probe
from ocula.analysis.viewpoint import vector
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.render.curves import write_track
from ocula.state.scene import Scene
from ocula.wording import listing, number, plural, point, quantity

_TOLD = 6


class TrackFeature(OverSteps):
    """Follow a piece, a label, an extreme or a storm's eye through time, and chart its path."""

    words = ("track", "path", "trajectory")
    examples = ("track the maximum",)

    follow: Literal["piece", "max", "min", "eye"] = "piece"
    unit: Unit | None = None

    @property
    def _wants_solid(self) -> bool:
        return self.follow == "piece"

    def settled(self, scene: Scene, workspace: Workspace) -> Self:
        if self.follow == "eye" and self.field is None and isinstance(scene, Scene):
            from ocula.knowledge.features.naming import data_for

            field = data_for("eye", scene, workspace, self.select(scene, workspace)).field
            return type(self)(**self.parameters | {"field": field}).settled(scene, workspace)
        return super().settled(scene, workspace)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        if self.pieces[1:] or (self.follow == "piece" and (self.labels or ())[1:]):
            raise Refusal('One thing is followed at a time: "track the largest piece".')
        rows, follower, label = [], Follower(*self.pieces), None
        for step, moving, row in self.frames(scene, workspace):
            part = replace(step.part(moving, workspace, must_exist=False), ranks=())
            units, label = Units.of(part.block, self.unit), label or self._label(part)
            rows.append(row | self._found(part, units, follower, label))
        what, block = self._what(part, scene, label), part.block
        if not (seen := [row for row in rows if "position" in row]):
            raise Refusal(f"I cannot find {what} at any of the {len(rows)} time steps.")
        path, on_globe = np.array([row["position"] for row in seen]), is_globe(block.grid)
        scale = units.to_distance(on_globe)
        gone = np.append(0, distances(path[1:], path[:-1], on_globe)).cumsum() * scale
        for row, distance in zip(seen, gone.tolist(), strict=True):
            row["distance"] = distance
        moved = float(distances(path[-1], path[0], on_globe)) * scale
        times = block.source.describe().times
        speed = float(gone[-1] / (abs(times[seen[-1]["step"]] - times[seen[0]["step"]]) or np.inf))
        length = "km" if on_globe and units.length not in METRES else units.length
        says = (
            f"Followed {what} through {plural(len(rows), 'time step')}: {_stops(seen, part, units)}"
            f". It travels {quantity(gone[-1], length)} from step to step, or {number(speed)} per "
            "unit of time, and ends "
            f"{quantity(moved, length)} from where it began."
        )
        if lost := [str(row["step"]) for row in rows if "position" not in row]:
            says += f" It was not found at step{'s' * bool(lost[1:])} {listing(lost, most=6)}."
        level, how = at_level(block)
        says += self._how(follower, label) + self.skipped(len(rows), scene, workspace)
        values = {"path": [row["position"] for row in seen], "steps": [row["step"] for row in seen]}
        values |= {name: seen[-1][name] for name in ("position", "distance")}
        chart = partial(
            write_track, list(map(flattened, rows)),
            [block.source.describe().time_label(row["step"]) for row in rows],
            block.bounds, block.grid.units if block.grid else (block.length_units,) * 3,
        )  # fmt: skip
        answer = values | {"displacement": moved, "speed": speed} | level
        return Outcome(scene, says + self.evidence() + how, values=answer, files={"track": chart})

    def _found(self, part: Part, units: Units, follower: Follower, label: int | None) -> Numbers:
        if self.follow != "piece":
            return eye_of(part) if self.follow == "eye" else _extreme(part, self.follow)
        if label or self.labels:
            inside = part.judge.values == label if label else part.filled
            thing = next(iter(objects((inside & part.filled).view(np.uint8), part.grid)), None)
        else:
            thing = follower.find(part.filled, part.grid, part.block.values)
        if thing is None:
            return {}
        found = {"position": thing.center, units.size_name: thing.volume * units.to_size}
        return found | ({} if thing.mean is None else {"mean": thing.mean})

    def _label(self, part: Part) -> int | None:
        if self.follow != "piece" or not (part.is_of_labels and part.judge is part.block):
            return None
        found = objects(part.objects, part.grid)
        return found[part.places(self.pieces or (1,), len(found))[0]].label if found else None

    def _what(self, part: Part, scene: Scene, label: int | None) -> str:
        if label:
            return part.judge.field.labels.get(label, f"label {label}")
        if self.follow == "piece":
            ranks = () if self.labels else self.pieces or (1,)
            return self.subject(replace(part, ranks=ranks), scene)
        name = {"max": "the maximum of", "min": "the minimum of", "eye": "the eye in"}[self.follow]
        return f"{name} {self.subject(part, scene)}"

    def _how(self, follower: Follower, label: int | None) -> str:
        if self.follow == "eye":
            return " The eye is judged over the lower half of the air."
        if self.follow != "piece":
            return " It is found afresh at each step, so it may leap from one feature to another."
        if label or self.labels:
            return ""
        says = " After the first step, it is the piece that overlaps it most"
        leaps = f"; where none does, at {plural(follower.leaps, 'step')}, the nearest like it"
        return f"{says}{leaps * bool(follower.leaps)}."


def eye_of(part: Part) -> Numbers:
    """Its position and the value there; nothing where the wind makes no ring."""
    from ocula.knowledge.features.lore import field_for

    block = part.block
    if not field_for("eye", [block.name]):
        raise Refusal(f"An eye is found in wind speed or pressure, and this is {block.short_name}.")
    index = storm_eye(block.values, part.grid, not field_for("eyewall", [block.name]))
    if index is None:
        return {}
    at = part.grid.to_world([index])
    value = float(probe(block, at, False)[0])
    return {"position": vector(at[0])} | ({"value": value} if np.isfinite(value) else {})


def _extreme(part: Part, kind: str) -> Numbers:
    tally = part.tally
    place = position_of(part.block, tally.argmax if kind == "max" else tally.argmin)
    return {"position": vector(place), "value": getattr(tally, kind)} if tally.count else {}


def _stops(seen: list[Numbers], part: Part, units: Units) -> str:
    label = part.block.source.describe().time_label
    stops = [
        f"{point(row['position'])} at {label(row['step'])}{_size(row, part, units)}" for row in seen
    ]
    return "; ".join(stops) if len(stops) <= _TOLD else f"from {stops[0]} to {stops[-1]}"


def _size(row: Numbers, part: Part, units: Units) -> str:
    if units.size_name in row:
        return f" ({quantity(row[units.size_name], units.size)})"
    return f" (value {quantity(row['value'], part.block.field.units)})" if "value" in row else ""
