"""What a folder's README says of one file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

_LARGEST = 2**20
_BULLET = r"\s*(?:[-*+]|\d+[.)])\s+"
_FILE_FIRST = r"[`*]*[\w./-]+\.[a-z]\w*\b"


@dataclass(frozen=True)
class Passage:
    subject: str
    """A section's heading, a row's first cell, or the words that open a paragraph or an item."""
    text: str
    is_section: bool = False


def is_readme(path: Path) -> bool:
    is_text = path.suffix.lower() in ("", ".md", ".rst", ".txt")
    return (is_text and "readme" in path.stem.lower()) or path.suffix.lower() == ".md"


def read_passages(path: Path) -> list[Passage]:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(_LARGEST)
    except OSError:
        return []
    text = re.sub(r"^(\S.*)\n[-=~]{3,} *$", r"# \1", text, flags=re.MULTILINE)
    opening, *parts = re.split(r"^#+ +(.*)$", text, flags=re.MULTILINE)
    passages = list(_blocks(opening))
    for heading, body in zip(parts[::2], parts[1::2], strict=True):
        blocks = list(_blocks(body.strip()))
        passages += [Passage(heading, " ".join(b.text for b in blocks), True), *blocks]
    return [passage for passage in passages if passage.text]


def _blocks(text: str) -> Iterator[Passage]:
    titles: list[str] = []
    for block in re.split(rf"\n\s*\n|\n(?=\s*\||{_BULLET}|{_FILE_FIRST}\s*(?:[:–—-]|  |\t))", text):
        block = _plain(re.sub(f"^{_BULLET}", "", block))
        if not block.startswith("|"):
            titles = []
            yield Passage(re.split(r":|\s[-–—]\s|\s(?:is|are|holds|has)\s", block)[0][:80], block)
        elif not titles:
            titles = _cells(block)
        elif re.search(r"\w", block):
            subject, *cells = _cells(block)
            said = [f"{t}: {c}" for t, c in zip(titles[1:], cells, strict=False) if c.strip("-")]
            yield Passage(subject, "; ".join(said))


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in row.strip("|").split("|")]


def _plain(markdown: str) -> str:
    text = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", markdown)
    return " ".join(re.sub(r"`|\*\*", "", text).split())


def said_of(names: list[str], passages: list[Passage]) -> list[str]:
    """The passages whose subject is one of these names or, failing that, which mention one.
    Earlier names are preferred."""
    patterns = [re.compile(rf"(?<![\w-]){re.escape(n)}(?![\w-]|\.\w)", re.I) for n in names]
    for pattern in patterns:
        about = [p for p in passages if pattern.search(p.subject)]
        if about:
            sections = [p.text for p in about if p.is_section]
            return sections + [p.text for p in about if not any(p.text in s for s in sections)]
    for pattern in patterns:
        if about := [p for p in passages if not p.is_section and pattern.search(p.text)]:
            return [passage.text for passage in about]
    return []
