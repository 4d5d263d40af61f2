"""Requests about many runs, or about the steps of a time series taken together.

A request is cut into clauses (`turn`), and each into `phrases`, with the ensemble's own
`vocabulary`. From these come the `members` that are meant, the `criteria` for choosing among
them, and then the `acts` or `plots`. Clauses that are not about runs go on to other interpreters.
"""

import re
from collections.abc import Callable

from ocula.engine.draft import Draft
from ocula.engine.switching import scene_of

_CUES = re.compile(
    r"\b(?:runs?\d*|sim(?:ulation)?s?|cases?|members?|ensemble|experiments?|reali[sz]ations?|files"
    r"|(?:time ?)?(?:steps?|points)|frames|snapshots|times?|when|months?|hours?|days?|series|which"
    r"|compar\w+|diff\w*|minus|subtract|side.by.side|multiples|histograms|distributions|rank|sort"
    r"|against|vs|versus|each|every|all|summar\w+|tab(?:le|ulate)|\w+est|outliers?)\b",
    re.IGNORECASE,
)
_OF_A_FOLDER = re.compile(r"(?i)\b(?:peak|max|min|mean|average|median|top|plot|chart)|[<>=]")


def interpret(request: str, draft: Draft, rest_of: Callable[[str, Draft], None]) -> None:
    """Most requests are passed on at a glance, before any folder is searched."""
    scene = scene_of(draft.state)
    if scene and (
        scene.ensemble or _CUES.search(request) or (not scene.data and _OF_A_FOLDER.search(request))
    ):
        from ocula.language.ensembles import turn

        turn.interpret(request, draft, rest_of)
    else:
        rest_of(request, draft)


def suggest(draft: Draft) -> list[str]:
    if not getattr(draft.state, "ensemble", None):
        return []
    from ocula.language.ensembles import turn

    return turn.suggest(draft)
