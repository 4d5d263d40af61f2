"""Progress of long work: on standard error, or to whoever listens."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

Listener = Callable[[dict[str, Any]], None]

_SECONDS_APART = 0.1
# Of the whole process, since reads and downloads report from threads of their own.
_listeners: list[Listener] = []


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


def tell(event: str, **facts: Any) -> None:
    """Say what has just happened, for a front end that shows a turn as it is taken."""
    for listener in _listeners:
        listener({"event": event, **facts})


@contextmanager
def progress(what: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Show a bar while the block runs, and yield the function that advances it."""
    if _listeners or not sys.stderr.isatty():
        yield _teller(what, total)
        return

    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(what), total=total)
        yield lambda amount: bar.advance(task, amount)


def _teller(what: str, total: float | None) -> Callable[[float], None]:
    done, due = 0.0, 0.0

    def advance(amount: float) -> None:
        nonlocal done, due
        done += amount
        if time.monotonic() >= due or done == total:
            due = time.monotonic() + _SECONDS_APART
            tell("progress", what=what, done=done, total=total)

    advance(0)
    return advance
