"""Leica LIF, through liffile. Each series, and each tile of one, is an image."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numpy.typing import NDArray

from ocula.sources.binary import check_holds
from ocula.sources.formats.calibration import Calibration, micrometres
from ocula.sources.formats.planes import Image, PlaneReader, Planes
from ocula.wording import listing

_TABLES = {
    "red": "#ff0000", "green": "#00ff00", "blue": "#0000ff", "cyan": "#00ffff",
    "magenta": "#ff00ff", "yellow": "#ffff00", "gray": "#ffffff",
}  # fmt: skip


class Lif(Planes):
    format = "LIF"

    @contextmanager
    def _open(self) -> Iterator[Any]:
        library = self._library("liffile")
        with library.LifFile(self.path) as file:
            if file.type != library.LifFileType.LIF:
                raise ValueError("it is another of Leica's formats; save it as one .lif file")
            yield file

    def _images(self, notes: list[str]) -> list[Image]:
        images = []
        self._tiled: list[tuple[int, int]] = []
        with self._open() as file:
            for index, series in enumerate(file.images):
                sizes = series.sizes
                if series.is_flim or not {"X", "Y"} <= sizes.keys():
                    notes.append(f"Left out: {series.name}, which is not an image in x and y.")
                    continue
                check_holds(self.path, series.memory_block.offset + series.nbytes)
                if others := [axis for axis in sizes if axis not in set("XYZCTMS")]:
                    notes.append(f"Along {listing(others)}, {series.name} has only its first read.")
                x, y, z, channels, steps, tiles = (sizes.get(axis, 1) for axis in "XYZCTM")
                rest = (x, y, z), series.dtype, channels, steps, _calibration(series), "S" in sizes
                for tile in range(tiles):
                    images.append(Image(series.name + f" tile {tile + 1}" * (tiles > 1), *rest))
                    self._tiled.append((index, tile))
        return images

    @contextmanager
    def _planes(self) -> Iterator[PlaneReader]:
        with self._open() as file:

            def read(image: int, channel: int, time: int, z: int) -> NDArray[Any]:
                index, tile = self._tiled[image]
                series, place = file.images[index], {"C": channel, "T": time, "Z": z, "M": tile}
                outer = {axis: place.get(axis, 0) for axis in series.frames.dims}
                frame: NDArray[Any] = series.frame(**outer)
                if series.frames.frame_dims[:2] != ("Y", "X"):
                    raise ValueError(f"{series.name} is not stored in planes of x and y")
                return frame

            yield read


def _calibration(series: Any) -> Calibration:
    """Lengths are in metres, and times in seconds."""
    steps = {axis: line[1] - line[0] for axis, line in series.coords.items() if len(line) > 1}
    channels = series.xml_element.findall("Data/Image/ImageDescription/Channels/*")
    channels.sort(key=lambda channel: int(channel.get("BytesInc")))
    return Calibration(
        tuple(micrometres(steps.get(axis)) for axis in "XYZ"),
        "µm",
        tuple(map(_dye, channels)),
        float(steps.get("T", 0)),
        "s",
        tuple(_TABLES.get(channel.get("LUTName", "").lower(), "") for channel in channels),
    )


def _dye(channel: Any) -> str:
    """As in "Leica/ALEXA 488"."""
    named = channel.findtext("ChannelProperty[Key='DyeName']/Value") or ""
    return str(named).rpartition("/")[2]
