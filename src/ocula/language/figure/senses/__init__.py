"""Words with several senses, settled by what stands around them."""

from ocula.language.figure.senses import data, looks, small_words
from ocula.language.figure.senses.base import settle

__all__ = ["data", "looks", "settle", "small_words"]
