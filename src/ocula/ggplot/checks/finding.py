"""What a check gives back."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Finding:
    problem: str
    """The warning, should it remain."""
    repair: dict[str, Any] = field(default_factory=dict)
    """Changes to the panel's `Repairs` that should mend it."""
    says: str = ""
    """The repair, for the reply."""
