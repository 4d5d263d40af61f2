"""Conditions on size, dimensions and time, read out of a query's words."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from math import inf

import numpy as np
from numpy.typing import NDArray

Facts = Mapping[str, NDArray[np.float64]]
"""Each fact of every entry, with NaN where its listing does not say."""
Bound = tuple[str, float, float]


@dataclass(frozen=True)
class Filter:
    says: str
    subject: str
    """What an entry must list for the filter to be checked."""
    bounds: tuple[Bound, ...]
    words: tuple[str, ...] = ()
    """An entry that lists no such fact passes if it has one of these."""

    def check(self, facts: Facts) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Which entries are known to pass, and which to fail."""
        passes = [(facts[name] >= low) & (facts[name] <= high) for name, low, high in self.bounds]
        fails = [(facts[name] < low) | (facts[name] > high) for name, low, high in self.bounds]
        return np.all(passes, axis=0), np.any(fails, axis=0)


_NUMBER = r"(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,15}(?:\.\d{1,6})?|\.\d{1,6}|an?|one|half an?)"
_BYTES = r"(?:[kmgtp]i?b|(?:kilo|mega|giga|tera|peta)?bytes?|gigs?|megs?)\b"
_LESS = r"under|below|(?:less|smaller|fewer|shorter) than|<"
_AT_MOST = (
    r"at most|up to|within|max(?:imum)?(?: of)?|(?:no|not) (?:more|bigger|larger) than|not over|<="
    r"|(?:that |which )?fits? (?:in|into|within)"
)
_MORE = r"over|above|(?:more|bigger|larger|greater|longer) than|exceeding|>"
_AT_LEAST = r"at least|min(?:imum)?(?: of)?|(?:no|not) (?:less|smaller|fewer) than|>="
_COMPARISON = (
    rf"(?:(?P<at_most>{_AT_MOST})|(?P<at_least>{_AT_LEAST})|(?P<less>{_LESS})|(?P<more>{_MORE})"
    r"|about|around|roughly|exactly)?\s*"
)
_AFTER = r"(?: or (?:(?P<or_less>less|smaller|fewer|under)|(?P<or_more>more|larger|bigger)))?"
_COUNTED = {
    "times": r"time ?(?:steps?|points?)|frames?|steps",
    "channels": r"channels?",
    "nz": r"(?:z[- ]?)?(?:slices|planes)",
    "longest": r"(?:voxels|pixels) (?:wide|across|(?:on )?a side|per side)",
    "voxels": r"voxels|pixels",
}
_SUBJECTS = {"times": "time steps", "channels": "channels"}
_YEAR = r"(?:1[6-9]\d\d|2[0-3]\d\d)"
_TIMED = ("time lapse", "timelapse", "time series", "hourly", "daily", "monthly", "4d")


def take_filters(text: str) -> tuple[list[Filter], str]:
    """The filters, and the text without their words."""
    found: list[Filter] = []
    for pattern, make in _rules():
        matches = re.compile(rf"(?<![\w.-])(?:{pattern})(?![\w-])", re.IGNORECASE)
        found += map(make, matches.finditer(text))
        text = matches.sub(" , ", text)
    return found, text


def _rules() -> Iterator[tuple[str, Callable[[re.Match[str]], Filter]]]:
    yield (
        rf"(?:between|from) (?P<low>{_NUMBER}) ?(?P<unit>{_BYTES})? (?:and|to) "
        rf"(?P<high>{_NUMBER}) ?(?P<last>{_BYTES})",
        _size_range,
    )
    yield rf"{_COMPARISON}(?P<n>{_NUMBER}) ?(?P<unit>{_BYTES}){_AFTER}", _size
    yield rf"{_COMPARISON}(?P<n>\d{{1,9}}(?: ?[x×] ?\d{{1,9}}){{1,2}}){_AFTER}", _shape
    yield rf"{_COMPARISON}(?P<n>\d{{1,9}}) ?(?:\^ ?3|³|cubed){_AFTER}", _shape
    for fact, nouns in _COUNTED.items():
        counted = rf"(?P<n>\d{{1,3}}(?:,\d{{3}}){{1,4}}|\d{{1,15}})[- ]?(?P<{fact}>{nouns})"
        yield rf"{_COMPARISON}{counted}{_AFTER}", _count
    yield (
        r"(?P<n>[234])[- ]?d|(?P<word>two|three|four)[- ]dimensional|volumetric|z[- ]stacks?",
        _dims,
    )
    yield (
        r"time[- ]?(?:lapses?|series|varying|dependent|resolved)|over time|movies?|videos?"
        r"|(?:several|multiple|many|with) time ?(?:steps|points)",
        lambda found: Filter("with time steps", "time steps", (("timed", 1, 1),), _TIMED),
    )
    yield (
        rf"(?:(?:between|from) )?(?P<low>{_YEAR})(?: ?[-–] ?| (?:and|to|through|until) )"
        rf"(?P<high>{_YEAR})",
        _span,
    )
    yield (
        r"(?:(?:(?P<before>before|prior to|earlier than)|(?P<after>after|beyond|later than)"
        r"|(?P<since>since)|until|through|by|in|for|covering) )?(?:the )?(?:year )?"
        rf"(?P<year>{_YEAR})(?P<decade>s)?",
        _year,
    )


