"""The order in which a reader expects categories: Stage II before Stage X, chr2 before chr10."""

import re
from collections.abc import Iterable

_MONTHS = "january february march april may june july august september october november december"
_DAYS = "monday tuesday wednesday thursday friday saturday sunday"
_SEQUENCES = [
    sequence.split()
    for sequence in (
        _MONTHS,
        " ".join(month[:3] for month in _MONTHS.split()),
        _DAYS,
        " ".join(day[:3] for day in _DAYS.split()),
        "none control low mild medium mid intermediate moderate high severe",
        "baseline pre before during post after",
        "early mid middle late",
        "small medium large",
        "young middle old",
        "spring summer autumn fall winter",
        "never former current",
        "down ns up",
    )
]
_CONTROLS = {"control", "ctrl", "wt", "wild type", "vehicle", "placebo", "untreated", "dmso"}
_CONTROLS |= {"mock", "baseline", "normal", "healthy", "naive", "sham"}
_ROMAN = re.compile(r"(?<![A-Za-z])(?=[IVX])(X{0,3})(IX|IV|V?I{0,3})(?=[A-Ca-c]?(?![A-Za-z]))")
_UNITS = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]
_SEX_CHROMOSOMES = {"x": 1001, "y": 1002, "xy": 1003, "m": 1004, "mt": 1004}


def natural_order(levels: Iterable[str]) -> list[str]:
    names = list(levels)
    for sequence in _SEQUENCES:
        if all(name.lower() in sequence for name in names):
            return sorted(names, key=lambda name: sequence.index(name.lower()))
    if graded := _graded(names):
        return graded
    bare = {name: re.sub(r"(?i)^chr", "", name).lower() for name in names}
    if all(own.isdecimal() or own in _SEX_CHROMOSOMES for own in bare.values()):
        return sorted(names, key=lambda name: _SEX_CHROMOSOMES.get(bare[name]) or int(bare[name]))
    roman = len(names) < 200 and sum(bool(_ROMAN.search(name)) for name in names) > len(names) / 2
    return sorted(names, key=lambda name: _place(_ROMAN.sub(_arabic, name) if roman else name))


def _graded(names: list[str]) -> list[str] | None:
    """Names that differ only in one word of a sequence, as “Low dose” and “High dose” do."""
    controls = [name for name in names if name.lower() in _CONTROLS]
    words = {
        name: set(re.split(r"[\s_.-]+", name.lower())) for name in names if name not in controls
    }
    shared = set.intersection(*words.values()) if words else set()
    own = {name: " ".join(parts - shared) for name, parts in words.items()}
    for sequence in _SEQUENCES:
        if all(word in sequence for word in own.values()):
            return controls + sorted(own, key=lambda name: sequence.index(own[name]))
    return None


def _arabic(numeral: re.Match[str]) -> str:
    return str(10 * len(numeral[1]) + _UNITS.index(numeral[2]))


def _place(name: str) -> tuple[bool, list[tuple[float, str]]]:
    pieces = re.split(r"((?:^-)?\d+(?:\.\d+)?)", name.casefold())
    parts = [(float(piece), "") if i % 2 else (0, piece) for i, piece in enumerate(pieces)]
    return name.lower() not in _CONTROLS, parts
