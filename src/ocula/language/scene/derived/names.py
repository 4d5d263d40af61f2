"""The names of the fields that have been derived already."""

from collections.abc import Mapping, Sequence

from ocula.actions.derived.defining import definitions
from ocula.analysis.derived.fields import DerivedField
from ocula.sources.base import Field
from ocula.state.derived import Convert, Smooth
from ocula.state.scene import Scene


def with_derived_names(
    names: Mapping[str, Field], fields: Sequence[Field], scene: Scene, source: str
) -> dict[str, Field]:
    """While a field is shown smoothed or in other units, its names mean that form of it."""
    known = definitions(scene, source)
    derived = {field.name: field for field in fields if isinstance(field, DerivedField)}
    used = [scene.data, *(one for layer in scene.layers for one in (layer.data, layer.coloring))]
    in_use = {one.field for one in used if one and one.source == source}
    converted: dict[object, Field] = {}
    own: dict[str, Field] = {}
    for name, field in derived.items():
        formula = known[name]
        term = formula
        while isinstance(term, Convert | Smooth) and name in in_use:
            term = term.of
            plain = next((n for n, other in known.items() if other == term), term)
            converted |= {} if plain in in_use else {plain: field}
        if not (isinstance(formula, Convert) and name.endswith(f" in {field.units}")):
            own[name] = field
    taken = {name.lower() for name in own}
    kept = {said: field for said, field in names.items() if said.lower() not in taken}
    return {said: converted.get(field.name, field) for said, field in (own | kept).items()}
