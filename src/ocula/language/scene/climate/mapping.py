"""What a clause says of a map, before the rest of it is read as being about layers."""

from ocula.actions import climate
from ocula.actions import scene as actions
from ocula.actions.climate.places import shown_level
from ocula.analysis.climate.areas import area_of
from ocula.analysis.climate.planes import across
from ocula.engine.draft import Unclear
from ocula.language.grammar import Phrase
from ocula.language.scene import asking
from ocula.language.scene.amounts import Amount
from ocula.language.scene.clauses import Clause
from ocula.language.scene.climate import extents
from ocula.language.scene.looks import look
from ocula.language.scene.reading import Parameters, Reading, ids
from ocula.sources.grid import Grid

_SURFACES = ("isosurface", "iso surface", "iso", "contour surface", "level surface", "isosurf")
_OF_DEPTH = ("volume", "isovolume")


def read_map(reading: Reading, clause: Clause) -> None:
    if clause.has("unknown", "beyond") and not clause.has("extent", "field", "thing"):
        return
    if clause.has("dataset") or not (grid := extents.grid_of(reading, clause)):
        return
    _read_profile(reading, clause, grid)
    is_cut = clause.has("clip", "cut") or (clause.takes_away and not clause.has("filled"))
    if is_cut or clause.has(*asking.QUESTIONS) or any(p.get("is_cut") for p in clause.all("crop")):
        extents.spell_out(reading, clause, grid)
        return
    _read_depth(reading, clause, grid)
    _read_region(reading, clause)
    _read_section(reading, clause, grid)
    _read_level(reading, clause, grid)
    _read_filled(reading, clause)
    _read_contours(reading, clause, grid)


def _is_flat(reading: Reading) -> bool:
    return not reading.drawn.shown or across(reading.drawn, reading.workspace) is not None


def _choose_field(reading: Reading, clause: Clause) -> None:
    """A level is of the field that is named, though the one that is drawn may have none."""
    own = Clause(clause.all("field"))
    if own.phrases and (block := reading.block(reading.data(own.trial()))).field.grid:
        chosen = reading.block().field.grid
        if chosen and chosen.shape != block.field.grid.shape and clause.does != "add":
            reading.apply(actions.SelectField(**reading.data(own)))


def _read_depth(reading: Reading, clause: Clause, grid: Grid) -> None:
    """A volume or an isosurface needs back the levels that a map or a section left out."""
    thing = clause.thing
    is_solid = thing.get("kind") == "volume" or thing.get("word") in _SURFACES
    if not (is_solid or clause.has("in_depth")) or clause.is_definite(thing) or grid.shape[2] == 1:
        return
    region = reading.scene.chosen.region
    if region and reading.block().flat_axis is not None:
        whole = {"xyz"[a]: (None, None) for a, ends in enumerate(region) if ends[1] - ends[0] == 1}
        reading.apply(actions.Crop.model_validate(whole))
    if clause.has("in_depth") and not clause.has("thing"):
        clause.put(clause.all("in_depth")[0], "thing", kind="volume", word="volume")


def _is_on_globe(extent: Phrase) -> bool:
    ends = [extent[end] for end in ("low", "high") if end in extent.slots]
    is_in_degrees = extent.get("is_coordinate") or any(end.unit == "°" for end in ends)
    return bool(extent["axis"] != "z" and is_in_degrees and not any(end.of for end in ends))


def _read_region(reading: Reading, clause: Clause) -> None:
    found = list(filter(_is_on_globe, clause.all("extent")))
    given: Parameters = {}
    for extent in found:
        if "region" in extent.slots:
            if given.setdefault("name", extent["region"]) != extent["region"]:
                raise Unclear("Name one region at a time.")
            continue
        name = "longitude" if extent["axis"] == "x" else "latitude"
        ends = zip(("low", "high"), given.get(name, (None, None)), strict=True)
        given[name] = tuple(extent[end].number if end in extent.slots else old for end, old in ends)
    if found:
        clause.taken += found
        _take_the_crop(clause)
        reading.apply(climate.SelectRegion(**given))


