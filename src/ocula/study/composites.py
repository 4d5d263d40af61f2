"""Drawing a figure that has pictures among its panels: VTK draws those, and R sets the page."""

from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase
from weakref import WeakKeyDictionary

from ocula import ggplot, render
from ocula.analysis.workspace import Workspace
from ocula.drawing import Drawing, Plate
from ocula.ggplot.pictures import sized
from ocula.state.figure import Figure

_PLATES: WeakKeyDictionary[Workspace, dict[str, Plate]] = WeakKeyDictionary()
"""Those of the last drawing, so that a change to one panel draws no other again."""


def draw(figure: Figure, workspace: Workspace, preview: bool) -> Drawing:
    figure = ggplot.compose(figure, workspace)
    scenes = {a: s for a, s in zip(ascii_lowercase, sized(figure), strict=False) if s}
    known = _PLATES.get(workspace, {})
    plates = _PLATES[workspace] = {
        key: known.get(key) or render.plate(scene, workspace)
        for scene in scenes.values()
        if (key := scene.model_dump_json())
    }
    each = [plates[scene.model_dump_json()] for scene in scenes.values()]
    drawing = ggplot.draw(figure, workspace, preview, each)

    def write(folder: Path) -> dict[str, Path]:
        """Each picture's own script goes in a folder of the panel's name."""
        written = drawing.write(folder)
        for letter, scene in scenes.items():
            (own := folder / f"{written['script'].stem}_panel_{letter}").mkdir(exist_ok=True)
            written[f"script_{letter}"] = render.draw(scene, workspace).write(own)["script"]
        return written

    sources = (workspace.source(scene, one) for scene in scenes.values() for one in scene.sources)
    notes = [note for source in sources for note in source.describe().notes]
    return replace(drawing, write=write, notes=[*dict.fromkeys(notes), *drawing.notes])
