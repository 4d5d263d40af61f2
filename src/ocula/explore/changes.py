"""How the data as a whole changes between the times at which it was seen."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ocula.analysis.measuring.sizes import cells_of
from ocula.analysis.standouts.noise import spread
from ocula.analysis.viewpoint import vector
from ocula.explore import plates, things
from ocula.explore.look import Look
from ocula.explore.notebook import Found, Notebook
from ocula.state.finding import Finding
from ocula.state.layers import Vector
from ocula.wording import listing, roughly, rounded

_BEYOND_NOISE = 3.0
_FIRST = 3000
_BLUR = 1.5
_GATHERED = 0.2
"""Of the data's diagonal."""


@dataclass(frozen=True)
class _Moment:
    label: str
    mean: float
    most: float
    highest: Vector
    spread: float
    """The centre of the highest hundredth of the values, and how far from it they lie."""


def change(notebook: Notebook) -> Found | None:
    """None where the looks differ by no more than their noise."""
    looks = [notebook.overviews[time] for time in sorted(notebook.overviews)]
    looks = [one for one in looks if one.grid == looks[0].grid and not one.block.summary.empty]
    changes = [_change(looks[0], one) for one in looks[1:]]
    if not changes or max(ratio for ratio, _, _ in changes) < _BEYOND_NOISE:
        return None
    first, block = looks[0], looks[0].block
    late, (_, amount, place) = max(
        zip(looks[1:], changes, strict=True), key=lambda one: abs(one[1][1])
    )
    moments, units = [_moment(one) for one in looks], block.field.units
    labels = [one.label for one in moments]
    steps = [label.removeprefix("time step ") for label in labels]
    when = listing(labels) if steps == labels else f"time steps {listing(steps)}"

    def course(name: str) -> str:
        values = [getattr(one, name) for one in moments]
        shown = (f"{rounded(own, (np.ptp(values) or abs(own) or 1) / 10):.10g}" for own in values)
        return f"{listing(shown)} {units}".rstrip()

    text = (
        f"{block.short_name} changes with time. At {when}, its mean is "
        f"{course('mean')}, and its maximum {course('most')}. Its largest change is at "
        f"{things.place(place, first)}, where by {late.when} it has "
        f"{'risen' if amount > 0 else 'fallen'} by {roughly(abs(amount), units)}."
    )
    numbers, places = {"largest_change": amount}, [one.highest for one in moments]
    size = max(one.spread for one in moments)
    is_followed = size < min(_GATHERED * block.diagonal, 2 * float(np.ptp(places, axis=0).max()))
    if is_followed:
        stops = listing(things.place(one, first) for one in places)
        text += f" Its highest 1% of values lie together and move: their centre is at {stops}."
    path = tuple((look.data.time, at) for look, at in zip(looks, places, strict=True)) * is_followed
    for look, moment in zip(looks, moments, strict=True):
        numbers |= {
            f"mean_at_step_{look.data.time}": moment.mean,
            f"max_at_step_{look.data.time}": moment.most,
        }
    finding = Finding(
        text=text, kind="change", path=path, position=place, measurements=numbers,
        level=first.level, step=notebook.surveyed[late.data.time], data=late.data,
        layers=things.sections(block, late.data, place),
    )  # fmt: skip
    return Found(
        finding,
        _FIRST,
        first.resolution,
        plates.of_times(looks, labels, places if is_followed else [place] * len(looks)),
    )


def _moment(look: Look) -> _Moment:
    known = np.nonzero(np.isfinite(look.values))
    mean = np.average(look.values[known], weights=cells_of(look.grid).at(*known))
    top = np.argwhere(look.values >= np.quantile(look.values[known], 0.99))
    points = look.grid.to_world(top[:, ::-1])
    middle, spread = vector(points.mean(axis=0)), float(np.sqrt(points.var(axis=0).sum()))
    return _Moment(look.when, float(mean), look.block.summary.max, middle, spread)


def _change(early: Look, late: Look) -> tuple[float, float, Vector]:
    """How many times it is what noise would give; and the largest, with its place."""
    difference = np.nan_to_num(np.subtract(late.values, early.values, dtype=np.float32))
    axis = int(np.argmax(difference.shape))
    smooth = ndimage.gaussian_filter(difference, _BLUR)
    gain = (2 * np.sqrt(np.pi) * _BLUR) ** (-sum(count > 3 for count in difference.shape) / 2)
    noise = spread(np.diff(difference, axis=axis)) / np.sqrt(2) * gain
    at = np.unravel_index(np.abs(smooth).argmax(), smooth.shape)
    ratio = np.sqrt(np.mean(smooth**2)) / noise if noise else np.inf * smooth.any()
    return float(np.nan_to_num(ratio)), float(difference[at]), vector(early.grid.to_world(at[::-1]))
