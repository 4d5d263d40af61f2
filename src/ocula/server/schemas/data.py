"""What can be learnt of a study's data without taking a turn."""

from typing import Literal

from ocula.server.schemas.base import Reply

Shape = tuple[int, int, int]
Vector = tuple[float, float, float]


class DataField(Reply):
    name: str
    dtype: str
    units: str
    components: int
    range: tuple[float, float] | None = None
    labels: dict[int, str] | None = None
    is_channel: bool = False
    """Of a microscope's image."""


class TableColumn(Reply):
    name: str
    type: str
    missing: int


class Member(Reply):
    name: str
    path: str | None = None
    bytes: int | None = None
    about: str = ""


class Level(Reply):
    shape: Shape
    bytes: int
    """Of the whole of the chosen field."""


class About(Reply):
    """As `ocula info` gives it."""

    kind: Literal["volume", "mesh", "table", "collection"]
    name: str
    says: str
    fields: list[DataField] = []
    shape: Shape | None = None
    spacing: Vector | None = None
    length_units: list[str] = []
    bounds: list[tuple[float, float]] = []
    """The least and the most along x, y and z."""
    times: int = 1
    time_labels: list[str] = []
    levels: list[Level] = []
    """The stored resolutions, where there are several."""
    rows: int | None = None
    columns: list[TableColumn] = []
    datasets: list[Member] = []


class Chart(Reply):
    role: str
    kind: Literal["histogram", "line"]
    x: list[float]
    """A histogram's are the edges of its bins, so there is one more than of `y`."""
    y: list[float | None]
    x_title: str
    y_title: str
    log_y: bool = False


class Estimate(Reply):
    bytes: int
    """Decoded, counting whole chunks."""
    limit: int
    """The most that the budgets allow."""
    shape: Shape | None
    full_shape: Shape | None
    level: int
    says: str


class Cells(Reply):
    columns: list[str]
    rows: list[list[str]]
    count: int
    """Of all the rows, sent or not."""
