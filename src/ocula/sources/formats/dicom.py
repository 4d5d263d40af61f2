"""DICOM series, ordered and spaced by where their slices lie. Each series is a field."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ocula.sources.base import Description, Field
from ocula.sources.formats import dicom_slices
from ocula.sources.formats.dicom_slices import Slice, words_of
from ocula.sources.geometry import per_axis, stepped
from ocula.sources.grid import Grid
from ocula.sources.names import is_dicom, visible_entries
from ocula.sources.packing import Packing
from ocula.sources.reader import INTENSITY, NO_SPACING, Reader, captured_log, counted, on_grid
from ocula.wording import listing, number, plural

_SAME_PLACE = 1e-3
"""In mm."""
_EVEN = 0.02
"""How far a slice may lie from its even place, in steps; scanners round positions."""


@dataclass(frozen=True)
class _Volume:
    steps: list[list[Slice]]
    """For each time step, the slices in order."""
    grid: Grid
    notes: list[str]

    @property
    def slices(self) -> list[Slice]:
        return [piece for step in self.steps for piece in step]


class Dicom(Reader):
    format = "DICOM"

    def _describe(self) -> Description:
        with captured_log("pydicom"):
            slices, private, notes = self._survey()
        self._volumes: dict[str, _Volume] = {}
        stacks = sorted(_stacks(slices), key=self._rank)
        fields: list[Field] = []
        for stack in stacks:
            name = self._name(stack[0], private) if len(stacks) > 1 else INTENSITY
            try:
                volume = _volume(stack)
                if fields and len(volume.steps) not in (1, self._steps):
                    raise ValueError("it has another number of time steps; open one of its files")
            except ValueError as error:
                if not fields:
                    raise
                notes.append(f"Left out: {name} ({error}).")
                continue
            self._volumes[name] = volume
            fields.append(_field(name, volume, _title(stack[0], private)))
            notes += [f"{name}: {note}" if len(stacks) > 1 else note for note in volume.notes]
        if len(fields) > 1:
            counts = (f"{n} ({plural(v.grid.shape[2], 'slice')})" for n, v in self._volumes.items())
            notes.insert(0, f"There are {len(fields)} series, each a field: {listing(counts)}.")
        # Folders are often named after the patient.
        name = self._folder.name if not _names(self._folder.name, private) else "DICOM series"
        return Description(
            name, self.format, tuple(fields), counted(self._steps), notes=tuple(notes)
        )

    @property
    def _folder(self) -> Path:
        return self.path if self.path.is_dir() else self.path.parent

    @property
    def _steps(self) -> int:
        return len(next(iter(self._volumes.values())).steps)

    def _survey(self) -> tuple[list[Slice], set[str], list[str]]:
        """Every slice in the folder, the words that identify a patient, and notes."""
        paths = [path for path in visible_entries(self._folder) if is_dicom(path)]
        self._files = paths = paths if self.path.is_dir() else sorted({*paths, self.path})
        slices: dict[tuple[Any, ...], Slice] = {}
        private: set[str] = set()
        imageless = 0
        for path in paths:
            try:
                header = dicom_slices.read_header(path)
                found = list(dicom_slices.slices_of(path, header))
            except Exception as error:
                raise ValueError(f"{path.name} is damaged or truncated ({error})") from error
            if not found and path == self.path:
                raise ValueError("it holds no image")
            private |= dicom_slices.identifiers(header)
            imageless += not found
            for piece in found:
                key = piece.series, piece.identity, piece.position, piece.turn
                if key not in slices or path == self.path:
                    slices[key] = piece
        if not slices:
            raise ValueError("none of its files holds an image")
        note = f"Left out: {plural(imageless, 'file')} with no image, such as a report."
        return list(slices.values()), private, [note] if imageless else []

    def _rank(self, stack: list[Slice]) -> tuple[bool, int, int]:
        """The series of the file that was named, and then the largest."""
        return all(s.path != self.path for s in stack), -len(stack), stack[0].series.number

    def _name(self, piece: Slice, private: set[str]) -> str:
        series = piece.series
        name = _title(piece, private) or f"{series.modality} series {series.number}".strip()
        names = (name, *(f"{name} ({count})" for count in range(2, len(self._volumes) + 2)))
        return next(name for name in names if name not in self._volumes)

    def _load(self, field: Field, time: int) -> NDArray[Any]:
        volume = self._volumes[field.name]
        step = volume.steps[min(time, len(volume.steps) - 1)]
        values = np.empty((len(step), field.samples * field.components // len(step)), field.dtype)
        path = image = None
        with captured_log("pydicom"):
            for plane, piece in zip(values, step, strict=True):
                try:
                    if piece.path != path:
                        path, image = piece.path, dicom_slices.read_file(piece.path)
                    stored = dicom_slices.pixels(image, piece).ravel()
                except Exception as error:
                    raise ValueError(f"{piece.path.name} cannot be decoded ({error})") from error
                plane[:] = piece.packing.unpack(stored, "float64")
        return values


def _names(text: str, private: set[str]) -> bool:
    text = text.casefold()
    return bool(words_of(text) & private) or any(len(w) > 3 and w in text for w in private)


def _title(piece: Slice, private: set[str]) -> str:
    return "" if _names(piece.series.title, private) else piece.series.title


def _stacks(slices: Iterable[Slice]) -> list[list[Slice]]:
    """One series may hold several stacks, as a localizer's three planes are."""
    found: dict[Any, list[list[Slice]]] = defaultdict(list)
    for piece in slices:
        plane = piece.orientation + piece.pixel
        stacks = found[piece.series, len(plane)]
        for stack in stacks:
            if np.allclose(stack[0].orientation + stack[0].pixel, plane, atol=1e-3):
                stack.append(piece)
                break
        else:
            stacks.append([piece])
    return [stack for stacks in found.values() for stack in stacks]


