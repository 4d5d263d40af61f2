"""What the catalog holds, as facts and in words."""

from collections import Counter
from difflib import get_close_matches
from typing import Any

from ocula.catalog.database import DISTINCT, EMPTY, Catalog
from ocula.catalog.words import name_key
from ocula.errors import Refusal
from ocula.wording import byte_size, listing, plural

Facts = dict[str, Any]


def statistics(catalog: Catalog) -> tuple[Facts, str]:
    (facts,) = catalog.rows(
        f"""SELECT count(*) AS count, count(address) AS with_url,
            count(DISTINCT grouping) AS groups, count(bytes) AS with_size, total(bytes) AS bytes,
            min(first_year) AS first_year, max(last_year) AS last_year
        FROM {DISTINCT}"""
    )
    facts |= {"bytes": int(facts["bytes"]), "listings": catalog.listings()}
    if not facts["count"]:
        return facts, EMPTY
    sentences = [
        f"The catalog holds {plural(facts['count'], 'dataset')} in "
        f"{plural(facts['groups'], 'group')}; {facts['with_url']:,} can be opened.",
        facts["with_size"]
        and f"Sizes are listed for {facts['with_size']:,}: {byte_size(facts['bytes'])} in all.",
        facts["first_year"]
        and f"Listed years run from {facts['first_year']} to {facts['last_year']}.",
    ]
    return facts, " ".join(filter(None, sentences))


def groups(catalog: Catalog, most: int | None = None) -> tuple[Facts, str]:
    """Where there are more than `most`, the words name only the largest."""
    found = catalog.groups()
    largest = sorted(found, key=lambda group: -group["count"])[:most]
    shown = found if len(largest) == len(found) else largest
    lines = [f"  {group['name']} ({group['count']:,})" for group in shown]
    heading = f"The catalog has {plural(len(found), 'group')}" + (
        ":" if shown is found else f"; `ocula catalog groups` lists all. The {most} largest:"
    )
    facts = {"groups": found, "count": len(found)}
    return facts, "\n".join([heading, *lines]) if found else EMPTY


def find_group(catalog: Catalog, name: str) -> str:
    """The whole path of a group, from that or its last part."""
    paths = Counter(
        "/".join(parts[:depth])
        for group in catalog.groups()
        for parts in [group["name"].split("/")]
        for depth in range(1, len(parts) + 1)
    )
    key = name_key(name)
    fits = [path for path in paths if path == name]
    fits = fits or [path for path in paths if name_key(path) == key]
    fits = fits or [path for path in paths if name_key(path.rpartition("/")[2]) == key]
    if len(fits) == 1:
        return fits[0]
    if fits:
        raise Refusal(f'Several groups are called "{name}": {listing(fits)}.')
    known = listing(dict.fromkeys([*get_close_matches(name, paths), *paths]), most=10)
    raise Refusal(f'The catalog has no group "{name}". ' + (f"It has {known}." if known else EMPTY))
