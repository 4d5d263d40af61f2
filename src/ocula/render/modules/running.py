"""Runs a module in the sandbox, on a copy of the fields that it uses."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from weakref import WeakKeyDictionary

from PIL.ImageColor import getrgb

from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.render import datasets
from ocula.render.modules.made import Made, read_made
from ocula.render.modules.screening import screen
from ocula.runtime.confined import run_python
from ocula.state.layers import Module
from ocula.state.scene import Scene

SECONDS = 120
_GUEST = Path(__file__).parent / "guest" / "__main__.py"
_REMEMBERED = 8
_MADE: WeakKeyDictionary[Workspace, dict[str, Made]] = WeakKeyDictionary()


def key_of(layer: Module, scene: Scene, workspace: Workspace) -> str:
    """All that decides what it makes."""
    block = workspace.load(scene, layer.data)
    return repr(
        (
            layer.program.code,
            layer.program.parameters,
            layer.fields,
            layer.data,
            block.grid,
            block.read,
        )
    )


def run(layer: Module, scene: Scene, workspace: Workspace) -> Made:
    """Raises `Refusal` with the code's error. A change of look or camera runs nothing again."""
    known, key = _MADE.setdefault(workspace, {}), key_of(layer, scene, workspace)
    known[key] = known.pop(key) if key in known else _run(layer, scene, workspace)
    in_use = sum(one.kind == "module" for one in scene.layers)
    while len(known) > _REMEMBERED + in_use:
        del known[next(iter(known))]
    return known[key]


def input_of(layer: Module, scene: Scene, workspace: Workspace) -> Any:
    """Every field is at the points. A vector's magnitude or component is an array of its own."""
    block = workspace.load(scene, layer.data)
    data = datasets.dataset_of(block)
    for beside in (workspace.load(scene, selection) for selection in layer.beside):
        if beside.grid != block.grid:
            raise Refusal(
                f"{beside.field.name} and {block.field.name} are not read at one resolution; "
                'name one for both, as in "resolution level 3".'
            )
        other = datasets.dataset_of(beside)
        data.point_data.update(other.point_data)
        data.cell_data.update(other.cell_data)
    if block.name != block.field.name:
        arrays = data.point_data if block.field.name in data.point_data else data.cell_data
        arrays[block.name] = block.scalars.ravel()
    data = data.cell_data_to_point_data() if data.cell_data.keys() else data
    if layer.data.box:
        data = data.clip_box([end for ends in layer.data.box for end in ends], invert=False)
    return data


def _run(layer: Module, scene: Scene, workspace: Workspace) -> Made:
    screen(layer.program.code)
    data = input_of(layer, scene, workspace)
    vectors = (name for name, values in data.point_data.items() if values.shape[1:] == (3,))
    given = {
        "field": workspace.load(scene, layer.data).name,
        "vectors": next(vectors, ""),
        "parameters": layer.program.parameters,
        "background": [part / 255 for part in getrgb(scene.background)],
    }
    with TemporaryDirectory(prefix="ocula-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        datasets.save(data, folder / "data.vtk.xml")
        (folder / "module.py").write_text(layer.program.code, encoding="utf-8")
        (folder / "given.json").write_text(json.dumps(given), encoding="utf-8")
        ran = run_python(_GUEST, folder, workspace.settings, SECONDS)
        if ran.failure:
            last = ran.output.strip().rpartition("\n")[2][:300] * (ran.failure == "failed")
            raise Refusal(f"The module {ran.failure}{': ' * bool(last)}{last}.")
        made = read_made(folder, workspace.memory)
    if made.description.background == scene.background:
        return Made(made.description.but(background=None), made.datasets)
    return made
