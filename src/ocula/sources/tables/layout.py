"""Where the table lies among titles, comments, empty rows and footnotes, and its column names."""

import re
from collections import Counter
from itertools import count, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ocula.sources.tables.asides import are_alike, are_units, data_rows, next_header
from ocula.sources.tables.cells import Cells, Rows
from ocula.sources.tables.numbers import is_number, is_placeholder
from ocula.sources.tables.table import Unreadable, check_shape
from ocula.wording import listing, plural

_HEAD_ROWS = 200


def find_columns(cells: Cells, notes: list[str]) -> dict[str, pa.Array]:
    """Each column's name and its cells."""
    rows = np.flatnonzero(cells.filled)
    if not len(rows):
        raise Unreadable("it is empty")
    start = _start(cells, rows)
    start += _settings(cells, rows[start:])
    top, body = rows[start], rows[start + 1 :]
    if not len(body):
        raise Unreadable("it has a header but no rows")
    header, titles = cells.row(top), start
    if start and rows[start - 1] == top - 1 and (joined := _grouped(cells.row(top - 1), header)):
        notes.append(f"Joined the two rows of the header, as in {joined[-1]!r}.")
        header, titles = joined, start - 1
    if titles:
        notes.append(f"Skipped {plural(titles, 'row')} above the header: {cells.quote(rows[0])}.")
    if _is_data(header, cells.row(body[0])):
        notes.append("The first row holds data, not names, so the columns are numbered.")
        header, body = [""] * cells.lengths[top], rows[start:]
    else:
        body = data_rows(cells, body, header, notes)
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
    header = [re.sub(r"\s*[\r\n]\s*|\xa0", " ", name) for name in header]
    # readr writes `...1` for no name and `mass...2` for a repeated one; dplyr would renumber them.
    header = [re.sub(r"(\.{3}\d+)+$|^\.\.\d+$|^\.{3}$", "", name) for name in header]
    taken, seen = set(header), set()
    suffixes = {name: count(2) for name in header}
    names: list[str] = []
    unnamed: list[str] = []
    repeated: list[str] = []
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
        if first.startswith(("#", "!")):
            if filled >= usual > 1 and _heads(cells, row, following):
                return place
        elif filled >= max(usual, below):
            if usual > 1 or following == row + 1 or _heads(cells, row, following):
                return place
        elif _heads(cells, row, following):
            if 2 * filled >= usual or following == row + 1:
                return place
        elif 2 * filled > max(usual, below) and following == row + 1:
            third = rows[min(place + 2, len(rows) - 1)]
            if not _heads(cells, following, third) or are_units(cells, following, third):
                return place
    return 0


def _settings(cells: Cells, rows: Rows) -> int:
    """How many of the first rows are an instrument's names and values, set apart from its table."""
    end = next_header(cells, rows[:_HEAD_ROWS])
    if end is None or cells.filled[rows[:end]].max() > 2:
        return 0
    values = [cells.row(row)[-1] for row in rows[1:end]]
    is_table = bool(values) and all(is_number(text) or is_placeholder(text) for text in values)
    is_lesser = cells.filled[rows[end]] > 2 and 2 * end < len(rows)
    return end if is_lesser or not is_table else 0


def _grouped(groups: list[str], header: list[str]) -> list[str] | None:
    """Each name after that of the group over it, where names repeat and that tells them apart."""
    names = list(filter(None, header))
    if len(set(names)) == len(names) or len(groups) > len(header):
        return None
    groups = groups + [""] * (len(header) - len(groups))
    for place in range(1, len(groups)):
        groups[place] = groups[place] or groups[place - 1]
    joined = [f"{group} {name}".strip() for group, name in zip(groups, header, strict=True)]
    return joined if len(set(joined)) == len(joined) else None


def _heads(cells: Cells, row: int, following: int) -> bool:
    """Whether it is a row of names, about as wide as a row with numbers that follows it."""
    names, values = cells.row(row), cells.row(following)
    if values[0].startswith(("#", "!")) and not values[0][1:].isdigit():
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
    if are_alike(first[0], second[0]):
        return True
    return len(numbers) < 2 or numbers not in (sorted(numbers), sorted(numbers, reverse=True))


def _aligned(cells: Cells, header: list[str], body: Rows, notes: list[str]) -> list[str]:
    """The header with a place for R's row names, if it needs one. No row may be wider."""
    wide = body[cells.reach[body] > len(header)]
    if len(wide):
        all_one_longer = (cells.lengths[body] == len(header) + 1).all()
        if all_one_longer and len(pc.unique(cells.column(0, body))) == len(body):
            return ["", *header]
        raise Unreadable(
            f"row {wide[0] + 1:,} has {cells.reach[wide[0]]} cells, but the header has "
            f"{len(header)}: {cells.quote(wide[0])}. Name every column, and put quotation marks "
            "around a cell that holds the separator"
        )
    if len(short := body[cells.lengths[body] < cells.reach[body].max()]):
        notes.append(
            f"{plural(len(short), 'row')} ended early, first row {short[0] + 1:,}; "
            "the last cells are taken as missing."
        )
    return header
