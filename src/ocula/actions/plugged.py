"""The actions that other packages have plugged in. One that is broken is left out, by name."""

from functools import cache
from typing import Any

from ocula import actions, entry_points
from ocula.actions.base import Action
from ocula.actions.reference import groups, own_parameters
from ocula.entry_points import Broken, Plugin


@cache
def definitions() -> dict[type[Action], Plugin]:
    found: dict[type[Action], Plugin] = {}
    for plugin in entry_points.of_kind("action"):
        try:
            found[definition_of(plugin)] = plugin
        except Broken as error:
            entry_points.warn(str(error))
    return found


def definition_of(plugin: Plugin) -> type[Action]:
    def checked(found: Any) -> type[Action]:
        if not (isinstance(found, type) and issubclass(found, Action) and found.is_plugged):
            raise TypeError(f"{plugin.target} has no base class from ocula.plugins")
        if found.action != plugin.name:
            raise TypeError(f"the entry point of {found.__name__} must be named {found.action}")
        first = next(one for one in entry_points.of_kind("action") if one.name == plugin.name)
        if first != plugin or any(one.action == found.action for one in actions._built_in()):
            raise TypeError(f"another action is named {found.action}")
        is_worded = isinstance(found.words, tuple) and all(isinstance(w, str) for w in found.words)
        if not (found.__doc__ and found.words and is_worded):
            raise TypeError(f"{found.__name__} needs a docstring, and a tuple of `words`")
        # Every front end derives from these, so they fail here or nowhere.
        found.model_json_schema()
        own_parameters(found)
        groups(found)
        return found

    return plugin.load(checked)


def marks(action: Action) -> dict[str, str]:
    plugin = definitions().get(type(action)) if action.is_plugged else None
    return plugin.mark if plugin else {}
