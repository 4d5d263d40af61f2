"""What a search found, and why: as JSON and in words."""

from dataclasses import dataclass
from typing import Any

from ocula.catalog.entry import Entry
from ocula.wording import listing, plural

WORDS_ALONE = (
    "Searched by words alone, as the embedding model is not installed; "
    "`ocula doctor --install` fetches it."
)
_LONGEST_DESCRIPTION = 160


@dataclass(frozen=True)
class Match:
    entry: Entry
    score: float
    found: tuple[str, ...] = ()
    """The query's terms that the entry has, as they are or by another name."""
    lacking: tuple[str, ...] = ()
    passed: tuple[str, ...] = ()
    """The filters that it is known to pass."""
    unlisted: tuple[str, ...] = ()
    """What the other filters needed to know."""
    is_near: bool = False
    """Whether it is related in meaning."""
    is_named: bool = False
    is_close: bool = True
    """False for a loose fit, which is offered but not opened unasked."""

    @property
    def reason(self) -> str:
        if self.is_named:
            return "That is its name."
        reasons = [
            self.found and f"matches {_quoted(self.found)}",
            self.is_near and "is related in meaning",
            self.passed and f"meets {_quoted(self.passed)}",
        ]
        said = listing(reason for reason in reasons if reason)
        return " ".join(filter(None, [said and f"It {said}.", self.doubt]))

    @property
    def doubt(self) -> str:
        doubts = [
            self.lacking and f"does not mention {_quoted(self.lacking, 'or')}",
            self.unlisted and f"does not give its {listing(self.unlisted, 'or')}",
        ]
        said = ", and ".join(doubt for doubt in doubts if doubt)
        return said and f"Its entry {said}."

    def to_json(self) -> dict[str, Any]:
        verdict = {"score": round(self.score, 3), "close": self.is_close, "reason": self.reason}
        return self.entry.to_json() | verdict | {"lacking": list(self.lacking)}


@dataclass(frozen=True)
class Matches:
    text: str
    results: tuple[Match, ...]
    """Best first; empty where nothing fits."""
    by_meaning: bool
    count: int = 0
    """How many entries have every word and pass every filter."""
    filters: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    why_none: str = ""

    @property
    def warnings(self) -> list[str]:
        return [] if self.by_meaning else [WORDS_ALONE]

    def says(self, heading: str = "Best match") -> str:
        if not self.results:
            nothing = f'Nothing in the catalog fits "{self.text}".' * bool(self.text)
            return " ".join(filter(None, [*self.notes, nothing, self.why_none]))
        if not (self.text or self.notes):
            lines = [f"  {n}. {self._title(one)}" for n, one in enumerate(self.results, start=1)]
            return "\n".join([f"{len(lines)} of {plural(self.count, 'dataset')}:", *lines])
        best, *others = self.results
        heading = heading if best.is_close else "Nothing fits closely. The nearest"
        lines = [" ".join([*self.notes, f"{heading}:"]), f"  1. {self._title(best)}"]
        if description := best.entry.description:
            is_long = len(description) > _LONGEST_DESCRIPTION
            lines.append(f"     {description[:_LONGEST_DESCRIPTION].rstrip()}{'…' * is_long}")
        lines += [f"     {best.reason}".rstrip(), *["Alternatives:"] * bool(others)]
        for rank, other in enumerate(others, start=2):
            doubt = other.doubt * (other.doubt != best.doubt)
            lines.append(f"  {rank}. {self._title(other)}{'. ' * bool(doubt)}{doubt}")
        if self.count > len(self.results):
            lines.append(f"In all, {self.count:,} datasets match every word.")
        return "\n".join(filter(None, lines))

    def to_json(self) -> dict[str, Any]:
        return {
            "results": [match.to_json() for match in self.results],
            "count": self.count,
            "filters": list(self.filters),
            "method": "words and meaning" if self.by_meaning else "words",
        }

    def _title(self, match: Match) -> str:
        has_namesake = sum(one.entry.name == match.entry.name for one in self.results) > 1
        return match.entry.summary + f" [{match.entry.id}]" * has_namesake


def _quoted(words: tuple[str, ...], last: str = "and") -> str:
    return listing((f'"{word}"' for word in words), last)
