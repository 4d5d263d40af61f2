"""Settings, from `OCULA_*` variables and then from `ocula.toml` in the user's config folder."""

import os
import tomllib
from pathlib import Path

import platformdirs
from pydantic import BaseModel, ByteSize, ConfigDict, Field, ValidationError, field_validator

from ocula.errors import OculaError


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("ocula"))
    """What the user would miss: studies and the data given from memory."""
    cache: Path = Field(default_factory=lambda: platformdirs.user_cache_path("ocula"))
    """What can be made or downloaded again."""
    offline: bool = False
    """Never download anything."""
    memory: ByteSize = Field(default=ByteSize(8 * 2**30), gt=0)
    """Most decoded bytes of data held at once; a larger read is refused before it starts."""
    transfer: ByteSize | None = Field(default=None, gt=0)
    """Most decoded bytes in one view's read, counting whole chunks."""
    cache_size: ByteSize = Field(default=ByteSize(10 * 2**30), ge=0)
    """Most bytes of remote data kept on disk."""

    @field_validator("home", "cache")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().absolute()


def config_file() -> Path:
    named = os.environ.get("OCULA_CONFIG")
    return Path(named) if named else platformdirs.user_config_path("ocula") / "ocula.toml"


def load_settings(**overrides: object) -> Settings:
    path = config_file()
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
    except (OSError, ValueError) as error:
        raise OculaError(f"Cannot read the settings in {path}: {error}") from error
    for name in Settings.model_fields:
        if value := overrides.get(name) or os.environ.get(f"OCULA_{name.upper()}"):
            values[name] = value
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        raise OculaError(
            f"The setting {first['loc'][0]} = {first['input']!r} is not valid: {first['msg']}."
        ) from error
