"""Before a clause is carried out, the fields that it speaks of are defined."""

from dataclasses import replace
from typing import Any, get_args

from ocula.actions.derived import ConvertUnits, DeriveField, NameField, SmoothField
from ocula.actions.derived.defining import defined, definitions, expanded
from ocula.analysis.derived import units
from ocula.analysis.derived.fields import DerivedField
from ocula.analysis.derived.flows import velocity_of
from ocula.engine.draft import Unclear
from ocula.errors import Refusal
from ocula.language.grammar import Phrase
from ocula.language.scene.clauses import Clause
from ocula.language.scene.derived.terms import FLOW, IT, UNSAID, Wanted
from ocula.language.scene.reading import Reading, only_source
from ocula.state.derived import (
    Call,
    Convert,
    Formula,
    Infix,
    Reduce,
    Smooth,
    call,
    fields_in,
    operands,
    with_fields,
    with_operands,
)
from ocula.state.layers import AXES
from ocula.state.scene import Correction, Scene
from ocula.state.selection import Region

_PARTS = {"magnitude": None, "x": 0, "y": 1, "z": 2}
_OF_ANY_FIELD = ("gradient", "laplacian", "d/dx", "d/dy", "d/dz")
_IN_TIME = ("series", "animate", "throughout", "when", "change", "track")


def read_derived(reading: Reading, clause: Clause, is_asked: bool = False) -> None:
    """Afterwards its phrases hold the fields' own names, and no treatment is left."""
    is_asked |= clause.has("ask", "measure", "histogram", "profile", "describe")
    _join_treatments(clause)
    _read_flow(reading, clause)
    for phrase in clause.all("treatment"):
        reading.require_data()
        for each in _for_each_channel(reading, phrase, is_asked):
            _treat(reading, clause, each, is_asked)
        clause.taken.append(phrase)
    for owner in filter(None, (clause, clause.exception)):
        owner.phrases[:] = [named(reading, one, clause, is_asked) for one in owner.phrases]
    _read_in_context(reading, clause)
    _check_times(reading, clause)
    _read_line(reading, clause)


def named(
    reading: Reading, phrase: Phrase, clause: Clause | None = None, is_asked: bool = True
) -> Phrase:
    """With the names of the fields that it wants, which are defined if they are not yet."""
    for slot, wanted in phrase.slots.items():
        if isinstance(wanted, Wanted):
            given = _define(reading, clause or Clause(), wanted, is_asked)
            given = {slot: given.pop("field")} | (given if slot == "field" else {})
            phrase = replace(phrase, slots=phrase.slots | given)
    return phrase


def undefined(scene: Scene) -> Scene:
    """Without its definitions, which a question may add to and which change no picture."""
    bare = {source: one.but(derived=()) for source, one in scene.corrections.items()}
    return scene.but(corrections={s: one for s, one in bare.items() if one != Correction()})


def _join_treatments(clause: Clause) -> None:
    """In "a slice of the pressure at z = 3, in hPa", the units are the pressure's."""
    homes = [p for p in clause.all("field", "color_by") if "field" in p.slots]
    for phrase in clause.all("treatment") if homes else ():
        if "of" not in phrase.slots and phrase["does"] != "name":
            home = next((p for p in reversed(homes) if p.start < phrase.start), homes[0])
            clause.recast(phrase, "treatment", **phrase.slots, home=home)


def _read_flow(reading: Reading, clause: Clause) -> None:
    """Streamlines of data that has u, v and w are of the vector that they make."""
    if clause.thing.get("kind") in ("streamlines", "glyphs") and reading.scene.data:
        fields = reading.description.fields
        is_lacking = all(field.components == 1 for field in fields) and not clause.has("field")
        if is_lacking and not clause.takes_away and (flow := velocity_of(fields)):
            _derive(reading, reading.scene.chosen.source, flow)


