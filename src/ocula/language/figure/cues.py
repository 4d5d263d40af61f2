"""Words that only make sense with a neighbour: "colour … by sex", "size … 3", "no …", "top 5 …"."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

from ocula.actions.figure.edit import SERIES_WORDS
from ocula.analysis.tables.usual import key
from ocula.language.figure.items import Item, following, preceding, without
from ocula.language.figure.phrases.formulas import Levels, within
from ocula.language.figure.phrases.plots import NOUNS
from ocula.language.figure.senses import settle
from ocula.language.figure.table import Table
from ocula.state.figure import Column, Expression, col

ROWS = ("condition", "levels", "class", "bound", "missing", "search", "fold")
"""The kinds of item that pick out rows."""
_NOUNS = frozenset(noun + end for noun in NOUNS.split() for end in ("", "s", "name", "names", "snames"))
_MODIFIERS = ("noun", "vague", "statistic", "praise")
_ADJECTIVES = ("place", "color", "line_type", "lie", "opacity", "shape", "jitter", "face", "thickness", "factor", "error")
_PROPERTIES = {"size": "size", "alpha": "opacity", "transparency": "opacity", "width": "width"}
_PARTS = ("part", "legend", "grid", "title", "label", "line", "fit", "test", "errors")
_BY = ("by", "each")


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


def bind(items: list[Item], table: Table) -> list[Item]:
    items = [one for item in items for one in _spelt_out(item, table)]
    settle(items, table)
    items = without(items, [item for item in items if _is_idle(item, items)])
    for step in (_nouns, _flags, _rankings, _tallies, _pass_links, _numbers, _roles, _scales, _negations, _lists):
        step(items, table)
        items = without(items, [item for item in items if item.used])
    return items


def _is_idle(item: Item, items: list[Item]) -> bool:
    if item.kind not in ("filler", "pronoun"):
        return False
    after = items[items.index(item) + 1 :][:1]
    dangles = item.link in (*_BY, "vs") and item.kind == "filler" and item.text != "default"
    return not dangles or bool(after and not after[0].gap)


def _nouns(items: list[Item], table: Table) -> None:
    """ "Patients" and "genes" are the rows, unless they are a few groups of rows."""
    for at, item in enumerate(items):
        before, after = items[at - 1] if at else None, next(following(items, item), None)
        word = key(item.text)
        if item.kind == "made":
            item.kind, item.optional = "column", True
        elif item.kind == "noun" or (item.kind == "column" and word in _NOUNS and not item.quoted):
            name = table.noun_column(word.removesuffix("names").removesuffix("name"))
            grouped = name is not None and table.data.repeats([name]) and table.distinct(name) <= 30
            counted = before is not None and before.kind == "statistic" and before.value == "count"
            if grouped and not counted and name not in (table.usual("subject"), table.usual("sample")):
                item.kind, item.value = "column", col(str(name))
            elif item.kind == "noun" or not table.is_measure(item.value):
                item.kind, item.notes = "noun", []
                item.value = name or (word.removesuffix("name") if word in SERIES_WORDS else None)
        elif item.kind == "part" and item.value == "points":
            picked = after is not None and after.kind in ROWS and after.link != "for"
            named = before is not None and before.kind in ("label", "highlight", "top", "class", "extreme", "each")
            if picked or (named and not item.gap and item.link in ("", "each")):
                item.kind, item.value, item.link = "noun", None, ""


def _rankings(items: list[Item], table: Table) -> None:
    for item in items:
        later = list(following(items, item))
        ranks = any(one.kind == "extreme" for one in later[:3] if one.link in ("", "with"))
        rows = bool(later) and later[0].glued and later[0].kind in ("noun", "class", "label") and later[0].text.endswith("s") and item.link in ("", "to")
        counted = item.kind == "number" and item.value == int(item.value) > 0 and (ranks or rows)
        if item.kind == "extreme" and not item.used and later and later[0].kind == "number":
            item.kind, item.value, later[0].kind, later[0].value = "top", int(later[0].value), "extreme", item.value
        elif item.kind == "extreme" and not item.used and any(one.kind in ("label", "highlight") for one in preceding(items, item)):
            plural = any(one.kind in ("noun", "class") and one.text.endswith("s") for one in [*later, *preceding(items, item)])
            later.insert(0, Item("extreme", item.value, "", item.start, item.end))
            item.kind, item.value = "top", 10 if plural else 1
        if item.kind in ("top", "bottom") or counted:
            ranking = Ranking(int(item.value), False if item.kind == "bottom" else None)
            _fill_ranking(ranking, item, later, table)
            _ranked_by(ranking, items, item, table)
            item.kind, item.value = "top", ranking
            twin = next((one for one in preceding(items, item, True) if one.kind == "top"), None)
            if twin and twin.value.count == ranking.count and ranking.classes and twin.value.classes:
                twin.value.classes += ranking.classes
                twin.value.by, twin.value.measure = twin.value.by or ranking.by, twin.value.measure or ranking.measure
                item.used = True


def _fill_ranking(ranking: Ranking, top: Item, later: list[Item], table: Table) -> None:
    expects = False
    for item in later:
        if item.kind == "extreme" and item.link in ("", "with", "by", "of"):
            if item.value in ("largest", "smallest"):
                ranking.largest, expects = (item.value == "largest") != (ranking.largest is False), True
                if key(item.text) in ("oldest", "youngest") and "age" in table.columns:
                    ranking.by = col("age")
            else:
                ranking.measure = item.value
        elif item.kind == "class" and item.link in ("", "each", "of", "in"):
            ranking.classes += item.value
        elif item.kind == "noun" and item.link in ("", "of"):
            ranking.of = ranking.of or item.value
        elif item.kind == "vague" and not item.link:
            pass
        elif item.kind == "statistic" and (expects or item.link in ("by", "with")):
            ranking.statistic, expects = item.value, True
        elif item.kind == "sort":
            pass
        elif item.kind == "column" and table.is_measure(item.value) and ranking.by is None:
            if item.link not in ("", "by", "with", "of", "in") or (item.link in ("with", "of", "in") and not expects):
                return
            ranking.by = item.value
        elif item.kind == "column" and isinstance(item.value, Column) and item.link in ("", "each"):
            if item.link == "each":
                ranking.within.append(item.value.column)
            else:
                ranking.of = item.value.column
        else:
            return
        item.used, top.end = True, max(top.end, item.end)
        top.notes += item.notes


def _ranked_by(ranking: Ranking, items: list[Item], top: Item, table: Table) -> None:
    """The measure may follow in brackets, or after "labelled"."""
    for item in following(items, top, whole_sentence=True):
        if item.kind == "column" and item.link == "by" and ranking.by is None:
            if table.is_measure(item.value):
                ranking.by, item.used = item.value, True
        elif item.kind == "extreme" and (item.gap == "(" or item.link == "by"):
            ranking.largest = {"largest": True, "smallest": False}.get(item.value)
            item.used = True
            if (after := next(following(items, item), None)) and after.kind == "column":
                after.link = "by"
            continue
        elif item.kind in ("label", "highlight") and item.glued:
            continue
        return


def _pass_links(items: list[Item], table: Table) -> None:
    """In "by mean score" and "for the gene EGFR", the preposition belongs to the last word."""
    for item, after in pairwise(items):
        if item.kind in _MODIFIERS and after.glued and after.kind in ("column", "levels", *_MODIFIERS):
            after.link = item.link if item.link != "each" or item.kind != "noun" or after.kind == "column" else ""
            if item.kind != "statistic" and after.kind != "statistic":
                after.gap, after.verb, item.used = item.gap, item.verb, item.kind != "praise"
        elif item.kind in ("column", "levels") and after.glued and after.kind in ("noun", "vague"):
            after.used = True


def _numbers(items: list[Item], table: Table) -> None:
    for item in items:
        wanted = _PROPERTIES.get(item.value) if item.kind == "role" else None
        wanted = {"rotate": "angle", "jitter": "jitter", "cap": "high", "start": "low", "font": "size"}.get(item.kind, wanted)
        if wanted is None:
            continue
        before = next(preceding(items, item), None)
        passed = ("part", "axis", "label", "font", "line", "title", "legend", "fit", "noun", "typeface", "errors", "change")
        found = next((one for one in following(items, item) if one.kind not in passed), None)
        if before and before.kind == "number" and item.glued and item.kind != "font":
            found = before
        if found and found.kind == "page" and found.value.keys() <= {"width", "unit"} and wanted == "width":
            found.kind, found.value = "number", found.value["width"]
        if found and found.kind in ("number", wanted) and not (item.kind == "jitter" and found.kind == "jitter"):
            if item.value == "transparency" and "%" in found.text:
                found.value = round(1 - found.value, 4)
            found.kind, found.link, item.used = wanted, "", item.kind != "font"
        elif item.kind == "rotate":
            upright = found is not None and found.kind == "lie"
            item.kind, item.value = "angle", {"vertical": 90, "horizontal": 0}[found.value] if found and upright else 45
            if found and upright:
                found.used = True
    for item in items:
        if item.kind == "page" and item.value.keys() == {"width"} and item.value["width"] < 3:
            item.kind, item.value = "width", item.value["width"]
        elif item.kind == "change":
            _relative(items, item)


def _relative(items: list[Item], change: Item) -> None:
    """ "Increase the point size" and its like."""
    later = list(following(items, change))
    if any(one.kind in ("size", "width", "opacity", "page", "option", "high", "low") for one in later):
        change.used = True
        return
    role = next((one for one in later if one.kind == "role"), None)
    kinds = {"size": "factor", "width": "thickness", "alpha": "fade", "transparency": "fade"}
    if role is None and any(one.kind == "font" for one in later):
        change.kind = "factor"
    elif role and role.value in kinds:
        role.kind, change.used = kinds[role.value], True
        role.value = round(1 / change.value, 2) if role.value == "transparency" else change.value


def _roles(items: list[Item], table: Table) -> None:
    for item in items:
        if item.kind == "role":
            role = "alpha" if item.value == "transparency" else item.value
        elif item.kind == "axis" and item.value[0] in ("x", "y") and not item.value[1]:
            role = item.value[0]
        elif item.kind in ("facet", "split", "distinct"):
            role = "color" if item.kind == "distinct" else item.kind
        else:
            continue
        ahead, behind = _column_ahead(items, item), _column_behind(items, item)
        looks_back = item.link in ("on", "over", "as", "to", "for") or item.gap == "(" or role in ("rows", "columns", "event")
        bound = (behind or ahead) if looks_back and not (ahead and ahead.link in _BY) else ahead
        if not bound and behind and (item.link or item.glued) and not _is_styled(items, item):
            bound = behind if item.link != "with" else None
        if not bound and item.kind == "facet" and not table.figure.facets and not any(one.role in ("facet", "rows") or one.value in ("rows", "columns") for one in items if one.kind in ("column", "role")):
            groups = (one for one in following(items, item, True) if one.kind == "column" and one.link in _BY and not one.role)
            bound = next((one for one in groups if not table.is_measure(one.value)), None)
        if not bound and item.link == "is" and item.kind == "role":
            # "Sorted by age, which also sets the bars' length" gives one column two parts.
            earlier = next(preceding(items, item, whole_sentence=True), None)
            if earlier and earlier.kind == "column":
                item.kind, item.value, item.role, item.link = "column", earlier.value, role, ""
        if bound is None:
            continue
        if bound.kind == "noun":
            bound.kind, bound.value = "column", col(bound.value)
        between = items[items.index(item) : items.index(bound)]
        marks = any(one.kind == "part" for one in [*between, *list(preceding(items, item))[:1]])
        bound.role, bound.optional = "color" if role == "split" and marks else role, False
        if item.kind in ("axis", "facet"):
            item.optional = item.kind == "axis"
        else:
            item.used = True
        for passed in items[items.index(item) : items.index(bound)]:
            passed.optional |= passed.kind == "part"


def _is_styled(items: list[Item], role: Item) -> bool:
    return any(one.kind in ("color", "paint", "palette", "colors", "factor") for one in following(items, role))


def _column_ahead(items: list[Item], cue: Item) -> Item | None:
    passes = ("part", "noun", "statistic", "vague", "transform", "line", "plot", "fit", "praise", "distinct", "scheme", "made")
    later = list(following(items, cue, whole_sentence=True))
    for at, item in enumerate(later):
        if item.gap and not (item.gap == "(" and not at):
            return None
        takes_noun = item.link in _BY or (cue.kind == "role" and cue.value in ("group", "category")) or (cue.kind == "axis" and item.link in ("", "is"))
        whether = next((one for one in later[at : at + 2] if one.kind in ("class", "condition", "levels") and not one.gap), None)
        if whether and item.link == "by" and (whether is item or (item.kind == "noun" and whether.link in ("is", "with"))):
            item.link = ""
            return whether
        if item.kind == "column" or (item.kind == "noun" and item.value and takes_noun):
            owner = item.link == "each" and cue.kind == "role" and any(one.kind == "column" and one.link == "by" for one in later[at + 1 : at + 2])
            measured = cue.kind == "facet" and item.link == "of" and at > 0
            if not (owner or item.role or measured) and item.link != "vs":
                return item
        elif item.kind == "levels" and item.link in (*_BY, "for") and cue.kind in ("facet", "split", "distinct"):
            return item
        elif item.kind == "levels" and item.link == "by" and cue.kind == "role":
            return item
        elif item.kind not in passes and not (cue.kind == "facet" and item.kind in ("ncol", "nrow", "scales", "lie")):
            return None
    return None


def _column_behind(items: list[Item], cue: Item) -> Item | None:
    for item in preceding(items, cue, whole_sentence=cue.gap == "("):
        if item.kind == "column" or (item.kind == "noun" and item.value and (cue.link or cue.kind == "role")):
            return None if item.role not in ("", "facet") or (item.kind == "noun" and cue.kind == "role" and cue.value not in ("rows", "columns")) else item
        if item.kind not in ("part", "vague", "transform", "statistic") or item.link == "with":
            return None
    return None


def _negations(items: list[Item], table: Table) -> None:
    for item in items:
        if item.kind == "dropped":
            found = next((one for one in preceding(items, item) if one.kind not in ("noun", "vague", "role")), None)
        elif item.kind in ("drop", "only"):
            found = _scope(items, item)
        else:
            continue
        if item.kind == "only":
            if found is None or item.text.lower() == "alone":
                earlier = (one for one in preceding(items, item, True) if one.kind not in ("noun", "vague"))
                found = next(earlier, None)
            if found is not None:
                found.only = True
            item.used = found is None or found.kind != "part"
        elif found is not None:
            found.negated, item.used = not found.negated, True
            found.start, found.end = min(found.start, item.start), max(found.end, item.end)
            if item.text.lower().split()[0] in ("instead", "rather"):
                found.role = found.role or "replaced"
                for one in (found, *following(items, found)):
                    one.optional |= one.kind in ("unknown", "vague", "noun", "test", "transform")


def _scope(items: list[Item], cue: Item) -> Item | None:
    later = [one for one in following(items, cue) if one.kind not in ("noun", "vague", "praise")]
    if later and later[0].kind == "filter" and len(later) > 1:
        del later[0]
    for item, after in zip(later, [*later[1:], None], strict=False):
        describes = item.kind in _ADJECTIVES and after is not None and after.glued
        if not describes or (cue.kind == "drop" and item.kind == "jitter" and after and after.kind != "part"):
            return item
    return None


def _lists(items: list[Item], table: Table) -> None:
    """In "by stage and sex", what holds for the first holds for the second."""
    for item, after in pairwise(items):
        alike = item.kind == after.kind or {item.kind, after.kind} <= {"column", "noun"}
        alike = alike or (item.kind in ROWS and after.kind in ROWS)
        listed = after.gap in (",", "and", "or") or (after.link == "with" and item.role == "facet")
        removable = ("band", "error", "jitter", "cluster", "scaling", "role", "option", "facet")
        bare = after.gap in ("and", "or") and not after.verb and not after.link and item.negated
        if bare and ((item.kind in removable and after.kind in (*removable, *_PARTS)) or (item.kind in _PARTS and after.kind in removable[:2])):
            after.negated = not [one for one in following(items, after) if one.kind not in ("vague", "noun")]
        if not (alike and listed and not after.verb and after.sentence == item.sentence):
            continue
        if item.kind in ("column", "noun", *ROWS, "number") and (not after.link or item.role == "facet" and after.link == "by"):
            after.link, after.only = item.link, after.only or item.only
            after.negated = after.negated or item.negated
            if not after.role and item.role in ("facet", "split", "y", "x") and after.gap != ",":
                after.role = item.role
                if after.kind == "noun" and after.value:
                    after.kind, after.value = "column", col(after.value)


def _tallies(items: list[Item], table: Table) -> None:
    """A statistic with no column is a part of the plot: "add the mean", "counts in the title"."""
    for item in list(items):
        if item.kind not in ("statistic", "counts"):
            continue
        later = list(following(items, item, whole_sentence=True))
        own = [one for one in later if one.clause == item.clause]
        before = next(preceding(items, item), None)
        place = next((one for one in later if one.kind in ("title", "subtitle", "legend") and one.link in ("in", "to", "as")), None)
        spread = table.planned in ("box", "violin", "raincloud", "strip", "ridgeline")
        counted = item.kind == "counts" or item.value == "count"
        added = item.mood in ("add", "show") or item.link == "with" or (before is not None and before.kind in ("drop", "highlight", "label"))
        if counted and (place or item.kind == "counts" or (added and (spread or table.planned in ("volcano", "ma")))):
            item.kind, item.about = "counts", place.kind if place else None
            for one in own:
                one.used |= one.link == "each" or one.kind == "part" or one is place
            if place:
                place.used = True
        elif item.value in ("count", "share") and added and table.planned in ("bar", "pie") and not any(one.kind in ("column", "levels", "axis") for one in own) and item.text[-1] == "s" and not any(one.kind == "plot" for one in own) and not (before and before.kind == "label"):
            item.kind, item.value = "part", "values"
        elif item.value == "share" and "percent" in item.text and (table.planned == "survival" or any(one.kind == "axis" for one in [*own, *preceding(items, item)])):
            item.kind, item.value = "percent", True
        elif item.value in ("mean", "median") and table.planned in ("histogram", "density") and added and not any(one.kind == "line" for one in items):
            item.kind, item.role = "part", "new"
            for one in (before, *own):
                if one and (one.kind == "highlight" or one.link == "each"):
                    one.used = True
        elif item.value == "median" and table.planned == "survival" and (added or (own and own[0].kind == "line")):
            item.kind, item.value = "at", ("y", (0.5,))
            heads = [one for one in (before, *own[:2]) if one and one.kind in ("line", "highlight")]
            head = heads[0] if heads else replace(item, text="")
            head.kind, head.value = "line", "reference"
            items[items.index(item) : items.index(item)] = [] if heads else [head]
        elif item.value == "mean" and table.planned == "line" and own and (own[0].kind in ("line", "aim", "fit") and own[0].glued or (added and item.mood == "add" and own[0].kind != "column")):
            item.kind, item.role = "part", "new"
            for one in own:
                one.used |= one.kind in ("line", "aim", "fit")
        elif item.value in ("mean", "median") and spread and not (before and before.kind in ("sort", "line")) and item.link != "by":
            if any(one.kind == "sort" for one in preceding(items, item)) or (own and own[0].kind == "column" and not added):
                continue
            if any(one.kind == "line" and one.value != "" or one.kind == "lie" for one in preceding(items, item)) or item.link == "at":
                continue
            item.kind, item.role = "part", "new"
            if before and before.kind == "highlight":
                before.used = True
            for one in own:
                one.used |= one.link == "each" or one.kind in ("line", "highlight") or (one.kind == "part" and one.value == "points")


def _scales(items: list[Item], table: Table) -> None:
    """A scale may be said of a column: "baseMean on a log scale", "the age axis"."""
    for item in list(items):
        if item.kind in ("log_log", "scale_x"):
            which = "both" if item.kind == "log_log" else item.value
            items.insert(items.index(item) + 1, replace(item, kind="transform", value="log10", link="", gap="", verb=""))
            item.kind, item.value = "axis", (which, "")
        elif item.kind == "role" and item.value == "outline" and not item.used:
            near = [*list(preceding(items, item))[:1], *following(items, item)]
            if color := next((one for one in near if one.kind == "color"), None):
                color.role, item.used = "outline", True
        elif item.kind in ("transform", "limits") or (item.kind == "axis" and item.value[0] == "any"):
            before, after = next(preceding(items, item, item.gap == "("), None), next(following(items, item), None)
            if after and isinstance(after.value, Column) and after.link in ("for", "of", "on", "to"):
                item.about, after.optional = after.value.column, True
            elif before and isinstance(before.value, Column) and (item.link in ("on", "in", "") and not item.verb):
                item.about = before.value.column
                before.optional |= before.value.column in table.on_show and not any(one.kind == "plot" for one in items)


def _flags(items: list[Item], table: Table) -> None:
    """A yes/no column can pick out rows: "only therapeutic targets". So can a bare age."""
    for before, item in zip([None, *items], items, strict=False):
        people = before is not None and before.kind in ("noun", "levels") and not item.gap
        aged = any(word in item.text.lower() for word in ("older", "younger", "year"))
        if item.kind in ("bound", "range") and "age" in table.columns and (aged or people):
            item.kind, item.value = "condition", within(col("age"), item.value if item.kind == "bound" else ((">=", min(item.value)), ("<=", max(item.value))))
        if item.kind != "column" or not isinstance(item.value, Column) or (yes := table.yes_of(item.value.column)) is None:
            continue
        earlier = [one for one in preceding(items, item, True) if one.kind == "column" and one.value == item.value]
        if before and before.kind == "drop" and earlier:
            before.used = item.used = True
            earlier[0].kind, earlier[0].link = "column", "by"
            continue
        cued = before is not None and before.kind in ("only", "drop", "highlight", "filter", "label") and item.link not in _BY
        told = before is not None and before.kind in ("noun", "part") and item.link in ("is", "with", "where", "on") and not item.gap
        after = next(following(items, item), None)
        describes = after is not None and after.glued and after.kind in ("noun", "only") and item.link not in _BY
        denied = after is not None and after.kind == "drop" or any(one.kind == "drop" and one.gap == "and" for one in items[items.index(item) :][1:2])
        if (cued or told or describes) and not denied and not (before and before.kind == "label" and item.link == "with"):
            item.kind, item.value = "levels", Levels({item.value.column: (yes,)})


def _spelt_out(item: Item, table: Table) -> list[Item]:
    """One item for each column of "Test1 to Test4"."""
    names = table.families.get(item.value.column, ()) if isinstance(item.value, Column) else ()
    if isinstance(item.value, Column) and item.text.endswith("s") and "expr" not in item.text:
        names = names or table.ties.get(item.value.column, ())
    if item.kind == "columns":
        first, last = sorted(map(list(table.columns).index, item.value))
        names = tuple(table.columns)[first : last + 1]
    listed = replace(item, kind="column", gap="and", verb="", notes=[])
    others = (replace(listed, value=col(name)) for name in names[1:])
    return [replace(item, kind="column", value=col(names[0]), notes=[]), *others] if names else [item]
