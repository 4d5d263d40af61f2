"""Words with several senses, settled by what stands around them."""

from ocula.language.figure.senses import (
    data,
    denials,
    descriptions,
    everyday,
    looks,
    marks,
    small_words,
    verbs,
)
from ocula.language.figure.senses.base import settle

__all__ = [
    "data",
    "denials",
    "descriptions",
    "everyday",
    "looks",
    "marks",
    "settle",
    "small_words",
    "verbs",
]
