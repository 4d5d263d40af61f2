"""What sort of thing a clause asks for: an answer, a dataset, a cut, a movie, or layers."""

from ocula.actions import scene as actions
from ocula.actions.common import SetTitle
from ocula.actions.measurements import MeasureOverTime
from ocula.engine.draft import Unclear
from ocula.language.grammar import Phrase
from ocula.language.scene import asking, commands, cutting, exporting, layering, materials, places
from ocula.language.scene.clauses import HEADS, Clause
from ocula.language.scene.climate.mapping import read_map
from ocula.language.scene.datasets import is_segmentation
from ocula.language.scene.medical import routing as medical
from ocula.language.scene.microscopy import routing as microscopy
from ocula.language.scene.reading import Parameters, Reading, only_source
from ocula.language.scene.references import of_kind
from ocula.language.tokens import words_of
from ocula.state.layers import Isosurface, Slice, Volume
from ocula.state.scene import Scene

_LOOSE = {"shift", "values", "axes", "off", "place", "range", "resize", "more"}
"""Phrases that may be the tail of a command."""
_OF_CUTS = {
    "clip",
    "cut",
    "part",
    "extent",
    "place",
    "axes",
    "normal",
    "point",
    "off",
    "only",
    "verb",
}


def route(reading: Reading, clause: Clause) -> None:
    _read_wholes(reading, clause)
    _read_times(reading, clause)
    read_map(reading, clause)
    materials.read_qualifiers(reading, clause)
    _read_cuts_and_lines(reading, clause)
    if clause.kinds == ["name"] and _is_of_title(reading):
        reading.apply(SetTitle(text=clause.take_all("name")[0]["name"]))
    if any(one.kind == "reset" for one in clause.commands) and clause.kinds == ["all"]:
        clause.take("all")
    if _is_finished(reading, clause) or _asks_for_the_chart(reading, clause):
        return
    materials.read_namesake(reading, clause)
    materials.read_unknown_name(reading, clause)
    if clause.has("beyond") or (clause.has("unknown") and _lacks_subject(clause)):
        raise Unclear(_no_such_dataset(reading, clause))
    if clause.has(*asking.QUESTIONS):
        asking.answer(reading, clause)
        return
    if microscopy.carry_out(reading, clause, route):
        return
    _open(reading, clause)
    if medical.carry_out(reading, clause):
        return
    if exporting.asks_to_export(reading, clause):
        exporting.export(reading, clause)
    elif clause.has("annotation") and not clause.has("range"):
        commands.annotate(reading, clause)
    elif clause.has("turntable", "animate", "throughout"):
        commands.animate(reading, clause)
    elif view := clause.take("plane_view"):
        _plane_view(reading, clause, view)
    elif _is_view(clause):
        reading.apply(actions.SetView(sides=(clause.take_all("part")[0]["side"],)))
    elif _is_crop(clause):
        cutting.crop(reading, clause)
        if clause.has("thing", "field"):
            clause.do("show")
            layering.carry_out(reading, clause)
    elif _is_clip(clause) or _is_cut_again(reading, clause):
        _draw_first(reading, clause)
        cutting.clip(reading, clause)
    elif cut := clause.take("cut"):
        clause.put(cut, "thing", kind="slice")
        layering.carry_out(reading, clause)
    elif clause.left or not clause.said("dataset"):
        layering.carry_out(reading, clause)


def _is_of_title(reading: Reading) -> bool:
    """Whether "rename it" follows a turn that gave the picture its title."""
    timeline = reading.draft.timeline
    before = timeline.states[max(timeline.place - 1, 0)]
    return bool(reading.scene.title) and before.title != reading.scene.title


def _read_wholes(reading: Reading, clause: Clause) -> None:
    """In "volume render the tree" it is all the data; in "show the brain" it may be only a part."""
    is_turned = any(command.kind in ("view", "rotate") for command in clause.commands)
    is_turned &= clause.does in ("change", "move") and bool(reading.drawn.shown)
    if is_turned and clause.kinds == ["material"]:
        # "Turn the skull to a lateral view" is of what is drawn, by whatever name.
        clause.recast(clause.all("material")[0], "subject")
    if clause.kinds.count("material") == 1 and clause.has("window") and not clause.verb:
        clause.take("material")
    kind = clause.thing.get("kind")
    is_outlined = kind in ("isosurface", "surface", "labels") and not clause.has("values")
    is_of_all = bool(clause.commands) or clause.has(
        "thing",
        "turntable",
        "animate",
        "clip",
        "crop",
        "cut",
        "part",
        "describe",
        "annotation",
        "axes",
    )
    for whole in clause.take_all("whole"):
        if clause.does == "open":
            raise Unclear(_no_such_dataset(reading, clause))
        is_part = (is_outlined or not is_of_all) and whole.get("may_be_part")
        if is_part or (not is_of_all and (clause.takes_away or clause.said("only"))):
            clause.put(whole, "material", name=whole.text.lower())
        else:
            reading.draft.note(f'Took "{whole.text}" to mean the whole dataset.')
            clause.put(whole, "subject")
            if not (clause.left or clause.verb or clause.commands):
                clause.do("show")


