"""Follows the data steps with pandas, so that a request can be checked before R sees it."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ocula.analysis.tables.data import Data
from ocula.analysis.tables.formulas import evaluate
from ocula.errors import Refusal
from ocula.state.figure import steps as s
from ocula.state.figure.expressions import call, level_text

MAX_CELLS = 30_000_000
MAX_CLUSTERED = 5000
MAX_COMPONENTS = 10


def follow(step: s.Step, data: Data, read: Callable[[str, str | None], Data]) -> Any:
    frame = data.frame
    match step:
        case s.Filter():
            return frame[evaluate(call("and", step.keep), frame).fillna(False)]
        case s.Derive():
            return _with(frame, step.name, evaluate(step.value, frame, step.by))
        case s.Categorize():
            return _with(frame, step.name, _categories(step, frame))
        case s.Recode():
            labels = dict(step.labels)
            names = {own: labels.get(own, text) for text, own in data.levels(step.column).items()}
            return _with(frame, step.column, _factor(frame[step.column], names))
        case s.Rename():
            return frame.rename(columns={step.column: step.name})
        case s.Summarize():
            first = ~frame.duplicated(list(step.by)) if step.by else np.arange(len(frame)) == 0
            values = {n: evaluate(value, frame, step.by)[first] for n, value in step.values.items()}
            return pd.concat([frame.loc[first, list(step.by)], pd.DataFrame(values)], axis=1)
        case s.Lengthen():
            return _lengthen(step, frame)
        case s.Widen():
            return _widen(step, data)
        case s.Sort():
            return frame.loc[_ranked(frame, step.by, step.descending).index]
        case s.Top():
            return _top(step, frame)
        case s.Join():
            other = read(step.source, step.sheet).frame.dropna(subset=step.right)
            keys = other.pop(step.right).rename(step.left)
            other = other.rename(columns={name: f"{name}_2" for name in frame})
            return frame.join(other.set_index(keys), on=step.left)
        case s.Order():
            return _with(frame, step.column, _order(step, data))
        case s.Cluster():
            return _with(frame, step.name, _clusters(step, frame))
        case s.Genome():
            lengths = frame.groupby(step.chromosome)[step.position].max().astype("float64")
            starts = frame[step.chromosome].map(lengths.cumsum() - lengths).astype("float64")
            return _with(frame, step.name, starts + frame[step.position])
        case s.Components():
            return _components(step, frame)
        case s.Correlate():
            return _correlations(step, frame)
        case s.Seriate():
            return frame  # R orders the levels, and no request depends on that order
    raise ValueError(f"Only R carries out {step.step}")


def _with(frame: Any, name: str, cells: Any) -> Any:
    frame = frame.copy(deep=False)
    frame[name] = cells
    return frame


def _factor(cells: Any, names: dict[Any, str]) -> Any:
    order = pd.CategoricalDtype(list(dict.fromkeys(names.values())))
    if cells.dtype.kind == "M":
        cells = cells.astype("str").str.removesuffix(" 00:00:00")
    return cells.map(names).astype("str").astype(order)


def _categories(step: s.Categorize, frame: Any) -> Any:
    labels = [case.label for case in step.cases] + ([step.otherwise] if step.otherwise else [])
    order = list(dict.fromkeys(labels))
    tests = [evaluate(call("and", case.when), frame) for case in step.cases]
    holds = [test.fillna(False).to_numpy(bool) for test in tests]
    unknown = np.any([test.isna() for test in tests], axis=0)
    places = [order.index(case.label) for case in step.cases]
    rest = order.index(step.otherwise) if step.otherwise else -1
    return pd.Categorical.from_codes(np.select([*holds, unknown], [*places, -1], rest), order)


def _lengthen(step: s.Lengthen, frame: Any) -> Any:
    count = len(step.columns)
    if len(frame) * count > MAX_CELLS:
        raise Refusal(f"Stacking these columns would make more than {MAX_CELLS:,} rows.")
    long = frame.drop(columns=list(step.columns)).take(np.arange(len(frame)).repeat(count))
    codes = np.tile(np.arange(count), len(frame))
    long[step.names_to] = pd.Categorical.from_codes(codes, list(step.labels or step.columns))
    long[step.values_to] = frame[list(step.columns)].astype("float64").to_numpy().ravel()
    return long.reset_index(drop=True)


def _widen(step: s.Widen, data: Data) -> Any:
    if data.repeats([*step.ids, step.names_from]):
        raise Refusal(f"Several rows would share a cell. Summarise {step.values_from} first.")
    if data.distinct(step.names_from) > 1000:
        raise Refusal(f"{step.names_from} has too many values to make a column of each.")
    wide = data.frame.pivot(index=list(step.ids), columns=step.names_from, values=step.values_from)
    wide.columns = [level_text(name) for name in wide.columns]
    return wide.reset_index()


def _ranked(frame: Any, by: Any, descending: bool, groups: tuple[str, ...] = ()) -> Any:
    keys = pd.DataFrame({i: evaluate(key, frame, groups) for i, key in enumerate(by)})
    return keys.sort_values(list(keys), ascending=not descending, kind="stable")


def _top(step: s.Top, frame: Any) -> Any:
    unit = (*step.within, step.of) if step.of else ()
    ranked = frame.loc[_ranked(frame, step.by, step.largest, unit).dropna(subset=0).index]
    if unit:
        ranked = ranked.drop_duplicates(list(unit))
    groups = ranked.groupby(list(step.within), dropna=False) if step.within else ranked
    best = groups.head(step.count)
    return frame.merge(best[list(unit)]) if unit else best


def _order(step: s.Order, data: Data) -> Any:
    cells, values = data[step.column], list(step.levels)
    if step.by:
        ranked = _ranked(data.frame, [step.by], step.descending, (step.column,))
        values = cells.loc[ranked.index].dropna().unique().tolist()
    elif step.natural:
        values = list(data.levels(step.column).values())
    elif not values:
        values = cells.dropna().unique().tolist()
    return _factor(cells, {value: level_text(value) for value in values})


def _clusters(step: s.Cluster, frame: Any) -> Any:
    from scipy.cluster.hierarchy import fcluster, linkage

    if not step.count <= len(frame) <= MAX_CLUSTERED:
        raise Refusal(f"Clustering takes {step.count} to {MAX_CLUSTERED:,} rows; filter first.")
    values = frame[list(step.columns)].astype("float64")
    scaled = (values - values.mean()) / values.std()
    if scaled.isna().any(axis=None):
        raise Refusal("Clustering needs columns that vary and have no missing values.")
    found = pd.factorize(fcluster(linkage(scaled, "ward"), step.count, "maxclust"))[0]
    return [f"Cluster {number + 1}" for number in found]


def _components(step: s.Components, frame: Any) -> Any:
    """`attrs["variance"]` holds each component's share of the variance."""
    rows, values = frame, frame[list(step.columns)]
    if step.long:
        sample, feature, value = step.long
        rows = frame.drop_duplicates(sample)[[sample, *step.keep]]
        values = frame.pivot(index=sample, columns=feature, values=value).loc[rows[sample]]
    matrix = values.dropna(axis=1).to_numpy("float64")
    matrix = matrix[:, matrix.std(axis=0) > 0]
    if len(matrix) < 3 or matrix.shape[1] < 2:
        raise Refusal("A PCA needs three samples or more, and two measurements that vary.")
    matrix = (matrix - matrix.mean(axis=0)) / (matrix.std(axis=0, ddof=1) if step.scale else 1)
    left, lengths, _ = np.linalg.svd(matrix, full_matrices=False)
    for place, scores in enumerate((left * lengths).T[:MAX_COMPONENTS]):
        # A component's sign is arbitrary; the script chooses it in the same way.
        rows = _with(rows, f"PC{place + 1}", scores * np.sign(scores[np.abs(scores).argmax()]))
    rows.attrs["variance"] = (lengths**2 / (lengths**2).sum()).tolist()
    return rows


def _correlations(step: s.Correlate, frame: Any) -> Any:
    names = list(step.columns)
    rows = frame.groupby(list(step.by))[names] if step.by else frame[names]
    matrix = rows.corr(step.method).rename_axis(index=[*step.by, "variable_1"])
    long = matrix.rename_axis(columns="variable_2").stack().rename("r").reset_index()
    return long.astype(dict.fromkeys(("variable_1", "variable_2"), pd.CategoricalDtype(names)))
