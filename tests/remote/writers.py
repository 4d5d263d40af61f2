"""Stores for tests: Zarr by zarr-python, and IDX straight from the definition of HZ order."""

import struct
import zlib

import imagecodecs
import numpy as np
import zarr

VALUES = np.random.default_rng(1).integers(1, 3000, (13, 20, 27)).astype(np.int16)
_PACKERS = {
    "raw": (0, bytes),
    "zip": (3, zlib.compress),
    "lz4": (7, lambda block: imagecodecs.lz4_encode(block, header=False)),
}


def write_zarr(path, values=VALUES, chunks=(4, 8, 8), **options):
    zarr.create_array(path, data=values, chunks=chunks, overwrite=True, **options)
    return path


def write_ome(path, levels, scales, shifts=None, axes="zyx", version="0.4", more=None, **options):
    """`levels` are arrays; each has a scale, and perhaps a translation."""
    kinds = {"t": "time", "c": "channel"}
    datasets = []
    group = zarr.open_group(path, mode="w", zarr_format=3 if version == "0.5" else 2)
    for level, values in enumerate(levels):
        group.create_array(str(level), data=values, **{"chunks": (4,) * values.ndim} | options)
        steps = [{"type": "scale", "scale": scales[level]}]
        steps += [{"type": "translation", "translation": shifts[level]}] if shifts else []
        datasets.append({"path": str(level), "coordinateTransformations": steps})
    listed = [{"name": name, "type": kinds.get(name, "space")} for name in axes]
    said = {"multiscales": [{"version": version, "axes": listed, "datasets": datasets}]}
    said |= more or {}
    group.attrs.update({"ome": {"version": version, **said}} if version == "0.5" else said)
    return path


def idx_blocks(values, bitmask, bits, hz=False):
    """The bytes of each block that holds a sample, by its number."""
    sides = [2 ** bitmask.count(axis) for axis in "210"]
    padded, inside = np.zeros([*sides, *values.shape[3:]], values.dtype), np.zeros(sides, bool)
    padded[tuple(map(slice, values.shape))], inside[tuple(map(slice, values.shape[:3]))] = values, 1
    left, address = list(np.indices(sides)[::-1]), np.zeros(sides, np.int64)
    for place, axis in enumerate(map(int, reversed(bitmask))):
        address |= (left[axis] & 1) << place
        left[axis] = left[axis] >> 1
    address |= 1 << len(bitmask)
    address = (address // (address & -address)) >> 1
    blocks = {}
    for number in np.unique(address[inside] >> bits).tolist():
        held = address >> bits == number
        blocks[number] = padded[held][np.argsort(address[held]) if hz else ...].tobytes()
    return blocks


def idx_header(values, bitmask, bits, options="", **more):
    kind = values.dtype.name + (f"[{values.shape[3]}]" if values.ndim == 4 else "")
    said = {
        "version": 6,
        "box": " ".join(f"0 {count - 1}" for count in values.shape[2::-1]),
        "fields": f"density {kind} {options}",
        "bits": f"V{bitmask}",
        "bitsperblock": bits,
        "blocksperfile": 16,
    }
    return "".join(f"({key})\n{value}\n" for key, value in (said | more).items())


def write_idx(
    path,
    values=VALUES,
    bitmask="01012012012012",
    bits=7,
    *,
    codec="zip",
    hz=False,
    arco=False,
    **more,
):
    flag, pack = _PACKERS[codec]
    blocks = {n: pack(block) for n, block in idx_blocks(values, bitmask, bits, hz).items()}
    options = f"default_compression({codec}) default_layout({'hzorder' if hz else ''})"
    said = {
        "filename_template": f"./{path.stem}/%04x.bin",
        "arco": arco * values[0, 0, 0].nbytes << bits,
    }
    path.write_text(idx_header(values, bitmask, bits, options, **said | more))
    folder = path.with_suffix("") / ("0/density/0000/0000/0000" if arco else "")
    folder.mkdir(parents=True, exist_ok=True)
    if arco:
        for number, block in blocks.items():
            (folder / f"{number:04x}.bin").write_bytes(block)
        return path
    for first in {number // 16 * 16 for number in blocks}:
        table, data = bytes(40), b""
        for block in (blocks.get(first + row, b"") for row in range(16)):
            start = (40 * 17 + len(data)) * bool(block)
            table += struct.pack(">8x4I16x", start, 0, len(block), flag | 0x10 * (not hz))
            data += block
        (folder / f"{first:04x}.bin").write_bytes(table + data)
    return path


def write_old_idx(path, version, values=VALUES):
    """In float32, which the first two versions keep big-endian."""
    values, bitmask = values.astype(">f4" if version <= 2 else "<f4"), "01012012012012"
    said = {"version": version, "blocksperfile": 4, "filename_template": f"./{path.stem}/%01x.bin"}
    path.write_text(idx_header(values, bitmask, 9, **said))
    blocks = idx_blocks(values, bitmask, 9, hz=True)
    for first in range(0, 32, 4):
        table, data = bytes(16 * (version > 1)), b""
        start = len(table) + 4 * 12
        for number in range(first, first + 4):
            block = zlib.compress(blocks[number]) if number in blocks else b""
            table, data = table + struct.pack(">3I", start + len(data), len(block), 1), data + block
        name = f"{first:x}" if version < 5 or first < 16 else f"1/{first - 16:x}"
        (file := path.with_suffix("") / f"{name}.bin").parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(table + data)
    return path


def serve_visus(server, values=VALUES, bitmask="01012012012012", bits=7):
    """The blocks, which a test may change, of the dataset `a` on the server's mod_visus."""
    blocks = idx_blocks(values, bitmask, bits)
    header = idx_header(values, bitmask, bits)
    server.datasets["a"] = header, lambda field, time, number: blocks.get(number)
    return blocks


LAYOUTS = ("zarr", "sharded", "classic", "arco", "small shards", "mod_visus")
SHARDS = {"sharded": (8, 16, 24), "small shards": (8, 16, 16)}
"""A shard is fetched in parts, or whole where a read needs all of it."""


def publish(layout, server, values=VALUES):
    """The values in one of the layouts: their URL, and a pattern for the requests for chunks."""
    if layout == "mod_visus":
        serve_visus(server, values)
        return f"{server.url}/mod_visus?dataset=a", "blockquery"
    if layout in ("classic", "arco"):
        write_idx(server.root / "a.idx", values, arco=layout == "arco")
        return f"{server.url}/a.idx", r"\.bin"
    shards = SHARDS.get(layout)
    write_zarr(server.root / "a.zarr", values, shards=shards)
    return f"{server.url}/a.zarr", "/c/"


def only_field(source, **options):
    return source.read(source.describe().fields[0].name, **options)