def _read_times(reading: Reading, clause: Clause) -> None:
    """In a series, "the end" and "next" are of time, unless they are said of a slice."""
    said = next((p for p in clause.all("shift", "place") if p.get("may_be_time")), None)
    if said is None or reading.scene.data is None or not reading.is_series:
        return
    has_slice = any(layer.kind == "slice" for layer in reading.scene.shown)
    if reading.block().flat_axis is None:
        if clause.thing.get("kind") == "slice" or (
            has_slice and clause.said("it", "values", "axes")
        ):
            return
        if has_slice and said.kind == "shift":
            raise Unclear('Through the slices, or through time? Say "next slice" or "next step".')
    if said.kind == "place":
        clause.recast(said, "time", step=-1 if said["amounts"][0].number else 0)
    elif set(clause.kinds) <= {"shift", "values"} and not clause.said("it"):
        values = clause.take("values")
        steps = round(values["amounts"][0].number) if values else 1
        clause.recast(said, "time", by=said["sign"] * steps)


def _read_cuts_and_lines(reading: Reading, clause: Clause) -> None:
    if clause.has("clip", "cut") and clause.has("range") and not clause.has("axes", "thing"):
        # "Cut out the values below 60" hides them.
        clause.take_all("clip", "cut")
        clause.do("hide")
    crop = clause.peek("crop")
    if (
        crop
        and set(clause.kinds) - {"field"} == {"crop", "range"}
        and clause.said("subject", "field")
    ):
        # "Restrict it to values above 600" is about values, not places.
        clause.recast(crop, "only")
    along = next((p for p in clause.all("axes") if p.text.lower().startswith("along")), None)
    is_bare = set(clause.kinds) <= {"field", "axes", "place"} and clause.said("field", "subject")
    if along and is_bare and all(layer.kind != "slice" for layer in reading.drawn.shown):
        # "The pressure along x" is a curve.
        clause.put(along, "profile")


def _is_finished(reading: Reading, clause: Clause) -> bool:
    """Whether nothing is left for layers: the clause is its commands, and perhaps their tail."""
    commanded = {command.kind for command in clause.commands} - {"topic"}
    if "title" in commanded:
        clause.taken += [p for p in clause.all("place", "part") if p.text.lower().endswith("top")]
    if clause.left:
        is_tail = bool(commanded) and clause.left[0].start > clause.commands[0].start
        return is_tail and clause.does not in ("move", "add") and set(clause.kinds) <= _LOOSE
    if clause.does == "show" and not reading.scene.layers and not clause.borrows_verb:
        return "pieces" in commanded
    return bool(commanded or clause.taken) or not clause.said("verb")


def _asks_for_the_chart(reading: Reading, clause: Clause) -> bool:
    """In "take a profile along x and plot it", the chart is there already."""
    last = reading.draft.steps[-1].action if reading.draft.steps else None
    is_chart = isinstance(last, actions.GetProfile | actions.GetHistogram | MeasureOverTime)
    return is_chart and clause.does == "show" and not (clause.left or clause.said("subject"))


def _lacks_subject(clause: Clause) -> bool:
    """Whether the words that were not understood may be what the clause is about."""
    own = [p for p in clause.phrases if p not in clause.borrowed]
    subjects = {phrase.kind for phrase in own} & (HEADS | {"field"})
    is_vague = subjects <= {"it", "all"} and set(clause.kinds) <= {"unknown", "all"}
    return not subjects or clause.takes_away or is_vague


def _no_such_dataset(reading: Reading, clause: Clause) -> str:
    if clause.does != "open" or reading.workspace.folder is None:
        return ""
    return 'No dataset here has that name; "list the datasets" shows those that there are.'


def _is_view(clause: Clause) -> bool:
    """Whether it is like "show me the back", and not "show only the back", which cuts."""
    is_side = [phrase.get("is_side") for phrase in clause.left] == [True]
    is_going = clause.does == "move" and not clause.said("it")
    return is_side and (is_going or clause.does in ("", "show", "switch"))


