"""Time and memory of a table of statistics as the runs grow in number, beside a plain loop.

    python benchmarks/ensembles.py FOLDER

FOLDER needs 500 MiB free. Each cell is a new process that has done the same work on two runs,
so that libraries are loaded. Memory is Linux's high-water mark over that state. The loop reads
each file with PyVista and takes the same five statistics with NumPy.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pyvista as pv

SIDE = 48
COUNTS = 50, 200, 800
PEERS = np.min, np.max, np.mean, np.median, np.std


def write(folder):
    rng, grid = np.random.default_rng(0), pv.ImageData(dimensions=(SIDE,) * 3)
    for number in range(max(COUNTS)):
        name = f"run_{number:03}.vti"
        (folder / "all").mkdir(parents=True, exist_ok=True)
        grid["speed"] = rng.gamma(2, 10, grid.n_points).astype("f4")
        grid.save(folder / "all" / name, compression=None)
        for count in (count for count in (2, *COUNTS) if number < count):
            (folder / str(count)).mkdir(exist_ok=True)
            (folder / str(count) / name).hardlink_to(folder / "all" / name)


def loop(folder):
    speeds = (pv.read(path)["speed"].astype(float) for path in sorted(folder.iterdir()))
    return [[float(peer(speed)) for peer in PEERS] for speed in speeds]


def ask(folder):
    import ocula

    rows = ocula.open(folder).ask("summarise the runs").values["rows"]
    return [[row[f"{peer.__name__} speed"] for peer in PEERS] for row in rows]


def resident(key):
    return int(re.search(rf"{key}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def measure(folder, work):
    work(folder.with_name("2"))
    Path("/proc/self/clear_refs").write_text("5")
    base, wall, cpu = resident("VmRSS"), time.perf_counter(), time.process_time()
    table = work(folder)
    times = {"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu}
    print(json.dumps(times | {"peak": resident("VmHWM") - base, "table": table}))


def cell(folder, count, work):
    own = {"OCULA_HOME": str(folder / "home"), "OCULA_CACHE": str(folder / "cache")}
    command = [sys.executable, __file__, folder / str(count), work]
    return json.loads(subprocess.check_output(command, env=os.environ | own))


def main(folder):
    if not (folder / "all").exists():
        write(folder)
    print("Runs; CPU a run in ms; CPU, wall and cached CPU over the loop's; MiB, and the loop's.")
    for count in COUNTS:
        shutil.rmtree(folder / "cache", ignore_errors=True)
        peer, cold, warm = (cell(folder, count, work) for work in ("loop", "ask", "ask"))
        np.testing.assert_allclose(cold["table"], peer["table"], rtol=1e-9)
        assert warm["table"] == cold["table"]
        print(
            f"| {count} | {1000 * cold['cpu'] / count:.1f} | {cold['cpu'] / peer['cpu']:.2f} "
            f"| {cold['wall'] / peer['wall']:.2f} | {warm['cpu'] / peer['cpu']:.2f} "
            f"| {cold['peak']:.0f} | {peer['peak']:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    if len(sys.argv) == 3:
        measure(Path(sys.argv[1]), {"loop": loop, "ask": ask}[sys.argv[2]])
    else:
        main(Path(sys.argv[1]).absolute())
