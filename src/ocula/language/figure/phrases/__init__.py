"""The phrases that a request about a figure is cut into. Each has a kind and a value."""

from functools import cache

from ocula.language.figure.phrases import (
    bland,
    categories,
    formulas,
    glue,
    look,
    overlays,
    plots,
    steps,
)
from ocula.language.figure.phrases.base import Phrasebook


@cache
def phrasebook() -> Phrasebook:
    book = Phrasebook()
    for topic in (categories, formulas, plots, steps, overlays, look, glue, bland):
        topic.add_phrases(book)
    return book
