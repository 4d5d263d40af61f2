"""Where a ruler or a profile runs in the slice that is being looked at, and in which unit."""

from ocula.actions import scene as actions
from ocula.actions.scene.aligning import frame_of
from ocula.analysis.block import Block
from ocula.analysis.stacks import stacks_of
from ocula.analysis.viewpoint import vector
from ocula.engine.draft import Unclear
from ocula.language.grammar import Phrase
from ocula.language.scene import places
from ocula.language.scene.amounts import METRES
from ocula.language.scene.clauses import Clause
from ocula.language.scene.reading import Reading
from ocula.state.layers import AXES, Vector


def plane_shown(reading: Reading) -> tuple[int, int] | None:
    """The axis and the index of a scan's slice, if there is just one."""
    bases = [s[0] for s in stacks_of(reading.drawn, reading.workspace) if any(o.visible for o in s)]
    if len(bases) != 1 or bases[0].axis is None or bases[0].index is None:
        return None
    is_scan = reading.block_of(bases[0]).is_scan and bases[0].data.source in reading.scene.sources
    return (AXES.index(bases[0].axis), bases[0].index) if is_scan else None


def located(reading: Reading, at: tuple[float, ...], said: Phrase, block: Block) -> Vector:
    """Two numbers are a place in a slice: the one that is named, or else the one that is shown."""
    is_index, grid = said.get("is_index", False), block.field.grid
    if len(at) == 3:
        return places.world_point(vector(at), block, is_index)
    plane = (block.flat_axis, 0) if block.flat_axis is not None else plane_shown(reading)
    plane = (2, said["index"]) if "index" in said.slots else plane
    if plane is None or grid is None:
        raise Unclear('Say in which slice: "on slice 30", or give three numbers for each point.')
    axis, index = plane
    indices = [*at[:axis], index, *at[axis:]]
    if is_index or (block.is_scan and not block.length_units):
        return vector(grid.to_world(indices))
    if abs(grid.axes[axis][axis]) < 1:
        raise Unclear("This slice is oblique to the world's axes, so a point has three numbers.")
    return vector([*at[:axis], grid.to_world(indices)[axis], *at[axis:]])


def assume_millimetres(reading: Reading, clause: Clause) -> None:
    """Files of patients seldom name their unit, and every viewer takes it for this one."""
    amounts = [phrase.get("amount") for phrase in clause.all("thickness")]
    if clause.has("ruler", "unit") or any(one and one.unit in METRES for one in amounts):
        block = reading.block()
        if frame_of(block) and not block.length_units:
            reading.draft.note("The file names no unit of length; that of scans is the millimetre.")
            reading.apply(actions.SetUnits(length="mm"))
