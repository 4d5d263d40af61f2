"""A volume of labels: how large they are, and which are unlike the others."""

from dataclasses import dataclass

import numpy as np

from ocula.actions.scene import AddLabels
from ocula.actions.scene.quantities import Units
from ocula.analysis.measuring.components import Component, objects
from ocula.analysis.standouts.noise import spread
from ocula.engine.draft import Draft
from ocula.explore import looks, things
from ocula.explore.look import Look
from ocula.explore.moves.base import Move
from ocula.explore.notebook import Notebook
from ocula.explore.solids import keep
from ocula.wording import plural, roughly

_OUTLYING = 3.5
_FEWEST = 8
_MOST_ODD = 5
_LEAST_SPREAD = 0.1
"""Of the logarithms of their sizes."""


@dataclass(frozen=True)
class Census(Move):
    title = "Draw the labels, and compare their sizes"

    def make(self, draft: Draft, notebook: Notebook) -> str:
        look = notebook.overview.unaveraged
        looks.come_back(draft, look)
        draft.apply(AddLabels())
        bodies, units = objects(look.values, look.grid), Units.of(look.block, None)
        least, median, most = np.quantile([b.volume * units.to_size for b in bodies], [0, 0.5, 1])
        text = (
            f"It has {plural(len(bodies), 'label')}, of {roughly(least)} to "
            f"{roughly(most, units.size)}, with a median of {roughly(median)}. "
            f"The largest is label {_called(bodies[0], look)}."
        )
        numbers = {"count": len(bodies), "smallest": least, "median": median, "largest": most}
        keep(notebook, draft, look, text, "labels", numbers, bodies[0].center)
        for body, ratio in _odd(bodies):
            size = body.volume * units.to_size
            odd = (
                f"Label {_called(body, look)}, is {roughly(ratio, digits=2)} times the median size "
                f"of the whole labels: {roughly(size, units.size)}."
            )
            numbers = {units.size_name: size, "ratio": ratio, "label": body.label}
            found = keep(notebook, draft, look, odd, "label", numbers, body.center, body.extents[0])
            layers = things.sections(look.block, look.data, body.center)
            found.finding, found.is_drawn_apart = found.finding.but(layers=layers), True
            found.notability = abs(np.log(ratio))
        return text


def _odd(bodies: list[Component]) -> list[tuple[Component, float]]:
    """Each with its size over the median. One that the edge cuts is small for that reason."""
    whole = [one for one in bodies if not one.touches_edge]
    if len(whole) < _FEWEST:
        return []
    logs = np.log([one.volume for one in whole])
    logs -= np.median(logs)
    bar = _OUTLYING * max(spread(logs), _LEAST_SPREAD)
    oddest = np.argsort(-np.abs(logs))[:_MOST_ODD]
    return [(whole[at], float(np.exp(logs[at]))) for at in oddest if abs(logs[at]) > bar]


def _called(body: Component, look: Look) -> str:
    name = look.block.field.labels.get(body.label)
    return f"{body.label}{f' ({name})' if name else ''}, at {things.place(body.center, look)}"
