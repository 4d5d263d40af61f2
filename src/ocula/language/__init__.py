"""The built-in interpreter: words to actions, with no model."""

from ocula.engine.draft import Draft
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
    elif isinstance(draft.state, Scene):
        from ocula.language import scene

        scene.interpret(request, draft)
    else:
        from ocula.language import figure

        figure.interpret(request, draft)


def suggest(draft: Draft) -> list[str]:
    """A few next requests that work on this data."""
    if isinstance(draft.state, Scene):
        from ocula.language import scene

        return scene.suggest(draft)
    from ocula.language import figure

    return figure.suggest(draft)
