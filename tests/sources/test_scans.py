"""NIfTI, NRRD, MetaImage and MRC: where the voxels lie, and what their numbers mean."""

import gzip

import mrcfile
import nibabel
import nrrd
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from ocula.errors import OculaError
from ocula.sources import open_source
from tests.sources.writers import VOLUME, WRITERS


def opened(path, time=0):
    source = open_source(path)
    field = source.describe().fields[0]
    return field, source.read(field.name, time)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("form", ["sform", "qform"])
def test_nifti_flips_and_rotations_are_those_of_its_affine(seed, form, tmp_path):
    affine = nibabel.affines.from_matvec(
        Rotation.random(random_state=seed).as_matrix() * [(-1) ** seed * 0.7, 2, 3], [9, -8, 7]
    )
    image = nibabel.Nifti1Image(VOLUME.T, None)
    getattr(image, f"set_{form}")(affine, 1)
    image.header.set_xyzt_units("mm")
    image.to_filename(tmp_path / "a.nii")
    field, values = opened(tmp_path / "a.nii")
    expected = nibabel.affines.apply_affine(affine, (7, 3, 2))
    np.testing.assert_allclose(field.grid.to_world((7, 3, 2)), expected, atol=1e-4)
    assert values[2, 3, 7] == image.get_fdata()[7, 3, 2]
    assert (field.grid.frame, field.grid.units) == ("RAS", ("mm",) * 3)


def test_nifti_with_no_orientation_has_no_sides_and_no_units(tmp_path):
    nibabel.Nifti1Image(VOLUME.T, None).to_filename(tmp_path / "a.nii")
    description = open_source(tmp_path / "a.nii").describe()
    grid = description.fields[0].grid
    assert (grid.frame, grid.units, np.linalg.det(grid.axes)) == (None, ("", "", ""), 1)
    assert "left and right" in description.notes[0]


@pytest.mark.parametrize("name", ["a.nii", "a.nii.gz"])
def test_nifti_slope_time_and_vectors(name, tmp_path):
    data = np.random.default_rng(0).normal(50, 9, (4, 5, 6, 3, 2))
    image = nibabel.Nifti1Image(data, np.eye(4), dtype="i2")
    image.header.set_zooms((1, 1, 1, 2.5, 1))
    image.header.set_xyzt_units("mm", "sec")
    image.to_filename(tmp_path / name)
    field, values = opened(tmp_path / name, time=2)
    expected = nibabel.load(tmp_path / name).get_fdata()[:, :, :, 2].transpose(2, 1, 0, 3)
    np.testing.assert_allclose(values, expected, rtol=1e-6)
    assert (field.dtype, field.components) == ("float32", 2)
    assert open_source(tmp_path / name).describe().time_labels == ("0 s", "2.5 s", "5 s")


def test_nifti_colours(tmp_path):
    rgb = np.random.default_rng(0).integers(0, 255, (4, 5, 6, 3), np.uint8)
    packed = rgb.view([(letter, "u1") for letter in "RGB"])[..., 0]
    nibabel.Nifti1Image(packed, np.eye(4)).to_filename(tmp_path / "a.nii")
    field, values = opened(tmp_path / "a.nii")
    assert field.role == "rgb"
    np.testing.assert_array_equal(values, rgb.transpose(2, 1, 0, 3))


def test_a_changed_byte_in_a_zipped_file_is_noticed(tmp_path):
    WRITERS["a.nii"](tmp_path / "a.nii")
    packed = bytearray(gzip.compress((tmp_path / "a.nii").read_bytes(), 0))
    packed[-100] ^= 1
    (tmp_path / "b.nii.gz").write_bytes(packed)
    with pytest.raises(OculaError, match="CRC"):
        opened(tmp_path / "b.nii.gz")


@pytest.mark.parametrize(
    ("space", "frame", "x"),
    [
        ("left-posterior-superior", "LPS", 8),
        ("RAS", "RAS", 8),
        ("left-anterior-superior", "RAS", -8),
        ("scanner-xyz", None, 8),
    ],
)
def test_nrrd_spaces(space, frame, x, tmp_path):
    header = {
        "space": space,
        "space directions": [[0, 2, 0], [3, 0, 0], [0, 0, -1]],
        "space origin": [5, 6, 7],
    }
    nrrd.write(str(tmp_path / "a.nrrd"), VOLUME.T, header)
    grid = opened(tmp_path / "a.nrrd")[0].grid
    assert (grid.to_world((1, 1, 1)).tolist(), grid.frame, grid.units[0]) == ([x, 8, 6], frame, "")


def test_nrrd_vectors_and_time(tmp_path):
    data = np.random.default_rng(0).random((3, 4, 5, 6, 2))
    header = {"kinds": ["vector", "domain", "domain", "domain", "time"]}
    nrrd.write(str(tmp_path / "a.nrrd"), data, header)
    field, values = opened(tmp_path / "a.nrrd", time=1)
    assert (field.grid.shape, field.components) == ((4, 5, 6), 3)
    np.testing.assert_array_equal(values, data[..., 1].T)


