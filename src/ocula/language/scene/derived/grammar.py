"""What can be said of derived fields, apart from all else that a request says."""

from functools import cache

from ocula.language.grammar import Grammar
from ocula.language.scene.derived import formulas, orders, statistics, treatments
from ocula.language.scene.phrases import scene_grammar


@cache
def derived_grammar() -> Grammar:
    grammar = Grammar()
    for family in (formulas, statistics, treatments, orders):
        family.add_rules(grammar)
    grammar.nested = {"atom", "tight", "factor", "product", "sum", "formula"}
    grammar.words |= scene_grammar().words | scene_grammar().lexicon.words
    return grammar
