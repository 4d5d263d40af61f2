"""Before a clause is carried out, the fields that it speaks of are defined."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from ocula.actions.derived import ConvertUnits, DeriveField, NameField, SmoothField
from ocula.actions.derived.defining import defined, definitions, expanded
from ocula.actions.scene import OpenDataset
from ocula.analysis.derived.fields import DerivedField
from ocula.analysis.derived.flows import velocity_of
from ocula.engine.draft import Unclear
from ocula.language.grammar import Phrase
from ocula.language.scene.clauses import Clause
from ocula.language.scene.derived.resolving import PARTS, resolved
from ocula.language.scene.derived.terms import IT, UNSAID, Wanted
from ocula.language.scene.reading import Reading, ids, only_source
from ocula.state.derived import (
    Call,
    Convert,
    Formula,
    Reduce,
    Smooth,
    call,
    fields_in,
    operands,
)
from ocula.state.layers import AXES
from ocula.state.scene import Correction, Scene

_TERMS: dict[str, Callable[..., Formula]] = {
    "average": partial(Reduce, statistic="mean"),
    "convert": Convert,
    "smooth": Smooth,
}
_IN_TIME = ("series", "animate", "throughout", "when", "change", "track")


def read_derived(reading: Reading, clause: Clause, is_asked: bool = False) -> None:
    """Afterwards its phrases hold the fields' own names, and no treatment is left."""
    is_asked |= clause.has("ask", "measure", "histogram", "profile", "describe")
    _read_flow(reading, clause)
    _read_subject(clause)
    _read_two_times(clause)
    for phrase in clause.all("treatment"):
        _open(reading, clause)
        for each in [phrase] if is_asked else _for_each_channel(reading, clause, phrase):
            _treat(reading, clause, each, is_asked)
        clause.taken.append(phrase)
    for owner in filter(None, (clause, clause.exception)):
        owner.phrases[:] = [named(reading, one, clause, is_asked) for one in owner.phrases]
    _read_half(reading, clause)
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


def _open(reading: Reading, clause: Clause) -> None:
    """Units and smoothing are those of the data that is open."""
    dataset = clause.peek("dataset")
    if dataset and reading.scene.data is None:
        reading.apply(OpenDataset(source=only_source(dataset)))
    reading.require_data()
    if dataset and only_source(dataset) != reading.scene.chosen.source:
        raise Unclear(f'Open {dataset.text} first, and then say "smooth it" or "in Celsius".')


def _home_of(treatment: Phrase, clause: Clause) -> Phrase | None:
    """In "a slice of the pressure at z = 3, in hPa", the units are the pressure's."""
    homes = [p for p in clause.all("field", "color_by") if "field" in p.slots]
    if not homes or "of" in treatment.slots or treatment["does"] == "name":
        return None
    return next((p for p in reversed(homes) if p.start < treatment.start), homes[0])


def _read_flow(reading: Reading, clause: Clause) -> None:
    """Streamlines of data that has u, v and w are of the vector that they make."""
    if clause.thing.get("kind") in ("streamlines", "glyphs") and reading.scene.data:
        fields = reading.description.fields
        is_lacking = all(field.components == 1 for field in fields) and not clause.has("field")
        if is_lacking and not clause.takes_away and (flow := velocity_of(fields)):
            _derive(reading, reading.scene.chosen.source, flow)


def _read_subject(clause: Clause) -> None:
    """In "how strong does the vorticity get?", the field is among the measure's words."""
    for measure in clause.all("measure") if not clause.said("field") else ():
        if own := {name: measure[name] for name in ("field", "component") if name in measure.slots}:
            clause.put(measure, "field", **own)


def _read_two_times(clause: Clause) -> None:
    """ "The mean in January and July" is of each, and not of the months between."""
    said = clause.peek("between")
    is_pair = said and re.fullmatch(r"(?i)(?!between)[^,]* (and|vs\.?|versus) .*", said.text)
    if said and is_pair and clause.has("measure") and not clause.has(*_IN_TIME):
        clause.put(said, "change")


def _read_half(reading: Reading, clause: Clause) -> None:
    """Half the maximum is the maximum of half the field."""
    if not (half := clause.take("half")):
        return
    data = reading.block(reading.data(Clause(clause.take_all("field")))).selection
    name = _derive(reading, data.source, call("/", data.field, 2))
    clause.put(half, "field", field=name, component=data.component)


def _for_each_channel(reading: Reading, clause: Clause, phrase: Phrase) -> list[Phrase]:
    """Of channels that are drawn together, "smooth it" means all."""
    shown = [reading.block_of(layer) for layer in reading.scene.shown]
    own = [one.field for one in shown if one.selection.source == reading.scene.chosen.source]
    names = dict.fromkeys(field.name for field in own if field.role == "channel")
    if len(names) < 2 or phrase.get("of", IT) != IT or _home_of(phrase, clause):
        return [phrase]
    return [replace(phrase, slots=phrase.slots | {"of": name}) for name in names]


def _treat(reading: Reading, clause: Clause, phrase: Phrase, is_asked: bool) -> None:
    how = {name: own for name, own in phrase.slots.items() if name not in ("does", "of", "kinds")}
    home = _home_of(phrase, clause)
    of = phrase.get("of", IT)
    if layers := [one for one in reading.scene.shown if one.kind in phrase.get("kinds", ())]:
        of = layers[-1].data.field
        how |= {} if is_asked else {"layers": ids(layers)}
    elif home:
        of = home["field"].formula if isinstance(home["field"], Wanted) else home["field"]
    source = reading.scene.chosen.source
    if phrase["does"] == "average" and of == IT:
        # After the summer's mean, the winter's is not of that.
        of = operands(resolved(reading, source, _TERMS["average"](of=UNSAID, **how)))[0]
    field = _derive(reading, source, _whole(reading, resolved(reading, source, of))[0])
    if phrase["does"] == "name":
        reading.apply(NameField(field=field, name=str(how["name"])))
        return
    if phrase["does"] == "smooth":
        how = _strength(reading, field, how)
    if phrase["does"] == "average" or (is_asked and how.get("method") != "none"):
        name = _derive(reading, source, _TERMS[phrase["does"]](of=field, **how))
    else:
        kind = ConvertUnits if phrase["does"] == "convert" else SmoothField
        name = _follow(reading, kind(**how, **({} if of == IT else {"field": field})), field)
    is_unseen = name not in _drawn(reading) and (of != IT or phrase["does"] == "average")
    if home:
        clause.phrases[clause.phrases.index(home)] = replace(
            home, slots=home.slots | {"field": name}
        )
    elif is_asked or is_unseen:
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
        return {"axes": now.axes} | how | {"method": now.method, "size": size, "units": now.units}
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
    formula = resolved(reading, source, wanted.formula)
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
    if isinstance(formula, Call) and formula.op in PARTS and isinstance(formula.args[0], str):
        vectors = [field.name for field in reading.description.fields if field.components > 1]
        if formula.args[0] in vectors:
            return formula.args[0], PARTS[formula.op]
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
        if own == "anomaly" and clause.all("ask")[0].text.lower().startswith("how d"):
            # "How does June depart from the mean?" is answered by its picture.
            clause.take_all("ask")
            clause.do("show")
            return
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
