"""Time and memory of `ocula replay --on` as the files grow in number, beside a plain loop.

    python benchmarks/replay.py FOLDER

The study is a translucent isosurface, a slice and a count. The loop is one PyVista process that
draws the same picture of each file and takes the same count. Each cell is a whole command, with
its start. Memory is the most that its processes held together, sampled twenty times a second.
"""

import json
import os
import resource
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path

SIDE, LEVEL, SIZE = 96, 0.5, (512, 384)
COUNTS = 12, 40


def write(folder):
    import numpy as np
    import pyvista as pv

    z, y, x = np.mgrid[-1 : 1 : SIDE * 1j, -1 : 1 : SIDE * 1j, -1 : 1 : SIDE * 1j]
    grid = pv.ImageData(dimensions=(SIDE,) * 3)
    paths = [folder / f"run_{number:02}.vti" for number in range(max(COUNTS))]
    for number, path in enumerate(paths):
        ring = np.hypot(np.hypot(x, y) - 0.6 + number / 200, z - 0.1 * np.sin(number + 4 * x))
        grid["speed"] = np.exp(-10 * ring**2).astype("f4").ravel()
        grid.save(path, compression=None)
    return paths


def loop(paths):
    from ocula.runtime.opengl import ensure_opengl

    ensure_opengl()
    import pyvista as pv

    counts = []
    for path in paths:
        grid, plotter = pv.read(path), pv.Plotter(off_screen=True, window_size=SIZE)
        surface = grid.contour([LEVEL], method="flying_edges", compute_normals=True)
        plotter.add_mesh(surface, color="red", opacity=0.5, smooth_shading=True)
        plotter.add_mesh(grid.slice("z"), clim=(0, 1))
        plotter.screenshot(Path(path).with_suffix(".png"))
        plotter.close()
        counts.append({"values": {"count": int((grid["speed"] > LEVEL).sum())}})
    print(json.dumps({"results": counts}))


def cell(folder, *arguments):
    """Seconds of CPU and on the clock, MiB, and each file's count."""
    import psutil

    def cpu():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    started, peak = (cpu(), time.perf_counter()), 0
    with (folder / "printed").open("w") as printed:
        process = psutil.Popen([sys.executable, *map(str, arguments)], stdout=printed)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(one.memory_info().rss for one in family))
            time.sleep(0.05)
    results = json.loads((folder / "printed").read_text())["results"]
    counts = [one["values"]["count"] for one in results]
    return cpu() - started[0], time.perf_counter() - started[1], peak / 2**20, counts


def main(folder):
    os.environ["OCULA_HOME"] = str(folder / "home")
    import ocula

    paths = write(folder)
    study = ocula.open(paths[0], size=SIZE)
    picture = f"half transparent red isosurface at {LEVEL}", "add a z slice"
    for request in (*picture, f"how many voxels are above {LEVEL}?"):
        assert study.ask(request).status == "done"
    print("Files; CPU a file in s; CPU, wall and a rerun's CPU over the loop's; MiB, the loop's.")
    for count in COUNTS:
        shutil.rmtree(out := folder / "out", ignore_errors=True)
        replay = "-m", "ocula", "replay", study.id, "--json", "--out", out, "--on"
        commands = (__file__, "loop"), replay, replay
        peer, cold, warm = (cell(folder, *command, *paths[:count]) for command in commands)
        assert cold[3] == warm[3] == peer[3]
        print(
            f"| {count} | {cold[0] / count:.2f} | {cold[0] / peer[0]:.2f} "
            f"| {cold[1] / peer[1]:.2f} | {warm[0] / peer[0]:.2f} "
            f"| {cold[2]:.0f} | {peer[2]:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    loop(sys.argv[2:]) if sys.argv[1] == "loop" else main(Path(sys.argv[1]).absolute())
