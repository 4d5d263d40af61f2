"""Parquet files, which state their own types."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ocula.sources.tables.layout import distinct_names
from ocula.sources.tables.table import Unreadable, check_bytes, check_shape
from ocula.wording import listing


def read_parquet(path: Path, notes: list[str]) -> pd.DataFrame:
    with pq.ParquetFile(path) as file:
        about = file.metadata
        check_shape(about.num_rows, about.num_columns)
        check_bytes(sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups)))
        table = file.read()
    # pandas stores its row names last.
    index = (table.schema.pandas_metadata or {}).get("index_columns", [])
    named = sorted(
        zip(table.column_names, table.columns, strict=True), key=lambda pair: pair[0] not in index
    )
    if nested := [repr(name) for name, column in named if not _is_flat(column.type)]:
        notes.append(f"Left out {listing(nested)}, whose cells are lists, records or bytes.")
    named = [(name, column) for name, column in named if _is_flat(column.type)]
    if not named or not table.num_rows:
        raise Unreadable("it is empty")
    header = ["" if name.startswith("__index_level_") else name for name, _ in named]
    return pd.DataFrame(
        {
            name: _series(name, column, notes)
            for name, (_, column) in zip(distinct_names(header, notes), named, strict=True)
        }
    )


def _is_flat(kind: pa.DataType) -> bool:
    return not (pa.types.is_nested(kind) or "binary" in str(kind) or "extension" in str(kind))


def _series(name: str, column: pa.ChunkedArray, notes: list[str]) -> pd.Series:
    if pa.types.is_dictionary(column.type):
        if column.type.ordered and "string" in str(column.type.value_type):
            return column.to_pandas().cat.remove_unused_categories()
        column = column.cast(column.type.value_type)
    kind = column.type
    if pa.types.is_boolean(kind):
        return column.to_pandas().astype("boolean" if column.null_count else bool)
    if pa.types.is_integer(kind):
        return column.to_pandas()
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return column.cast(pa.float64()).to_pandas()
    if pa.types.is_duration(kind):
        notes.append(f"{name!r} is in seconds.")
        return column.to_pandas().dt.total_seconds()
    if pa.types.is_date(kind) or pa.types.is_timestamp(kind):
        return column.to_pandas(date_as_object=False).dt.tz_localize(None)
    return column.cast(pa.large_string()).to_pandas()
