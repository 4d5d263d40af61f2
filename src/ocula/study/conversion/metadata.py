"""The OME-Zarr 0.5 metadata of what a conversion writes."""

import json
from collections.abc import Sequence
from colorsys import hsv_to_rgb
from pathlib import Path
from typing import Any

import numpy as np

from ocula.sources import Description
from ocula.sources.grid import Shape
from ocula.sources.stores.zarr import extension
from ocula.study.conversion.layout import Image

_UNITS = {
    "km": "kilometer",
    "m": "meter",
    "cm": "centimeter",
    "mm": "millimeter",
    "µm": "micrometer",
    "nm": "nanometer",
    "Å": "angstrom",
}
_COLORS = ("00FF00", "FF00FF", "00FFFF", "FFFF00", "FF0000", "0000FF")
_RGB = ("FF0000", "00FF00", "0000FF")
_BLOSC = {"cname": "zstd", "clevel": 3, "shuffle": "shuffle"}


def array_metadata(image: Image, level: int, chunk: Shape) -> dict[str, Any]:
    return {
        "shape": [*image.leading(image.steps, image.channels), *image.shape(level)[::-1]],
        "data_type": image.dtype,
        "chunk_grid": {
            "name": "regular",
            "configuration": {"chunk_shape": [*image.leading(1, 1), *chunk[::-1]]},
        },
        "codecs": [{"name": "bytes"}, {"name": "blosc", "configuration": _BLOSC}],
        "fill_value": "NaN" if np.dtype(image.dtype).kind == "f" else 0,
        "dimension_names": [axis["name"] for axis in _axes(image)],
    }


def write_groups(
    folder: Path,
    images: Sequence[Image],
    description: Description,
    ranges: dict[int, tuple[float, float]],
) -> None:
    """`ranges` are those of the first image's channels. Its own metadata goes last."""
    if names := [image.path.removeprefix("labels/") for image in images[1:]]:
        _write_group(folder / "labels", {"labels": names})
    for image in reversed(images):
        said: dict[str, Any] = {"multiscales": [_multiscales(image, description)]}
        if len(image.fields) == 1 and image.fields[0].role == "labels" and "int" in image.dtype:
            said["image-label"] = _image_label(image)
        else:
            said["omero"] = {"channels": _channels(image, ranges)}
        _write_group(
            folder / image.path, said, extension.written(image.grid, image.fields, description)
        )


def _write_group(folder: Path, ome: dict[str, Any], more: dict[str, Any] | None = None) -> None:
    attributes = {"ome": {"version": "0.5", **ome}, **(more or {})}
    document = {"zarr_format": 3, "node_type": "group", "attributes": attributes}
    (folder / "zarr.json").write_text(json.dumps(document, indent=1))


def _axes(image: Image) -> list[dict[str, str]]:
    axes = [{"name": "t", "type": "time"}] * (image.steps > 1)
    axes += [{"name": "c", "type": "channel"}] * (image.channels > 1)
    for name, unit in zip("zyx", image.grid.units[::-1], strict=True):
        axes.append(
            {"name": name, "type": "space"} | ({"unit": _UNITS[unit]} if unit in _UNITS else {})
        )
    return axes


def _multiscales(image: Image, description: Description) -> dict[str, Any]:
    datasets, grid = [], image.grid
    for level in range(image.levels):
        factors = np.array(image.factors(level))
        scale = (factors * grid.spacing)[::-1].tolist()
        # A coarse sample lies at the centre of those that it stands for.
        origin = (grid.origin + (factors - 1) / 2 * grid.spacing)[::-1].tolist()
        placement = [
            {"type": "scale", "scale": [*image.leading(1, 1), *scale]},
            {"type": "translation", "translation": [*image.leading(0, 0), *origin]},
        ]
        datasets.append({"path": str(level), "coordinateTransformations": placement})
    methods = sorted({"mode" if is_discrete else "mean" for is_discrete in image.discrete})
    return {
        "name": image.fields[0].name if image.path else description.name,
        "type": " and ".join(methods),
        "axes": _axes(image),
        "datasets": datasets,
    }


def _image_label(image: Image) -> dict[str, Any]:
    said: dict[str, Any] = {"source": {"image": "../../"}} if image.path else {}
    labels = image.fields[0].labels
    said["colors"] = [
        {"label-value": value, "rgba": _rgba(value)} for value in sorted({0, *labels})
    ]
    if labels:
        said["properties"] = [
            {"label-value": value, "name": name} for value, name in labels.items()
        ]
    return said


def _rgba(label: int) -> list[int]:
    """Hues a golden angle apart; the background is clear."""
    return [round(255 * part) for part in (*hsv_to_rgb(label * 0.382 % 1, 0.7, 1), label != 0)]


def _channels(image: Image, ranges: dict[int, tuple[float, float]]) -> list[dict[str, Any]]:
    channels: list[dict[str, Any]] = []
    for field in image.fields:
        for part in range(field.components):
            low, high = ranges.get(len(channels), (0.0, 1.0))
            color = _RGB[part % 3] if field.role == "rgb" else _COLORS[len(channels) % len(_COLORS)]
            channels.append(
                {
                    "label": field.name + f" {part + 1}" * (field.components > 1),
                    "color": color if image.channels > 1 else "FFFFFF",
                    "active": True,
                    "window": {"min": low, "max": high, "start": low, "end": high},
                }
            )
    return channels
