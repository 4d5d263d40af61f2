"""Verbs that are split from their particles: "leave class F out" is "remove class F"."""

from dataclasses import replace

from ocula.language.lexicon import inflections
from ocula.language.tokens import Token

_VERBS = {
    ("out", "remove"): "leave take throw cut kick filter get keep toss strip knock chuck weed edit"
    " pull cross screen rule",
    ("out", "highlight"): "pick call point single",
    ("away", "remove"): "take throw put strip clear toss",
    ("aside", "remove"): "set put leave",
    ("off", "remove"): "take leave turn switch strip knock",
    ("down", "remove"): "take",
    ("on", "add"): "turn switch",
    ("up", "increase"): "scale size bump blow dial turn crank bring",
    ("down", "decrease"): "scale size dial turn bring knock",
}
_ENDS = frozenset([".", ",", ";", ":", "?", "!", "(", ")", "-"])
_MAY_FOLLOW = frozenset(
    """and but then so please too again entirely completely altogether for of from this as because
    since though if bit little slightly by now here""".split()  # noqa: SIM905
)
_LONGEST_OBJECT = 12


def joined(tokens: list[Token]) -> list[Token]:
    tokens = list(tokens)
    for at in reversed(range(len(tokens))):
        after = tokens[at + 1].word if at + 1 < len(tokens) else "."
        if [token.word for token in tokens[at + 1 : at + 3]] == ["of", "way"]:
            continue
        sized = after == "to" and tokens[at].word in ("up", "down")
        if (after in _ENDS or after in _MAY_FOLLOW or sized) and (found := _verb(tokens, at)):
            place, word = found
            tokens[place] = replace(tokens[place], word=word)
            del tokens[at]
    return tokens


def _verb(tokens: list[Token], particle: int) -> tuple[int, str] | None:
    """The place of this particle's verb, and what the two mean."""
    meanings = {
        form: meaning
        for (word, meaning), verbs in _VERBS.items()
        if word == tokens[particle].word
        for verb in verbs.split()
        for form in inflections(verb)
    }
    if not meanings or tokens[particle - 1].word.startswith(("stand", "spread", "gray", "and")):
        return None
    for place in range(particle - 1, max(-1, particle - _LONGEST_OBJECT - 2), -1):
        word = tokens[place].word
        if word in _ENDS:
            return None
        if word in meanings and place < particle - 1 and _opens_clause(tokens, place):
            return place, meanings[word]
    return None


def _opens_clause(tokens: list[Token], place: int) -> bool:
    """ "Scale", "size" and "point" are more often nouns."""
    noun = tokens[place].word.startswith(("scale", "size", "point", "single", "strip", "cross"))
    return not (noun and place) or tokens[place - 1].word in _ENDS | {"and", "you", "then", "now"}
