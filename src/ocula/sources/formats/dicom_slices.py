"""One DICOM image at a time: where it lies, how it is scaled, and its pixels."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pydicom
from numpy.typing import NDArray
from pydicom import uid
from pydicom.encaps import get_frame
from pydicom.pixels.utils import pixel_array

from ocula.sources.binary import ANY_RATIO, check_holds
from ocula.sources.packing import Packing

_IDENTIFIERS = ("PatientName", "PatientID", "PatientBirthDate", "AccessionNumber")
_UNITS = {"HU": "HU", "BQML": "Bq/ml", "GY": "Gy", "CNTS": "counts", "GML": "g/ml"}
_TURNS = ("TemporalPositionIdentifier", "EchoNumbers", "AcquisitionNumber", "InstanceNumber")
# Common in CT, and beyond what pydicom decodes unaided.
_CODECS = {
    uid.JPEGLossless: "jpeg8_decode",
    uid.JPEGLosslessSV1: "jpeg8_decode",
    uid.JPEGExtended12Bit: "jpeg8_decode",
    uid.JPEGLSLossless: "jpegls_decode",
    uid.JPEGLSNearLossless: "jpegls_decode",
}


@dataclass(frozen=True)
class Series:
    """What the slices of one volume have in common."""

    uid: str
    number: int
    title: str
    modality: str
    rows: int
    columns: int
    photometric: str
    dtype: str
    bits: int
    units: str
    is_mosaic: bool


@dataclass(frozen=True)
class Slice:
    series: Series
    path: Path
    frame: int
    identity: tuple[str, int]
    """The same in two copies of one image."""
    turn: tuple[float, ...]
    """Its place in the order of acquisition."""
    position: tuple[float, ...]
    orientation: tuple[float, ...]
    pixel: tuple[float, ...]
    """Distance between rows, then between columns. Like the two above, empty where not given."""
    thickness: float
    packing: Packing


def read_header(path: Path) -> Any:
    return pydicom.dcmread(path, stop_before_pixels=True, force=True)


def identifiers(header: Any) -> set[str]:
    """The words by which the patient could be known."""
    return words_of(" ".join(str(header.get(keyword) or "") for keyword in _IDENTIFIERS))


def words_of(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]{2,}", text.casefold()))


def slices_of(path: Path, header: Any) -> Iterator[Slice]:
    """None for a file with no image, such as a report."""
    if not all(header.get(keyword) for keyword in ("Rows", "Columns", "BitsAllocated")):
        kind = header.get("SOPClassUID")
        if not kind or "Image Storage" in kind.name or "SeriesInstanceUID" not in header:
            raise ValueError("its header ends too soon")
        return
    frames = int(header.get("NumberOfFrames") or 1)
    bits = frames * header.Rows * header.Columns * header.get("SamplesPerPixel", 1)
    syntax = header.file_meta.get("TransferSyntaxUID", uid.ImplicitVRLittleEndian)
    is_packed = syntax.is_private or syntax.is_compressed or syntax.is_deflated
    check_holds(path, bits * header.BitsAllocated // 8, ANY_RATIO if is_packed else 1)
    check_holds(path, frames)
    for frame in range(frames):
        yield _slice(path, header, frame)


def _slice(path: Path, header: Any, frame: int) -> Slice:
    # An enhanced file keeps these in groups, for each frame or for all.
    groups = [
        *header.get("PerFrameFunctionalGroupsSequence", [])[frame : frame + 1],
        *header.get("SharedFunctionalGroupsSequence", []),
    ]
    places = [e.value[0] for group in groups for e in group if e.VR == "SQ" and e.value] + [header]

    def value(keyword: str) -> Any:
        return next((p.get(keyword) for p in places if p.get(keyword) not in (None, "")), None)

    def numbers(*keywords: str) -> tuple[float, ...]:
        given = next((found for key in keywords if (found := value(key)) is not None), ())
        return tuple(np.ravel(given).astype(float).tolist())

    position, orientation = numbers("ImagePositionPatient"), numbers("ImageOrientationPatient")
    if len(position) != 3 or len(orientation) != 6:
        position = orientation = ()
    elif (heights := numbers("GridFrameOffsetVector"))[frame:]:
        normal = np.cross(orientation[:3], orientation[3:])
        position = tuple(position + normal * (heights[frame] - heights[0]))
    elif not groups and int(header.get("NumberOfFrames") or 1) > 1:
        position = orientation = ()
    modality = str(header.get("Modality") or "")
    kinds = list(np.ravel(header.get("ImageType") or ()))
    # The standard has CT in Hounsfield units wherever it names no other.
    is_ct = modality == "CT" and value("RescaleSlope") and "LOCALIZER" not in kinds
    unit = value("Units") or value("DoseUnits") or value("RescaleType") or ("HU" if is_ct else "")
    signed = "i" if header.get("PixelRepresentation") else "u"
    kind = signed if "PixelRepresentation" in header else "f"
    series = Series(
        str(header.get("SeriesInstanceUID")),
        int(header.get("SeriesNumber") or 0),
        str(header.get("SeriesDescription") or "").strip(),
        modality,
        header.Rows,
        header.Columns,
        str(header.get("PhotometricInterpretation")),
        f"{kind}{max(header.BitsAllocated // 8, 1)}",
        int(header.get("BitsStored") or header.BitsAllocated),
        _UNITS.get(str(unit), ""),
        "MOSAIC" in kinds,
    )
    return Slice(
        series,
        path,
        frame,
        (str(header.get("SOPInstanceUID") or path), frame),
        (*((*numbers(keyword), 0)[0] for keyword in _TURNS), frame),
        position,
        orientation,
        numbers("PixelSpacing", "ImagerPixelSpacing"),
        abs((*numbers("SpacingBetweenSlices", "SliceThickness"), 0)[0]),
        Packing(
            (*numbers("RescaleSlope", "DoseGridScaling"), 1)[0] or 1,
            (*numbers("RescaleIntercept"), 0)[0],
            tuple(np.array(numbers("PixelPaddingValue"), int).astype(series.dtype)),
        ),
    )


def read_file(path: Path) -> Any:
    image = pydicom.dcmread(path, force=True)
    if "TransferSyntaxUID" not in image.file_meta:
        image.file_meta.TransferSyntaxUID = uid.ImplicitVRLittleEndian
    return image


def pixels(image: Any, piece: Slice) -> NDArray[Any]:
    """One frame's stored values."""
    codec = _CODECS.get(image.file_meta.TransferSyntaxUID)
    if codec is None:
        return pixel_array(image, index=piece.frame)
    import imagecodecs

    frames = int(image.get("NumberOfFrames") or 1)
    packed = get_frame(image.PixelData, piece.frame, number_of_frames=frames)
    values: NDArray[Any] = getattr(imagecodecs, codec)(packed).astype(piece.series.dtype)
    # The codecs know no sign, so it is carried up from the highest stored bit.
    spare = 8 * values.itemsize - piece.series.bits
    return np.asarray(values << spare >> spare)
