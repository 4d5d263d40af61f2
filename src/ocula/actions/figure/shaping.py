"""Starting a plot: bringing a wide table into shape, and deciding what outlasts the last plot."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ocula.actions.figure.edit import SERIES_WORDS, Edit
from ocula.analysis.tables import Data, columns_of, match_columns, readable
from ocula.analysis.tables.names import shared_affix
from ocula.analysis.tables.usual import key, usual_column
from ocula.errors import Refusal
from ocula.ggplot.recipes import NAMES
from ocula.state.figure.expressions import in_words
from ocula.state.figure.intent import Intent, Role
from ocula.state.figure.recipes import Recipe
from ocula.state.figure.steps import Filter, Lengthen, Rename, Step, Top
from ocula.wording import listing

_EVERY_COLUMN = SERIES_WORDS | {"", "all", "value", "values", "expression", "expressionlevels"}


@dataclass(frozen=True)
class Shape:
    """Where the plotted values are once `preparation` has run."""

    value: str | None = None
    preparation: tuple[Step, ...] = ()
    series: str | None = None


def family(data: Data) -> list[str]:
    """The numeric columns that measure one thing, as TP53_expr and KRAS_expr do; or else all."""
    numbers = data.measurements
    for pattern in (r"[_. ]([^_. ]+)$", r"^([^_. ]+)[_. ]", r"^(\D+)\d+$"):
        affixes = {name: found[1] for name in numbers if (found := re.search(pattern, name))}
        for affix, count in Counter(affixes.values()).most_common(1):
            if count >= 2 and count >= len(numbers) - 2 and count > len(numbers) / 2:
                return [name for name, own in affixes.items() if own == affix]
    return numbers


def has_genes_in_rows(data: Data) -> bool:
    """Whether this is an expression matrix: named features down, samples across."""
    name, numbers = data.identifier, data.named("number")
    if name is None or len(numbers) < 3 or len(family(data)) < len(numbers) - 1:
        return False
    if usual_column("effect", numbers) or usual_column("p", numbers):
        return False
    first = str(data[name].iloc[0]).lower()
    named_so = usual_column("gene", [name]) or first.startswith(("gene", "ens", "wbgene", "fbgn"))
    return bool(named_so) or (len(data) > 500 and not data.groupings)


def stack(data: Data, columns: Sequence[str]) -> Lengthen:
    affix, labels = shared_affix(columns)
    measure = readable(affix).lower() if affix else ""
    if has_genes_in_rows(data):
        names, values, labels = "sample", "expression", ()
    elif measure in ("expression", "tpm", "fpkm", "cpm", "count", "counts", "score", "level"):
        names, values = "gene" if columns[0].endswith(affix) else "condition", measure
    else:
        names, values, labels = "variable", "value", ()
    return Lengthen(
        columns=tuple(columns),
        names_to=data.fresh(names),
        values_to=data.fresh(values),
        labels=labels,
    )


def stacked(edit: Edit) -> Lengthen | None:
    """The step by which the user's table became long, if one did."""
    steps = (step for step in reversed(edit.intent.steps) if isinstance(step, Lengthen))
    return next((step for step in steps if step.values_to in edit.data), None)


def columns_named(edit: Edit, texts: Sequence[str]) -> list[str]:
    """The columns that these words mean; "expression" can mean a whole family of them."""
    data, found = edit.data, list[str]()
    for text in texts:
        match = match_columns(text, data.named())
        numeric = all(map(data.is_number, match.names))
        if len(match.names) > 1 and numeric and key(text) in _EVERY_COLUMN | _affix(match.names):
            found += match.names
        elif not match.names and key(text) in _EVERY_COLUMN and family(data):
            found += family(data)
        else:
            found.append(edit.column(text, data.named()))
    return list(dict.fromkeys(found))


def _affix(columns: Sequence[str]) -> set[str]:
    affix = shared_affix(columns)[0]
    return {key(affix), key(readable(affix))} if affix else set()


def are_rows(edit: Edit, texts: Sequence[str]) -> bool:
    """Whether these words name rows, as the genes of an expression matrix do."""
    data = edit.data
    if any(match_columns(text, data.named()).how in ("exact", "spelling") for text in texts):
        return False
    wanted = {text.casefold() for text in texts}
    levels = (level for name in data.named("text") for level in data.levels(name))
    return any(level.casefold() in wanted for level in levels)


