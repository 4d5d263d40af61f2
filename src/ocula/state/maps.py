"""How a field on latitude and longitude is laid on the page."""

from typing import Annotated, Literal

from pydantic import Field

from ocula.state.base import Color, Document

Projection = Literal[
    "robinson", "mollweide", "equal_earth", "plate_carree", "mercator", "orthographic",
    "north_polar_stereographic", "south_polar_stereographic", "lambert_conformal", "albers",
]  # fmt: skip
Longitude = Annotated[float, Field(ge=-360, le=720)]
Latitude = Annotated[float, Field(ge=-90, le=90)]
MOST_CONTOURS = 60


class Map(Document):
    """What is None follows from the data."""

    projection: Projection | None = None
    central_longitude: Longitude | None = None
    central_latitude: Latitude | None = None
    land: Color | None = None
    filled: bool = False
    """Whether a slice is drawn as filled contours, and not cell by cell."""
    bands: int | None = None
    """About how many of those there are."""
    interval: float | None = None
    """Or how wide each is."""
