"""The words and numbers of a request, for comparing it with what a model made of it."""

import re

_IDLE = """a about actually add all also an and any are as at be but by can could display do does
    draw each for from get give go has have here how i if in instead into is it its just keep let
    like look make me more my need now of ok on one only or out over picture please plot put same
    see set should show so some than thank thanks that the their them then there these they this
    those to too try turn up us use using very view want was we what when where which while will
    with would you"""
IDLE = frozenset(_IDLE.split())
_NUMBER = re.compile(r"(?<![\w.#])-?(?:\d{1,3}(?:,\d{3})+|\d*\.?\d+)(?:[eE][-+]?\d+)?(?![dD]\b|\d)")


def stem(word: str) -> str:
    word = word.replace("colour", "color").replace("grey", "gray")
    return re.sub(r"(?<=\w{3})(ing|ed|es|e|s)$", "", word)


def stems(text: str) -> set[str]:
    """Of the words that carry meaning."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text).lower()
    words = re.findall(r"[^\W\d_]+", re.sub(r"['’](s|t|d|m|ll|re|ve)\b", "", spaced))
    return {stem(word) for word in words if word not in IDLE}


def numbers_in(text: str) -> list[float]:
    return [float(found.replace(",", "")) for found in _NUMBER.findall(text)]


def clipped(text: str, most: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"
