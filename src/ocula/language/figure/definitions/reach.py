"""How far the words of one definition reach."""

from collections.abc import Callable

from ocula.actions.base import Action
from ocula.language.figure.items import Item

TESTS = ("condition", "bound", "range", "levels", "otherwise")


IDLE = (
    "filler",
    "pronoun",
    "noun",
    "define",
    "vague",
    "label",
    "split",
    "bin",
    "ask",
    "made",
    "aside",
)


_ENDS = ("plot", "facet", "role", "filter", "only", "sort", "title", "highlight", "axis", "theme")


Found = tuple[list[Item], Callable[[], Action]] | None


def rest_of(sentence: list[Item], at: int) -> list[Item]:
    """What follows, up to where something else is asked for."""
    run: list[Item] = []
    for item in sentence[at + 1 :]:
        acts = item.verb in ("draw", "show", "compare") or (
            item.verb and item.gap and item.kind != "define"
        )
        if (item.kind in _ENDS and not item.quoted) or (acts and run):
            break
        run.append(item)
    while (
        run
        and run[-1].kind in ("filler", "pronoun", "noun", "vague")
        and not run[-1].text[:1].isupper()
        and run[-1].gap
    ):
        run.pop()
    return run


def is_label(item: Item) -> bool:
    return item.quoted or item.kind in ("unknown", "text", "class", "factor", "last", "stature")
