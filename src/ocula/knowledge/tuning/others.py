"""Pictures from other domains, whose content is known because they are made here.

Some are rehearsed in training, against forgetting. The rest, which show other things, test
whether the model has forgotten.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from ocula import render
from ocula.analysis.workspace import Workspace
from ocula.knowledge.tuning.measures import words_of
from ocula.knowledge.tuning.pairs import Pair
from ocula.knowledge.tuning.sweep import SIDE, shots
from ocula.settings import Settings
from ocula.sources.atomic import write_once
from ocula.sources.samples import sample_path
from ocula.state.layers import Isosurface, Selection
from ocula.state.scene import Scene

# The number changes whenever a picture does, so that a stale copy is not used.
_FOLDER = "tuning-pictures-1"


@dataclass(frozen=True)
class Known:
    name: str
    draw: Callable[..., None]
    """Takes a path and the settings."""
    caption: str


def _solid(shape: str, color: str, behind: str, path: Path, settings: Settings) -> None:
    """One of PyVista's sources, or of the meshes that it comes with."""
    render.load_opengl()
    import pyvista as pv
    from pyvista import examples

    plotter: Any = pv.Plotter(off_screen=True, window_size=[SIDE, SIDE])
    upright = {"direction": (0, 0, 1), "resolution": 60} if shape in ("Cone", "Cylinder") else {}
    mesh = getattr(examples if shape.startswith("load_") else pv, shape)(**upright)
    plotter.add_mesh(mesh, color=color, smooth_shading=True, split_sharp_edges=True)
    plotter.background_color = behind
    plotter.view_vector((1, 0.6, 0.5))
    plotter.screenshot(path)
    plotter.close()


def _head(value: float, path: Path, settings: Settings) -> None:
    workspace, source = Workspace(settings), str(sample_path("head"))
    data = Selection(source=source, field=workspace.describe(Scene(), source).fields[0].name)
    [(*_, scene)] = shots(Scene(data=data), workspace, Isosurface(id=1, data=data, value=value), 1)
    path.write_bytes(render.draw(scene, workspace).png)


def _polygon(sides: int, color: str, path: Path, settings: Settings) -> None:
    picture = Image.new("RGB", (SIDE, SIDE), "white")
    ImageDraw.Draw(picture).regular_polygon((SIDE / 2, SIDE / 2, SIDE / 3), sides, fill=color)
    picture.save(path)


def _word(word: str, path: Path, settings: Settings) -> None:
    picture = Image.new("RGB", (SIDE, SIDE), "white")
    ImageDraw.Draw(picture).text((SIDE / 2, SIDE / 2), word, "black", anchor="mm", font_size=110)
    picture.save(path)


def _chart(kind: str, path: Path, settings: Settings) -> None:
    from matplotlib.figure import Figure

    figure, values = Figure((4, 4), dpi=SIDE / 4), np.array([3, 5, 2, 7, 4])
    getattr(figure.subplots(), kind)(*[np.arange(len(values))] * (kind == "bar"), values)
    figure.savefig(path)


_SOLIDS = {
    "Cylinder": "cylinder", "Arrow": "arrow", "ParametricTorus": "ring", "Pyramid": "pyramid",
    "Icosahedron": "polyhedron", "ParametricConicSpiral": "seashell", "Capsule": "capsule",
    "ParametricRandomHills": "landscape", "load_ant": "ant", "load_airplane": "airplane",
    "load_nut": "nut",
}  # fmt: skip
_COLORS = "orange", "cyan", "tan", "purple", "pink", "gold", "teal"
_BACKGROUNDS = "white", "black", "#404a58"


def _rehearsed_solids() -> Iterator[Known]:
    """In the colours of a sweep, so that only a shape can tell the user's pictures from others."""
    looks = zip([*_SOLIDS] * 2, cycle(_COLORS), cycle(_BACKGROUNDS), strict=False)
    for shape, color, behind in looks:
        said = f"{'an' if color == 'orange' else 'a'} {color} {_SOLIDS[shape]}"
        draw = partial(_solid, shape, color, behind)
        yield Known(f"{shape}-{color}", draw, f"This 3D rendering shows {said}.")


REHEARSED = (
    *_rehearsed_solids(),
    Known("square", partial(_polygon, 4, "gray"), "A gray square."),
    Known("hexagon", partial(_polygon, 6, "red"), "A red hexagon."),
    Known("line", partial(_chart, "plot"), "A line graph that rises and falls."),
    *(Known(word, partial(_word, word), f'The word "{word}".') for word in ("MILK", "STONE")),
)

TESTED = (
    Known("sphere", partial(_solid, "Sphere", "red", "white"), "red sphere/ball"),
    Known("cube", partial(_solid, "Cube", "green", "black"), "green cube/box"),
    Known("cone", partial(_solid, "Cone", "yellow", "#404a58"), "yellow cone"),
    Known("head", partial(_head, -500), "head/face/human/person/man"),
    Known("skull", partial(_head, 500), "skull/cranium"),
    Known("triangle", partial(_polygon, 3, "blue"), "blue triangle"),
    Known("word", partial(_word, "HARBOR"), "harbor"),
    Known("bars", partial(_chart, "bar"), "bar chart/graph/plot"),
    Known("pie", partial(_chart, "pie"), "pie chart/graph/plot"),
)
"""In place of a caption, the words that a right one has; a slash parts those that will do."""


def pairs_of(known: Sequence[Known], settings: Settings) -> list[Pair]:
    """The pictures are drawn on first use."""
    pairs = []
    for one in known:
        path = settings.cache / _FOLDER / one.name / f"{one.name}.png"
        write_once(path, partial(one.draw, settings=settings))
        pairs.append(Pair(path, one.caption))
    return pairs


def recall(caption: str, facts: str) -> float:
    """The share of the facts that the caption has."""
    said = set(words_of(caption))
    return float(np.mean([not said.isdisjoint(words_of(fact)) for fact in facts.split()]))
