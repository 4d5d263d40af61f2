"""Zeiss CZI, through Zeiss's own pylibCZIrw. A scene's tiles are put together."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from xml.etree import ElementTree

from numpy.typing import NDArray

from ocula.sources.formats.calibration import Calibration, micrometres
from ocula.sources.formats.planes import Image, PlaneReader, Planes
from ocula.wording import listing

_TYPES = {
    "Gray8": "u1", "Gray16": "u2", "Gray32Float": "f4",
    "Bgr24": "u1", "Bgr48": "u2", "Bgr96Float": "f4",
}  # fmt: skip
_DIMENSIONS = "Metadata/Information/Image/Dimensions"


class Czi(Planes):
    format = "CZI"

    def _open(self) -> Any:
        return self._library("pylibCZIrw.czi").open_czi(str(self.path))

    def _images(self, notes: list[str]) -> list[Image]:
        with self._open() as czi:
            sizes = {axis: stop - start for axis, (start, stop) in czi.total_bounding_box.items()}
            said, scenes = ElementTree.fromstring(czi.raw_metadata), _scenes(czi)
            kinds = {czi.get_channel_pixel_type(channel) for channel in range(sizes["C"])}
        if len(kinds) > 1 or not kinds <= _TYPES.keys():
            raise ValueError(f"its channels have pixels of {listing(sorted(kinds))}")
        if others := [axis for axis, size in sizes.items() if size > 1 and axis not in "XYZCT"]:
            notes.append(f"Along the file's axis {listing(others)}, only the first is read.")
        names = {
            one.get("Index"): one.get("Name") for one in said.iterfind(f"{_DIMENSIONS}//Scene")
        }
        kind, known = kinds.pop(), _calibration(said)
        return [
            Image(
                names.get(str(scene)) or f"scene {place}",
                (box.w, box.h, sizes["Z"]),
                _TYPES[kind],
                sizes["C"],
                sizes["T"],
                known,
                is_colour=kind.startswith("Bgr"),
            )
            for place, (scene, box) in enumerate(scenes, start=1)
        ]

    @contextmanager
    def _planes(self) -> Iterator[PlaneReader]:
        with self._open() as czi:
            scenes = _scenes(czi)

            def read(image: int, channel: int, time: int, z: int) -> NDArray[Any]:
                (scene, box), plane = scenes[image], {"C": channel, "T": time, "Z": z}
                pixels: NDArray[Any] = czi.read(roi=box, plane=plane, scene=scene)
                return pixels[..., ::-1]  # Colours are stored as blue, green, red.

            yield read


def _scenes(czi: Any) -> list[tuple[int | None, Any]]:
    found = sorted(czi.scenes_bounding_rectangle_no_pyramid.items())
    return found or [(None, czi.total_bounding_rectangle_no_pyramid)]


def _calibration(said: ElementTree.Element) -> Calibration:
    sizes = (said.findtext(f"Metadata/Scaling/Items/Distance[@Id='{a}']/Value") for a in "XYZ")
    channels = said.findall(f"{_DIMENSIONS}/Channels/Channel")
    shown = said.findall("Metadata/DisplaySetting/Channels/Channel") or channels
    # A colour is #AARRGGBB.
    colors = [(channel.findtext("Color") or "")[-6:].lower() for channel in shown]
    return Calibration(
        tuple(map(micrometres, sizes)),
        "µm",
        tuple(channel.get("Name", "") for channel in channels),
        float(said.findtext(f"{_DIMENSIONS}/T/Positions/Interval/Increment") or 0),
        "s",
        tuple(color and f"#{color}" for color in colors),
    )
