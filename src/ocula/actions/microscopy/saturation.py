"""What was too bright for the detector."""

from typing import Any

import numpy as np

from ocula.actions.base import Outcome
from ocula.actions.scene.base import with_field
from ocula.actions.scene.parts import OnPart, when
from ocula.analysis.channels import ceiling, channels_of
from ocula.analysis.needs import Need
from ocula.analysis.workspace import Workspace
from ocula.state.scene import Scene
from ocula.wording import listing, number, plural

_MOST_TOLD = 8


class CountSaturated(OnPart):
    """Count the voxels, or the objects, that reach the top of the detector's range."""

    examples = ("how many pixels are saturated?",)

    objects: bool = False
    """Count the labels, or the connected pieces, that have any such voxel."""

    @property
    def _wants_solid(self) -> bool:
        return self.objects or bool(self.pieces)

    def _each(self, scene: Scene, workspace: Workspace) -> list["CountSaturated"]:
        """With no field named, one for each channel."""
        data = self.select(scene, workspace)
        channels = channels_of(workspace.describe(scene, data.source), workspace.field(scene, data))
        if self.field or len(channels) < 2:
            return [self]
        is_solid = self._wants_solid or self.found or (self.low, self.high) != (None, None)
        judge = (
            {}
            if self.mask_source or self.mask_field or not is_solid
            else {"mask_field": data.field}
        )
        names = (with_field(data, one.name, scene, workspace).field for one in channels)
        return [self.but(field=name, **judge) for name in names]

    def needs(self, scene: Scene, workspace: Workspace) -> list[Need]:
        each = (one.selections(scene, workspace) for one in self._each(scene, workspace))
        return list(dict.fromkeys(Need(data.stored) for pair in each for data in pair))

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        found = dict(one._counted(scene, workspace) for one in self._each(scene, workspace))
        says = " ".join(own.pop("says") for own in found.values())
        if len(found) == 1:
            return Outcome(scene, says, values=next(iter(found.values())))
        values = {
            f"{key}_{name}": own[key] for name, own in found.items() for key in ("count", "level")
        }
        return Outcome(
            scene, says, values={"count": sum(f["count"] for f in found.values())} | values
        )

    def _counted(self, scene: Scene, workspace: Workspace) -> tuple[str, dict[str, Any]]:
        part = self.part(scene, workspace)
        block = part.block
        level, bits = ceiling(workspace.load(scene, self.select(scene, workspace)))
        clipped = (block.values >= level) & part.filled
        voxels, total = int(clipped.sum()), int(part.filled.sum())
        values: dict[str, Any] = {
            "count": voxels,
            "fraction": voxels / max(total, 1),
            "level": level,
        }
        lead = f"For {self.subject(part, scene)}{when(block)}"
        if not voxels:
            peak = number(block.values[part.filled].max(initial=0))
            says = (
                f"{lead}, nothing is saturated: the brightest is {peak}, of {level} in {bits} bits."
            )
            return block.short_name, values | {"says": says}
        share = f"{number(100 * values['fraction'])}%"
        says = (
            f"{lead}, {voxels:,} of {plural(total, 'voxel')} ({share}) "
            f"{'is' if voxels == 1 else 'are'} saturated, at {level}, the top of {bits} bits."
        )
        if self.objects:
            noun = "label" if part.is_of_labels else "piece"
            names, every = np.unique(part.objects[clipped]), np.unique(part.objects[part.filled])
            which = f": {listing(map(str, names), most=_MOST_TOLD)}" * part.is_of_labels
            says += f" That is in {len(names):,} of {plural(len(every), noun)}{which}."
            values |= {"count": len(names), "voxels": voxels, "fraction": len(names) / len(every)}
        return block.short_name, values | {"says": says}
