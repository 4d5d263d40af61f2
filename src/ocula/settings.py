"""Settings, from `OCULA_*` variables and then from `ocula.toml` in the user's config folder."""

import os
import tomllib
from pathlib import Path
from typing import Literal, get_args

import platformdirs
from pydantic import (
    BaseModel,
    ByteSize,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    field_validator,
)

from ocula.errors import OculaError

Role = Literal["planning", "coding", "editing", "answering", "vision"]
ROLES: tuple[Role, ...] = get_args(Role)


class RoleSettings(BaseModel):
    """What one role does not share with the others."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    model: str | None = None
    url: str | None = None
    key: SecretStr | None = None
    temperature: float | None = Field(default=None, ge=0, le=2)


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", protected_namespaces=())

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("ocula"))
    """What the user would miss: studies and the data given from memory."""
    cache: Path = Field(default_factory=lambda: platformdirs.user_cache_path("ocula"))
    """What can be made or downloaded again."""
    offline: bool = False
    """Never download anything."""
    memory: ByteSize = Field(default=ByteSize(8 * 2**30), gt=0)
    """Most decoded bytes of data held at once; a study's default is a quarter of the machine's."""
    transfer: ByteSize | None = Field(default=None, gt=0)
    """Most decoded bytes in one view's read, counting whole chunks."""
    cache_size: ByteSize = Field(default=ByteSize(10 * 2**30), ge=0)
    """Most bytes of remote data kept on disk."""
    scheduler: str | None = None
    """The address of a running Dask scheduler; without one, work on many runs is done here."""

    model: str | None = None
    """The language model. Without one, nothing is sent anywhere."""
    model_url: str | None = None
    """Of an OpenAI-compatible server."""
    model_key: SecretStr | None = None
    """Sent to `model_url`, and nowhere else."""
    model_context: int | None = Field(default=None, ge=4096)
    """The tokens that the model can hold; by default, few for a local one."""
    model_timeout: float = Field(default=180, gt=0)
    """Seconds to wait for one reply."""
    always_model: bool = False
    """Send the model even what the interpreter understands."""
    attempts: int = Field(default=3, ge=1, le=20)
    """At a plan, and at a piece of code."""
    turn_tokens: int = Field(default=100_000, gt=0)
    turn_seconds: float = Field(default=900, gt=0)
    allow_unsandboxed: bool = False
    """Run a model's code even where there is no sandbox."""
    local_vision: bool = True
    """Use the `vision` extra's models, if it is installed."""
    planning: RoleSettings = RoleSettings()
    coding: RoleSettings = RoleSettings()
    editing: RoleSettings = RoleSettings()
    answering: RoleSettings = RoleSettings()
    vision: RoleSettings = RoleSettings()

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
    for role in ROLES:
        named = {n: os.environ.get(f"OCULA_{role}_{n}".upper()) for n in RoleSettings.model_fields}
        if isinstance(values.setdefault(role, {}), dict):
            values[role] |= {name: value for name, value in named.items() if value}
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(map(str, first["loc"]))
        shown = "" if "key" in name.lower() else f" = {first['input']!r}"
        raise OculaError(f"The setting {name}{shown} is not valid: {first['msg']}.") from None
