"""A request as words, numbers, quotations and signs."""

import re
from dataclasses import dataclass
from typing import Literal, cast

Kind = Literal["quoted", "hex", "number", "word", "sign"]

_TOKEN = re.compile(
    r"""
      (?P<quoted> "[^"]*" | “[^”]*” | `[^`]*` | (?<![\w'])['‘].*?['’](?![\w'’]) )
    | (?P<hex> \#(?:[0-9a-f]{6}|[0-9a-f]{3})\b )
    | (?P<number>
        (?: (?<![\w%°)]) [-−] )?
        (?: (?<![\d,(\[]) [1-9]\d{0,2} (?:,\d{3}){1,2} (?!\d|,\d) (?:\.\d+)?
          | \d+\.\d+ | \d+ | (?<!\.)\.\d+ )
        (?: e (?!-180\b) [-+]?\d+ (?![\d.]*°?[ew]\b) )?
      )
    | (?P<word>
        (?<!\S) (?: ~ | \.\.? | /[\w.-]+ ) / [\w./-]* \.[a-z]\w*  # A path out of the folder.
        | (?<=\d)x(?=\d) | [^\W\d]\w* (?: \.\w+ | ['’][^\W\d]+ )*
      )
    | (?P<sign> [<>!=]= | \S )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SPELLINGS = (
    (re.compile(r"colour"), "color"),
    (re.compile(r"grey"), "gray"),
    (re.compile(r"centre(d?)"), lambda found: "centered" if found[1] else "center"),
    (re.compile(r"metre"), "meter"),
    (re.compile(r"labell"), "label"),
    (re.compile(r"(?<=\w{3}[lrm])is(?=e[sd]?$|ing$|ation)"), "iz"),
    (re.compile("’"), "'"),
    (re.compile("μ"), "µ"),
)
_SIGNS = {"×": "x", "–": "-", "—": "-", "−": "-", "≤": "<=", "≥": ">=", "≠": "!=", "&": "and"}


@dataclass(frozen=True)
class Token:
    kind: Kind
    text: str
    """As typed."""
    word: str
    """What grammars match: lower case, in one spelling."""
    start: int
    end: int

    @property
    def number(self) -> float:
        return float(self.text.replace(",", "").replace("−", "-"))


def tokenize(text: str) -> list[Token]:
    """A hyphen that joins a word to what follows is dropped: "cross-section" is two words."""
    return [
        Token(cast(Kind, found.lastgroup), found[0], spelling(found[0]), *found.span())
        for found in _TOKEN.finditer(text)
        if not (found[0] == "-" and _joins(text[: found.start()][-1:], text[found.end() :][:1]))
    ]


def _joins(before: str, after: str) -> bool:
    return before.isalnum() and after.isalnum() and not (before.isdigit() and after.isdigit())


def spelling(text: str) -> str:
    word = _SIGNS.get(text, text.lower())
    for british, american in _SPELLINGS:
        word = british.sub(american, word)
    return word


def words_of(text: str) -> tuple[str, ...]:
    return tuple(token.word for token in tokenize(text))
