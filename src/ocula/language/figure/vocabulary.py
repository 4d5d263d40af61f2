"""Finding the table's columns and categories among a request's words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from weakref import WeakKeyDictionary

from ocula.analysis.tables import Data, Match, match_columns, match_levels
from ocula.analysis.tables.usual import USUAL, Meaning, is_p_value, key
from ocula.language.figure.own_words import add_own_words
from ocula.language.figure.phrases import phrasebook
from ocula.language.figure.phrases.bland import VAGUE
from ocula.language.figure.phrases.categories import Holders
from ocula.language.figure.phrases.plots import NOUNS
from ocula.language.figure.table import FEW_LEVELS, Table
from ocula.language.lexicon import Lexicon
from ocula.language.tokens import Token
from ocula.language.typos import mend
from ocula.state.figure import col
from ocula.state.figure.expressions import Scalar

_FUNCTION_WORDS = frozenset(
    """and or of by in on at to as is are be for with vs versus against per each every from over
    between across among no not only that this which where it them i we all than then but so if
    when while should based using""".split()  # noqa: SIM905
)
_CUES = frozenset(
    ["size", "shape", "color", "alpha", "width", "label", "title", "line", "x", "y", "fill", "n"]
)
"""Words that shape a plot more often than they name a column."""
_STATISTICS = frozenset(
    ["mean", "average", "median", "value", "name", "number", "total", "rank", "frequency"]
)
_TRAILERS = frozenset(
    ["level", "levels", "value", "values", "name", "names", "column", "variable", "type"]
)
_BEFORE_COLUMNS = frozenset(["by", "vs", "versus", "against", "per", "each", "bin", "discretize"])
_AFTER_COLUMNS = frozenset(
    [
        "cutoff",
        "threshold",
        "cut",
        "vs",
        "versus",
        "against",
        "<",
        ">",
        "<=",
        ">=",
        "above",
        "below",
    ]
)
_MEANINGS: tuple[Meaning, ...] = ("time", "ratio_estimate", "estimate", "score", "event")
_LONGEST_NAME = 12
_ROW_NAMES: WeakKeyDictionary[Data, dict[str, dict[str, Scalar]]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Reading:
    """Words that were taken for a name."""

    start: int
    end: int
    names: tuple[str, ...]
    plain: bool
    """Whether they are the name itself, so that the reply need not say how they were read."""


@cache
def _terms() -> frozenset[str]:
    """The words that mean something whatever the table is."""
    grammar = phrasebook().grammar
    nouns = {noun + ending for noun in NOUNS.split() for ending in ("", "s")}
    return frozenset((grammar.words | grammar.lexicon.words) - nouns - set(VAGUE.split()))


@cache
def _stands_alone(word: str) -> bool:
    """Whether this term is a phrase by itself, and not only a part of longer ones."""
    return word in _terms() and phrasebook().grammar.parse(word)[0].kind != "unknown"


class Vocabulary:
    def __init__(self, table: Table, request: str, typed: Sequence[Token]) -> None:
        self.lexicon = Lexicon()
        self.readings: list[Reading] = []
        self._table, self._request = table, request
        table.ties, table.families = {}, {}
        self._keys = {key(name): name for name in table.columns}
        self._categories = {
            name: table.unfiltered(name)
            for name, info in table.columns.items()
            if info.type != "date" and (info.category or info.data.distinct(name) <= 30)
        }
        add_own_words(self.lexicon, table, request, self._categories)
        self._tokens = list(typed)
        for at, span in self._spans():
            self._find_row_name(at, span)
        grammar = phrasebook().grammar
        self._tokens = mend(
            self._tokens, grammar.words | grammar.lexicon.words | self.lexicon.words
        )
        for at, span in self._spans():
            said = (
                span[0].text[1:-1] if span[0].kind == "quoted" else " ".join(t.word for t in span)
            )
            is_column = self._find_column(at, span, said)
            self._find_level(at, span, said, is_column)

    def _spans(self) -> Iterator[tuple[int, list[Token]]]:
        for at, first in enumerate(self._tokens):
            if first.kind == "quoted":
                yield at, [first]
            elif first.kind != "sign":
                for end, last in enumerate(self._tokens[at : at + _LONGEST_NAME], at + 1):
                    if last.kind == "quoted" or last.word in (".", ";"):
                        break
                    yield at, self._tokens[at:end]

    def _typed(self, span: Sequence[Token]) -> str:
        text = self._request[span[0].start : span[-1].end]
        return text[1:-1] if span[0].kind == "quoted" else text

    def _beside(self, at: int, span: Sequence[Token]) -> tuple[str, str]:
        after = self._tokens[at + len(span) : at + len(span) + 1]
        return self._tokens[at - 1].word if at else "", after[0].word if after else ""

    def _find_column(self, at: int, span: list[Token], said: str) -> bool:
        table, typed, words = self._table, self._typed(span), [token.word for token in span]
        quoted, signs = span[0].kind == "quoted", any(token.kind == "sign" for token in span)
        name = typed if typed in table.columns else None if signs else self._keys.get(key(said))
        if name and not quoted and {words[0], words[-1]} & _FUNCTION_WORDS:
            name = name if typed == name != name.lower() or " " in name else None
        match = Match((name,), "exact") if name else Match()
        if not name and (
            quoted or (len(span) <= 4 and not signs and not _FUNCTION_WORDS & {*words})
        ):
            match = self._near_column(said, words, quoted)
        if not match.names:
            return False
        borrowed = not name or table.columns[name].made
        faint = (
            len(span) == 1 and not quoted and (said in _CUES or (borrowed and _stands_alone(said)))
        )
        if faint and not (len(said) > 1 and is_p_value(said)):
            before, after = self._beside(at, span)
            led = (
                before in _BEFORE_COLUMNS
                or after in ("column", "columns", "variables")
                or after in _AFTER_COLUMNS
                or before == "of"
                or (
                    before in (",", "and")
                    and after in (",", "and", ".", "")
                    and self.readings
                    and self.readings[-1].end >= self._tokens[at - 2].end
                )
            )
            led = led or (
                said == "p" and after in ("=", "of", "below", "under", "less", "above", "greater")
            )
            led = led or (
                said in table.families
                and before not in ("t", "statistical", "with", "add", "and", "rank")
            )
            if not led or said in _STATISTICS or after in ("axis", "axes"):
                return False
        if len(match.names) > 1:
            table.ties[said] = match.names
        name = match.names[0] if len(match.names) == 1 else said
        self.lexicon.add(
            "exact" if match.how == "exact" or (faint and not is_p_value(said)) else "near",
            said,
            col(name),
        )
        if table.is_number(name):
            self.lexicon.add("numeric", said, col(name))
            if (
                name == table.usual("effect")
                and "log" in key(name)
                and key(said).rstrip("s") in ("foldchange", "fc")
            ):
                self.lexicon.add("unlogged", said, col(name))
        plain = match.how in ("exact", "spelling")
        self.readings.append(Reading(span[0].start, span[-1].end, match.names, plain))
        return True

    def _near_column(self, said: str, words: list[str], quoted: bool) -> Match:
        table = self._table
        own = [name for name, info in table.columns.items() if not info.made]
        if said.replace(" ", "").isdigit():
            return Match()
        match = match_columns(said, own)
        match = match if match.names else match_columns(said, table.columns)
        if not match.names and said.endswith("ie"):
            match = match_columns(f"{said}s", own)
        if match.names and match.how not in ("spelling", "usual") and len(words) > 1 and not quoted:
            # A word that means something of its own must not vanish into a name.
            strays = (word for word in words if word in _terms() and word not in _TRAILERS)
            if any(
                word[:3] not in key(match.names[0]) and word[0] != key(match.names[0])[0]
                for word in strays
            ):
                return Match()
        if match.names:
            return match
        for meaning in _MEANINGS:
            if (
                len(words) > 1
                and key(said).rstrip("s") in USUAL[meaning]
                and (name := table.usual(meaning))
            ):
                return Match((name,), "usual")
        initials = "".join(word[0] for word in words).upper()
        if len(words) > 1 and initials in own and not _terms() & {*words[:-1]}:
            return Match((initials,), "part")
        if (
            len(
                numbered := [
                    n
                    for n in own
                    if re.fullmatch(rf"{re.escape(key(said).removesuffix('s'))}s?\d+", key(n))
                ]
            )
            > 1
        ):
            table.families[said] = tuple(numbered)
            return Match(tuple(numbered), "part")
        ends = (
            name
            for name in own
            if len(said) > 3 and re.fullmatch(rf"[a-z]{re.escape(said.removesuffix('s'))}s?", name)
        )
        return Match(tuple(ends), "part")

    def _find_row_name(self, at: int, span: list[Token]) -> None:
        """Genes and terms are too many for near misses: they must be spelt out."""
        typed, holders = self._typed(span), Holders()
        for name, data in self._categories.items():
            if data.distinct(name) > FEW_LEVELS:
                index = _ROW_NAMES.setdefault(data, {})
                if name not in index:
                    index[name] = {
                        text.casefold(): value for text, value in data.levels(name).items()
                    }
                if (value := index[name].get(typed.casefold())) is not None:
                    holders[name] = (value,)
                elif (
                    len(span) == 1
                    and len(typed) > 2
                    and typed.isupper()
                    and self._beside(at, span)[1] in ("genes", "family")
                ):
                    kin = tuple(
                        value
                        for text, value in index[name].items()
                        if text.startswith(typed.casefold())
                    )
                    holders |= (
                        {name: kin} if 1 < len(kin) < 200 and span[0].word not in _terms() else {}
                    )
        common = len(span) == 1 and (span[0].word in _terms() or span[0].word in VAGUE.split())
        if holders and span[0].kind != "number" and not (common and not typed.isupper()):
            self.lexicon.add(
                "code" if common else "level",
                typed if span[0].kind == "quoted" else " ".join(t.word for t in span),
                holders,
            )

    def _find_level(self, at: int, span: list[Token], said: str, is_column: bool) -> None:
        typed, words = self._typed(span), [token.word for token in span]
        quoted = span[0].kind == "quoted"
        loosely = (
            quoted
            or typed == "I"
            or (len(span) <= 4 and not _FUNCTION_WORDS & {*words} and span[-1].kind != "sign")
        )
        loosely = loosely and not is_column and not any(t.kind == "sign" for t in span)
        found: dict[bool, Holders] = {True: {}, False: {}}
        for name, data in self._categories.items():
            if data.distinct(name) > FEW_LEVELS or (
                self._table.columns[name].made and name == "regulation"
            ):
                continue
            levels = data.levels(name)
            if plain := [text for text in levels if text.casefold() == typed.casefold()]:
                found[True][name] = (levels[plain[0]],)
            elif loosely and not data.is_number(name):
                match = _near_level(said, words, list(levels))
                if 0 < len(match.names) < max(2, len(levels)):
                    found[match.how in ("exact", "spelling")][name] = tuple(
                        map(levels.__getitem__, match.names)
                    )
        if not (holders := found[True] or found[False]):
            return
        everyday = said in _terms() or (
            not found[True] and (said in VAGUE.split() or said.rstrip("s") in NOUNS.split())
        )
        everyday = everyday and said not in ("women", "men")
        numeric = all(token.kind == "number" for token in span)
        weak = (
            numeric
            or len(said) < 2
            or (everyday and (not found[True] or said in _FUNCTION_WORDS | {"yes"}))
        )
        weak = (weak and not quoted) and not (
            len(said) == 1 and typed.isupper() and said != "i" and not numeric
        )
        if numeric:
            holders = found[False] | found[True]
        self.lexicon.add("code" if weak else "level", said, holders)
        names = tuple(str(value) for values in holders.values() for value in values)
        self.readings.append(Reading(span[0].start, span[-1].end, names, bool(found[True])))


def _near_level(said: str, words: list[str], levels: list[str]) -> Match:
    numbered = [text for text in levels if re.fullmatch(rf"(?i)chr{re.escape(said)}", text)]
    match = Match(tuple(numbered), "spelling") if numbered else match_levels(said, levels)
    if match.how == "typo" and (len(match.names) > 1 or len(re.split(r"[\W_]", said)[-1]) < 4):
        return Match()  # Stage IV is not a slip for Stage I.
    if not match.names and re.search(r"\w\W[a-z]{4}", said):
        return Match(tuple(text for text in levels if key(text).startswith(key(said))), "part")
    if match.names and len(words) > 1 and match.how == "part":
        strays = (
            word for word in words if word in _terms() and word[:3] not in key(match.names[0])
        )
        return Match() if any(strays) else match
    return match
