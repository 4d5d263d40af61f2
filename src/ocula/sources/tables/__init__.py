"""Tables as people save them. Importing this does not load pandas."""

from pathlib import Path

from ocula.sources import fence
from ocula.sources.tables.table import Column, ColumnType, Table

__all__ = ["Column", "ColumnType", "Table", "read_table"]


def read_table(path: Path, sheet: str | None = None) -> Table:
    """A text, Excel or Parquet table. Without `sheet`, a workbook's first sheet with a table."""
    from ocula.sources.tables.reading import read

    return read(fence.admit(Path(path)), sheet)
