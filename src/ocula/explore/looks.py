"""The explorer's reads: all of the data coarsely, or one place more finely, within the budgets."""

from dataclasses import replace
from functools import partial
from itertools import starmap
from math import inf, prod
from operator import contains

import numpy as np
from numpy.typing import NDArray

from ocula.actions.scene import Crop, RemoveLayer, SetTime
from ocula.analysis.block import Block, Planned
from ocula.analysis.needs import Need
from ocula.analysis.shares import Decision
from ocula.analysis.views import View
from ocula.engine.draft import Draft
from ocula.engine.reads import Supply
from ocula.errors import OculaError, Refusal
from ocula.explore.look import MOST_SAMPLES, WORTH_READING, Look, binned, sampled
from ocula.sources.grid import Region
from ocula.sources.planning import EVERY, Limit, Plan, Planner
from ocula.sources.reader import Reader
from ocula.state.reads import Read
from ocula.state.selection import Selection
from ocula.wording import byte_size

_WIDEST_CLOSE_UP = 80
_MOST_PIECES = 8
_CLOSER = "something there is worth a closer look"


class ReadFailed(OculaError):
    """The data did not come, not even more coarsely."""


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
    planner, limit = draft.workspace.planner(draft.state, data), _limit(draft, data)
    plans = _finer(draft, wider, box, gain, 1) or _finer(draft, wider, box, gain, _MOST_PIECES)
    choices = [_to_whole_chunks(planner, one, data, scope or planner.grid.whole) for one in plans]
    if limit.allows(plans[0]):
        return _first_that_comes(draft, choices, _CLOSER)
    return _stitched(draft, *choices[0], np.mean(box, axis=1))


def can_look_closer(draft: Draft, wider: Look, box: Region, in_pieces: bool = True) -> bool:
    if wider.is_finest:
        return False
    reads = _MOST_PIECES if in_pieces else 1
    return _is_plain(draft, wider.data) or bool(_finer(draft, wider, box, inf, reads))


def _finer(draft: Draft, wider: Look, box: Region, gain: float, reads: int) -> list[Plan]:
    """That take no more than so many reads: the best first, and then those to fall back on."""
    planner, limit = draft.workspace.planner(draft.state, wider.data), _limit(draft, wider.data)
    wide = np.array(wider.grid.shape) > 1
    gains = {}
    for plan in planner.ladder(box):
        ratios = wider.coarseness / planner.placing(plan.level)[1] / plan.stride
        if (own := ratios[wide].prod() ** (1 / wide.sum())) < WORTH_READING:
            break
        is_small = prod(plan.shape) <= MOST_SAMPLES and plan.bytes <= limit.memory
        if is_small and 0 < len(_pieces(planner, plan, limit)) <= reads:
            gains[plan] = own
    enough = [plan for plan, own in gains.items() if own >= 0.99 * gain]
    return [plan for plan in gains if plan not in enough[:-1]]


def _pieces(planner: Planner, plan: Plan, limit: Limit) -> list[Plan]:
    """It, cut between chunks into reads that each fit; none, if that cannot be done. A small thing
    at the corner of eight large chunks is otherwise out of reach."""
    if limit.allows(plan):
        return [plan]
    chunk = planner.levels[plan.level].chunk
    first, last = (np.subtract(plan.window, (0, 1)).T // chunk).tolist()
    axis = int(np.subtract(last, first).argmax())
    is_cuttable = plan.stride == EVERY and first[axis] < last[axis] and plan.chunk_bytes
    if not is_cuttable or plan.cost > _MOST_PIECES * limit.transfer:
        return []
    (start, stop), middle = plan.window[axis], (first[axis] + last[axis] + 1) // 2 * chunk[axis]
    halves = []
    for span in ((start, middle), (middle, stop)):
        x, y, z = (span if own == axis else plan.window[own] for own in range(3))
        halves.append(_pieces(planner, planner.priced(plan.level, (x, y, z)), limit))
    return halves[0] + halves[1] if all(halves) else []


def _stitched(draft: Draft, data: Selection, plan: Plan, middle: NDArray[np.float64]) -> Look:
    """The piece that holds the middle is read last, and so is the one that the scene draws."""
    planner, scope = draft.workspace.planner(draft.state, data), data.region
    assert scope
    centre = [planner.nearest(plan.level, axis, at) for axis, at in enumerate(middle)]
    pieces = _pieces(planner, plan, _limit(draft, data))
    pieces.sort(key=lambda one: all(map(contains, starmap(range, one.window), centre)))
    values = None
    for piece in pieces:
        own = data.but(region=planner.part(plan.level, piece.window, scope) or scope)
        stored = _first_that_comes(draft, [(own, piece)], _CLOSER).block.stored
        shape = plan.shape[::-1] + stored.shape[3:]
        values = np.empty(shape, stored.dtype) if values is None else values
        x, y, z = np.subtract(piece.window, np.array(plan.window)[:, :1]).tolist()
        values[slice(*z), slice(*y), slice(*x)] = stored
    block = draft.workspace.block(
        draft.state, data, Read(data=data.stored, level=plan.level, window=plan.window)
    )
    assert block.read and block.grid and values is not None
    whole = Planned(block.read, block.grid, partial(np.asarray, values))
    return binned(Block(block.source, block.field, data, block.length_units, whole))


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
        return binned(draft.workspace.block(draft.state, data, read))
    raise ReadFailed(str(failure))


def _whole(draft: Draft, data: Selection, coarseness: NDArray[np.float64] | None) -> Look:
    turn_to(draft, data)
    block = draft.workspace.load(draft.state, data)
    return binned(block, coarseness) if block.grid else sampled(block)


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


def _is_plain(draft: Draft, data: Selection) -> bool:
    view, needs = View(draft.state, draft.workspace), [Need(data.stored)]
    return not view.on_grids(needs) or view.is_plain(needs)


def _limit(draft: Draft, data: Selection) -> Limit:
    """Several looks are held at once."""
    limit = View(draft.state, draft.workspace).limit([Need(data.stored)])
    return replace(limit, memory=limit.memory / 4)
