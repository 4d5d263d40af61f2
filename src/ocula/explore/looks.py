"""The explorer's reads: all of the data coarsely, or one place more finely, within the budgets."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from math import inf, prod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ocula.actions.scene import Crop, RemoveLayer, SetTime
from ocula.analysis.block import Block
from ocula.analysis.needs import Need
from ocula.analysis.shares import Decision
from ocula.analysis.views import View
from ocula.analysis.voxels import voxels_of
from ocula.engine.draft import Draft
from ocula.engine.reads import Supply
from ocula.errors import OculaError, Refusal
from ocula.sources.grid import Grid, Region
from ocula.sources.planning import Limit, Plan, Planner
from ocula.sources.reader import Reader
from ocula.state.reads import Read
from ocula.state.selection import Selection
from ocula.wording import byte_size, dimensions

MOST_SAMPLES = 2**21 + 2**17
"""In one planned read. A file that is read whole is averaged down to twice this."""
_MOST_MEASURED = 2**24
_WIDEST_CLOSE_UP = 80
_WORTH_READING = 1.4
"""A finer read has samples at least this many times closer."""


class ReadFailed(OculaError):
    """The data did not come, not even more coarsely."""


@dataclass(frozen=True)
class Look:
    block: Block
    values: NDArray[Any]
    grid: Grid
    """Of `values`, which may be the block's averaged down, or a mesh's sampled."""
    cost: int = 0

    @property
    def data(self) -> Selection:
        return self.block.selection

    @property
    def level(self) -> int:
        return self.block.read.level if self.block.read else 0

    @property
    def when(self) -> str:
        description, time = self.block.source.describe(), self.data.time
        is_counted = not description.time_labels and description.times[time] == time
        return f"time step {time}" if is_counted else description.time_label(time)

    @property
    def coarseness(self) -> NDArray[np.float64]:
        """How many of the data's own samples one of these stands for, along x, y and z."""
        full = self.block.field.grid
        ratios = np.divide(self.grid.spacing, full.spacing) if full else np.ones(3)
        return np.where(np.array(self.grid.shape) > 1, ratios, 1)

    @property
    def is_finest(self) -> bool:
        return bool(self.coarseness.max() < _WORTH_READING)

    @property
    def unaveraged(self) -> "Look":
        """For measuring, where the block is not too large for that."""
        grid = self.block.grid
        is_small = grid and grid.samples <= _MOST_MEASURED
        return replace(self, values=self.block.values, grid=grid) if grid and is_small else self

    def lightened(self) -> "Look":
        """Without its hold on the block's own values, which may be a whole file's."""
        block = copy(self.block)
        for name in ("stored", "scalars", "values"):
            vars(block).pop(name, None)
        return replace(self, block=block)

    @property
    def spacing(self) -> tuple[float, ...]:
        """Along the array's axes. Degrees and metres cannot be compared, so each counts alike."""
        return self.grid.spacing[::-1] if self.is_even else (1.0, 1.0, 1.0)

    @property
    def is_even(self) -> bool:
        return len({u for u, n in zip(self.grid.units, self.grid.shape, strict=True) if n > 1}) == 1

    @property
    def resolution(self) -> str:
        if self.block.grid is None:
            return f"the mesh sampled on {dimensions(self.grid.shape)} points"
        if self.is_finest:
            return "full resolution"
        each = dimensions(self.coarseness.round(1))
        return f"level {self.level}, " * bool(self.level) + f"one sample for {each} voxels"

    def box(self, low: ArrayLike, high: ArrayLike, within: Region) -> Region:
        """The full grid's indices between two corners, given in x, y, z indices of this look."""
        full = self.block.field.grid or self.grid
        first = full.to_index(self.grid.origin)
        ends = first + np.array([low, high]) * self.coarseness
        least, most = np.transpose(within)
        starts = np.clip(np.floor(ends[0]), least, most - 1).astype(int)
        stops = np.clip(np.ceil(ends[1]) + 1, starts + 1, most).astype(int)
        x, y, z = zip(starts.tolist(), stops.tolist(), strict=True)
        return x, y, z


