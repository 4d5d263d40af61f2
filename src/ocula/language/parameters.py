"""Requests that only give a generated layer's or plot's parameters new values."""

import re
from typing import Any

from ocula.actions.generated import SetParameters, programs_of
from ocula.state.program import Constant, Parameters, Program

_CLAUSE = re.compile(
    r"(?:please |now |then )*(?:(?:set|change|modify|make|update|put|move|use|try) )?"
    r"(?:the |its |an? )?(?P<name>[\w ]+?) ?(?: to | at | of |=| (?=[-\d.]))"
    r" ?(?P<value>[-+\w.#]+)(?: please)?",
    re.IGNORECASE,
)
_SWITCHES = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}


def parameter_change(request: str, state: Any) -> SetParameters | None:
    clauses = [_CLAUSE.fullmatch(c) for c in re.split(r",? and |, ", request.strip().rstrip("."))]
    for program in programs_of(state) if all(clauses) else ():
        values: Parameters = {}
        for clause in filter(None, clauses):
            name = _named(clause["name"], program)
            value = name and _value(clause["value"], program.parameters[name])
            if name and value is not None:
                values[name] = value
        if len(values) == len(clauses):
            return SetParameters(values=values)
    return None


def _named(words: str, program: Program) -> str | None:
    def plain(name: str) -> str:
        return re.sub(r"[\W_]", "", name.lower()).replace("colour", "color").removesuffix("s")

    return next((name for name in program.parameters if plain(name) == plain(words)), None)


def _value(text: str, old: object) -> Constant | None:
    if isinstance(old, bool):
        return _SWITCHES.get(text.lower())
    if isinstance(old, str):
        return text
    if isinstance(old, tuple) or not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d\d?)?", text):
        return None
    return int(text) if text.lstrip("+-").isdigit() else float(text)
