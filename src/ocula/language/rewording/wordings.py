"""A request in other words, with what the reply must say of the change."""

import re
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Wording:
    text: str
    changes: tuple[tuple[str, str], ...] = ()
    """Words as they were typed, and as they are read."""
    asides: tuple[str, ...] = ()
    fields: frozenset[str] = frozenset()
    """Named in the asides. What is left must turn out to be about them."""

    @property
    def notes(self) -> list[str]:
        remarks = (f'Took "{aside}" as a remark.' for aside in self.asides)
        return [*remarks, *(f'Read "{typed}" as "{read}".' for typed, read in self.changes)]

    def read_as(self, text: str, *changes: tuple[str, str]) -> "Wording":
        return replace(self, text=text, changes=(*self.changes, *changes))

    def without(self, aside: str, rest: str, fields: set[str]) -> "Wording":
        """The aside is quoted as typed: how its shorthand would be read no longer matters."""
        kept = []
        for typed, read in self.changes:
            word = rf"(?<!\w){re.escape(read)}(?!\w)"
            aside, count = re.subn(word, typed, aside, count=1)
            kept += [(typed, read)] * (not count or bool(re.search(word, rest)))
        return Wording(rest, tuple(kept), (*self.asides, aside), self.fields | fields)
