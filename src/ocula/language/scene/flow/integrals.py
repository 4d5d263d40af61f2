"""Questions that an integral answers."""

import re
from collections.abc import Sequence

from ocula.actions.flow import Integrate
from ocula.actions.flow.places import Place
from ocula.actions.scene.base import OnData
from ocula.analysis.block import Block
from ocula.analysis.derived.flows import velocity_of
from ocula.engine.draft import Unclear
from ocula.language.scene import places
from ocula.language.scene.amounts import Amount
from ocula.language.scene.clauses import Clause
from ocula.language.scene.reading import Parameters, Reading
from ocula.state.layers import Layer, Slice

_MEASURES = {
    "integral": "integral", "mean": "mean", "flux": "flux", "min": "min", "max": "max",
    "std": "std", "force": "force", "drop": "drop",
    "flow_mean": "flow_mean",
    "area": "size", "extent": "size", "size": "size", "volume": "size",
}  # fmt: skip
_OF_SHEETS = {"flux", "flow_mean", "force"}
_ON_A_PLANE = ("plane", "place", "normal")
_NO_AMOUNT = re.compile(r"pres|temp|^[ptuv]\d?$|vel|speed|disp|enthalp|stress", re.IGNORECASE)
"""Their "total" is another quantity, as the total pressure is, and no sum."""
_PRESSURE = re.compile(r"p\d?|pres(s|sure)?", re.IGNORECASE)
_OF_THE_PLACE = Place.model_fields.keys() - OnData.model_fields.keys()
_DENSITY = re.compile(r"rho|dens(ity)?", re.IGNORECASE)
_OF_THE_DOMAIN = re.compile(r"(?i)\b(domain|mesh|model|geometry)\b")
_IN_EACH_CELL = re.compile(r"mass\b(?! fraction)", re.IGNORECASE)


def integral(reading: Reading, clause: Clause, data: Parameters) -> Integrate | None:
    """None where the statistics of the samples are what is asked for."""
    block, said = reading.block(data), clause.all("measure")
    for whole in clause.all("whole") if reading.description.kind == "mesh" else ():
        # In a scan "the plate" may be one part; a mesh is all plate.
        clause.recast(whole, "whole")
    names = [name for phrase in said for group in phrase["measures"] for name in group]
    if any(phrase.get("is_total") for phrase in said):
        _read_total(reading, clause, block)
        names = [n for phrase in clause.all("measure") for g in phrase["measures"] for n in g]
    if not _is_asked(reading, clause, names, block):
        return None
    if not {*names} <= _MEASURES.keys():
        raise Unclear("There I can give the integral, mean, flux, area and extremes.")
    if any(phrase.get("is_of_mass") for phrase in said) and not _is_carried(block, data):
        data = data | {"field": _density(reading)}
    if any(phrase.get("is_by_mass") for phrase in said):
        if any(_DENSITY.fullmatch(field.name) for field in reading.description.fields):
            raise Unclear('I weight by the flow of volume, not of mass: "the flow-weighted mean".')
        reading.draft.note("There is no density field, so the density is taken to be constant.")
    if "force" in names and "field" not in data:
        data = data | {"field": _pressure(reading)}
    if "drop" in names:
        _read_ends(reading, clause)
    if is_of_all := any(phrase.get("is_of_all") for phrase in said):
        data = data | {"every_field": True}
        clause.put(said[0], "it")
    wants_sheet = bool(_OF_SHEETS & {*names}) or any(
        p.get("is_of_area") or p.get("is_cut") for p in said
    )
    wants_sheet |= any(re.match("surface|area", phrase.text.lower()) for phrase in said)
    wants_sheet &= not _is_of_the_domain(reading, clause, names)
    where = _where(reading, clause, block, wants_sheet)
    if {"volume"} & {*names} and where.keys() - {"blocks"}:
        raise Unclear("A surface has an area, and no volume.")
    if (
        {"area", "extent"} & {*names}
        and not where.keys() - {"blocks"}
        and _is_solid(reading, where)
    ):
        if len({*names}) > 1:
            raise Unclear("Ask for the area of its surface by itself.")
        where["boundary"] = True
    clause.take_all("measure", "whole", "table", "exact", "it")
    in_time = {"over_time": True} if clause.take_all("series") else {}
    clause.take_all(*["change", "each"] * bool(in_time))
    measures = [*dict.fromkeys(_MEASURES[name] for name in names)]
    measures += ["mean"] * (measures == ["integral"] and not (in_time or is_of_all))
    return Integrate.model_validate(data | where | in_time | {"measures": measures})


