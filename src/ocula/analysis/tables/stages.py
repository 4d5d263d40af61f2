"""A figure's table after each of its steps, remembered so that an edit follows only its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from ocula.analysis.tables.data import Data
from ocula.analysis.workspace import Workspace
from ocula.sources.tables import ColumnType
from ocula.state.figure import Panel
from ocula.state.figure.steps import ESTIMATES, Step

_REMEMBERED = 160
_MEMORY: WeakKeyDictionary[Workspace, dict[tuple[str | None, ...], Data]] = WeakKeyDictionary()


def data_after(
    workspace: Workspace, source: str, sheet: str | None = None, steps: Sequence[Step] = ()
) -> Data:
    memory = _MEMORY.setdefault(workspace, {})
    place = (source, sheet, *(step.model_dump_json() for step in steps))
    if place in memory:
        memory[place] = memory.pop(place)
        return memory[place]
    if steps:
        from ocula.analysis.tables.steps import follow

        before = data_after(workspace, source, sheet, steps[:-1])
        data = Data(follow(steps[-1], before, lambda *table: data_after(workspace, *table)))
    else:
        data = Data(workspace.table(source, sheet).frame.reset_index(drop=True))
    memory[place] = data
    cells = sum(held.frame.size for held in memory.values())
    while len(memory) > _REMEMBERED or (len(memory) > 2 and cells * 8 > workspace.settings.memory):
        cells -= memory.pop(next(iter(memory))).frame.size
    return data


def stages_of(panel: Panel, workspace: Workspace) -> list[Data]:
    """The table after the user's own steps, and then after each step that the recipe adds."""
    own = panel.intent.steps
    steps = panel.steps if panel.steps[: len(own)] == own else own
    end = next((i for i, step in enumerate(steps) if isinstance(step, ESTIMATES)), len(steps))
    return [
        data_after(workspace, panel.source, panel.sheet, steps[:count])
        for count in range(len(own), end + 1)
    ]


@dataclass(frozen=True)
class ColumnInfo:
    name: str
    type: ColumnType
    category: bool
    """Whether it is plotted as groups: text, yes or no, or a few numeric codes."""
    made: bool
    """Whether the recipe made it, as a volcano plot makes `regulation`."""
    data: Data

    @property
    def levels(self) -> tuple[str, ...]:
        """The values of a category, in plotting order: thousands, for a column of gene names."""
        return tuple(self.data.levels(self.name)) if self.category else ()


def columns_of(panel: Panel, workspace: Workspace) -> dict[str, ColumnInfo]:
    """Every column that a request about this figure can name."""
    found: dict[str, ColumnInfo] = {}
    for place, data in enumerate(stages_of(panel, workspace)):
        for name, kind in data.types.items():
            if name not in found:
                found[name] = ColumnInfo(name, kind, data.is_category(name), place > 0, data)
    return found
