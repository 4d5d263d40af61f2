import shutil

import imagecodecs
import numpy as np
import pydicom
import pytest
from pydicom import uid
from pydicom.encaps import encapsulate

from ocula.errors import OculaError
from ocula.sources import open_source
from tests.sources.writers import VOLUME, dicom, dicom_image


def opened(path, time=0):
    source = open_source(path)
    description = source.describe()
    return description, description.fields[0], source.read(description.fields[0].name, time)


def save(file, path):
    file.save_as(path, enforce_file_format=True)
    return path


def test_one_file_opens_its_series_with_no_suffix_needed(tmp_path):
    for path in list(dicom(tmp_path).glob("*.dcm")):
        path.rename(path.with_suffix(""))
    _, field, values = opened(tmp_path / "im3")
    np.testing.assert_array_equal(values, VOLUME)
    assert (field.grid.spacing, field.grid.frame) == ((0.5, 1.25, 2), "LPS")


def test_gaps_are_reported_and_slices_keep_their_places(tmp_path):
    description, field, _ = opened(dicom(tmp_path, heights=(10, 12, 14, 20, 22)))
    assert [field.grid.to_world((0, 0, k))[2] for k in range(5)] == [10, 12, 14, 20, 22]
    assert "1 gap: 6 mm after slice 3, where the usual step is 2 mm" in description.notes[0]


def test_rounded_positions_are_even(tmp_path):
    description, field, _ = opened(dicom(tmp_path, heights=(0, 0.62, 1.25, 1.88, 2.5)))
    assert (field.grid.coordinates, description.notes) == (None, ())


def test_a_tilted_gantry_shears_the_grid(tmp_path):
    down = np.array([0, 0.8, 0.6])
    _, field, _ = opened(dicom(tmp_path, ImageOrientationPatient=[1, 0, 0, *down]))
    np.testing.assert_allclose(field.grid.to_world((2, 4, 3)), (1, 0, 6) + 4 * 1.25 * down)


def test_each_series_is_a_field_and_the_named_one_comes_first(tmp_path):
    dicom(tmp_path, SeriesDescription="T1")
    dicom(tmp_path, (0, 5), VOLUME + 1, "b", series="1.2.4", SeriesDescription="FLAIR")
    description, _, _ = opened(tmp_path)
    assert [field.name for field in description.fields] == ["T1", "FLAIR"]
    assert "T1 (5 slices) and FLAIR (2 slices)" in description.notes[0]
    _, field, values = opened(tmp_path / "b0.dcm")
    assert (field.name, field.grid.spacing[2]) == ("FLAIR", 5)
    np.testing.assert_array_equal(values, VOLUME[:2] + 1)


def test_no_identifier_reaches_the_description(tmp_path):
    folder = dicom(tmp_path / "ROE_JANE", SeriesDescription="Knee of J. Roe")
    dicom(folder, prefix="Roe", series="1.2.4", SeriesDescription="idX4471902", SeriesNumber=7)
    for path in (folder, folder / "Roe1.dcm"):
        said = repr(open_source(path).describe()).lower()
        assert "mr series 7" in said
        assert not any(word in said for word in ("roe", "jane", "4471902", "19700203"))


def test_ct_is_rescaled_once_into_hounsfield_units(tmp_path):
    tags = {"Modality": "CT", "RescaleSlope": 1, "RescaleIntercept": -1024}
    _, field, values = opened(dicom(tmp_path, values=VOLUME.astype("u2"), BitsStored=12, **tags))
    np.testing.assert_array_equal(values, VOLUME - 1024)
    assert (field.units, field.dtype) == ("HU", "int16")


def test_each_slice_has_its_own_slope_and_padding_is_missing(tmp_path):
    data = VOLUME.copy()
    data[:, 0, 0] = -2000
    for k, plane in enumerate(data):
        file = dicom_image(plane, (0, 0, k), RescaleSlope=k + 0.5, RescaleIntercept=0)
        file.add_new("PixelPaddingValue", "SS", -2000)
        save(file, tmp_path / f"{k}.dcm")
    expected = np.where(data < 0, np.nan, data) * (np.arange(5) + 0.5)[:, None, None]
    np.testing.assert_array_equal(opened(tmp_path)[2], expected)


def test_repeated_positions_are_time_steps_but_copies_are_not(tmp_path):
    dicom(tmp_path, prefix="z", AcquisitionNumber=1)
    dicom(tmp_path, values=VOLUME * 2, prefix="a", AcquisitionNumber=2)
    shutil.copy(tmp_path / "a1.dcm", tmp_path / "a1 copy.dcm")
    description, _, values = opened(tmp_path, time=1)
    assert description.times == (0, 1)
    np.testing.assert_array_equal(values, VOLUME * 2)
    (tmp_path / "z2.dcm").unlink()
    with pytest.raises(OculaError, match="incomplete"):
        open_source(tmp_path)


def test_an_enhanced_file_places_each_frame(tmp_path):
    def item(**tags):
        made = pydicom.Dataset()
        made.update(tags)
        return [made]

    file = dicom_image(VOLUME)
    file.SharedFunctionalGroupsSequence = item(
        PlaneOrientationSequence=item(ImageOrientationPatient=[1, 0, 0, 0, 1, 0]),
        PixelMeasuresSequence=item(PixelSpacing=[3, 2]),
    )
    file.PerFrameFunctionalGroupsSequence = [
        item(PlanePositionSequence=item(ImagePositionPatient=[0, 0, -4 * k]))[0] for k in range(5)
    ]
    _, field, values = opened(save(file, tmp_path / "a.dcm"))
    np.testing.assert_array_equal(values, VOLUME[::-1])
    assert (field.grid.spacing, field.grid.origin) == ((2, 3, 4), (0, 0, -16))


def test_a_colour_picture_with_no_position_has_no_sides(tmp_path):
    rgb = np.random.default_rng(0).integers(0, 255, (6, 8, 3), np.uint8)
    _, field, values = opened(save(dicom_image(rgb), tmp_path / "a.dcm"))
    np.testing.assert_array_equal(values[0], rgb)
    assert (field.role, field.grid.frame, field.grid.units[0]) == ("rgb", "image", "")


@pytest.mark.parametrize(
    ("syntax", "encode"),
    [
        (uid.JPEGLosslessSV1, imagecodecs.ljpeg_encode),
        (uid.JPEGLSLossless, imagecodecs.jpegls_encode),
    ],
)
def test_lossless_jpeg_keeps_the_sign(syntax, encode, tmp_path):
    plane = VOLUME[0] - 1500
    file = dicom_image(plane, (0, 0, 0))
    file.PixelData = encapsulate([bytes(encode(plane.view(np.uint16)))])
    file.file_meta.TransferSyntaxUID = syntax
    np.testing.assert_array_equal(opened(save(file, tmp_path / "a.dcm"))[2][0], plane)


def test_a_report_beside_the_images_is_left_out_and_counted(tmp_path):
    report = dicom_image(VOLUME[0], SOPClassUID=uid.BasicTextSRStorage, Modality="SR")
    del report.PixelData, report.Rows, report.Columns
    save(report, dicom(tmp_path) / "report.dcm")
    description, _, values = opened(tmp_path)
    np.testing.assert_array_equal(values, VOLUME)
    assert "1 file with no image" in description.notes[0]
