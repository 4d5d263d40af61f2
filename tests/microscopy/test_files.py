"""Microscopes' files: the makers' formats, channels' colours, and folders of slices."""

import sys

import numpy as np
import pytest
import tifffile

from ocula.errors import OculaError
from ocula.sources import kind_of, open_source
from ocula.sources.collection import Collection
from ocula.sources.meter import Meter
from tests.microscopy.writers import PIXELS, SPACING, WRITERS, write_nd2

STACK = np.random.default_rng(1).integers(0, 999, (12, 5, 6), dtype=np.uint16)


@pytest.mark.parametrize("name", WRITERS)
def test_a_makers_file_gives_each_scene_channel_and_step(name, tmp_path):
    WRITERS[name](tmp_path / name)
    source = open_source(tmp_path / name)
    described = source.describe()
    second = {"a.czi": "scene 2", "a.LIF": "Series002", "a.nd2": "position 2"}[name]
    names = [field.name for field in described.fields]
    assert names == ["DAPI", "GFP", f"{second} DAPI", f"{second} GFP"]
    assert [field.color for field in described.fields] == ["#0000ff", "#00ff00"] * 2
    assert described.times == ((0, 1, 2) if name == "a.czi" else (0, 30, 60))
    for at, field in enumerate(described.fields):
        assert (field.grid.spacing, field.grid.units[2]) == (SPACING, "µm")
        for step in range(3):
            np.testing.assert_array_equal(
                source.read(field.name, step), PIXELS[at // 2, step, at % 2]
            )
    some = source.sample("GFP", 1, ((1, 6), (0, 4), (1, 4)), (2, 1, 2), Meter())
    np.testing.assert_array_equal(some, PIXELS[0, 1, 1, 1:4:2, :4, 1:6:2])


@pytest.mark.parametrize("name", WRITERS)
def test_a_makers_file_that_is_cut_short_is_refused(name, tmp_path):
    WRITERS[name](path := tmp_path / name)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    with pytest.raises(OculaError, match=f"Cannot read {name}"):
        open_source(path)


@pytest.mark.parametrize(
    ("name", "module"), [("a.czi", "pylibCZIrw.czi"), ("a.lif", "liffile"), ("a.nd2", "nd2")]
)
def test_without_its_reader_the_install_command_is_given(name, module, tmp_path, monkeypatch):
    (tmp_path / name).write_bytes(b"x")
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(OculaError, match=r'pip install "ocula\[microscopy\]"'):
        open_source(tmp_path / name)


def test_an_acquisition_that_was_stopped_has_no_steps_of_zeros(tmp_path):
    write_nd2(tmp_path / "a.nd2", frames=19)
    described = open_source(tmp_path / "a.nd2").describe()
    assert len(described.times) == 2 and "stopped early" in described.notes[0]


def test_tiffs_give_their_channels_colours(tmp_path):
    pixels = PIXELS[0, 0].transpose(1, 0, 2, 3)
    channels = {"Name": ["a", "b"], "Color": [-16776961, 16711935]}
    tifffile.imwrite(tmp_path / "a.ome.tif", pixels, metadata={"axes": "ZCYX", "Channel": channels})
    tables = [np.outer(rgb, np.arange(256)).astype("u1") for rgb in ((1, 0, 0), (0, 1, 0))]
    tifffile.imwrite(
        tmp_path / "b.tif", pixels, imagej=True, metadata={"axes": "ZCYX", "LUTs": tables}
    )
    for name in ("a.ome.tif", "b.tif"):
        fields = open_source(tmp_path / name).describe().fields
        assert [field.color for field in fields] == ["#ff0000", "#00ff00"]


def slices(folder, name, planes=STACK, numbers=range(1, 13)):
    folder.mkdir(exist_ok=True)
    for number, plane in zip(numbers, planes, strict=False):
        tifffile.imwrite(folder / name.format(number), plane)
    return folder


@pytest.mark.parametrize(
    "name", ["{}.tif", "Rat 7 slice{}.TIF", "scan_2024_{:04}.tiff", "a_Z{:03}_ch00.tif"]
)
def test_a_folder_of_slices_is_one_volume_in_natural_order(name, tmp_path):
    source = open_source(slices(tmp_path / "stack", name))
    np.testing.assert_array_equal(source.read("intensity"), STACK)
    assert [entry.name for entry in Collection(tmp_path).datasets] == ["stack"]


def test_names_give_channels_and_times(tmp_path):
    for t, c in np.ndindex(3, 2):
        slices(tmp_path, f"embryo_T{t}_c{c + 1}_z{{:03}}.tif", PIXELS[0, t, c])
    source = open_source(tmp_path)
    assert [field.name for field in source.describe().fields] == ["channel 1", "channel 2"]
    np.testing.assert_array_equal(source.read("channel 2", 2), PIXELS[0, 2, 1])


def test_words_in_names_are_channels_and_a_stray_file_is_named(tmp_path):
    slices(slices(tmp_path, "e1_DAPI_z{}.tif"), "e1_GFP_z{}.tif", STACK + 1)
    tifffile.imwrite(tmp_path / "MAX.tif", STACK[0])
    source = open_source(tmp_path)
    np.testing.assert_array_equal(source.read("GFP"), STACK + 1)
    assert "Left out, as named in another way: MAX.tif." in source.describe().notes


def test_slices_keep_their_places_across_a_gap(tmp_path):
    described = open_source(slices(tmp_path, "z{}.tif", numbers=(1, 2, 5, 6, 8))).describe()
    assert described.fields[0].grid.offsets(2).tolist() == [0, 1, 4, 5, 7]
    assert any("missing: 3–4 and 7" in note for note in described.notes)


def test_a_slice_that_does_not_fit_is_named(tmp_path):
    slices(tmp_path, "z{}.tif")
    tifffile.imwrite(tmp_path / "z4.tif", STACK[0, :, :3])
    with pytest.raises(OculaError, match=r"6 × 5 uint16, but z4.tif is 3 × 5"):
        open_source(tmp_path)
    (tmp_path / "z4.tif").write_bytes(b"nothing")
    with pytest.raises(OculaError, match=r"in z4.tif"):
        open_source(tmp_path)


def test_a_plane_that_one_channel_lacks_is_named(tmp_path):
    slices(slices(tmp_path, "c1_z{}.tif"), "c2_z{}.tif", STACK[:-1])
    with pytest.raises(OculaError, match="no file for channel c2, slice 12"):
        open_source(tmp_path)


def test_only_the_slices_that_are_asked_for_are_read(tmp_path):
    source = open_source(slices(tmp_path, "z{}.tif"), memory=STACK[:2].nbytes)
    (tmp_path / "z1.tif").unlink()
    np.testing.assert_array_equal(
        source.read("intensity", region=((0, 6), (0, 5), (7, 8))), STACK[7:8]
    )


@pytest.mark.parametrize(
    ("name", "planes"),
    [
        ("embryo_t{}.tif", [STACK] * 3),
        ("run_{}.tif", STACK),
        ("well{}.tif", STACK),
        ("a{}.tif", STACK[:2]),
    ],
)
def test_whole_stacks_and_separate_pictures_stay_a_collection(name, planes, tmp_path):
    assert kind_of(slices(tmp_path, name, planes)) == "collection"
    assert len(Collection(tmp_path).datasets) == len(planes)