def overview(draft: Draft, data: Selection) -> Look:
    """As finely as one read allows. Where no level fits, it is the largest part that does."""
    if _is_plain(draft, data):
        return _whole(draft, data, None)
    planner, limit = draft.workspace.planner(draft.state, data), _limit(draft, data)
    region = data.region or planner.grid.whole
    plans = [plan for plan in planner.ladder(region) if limit.allows(plan)]
    plans = [plan for plan in plans if prod(plan.shape) <= MOST_SAMPLES] or plans
    small = replace(limit, memory=min(limit.memory, MOST_SAMPLES * planner.field.sample_bytes))
    plans = plans or [planner.narrowed(region, small, np.mean(region, axis=1))]
    if not limit.allows(plans[0]):
        raise Refusal(
            f"The least that can be read is {byte_size(plans[0].cost)}, since chunks are decoded "
            "whole, and that is over the budget; raise it with --transfer."
        )
    return _first_that_comes(
        draft, [(data, plan) for plan in plans], "an exploration starts coarse"
    )


def close_up(draft: Draft, wider: Look, box: Region, gain: float, scope: Region | None) -> Look:
    """About `gain` times finer than `wider`, or as near to that as fits."""
    data = wider.data.but(region=box)
    if _is_plain(draft, data):
        return _whole(draft, data, wider.coarseness / gain)
    planner = draft.workspace.planner(draft.state, data)
    plans = [*_finer(draft, wider, box, gain)]
    choices = [_to_whole_chunks(planner, one, data, scope or planner.grid.whole) for one in plans]
    return _first_that_comes(draft, choices, "something there is worth a closer look")


def can_look_closer(draft: Draft, wider: Look, box: Region) -> bool:
    if wider.is_finest:
        return False
    return _is_plain(draft, wider.data) or any(True for _ in _finer(draft, wider, box, inf))


def _finer(draft: Draft, wider: Look, box: Region, gain: float) -> Iterator[Plan]:
    """The best first, and then those to fall back on."""
    planner, limit = draft.workspace.planner(draft.state, wider.data), _limit(draft, wider.data)
    wide = np.array(wider.grid.shape) > 1
    gains = {}
    for plan in planner.ladder(box):
        ratios = wider.coarseness / planner.placing(plan.level)[1] / plan.stride
        if (own := ratios[wide].prod() ** (1 / wide.sum())) < _WORTH_READING:
            break
        if limit.allows(plan) and prod(plan.shape) <= MOST_SAMPLES:
            gains[plan] = own
    enough = [plan for plan, own in gains.items() if own >= 0.99 * gain]
    yield from (plan for plan in gains if plan not in enough[:-1])


def _to_whole_chunks(
    planner: Planner, plan: Plan, data: Selection, scope: Region
) -> tuple[Selection, Plan]:
    """The rest of each chunk is decoded anyway, and tells what is usual there."""
    if isinstance(planner.source, Reader):
        return data, plan
    chunks, bounds = planner.levels[plan.level].chunk, planner.window(plan.level, scope)
    spans = []
    for (start, stop), side, (least, most) in zip(plan.window, chunks, bounds, strict=True):
        spare = max(_WIDEST_CLOSE_UP - (stop - start), 0) // 2
        low, high = start // side * side, -(-stop // side) * side
        spans.append((max(low, least, start - spare), min(high, most, stop + spare)))
    x, y, z = spans
    wider = planner.priced(plan.level, (x, y, z), plan.stride)
    region = planner.part(plan.level, wider.window, scope) or scope
    is_free = wider.cost <= plan.cost and prod(wider.shape) <= MOST_SAMPLES
    return (data.but(region=region), wider) if is_free else (data, plan)


