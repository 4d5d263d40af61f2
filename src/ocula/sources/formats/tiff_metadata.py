"""Voxel sizes, channels and time steps, as OME, ImageJ and Zeiss write them in a TIFF."""

from typing import Any
from xml.etree import ElementTree

import numpy as np

from ocula.sources.formats.calibration import Calibration
from ocula.sources.geometry import unit_symbol

_METRES = {"m": 1, "cm": 1e-2, "mm": 1e-3, "µm": 1e-6, "nm": 1e-9, "Å": 1e-10, "pm": 1e-12}
_CENTIMETRE = 3


def calibrations(tiff: Any) -> list[Calibration]:
    """One for each series."""
    if tiff.series[0].kind == "ome":
        images = ElementTree.fromstring(tiff.ome_metadata).findall("{*}Image")
        if len(images) != len(tiff.series):
            named = {image.get("Name"): image for image in images}
            images = [named[series.name] for series in tiff.series]
        return [_ome(pixels) for image in images for pixels in image.findall("{*}Pixels")]
    if tiff.is_imagej:
        return [_imagej(tiff.imagej_metadata, series.keyframe) for series in tiff.series]
    if tiff.is_lsm:
        sizes = tuple(tiff.lsm_metadata[f"VoxelSize{axis}"] * 1e6 or None for axis in "XYZ")
        return [Calibration(sizes, "µm")] * len(tiff.series)
    return [_plain(series.keyframe) for series in tiff.series]


def _converted(size: Any, unit: str, into: str) -> float | None:
    if not size or not float(size) > 0:
        return None
    factor = _METRES[unit] / _METRES[into] if {unit, into} <= _METRES.keys() else 1
    return float(f"{float(size) * factor:.12g}")


def _ome(pixels: ElementTree.Element) -> Calibration:
    # Micrometres and seconds are the schema's defaults.
    units = [unit_symbol(pixels.get(f"PhysicalSize{axis}Unit", "µm")) for axis in "XYZ"]
    return Calibration(
        tuple(
            _converted(pixels.get(f"PhysicalSize{axis}"), unit, units[0])
            for axis, unit in zip("XYZ", units, strict=True)
        ),
        units[0],
        tuple(channel.get("Name", "") for channel in pixels.findall("{*}Channel")),
        float(pixels.get("TimeIncrement", 0)),
        pixels.get("TimeIncrementUnit", "s"),
        tuple(_rgba(channel.get("Color")) for channel in pixels.findall("{*}Channel")),
    )


def _rgba(signed: str | None) -> str:
    return f"#{int(signed) % 2**32 >> 8:06x}" if signed else ""


def _pixel_size(page: Any) -> list[float | None]:
    fractions = (page.tags.valueof(f"{axis}Resolution", (0, 0)) for axis in "XY")
    return [length / pixels if pixels and length else None for pixels, length in fractions]


def _imagej(said: dict[str, Any], page: Any) -> Calibration:
    unit = unit_symbol(str(said.get("unit", "")))
    y_unit, z_unit = (unit_symbol(str(said.get(f"{axis}unit", unit))) for axis in "yz")
    dx, dy = _pixel_size(page)
    # ImageJ leaves the spacing out of a calibrated stack where it is 1.
    dz = abs(said.get("spacing", 1 if unit else 0))
    is_calibrated = unit or dz or (dx, dy) != (1, 1)
    spacing = dx, _converted(dy, y_unit, unit), _converted(dz, z_unit, unit)
    labels, count = said.get("Labels", ()), said.get("channels", 1)
    tables = np.asarray(said.get("LUTs", ()), np.uint8)
    return Calibration(
        spacing if is_calibrated else (None, None, None),
        unit,
        tuple(labels[:count]) if isinstance(labels, list) and len(set(labels)) == count else (),
        float(said.get("finterval", 0)),
        str(said.get("tunit", "s")).replace("sec", "s"),
        tuple(f"#{bytes(table[:, -1]).hex()}" for table in np.reshape(tables, (-1, 3, 256))),
    )


def _plain(page: Any) -> Calibration:
    """Dots per inch are a setting for print, and say nothing of the specimen."""
    if page.tags.valueof("ResolutionUnit") != _CENTIMETRE:
        return Calibration()
    return Calibration((*(_converted(size, "cm", "µm") for size in _pixel_size(page)), None), "µm")
