"""Choosing, ranking, ordering and transforming rows."""

from collections.abc import Iterator
from typing import Any

from ocula.actions import figure as actions
from ocula.actions.base import Action
from ocula.engine.draft import Unclear
from ocula.language.figure.cues import Ranking
from ocula.language.figure.frames import Frame
from ocula.language.figure.items import ROWS, Item, has
from ocula.language.figure.kinds import THRESHOLDED
from ocula.language.figure.phrases.formulas import joined, within
from ocula.language.figure.table import Table
from ocula.state.figure import Column, Expression, call, col
from ocula.state.figure.expressions import all_of, columns_in
from ocula.state.figure.steps import Filter


def condition(item: Item, table: Table, last: Expression | None = None) -> Expression | None:
    """The rows that one item picks out. A bare "over 50" is about what `last` was."""
    if item.kind == "condition":
        return table.untied(item.value)
    if item.kind == "levels":
        return table.rows_in(item.value)
    if item.kind == "class":
        return table.rows_of_class(item.value)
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
        bounds = (
            item.value
            if item.kind == "bound"
            else ((">=", min(item.value)), ("<=", max(item.value)))
        )
        return within(col(name), bounds) if name else None
    return None


def rows_of(items: list[Item], table: Table) -> Expression | None:
    """The rows that these items pick out together. Each one that counts is marked as used."""
    tests: dict[bool, list[Expression]] = {False: [], True: []}
    ops: dict[bool, list[str]] = {False: [], True: []}
    last = None
    spelt_out = any(
        one.kind == "condition" and any(map(table.is_p, columns_in(one.value))) for one in items
    )
    for item in items:
        if item.kind == "class" and item.value == ("significant",) and spelt_out:
            item.used = True
        elif (
            item.kind == "class"
            and spelt_out
            and item.value in (("Up",), ("Down",))
            and not item.negated
            and (effect := table.usual("effect"))
        ):
            ops[False] += ["and"] * bool(tests[False])
            tests[False].append(call(">" if item.value == ("Up",) else "<", col(effect), 0))
            item.used = True
        elif (test := condition(item, table, last)) is not None:
            own = tests[item.negated]
            same = bool(own) and item.kind == "levels" and columns_in(own[-1]) == columns_in(test)
            apart = (
                item.gap == "or"
                or same
                or (
                    item.negated
                    and item.gap in (",", "and")
                    and item.link in ("", "with")
                    and item.kind != "bound"
                )
            )
            ops[item.negated] += ["or" if apart else "and"] * bool(own)
            own.append(test)
            item.used, last = True, test
    kept, dropped = (
        joined(tuple(tests[side]), tuple(ops[side])) if tests[side] else None
        for side in (False, True)
    )
    found = [one for one in (kept, dropped and call("not", dropped)) if one is not None]
    return all_of(*found) if found else None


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
        if items[0].mood == "add" or any(
            one.said in ("too", "also", "back", "as well") for one in table.all_items
        ):
            where = call("or", all_of(*earlier), where)
        yield actions.ClearSteps(column=names[0])
        if table.data.count(where) == len(table.data):
            return
    yield actions.FilterRows(where=where)


def keep(frame: Frame, table: Table) -> Iterator[Action]:
    items = frame.find(*ROWS, "range", "column")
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


def measure_of(ranking: Ranking, table: Table) -> tuple[Expression | None, bool | None]:
    """What is ranked, and whether its largest values come first."""
    by, largest, effect = ranking.by, ranking.largest, table.usual("effect")
    if by is None and ranking.measure == "significant":
        name = getattr(table.figure.intent.recipe, "p", None) or table.usual("adjusted_p", "p")
        if name is None:
            raise Unclear("No column of p-values says which are the most significant.")
        return col(name), largest is False
    if by is None and (ranking.measure == "common" or ranking.statistic == "count"):
        return call("count"), largest is not False
    if by is None and effect and ranking.classes in (("Up",), ("Down",)):
        return col(effect), ranking.classes == ("Up",)
    if by is not None and ranking.statistic in ("mean", "median", "sum") and ranking.of:
        by = call(ranking.statistic, by)  # type: ignore[arg-type]
    if by == col(effect or "") and ranking.classes == ("Down",) and not isinstance(by, type(None)):
        return by, False
    return by and table.untied(by), largest


