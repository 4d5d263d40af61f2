import os
import subprocess
import sys

import pytest

DRAW = """
import sys
from ocula.runtime import opengl

if sys.argv[1] == "own":
    opengl.MESA.require()
    opengl._candidates = lambda: [opengl._own_mesa()]
opengl.ensure_opengl()
print("<drawing>", file=sys.stderr, flush=True)
import pyvista as pv

plotter = pv.Plotter(off_screen=True, window_size=(32, 32))
plotter.add_mesh(pv.Sphere(), color="red", lighting=False)
print(*plotter.screenshot()[16, 16])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
@pytest.mark.parametrize("mesa", ["any", pytest.param("own", marks=pytest.mark.slow)])
def test_it_draws_with_no_display_and_no_warning(mesa):
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    done = subprocess.run(
        [sys.executable, "-c", DRAW, mesa], env=environment, capture_output=True, text=True
    )
    assert done.stdout == "255 0 0\n", done.stderr
    assert done.stderr.endswith("<drawing>\n")
