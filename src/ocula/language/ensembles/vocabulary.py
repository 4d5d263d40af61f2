"""An ensemble's own words: its fields, parameters, settings and the names of its runs."""

import calendar
import re
from collections import Counter

from ocula.analysis.coloring import colormap_names
from ocula.analysis.ensembles.parameters import RUN_NUMBER, counted_thing
from ocula.analysis.ensembles.reading import is_unnamed
from ocula.analysis.ensembles.runs import Run, Runs, aliases
from ocula.language.ensembles.phrases import ensemble_grammar
from ocula.language.lexicon import Lexicon
from ocula.language.scene.vocabulary import _ANY_QUANTITY, _field_names
from ocula.language.tokens import words_of
from ocula.state.scene import Scene

_PARAMETERS = (
    "re|reynolds|reynolds number", "ma|mach|mach number", "ra|rayleigh|rayleigh number",
    "pr|prandtl|prandtl number", "visc|viscosity|nu|mu|kinematic viscosity", "temp|temperature",
    "aoa|angle of attack|alpha", "res|resolution", "dt|time step size", "vel|velocity",
    "amp|amplitude", "freq|frequency", "diff|diffusivity", "conc|concentration", "time|t",
)  # fmt: skip
"""What file names have, and what people say."""
_USUAL_FIELDS = ("intensity", "speed", "velocity", "temperature", "pressure", "salt concentration")
_COLORMAPS = r"viridis|magma|inferno|plasma|cividis|turbo|jet|coolwarm|rdbu|gr[ae]y|seismic|hot"


def field_words(runs: Runs, scene: Scene, request: str = "") -> dict[str, str]:
    """Each field's name, by what it may be called."""
    fields = [*runs.fields.values()]
    words = {word: field.name for word, field in _field_names(fields, request, scene).items()}
    if len(fields) == 1 and is_unnamed(fields[0].name):
        # A field with no name of its own is whatever its owner says that it is.
        words |= dict.fromkeys([*_ANY_QUANTITY, *_USUAL_FIELDS, fields[0].name], fields[0].name)
    return words


def names_in(request: str, runs: Runs, scene: Scene) -> Lexicon:
    lexicon, said = Lexicon(), request.casefold()
    words = field_words(runs, scene, request)
    # A parameter named as a field is, such as an inlet's temperature, needs no statistic.
    _add_parameters(lexicon, runs, said)
    lexicon.add_names("field", {word: {"field": name} for word, name in words.items()})
    for field in runs.fields.values():
        lexicon.add("unit", field.units, {"unit": field.units})
        for word in (word for word, name in words.items() if name == field.name):
            for component, axis in enumerate("xyz" * (field.components == 3)):
                forms = f"{axis} {word}|{word} {axis}|{word}_{axis}|{axis} component of {word}"
                forms += f"|{axis} component of the {word}"
                slots = {"field": field.name, "component": component}
                lexicon.update("field", dict.fromkeys(forms.split("|"), slots))
    for name in re.findall(rf"\b(?:{_COLORMAPS})(?:_r)?\b", said):
        lexicon.add("colormap", name, colormap_names().get(name, name))
    if (
        not runs.series
        and (noun := counted_thing(runs.by_name))
        and noun.casefold() not in map(str.casefold, words)
    ):
        lexicon.add("noun", noun, {"over": "runs", "is_one": True})
        lexicon.add("noun", f"{noun}s", {"over": "runs", "is_one": False})
    _add_runs(lexicon, runs, said)
    return lexicon


def _add_parameters(lexicon: Lexicon, runs: Runs, said: str) -> None:
    grammar, columns = ensemble_grammar(), runs.parameters.columns
    known = {name: name for name in columns if name != "step" and name.casefold() not in ("a", "i")}
    lexicon.add_names("parameter", known)
    for group in (group.split("|") for group in _PARAMETERS):
        for name in (name for name in known if name.casefold().replace("_", " ") in group):
            lexicon.update("parameter", dict.fromkeys(group, name))
    if runs.series:
        lexicon.update("parameter", {"date": "time", "step number": "step", "step index": "step"})
    elif len(varied := runs.parameters.varied) == 1 and not runs.samples[0].times[1:]:
        # Files that differ in one number alone are often the steps of one run.
        lexicon.update("parameter", {"time": varied[0]} if "time" in said else {})
    for name in known.keys() - {"time", RUN_NUMBER}:
        for value in {*columns[name].values()}:
            word = value if isinstance(value, str) else f"{name}{value:g}"
            is_own = isinstance(value, float) or not {*words_of(word)} <= grammar.words
            is_own |= name.casefold() in said or bool(
                re.search(rf"{re.escape(word)} (run|case|sim)", said)
            )
            if is_own and word.casefold() in said:
                lexicon.add("setting", word, {"parameter": name, "value": value})


def _add_runs(lexicon: Lexicon, runs: Runs, said: str) -> None:
    """Only names that the request has, since there may be thousands."""
    spoken = [(name, run) for run in runs.members for name in _names(run, runs)]
    spoken = [(name, run) for name, run in spoken if name.casefold() in said]
    counts = Counter(name for name, _ in spoken)
    for name, run in spoken:
        is_own = not (name.isdigit() or {*words_of(name)} <= ensemble_grammar().words)
        if is_own and counts[name] == 1 and not name.startswith("step "):
            lexicon.add("name", name, run.name)
    for run in runs.members if runs.series else ():
        if isinstance(date := runs.parameters.of(run.name, "time"), str):
            lexicon.update("date", {form: part for form, part in _dates(date) if form in said})


def _names(run: Run, runs: Runs) -> set[str]:
    if not run.has_own_file:
        return {run.name, *(form for form, part in _dates(run.name) if len(part) > 4)}
    return aliases(run)


def _dates(label: str) -> list[tuple[str, str]]:
    """The ways to say a date's year, month and day, each with that start of the date."""
    if not re.match(r"\d{4}-(0\d|1[0-2])-\d\d", label):
        return []
    year, month = label[:4], calendar.month_name[int(label[5:7])].lower()
    in_words = [(f"{name} {year}", label[:7]) for name in (month, month[:3])]
    return [*((label[:end], label[:end]) for end in (4, 7, 10)), *in_words]
