"""Parts of files, read by region and stride, against the arrays that were written."""

import h5py
import mrcfile
import numpy as np
import pytest
import tifffile
import xarray as xr

from ocula.errors import OculaError
from ocula.sources import fingerprint, open_source
from ocula.sources.meter import Meter
from ocula.sources.tiles import gather

SERIES = np.random.default_rng(0).integers(0, 60_000, (2, 11, 37, 45)).astype("uint16")
VOLUME = SERIES[1]
COLOURS = np.stack([VOLUME, VOLUME // 2, VOLUME // 3], axis=-1).astype("uint8")


def hdf5(path, values, **options):
    with h5py.File(path, "w") as file:
        file.create_dataset("v", data=values, **options)


def netcdf(path, order, **options):
    """Latitudes run from north to south in the file."""
    coordinates = {"lat": np.linspace(60, -60, 37), "lon": np.arange(45.0), "lev": np.arange(11.0)}
    data = xr.DataArray(
        SERIES[:, :, ::-1].astype("f4"), dims=("time", "lev", "lat", "lon"), name="v"
    )
    data.assign_coords(coordinates).transpose(*order).to_netcdf(path, **options)


def metaimage(path):
    header = "DimSize = 45 37 11 2\nElementType = MET_USHORT\nElementDataFile = LOCAL\n"
    path.write_bytes(header.encode() + SERIES.tobytes())


def stack(path, values=SERIES, axes="TZYX", **options):
    tifffile.imwrite(path, values, ome=True, metadata={"axes": axes}, **options)


FILES = {
    "big_45x37x11_uint16_be.raw": (lambda p: VOLUME.astype(">u2").tofile(p), VOLUME),
    "series.npy": (lambda p: np.save(p, SERIES), VOLUME),
    "fortran.npy": (lambda p: np.save(p, np.asfortranarray(SERIES)), VOLUME),
    "vectors.npy": (lambda p: np.save(p, COLOURS), COLOURS),
    "flat.npy": (lambda p: np.save(p, VOLUME[0]), VOLUME[:1]),
    "plain.h5": (lambda p: hdf5(p, VOLUME[None, ..., None]), VOLUME),
    "chunked.h5": (lambda p: hdf5(p, SERIES, chunks=(1, 4, 8, 16), compression="gzip"), VOLUME),
    "classic.nc": (
        lambda p: netcdf(p, ("time", "lev", "lat", "lon"), format="NETCDF3_64BIT"),
        VOLUME,
    ),
    "shuffled.nc": (
        lambda p: netcdf(
            p, ("lon", "time", "lev", "lat"), encoding={"v": {"chunksizes": (8, 1, 3, 5)}}
        ),
        VOLUME,
    ),
    "map.mrc": (lambda p: mrcfile.write(p, VOLUME), VOLUME),
    "scan.mha": (metaimage, VOLUME),
    "plain.ome.tif": (stack, VOLUME),
    "pages.ome.tif": (lambda p: stack(p, compression="zlib"), VOLUME),
    "strips.ome.tif": (lambda p: stack(p, compression="lzw", rowsperstrip=5), VOLUME),
    "tiles.ome.tif": (lambda p: stack(p, compression="zlib", tile=(16, 16)), VOLUME),
    "rgb.ome.tif": (
        lambda p: stack(p, COLOURS, "ZYXS", photometric="rgb", compression="zlib", tile=(16, 32)),
        COLOURS,
    ),
}


def random_part(random, shape):
    region = tuple(tuple(sorted(random.choice(n + 1, 2, replace=False).tolist())) for n in shape)
    stride = tuple(random.integers(1, 6, 3).tolist())
    return region, stride, tuple(slice(*r, s) for r, s in zip(region, stride, strict=True))[::-1]


@pytest.mark.parametrize("name", FILES)
def test_parts_equal_what_was_written(tmp_path, name):
    write, truth = FILES[name]
    write(tmp_path / name)
    source, random = open_source(tmp_path / name), np.random.default_rng(1)
    description = source.describe()
    field, last = description.fields[0], len(description.times) - 1
    for _ in range(12):
        region, stride, window = random_part(random, field.grid.shape)
        found = source.sample(field.name, last, region, stride, Meter())
        np.testing.assert_array_equal(found, truth[window])


@pytest.mark.parametrize("name", [name for name in FILES if name != "flat.npy"])
def test_a_region_is_read_where_the_whole_would_be_refused(tmp_path, name):
    write, truth = FILES[name]
    write(tmp_path / name)
    source = open_source(tmp_path / name, memory=5000)
    field, last = source.describe().fields[0].name, len(source.describe().times) - 1
    found = source.read(field, last, ((3, 20), (30, 37), (2, 5)))
    np.testing.assert_array_equal(found, truth[2:5, 30:37, 3:20])
    with pytest.raises(OculaError, match="over the limit"):
        source.read(field, last)


def test_tiles_stay_small_and_no_chunk_is_decoded_twice(tmp_path):
    np.save(tmp_path / "a.npy", VOLUME)
    field, random = open_source(tmp_path / "a.npy").describe().fields[0], np.random.default_rng(2)
    for _ in range(100):
        region, stride, window = random_part(random, field.grid.shape)
        chunk, most = tuple(random.integers(1, 9, 3).tolist()), int(random.integers(1, 4000))
        touched = np.zeros(VOLUME.shape, int)

        def read(tile, chunk=chunk, touched=touched, most=most):
            sides = zip(tile, chunk[::-1], strict=True)
            chunks = touched[tuple(slice(t.start // n, (t.stop - 1) // n + 1) for t, n in sides)]
            chunks += 1
            assert chunks.size == 1 or chunks.size * np.prod(chunk) * 2 <= most
            return VOLUME[tile]

        found = gather(read, field, region, stride, chunk, Meter(), most)
        np.testing.assert_array_equal(found, VOLUME[window])
        assert touched.max() == 1


def test_a_huge_file_is_fingerprinted_from_samples(tmp_path, monkeypatch):
    monkeypatch.setattr("ocula.sources.fingerprints.SAMPLED_BYTES", 1000)
    VOLUME.tofile(tmp_path / "a.raw")
    before = fingerprint([tmp_path / "a.raw"])
    assert fingerprint([tmp_path / "a.raw"]) == before
    SERIES[0].tofile(tmp_path / "a.raw")
    assert fingerprint([tmp_path / "a.raw"]) != before
