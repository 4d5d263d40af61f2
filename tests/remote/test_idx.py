import zlib

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ocula.errors import OculaError
from ocula.sources.meter import Meter
from tests.remote import pyramid
from tests.remote.writers import (
    VALUES,
    idx_header,
    only_field,
    serve_visus,
    write_idx,
    write_old_idx,
)

BITMASK = "01012012012012"
XML = """<dataset typename="IdxDataset"><idxfile>
<version value="6"/><bitmask value="V01012012012012"/><box value="0 27 0 20 0 13"/>
<bitsperblock value="7"/><blocksperfile value="16"/><filename_template value="./a/%04x.bin"/>
<physic_box value="0 54 0 20 0 13"/><field name="density" dtype="int16"/><timestep when="0"/>
</idxfile></dataset>"""


@settings(max_examples=40, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_a_read_is_the_box_at_its_levels_strides(tmp_path_factory, opened, data):
    bitmask = data.draw(st.text("012", min_size=3, max_size=9))
    shape = [data.draw(st.integers(1, 2 ** bitmask.count(axis))) for axis in "012"]
    low = [data.draw(st.integers(0, count - 1)) for count in shape]
    values = np.arange(np.prod(shape), dtype="f4").reshape(shape[::-1])
    path = write_idx(
        tmp_path_factory.mktemp("idx") / "a.idx",
        values,
        bitmask,
        data.draw(st.integers(max(len(bitmask) - 5, 1), len(bitmask))),
        codec=data.draw(st.sampled_from(["raw", "zip", "lz4"])),
        hz=data.draw(st.booleans()),
        arco=data.draw(st.booleans()),
        box=" ".join(f"{start} {stop - 1}" for start, stop in zip(low, shape, strict=True)),
    )
    source = opened(path)
    for level, stored in enumerate(source.levels("density")):
        strides = [2 ** bitmask[len(bitmask) - level :].count(axis) for axis in "012"]
        lines = [
            [i for i in range(a, b) if i % n == 0]
            for a, b, n in zip(low, shape, strides, strict=True)
        ]
        assert stored.grid.origin == tuple(line[0] for line in lines)
        assert stored.grid.shape == tuple(map(len, lines))
        region = []
        for line in lines:
            start = data.draw(st.integers(0, len(line) - 1))
            region.append((start, data.draw(st.integers(start + 1, len(line)))))
        x, y, z = (line[slice(*span)] for line, span in zip(lines, region, strict=True))
        found = source.read("density", 0, tuple(region), level, meter := Meter())
        np.testing.assert_array_equal(found, values[np.ix_(z, y, x)])
        assert (meter.chunks, meter.absent) == (source.cost("density", region, level).chunks, 0)


@pytest.mark.parametrize("address", ["/big.idx", "/mod_visus?dataset=big&cached=arco"])
def test_the_32_gib_volume_costs_only_what_is_read(address, server, opened):
    source = opened(server.url + address)
    assert source.cost("density").bytes == 32 * 2**30
    assert source.levels("density")[3].grid.shape == (2048, 2048, 256)
    assert source.cost("density", level=3).bytes == 4 * 2**30
    grid = source.levels("density")[16].grid
    found = source.read("density", level=16, meter=(meter := Meter()))
    np.testing.assert_array_equal(found, pyramid.values(*map(grid.offsets, range(3))))
    assert meter.moved < server.sent < found.nbytes == source.cost("density", level=16).bytes


@pytest.mark.parametrize(
    "placement",
    [
        {"physic_box": "10 64 -5 0 100 139"},
        {"logic_to_physic": "2 0 0 10 0 0.25 0 -5 0 0 3 100 0 0 0 1"},
    ],
)
def test_a_feature_keeps_its_world_position_at_every_level(placement, tmp_path, opened):
    values = np.zeros_like(VALUES)
    values[8, 16, 24] = 1
    source = opened(write_idx(tmp_path / "a.idx", values, **placement))
    assert not source.describe().notes
    for level, stored in enumerate(source.levels("density")[:10]):
        (index,) = np.argwhere(source.read("density", level=level))
        np.testing.assert_allclose(stored.grid.to_world(index[::-1]), (58, -1, 124))


def test_the_xml_header_has_an_exclusive_box(tmp_path, opened):
    write_idx(tmp_path / "a.idx").write_text(XML)
    source = opened(tmp_path / "a.idx")
    np.testing.assert_array_equal(only_field(source), VALUES)
    assert source.describe().fields[0].grid.spacing == (2, 1, 1)


@pytest.mark.parametrize(
    ("said", "times"),
    [("5 7 t%02d/", (5, 6, 7)), ("t%02d/ (1,7,3) (20,20,1)", (1, 4, 7, 20)), ("* * t%02d/", (0,))],
)
def test_the_forms_of_time(said, times, tmp_path, opened):
    path = write_idx(tmp_path / "a.idx", time=said)
    for file in list((tmp_path / "a").iterdir()):
        (step := file.parent / f"t{times[-1]:02d}").mkdir(exist_ok=True)
        file.rename(step / file.name)
    source = opened(path)
    assert source.describe().times == times
    np.testing.assert_array_equal(only_field(source, time=len(times) - 1), VALUES)


@pytest.mark.parametrize("version", [1, 2, 4, 5])
def test_versions_before_6(version, tmp_path, opened):
    path = write_old_idx(tmp_path / "a.idx", version)
    np.testing.assert_array_equal(only_field(opened(path)), VALUES)


def test_a_field_that_cannot_be_read_is_left_out_and_named(tmp_path, opened):
    fields = "density int16 max(1e+20) + mask uint1 + lossy float32 default_compression(zfp-8)"
    description = opened(write_idx(tmp_path / "a.idx", fields=fields)).describe()
    assert [field.name for field in description.fields] == ["density"]
    assert "mask (its values are of the type uint1" in description.notes[-1]
    assert "lossy (its blocks are compressed with zfp-8" in description.notes[-1]


def test_a_block_in_another_codec_is_refused(tmp_path, opened):
    path, first = write_idx(tmp_path / "a.idx"), tmp_path / "a" / "0000.bin"
    stored = bytearray(first.read_bytes())
    stored[63] = 0x14
    first.write_bytes(stored)
    with pytest.raises(OculaError, match="compressed with jpg, and only raw, zip and lz4"):
        only_field(opened(path))


def test_a_zip_bomb_is_refused(tmp_path, opened):
    path = write_idx(tmp_path / "a.idx", arco=True)
    next(tmp_path.rglob("0000.bin")).write_bytes(zlib.compress(bytes(50_000_000)))
    with pytest.raises(OculaError, match=r"0000\.bin is truncated or corrupt"):
        only_field(opened(path))


@pytest.mark.parametrize(
    ("said", "message"),
    [
        ({"version": 9}, "version 9"),
        ({"bits": "F0101"}, "starts with F"),
        ({"bits": "V0123"}, "more than three axes"),
        ({"box": "0 999 0 1 0 1"}, "larger than its bitmask"),
        ({"box": "0 nan"}, "not made of numbers"),
        ({"bits": "V" + "0" * 50, "box": f"0 {2**50 - 1}"}, "samples along one axis"),
        ({"bits": "V" + "012" * 20, "bitsperblock": 50}, r"2\^50 samples"),
        ({"blocksperfile": 10**12}, "blocks in each file"),
        ({"time": "0 1e12 t%d/"}, "time steps, over the limit"),
        ({"time": "0 1 %999999999d"}, "time template"),
        ({"filename_template": "./%s%n.bin"}, "filename_template"),
        ({"fields": "a float32 filter(dehaar)"}, "the filter dehaar"),
        ({"fields": ""}, "lacks"),
        ({"physic_box": "0 0 0 0 0 0"}, "spacing of zero"),
    ],
)
def test_a_header_that_will_not_do_is_refused(said, message, tmp_path, opened):
    said = {"filename_template": "./a/%04x.bin"} | said
    (tmp_path / "a.idx").write_text(
        idx_header(VALUES, BITMASK, 7) + "".join(f"({k})\n{v}\n" for k, v in said.items())
    )
    with pytest.raises(OculaError, match=f"a.idx as IDX: .*{message}"):
        opened(tmp_path / "a.idx")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('<!DOCTYPE a [<!ENTITY b "cc">]><dataset>&b;</dataset>', "entities"),
        ("<dataset><dataset url='file://./A/visus.idx'/></dataset>", "mosaic"),
        ("<dataset>", "XML is damaged"),
        ("\xff\x74\x4f\x63 pack index", "does not begin"),
    ],
)
def test_another_kind_of_document_is_refused(text, message, tmp_path, opened):
    (tmp_path / "a.idx").write_text(text, encoding="latin-1")
    with pytest.raises(OculaError, match=message):
        opened(tmp_path / "a.idx")


