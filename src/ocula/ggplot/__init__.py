"""From a figure to an R script, run and checked."""

from ocula.ggplot.drawing import draw
from ocula.ggplot.plans import plan
from ocula.ggplot.recipes import compose
from ocula.runtime.r import warm_up

__all__ = ["compose", "draw", "plan", "warm_up"]
