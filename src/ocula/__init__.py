"""Checked, reproducible scientific pictures from a request in plain words.

The names in `__all__` are public. Every other module is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ocula import actions, plugins
    from ocula.errors import OculaError
    from ocula.study.study import Study, open, resume
    from ocula.study.turn import Turn

__all__ = ["OculaError", "Study", "Turn", "actions", "open", "plugins", "resume"]

_HOMES = {
    "OculaError": "errors",
    "Study": "study.study",
    "Turn": "study.turn",
    "open": "study.study",
    "resume": "study.study",
}


def __getattr__(name: str) -> Any:
    """Each is imported on first use, so that `ocula --help` imports none."""
    if name in ("actions", "plugins"):
        return import_module(f"ocula.{name}")
    if name == "__version__":
        return import_module("importlib.metadata").version("ocula")
    if name in _HOMES:
        return getattr(import_module(f"ocula.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'ocula' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
