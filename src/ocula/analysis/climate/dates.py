"""The time step of a date, in any calendar of the CF conventions."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from ocula.errors import Refusal
from ocula.sources import Description

_DATE = re.compile(r"(-?\d{4,})(?:-(\d\d)(?:-(\d\d)(?:[ T](\d\d)(?::(\d\d))?)?)?)?")
_DAYS_IN = (366, 31, 1)


def is_dated(description: Description) -> bool:
    labels = description.time_labels
    return bool(labels and re.match(r"-?\d{4,}-\d\d-\d\d", labels[0]))


def steps_at(description: Description, date: str) -> list[int]:
    """Those within a year, a month, a day or an hour; failing that, the one step that covers it,
    as the mean of July covers 4 July."""
    labels, calendar = description.time_labels, description.calendar
    record = f"the record runs from {labels[0]} to {labels[-1]}"
    record += f" in the {calendar} calendar" * (calendar not in ("standard", "gregorian"))
    try:
        wanted = _moment(date, calendar)
    except ValueError:
        raise Refusal(f"There is no date {date} in this calendar; {record}.") from None
    if steps := [step for step, label in enumerate(labels) if label.startswith(date)]:
        return steps
    moments = [_moment(label, calendar) for label in labels]
    days = [(moment - wanted).total_seconds() / 86400 for moment in moments]
    usual = usual_step(days)
    period = "-".join(date.split("-")[: 1 if usual > 300 else 2])
    if usual > 27 and (own := [s for s, label in enumerate(labels) if label.startswith(period)]):
        return [min(own, key=lambda step: abs(days[step]))]
    nearest = min(range(len(days)), key=lambda step: abs(days[step]))
    is_within = days[0] < 0 < days[-1]
    is_instant = _DAYS_IN[min(date.count("-"), 2)] < usual or " " in date
    if is_within and is_instant and abs(days[nearest]) <= 0.51 * usual:
        return [nearest]
    if is_within:
        raise Refusal(
            f"{date} falls in a gap; {record}, and its nearest step is {labels[nearest]}."
        )
    raise Refusal(f"No step has the date {date}; {record}.")


def usual_step(times: Sequence[float]) -> float:
    steps = sorted(later - earlier for earlier, later in pairwise(times))
    return steps[(len(steps) - 1) // 2] if steps else 0


def _moment(date: str, calendar: str) -> Any:
    import cftime

    if not (found := _DATE.match(date)):
        raise ValueError(date)
    year, month, day, hour, minute = (
        usual if part is None else int(part)
        for part, usual in zip(found.groups(), (0, 1, 1, 0, 0), strict=True)
    )
    return cftime.datetime(year, month, day, hour, minute, calendar=calendar)
