"""Every voxel of data that is remote, or larger than memory, within the budgets."""

from dataclasses import replace
from functools import partial

import numpy as np

from ocula.analysis.block import Block, Planned
from ocula.analysis.budgets import budget_size
from ocula.analysis.measuring.parts import Part
from ocula.analysis.measuring.sizes import cells_of
from ocula.analysis.measuring.streaming import HELD, Stream
from ocula.analysis.measuring.tally import Samples
from ocula.analysis.views import View
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.sources.grid import Region
from ocula.sources.meter import Meter
from ocula.state.reads import Read
from ocula.state.scene import Scene
from ocula.wording import byte_size

_MOST_UNASKED = 2**36
"""Of remote data, where no budget is given."""


def stream_of(part: Part, scene: Scene, workspace: Workspace, passes: int) -> tuple[Stream, int]:
    """With the decoded bytes of one pass. `passes` is the least that will be made."""
    block, blocks = part.block.outline, dict.fromkeys([part.block, part.judge])
    assert block.grid and block.field.grid
    region = block.selection.region or block.field.grid.whole
    plans = [workspace.planner(scene, one.selection).priced(0, region) for one in blocks]
    cost, given = sum(plan.cost for plan in plans), View(scene, workspace).given

    def allow(count: int) -> None:
        limit = given or (_MOST_UNASKED if block.source.is_remote else count * cost)
        if count * cost > limit:
            times = f", {count} times over" * (count > 1)
            raise Refusal(
                f"An exact answer reads {byte_size(cost)}{times}, which is over the transfer "
                f'budget of {budget_size(limit)}. Allow it with "use {_enough(count * cost)}" or '
                '--transfer, crop first, or leave out "exact" for an estimate.'
            )

    allow(passes)
    if (chunk := max(plan.chunk_bytes for plan in plans)) > workspace.memory:
        raise Refusal(f"One chunk takes {byte_size(chunk)}; raise --memory to read it.")
    workspace.make_room(min(HELD, workspace.memory))
    cells, corner = cells_of(block.grid), np.array(region)[:, :1]
    each = float(cells.of(slice(1)).mean())

    def read(tile: Region, meter: Meter) -> Samples:
        tiles = {one: _tile(one, tile, meter) for one in blocks}
        own = replace(part, block=tiles[part.block], judge=tiles[part.judge])
        x, y, z = (slice(*ends) for ends in (tile - corner).tolist())
        sizes = replace(cells, depths=cells.depths[z], plane=cells.plane[y, x])
        return own.samples(sizes.of if cells.varies else each)

    side = workspace.planner(scene, block.selection).levels[0].chunk
    size = sum(one.field.sample_bytes for one in blocks)
    return Stream(region, side, size, workspace.memory, read, allow), cost


def _tile(block: Block, tile: Region, meter: Meter) -> Block:
    assert block.field.grid
    data = block.selection.but(region=tile)
    fetch = partial(block.source.read, data.field, data.time, tile, 0, meter)
    planned = Planned(Read(data=data, level=0, window=tile), block.field.grid.cropped(tile), fetch)
    return Block(block.source, block.field, data, planned=planned)


def _enough(size: int) -> str:
    return f"{-(-size // 10**9)} GB" if size > 10**9 else f"{-(-size // 10**6)} MB"