def _keep_top(
    item: Item, table: Table, plotted: str | None = None, group: str | None = None
) -> Iterator[Action]:
    ranking: Ranking = item.value
    item.used = True
    if item.negated:
        raise Unclear("The top rows can be kept, but not left out; use a condition.")
    by, largest = measure_of(ranking, table)
    if ranking.measure == "variable" and table.planned not in ("heatmap", "pca"):
        raise Unclear("The most variable rows can be chosen for a heatmap or a PCA.")
    if by is None and plotted:
        by = col(plotted)
    if ranking.classes:
        yield actions.FilterRows(where=table.rows_of_class(ranking.classes))
    within_ = tuple(ranking.within)
    if set(ranking.classes) == {"Up", "Down"} and (effect := table.usual("effect")):
        name = table.data.fresh("direction")
        cases = [{"when": call(">", col(effect), 0), "label": "Up"}]
        yield actions.CategorizeRows(name=name, cases=cases, otherwise="Down")
        within_, by, largest = (
            (*within_, name),
            call("abs", col(effect)) if by in (None, col(effect)) else by,
            largest,
        )
    of = ranking.of or group
    of = (
        of
        if of in table.columns
        and table.columns[str(of)].data.repeats([str(of)])
        and of != table.data.identifier
        else None
    )
    yield actions.KeepTop(count=ranking.count, by=by, largest=largest, within=within_, of=of)


def top_first(given: dict[str, Any], kind: str, table: Table) -> Iterator[Action]:
    """A new plot may be too crowded to draw until its top rows are chosen."""
    for item in table.items:
        if item.kind != "top" or item.used or item.role == "owned":
            continue
        ranking: Ranking = item.value
        usual = (
            ("", "significant")
            if kind == "enrichment"
            else ("variable",)
            if table.usual("adjusted_p", "p")
            else ("", "variable")
        )
        plain = (
            ranking.by is None
            and ranking.largest is not False
            and not ranking.within
            and ranking.measure in usual
        )
        if (
            kind == "enrichment"
            and ranking.by
            and isinstance(ranking.by, Column)
            and table.is_p(ranking.by.column)
        ):
            given["p"], plain = ranking.by.column, not ranking.within
        if kind in ("heatmap", "pca", "enrichment") and plain and not ranking.classes:
            given["top"], item.used = ranking.count, True
        elif kind in ("heatmap", "pca") and not table.is_stacked:
            yield from _keep_top(item, table)
        elif kind in ("bar", "means", "forest") and not (
            given.get("x") in table.data
            and given["x"] != table.data.identifier
            and table.data.repeats([given["x"]])
        ):
            values = given.get("y") or ()
            if (
                kind == "bar"
                and not values
                and not ranking.statistic
                and ranking.measure != "common"
            ):
                names = [
                    name
                    for name in (columns_in(ranking.by) if ranking.by else ())
                    if not table.is_p(name)
                ]
                given["y"] = values = tuple(names[:1] or filter(None, [table.usual("effect")]))
                given["x"] = given.get("x") or table.data.identifier
            significant = (
                ranking.by is None
                and ranking.largest is None
                and table.usual("adjusted_p", "p")
                and not ranking.classes
                and not has(table.items, "column")
            )
            yield from _keep_top(
                item, table, None if significant or len(values) > 1 else next(iter(values), None)
            )


def top(frame: Frame, table: Table) -> Iterator[Action]:
    for item in frame.find("top"):
        labelling = table.figure.intent.labelling
        if (
            labelling
            and labelling.top
            and table.kind in THRESHOLDED
            and not item.only
            and not item.value.classes
            and not item.value.by
        ):
            item.used = True
            yield actions.LabelPoints(
                top=item.value.count,
                by=labelling.by,
                largest=labelling.largest,
                direction=labelling.direction,
            )
            continue
        yield from _keep_top(item, table)