def test_a_petabyte_is_described_and_refused_without_a_request(server, site, opened):
    said = {"box": "0 65535 0 65535 0 131071", "filename_template": "./a/%04x.bin"}
    (site / "a.idx").write_text(idx_header(VALUES, "2" + "012" * 16, 16, **said))
    source = opened(f"{server.url}/a.idx")
    with pytest.raises(OculaError, match="needs 1 PiB of memory"):
        only_field(source)
    assert len(server.log) == 1


def test_a_remote_header_cannot_name_local_files(server, site, opened):
    write_idx(site / "a.idx", filename_template=f"{site}/a/%04x.bin")
    np.testing.assert_array_equal(only_field(opened(site / "a.idx")), VALUES)
    with pytest.raises(OculaError, match="another machine's disk"):
        opened(f"{server.url}/a.idx")


def test_mod_visus_without_the_dataset_is_not_an_empty_one(server, opened):
    with pytest.raises(OculaError, match="names no dataset"):
        opened(f"{server.url}/mod_visus?action=list")
    with pytest.raises(OculaError, match="no such dataset"):
        opened(f"{server.url}/mod_visus?dataset=a")
    serve_visus(server)
    source = opened(f"{server.url}/mod_visus?dataset=a")
    del server.datasets["a"]
    with pytest.raises(OculaError, match="Cannot find dataset"):
        only_field(source, level=10)
