"""Phrases that are whole in themselves, and clauses about annotations and animations."""

import re
from collections.abc import Callable

import numpy as np

from ocula.actions import flow, medical
from ocula.actions import scene as actions
from ocula.actions.base import Action
from ocula.actions.captions import TitleWithAnswer
from ocula.actions.common import SetBackground, SetSize
from ocula.actions.derived import ConvertUnits
from ocula.analysis.viewpoint import Compass, vector
from ocula.engine.draft import Unclear
from ocula.language.common import COMMON_ACTIONS
from ocula.language.grammar import Phrase
from ocula.language.scene import features, layering
from ocula.language.scene.amounts import Amount
from ocula.language.scene.clauses import Clause
from ocula.language.scene.climate.mapping import set_map
from ocula.language.scene.reading import Reading, ids
from ocula.language.scene.references import find, missing
from ocula.language.scene.statements import is_about_title
from ocula.language.tokens import tokenize
from ocula.state.colors import mix

_ACTIONS: dict[str, Callable[..., Action]] = COMMON_ACTIONS | {
    "view": actions.SetView,
    "up": actions.SetUp,
    "projection": actions.SetProjection,
    "camera": actions.SetCamera,
    "reset_camera": actions.ResetCamera,
    "annotate": actions.Annotate,
    "exaggerate": actions.SetExaggeration,
    "spacing": actions.SetSpacing,
    "uncrop": actions.Crop,
    "convention": medical.SetConvention,
    "tile": medical.TileSlices,
    "unclip": actions.Unclip,
    "reset": actions.Reset,
    "list_datasets": actions.ListDatasets,
    "list_layers": actions.ListLayers,
    "list_blocks": flow.ListBlocks,
    "warp": flow.WarpByVector,
}
"""The commands whose slots are an action's parameters."""
_RUNS_ON = re.compile(r"(,| and| then) (add|show|make|set|hide|remove|use|change|put|save|export) ")
_NEED_NO_DATA = (
    "undo",
    "redo",
    "list_datasets",
    "background",
    "size",
    "reshape",
    "title",
    "topic",
    "contents",
)


def obey(reading: Reading, command: Phrase) -> None:
    if command.kind not in _NEED_NO_DATA:
        reading.require_data()
    if command.kind == "title":
        _check_title(command)
    if command.kind in ("unclip", "restore") and _has_just_unclipped(reading):
        return
    if command.kind in _ACTIONS:
        reading.apply(_ACTIONS[command.kind](**command.slots))
    else:
        _DEPENDING_ON_THE_SCENE[command.kind](reading, command)


def _check_title(title: Phrase) -> None:
    quotations = [token.text[1:-1] for token in tokenize(title.text) if token.kind == "quoted"]
    if title["text"] in quotations:
        return
    if quotations or _RUNS_ON.search(title["text"]) or is_about_title(title):
        raise Unclear('Give the title in quotes, so that I can tell where it ends: title it "A".')


def _has_just_unclipped(reading: Reading) -> bool:
    is_whole = not (reading.scene.clips or reading.scene.chosen.region or reading.scene.chosen.box)
    return is_whole and any(isinstance(step.action, actions.Unclip) for step in reading.draft.steps)


def _topic(reading: Reading, command: Phrase) -> None:
    if command["beheld"]:
        beheld = find(reading, Clause(list(command["beheld"])), selects=True)
        others = [layer for layer in reading.scene.shown if layer not in beheld]
        if len(others) == 1 or set(reading.scene.focus) <= set(ids(beheld)):
            reading.focus_on(ids(others) or reading.scene.focus)
    elif layers := find(reading, Clause(list(command["about"])), selects=True):
        reading.focus_on(ids(layers))


def _rotate(reading: Reading, command: Phrase) -> None:
    turn = {name: value for name, value in command.slots.items() if not name.startswith("is_")}
    view = Compass(reading.scene, reading.workspace).viewpoint()
    if view.is_face_on and command.get("is_by_the_clock"):
        # A flat picture that is turned clockwise stays flat.
        turn = {"roll": turn["azimuth"]}
    reading.apply(actions.Rotate(**turn))


def _zoom(reading: Reading, command: Phrase) -> None:
    factor = command.get("factor", 1)
    if "total" in command.slots:
        factor = command["total"] / reading.scene.camera.zoom
    layers = command.get("ids", command.get("layers"))
    if command.slots.keys() & {"labels", "numbers", "kind"}:
        reading.require_layers()
        subject = Clause()
        subject.put(command, "thing" if "kind" in command.slots else "labels", **command.slots)
        layers = ids(find(reading, subject))
        if not layers:
            raise missing(reading, subject)
    if layers and factor == 1 and len(layers) >= len(reading.scene.shown):
        # All that is drawn is framed already, so framing it again would show nothing new.
        factor = 1.5
    reading.apply(actions.Zoom(factor=factor, layers=layers))


def _flip_clip(reading: Reading, command: Phrase) -> None:
    if not reading.scene.clips:
        raise Unclear("Nothing is clipped.")
    clip = reading.scene.clips[-1]
    normal = vector(np.negative(clip.normal))
    reading.apply(actions.Clip(normal=normal, origin=clip.origin, layers=clip.layers))


