"""Parts of speech that frames and background share, and the clauses that they are looked for in."""

import re

from ocula.language.grammar import Grammar, Phrase
from ocula.language.scene.phrases import scene_grammar

_JOINT = re.compile(
    r"((?:(?:[,;:!?)]|\.(?!\w)| -(?= ))+(?:\s+|$)| \((?=[a-z]+ [a-z]))(?:(?:and|so|but|then) )*"
    r"| (?:so|and then|but) )",
    re.IGNORECASE,
)
_PEOPLE = """supervisor boss advisor adviser pi reviewer referee journal editor prof professor
    teacher tutor colleague collaborator client customer doctor resident attending consultant
    registrar publisher coauthor author manager committee student postdoc reader audience viewer
    examiner sponsor funder folks people engineer modeler physicist oceanographer scientist family
    public parent"""
_PROFESSION = re.compile(r"(?i)\w*(?:surgeon|ologist|ician)s?")
_OCCASIONS = """talk slide paper poster presentation publication print printing printout thesis
    report manuscript lecture class course seminar tutorial teaching training exam meeting
    conference workshop rounds mdt handout leaflet brochure website blog newsletter proposal
    grant application abstract dissertation chapter supplement submission revision rebuttal
    review response caption methods results discussion notes notebook logbook archive article brief
    documentation demo demonstration illustration outreach release purpose reason sake comparison
    consistency clarity context completeness convenience legibility readability reference
    reproducibility validation verification check qc qa inspection assessment evaluation analysis
    project investigation planning preparation debugging diagnosis screening staging followup
    workup quantification interpretation balance budget overview summary video information fun
    curiosity ppt powerpoint keynote preprint visibility orientation simplicity brevity"""
"""What a picture may be for. Nothing here could be a part of the data: "for the liver" stays."""
_PARTS = {
    "i": "i|we|i'd|we'd|i'll|we'll|id {really|also|just|now|still|actually|simply|do|would|should}",
    "i_am": "(i am | i'm | im | we are | we're | <i> be) {really|also|just|now|mainly|mostly|most"
    "|particularly|very|more}",
    "person": "[the|my|our|his|her|their|most [<word>]] (<role> | lab|group|team|department"
    "|hospital|clinic|facility|institute|community|protocol|template|guideline~|guide|policy)"
    " [[#] <number>] | he|she",
    "numbered": "figure|fig|table|chapter|reviewer|referee|aim|appendix [.|#|s] <number> [a|b|c|d]",
    "quality": "!(each|every|all|first|second|third|last|other|whole|entire) <word>",
    "occasion": "[<quality>] [<quality>] [<quality>] [<quality>] (<numbered> | <role>"
    " | panel a|b|c|d|e|f|g|h | my|our [own] records|study | the record | supplementary material"
    " | follow|work up | tumor|tumour board | <use> [section|figure|fig|slide~])"
    " [today|tomorrow|tonight | next <word>]",
}


def speech_grammar() -> Grammar:
    grammar = Grammar()
    for category, words in (("role", _PEOPLE), ("use", _OCCASIONS)):
        forms = (f"{word}{ending}" for word in words.split() for ending in ("", "s"))
        grammar.lexicon.update(category, dict.fromkeys(forms, True))
    grammar.rule("role", "<word:word>", lambda word: _PROFESSION.fullmatch(word), cost=-1.2)
    for category, pattern in _PARTS.items():
        grammar.rule(category, pattern)
    # So that these are not taken for slips.
    grammar.words |= scene_grammar().words | scene_grammar().lexicon.words
    return grammar


def clauses_of(text: str) -> list[tuple[str, str]]:
    """Each clause, with the signs and words that join it to the next."""
    parts = [*_JOINT.split(text), ""]
    return list(zip(parts[::2], parts[1::2], strict=True))


def form_of(clause: str, grammar: Grammar) -> Phrase | None:
    """The phrase that is the whole clause; of several, that which leaves the fewest words open."""
    phrases = grammar.parse(clause)
    return phrases[0] if len(phrases) == 1 and phrases[0].kind != "unknown" else None
