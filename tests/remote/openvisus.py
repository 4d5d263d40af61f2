"""OpenVisus as the reference, in a process of its own. Each mode prints how many reads agreed.

python -m tests.remote.openvisus write FOLDER     datasets that it writes, in every layout
python -m tests.remote.openvisus read FILE...     these datasets
python -m tests.remote.openvisus serve FILE...    these, through its own mod_visus server
"""

import socket
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import OpenVisus as visus

from ocula.sources import open_source
from ocula.sources.meter import Meter
from tests.remote.server import Server

CASES = [
    # x, y and z; the layout; the codec; further arguments
    ((37, 21, 18), "rowmajor", "zip", {"blocksperfile": 4}),
    ((37, 21, 18), "rowmajor", "", {"blocksperfile": 4, "interleaved": True}),
    ((37, 21, 18), "hzorder", "lz4", {"bitmask": "V2201001101201220"}),
    ((70, 9, 3), "hzorder", "", {"blocksperfile": 2, "filename_template": "./d/%01x.bin"}),
    ((90, 50), "rowmajor", "lz4", {"blocksperfile": 8, "filename_template": "./d/%02x/%01x.bin"}),
    ((90, 50), "hzorder", "zip", {}),
    ((37, 21, 18), "rowmajor", "zip", {"arco": "2kb"}),
    ((37, 21, 18), "hzorder", "lz4", {"arco": "2kb"}),
    ((90, 50), "rowmajor", "", {"arco": "1kb"}),
]
random = np.random.default_rng(0)


def write(path, shape, layout, codec, options):
    """The second field covers only a corner, so that most of its blocks are absent."""
    specs = (
        f"a float32 default_layout({layout})",
        f"b uint8[3] default_layout({layout}) default_value(7)",
    )
    fields = [visus.Field.fromString(spec) for spec in specs]
    data = visus.CreateIdx(
        url=str(path), dims=shape, fields=fields, time=[3, 4, "t%02d/"], bitsperblock=6, **options
    )
    if options.get("interleaved"):
        path.write_text(path.read_text().replace("(interleave block)\n0", "(interleave block)\n2"))
        data = visus.LoadDataset(str(path))
    for when in (3, 4):
        data.write(random.random(shape[::-1], "f4"), field="a", time=when)
        corner = [max(count // 3, 1) for count in shape[::-1]]
        data.write(random.integers(0, 255, [*corner, 3], "u1"), field="b", time=when)
    if codec:
        data.compressDataset(codec)


def compare(path, addresses, reads=25):
    data = visus.LoadDataset(str(path))
    sources = [open_source(address) for address in addresses]
    described, bitmask = sources[0].describe(), data.getBitmask().toString()[1:]
    assert [field.name for field in described.fields] == data.getFields()
    assert list(described.times) == data.getTimesteps()
    for _ in range(reads):
        field, step = (
            str(random.choice(data.getFields())),
            int(random.integers(len(described.times))),
        )
        level = min(int(random.geometric(0.2)) - 1, described.levels - 1)
        strides = [2 ** bitmask[len(bitmask) - level :].count(axis) for axis in "012"]
        box = [
            sorted(random.choice(count + 1, 2, replace=False).tolist())
            for count in described.fields[0].grid.shape
        ]
        region = tuple(
            (-(-a // stride), -(-b // stride)) for (a, b), stride in zip(box, strides, strict=True)
        )
        if any(start == stop for start, stop in region):
            continue
        corners = list(zip(*box[: data.getPointDim()], strict=True))
        wanted = data.read(
            logic_box=corners, field=field, time=described.times[step], quality=-level
        )
        for source in sources:
            found = source.read(field, step, region, level, meter := Meter())
            np.testing.assert_array_equal(found.reshape(wanted.shape), wanted, err_msg=str(path))
            assert np.squeeze(found).shape == np.squeeze(wanted).shape
            assert meter.chunks == source.cost(field, region, level).chunks
            yield 1


def compare_with_files(path):
    with Server(path.parent) as server:
        return sum(compare(path, [path, f"{server.url}/{path.name}"]))


def compare_with_server(path, port):
    # Its server listens on every interface, so it may run only where there is none but loopback.
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        raise SystemExit("This needs a network namespace that holds only loopback.")
    command = [sys.executable, "-m", "OpenVisus", "server", "--port", str(port), "--dataset", path]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=Path.cwd()) as server:
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            return sum(compare(path, [f"http://127.0.0.1:{port}/mod_visus?dataset=default"]))
        finally:
            server.kill()


if __name__ == "__main__":
    mode, paths = sys.argv[1], [Path(name) for name in sys.argv[2:]]
    if mode == "write":
        paths = [paths[0] / str(place) / "d.idx" for place in range(len(CASES))]
        for path, case in zip(paths, CASES, strict=True):
            write(path, *case)
    if mode == "serve":
        print(sum(compare_with_server(path, port) for port, path in enumerate(paths, start=10000)))
    else:
        print(sum(map(compare_with_files, paths)))
