"""Text as the words by which it is indexed and searched."""

import re
import unicodedata
from functools import lru_cache

_CHUNK = re.compile(r"[^\W_]+")
_RUN = re.compile(r"[2-5][dD](?![a-z])|\d+|\D+")
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_COMPOUND = re.compile(r"(?<![^\W_])([^\W\d_]+)(?=[-&]([^\W\d_]+))")


def plain(text: str) -> str:
    """Without accents, ligatures and possessives."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text.replace("’", "'"))
        text = "".join(char for char in text if not unicodedata.combining(char))
    return re.sub(r"(?<=\w)'s\b", "", text)


def chunks(text: str) -> list[str]:
    """Runs of letters and digits, in their own case."""
    return _CHUNK.findall(plain(text))


@lru_cache(2**16)
def parts(chunk: str) -> tuple[str, ...]:
    """Parted at humps and digits: microCT3 is micro, ct and 3."""
    return tuple(part.lower() for run in _RUN.findall(chunk) for part in _HUMP.split(run))


def words(text: str) -> list[str]:
    return [part for chunk in chunks(text) for part in parts(chunk)]


def indexed(text: str) -> list[str]:
    """Its words in order, so that a phrase is found; and then the compounds, whole."""
    found: list[str] = []
    wholes = [(first + second).lower() for first, second in _COMPOUND.findall(plain(text))]
    for chunk in chunks(text):
        found += (own := parts(chunk))
        if len(own) > 1:
            wholes += {chunk.lower(), *_RUN.findall(chunk.lower())}.difference(own)
    return found + sorted(set(wholes))


def name_key(name: str) -> str:
    """The same for Stag Beetle, stag_beetle and stagbeetle."""
    return "".join(chunks(name)).casefold() or name


def singular(word: str) -> str:
    return word[:-1] if len(word) > 4 and word.endswith("s") and word[-2] not in "sui" else word
