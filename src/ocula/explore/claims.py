"""Holds the numbers in a model's words against those that were measured."""

import math
import re
from collections.abc import Iterable
from decimal import Decimal

_NUMBER = re.compile(
    r"(?<![\w.])[-−]?(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d*\.?\d+)(?:[eE][-+]?\d{1,3})?(?!-?[dD]\b|\d)"
)
_WORDS = re.compile(
    r"\b(two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|dozens?|twenty|thirty|forty"
    r"|fifty|hundreds?|thousands?|millions?|half|twice)\b(?![ -](?:dimension|axes|orthogonal))",
    re.IGNORECASE,
)
_COUNTS = [
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
]


def checked(text: str, evidence: str, measured: Iterable[float] = ()) -> tuple[str, int]:
    """Without each sentence that has a number which rounds from none in the evidence; and how many
    of those there were."""
    known = [*measured, *(float(one) for one in _numbers(evidence))]
    known += [100 * one for one in known if 0 < one < 1]
    sentences = re.split(r"(?<=[.!?])\s+", text.strip())
    kept = [one for one in sentences if all(_is_among(own, known) for own in _numbers(one))]
    return " ".join(kept), len(sentences) - len(kept)


def _numbers(text: str) -> list[Decimal]:
    spelt = (word.lower() for word in _WORDS.findall(text))
    counts = [Decimal(_COUNTS.index(word) + 2 if word in _COUNTS else "inf") for word in spelt]
    digits = (one.replace(",", "").replace("−", "-") for one in _NUMBER.findall(text))
    return [*map(Decimal, digits), *counts]


def _is_among(said: Decimal, known: list[float]) -> bool:
    """To its last digit. Trailing zeros may be rounding too, but only by a twentieth."""
    if not math.isfinite(said):
        return False
    last, rough = (
        10.0 ** min(int(one.as_tuple().exponent), 300) / 2 for one in (said, said.normalize())
    )
    slack = max(last if said % 1 or abs(said) >= 10 else 0.05, min(rough, abs(float(said)) / 20))
    return any(abs(abs(one) - abs(float(said))) <= slack for one in known)
