"""`study.json`: the part of a crate that a replay reads. A released version keeps opening."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

VERSION = 1
METADATA = "ro-crate-metadata.json"
JOURNAL = "study.json"
DATA = "data/"
"""Stands for the study's folder, and starts the name of each local source."""
MOST_JOURNAL_BYTES = 256 * 2**20
MOST_CARRIED_BYTES = 4 * 2**30


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True)


class Source(_Part):
    name: str = Field(min_length=1)
    """What the journal calls it."""
    kind: Literal["file", "table", "dicom", "url", "sample", "carried"]
    """Data that was given from Python, and a result that was plotted, are carried in the crate."""
    fingerprint: str = Field(pattern="^[0-9a-f]*$")
    """Empty where the study never read it."""
    bytes: int | None = None
    """Of a single file, so that a renamed one is found without reading every other."""
    sample: str | None = None


class Action(_Part):
    action: str
    ok: bool
    parameters: dict[str, Any]
    result: str | None = None
    error: str | None = None


class Exchange(_Part):
    request: str
    status: Literal["done", "partial", "unclear", "failed"]
    reply: str
    unused: list[str]
    warnings: list[str]
    values: dict[str, Any]
    actions: list[Action]


class Turn(_Part):
    turn: Exchange
    state: dict[str, Any]
    place: int = Field(ge=0)
    kept: int = Field(ge=1)
    fingerprints: dict[str, str]
    versions: dict[str, str]


class Contents(_Part):
    format: Literal["ocula-study"] = "ocula-study"
    version: int = VERSION
    id: str = Field(pattern="^[0-9a-f]{4,32}$")
    created: str
    source: str
    has_folder: bool
    kind: Literal["scene", "figure"]
    start: dict[str, Any]
    sources: list[Source]
    turns: list[Turn] = Field(min_length=1)
