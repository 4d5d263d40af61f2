"""Which of a file's fields is its velocity, be that one vector or a field for each component."""

import re
from collections.abc import Iterable, Iterator

from ocula.analysis.derived.fields import stored
from ocula.sources.base import Field
from ocula.state.derived import Call, Formula, call

_VELOCITY = re.compile(r"vel|wind|flow|current|^[uv](mean|_.*|\d*)$", re.IGNORECASE)
_LETTERS = (
    (r"(?<![a-z])x(?![a-z])|(?<=[a-z])x$|(?<![a-z])x(?=vel)", ("y", "z")),
    (r"(?<![a-z])u(?=\d|\b|_|[ao]s?$|wnd|vel|wind|grd|gos)", ("v", "w")),
    (r"eastward", ("northward", "upward")),
    (r"zonal", ("meridional", "vertical")),
)


def velocity_of(fields: Iterable[Field]) -> Formula | None:
    """The vector that is named as a velocity, or made of such components, or else the first."""
    own = stored(fields)
    vectors = [f.name for f in own if f.components in (2, 3) and f.role != "rgb"]
    named = [name for name in vectors if _VELOCITY.search(name)]
    found: list[Formula] = [*named, *_from_components(own), *vectors]
    return next(iter(found), None)


def _from_components(fields: list[Field]) -> Iterator[Call]:
    scalars = {field.name.lower(): field for field in fields if field.components == 1}
    for name, first in scalars.items():
        if not re.search(r"vel|wind|current|^[uv]", name.rpartition("/")[2]):
            continue
        for pattern, letters in _LETTERS:
            names = (re.sub(pattern, letter, name, count=1) for letter in letters)
            second, third = (scalars.get(other) if other != name else None for other in names)
            if second and third and (third.units, third.grid) == (first.units, first.grid):
                yield call("vector", first.name, second.name, third.name)
            elif second:
                yield call("vector", first.name, second.name)
