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


class BlandAltman(Recipe):
    """Plot the difference of two measurements against their mean, with limits of agreement."""

    words = ("Bland-Altman plot", "Bland-Altman", "agreement plot")
    examples = ("Bland-Altman plot of cuff and catheter",)

    first: Column
    second: Column
    limits: float = Field(default=1.96, gt=0)
    """In standard deviations."""

    code = """
    a <- data[[params$first]]
    b <- data[[params$second]]
    pairs <- data.frame(mean = (a + b) / 2, difference = a - b)
    bias <- mean(pairs$difference, na.rm = TRUE)
    reach <- params$limits * sd(pairs$difference, na.rm = TRUE)
    p <- ggplot(pairs, aes(mean, difference)) +
      geom_hline(yintercept = bias + c(-reach, 0, reach), linetype = c(2, 1, 2)) +
      geom_point(colour = "#0072B2") +
      labs(x = "Mean of the two", y = paste(params$first, "minus", params$second)) +
      theme_classic()
    """
