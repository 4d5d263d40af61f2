"""A statistic of a field, from the slots that its words have filled."""

from functools import partial
from typing import Any

from ocula.language.scene.derived.terms import IT, UNSAID, Change
from ocula.state.derived import Formula, Reduce, call


def reduced(of: Formula = UNSAID, statistic: str = "mean", **how: Any) -> Formula | None:
    return None if isinstance(of, float) else taken(of, statistic, **how)


def taken(of: Formula, statistic: Any = "mean", **how: Any) -> Formula:
    if statistic == "variance":
        return call("^", taken(of, "std", **how), 2)
    if statistic == "rms":
        return call("sqrt", taken(call("^", of, 2), **how))
    return Reduce(of=of, statistic=statistic, **how)


def reducing(**how: Any) -> Change:
    return partial(taken, **how)


def ordered(of: Formula = IT, **how: Any) -> Formula | None:
    return reduced(of, **how)
