"""What a browser is sent, read back without one."""

import hashlib

import numpy as np
import pytest

import ocula
from ocula import actions as a
from ocula.server import viewing
from ocula.server.viewing import copies
from tests.pictures import drawn, image
from tests.remote import pyramid
from tests.remote.server import Server
from tests.viewer.data import flow, holed, lumps, organs


class Sent:
    def __init__(self, study):
        self.arrays, conversation = {}, study._conversation
        self.view = viewing.describe(conversation.state, conversation.workspace, self._put)

    def _put(self, data):
        key = hashlib.sha256(data).hexdigest()
        self.arrays[key] = bytes(data)
        return key

    def values(self, voxels, lattice=None):
        lattice = lattice or voxels.sharp
        stored = np.frombuffer(self.arrays[lattice.values.key], lattice.values.dtype)
        return voxels.offset + voxels.factor * stored.reshape(lattice.shape[::-1]).astype(float)


def places(lattice):
    """In the world, along each axis of an upright grid."""
    matrix = np.reshape(lattice.matrix, (4, 4)).T
    return [matrix[i, 3] + matrix[i, i] * np.arange(n) for i, n in enumerate(lattice.shape)]


@pytest.mark.parametrize(
    "values",
    [
        lumps().astype(">f4"),
        lumps().astype(float) * 1e-60,
        lumps().astype(float) + 1e12,
        (lumps() * 1e15).astype("i8"),
        (lumps() * 200 - 100).astype("i8"),
        np.where(lumps() > 0.9, np.inf, holed()),
    ],
)
def test_values_of_any_type_and_size_arrive_as_they_are(values):
    sent = Sent(drawn(values, a.AddSlice())[0])
    [voxels] = sent.view.voxels
    known = np.where(np.isfinite(values), values, np.nan)
    slack = 1e-6 * (np.nanmax(known) - np.nanmin(known))
    np.testing.assert_allclose(sent.values(voxels), known, rtol=0, atol=slack)
    assert voxels.has_gaps == np.isnan(known).any()


@pytest.mark.slow
def test_looks_and_cameras_change_no_array():
    study, _ = drawn(
        flow(),
        a.AddStreamlines(field="wind", count=10, opacity=0.5),
        a.AddVolume(field="heat"),
        a.AddIsovolume(low=0.3, high=0.5),
    )
    before = Sent(study)
    study.apply(a.Rotate(azimuth=70), a.SetStyle(layers=(1, 2), colormap="magma", color_max=0.5))
    after = Sent(study)
    assert after.view.pose != before.view.pose
    assert after.view.shapes[0].table != before.view.shapes[0].table
    assert after.arrays.keys() == before.arrays.keys()


def test_a_local_file_too_large_for_a_browser_is_thinned_but_its_slice_is_not(monkeypatch):
    monkeypatch.setattr(copies, "MOST_BYTES", 30_000)
    values = lumps()
    grid = image(values, spacing=(1, 1, 4), origin=(10, 20, 30))
    sent = Sent(drawn(grid, a.AddVolume(), a.AddSlice(axis="x", index=31))[0])
    whole, slab = sent.view.voxels
    assert 15_000 < sent.view.bytes <= 30_000
    assert "thinned to" in sent.view.notes[0]
    x, y, z = (((at - o) / s).astype(int) for at, o, s in zip(
        places(whole.sharp), grid.origin, grid.spacing, strict=True
    ))  # fmt: skip
    assert len(z) > len(x)
    assert np.array_equal(sent.values(whole), values[np.ix_(z, y, x)])
    assert np.array_equal(sent.values(slab)[..., 0], values[..., 31])
    assert places(slab.sharp)[0] == [41]


def test_surfaces_that_overrun_the_budget_are_left_to_the_servers_picture(monkeypatch):
    monkeypatch.setattr(copies, "MOST_BYTES", 30_000)
    view = Sent(drawn(organs(), a.AddLabels())[0]).view
    assert "transfer budget" in view.refusal
    assert (view.shapes, view.voxels, view.bytes) == ((), (), 0)


@pytest.mark.slow
def test_a_remote_view_sends_what_was_planned_and_reads_nothing_more(tmp_path, monkeypatch):
    monkeypatch.setenv("OCULA_CACHE", str(tmp_path / "cache"))
    with Server() as server:
        study = ocula.open(f"{server.url}/big.zarr", transfer="2MiB", size=(160, 120))
        for layer in (a.AddSlice(axis="z", index=256), a.AddIsosurface(value=50)):
            assert study.apply(layer).status == "done"
            asked, sent = len(server.log), Sent(study)
            assert len(server.log) == asked
            assert 0 < sent.view.bytes <= 2**21
            for voxels in sent.view.voxels:
                assert "coarse level" in voxels.caveat
                known = pyramid.values(*places(voxels.sharp))
                np.testing.assert_allclose(sent.values(voxels), known, atol=1e-4)
