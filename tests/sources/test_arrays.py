"""HDF5, NumPy and raw files, whose axes have no names."""

import h5py
import numpy as np
import pytest

from ocula.errors import OculaError
from ocula.sources import RawLayout, open_source
from tests.sources.writers import VOLUME, WRITERS


def test_each_numeric_dataset_is_a_field_and_volumes_come_first(tmp_path):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["a picture"], file["line"], file["title"] = np.ones((90, 90)), np.ones(9), "run 4"
        file["run/packed"] = VOLUME
        said = {"units": np.bytes_("K"), "scale_factor": 0.5, "_FillValue": VOLUME[0, 0, 0]}
        file["run/packed"].attrs.update(said)
        file.create_dataset("unwritten", (10**5,) * 3, "f4", chunks=(8, 8, 8))
    source = open_source(tmp_path / "a.h5")
    volume, picture = source.describe().fields
    assert (volume.name, volume.units, picture.grid.shape) == ("run/packed", "K", (90, 90, 1))
    expected = np.where(VOLUME[0, 0, 0] == VOLUME, np.nan, VOLUME / 2)
    np.testing.assert_array_equal(source.read("run/packed"), expected)
    assert "unwritten (its values were never written)" in source.describe().notes[-1]


def test_a_virtual_dataset_whose_file_is_gone_is_not_zeros(tmp_path):
    layout = h5py.VirtualLayout(VOLUME.shape, "i2")
    layout[:] = h5py.VirtualSource("part.h5", "data", VOLUME.shape)
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file.create_virtual_dataset("data", layout)
    with pytest.raises(OculaError, match=r"part\.h5 is missing"):
        open_source(tmp_path / "a.h5")


@pytest.mark.parametrize("kind", ["C", "F", "h5"])
@pytest.mark.parametrize(
    ("shape", "steps", "read"),
    [
        ((6, 7), 1, (1, 6, 7)),
        ((4, 5, 3), 1, (4, 5, 3)),
        ((1, 4, 5, 6, 1), 1, (4, 5, 6)),
        ((4, 5, 6, 3), 1, (4, 5, 6, 3)),
        ((2, 4, 5, 6), 2, (4, 5, 6)),
        ((2, 4, 5, 6, 2), 2, (4, 5, 6, 2)),
    ],
)
def test_time_comes_first_and_components_last(shape, steps, read, kind, tmp_path):
    data = np.random.default_rng(0).random(shape)
    path = tmp_path / ("a.h5" if kind == "h5" else "a.npy")
    if kind == "h5":
        with h5py.File(path, "w") as file:
            file["values"] = data
    else:
        np.save(path, np.asarray(data, order=kind))
    source = open_source(path)
    assert len(source.describe().times) == steps
    np.testing.assert_array_equal(source.read("values", steps - 1), data.reshape(-1, *read)[-1])


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.ones(5), "shape"),
        (np.ones((3, 0, 3)), "no samples"),
        (np.ones((3, 3), complex), "complex"),
        (np.full((3, 3), None), "object"),
    ],
)
def test_arrays_that_cannot_be_drawn(array, cause, tmp_path):
    np.save(tmp_path / "a.npy", array)
    with pytest.raises(OculaError, match=cause):
        open_source(tmp_path / "a.npy")


@pytest.mark.parametrize(("stored", "given"), [(bool, "uint8"), ("f2", "float32")])
def test_types_that_vtk_lacks_are_widened(stored, given, tmp_path):
    np.save(tmp_path / "a.npy", (VOLUME % 2).astype(stored))
    values = open_source(tmp_path / "a.npy").read("values")
    assert values.dtype == given
    np.testing.assert_array_equal(values, VOLUME % 2)


def test_a_raw_layout_can_be_given(tmp_path):
    (tmp_path / "dump.bin").write_bytes(b"abc" + VOLUME.astype(">i2").tobytes())
    source = open_source(tmp_path / "dump.bin", RawLayout((16, 12, 5), ">i2", offset=3))
    np.testing.assert_array_equal(source.read("values"), VOLUME)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("a.raw", "--shape"),
        ("a_16x12x5.raw", "--dtype"),
        ("a_16x12x5_uint8.raw", "take 960 bytes, but it has 1,920"),
        ("a_16x12x5_FLOAT32.RAW", "truncated"),
    ],
)
def test_a_raw_layout_that_is_absent_or_does_not_fit(name, cause, tmp_path):
    VOLUME.tofile(tmp_path / name)
    with pytest.raises(OculaError, match=cause):
        open_source(tmp_path / name)


def test_a_raw_file_points_to_its_header(tmp_path):
    WRITERS["a.mhd"](tmp_path / "a.mhd")
    with pytest.raises(OculaError, match=r"Open a\.mhd"):
        open_source(tmp_path / "a.raw")
