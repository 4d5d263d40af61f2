"""A piece of a document that can be quoted, and the dataset that it is about."""

import re
from dataclasses import dataclass
from pathlib import Path

from ocula.sources.names import DATA_SUFFIXES, TABLE_SUFFIXES, stem_of

_SUFFIXES = {*DATA_SUFFIXES, *TABLE_SUFFIXES, ".zarr", ".idx"} - {".txt", ".e"}
_ENDING = "|".join(map(re.escape, sorted(_SUFFIXES, key=len, reverse=True)))
_FILE = re.compile(rf"(?<![\w.-])\w[\w.-]{{0,200}}?(?:{_ENDING})(?![\w-]|\.\w)", re.IGNORECASE)
_NAMED = re.compile(
    r'^\W*(?:data ?set(?: name)?|file(?: ?name)?|name")\W*: ?"?([\w.-]+)/?\W*$', re.I
)
_URL = re.compile(r"\b\w{2,10}://\S+")
_DATASET = r"(?:data ?sets?|data|scans?|volumes?|files?|simulations?|runs?|tables?)"
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z]\.)(?<!\b(?:Dr|Mr|Ms|St|al|vs|ca|cf|No|Eq|ed)\.)(?<!\b(?:e\.g|i\.e|Fig|Inc)\.)"
    r"(?<!Prof\.)(?<!approx\.)(?<=[.!?]) +(?=[^a-z])|\n"
)


@dataclass(frozen=True)
class Passage:
    path: str
    page: int | None
    line: int | None
    section: str
    """The headings above it, one a line, the innermost last."""
    subjects: str
    """The data files that it or its section speaks of, one a line."""
    text: str
    is_beside: bool = False
    """Whether it is from a README beside the data."""

    @property
    def heading(self) -> str:
        return self.section.rpartition("\n")[2]

    @property
    def citation(self) -> str:
        place = f"page {self.page}" if self.page else f"line {self.line}"
        section = f'section "{self.heading}", ' * bool(self.heading)
        return f"{Path(self.path).name}, {section}{place}"

    @property
    def sentences(self) -> list[str]:
        return sentences_of(self.text)

    def names(self, source: str) -> bool:
        """A stem counts only where it is used as a name: skull.vti is not "the skull"."""
        if self.subjects:
            return any(is_same(subject, source) for subject in self.subjects.split("\n"))
        if not (stem := _spelt(source)):
            return False
        heading = rf"^[\d. ]*(?:the )?{stem}(?: {_DATASET})?$"
        prose = rf"(?<![\w-]){stem} {_DATASET}\b|\b(?:in|for|{_DATASET}) {stem}(?=[,:])"
        is_headed = re.search(heading, self.section, re.I | re.M)
        return bool(is_headed or re.search(prose, self.text, re.I))

    def is_of(self, source: str) -> bool:
        return self.names(source) or (self.is_beside and not self.subjects)


def sentences_of(text: str) -> list[str]:
    return [one for one in _SENTENCE_END.split(text) if one.strip()]


def files_named(text: str) -> list[str]:
    labelled = (found[1] for line in text.split("\n") if (found := _NAMED.match(line)))
    return list(dict.fromkeys([*_FILE.findall(_URL.sub("", text)), *labelled]))


def is_same(name: str, source: str) -> bool:
    """A name with no suffix stands for the data in any format."""
    own = Path(source)
    return name.casefold() in (own.name.casefold(), stem_of(own).casefold())


def _spelt(source: str) -> str:
    return "[ _-]".join(map(re.escape, re.findall(r"[^\W_]+", stem_of(Path(source)))))
