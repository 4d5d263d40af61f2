"""Peak memory of a planned read from a large local file, and what drawing adds to it.

    python benchmarks/read_memory.py FOLDER

FOLDER needs 5 GiB free. Each row is a process of its own that has drawn one small picture, so that
libraries are loaded; peaks are Linux's high-water mark of resident memory, over that state.
"""

import re
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

SHAPE = 256, 1024, 1024
"""1 GiB of float32, in z, y, x order."""
MEMORY = "128MiB"
NAMES = "a_1024x1024x256_float32.raw", "a.npy", "a.h5", "a.nc", "a.tif"
REQUESTS = "isosurface at 50", "volume render", "slice with normal 1, 1, 1", "what is the median?"


def plane(z):
    y, x = np.ogrid[: SHAPE[1], : SHAPE[2]]
    return (100 * np.exp(-((x - 600) ** 2 + (y - 400) ** 2 + (z - 128) ** 2) / 200**2)).astype("f4")


def write(folder):
    import h5py
    import netCDF4
    import tifffile

    raw, npy, hdf5, netcdf, tiff = (folder / name for name in NAMES)
    values = np.lib.format.open_memmap(npy, "w+", "f4", SHAPE)
    for z in range(SHAPE[0]):
        values[z] = plane(z)
    values.tofile(raw)
    tifffile.imwrite(tiff, values, compression="zlib", compressionargs={"level": 1})
    with h5py.File(hdf5, "w") as file:
        file.create_dataset("v", data=values, chunks=(64, 64, 64))
    with netCDF4.Dataset(netcdf, "w") as file:
        for name, size in zip("zyx", SHAPE, strict=True):
            file.createDimension(name, size)
        file.createVariable("v", "f4", tuple("zyx"))[:] = values


def resident(key):
    return int(re.search(rf"{key}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def measure(path, request):
    import ocula
    from ocula.analysis.needs import Need
    from ocula.engine.reads import Supply

    ocula.open(plane(128)[::16, ::16] * np.arange(9.0)[:, None, None] / 8).ask(request)
    study = ocula.open(path, memory=MEMORY)
    scene, workspace = study._conversation.state, study._conversation.workspace
    Path("/proc/self/clear_refs").write_text("5")
    base, started = resident("VmRSS"), time.perf_counter()
    Supply(scene, workspace).provide([Need(scene.data)])
    seconds, read = time.perf_counter() - started, resident("VmHWM") - base
    array = workspace.held / 2**20
    Path("/proc/self/clear_refs").write_text("5")
    assert study.ask(request).status == "done"
    adds = resident("VmHWM") - base - array
    print(f"| {path.suffix} | {array:.0f} | {read:.0f} | {seconds:.1f} | {request} | {adds:.0f} |")


if __name__ == "__main__":
    if len(sys.argv) == 3:
        measure(Path(sys.argv[1]), sys.argv[2])
    else:
        folder = Path(sys.argv[1])
        if not (folder / NAMES[3]).exists():
            write(folder)
        print(
            "| File | Array, MiB | Read's peak, MiB | Read, s | Request | It adds, MiB |",
            flush=True,
        )
        for name, request in zip(NAMES, [*REQUESTS, "threshold above 50"], strict=True):
            subprocess.run([sys.executable, __file__, folder / name, request], check=True)
