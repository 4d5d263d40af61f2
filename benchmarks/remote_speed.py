"""Time reads over HTTP against tensorstore and OpenVisus, and measure a read's peak memory.

    python benchmarks/remote_speed.py [--rounds 5] [--only zarr]

A float32 volume of 512 × 512 × 256 is written in each layout and served on loopback, by another
process, with 30 ms added to every request. In each round the readers open it afresh and take
turns to go first; the medians of the reads alone are compared. Ocula runs twice: as it comes, with
an empty disk cache to fill, and with none, as its peers have.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import tensorstore as ts

from ocula.settings import load_settings
from ocula.sources import Region, open_source
from ocula.sources.stores.transport.backlog import BACKLOG

SHAPE = 256, 512, 512
REGIONS: dict[str, Region] = {
    "1 MiB": ((64, 128), (64, 128), (64, 128)),
    "16 MiB": ((256, 512), (0, 128), (128, 256)),
    "256 MiB": ((0, 512), (0, 512), (0, 256)),
}
DELAY = 0.03
ZSTD = [{"name": "bytes"}, {"name": "zstd", "configuration": {"level": 3}}]
ZARRS = {
    "Zarr 2, blosc, 1 MiB chunks": (
        "zarr",
        {"chunks": [64] * 3, "compressor": {"id": "blosc", "cname": "lz4", "shuffle": 1}},
    ),
    "Zarr 3, zstd, 128 KiB chunks": (
        "zarr3",
        {
            "chunk_grid": {"name": "regular", "configuration": {"chunk_shape": [32] * 3}},
            "codecs": ZSTD,
        },
    ),
    "Zarr 3, zstd, 128 KiB chunks in shards": (
        "zarr3",
        {
            "chunk_grid": {"name": "regular", "configuration": {"chunk_shape": [128] * 3}},
            "codecs": [
                {
                    "name": "sharding_indexed",
                    "configuration": {"chunk_shape": [32] * 3, "codecs": ZSTD},
                }
            ],
        },
    ),
}
ARCOS = {"IDX, ARCO, zip, 128 KiB blocks": "128kb", "IDX, ARCO, zip, 1 MiB blocks": "1mb"}
PEAK = """
import sys
from pathlib import Path
from ocula.sources import open_source
def peak():
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024
source = open_source(sys.argv[1])
before = peak()
values = source.read(source.describe().fields[0].name)
print([values.nbytes, peak() - before, peak()])
"""

Opener = Callable[[], Callable[[Region], np.ndarray]]


def volume() -> np.ndarray:
    """Smooth shapes and noise at a 12-bit scanner's precision: compressible, but only just."""
    z, y, x = (np.sin(np.arange(count, dtype="f4") / 40) for count in SHAPE)
    noise = np.random.default_rng(0).standard_normal(SHAPE, "f4")
    return np.round(2000 + 1500 * z[:, None, None] * y[:, None] * x + 20 * noise)


def write_arco(path: Path, block: str, values: np.ndarray) -> None:
    import OpenVisus as visus

    fields = [visus.Field("values", "float32")]
    with redirect_stdout(sys.stderr):
        data = visus.CreateIdx(url=str(path), dims=SHAPE[::-1], fields=fields, arco=block)
        data.write(values)
        data.compressDataset("zip")


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    command = [sys.executable, "-m", "tests.remote.server", str(folder), str(DELAY)]
    root = Path(__file__).parents[1]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def with_ocula(url: str, cache: Path, size: str) -> Opener:
    def opened():
        source = open_source(url, settings=load_settings(cache=cache, cache_size=size))
        return lambda region: source.read("values", region=region)

    return opened


def with_tensorstore(url: str, driver: str) -> Opener:
    def opened():
        array = ts.open({"driver": driver, "kvstore": f"{url}/"}).result()
        return lambda region: array[window(region)].read().result()

    return opened


def with_openvisus(url: str) -> Opener:
    import OpenVisus as visus

    def opened():
        data = visus.LoadDataset(url)
        return lambda region: data.read(logic_box=list(zip(*region, strict=True)))

    return opened


def window(region: Region) -> tuple[slice, ...]:
    return tuple(slice(*span) for span in region[::-1])


def compare(url: str, peer: Opener, values: np.ndarray, cache: Path, rounds: int) -> None:
    openers = [peer, with_ocula(url, cache, "10GiB"), with_ocula(url, cache, "0")]
    for size, region in REGIONS.items():
        times: dict[Opener, list[tuple[float, float]]] = {opener: [] for opener in openers}
        # Small reads are noisy and cheap.
        for turn in range(1 + rounds * (1 if size == "256 MiB" else 3)):
            for opener in openers[turn % 3 :] + openers[: turn % 3]:
                start = time.perf_counter()
                read = opener()
                opened = time.perf_counter()
                found = read(region)
                times[opener].append((opened - start, time.perf_counter() - opened))
                if not np.array_equal(found, values[window(region)]):
                    raise SystemExit("A reader gave the wrong values.")
                del found
                BACKLOG.flush()
                shutil.rmtree(cache, ignore_errors=True)
        # The first round pays for imports.
        (its_open, its), (our_open, cached), (_, bare) = (
            [1000 * median(column) for column in zip(*rows[1:], strict=True)]
            for rows in times.values()
        )
        print(
            f"  {size:>8}: peer {its:5.0f} ms; Ocula {cached:5.0f} ms ({cached / its:.2f}), "
            f"with no cache {bare:5.0f} ms ({bare / its:.2f}); "
            f"opening {its_open:.0f} and {our_open:.0f} ms",
            flush=True,
        )


def peak_memory(url: str, cache: Path) -> None:
    shutil.rmtree(cache, ignore_errors=True)
    variables = os.environ | {"OCULA_CACHE": str(cache)}
    said = subprocess.check_output([sys.executable, "-c", PEAK, url], env=variables)
    array, added, whole = (count / 1e6 for count in json.loads(said))
    print(
        f"  memory for {array:.0f} MB: the read adds {added:.0f} MB, the process peaks at "
        f"{whole:.0f} MB, and the target is {1.3 * array + 100:.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", default="", help="words of a layout's name")
    options, values = parser.parse_args(), volume()
    for name in [*ZARRS, *ARCOS]:
        if options.only.lower() not in name.lower():
            continue
        with TemporaryDirectory() as scratch, serving(folder := Path(scratch)) as server:
            if name in ZARRS:
                (driver, metadata), url = ZARRS[name], f"{server}/a.zarr"
                store = {"driver": "file", "path": f"{folder / 'a.zarr'}/"}
                spec = {"driver": driver, "kvstore": store, "metadata": metadata}
                ts.open(spec, create=True, shape=SHAPE, dtype=ts.float32).result()[...] = values
                peer = with_tensorstore(url, driver)
            else:
                write_arco(folder / "a.idx", ARCOS[name], values)
                peer = with_openvisus(url := f"{server}/a.idx")
            print(f"{name}, against {'tensorstore' if name in ZARRS else 'OpenVisus'}", flush=True)
            compare(url, peer, values, folder / "cache", options.rounds)
            if sys.platform == "linux":
                peak_memory(url, folder / "cache")


if __name__ == "__main__":
    main()