def _volume(stack: list[Slice]) -> _Volume:
    stack = sorted(stack, key=lambda piece: piece.turn)
    volume = _placed(stack) if stack[0].position else _unplaced(stack)
    if stack[0].series.photometric == "MONOCHROME1":
        volume.notes.append("The file asks for low values to be drawn white.")
    if stack[0].series.is_mosaic:
        volume.notes.append("Each image is a mosaic of slices; convert it to NIfTI for a volume.")
    return volume


def _unplaced(stack: list[Slice]) -> _Volume:
    first = stack[0]
    dy, dx = first.pixel or (1, 1)
    dz = (first.thickness if first.pixel else 0) or dx
    grid = stepped((first.series.columns, first.series.rows, len(stack)), np.diag([dx, dy, dz]))
    unit = "mm" if first.pixel else ""
    notes = [] if first.pixel else [NO_SPACING]
    if len(stack) > 1:
        notes.append(
            "The slices have no positions, so they are stacked in the order of their numbers, "
            f"{f'{number(dz)} {unit}'.strip()} apart."
        )
    return _Volume([stack], replace(grid, units=(unit, unit, unit), frame="image"), notes)


def _placed(stack: list[Slice]) -> _Volume:
    first = stack[0]
    across, down = np.reshape(first.orientation, (2, 3))
    normal = np.cross(across, down)
    heights = np.array([piece.position for piece in stack]) @ normal
    order = np.argsort(heights)
    places = np.split(order, np.flatnonzero(np.diff(heights[order]) > _SAME_PLACE) + 1)
    if len({len(place) for place in places}) > 1:
        raise ValueError("some positions have more images than others, so the series is incomplete")
    steps = [[stack[index] for index in step] for step in np.sort(places).T]

    positions = np.array([piece.position for piece in steps[0]])
    count = len(positions)
    step = (positions[-1] - positions[0]) / (count - 1) if count > 1 else normal * first.thickness
    dy, dx = first.pixel or (1, 1)
    shape = first.series.columns, first.series.rows, count
    grid = stepped(shape, [across * dx, down * dy, step], positions[0])
    grid = replace(grid, units=("mm", "mm", "mm"), frame="LPS")
    notes = [] if first.pixel else ["The file gives no pixel size, so it is taken to be 1 mm."]
    if len(steps) > 1:
        notes.append(f"Each position has {len(steps)} images, which are taken as time steps.")
    along = (positions - positions[0]) @ grid.axes[2]
    aside = np.linalg.norm(positions - positions[0] - np.outer(along, grid.axes[2]), axis=1).max()
    if aside > min(dx, dy) / 2:
        notes.append(f"The slices are not in line; some are drawn {number(aside)} mm out of place.")
    if np.abs(along - grid.offsets(2)).max() > _EVEN * grid.spacing[2]:
        grid = replace(grid, coordinates=per_axis([grid.offsets(0), grid.offsets(1), along]))
        notes.append(_unevenness(np.diff(along)))
    return _Volume(steps, grid, notes)


def _unevenness(steps: NDArray[Any]) -> str:
    usual = np.quantile(steps, 0.5, method="lower")
    wide = np.flatnonzero(steps > 1.5 * usual)
    gaps = [f"{number(steps[index])} mm after slice {index + 1}" for index in wide]
    found = (
        f"The series has {plural(len(gaps), 'gap')}: {listing(gaps, most=5)}, where the usual "
        f"step is {number(usual)} mm."
        if gaps
        else f"The slices are from {number(steps.min())} to {number(steps.max())} mm apart."
    )
    return f"{found} Each slice is drawn at its own position."


def _field(name: str, volume: _Volume, title: str) -> Field:
    series = volume.steps[0][0].series
    if series.photometric.startswith(("RGB", "YBR")):
        return on_grid(name, series.dtype, volume.grid, components=3, role="rgb", long_name=title)
    packings = {piece.packing for piece in volume.slices}
    dtype = np.result_type(*(_unpacked_type(p, series.dtype, series.bits) for p in packings))
    return on_grid(name, dtype, volume.grid, units=series.units, long_name=title)


def _unpacked_type(packing: Packing, stored: str, bits: int) -> str:
    """A CT's whole numbers stay in 16 bits where they are sure to fit."""
    is_whole = packing.scale % 1 == packing.offset % 1 == 0 and not packing.missing
    low, high = (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) if stored[0] == "i" else (0, 2**bits - 1)
    ends = (end * packing.scale + packing.offset for end in (low, high))
    fits = stored[0] != "f" and all(-(2**15) <= end < 2**15 for end in ends)
    return "int16" if is_whole and fits and packing != Packing() else packing.dtype(stored)
