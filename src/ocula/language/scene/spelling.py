"""A request's tokens, with contractions spelt out and the numbers of a list taken for stops."""

import re
from dataclasses import replace
from itertools import zip_longest

from ocula.language.lexicon import Lexicon
from ocula.language.scene.phrases import scene_grammar
from ocula.language.tokens import Token, tokenize

_PREDICATE = re.compile(
    r"(?!spacing|coloring|rendering|bounding)\w+ing|too|not|in|on|at|upside|a|an|the|got|wrong|so"
    r"|way|all|still|very|really|fine|ok|good|off|gone|just|about|around|sideways|tilted|hidden|no"
)
_RULING = re.compile(r"\b(ruler|call?iper|distance|measure)", re.IGNORECASE)
_LEVEL = re.compile(r"\b(w?[lc]|level|cent(er|re))-$", re.IGNORECASE)
_ITEM = re.compile(r"(?:(?<=\s)|^)(?:step (\d)\s?[:.)-]|\(?(\d)[.)])(?=\s+[^\W\d])", re.IGNORECASE)


def tokens_of(request: str, names: Lexicon) -> list[Token]:
    tokens = [part for token in tokenize(request) for part in _unglued(token, names)]
    if _RULING.search(request):
        tokens = [part for token in tokens for part in _ungrouped(token)]
    tokens = [_signed(token, request) for token in tokens]
    return _unnumbered(request, _uncontracted(tokens, names))


def _ungrouped(token: Token) -> list[Token]:
    """At the end of a ruler, "100,180,150" is a point and not a hundred million."""
    if token.kind != "number" or token.text.count(",") != 2:
        return [token]
    parts = ((found[0], token.start + found.start()) for found in re.finditer("[^,]+", token.text))
    return [Token("number", text, text, start, start + len(text)) for text, start in parts]


def _signed(token: Token, request: str) -> Token:
    """In a window's "L-600" the hyphen is a minus."""
    is_level = token.kind == "number" and _LEVEL.search(request, 0, token.start)
    return replace(token, text=f"-{token.text}", word=f"-{token.word}") if is_level else token


def _unnumbered(request: str, tokens: list[Token]) -> list[Token]:
    """The steps of "Step 1: slice it. Step 2: zoom in" are not those of time."""
    items: list[re.Match[str]] = []
    for found in _ITEM.finditer(request):
        is_first = (
            not request[: found.start()].strip() or request[: found.start()].strip()[-1] in ":.,"
        )
        if int(found[1] or found[2]) == len(items) + 1 and (items or is_first):
            items.append(found)
    for item in items if len(items) > 1 else ():
        stop = Token("sign", ".", ".", item.start(), item.end())
        before = [token for token in tokens if token.end <= item.start()]
        tokens = [*before, stop, *(token for token in tokens if token.start >= item.end())]
    return tokens


def _unglued(token: Token, names: Lexicon) -> list[Token]:
    """Take "z40" and "x2.5" apart, unless they are names."""
    glued = re.fullmatch(r"([xyzwlc]|w[wlc]|iso|slice|step|label|frame)(\d+(\.\d+)?)", token.word)
    if glued is None or token.word in names.words:
        return [token]
    cut = token.start + len(glued[1])
    return [
        Token("word", token.text[: len(glued[1])], glued[1], token.start, cut),
        Token("number", glued[2], glued[2], cut, token.end),
    ]


def _uncontracted(tokens: list[Token], names: Lexicon) -> list[Token]:
    """In "the head's tilted", the ending is "is"; in "the head's surface", it says nothing."""
    known, spelt = scene_grammar().words, []
    for token, following in zip_longest(tokens, tokens[1:]):
        if not token.word.endswith("'s") or token.kind != "word" or token.word in known:
            spelt.append(token)
            continue
        cut = token.end - 2
        stem = Token("word", token.text[:-2], token.word[:-2], token.start, cut)
        if stem.word in ("that", "there", "here", "he", "she", "who"):
            spelt.append(token)
        elif following and (following.kind == "number" or _PREDICATE.fullmatch(following.word)):
            spelt += [stem, Token("word", token.text[-2:], "is", cut, token.end)]
        else:
            spelt.append(token if token.word in names.words else replace(stem, end=token.end))
    return spelt
