"""What the looks at several times show together: things that stay or move, and the change."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from ocula.analysis.measuring.sizes import cells_of
from ocula.analysis.standouts.noise import spread
from ocula.analysis.viewpoint import vector
from ocula.explore import plates, things
from ocula.explore.looks import Look
from ocula.explore.notebook import Found, Notebook
from ocula.state.finding import Finding
from ocula.state.layers import Vector
from ocula.wording import listing, number, quantity, rounded

_ALIKE = 2.0
"""The most by which a thing's size may differ from one look to the next, as a factor."""
_BEYOND_NOISE = 3.0
_BLUR = 1.5
_GATHERED = 0.2
"""Of the data's diagonal."""


def linked(notebook: Notebook) -> list[Found]:
    """One finding for each thing, however often it was seen."""
    chains: list[list[Found]] = []
    # Among much structure, one prominent thing is too like another to be followed.
    first = notebook.overview.data.time
    others = [one for one in notebook.found if not one.sign or one.is_only_prominent]
    seen = [one for one in notebook.found if not (one in others or _is_shadow(one, notebook))]
    others = [one for one in others if not one.sign or one.finding.data.time == first]
    for time in sorted(notebook.overviews):
        fresh = [one for one in seen if one.finding.data.time == time]
        pairs = [(chain, one) for chain in chains for one in fresh if _is_like(chain[-1], one)]
        for chain, one in sorted(pairs, key=lambda pair: _apart(pair[0][-1], pair[1])):
            if one in fresh and chain[-1].finding.data.time != time:
                chain.append(one)
                fresh.remove(one)
        chains += [[one] for one in fresh]
    return [_dated(one, notebook) for one in others + [_as_one(one, notebook) for one in chains]]


def _dated(found: Found, notebook: Notebook) -> Found:
    look, finding = notebook.overview, found.finding
    if not look.block.source.describe().times[1:]:
        return found
    text = f"At {when(look, finding.data.time)}, {finding.text[0].lower()}{finding.text[1:]}"
    return replace(found, finding=finding.but(text=text))


def _is_shadow(found: Found, notebook: Notebook) -> bool:
    """The inside of a shell is darker than its wall, and no void for that."""
    own = found.finding
    return any(
        other.finding.measurements["contrast"] / own.measurements["contrast"] < -2
        for other in notebook.things_at(own.position or (0, 0, 0), own.data.time)
    )


def _is_like(early: Found, late: Found) -> bool:
    sizes = sorted(one.finding.size or 1 for one in (early, late))
    return early.sign == late.sign and sizes[1] <= _ALIKE * sizes[0]


def _apart(early: Found, late: Found) -> float:
    return float(np.linalg.norm(np.subtract(early.finding.position, late.finding.position)))


def _as_one(chain: list[Found], notebook: Notebook) -> Found:
    """It is described where it was measured most finely, and first."""
    if len(notebook.overviews) == 1:
        return chain[0]
    best = min(chain, key=lambda one: one.finding.level)
    finding, look, kind = best.finding, notebook.overview, best.finding.kind
    path = tuple((one.finding.data.time, one.finding.position or (0, 0, 0)) for one in chain)
    labels = [when(look, time) for time, _ in path]
    text, numbers = finding.text, finding.measurements
    moved, picture = max(_apart(chain[0], one) for one in chain), best.picture
    if moved > (finding.size or 0) / 2:
        text, kind = text.replace(" region of", ", moving region of", 1), f"moving {kind}"
        numbers = numbers | {"distance": _apart(chain[0], chain[-1])}
        stops = (
            f"{things.place(at, look)} at {label}"
            for (_, at), label in zip(path, labels, strict=True)
        )
        text += f" If what is alike at each time is one thing, its path is {listing(stops)}."
        looks = [notebook.overviews[time] for time, _ in path]
        picture = plates.stacked(picture, plates.of_times(looks, labels, [at for _, at in path]))
    else:
        text += (
            f" It is in the same place at {listing(labels)}."
            if chain[1:]
            else " It was not seen at the other times."
        )
        path = ()
    finding = finding.but(text=text, kind=kind, measurements=numbers, path=path)
    return Found(finding, sum(one.notability for one in chain), best.resolution, picture, best.sign)


def when(look: Look, time: int) -> str:
    description = look.block.source.describe()
    is_counted = not description.time_labels and description.times[time] == time
    return f"time step {time}" if is_counted else description.time_label(time)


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

    def course(name: str) -> str:
        values = [getattr(one, name) for one in moments]
        shown = (f"{rounded(own, (np.ptp(values) or abs(own) or 1) / 10):.10g}" for own in values)
        return f"{listing(shown)} {units}".rstrip()

    text = (
        f"{block.short_name} changes with time. At {listing(labels)}, its mean is {course('mean')}, "
        f"and its maximum {course('most')}. The largest change from the first of these is at "
        f"{things.place(place, first)}, where by {when(late, late.data.time)} it has "
        f"{'risen' if amount > 0 else 'fallen'} by {quantity(float(number(abs(amount))), units)}."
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
        text=text, kind="change", path=path, position=place, measurements=numbers, level=first.level,
        step=notebook.surveyed[late.data.time], data=late.data,
        layers=things.sections(block, late.data, place),
    )  # fmt: skip
    return Found(
        finding,
        3000,
        first.resolution,
        plates.of_times(looks, labels, places if is_followed else [place] * len(looks)),
    )


def _moment(look: Look) -> _Moment:
    known = np.nonzero(np.isfinite(look.values))
    mean = np.average(look.values[known], weights=cells_of(look.grid).at(*known))
    top = np.argwhere(look.values >= np.quantile(look.values[known], 0.99))
    points = look.grid.to_world(top[:, ::-1])
    middle, spread = vector(points.mean(axis=0)), float(np.sqrt(points.var(axis=0).sum()))
    return _Moment(when(look, look.data.time), float(mean), look.block.summary.max, middle, spread)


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
