"""Requests about a scene: cut into phrases, gathered into clauses, and carried out in order."""

from ocula.language.scene.request import interpret
from ocula.language.scene.suggestions import suggest

__all__ = ["interpret", "suggest"]
