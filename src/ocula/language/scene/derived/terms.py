"""A formula as it was said, before it is known which field "it" is."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from pydantic import ValidationError

from ocula.language.grammar import Grammar
from ocula.state.derived import Formula

IT, UNSAID, FLOW = "\0it", "\0unsaid", "\0flow"
"""Stand in a formula for the field that is chosen, for the one that it was derived from, and for
the velocity."""
Change = Callable[[Formula], Formula]


class Wanted(str):
    """Fills a phrase's slot for a field's name until the field is defined."""

    formula: Formula
    name: str | None
    typos: tuple[tuple[str, str], ...] = ()

    def __new__(cls, formula: Formula, name: str | None = None) -> "Wanted":
        wanted = super().__new__(cls, name or repr(formula))
        wanted.formula, wanted.name = formula, name
        return wanted


def checked(build: Callable[..., Any]) -> Callable[..., Any]:
    """Words that make no valid formula, such as one nested too deeply, are no match."""

    @wraps(build)
    def built(**slots: Any) -> Any:
        try:
            return build(**slots)
        except ValidationError:
            return None

    return built


def rule(grammar: Grammar, category: str, pattern: str, build: Any, **slots: Any) -> None:
    grammar.rule(category, pattern, checked(build), **slots)


def changed(of: Formula = UNSAID, changes: tuple[Change, ...] = ()) -> Formula:
    for change in changes:
        of = change(of)
    return of
