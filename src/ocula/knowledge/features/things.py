"""The things that a picture might be of, how they are related, and SigLIP's vectors for them."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ocula.models.vision.ranker import Vectors, load_ranker
from ocula.settings import Settings, load_settings

_PHRASINGS = ("a 3d rendering of {}", "{} 3d model")
_VECTORS = Path(__file__).with_suffix(".npz")
_IDLE = {"a", "an", "the", "some", "its", "whole", "entire", "main", "human", "3d", "surface"}
_IRREGULAR = {"leaves": "leaf", "teeth": "tooth", "feet": "foot", "nuclei": "nucleus"}


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def things() -> dict[str, list[str]]:
    """The names of each, by the first of them."""
    lines = (line.split(", ") for group in _table()["things"].values() for line in group)
    return {names[0]: names for names in lines}


def looks_of(thing: str) -> list[str]:
    """The phrases that SigLIP knows it by."""
    return list(_table()["looks"].get(thing, things()[thing]))


def is_beyond_sight(thing: str) -> bool:
    """A diagnosis, or what looks like something that is scanned far more often."""
    return thing in _table()["findings"] or thing in lookalikes_of(set(things()))


def words_of(name: str) -> tuple[str, ...]:
    """Without the words that tell nothing, and cut so that singular and plural are one."""
    words = (_IRREGULAR.get(w, w) for w in re.findall(r"[^\W_]+", name.casefold()))
    return tuple(re.sub(r"(ies|es|s|e|y)$", "", w) or w for w in words if w not in _IDLE)


def named(name: str) -> set[str]:
    """The things that go by this name."""
    words = words_of(name)
    return {thing for thing, names in things().items() if words in map(words_of, names)}


def compound_names() -> list[str]:
    return [name for names in things().values() for name in names if name.count(" ") == 1]


def is_anatomy(name: str) -> bool:
    lines = (line for group in ("body", "skeleton", "organs") for line in _table()["things"][group])
    return not named(name).isdisjoint(line.split(", ")[0] for line in lines)


def has_listed_word(name: str) -> bool:
    return any(map(named, name.split()))


def examples_of(kinds: set[str]) -> set[str]:
    """They themselves, and what is of their kind, as a skull is of bone."""
    return kinds.union(*(_table()["kinds"].get(kind, ()) for kind in kinds))


def kinds_of(examples: set[str]) -> set[str]:
    return {kind for kind, own in _table()["kinds"].items() if examples.intersection(own)}


def lookalikes_of(some: set[str]) -> set[str]:
    return {other for one in some for other in _table()["lookalikes"].get(one, ())}


def parts_of(wholes: set[str]) -> set[str]:
    return {part for whole in wholes for part in _table()["parts"].get(whole, ())}


def wholes_of(parts: set[str]) -> set[str]:
    return {whole for whole, own in _table()["parts"].items() if parts.intersection(own)}


def embed_names(names: Sequence[str], settings: Settings) -> Vectors:
    texts = [phrasing.format(name) for name in names for phrasing in _PHRASINGS]
    vectors = load_ranker(settings).embed_texts(texts).reshape(len(names), len(_PHRASINGS), -1)
    summed = vectors.sum(axis=1)
    return np.asarray(summed / np.linalg.norm(summed, axis=1, keepdims=True))


@cache
def name_vectors() -> dict[str, Vectors]:
    """They are shipped, since making them takes minutes."""
    with np.load(_VECTORS) as stored:
        return dict(zip(stored["names"].tolist(), stored["vectors"].astype("f4"), strict=True))


def _write_vectors() -> None:
    known = name_vectors() if _VECTORS.exists() else {}
    names = [name for thing in things() for name in looks_of(thing)]
    if new := [name for name in names if name not in known]:
        known |= dict(zip(new, embed_names(new, load_settings()), strict=True))
    np.savez_compressed(_VECTORS, names=names, vectors=np.array([known[n] for n in names], "f2"))


if __name__ == "__main__":
    _write_vectors()
