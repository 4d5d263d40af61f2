"""One action's work on a figure: finding what its words mean, and changing the intent."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from pydantic import BeforeValidator

from ocula.actions.base import Action, Outcome
from ocula.analysis.tables import ColumnInfo, Data, columns_of, data_after
from ocula.analysis.tables.names import Match, match_columns, match_levels
from ocula.analysis.tables.usual import key
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal, Unsupported
from ocula.ggplot.generated import beyond_reach
from ocula.ggplot.recipes import compose
from ocula.state.base import Document
from ocula.state.colors import color_name
from ocula.state.figure import Call, Column, Expression, Figure, Value, call, col
from ocula.state.figure.expressions import Scalar, level_text
from ocula.state.figure.grammar import Theme
from ocula.state.figure.intent import Intent, Role
from ocula.state.figure.steps import Filter, Order, Recode, Rename, Step
from ocula.wording import listing, number

Names = Annotated[
    tuple[str, ...], BeforeValidator(lambda names: (names,) if isinstance(names, str) else names)
]
"""One name or several."""

SERIES_WORDS = frozenset(
    word + ending
    for word in ("gene", "variable", "column", "sample", "condition", "measurement", "marker")
    for ending in ("", "s", "name", "names")
)
"""What users call the columns of a wide table."""


_SPOKEN = {
    "low": "from",
    "high": "up to",
    "transform": "scale",
    "name": "theme",
    "color": "colour",
    "factor": "size ×",
    "interval": "a tick every",
}


def settings(changes: dict[str, Any]) -> str:
    """An action's parameters as they read in a reply."""

    def spoken(name: str, value: Any) -> str:
        if isinstance(value, bool):
            return "on" if value else "off"
        if isinstance(value, tuple):
            return listing(map(number, value))
        if name in ("color", "outline"):
            return color_name(value)
        if name == "title":
            return f"“{value}”" if value else "none"
        return number(value) if isinstance(value, float) else str(value)

    return listing(
        f"{_SPOKEN.get(name, name.replace('_', ' '))} {spoken(name, value)}"
        for name, value in changes.items()
    )


class FigureAction(Action):
    applies_to = Figure

    def apply(self, state: Figure, workspace: Workspace, /) -> Outcome:
        edit = Edit(state, workspace)
        return edit.finish(self.change(edit))

    def change(self, edit: "Edit") -> str:
        """Makes the change, and says what it was."""
        raise NotImplementedError

    def given(self, *names: str) -> dict[str, Any]:
        """Those of these parameters that have a value."""
        return {name: value for name in names if (value := getattr(self, name)) is not None}


class MarkAction(FigureAction):
    """One on the marks of a typed plot. Generated code has none that it could reach."""

    @classmethod
    def is_offered(cls, figure: Figure, workspace: Workspace, /) -> bool:
        return figure.program is None


