"""Whether words ask for a measurement. Many of them are said of pictures too: "volume", "centre",
"max 100", "show the largest piece"."""

import re
from dataclasses import dataclass
from itertools import pairwise

from ocula.language.grammar import Phrase

THINGS = {"labels", "material", "named", "solid", "objects"}
WHERE = {"extent", "part", "plane", "sphere", "point", "crop", "place", "reckoning", "axes"}
_BULK = {"volume", "size", "extent"}
_OF_A_SIZE = {"measure", "range", "field", "time", "extent", "plane", "place", "axes"}
_NEVER_DRAWN = {"mean", "median", "std", "area", "porosity"}


@dataclass(frozen=True)
class Stretch:
    """The phrases between two joints."""

    joint: str
    phrases: list[Phrase]
    has_mark: bool = False
    """Whether a question mark ends it."""

    def __add__(self, other: "Stretch") -> "Stretch":
        joint = Phrase("filler", ",", {}, self.phrases[-1].end, other.phrases[0].start)
        return Stretch(self.joint, [*self.phrases, joint, *other.phrases], other.has_mark)

    @property
    def kinds(self) -> set[str]:
        return {phrase.kind for phrase in self.phrases} - {"filler"}

    @property
    def names(self) -> set[str]:
        """Of the measures."""
        measures = (phrase for phrase in self.phrases if phrase.kind == "measure")
        return {name for phrase in measures for group in phrase["measures"] for name in group}

    def says(self, pattern: str) -> bool:
        text = " ".join(phrase.text for phrase in self.phrases)
        return re.search(pattern, text, re.IGNORECASE) is not None

    def has(self, slot: str) -> bool:
        return any(phrase.get(slot) for phrase in self.phrases)

    @property
    def is_told(self) -> bool:
        """Whether its own words ask."""
        return "ask" in self.kinds or self.says(r"^(where|when|did|does|has|is)\b|\bhow \w")

    @property
    def is_of_thing(self) -> bool:
        return bool(self.kinds & {*THINGS, "it"})


def is_question(words: Stretch, follows: bool, is_alone: bool) -> bool:
    """`follows` says that it goes on from one, and `is_alone` that it is the whole request."""
    kinds, names = words.kinds, words.names
    is_asked = words.is_told or words.has_mark or follows
    is_sized = is_alone and kinds <= _OF_A_SIZE and words.says("^(the )?(volume|area)")
    is_asked |= is_sized and ("range" in kinds or not kinds & {"plane", "place", "time"})
    if is_alone and kinds == {"rank", "objects"}:
        # "The largest piece" is kept, and "the largest label" named.
        return all(phrase.get("sort") != "pieces" for phrase in words.phrases)
    is_of_area = "plane" in kinds and words.says(r"\barea of\b|\bsectional area\b")
    is_of_mesh = is_of_area or kinds & {"blocks", "boundary"} or words.has("is_total")
    is_of_mesh = is_of_mesh or "drop" in names
    if words.has("is_integral") or (names and is_of_mesh and "draw" not in kinds):
        return True
    if "series" in kinds and (words.has("is_of_map") or words.has("is_coordinate")):
        return True
    if words.says("regionprops") or words.has("is_of_each") or kinds == {"ask", "it", "table"}:
        return True
    if "saturated" in kinds:
        return "draw" not in kinds and not words.says(r"^(it|this|that|they)('?s|'re| is| are) ")
    if "radial" in kinds or ("layered" in kinds and (names == {"mean"} or words.has("is_mean"))):
        return True
    if words.has("is_profile") or ("axes" in kinds and not kinds & {"plane", "place", "part"}):
        return False
    if "line" in kinds or "distance" in names:
        return "distance" in names and bool(words.is_of_thing or kinds & {"line", "track"})
    if "track" in kinds:
        is_meant = is_asked or not words.has("is_moving")
        return is_meant and bool(words.is_of_thing or names & {"min", "max"} or "whole" in kinds)
    if "change" in kinds:
        is_of_time = is_asked or kinds & {"series", "between"}
        return bool(is_of_time and (names or not kinds & {"draw", "solid", "plane"}))
    if "spread" in kinds:
        return bool(names) and ("objects" in kinds or words.says("^size distribution"))
    if "draw" in kinds and not (kinds & {"series", "table"} or words.says(r"\bshow me\b")):
        return bool(names & _NEVER_DRAWN) and not kinds & {"plane", "solid"}
    if "peaks" in kinds or ("when" in kinds and names) or words.has("is_clear"):
        return True
    if "percentile" in kinds:
        return is_asked or not kinds & {"solid", "plane"}
    if not names:
        return _is_of_place(words, is_asked) or _is_of_objects(words)
    if all(p.get("is_vague") for p in words.phrases if p.kind == "measure"):
        return _is_of_size(words, is_asked)
    # "Min 0, max 100" and "slice at the max" ask nothing.
    is_within = words.says(r"\b(in|on|of|inside|within|by|over|across)\b")
    is_of_layer = kinds & {"solid", "plane", "equal", "place"} and not is_within
    is_of_layer = is_of_layer or words.phrases[0].kind in ("solid", "plane")
    return is_asked or not (is_of_layer or kinds <= {"measure", "range"})


