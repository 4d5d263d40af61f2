"""Whether words about time steps ask for one field, and not for a table of the steps."""

import re

from ocula.engine.draft import Draft
from ocula.language.scene import vocabulary
from ocula.language.scene.derived.terms import Wanted
from ocula.language.scene.gathering import unpacked
from ocula.state.derived import Call, Reduce, terms_of
from ocula.state.scene import Scene


def is_of_a_field(request: str, draft: Draft) -> bool:
    """Two single steps are compared as runs are, in a picture of both and their difference."""
    scene = draft.state
    if not (isinstance(scene, Scene) and scene.data):
        return False
    phrases = list(unpacked(vocabulary.parse(request, scene, draft.workspace)))
    wanted = [one for p in phrases for one in p.slots.values() if isinstance(one, Wanted)]
    terms = [term for one in wanted for term in terms_of(one.formula)]
    if any(phrase.kind == "unknown" for phrase in phrases):
        return False
    if any(isinstance(term, Call) and term.op == "normalize" for term in terms):
        return True
    is_static = bool(draft.workspace.load(scene, scene.data).period)
    in_time = [term for term in terms if isinstance(term, Reduce) and term.over == "time"]
    is_of_runs = re.search(r"(?i)\b(runs|each run|simulations|cases|members|ensemble)\b", request)
    return not is_of_runs and any(is_static or not _is_one_step(term) for term in in_time)


def _is_one_step(how: Reduce) -> bool:
    is_a_year = isinstance(how.first, str) and "-" not in how.first
    return how.first is not None and how.first == how.last and not is_a_year
