"""Requests about a scene: cut into phrases, gathered into clauses, and carried out in order."""

from ocula.engine.draft import Draft
from ocula.language.scene import budgets, finding, sightings, teaching
from ocula.language.scene.finding import suggest

__all__ = ["interpret", "suggest"]


def interpret(request: str, draft: Draft) -> None:
    budgets.interpret(request, draft, _about_the_data)


def _about_the_data(request: str, draft: Draft) -> None:
    is_taught = teaching.interpret(request, draft, finding.interpret)
    if not (is_taught or sightings.interpret(request, draft)):
        finding.interpret(request, draft)