def _for_each_channel(reading: Reading, phrase: Phrase, is_asked: bool) -> list[Phrase]:
    """Of channels that are drawn together, "smooth it" means all."""
    shown = [reading.block_of(layer) for layer in reading.scene.shown]
    own = [one.field for one in shown if one.selection.source == reading.scene.chosen.source]
    names = dict.fromkeys(field.name for field in own if field.role == "channel")
    if is_asked or len(names) < 2 or phrase.get("of", IT) != IT or phrase.get("home"):
        return [phrase]
    return [replace(phrase, slots=phrase.slots | {"of": name}) for name in names]


def _treat(reading: Reading, clause: Clause, phrase: Phrase, is_asked: bool) -> None:
    how = {name: own for name, own in phrase.slots.items() if name not in ("does", "of", "home")}
    home: Phrase | None = phrase.get("home")
    of = phrase.get("of", IT)
    if home:
        of = home["field"].formula if isinstance(home["field"], Wanted) else home["field"]
    source = reading.scene.chosen.source
    field = _derive(reading, source, _whole(reading, _resolved(reading, source, of))[0])
    if phrase["does"] == "name":
        reading.apply(NameField(field=field, name=str(how["name"])))
        return
    if phrase["does"] == "smooth":
        how = _strength(reading, field, how)
    else:
        how = {name: str(own) for name, own in how.items()}
    if is_asked and how.get("method") != "none":
        size = {"size": how.get("size") or (1 if how.get("method") == "gaussian" else 3)}
        term = (
            Convert(of=field, **how)
            if phrase["does"] == "convert"
            else Smooth(of=field, **how | size)
        )
        name = _derive(reading, source, term)
    else:
        kind = ConvertUnits if phrase["does"] == "convert" else SmoothField
        name = _follow(reading, kind(**how, **({} if of == IT else {"field": field})), field)
    if home:
        clause.phrases[clause.phrases.index(home)] = replace(
            home, slots=home.slots | {"field": name}
        )
    elif is_asked or (of != IT and name not in _drawn(reading)):
        clause.put(phrase, "field", field=name)
    if not clause.left and not reading.drawn.layers and clause.does == "show":
        clause.put(phrase, "field", field=name)


def _drawn(reading: Reading) -> set[str]:
    return {one.field for layer in reading.scene.layers for one in (layer.data, layer.coloring)}


def _follow(reading: Reading, action: ConvertUnits | SmoothField, field: str) -> str:
    """The name of the field that the layers went over to."""
    before = reading.scene.but(data=reading.scene.chosen.but(field=field, component=None))
    name = action.apply(before, reading.workspace).state.chosen.field  # type: ignore[attr-defined]
    reading.apply(action)
    return str(name)


def _strength(reading: Reading, field: str, how: dict[str, Any]) -> dict[str, Any]:
    """To smooth what is smooth already is to smooth it more."""
    now = expanded(field, reading.scene, reading.workspace, reading.scene.chosen.source)
    now = now.of if isinstance(now, Convert) else now
    times, factor = how.pop("times", None), how.pop("factor", 1)
    how.setdefault("method", "gaussian")
    if how["method"] == "none" or how.get("size"):
        return how
    if isinstance(now, Smooth) and (times or now.method == how["method"]):
        size = now.size * (times or 2)
        if now.method != "gaussian" and not now.units:
            size = now.size + (2 if size > now.size else -2)
        return {"method": now.method, "size": size, "units": now.units}
    if times and times < 1:
        raise Unclear(f"{field} is not smoothed.")
    return how | {"size": factor if how["method"] == "gaussian" else 3 + 2 * (factor > 1)}


