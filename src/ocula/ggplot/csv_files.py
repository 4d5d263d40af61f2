"""The tables that go with a script. A spreadsheet that opens one finds text, never a formula."""

import shutil
from pathlib import Path
from tempfile import mkdtemp
from typing import Any
from weakref import WeakKeyDictionary, finalize

from ocula.analysis.tables import Data
from ocula.ggplot.syntax import Code, call, chain, columns, literal, text, vector

FORMULA = r"^(?:['=@\t\r]|[+-].*[^0-9.])"
"""Text that is saved behind an apostrophe, as spreadsheets themselves mark text."""

_CLASSES = {"number": "numeric", "text": "character", "boolean": "logical", "date": "Date"}
_GUARDED: WeakKeyDictionary[Data, list[str]] = WeakKeyDictionary()
_WRITTEN: WeakKeyDictionary[Data, Path] = WeakKeyDictionary()


def reading(file: str, data: Data) -> Code:
    """R that reads the file of `saved`.

    Unlike readr, `read.csv` reads a number exactly as R's parser reads the same in a condition,
    and keeps p-values under 1e-307.
    """
    import pandas as pd

    classes = [
        "POSIXct" if kind == "date" and data.is_timed(name) else _CLASSES[kind]
        for name, kind in data.types.items()
    ]
    kinds = pd.Series(classes)
    runs = kinds.groupby((kinds != kinds.shift()).cumsum()).agg(["first", "size"]).to_numpy()
    types = [f"rep({text(kind)}, {count})" if count > 1 else text(kind) for kind, count in runs]
    odd_header = _guarded(pd.Series(data.named())).tolist() != data.named()
    code = call(
        "read.csv",
        text(file),
        colClasses=vector(types),
        col__names=literal(data.named()) if odd_header else None,
        na__strings='""',
        check__names="FALSE",
        blank__lines__skip="FALSE" if len(classes) == 1 else None,
        encoding='"UTF-8"',
    )
    if guarded := _guarded_columns(data):
        bare = call("across", columns(guarded), '\\(cell) sub("^\'", "", cell)')
        return chain(code, [call("mutate", bare)])
    return code


def saved(data: Data) -> Path:
    """The table as a file, written once and kept as long as the table is."""
    import pandas as pd
    import pyarrow as pa
    from pyarrow import csv

    if data not in _WRITTEN:
        arrays = [pa.array(_cells(data, name), from_pandas=True) for name in data.named()]
        table = pa.table(arrays, names=_guarded(pd.Series(data.named())).tolist())
        file = Path(mkdtemp(prefix="ocula-"), "table.csv")
        finalize(data, shutil.rmtree, file.parent, ignore_errors=True)
        csv.write_csv(table, file)
        _WRITTEN[data] = file
    return _WRITTEN[data]


def _cells(data: Data, name: str) -> Any:
    cells = data[name]
    if data.types[name] == "date":
        return cells.dt.strftime("%Y-%m-%d %H:%M:%S" if data.is_timed(name) else "%Y-%m-%d")
    if name in _guarded_columns(data):
        return _guarded(cells.astype("str"))
    return cells.astype("str") if data.types[name] == "text" else cells


def _guarded(cells: Any) -> Any:
    return cells.mask(cells.str.contains(FORMULA), "'" + cells)


def _guarded_columns(data: Data) -> list[str]:
    if data not in _GUARDED:
        texts = data.named("text")
        _GUARDED[data] = [n for n in texts if data[n].astype("str").str.contains(FORMULA).any()]
    return _GUARDED[data]