def sort(frame: Frame, table: Table) -> Iterator[Action]:
    heads = frame.take_all("sort")
    if any(head.negated for head in heads):
        yield actions.OrderLevels(how="natural")
        return
    columns = [one for one in frame.find("column") if isinstance(one.value, Column)]
    groups = [one for one in columns if not table.is_measure(one.value)]
    measures = [one for one in frame.find("column") if one not in groups]
    for item in groups[:1] + measures[:1]:
        item.used = True
    column = groups[0].value.column if groups else None
    by = table.name_of(measures[0].value) if measures else None
    direction, statistic, extreme = (
        frame.take("direction"),
        frame.take("statistic"),
        frame.take("extreme"),
    )
    reverse = bool(frame.take("reverse"))
    if extreme == "significant":
        by = by or getattr(table.figure.intent.recipe, "p", None) or table.usual("adjusted_p", "p")
    if listed := frame.take_all("levels"):
        names = [table.holder(item.value) for item in listed]
        column, levels = names[0][0], [value for _, values in names for value in values]
        if frame.take("last"):
            first = levels[:-1] if frame.has("first") else []
            others = [
                v for v in table.columns[column].data.levels(column).values() if v not in levels
            ]
            levels = [*first, *others, *levels[len(first) :]]
        frame.take("first")
        yield actions.OrderLevels(column=column, levels=tuple(levels))
    elif direction in ("alphabetical", "natural", "table"):
        yield actions.OrderLevels(column=column, how=direction, descending=reverse)
    elif reverse and not (direction or by or statistic):
        if has(table.items, "scheme", "palette"):
            return
        yield actions.OrderLevels(column=column, how="reverse")
    elif groups and groups[0].link == "by" and not (by or statistic):
        yield actions.OrderLevels(
            column=None if column not in table.on_show else column,
            how="natural" if column in table.on_show else "value",
            by=None if column in table.on_show else column,
            descending=direction == "descending",
        )
    elif heads or direction:
        frame.take("first")
        largest_first = direction == "descending" or extreme == "largest"
        if direction is None and extreme is None:
            largest_first = not (by and table.is_p(by)) and table.kind in (
                "bar",
                "pie",
                "enrichment",
            )
        if table.kind is None or (by and not column and not statistic):
            yield actions.SortRows(by=by, descending=largest_first != reverse)
        else:
            how = "count" if statistic == "count" else "value"
            yield actions.OrderLevels(
                column=column, how=how, by=by, descending=largest_first != reverse
            )
    else:
        raise Unclear("Say what to put in order.")


def transform(frame: Frame, table: Table) -> Iterator[Action]:
    op, offset = frame.value
    if frame.negated or op not in (
        "log2",
        "log10",
        "log",
        "-log10",
        "-any",
        "any",
        "sqrt",
        "abs",
        "zscore",
    ):
        raise Unclear(
            "A transformation is taken back with “undo”."
            if frame.negated
            else f"There is no transformation {op}."
        )
    function = {"any": "log10", "-any": "neg_log10", "-log10": "neg_log10"}.get(op, op)
    columns = tuple(table.name_of(one.value) for one in frame.take_all("column"))
    if not columns and table.kind == "scatter":
        columns = tuple(name for axis in "xy" if table.is_number(name := table.shown(axis) or ""))
    if len(columns) == 1 and columns[0] in table.ties and table.kind:
        columns = ()
    yield actions.TransformColumn(
        function=function, columns=columns, offset=frame.take("offset", offset)
    )


def summarize(frame: Frame, table: Table) -> Iterator[Action]:
    columns = [one for one in frame.find("column", "noun") if one.value]
    names = [
        (one.value if one.kind == "noun" else table.name_of(one.value), one) for one in columns
    ]
    by = tuple(name for name, item in names if item.link in ("by", "each"))
    values = tuple(name for name, item in names if name not in by and item.kind == "column")
    frame.take_all("column", "noun")
    yield actions.SummarizeRows(by=by, columns=values, statistic=frame.take("statistic", "mean"))
