"""Where a scene and a figure go different ways: drawing them, and their JSON."""

from contextlib import suppress
from importlib import metadata
from typing import Any

from ocula.analysis.block import Block
from ocula.analysis.needs import Need
from ocula.analysis.views import View
from ocula.analysis.workspace import Workspace
from ocula.drawing import Drawing
from ocula.errors import Refusal
from ocula.sources import fingerprint
from ocula.state.base import State
from ocula.state.scene import Scene

_LIBRARIES = {"scene": ("pyvista", "vtk", "numpy"), "figure": ("pandas", "numpy")}


def kind_of(state: State) -> str:
    return "scene" if isinstance(state, Scene) else "figure"


def state_from(document: dict[str, Any]) -> State:
    if "source" not in document:
        return Scene.model_validate(document)
    from ocula.state.figure import Figure

    return Figure.model_validate(document)


def draw(state: Any, workspace: Workspace, preview: bool = False) -> Drawing | None:
    """None while there is nothing to draw."""
    if not state.is_drawn:
        return None
    if isinstance(state, Scene):
        from ocula import render

        return render.draw(state, workspace, preview)
    if state.pictures:
        from ocula.study import composites

        return composites.draw(state, workspace, preview)
    from ocula import ggplot

    return ggplot.draw(state, workspace, preview)


def plan(state: Any, since: Any = None) -> str:
    """A figure's data steps and plot, in words. A scene's actions speak for themselves."""
    if isinstance(state, Scene) or not state.is_drawn:
        return ""
    from ocula import ggplot

    return ggplot.plan(state, None if isinstance(since, Scene) else since)


def document(state: State, workspace: Workspace, drawing: Drawing | None) -> dict[str, Any]:
    """The state's JSON, with what it leaves to the data and to drawing filled in."""
    resolved = drawing.resolved if drawing else {}
    if isinstance(state, Scene) and state.data:
        block = _chosen(state, workspace)
        data: dict[str, Any] = {"bytes": block.bytes, "units": block.field.units}
        if read := block.read:
            data |= {"level": read.level, "stride": read.stride, "part": read.part}
        if block.grid and block.field.grid:
            data |= {"shape": block.grid.shape, "full_shape": block.field.grid.shape}
            data |= {"spacing": block.grid.spacing}
        resolved = resolved | {"data": data}
    merged: dict[str, Any] = _merged(state.model_dump(mode="json", exclude={"origin"}), resolved)
    return merged


def _chosen(scene: Scene, workspace: Workspace) -> Block:
    """As it is read or, where no layer draws it, as a question would read it."""
    block = workspace.load(scene, scene.chosen)
    if block.read and block.read not in scene.reads:
        with suppress(Refusal):
            (decision,) = View(scene, workspace).decide([Need(scene.chosen.stored)])
            return workspace.block(scene, scene.chosen, decision.read)
    return block


def _merged(base: Any, over: Any) -> Any:
    if isinstance(base, dict) and isinstance(over, dict):
        return base | {key: _merged(base.get(key), value) for key, value in over.items()}
    if isinstance(base, list) and isinstance(over, list) and len(base) == len(over):
        return [_merged(one, other) for one, other in zip(base, over, strict=True)]
    return list(over) if isinstance(over, tuple) else over


def about(state: Any, workspace: Workspace) -> tuple[dict[str, Any], str]:
    """What the open data holds, as facts and in words."""
    from ocula.analysis import about

    if not isinstance(state, Scene):
        return about.table(workspace.table(state.source, state.sheet))
    if state.data is None and workspace.from_catalog:
        from ocula import catalog

        return catalog.about(workspace.settings)
    if state.data is None:
        return about.collection(workspace.collection)
    return about.dataset(state, workspace, state.data)


def reading(state: Any, workspace: Workspace, source: str) -> tuple[str, tuple[str, ...]]:
    """A source's fingerprint, and what its reader would have the user know."""
    if isinstance(state, Scene):
        opened = workspace.source(state, source)
        return opened.fingerprint(), opened.describe().notes
    table = workspace.table(source, state.sheet if source == state.source else None)
    return fingerprint(table.files), table.notes


def versions(state: State, drawing: Drawing | None) -> dict[str, str]:
    found = {name: metadata.version(name) for name in ("ocula", *_LIBRARIES[kind_of(state)])}
    return found | (drawing.resolved.get("versions", {}) if drawing else {})
