"""Numbers as people type them, and when a column with a few words in it is still numeric."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ocula.wording import listing, plural

Mark = Literal[".", ","]

_GROUPING = {".": r"[, '’\x{a0}\x{202f}]", ",": r"[. '’\x{a0}\x{202f}]"}
_SPELLING = {
    mark: rf"(?i)^[-+−]?(((\d+|[1-9]\d{{0,2}}({grouping}\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)"
    r"(e[-+−]?\d+)?|inf(inity)?)$"
    for mark, grouping in _GROUPING.items()
}
_PLAIN = re.compile(r"[-+]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]+)?")
_CODE = r"^(0\d+|\d{16,})$"  # a number would lose its zeros, or its last digits
_BOUND = r"^([<>]=?|[≤≥])\s*"
_PERCENT = r"[\s\x{a0}\x{202f}]*%$"
_PLACEHOLDER = (
    r"(?i)^(n[./ ]?[adst]\.?|nan|null|none|nil|missing|unknown|pending|tb[acd]|fail(ed)?|error"
    r"|undetermined|(not|no) \w+|<? ?l?lo[dq]|b[dq]l|[-–—?.*]+|#[a-z/0]+[!?]?)$"
)
# With no more whole numbers than a genome has chromosomes, a word among them is a category.
_MOST_CATEGORIES = 50
_SAMPLE = 1000


@dataclass(frozen=True)
class Convention:
    """What the rest of the table says of 1,234 and 1.234."""

    mark: Mark
    certain: bool


def is_number(cell: str) -> bool:
    return _PLAIN.fullmatch(cell) is not None


def is_placeholder(cell: str) -> bool:
    """Whether it stands for a number that is not there, as "n.d." and "pending" do."""
    return re.match(_PLACEHOLDER, cell) is not None


def convention_of(columns: list[pa.Array], separator: str) -> Convention:
    sample = pa.concat_arrays([column[:_SAMPLE] for column in columns[:_SAMPLE]])
    points, commas = _votes(sample)
    if points or commas:
        return Convention("," if commas > points else ".", certain=True)
    dotted = _count(sample, r"^-?\d+\.\d+$")
    return Convention("," if separator == ";" and not dotted else ".", certain=False)


def as_numbers(
    name: str, text: pa.Array, convention: Convention, separator: str, notes: list[str]
) -> pa.Array | None:
    """The column as numbers, or None if it is not one. Missing cells are null in `text`."""
    if (plain := _plain(text, convention, separator)) is not None:
        return plain
    if _count(text, "[０-９]"):
        for wide, narrow in zip("０１２３４５６７８９．，－＋％", "0123456789.,-+%", strict=True):
            text = pc.replace_substring(text, wide, narrow)
    if not _count(text, r"^[-+−<>≤≥=\s]*[.,]?\d") or _count(text, _CODE):
        return None
    bare = pc.replace_substring_regex(text, f"{_BOUND}|{_PERCENT}", "")
    points, commas = _votes(bare)
    mark: Mark = convention.mark if points == commas else "," if commas > points else "."
    if mark == "," and convention == Convention(".", certain=True) and separator == ",":
        return None  # lists such as "1,2"
    spelled = pc.match_substring_regex(bare, _SPELLING[mark])
    values = _values(pc.if_else(spelled, bare, None), mark)
    strays = text.filter(pc.invert(spelled))
    bounds = text.filter(pc.and_(spelled, pc.match_substring_regex(text, _BOUND)))
    exact = len(values) - values.null_count - len(bounds)
    words = len(strays) - _count(strays, _PLACEHOLDER)
    if not exact or words > exact / 4 or ((words or len(bounds)) and not _is_measured(values)):
        if exact > max(1, (words + len(bounds)) / 3):
            found = _examples(pa.concat_arrays([strays, bounds]))
            notes.append(f"{name!r} is read as text, as it has {found} among its numbers.")
        return None
    if percents := _count(text.filter(spelled), _PERCENT):
        if percents < exact:
            notes.append(f"{name!r} is read as text, as only some of its numbers have a % sign.")
            return None
        notes.append(f"{name!r} is in per cent.")
    if len(strays):
        cells = plural(len(strays), "cell")
        notes.append(f"{name!r} has {cells} with no number, taken as missing: {_examples(strays)}.")
    if len(bounds):
        cells = plural(len(bounds), "cell")
        notes.append(f"{name!r} has {cells} with a bound, taken as the value: {_examples(bounds)}.")
    if points == commas:
        _note_doubt(name, bare, values, convention, notes)
    return _whole_if_possible(values)


def _plain(text: pa.Array, convention: Convention, separator: str) -> pa.Array | None:
    """The quick way, for a column that a program wrote."""
    try:
        text[:100].cast(pa.float64())  # a cast goes on to the end, slowly, before it fails
        values = text.cast(pa.float64())
    except pa.ArrowInvalid:
        return None
    dots_may_group = convention.mark == "," or (separator == ";" and not convention.certain)
    if dots_may_group or _count(text, _CODE + "|(?i:nan)"):
        return None
    return _whole_if_possible(values)


def _values(text: pa.Array, mark: Mark) -> pa.Array:
    text = pc.replace_substring_regex(text, _GROUPING[mark], "")
    return pc.replace_substring(pc.replace_substring(text, ",", "."), "−", "-").cast(pa.float64())


def _whole_if_possible(values: pa.Array) -> pa.Array:
    numbers = values.to_numpy(zero_copy_only=False)
    whole = (np.abs(numbers) < 2**53).all() and (numbers == np.trunc(numbers)).all()
    return values.cast(pa.int64()) if whole else values


def _votes(text: pa.Array) -> tuple[int, int]:
    """How many cells are numbers only with a decimal point, and only with a decimal comma."""
    point, comma = (pc.match_substring_regex(text, _SPELLING[mark]) for mark in ".,")
    return pc.and_not(point, comma).true_count, pc.and_not(comma, point).true_count


def _is_measured(values: pa.Array) -> bool:
    distinct = pc.unique(values.drop_null()).to_numpy()
    return len(distinct) > _MOST_CATEGORIES or bool((distinct != np.trunc(distinct)).any())


def _note_doubt(
    name: str, text: pa.Array, values: pa.Array, convention: Convention, notes: list[str]
) -> None:
    doubtful = pc.and_(pc.match_substring_regex(text, "[.,]"), values.is_valid())
    if (first := pc.index(doubtful, True).as_py()) < 0:
        return
    typed, value = text[first].as_py(), values[first].as_py()
    if not convention.certain or convention.mark not in typed:
        notes.append(
            f"In {name!r}, {typed} could have a decimal mark or a thousands separator; it is read "
            f"as {value:.15g}. If that is wrong, save the file without thousands separators."
        )


def _count(text: pa.Array, pattern: str) -> int:
    return int(pc.match_substring_regex(text, pattern).true_count)


def _examples(text: pa.Array) -> str:
    distinct = pc.unique(text)
    shown = [repr(cell[:30]) for cell in distinct[:3].to_pylist()]
    return listing(shown + ["others"] * (len(distinct) > 3))
