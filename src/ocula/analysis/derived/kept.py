"""The latest results, such as a mean over time, which every step of an anomaly needs."""

from collections.abc import Callable, Hashable
from typing import Any

from numpy.typing import NDArray


class Kept:
    def __init__(self, most: int) -> None:
        self._most = most
        self._arrays: dict[Hashable, NDArray[Any]] = {}

    @property
    def held(self) -> list[NDArray[Any]]:
        return list(self._arrays.values())

    def release(self) -> None:
        self._arrays = {}

    def get(self, key: Hashable, compute: Callable[[], NDArray[Any]]) -> NDArray[Any]:
        values = self._arrays.pop(key, None)
        values = compute() if values is None else values
        values.flags.writeable = False
        self._arrays[key] = values
        while sum(one.nbytes for one in self.held) > self._most:
            self._arrays.pop(next(iter(self._arrays)), None)
        return values
