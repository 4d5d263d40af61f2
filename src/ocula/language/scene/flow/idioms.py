"""What the scene's words mean when an engineer says them."""

import re

import numpy as np

from ocula.actions.scene import GetProfile, RemoveLayer, SetStyle
from ocula.actions.scene.layers import SHELL_OPACITY
from ocula.analysis.climate.areas import is_mapped
from ocula.language.scene.clauses import Clause
from ocula.language.scene.places import letter
from ocula.language.scene.reading import Reading
from ocula.language.scene.references import of_kind
from ocula.state.layers import AXES

_ALONG = re.compile(r"(?i)\balong ([xyz])\b")
_CENTERLINE = re.compile(r"(?i)\bcent(er|re)[ -]?line\b|along the (central )?axis")
_OF_SOLIDS = re.compile(r"(?i)disp|deform|stress|mises")
_ISOLINES = {"isobar": r"p\d?|pres(s|sure)?", "isotherm": r"t|temp(erature)?"}
_UPRIGHT = re.compile(r"(?i)vertical|meridional|longitudinal")


def read_idioms(reading: Reading, clause: Clause) -> None:
    _read_direction(clause)
    _read_centerline(reading, clause)
    _read_another_profile(reading, clause)
    _read_mesh_style(reading, clause)
    _read_upright(clause)
    _read_normal(clause)
    _read_isolines(reading, clause)
    _read_vortices(clause)
    _read_contour_plot(reading, clause)


def _read_direction(clause: Clause) -> None:
    """In "a profile of the velocity along x", x is the line's direction, and no component."""
    field = clause.peek("field")
    along = field and "component" in field.slots and _ALONG.search(field.text)
    if field and along and clause.has("profile") and not clause.has("axes", "line"):
        clause.recast(field, "field", field=field["field"])
        clause.put(field, "axes", axes=(along[1].lower(),))


def _read_centerline(reading: Reading, clause: Clause) -> None:
    """A field on the centreline is a curve; with no direction, along the longest side."""
    line = next((one for one in clause.all("place") if _CENTERLINE.search(one.text)), None)
    is_bare = set(clause.kinds) <= {"place", "field", "profile", "axes", "time"}
    if not (line and is_bare and clause.has("field", "profile")) or reading.block().is_scan:
        return
    if not clause.has("profile"):
        clause.put(line, "profile")
    if not clause.has("axes"):
        axis = AXES[int(np.ptp(reading.block().bounds, axis=0).argmax())]
        reading.draft.note(f"Took the centreline to run along {axis}, the longest side.")
        clause.put(line, "axes", axes=(axis,))


def _read_another_profile(reading: Reading, clause: Clause) -> None:
    """In "a profile along z, Temp and Pres", the second is along the same line."""
    last = reading.draft.steps[-1].action if reading.draft.steps else None
    if isinstance(last, GetProfile) and sorted(clause.kinds) == ["field", "profile"]:
        clause.take("profile")
        reading.apply(last.but(**{"component": None} | reading.data(clause)))


def _read_mesh_style(reading: Reading, clause: Clause) -> None:
    """A mesh is first shown as a slice in a faint shell, on which no edges could be seen."""
    shown = reading.scene.shown
    is_first_look = [layer.kind for layer in shown] == ["surface", "slice"]
    is_of_edges = clause.kinds == ["style"] and clause.left[0].get("style") in (
        "edges",
        "wireframe",
    )
    if (
        is_first_look
        and is_of_edges
        and shown[0].opacity == SHELL_OPACITY
        and not clause.takes_away
    ):
        reading.apply(RemoveLayer(layers=(shown[1].id,)))
        reading.apply(SetStyle(layers=(shown[0].id,), opacity=1))


def _read_upright(clause: Clause) -> None:
    """The plane x = 0 is as vertical as the plane y = 0."""
    if any(place.get("axis") in ("x", "y") for place in clause.all("place")):
        for axes in (one for one in clause.all("axes") if _UPRIGHT.search(one.text)):
            clause.phrases.remove(axes)
            if not clause.has("thing", "clip", "cut", "profile"):
                clause.put(axes, "thing", kind="slice")


def _read_normal(clause: Clause) -> None:
    """What is "out of plane" is the component along the slice's axis."""
    field, said = clause.peek("field"), clause.peek("out_of_plane")
    axes = [one["axis"] for one in clause.all("place") if "axis" in one.slots]
    axes += [axis for one in clause.all("axes") for axis in one["axes"] if axis != "orthogonal"]
    if field and said and len(axes) == 1:
        clause.take("out_of_plane")
        clause.recast(field, "field", field=field["field"], component=AXES.index(letter(axes[0])))


def _read_isolines(reading: Reading, clause: Clause) -> None:
    """Isobars are of the pressure, whatever is shown; where there is a slice, they lie on it."""
    thing = clause.peek("thing")
    if thing is None or thing.get("word") not in _ISOLINES or clause.takes_away:
        return
    fields = reading.description.fields
    named = [f.name for f in fields if re.fullmatch(_ISOLINES[thing["word"]], f.name.lower())]
    is_new = not clause.is_definite(thing) or not of_kind(reading, thing)
    if named and is_new and not clause.said("field"):
        chosen = reading.scene.chosen.field
        if not chosen.startswith(named[0]):
            clause.put(thing, "field", field=named[0])
    is_sliced = any(layer.kind == "slice" for layer in reading.drawn.shown)
    if (
        is_sliced
        and is_new
        and thing.get("is_plural")
        and not is_mapped(reading.block().field.grid)
    ):
        clause.recast(thing, "thing", **thing.slots | {"word": "isoline"})


def _read_vortices(clause: Clause) -> None:
    """Vortices that are told by the vorticity are an isosurface of it."""
    thing, field = clause.peek("thing"), clause.peek("field")
    if thing and field and thing["kind"] == "vortices" and "vorticity" in field.get("field", ""):
        clause.recast(thing, "thing", kind="isosurface", word="isosurface")


def _read_contour_plot(reading: Reading, clause: Clause) -> None:
    """In stress analysis, a "contour plot" is the part's surface in colours."""
    thing = clause.peek("thing")
    is_plot = thing and thing.text.lower().startswith("contour plot")
    is_plot = is_plot or (
        clause.thing.text.lower() == "contours"
        and any(_OF_SOLIDS.search(one.get("field", "")) for one in clause.all("field"))
        and not any(layer.kind == "slice" for layer in reading.drawn.shown)
    )
    is_bare = set(clause.kinds) <= {"thing", "field", "colormap", "style", "color_range"}
    if thing and is_plot and is_bare and reading.description.kind == "mesh":
        clause.recast(thing, "thing", kind="outside")
