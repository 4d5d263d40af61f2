"""Where the table lies among titles, comments, empty rows and footnotes, and its column names."""

import re
from collections import Counter
from itertools import count, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ocula.sources.tables.cells import Cells, Rows
from ocula.sources.tables.numbers import is_number
from ocula.sources.tables.table import Unreadable, check_shape
from ocula.wording import listing, plural

_HEAD_ROWS = 200


def find_columns(cells: Cells, notes: list[str]) -> dict[str, pa.Array]:
    """Each column's name and its cells."""
    rows = np.flatnonzero(cells.filled)
    if not len(rows):
        raise Unreadable("it is empty")
    start = _start(cells, rows)
    if start:
        notes.append(f"Skipped {plural(start, 'row')} above the header: {_quote(cells, rows[0])}.")
    top, body = rows[start], rows[start + 1 :]
    if not len(body):
        raise Unreadable("it has a header but no rows")
    header = cells.row(top)
    if _is_data(header, cells.row(body[0])):
        notes.append("The first row holds data, not names, so the columns are numbered.")
        header, body = [""] * cells.lengths[top], rows[start:]
    else:
        body = _without_repeats(cells, _without_footnotes(cells, body, notes), header, notes)
        header[0] = re.sub(r"^#\s*(?=[A-Za-z]\w*$)", "", header[0])  # as in #CHROM
        header = _aligned(cells, header + [""] * (cells.lengths[top] - len(header)), body, notes)
    width = max(int(cells.reach[body].max()), int(cells.reach[top]))
    check_shape(len(body), width)
    named = [(name, cells.column(index, body)) for index, name in enumerate(header[:width])]
    named = [(name, text) for name, text in named if name or pc.any(pc.not_equal(text, "")).as_py()]
    names = distinct_names([name for name, _ in named], notes)
    return dict(zip(names, (text for _, text in named), strict=True))


def distinct_names(header: list[str], notes: list[str]) -> list[str]:
    """The names as typed; those that are missing or repeated get one that no column has."""
    header = [re.sub(r"\s*[\r\n]\s*", " ", name) for name in header]
    taken, seen = set(header), set()
    suffixes = {name: count(2) for name in header}
    names, unnamed, repeated = [], [], []
    for place, typed in enumerate(header, start=1):
        name = typed
        if not typed or typed in seen:
            name = stem = typed or ("id" if place == 1 and any(header[1:2]) else f"column_{place}")
            while name in taken:
                name = f"{stem}_{next(suffixes[typed])}"
            (repeated if typed else unnamed).append(repr(name))
        seen.add(typed)
        taken.add(name)
        names.append(name)
    if unnamed and any(header):
        notes.append(f"Named {plural(len(unnamed), 'column')} without a header {listing(unnamed)}.")
    if repeated:
        notes.append(f"Renamed {plural(len(repeated), 'repeated header')} to {listing(repeated)}.")
    return names


def _start(cells: Cells, rows: Rows) -> int:
    """The place in `rows` of the header: the first that is neither a comment nor a title."""
    counts = Counter(cells.filled[rows[-_HEAD_ROWS:]].tolist())
    usual = max(counts, key=lambda filled: (counts[filled], filled))
    for place, (row, following) in enumerate(pairwise(rows)):
        filled, below = cells.filled[row], cells.filled[following]
        first = cells.row(row)[0]
        # In the last columns, a table may have fewer names than it has cells.
        if first.startswith("#"):
            if filled >= usual > 1 and _heads(cells, row, following):
                return place
        elif filled >= max(usual, below):
            if usual > 1 or following == row + 1 or _heads(cells, row, following):
                return place
        elif _heads(cells, row, following):
            if 2 * filled >= usual or following == row + 1:
                return place
        elif 2 * filled > max(usual, below) and following == row + 1:
            if not _heads(cells, following, rows[min(place + 2, len(rows) - 1)]):
                return place
    return 0


def _heads(cells: Cells, row: int, following: int) -> bool:
    """Whether it is a row of names, about as wide as a row with numbers that follows it."""
    names, values = cells.row(row), cells.row(following)
    if values[0].startswith("#") and not values[0][1:].isdigit():
        return False
    return (
        2 * cells.filled[row] >= cells.filled[following]
        and not any(map(is_number, names))
        and any(map(is_number, values))
    )


def _is_data(first: list[str], second: list[str]) -> bool:
    """Whether the first row is like the second. Years, doses or times may be names."""
    numbers = [float(cell.replace(",", ".")) for cell in first if is_number(cell)]
    if not numbers or list(map(is_number, first)) != list(map(is_number, second)):
        return False
    if is_number(first[0]):
        return True
    if not first[0] or all(value.is_integer() and 1800 <= value <= 2200 for value in numbers):
        return False
    if re.sub(r"\d+", "0", first[0]) == re.sub(r"\d+", "0", second[0]):
        return True
    steps = np.diff(numbers)
    return len(numbers) < 2 or not (all(steps >= 0) or all(steps <= 0))


def _without_footnotes(cells: Cells, body: Rows, notes: list[str]) -> Rows:
    """Without the last rows, if they have one cell each and are set apart or read as prose."""
    wide = np.flatnonzero(cells.filled[body] > 1)
    if len(wide) <= len(body) / 2 or wide[-1] == len(body) - 1:
        return body
    for end in range(wide[-1] + 1, len(body)):
        [*_, text] = row = cells.row(body[end])
        set_apart = body[end] > body[end - 1] + 1 and not is_number(text)
        if set_apart or (len(row) == 1 and re.match(r"[#*†]|\w+: |(\S+ ){5}", text)):
            skipped = plural(len(body) - end, "row")
            notes.append(f"Skipped {skipped} below the table: {_quote(cells, body[end])}.")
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


def _aligned(cells: Cells, header: list[str], body: Rows, notes: list[str]) -> list[str]:
    """The header with a place for R's row names, if it needs one. No row may be wider."""
    wide = body[cells.reach[body] > len(header)]
    if len(wide):
        all_one_longer = (cells.lengths[body] == len(header) + 1).all()
        if all_one_longer and len(pc.unique(cells.column(0, body))) == len(body):
            return ["", *header]
        raise Unreadable(
            f"row {wide[0] + 1:,} has {cells.reach[wide[0]]} cells, but the header has "
            f"{len(header)}: {_quote(cells, wide[0])}. Name every column, and put quotation marks "
            "around a cell that holds the separator"
        )
    if len(short := body[cells.lengths[body] < cells.reach[body].max()]):
        notes.append(
            f"{plural(len(short), 'row')} ended early, first row {short[0] + 1:,}; "
            "the last cells are taken as missing."
        )
    return header


def _quote(cells: Cells, row: int) -> str:
    text = ", ".join(filter(None, cells.row(row)))
    return repr(text if len(text) <= 60 else f"{text[:60]}…")
