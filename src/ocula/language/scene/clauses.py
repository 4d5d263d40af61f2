"""A clause: phrases that say one thing about one subject, and which of them have been used."""

from dataclasses import dataclass, field, replace
from typing import Any

from ocula.language.grammar import Phrase

COMMANDS = frozenset({
    "title", "background", "size", "reshape", "caption", "undo", "redo", "view", "rotate", "zoom",
    "up", "projection", "camera", "reset_camera", "annotate", "exaggerate", "spacing", "units",
    "uncrop", "restore", "taller", "map", "unclip", "flip_clip", "reset", "list_datasets",
    "list_layers", "topic", "tint_background", "contents", "materials", "boundaries", "similarity",
    "why", "pieces", "warp", "list_blocks", "convention", "tile",
})  # fmt: skip
"""Whole in themselves, wherever they stand."""
HEADS = frozenset({
    "thing", "labels", "named", "colored", "material", "annotation", "crop", "clip", "cut",
    "histogram", "profile", "measure", "describe", "list_labels", "turntable", "animate",
    "plane_view", "dataset", "all", "rest", "it", "channels", "outlines", "blocks", "ruler",
    "rulers",
})  # fmt: skip
"""What a clause can be about."""
_FREE = {"the", "a", "subject", "over", "also", "again", "degree", "verb", "it", "instead"}
"""These shade the meaning of others, and ask for nothing themselves."""


@dataclass
class Clause:
    """Whoever carries out a phrase takes it. What is left at the end was not carried out."""

    phrases: list[Phrase] = field(default_factory=list)
    commands: list[Phrase] = field(default_factory=list)
    verb: Phrase | None = None
    borrows_verb: bool = False
    exception: "Clause | None" = None
    is_base: bool = False
    """It is what an earlier clause is drawn over."""
    joint: str = ""
    """What parts it from the clause before: "stop", "comma", "and", "with", "except" or nothing."""
    taken: list[Phrase] = field(default_factory=list)
    borrowed: list[Phrase] = field(default_factory=list)

    @property
    def does(self) -> str:
        return str(self.verb["does"]) if self.verb else ""

    @property
    def takes_away(self) -> bool:
        return self.does in ("hide", "remove", "without")

    @property
    def left(self) -> list[Phrase]:
        return [p for p in self.phrases if p not in self.taken and p.kind not in _FREE]

    @property
    def kinds(self) -> list[str]:
        """Of the phrases that are left."""
        return [phrase.kind for phrase in self.left]

    @property
    def attributes(self) -> set[str]:
        """The properties that are mentioned, such as "opacity", and not yet taken."""
        return {phrase["name"] for phrase in self.all("attribute")}

    @property
    def thing(self) -> Phrase:
        """The noun for a kind of layer, taken or not; a phrase with no slots if there is none."""
        return next((p for p in self.phrases if p.kind == "thing"), Phrase("thing", ""))

    def all(self, *kinds: str) -> list[Phrase]:
        return [p for p in self.phrases if p.kind in kinds and p not in self.taken]

    def peek(self, *kinds: str) -> Phrase | None:
        return next(iter(self.all(*kinds)), None)

    def has(self, *kinds: str) -> bool:
        return self.peek(*kinds) is not None

    def said(self, *kinds: str) -> bool:
        """Whether there is such a phrase, taken or not."""
        return any(phrase.kind in kinds for phrase in self.phrases)

    def take(self, *kinds: str) -> Phrase | None:
        phrase = self.peek(*kinds)
        self.taken += [phrase] if phrase else []
        return phrase

    def take_all(self, *kinds: str) -> list[Phrase]:
        phrases = self.all(*kinds)
        self.taken += phrases
        return phrases

    def attribute(self, *names: str) -> Phrase | None:
        """Take the mention of a property, if it is one of these."""
        found = [phrase for phrase in self.all("attribute") if phrase["name"] in names]
        self.taken += [phrase for phrase in found if phrase["name"] == found[0]["name"]]
        return found[0] if found else None

    def put(self, like: Phrase, kind: str, /, **slots: Any) -> None:
        """Add a phrase that the words of another imply."""
        self.phrases.append(replace(like, kind=kind, slots=slots))

    def recast(self, phrase: Phrase, kind: str, /, **slots: Any) -> None:
        """Read a phrase's words as something else."""
        self.phrases[self.phrases.index(phrase)] = replace(phrase, kind=kind, slots=slots)

    def do(self, does: str) -> None:
        self.verb = replace(self.verb or Phrase("verb", ""), slots={"does": does})

    def absorb(self, other: "Clause") -> None:
        self.phrases += other.phrases
        self.commands += other.commands

    def trial(self) -> "Clause":
        """A copy to take phrases from, to see what a reading would come to."""
        exception = self.exception.trial() if self.exception else None
        return replace(self, phrases=[*self.phrases], taken=[*self.taken], exception=exception)

    def is_definite(self, phrase: Phrase) -> bool:
        """Whether the words before a noun point at layers that are there."""
        pointers = ("the", "rank", "depth", "all", "hidden")
        return any(p.kind in pointers and p.start <= phrase.start for p in self.phrases)

    def words(self, request: str) -> str:
        own = [p for p in self.phrases if p not in self.borrowed] or self.commands
        own = own + (self.exception.phrases if self.exception else [])
        return request[min(p.start for p in own) : max(p.end for p in own)] if own else ""
