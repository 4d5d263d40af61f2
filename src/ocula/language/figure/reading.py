"""From a request's text to its items."""

import re
from collections.abc import Iterable
from dataclasses import replace

from ocula.language.figure.items import STRONG_LINKS, Item
from ocula.language.figure.particles import joined
from ocula.language.figure.phrases import phrasebook
from ocula.language.figure.table import Table
from ocula.language.figure.vocabulary import Reading, Vocabulary
from ocula.language.grammar import Phrase
from ocula.language.tokens import Token, tokenize
from ocula.state.figure import Column

_SILENT = frozenset(["the", "a", "an", "its", "their", "my", "our", "please", "'", '"', "`", "#"])
_CONTRACTIONS = frozenset(["let's", "it's", "what's", "that's", "there's", "here's"])
_SHORTENED = frozenset(["vs", "e.g", "i.e", "approx", "fig", "adj", "incl", "s.d", "s.e.m", "n.s"])
_BULLET = re.compile(
    r"""
      ^[ \t]* (?: (?:step\ )?\d+[.):] | [-*•\#]+ ) [ \t]
    | (?: (?<=[.:;,]\ ) | (?<=and\ ) ) \(?\d[.)]\ (?=[^\W\d])
    | \*\*(?=\w) | (?<=[\w:])\*\*(?!\d)
    """,
    re.MULTILINE | re.IGNORECASE | re.VERBOSE,
)
_DEFINITE = re.compile(r"\b(?:the|all|these|those|my|our|both) +$", re.IGNORECASE)
_RUN = re.compile(r"(\D+)\d+-\1?\d+|[IVX]+-[IVX]+")
"""As in Test1-Test5, chr1-5 and I-III."""
_SUBSCRIPTS = str.maketrans("₀₁₂", "012")
_IDLE = ("filler", "praise", "vague", "pronoun")
_GENUS = re.compile(r"(?i:title|caption).*\b[A-Z]\. [a-z]$")


def spoken_tokens(request: str) -> list[Token]:
    """Without articles, bullets and markup; a new line or bullet ends a sentence."""
    bullets = [found.span() for found in _BULLET.finditer(request)]
    tokens = [t for t in tokenize(request) if not any(a <= t.start < b for a, b in bullets)]
    kept: list[Token] = []
    for place, token in enumerate(tokens):
        last = tokens[place - 1] if place else None
        between = request[last.end : token.start] if last else ""
        if (
            last
            and ("\n" in between or re.search(r"\d[.)]", between))
            and last.word not in (":", ",")
        ):
            wrapped = between.strip(" \r") == "\n" and token.text[0].islower()
            kept.append(Token("sign", "", "," if wrapped else ".", last.end, last.end))
        if last and between == "-" and _RUN.fullmatch(f"{last.text}-{token.text}"):
            kept.append(Token("word", "-", "through", last.end, token.start))
        if not _is_silent(request, token, last):
            word = token.word.translate(_SUBSCRIPTS)
            if token.kind == "word" and word not in _CONTRACTIONS:
                word = word.removesuffix("'s")
            kept.append(replace(token, word="," if token.text == "—" else word))
    return joined(kept)


def _is_silent(request: str, token: Token, last: Token | None) -> bool:
    before, after = request[: token.start][-1:], request[token.end :][:1]
    if token.word == "a":
        opens = (
            last is None
            or last.word in (".", ";", ":", "?", "!")
            or "\n" in request[last.end : token.start]
        )
        named = last is not None and last.word in ("panel", "class", "from") and token.text == "A"
        lettered = after in (":", ")", ",", ".", "") or (last is not None and last.word == "panel")
        return not (named or lettered or (token.text == "A" and not opens))
    if token.word == "-":
        return before.isalpha() and (
            after.isalpha() or (after == " " and token.text == "-" and before.islower())
        )
    return (
        token.word in _SILENT
        or (token.word == "." and (after == ")" or bool(_GENUS.search(request[: token.end + 2]))))
        or (token.word == "." and last is not None and last.word in _SHORTENED)
    )


def read(request: str, tokens: list[Token], table: Table) -> list[Item]:
    vocabulary = Vocabulary(table, request, tokens)
    phrases = phrasebook().grammar.parse(request, vocabulary.lexicon, tokens)
    items: list[Item] = []
    lead = Item("", None, "", 0, 0)
    for phrase in phrases:
        value = phrase.get("value", phrase.slots)
        if phrase.kind == "gap":
            lead = _after_gap(lead, value, phrase, items)
        elif phrase.kind == "link":
            lead.link = lead.link if lead.link in ("by", "vs") and value != "each" else value
            lead.lead = phrase.text.lower()
            lead.clause += lead.verb == "draw" and value == "of" and not lead.gap  # "on a plot of"
        elif phrase.kind == "verb":
            lead.verb = lead.mood = value
            lead.link = ""
        else:
            found = replace(lead, kind=phrase.kind, value=value, text=phrase.text, notes=[])
            found.start, found.end = phrase.start, phrase.end
            found.text = found.text or (value.column if isinstance(value, Column) else "")
            if found.kind in _IDLE and any(not typed[1:].islower() for typed, _ in phrase.typos):
                found.kind = "unknown"  # HeLa is a name, and no slip for "help"
            elif found.means("drop", "instead"):
                found.text = "instead of"
            found.notes = [f"Read “{typed}” as “{word}”." for typed, word in phrase.typos]
            found.notes += _near_misses(request, found, vocabulary.readings)
            if found.kind in ("number", "color") and _DEFINITE.search(request[: found.start]):
                found.role = "definite"
            items.append(found)
            lead = Item(
                "", None, "", 0, 0, mood=lead.mood, sentence=lead.sentence, clause=lead.clause
            )
    if lead.link in STRONG_LINKS or (lead.verb == "draw" and not items):
        items.append(_loose_end(request, lead, len(request)))
    return items


def _after_gap(lead: Item, gap: str, phrase: Phrase, items: list[Item]) -> Item:
    ends = gap == "."
    if ends and lead.link in STRONG_LINKS:
        items.append(replace(lead, kind="filler", text="", start=phrase.start, end=phrase.start))
    order = ["", ")", ",", "and", "or", "(", "."]
    after = replace(lead, gap=max(gap, lead.gap, key=order.index), clause=lead.clause + 1)
    after.paused |= gap == ","
    return replace(after, link="", verb="", mood="", sentence=lead.sentence + 1) if ends else after


def _loose_end(request: str, lead: Item, end: int) -> Item:
    return replace(lead, kind="filler", text="", start=end, end=end)


def _near_misses(request: str, item: Item, readings: Iterable[Reading]) -> list[str]:
    if item.kind not in ("column", "condition", "levels", "paint"):
        return []
    inside = [one for one in readings if item.start <= one.start and one.end <= item.end]
    inside = [one for one in inside if len(one.names) == 1 and one.names[0] in repr(item.value)]
    return [
        f"Took “{request[one.start : one.end]}” to mean {one.names[0]}."
        for one in inside
        if not one.plain
        and one.names[0] not in request[one.start : one.end]
        and not any(
            other.start <= one.start
            and one.end <= other.end
            and (other.plain or other.end - other.start > one.end - one.start)
            for other in inside
        )
    ]
