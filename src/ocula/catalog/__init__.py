"""The dataset catalog: listings, kept in SQLite, and searched by words and by meaning."""

from typing import Any

from ocula.catalog import overview
from ocula.catalog.database import EMPTY, Catalog
from ocula.catalog.naming import resolve
from ocula.errors import OculaError
from ocula.settings import Settings

__all__ = ["about", "locate"]

_MOST_LISTED = 1000


def locate(source: str, settings: Settings) -> str | None:
    """The URL or path of `catalog:NAME`; None for `catalog:` alone."""
    catalog, name = Catalog(settings.home), source.partition(":")[2].strip()
    if name:
        return resolve(catalog, name).require_address()
    if catalog.is_empty:
        raise OculaError(EMPTY)
    return None


def about(settings: Settings) -> tuple[dict[str, Any], str]:
    """The catalog as a collection, with its first datasets."""
    catalog = Catalog(settings.home)
    facts, says = overview.statistics(catalog)
    datasets = [entry.to_json() for entry in catalog.first(_MOST_LISTED)]
    return {"kind": "collection", "name": "catalog", "datasets": datasets} | facts, says
