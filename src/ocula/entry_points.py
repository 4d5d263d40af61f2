"""What other packages have plugged in. A plugin's code is loaded only when it is called for."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from typing import Any, Literal, TypeVar

from ocula.errors import OculaError

Kind = Literal["action", "reader", "table reader"]
GROUPS: dict[str, Kind] = {
    "ocula.actions": "action",
    "ocula.readers": "reader",
    "ocula.table_readers": "table reader",
}
_T = TypeVar("_T")


class Broken(OculaError):
    pass


@dataclass(frozen=True)
class Plugin:
    kind: Kind
    name: str
    """A reader's is its suffix."""
    package: str
    version: str
    target: str

    @property
    def title(self) -> str:
        return f"{self.kind} {self.name} of the plugin {self.package}"

    @property
    def mark(self) -> dict[str, str]:
        """Among the versions that a turn keeps."""
        return {f"{self.kind} {self.name}": f"{self.package} {self.version}"}

    def load(self, checked: Callable[[Any], _T]) -> _T:
        """`checked` raises `TypeError` at what will not do."""
        try:
            return checked(metadata.EntryPoint(self.name, self.target, "").load())
        except (Exception, SystemExit) as error:
            raise Broken(f"The {self.title} is broken: {said(error)}.") from error


@cache
def installed() -> tuple[Plugin, ...]:
    try:
        every = metadata.entry_points()
        points = [point for group in GROUPS for point in every.select(group=group)]
    except (OSError, TypeError, ValueError) as error:
        warn(f"No plugin is used, since a package's entry points are damaged: {said(error)}.")
        return ()
    return tuple(
        Plugin(GROUPS[point.group], point.name, point.dist.name, point.dist.version, point.value)
        for point in sorted(points, key=lambda point: (point.name, point.value))
        if point.dist
    )


def of_kind(*kinds: Kind) -> list[Plugin]:
    return [plugin for plugin in installed() if plugin.kind in kinds]


def require(versions: Mapping[str, str], *kinds: Kind) -> None:
    """The plugins of these kinds that a turn marked, at any version."""
    present = {name for plugin in installed() for name in plugin.mark}
    for name, package in versions.items():
        if name.startswith(tuple(f"{kind} " for kind in kinds)) and name not in present:
            raise OculaError(
                f"This study needs the {name} of the plugin {package}, which is not installed."
            )


def warn(message: str) -> None:
    logging.getLogger("ocula").warning("Warning: %s", message)


def said(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".rstrip(".: ")
