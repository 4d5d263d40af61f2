import json
import socket
import zlib

import numcodecs
import numpy as np
import pytest
import xarray as xr
import zarr
from zarr import codecs

from ocula.errors import OculaError
from ocula.sources.meter import Meter
from ocula.sources.stores.transport.buckets import web_address
from tests.remote.writers import VALUES, only_field, write_ome, write_zarr

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

V2 = {"zarr_format": 2}
INNER = {"chunk_shape": (2, 4, 4), "codecs": [codecs.BytesCodec(), codecs.GzipCodec()]}
FORMS = {
    "2, dots": V2 | {"compressors": numcodecs.Blosc("lz4")},
    "2, slashes": V2 | {"chunk_key_encoding": {"name": "v2", "separator": "/"}},
    "2, zlib": V2 | {"compressors": numcodecs.Zlib()},
    "2, gzip": V2 | {"compressors": numcodecs.GZip()},
    "2, bzip2": V2 | {"compressors": numcodecs.BZ2()},
    "2, lz4": V2 | {"compressors": numcodecs.LZ4()},
    "2, checked zstd": V2 | {"compressors": numcodecs.Zstd(checksum=True)},
    "2, Fortran": V2 | {"order": "F", "compressors": None},
    "2, big-endian": V2 | {"values": VALUES.astype(">i2")},
    "3": {},
    "3, raw": {"compressors": None},
    "3, dots": {"chunk_key_encoding": {"name": "default", "separator": "."}},
    "3, old keys": {"chunk_key_encoding": {"name": "v2"}, "compressors": codecs.BloscCodec()},
    "3, big-endian": {"serializer": codecs.BytesCodec(endian="big")},
    "3, transposed": {"filters": [codecs.TransposeCodec(order=(2, 0, 1))]},
    "3, checksum": {"compressors": [codecs.ZstdCodec(), codecs.Crc32cCodec()]},
    "3, shards": {"shards": (8, 16, 16)},
    "3, index first": {"shards": {"shape": (8, 16, 16), "index_location": "start"}},
    "3, shards in shards": {
        "shards": (8, 16, 16),
        "serializer": codecs.ShardingCodec(**INNER),
        "compressors": None,
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_an_array_is_read_as_its_metadata_says(form, server, site, opened):
    path = write_zarr(site / "a b.zarr", **{"chunks": (8, 8, 16)} | FORMS[form])
    for source in (opened(path), opened(f"{server.url}/a b.zarr/")):
        np.testing.assert_array_equal(only_field(source), VALUES)
        region, meter = ((15, 17), (3, 8), (7, 9)), Meter()
        found = only_field(source, region=region, meter=meter)
        np.testing.assert_array_equal(found, VALUES[7:9, 3:8, 15:17])
        assert found.dtype.isnative and meter.chunks == 4
        assert source.cost("values", region).bytes == 4 * 8 * 8 * 16 * 2


def test_only_the_chunks_wanted_leave_a_shard(server, site, opened):
    write_zarr(site / "a.zarr", chunks=(4, 4, 4), shards=(16, 32, 32), compressors=None)
    only_field(opened(f"{server.url}/a.zarr"), region=((0, 4),) * 3, meter=(meter := Meter()))
    assert meter.moved == 4**3 * 2 + 4 * 8 * 8 * 16 + 4


@pytest.mark.parametrize(
    ("shape", "expected", "steps"),
    [((6, 5), (1, 6, 5), 1), ((2, 4, 6, 5), (4, 6, 5), 2), ((4, 6, 5, 3), (4, 6, 5, 3), 1)],
)
def test_axes_with_no_names_are_time_z_y_x_component(shape, expected, steps, tmp_path, opened):
    values = np.arange(np.prod(shape), dtype="f2").reshape(shape)
    source = opened(write_zarr(tmp_path / "a.zarr", values, chunks=(2,) * len(shape)))
    found = only_field(source, time=steps - 1)
    np.testing.assert_array_equal(found, values.reshape(steps, *expected)[-1])
    assert found.dtype == "float32"


@pytest.mark.parametrize("version", ["0.4", "0.5"])
def test_a_feature_keeps_its_world_position_at_every_level(version, tmp_path, opened):
    fine = np.zeros((8, 8, 8), "f4")
    fine[2:4, 4:6, 6:8] = 1
    levels = [fine, fine.reshape(4, 2, 4, 2, 4, 2).mean(axis=(1, 3, 5))]
    scales, shifts = [[3, 2, 1], [6, 4, 2]], [[30, 20, 10], [31.5, 21, 10.5]]
    source = opened(write_ome(tmp_path / "a.zarr", levels, scales, shifts, version=version))
    for level, stored in enumerate(source.levels("intensity")):
        centre = np.argwhere(only_field(source, level=level)).mean(axis=0)[::-1]
        np.testing.assert_allclose(stored.grid.to_world(centre), (16.5, 29, 37.5))


def test_the_images_own_transformation_comes_after_a_levels(tmp_path, opened):
    path = write_ome(tmp_path / "a.zarr", [VALUES], [[1, 1, 2]], [[0, 0, 5]], chunks=VALUES.shape)
    said = json.loads((path / ".zattrs").read_text())
    said["multiscales"][0]["coordinateTransformations"] = [{"type": "scale", "scale": [1, 1, 10]}]
    said["multiscales"][0]["axes"][2]["unit"] = "micrometer"
    (path / ".zattrs").write_text(json.dumps(said))
    grid = opened(path).describe().fields[0].grid
    assert (grid.origin[0], grid.spacing[0], grid.units[0]) == (50, 20, "µm")


def test_channels_and_labels_are_fields(server, site, opened):
    values = np.arange(2 * 3 * 4 * 5 * 6, dtype="u2").reshape(2, 3, 4, 5, 6)
    omero = {"omero": {"channels": [{"label": "DNA"}, {"label": "DNA"}]}}
    path = write_ome(site / "a.zarr", [values], [[5, 1, 1, 1, 1]], axes="tczyx", more=omero)
    zarr.open_group(path / "labels", mode="w", zarr_format=2).attrs["labels"] = ["cells", "lost"]
    names = {"image-label": {"properties": [{"label-value": 1, "name": "nucleus"}]}}
    write_ome(path / "labels" / "cells", [values[0, 0] % 2], [[1, 1, 1]], more=names)
    source = opened(f"{server.url}/a.zarr")
    description = source.describe()
    assert [field.name for field in description.fields] == ["DNA", "DNA 2", "channel 3", "cells"]
    assert description.times == (0, 5) and "lost" in description.notes[0]
    assert (description.fields[3].role, description.fields[3].labels) == ("labels", {1: "nucleus"})
    np.testing.assert_array_equal(source.read("DNA 2", 1), values[1, 1])
    np.testing.assert_array_equal(source.read("cells", 1), values[0, 0] % 2)
    assert source.cost("DNA", ((0, 1),) * 3).bytes == 4**5 * 2


def test_a_converters_wrapping_group_leads_to_its_first_image(tmp_path, opened):
    zarr.open_group(tmp_path / "a.zarr", zarr_format=2).attrs["bioformats2raw.layout"] = 3
    write_ome(tmp_path / "a.zarr" / "0", [VALUES], [[1, 1, 1]], chunks=VALUES.shape)
    np.testing.assert_array_equal(only_field(opened(tmp_path / "a.zarr")), VALUES)


def test_real_images_of_every_version_equal_zarr_pythons(real_data, opened):
    paths = sorted((real_data / "multires" / "zarr").iterdir())
    assert len(paths) >= 7
    for path in paths:
        source, group = opened(path), zarr.open_group(path, mode="r")
        said = group.attrs.get("ome", group.attrs)["multiscales"][0]
        fields = [field.name for field in source.describe().fields if field.role != "labels"]
        centres = []
        for level, dataset in enumerate(said["datasets"]):
            steps = range(len(source.describe().times))
            found = [[source.read(name, step, level=level) for name in fields] for step in steps]
            np.testing.assert_array_equal(np.squeeze(found), np.squeeze(group[dataset["path"]][:]))
            centres.append(source.levels(fields[0])[level].grid.corners.mean(axis=0))
        if "coordinateTransformations" not in dataset:
            np.testing.assert_allclose(centres, [centres[0]] * len(centres))


def climate():
    values = np.random.default_rng(0).uniform(270, 300, (3, 8, 6)).round(1)
    values[1, 2, 3] = np.nan
    return xr.Dataset(
        {
            "tas": (("time", "lon", "lat"), values, {"units": "K", "long_name": "Temperature"}),
            "land": (("lon", "lat"), values[1]),
        },
        {
            "time": xr.date_range("2001-01-01", periods=3),
            "lat": ("lat", np.linspace(50, 0, 6), {"units": "degrees_north"}),
            "lon": ("lon", np.arange(8.0), {"units": "degrees_east"}),
        },
    )


@pytest.mark.parametrize("version", [2, 3])
def test_what_xarray_writes_is_read_like_netcdf(version, server, site, opened):
    packed = {"dtype": "int16", "scale_factor": 0.1, "_FillValue": -99, "chunks": (2, 5, 4)}
    data, encoding = climate(), {"tas": packed, "land": {"_FillValue": 1e20}}
    data.to_zarr(site / "a.zarr", zarr_format=version, encoding=encoding, consolidated=True)
    wanted = data.sortby("lat").transpose("time", "lat", "lon")
    for address in (site / "a.zarr", f"{server.url}/a.zarr", f"{server.url}/a.zarr/tas"):
        source = opened(address)
        field = source.describe().fields[0]
        assert (field.name, field.units, field.grid.frame) == ("tas", "K", "geographic")
        assert source.describe().time_labels[1] == "2001-01-02"
        np.testing.assert_allclose(field.grid.corners[-1], (7, 50, 0))
        found = source.read("tas", 1, ((1, 7), (1, 5), (0, 1)))
        np.testing.assert_allclose(found[0], wanted.tas[1, 1:5, 1:7], rtol=1e-6)
    np.testing.assert_array_equal(opened(site / "a.zarr").read("land", 2)[0], wanted.land)


def test_a_remote_group_that_cannot_be_listed_says_what_to_do(server, site, opened):
    climate().to_zarr(site / "a.zarr", consolidated=False)
    assert len(opened(site / "a.zarr").describe().fields) == 2
    with pytest.raises(OculaError, match="add the name of one"):
        opened(f"{server.url}/a.zarr")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"compressor": {"id": "imagecodecs_jpegxl"}}, "imagecodecs_jpegxl, a codec that is not"),
        ({"filters": [{"id": "delta", "dtype": "<i2"}]}, "filters"),
        ({"dtype": "|O"}, "not plain numbers"),
        ({"dtype": "<c8", "fill_value": None}, "complex numbers"),
        ({"chunks": [10**5] * 3}, "claims chunks of"),
        ({"chunks": [0, 1, 1]}, "not whole numbers"),
        ({"shape": [2**50, 4, 4]}, "samples along one axis"),
        ({"shape": "big"}, "not whole numbers"),
        ({"shape": None}, "metadata is damaged"),
    ],
)
def test_an_array_that_will_not_do_is_refused(change, message, tmp_path, opened):
    said = write_zarr(tmp_path / "a.zarr", chunks=VALUES.shape, **V2) / ".zarray"
    said.write_text(json.dumps(json.loads(said.read_text()) | change))
    with pytest.raises(OculaError, match=f"a.zarr as Zarr: .*{message}"):
        opened(tmp_path / "a.zarr")


