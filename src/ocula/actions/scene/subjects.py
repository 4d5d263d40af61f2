"""What was measured, and where, in words."""

from collections.abc import Sequence

from ocula.actions.scene.data import Ends
from ocula.analysis.block import Block, index_ranges
from ocula.analysis.climate.areas import is_mapped
from ocula.analysis.climate.crops import whereabouts
from ocula.analysis.measuring.distances import is_globe
from ocula.analysis.measuring.parts import Part, Values
from ocula.state.layers import AXES, Pieces
from ocula.wording import listing, point, quantity, span

ALL_LABELS = "all the labels"


def what(part: Part, name: str, pieces: Pieces | None) -> str:
    """`name` is that of the thing or the layer, where there is one."""
    said = _values(part.solid, part.judge)
    if name and part.solid.labels is None:
        said = f"{name} ({said}{_left_out(pieces) if pieces else ''})"
    own, other = (block.selection.but(region=None) for block in (part.block, part.judge))
    if part.only:
        said = f"{_values(part.only, part.block)} in {said}"
    elif own != other:
        is_range = part.solid.labels is None and not name
        said = f"{part.block.short_name} {'where' if is_range else 'in'} {said}"
    if not part.ranks:
        return said
    ranked = _ranks(part.ranks, "label" if part.is_of_labels else "piece")
    return ranked if said == ALL_LABELS and part.is_of_labels else f"{ranked} of {said}"


def where(part: Part, box: Sequence[Ends] | None) -> str:
    block, data = part.block, part.block.selection
    said = " in the crop" * bool(data.region or data.box)
    if part.sphere:
        center, radius = part.sphere
        units = "km" if is_globe(block.grid) else block.length_units
        said = f" within {quantity(radius, units)} of {point(center)}"
    if is_mapped(block.field.grid):
        return said * bool(part.sphere) + whereabouts(data, block.field.grid)
    if not (box and (data.region or data.box)):
        return said
    said = said if part.sphere else ""
    given = [axis for axis, ends in enumerate(box) if ends != (None, None)]
    if data.region and not is_globe(block.grid):
        start, stop = data.region[given[0]] if len(given) == 1 else (0, 0)
        if stop - start == 1:
            return f"{said} on the {AXES[given[0]]} slice {start}"
        return f"{said} within the indices {index_ranges(data.region)}"
    sides = (f"{AXES[axis]} from {span(*block.bounds[:, axis])}" for axis in given)
    return f"{said} with {listing(sides)}"


def _left_out(pieces: Pieces) -> str:
    if pieces.only or (pieces.without and pieces.specks):
        return ", only the pieces that are drawn"
    parts = ["specks"] * (not pieces.specks) + ["what opens to the outside"] * (not pieces.outside)
    return f", without {listing([*parts, *['some other pieces'] * bool(pieces.without)])}"


def _values(values: Values, block: Block) -> str:
    if values.labels is not None:
        names = (block.field.labels.get(value, f"label {value}") for value in values.labels)
        return listing(names, most=6) or ALL_LABELS
    if values.low == values.high and values.low is not None:
        return f"{block.short_name} = {quantity(values.low, block.field.units)}"
    limits = (
        f"{sign}{'' if values.strict else '='} {limit:.7g} {block.field.units}".rstrip()
        for sign, limit in ((">", values.low), ("<", values.high))
        if limit is not None
    )
    return f"{block.short_name} {' and '.join(limits)}".strip()


def _ranks(ranks: tuple[int, ...], noun: str) -> str:
    end = "largest" if ranks[0] > 0 else "smallest"
    if [abs(rank) for rank in ranks] == list(range(1, len(ranks) + 1)):
        return f"the {len(ranks)} {end} {noun}s" if ranks[1:] else f"the {end} {noun}"
    return f"the {noun}{'s' * bool(ranks[1:])} ranked {listing(map(str, ranks))} by size"
