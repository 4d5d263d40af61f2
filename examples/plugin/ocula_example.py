"""One of each thing that a package can add to Ocula."""

from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import Field

from ocula import actions
from ocula.plugins import Column, Recipe, Refusal, Result, TableAction, Volume, VolumeAction


def read_df3(path: Path) -> np.ndarray:
    """POV-Ray's density file: three sizes, and then big-endian whole numbers, x fastest."""
    content = path.read_bytes()
    x, y, z = np.frombuffer(content, ">u2", count=3).tolist()
    width = (len(content) - 6) / max(x * y * z, 1)
    if width not in (1, 2, 4):
        raise ValueError("its length does not fit its header")
    return np.frombuffer(content, f">u{width:.0f}", offset=6).reshape(z, y, x)


def read_json_lines(path: Path) -> pd.DataFrame:
    return pd.read_json(path, lines=True)


class HalfMaximum(VolumeAction):
    """Outline what is above a share of the maximum, as for a lesion in PET, and measure it."""

    words = ("half maximum", "hot spot outline")
    examples = ("half maximum", "hot spot outline at 40%")

    share: float = Field(default=0.5, gt=0, lt=1)
    """Of the maximum."""

    def run(self, volume: Volume) -> Result:
        peak = np.unravel_index(np.nanargmax(volume.values), volume.values.shape)
        level = self.share * float(volume.values[peak])
        if level <= 0:
            raise Refusal(f"No value of {volume.name} is above 0.")
        size = np.count_nonzero(volume.values >= level) * np.prod(volume.spacing)
        return Result(
            f"At {self.share:.0%} of the maximum of {volume.name}, the volume is {size:g}.",
            values={"volume": size, "peak": volume.position(peak)},
            actions=[actions.AddIsosurface(value=level)],
        )


class Gini(TableAction):
    """Say how unequal a column's values are, and tabulate their Lorenz curve."""

    words = ("Gini coefficient", "Gini index")
    examples = ("Gini coefficient of income",)

    column: Column

    def run(self, table: pd.DataFrame) -> Result:
        values = pd.to_numeric(table[self.column], errors="coerce").dropna().sort_values()
        if not (values.sum() > 0 and values.min() >= 0):
            raise Refusal(f"{self.column} must hold amounts, none of them negative.")
        share = np.append(0, values.cumsum() / values.sum())
        rows = np.linspace(0, 1, len(share))
        gini, missing = 1 - 2 * np.trapezoid(share, rows), len(table) - len(values)
        return Result(
            f"The Gini coefficient of {self.column} is {gini:.3f}.",
            values={"gini": gini},
            table=pd.DataFrame({"rows": rows, "share": share}),
            warnings=[f"Left out {missing} rows with no number."] * bool(missing),
        )


class Dumbbell(Recipe):
    """Join two values of each row with a line."""

    words = ("dumbbell plot", "dumbbell chart")
    examples = ("dumbbell plot of before and after by site",)

    start: Column
    end: Column
    label: Column
    size: float = 2.5
    """Of the points."""

    code = """
    data$row <- reorder(data[[params$label]], data[[params$end]])
    p <- ggplot(data, aes(y = row)) +
      geom_segment(aes(x = .data[[params$start]], xend = .data[[params$end]]), colour = "grey70") +
      geom_point(aes(x = .data[[params$start]], colour = params$start), size = params$size) +
      geom_point(aes(x = .data[[params$end]], colour = params$end), size = params$size) +
      scale_colour_manual(values = c("#0072B2", "#D55E00"), limits = c(params$start, params$end)) +
      labs(x = "Value", y = params$label, colour = NULL) +
      theme_classic()
    """