def test_slicer_segments_are_named_labels(tmp_path):
    header = {"Segment0_Name": "liver", "Segment0_LabelValue": "2"}
    nrrd.write(str(tmp_path / "a.seg.nrrd"), VOLUME.T % 3, header)
    field, _ = opened(tmp_path / "a.seg.nrrd")
    assert (field.role, field.labels) == ("labels", {2: "liver"})


def metaimage(path, *lines, sizes="16 12 5", data=VOLUME):
    header = ["NDims = 3", f"DimSize = {sizes}", "ElementType = MET_SHORT", *lines]
    path.write_bytes(
        "\r\n".join([*header, "ElementDataFile = LOCAL", ""]).encode() + data.tobytes()
    )
    return path


def test_metaimage_axes_are_the_rows_of_its_matrix(tmp_path):
    path = metaimage(
        tmp_path / "a.mha",
        "TransformMatrix = 0 1 0 0 0 -1 1 0 0",
        "AnatomicalOrientation = ASR",
        "ElementSpacing = 2 3 4",
        "Position = 10 20 30",
        "ElementByteOrderMSB = True",
        data=VOLUME.astype(">i2"),
    )
    field, values = opened(path)
    np.testing.assert_array_equal(values, VOLUME)
    assert (field.grid.to_world((1, 1, 1)).tolist(), field.grid.frame) == ([14, 22, 27], "LPS")
    assert open_source(path).pyvista_file(field.name) is None


def test_metaimage_without_sides_has_no_frame(tmp_path):
    path = metaimage(tmp_path / "a.mha", "AnatomicalOrientation = ???")
    assert opened(path)[0].grid.frame is None


def test_a_missing_data_file_is_named(tmp_path):
    WRITERS["a.mhd"](tmp_path / "a.mhd")
    (tmp_path / "a.raw").unlink()
    with pytest.raises(OculaError, match=r"a\.raw is missing"):
        open_source(tmp_path / "a.mhd")


def test_mrc_with_permuted_axes_is_put_in_world_order(tmp_path):
    with mrcfile.new(tmp_path / "a.map", VOLUME) as file:
        header = file.header
        header.mapc, header.mapr, header.maps = 3, 1, 2
        header.nxstart, header.nystart, header.nzstart = 10, 20, 30
        header.mx, header.my, header.mz, header.cella = 10, 10, 10, (10, 20, 30)
    field, values = opened(tmp_path / "a.map")
    # Section 4, row 7 and column 9 are y, x and z.
    assert values[9, 4, 7] == VOLUME[4, 7, 9]
    assert field.grid.to_world((7, 4, 9)).tolist() == [27 * 1, 34 * 2, 19 * 3]
    assert field.grid.units == ("Å",) * 3


def test_mrc_cell_keeps_its_angles(tmp_path):
    with mrcfile.new(tmp_path / "a.map", VOLUME) as file:
        file.voxel_size, file.header.cellb = 1, (80, 100, 120)
    a, b, c = np.array(opened(tmp_path / "a.map")[0].grid.axes)
    np.testing.assert_allclose(np.degrees(np.arccos([b @ c, a @ c, a @ b])), (80, 100, 120))
    assert np.linalg.det([a, b, c]) > 0


def test_mrc_unsigned_bytes_and_no_cell(tmp_path):
    data = (VOLUME % 256).astype(np.uint8)
    with mrcfile.new(tmp_path / "a.mrc", data.view(np.int8)) as file:
        file.header.dmin, file.header.dmax = 0, 255
    field, values = opened(tmp_path / "a.mrc")
    np.testing.assert_array_equal(values, data)
    assert field.grid.units == ("", "", "")


def huge_nifti(path):
    header = nibabel.Nifti2Header()
    header.set_data_shape((10**5,) * 3)
    whole = header.binaryblock + bytes(900)
    path.write_bytes(gzip.compress(whole) if path.suffix == ".gz" else whole)


def huge_mrc(path):
    with mrcfile.new(path, VOLUME) as file:
        file.header.nx = file.header.ny = file.header.nz = 10**5


def huge_npy(path):
    with path.open("wb") as file:
        header = {"descr": "<f4", "fortran_order": False, "shape": (10**5,) * 3}
        np.lib.format.write_array_header_1_0(file, header)


def edited(old, new):
    def write(path):
        WRITERS[path.name](path)
        path.write_bytes(path.read_bytes().replace(old, new))

    return write


HUGE = {
    "a.nii": huge_nifti,
    "a.nii.gz": huge_nifti,
    "a.mrc": huge_mrc,
    "a.npy": huge_npy,
    "a.mha": lambda path: metaimage(path, sizes="100000 100000 100000"),
    "gzip.nrrd": edited(b"16 12 5", b"100000 100000 100000"),
    "a.vti": edited(b"0 15 0 11 0 4", b"0 99999 0 99999 0 99999"),
    "a.vtk": edited(b"16 12 5", b"100000 100000 100000"),
}


@pytest.mark.parametrize("name", HUGE)
def test_a_header_that_claims_a_petabyte_is_refused_on_opening(name, tmp_path):
    HUGE[name](tmp_path / name)
    with pytest.raises(OculaError, match=f"{name}.*claims .* [TP]iB"):
        open_source(tmp_path / name)
