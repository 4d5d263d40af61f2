"""Second readings: a request that fails as it was typed is tried again in plainer words.

Shorthand is spelt out, then frames are taken off, then background is set aside. A reading counts
only if all of it is carried out, and the reply says how it came about.
"""

from collections.abc import Callable
from contextlib import suppress

from ocula.engine.draft import Draft
from ocula.errors import OculaError
from ocula.state.scene import Scene


def interpret(request: str, draft: Draft, read: Callable[[str, Draft], None]) -> None:
    start = draft.copy()
    read(request, draft)
    is_whole = (draft.unused, draft.objections) == (start.unused, start.objections)
    # A sum that was refused, as for its units, is not a list of two things.
    is_refused_sum = draft.is_understood and " + " in request
    if is_whole or is_refused_sum or not (isinstance(start.state, Scene) and start.state.data):
        return
    from ocula.language.rewording.trials import second_reading

    with suppress(OculaError):
        draft.adopt(second_reading(request, start, draft, read) or draft)
