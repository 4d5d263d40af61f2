"""A turn that undoes its own work was misread.

If "500 in blue and 900 in red" colours one surface twice, the second part was about something else.
"""

import re
from collections.abc import Sequence

from ocula.actions.base import Action
from ocula.actions.scene import MoveSlice, RemoveLayer, SetIsovalue, SetStyle
from ocula.actions.scene.style import Styling
from ocula.engine.draft import Step, Unclear
from ocula.state.scene import Scene

_SECOND_THOUGHTS = re.compile(r"\b(no|wait|actually|sorry|rather|then|mean|meant|later)\b", re.I)
_SETTINGS = {
    "color": "colour", "colormap": "colormap", "opacity": "opacity", "value": "isovalue",
    "index": "place", "position": "place", "fraction": "place",
}  # fmt: skip


def check(action: Action, earlier: Sequence[Step], request: str) -> None:
    """Raise `Unclear` if the action would overwrite what this request has just asked for."""
    changes = (SetStyle, SetIsovalue, MoveSlice, RemoveLayer)
    if not isinstance(action, changes) or _SECOND_THOUGHTS.search(request):
        return
    for step in earlier:
        state = step.outcome.state if step.outcome else None
        touched = set(state.focus) if isinstance(state, Scene) else set()
        if not (touched and touched <= set(action.layers or ())):
            continue
        before, now = _settings(step.action), _settings(action)
        if before and isinstance(action, RemoveLayer) and isinstance(step.action, changes):
            raise Unclear("That would change a layer and then remove it. Which one is meant?")
        for name in before.keys() & now.keys():
            if before[name] != now[name]:
                raise Unclear(f"That gives one layer a second {name}. Which layer is meant?")


def _settings(action: Action) -> dict[str, object]:
    if not isinstance(action, Styling | SetIsovalue | MoveSlice):
        return {}
    return {_SETTINGS[key]: value for key, value in action.parameters.items() if key in _SETTINGS}
