"""Conditions that are the cut-offs of a volcano, MA or Manhattan plot, rather than filters."""

import math
from collections.abc import Iterator
from typing import Any

from ocula.actions import figure as actions
from ocula.actions.base import Action
from ocula.engine.draft import Unclear
from ocula.language.figure.items import Item
from ocula.language.figure.table import Table
from ocula.state.figure import Call, Expression, Value
from ocula.state.figure.expressions import columns_in


def comparisons(condition: Expression) -> Iterator[tuple[str, Expression, Any]]:
    """Each operator, what it measures and the value, wherever they stand in a condition."""
    if isinstance(condition, Call) and condition.op in ("and", "or"):
        for arg in condition.args:
            yield from comparisons(arg)
    elif isinstance(condition, Call):
        values = [arg.value if isinstance(arg, Value) else None for arg in condition.args[1:]]
        for value in values or [None]:
            yield condition.op, condition.args[0], value


def cutoffs(condition: Expression, table: Table) -> dict[str, Any] | None:
    """The parameters of `SetThresholds`, if the condition says nothing else."""
    found: dict[str, Any] = {}
    effect = getattr(table.figure.intent.recipe, "effect", None) or table.usual("effect")
    for op, measure, value in comparisons(condition):
        name, outer = columns_in(measure)[0], getattr(measure, "op", None)
        if not isinstance(value, int | float) or len(columns_in(measure)) > 1:
            return None
        if table.is_p(name) and outer == "negate" and abs(value) < 300:
            own = {"p": 10.0**-value, "p_column": name}
        elif table.is_p(name) and outer is None and op in ("<", "<=", "=="):
            own = {"p": value, "p_column": name}
        elif name == effect and outer in (None, "abs"):
            own = {"effect": abs(value)}
        else:
            return None
        if any(found.get(key, own[key]) != own[key] for key in own):
            return None
        found |= own
    return found


def thresholds_in(item: Item, table: Table) -> dict[str, Any] | None:
    return {"effect": item.value} if item.kind == "fold" else cutoffs(item.value, table)


def set_thresholds(items: list[Item], table: Table) -> Iterator[Action]:
    found: dict[str, Any] = {}
    for item in items:
        own = thresholds_in(item, table) or {}
        if "effect" in own and not math.isclose(found.get("effect", own["effect"]), own["effect"]):
            raise Unclear("The fold-change threshold is the same for up and down; give one.")
        found, item.used = found | own, bool(own)
    recipe = table.figure.intent.recipe
    if found.get("p_column") == getattr(recipe, "p", None):
        found.pop("p_column", None)
    if found:
        yield actions.SetThresholds(**found)
