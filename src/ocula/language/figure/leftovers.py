"""Owning up to the words that no action took."""

from itertools import groupby

from ocula.language.figure.items import BY, Item, words_of
from ocula.language.figure.table import Table

_NAMES_COLUMN = ("by", "each", "vs", "over")
_OFTEN_IDLE = ("vague", "noun", "praise", "ask", "aim")
_OF_SAMPLES = ("sample", "patient", "subject", "cell", "mouse", "mice")


def own_up(request: str, items: list[Item], table: Table) -> None:
    for (left, _), own in groupby(items, key=lambda item: (_is_left(item, table), item.sentence)):
        run = list(own)
        if left:
            words = words_of(request, run) or request[: run[0].end].split()[-1]
            named = run[0].kind in ("unknown", "vague", "noun")
            lacks = named and run[0].link in (*_NAMES_COLUMN, "of")
            table.draft.skip(words, table.no_column(words) if lacks else "")


def _is_left(item: Item, table: Table) -> bool:
    if item.used or item.optional:
        return False
    if item.negated or item.kind not in _OFTEN_IDLE:
        return True
    if item.kind == "vague":
        tested = item.link == "each" and table.draws("brackets")  # "Control and each drug"
        return item.link in _NAMES_COLUMN and not (tested or table.draws_groups(item))
    if item.kind != "noun" or item.value in table.columns:
        return False
    lacks_samples = bool(table.p) and item.said.startswith(_OF_SAMPLES)
    return (item.link == "by" and not item.plural) or (item.link in BY and lacks_samples)
