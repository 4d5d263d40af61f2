"""Data steps as dplyr's verbs. `analysis.tables.steps` follows the same with pandas."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ocula.analysis.tables import Data
from ocula.ggplot.script.estimates import estimate, tree
from ocula.ggplot.script.formulas import formula
from ocula.ggplot.syntax import Code, assign, call, columns, literal, name, text, vector
from ocula.state.figure import expressions
from ocula.state.figure import steps as s
from ocula.state.figure.expressions import Call, Expression, level_text


@dataclass(frozen=True)
class Context:
    earlier: Sequence[s.Step]
    data: Callable[[], Data]
    """The table as it goes into the step."""
    table: Callable[[str, str | None], Code]
    """The script's name for a source and its sheet."""


def verbs(step: s.Step, context: Context) -> list[Code]:
    match step:
        case s.Filter():
            return [call("filter", formula(step.keep))]
        case s.Derive():
            return [_mutate(step.name, formula(step.value), step.by)]
        case s.Categorize():
            return [_categorize(step, context)]
        case s.Recode():
            labels, levels = dict(step.labels), context.data().levels(step.column)
            new = [labels.get(value, own) for own, value in levels.items()]
            return [_mutate(step.column, _factor(step.column, list(levels.values()), new))]
        case s.Rename():
            return [call("rename", assign(step.name, name(step.column)))]
        case s.Summarize():
            values = (assign(column, formula(value)) for column, value in step.values.items())
            return [call("summarise", *values, _by=columns(step.by))]
        case s.Lengthen():
            return _lengthen(step, context.data())
        case s.Widen():
            spread = _widen(step.ids, step.names_from, step.values_from)
            return [spread, call("arrange", *map(name, step.ids))]
        case s.Sort():
            return [call("arrange", *(_ranking(key, step.descending) for key in step.by))]
        case s.Top():
            return _top(step)
        case s.Join():
            other, keys = context.table(step.source, step.sheet), literal({step.left: step.right})
            return [call("left_join", other, by=keys, suffix='c("", "_2")', na_matches='"never"')]
        case s.Order():
            return [] if _is_in_order(step, context) else _order(step)
        case s.Cluster():
            return [_mutate(step.name, call("ward_clusters", _pick(step.columns), str(step.count)))]
        case s.Genome():
            laid = call("end_to_end", name(step.chromosome), name(step.position))
            return [_mutate(step.name, laid)]
        case s.Seriate():
            return [_mutate(step.column, call("in_leaf_order", name(step.column), tree(step)))]
        case s.Components():
            return _components(step)
        case s.Correlate():
            pairs = call("correlations", _pick(step.columns), text(step.method))
            return [call("reframe", pairs, _by=columns(step.by))]
    return estimate(step, context.earlier)


def _mutate(column: str, value: Code, by: Sequence[str] = ()) -> Code:
    return call("mutate", assign(column, value), _by=columns(by))


def _pick(names: Sequence[str]) -> Code:
    return vector(map(name, names), "pick")


def _ranking(key: Expression, descending: bool) -> Code:
    if isinstance(key, Call) and key.op == "negate":
        return _ranking(key.args[0], not descending)
    return f"desc({formula(key)})" if descending else formula(key)


def _factor(column: str, levels: Sequence[object], labels: Sequence[str] | None = None) -> Code:
    relabelled = None if labels is None else literal(labels)
    return call("factor", name(column), levels=literal(levels), labels=relabelled)


def _categorize(step: s.Categorize, context: Context) -> Code:
    cases = [f"{formula(case.when)} ~ {text(case.label)}" for case in step.cases]
    labels = [case.label for case in step.cases]
    if step.otherwise:
        labels.append(step.otherwise)
        named = expressions.call("or", *(case.when for case in step.cases))
        if context.data().evaluate(named).hasnans:
            cases.append(f"is.na({formula(named)}) ~ NA")
    chosen = call("case_when", *cases, _default=text(step.otherwise) if step.otherwise else None)
    return _mutate(step.name, call("factor", chosen, levels=literal(dict.fromkeys(labels).keys())))


