"""A table at one point in a figure's steps."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ocula.analysis.tables.order import natural_order
from ocula.analysis.tables.usual import Meaning, key, usual_column
from ocula.sources.tables import ColumnType
from ocula.state.figure.expressions import Expression, Scalar, level_text

if TYPE_CHECKING:
    from pandas import DataFrame, Series

_TYPES: dict[str, ColumnType] = {"f": "number", "i": "number", "u": "number", "b": "boolean"}
_TYPES["M"] = "date"
MOST_CODES = 6


def type_of(column: "Series") -> ColumnType:
    return _TYPES.get(column.dtype.kind, "text")


class Data:
    def __init__(self, frame: "DataFrame") -> None:
        self.frame = frame
        self._distinct: dict[str, int] = {}
        self._levels: dict[str, dict[str, Scalar]] = {}

    def __len__(self) -> int:
        return len(self.frame)

    def __contains__(self, column: object) -> bool:
        return column in self.types

    def __getitem__(self, column: str) -> Any:
        return self.frame[column]

    @cached_property
    def types(self) -> dict[str, ColumnType]:
        return {name: _TYPES.get(dtype.kind, "text") for name, dtype in self.frame.dtypes.items()}

    def named(self, *types: ColumnType) -> list[str]:
        return [name for name, own in self.types.items() if not types or own in types]

    def distinct(self, column: str) -> int:
        if column not in self._distinct:
            self._distinct[column] = int(self[column].nunique())
        return self._distinct[column]

    def levels(self, column: str) -> dict[str, Scalar]:
        """The column's values by their names, in the order in which they are plotted."""
        if column not in self._levels:
            cells = self[column].dropna()
            values = cells.unique().tolist()
            if self.types[column] == "date":
                values = [str(value).removesuffix(" 00:00:00") for value in sorted(values)]
            elif cells.dtype == "category" or self.types[column] != "text":
                values = cells.drop_duplicates().sort_values().tolist()
            elif len(values) <= 5000:
                values = natural_order(values)
            self._levels[column] = {level_text(value): value for value in values}
        return self._levels[column]

    def is_number(self, column: str) -> bool:
        return self.types[column] == "number"

    def is_timed(self, column: str) -> bool:
        """Whether a column of dates has times of day."""
        cells = self[column].dropna()
        return bool((cells != cells.dt.normalize()).any())

    def is_category(self, column: str) -> bool:
        """Text, yes or no, or a few whole numbers that recur, as codes for sex or grade do."""
        if self.types[column] in ("text", "boolean"):
            return True
        if not self.is_number(column) or self[column].head(1000).nunique() > MOST_CODES:
            return False
        few = self.distinct(column) <= min(MOST_CODES, len(self) / 3)
        return few and bool((self[column].dropna() % 1 == 0).all())

    @cached_property
    def measurements(self) -> list[str]:
        """The numeric columns that are neither codes nor identifiers."""
        return [
            name
            for name in self.named("number")
            if not self.is_category(name) and not _is_identifier(name)
        ]

    @cached_property
    def groupings(self) -> list[str]:
        """The columns that split the rows into a few groups, text before codes."""
        found = [
            name
            for name in self.named("text", "boolean") + self.named("number")
            if self.is_category(name) and 2 <= self.distinct(name) <= min(12, len(self) / 2)
        ]
        return [name for name in found if not _is_identifier(name)]

    @cached_property
    def identifier(self) -> str | None:
        """The column that best names the rows."""
        texts = [name for name in self.named("text") if self.distinct(name) > len(self) / 2]
        meanings: tuple[Meaning, ...] = ("gene", "variant", "term", "sample", "subject")
        usual = (usual_column(meaning, texts) for meaning in meanings)
        return next(filter(None, usual), texts[0] if texts else None)

    def repeats(self, columns: Sequence[str]) -> bool:
        """Whether several rows have the same values in all of these columns."""
        return bool(self.frame.duplicated(list(columns)).any()) if columns else len(self) > 1

    def is_constant(self, column: str, within: str) -> bool:
        return bool(self.frame.groupby(within)[column].nunique().max() <= 1)

    def is_skewed(self, column: str) -> bool:
        """Positive values over two decades or more, most of them squeezed against the axis."""
        if not self.is_number(column) or len(self) < 10:
            return False
        values = self[column].dropna()
        if values.empty or values.min() <= 0:
            return False
        return bool(values.max() > 100 * values.min() and values.max() > 15 * values.median())

    def evaluate(self, expression: Expression, by: Sequence[str] = ()) -> Any:
        from ocula.analysis.tables.formulas import evaluate

        return evaluate(expression, self.frame, by)

    def count(self, condition: Expression) -> int:
        return int(self.evaluate(condition).sum())

    def fresh(self, name: str) -> str:
        """A name for a new column that no column has."""
        return self.fresh(f"{name}_2") if name in self else name


def _is_identifier(name: str) -> bool:
    lower = name.lower()
    return key(name) in ("id", "index", "row", "entrezid") or lower.endswith(("_id", ".id", " id"))
