"""The ways to spell a request out: abbreviations, clipped words and slips in short ones."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice, product

from ocula.language.abbreviations import ABBREVIATIONS
from ocula.language.lexicon import Lexicon
from ocula.language.rewording.wordings import Wording
from ocula.language.scene.derived.grammar import derived_grammar
from ocula.language.scene.measuring.grammar import question_grammar
from ocula.language.scene.phrases import scene_grammar
from ocula.language.tokens import spelling, tokenize
from ocula.language.typos import is_common, is_one_slip

_MOST_SPELLINGS = 12
_MOST_GUESSES = 6
_NAMES = ("field_name", "field", "label", "layer_name")
_SAYS_NOTHING = ("bland", "purpose", "person", "program")
_UNITS = {"celsius", "kelvin", "fahrenheit", "pascal", "pascals", "kilopascals", "hounsfield"}
_SHORT = re.compile(
    r"(?<![\w./'’#-])(?:w/(?:out|o|in)\b|w/|b[/&][cw]\b|\d?[^\W\d_]+\d?(?![\w'’/(]|\.\w))"
    r"|(?<=[a-z]-)[a-z]+\b|@|-+>|=>|→|~(?=\s?\d)|#(?= ?[a-z]{2,}s\b| of\b)|(?<= )\+(?= )"
    r"|(?<![\w.])\d+(?:\.\d+)?k\b",
    re.IGNORECASE,
)
_SIGNS = {
    "@": ("at",), "~": ("about",), "#": ("number of",), "+": ("+", "and"), "w/": ("with",),
    **dict.fromkeys(["->", "-->", "=>", "→"], ("to", "as")),
}  # fmt: skip
_LINKS = r"(?:of|by|the|and|or|in|on|at|to|for|vs|is|over|along|from)"
_MODAL = r" (?:be|u|you|i|we|it|help|look|do|like|love|work|show|go|have|make|rather|prefer)\b"
_BY_NEIGHBORS = (
    # These may be fields that this data lacks, so the words on either side must rule that out.
    ("shd|shld|shud", "should", r"", _MODAL),
    ("wd|wld|wud", "would", r"", _MODAL),
    ("cd|cld|cud", "could", r"", _MODAL),
    ("int", "integral", r"(?:^|the |surface |area |volume )$", r" (?:of )?\w+ (?:over|on|across) "),
    ("rad", "radiological", r"", r" (?:conv|orient)"),
    ("ortho", "orthogonal", r"", r" (?:view|slice|plane|section|cut)s"),
    ("mag", "magnitude", r"\b(?:vort|vel|grad|curl|disp|wind|u\b)\w* $", r""),
    ("w", "with", rf"(?<!\w)(?!(?:{_LINKS}|show|plot|me|mean|max|min) $)\w+\W* $",
     rf" (?!{_LINKS}\b(?<!the)|[-\d.]+(?:$|,| l))[\w\"]"),
    ("n", "and", r"\w,? $", r" [a-z]"),
    ("n", "number of", r"^(?:the )?$", r" [a-z]+[si]\b"),
    ("c", "see", r"\b(?:let'?s|to|can'?t?|wanna|i|me) $", r" (?:it|the|a|an|this|that|what)\b"),
    ("u", "you", r"\b(?:can|could|would|will|cld|wld|thank) $", r""),
    ("r", "are", r"\b(?:what|where|which|there|\w{3,}s) $",
     r" (?:the|there|too|in|so|way|all|not|empty)\b"),
    ("p", "pretty", r"\b(?:it'?s|is|looks|are) $", r" [a-z]{3}"),
    ("v", "very", r"\b(?:it'?s|is|looks|are|it) $", r" [a-z]{3}"),
    ("p|P", "pressure", r"", r"(?! ?[=<>])"),
    ("T", "temperature", r"", r"(?! ?[=<>])"),
    ("its", "it's", r"(?:^|[,.;] |\b(?:but|because|lol|ugh) )$",
     r" (?:so|too|way|super|p|v|very|really|kinda|pretty|all|not|a|just|still)\b"),
)  # fmt: skip


def spellings(said: Wording, left: str, names: Lexicon) -> list[Wording]:
    """`left` holds the words that were not carried out. Empty if there are too many ways."""
    text, own = said.text, set(_places_of_names(said.text, names))
    stuck = {*re.findall(r"\w+|\S", left.lower()), *left.lower().split()}
    choices = [
        (found, senses)
        for found in _SHORT.finditer(text)
        if found.start() not in own and (senses := _senses(found, stuck, names))
    ]
    ways = list(islice(product(*(senses for _, senses in choices)), _MOST_SPELLINGS + 1))
    spelt = []
    for way in ways if len(ways) <= _MOST_SPELLINGS else ():
        changes = [(f, sense) for (f, _), sense in zip(choices, way, strict=True) if sense != f[0]]
        out = text
        for found, sense in reversed(changes):
            gap = "" if found[0].isalnum() else " "
            out = f"{out[: found.start()]}{gap}{sense}{gap}{out[found.end() :]}"
        spelt.append(said.read_as(" ".join(out.split()), *((f[0], s) for f, s in changes)))
    return spelt


def _places_of_names(text: str, names: Lexicon) -> Iterator[int]:
    tokens = tokenize(text)
    words = [token.word for token in tokens]
    for at, category in product(range(len(words)), _NAMES):
        for end, _ in names.matches(category, words, at):
            yield from (token.start for token in tokens[at:end])


def _senses(found: re.Match[str], stuck: set[str], names: Lexicon) -> tuple[str, ...]:
    typed, word = found[0], spelling(found[0])
    before, after = found.string[: found.start()].lower(), found.string[found.end() :].lower()
    if re.fullmatch(r"[\d.]+k", typed):
        # With a capital, it is kelvins; and "4k" may be a picture's size.
        return (
            (f"{float(typed[:-1]) * 1000:g}",) if word in stuck and float(typed[:-1]) < 100 else ()
        )
    if word in _SIGNS:
        return _SIGNS[word] if word != "+" or word in stuck else ()
    for short, sense, behind, ahead in _BY_NEIGHBORS:
        if re.fullmatch(short, typed) and re.search(behind, before) and re.match(ahead, after):
            return (sense,)
    is_known = word in _known()
    if not (typed[1:] == typed[1:].lower() or (typed.isupper() and len(typed) > 2)):
        return ()
    if word in ABBREVIATIONS and (word in stuck or not is_known):
        is_doubtful = is_known and len(ABBREVIATIONS[word]) > 1
        return (*ABBREVIATIONS[word], *[typed] * is_doubtful)
    # Capitals make an acronym, which is short for nothing here: SSH, CSF.
    is_clipped = len(word) > 2 and typed[1:].islower() and typed.isalpha() and word in stuck
    return _guesses(word, names) if is_clipped and not (is_known or word in names.words) else ()


def _guesses(word: str, names: Lexicon) -> tuple[str, ...]:
    """The data's names come before the grammar's words."""
    if is_common(word):
        return ()
    own = [one for one in names.words if any(any(names.matches(c, [one], 0)) for c in _NAMES)]
    fitting = [one for one in own if one.isalpha() and _may_stand_for(word, one, 3)]
    fitting = fitting or [one for one in _telling() if _may_stand_for(word, one, 4)]
    return tuple(sorted(fitting)) if len(fitting) <= _MOST_GUESSES else ()


def _may_stand_for(short: str, word: str, shortest_prefix: int) -> bool:
    if short[0] != word[0]:
        return False
    is_prefix = len(short) >= shortest_prefix and word.startswith(short)
    is_dropped = len(word) > len(short) and not word.startswith(short)
    is_slip = is_one_slip(short, word) and (len(short) > 4 or is_dropped)
    return is_prefix or is_slip or short in _skeletons(word)


def _skeletons(word: str) -> tuple[str, str]:
    bare = word[0] + re.sub("[aeiou]", "", word[1:])
    return bare, re.sub(r"(.)\1", r"\1", bare)


@cache
def _known() -> frozenset[str]:
    grammars = (scene_grammar(), derived_grammar(), question_grammar())
    return frozenset(_UNITS.union(*(one.words | one.lexicon.words for one in grammars)))


@cache
def _telling() -> list[str]:
    """A guess at a word that asks for nothing would only lose what was typed."""
    lexicon = scene_grammar().lexicon
    return [
        word
        for word in _known()
        if word.isalpha()
        and (is_common(word) or not re.search("(ed|ing|es)$", word) or word.endswith("lines"))
        and not any(any(lexicon.matches(category, [word], 0)) for category in _SAYS_NOTHING)
    ]
