"""Which field a formula means where it says "it", or names none."""

from typing import get_args

from ocula.actions.derived.defining import definitions, expanded
from ocula.analysis.derived import units
from ocula.analysis.derived.fields import DerivedField
from ocula.analysis.derived.flows import velocity_of
from ocula.errors import Refusal
from ocula.language.scene.derived.terms import FLOW, IT, UNSAID
from ocula.language.scene.reading import Reading
from ocula.state.derived import (
    Call,
    Convert,
    Formula,
    Infix,
    Reduce,
    Smooth,
    call,
    operands,
    with_fields,
    with_operands,
)
from ocula.state.layers import AXES
from ocula.state.selection import Region

PARTS = {"magnitude": None, "x": 0, "y": 1, "z": 2}
_OF_ANY_FIELD = ("gradient", "laplacian", "d/dx", "d/dy", "d/dz")


def resolved(reading: Reading, source: str, formula: Formula) -> Formula:
    scene, fields = reading.scene, reading.workspace.describe(reading.scene, source).fields
    data = scene.data if scene.data and scene.data.source == source else None
    it: Formula = data.field if data else fields[0].name
    if data and data.component is not None and data.component < 3:
        it = call(("x", "y", "z")[data.component], it)

    def meaning(name: str) -> Formula:
        if name == UNSAID:
            return _origin(reading, source, it, formula)
        if name == FLOW:
            return _flow(reading, source, it)
        return it if name == IT else name

    formula = _unconverted(formula, definitions(scene, source))
    return with_fields(_cropped(formula, data.region if data else None), meaning)


def _unconverted(formula: Formula, known: dict[str, Formula]) -> Formula:
    """In "T - 273.15", T is as the file has it, in whichever units it is being shown."""

    def own(term: Formula) -> Formula:
        meant = known.get(term) if isinstance(term, str) else None
        is_shown_so = isinstance(meant, Convert) and str(term).endswith(f" in {meant.units}")
        return operands(meant)[0] if is_shown_so else term

    formula = with_operands(formula, lambda term: _unconverted(term, known))
    is_written = isinstance(formula, Call) and formula.op in get_args(Infix)
    return with_operands(formula, own) if is_written else formula


def _cropped(formula: Formula, region: Region | None) -> Formula:
    """A statistic along an axis is of as much of it as the crop has left."""
    formula = with_operands(formula, lambda term: _cropped(term, region))
    if region and isinstance(formula, Reduce) and formula.over in AXES and formula.first is None:
        first, stop = region["xyz".index(formula.over)]
        return formula.but(first=first, last=stop - 1) if stop - first > 1 else formula
    return formula


def _flow(reading: Reading, source: str, it: Formula) -> Formula:
    """The vector that is chosen, unless that is itself a derivative."""
    description = reading.workspace.describe(reading.scene, source)
    for field in (one for one in description.fields if one.name == it and one.components > 1):
        if field.role != "rgb" and (not isinstance(field, DerivedField) or field.like):
            return it
    if (flow := velocity_of(description.fields)) is None:
        raise Refusal(
            f"That needs a velocity, as a vector or as u, v and w; {description.name} has none."
        )
    return flow


def _origin(reading: Reading, source: str, it: Formula, whole: Formula) -> Formula:
    """After "show the annual mean", "the anomaly" is not that of the mean, and after "the
    gradient", "the Laplacian" is not that of the gradient."""
    inner = whole
    while isinstance(inner, Convert) or (isinstance(inner, Call) and inner.op in (*PARTS, "-")):
        inner = inner.of if isinstance(inner, Convert) else inner.args[0]

    def stripped(term: Formula) -> Formula:
        if isinstance(term, Convert) and (of := stripped(term.of)) != term.of:
            own = reading.workspace.builder(reading.scene, source).build(of).field.units
            return term.but(of=of) if term.given or units.are_alike(own, term.units) else of
        if isinstance(term, Reduce) and isinstance(inner, Reduce):
            is_alike = (term.over == "time") == (inner.over == "time")
            return stripped(term.of) if is_alike or term.statistic == "anomaly" else term
        if isinstance(term, Call) and term.op == "-" and isinstance(term.args[0], Reduce):
            return stripped(term.args[0]) if isinstance(inner, Reduce) else term
        if isinstance(term, Call) and isinstance(inner, Call) and inner.op in _OF_ANY_FIELD:
            part = term.args[0] if term.op in PARTS else term
            return part.args[0] if isinstance(part, Call) and part.op in _OF_ANY_FIELD else term
        return term.of if isinstance(term, Smooth) and isinstance(inner, Smooth) else term

    known = expanded(it, reading.scene, reading.workspace, source)
    return it if stripped(known) == known else stripped(known)
