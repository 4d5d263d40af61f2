"""What a clause says of a map, before the rest of it is read as being about layers."""

from dataclasses import replace

from ocula.actions import climate
from ocula.actions import scene as actions
from ocula.analysis.climate.areas import area_of, middle_of
from ocula.analysis.climate.planes import across
from ocula.engine.draft import Unclear
from ocula.language.grammar import Phrase
from ocula.language.scene import asking
from ocula.language.scene.amounts import Amount
from ocula.language.scene.clauses import Clause
from ocula.language.scene.climate import contours, extents, sections
from ocula.language.scene.climate.again import read_again
from ocula.language.scene.reading import Parameters, Reading, ids
from ocula.sources.grid import Grid


def read_map(reading: Reading, clause: Clause) -> None:
    if clause.has("unknown", "beyond") and not clause.has("extent", "field", "thing"):
        return
    if clause.has("dataset") or not (grid := extents.grid_of(reading, clause)):
        return
    read_again(reading, clause, grid)
    _read_mean_section(reading, clause, grid)
    _read_turns(reading, clause, grid)
    _read_mask(reading, clause)
    for clip in (one for one in clause.all("clip") if one.get("is_kept") and clause.has("extent")):
        clause.recast(clip, "crop")
    sections.read_profile(clause, grid)
    sections.read_transect(reading, clause, grid)
    is_of_layers = clause.has("filled") or clause.thing.get("is_section")
    is_cut = clause.has("clip") or ((clause.has("cut") or clause.takes_away) and not is_of_layers)
    is_cut |= any(one.get("is_cut") for one in clause.all("crop"))
    if is_cut and any("region" in one.slots for one in clause.all("extent")):
        raise Unclear('A region can be kept, as in "show the Arctic", but not taken out.')
    if is_cut or (clause.has(*asking.QUESTIONS) and reading.scene.layers):
        extents.spell_out(reading, clause, grid)
        return
    if clause.is_base and clause.does in ("", "show", "add") and clause.has("field"):
        # What lines or arrows are drawn over is a map, and not more of them.
        clause.phrases = [one for one in clause.phrases if one not in clause.borrowed]
        clause.do("show")
    if clause.kinds == ["field"] and not (clause.does or clause.commands or reading.scene.layers):
        reading.apply(actions.ShowData(**reading.data(clause), stand_in=True))
    if clause.kinds == ["time"] and not clause.commands:
        # The first date is asked for as any other is, though nothing moves.
        reading.require_layers()
    _read_depth(reading, clause, grid)
    _read_region(reading, clause)
    if _is_flat(reading):
        sections.read_section(reading, clause, grid)
    _read_level(reading, clause, grid)
    contours.read_filled(reading, clause)
    contours.read_overlay(reading, clause, grid)
    contours.read_contours(reading, clause)


def _read_mean_section(reading: Reading, clause: Clause, grid: Grid) -> None:
    """A "zonal mean section" is of all the levels, though one was chosen before."""
    region = reading.scene.chosen.region
    is_one_level = region and region[2][1] - region[2][0] == 1 < grid.shape[2]
    if is_one_level and any(one.text.lower().endswith("section") for one in clause.all("field")):
        reading.apply(actions.Crop())


def _read_turns(reading: Reading, clause: Clause, grid: Grid) -> None:
    """To turn a projection is to bring another meridian into its middle."""
    asked = reading.scene.map
    for at, command in enumerate(clause.commands):
        if command.kind == "rotate" and asked.projection and _is_flat(reading):
            lon, lat = middle_of(asked, area_of(grid))
            given = {"central_longitude": (lon + command.get("azimuth", 0)) % 360}
            if up := command.get("elevation"):
                given["central_latitude"] = min(max(lat + up, -90), 90)
            if command.get("azimuth") or up:
                clause.commands[at] = replace(command, kind="map", slots=given)


def _read_mask(reading: Reading, clause: Clause) -> None:
    """To mask the values below 300 is to map those above."""
    ends = clause.peek("range")
    if not (ends and clause.takes_away and _is_flat(reading)) or clause.has("thing"):
        return
    kept = {new: ends[old] for old, new in (("low", "high"), ("high", "low")) if old in ends.slots}
    maps = [layer for layer in reading.scene.shown if layer.kind == "slice"]
    if len(kept) == 1 and len(maps) == len(reading.scene.shown):
        if maps:
            reading.apply(actions.HideLayer(layers=ids(maps)))
        clause.recast(ends, "range", **kept)
        clause.take_all("off", "all")
        clause.put(ends, "thing", kind="isovolume")
        if not clause.has("color", "color_by"):
            field = reading.block(reading.data(Clause(clause.all("field")))).field
            clause.put(ends, "color_by", field=field.name)
        clause.do("show")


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
    is_solid = thing.get("kind") == "volume" or thing.get("word") in contours.SURFACES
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


def _read_level(reading: Reading, clause: Clause, grid: Grid) -> None:
    sections.read_layer(reading, clause, grid)
    for extent in clause.all("extent"):
        is_of_slice = clause.thing.get("word") in ("slice", "plane") or not _is_flat(reading)
        if "level" not in extent.slots:
            continue
        if extent.get("is_bare") and clause.thing.get("kind") in ("isosurface", "surface"):
            clause.recast(extent, "values", amounts=(Amount(extent["level"]["value"]),), by=False)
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
