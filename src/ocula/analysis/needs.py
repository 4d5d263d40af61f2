"""What a picture or a question needs of its data, and which reads supply it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ocula.state.layers import AXES, Layer, Module, Selection, Slice
from ocula.state.reads import Read


@dataclass(frozen=True)
class Need:
    data: Selection
    plane: tuple[int, int] | None = None
    """The axis and the index in the full grid, where one slice is enough."""
    is_series: bool = False
    """At each time step, for an animation."""

    def is_met_by(self, read: Read) -> bool:
        if not read.is_of(self.data) or self.is_series != bool(read.steps):
            return False
        return read.holds(*self.plane) if self.plane else read.across is None


def need_of(layer: Layer) -> Need:
    return Need(layer.voxels.stored) if isinstance(layer, Slice) and layer.slab else _own(layer)


def _own(layer: Layer) -> Need:
    """A slab's colours and kind are judged on the slice in its middle."""
    if isinstance(layer, Slice) and layer.axis and layer.index is not None:
        return Need(layer.data.stored, (AXES.index(layer.axis), layer.index))
    return Need(layer.data.stored)


def needs_of(layers: Sequence[Layer]) -> list[Need]:
    """Of hidden layers too, so that hiding and showing read nothing."""
    colors = (Need(layer.color_by.stored) for layer in layers if layer.color_by)
    given = (Need(data) for layer in layers if isinstance(layer, Module) for data in layer.beside)
    return list(dict.fromkeys([*map(need_of, layers), *map(_own, layers), *colors, *given]))


def supplying(needs: Iterable[Need], reads: Sequence[Read]) -> dict[Need, Read | None]:
    """A slice is cut from what is read anyway, and otherwise from its own slab."""
    found: dict[Need, Read | None] = {}
    slabs_first = sorted(reads, key=lambda read: read.across is None)
    for need in sorted(needs, key=lambda need: need.plane is not None):
        choices = [*filter(None, found.values()), *slabs_first]
        found[need] = next(filter(need.is_met_by, choices), None)
    return found


def read_of(data: Selection, reads: Sequence[Read]) -> Read | None:
    """What stands for a selection as a whole: the widest that the scene reads of it."""
    own = (read for read in reads if read.is_of(data) and not read.steps)
    return min(own, key=lambda read: read.across is not None, default=None)
