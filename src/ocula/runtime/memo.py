"""Answers about this machine that take a subprocess to find, kept in the cache."""

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ocula.settings import load_settings


class Memo:
    """One answer, valid while `facts` stay as they are.

    Each set of facts has its own file, so the nodes of a cluster can share a cache.
    """

    def __init__(self, topic: str, facts: object) -> None:
        digest = hashlib.sha256(repr(facts).encode(errors="replace")).hexdigest()[:16]
        self._path = load_settings().cache / "probes" / f"{topic}-{digest}.json"

    def recall(self) -> Any:
        try:
            return json.loads(self._path.read_bytes())
        except (OSError, ValueError):
            return None

    def remember(self, answer: object) -> None:
        # With a read-only cache the answer is merely found again.
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.write_text(json.dumps(answer), encoding="utf-8")


def stamps(paths: Iterable[str | Path]) -> list[int | None]:
    """When each path last changed; None where it is absent."""
    return [_stamp(Path(path)) for path in paths]


def variables(*prefixes: str) -> list[tuple[str, str]]:
    return sorted((name, os.environ[name]) for name in os.environ if name.startswith(prefixes))


def _stamp(path: Path) -> int | None:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return None
