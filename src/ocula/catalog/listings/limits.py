"""How much a listing may hold."""

from ocula.sources.tables.table import Unreadable

MOST_BYTES = 128 * 2**20
MOST_ENTRIES = 500_000
MOST_DEPTH = 32


def check_depth(depth: int) -> None:
    if depth > MOST_DEPTH:
        raise Unreadable(f"it is nested deeper than the limit of {MOST_DEPTH}")
