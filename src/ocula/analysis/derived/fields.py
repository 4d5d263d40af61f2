"""What sets a derived field apart from a stored one."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ocula.sources.base import Field

UNNAMED = {"metaimage", "imagefile", "imagescalars", "scalars", "values", "data"}
"""What writers call an array that was given no name."""
_DIFFERENCE = re.compile(r"anom|differen|\bbias|\bchange\b|deviation|\bstd\b", re.IGNORECASE)


@dataclass(frozen=True)
class DerivedField(Field):
    mark: str = ""
    """Changes when its values would: whatever keeps them by name keeps this too."""
    period: str = ""
    """What it stands for, where it is the same at every time step."""
    by_month: bool = False
    """Whether each step stands for its calendar month in all years."""
    is_difference: bool = False
    like: Field | None = None
    """The stored field of which it is a smoothed, converted or averaged copy."""
    remarks: tuple[str, ...] = ()
    """How it is computed, in sentences."""


def stored(fields: Iterable[Field]) -> list[Field]:
    return [field for field in fields if not isinstance(field, DerivedField)]


def forms_of(fields: Iterable[Field]) -> dict[str, str]:
    """The names of those that are copies of stored fields, by the stored ones' names."""
    return {f.like.name: f.name for f in fields if isinstance(f, DerivedField) and f.like}


def mark_of(field: Field) -> str:
    return field.mark if isinstance(field, DerivedField) else ""


def is_difference(field: Field) -> bool:
    """A difference of 1 °C is one of 1 K, and not of 274.15."""
    if isinstance(field, DerivedField):
        return field.is_difference
    return bool(_DIFFERENCE.search(f"{field.name} {field.long_name}".replace("_", " ")))


def is_unnamed(name: str) -> bool:
    return name.lower().strip("_") in UNNAMED
