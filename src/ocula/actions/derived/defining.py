"""Putting a formula among a scene's fields, under a name of its own."""

from itertools import count

from ocula.actions.scene.base import find_source
from ocula.analysis.derived.fields import DerivedField
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.sources.base import Field
from ocula.state.derived import (
    Call,
    Convert,
    Derived,
    Formula,
    Other,
    Smooth,
    operands,
    terms_of,
    with_fields,
    with_operands,
)
from ocula.state.scene import Correction, Scene
from ocula.state.selection import Selection

MOST_DERIVED = 100
_LONGEST_NAME = 110
_OF_LABELS_TOO = ("<", "<=", ">", ">=", "*")
"""With these, labels serve as a mask."""


def definitions(scene: Scene, source: str) -> dict[str, Formula]:
    return {one.name: one.formula for one in scene.corrections.get(source, Correction()).derived}


def expanded(formula: Formula, scene: Scene, workspace: Workspace, source: str) -> Formula:
    """In terms of stored fields alone, and with at most one conversion in a row."""
    known, told = definitions(scene, source), scene.corrections.get(source, Correction())
    names = [field.name for field in workspace.describe(scene, source).fields]
    folded = {name.casefold(): name for name in names}

    def meaning(said: str) -> Formula:
        name = said if said in names else folded.get(said.casefold(), said)
        if name in known and (units := told.field_units.get(name)):
            return Convert(of=known[name], units=units, given=units)
        return known.get(name, name)

    def simplified(term: Formula) -> Formula:
        term = with_operands(term, simplified)
        if isinstance(term, Other):
            return term.but(source=find_source(term.source, workspace))
        if not isinstance(term, Convert) or term.given == term.units:
            return term
        if isinstance(inner := term.of, Convert) and not term.given:
            term = inner.but(units=term.units)
        builder = workspace.builder(scene, source)
        units = builder.build(term).field.units
        is_same = units == builder.build(term.of).field.units and not term.given
        return term.of if is_same else term.but(units=units)

    return simplified(with_fields(formula, meaning))


def defined(
    scene: Scene, workspace: Workspace, source: str, formula: Formula, name: str | None = None
) -> tuple[Scene, str]:
    """The scene with this field, and its name. Without one, a formula is defined only once."""
    formula, known = expanded(formula, scene, workspace, source), definitions(scene, source)
    same = [own for own, other in known.items() if other == formula]
    if name in same or (name is None and (same or isinstance(formula, str))):
        return scene, name or (same[0] if same else str(formula))
    builder = workspace.builder(scene, source)
    made = builder.build(formula).field
    _refuse_labels(formula, scene, workspace, source)
    taken = {field.name.casefold() for field in workspace.describe(scene, source).fields}
    if name is None:
        stem = builder.name(formula, known)[:_LONGEST_NAME]
        choices = (f"{stem} {number}" if number > 1 else stem for number in count(1))
        name = next(choice for choice in choices if choice.casefold() not in taken)
    elif name not in known and name.casefold() in taken:
        raise Refusal(f"There is a field called {name} already; choose another name.")
    elif name in known:
        _require_same_shape(made, Selection(source=source, field=name), scene, workspace)
    if len(known) >= MOST_DERIVED:
        raise Refusal(f"A dataset can have {MOST_DERIVED} derived fields.")
    return with_definitions(scene, source, known | {name: formula}), name


def with_definitions(scene: Scene, source: str, known: dict[str, Formula]) -> Scene:
    derived = tuple(Derived(name=name, formula=formula) for name, formula in known.items())
    correction = scene.corrections.get(source, Correction()).but(derived=derived)
    return scene.but(corrections=scene.corrections | {source: correction})


def remarks(scene: Scene, workspace: Workspace, data: Selection) -> tuple[str, ...]:
    field = workspace.field(scene, data)
    return field.remarks if isinstance(field, DerivedField) else ()


def _require_same_shape(new: Field, data: Selection, scene: Scene, workspace: Workspace) -> None:
    """What has chosen a field by its name holds its crop, its component and a slice's index."""
    old = workspace.field(scene, data)
    used = [scene.data, *(one for layer in scene.layers for one in (layer.data, layer.color_by))]
    is_used = any(one and (one.source, one.field) == (data.source, data.field) for one in used)
    if is_used and (old.samples, old.components) != (new.samples, new.components):
        raise Refusal(f"{old.name} is a field of another shape; give this one another name.")


def _refuse_labels(formula: Formula, scene: Scene, workspace: Workspace, source: str) -> None:
    for term in terms_of(formula):
        is_mask = isinstance(term, Call) and term.op in _OF_LABELS_TOO
        for one in () if is_mask else operands(term):
            home, name = (one.source, one.field) if isinstance(one, Other) else (source, one)
            name = workspace.describe(scene, home).fields[0].name if name is None else name
            data = Selection(source=home, field=name) if isinstance(name, str) else None
            if data and (block := workspace.load(scene, data)).is_labels:
                done = "smoothed" if isinstance(term, Smooth) else "computed with"
                raise Refusal(
                    f"The values of {block.short_name} are labels, which name things and measure "
                    f"nothing, so they cannot be {done}."
                )
