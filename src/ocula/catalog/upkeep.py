"""Adding listings to the catalog, and taking them out."""

from pathlib import Path

from ocula.catalog.database import Catalog
from ocula.catalog.holdings import embed_the_rest
from ocula.catalog.listings import read_listing
from ocula.catalog.overview import Facts
from ocula.errors import OculaError
from ocula.models import embeddings
from ocula.settings import Settings
from ocula.sources.addresses import is_url, public
from ocula.wording import listing, plural

_MOST_NOTES = 20


def add(typed: str, settings: Settings) -> tuple[Facts, str]:
    """What it held before is replaced, and only once the whole listing has been read."""
    read, catalog = read_listing(typed, settings), Catalog(settings.home)
    before = catalog.replace(read.address, read.title, read.entries)
    warnings = []
    try:
        embeddings.install(settings)
        if embedder := embeddings.find_embedder(settings):
            embed_the_rest(catalog, embedder)
    except OculaError as error:
        warnings.append(f"{error} Until then, search works on words alone.")
    closed: dict[str, list[str]] = {}
    for entry in read.entries:
        if not entry.address:
            closed.setdefault(entry.why_not_shown, []).append(entry.name)
    notes = [
        f"{plural(len(names), 'dataset')}, such as {names[0]}, can be found but not shown: {why}."
        for why, names in closed.items()
    ]
    notes = [*read.notes, *notes][:_MOST_NOTES]
    added = f"Added {plural(len(read.entries), 'dataset')} from {read.address}"
    added += f", in place of the {before:,} that it had." if before else "."
    facts = {"listing": read.address, "added": len(read.entries), "replaced": before}
    return facts | {"notes": notes, "warnings": warnings}, "\n".join([added, *notes])


def remove(typed: str, settings: Settings) -> tuple[Facts, str]:
    """By its address, which need not exist any more, or by its name."""
    catalog = Catalog(settings.home)
    known = catalog.listings()
    address = public(typed) if is_url(typed) else str(Path(typed).expanduser().resolve())
    fits = [one["address"] for one in known if one["address"] == address]
    fits = fits or [o["address"] for o in known if typed in (o["name"], Path(o["address"]).name)]
    if len(fits) != 1:
        problem = "Several listings are called" if fits else "The catalog has no listing"
        there = listing(fits or [one["address"] for one in known]) or "none"
        raise OculaError(f"{problem} {public(typed)}. There are: {there}.")
    count = catalog.remove(fits[0])
    says = f"Removed {plural(count, 'dataset')} of {fits[0]}; no data was deleted."
    return {"listing": fits[0], "removed": count}, says
