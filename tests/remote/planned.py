"""Small pyramids written by hand, and studies of them, for the planner's tests."""

import json
from itertools import product

import numpy as np
import pytest

import ocula
from tests.remote.server import Server

SIZE = 160, 120
SIDE = 64
CENTRE = 40, 24, 30
"""Of the ball, in x, y, z order."""


def ball():
    """1 MiB of float32, indexed z, y, x: 100 less twice the distance from `CENTRE`."""
    z, y, x = np.indices((SIDE,) * 3)
    distance = np.sqrt((x - CENTRE[0]) ** 2 + (y - CENTRE[1]) ** 2 + (z - CENTRE[2]) ** 2)
    return (100 - 2 * distance).astype("<f4")


def write_pyramid(folder, values, levels=3, chunk=(8, 8, 8), leading=""):
    """OME-Zarr 0.4 of block means, each level with its own translation. `chunk` is z, y, x, and
    `leading` names the axes before those: "t" or "c"."""
    folder.mkdir(parents=True)
    datasets, extra = [], len(leading)
    for level in range(levels):
        _write_array(folder / str(level), values, (1,) * extra + chunk)
        step = 2.0**level
        scale = {"type": "scale", "scale": [1.0] * extra + [step] * 3}
        shift = {"type": "translation", "translation": [0.0] * extra + [(step - 1) / 2] * 3}
        datasets.append({"path": str(level), "coordinateTransformations": [scale, shift]})
        pairs = [n for size in values.shape[extra:] for n in (size // 2, 2)]
        values = values.reshape(*values.shape[:extra], *pairs).mean(axis=(-5, -3, -1))
    kinds = {"t": "time", "c": "channel"}
    axes = [{"name": name, "type": kinds.get(name, "space")} for name in leading + "zyx"]
    scales = [{"version": "0.4", "axes": axes, "datasets": datasets}]
    (folder / ".zgroup").write_text('{"zarr_format": 2}')
    (folder / ".zattrs").write_text(json.dumps({"multiscales": scales}))
    return folder


def _write_array(folder, values, chunk):
    folder.mkdir()
    header = {"zarr_format": 2, "shape": values.shape, "chunks": chunk, "dtype": "<f4"}
    header |= {"compressor": None, "fill_value": 0, "order": "C", "filters": None}
    (folder / ".zarray").write_text(json.dumps(header))
    counts = [-(-size // side) for size, side in zip(values.shape, chunk, strict=True)]
    for place in product(*map(range, counts)):
        part = values[
            tuple(slice(at * n, (at + 1) * n) for at, n in zip(place, chunk, strict=True))
        ]
        whole = np.zeros(chunk, "<f4")
        whole[tuple(map(slice, part.shape))] = part
        (folder / ".".join(map(str, place))).write_bytes(whole.tobytes())


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    write_pyramid(folder / "ball.zarr", ball(), chunk=(16, 16, 16))
    write_pyramid(folder / "single.zarr", ball(), levels=1, chunk=(16, 16, 16))
    write_pyramid(folder / "planes.zarr", ball(), chunk=(1, 64, 64))
    small = ball()[::2, ::2, ::2]
    write_pyramid(folder / "stains.zarr", np.stack([small, small.T, -small]), 2, leading="c")
    series = np.stack([small[::2, ::2, ::2] + step for step in range(30)])
    write_pyramid(folder / "series.zarr", series, 2, leading="t")
    return folder


@pytest.fixture
def server(served, monkeypatch):
    """With no disk cache, so that every read shows as requests."""
    monkeypatch.setenv("OCULA_CACHE_SIZE", "0")
    with Server(served) as running:
        yield running


def study_of(server, name, **budgets):
    return ocula.open(f"{server.url}/{name}", size=SIZE, **budgets)


def done(study, *requests):
    for request in requests:
        turn = study.ask(request)
        assert turn.status == "done", turn.reply
    return turn


def reads(turn):
    return [step["parameters"] for step in turn.actions if step["action"] == "read_data"]


def drawn_from(study):
    """The block behind the first layer."""
    conversation = study._conversation
    return conversation.workspace.load(conversation.state, conversation.state.layers[0].data)