def _define(reading: Reading, clause: Clause, wanted: Wanted, is_asked: bool) -> dict[str, Any]:
    for typed, read in wanted.typos:
        reading.draft.note(f'Read "{typed}" as "{read}".')
    dataset = clause.peek("dataset")
    if dataset is None:
        reading.require_data()
    source = only_source(dataset) if dataset else reading.scene.chosen.source
    formula = _resolved(reading, source, wanted.formula)
    if wanted.name:
        return {"field": _derive(reading, source, formula, wanted.name)}
    component = None
    if isinstance(formula, Convert):
        whole, component = _whole(reading, formula.of)
        formula = formula.but(of=whole)
    if isinstance(formula, Convert | Smooth) and not (is_asked or dataset):
        how = {name: own for name, own in formula if name != "of" and own}
        is_drawn = formula.of in _drawn(reading)
        if is_drawn and isinstance(formula, Convert):
            name = _follow(reading, ConvertUnits(field=str(formula.of), **how), str(formula.of))
        elif is_drawn and not clause.has("thing") and not clause.said("also", "over"):
            name = _follow(reading, SmoothField(field=str(formula.of), **how), str(formula.of))
        else:
            name = _derive(reading, source, formula)
    else:
        name = _derive(reading, source, formula)
    return {"field": name} | ({} if component is None else {"component": component})


def _whole(reading: Reading, formula: Formula) -> tuple[Formula, int | None]:
    """The speed is converted with its vector, so that the layers of that follow."""
    if isinstance(formula, Call) and formula.op in _PARTS and isinstance(formula.args[0], str):
        vectors = [field.name for field in reading.description.fields if field.components > 1]
        if formula.args[0] in vectors:
            return formula.args[0], _PARTS[formula.op]
    return formula, None


def _read_in_context(reading: Reading, clause: Clause) -> None:
    """ "What is the annual mean?" asks for a number."""
    said, data = clause.peek("field"), reading.scene.data
    formula = (
        definitions(reading.scene, data.source).get(said.get("field")) if said and data else None
    )
    if formula and clause.has("ask") and set(clause.kinds) <= {"ask", "field", "extent", "time"}:
        formula = formula.of if isinstance(formula, Convert) else formula
        own = formula.statistic if isinstance(formula, Reduce) else ""
        measures = (own,) if own in ("mean", "min", "max") else ("min", "max", "mean")
        clause.put(clause.left[0], "measure", measures=(measures,))


def _read_line(reading: Reading, clause: Clause) -> None:
    """The mean of a map along one of its axes is a curve."""
    said = clause.peek("field")
    if said is None or clause.kinds != ["field"] or clause.has("dataset") or not reading.scene.data:
        return
    field = next((f for f in reading.description.fields if f.name == said.get("field")), None)
    if isinstance(field, DerivedField) and field.grid and field.grid.shape.count(1) == 2:
        clause.put(said, "profile")
        clause.put(said, "axes", axes=(AXES[field.grid.shape.index(field.samples)],))


def _check_times(reading: Reading, clause: Clause) -> None:
    data = reading.scene.data
    if not (data and clause.has(*_IN_TIME, "time") and definitions(reading.scene, data.source)):
        return
    said = clause.peek("field")
    name = said.get("field", data.field) if said else data.field
    for field in reading.description.fields if not clause.has("dataset") else ():
        if field.name == name and isinstance(field, DerivedField) and field.period:
            origin = fields_in(definitions(reading.scene, data.source)[name])[0]
            raise Unclear(
                f"{name} is of {field.period} as a whole, so it does not change over time; name a "
                f"field that does, such as {origin}."
            )


def _derive(reading: Reading, source: str, formula: Formula, name: str | None = None) -> str:
    after, own = defined(reading.scene, reading.workspace, source, formula, name)
    if after != reading.scene:
        is_here = reading.scene.data and reading.scene.data.source == source
        given: dict[str, Any] = ({} if is_here else {"source": source}) | (
            {"name": name} if name else {}
        )
        reading.apply(DeriveField(formula=formula, **given))
    return own


def _resolved(reading: Reading, source: str, formula: Formula) -> Formula:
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
    while isinstance(inner, Convert) or (isinstance(inner, Call) and inner.op in (*_PARTS, "-")):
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
            part = term.args[0] if term.op in _PARTS else term
            return part.args[0] if isinstance(part, Call) and part.op in _OF_ANY_FIELD else term
        return term.of if isinstance(term, Smooth) and isinstance(inner, Smooth) else term

    known = expanded(it, reading.scene, reading.workspace, source)
    return it if stripped(known) == known else stripped(known)
