"""Which rows are significant, up or down."""

from collections.abc import Iterable

from ocula.analysis.tables import (
    match_levels,
)
from ocula.engine.draft import Unclear
from ocula.language.figure.phrases.categories import Levels
from ocula.language.figure.table import Table
from ocula.state.figure import Expression, call, col
from ocula.wording import listing


def own_classes(table: Table, classes: Iterable[str]) -> Levels | None:
    """The table's own categories for "up", "down" or "significant", if it has any."""
    for name in [*reversed(table.made), *table.data.groupings]:
        if name not in table.columns or not table.columns[name].category:
            continue
        levels, yes = table.columns[name].data.levels(name), table.yes_of(name)
        if "signif" in name.lower() and yes is not None:
            others = tuple(value for value in levels.values() if value != yes)
            spelt = {"significant": (yes,), "Not significant": others}
            found = [spelt.get(one, ()) for one in classes]
        else:
            found = [
                tuple(levels[text] for text in _class_levels(one, list(levels))) for one in classes
            ]
        if all(found):
            return Levels({name: tuple(value for values in found for value in values)})
    return None


def rows_of_class(table: Table, classes: tuple[str, ...]) -> Expression:
    """By the plot's thresholds, the table's own call, or custom."""
    if table.kind not in ("volcano", "ma") and (own := own_classes(table, classes)):
        return table.rows_in(own)
    recipe, p, effect = table.figure.intent.recipe, table.p, table.effect
    if p is None:
        raise Unclear(f"No column says what is significant. There are: {listing(table.columns)}.")
    if effect is None and {"Up", "Down"} & set(classes):
        raise Unclear("No column of fold changes says which are up and which are down.")
    usual = 5e-8 if table.usual("position") and table.usual("chromosome") else 0.05
    either = passes = call("<", col(p), getattr(recipe, "cutoff", usual))
    least, rows = getattr(recipe, "effect_cutoff", 0), dict[str, Expression]()
    if effect:
        rows["Up"] = call("and", passes, call(">", col(effect), least))
        rows["Down"] = call("and", passes, call("<", col(effect), -least))
        either = (
            call("and", passes, call(">", call("abs", col(effect)), least)) if least else passes
        )
    rows |= {"significant": either, "Not significant": call("not", either)}
    if set(classes) == {"Up", "Down"}:
        return either
    return rows[classes[0]] if len(classes) == 1 else call("or", *map(rows.__getitem__, classes))


def _class_levels(name: str, levels: list[str]) -> tuple[str, ...]:
    spellings = {
        "Up": ("Upregulated",),
        "Down": ("Downregulated",),
        "Not significant": ("NS", "Non-significant"),
    }
    matches = (match_levels(text, levels) for text in (name, *spellings.get(name, ())))
    return next((match.names for match in matches if match.how in ("exact", "spelling")), ())
