"""Kinds of plot that are spoken of in the same way."""

SPREADS = ("box", "violin", "raincloud", "strip", "ridgeline")
BY_GROUP = (*SPREADS, "bar", "means")
SIDEWAYS = ("histogram", "density", "ridgeline")
"""Those whose values run along x."""
THRESHOLDED = ("volcano", "ma", "manhattan")
VALUED = ("bar", "pie", "heatmap", "correlation")
"""Those that can have their values written on them."""