def read_again(reading: Reading, clause: Clause) -> None:
    """After an integral, "and at x = 4?" asks for the same one there."""
    last: Parameters = next(reversed(reading.draft.last_actions), {})
    is_elsewhere = clause.kinds in (["place"], ["blocks"], ["time"]) and not clause.verb
    is_asked = re.match(r"\s*(and|(what|how) about|same|now)\b|.*\?", reading.request.lower())
    if not (last.get("action") == Integrate.action and is_elsewhere and is_asked):
        return
    given, again = dict(last["parameters"]), reading.data(clause)
    if "layer" in given and not again:
        for layer in (one for one in reading.scene.layers if one.id == given["layer"]):
            given.setdefault("field", layer.coloring.field)
    if not again:
        given = {name: own for name, own in given.items() if name not in _OF_THE_PLACE}
        again = _where(reading, clause, reading.block(given), wants_sheet=True)
    reading.apply(Integrate(**given | again))


def _read_ends(reading: Reading, clause: Clause) -> None:
    """A drop with no more said is from the inlet to the outlet."""
    names = [name for phrase in clause.all("blocks") for name in phrase["blocks"]]
    patches = [one.name for one in reading.description.blocks if one.is_patch]
    if not names:
        names = [name for end in ("inlet", "outlet") for name in patches if end in name.lower()]
        clause.put(clause.phrases[0], "blocks", blocks=tuple(names))
    if len(names) != 2 or clause.has(*_ON_A_PLANE, "series"):
        raise Unclear('A drop is between two patches; for planes, ask for "the mean" on each.')


def _pressure(reading: Reading) -> str:
    for field in reading.description.fields:
        if _PRESSURE.fullmatch(field.name):
            return field.name
    raise Unclear('Say which field is the pressure: "the force of p1 on the plane x = 1".')


def _read_total(reading: Reading, clause: Clause, block: Block) -> None:
    total = next(phrase for phrase in clause.all("measure") if phrase.get("is_total"))
    if not clause.said("field"):
        reading.draft.note(f'Took "{total.text}" to mean the integral of {block.short_name}.')
    if _NO_AMOUNT.search(block.field.name):
        raise Unclear(
            f'{block.field.name} is no amount, so it has no total; say "the integral of '
            f'{block.field.name}" for that.'
        )
    is_each = block.field.location == "cell" and _IN_EACH_CELL.match(block.field.name)
    if is_each or block.is_scan:
        clause.recast(total, "measure", measures=(("sum",),))


def _is_asked(reading: Reading, clause: Clause, names: list[str], block: Block) -> bool:
    is_own = "drop" in names or any(p.get("is_of_all") for p in clause.all("measure"))
    if is_own or _OF_SHEETS & {*names} or clause.has("blocks", "boundary", "normal"):
        return bool(names)
    is_map = block.grid is not None and block.grid.frame == "geographic"
    is_of_part = clause.has("range", "equal", "labels", "material", "objects", "sphere", "unit")
    is_of_part |= clause.has("extent", "part", "point", "when", "between", "percentile")
    if is_map or is_of_part or block.is_labels or not names or not {*names} <= _MEASURES.keys():
        return False
    is_told = any(
        phrase.get("is_of_area") or phrase.get("is_cut") or phrase.get("is_integral")
        for phrase in clause.all("measure")
    )
    is_told |= any("area" in p.text.lower() and "mean" in names for p in clause.all("measure"))
    if clause.has(*_ON_A_PLANE):
        is_oblique = any(one.index is None for one in _slices(reading))
        is_off_grid = block.grid is None or (is_oblique and not clause.has("place"))
        is_told |= names == ["mean"] and velocity_of(reading.description.fields) is not None
        return is_off_grid or (not block.is_scan and (is_told or "integral" in names))
    if _is_of_the_domain(reading, clause, names) and not block.is_scan:
        return True
    if clause.has("solid", "named"):
        # The mean "in" a surface is of what it encloses.
        lead = reading.request[: clause.all("solid", "named")[0].start]
        is_on_it = re.search(r"\b(over|on|across) (the |this |that )?$", lead, re.IGNORECASE)
        return bool(is_on_it) and bool({*names} & {"integral", "mean"}) and not block.is_scan
    is_plain = block.is_scan or (block.flat_axis is not None and "integral" not in names)
    return not is_plain and (is_told or "integral" in names)


