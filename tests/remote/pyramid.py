"""A float32 volume of 4096 × 4096 × 512, or 32 GiB, each chunk of which is computed on demand.

It is a bright ball, of 100 at `CENTRE`, among faint ripples. As OME-Zarr it has seven levels, each
half the last along all axes, in chunks of 32³; as ARCO IDX it has blocks of as many samples.
A coarse sample is the value at its own place, so `values` is the answer at every level.
"""

import json
import re
import zlib

import numpy as np

SHAPE = 4096, 4096, 512
CENTRE = 2560, 1536, 256
BITMASK = "010101201201201012012012012012012"
LEVELS = 7
CHUNK = 32
BLOCK_BITS = 15
IDX_HEADER = (
    "(version)\n6\n(box)\n0 4095 0 4095 0 511\n(fields)\ndensity float32 default_compression(zip)\n"
    f"(bits)\nV{BITMASK}\n(bitsperblock)\n{BLOCK_BITS}\n(blocksperfile)\n1\n"
    f"(filename_template)\n./big/%04x.bin\n(arco)\n{4 << BLOCK_BITS}\n"
)
_PATHS = (
    r"/big\.idx|/big\.zarr/\.z(attrs|group)|/big\.zarr/[0-6]/(\.zarray|\d+/\d+/\d+)"
    r"|/big/0/density(/[0-9a-f]{4}){4}\.bin"
)


def values(x, y, z):
    """Indexed z, y, x, at these rows of full-resolution indices."""
    x, y, z = (np.asarray(line, float) for line in (x, y, z))
    bx, by, bz = (
        np.exp(-(((line - centre) / width) ** 2))
        for line, centre, width in zip((x, y, z), CENTRE, (600, 600, 150), strict=True)
    )
    ball = 100 * bz[:, None, None] * by[:, None] * bx
    ripples = 5 * (np.sin(np.pi * y / 256)[:, None] * np.sin(np.pi * x / 256)) ** 2
    return (ball + ripples).astype("<f4")


def has(path):
    return bool(re.fullmatch(_PATHS, path))


def file(path):
    if path == "/big.idx":
        return IDX_HEADER.encode()
    if path.startswith("/big/"):
        number = int("".join(re.findall("[0-9a-f]{4}", path)), 16)
        return zlib.compress(visus_block("density", 0, number), 1)
    first, *rest = path.split("/")[2:]
    if not rest:
        return json.dumps(_multiscales() if first == ".zattrs" else {"zarr_format": 2}).encode()
    if rest == [".zarray"]:
        return json.dumps(_array(int(first))).encode()
    lines = [(int(place) * CHUNK + np.arange(CHUNK)) << int(first) for place in rest[::-1]]
    return zlib.compress(values(*lines).tobytes(), 1)


def visus_block(field, time, number):
    """Row-major, from the places of the block's first and last HZ addresses."""
    addresses = number << BLOCK_BITS, ((number + 1) << BLOCK_BITS) - 1
    first, last = map(_place, addresses)
    level = addresses[1].bit_length()
    finer = BITMASK[level - (number > 0) :]
    steps = [2 ** finer.count(axis) for axis in "012"]
    return values(*map(range, first, np.add(last, 1), steps)).tobytes()


def _place(address):
    digits = f"{address:b}"[1:] + "1" if address else ""
    place = [0, 0, 0]
    for axis, digit in zip(map(int, BITMASK), digits.ljust(len(BITMASK), "0"), strict=True):
        place[axis] = 2 * place[axis] + int(digit)
    return place


def _multiscales():
    datasets = [
        {"path": str(k), "coordinateTransformations": [{"type": "scale", "scale": [2.0**k] * 3}]}
        for k in range(LEVELS)
    ]
    axes = [{"name": name, "type": "space"} for name in "zyx"]
    return {"multiscales": [{"version": "0.4", "axes": axes, "datasets": datasets}]}


def _array(level):
    return {
        "zarr_format": 2,
        "shape": [count >> level for count in SHAPE[::-1]],
        "chunks": [CHUNK] * 3,
        "dtype": "<f4",
        "compressor": {"id": "zlib", "level": 1},
        "fill_value": 0,
        "order": "C",
        "filters": None,
        "dimension_separator": "/",
    }
