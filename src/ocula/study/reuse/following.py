"""A recipe's actions, applied to another file. No word is interpreted, and nothing is drawn."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic.json_schema import SkipJsonSchema

from ocula import actions
from ocula.actions.base import Action, Outcome
from ocula.analysis.workspace import Workspace
from ocula.engine.draft import Draft, explain
from ocula.engine.switching import latest_table, scene_of
from ocula.engine.timeline import Timeline
from ocula.errors import OculaError, Refusal, Undecided
from ocula.sources.addresses import is_url, name_of
from ocula.sources.names import DATA_SUFFIXES, suffix_of
from ocula.state.layers import Layer, Selection
from ocula.state.scene import Scene
from ocula.store.journal import Json
from ocula.study import media
from ocula.study.references import moved, sources_of
from ocula.study.reuse.layers import Absent, Counterparts
from ocula.study.reuse.recipe import START, Move, Recipe, scene_in
from ocula.wording import listing

_NAMELESS = {"intensity", "values", "scalars", "scalars_", "imagescalars", "imagefile", "metaimage"}
"""What formats and their writers call a field that nobody named."""
_FIELDS = ("field", "color_by", "mask_field")
_FOUND_BY_EXPLORING = ("keep_findings", "show_finding")
_ONLY_RESTYLE = ("set_style", "hide_layer", "remove_layer")
_MOVES_A_LAYER = ("set_isovalue", "set_value_range", "move_slice")
_EXPLORED = "The picture is of what an exploration found in the study's own data; explore this too."


@dataclass
class Following:
    recipe: Recipe
    places: Mapping[str, str]
    """The new address of each of the recipe's sources."""
    workspace: Workspace
    is_fixed: bool
    said: list[str] = field(default_factory=list)
    values: list[tuple[str, Json]] = field(default_factory=list)
    """Each outcome's, after the request that it answers."""
    files: list[tuple[str, Callable[[Path], Path]]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    unanswered: list[str] = field(default_factory=list)
    _fields: dict[str, str] = field(default_factory=dict)

    def state(self) -> Any:
        """Raises `OculaError` where the file does not fit."""
        reached: dict[int, tuple[Timeline, Counterparts] | OculaError] = {
            START: (Timeline((self.start,)), Counterparts())
        }
        for number, move in self.recipe.moves.items():
            try:
                if isinstance(last := reached[move.parent], OculaError):
                    raise last
                reached[number] = self._make(move, last[0], last[1].copy())
            except (OculaError, ValidationError) as error:
                reached[number] = refusal = Refusal(explain(error))
                if not (move.is_question or move.is_undone):
                    raise refusal from None
                self.unanswered += [f'"{move.request}": {refusal}'] * move.is_question
        end = reached.get(self.recipe.last, reached[START])
        assert not isinstance(end, OculaError)
        if isinstance(state := end[0].present, Scene):
            end[1].require_own(state)
            self._compare(self._scene(self.recipe.final), state)
        return state

    @property
    def _source(self) -> str:
        return self.places[self.recipe.source]

    @cached_property
    def start(self) -> Any:
        start: Any = media.state_from(moved(self.recipe.start, self.places))
        if not isinstance(start, Scene):
            return start
        suffix = suffix_of(Path(name_of(self._source)))
        is_store = not is_url(self._source) and Path(self._source).is_dir()
        if is_store or (suffix in DATA_SUFFIXES and suffix != ".raw"):
            start = start.but(corrections={})  # A raw file's layout.
        names = [one.name for one in self.workspace.describe(start, self._source).fields]
        scenes = (scene_in(move.after) for move in self.recipe.moves.values())
        chosen = [start.data, *(Selection(**one["data"]) for one in scenes if one.get("data"))]
        meant = [
            data.field
            for data in chosen
            if data and data.source in (self.recipe.source, self._source)
        ]
        old = meant[0] if meant else names[0]
        if old not in names and len(names) == 1 and {old.lower(), names[0].lower()} <= _NAMELESS:
            self._fields = {old: names[0]}
            self.warnings.append(f"Its only field, {names[0]}, was taken for the study's {old}.")
        # The first field may be one that the study only began with.
        there = (name for one in meant if (name := self._fields.get(one, one)) in names)
        data = Selection(source=self._source, field=next(there, old))
        self.workspace.field(start, data)
        return start.but(data=data)

    def _scene(self, state: Json) -> Scene:
        """One of the study's own, as if it were of this file."""
        return Scene.model_validate(self._renamed(moved(scene_in(state), self.places)))

    def _renamed(self, document: Any, key: str = "") -> Any:
        if isinstance(document, dict):
            return {name: self._renamed(part, name) for name, part in document.items()}
        if isinstance(document, list):
            return [self._renamed(part) for part in document]
        return self._fields.get(document, document) if key in _FIELDS else document

    def _make(
        self, move: Move, timeline: Timeline, layers: Counterparts
    ) -> tuple[Timeline, Counterparts]:
        draft, before, after = (
            Draft(timeline, self.workspace),
            *map(self._scene, (move.before, move.after)),
        )
        if any(step["action"] in _FOUND_BY_EXPLORING for step in move.steps):
            return self._explored(move, after, timeline, layers)
        with draft.reading_last():
            for step in move.steps:
                self._take(step, move, draft, layers, before, after)
                if scene := scene_of(draft.state):
                    layers.learn(after, scene)
        if not move.is_undone:
            self._keep(move, draft.outcomes, bool(layers.borrowed))
        if any(step["action"] == "switch_to" for step in self.recipe.steps):
            self.workspace.result = latest_table(draft.outcomes, self.workspace)
        return draft.timeline.advanced(draft.state), layers

    def _take(
        self,
        step: Json,
        move: Move,
        draft: Draft,
        layers: Counterparts,
        before: Scene,
        after: Scene,
    ) -> None:
        name, given, scene = step["action"], step["parameters"], scene_of(draft.state)
        given = self._renamed(given | moved(sources_of(step), self.places))
        if scene:
            theirs = {one.id: one for one in (*before.layers, *after.layers)}
            try:
                given = layers.translated(given, [*theirs.values()], scene)
            except Absent as absent:
                if name not in _ONLY_RESTYLE:
                    raise
                self.warnings += [str(absent)] * (name == "set_style")
                return
            if move.is_question or name == "make_panel" or "layer" in given:
                layers.require_own(scene, given.get("layer"))
            if move.is_question and after.data and not given.get("field"):
                self.workspace.field(scene, after.data)
        if self.is_fixed and name == "add_isosurface" and given.get("value") is None:
            given = given | _level(after, layers)
        action = _afresh(actions._from_json({"action": name, "parameters": given}))
        try:
            draft.apply(action)
        except Refusal as refusal:
            is_scene = isinstance(draft.state, Scene) and not move.is_question
            held = [*self._placeholders(action, draft.state, layers, after)] if is_scene else []
            if not held:
                raise
            draft.state = draft.state.without(draft.state.stand_ins).with_layers(held)
            for layer in held:
                layers.borrow(layer, _first_sentence(refusal))

    def _placeholders(
        self, action: Any, scene: Scene, layers: Counterparts, after: Scene
    ) -> Iterator[Layer]:
        """The study's own layer for one that this data does not allow: it may not last."""
        from ocula.actions.scene.adding import AddLayer

        if action.action in _MOVES_A_LAYER:
            moving = {layer.id for layer in action.targets(scene)}
            yield from (o.but(id=n) for o in after.layers if (n := layers.ids.get(o.id)) in moving)
        elif isinstance(action, AddLayer):
            free = max((layer.id for layer in scene.layers), default=0) + 1
            for layer in [one for one in after.layers if one.id not in layers.ids][:1]:
                plain = layer.but(id=free, data=scene.chosen, color_by=None)
                with suppress(OculaError):
                    self.workspace.field(scene, layer.data)
                    plain = plain.but(data=layer.data)
                yield plain

    def _explored(
        self, move: Move, after: Scene, timeline: Timeline, layers: Counterparts
    ) -> tuple[Timeline, Counterparts]:
        if move.is_question:
            return timeline, layers
        scene, layers = scene_of(timeline.present), Counterparts()
        assert scene
        held = [layer.but(data=scene.chosen, color_by=None) for layer in after.layers]
        for layer in held:
            layers.borrow(layer, _EXPLORED)
        scene = scene.but(layers=held, focus=after.focus, stand_ins=after.stand_ins)
        layers.learn(after, scene)
        return timeline.advanced(scene), layers

    def _keep(self, move: Move, outcomes: list[Outcome], has_borrowed: bool) -> None:
        asked = [name for step in move.steps for name in step["parameters"].get("measures") or ()]
        for outcome in outcomes:
            self.warnings += outcome.warnings
            self.said += [outcome.says] * bool(outcome.says)
            if not has_borrowed or move.is_question:
                first = {name: outcome.values[name] for name in asked if name in outcome.values}
                self.values += [(move.request, first | outcome.values)] * bool(outcome.values)
                self.files += outcome.files.items()

    def _compare(self, theirs: Scene, ours: Scene) -> None:
        for layer in theirs.shown:
            self.workspace.field(ours, layer.data)
        old, new = (
            Counter(
                (one.kind, one.coloring.field) for one in scene.shown if "label" not in one.kind
            )
            for scene in (theirs, ours)
        )
        if old != new:
            drawn = listing(f"{one.title} of {one.coloring.field}" for one in ours.shown)
            self.warnings.append(f"Its layers are not the study's: it has {drawn or 'none'}.")


def _level(after: Scene, layers: Counterparts) -> Json:
    """An isovalue that was chosen from the histogram names nothing, and so is held. Halfway is the
    same in every mask."""
    new = (one for one in after.layers if one.kind == "isosurface" and one.id not in layers.ids)
    return next(({"value": one.value} if one.value != 0.5 else {} for one in new), {})


def _afresh(action: Action) -> Action:
    """Without what was filled in from the study's own data."""
    settled = {
        name
        for name, about in type(action).model_fields.items()
        if name == "found" or any(isinstance(one, SkipJsonSchema) for one in about.metadata)  # type: ignore[misc]
    } - {"address", "content"}
    return type(action)(**{k: v for k, v in action.parameters.items() if k not in settled})


def _first_sentence(refusal: Refusal) -> str:
    """What follows may ask a question, which nobody is there to answer."""
    is_open = isinstance(refusal, Undecided)
    return str(refusal).partition(". ")[0].rstrip(".") + "." if is_open else str(refusal)
