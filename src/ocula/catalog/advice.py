"""Which datasets to recommend: those that fit and can be opened, or else easy ones to start on."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf

from ocula.catalog.database import DISTINCT, EMPTY, Catalog, numbered
from ocula.catalog.matches import Match, Matches
from ocula.catalog.search import search
from ocula.models.embeddings import Embedder

_HANDY_BYTES = 16 * 2**20


def recommend(
    catalog: Catalog, purpose: str, embedder: Embedder | None, limit: int, among: Sequence[str]
) -> Matches:
    """`among` holds the ids last offered, between which to choose where no purpose is given."""
    if not purpose.strip():
        return _to_start_on(catalog, limit, among)
    found = search(catalog, purpose, embedder, limit)
    if not found.results or found.results[0].entry.address:
        return found
    openable = search(catalog, purpose, embedder, limit, openable=True)
    best = found.results[0]
    if any(one.is_close and {*one.lacking} <= {*best.lacking} for one in openable.results[:1]):
        passed_over = f"Passed over {best.entry.name}, which has no URL."
        return replace(openable, notes=(*openable.notes, passed_over))
    return found


def _to_start_on(catalog: Catalog, limit: int, among: Sequence[str]) -> Matches:
    if entries := [entry for one in among for entry in catalog.named(one)]:
        entries.sort(key=lambda entry: (not entry.address, entry.bytes or inf))
        how = "Of those last offered, the quickest to open comes first."
    else:
        rows = catalog.rows(
            f"""SELECT number, min(abs(coalesce(bytes, 1e18) - {_HANDY_BYTES})) AS distance
            FROM {DISTINCT} WHERE address IS NOT NULL GROUP BY grouping ORDER BY distance"""
        )
        numbers = [row["number"] for row in rows[:limit]]
        with catalog.reading() as database:
            entries = [*filter(None, map(numbered(database, numbers).get, numbers))]
        how = "With no subject given, these are of a handy size, each from another group."
    results = tuple(Match(entry, 1 / rank) for rank, entry in enumerate(entries[:limit], start=1))
    why_none = EMPTY if catalog.is_empty else "No entry has a URL."
    return Matches("", results, True, notes=(how,) * bool(results), why_none=why_none)
