"""Flat pictures of runs: a slice or a projection of one, and the difference of two."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ocula.analysis.block import Block
from ocula.analysis.ensembles.measures import Answer
from ocula.analysis.ensembles.reading import Subject, Values
from ocula.analysis.measuring.sizes import Array
from ocula.analysis.measuring.tally import Samples, Tally
from ocula.analysis.statistics import position_of
from ocula.errors import Refusal
from ocula.sources import Grid
from ocula.state.layers import AXES, Vector
from ocula.wording import byte_size, dimensions

_PROBES = 200


@dataclass(frozen=True)
class Section:
    """Across an index axis of a grid, or a world axis of a mesh."""

    axis: int | None = None
    """None is z, or the axis along which the data is flat."""
    index: int | None = None
    """None is the slice that passes `through` a position, or else the middle one."""
    is_projection: bool = False
    side: int = 400
    """The most samples along one side."""
    through: Vector | None = None

    def compute(self, values: Values) -> Answer:
        flat = values.outline.flat_axis
        axis = self.axis if self.axis is not None else 2 if flat is None else flat
        if flat not in (None, axis):
            raise Refusal(f"It is 2-D, and has no slices across {AXES[axis]}.")
        if (grid := values.field.grid) is None:
            if self.is_projection or self.index is not None:
                raise Refusal("It is a mesh, which has no projection and no numbered slices.")
            return _probed(next(values.blocks()), axis, self.through)
        region = list(values.subject.data.region or grid.whole)
        index = round(grid.to_index(self.through)[axis]) if self.through else sum(region[axis]) // 2
        index = index if self.index is None else self.index
        if not self.is_projection:
            if index not in range(*region[axis]):
                first, stop = region[axis]
                raise Refusal(f"Its {AXES[axis]} indices run from {first} to {stop - 1}.")
            region[axis] = index, index + 1
        x, y, z = region
        image, placed = None, grid.cropped((x, y, z))
        for block in values.blocks((x, y, z)):
            part = np.fmax.reduce(block.values, axis=2 - axis)
            join: Any = np.fmax if axis == 2 else lambda a, b: np.concatenate([a, b])
            image = part if image is None else join(image, part)
            placed = block.grid if block.read and block.grid else placed
        assert image is not None
        return _placed(image, placed, axis, self.side) | {
            "index": index if flat is None else -1,
            "is_flat": flat is not None,
        }


def _placed(image: Array, grid: Grid, axis: int, side: int) -> Answer:
    """With world coordinates along its two sides, the lower world axis running across."""
    answer: Answer = {}
    own = [one for one in range(3) if one != axis]
    world = [int(np.abs(grid.axes[one]).argmax()) for one in own]
    if world[0] > world[1]:
        image, own, world = image.T, own[::-1], world[::-1]
    stride = [-(-count // side) for count in image.shape[::-1]]
    for name, one, along, step in zip(("across", "up"), own, world, stride, strict=True):
        places = np.zeros((grid.shape[one], 3))
        places[:, one] = np.arange(grid.shape[one])
        answer[name] = grid.to_world(places[::step])[:, along]
        label = ("longitude", "latitude", "z")[along] if grid.frame == "geographic" else AXES[along]
        answer[f"{name}_name"] = label + f" ({grid.units[along]})" * bool(grid.units[along])
    is_down = grid.z_down if world[1] == 2 else grid.frame == "image"
    answer |= {"is_down": is_down, "is_to_scale": grid.units[world[0]] == grid.units[world[1]]}
    return answer | {"image": image[:: stride[1], :: stride[0]].copy(), "axis": axis}


def _probed(block: Block, axis: int, through: Vector | None) -> Answer:
    """A mesh's values on a plane, by default through its middle; NaN outside it."""
    import pyvista as pv

    mesh = block.mesh.copy(deep=False)
    arrays = mesh.point_data if block.field.location == "point" else mesh.cell_data
    arrays["values"] = block.values.astype(float)
    low, high = block.bounds
    origin, shape = low.copy(), [_PROBES] * 3
    origin[axis], shape[axis] = (through or block.center)[axis], 1
    spacing = np.maximum(high - low, 1e-30) / (_PROBES - 1)
    plane = pv.ImageData(dimensions=shape, spacing=spacing, origin=origin).sample(mesh)
    image = np.where(plane["vtkValidPointMask"], plane["values"], np.nan).reshape(_PROBES, _PROBES)
    if not np.isfinite(image).any():
        raise Refusal("No plane through this mesh has values to show; draw it, and ask again.")
    grid = Grid((shape[0], shape[1], shape[2]), tuple(spacing), tuple(origin))
    return _placed(image, grid, axis, _PROBES) | {
        "index": -1,
        "is_flat": block.flat_axis is not None,
    }


@dataclass(frozen=True)
class Difference:
    """Of a run less `first`, with a section of each and of their difference."""

    first: Subject
    section: Section

    def compute(self, values: Values) -> Answer:
        first = Values(self.first)
        held = sum(one.field.samples * one.field.sample_bytes for one in (first, values))
        if held > values.memory and not (first.is_read_in_parts and values.is_read_in_parts):
            raise Refusal(f"The two need {byte_size(held)} of memory together; raise --memory.")
        answer = _difference(first, values)
        section = replace(self.section, through=tuple(answer["position"]))
        one, other = (
            map(section.compute, (first, values))
            if answer["changed"]
            else [self.section.compute(first)] * 2
        )
        change = other | {"image": other["image"].astype(float) - one["image"]}
        return answer | {"panels": [one, other, change], "fingerprint": first.source.fingerprint()}


def _difference(first: Values, second: Values) -> Answer:
    """Statistics of the second less the first, over the samples that both have."""
    _require_alike(first, second)
    whole, changed, largest = Tally(), 0, (-1.0, np.zeros(3))
    depth = max(min(first.depth, second.depth) // 8, 1)
    for one, other in zip(first.blocks(depth=depth), second.blocks(depth=depth), strict=True):
        if one.values.shape != other.values.shape:
            raise Refusal("The two were read at different resolutions; raise --transfer.")
        change, sizes = (other.values.astype(float) - one.values).reshape(-1), first.sizes(one)
        tally = Samples(change, sizes if isinstance(sizes, float) else sizes.__getitem__).tally()
        whole, changed = whole + tally, changed + int(np.count_nonzero(np.abs(change) > 0))
        reach, place = max((tally.max, tally.argmax), (-tally.min, tally.argmin))
        if reach > largest[0]:
            largest = reach, position_of(one, place)
    if not whole.count:
        raise Refusal("The two have no value in the same place.")
    answer: Answer = {name: getattr(whole, name) for name in ("min", "max", "mean", "count")}
    answer |= {"rms": float(np.hypot(whole.std, whole.mean)), "changed": changed}
    return answer | {"max_abs": largest[0], "position": largest[1].tolist()}


def _require_alike(first: Values, second: Values) -> None:
    one, other = first.field.grid, second.field.grid
    if one and other:
        if one.shape != other.shape:
            shapes = f"{dimensions(one.shape)} and {dimensions(other.shape)}"
            raise Refusal(f"A difference needs one grid, and these have {shapes} samples.")
        is_alike = np.allclose(one.corners, other.corners, 0, 1e-3 * min(one.spacing))
    elif one or other or first.field.location != second.field.location:
        is_alike = False
    else:
        a, b = first.outline.mesh.points, second.outline.mesh.points
        is_alike = a.shape == b.shape and np.allclose(a, b, 0, 1e-6 * first.outline.diagonal)
    if not is_alike:
        raise Refusal("A difference needs values at the same places, and these two have not.")