def _is_of_the_domain(reading: Reading, clause: Clause, names: list[str]) -> bool:
    is_whole = _OF_THE_DOMAIN.search(reading.request) and not clause.has("solid", "named", "plane")
    return bool(is_whole) and {*names} <= {"area", "volume"}


def _where(reading: Reading, clause: Clause, block: Block, wants_sheet: bool) -> Parameters:
    names = [name for phrase in clause.take_all("blocks") for name in phrase["blocks"]]
    where: Parameters = {"blocks": tuple(names)} if names else {}
    if clause.take("boundary"):
        return where | {"boundary": True}
    for middle in (point for point in clause.all("point") if "at" not in point.slots):
        if middle["of"] != "middle":
            raise Unclear('Say where the plane lies: "the plane x = 1".')
        clause.recast(middle, "place", amounts=(Amount(0.5, of="whole"),))
    if (plane := clause.take("plane")) and "amounts" in plane.slots:
        clause.put(plane, "values", **plane.slots)
    shown = _slices(reading)
    if (axes := clause.peek("axes")) and not clause.has("values", "place"):
        shown = [layer for layer in shown if layer.axis in places.letters(axes)]
        clause.taken += [axes] * bool(shown)
    if clause.has("values", "place", "normal", "axes"):
        usual = shown[0].axis if shown else None
        found, *others = places.planes(clause, block, usual)
        if others or not (usual or found.keys() & {"axis", "normal"}):
            raise Unclear('Say which one plane: "the plane x = 1".')
        return where | ({} if "normal" in found else {"axis": usual}) | found
    if plane:
        return where | _one(shown, 'Say which one slice, or where: "the plane x = 1".')
    if named := clause.take("named"):
        return where | _one([one for one in reading.scene.layers if one.id in named["ids"]], "")
    if solid := clause.peek("solid"):
        return where | _surface(reading, clause, block, solid.text.lower())
    if where or not (wants_sheet or clause.said("it")) or not _is_solid(reading, where):
        return where
    drawn = [one for one in reading.drawn.shown if one.kind in ("slice", "isosurface", "surface")]
    drawn = [one for one in drawn if one.id in reading.scene.focus] or drawn
    if not (drawn or wants_sheet):
        return where
    return _one(drawn, 'Say over which surface: "the plane x = 1", "the boundary" or a patch.')


def _surface(reading: Reading, clause: Clause, block: Block, words: str) -> Parameters:
    said = clause.take_all("solid")[0]
    is_level = "level" in said.slots or bool(re.search("iso|contour", words))
    kinds = ("isosurface",) if is_level else ("isosurface", "surface")
    drawn = [layer for layer in reading.drawn.shown if layer.kind in kinds]
    if "level" in said.slots:
        drawn = [one for one in drawn if getattr(one, "value", None) == said["level"].number]
    if not (drawn or is_level) and "surface" in words:
        return {"boundary": True} if _is_solid(reading, {}) else {}
    drawn = [one for one in drawn if one.id in reading.scene.focus] or drawn
    return _one(drawn, "Draw that one isosurface first, and then ask again.")


def _one(layers: Sequence[Layer], otherwise: str) -> Parameters:
    if len(layers) != 1:
        raise Unclear(otherwise or "Say which one layer.")
    return {"layer": layers[0].id}


def _slices(reading: Reading) -> list[Slice]:
    shown = [layer for layer in reading.scene.shown if isinstance(layer, Slice)]
    return [layer for layer in shown if layer.id in reading.scene.focus] or shown


def _is_solid(reading: Reading, where: Parameters) -> bool:
    patches = {one.name for one in reading.description.blocks if one.is_patch}
    block = reading.block()
    if patches & {*where.get("blocks", ())} or block.flat_axis is not None:
        return False
    return block.grid is not None or block.mesh.max_cell_dimensionality == 3


def _is_carried(block: Block, data: Parameters) -> bool:
    """Whether the words have named a density, as "the mass flux of salt" does."""
    if "field" in data and block.field.components == 1 and not _DENSITY.fullmatch(block.field.name):
        raise Unclear(f'Say "the flux of {block.field.name}" for what the flow carries of it.')
    return "field" in data and block.field.components == 1


def _density(reading: Reading) -> str:
    for field in reading.description.fields:
        if _DENSITY.fullmatch(field.name):
            return field.name
    raise Unclear(
        'A mass flow needs a density field, and there is none; ask for the "flow rate", and '
        "multiply it by the density."
    )
