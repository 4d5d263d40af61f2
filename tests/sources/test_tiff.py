import numpy as np
import pytest
import tifffile

from ocula.errors import OculaError
from ocula.sources import open_source

TZCYX = np.random.default_rng(0).integers(0, 9000, (3, 5, 2, 6, 7), np.uint16)


@pytest.mark.parametrize("compression", [None, "zlib"])
@pytest.mark.parametrize("axes", ["TZCYX", "CTZYX", "ZCTYX"])
def test_ome_channels_and_time_in_any_order(axes, compression, tmp_path):
    metadata = {
        "axes": axes,
        "Channel": {"Name": ["DAPI", "GFP"]},
        "TimeIncrement": 30,
        "PhysicalSizeX": 0.2,
        "PhysicalSizeY": 0.2,
        "PhysicalSizeZ": 500,
        "PhysicalSizeZUnit": "nm",
    }
    data = TZCYX.transpose(["TZCYX".index(axis) for axis in axes])
    path = tmp_path / "a.ome.tif"
    tifffile.imwrite(path, data, metadata=metadata, compression=compression, photometric=1)
    source = open_source(path)
    fields = source.describe().fields
    assert [(field.name, field.role) for field in fields] == [
        ("DAPI", "channel"),
        ("GFP", "channel"),
    ]
    assert (fields[0].grid.spacing, fields[0].grid.units[2]) == ((0.2, 0.2, 0.5), "µm")
    assert source.describe().time_labels == ("0 s", "30 s", "60 s")
    np.testing.assert_array_equal(source.read("GFP", time=2), TZCYX[2, :, 1])


def test_an_imagej_hyperstack(tmp_path):
    metadata = {"axes": "TZCYX", "unit": "micron", "spacing": 3, "finterval": 2, "tunit": "min"}
    tifffile.imwrite(tmp_path / "a.tif", TZCYX, imagej=True, resolution=(4, 4), metadata=metadata)
    source = open_source(tmp_path / "a.tif")
    grid = source.describe().fields[0].grid
    assert (grid.spacing, grid.units[0], grid.frame) == ((0.25, 0.25, 3), "µm", "image")
    assert source.describe().time_labels[2] == "4 min"
    np.testing.assert_array_equal(source.read("channel 2", time=1), TZCYX[1, :, 1])


@pytest.mark.parametrize("compression", [None, "zlib"])
@pytest.mark.parametrize("planar", [False, True])
def test_rgb_and_dots_per_inch(planar, compression, tmp_path):
    rgba = np.random.default_rng(0).integers(0, 255, (6, 7, 4), np.uint8)
    tifffile.imwrite(
        tmp_path / "a.tif",
        np.moveaxis(rgba, -1, 0) if planar else rgba,
        photometric="rgb",
        planarconfig="separate" if planar else "contig",
        resolution=(300, 300),
        compression=compression,
    )
    source = open_source(tmp_path / "a.tif")
    (field,) = source.describe().fields
    assert (field.role, field.grid.spacing, field.grid.units[0]) == ("rgb", (1, 1, 1), "")
    np.testing.assert_array_equal(source.read(field.name)[0], rgba[..., :3])


def test_unnamed_axes_are_said_to_be_assumed(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", TZCYX[:, :, 0])
    source = open_source(tmp_path / "a.tif")
    assert "taken to be time, z, y, x" in source.describe().notes[0]
    np.testing.assert_array_equal(source.read("intensity", time=2), TZCYX[2, :, 0])


def test_each_image_of_an_ome_file_has_its_own_grid(tmp_path):
    with tifffile.TiffWriter(tmp_path / "a.ome.tif") as file:
        for name, size in (("well A", 1), ("well B", 2)):
            metadata = {"axes": "ZYX", "Name": name, "PhysicalSizeX": size, "PhysicalSizeY": size}
            file.write(TZCYX[size, :, 0], metadata=metadata)
    source = open_source(tmp_path / "a.ome.tif")
    second = source.describe().fields[1]
    assert (second.name, second.grid.spacing[0]) == ("well B intensity", 2)
    assert "no distance between planes" in source.describe().notes[0]
    np.testing.assert_array_equal(source.read(second.name), TZCYX[2, :, 0])


def test_planes_that_the_metadata_promises_are_never_zeros(tmp_path):
    path = tmp_path / "a.ome.tif"
    tifffile.imwrite(path, TZCYX[0, :, 0], metadata={"axes": "ZYX"})
    tifffile.tiffcomment(path, tifffile.tiffcomment(path).replace('SizeZ="5"', 'SizeZ="9"'))
    with pytest.raises(OculaError, match="missing"):
        open_source(path).read("intensity")
