"""From a name to the one dataset that has it."""

from collections.abc import Sequence

from ocula.catalog.database import EMPTY, Catalog
from ocula.catalog.entry import Entry
from ocula.errors import Refusal
from ocula.wording import listing


def resolve(catalog: Catalog, name: str, preferred: Sequence[str] = ()) -> Entry:
    """Never a near miss. Of namesakes, the one whose id is among `preferred`."""
    found = catalog.named(name.strip())
    # A dataset that is listed with a URL in one place is the same where it is listed without.
    found = list({one.place: one for one in reversed(found) if one.url}.values())[::-1] or found
    chosen = [entry for entry in found if entry.id in preferred] or found
    if len(chosen) == 1:
        return chosen[0]
    if chosen:
        choices = listing((f"{one.id} for {one.url or one.summary}" for one in chosen), "or", 8)
        raise Refusal(f'Several datasets are called "{name}". Name one by its id: {choices}.')
    if catalog.is_empty:
        raise Refusal(EMPTY)
    from ocula.catalog.search import LONGEST_QUERY, search

    near = search(catalog, name[:LONGEST_QUERY], None, limit=3).results
    hint = f" Did you mean {listing((one.entry.name for one in near), 'or')}?" * bool(near)
    raise Refusal(f'The catalog has no dataset called "{name[:LONGEST_QUERY]}".{hint}')
