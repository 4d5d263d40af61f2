"""What is known while one request is carried out: the scene so far, and what was just said."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from ocula.actions.base import Action
from ocula.actions.scene import OpenDataset, SetTime, ShowData
from ocula.analysis.block import Block, Pending
from ocula.engine.draft import Draft, Unclear
from ocula.language.grammar import Phrase
from ocula.language.scene import conflicts
from ocula.language.scene.clauses import Clause
from ocula.sources import Description
from ocula.state.layers import Layer
from ocula.state.scene import Scene
from ocula.wording import listing

Parameters = dict[str, Any]


class Reading:
    def __init__(self, request: str, draft: Draft) -> None:
        self.request, self.draft, self.workspace = request, draft, draft.workspace
        self._earlier = draft.state.layers
        self._is_deliberate = False
        self.kind = ""
        """Of the layers last named: what "another one" is."""
        self.unasked_opacity: list[int] = []
        """The isosurfaces added in this turn with no word of their opacity."""

    @property
    def scene(self) -> Scene:
        scene: Scene = self.draft.state
        return scene

    @property
    def drawn(self) -> Scene:
        """The scene without the layers that nobody asked for."""
        return self.scene.without(self.scene.stand_ins)

    @property
    def description(self) -> Description:
        return self.workspace.describe(self.scene, self.scene.chosen.source)

    @property
    def is_series(self) -> bool:
        return len(self.description.times) > 1

    def begin(self, clause: Clause) -> None:
        """A clause with a verb of its own may go back on an earlier one; a fragment does not."""
        has_verb = clause.verb is not None and not clause.borrows_verb
        self._is_deliberate = has_verb or clause.joint == "stop"
        replaces = clause.said("instead") or clause.does == "switch"
        if (replaces and self._is_deliberate) or (clause.said("only") and clause.joint == "stop"):
            self._earlier = self.scene.layers

    def is_new(self, layer: Layer) -> bool:
        return not any((old.id, old.kind) == (layer.id, layer.kind) for old in self._earlier)

    def apply(self, action: Action) -> None:
        if not self._is_deliberate:
            conflicts.check(action, self.draft.steps, self.request)
        self.draft.apply(action)

    def focus_on(self, layers: Iterable[int]) -> None:
        """Say what "it" means next. A replay does not, so every action here names its layers."""
        self.draft.state = self.scene.but(focus=tuple(layers))

    def require_data(self) -> None:
        """A folder of one dataset needs no choosing."""
        if self.scene.data is None and len(datasets := self.workspace.collection.datasets) == 1:
            self.apply(OpenDataset(source=str(datasets[0].path)))

    def require_layers(self) -> None:
        if not self.scene.layers:
            self.apply(ShowData(stand_in=True))

    def data(self, clause: Clause) -> Parameters:
        """The source, field, component and time that a clause names, as parameters."""
        data: Parameters = {}
        if dataset := clause.take("dataset"):
            data["source"] = only_source(dataset)
        if field := clause.take("field"):
            data |= {name: field[name] for name in ("field", "component") if name in field.slots}
            data |= self._home(data)
        if time := clause.take("time"):
            scene = self.scene.but(data=self.block(data).selection)
            outcome = self.timing(time, scene).apply(scene, self.workspace)
            assert isinstance(outcome.state, Scene)
            data["time"] = outcome.state.chosen.time
        return data

    def _home(self, data: Parameters) -> Parameters:
        """A field of another dataset that is drawn is found there."""
        for source in self.scene.sources if "source" not in data else ():
            fields = self.workspace.describe(self.scene, source).fields
            if any(field.name == data.get("field") for field in fields):
                return {} if source == self.scene.chosen.source else {"source": source}
        return {}

    def block(self, data: Parameters | None = None) -> Block:
        names = ("source", "field", "component", "time")
        given = {name: value for name, value in (data or {}).items() if name in names}
        selection = ShowData(**given).select(self.scene, self.workspace)
        block = self.workspace.load(self.scene, selection)
        if block.read is None or (block.read in self.scene.reads and block.read.across is None):
            return block
        return Pending(block, partial(self.draft.read, selection))

    def block_of(self, layer: Layer) -> Block:
        return self.workspace.load(self.scene, layer.data)

    def timing(self, time: Phrase, scene: Scene, **more: Any) -> SetTime:
        """The step at "time 30" is the one at that time if there is one, and otherwise step 30."""
        description = self.workspace.describe(scene, scene.chosen.source)
        slots, times = time.slots, description.times
        if "share" in slots:
            slots = {"step": len(times) // 2}
        elif slots.keys() & {"month", "years"}:
            slots = {"date": _date(time, description.time_label(scene.chosen.time))}
        elif (
            "value" in slots and slots["value"] not in times and slots["value"] in range(len(times))
        ):
            slots = {"step": int(slots["value"])}
        elif slots.get("step", 0) >= len(times) and slots["step"] in times:
            slots = {"value": slots["step"]}
        return SetTime(**slots, **more)


def _date(time: Phrase, now: str) -> str:
    """A month with no year is of the year that is shown."""
    year, month, *_ = [*now.split("-"), ""]
    if not (year.isdigit() and month[:2].isdigit()):
        raise Unclear('These time steps have no dates; say "time step 3".')
    return f"{int(year) + time.get('years', 0):04}-{time.get('month', int(month[:2])):02}"


def ids(layers: Iterable[Layer]) -> tuple[int, ...]:
    return tuple(layer.id for layer in layers)


def only_source(dataset: Phrase) -> str:
    first, *others = dataset["source"]
    if others:
        names = listing(path.rpartition("/")[2] for path in (first, *others))
        raise Unclear(f'Several datasets fit "{dataset.text}": {names}. Which one?')
    return str(first)