def _take_the_crop(clause: Clause) -> None:
    if not any(p.get("axis") and "level" not in p.slots for p in clause.all("extent")):
        clause.take_all("crop", "only", "all")
    if clause.does in ("move", "keep", "switch", "change") and not clause.said("it", "thing"):
        clause.do("show")


def _places(clause: Clause) -> dict[str, Phrase]:
    return {
        ("longitude" if place["axis"] == "x" else "latitude"): place
        for place in clause.all("place")
        if place.get("is_coordinate") and place.get("axis") in ("x", "y")
        if len(place["amounts"]) == 1
    }


def _read_profile(reading: Reading, clause: Clause, grid: Grid) -> None:
    places = _places(clause)
    if clause.has("profile") and len(places) == 2 and grid.shape[2] > 1:
        clause.recast(clause.all("profile")[0], "thing", kind="slice", is_section=True)
        clause.take("axes")
    elif clause.thing.get("is_section") and grid.shape[2] == 1 and not _names_level(clause):
        # A map has nothing below it, so its section is a curve.
        clause.recast(clause.thing, "profile")


def _names_level(clause: Clause) -> bool:
    said = clause.thing.text.lower()
    return any(word in said for word in ("vertical", "depth", "pressure", "height", "altitude"))


def _read_section(reading: Reading, clause: Clause, grid: Grid) -> None:
    places, thing = _places(clause), clause.thing
    is_moved = not clause.has("thing") and across(reading.scene, reading.workspace) in (0, 1)
    is_bare = not places and "across" in thing.slots
    if not ((thing.get("is_section") or is_moved) and (places or is_bare) and _is_flat(reading)):
        return
    name = {"x": "longitude", "y": "latitude"}.get(thing.get("across", ""))
    if name and list(places) != [name]:
        raise Unclear(f'Say at which {name} that section lies: "along 30W", "along the equator".')
    _choose_field(reading, clause)
    clause.taken += [*places.values(), *clause.all("thing")]
    given = {name: place["amounts"][0].number for name, place in places.items()}
    for extent in (one for one in clause.all("extent") if "levels" in one.slots):
        clause.taken.append(extent)
        reading.apply(actions.Crop(z=extents.layer(extent, grid), unit="world"))
    reading.apply(climate.SetSection(**given))
    clause.phrases = [phrase for phrase in clause.phrases if phrase.kind not in ("thing", "a")]
    clause.do("show")


def _read_level(reading: Reading, clause: Clause, grid: Grid) -> None:
    for extent in clause.all("extent"):
        is_of_slice = clause.thing.get("word") in ("slice", "plane") or not _is_flat(reading)
        if "levels" in extent.slots:
            clause.recast(extent, "extent", **_plain(extents.layer(extent, grid)))
        elif "level" not in extent.slots:
            continue
        elif is_of_slice and clause.has("thing") and reading.block().flat_axis is None:
            at = (Amount(extents.position(reading, extent, grid)),)
            clause.recast(extent, "place", axis="z", amounts=at, is_coordinate=True)
        elif any("level" in one.slots for one in clause.taken):
            raise Unclear("A map is of one level at a time.")
        else:
            _choose_field(reading, clause)
            clause.taken.append(extent)
            _take_the_crop(clause)
            reading.apply(climate.SetLevel(**extents.level_parameters(extent["level"], grid)))
            if not (clause.has("thing") or reading.scene.layers or clause.does):
                clause.do("show")


def _plain(ends: tuple[float, float]) -> Parameters:
    return {"axis": "z", "low": Amount(ends[0]), "high": Amount(ends[1]), "is_coordinate": True}


