"""Run as a script: draw one pixel and print the renderer's name, or fail, perhaps by crashing."""

import ctypes
import re
import sys
from importlib import import_module


def draw(library: str) -> str:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # no core file in the user's folder
    # Ocula has read data by the time it draws, so VTK's C++ runtime is loaded before Mesa's.
    core = import_module("vtkmodules.vtkCommonCore")
    if library:
        ctypes.CDLL(library, ctypes.RTLD_GLOBAL)
    import_module("vtkmodules.vtkRenderingOpenGL2")
    rendering = import_module("vtkmodules.vtkRenderingCore")

    renderer, window = rendering.vtkRenderer(), rendering.vtkRenderWindow()
    renderer.SetBackground(1, 0, 1)
    window.SetOffScreenRendering(True)
    window.SetSize(8, 8)
    window.AddRenderer(renderer)
    window.Render()
    pixel = core.vtkUnsignedCharArray()
    window.GetPixelData(4, 4, 4, 4, 1, pixel, 0)
    if pixel.GetTuple(0) != (255, 0, 255):
        sys.exit("it draws nothing")
    named = re.search(r"OpenGL renderer string:\s*(.+)", window.ReportCapabilities())
    return named[1] if named else "an unnamed renderer"


if __name__ == "__main__":
    print(draw(sys.argv[1]))
