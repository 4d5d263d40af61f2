"""Where a study can begin, and the server's own settings."""

from typing import Literal

from pydantic import Field, PositiveInt, SecretStr

from ocula.server.schemas.base import Given, Reply

Kind = Literal["scene", "figure"]
_LONGEST = 8000


class Colormap(Reply):
    name: str
    colors: list[str]
    """Evenly spaced, from the low end. A name with `_r` after it runs the other way."""


class Server(Reply):
    version: str
    folders: list[str]
    """Files are read only under these."""
    upload_limit: int
    """In bytes."""
    upload_suffixes: list[str]
    colormaps: list[Colormap]
    memory: int
    transfer: int | None


class Sample(Reply):
    name: str
    source: str
    kind: Kind
    summary: str
    thumbnail: str
    examples: list[str]
    """Requests, each of which works as a first one. The thumbnail is of the first."""


class Samples(Reply):
    samples: list[Sample]


class FolderEntry(Reply):
    name: str
    path: str
    kind: Literal["folder", "data", "table"]
    bytes: int | None


class Folder(Reply):
    path: str
    parent: str | None
    entries: list[FolderEntry]
    is_complete: bool


class Upload(Reply):
    name: str
    source: str
    bytes: int
    batch: str
    """Give it with another upload to put that file beside this one."""
    folder: str


class ReferenceImage(Reply):
    reference: str


class Group(Reply):
    name: str
    count: int


class Groups(Reply):
    groups: list[Group]
    count: int


class Dataset(Reply):
    name: str
    id: str
    source: str | None
    """None where it cannot be opened."""
    url: str | None
    group: str
    description: str
    summary: str
    reason: str
    """Why it fits the search."""
    fields: list[str]
    shape: tuple[int, int, int] | None
    times: int | None
    bytes: int | None
    preview: str | None


class Datasets(Reply):
    results: list[Dataset]
    count: int
    says: str
    """What there is to say beyond the results, such as why there are none."""


class Opening(Given):
    source: str = Field(max_length=_LONGEST)
    """A path, a URL, `sample:NAME`, `catalog:NAME` or `catalog:`."""
    shape: tuple[PositiveInt, PositiveInt, PositiveInt] | None = None
    """Of a raw file, with `dtype` and `offset`."""
    dtype: str | None = Field(default=None, max_length=40)
    offset: int = Field(default=0, ge=0)


class ModelChoice(Given):
    model: str | None = Field(default=None, max_length=_LONGEST)
    url: str | None = Field(default=None, max_length=_LONGEST)
    key: SecretStr | None = Field(default=None, max_length=_LONGEST)
    """Without it, the present key is kept for as long as the URL stays the same."""


class Model(Reply):
    model: str | None
    url: str | None
    has_key: bool


class Check(Reply):
    name: str
    ok: bool
    detail: str
    fix: str


class Checks(Reply):
    checks: list[Check]
