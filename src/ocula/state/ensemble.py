"""The runs of a folder, or the steps of a time series, that a study is speaking of."""

from typing import Literal, Self

from pydantic import Field, model_validator

from ocula.state.base import Document

Statistic = Literal[
    "min", "max", "mean", "median", "std", "variance", "sum", "range", "rms", "percentile",
    "count", "fraction", "volume",
]  # fmt: skip


class Quantity(Document):
    """One value for each run: a statistic of a field, or a parameter."""

    statistic: Statistic | None = None
    field: str | None = None
    component: int | None = Field(default=None, ge=0)
    percent: float | None = Field(default=None, ge=0, le=100)
    above: float | None = None
    below: float | None = None
    """With `above`, which samples a count, a fraction or a volume is of."""
    parameter: str | None = None

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if (self.statistic is None) == (self.parameter is None):
            raise ValueError("give either a statistic or a parameter")
        if (self.statistic == "percentile") != (self.percent is not None):
            raise ValueError("a percent goes with a percentile")
        is_share = self.statistic in ("count", "fraction", "volume")
        if not is_share and (self.above, self.below) != (None, None):
            raise ValueError("above and below go with a count, a fraction or a volume")
        return self


class Ensemble(Document):
    series: str | None = None
    """The source whose time steps are the runs; None where they are the folder's datasets."""
    chosen: tuple[str, ...] = ()
    """By name and in order: what "those" and "the second" mean."""
    quantities: tuple[Quantity, ...] = ()
    """What they were last chosen or summarised by."""
    scores: tuple[float, ...] = ()
    """Of each, by the first quantity, where they were chosen by it: what "the highest" means."""
    is_ranked: bool = False


class Condition(Document):
    of: Quantity
    op: Literal[">", ">=", "<", "<=", "==", "!=", "between", "outside"]
    value: float | str
    """For a number, a text is "mean", "median" or a run's name."""
    upper: float | None = None
