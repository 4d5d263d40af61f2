"""The values and the pieces that a name, a layer, or no word at all stands for."""

import re
from contextlib import suppress
from math import inf
from typing import Annotated

import numpy as np
from pydantic import AfterValidator

from ocula.actions.scene.base import judged_by, require_values
from ocula.analysis.block import Block
from ocula.analysis.materials import materials_of
from ocula.analysis.measuring.parts import Values
from ocula.analysis.measuring.pores import otsu
from ocula.analysis.measuring.sizes import Array
from ocula.analysis.voxels import voxels_of
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal, Undecided
from ocula.state.feature import Feature
from ocula.state.layers import Isosurface, Label, Labels, Layer, Pieces, Selection, Solid
from ocula.state.scene import Scene
from ocula.wording import number, rounded

PORES = "pores"
_VOID = re.compile(r"pores?|voids?|air|pore[ _]space", re.IGNORECASE)
_HISTOGRAM = "the histogram"


def _ranked(rank: int) -> int:
    if rank == 0:
        raise ValueError("1 is the largest and -1 the smallest")
    return rank


Rank = Annotated[int, AfterValidator(_ranked)]


def feature_of(
    name: str | None, given: Values, scene: Scene, workspace: Workspace, data: Selection
) -> Feature | None:
    """With no name, what stands out. None where labels or the given values say it all."""
    from ocula.knowledge.features.naming import Unnamed, identify

    block = workspace.load(scene, data)
    if name == PORES:
        return None if given else _pores(block)
    if name is None:
        return None if block.is_labels else _standing_out(block)
    try:
        found = identify(name, scene, workspace, data)
    except Unnamed as why:
        how = '"List the labels" shows those that there are'
        if not block.is_labels:
            how = 'Give its values, as in "the volume above 100"; "list the materials" offers some'
        says = f'I cannot pick out "{name}" here{judged_by(block)}: {why}. {how}.'
        raise Undecided(says, {}) from None
    if found.part_of:
        raise Refusal(
            f'Values do not set "{name}" apart from the rest of the {found.part_of}, so it cannot '
            "be measured by itself."
        )
    if name in ("soft tissue", "flesh") and found.value is not None and not block.is_labels:
        with suppress(Unnamed):
            bone = identify("bone", scene, workspace, data, may_look=False).value
            found = found.but(value=None, range=(found.value, bone), pieces=None) if bone else found
    return _band(found, block) if re.fullmatch(r"material -?\d+", name) else found


def _band(found: Feature, block: Block) -> Feature:
    """A material ends where the next one begins."""
    materials = materials_of(block)
    own = next(one for one in materials if one.value == found.value)
    inner = [one.value for one in materials if (one.value < own.value) == own.is_below]
    if others := sorted(set(inner) - {own.value}, reverse=own.is_below):
        return found.but(value=None, range=sorted((own.value, others[0])))
    return found.but(pieces=Pieces(is_below=own.is_below))


def _standing_out(block: Block) -> Feature:
    require_values(block)
    summary, materials = block.summary, materials_of(block)
    value = rounded(
        otsu(summary.sample, summary.min, summary.max), np.ptp(summary.sample) / 10 or 1
    )
    why = "best parts the histogram in two (Otsu's method)"
    if len(materials) == 1:
        value, why = materials[0].value, "is the surface of the one material there"
    pieces = Pieces(specks=False, is_below=value < voxels_of(block).background)
    reason = f"No threshold was given; {number(value)} {why}, and specks are left out."
    return Feature(value=value, pieces=pieces, evidence=_HISTOGRAM, reason=reason)


def _pores(block: Block) -> Feature:
    require_values(block)
    if block.is_labels:
        named = (value for value, name in block.field.labels.items() if _VOID.fullmatch(name))
        value = next(named, block.summary.min)
        reason = f"The pores are taken to be the value {number(value)}."
        return Feature(range=(value, value), evidence=_HISTOGRAM, reason=reason)
    low, high = block.summary.robust_range
    value = rounded(otsu(block.summary.sample, low, high), (high - low) / 10)
    reason = (
        f"No threshold was given; {number(value)} best parts the histogram in two (Otsu's method), "
        "and the pores are taken to be the lower part."
    )
    return Feature(value=value, pieces=Pieces(is_below=True), evidence=_HISTOGRAM, reason=reason)


def values_of(shape: Layer | Feature | None, block: Block) -> Values:
    if isinstance(shape, Labels):
        shown = tuple(value for value in block.labels if value not in shape.excluded)
        return Values(labels=shown if shape.excluded else ())
    if isinstance(shape, Label):
        return Values(labels=(shape.value,))
    if isinstance(shape, Isosurface) and not shape.pieces:
        shape = shape.but(pieces=Pieces(is_below=shape.value < voxels_of(block).background))
    if isinstance(shape, Solid):
        low, high = shape.span(-inf, inf)
        # An end at the data's own is open, and stays so at a time step that reaches farther.
        is_open = low <= block.summary.min and high < block.summary.max
        return Values(
            None if is_open else max(low, block.summary.min),
            high if high < block.summary.max else None,
        )
    if not isinstance(shape, Feature):
        return Values()
    if shape.value is None:
        return Values(*shape.range or ())
    if block.is_labels:
        return Values(labels=(int(shape.value),))
    is_below = shape.pieces and shape.pieces.is_below
    return Values(high=shape.value) if is_below else Values(low=shape.value)


def sifted(pieces: Pieces, inside: Array) -> Array:
    """The pieces of a solid that are drawn."""
    from ocula.render.shipped.pieces import chosen_pieces, ranked_pieces

    if inside.ndim != 3 or not inside.any():
        return inside
    ranks, sizes = ranked_pieces(inside)
    kept = chosen_pieces(ranks, sizes, **pieces.model_dump(exclude={"is_below"}))
    return np.asarray(np.append(False, kept)[ranks])
