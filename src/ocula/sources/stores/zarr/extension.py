"""What `ocula convert` knows of a volume and OME-Zarr 0.5 cannot say.

It is kept under a key of its own, which other readers pass over: a grid's orientation and uneven
steps, the fields' units and components, and times that are dates or uneven.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from pydantic import BaseModel, ValidationError, model_validator

from ocula.sources.base import Description, Field
from ocula.sources.geometry import rectilinear, stepped
from ocula.sources.grid import Grid

KEY = "ocula"
_OF_FIELD = ("name", "components", "units", "long_name", "role", "labels")


class _Extension(BaseModel, arbitrary_types_allowed=True):
    grid: Grid
    fields: tuple[Field, ...]
    times: tuple[float, ...]
    time_labels: tuple[str, ...]
    calendar: str = "standard"

    @model_validator(mode="after")
    def _agrees(self) -> Self:
        grid = self.grid
        stepped(grid.shape, np.array(grid.axes) * np.array(grid.spacing)[:, None], grid.origin)
        rows = [tuple(map(len, row)) for row in (grid.coordinates, grid.widths) if row]
        if set(rows) - {grid.shape} or len(self.time_labels) not in (0, len(self.times)):
            raise ValueError
        if any(field.components < 1 for field in self.fields):
            raise ValueError
        return self


def written(grid: Grid, fields: Sequence[Field], description: Description) -> dict[str, Any]:
    bare = tuple(replace(field, grid=None, range=None) for field in fields)
    times = {"times": description.times, "time_labels": description.time_labels}
    said = _Extension(grid=grid, fields=bare, calendar=description.calendar, **times)
    return {KEY: said.model_dump(mode="json", exclude={"grid": {"places"}})}


def _parsed(said: Any) -> _Extension | None:
    try:
        return _Extension.model_validate(said) if said else None
    except ValidationError as error:
        raise ValueError("its metadata is damaged") from error


def clock(said: Any, steps: int) -> dict[str, Any]:
    if not (known := _parsed(said)) or len(known.times) != steps:
        return {}
    return {"times": known.times, "time_labels": known.time_labels, "calendar": known.calendar}


def fields(said: Any, plain: Field, channels: int) -> list[Field]:
    """Empty where the channels are not those that were written."""
    known = found.fields if (found := _parsed(said)) else ()
    if sum(field.components for field in known) != channels:
        return []
    return [replace(plain, **{key: getattr(field, key) for key in _OF_FIELD}) for field in known]


def placed(said: Any, stated: Grid) -> Grid:
    """A level's grid, from the upright and even one that OME-Zarr states for it."""
    if not (known := _parsed(said)):
        return stated
    full = known.grid
    factors = np.round(np.divide(stated.spacing, full.spacing)).astype(int).clip(1)
    if tuple(-(-np.array(full.shape) // factors)) != stated.shape:
        return stated
    if (factors == 1).all():
        return full
    if full.coordinates:
        along = rectilinear([_means(full.offsets(axis), factors[axis]) for axis in range(3)])
    else:
        along = stepped(stated.shape, np.diag(stated.spacing), (factors - 1) / 2 * full.spacing)
    x, y, z = (full.origin + along.origin @ np.array(full.axes)).tolist()
    return replace(
        full,
        shape=stated.shape,
        spacing=along.spacing,
        origin=(x, y, z),
        coordinates=along.coordinates,
        widths=None,
    )


def _means(line: Any, factor: int) -> Any:
    starts = np.arange(0, len(line), factor)
    return np.add.reduceat(line, starts) / np.diff([*starts, len(line)])
