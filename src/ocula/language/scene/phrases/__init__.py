"""What can be said of a scene. A slot that fills an action's parameter has that parameter's name."""

from functools import cache

from ocula.language.common import add_common_phrases, base_grammar
from ocula.language.grammar import Grammar
from ocula.language.scene.phrases import camera, data, layers, look, numbers, questions, talk


@cache
def scene_grammar() -> Grammar:
    grammar = base_grammar()
    for family in (data, layers, look, camera, questions, numbers, talk):
        family.add_phrases(grammar)
    add_common_phrases(grammar)
    return grammar
