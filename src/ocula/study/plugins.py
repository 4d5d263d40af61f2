"""Plugins in a study: when they hear a request, which it needs, and whether they work."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ocula import entry_points, language
from ocula.actions import plugged
from ocula.engine.draft import Draft, Step
from ocula.language.tokens import words_of
from ocula.sources.addresses import name_of
from ocula.sources.names import PLUGGED, suffix_of
from ocula.store.journal import TurnRecord

if TYPE_CHECKING:
    from ocula.runtime.doctor import Check


def interpret(request: str, draft: Draft) -> None:
    """Plugins are slow to load, so they read a request only if it spells the name of one, or if
    the built-in interpreter leaves words over."""
    offered = entry_points.of_kind("action")
    if not offered or len(request) > language.LONGEST_REQUEST:
        return language.interpret(request, draft)
    said = set(words_of(request.replace("_", " ")))
    is_named = any(said.issuperset(words_of(one.name.replace("_", " "))) for one in offered)
    if is_named and _calls_one(request, draft):
        return None
    start = draft.copy()
    language.interpret(request, draft)
    is_whole = (draft.unused, draft.objections) == (start.unused, start.objections)
    if not (is_whole or is_named) and _calls_one(request, start):
        draft.adopt(start)
    return None


def _calls_one(request: str, draft: Draft) -> bool:
    from ocula.language import plugged

    return plugged.interpret(request, draft, interpret)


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
