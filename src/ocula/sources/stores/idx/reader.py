"""IDX as a source. Level k is the resolution H = maxh - k, so each level halves one axis."""

from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

import numpy as np
from numpy.typing import NDArray

from ocula.sources.base import Cost, Description, Field, Level
from ocula.sources.geometry import stepped
from ocula.sources.grid import Region
from ocula.sources.reader import NO_SPACING, on_grid
from ocula.sources.stores.idx.blocks import Assembly, check_codec
from ocula.sources.stores.idx.header import Header, StoredField, parse_header
from ocula.sources.stores.idx.hz import powers, tiers
from ocula.sources.stores.idx.layouts import BATCH, Arco, Classic, ModVisus, visus_url
from ocula.sources.stores.reader import LARGEST_METADATA, StoreReader
from ocula.sources.stores.transport.buckets import web_address
from ocula.sources.stores.transport.crew import Crew
from ocula.sources.stores.transport.files import RUN_BYTES, Content, Damaged, File, LocalFolder
from ocula.sources.stores.transport.web import WebFile, WebFolder
from ocula.wording import listing

_VISUS_HANDS = 16
"""mod_visus reads and compresses each block itself, so more would only queue there."""


class Idx(StoreReader):
    format = "IDX"

    def _describe(self) -> Description:
        self._header = header = self._open()
        self._pyramid = _pyramid(header)
        self._stored, left_out = {}, {}
        for stored in header.fields:
            try:
                self._check(stored)
                self._stored[stored.name] = stored
            except ValueError as error:
                left_out[stored.name] = str(error)
        if not self._stored:
            raise ValueError(next(iter(left_out.values())))
        notes = [NO_SPACING] if header.to_world is None else []
        if not header.times:
            notes.append("The header does not list its times, so only time 0 is read.")
        if left_out:
            reasons = (f"{name} ({reason})" for name, reason in left_out.items())
            notes.append(f"Left out: {listing(reasons, most=5)}.")
        return Description(
            self.name.removesuffix(".idx"),
            self.format,
            tuple(map(self._as_field, self._stored.values())),
            tuple(map(float, header.times or (0,))),
            levels=len(self._pyramid),
            notes=tuple(notes),
        )

    def _open(self) -> Header:
        self._layout: Classic | Arco | ModVisus
        if not self.is_remote:
            name, self._folder = self.name, LocalFolder(Path(self.address).parent)
        else:
            url = urlsplit(web_address(self.address))
            above, _, name = url.path.rpartition("/")
            name = unquote(name)
            self._folder = web = WebFolder(url._replace(path=above).geturl(), self.settings)
            if not name.lower().endswith((".idx", ".midx")):
                if "dataset" not in parse_qs(url.query):
                    raise ValueError("it names no dataset; `ocula catalog add` takes a listing")
                self._layout, web.hands = ModVisus(self.address, web), _VISUS_HANDS
                asked = visus_url(self.address, action="readdataset")
                return self._parse(WebFile(web, asked, "its header", Crew()))
        header = self._parse(self._folder.file(name, Crew()))
        root = PurePosixPath(name).stem
        self._layout = Arco(root, self._folder) if header.is_arco else Classic(header, self._folder)
        return header

    def _parse(self, file: File) -> Header:
        def parse(content: Content) -> Header:
            if content.body is None:
                raise ValueError("the server has no such dataset")
            self._note("header", content)
            try:
                return parse_header(content.body)
            except ValueError as error:
                raise Damaged(f"will not do, as {error}") from error

        return file.read(parse, LARGEST_METADATA // 8)

    def _check(self, stored: StoredField) -> None:
        if stored.dtype is None:
            raise ValueError(f"its values are of the type {stored.type[:40]}, which is not read")
        if used := stored.options.get("filter"):
            raise ValueError(f"its values are transformed by the filter {used[:40]}")
        if not isinstance(self._layout, ModVisus):
            check_codec(stored.codec)

    def _as_field(self, stored: StoredField) -> Field:
        is_colour = stored.dtype == np.uint8 and stored.components == 3
        grid = self._pyramid[0].grid
        return on_grid(
            stored.name,
            stored.dtype or "",
            grid,
            components=stored.components,
            long_name=stored.options.get("description", ""),
            role="rgb" if is_colour else "value",
        )

    def _levels(self, field: Field) -> tuple[Level, ...]:
        return self._pyramid

    def _keys(self) -> list[str]:
        return [self._layout.root] if self._layout.root else []

    def _request_bytes(self, chunk: int) -> int:
        if isinstance(self._layout, Classic):
            return max(chunk, RUN_BYTES)
        return chunk * BATCH if isinstance(self._layout, ModVisus) else chunk

    def _cost(self, field: Field, region: Region, level: int) -> Cost:
        header, box = self._header, self._box(region, level)
        drawn_on = tiers(header.bitmask, header.block_bits, len(header.bitmask) - level)
        blocks = sum(tier.count(box) for tier in drawn_on)
        return Cost(blocks * field.sample_bytes << header.block_bits, blocks)

    def _fill(
        self, values: NDArray[Any], field: Field, time: int, region: Region, level: int, crew: Crew
    ) -> None:
        header, box = self._header, self._box(region, level)
        resolution = len(header.bitmask) - level
        stride = powers(header.bitmask[resolution:])
        drawn_on = tiers(header.bitmask, header.block_bits, resolution)
        blocks = [block for tier in drawn_on for block in tier.blocks(box, stride)]
        crew.meter.count(chunks=len(blocks))
        when = header.times[time] if header.times else 0
        read = Assembly(header, self._stored[field.name], when, values, crew)
        crew.run(self._layout.tasks(blocks, read))

    def _box(self, region: Region, level: int) -> Region:
        """From the region's first sample to its last, in indices at full resolution."""
        strides = powers(self._header.bitmask[len(self._header.bitmask) - level :])
        x, y, z = (
            (low + -low % stride + start * stride, low + -low % stride + (stop - 1) * stride + 1)
            for (start, stop), (low, _), stride in zip(
                region, self._header.box, strides, strict=True
            )
        )
        return x, y, z


def _pyramid(header: Header) -> tuple[Level, ...]:
    """A level's samples are those of the box whose indices are multiples of its strides."""
    matrix = np.eye(4) if header.to_world is None else header.to_world
    levels = []
    for resolution in range(len(header.bitmask), -1, -1):
        stride = np.array(powers(header.bitmask[resolution:]))
        first, stop = -(-np.transpose(header.box) // stride)
        if (stop <= first).any():
            break
        steps = (matrix[:3, :3] * stride).T
        grid = stepped((stop - first).tolist(), steps, (matrix @ [*first * stride, 1])[:3])
        digits = header.bitmask[max(resolution - header.block_bits - 1, 0) : resolution]
        levels.append(Level(grid, powers(digits)))
    return tuple(levels)
