"""The actions that a model is offered now, as a short list and as a JSON schema."""

import json
import math
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from ocula import actions
from ocula.actions.base import Action
from ocula.actions.reference import groups, own_parameters, summary
from ocula.agents.words import stems
from ocula.analysis.workspace import Workspace
from ocula.models.team import tokens_in

Schema = dict[str, Any]

_NOT_FOR_PLANS = ("add_module", "plot_script", "answer", "ask_documents", "read_data")
"""Code goes through its own checks, an answer is a kind of plan, passages are in the prompt, and
reads are the planner's."""
_INTERNAL = (
    "stand_in",
    "found",
)
_STAPLES = (
    "set_style",
    "add_isosurface",
    "set_view",
    "get_statistics",
    "filter_rows",
    "map_column",
)
_KEPT = ("type", "enum", "const", "minItems", "maxItems", "required")
_FORMULA = (
    'A formula is {"column": NAME}, {"value": V} or {"op": OP, "args": [formulas]}. OP: + - * / ^ '
    "== != < <= > >= and or not in is_missing contains starts_with abs sqrt log log2 log10 negate "
    "zscore rank mean median sum min max sd quantile row_mean if_else."
)


@dataclass(frozen=True)
class Menu:
    described: list[type[Action]]
    named: list[type[Action]]
    """Those for which there is room only for a name."""

    def find(self, name: str) -> type[Action] | None:
        return next((one for one in (*self.described, *self.named) if one.action == name), None)

    @property
    def text(self) -> str:
        shared = dict.fromkeys(base for one in self.described for base in _shared(one))
        lines = [*map(_entry, self.described)]
        lines += [f"{base.__name__}: {'; '.join(_parameters(base, base))}" for base in shared]
        lines += [_FORMULA] * any("formula" in line for line in lines)
        return "\n".join(lines)

    @property
    def names(self) -> str:
        """The same from one request to the next, so that a server can keep it in its cache."""
        everyone = ", ".join(sorted(one.action for one in (*self.described, *self.named)))
        more = (
            "Guess the parameters of one that is not described; if wrong, you will be shown them."
        )
        return f"All the actions: {everyone}. {more}" if self.named else ""

    @property
    def schema(self) -> Schema:
        """Of one step."""
        choices = [_step({"const": one.action}, schema_of(one)) for one in self.described]
        if self.named:
            names = {"enum": [one.action for one in self.named]}
            choices.append(_step(names, {"additionalProperties": True}))
        return {"anyOf": choices}


def menu_for(
    state: Any, workspace: Workspace, asked: set[str], favoured: Collection[str], tokens: int
) -> Menu:
    """Those that best fit the stems `asked` are described, as far as `tokens` go."""
    offered = [
        one
        for one in actions._for(state)
        if one.action not in _NOT_FOR_PLANS and one.is_offered(state, workspace)
    ]
    spread = Counter(word for one in offered for word in vocabulary(one))

    def fit(one: type[Action]) -> float:
        weights = vocabulary(one)
        rarity = (weights[w] * math.log(len(offered) / spread[w]) for w in asked & weights.keys())
        return sum(rarity) + 100 * (one.action in favoured) + 3 * (one.action in _STAPLES)

    ranked = sorted(offered, key=fit, reverse=True)
    menus = (Menu(ranked[:count], ranked[count:]) for count in range(len(ranked), 0, -1))
    return next((m for m in menus if tokens_in(m.text) <= tokens), Menu(ranked[:1], ranked[1:]))


@cache
def vocabulary(definition: type[Action]) -> dict[str, float]:
    """The words that speak for an action, each with its weight."""
    properties = schema_of(definition)["properties"]
    choices = " ".join(_kind(schema) for schema in properties.values())
    weights = dict.fromkeys(stems(f"{' '.join(properties)} {choices}"), 0.5)
    weights |= dict.fromkeys(stems(" ".join([summary(definition), *definition.examples])), 1)
    return weights | dict.fromkeys(stems(" ".join([definition.action, *definition.words])), 2)


def parameters_of(definition: type[Action]) -> set[str]:
    """Those that a model may give. One that is hidden from the schema is only for the journal."""
    return set(schema_of(definition)["properties"])


