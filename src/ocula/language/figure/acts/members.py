"""Filling a plot's cast: columns, and the groups and filters that categories imply."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from ocula.actions import figure as actions
from ocula.actions.base import Action
from ocula.actions.figure.edit import SERIES_WORDS
from ocula.analysis.tables.names import shared_affix
from ocula.engine.draft import Unclear
from ocula.language.figure.acts.cast import GROUPING, Cast, Member
from ocula.language.figure.acts.rows import condition, filters
from ocula.language.figure.items import BY, Item, has, spots
from ocula.language.figure.kinds import BY_GROUP, THRESHOLDED
from ocula.language.figure.phrases.categories import Levels
from ocula.language.figure.significance import own_classes, rows_of_class
from ocula.language.figure.table import Table
from ocula.state.figure import Call, Column, Expression, call, col
from ocula.state.figure.expressions import in_words
from ocula.state.figure.steps import Case, Categorize
from ocula.wording import listing

_UNMAPPED = ("color", "size", "shape", "alpha", "linetype", "facet", "split")
_OWN_LOGARITHM = ("volcano", "manhattan", "qq", "enrichment")


def gather(cast: Cast) -> Iterator[Action]:
    frame, table = cast.frame, cast.table
    shares = any(one.means("statistic", "share") for one in frame.items)
    shares = shares and cast.kind not in ("histogram", "density")
    _join_levels(cast)
    if cast.kind == "venn":
        yield from _sets(cast)
    for item in frame.find("column", "levels", "noun", "condition", "class"):
        if item.kind == "column" and item.negated and item.role in _UNMAPPED:
            yield from _unmap(item, table)
        elif item.kind == "column" and item.link != "said" and not item.negated:
            cast.add(item, _name(cast, item.value, item.role), table.is_measure(item.value))
        elif item.kind == "noun" and item.value and not item.negated:
            _noun(cast, item)
        elif item.kind == "levels" and item.role != "replaced":
            yield from _levels(cast, item, shares)
        elif item.kind == "class":
            if shares and item.link in ("is", "of") and len(item.value) == 1:
                item.role = "color"
            contrasted = (
                cast.counts
                or item.link == "between"
                or item.mood == "compare"
                or "Not significant" in item.value
            )
            if item.role or item.link == "by" or (len(item.value) > 1 and contrasted):
                yield from _classes(cast, item)
        elif item.kind == "condition" and (item.link == "by" or item.role or _is_share(cast, item)):
            holds = Case(when=item.value, label=item.text)
            fails = Case(when=call("not", item.value), label=f"not {item.text}")
            name = table.data.fresh("group")
            yield actions.CategorizeRows(name=name, cases=(holds, fails))
            item.role = item.role or ("" if item.link == "by" else "color")
            cast.add(item, name, False)
    _borrow_from_sort(cast)
    _drop_ties(cast)
    _enlist_new_groups(cast)
    if any(one.name in table.made and not one.measure for one in cast.firm):
        # In "by receptor status: positive if …", the new groups stand for the measurement.
        sources = table.sources_of_made
        cast.pick(
            *(one for one in cast.free if one.measure and one.link == "by" and one.name in sources)
        )
    for one, after in pairwise(cast.free):  # "Plot it against age"
        one.optional &= not (one.name in table.made and after.link == "vs")
    if frame.has("aim") and not any(one.measure for one in cast.firm):
        for one in cast.free:  # "Show its distribution"
            one.optional &= not (one.name in table.made and one.measure)
    named = {name for names in cast.roles.values() for name in names}
    placed = {name for role, names in cast.roles.items() if role != "color" for name in names}
    cast.free = [one for one in cast.free if one.name not in (named if one.optional else placed)]


def _unmap(item: Item, table: Table) -> Iterator[Action]:
    """ "Stop colouring by sex"."""
    role: Any = table.role_of(item.column) if item.role == "split" else item.role
    facets = table.figure.intent.facets
    if role == "facet" and facets and item.column in facets.by:
        item.used, others = True, tuple(name for name in facets.by if name != item.column)
        yield actions.SetFacets(by=others, remove=not others)
    elif role in _UNMAPPED and table.shown(role) == item.column:
        item.used = True
        yield actions.MapColumn(role=role)


def _borrow_from_sort(cast: Cast) -> None:
    """ "A bar chart ranking the pathways by score" names its columns only as an order."""
    table = cast.table
    bare = (
        cast.kind in BY_GROUP
        if cast.named_as
        else any(one.means("part", "bars") for one in table.items)
    ) and not (cast.free or cast.roles["x"] or cast.roles["y"])
    for spot in spots(table.items, table, "sort") if bare and not table.kind else ():
        for item in (one for one in spot.later if one.column and not one.role):
            cast.free.append(Member(item.column, "", table.is_measure(item.value)))


def _enlist_new_groups(cast: Cast) -> None:
    """Groups that were just defined are meant for the plot, unless they are used some other way."""
    table = cast.table
    others = [one for one in table.items if one not in cast.frame.items]
    if not has(others, "levels", "paint", "condition") and not any(one.column for one in others):
        for member in cast.free:
            new = member.name in table.made and not member.measure and member.optional
            if new and table.columns[member.name].category and _is_worked_out(member.name, table):
                member.optional, member.link = False, "by"


def _is_worked_out(name: str, table: Table) -> bool:
    steps = table.figure.intent.steps
    return any(isinstance(step, Categorize) and step.name == name for step in steps)


def _is_share(cast: Cast, test: Item) -> bool:
    """ "The share of patients over 60 in each stage" counts the others too."""
    earlier = [one for one in cast.frame.items if one.start < test.start and one.kind != "noun"]
    told = bool(earlier) and earlier[-1].means("statistic", "share")
    return told and earlier[-1].clause == test.clause and cast.kind in (None, "bar", "pie")


def _noun(cast: Cast, item: Item) -> None:
    cast.every |= item.lead in ("among", "across") and item.value == "genes"
    if item.link in BY or (item.link == "over" and cast.table.is_matrix):
        cast.add(item, item.value, False, optional=True)
    elif cast.kind == "heatmap" and item.link == "of" and cast.table.is_followed(item):
        cast.add(item, item.value, False)
    elif item.value in SERIES_WORDS and item.value not in cast.table.columns:
        cast.every |= item.link in ("of", "for", "between", "on", "") and item.plural


def _drop_ties(cast: Cast) -> None:
    """In "the expression of TP53", "expression" names no further columns."""
    table = cast.table
    names = [*(one.name for one in cast.free), *(n for own in cast.roles.values() for n in own)]
    measures = {one.name for one in cast.free if one.measure}
    if table.is_stacked and measures - table.columns.keys() - table.ties.keys():
        cast.free = [one for one in cast.free if not (one.measure and one.name in table.columns)]
    for word, tied in table.ties.items():
        if meant := [name for name in names if name in tied]:
            cast.free = [one for one in cast.free if one.name != word]
            for own in (own for own in cast.roles.values() if word in own):
                own[:] = dict.fromkeys([*(name for name in own if name != word), *meant])


def _name(cast: Cast, value: Expression, role: str) -> str:
    table = cast.table
    if cast.kind == "ma" and isinstance(value, Call) and value.op.startswith("log"):
        value = value.args[0]
    if isinstance(value, Column) and value.column in table.ties and "expr" in value.column:
        tied = table.ties["expression"] = table.ties[value.column]
        chosen = any(one.column in tied for one in cast.frame.items)
        if (
            not (chosen or shared_affix(tied)[0])
            and cast.kind not in THRESHOLDED
            and not table.is_stacked
        ):
            raise Unclear(f"Which column is “{value.column}”: {listing(tied, 'or')}?")
        return "expression"
    inner = value
    while isinstance(inner, Call) and inner.op in ("negate", "log10"):
        inner = inner.args[0]
    own = cast.kind in _OWN_LOGARITHM and (cast.kind, role) != ("enrichment", "x")
    if own and isinstance(inner, Column) and table.is_p(inner.column):
        return inner.column
    return table.name_of(value)


def _join_levels(cast: Cast) -> None:
    """Categories of one column count together, however far apart they were said."""
    firsts: dict[str, Item] = {}
    for item in cast.frame.find("levels"):
        name, values = cast.table.holder(item.value)
        if item.negated or item.value.excluded or cast.table.names_features(name):
            continue
        if (first := firsts.setdefault(name, item)) is not item:
            first.value = Levels({name: (*cast.table.holder(first.value)[1], *values)})
            first.role, item.used = first.role or item.role, True
            first.link = "between" if item.link in ("vs", "with", "to") else first.link


def _sets(cast: Cast) -> Iterator[Action]:
    """Each condition is a set of a Venn diagram."""
    table, items = cast.table, cast.frame.find("condition", "class", "levels", "fold")
    listed = all(one.gap == "," for one in items[1:])
    sets: list[tuple[Item, str, Expression]] = []
    for item in items:
        if item.kind == "class" and len(item.value) > 1:
            sets += [(item, name, rows_of_class(table, (name,))) for name in item.value]
        elif isinstance(item.value, Call) and item.value.op == "and" and listed:
            sets += [(item, in_words(test), test) for test in item.value.args]
        elif (test := condition(item, table)) is not None:
            sets.append((item, in_words(test) if item.kind == "condition" else item.text, test))
    if len(sets) == 1 and (items[0].kind == "levels" or not cast.frame.find("column")):
        return
    for item, said, test in sets:
        name, member = table.data.fresh(said), Case(when=test, label="yes")
        yield actions.CategorizeRows(name=name, cases=(member,), otherwise="no")
        cast.add(item, name, False)


def by_sign(table: Table, effect: str) -> actions.CategorizeRows:
    up = Case(when=call(">", col(effect), 0), label="Up")
    down = Case(when=call("<=", col(effect), 0), label="Down")
    return actions.CategorizeRows(name=table.data.fresh("direction"), cases=(up, down))


def _classes(cast: Cast, item: Item) -> Iterator[Action]:
    """Groups by significance, or by the direction of change."""
    table, item.used = cast.table, True
    if cast.kind in ("volcano", "ma") and item.role in ("", "color"):
        if table.figure.intent.mapping.get("color") or not has(table.items, "plot"):
            yield actions.PlotMa() if cast.kind == "ma" else actions.PlotVolcano()
        return
    if own := own_classes(table, item.value):
        name = table.holder(own)[0]
    elif item.value != ("significant",) and item.role and (effect := table.usual("effect")):
        name = table.data.fresh("direction")
        yield by_sign(table, effect)
    else:
        name = table.data.fresh("significance" if len(item.value) == 1 else "regulation")
        called = [one for one in item.value if one != "Not significant"] or ["significant"]
        cases = (Case(when=rows_of_class(table, (one,)), label=one.capitalize()) for one in called)
        yield actions.CategorizeRows(name=name, cases=tuple(cases), otherwise="Not significant")
    if not item.role and item.link != "by" and "Not significant" not in item.value:
        yield actions.FilterRows(where=rows_of_class(table, item.value))
    cast.add(item, name, False)


def _levels(cast: Cast, item: Item, shares: bool) -> Iterator[Action]:
    table = cast.table
    name, values = table.holder(item.value)
    if table.names_features(name) and cast.kind not in ("volcano", "ma", "pca"):
        for value in values:
            cast.add(item, str(value), True)
        if cast.kind == "scatter" and item.value.pairs:
            cast.free[-1].link = "vs"
        return
    if not (item.role or cast.may_filter(item)):
        return
    counted = shares and _is_counted(cast, item)
    stands_for_all = len(values) == 1 and (counted or item.role or _is_contrasted(cast, item, name))
    if len(values) > 1 or stands_for_all:
        some = len(values) < table.distinct(name) and not stands_for_all
        weak = some and item.link in ("in", "for", "with", "where", "on") and not item.role
        cast.add(item, name, False, optional=weak)
        if not (item.role or weak) and cast.free and cast.free[-1].name == name:
            cast.free[-1].link = "of" if counted or item.link == "of" else "by"
    item.used = True
    if not stands_for_all and (len(values) < table.distinct(name) or not table.has_all(item.value)):
        yield from filters([item], table)


def _is_counted(cast: Cast, item: Item) -> bool:
    """As the responders are in "the proportion of responders in each stage"."""
    after = any(one.kind == "statistic" and one.start < item.start for one in cast.frame.items)
    others = any(not one.measure and one.link not in GROUPING for one in cast.firm)
    told = item.link in ("of", "is", "with", "where", "")
    return after and told and not (others or cast.roles["color"])


def _is_contrasted(cast: Cast, item: Item, name: str) -> bool:
    """Whether one category is set against the others, rather than picked out from them."""
    if item.only or item.negated or item.value.excluded:
        return False
    elsewhere = (one for one in cast.frame.items if one.sentence > item.sentence)
    grouped = any(one.column == name and (one.role or one.link in BY) for one in elsewhere)
    compared = any(
        one.means("aim", "comparison") and one.sentence == item.sentence for one in cast.frame.items
    )
    others = any(one.kind == "column" and one.link in (*BY, "between") for one in cast.frame.items)
    return grouped or (compared and not others)
