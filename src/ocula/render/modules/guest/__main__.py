"""Runs `module.py` on `data.vtk.xml`, and writes down what it added to the renderer."""

import json
import runpy
import sys
import traceback
from pathlib import Path
from typing import Any

import numpy as np
from vtkmodules.vtkCommonCore import vtkLogger, vtkOutputWindow, vtkStringOutputWindow
from vtkmodules.vtkIOXML import vtkXMLGenericDataObjectReader
from vtkmodules.vtkRenderingCore import vtkColorTransferFunction, vtkRenderer


class Renderer(vtkRenderer):
    def AddActor2D(self, actor: Any) -> None:
        """VTK has dropped this, but the examples that models learnt from are full of it."""
        self.AddViewProp(actor)


def colormap(name: str, low: float, high: float) -> vtkColorTransferFunction:
    from matplotlib import colormaps

    colors, ramp = colormaps[name], vtkColorTransferFunction()
    for step in range(64):
        ramp.AddRGBPoint(low + (high - low) * step / 63, *colors(step / 63)[:3])
    return ramp


def main() -> dict[str, Any]:
    given = json.loads(Path("given.json").read_text("utf-8"))
    vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_OFF)
    vtkOutputWindow.SetInstance(messages := vtkStringOutputWindow())
    reader = vtkXMLGenericDataObjectReader()
    reader.SetFileName("data.vtk.xml")
    reader.Update()
    data = reader.GetOutput()
    data.GetPointData().SetActiveScalars(given["field"])
    data.GetPointData().SetActiveVectors(given["vectors"])
    renderer = Renderer()
    renderer.SetBackground(*given["background"])
    names = {"data": data, "field": given["field"], "colormap": colormap}
    np.random.seed(0)
    source = Path("module.py").read_text("utf-8")
    try:
        exec(compile(source, "module.py", "exec"), names)
        names.setdefault("PARAMETERS", {}).update(given["parameters"])
        names["update_vtk_scene"](renderer)
    except (Exception, SystemExit) as error:
        own = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == "module.py"]
        place = f"line {own[-1].lineno}, `{own[-1].line}`: " if own else ""
        return {"error": f"{place}{type(error).__name__}: {error}"}
    made: dict[str, Any] = runpy.run_path(str(Path(__file__).with_name("props.py")))["describe"](
        renderer
    )
    return made | {"messages": (messages.GetOutput() or "")[:4000]}


if __name__ == "__main__":
    sys.argv[:] = ["module.py"]
    Path("made.json").write_text(json.dumps(main()), "utf-8")
