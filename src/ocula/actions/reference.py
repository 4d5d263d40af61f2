"""An action's parameters as their definitions declare them, for people and for models."""

import ast
import inspect
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Annotated, Any

from pydantic import WithJsonSchema

from ocula.actions.base import Action

_A_COLUMN = {"type": "string", "format": "column"}
Column = Annotated[str, WithJsonSchema(_A_COLUMN)]
"""The type of a plugin's parameter that names a column."""


@dataclass(frozen=True)
class Parameter:
    name: str
    annotation: str
    note: str
    """The text under it."""


@cache
def own_parameters(definition: type[Action]) -> tuple[Parameter, ...]:
    """Those that this class declares, without those of its bases."""
    declared = ast.parse(inspect.getsource(definition)).body[0]
    assert isinstance(declared, ast.ClassDef)
    found = []
    for node, after in pairwise([*declared.body, None]):
        if isinstance(node, ast.AnnAssign) and ast.unparse(node.target) in definition.model_fields:
            note = ast.literal_eval(after.value) if isinstance(after, ast.Expr) else ""
            name, annotation = ast.unparse(node.target), ast.unparse(node.annotation)
            found.append(Parameter(name, annotation, " ".join(note.split())))
    return tuple(found)


def groups(definition: type[Action]) -> list[type[Action]]:
    """The bases from which it has further parameters."""
    bases = (base for base in definition.__mro__[1:] if issubclass(base, Action))
    return [base for base in bases if own_parameters(base)]


def is_column(schema: dict[str, Any]) -> bool:
    return any(one.get("format") == "column" for one in schema.get("anyOf", [schema]))


def summary(definition: type[Action]) -> str:
    return " ".join((definition.__doc__ or "").split())