def _restore(reading: Reading, command: Phrase) -> None:
    """All of the data again, whether it was cropped or clipped."""
    scene = reading.scene
    is_cropped = bool(scene.chosen.region or scene.chosen.box)
    if is_cropped:
        reading.apply(actions.Crop())
    if scene.clips:
        reading.apply(actions.Unclip())
    if not (is_cropped or scene.clips):
        everything = Clause()
        everything.put(command, "all")
        everything.do("show")
        layering.carry_out(reading, everything)


def _caption(reading: Reading, command: Phrase) -> None:
    steps = [*reading.draft.last_actions, *(step.to_json() for step in reading.draft.steps)]
    if not (
        asked := [s for s in steps if s["ok"] and s["action"].startswith(("get_", "measure_"))]
    ):
        raise Unclear("There is no measurement to put on the picture; ask for one first.")
    reading.require_layers()
    question = {name: asked[-1][name] for name in ("action", "parameters")}
    reading.apply(TitleWithAnswer(question=question))


def _reshape(reading: Reading, command: Phrase) -> None:
    """A picture's proportions, or a multiple of its size."""
    page, factor = reading.scene.page, command.get("factor", 1)
    size = command.get("size") or {"width": page.width * factor, "unit": page.unit}
    if "ratio" in command.slots and not {"width", "height"} <= size.keys():
        width = size.get("width") or size["height"] * command["ratio"]
        size = size | {"width": width, "height": width / command["ratio"]}
    reading.apply(SetSize(**size))


def _units(reading: Reading, command: Phrase) -> None:
    """Saying that the values are in °C corrects the file; asking for °C converts them."""
    old = reading.block(command.slots).field.units
    is_statement = re.search(r"\b(is|are)\b", command.text, re.IGNORECASE)
    if old and command.get("values", old) != old and not is_statement:
        reading.apply(ConvertUnits(field=command.get("field"), units=command["values"]))
    else:
        reading.apply(actions.SetUnits(**command.slots))


def _taller(reading: Reading, command: Phrase) -> None:
    now = abs(Compass(reading.scene, reading.workspace).stretch()[2])
    reading.apply(actions.SetExaggeration(factor=now * (1 + command.get("degree", 1))))


def _tint_background(reading: Reading, command: Phrase) -> None:
    color = mix(reading.scene.background, "#ffffff" if command["sign"] > 0 else "#000000", 0.5)
    if color == reading.scene.background:
        raise Unclear("The background can go no further that way.")
    reading.apply(SetBackground(color=color))


_DEPENDING_ON_THE_SCENE: dict[str, Callable[[Reading, Phrase], None]] = {
    "topic": _topic,
    "rotate": _rotate,
    "zoom": _zoom,
    "flip_clip": _flip_clip,
    "reshape": _reshape,
    "caption": _caption,
    "taller": _taller,
    "map": set_map,
    "restore": _restore,
    "units": _units,
    "tint_background": _tint_background,
    **features.COMMANDS,
}


def annotate(reading: Reading, clause: Clause) -> None:
    phrase = clause.take_all("annotation")[0]
    name = phrase["name"]
    is_dismissed = bool(clause.take_all("off")) or clause.takes_away
    # "Don't hide the axes" asks for them.
    is_shown = is_dismissed == bool(clause.take_all("not"))
    is_shown |= clause.borrows_verb and clause.said("a")
    is_altered = clause.does in ("change", "move", "replace") and not clause.borrows_verb
    if is_altered and not (clause.said("off", "again", "a") or "length" in phrase.slots):
        raise Unclear("That can be shown or hidden; its look and place are fixed.")
    if name == "outline" or not clause.said("a"):
        clause.take("thing")
    clause.take_all("all")
    given = {name: is_shown}
    has_names = any(layer.kind == "label" or layer.name for layer in reading.scene.shown)
    if name == "legend" and not has_names:
        given["colorbar"] = is_shown
    if "length" in phrase.slots:
        length, block = phrase["length"], reading.block()
        if length.unit == "voxels" and block.extent:
            length = Amount(length.number * block.extent.spacing[0])
        given["scalebar_length"] = length.position(None, block)
    reading.apply(actions.Annotate(**given))


def animate(reading: Reading, clause: Clause) -> None:
    turns = clause.take_all("turntable")
    movies = clause.take_all("animate")
    is_in_time = bool(clause.take_all("throughout")) or any(p.get("is_in_time") for p in movies)
    if turns and is_in_time:
        raise Unclear("An animation either turns or runs through time, not both.")
    clause.take_all("all")
    given = {name: value for p in clause.take_all("frames") for name, value in p.slots.items()}
    if clause.has("thing", "field", "labels", "named"):
        clause.do("show")
        layering.carry_out(reading, clause)
    reading.require_layers()
    if turns or not (is_in_time or reading.is_series):
        reading.apply(actions.Turntable(**given))
    elif given.pop("frames", 0) not in (0, len(reading.description.times)):
        raise Unclear("An animation over time has one frame for each time step.")
    else:
        reading.apply(actions.AnimateTime(**given))
