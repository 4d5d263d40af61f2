"""The words of "the top 5 …", gathered into one item."""

from dataclasses import dataclass, field

from ocula.analysis.tables import match_columns
from ocula.language.figure.items import Item, Spot, first_of, has, spots
from ocula.language.figure.table import Table
from ocula.state.figure import Expression, call, col


@dataclass
class Ranking:
    """As in "the 5 genes with the smallest padj in each pathway"."""

    count: int
    largest: bool | None = None
    measure: str = ""
    """`significant`, `variable` or `common`, where no column is named."""
    by: Expression | None = None
    statistic: str | None = None
    of: str | None = None
    within: list[str] = field(default_factory=list)
    classes: tuple[str, ...] = ()


def bind(items: list[Item], table: Table) -> None:
    for spot in spots(items, table, "top", "bottom", "number", "extreme"):
        item, later = spot.item, spot.later
        if item.used or (item.kind == "number" and not _counts_rows(spot)):
            continue
        if item.kind == "extreme":
            if spot.after.kind == "number":  # "the largest 5"
                count = int(spot.after.value)
                spot.after.becomes("extreme", item.value)
            elif has(spot.earlier, "label", "highlight"):
                plural = any(one.kind in ("noun", "class") and one.plural for one in spot.clause)
                count = 10 if plural else 1
                later.insert(0, Item("extreme", item.value, item.text, item.start, item.end))
            else:
                continue
        else:
            count = int(item.value)
        ranking = Ranking(count, False if item.kind == "bottom" else None)
        _fill(ranking, item, later, table)
        _fill_from_afar(ranking, spot)
        item.becomes("top", ranking)
        _join_twin(ranking, spot)


def _counts_rows(number: Spot) -> bool:
    item, after = number.item, number.after
    ranks = any(one.kind == "extreme" for one in number.later[:3] if one.link in ("", "with"))
    rows = after.glued and (
        after.kind == "class" or (after.kind in ("noun", "label") and after.plural)
    )
    labelling = number.table.figure.intent.labelling
    ranked = bool(labelling and labelling.top) or number.table.kind == "enrichment"
    ranks = ranks or (ranked and all(one.kind == "only" for one in number.others))
    return item.value == int(item.value) > 0 and (ranks or (rows and item.link in ("", "to")))


def _fill(ranking: Ranking, top: Item, later: list[Item], table: Table) -> None:
    expects_column = False
    for item in later:
        if item.kind == "extreme" and item.link in ("", "with", "by", "of"):
            if item.value in ("largest", "smallest"):
                ranking.largest = (item.value == "largest") != (ranking.largest is False)
                expects_column = True
                ranking.by = ranking.by or _implied_measure(item, later, table)
            elif item.value == "expressed":
                mean = call("row_mean", *map(col, table.family)) if table.is_matrix else None
                ranking.by, ranking.largest = mean or col(table.usual("mean") or "expression"), True
            else:
                ranking.measure = item.value
        elif item.kind == "class" and item.link in ("", "each", "of", "in"):
            ranking.classes += item.value
        elif item.kind == "noun" and item.link in ("", "of"):
            counted = ranking.of and later[later.index(item) - 1].said in ("most", "fewest")
            ranking.statistic = "count" if counted else ranking.statistic
            ranking.of = ranking.of or item.value
        elif item.kind == "statistic" and (expects_column or item.link in ("by", "with")):
            ranking.statistic, expects_column = item.value, True
        elif (
            item.column
            and item.glued
            and item.plural
            and item.text != item.column
            and table.distinct(item.column) <= 20
        ):
            ranking.of = item.column  # "the largest institutions", which may be coded by numbers
        elif item.kind == "column" and table.is_measure(item.value) and ranking.by is None:
            if item.link not in ("", "by", *(("with", "of", "in") * expects_column)):
                return
            ranking.by = item.value
        elif item.column and item.link == "each":
            ranking.within.append(item.column)
        elif item.column and not (item.link or table.is_measure(item.value)):
            ranking.of = item.column
        elif item.kind != "sort" and (item.kind != "vague" or item.link):
            return
        item.used, top.end = True, max(top.end, item.end)
        top.notes += item.notes


def _implied_measure(extreme: Item, later: list[Item], table: Table) -> Expression | None:
    said = {"oldest": "age", "youngest": "age", "longest": "length", "shortest": "length"}
    if extreme.said not in said or (said[extreme.said] == "length" and has(later, "column")):
        return None
    names = match_columns(said[extreme.said], table.data.measurements).names
    return col(names[0]) if len(names) == 1 else None


def _fill_from_afar(ranking: Ranking, top: Spot) -> None:
    """The measure may follow in brackets, or after "labelled"."""
    for item in top.rest_of_sentence:
        if item.kind == "column" and item.link == "by" and ranking.by is None:
            if top.table.is_measure(item.value):
                ranking.by, item.used = item.value, True
            return
        if item.kind == "extreme" and (item.gap == "(" or item.link == "by"):
            ranking.largest = {"largest": True, "smallest": False}.get(item.value)
            item.used = True
            if (after := top.at(item).after).kind == "column":
                after.link = "by"
        elif not (item.kind in ("label", "highlight") and item.glued):
            return


def _join_twin(ranking: Ranking, top: Spot) -> None:
    """ "The top 5 up and the top 5 down" is one ranking."""
    twin = first_of(top.start_of_sentence, "top")
    if twin and twin.value.count == ranking.count and ranking.classes and twin.value.classes:
        twin.value.classes += ranking.classes
        twin.value.by = twin.value.by or ranking.by
        twin.value.measure = twin.value.measure or ranking.measure
        top.item.used = True
        for one in top.later:
            one.clause = twin.clause
        top.item.gap = ""
