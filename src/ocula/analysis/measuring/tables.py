"""A measurement's rows as a CSV."""

import csv
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

Row = Mapping[str, Any]
_FORMULA = re.compile(r"['=@\t\r+-]")


def write_table(name: str, rows: Sequence[Row], folder: Path) -> Path:
    path = folder / f"{name}.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)))
        table.writerow({name: as_text(name) for name in table.fieldnames})
        table.writerows({key: _cell(own) for key, own in row.items()} for row in rows)
    return path


def as_text(cell: str) -> str:
    """A label's name is text in a spreadsheet too, and never a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return as_text(value)
    return f"{value:.10g}" if isinstance(value, float) else value


def flattened(numbers: Row) -> dict[str, Any]:
    """A position becomes three columns; other lists are left out."""
    row: dict[str, Any] = {}
    for name, own in numbers.items():
        if not isinstance(own, tuple | list):
            row[name] = own
        elif name.endswith("position"):
            stem = name.removesuffix("position")
            row |= {stem + axis: at for axis, at in zip("xyz", own, strict=True)}
    return row