def _is_of_place(words: Stretch, is_asked: bool) -> bool:
    is_placed = "point" in words.kinds or sum(p.kind == "place" for p in words.phrases) > 1
    is_placed &= not words.has("is_around")
    is_of_value = is_asked or words.kinds & {"subject", "field", "series"}
    return bool(is_placed and is_of_value) and not words.kinds & {"plane", "solid", "sphere"}


def _is_of_objects(words: Stretch) -> bool:
    is_measured = words.says(r"\b(measure|analy[sz]e|characteri[sz]e|quantify)\b")
    is_listed = "table" in words.kinds or (
        words.is_told and words.kinds & {"rank", "sizes", "edge"}
    )
    is_listed = is_listed or ("each" in words.kinds and words.says("intensit|fluorescence|signal"))
    return bool(is_measured and words.is_of_thing) or bool(is_listed and "objects" in words.kinds)


def _is_of_size(words: Stretch, is_asked: bool) -> bool:
    kinds, names = words.kinds, words.names
    if words.has("must_be_asked") and not is_asked:
        return False
    if names == {"number"}:
        is_of_labels = any(phrase.get("sort") == "labels" for phrase in words.phrases)
        is_listing = is_of_labels and not kinds & {"sizes", "edge", "range", "series", *WHERE}
        return bool(kinds & {"objects", "material", "labels"}) and not is_listing
    if names == {"where"}:
        return words.is_of_thing and words.is_told and not kinds & {"range", "solid"}
    is_owned = words.says(r"\b(of|its|their|enclosed)\b") and not words.says(
        r"^(the )?(cent|middle)"
    )
    is_named = any(
        first.kind == "material" and second.kind == "measure"
        for first, second in pairwise(p for p in words.phrases if p.kind != "filler")
    )
    is_bulk = names <= _BULK and (is_named or bool(kinds & {"labels", "unit", "series", "table"}))
    if kinds <= {"table", "measure", "ask"} and "table" in kinds and names <= _BULK:
        return True
    is_bulk |= names <= _BULK and words.says(r"\b(volumes|sizes)$") and "objects" in kinds
    if words.has("is_comparing"):
        is_two = sum(phrase.kind == "labels" for phrase in words.phrases) > 1
        return is_two and is_asked
    is_of_part = words.is_of_thing or kinds & {
        "range",
        "equal",
        "unit",
        "series",
        "sphere",
        "extent",
    }
    is_of_whole = kinds & {"whole", "dataset"} and ("volume" in names or "extent" in names)
    is_bare = names <= _BULK - {"size"} and words.is_told and "subject" not in kinds
    return bool((is_of_part or is_of_whole) and (is_asked or is_bulk or is_owned)) or is_bare