def _interval(reading: Reading, clause: Clause) -> Parameters:
    """A difference is the same in kelvins and in degrees Celsius."""
    if not (every := clause.take("every")):
        return {}
    step, block = every["step"], reading.block(reading.data(Clause(clause.all("field"))))
    return {"interval": abs(round(step.value(block) - Amount(0, step.unit).value(block), 8))}


def _read_filled(reading: Reading, clause: Clause) -> None:
    is_stepped = reading.scene.map.filled and clause.has("every") and not clause.has("thing")
    if not (
        clause.has("filled") or is_stepped or (clause.has("bands") and not clause.has("thing"))
    ):
        return
    said = clause.take_all("filled")
    if clause.takes_away or clause.take("off"):
        reading.apply(climate.SetMap(filled=False))
        return
    given = _interval(reading, clause)
    given |= {"bands": bands["count"]} if (bands := clause.take("bands", "numbered")) else {}
    if said and not any(layer.kind == "slice" for layer in reading.scene.shown):
        reading.apply(actions.ShowData(**reading.data(clause)))
    reading.apply(climate.SetMap(filled=True, **given))
    clause.take_all("all")
    if (ends := clause.peek("range")) and {"low", "high"} <= ends.slots.keys():
        clause.recast(ends, "color_range", **ends.slots)


def _read_contours(reading: Reading, clause: Clause, grid: Grid) -> None:
    thing = clause.peek("thing")
    if not thing or thing["kind"] != "isosurface" or thing.get("word") in _SURFACES:
        return
    drawn = [layer for layer in reading.scene.layers if layer.kind == "isosurface"]
    is_old = drawn and (clause.is_definite(thing) or clause.does in ("change", "move"))
    if is_old and not clause.has("every"):
        return
    if across(reading.drawn, reading.workspace) == 2 and reading.block().flat_axis is None:
        reading.apply(climate.SetLevel(index=shown_level(reading.scene, grid)))
    if bands := clause.peek("bands"):
        clause.recast(bands, "numbered", **bands.slots)
    is_many = thing.get("is_plural") or clause.has("every") or thing.text.endswith(("plot", "map"))
    own = reading.block(reading.data(Clause(clause.all("field"))))
    if not is_many or clause.has("values", "numbered", "range") or own.flat_axis is None:
        return
    is_over = clause.does == "add" or reading.request[: thing.start].rstrip().endswith("with")
    if is_over and not reading.drawn.layers:
        reading.apply(actions.ShowData(**reading.data(Clause(clause.all("field")))))
    clause.take("thing")
    if time := clause.take("time"):
        reading.apply(reading.timing(time, reading.scene))
    given = _interval(reading, clause) | reading.data(clause) | look(reading, clause, own)
    old = [layer for layer in drawn if is_old or layer.data == own.selection]
    if is_old and not clause.said("field"):
        given = {"field": old[-1].data.field, "color": old[-1].color} | given
    if old and "interval" in given:
        reading.apply(actions.RemoveLayer(layers=ids(old)))
    reading.apply(climate.AddContours(**given))


def set_map(reading: Reading, command: Phrase) -> None:
    given, scene = dict(command.slots), reading.scene
    if given.pop("is_export", False):
        reading.require_layers()
        if across(reading.scene, reading.workspace) is None:
            raise Unclear(
                "A 3-D view is written as a PNG; a map or a section is a PDF and SVG too."
            )
        reading.draft.note("A map is written as a PNG, a PDF and an SVG.")
        reading.apply(actions.ShowLayer(layers=ids(reading.scene.shown)))
        return
    if given.get("projection") == "orthographic" and not _is_flat(reading):
        reading.apply(actions.SetProjection(projection="parallel"))
        return
    if given.get("projection") == "polar" and (grid := reading.block().extent):
        pole = "south" if area_of(grid, scene.chosen.box).middle[1] < -10 else "north"
        given["projection"] = f"{pole}_polar_stereographic"
    near = given.pop("near_latitude", None)
    if near is not None and scene.map.projection == "orthographic":
        given["central_latitude"] = near
    reading.apply(climate.SetMap(**given))
