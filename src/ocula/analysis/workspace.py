"""The data that a study has open, held within the memory budget."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ocula import sources
from ocula.analysis.block import Block, Planned, Unreadable
from ocula.analysis.budgets import memory_of
from ocula.analysis.derived.fields import mark_of
from ocula.analysis.derived.kept import Kept
from ocula.analysis.holdings import Holdings
from ocula.analysis.needs import Need, read_of
from ocula.analysis.views import View
from ocula.errors import Refusal
from ocula.settings import Settings
from ocula.sources.base import Description, Field, Source
from ocula.sources.grid import Grid
from ocula.sources.planning import Planner
from ocula.sources.reader import Reader
from ocula.state.layers import Selection
from ocula.state.reads import Read
from ocula.state.scene import Correction, Scene
from ocula.wording import listing

if TYPE_CHECKING:
    from ocula.analysis.derived.building import Builder
    from ocula.models.team import Team
    from ocula.sources.collection import Collection
    from ocula.sources.tables import Table

_MOST_BLOCKS = 8


class Workspace:
    def __init__(self, settings: Settings, folder: Path | None = None) -> None:
        self.settings = settings
        self.from_catalog = False
        """Whether the study began in the catalog, where other datasets are then looked for."""
        self.watcher: Callable[[Scene], None] | None = None
        """Is shown a coarse scene before a long read."""
        self.onlooker: Callable[[dict[str, Any]], None] | None = None
        """Is told of each step and finding of an exploration, as it goes."""
        self.team: Team | None = None
        """The models of the turn that is being taken."""
        self.folder = folder
        """Where other datasets are looked for by name."""
        self.result: Path | None = None
        """The latest table that an action gave."""
        self.geometry: dict[str, Any] = {}
        """Surfaces of the last picture, so that a change of colour or camera recomputes none."""
        self._sources: dict[str, Source] = {}
        self._tables: dict[tuple[str, str | None], Table] = {}
        self._blocks: dict[tuple[Selection, Read | None, Grid | None, str, str, str], Block] = {}
        self._planners: dict[tuple[str, str, str], Planner] = {}
        self._deriving: list[tuple[object, Source]] = []
        self._collection: Collection | None = None

    @cached_property
    def memory(self) -> int:
        return memory_of(self.settings)

    @cached_property
    def holdings(self) -> Holdings:
        return Holdings(self.memory, self.make_room)

    @cached_property
    def _kept(self) -> Kept:
        return Kept(self.memory // 4)

    @property
    def collection(self) -> "Collection":
        from ocula.sources.collection import Collection

        if self.folder is None:
            raise Refusal("This data is not in a folder, so there are no datasets beside it.")
        self._collection = self._collection or Collection(self.folder)
        return self._collection

    def table(self, source: str, sheet: str | None = None) -> "Table":
        from ocula.sources.tables import read_table

        if (source, sheet) not in self._tables:
            self._tables[source, sheet] = read_table(Path(source), sheet)
        return self._tables[source, sheet]

    def opened(self, scene: Scene, source: str) -> Source:
        """The file or the store itself, with no derived fields."""
        if source not in self._sources:
            raw = scene.corrections.get(source, Correction()).raw
            layout = sources.RawLayout(raw.shape, raw.dtype, raw.offset) if raw else None
            transfer = scene.budget.transfer or self.settings.transfer
            settings = self.settings.model_copy(update={"transfer": transfer})
            self._sources[source] = sources.open_source(source, layout, self.memory, settings)
        return self._sources[source]

    def source(self, scene: Scene, source: str) -> Source:
        opened, correction = self.opened(scene, source), scene.corrections.get(source)
        if not (correction and correction.derived):
            return opened
        key = source, scene.corrections, scene.frame
        found = next((known for own, known in self._deriving if own == key), None)
        if found is None:
            from ocula.analysis.derived.source import deriving

            found = deriving(self.builder(scene, source), correction.derived, self.memory)
            self._deriving = [(key, found), *self._deriving[:_MOST_BLOCKS]]
        return found

    def builder(self, scene: Scene, source: str) -> "Builder":
        from ocula.analysis.derived.building import Builder

        opened = self.opened(scene, source)
        own = _as_told(opened.describe(), scene, source)
        lengths = scene.corrections.get(source, Correction()).length_units or own.length_units
        own = replace(own, length_units=lengths)
        return Builder(opened, source, own, self._kept, partial(self.builder, scene))

    def describe(self, scene: Scene, source: str) -> Description:
        """The file's own description, with the user's corrections and derived fields."""
        return _as_told(self.source(scene, source).describe(), scene, source)

    def field(self, scene: Scene, data: Selection) -> Field:
        description = self.describe(scene, data.source)
        for field in description.fields:
            if field.name == data.field:
                return field
        if fault := getattr(self.source(scene, data.source), "faults", {}).get(data.field):
            raise Refusal(f"{data.field} cannot be computed. {fault}")
        names = listing(field.name for field in description.fields)
        raise Refusal(f"{description.name} has no field {data.field}; it has {names}.")

    def planner(self, scene: Scene, data: Selection) -> Planner:
        key = data.source, data.field, mark_of(self.field(scene, data))
        if key not in self._planners:
            source = self.source(scene, data.source)
            own = next(field for field in source.describe().fields if field.name == data.field)
            self._planners[key] = Planner(source, own)
        return self._planners[key]

    def load(self, scene: Scene, data: Selection) -> Block:
        """As the scene reads it. Large data that it does not read yet is seen at a glance."""
        field = self.field(scene, data)
        read = read_of(data, scene.reads) if field.grid else None
        if field.grid and read is None:
            view, needs = View(scene, self), [Need(data.stored)]
            try:
                read = None if view.is_plain(needs) else view.glance(needs)[0].read
            except Refusal as refusal:
                return Unreadable(self.source(scene, data.source), field, data, refusal)
        return self.block(scene, data, read)

    def block(self, scene: Scene, data: Selection, read: Read | None) -> Block:
        field = self.field(scene, data)
        lengths = scene.corrections.get(data.source, Correction()).length_units or ""
        key = data, read, field.grid, field.units, lengths, mark_of(field)
        block = self._blocks.pop(key, None)
        if block is None:
            planned = None
            if read and field.grid:
                planner = self.planner(scene, data)
                grid = planner.placed(read.level, field.grid).cropped(read.window)
                fetch = partial(self._values, planner, read)
                planned = Planned(read, grid.strided(read.stride), fetch)
            block = Block(self.source(scene, data.source), field, data, lengths, planned)
            if len(self._blocks) >= _MOST_BLOCKS:
                del self._blocks[next(iter(self._blocks))]
            is_known = any(b.is_held and b.selection.stored == data.stored for b in self._plain)
            if not (read or is_known) and block.bytes <= self.memory:
                self.make_room(block.bytes)
        self._blocks[key] = block
        return block

    def _values(self, planner: Planner, read: Read) -> Any:
        return self.holdings.fetch(planner, read).values

    @property
    def _plain(self) -> list[Block]:
        return [block for block in self._blocks.values() if not block.read]

    @property
    def _readers(self) -> list[Reader]:
        return [source for source in self._sources.values() if isinstance(source, Reader)]

    @property
    def held(self) -> int:
        """Bytes of decoded data in memory."""
        arrays = [block.stored for block in self._plain if block.is_held]
        arrays += [values for reader in self._readers for values in reader.held]
        arrays += self._kept.held
        owners = {id(owner): owner.nbytes for owner in map(_owner, arrays)}
        return self.holdings.bytes + sum(owners.values())

    def make_room(self, needed: int) -> None:
        """The oldest planned reads go first, and then the files that were read whole."""
        while self.held + needed > self.memory:
            self.geometry = {}
            dropped = self.holdings.drop_oldest()
            self._blocks = {key: b for key, b in self._blocks.items() if b.read != dropped}
            if dropped is None:
                self._kept.release()
                for reader in self._readers:
                    reader.release()
                return


def _owner(values: Any) -> Any:
    return _owner(values.base) if isinstance(values.base, np.ndarray) else values


def _as_told(description: Description, scene: Scene, source: str) -> Description:
    if scene.frame:
        turned = (
            replace(f, grid=f.grid and f.grid.in_frame(scene.frame)) for f in description.fields
        )
        description = replace(description, fields=tuple(turned))
    if correction := scene.corrections.get(source):
        fields = tuple(_corrected(field, correction) for field in description.fields)
        return replace(description, fields=fields)
    return description


def _corrected(field: Field, correction: Correction) -> Field:
    grid = field.grid
    if grid and correction.spacing and not grid.coordinates:
        grid = replace(grid, spacing=correction.spacing)
    if grid and correction.length_units:
        grid = replace(grid, units=(correction.length_units,) * 3)
    return replace(field, grid=grid, units=correction.field_units.get(field.name, field.units))