class Edit:
    def __init__(self, figure: Figure, workspace: Workspace) -> None:
        self.figure = figure
        self.workspace = workspace
        self.columns: dict[str, ColumnInfo] = columns_of(figure, workspace)
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self._stated, self._before = figure.defaults, figure.intent

    @property
    def intent(self) -> Intent:
        return self.figure.intent

    @property
    def kind(self) -> str | None:
        return self.intent.recipe.kind if self.intent.recipe else None

    @property
    def data(self) -> Data:
        """The table after the user's own steps."""
        return self.after()

    @property
    def prepared(self) -> Data:
        return self.after(*self.intent.preparation)

    def after(self, *steps: Step) -> Data:
        source, sheet = self.figure.source, self.figure.sheet
        return data_after(self.workspace, source, sheet, (*self.intent.steps, *steps))

    def update(self, **changes: Any) -> None:
        self.figure = self.figure.but(intent=self.intent.but(**changes))

    def merge(self, field: str, entries: dict[Any, Any]) -> None:
        self.update(**{field: getattr(self.intent, field) | entries})

    def amend(self, field: str, **changes: Any) -> None:
        document: Document = getattr(self.intent, field)
        self.update(**{field: document.but(**changes)})

    def add_step(self, step: Step, uses: Iterable[str]) -> Data:
        """Adds a data step at the first place where the columns that it uses exist."""
        needed = list(uses)
        if all(name in self.data for name in needed):
            self.update(steps=(*self.intent.steps, step))
            return self.data
        if all(name in self.prepared for name in needed):
            self.update(preparation=(*self.intent.preparation, step))
            return self.prepared
        if not isinstance(step, Filter):
            made = listing(name for name in needed if name not in self.data)
            raise Refusal(
                f"The plot itself works out {made}, so it can be filtered but not changed."
            )
        self.update(late_filters=(*self.intent.late_filters, step))
        return self.prepared

    def shown(self, role: Role) -> str | None:
        """The column that the plot shows in this role, whether the user or the recipe chose it."""
        aesthetics = ("fill", "color") if role == "color" else (role,)
        layers = self.figure.layers
        return next(
            (one.mapping[a] for one in layers for a in aesthetics if a in one.mapping), None
        )

    def is_ordered(self, column: str) -> bool:
        """Whether the plot shows this column as categories."""
        return any(isinstance(step, Order) and step.column == column for step in self.figure.steps)

    def column(self, text: str, among: Iterable[str] | None = None, number: bool = False) -> str:
        """The one column that `text` means. A match that is not plain is stated in the reply."""
        names = list(self.columns if among is None else among)
        match = match_columns(text, names)
        series = self.intent.series
        if series in names and key(text) in SERIES_WORDS and match.how not in ("exact", "spelling"):
            return str(series)
        if not match.names and (renamed := self._renamed(text)) in names:
            return str(renamed)
        if number and len(match.names) > 1:
            numeric = tuple(name for name in match.names if self._is_number(name))
            match = Match(numeric or match.names, match.how)
        name = self.one(text, match, "column", names)
        if number and not self._is_number(name):
            numbers = listing(name for name in names if self._is_number(name)) or "none"
            raise Refusal(f"{name} does not hold numbers. The columns that do: {numbers}.")
        return name

    def maybe(self, text: str | None, among: Iterable[str] | None = None) -> str | None:
        return None if text is None else self.column(text, among)

    def _is_number(self, name: str) -> bool:
        return name not in self.columns or self.columns[name].type == "number"

    def _renamed(self, text: str) -> str | None:
        names = {step.column: step.name for step in self.intent.steps if isinstance(step, Rename)}
        return names.get(text)

    def one(self, text: str, match: Match, what: str, offered: Iterable[str]) -> str:
        if not match.names:
            raise Refusal(f"There is no {what} “{text}”. There are: {listing(offered, most=30)}.")
        if len(match.names) > 1:
            raise Refusal(f"Which {what} is “{text}”: {listing(match.names, 'or')}?")
        if match.how not in ("exact", "spelling"):
            self.notes.append(f"Took “{text}” to mean {match.names[0]}.")
        return match.names[0]

    def level(self, column: str, value: Scalar) -> Scalar:
        """The value in `column` that the user means."""
        info = self.columns[column]
        if info.type == "date" or (info.type == "number" and not isinstance(value, str)):
            return value
        text, levels = level_text(value), info.data.levels(column)
        for step in self.intent.steps:
            if isinstance(step, Recode) and step.column == column and text not in levels:
                text = {level_text(old): new for old, new in step.labels}.get(text, text)
        return levels[self.one(text, match_levels(text, list(levels)), f"{column} value", levels)]

    def level_name(self, column: str, value: Scalar) -> str:
        name = level_text(self.level(column, value))
        levels = self.columns[column].data.levels(column)
        return self.one(name, Match((name,) * (name in levels), "exact"), f"{column} value", levels)

    def holder(self, values: Sequence[Scalar], first: Iterable[str | None] = ()) -> str:
        """The column that has all of these values, looking at `first` first."""
        texts = [level_text(value) for value in values]
        others = (name for name, info in self.columns.items() if info.category)
        candidates = [name for name in dict.fromkeys([*first, *others]) if name in self.columns]
        for loose in (False, True):
            for name in map(str, candidates):
                matches = (match_levels(text, self.columns[name].levels) for text in texts)
                if all(m.names and (loose or m.how in ("exact", "spelling")) for m in matches):
                    return name
        raise Refusal(f"No column has {listing(f'“{text}”' for text in texts)} among its values.")

    def rows_named(self, names: Sequence[str]) -> tuple[str, Expression]:
        """The column that names these rows, and a condition for them. Absent ones are reported."""
        wanted = {name.casefold(): name for name in names}
        found: dict[str, list[str]] = {}
        for name, info in self.columns.items():
            if info.type == "text":
                found[name] = [level for level in info.levels if level.casefold() in wanted]
        column = max(found, key=lambda name: len(found[name]), default=None)
        if column is None or not found[column]:
            column = self.holder(names)
            return column, call("in", col(column), *(self.level(column, name) for name in names))
        if absent := wanted.keys() - {level.casefold() for level in found[column]}:
            self.warnings.append(
                f"Not in {column}: {listing(sorted(map(wanted.__getitem__, absent)))}."
            )
        return column, call("in", col(column), *found[column])

    def resolve(self, expression: Expression) -> Expression:
        """The same formula with the table's own names for columns and categories."""
        if isinstance(expression, Column):
            return col(self.column(expression.column))
        if isinstance(expression, Value):
            return expression
        args = [self.resolve(arg) for arg in expression.args]
        if expression.op in ("==", "!=", "in") and isinstance(args[0], Column):
            name = args[0].column
            args[1:] = [
                Value(value=self.level(name, arg.value)) if isinstance(arg, Value) else arg
                for arg in args[1:]
            ]
        return Call(op=expression.op, args=tuple(args))

    def formula(self, given: Expression | str) -> Expression:
        return self.resolve(col(given) if isinstance(given, str) else given)

    def finish(self, says: str) -> Outcome:
        """The recipe's defaults are stated when it is drawn: a later action may overrule them."""
        if self.figure.picture and _marks(self.intent) != Intent():
            raise Unsupported("This panel is a picture, so it has no table or plot to change.")
        if self.figure.program and self.intent.recipe:
            self.figure = self.figure.but(program=None)
        elif self.figure.program and beyond_reach(self.intent, self.figure.program.code):
            raise Unsupported("Generated code draws this plot, so that takes a model's edit of it.")
        figure = compose(self.figure, self.workspace)
        before, after = self._stated, figure.defaults
        warnings = [warning for warning in after.warnings if warning not in before.warnings]
        unmet = [absent for absent in after.absent if absent not in before.absent]
        if unmet and _subject(self._before) == _subject(figure.intent):
            raise Unsupported(" ".join(unmet))
        sentences = dict.fromkeys([says, *self.notes])
        return Outcome(
            figure, " ".join(filter(None, sentences)), [*self.warnings, *warnings, *unmet]
        )


def _marks(intent: Intent) -> Intent:
    """Without the words and the type around them."""
    theme = Theme(legend=intent.theme.legend)
    return intent.but(theme=theme, subtitle=None, caption=None)


def _subject(intent: Intent) -> object:
    return intent.recipe, intent.mapping.get("x"), intent.mapping.get("y")
