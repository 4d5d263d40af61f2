"""The built-in interpreter: words to actions, with no model."""

from functools import partial

from ocula.engine.draft import Draft
from ocula.engine.switching import scene_of
from ocula.language import ensembles, panels, results, rewording
from ocula.language.parameters import parameter_change
from ocula.state.scene import Scene

LONGEST_REQUEST = 4000


def interpret(request: str, draft: Draft) -> None:
    """Apply to the draft what the request asks for, and own up to every word that is left."""
    if len(request) > LONGEST_REQUEST:
        why = f"A request can have {LONGEST_REQUEST:,} characters; ask in several turns."
        draft.skip(f"{request[:40]}…", why)
    elif change := parameter_change(request, draft.state):
        with draft.clause(request.strip()):
            draft.apply(change)
    elif results.has_both(draft) and (travel := results.travel(request)):
        with draft.clause(request.strip()):
            draft.apply(travel[0])
            if travel[1]:
                interpret(travel[1], draft)
    else:
        rewording.interpret(request, draft, partial(panels.interpret, rest_of=_without_panels))


def _without_panels(request: str, draft: Draft) -> None:
    if scene_of(draft.state):
        ensembles.interpret(request, draft, partial(results.interpret, own=results.own_words))
    else:
        results.own_words(request, draft)


def suggest(draft: Draft) -> list[str]:
    """A few next requests that work on this data."""
    if isinstance(draft.state, Scene):
        from ocula.language import findings, scene

        return findings.suggest(draft) or ensembles.suggest(draft) or scene.suggest(draft)
    from ocula.language import figure

    return figure.suggest(draft)
