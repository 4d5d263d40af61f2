"""What the interpreter knows of the open table and its plot."""

import re
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from ocula.actions import figure as actions
from ocula.actions.figure.shaping import family, has_genes_in_rows
from ocula.analysis.tables import (
    ColumnInfo,
    Data,
    columns_of,
    data_after,
    match_columns,
    readable,
    stages_of,
)
from ocula.analysis.tables.names import in_sentence, shared_affix
from ocula.analysis.tables.usual import Meaning, is_p_value, key, usual_column
from ocula.engine.draft import Draft
from ocula.language.figure.phrases.categories import Levels
from ocula.state.figure import Call, Column, Expression, Figure, call, col
from ocula.state.figure.expressions import Scalar, columns_in, in_words
from ocula.state.figure.steps import Categorize, Derive, Filter, Lengthen, Recode
from ocula.wording import listing

if TYPE_CHECKING:
    from ocula.language.figure.items import Item

FEW_LEVELS = 60
_PEOPLE = (
    "patient",
    "subject",
    "participant",
    "individual",
    "people",
    "person",
    "wom",
    "men",
    "any",
)
_YES = {"true", "yes", "y", "1"}
_NO = {"false", "no", "n", "0"}
_FEATURES = ("gene", "feature", "transcript", "protein", "snp", "variant", "marker", "term")


