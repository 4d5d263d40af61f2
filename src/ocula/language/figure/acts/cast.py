"""The columns that a request gives a plot, by the part that each plays."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from ocula.actions.base import Action
from ocula.actions.figure.edit import SERIES_WORDS
from ocula.language.figure.frames import Frame
from ocula.language.figure.items import ROWS, Item, has
from ocula.language.figure.table import Table
from ocula.state.figure.expressions import columns_in
from ocula.state.figure.steps import Filter

GROUPING = ("by", "each", "over")
_WITH_ROWS = (
    *ROWS, "range", "noun", "vague", "column", "statistic", "aim", "top", "ask", "option", "lie",
    "praise", "filter", "cluster", "scaling", "transform", "transformation", "facet", "role",
    "filler", "abreast",
)  # fmt: skip
"""Beside anything else, rows that have no preposition are not taken for a filter."""
_ABOUT_SOME_ROWS = (
    "label", "highlight", "test", "sort", "line", "fit", "part", "errors", "association", "scheme",
    "legend", "note", "color", "shape", "impossible",
)  # fmt: skip


@dataclass
class Member:
    name: str
    link: str
    measure: bool
    optional: bool = False
    item: Item | None = None


class Cast:
    def __init__(self, frame: Frame, table: Table, kind: str | None) -> None:
        self.frame, self.table, self.kind = frame, table, kind
        self.roles: dict[str, list[str]] = defaultdict(list)
        self.free: list[Member] = []
        self.every = False
        """Whether "the genes" asks for all of a wide table's measurements."""
        self.counts = any(one.value in ("count", "share") for one in frame.find("statistic"))
        self.said: dict[str, str] = {}
        self.finishing: list[Action] = []
        """What is to follow the plot's own action."""
        self.named_as = " ".join(
            one.said for one in frame.items if one.kind == "plot" and not one.negated
        )

    @property
    def firm(self) -> list[Member]:
        """Those with no role yet that were not merely said in passing."""
        return [one for one in self.free if not one.optional]

    def add(self, item: Item, name: str, measure: bool, optional: bool = False) -> None:
        item.used, self.said[name] = True, f"{item.lead} {item.text}".strip()
        if item.role:
            self.roles[item.role] += [name] * (name not in self.roles[item.role])
        elif old := next((one for one in self.free if one.name == name), None):
            old.optional &= optional or item.optional
            old.link = (
                item.link if item.link in (*GROUPING, "vs") and old.link != "vs" else old.link
            )
        else:
            told = any(
                (one.link == "is" or one.said.startswith("is ")) and one.start > item.start
                for one in self.frame.items
                if one.kind in ("class", "levels", "column") and one.sentence == item.sentence
            )
            link = (
                "of"
                if item.lead == "of each" and self.frame.has("statistic") and not told
                else item.link
            )
            optional = optional or (item.optional and not item.link)
            self.free.append(Member(name, link, measure, optional, item))

    def may_filter(self, item: Item) -> bool:
        """Rows that are named with no word such as "only" narrow the plot, unless they may be
        what something else is for: "a trend line for the men"."""
        said = [one for one in self.table.items if one.sentence == item.sentence]
        alone = not self.table.kind and not self.named_as
        if item.only or item.negated:
            return True
        # In "remove the dull genes, baseMean < 10", those are not the rows to keep.
        denied = (one for one in said if one.start < item.start and one.negated)
        if item.topic or has(denied, "unknown", "statistic", "role"):
            return False
        if alone or has(said, "plot"):
            return True
        looks = ("color", "shape", "paint")
        near = (
            one
            for one in said
            if one.start < item.start
            or one.clause == item.clause
            or (one.kind in looks and item.gap == "(")
        )
        plotted = any(
            one.kind == "column" and (not one.role or one.role in ("x", "y", "value"))
            for one in said
        )
        if (
            has((one for one in said if one.clause == item.clause), "drop", "unknown")
            and not self.named_as
        ):
            return False
        filtered = any(isinstance(step, Filter) for step in self.table.figure.intent.steps)
        other_verb = item.mood == "compare" or (
            item.mood == "add" and not filtered and not _is_every_level(item, self.table)
        )
        if other_verb and not self.named_as and not plotted:
            return False
        beside = (one for one in said if one.clause == item.clause)
        if not (item.link or self.named_as) and any(one.kind not in _WITH_ROWS for one in beside):
            return False
        on_axis = any(
            one.kind == "axis" and one.clause == item.clause and not one.optional for one in said
        )
        return (plotted and bool(item.link)) or (not on_axis and not has(near, *_ABOUT_SOME_ROWS))

    def role(self, *names: str) -> str | None:
        """The column in one of these roles, which is then spoken for."""
        found = next((self.roles[name] for name in names if self.roles[name]), None)
        return found.pop(0) if found else None

    def all_in(self, *names: str) -> list[str]:
        return [column for name in names for column in self.roles.pop(name, [])]

    def pick(self, *members: Member) -> list[str]:
        self.free = [one for one in self.free if one not in members]
        return [one.name for one in members]

    def one_of(self, members: Iterable[Member]) -> str | None:
        first = next(iter(members), None)
        return self.pick(first)[0] if first else None

    def values(self) -> list[str]:
        """The measurements. In "age by score", the score makes groups."""
        measures = [one for one in self.free if one.measure]
        plain = [one for one in measures if one.link not in GROUPING]
        listed = [one for one in plain if self._goes_with(plain[0], one)]
        found = self.pick(*(listed or measures[: not self.counts]))
        return found or ["genes"] * (self.every and not self.counts and self.table.is_wide)

    def _goes_with(self, first: Member, other: Member) -> bool:
        """Columns are stacked on one axis only if they are of a kind, or were listed together."""
        family = self.table.family if self.table.is_wide else []
        if (
            other.item is first.item
            or {first.name, other.name} <= {*family}
            or not (first.item and other.item)
        ):
            return True
        start, end = (self.table.items.index(one) for one in (first.item, other.item))
        between = self.table.items[start:end]
        idle = all(one.kind in ("column", "levels", "statistic", "noun") for one in between)
        pair = sum(one.kind == "column" for one in between) == 1
        set_against = pair and (other.link in ("vs", "to") or other.item.mood == "compare")
        listed = other.item.gap in (",", "and", "or") or other.item.glued or set_against
        return idle and listed and first.item.sentence == other.item.sentence

    def plotted(self) -> list[str]:
        """The measurements; or else the only one that the request mentions, or that the table has
        beside its quality control."""
        table = self.table
        if (named := self.values()) or self.counts or table.kind or self.series():
            return named
        tests = (one.value for one in table.items if one.kind == "condition")
        tested = {name for test in tests for name in columns_in(test) if table.is_measure(name)}
        blank = any(one.kind == "condition" and "missing" in one.said for one in table.items)
        main = table.main_measure or (tested.pop() if len(tested) == 1 and blank else None)
        if main:
            table.draft.note(f"No column of values was named, so {main} is plotted.")
        return [main] if main else []

    def group(self, needed: bool = True) -> str | None:
        """The next column that makes groups; one that was said in passing only if `needed`."""
        firm = [one for one in self.firm if one.link != "at"]
        firm = [one for one in firm if needed or not one.measure or one.link in GROUPING]
        return self.one_of(firm or (self.free if needed else [])) or self.role("split")

    def coded_value(self) -> list[str]:
        """With no measurement, a column of numeric codes may be the values."""
        plain = (one for one in self.free if one.link not in GROUPING)
        return self.pick(*[one for one in plain if self.table.is_number(one.name)][:1])

    def series(self) -> bool:
        names = (one.name for one in self.free)
        return any(name in SERIES_WORDS and name not in self.table.columns for name in names)

    def attempt(self, name: str, action: Action) -> None:
        """The plot stands even if it cannot show this column."""
        with self.table.draft.clause(self.said.get(name, name)):
            self.table.draft.apply(action)

    def own_up(self) -> None:
        shown = self.table.on_show
        left = [one.name for one in self.firm if one.name not in shown]
        for name in [*left, *(name for names in self.roles.values() for name in names)]:
            why = f"It is not clear what part {name} plays; say x, y, colour or facet."
            self.table.draft.skip(self.said.get(name, name), why)


def _is_every_level(item: Item, table: Table) -> bool:
    return item.kind == "levels" and item.value.count == table.distinct(table.holder(item.value)[0])