def _number(text: str) -> float:
    return {"h": 0.5, "a": 1.0, "o": 1.0}.get(text[0].lower()) or float(text.replace(",", ""))


def _in_bytes(number: str, unit: str) -> float:
    base = 1024 if unit[1:].lower() == "ib" else 1000
    return float(_number(number) * base ** ("bkmgtp".index(unit[0].lower())))


def _range(found: re.Match[str], value: float, slack: float = 1) -> tuple[float, float]:
    if found["less"] or found["at_most"] or found["or_less"]:
        return -inf, value - bool(found["less"])
    if found["more"] or found["at_least"] or found["or_more"]:
        return value + bool(found["more"]), inf
    return value / slack, value * slack


def _size(found: re.Match[str]) -> Filter:
    bounds = _range(found, _in_bytes(found["n"], found["unit"]), slack=2)
    about = " (within a factor of two)" * (inf not in map(abs, bounds))
    return Filter(found[0].strip() + about, "size", (("bytes", *bounds),))


def _size_range(found: re.Match[str]) -> Filter:
    low = _in_bytes(found["low"], found["unit"] or found["last"])
    low, high = sorted([low, _in_bytes(found["high"], found["last"])])
    return Filter(found[0], "size", (("bytes", low, high),))


def _shape(found: re.Match[str]) -> Filter:
    sides = [float(side) for side in re.findall(r"\d+", found["n"])]
    sides = sides * 3 if len(sides) == 1 else sides
    bounds = [(f"n{axis}", *_range(found, side)) for axis, side in zip("xyz", sides, strict=False)]
    if len(sides) == 3 and bounds[0][1] != bounds[0][2]:
        bounds = [("voxels", *_range(found, float(np.prod(sides))))]
    return Filter(found[0].strip(), "shape", tuple(bounds))


def _count(found: re.Match[str]) -> Filter:
    fact = next(name for name in _COUNTED if name in found.groupdict())
    bounds = _range(found, _number(found["n"]))
    return Filter(found[0].strip(), _SUBJECTS.get(fact, "shape"), ((fact, *bounds),))


def _dims(found: re.Match[str]) -> Filter:
    count = int(found["n"] or {"two": 2, "four": 4}.get((found["word"] or "").lower(), 3))
    bounds: tuple[Bound, ...] = (("nz", 1, 1),) if count == 2 else (("nz", 2, inf),)
    timed: tuple[Bound, ...] = (("timed", 1, 1),) * (count == 4)
    return Filter(f"{count}-D", "dimensions", bounds + timed, (f"{count}d",))


def _span(found: re.Match[str]) -> Filter:
    low, high = sorted([int(found["low"]), int(found["high"])])
    bounds = (("first_year", -inf, high), ("last_year", low, inf))
    return Filter(f"with years in {low}–{high}", "years", bounds, (str(low), str(high)))


def _year(found: re.Match[str]) -> Filter:
    first = int(found["year"])
    last = first + 9 * bool(found["decade"])
    if found["before"]:
        return Filter(f"with years before {first}", "years", (("first_year", -inf, first - 1),))
    if found["after"] or found["since"]:
        start = first if found["since"] else last + 1
        return Filter(f"with years from {start}", "years", (("last_year", start, inf),))
    bounds = (("first_year", -inf, last), ("last_year", first, inf))
    return Filter(f"covering {first}{found['decade'] or ''}", "years", bounds, (str(first),))