@pytest.mark.parametrize(
    ("said", "message"),
    [
        ({"multiscales": [{"datasets": [{"path": "../../other"}]}]}, "leads out"),
        ({"multiscales": [{"datasets": [{"path": "7"}]}]}, "level 7 is missing"),
        ({"multiscales": []}, "metadata is damaged"),
        ({"plate": {"wells": [{"path": "A/1"}]}}, "a plate.*/A/1"),
        ({}, "no array"),
    ],
)
def test_a_group_that_will_not_do_is_refused(said, message, tmp_path, opened):
    zarr.open_group(tmp_path / "a.zarr", **V2).attrs.update(said)
    with pytest.raises(OculaError, match=message):
        opened(tmp_path / "a.zarr")


@pytest.mark.parametrize("order", "CF")
def test_a_zip_bomb_is_refused(order, tmp_path, opened):
    path = write_zarr(tmp_path / "a.zarr", compressors=numcodecs.Zlib(), order=order, **V2)
    (path / "0.0.0").write_bytes(zlib.compress(bytes(50_000_000)))
    with pytest.raises(OculaError, match=r"0\.0\.0 is truncated or corrupt"):
        only_field(opened(path))


@pytest.mark.parametrize(
    ("scheme", "variable"), [("s3", "AWS_ENDPOINT_URL"), ("gs", "STORAGE_EMULATOR_HOST")]
)
def test_a_bucket_is_read_anonymously(scheme, variable, server, site, opened, monkeypatch):
    reached, resolve = set(), socket.getaddrinfo

    def only_the_server(host, port, *more):
        reached.add((host, port))
        assert (host, port) == server.server_address
        return resolve(host, port, *more)

    monkeypatch.setattr(socket, "getaddrinfo", only_the_server)
    monkeypatch.delenv("AWS_ENDPOINT_URL_S3", raising=False)
    monkeypatch.setenv(variable, server.url)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "unused")
    write_zarr(site / "bucket" / "a.zarr")
    # A bucket that cannot be listed answers so for whatever it does not hold.
    server.fail(r"/\.z", "403")
    source = opened(f"{scheme}://bucket/a.zarr")
    np.testing.assert_array_equal(only_field(source), VALUES)
    assert reached == {server.server_address}
    assert not any("Authorization" in request.headers for request in server.log)
    offline = opened(f"{scheme}://bucket/a.zarr", offline=True)
    np.testing.assert_array_equal(only_field(offline), VALUES)
    server.fail("/c/0/0/0", "403")
    with pytest.raises(OculaError, match="refuses access"):
        only_field(source)


def test_the_web_addresses_of_buckets(monkeypatch):
    for name in ("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "STORAGE_EMULATOR_HOST"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("AWS_REGION", "eu-west-1")
    assert web_address("s3://b/a b.zarr") == "https://b.s3.amazonaws.com/a%20b.zarr"
    assert web_address("s3://b.c/a") == "https://s3.eu-west-1.amazonaws.com/b.c/a"
    assert web_address("gs://b/a") == "https://storage.googleapis.com/b/a"
