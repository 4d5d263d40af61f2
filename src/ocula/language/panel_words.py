"""A request, cut into the words for each panel that it names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from string import ascii_uppercase

from ocula.language.common import base_grammar
from ocula.language.grammar import Grammar, Phrase

_JOINTS = r"(?:[\s,;:.!=]|\b(?:and|then|also|now|please|thanks|ok|okay)\b)"
PREFACE = re.compile(
    r"(?i)(?:(?:make|create|build|assemble|compose|draw|give me|i need|i want) )?an? "
    r"(?:new )?(?:\w+[ -]panel |multi-?panel |composite )?figure(?: for (?:the|my|our) paper)?"
    r"(?: with| of| showing)?"
)


@dataclass(frozen=True)
class Part:
    words: str
    marker: Phrase | None = None
    """None for words that are about no one panel."""
    text: str = ""


@cache
def _markers() -> Grammar:
    grammar = base_grammar()
    grammar.lexicon.update("letter", {one.lower(): one for one in ascii_uppercase[:12]})
    grammar.rule("named", "[the] [new] panel|subplot ['('] <letter:letter> [')']")
    grammar.rule(
        "named", "the <n:ordinal> panel", lambda n: {"letter": ascii_uppercase[n % 27 - 1]}
    )
    grammar.rule(
        "fresh", "(a [new] | another | the next | one more) panel [<letter:letter> &<link>]"
    )
    grammar.rule("fresh", "a panel <letter:letter>")
    grammar.rule("link", "with|of|showing|for|:|$")
    phrase = grammar.phrase
    phrase("after", "as <named>|<fresh> of a new figure | (as|in|to) a new figure", new_figure=True)
    phrase("after", "as <named>|<fresh> [(of|in|to) the figure]", adds=True)
    phrase("after", "(to|into) the figure [as <named>|<fresh>] | (in|into) <fresh>", adds=True)
    phrase("after", "(<named>|<fresh>) &($|,|;|.|and|then)", cost=1.1)
    phrase("after", "(in|into|on|of|for|from|to) <named> &($|,|;|.|and|then)", cost=1.05)
    phrase("before", "[add|make|start] <fresh> [<link>] | add <named> [<link>]", adds=True)
    phrase("before", "replace <named> with|by", replaces=True)
    phrase("before", "^ (in|on|for) <named>", cost=0.9)
    phrase("before", "[in|on|for] <named> [shows|is|with|showing | should show|be]", cost=1.15)
    phrase("before", "'(' <letter:letter> ')' !($|,|;|.)")
    return grammar


def parts_of(request: str) -> Iterator[Part]:
    """A panel is named before its words, or after them."""
    markers = [one for one in _markers().parse(request) if one.kind != "unknown"]
    if [one.text[0] for one in markers] == ["("]:
        return
    start = 0
    for marker, following in zip(markers, [*markers[1:], None], strict=False):
        leads = not trimmed(request[start : marker.start]) and request[marker.end :][:1] == ","
        if marker.kind == "after" and not leads:
            before = re.split(r"(?i)(?:;|\.(?= )|\bthen\b)", request[start : marker.start])
            *others, words = [own for own in map(trimmed, before) if own] or [""]
            if preface := PREFACE.match(words):
                others, words = [*others, preface[0]], trimmed(words[preface.end() :])
            yield from map(Part, others)
            yield Part(words, marker, f"{words} {marker.text}".strip())
            start = marker.end
            continue
        yield from map(Part, filter(None, [trimmed(request[start : marker.start])]))
        start = following.start if following else len(request)
        if following and following.kind == "after":
            joints = [*re.finditer(r"(?i)[,;.] | and ", request[marker.end : start])]
            start = marker.end + joints[-1].start() if joints else start
        text = trimmed(request[marker.start : start])
        yield Part(trimmed(request[marker.end : start]), marker, text)
    yield from map(Part, filter(None, [trimmed(request[start:])]))


def trimmed(text: str) -> str:
    return re.sub(rf"(?i)^{_JOINTS}+|{_JOINTS}+$", "", text)
