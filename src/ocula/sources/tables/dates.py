"""Dates in their usual spellings, and gene names that a spreadsheet turned into dates."""

import re
import warnings
from functools import partial

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ocula.wording import listing, plural

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"([ t,]+\d\d?:\d\d(:\d\d(\.\d+)?)? ?([ap]m)? ?(z|utc|[-+]\d\d:?(\d\d)?)?)?"
_ISO = rf"\d{{4}}-\d\d-\d\d{_TIME}"
_NUMERIC = r"(\d\d?)([-/.])(\d\d?)[-/.](\d{4}|\d\d)"
_DATE = (
    rf"(\d{{4}}[-/.]\d\d?[-/.]\d\d?|{_NUMERIC}|\d\d?(st|nd|rd|th)?[-. ]*{_MONTH}[-, ]*(\d{{4}})"
    rf"|\d\d?[- ]{_MONTH}[- ]\d\d|{_MONTH} \d\d?(st|nd|rd|th)?,? \d{{4}}){_TIME}"
)
# MARCH1, SEPT2, DEC1, OCT4, FEB3, APR3 and NOV1, as Excel shows and stores them.
_GENE_MONTHS = "(feb|mar|apr|sep|oct|nov|dec)"
_FORMER_GENE = rf"\d\d?-{_GENE_MONTHS}(-\d+)?|{_GENE_MONTHS}-\d\d|\d{{4}}-\d\d-\d\d|\d+/\d+/\d+"


def as_dates(name: str, text: pa.Array, notes: list[str]) -> "pd.Series | None":
    """The column as dates, or None if it is not one. Missing cells are null in `text`."""
    spelled = _matches(text, _DATE)
    strays = text.filter(pc.invert(spelled))
    if not spelled.true_count or len(strays) > spelled.true_count / 4:
        return None
    dated = pc.if_else(spelled, text, None)
    distinct = pc.unique(dated.drop_null())
    cells = distinct.to_pylist()
    if _matches(distinct, _ISO).false_count:
        day_first = _day_first(name, cells, notes)
        if day_first is None:
            return None
        moments = _moments(pd.Series(cells), day_first)
    else:
        moments = pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True)
    places = pc.index_in(dated, distinct).fill_null(-1).to_numpy()
    dates = pd.Series(moments.tz_localize(None).take(places, fill_value=pd.NaT))
    failed = text.filter(pa.array(dates.isna())).drop_null()
    if len(failed) > dates.count() / 4:
        return None
    if len(failed):
        found = listing(map(repr, pc.unique(failed)[:3].to_pylist()))
        count = plural(len(failed), "cell")
        notes.append(f"{name!r} has {count} with no date, taken as missing, such as {found}.")
    if _matches(distinct, r".*:\d\d(\.\d+)? ?[-+]\d\d:?(\d\d)?").true_count:
        notes.append(f"The times in {name!r} are converted to UTC.")
    return dates


def from_day_numbers(name: str, numbers: pa.Array, notes: list[str]) -> "pd.Series | None":
    """A column that is called a date, and holds a spreadsheet's days from 1982 to 2064."""
    if not re.search(r"(?i)(?<![a-z])date(?![a-z])", name):
        return None
    days = numbers.to_pandas().astype("float64")
    if not days.count() or not days.dropna().between(30_000, 60_000).all():
        return None
    dates = pd.to_datetime(days, unit="D", origin="1899-12-30").dt.round("s")
    first = days.first_valid_index()
    example = f"{days[first]:.0f} is read as {dates[first]:%Y-%m-%d}"
    notes.append(f"{name!r} has a spreadsheet's day numbers: {example}.")
    return dates


def note_former_genes(name: str, text: pa.Array, notes: list[str]) -> None:
    dates = pa.concat_arrays(
        [text.filter(_matches(text, _FORMER_GENE)), _former_gene_serials(text)]
    )
    if len(dates) and _matches(text, r"[a-z][\w.-]*").true_count > len(text.drop_null()) / 2:
        found = listing(map(repr, pc.unique(dates)[:3].to_pylist()))
        notes.append(
            f"{name!r} has {plural(len(dates), 'date')} among its names, such as {found}, kept as "
            "text. Spreadsheets turn gene names such as MARCH1 and SEPT2 into dates."
        )


def _day_first(name: str, cells: list[str], notes: list[str]) -> bool | None:
    """None where the column does not tell."""
    parts = [found for cell in cells if (found := re.match(_NUMERIC + r"\b", cell))]
    day_first = any(int(part[1]) > 12 or (part[2] == "." and len(part[4]) == 4) for part in parts)
    month_first = any(int(part[3]) > 12 for part in parts)
    doubtful = [part[0] for part in parts if int(part[1]) != int(part[3])]
    if day_first != month_first or not doubtful:
        return day_first
    notes.append(
        f"{name!r} is read as text: nothing settles whether {doubtful[0]} has the day or the "
        "month first. Write dates as 2024-03-31."
    )
    return None


def _moments(cells: "pd.Series", day_first: bool) -> pd.DatetimeIndex:
    parts = []
    # With dayfirst, 2024/03/04 would be the third of April.
    for year_first, alike in cells.groupby(cells.str.match(r"\d{4}")):
        read = partial(
            pd.to_datetime, dayfirst=day_first and not year_first, errors="coerce", utc=True
        )
        # The spelling of the first cell is read many times as fast as any spelling.
        with warnings.catch_warnings(action="ignore"):
            usual = read(alike).dropna()
        parts += [usual, read(alike.drop(usual.index), format="mixed")]
    return pd.DatetimeIndex(pd.concat(parts).sort_index())


def _former_gene_serials(text: pa.Array) -> pa.Array:
    """Excel's day numbers for early March, September or December, if no others are there."""
    serials = text.filter(_matches(text, r"[34]\d{4}"))
    days = pd.to_datetime(serials.cast(pa.int64()).to_numpy(), unit="D", origin="1899-12-30")
    return serials if (days.month.isin([3, 9, 12]) & (days.day <= 15)).all() else serials[:0]


def _matches(text: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(text, f"^({pattern})$", ignore_case=True)
