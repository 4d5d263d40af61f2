"""The data that a study has open, held within the memory budget."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ocula import sources
from ocula.analysis.block import Block
from ocula.errors import Refusal
from ocula.settings import Settings
from ocula.sources.base import Description, Field, Source
from ocula.sources.grid import Grid
from ocula.state.layers import Selection
from ocula.state.scene import Correction, Scene
from ocula.wording import listing

if TYPE_CHECKING:
    from ocula.sources.collection import Collection
    from ocula.sources.tables import Table


class Workspace:
    def __init__(self, settings: Settings, folder: Path | None = None) -> None:
        self.settings = settings
        self.folder = folder
        """Where other datasets are looked for by name."""
        self.geometry: dict[str, Any] = {}
        """Surfaces of the last picture, so that a change of colour or camera recomputes none."""
        self._sources: dict[str, Source] = {}
        self._tables: dict[tuple[str, str | None], Table] = {}
        self._blocks: dict[tuple[Selection, Grid | None, str, str], Block] = {}
        self._collection: Collection | None = None

    @property
    def collection(self) -> "Collection":
        from ocula.sources.collection import Collection

        if self.folder is None:
            raise Refusal("This data came from memory, so there is no folder of datasets.")
        self._collection = self._collection or Collection(self.folder)
        return self._collection

    def table(self, source: str, sheet: str | None = None) -> "Table":
        from ocula.sources.tables import read_table

        if (source, sheet) not in self._tables:
            self._tables[source, sheet] = read_table(Path(source), sheet)
        return self._tables[source, sheet]

    def source(self, scene: Scene, source: str) -> Source:
        if source not in self._sources:
            raw = scene.corrections.get(source, Correction()).raw
            layout = sources.RawLayout(raw.shape, raw.dtype, raw.offset) if raw else None
            self._sources[source] = sources.open_source(
                Path(source), layout, memory=self.settings.memory
            )
        return self._sources[source]

    def describe(self, scene: Scene, source: str) -> Description:
        """The file's own description, with the user's corrections."""
        description = self.source(scene, source).describe()
        if correction := scene.corrections.get(source):
            fields = tuple(_corrected(field, correction) for field in description.fields)
            return replace(description, fields=fields)
        return description

    def field(self, scene: Scene, data: Selection) -> Field:
        description = self.describe(scene, data.source)
        for field in description.fields:
            if field.name == data.field:
                return field
        names = listing(field.name for field in description.fields)
        raise Refusal(f"{description.name} has no field {data.field}; it has {names}.")

    def load(self, scene: Scene, data: Selection) -> Block:
        field = self.field(scene, data)
        lengths = scene.corrections.get(data.source, Correction()).length_units or ""
        key = data, field.grid, field.units, lengths
        block = self._blocks.pop(key, None)
        if block is None:
            block = Block(self.source(scene, data.source), field, data, lengths)
            self._make_room(block.bytes)
        self._blocks[key] = block
        return block

    def _make_room(self, needed: int) -> None:
        held = sum(block.bytes for block in self._blocks.values())
        while self._blocks and (held + needed > self.settings.memory or len(self._blocks) >= 8):
            held -= self._blocks.pop(next(iter(self._blocks))).bytes


def _corrected(field: Field, correction: Correction) -> Field:
    grid = field.grid
    if grid and correction.spacing and not grid.coordinates:
        grid = replace(grid, spacing=correction.spacing)
    if grid and correction.length_units:
        grid = replace(grid, units=(correction.length_units,) * 3)
    return replace(field, grid=grid, units=correction.field_units.get(field.name, field.units))
