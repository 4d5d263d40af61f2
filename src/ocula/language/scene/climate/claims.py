"""Words that other interpreters would take for their own."""

from ocula.actions.climate.base import is_on_map
from ocula.engine.draft import Draft
from ocula.language.scene import vocabulary
from ocula.state.scene import Scene


def has_map(draft: Draft) -> bool:
    return isinstance(draft.state, Scene) and is_on_map(draft.state, draft.workspace)


def is_of_a_place(request: str, draft: Draft) -> bool:
    """Whether it asks about a region, a level or a point, which no table of steps could answer."""
    if not has_map(draft):
        return False
    phrases = vocabulary.parse(request, draft.state, draft.workspace)
    asked = [p for one in phrases for clause in one.get("clauses", ()) for p in clause.phrases]
    return any(
        "hovmoller" in one.slots or any(map(one.get, ("is_coordinate", "is_section", "is_mean")))
        for one in (*phrases, *asked)
    )
