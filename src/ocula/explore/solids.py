"""Findings of what the scene draws: a material, a named feature, the labels."""

import numpy as np

from ocula.actions.scene.quantities import Units, percent
from ocula.analysis.measuring import pores
from ocula.analysis.measuring.components import Component, components
from ocula.analysis.measuring.sizes import cells_of
from ocula.analysis.standouts.noise import Mask
from ocula.engine.draft import Draft
from ocula.explore import things
from ocula.explore.look import Look
from ocula.explore.notebook import Found, Notebook
from ocula.state.finding import Finding
from ocula.state.layers import Vector
from ocula.wording import plural, roughly

SPECK = 8
"""Fewer samples are not counted as a piece."""
_MOST_PIECES = 5000
_ASKED_FOR = 2000
"""What the objective asks for comes before what merely stands out."""


def solid(
    subject: str, kind: str, inside: Mask, look: Look, draft: Draft, notebook: Notebook
) -> Found | None:
    """Of the samples that are `inside`; None where they are only specks."""
    pieces, holes = (pieces_of(one, look) for one in (inside, pores.closed(~inside)))
    if not pieces:
        return None
    units, cells, largest = Units.of(look.block, None), cells_of(look.grid), pieces[0]
    volume, room = (cells.at(*np.nonzero(one)).sum() for one in (inside, np.isfinite(look.values)))
    share, size, long = largest.volume / volume, "", ""
    numbers = {"fraction": volume / room, "pieces": len(pieces), "largest_share": share}
    if look.is_even:
        numbers[units.size_name] = volume * units.to_size
        numbers["length"] = largest.extents[0] * units.to_length
        size = f" ({roughly(numbers[units.size_name], units.size)})"
        long = f" {roughly(numbers['length'], units.length)} long and"
    count = plural(len(pieces), "piece") + " or more" * (len(pieces) == _MOST_PIECES)
    which = f"The largest has {percent(share)} of it, and" if pieces[1:] else "It"
    text = (
        f"{subject} fills {percent(volume / room)} of the data{size}, in {count}. "
        f"{which} is{long} centred at {things.place(largest.center, look)}."
    )
    if holes:
        numbers["enclosed"] = len(holes)
        text += f" It encloses {plural(len(holes), 'region')} of other values"
        text += f"{', the largest' * bool(holes[1:])} at {things.place(holes[0].center, look)}."
    length = largest.extents[0] if look.is_even else None
    return keep(notebook, draft, look, text, kind, numbers, largest.center, length)


def pieces_of(mask: Mask, look: Look) -> list[Component]:
    return [one for one in components(mask, look.grid, most=_MOST_PIECES) if one.voxels >= SPECK]


def keep(
    notebook: Notebook, draft: Draft, look: Look, text: str, kind: str, numbers: dict[str, float],
    position: Vector | None = None, size: float | None = None,
) -> Found:  # fmt: skip
    finding = Finding(
        text=text, kind=kind, position=position, size=size, measurements=numbers,
        step=notebook.step, level=look.level, data=draft.state.data, layers=draft.state.layers,
    )  # fmt: skip
    is_aside = kind in ("material", "labels") and notebook.wants("anomalies")
    found = Found(finding, _ASKED_FOR * (not is_aside) - notebook.step, look.resolution)
    notebook.found.append(found)
    return found