def _first_that_comes(draft: Draft, choices: list[tuple[Selection, Plan]], why: str) -> Look:
    """A read that fails is tried once more, more coarsely."""
    first = choices[0][1]
    planner = draft.workspace.planner(draft.state, choices[0][0])
    sizes = [np.prod(planner.placing(plan.level)[1] * plan.stride) for _, plan in choices]
    coarser = [one for one, size in zip(choices, sizes, strict=True) if size >= 4 * sizes[0]]
    for data, plan in [choices[0], *coarser[:1]]:
        part = planner.part(plan.level, plan.window, data.region or planner.grid.whole)
        read = Read(
            data=data.stored, level=plan.level, window=plan.window, stride=plan.stride, part=part
        )
        try:
            record = Supply(draft.state, draft.workspace).fetch(Decision(read, plan, why))
        except Refusal:
            raise
        except OculaError as error:
            failure, why = error, "a finer read failed"
            continue
        if plan is not first:
            draft.note(f"A read failed, so a coarser one was made. {failure}")
        turn_to(draft, data)
        draft.apply(record)
        return _binned(draft.workspace.block(draft.state, data, read), None, plan.cost)
    raise ReadFailed(str(failure))


def _whole(draft: Draft, data: Selection, coarseness: NDArray[np.float64] | None) -> Look:
    turn_to(draft, data)
    block = draft.workspace.load(draft.state, data)
    if block.grid:
        return _binned(block, coarseness, 0)
    voxels = voxels_of(block)
    nz, ny, nx = voxels.values.shape
    dz, dy, dx = voxels.spacing
    x, y, z = (block.bounds[0] + np.array([dx, dy, dz]) / 2).tolist()
    grid = Grid((nx, ny, nz), (dx, dy, dz), (x, y, z), units=(block.length_units,) * 3)
    return Look(block, voxels.values, grid)


def turn_to(draft: Draft, data: Selection) -> None:
    """An empty scene of this time and place, so that nothing is read but what is asked for."""
    if layers := draft.state.layers:
        draft.apply(RemoveLayer(layers=tuple(layer.id for layer in layers)))
    if draft.state.data.time != data.time:
        draft.apply(SetTime(step=data.time))
    if draft.state.data.region != data.region:
        ends = zip("xyz", data.region or (), strict=False)
        draft.apply(Crop.model_validate({axis: (start, stop - 1) for axis, (start, stop) in ends}))


def come_back(draft: Draft, look: Look) -> None:
    """To a look whose values are still held, or cached."""
    turn_to(draft, look.data)
    if (read := look.block.read) and read not in draft.state.reads:
        plan = View(draft.state, draft.workspace).priced(read)
        decision = Decision(read, plan, "it was read before")
        draft.apply(Supply(draft.state, draft.workspace).fetch(decision))


def _binned(block: Block, coarseness: NDArray[np.float64] | None, cost: int) -> Look:
    grid, values = block.grid, block.values
    assert grid
    factors = np.ones(3, int) if coarseness is None else np.maximum(coarseness, 1).astype(int)
    lengths = np.array(grid.spacing if len(set(grid.units)) == 1 else (1, 1, 1))
    while np.ceil(grid.shape / factors).prod() > 2 * MOST_SAMPLES:
        sides = np.where(grid.shape > 8 * factors, factors * lengths, inf)
        factors += sides <= 1.2 * sides.min()
    if (factors == 1).all():
        return Look(block, values, grid, cost)
    fx, fy, fz = factors.tolist()
    coarse = grid.strided((fx, fy, fz))
    if block.is_labels:
        return Look(block, values[::fz, ::fy, ::fx], coarse, cost)
    for axis, factor in enumerate((fz, fy, fx)):
        starts = np.arange(0, values.shape[axis], factor)
        counts = np.diff(starts, append=values.shape[axis]).astype(np.float32)
        values = np.add.reduceat(values, starts, axis, dtype=np.float32)
        values /= np.expand_dims(counts, [other for other in range(3) if other != axis])
    x, y, z = grid.to_world((factors - 1) / 2).tolist()
    return Look(block, values, replace(coarse, origin=(x, y, z)), cost)


def _is_plain(draft: Draft, data: Selection) -> bool:
    view, needs = View(draft.state, draft.workspace), [Need(data.stored)]
    return not view.on_grids(needs) or view.is_plain(needs)


def _limit(draft: Draft, data: Selection) -> Limit:
    """Several looks are held at once."""
    limit = View(draft.state, draft.workspace).limit([Need(data.stored)])
    return replace(limit, memory=limit.memory / 4)
