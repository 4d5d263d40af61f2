"""Time and memory of scenes, each as a ratio to plain PyVista drawing the same in the same run.

    python benchmarks/scene_speed.py HEAD.vti [--repeats 7]

The file is a CT scan with bone at 1500. Ours and the peer take turns, and the medians are compared.
"""

import argparse
import compileall
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import ocula
from ocula import render
from ocula.settings import load_settings
from ocula.study.opening import begin

OCULA = [sys.executable, "-m", "ocula"]
START = """
import sys
import pyvista as pv
data = pv.read(sys.argv[1])
plotter = pv.Plotter(off_screen=True)
"""
SURFACE = """
plotter.background_color = "black"
surface = data.contour([1500], method="flying_edges", compute_normals=True)
plotter.add_mesh(surface, color="ivory", smooth_shading=True, opacity={opacity})
"""
SLICE = 'plotter.add_mesh(data.slice("z"), cmap="gray")\n'
VOLUME = 'plotter.add_volume(data, opacity="sigmoid", shade=True)\n'
END = 'plotter.screenshot("peer.png")\n'
FIRST = "isosurface at 1500 in ivory on black"
SECOND = "add an axial slice and make the surface half transparent"
CASES = {
    "isosurface": ([FIRST], SURFACE.format(opacity=1)),
    "translucent": ([f"{FIRST}, then {SECOND}"], SURFACE.format(opacity=0.5) + SLICE),
    "the same in two turns": ([FIRST, SECOND], SURFACE.format(opacity=0.5) + SLICE),
    "volume": (["volume render"], VOLUME),
}
# A child's peak starts at its parent's size, so a small process stands between.
PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=-3);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def commands(case: str, source: Path) -> tuple[list[str], list[str]]:
    requests, drawing = CASES[case]
    ours = [*OCULA, "ask", str(source), *requests, "--out", "out"]
    return ours, [sys.executable, "-c", START + drawing + END, str(source)]


def run(command: list[str]) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def timed(works: list[Callable[[], object]], repeats: int) -> list[float]:
    """The first round only warms up."""
    rounds = []
    for _ in range(repeats + 1):
        rounds.append([])
        for work in works:
            started = time.perf_counter()
            work()
            rounds[-1].append(time.perf_counter() - started)
    return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]


def report(what: str, ours: float, peer: float, unit: str) -> None:
    print(f"{what:<34}{ours:9.2f} {unit:<4}{peer:9.2f} {unit:<4}{ours / peer:7.2f}", flush=True)


def frames(source: Path, repeats: int) -> None:
    """Both sides have the surface already, and make a window, draw it and encode a PNG."""
    import pyvista as pv

    conversation = begin(source, load_settings())
    conversation.ask(FIRST)
    surface = pv.read(source).contour([1500], method="flying_edges", compute_normals=True)

    def peer() -> None:
        plotter = pv.Plotter(off_screen=True)
        plotter.background_color = "black"
        plotter.add_mesh(surface, color="ivory", smooth_shading=True)
        plotter.screenshot("peer.png")
        plotter.close()

    draw = partial(render.draw, conversation.state, conversation.workspace)
    preview, saved, plain = timed([partial(draw, preview=True), draw, peer], repeats)
    report("preview", preview, plain, "s")
    report("saved picture", saved, plain, "s")


def write_large(path: Path) -> None:
    """A rippled ball of 512³ 16-bit samples."""
    import pyvista as pv

    z, y, x = (line.astype("f4") for line in np.ogrid[-1:1:512j, -1:1:512j, -1:1:512j])
    depth = 1.2 - np.sqrt(x * x + y * y + z * z) + 0.05 * np.sin(9 * x) * np.cos(7 * y)
    image = pv.ImageData(dimensions=(512,) * 3)
    image["density"] = (3000 * depth.clip(0)).astype("u2").ravel()
    image.save(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("source", type=lambda name: Path(name).resolve())
    parser.add_argument("--repeats", type=int, default=7)
    given = parser.parse_args()
    # An installed package has its bytecode, as PyVista has here.
    compileall.compile_dir(Path(ocula.__file__).parent, quiet=1)
    render.load_opengl()
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["OCULA_HOME"] = scratch
        print(f"{'':<34}{'Ocula':>9}{'PyVista':>14}{'ratio':>12}")
        for case in CASES:
            works = [partial(run, command) for command in commands(case, given.source)]
            report(f"cold ask, {case}", *timed(works, given.repeats), "s")
        frames(given.source, given.repeats)
        write_large(large := Path("large.vti"))
        for case in ("isosurface", "volume"):
            peaks = (run([sys.executable, "-c", PEAK, *one]) for one in commands(case, large))
            report(f"peak memory at 512³, {case}", *(int(kib) / 1024 for kib in peaks), "MiB")
        (seconds,) = timed([partial(run, [*OCULA, "--help"])], given.repeats)
        print(f"{'ocula --help':<34}{seconds:9.2f} s")


if __name__ == "__main__":
    main()