def _lengthen(step: s.Lengthen, data: Data) -> list[Code]:
    names, count = data.named(), len(step.columns)
    first = names.index(step.columns[0])
    stacked = columns(step.columns)
    if count > 3 and tuple(names[first : first + count]) == step.columns:
        stacked = f"{name(step.columns[0])}:{name(step.columns[-1])}"
    into = {"names_to": text(step.names_to), "values_to": text(step.values_to)}
    ordered = f"factor({name(step.names_to)}, unique({name(step.names_to)}))"
    if step.labels and step.labels != step.columns:
        ordered = _factor(step.names_to, step.columns, step.labels)
    return [call("tidyr::pivot_longer", stacked, **into), _mutate(step.names_to, ordered)]


def _widen(ids: Sequence[str], names: str, values: str, prefix: Code | None = None) -> Code:
    return call(
        "tidyr::pivot_wider",
        id_cols=columns(ids),
        names_from=name(names),
        values_from=name(values),
        names_prefix=prefix,
    )


def _top(step: s.Top) -> list[Code]:
    within = columns(step.within)
    if step.of is None:
        first = step.by[0]
        ranked = first.args[0] if isinstance(first, Call) and first.op == "negate" else first
        return [
            call("filter", f"!is.na({formula(ranked)})"),
            call("arrange", *(_ranking(key, step.largest) for key in step.by)),
            call("filter", f"row_number() <= {step.count}", _by=within),
        ]
    keys = {f".score_{place}": formula(key) for place, key in enumerate(step.by, 1)}
    ranks = ", ".join(f"desc({key})" if step.largest else key for key in keys)
    best = f"head(unique({name(step.of)}[order({ranks}, na.last = NA)]), {step.count})"
    scores = (f"{key} = {value}" for key, value in keys.items())
    return [
        call("mutate", *scores, _by=columns((*step.within, step.of))),
        call("filter", f"{name(step.of)} %in% {best}", _by=within),
        call("select", *(f"-{key}" for key in keys)),
    ]


def _is_in_order(step: s.Order, context: Context) -> bool:
    """Whether the last step that made this column gave it just these levels."""
    for earlier in reversed(context.earlier):
        if isinstance(earlier, s.Categorize | s.Recode | s.Lengthen):
            made = (getattr(earlier, field, None) for field in ("name", "column", "names_to"))
            if step.column in made:
                return tuple(context.data()[step.column].cat.categories) == step.levels
        elif not isinstance(earlier, s.Filter | s.Sort | s.Order):
            break
    return False


def _order(step: s.Order) -> list[Code]:
    column = name(step.column)
    if step.by:
        rank = "desc(.score)" if step.descending else ".score"
        ordered = call("factor", column, f"unique({column}[order({rank})])")
        return [
            call("mutate", f".score = {formula(step.by)}", _by=column),
            call("mutate", assign(step.column, ordered), ".score = NULL"),
        ]
    if step.levels:
        # R would name 100000 "1e+05".
        numbers = [abs(level) for level in step.levels if not isinstance(level, str)]
        odd = any(number >= 1e5 or 0 < number < 1e-3 for number in numbers)
        labels = [level_text(level) for level in step.levels] if odd else None
        return [_mutate(step.column, _factor(step.column, step.levels, labels))]
    levels = f"unique({column})"
    if step.natural:
        levels = f"stringr::str_sort({levels}, numeric = TRUE)"
    return [_mutate(step.column, call("factor", column, levels))]


def _components(step: s.Components) -> list[Code]:
    scale = literal(step.scale)
    if step.long is None:
        return [call("mutate", call("principal_components", _pick(step.columns), scale=scale))]
    sample, feature, value = step.long
    scores = call("principal_components", 'pick(starts_with("feature "))', scale=scale)
    return [
        _widen((sample, *step.keep), feature, value, '"feature "'),
        call("mutate", scores, _keep='"unused"'),
    ]