def _is_crop(clause: Clause) -> bool:
    if clause.has("crop"):
        return True
    extents = clause.all("extent")
    if not extents or clause.has("numbered", "every"):
        return False
    if clause.does == "move" and not clause.said("only"):
        return False
    is_of_slices = all(extent.get("is_index") for extent in extents)
    return not _is_clip(clause) or (is_of_slices and not clause.has("thing", "part"))


def _is_clip(clause: Clause) -> bool:
    if clause.has("clip") or (clause.has("extent") and clause.takes_away):
        return True
    if clause.has("part"):
        return clause.does not in ("move", "change") or clause.has("off", "cut", "only")
    is_halved = any(place.get("is_halving") for place in clause.all("place"))
    if clause.has("cut"):
        return is_halved or clause.has("off", "extent")
    return is_halved and clause.said("it", "thing") and clause.does != "move"


def _is_cut_again(reading: Reading, clause: Clause) -> bool:
    """Where the picture has been clipped and has no slice, to "cut" is to clip once more."""
    has_slice = any(layer.kind == "slice" for layer in reading.drawn.layers)
    is_verb = clause.has("cut") and not clause.said("a", "thing", "field", "colormap")
    return is_verb and bool(reading.scene.clips) and not has_slice


def _draw_first(reading: Reading, clause: Clause) -> None:
    """In "a volume rendering with the front removed", what is to be clipped is not there yet."""
    thing = clause.peek("thing")
    if thing is None or thing["kind"] in ("slice", "same", "layer") or of_kind(reading, thing):
        return
    if reading.drawn.layers and clause.is_definite(thing):
        return
    own = [p for p in clause.phrases if p.kind not in _OF_CUTS and p not in clause.taken]
    layer = Clause([p for p in own if p.kind != "values" or p.start - thing.end < 2])
    layering.carry_out(reading, layer)
    clause.taken += layer.taken


def _open(reading: Reading, clause: Clause) -> None:
    """A dataset that is named takes the open one's place, unless it is to be drawn with it."""
    dataset, scene = clause.peek("dataset"), reading.scene
    if dataset is None:
        reading.require_data()
        return
    source = only_source(dataset)
    is_beside = scene.data is not None and (
        clause.does == "add"
        or clause.takes_away
        or clause.said("also", "over", "beside")
        or (clause.does == "show" and is_segmentation(source, scene) and bool(reading.drawn.layers))
        or any(map(reading.is_new, scene.layers))
    )
    if not is_beside and (source not in scene.sources or clause.does == "open"):
        reading.apply(actions.OpenDataset(source=source))
        is_same = "same" in words_of(reading.request)
        if is_same or clause.does == "switch" or clause.said("instead"):
            _carry_over(reading, scene, is_same)
    elif clause.does == "" and len(clause.left) == 1:
        clause.do("show")
    is_only_opened = clause.does in ("open", "switch", "add", "") or len(clause.left) > 1
    is_only_opened &= not (is_beside and clause.does == "add" and len(clause.left) == 1)
    if reading.scene.sources == (source,) and is_only_opened:
        clause.take("dataset")


def _carry_over(reading: Reading, before: Scene, is_same: bool) -> None:
    """Another scan on the same grid is cut where the last one was; "the same" asks for more."""
    grid = reading.block().field.grid
    for layer in before.without(before.stand_ins).shown:
        is_alike = reading.workspace.field(before, layer.data).grid == grid
        look: Parameters = {"color": layer.color, "opacity": layer.opacity}
        if isinstance(layer, Slice) and layer.index is not None and (is_alike or is_same):
            reading.apply(actions.AddSlice(axis=layer.axis, index=layer.index))
        elif is_same and isinstance(layer, Isosurface):
            reading.apply(actions.AddIsosurface(value=layer.value, **look))
        elif is_same and isinstance(layer, Volume):
            reading.apply(actions.AddVolume(blend=layer.blend, **look))
        elif is_same:
            raise Unclear(f"I cannot carry the {layer.title} over; open the data and ask for it.")


def _plane_view(reading: Reading, clause: Clause, view: Phrase) -> None:
    """A sagittal view is a slice, unless there is something solid to look at."""
    is_solid = any(layer.kind != "slice" for layer in reading.drawn.shown)
    if clause.thing.get("kind", "slice") != "slice":
        layering.carry_out(reading, clause)
    elif clause.left or not is_solid:
        clause.put(view, "axes", axes=(view["axis"],))
        if not clause.said("thing"):
            clause.put(view, "thing", kind="slice")
        layering.carry_out(reading, clause)
        return
    reading.apply(actions.SetView(sides=(places.FACING[places.letter(view["axis"])],)))
