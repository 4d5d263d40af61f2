"""The level at which a vortex criterion shows the vortices."""

import re

import numpy as np

from ocula.analysis.block import Block

_SIGNS = {r"q([ _-]?crit(erion)?)": 1, r"(lambda|λ)[ _-]?[2₂]": -1}
WHY = "it is the root mean square of the values where rotation outweighs strain"


def vortex_level(block: Block) -> float | None:
    """None unless the field is Q or λ₂, and somewhere shows rotation."""
    name = block.field.name.lower()
    sign = next((sign for own, sign in _SIGNS.items() if re.fullmatch(rf"{own}( of .*)?", name)), 0)
    strengths = sign * block.summary.sample
    if not (strengths := strengths[strengths > 0]).size:
        return None
    level = min(np.sqrt(np.mean(strengths**2)), strengths.max() / 2)
    return float(f"{sign * level:.2g}")
