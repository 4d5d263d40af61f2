"""The user's documents, and the READMEs beside their data: kept, searched and quoted."""

from ocula.knowledge.documents.statements import Statement, stated_values

__all__ = ["Statement", "stated_values"]
