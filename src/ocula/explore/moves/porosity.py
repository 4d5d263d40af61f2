"""Pores and grains: in the overview, and in finer samples where that is too coarse for them."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ocula.actions.scene import AddIsovolume
from ocula.actions.scene.quantities import Units, percent
from ocula.analysis.measuring import pores
from ocula.analysis.measuring.components import Component
from ocula.analysis.standouts.domains import filled, parting, steadied
from ocula.analysis.standouts.noise import Mask, thinned
from ocula.engine.draft import Draft
from ocula.explore import looks, plates, things
from ocula.explore.look import Look
from ocula.explore.moves.base import Move, cut_through
from ocula.explore.moves.surveys import is_noise
from ocula.explore.notebook import Notebook
from ocula.explore.solids import keep, pieces_of
from ocula.sources.grid import Region
from ocula.wording import plural, quantity, roughly, rounded

SAMPLE_PLACES = (0.5, 0.5, 0.5), (0.3, 0.35, 0.3), (0.7, 0.65, 0.7)
"""As shares of the specimen's extent."""
_SAMPLE_SIDE = 14
"""In the overview's samples."""
_TOUCHY = 0.02


@dataclass(frozen=True)
class Pores(Move):
    sample: int | None = None
    """None is the overview."""
    box: Region | None = None

    @property
    def title(self) -> str:
        where = "" if self.sample is None else f" in finer sample {self.sample + 1}"
        return f"Part the pores from the solid{where}, and measure both"

    def make(self, draft: Draft, notebook: Notebook) -> str:
        look = overview = notebook.overview.unaveraged
        if self.box:
            look = looks.close_up(draft, overview, self.box, 8, overview.data.region)
            notebook.close_ups.append((look.data.time, look.data.region or self.box))
        else:
            looks.come_back(draft, look)
        phases = _phases(look, is_inside=self.box is not None)
        if phases is None:
            cut_through(draft, look)
            return f"The values show no two phases, judging by {look.resolution}."
        value, solid, room = phases
        draft.apply(AddIsovolume(low=value))
        where = "The data" if room.all() else "The specimen, within its convex hull,"
        if self.box:
            where = f"A sample at {things.place(tuple(look.block.center), look)}"
        text, numbers = _measured(look, value, solid, room)
        text = f"{where} {text}" + f" This is at {look.resolution}." * (not look.is_finest)
        center = tuple(look.block.center.tolist()) if self.box else None
        found = keep(notebook, draft, look, text, "porosity", numbers, center)
        found.picture = plates.of_phase(look, room & ~solid)
        found.notability += 100 * bool(self.box)
        return text


def sample_box(look: Look, sample: int) -> Region:
    phases = _phases(look, is_inside=False)
    room = np.argwhere(phases[2] if phases else np.isfinite(look.values))[:, ::-1]
    low, high = room.min(axis=0), room.max(axis=0)
    middle = low + (high - low) * SAMPLE_PLACES[sample]
    half = np.minimum(_SAMPLE_SIDE / 2, (high - low) / 6 + 0.5)
    whole = look.data.region or (look.block.field.grid or look.grid).whole
    return look.box(middle - half, middle + half, whole)


def _phases(look: Look, is_inside: bool) -> tuple[float, Mask, Mask] | None:
    """The value between pore and solid, the solid, and all that is either."""
    known = np.isfinite(look.values)
    values = steadied(filled(look.values.astype(np.float32), known), known)
    value = 0.5 if look.block.is_labels else parting(values[known])
    if value is None:
        if is_noise(look):
            return None
        value = pores.otsu(thinned(values[known]), *look.block.summary.robust_range)
    value = rounded(value, float(values.std()) / 3)
    solid = known & ((look.values if look.block.is_labels else values) >= value)
    is_in_air = not is_inside and min(solid.shape) > 1 and pores.lies_in_air(solid)
    room = known & pores.envelope(solid) if is_in_air else known
    return value, solid & room, room


def _measured(look: Look, value: float, solid: Mask, room: Mask) -> tuple[str, dict[str, float]]:
    void = room & ~solid
    closed = pores.closed(~solid) & room
    numbers = {"porosity": void.sum() / room.sum(), "closed_porosity": closed.sum() / room.sum()}
    numbers["threshold"] = value
    text = (
        f"has a porosity of {percent(numbers['porosity'])}, taking {look.block.short_name} below "
        f"{quantity(value, look.block.field.units)} as pore; closed pores are "
        f"{percent(numbers['closed_porosity'])}."
    )
    if not look.block.is_labels and void.any() and solid.any():
        gap = 0.1 * (np.median(look.values[solid]) - np.median(look.values[void]))
        low, high = (np.mean(look.values[room] < value + by) for by in (-gap, gap))
        if high - low > _TOUCHY:
            text += (
                f" It depends on that threshold: moving it by {roughly(gap, digits=2)} either "
                f"way gives {percent(low)} to {percent(high)}."
            )
    for phase, noun, mask in (("pore space", "pore", void), ("solid", "grain", solid)):
        if pieces := pieces_of(mask, look):
            said, own = _of_phase(noun, mask, pieces, look)
            text, numbers = f"{text} The {phase} is {said}.", numbers | own
    return text, numbers


def _of_phase(
    noun: str, mask: Mask, pieces: list[Component], look: Look
) -> tuple[str, dict[str, float]]:
    units, share = Units.of(look.block, None), pieces[0].voxels / mask.sum()
    numbers = {f"{noun}s": len(pieces), f"largest_{noun}_share": share}
    if share > 0.5:
        text = f"connected: one piece has {percent(share)} of it"
        if look.is_even:
            depths = ndimage.distance_transform_edt(mask, look.spacing)
            depth = numbers[f"{noun}_depth"] = np.median(depths[mask]) * units.to_length
            text += f", and half of it lies within {roughly(depth, units.length, 2)} of its wall"
        return text, numbers
    text = plural(len(pieces), f"separate {noun}")
    if look.is_even:
        volumes = np.cumsum([one.volume for one in pieces])
        middle = pieces[np.searchsorted(volumes, volumes[-1] / 2)]
        median, largest = (one.diameter * units.to_length for one in (middle, pieces[0]))
        numbers[f"{noun}_diameter"] = median
        text += f", with a median diameter by volume of {roughly(median, units.length)}"
        text += f" and the largest {roughly(largest)}"
    return text, numbers
