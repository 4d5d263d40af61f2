"""Phrases that are whole in themselves, and clauses about annotations and animations."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ocula.actions import scene as actions
from ocula.actions.base import Action
from ocula.analysis.viewpoint import vector
from ocula.engine.draft import Unclear
from ocula.language.common import COMMON_ACTIONS
from ocula.language.grammar import Phrase
from ocula.language.scene import layering
from ocula.language.scene.clauses import Clause
from ocula.language.scene.editing import ids
from ocula.language.scene.reading import Reading
from ocula.language.scene.references import find, missing

_ACTIONS: dict[str, Callable[..., Action]] = COMMON_ACTIONS | {
    "view": actions.SetView,
    "rotate": actions.Rotate,
    "up": actions.SetUp,
    "projection": actions.SetProjection,
    "camera": actions.SetCamera,
    "reset_camera": actions.ResetCamera,
    "annotate": actions.Annotate,
    "exaggerate": actions.SetExaggeration,
    "spacing": actions.SetSpacing,
    "units": actions.SetUnits,
    "uncrop": actions.Crop,
    "unclip": actions.Unclip,
    "reset": actions.Reset,
    "list_datasets": actions.ListDatasets,
    "list_layers": actions.ListLayers,
}
_NEED_NO_DATA = ("undo", "redo", "list_datasets", "background", "size", "title")


def obey(reading: Reading, command: Phrase) -> None:
    if command.kind not in _NEED_NO_DATA:
        reading.require_data()
    if command.kind == "zoom":
        _zoom(reading, command)
    elif command.kind == "flip_clip":
        _flip_clip(reading)
    else:
        reading.apply(_ACTIONS[command.kind](**command.slots))


def _zoom(reading: Reading, command: Phrase) -> None:
    factor = (
        command["total"] / reading.scene.camera.zoom
        if "total" in command.slots
        else command.get("factor", 1)
    )
    layers = command.get("ids", command.get("layers"))
    if (
        kind := "labels"
        if "labels" in command.slots
        else "thing"
        if "kind" in command.slots
        else ""
    ):
        reading.require_layers()
        subject = Clause([Phrase(kind, command.text, command.slots, command.start, command.end)])
        layers = ids(find(reading, subject))
        if not layers:
            raise missing(reading, subject)
    if "layers" in command.slots or (
        layers and factor == 1 and len(layers) < len(reading.scene.shown)
    ):
        reading.apply(actions.Zoom(layers=layers))
    else:
        reading.apply(actions.Zoom(factor=1.5 if layers and factor == 1 else factor, layers=layers))


def _flip_clip(reading: Reading) -> None:
    if not reading.scene.clips:
        raise Unclear("Nothing is clipped.")
    clip = reading.scene.clips[-1]
    reading.apply(
        actions.Clip(
            normal=vector(np.negative(clip.normal)), origin=clip.origin, layers=clip.layers
        )
    )


def annotate(reading: Reading, clause: Clause) -> None:
    phrase = clause.take_all("annotation")[0]
    name = phrase["name"]
    is_shown = not (clause.take_all("off", "not") or clause.does in ("hide", "remove", "without"))
    if clause.borrows_verb and clause.said("a"):
        is_shown = True
    if (
        clause.does in ("change", "move")
        and not clause.borrows_verb
        and not clause.said("off", "again")
        and "length" not in phrase.slots
    ):
        raise Unclear("That can be shown or hidden; its look and place are fixed.")
    clause.take("thing")
    given = {name: is_shown}
    if name == "legend" and not any(
        layer.kind == "label" or layer.name for layer in reading.scene.shown
    ):
        given["colorbar"] = is_shown
    if "length" in phrase.slots:
        given["scalebar_length"] = phrase["length"].position(None, reading.block())
    reading.apply(actions.Annotate(**given))


def animate(reading: Reading, clause: Clause) -> None:
    is_turning = bool(clause.take_all("turntable"))
    clause.take_all("animate", "all")
    if clause.take_all("throughout") and is_turning:
        raise Unclear("An animation either turns or runs through time, not both.")
    given = {name: value for p in clause.take_all("frames") for name, value in p.slots.items()}
    if clause.peek("thing", "field", "labels", "named"):
        clause.verb = clause.verb and replace(clause.verb, slots={"does": "show"})
        layering.carry_out(reading, clause)
    reading.require_layers()
    is_series = (
        len(reading.workspace.describe(reading.scene, reading.scene.chosen.source).times) > 1
    )
    if is_turning or not (
        is_series or clause.said("throughout") or "time" in clause.words(reading.request).lower()
    ):
        reading.apply(actions.Turntable(**given))
    elif "frames" in given:
        raise Unclear("An animation over time has one frame for each time step.")
    else:
        reading.apply(actions.AnimateTime(**given))
