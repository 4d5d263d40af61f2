"""Requests about a table and its figure.

Words are cut into phrases (`phrases`, `vocabulary`) and strung into `items`. Small words are bound
to their neighbours (`cues`), each detail goes to its subject (`frames`), and each subject becomes
actions (`acts`). Whatever no action took is owned up to.
"""

from ocula.language.figure.suggestions import suggest
from ocula.language.figure.turn import interpret

__all__ = ["interpret", "suggest"]
