"""Two scans in one world."""

from typing import Any

import numpy as np

from ocula.analysis.block import Block
from ocula.analysis.stacks import overlap
from ocula.analysis.summary import looks_like_labels
from ocula.analysis.viewpoint import vector
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.layers import AXES, Selection
from ocula.state.scene import Scene
from ocula.wording import point

PATIENT_FRAMES = ("RAS", "LPS")


def frame_of(block: Block) -> str | None:
    """Where its file says which way the patient lies."""
    return block.grid.frame if block.grid and block.grid.frame in PATIENT_FRAMES else None


def is_stored_mask(block: Block) -> bool:
    """Whether it holds labels as floats, as the masks of FSL and SPM often do."""
    if not frame_of(block) or np.dtype(block.field.dtype).kind != "f" or block.field.units:
        return False
    is_whole = not (block.summary.missing or (block.summary.sample % 1).any())
    return is_whole and looks_like_labels(block.values.astype(np.int32))


def plane_to_read(scene: Scene, block: Block) -> dict[str, Any]:
    """As `AddSlice` takes it: axial, unless the last ruler lies more nearly in another plane."""
    if block.flat_axis is not None or not (block.grid and scene.annotations.rulers):
        return {}
    ends = np.array([scene.annotations.rulers[-1].start, scene.annotations.rulers[-1].end])
    along = np.abs(np.array(block.grid.axes) @ (ends[1] - ends[0])).round(6)
    return {"axis": AXES[2 - int(along[::-1].argmin())], "origin": vector(ends.mean(axis=0))}


def aligned(scene: Scene, data: Selection, workspace: Workspace) -> Scene:
    """The scene, ready for a layer of this data: a scan that joins another takes its frame."""
    drawn = scene.without(scene.stand_ins).shown
    if not drawn or drawn[0].data.source == data.source:
        return scene
    frames = [frame_of(workspace.load(scene, one)) for one in (drawn[0].data, data)]
    if not all(frames):
        return scene
    scene = scene if frames[0] == frames[1] else scene.but(frame=frames[0])
    require_overlap(*(workspace.load(scene, one).outline for one in (drawn[0].data, data)))
    return scene


def require_overlap(beneath: Block, block: Block) -> None:
    first, second = (one.source.describe().name for one in (beneath, block))
    own, other = beneath.length_units, block.length_units
    if own and other and own != other:
        raise Refusal(
            f"{first} is measured in {own} and {second} in {other}, so they do not line up."
        )
    if not overlap(beneath, block):
        here, there = (" to ".join(map(point, one.bounds)) for one in (beneath, block))
        raise Refusal(
            f"{second} and {first} do not overlap: the one lies from {there}, and the other from "
            f"{here}. Their files place them apart, and I do not register scans."
        )


def resampling(beneath: Block, block: Block, is_linear: bool = True) -> str:
    """How data that is laid over a slice comes onto its grid; empty where it has that grid."""
    if not (block.grid and beneath.grid) or block.field.grid == beneath.field.grid:
        return ""
    how = "linearly" if is_linear and not block.is_labels else "by the nearest voxel"
    said = f"It has another grid, and is resampled in world space, {how}; nothing is registered."
    own = next(one for one in block.source.describe().fields if one.name == block.field.name).grid
    if own and own.frame != block.grid.frame:
        return f"{said} Its positions are turned from {own.frame} into {block.grid.frame}."
    if bool(frame_of(beneath)) != bool(frame_of(block)):
        return f"{said} Only one of the two files gives an orientation, so they may not line up."
    return said
