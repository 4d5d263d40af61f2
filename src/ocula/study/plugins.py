"""Which plugins a study needs, and whether those that are installed work."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ocula import entry_points
from ocula.actions import plugged
from ocula.engine.draft import Step
from ocula.sources.addresses import name_of
from ocula.sources.names import PLUGGED, suffix_of
from ocula.store.journal import TurnRecord

if TYPE_CHECKING:
    from ocula.runtime.doctor import Check


def marks(sources: Iterable[str], steps: Iterable[Step]) -> dict[str, str]:
    """Of those that a turn used, to keep among its versions."""
    suffixes = {suffix_of(Path(name_of(source))) for source in sources} if PLUGGED else set()
    found = [PLUGGED[suffix].mark for suffix in suffixes & PLUGGED.keys()]
    found += [plugged.marks(step.action) for step in steps if step.outcome]
    return {name: package for mark in found for name, package in mark.items()}


def require(turns: Iterable[TurnRecord], to_replay: bool = False) -> None:
    """What an action left is in the state, so a study goes on without it."""
    for turn in turns:
        entry_points.require(turn.versions, "reader", "table reader")
        if to_replay:
            entry_points.require(turn.versions, "action")


def checks() -> Iterator["Check"]:
    from ocula.runtime.doctor import Check
    from ocula.sources.plugged import reader_of

    for plugin in entry_points.installed():
        name = f"Plugin {plugin.package} {plugin.version}"
        try:
            plugged.definition_of(plugin) if plugin.kind == "action" else reader_of(plugin)
        except entry_points.Broken as error:
            yield Check(name, False, str(error), f"Upgrade or uninstall {plugin.package}.")
        else:
            yield Check(name, True, f"the {plugin.kind} {plugin.name}")
