"""What a colour bar shows."""

from dataclasses import dataclass, field

import numpy as np
from matplotlib.ticker import LogLocator, MaxNLocator

from ocula.render.script import Term
from ocula.render.shipped.overlays import numerals
from ocula.state.layers import Range


@dataclass(frozen=True)
class Key:
    title: str
    colors: Term
    range: Range
    is_log: bool
    layers: list[int] = field(default_factory=list)
    """Those that it stands for."""

    def ticks(self, letters: float) -> list[float]:
        """Round values, as many as fit along a bar that has room for so many letters."""
        low, high = self.range
        for most in (5, 4, 3, 2):
            found = MaxNLocator(most, steps=[1, 2, 2.5, 5, 10]).tick_values(low, high)
            if self.is_log and high / low > 30:
                found = LogLocator(numticks=most + 2).tick_values(low, high)
            slack = 1e-9 * (0 if self.is_log else high - low)
            ticks = [self._rounded(t) for t in found if low - slack <= t <= high + slack]
            if sum(len(text) + 2 for text in numerals(ticks)) < letters:
                break
        return ticks if len(ticks) > 1 else [self._rounded(end, 3) for end in self.range]

    def _rounded(self, tick: float, digits: int = 7) -> float:
        """Digits that all of the range shares, as in 1e9 to 1e9 + 1, do not count."""
        low, high = self.range
        shared = int(np.log10(max(abs(tick) / (high - low or 1), 1)))
        return float(f"{tick:.{min(digits + shared, 15)}g}") + 0.0
