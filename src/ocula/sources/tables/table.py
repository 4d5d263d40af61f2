"""A table, with all that was decided in reading it."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import pandas as pd

ColumnType = Literal["number", "text", "boolean", "date"]

MOST_BYTES = 512 * 2**20
"""Of a file, once unpacked."""
MOST_CELLS = 100_000_000
MOST_COLUMNS = 100_000


class Unreadable(Exception):
    """The message completes "Cannot read FILE: ..."."""


@dataclass(frozen=True)
class Column:
    name: str
    type: ColumnType
    missing: int


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    frame: "pd.DataFrame"
    columns: tuple[Column, ...]
    rows: int
    notes: tuple[str, ...]
    """Each thing that was left out, renamed or assumed, as a sentence."""
    sheets: tuple[str, ...]
    sheet: str | None
    files: tuple[Path, ...]


def check_bytes(count: int) -> None:
    if count > MOST_BYTES:
        raise Unreadable(f"it is over the limit of {MOST_BYTES >> 20} MiB, unpacked")


def check_shape(rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise Unreadable(f"its {columns:,} columns are over the limit of {MOST_COLUMNS:,}")
    if rows * columns > MOST_CELLS:
        raise Unreadable(f"it is over the limit of {MOST_CELLS:,} cells")
