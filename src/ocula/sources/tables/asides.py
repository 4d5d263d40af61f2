"""Rows under the header that are not data: units, comments, footnotes, totals, another table."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ocula.sources.tables.cells import Cells, Rows
from ocula.sources.tables.numbers import Convention, as_numbers, is_number, is_placeholder
from ocula.wording import listing, plural

_SYMBOL = (
    r"([fpnuµμmcdkMG]?(g|m|l|L|s|M|mol|Hz|Pa|V|A|W|J|N|K|b|bp|Da|Gy|Bq|U)|°\w?|%|mmHg|IU|ppm"
    r"|a\.?u\.?|cells|counts?|sec|min|hr?|d|(hour|day|week|month|year)s?)\^?-?[\d²³]?"
)
_UNIT = re.compile(rf"[(\[].*[)\]]|[Uu]nits?|(1/)?{_SYMBOL}([/·* ]{_SYMBOL})*")
_DASH = re.compile(r":?[-–—]+:?")
_SUM = re.compile(r"(?i)((grand )?totals?|sum):?")
_MEAN = re.compile(r"(?i)(mean|average|avg):?")
_STATISTIC = re.compile(r"(?i)(median|min|max|n|count|s\.?[de]\.?m?\.?|st(d|d? ?dev)\.?):?")
_MOST_GAPS = 200


def data_rows(cells: Cells, body: Rows, header: list[str], notes: list[str]) -> Rows:
    if len(body) > 1 and are_units(cells, body[0], body[1]):
        notes.append(f"Skipped the row of units under the header: {cells.quote(body[0])}.")
        body = body[1:]
    body = _without_repeats(cells, body, header, notes)
    if (place := next_header(cells, body)) is not None:
        notes.append(
            f"Read only the first table; another starts at row {body[place] + 1:,}: "
            f"{cells.quote(body[place])}."
        )
        body = body[:place]
    return _without_comments(cells, _without_footnotes(cells, body, notes), header, notes)


def are_units(cells: Cells, row: int, following: int) -> bool:
    """Whether the row has units above the numbers of the next, or nothing but dashes."""
    below = dict(enumerate(cells.row(following)))
    row_cells = {place: text for place, text in enumerate(cells.row(row)) if text}
    words = {place: text for place, text in row_cells.items() if not _DASH.fullmatch(text)}
    others = [place for place, text in words.items() if not _UNIT.fullmatch(text)]
    numeric = {place for place in row_cells if is_number(below.get(place, ""))}
    return (
        bool(numeric & set(words or row_cells))
        and 2 * len(others) <= len(words)
        and all(place in numeric and not re.search(r"\d", words[place]) for place in others)
    )


def next_header(cells: Cells, body: Rows) -> int | None:
    """The place in `body` of a row of names that comes after an empty row, and before numbers."""
    gaps = np.flatnonzero(np.diff(body[:-1]) > 1) + 1
    if len(gaps) > len(body) / 2:
        return None
    for place in gaps[:_MOST_GAPS]:
        names, values = cells.row(body[place]), cells.row(body[place + 1])
        if (
            len(names) >= len(values) > 1
            and all(names[1:])
            and not any(map(are_alike, names, values))
            and any(map(is_number, values))
            and not any(re.match(r"[-+−<>≤≥~=\s]*[.,]?\d", n) or is_placeholder(n) for n in names)
        ):
            return int(place)
    return None


def without_totals(
    columns: dict[str, pa.Array], convention: Convention, separator: str, notes: list[str]
) -> dict[str, pa.Array]:
    """Without last rows such as Total or Mean and SD, if the arithmetic bears the label out."""
    first = next(iter(columns.values()))
    labels: list[str] = []
    for label in reversed(first[2:][-10:].to_pylist()):
        if not any(kind.fullmatch(label) for kind in (_SUM, _MEAN, _STATISTIC)):
            break
        labels.insert(0, label)
    end = len(first) - len(labels)
    claims = {
        row: np.nansum if _SUM.fullmatch(label) else np.nanmean
        for row, label in enumerate(labels, start=end)
        if not _STATISTIC.fullmatch(label)
    }
    if not claims:
        return columns
    found = (
        as_numbers("", pc.if_else(pc.equal(text, ""), None, text), convention, separator, [])
        for text in list(columns.values())[1:]
    )
    numbers = [column.to_numpy(zero_copy_only=False) for column in found if column is not None]
    numbers = [column for column in numbers if not np.isnan(column[:end]).all()]
    named = listing(map(repr, labels))
    for row, statistic in claims.items():
        stated = [column for column in numbers if not np.isnan(column[row])]
        # Wide enough for a rounded mean.
        if stated and all(np.isclose(c[row], statistic(c[:end]), rtol=0.02) for c in stated):
            notes.append(f"Skipped {plural(len(labels), 'row')} summing up the others: {named}.")
            return {name: text[:end] for name, text in columns.items()}
    notes.append(f"The table ends with {named}, kept as data: it does not sum up the other rows.")
    return columns


def are_alike(one: str, other: str) -> bool:
    """As mouse 9 and mouse 10 are."""
    return re.sub(r"\d+", "0", one) == re.sub(r"\d+", "0", other)


def _without_comments(cells: Cells, body: Rows, header: list[str], notes: list[str]) -> Rows:
    lone = body[cells.filled[body] == 1]
    marked = pc.match_substring_regex(cells.column(0, lone), r"^(```|#[# ]|!\w)")
    comments = lone[marked.to_numpy(zero_copy_only=False)]
    if len(header) < 2 or len(comments) in (0, len(body)):
        return body
    notes.append(f"Skipped {plural(len(comments), 'comment')}: {cells.quote(comments[0])}.")
    return np.setdiff1d(body, comments)


def _without_footnotes(cells: Cells, body: Rows, notes: list[str]) -> Rows:
    """Without the last rows, if they have one cell each and are set apart or read as prose."""
    wide = np.flatnonzero(cells.filled[body] > 1)
    if len(wide) <= len(body) / 2 or wide[-1] == len(body) - 1:
        return body
    for end in range(wide[-1] + 1, len(body)):
        [*_, text] = row = cells.row(body[end])
        set_apart = body[end] > body[end - 1] + 1 and not is_number(text)
        if set_apart or (len(row) == 1 and re.match(r"#[# ]|[*†]|\w+: |(\S+ ){5}", text)):
            skipped = plural(len(body) - end, "row")
            notes.append(f"Skipped {skipped} below the table: {cells.quote(body[end])}.")
            return body[:end]
    return body


def _without_repeats(cells: Cells, body: Rows, header: list[str], notes: list[str]) -> Rows:
    """Without the copies of the header that joining files leaves."""
    same = body
    for index, name in enumerate(header):
        if len(same):
            same = same[pc.equal(cells.column(index, same), name).to_numpy(zero_copy_only=False)]
    if len(header) < 2 or len(same) in (0, len(body)):
        return body
    notes.append(f"Skipped {plural(len(same), 'row')} repeating the header.")
    return np.setdiff1d(body, same)
