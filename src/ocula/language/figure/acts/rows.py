"""Choosing, transforming and summarising rows."""

import re
from collections.abc import Iterator

from ocula.actions import figure as actions
from ocula.actions.base import Action
from ocula.engine.draft import Unclear
from ocula.language.figure.frames import Frame
from ocula.language.figure.items import ROWS, Item, has
from ocula.language.figure.phrases.conditions import between, joined, within
from ocula.language.figure.significance import rows_of_class
from ocula.language.figure.table import Table
from ocula.state.figure import Column, Expression, call, col
from ocula.state.figure.expressions import all_of, columns_in
from ocula.state.figure.steps import Filter


def condition(item: Item, table: Table, last: Expression | None = None) -> Expression | None:
    """The rows that one item picks out. A bare "over 50" is about what `last` was."""
    if item.kind == "condition":
        return _none_of(item, table) or table.untied(item.value)
    if item.kind == "levels":
        return table.rows_in(item.value)
    if item.kind == "class":
        return rows_of_class(table, item.value)
    if item.kind == "fold" and (effect := table.usual("effect")):
        return call(">", call("abs", col(effect)), item.value)
    if item.kind == "search":
        op, column, text = item.value
        name = table.data.identifier
        return call(op, column or col(str(name)), text) if column or name else None
    if item.kind == "missing":
        names = [name for name in table.on_show if name in table.data] or table.data.named()
        return call("or", *(call("is_missing", col(name)) for name in names))
    if item.kind == "column" and isinstance(item.value, Column):
        yes = table.yes_of(item.value.column)
        return None if yes is None else call("in", item.value, yes)
    if item.kind in ("bound", "range"):
        numbers = [name for name in (columns_in(last) if last else ()) if table.is_measure(name)]
        name = next(iter(numbers), None)
        return (
            (within if item.kind == "bound" else between)(col(name), item.value) if name else None
        )
    return None


def _none_of(item: Item, table: Table) -> Expression | None:
    """ "Patients with no nodes" have zero, where nodes are counted and never missing."""
    name = columns_in(item.value)[0]
    lacking = getattr(item.value, "op", None) == "is_missing" and re.search(
        r"\b(no|without)\b", item.said
    )
    counts = name in table.data and table.is_number(name) and (table.data[name] % 1 == 0).all()
    return call("==", col(name), 0) if lacking and counts else None


def rows_of(items: list[Item], table: Table) -> Expression | None:
    """The rows that these items pick out together. Each one that counts is marked as used."""
    tests: dict[bool, list[Expression]] = {False: [], True: []}
    ops: dict[bool, list[str]] = {False: [], True: []}
    last = None
    tested = (name for one in items if one.kind == "condition" for name in columns_in(one.value))
    own_cutoff = any(map(table.is_p, tested))
    for item in items:
        if own_cutoff and item.means("class", ("significant",)):
            item.used = True
            continue
        if own_cutoff and item.means("class", ("Up",), ("Down",)) and table.effect:
            test: Expression | None = call(">" if "Up" in item.value else "<", col(table.effect), 0)
        else:
            test = condition(item, table, last)
        if test is not None:
            own = tests[item.negated]
            ops[item.negated] += (
                ["or" if _is_another(item, test, own[-1]) else "and"] if own else []
            )
            own.append(test)
            item.used, last = True, test
    kept, dropped = (
        joined(tuple(tests[side]), tuple(ops[side])) if tests[side] else None
        for side in (False, True)
    )
    found = [one for one in (kept, dropped and call("not", dropped)) if one is not None]
    return all_of(*found) if found else None


def _is_another(item: Item, test: Expression, last: Expression) -> bool:
    """Whether these are further rows, rather than a further condition on the last ones."""
    same_column = item.kind == "levels" and columns_in(last) == columns_in(test)
    listed = item.gap in (",", "and") and item.link in ("", "with") and item.kind != "bound"
    return item.gap == "or" or same_column or (item.negated and listed)


def filters(items: list[Item], table: Table) -> Iterator[Action]:
    """Rows that an earlier filter took away are asked for in place of the rest, or beside them."""
    if (where := rows_of(items, table)) is None:
        return
    names = columns_in(where)
    instead = any("instead" in one.text for one in table.all_items)
    earlier = [
        step.keep
        for step in table.figure.intent.steps
        if isinstance(step, Filter) and columns_in(step.keep) == names
    ]
    gone = any(
        one.kind == "levels" and not one.negated and not table.has_all(one.value) for one in items
    )
    if earlier and (instead or gone or not table.data.count(where)):
        if items[0].mood == "add" or table.says("too", "also", "back", "as well"):
            where = call("or", all_of(*earlier), where)
        yield actions.ClearSteps(column=names[0])
        if table.data.count(where) == len(table.data):
            return
    yield actions.FilterRows(where=where)


def keep(frame: Frame, table: Table) -> Iterator[Action]:
    items = frame.find(*ROWS, "range", "column")
    if any(one.means("role", "color") and one.link == "in" for one in table.items):
        raise Unclear("Name a colour for those rows, or say “highlight”.")
    if frame.negated:
        if not has(items, *ROWS):
            yield from unfilter(frame, table)
            return
        for item in items:
            item.negated = True
    for item in items:
        # "Drop the rows that are over 50 and female" denies the two together.
        before = items[: items.index(item)][-1:]
        item.negated |= (
            bool(before) and before[0].negated and before[0].clause == item.clause and not item.only
        )
    yield from filters(items, table)
    if any(item.used for item in items):
        return
    if frame.items or not has(table.items, "top", *ROWS):
        if frame.has("noun") and has(table.items, "top", *ROWS):
            return
        raise Unclear("Say which rows to keep, as in “only rows with age over 50”.")


def unfilter(frame: Frame, table: Table) -> Iterator[Action]:
    columns = [one for one in frame.find("column") if isinstance(one.value, Column)]
    for item in columns:
        item.used = True
        yield actions.ClearSteps(column=item.value.column)
    if not columns:
        yield actions.ClearSteps()


def transform(frame: Frame, table: Table) -> Iterator[Action]:
    op, offset = frame.value
    if frame.negated:
        raise Unclear("A transformation is taken back with “undo”.")
    columns = tuple(table.name_of(one.value) for one in frame.take_all("column"))
    if not columns and table.kind == "scatter":
        columns = tuple(name for axis in "xy" if table.is_number(name := table.shown(axis) or ""))
    if len(columns) == 1 and columns[0] in table.ties and table.kind:
        columns = ()
    function = {"any": "log10", "-any": "neg_log10", "-log10": "neg_log10"}.get(op, op)
    offset = frame.take("offset", offset)
    yield actions.TransformColumn(function=function, columns=columns, offset=offset)


def summarize(frame: Frame, table: Table) -> Iterator[Action]:
    columns = [one for one in frame.find("column", "noun") if one.value]
    names = [
        (one.value if one.kind == "noun" else table.name_of(one.value), one) for one in columns
    ]
    by = tuple(name for name, item in names if item.link in ("by", "each"))
    values = tuple(name for name, item in names if name not in by and item.kind == "column")
    frame.take_all("column", "noun")
    yield actions.SummarizeRows(by=by, columns=values, statistic=frame.take("statistic", "mean"))
