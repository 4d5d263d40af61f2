"""From a figure to an R script, run and checked."""

from ocula.ggplot.drawing import draw
from ocula.ggplot.plans import plan
from ocula.runtime.r import warm_up

__all__ = ["draw", "plan", "warm_up"]
