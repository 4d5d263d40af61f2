"""What the data is made of: its richest sections, its materials, and its labels."""

from dataclasses import dataclass

import numpy as np

from ocula.actions.scene import AddIsovolume, AddLabels, AddVolume, SetTransferFunction
from ocula.actions.scene.quantities import Units, percent
from ocula.analysis.measuring import pores
from ocula.analysis.measuring.components import Component, components, objects
from ocula.analysis.measuring.sizes import cells_of
from ocula.analysis.viewpoint import vector
from ocula.engine.draft import Draft
from ocula.explore import looks, things
from ocula.explore.looks import Look
from ocula.explore.moves.base import Move, cut_through
from ocula.explore.notebook import Found, Notebook
from ocula.state.finding import Finding
from ocula.state.layers import Vector
from ocula.wording import listing, number, plural, quantity, span

_SPECK = 8
_OUTLYING = 3.5


@dataclass(frozen=True)
class Sections(Move):
    title = "Cut along x, y and z where the values vary most"

    def make(self, draft: Draft, notebook: Notebook) -> str:
        look = notebook.overview
        values = np.where(np.isfinite(look.values), look.values, np.nanmedian(look.values))
        spreads = [values.std(axis=tuple({0, 1, 2} - {axis})) for axis in (2, 1, 0)]
        # A face of the box would hide the other two slices.
        inner = [own[len(own) // 6 : len(own) - len(own) // 6] for own in spreads]
        index = [
            len(own) // 6 + int(part.argmax()) for own, part in zip(spreads, inner, strict=True)
        ]
        point = vector(look.grid.to_world(index))
        looks.come_back(draft, look)
        cut_through(draft, look, point)
        most = listing(
            f"{number(own.max())} across {a}" for a, own in zip("xyz", inner, strict=True)
        )
        return f"The sections meet at {things.place(point, look)}. Their standard deviations are {most}."


@dataclass(frozen=True)
class Isovolume(Move):
    low: float | None
    high: float | None

    @property
    def title(self) -> str:
        return f"Draw and measure the isovolume {self._range}"

    @property
    def _range(self) -> str:
        if self.low is None or self.high is None:
            return (
                f"above {number(self.low)}"
                if self.high is None and self.low is not None
                else f"below {number(self.high or 0)}"
            )
        return f"from {span(self.low, self.high)}"

    def make(self, draft: Draft, notebook: Notebook) -> str:
        look = notebook.overview.unaveraged
        looks.come_back(draft, look)
        draft.apply(AddIsovolume(low=self.low, high=self.high))
        inside = np.isfinite(look.values)
        inside &= True if self.low is None else look.values >= self.low
        inside &= True if self.high is None else look.values <= self.high
        units = f" {look.block.field.units}".rstrip()
        subject = f"The part with {look.block.short_name} {self._range}{units}"
        found = solid(subject, "material", inside, look, draft, notebook)
        return found.finding.text if found else "It holds only specks."


def solid(
    subject: str, kind: str, inside: np.ndarray, look: Look, draft: Draft, notebook: Notebook
) -> Found | None:
    """A finding of what the scene now draws, whose samples are `inside`."""
    pieces = [one for one in components(inside, look.grid, most=5000) if one.voxels >= _SPECK]
    if not pieces:
        return None
    units, cells, largest = Units.of(look.block, None), cells_of(look.grid), pieces[0]
    volume, room = (cells.at(*np.nonzero(one)).sum() for one in (inside, np.isfinite(look.values)))
    numbers = {"fraction": volume / room, "pieces": len(pieces)}
    numbers["largest_share"] = largest.volume / volume
    text = f"{subject} fills {percent(volume / room)} of the data"
    if look.is_even:
        numbers[units.size_name] = volume * units.to_size
        numbers["length"] = largest.extents[0] * units.to_length
        text += f" ({quantity(float(f'{volume * units.to_size:.3g}'), units.size)})"
    text += f", in {plural(len(pieces), 'piece')}" + " or more" * (len(pieces) == 5000)
    text += (
        ". It is"
        if len(pieces) == 1
        else f". The largest has {percent(numbers['largest_share'])} of it, and is"
    )
    text += f" {quantity(numbers['length'], units.length)} long and" if look.is_even else ""
    text += f" centred at {things.place(largest.center, look)}."
    holes = [
        one
        for one in components(pores.closed(~inside), look.grid, most=5000)
        if one.voxels >= _SPECK
    ]
    if holes:
        numbers["enclosed"] = len(holes)
        text += f" It encloses {plural(len(holes), 'region')} of other values"
        text += f"{', the largest' * bool(holes[1:])} at {things.place(holes[0].center, look)}."
    size = largest.extents[0] if look.is_even else None
    return keep(notebook, draft, look, text, kind, numbers, largest.center, size)


def keep(
    notebook: Notebook, draft: Draft, look: Look, text: str, kind: str, numbers: dict[str, float],
    position: Vector | None = None, size: float | None = None,
) -> Found:  # fmt: skip
    """What was asked for by name comes before what merely stands out."""
    finding = Finding(
        text=text, kind=kind, position=position, size=size, measurements=numbers, step=notebook.step,
        level=look.level, data=draft.state.data, layers=draft.state.layers,
    )  # fmt: skip
    is_aside = kind in ("material", "labels") and notebook.wants("anomalies")
    notebook.found.append(
        found := Found(finding, (0 if is_aside else 2000) - notebook.step, look.resolution)
    )
    return found


@dataclass(frozen=True)
class Cloud(Move):
    title = "Render the volume, with a transfer function that sets its materials apart"

    def make(self, draft: Draft, notebook: Notebook) -> str:
        looks.come_back(draft, notebook.overview)
        draft.apply(AddVolume())
        denser = [one for one in notebook.materials if not one.is_below]
        if len(denser) < 2:
            return "The opacity follows the histogram."
        opacities = np.geomspace(0.02, 0.7, len(denser)).round(2).tolist()
        steps = zip((one.value for one in denser), opacities, strict=True)
        return draft.apply(SetTransferFunction(points=((denser[0].low, 0), *steps))).says


@dataclass(frozen=True)
class Census(Move):
    title = "Draw the labels, and compare their sizes"

    def make(self, draft: Draft, notebook: Notebook) -> str:
        look = notebook.overview.unaveraged
        looks.come_back(draft, look)
        draft.apply(AddLabels())
        bodies, units = objects(look.values, look.grid), Units.of(look.block, None)
        sizes = np.array([one.volume for one in bodies]) * units.to_size
        least, median, most = (float(f"{x:.3g}") for x in np.quantile(sizes, [0, 0.5, 1]))
        text = (
            f"There are {plural(len(bodies), 'label')}, from {span(least, most, units.size)}, with a "
            f"median of {number(median)}. The largest is {_called(bodies[0], look)}."
        )
        numbers = {
            "count": len(bodies),
            "smallest": sizes[-1],
            "median": median,
            "largest": sizes[0],
        }
        keep(notebook, draft, look, text, "labels", numbers, bodies[0].center)
        # What the data's edge cuts short is small for that reason.
        whole = [one for one in bodies if not one.touches_edge]
        logs = np.log([one.volume for one in whole]) if len(whole) > 7 else np.zeros(0)
        scores = (
            (logs - np.median(logs)) / max(1.4826 * np.median(np.abs(logs - np.median(logs))), 0.1)
            if logs.size
            else logs
        )
        for at in np.argsort(-np.abs(scores))[: min(5, (np.abs(scores) > _OUTLYING).sum())]:
            body, ratio = whole[at], float(np.exp(logs[at] - np.median(logs)))
            odd = (
                f"{_called(body, look).capitalize()} is {ratio:.2g} times the median size of the "
                f"whole labels: {quantity(body.volume * units.to_size, units.size)}."
            )
            own = {
                units.size_name: body.volume * units.to_size,
                "ratio": ratio,
                "label": body.label,
            }
            found = keep(notebook, draft, look, odd, "label", own, body.center, body.extents[0])
            layers = things.sections(look.block, look.data, body.center)
            found.finding, found.notability = found.finding.but(layers=layers), abs(scores[at])
            found.is_drawn_apart = True
        return text


def _called(body: Component, look: Look) -> str:
    name = look.block.field.labels.get(body.label)
    return f"label {body.label}{f' ({name})' if name else ''}, at {things.place(body.center, look)}"
