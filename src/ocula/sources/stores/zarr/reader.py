"""Zarr as a source."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from ocula.sources.base import Cost, Description, Field, Level
from ocula.sources.grid import Region
from ocula.sources.stores.reader import StoreReader
from ocula.sources.stores.transport.buckets import web_address
from ocula.sources.stores.transport.crew import Crew
from ocula.sources.stores.transport.files import RUN_BYTES, LocalFolder
from ocula.sources.stores.transport.web import WebFolder
from ocula.sources.stores.zarr.hierarchy import Hierarchy
from ocula.sources.stores.zarr.ome import is_ome, read_ome
from ocula.sources.stores.zarr.views import View
from ocula.wording import listing


class Zarr(StoreReader):
    format = "Zarr"

    def _describe(self) -> Description:
        if self.is_remote:
            self._folder = WebFolder(web_address(self.address), self.settings)
        else:
            self._folder = LocalFolder(Path(self.address))
        store = Hierarchy(self._folder, self._note)
        if has_ome := is_ome(store.root):
            contents = read_ome(store)
        else:
            # NetCDF's library comes with the CF conventions, and an image has no need of it.
            from ocula.sources.stores.zarr.plain import read_plain

            contents = read_plain(store, self.name)
        self._views: dict[str, tuple[View, ...]] = {}
        fields = []
        for place, (field, views) in enumerate(contents.fields, start=1):
            name = f"{field.name} {place}" if field.name in self._views else field.name
            self._views[name] = views
            fields.append(replace(field, name=name))
        if contents.left_out:
            contents.notes.append(f"Left out: {listing(contents.left_out, most=5)}.")
        return Description(
            self.name.removesuffix(".zarr").removesuffix(".ome"),
            "OME-Zarr" if has_ome else self.format,
            tuple(fields),
            levels=len(self._views[fields[0].name]),
            notes=tuple(contents.notes),
            **contents.clock,
        )

    def _levels(self, field: Field) -> tuple[Level, ...]:
        return tuple(view.level for view in self._views[field.name])

    def _keys(self) -> list[str]:
        return [""]

    def _request_bytes(self, chunk: int) -> int:
        is_sharded = any(views[0].array.is_sharded for views in self._views.values())
        return max(chunk, RUN_BYTES) if is_sharded else chunk

    def _cost(self, field: Field, region: Region, level: int) -> Cost:
        view = self._views[field.name][level]
        return view.array.cost(view.window(region))

    def _fill(
        self, values: NDArray[Any], field: Field, time: int, region: Region, level: int, crew: Crew
    ) -> None:
        self._views[field.name][level].read(values, region, time, crew)