def _shared(definition: type[Action]) -> list[type[Action]]:
    return [base for base in groups(definition) if len(own_parameters(base)) > 3]


@cache
def _entry(definition: type[Action]) -> str:
    shared = _shared(definition)
    owners = [one for one in (definition, *groups(definition)) if one not in shared]
    own = [text for owner in owners for text in _parameters(owner, definition)]
    more = [f"and those of {' and '.join(base.__name__ for base in shared)}"] * bool(shared)
    return f"{definition.action}({'; '.join(own + more)}) {summary(definition)}"


def _parameters(owner: type[Action], definition: type[Action]) -> Iterator[str]:
    schema = schema_of(definition)
    for one in own_parameters(owner):
        if one.name in schema["properties"]:
            kind = _kind(schema["properties"][one.name])
            kind = "colour" if one.annotation.startswith("Color") else kind
            kind = "0..1" if one.annotation.startswith("Opacity") else kind
            needed = "*" * (one.name in schema.get("required", ()))
            yield f"{one.name}{needed}: {kind}" + f" ({one.note.rstrip('.')})" * bool(one.note)


def _kind(schema: Schema) -> str:
    if "enum" in schema or "const" in schema:
        return "|".join(map(str, schema.get("enum") or [schema["const"]]))
    if "anyOf" in schema:
        return "|".join(dict.fromkeys(map(_kind, schema["anyOf"])))
    if schema.get("type") == "array":
        count = schema.get("minItems") == schema.get("maxItems") and schema.get("maxItems")
        return f"[{', '.join([_kind(schema['items'])] * (count or 1))}]"
    if inner := schema.get("properties"):
        return "{" + ", ".join(f"{name}: {_kind(own)}" for name, own in inner.items()) + "}"
    if isinstance(values := schema.get("additionalProperties"), dict):
        return f"{{name: {_kind(values)}}}"
    kinds = {"string": "text", "integer": "int", "boolean": "bool", "object": "formula"}
    return kinds.get(schema.get("type", ""), str(schema.get("type", "")))


@cache
def schema_of(definition: type[Action]) -> Schema:
    whole = definition.model_json_schema()
    schema = _plain(whole, whole.get("$defs", {}))
    own = {name: one for name, one in schema["properties"].items() if name not in _INTERNAL}
    # A grammar keeps to the order, and what is particular to an action comes to mind first.
    first = [one.name for one in own_parameters(definition) if one.name in own]
    return schema | {"properties": dict.fromkeys(first) | own}


def _plain(schema: Schema, definitions: Schema) -> Schema:
    """Without references, tuples, null or prose: the part of JSON Schema that servers share.
    What this lets through, the action's own validation refuses."""
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        is_formula = name in ("Call", "Column", "Value")
        formula = {"type": "object", "additionalProperties": True}
        return formula if is_formula else _plain(definitions[name], definitions)
    if "oneOf" in schema and {"$ref": "#/$defs/Call"} in schema["oneOf"]:
        return _plain({"$ref": "Call"}, definitions)
    if "anyOf" in schema:
        choices = [_plain(one, definitions) for one in schema["anyOf"] if one.get("type") != "null"]
        choices = list({json.dumps(one): one for one in choices}.values())
        return choices[0] if len(choices) == 1 else {"anyOf": choices}
    plain = {key: schema[key] for key in _KEPT if key in schema}
    if "maxItems" in plain and plain["maxItems"] != plain.get("minItems"):
        del plain["maxItems"]
    if items := schema.get("items") or schema.get("prefixItems", [None])[0]:
        plain["items"] = _plain(items, definitions)
    if "properties" in schema:
        own = {name: _plain(one, definitions) for name, one in schema["properties"].items()}
        plain |= {"properties": own, "additionalProperties": False}
    elif isinstance(values := schema.get("additionalProperties"), dict):
        plain["additionalProperties"] = _plain(values, definitions)
    return plain


def _step(name: Schema, schema: Schema) -> Schema:
    properties = {"for": {"type": "string"}, "action": name} | schema.get("properties", {})
    required = ["for", "action", *schema.get("required", ())]
    return schema | {"type": "object", "properties": properties, "required": required}
