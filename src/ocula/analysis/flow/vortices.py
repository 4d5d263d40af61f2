"""The level at which a vortex criterion shows the vortices."""

import re

from ocula.analysis.block import Block
from ocula.analysis.statistics import samples_of
from ocula.sources.base import Field

_SIGNS = {r"q[ _-]?crit(erion)?": 1, r"(lambda|λ)[ _-]?[2₂]": -1}
WHERE = "where rotation outweighs strain"


def rotation_sign(field: Field) -> int:
    """That of Q or λ₂ within a vortex; 0 for any other field."""
    fitting = (own for own in _SIGNS if re.fullmatch(rf"{own}( of .*)?", field.name.lower()))
    return _SIGNS.get(next(fitting, ""), 0)


def vortex_level(block: Block) -> float | None:
    """The criterion's mean within the vortices. It is by volume, since the thin cells at a wall
    have the greatest values. None for another field, or where nothing rotates."""
    if not (sign := rotation_sign(block.field)):
        return None
    tally = samples_of(block, lambda rows: sign * block.values[rows] > 0).tally()
    if not tally.count:
        return None
    peak = max(-tally.min, tally.max)
    return float(f"{sign * min(abs(tally.mean), 0.9 * peak):.2g}")
