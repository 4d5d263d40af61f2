"""Contour lines, filled contours and arrows on a map."""

from ocula.actions import climate
from ocula.actions import scene as actions
from ocula.actions.climate.places import shown_level
from ocula.analysis.climate.planes import across
from ocula.language.scene.amounts import Amount
from ocula.language.scene.clauses import Clause
from ocula.language.scene.looks import look
from ocula.language.scene.reading import Parameters, Reading, ids
from ocula.sources.grid import Grid

SURFACES = ("isosurface", "iso surface", "iso", "contour surface", "level surface", "isosurf")
_OVERLAYS = ("isosurface", "glyphs", "streamlines")


def _interval(reading: Reading, clause: Clause) -> Parameters:
    """A difference is the same in kelvins and in degrees Celsius."""
    if not (every := clause.take("every")):
        return {}
    step, block = every["step"], reading.block(reading.data(Clause(clause.all("field"))))
    return {"interval": abs(round(step.value(block) - Amount(0, step.unit).value(block), 8))}


def read_filled(reading: Reading, clause: Clause) -> None:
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


def read_overlay(reading: Reading, clause: Clause, grid: Grid) -> None:
    """Lines and arrows lie on the map that is there, at its level."""
    thing = clause.peek("thing")
    if not thing or thing["kind"] not in _OVERLAYS or thing.get("word") in SURFACES:
        return
    is_flat = across(reading.scene, reading.workspace) is not None
    if is_flat and reading.scene.stand_ins:
        reading.apply(actions.ShowLayer(layers=reading.scene.stand_ins))
    is_first = not reading.scene.layers and not clause.has("values", "range", "in_depth")
    if (
        across(reading.scene, reading.workspace) == 2 or is_first
    ) and reading.block().flat_axis is None:
        reading.apply(climate.SetLevel(index=shown_level(reading.scene, grid)))


def read_contours(reading: Reading, clause: Clause) -> None:
    thing = clause.peek("thing")
    if not thing or thing["kind"] != "isosurface" or thing.get("word") in SURFACES:
        return
    drawn = [layer for layer in reading.scene.layers if layer.kind == "isosurface"]
    is_old = drawn and (clause.is_definite(thing) or clause.does in ("change", "move"))
    if is_old and not clause.has("every"):
        return
    if bands := clause.peek("bands"):
        clause.recast(bands, "numbered", **bands.slots)
    is_many = thing.get("is_plural") or clause.has("every") or thing.text.endswith("plot")
    is_many |= thing.get("word") == "contour" and not clause.said("a", "the", "another")
    own = reading.block(reading.data(Clause(clause.all("field"))))
    if not is_many or clause.has("values", "numbered", "range") or own.flat_axis is None:
        return
    is_over = clause.does == "add" or reading.request[: thing.start].rstrip().endswith("with")
    if is_over and not reading.scene.layers:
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
