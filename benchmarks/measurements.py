"""Times exact statistics and the measuring of labels, each beside a peer in the same run.

python benchmarks/measurements.py VOLUMES [--gib 1] [--memory 64MiB]
"""

import argparse
import time
import tracemalloc
from pathlib import Path
from tempfile import TemporaryDirectory

import dask.array
import numpy as np
import tifffile
from skimage.measure import regionprops_table

import ocula
from ocula.analysis.measuring.components import objects
from ocula.sources.grid import Grid


def timed(work):
    """The best of three."""
    runs = []
    for _ in range(3):
        started = time.perf_counter()
        result = work()
        runs.append(time.perf_counter() - started)
    return min(runs), result


def exact(folder, gib, memory):
    shape, rng = (round(512 * gib), 1024, 1024), np.random.default_rng(0)
    values = np.lib.format.open_memmap(folder / "scan.npy", "w+", "u2", shape)
    for plane in values:
        plane[:] = rng.integers(0, 4096, plane.shape, "u2")
    values.flush()
    study = ocula.open(folder / "scan.npy", memory=memory)
    asked = ocula.actions.GetStatistics(measures=("mean", "std"), exact=True)
    lazy = dask.array.from_array(values, (8, 1024, 1024), name=False)
    ours, turn = timed(lambda: study.apply(asked))
    theirs, (mean, std, *_) = timed(
        lambda: dask.compute(lazy.mean(), lazy.std(), lazy.min(), lazy.max())
    )
    tracemalloc.start()
    study.apply(asked)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    error = max(abs(turn.values["mean"] / mean - 1), abs(turn.values["std"] / std - 1))
    print(f"exact statistics of {gib} GiB: {ours:.1f} s, {ours / theirs:.2f} of dask.array's time")
    print(f"  at most {peak / 2**20:.0f} MiB allocated under {memory}; they differ by {error:.0e}")


def labelled(volumes):
    labels = tifffile.imread(volumes / "nuclei_label.tif")
    wanted = "area", "centroid", "bbox", "inertia_tensor_eigvals"
    ours, _ = timed(lambda: objects(labels, Grid(labels.shape[::-1])))
    theirs, _ = timed(lambda: regionprops_table(labels, properties=wanted))
    print(f"20 nuclei: {ours:.2f} s, {ours / theirs:.1f} of scikit-image's time")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("volumes", type=Path)
    parser.add_argument("--gib", type=float, default=1)
    parser.add_argument("--memory", default="64MiB")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        exact(Path(folder), options.gib, options.memory)
    labelled(options.volumes)


if __name__ == "__main__":
    main()
