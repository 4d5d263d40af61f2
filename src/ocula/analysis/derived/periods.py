"""Which time steps a span, a season or a month comes to."""

import calendar
import re
from itertools import pairwise

from ocula.errors import Refusal
from ocula.sources.base import Description
from ocula.state.derived import Reduce
from ocula.wording import listing

_DATE = re.compile(r"\d{4,}-(\d\d)")


def months_of(description: Description) -> list[int]:
    """Of each step."""
    dates = [_DATE.match(label) for label in description.time_labels]
    if not (dates and all(dates)):
        raise Refusal(
            f'The time steps of {description.name} have no dates; say "from step 0 to step 3".'
        )
    return [int(date[1]) for date in dates if date]


def clock_of(description: Description) -> tuple[list[float], str]:
    """Each step's time, in years where there are dates, and the unit of that."""
    dates = [re.match(r"(\d{4,})-(\d\d)-?(\d\d)?", label) for label in description.time_labels]
    days = [[int(part or 1) for part in date.groups()] for date in dates if date]
    years = [year + (month - 1) / 12 + (day - 1) / 365.25 for year, month, day in days]
    if len(set(years)) == len(description.times):
        return years, "yr"
    if days:
        raise Refusal("A trend is per year, and these steps are less than a day apart.")
    return list(description.times), description.time_label(0).partition(" ")[2] * bool(dates)


def steps_of(how: Reduce, description: Description) -> list[int]:
    count = len(description.times)
    if count == 1:
        raise Refusal(f"{description.name} has only one time step, so there is nothing over time.")
    first = 0 if how.first is None else _steps_at(how.first, description)[0]
    last = count - 1 if how.last is None else _steps_at(how.last, description)[-1]
    if first > last:
        raise Refusal(f"That period ends before it begins: from {how.first} to {how.last}.")
    months = months_of(description) if how.months else []
    steps = [step for step in range(first, last + 1) if not months or months[step] in how.months]
    if not steps:
        raise Refusal(f"No time step is in {season(how.months)}; {_record(description)}.")
    return steps


def _steps_at(when: int | str, description: Description) -> list[int]:
    count = len(description.times)
    if isinstance(when, int):
        if not -count <= when < count:
            raise Refusal(f"There is no time step {when}; the steps run from 0 to {count - 1}.")
        return [when % count]
    months_of(description)
    labels = description.time_labels
    steps = [step for step, label in enumerate(labels) if label.startswith(when)]
    if not steps:
        raise Refusal(f"{when} is not in the record; {_record(description)}.")
    return steps


def _record(description: Description) -> str:
    return f"it runs from {description.time_label(0)} to {description.time_label(-1)}"


def season(months: tuple[int, ...]) -> str:
    """Such as "July" or "DJF"."""
    is_run = all(after == before % 12 + 1 for before, after in pairwise(months))
    if len(months) > 4 and is_run:
        return f"{calendar.month_name[months[0]]} to {calendar.month_name[months[-1]]}"
    if len(months) > 2 and is_run:
        return "".join(calendar.month_name[month][0] for month in months)
    return listing(calendar.month_name[month] for month in months)


def period_of(how: Reduce, steps: list[int], description: Description) -> str:
    first, last = (description.time_label(step) for step in (steps[0], steps[-1]))
    span = first if first == last else f"{first} to {last.removeprefix('t = ')}"
    return f"{season(how.months)}, {span}" if how.months and steps[1:] else span