def shape_for(edit: Edit, texts: Sequence[str]) -> Shape:
    """One column of values from what the user named: a column, several columns, or some rows."""
    data, long = edit.data, stacked(edit)
    if not texts:
        return Shape()
    if (long or has_genes_in_rows(data)) and are_rows(edit, texts):
        name, keep = edit.rows_named(texts)
        step = long or stack(data, family(data))
        steps: tuple[Step, ...] = (Filter(keep=keep), *([] if long else [step]))
        if len(texts) > 1:
            return Shape(step.values_to, steps, name)
        own = data.fresh(f"{edit.level(name, texts[0])} {step.values_to}")
        steps = (*steps, Rename(column=step.values_to, name=own))
        return Shape(own, steps, None if long else step.names_to)
    columns = columns_named(edit, texts)
    if len(columns) == 1:
        return Shape(columns[0])
    for column in columns:
        edit.column(column, number=True)
    step = stack(data, columns)
    return Shape(step.values_to, (step,), step.names_to)


def means_series(edit: Edit, text: str | None) -> bool:
    """Whether `text` is a word such as "gene" for the columns of a wide table."""
    if text is None or key(text) not in SERIES_WORDS:
        return False
    return match_columns(text, edit.data.named()).how in ("none", "typo")


def grouping(edit: Edit, text: str | None, shape: Shape) -> str | None:
    """A column to go with the values, which may be the one that stacking made."""
    if shape.series and means_series(edit, text):
        return shape.series
    return edit.maybe(text, edit.after(*shape.preparation).named())


def current_shape(edit: Edit, role: Role = "y") -> Shape:
    intent = edit.intent
    if edit.kind in ("histogram", "density", "ridgeline"):
        role = "x"
    value = intent.mapping.get(role)
    return Shape(value, intent.preparation, intent.series) if value else Shape()


def only_measurement(edit: Edit, plot: str, taken: Sequence[str | None] = ()) -> Shape:
    """The values to plot when the request names none."""
    data, long = edit.data, stacked(edit)
    numbers = [name for name in data.measurements if name not in taken]
    if long or len(numbers) == 1:
        return Shape(long.values_to if long else numbers[0])
    is_result = usual_column("effect", numbers) or usual_column("p", numbers)
    is_alike = numbers and family(data) == numbers and not is_result
    if is_alike and (has_genes_in_rows(data) or not data.groupings):
        return shape_for(edit, numbers)
    if not numbers:
        raise Refusal(f"A {plot} needs a column of numbers; there are {listing(data.named())}.")
    raise Refusal(f"Which column should the {plot} show: {listing(numbers, 'or')}?")


def start(
    edit: Edit,
    recipe: Recipe,
    mapping: dict[Role, str | None],
    shape: Shape | None = None,
    same_columns: bool | None = None,
) -> str:
    """Makes `recipe` the plot. A plot of other columns keeps only the data steps and the theme."""
    shape, old = shape or Shape(), edit.intent
    named = {role: column for role, column in mapping.items() if column}
    if same_columns is None:
        axes = ({roles.get("x"), roles.get("y")} for roles in (old.mapping, named))
        before, now = axes
        same_columns = now != {None} and shape.value in before and now - {None} <= before
        same_columns = (same_columns or before == now != {None}) and (
            old.preparation == shape.preparation
        )
    intent = old
    if old.recipe and not (same_columns and type(old.recipe) is type(recipe)):
        intent = Intent(steps=old.steps, theme=old.theme)
        if same_columns:
            intent = intent.but(facets=old.facets, colors=old.colors, orders=old.orders)
            same_axes = all(old.mapping.get(axis) == named.get(axis) for axis in ("x", "y"))
            intent = intent.but(scales=old.scales if same_axes else {})
        else:
            edit.figure = edit.figure.but(title=edit.figure.defaults.title)
            _recall_filters(edit)
    kept = {role: column for role, column in intent.mapping.items() if role not in ("x", "y")}
    edit.figure = edit.figure.but(
        intent=intent.but(
            recipe=recipe, mapping=kept | named, preparation=shape.preparation, series=shape.series
        )
    )
    edit.columns |= columns_of(
        edit.figure.but(steps=(*old.steps, *shape.preparation)), edit.workspace
    )
    return f"Drew {_article(NAMES[recipe.kind])}."


def _recall_filters(edit: Edit) -> None:
    steps = edit.intent.steps
    kept = [in_words(step.keep) for step in steps if isinstance(step, Filter)]
    kept += [f"the top {step.count}" for step in steps if isinstance(step, Top)]
    if kept:
        edit.notes.append(f"It shows only the rows kept earlier ({'; '.join(kept)}).")


def _article(name: str) -> str:
    return f"an {name}" if name.startswith(("MA", "e")) else f"a {name}"