class Table:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.ties: dict[str, tuple[str, ...]] = {}
        """Words that fit several columns, as "expression" may."""
        self.families: dict[str, tuple[str, ...]] = {}
        """Words that stand for all of several columns, as "Test" does for Test1 to Test7."""
        self.made: list[str] = []
        """The columns that this request has defined."""
        self.made_before = 0
        """How many of those were for earlier panels."""
        self.planned: str | None = None
        """The kind of plot that there will be once this request is carried out."""
        self.moods: set[str] = set()
        self.items: list[Item] = []
        """What is being carried out; `all_items` has the other panels' too."""
        self.all_items: list[Item] = []
        self._read: tuple[Figure, dict[str, ColumnInfo]] | None = None

    @property
    def figure(self) -> Figure:
        figure: Figure = self.draft.state
        return figure

    @property
    def columns(self) -> dict[str, ColumnInfo]:
        if self._read is None or self._read[0] is not self.figure:
            self._read = self.figure, columns_of(self.figure, self.draft.workspace)
        return self._read[1]

    @property
    def data(self) -> Data:
        return stages_of(self.figure, self.draft.workspace)[0]

    @property
    def kind(self) -> str | None:
        recipe = self.figure.intent.recipe
        return recipe.kind if recipe else None

    @property
    def is_matrix(self) -> bool:
        return has_genes_in_rows(self.data)

    @property
    def family(self) -> list[str]:
        return family(self.data)

    def usual(self, *meanings: Meaning) -> str | None:
        found = (usual_column(meaning, self.data.named()) for meaning in meanings)
        return next(filter(None, found), None)

    def shown(self, role: str) -> str | None:
        aesthetics = ("fill", "color") if role == "color" else (role,)
        drawn = (
            a
            for layer in self.figure.layers
            for key, a in layer.mapping.items()
            if key in aesthetics
        )
        return self.figure.intent.mapping.get(role) or next(drawn, None)  # type: ignore[call-overload]

    @property
    def is_wide(self) -> bool:
        """Whether several columns measure one thing, as TP53_expr and KRAS_expr do."""
        return bool(shared_affix(self.family)[0]) and len(self.family) > 1 and not self.is_matrix

    @property
    def is_stacked(self) -> bool:
        return any(isinstance(step, Lengthen) for step in self.figure.intent.steps)

    @property
    def stacked_names(self) -> str | None:
        """The column that tells apart what the user stacked, unless that was a whole matrix."""
        steps = (step for step in self.figure.intent.steps if isinstance(step, Lengthen))
        return next((step.names_to for step in steps if step.names_to != "sample"), None)

    @property
    def is_enrichment(self) -> bool:
        return bool(
            self.usual("term") and self.usual("adjusted_p", "p") and not self.usual("effect")
        )

    @property
    def is_logged(self) -> bool:
        return any(
            (scale.transform or "").startswith("log") for scale in self.figure.scales.values()
        )

    @property
    def is_graded(self) -> bool:
        name = self.shown("color")
        return name is not None and self.is_measure(name)

    @property
    def main_measure(self) -> str | None:
        """The one measurement that a table has beside its time and its quality control."""
        measures = [name for name in self.data.measurements if name != self.time]
        main = [name for name in measures if not re.search(r"^qc|quality", name, re.IGNORECASE)]
        return main[0] if len(main) == 1 < len(measures) else None

    @property
    def sources_of_made(self) -> set[str]:
        """The columns that the table's new columns are worked out from."""
        steps = self.figure.intent.steps
        values = [step.value for step in steps if isinstance(step, Derive)]
        values += [
            case.when for step in steps if isinstance(step, Categorize) for case in step.cases
        ]
        recoded = {step.column for step in steps if isinstance(step, Recode)}
        return {name for value in values for name in columns_in(value)} | recoded

    @property
    def p(self) -> str | None:
        """The p-values that say what is significant: the plot's, or else the adjusted ones."""
        return getattr(self.figure.intent.recipe, "p", None) or self.usual("adjusted_p", "p")

    @property
    def effect(self) -> str | None:
        return getattr(self.figure.intent.recipe, "effect", None) or self.usual("effect")

    @property
    def time(self) -> str | None:
        return next(iter(self.data.named("date")), None) or self.usual("time")

    @property
    def on_show(self) -> list[str]:
        """The columns that the plot shows in any way."""
        figure, intent = self.figure, self.figure.intent
        own = (value for value in dict(intent.recipe or {}).values() if isinstance(value, str))
        stacked = (
            name
            for step in intent.preparation
            if isinstance(step, Lengthen)
            for name in step.columns
        )
        names = [
            *intent.mapping.values(),
            *own,
            *stacked,
            *(figure.facets.by if figure.facets else ()),
        ]
        return [name for name in dict.fromkeys(names) if name and name in self.columns]

    @property
    def fitting_title(self) -> str | None:
        x, y = (self.figure.intent.mapping.get(axis) for axis in ("x", "y"))
        if not (x and y):
            return readable(x) if x else None
        return (
            f"{readable(y)} {'against' if self.is_measure(x) else 'by'} {in_sentence(readable(x))}"
        )

    def seen_as(self, role: str) -> str:
        """A flipped plot's x runs up the page."""
        flipped = self.figure.coordinates.kind == "flip"
        return {"x": "y", "y": "x"}.get(role, role) if flipped else role

    def role_of(self, name: str) -> str | None:
        """Where readers see this column."""
        intent = self.figure.intent
        own = {
            "effect": "y" if self.kind == "ma" else "x",
            "mean": "x",
            "time": "x",
            "p": "p",
            "ratio": "x",
        }
        roles = [
            own[field]
            for field, value in dict(intent.recipe or {}).items()
            if value == name and field in own
        ]
        roles += [role for role, value in intent.mapping.items() if value == name]
        roles += ["facet"] * bool(intent.facets and name in intent.facets.by)
        return self.seen_as(roles[0]) if roles else None

    def is_category_axis(self, axis: str) -> bool:
        scale = self.figure.scales.get(self.seen_as(axis))  # type: ignore[call-overload]
        return scale is not None and scale.kind == "discrete"

    def opacity_of(self, part: str) -> float:
        layers = (layer for layer in self.figure.layers if layer.part == part)
        alpha = next((layer.parameters.get("alpha") for layer in layers), None)
        return alpha if isinstance(alpha, float) else 1

    def draws_groups(self, item: "Item") -> bool:
        """Whether "each group" can mean the groups that the plot has."""
        grouped = any(not self.is_measure(name) for name in self.on_show)
        return grouped and key(item.text) in ("group", "groups", "category", "categories")

    def is_followed(self, noun: "Item") -> bool:
        """Whether this noun is for patients or mice that each have several rows."""
        name = self.usual("subject")
        return (
            noun.kind == "noun"
            and noun.value == name
            and bool(name)
            and self.data.repeats([noun.value])
        )

    def measured_by(self, bound: "Item", said_of: "Item | None") -> str | None:
        """The column that a bare "over 60" is about, by its unit or what it is said of."""
        noun = said_of.said if said_of and said_of.kind in ("noun", "levels") else ""
        sizes = [name for name in self.data.measurements if re.search("size|diam", name.lower())]
        if unit := re.search(
            r"\d ?(mm|cm|kg|mg|%|days?|months?|weeks?|hours?|h\b|hrs)", bound.said
        ):
            if unit[1] == "mm":
                return sizes[0] if len(sizes) == 1 else None
            visits = self.time and self.distinct(self.time) <= 30 and unit[1][0] in "dwh"
            return self.time if visits else None
        if re.search("longer|shorter", bound.said):
            lengths = [name for name in self.data.measurements if "length" in name.lower()]
            return lengths[0] if len(lengths) == 1 else None
        if noun.startswith("tumo"):
            return sizes[0] if len(sizes) == 1 else None
        people = noun.startswith(_PEOPLE) or (
            said_of is not None
            and (said_of.kind == "levels" or said_of.said in ("nobody", "no one"))
        )
        aged = people or re.search(r"older|younger|year|\ds$", bound.said)
        return "age" if aged and "age" in self.columns else None

    def says(self, *words: str) -> bool:
        """Whether the request has one of these words, which may have been passed over."""
        return any(item.said in words for item in self.all_items)

    def names_rows(self, name: str) -> bool:
        """Whether this column has too many values to be one of categories."""
        return self.distinct(name) > FEW_LEVELS

    def names_features(self, name: str) -> bool:
        """Whether this column's values are the genes of a matrix, which can be plotted."""
        return (self.is_matrix or self.is_stacked) and self.distinct(name) > 12

    def no_column(self, words: str) -> str:
        return f"There is no column “{words}”. There are: {listing(self.data.named(), most=30)}."

    def name_of(self, value: Expression) -> str:
        """A column's name. A formula is first made into a column."""
        if isinstance(value, Column):
            return value.column
        if (name := in_words(self.untied(value))) not in self.columns:
            self.draft.apply(actions.DeriveColumn(name=name, value=self.untied(value)))
        return name

    def untied(self, value: Expression) -> Expression:
        """Of several columns that a word fits, a formula means the one on show."""
        if isinstance(value, Column):
            shown = [name for name in self.ties.get(value.column, ()) if name in self.on_show]
            return col(shown[0]) if len(shown) == 1 else value
        return call(value.op, *map(self.untied, value.args)) if isinstance(value, Call) else value

    def unfiltered(self, name: str) -> Data:
        """The table that this column is in, with the rows that filters have taken away."""
        figure = self.figure
        steps = list(takewhile(lambda step: not isinstance(step, Filter), figure.intent.steps))
        whole = data_after(self.draft.workspace, figure.source, figure.sheet, steps)
        changed = any(
            getattr(step, "column", getattr(step, "name", "")) == name
            for step in figure.intent.steps[len(steps) :]
        )
        return whole if name in whole and not changed else self.columns[name].data

    def has_all(self, levels: Levels) -> bool:
        name, values = self.holder(levels)
        return set(values) <= set(self.columns[name].data.levels(name).values())

    def draws(self, part: str) -> bool:
        return any(layer.part == part for layer in self.figure.layers)

    @property
    def just_added(self) -> list[str]:
        """The parts that the last turn put on the plot."""
        timeline = self.draft.timeline
        before: Any = timeline.states[max(timeline.place - 1, 0)]
        if before.intent.recipe != self.figure.intent.recipe:
            return []
        drawn = {layer.part for layer in self.figure.layers} - {one.part for one in before.layers}
        asked = self.figure.intent.parts.items() - before.intent.parts.items()
        return [*filter(None, drawn | {part for part, shown in asked if shown})]

    def is_number(self, name: str) -> bool:
        names = self.ties.get(name, (name,))
        return all(one in self.columns and self.columns[one].type == "number" for one in names)

    def is_measure(self, value: Expression | str) -> bool:
        """Whether this holds measurements, rather than categories or their codes."""
        if not isinstance(value, Column | str):
            return True
        name = value if isinstance(value, str) else value.column
        names = self.ties.get(name, (name,))
        return self.is_number(name) and not all(self.columns[one].category for one in names)

    def distinct(self, name: str) -> int:
        return self.columns[name].data.distinct(name) if name in self.columns else 0

    def is_p(self, name: str) -> bool:
        return self.is_number(name) and is_p_value(name)

    def noun_column(self, noun: str) -> str | None:
        """The column that names the patients, genes or terms."""
        texts = self.data.named("text")
        word = {"mice": "mouse", "people": "patient", "loci": "snp"}.get(noun, noun)
        match = match_columns(word, texts)
        if len(match.names) == 1 and match.how != "typo":
            return match.names[0]
        lists_features = self.is_matrix or self.usual("p", "adjusted_p", "effect")
        return self.data.identifier if key(word).startswith(_FEATURES) and lists_features else None

    def holder(self, levels: Levels) -> tuple[str, tuple[Scalar, ...]]:
        """The column that these categories are of; one that the plot shows comes first."""
        shown = [*reversed(self.made), self.shown("color"), self.shown("x")]
        names = [name for name in shown if name in levels.holders] or list(levels.holders)
        name = min(names, key=lambda name: len(levels.holders[name]))
        return str(name), tuple(dict.fromkeys(levels.holders[str(name)]))

    def rows_in(self, levels: Levels) -> Expression:
        name, values = self.holder(levels)
        where = call("in", col(name), *values)
        return call("not", where) if levels.excluded else where

    def yes_of(self, name: str) -> Scalar | None:
        """The value that means "yes", if this is a yes/no column."""
        if name not in self.columns or self.distinct(name) > 2:
            return None
        levels = {
            text.lower(): value for text, value in self.columns[name].data.levels(name).items()
        }
        return (
            next((levels[text] for text in levels if text in _YES), None)
            if levels.keys() <= _YES | _NO
            else None
        )
