"""What can be said of a scene. A slot that fills an action's parameter has its name."""

from functools import cache

from ocula.language.common import add_common_phrases, base_grammar
from ocula.language.grammar import Grammar
from ocula.language.scene.flow import phrases as flow
from ocula.language.scene.medical import phrases as medical
from ocula.language.scene.microscopy import phrases as microscopy
from ocula.language.scene.phrases import (
    beyond,
    camera,
    colors,
    data,
    exports,
    features,
    layers,
    movies,
    numbers,
    page,
    places,
    pointing,
    questions,
    styles,
    talk,
    times,
    verbs,
)


@cache
def scene_grammar() -> Grammar:
    from ocula.language.scene.climate import phrases as climate

    grammar = base_grammar()
    # Of readings that cost the same, the earlier wins.
    for family in (
        data, times, layers, pointing, verbs, colors, styles, page, camera, movies, questions,
        numbers, places, talk, features, medical, microscopy, exports, flow, beyond,
    ):  # fmt: skip
        family.add_phrases(grammar)
    climate.add_phrases(grammar)
    add_common_phrases(grammar)
    return grammar
