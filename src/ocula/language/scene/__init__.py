"""Requests about a scene: cut into phrases, gathered into clauses, and carried out in order."""

from ocula.engine.draft import Draft
from ocula.language.scene import budgets, finding
from ocula.language.scene.finding import suggest

__all__ = ["interpret", "suggest"]


def interpret(request: str, draft: Draft) -> None:
    budgets.interpret(request, draft, finding.interpret)
