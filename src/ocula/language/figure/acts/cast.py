"""The columns that a request gives a plot, by the part that each plays."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from ocula.actions import figure as actions
from ocula.actions.base import Action
from ocula.actions.figure.edit import SERIES_WORDS
from ocula.language.figure.acts.rows import condition, filters
from ocula.language.figure.frames import Frame
from ocula.language.figure.items import Item, has
from ocula.language.figure.phrases.formulas import Levels
from ocula.language.figure.table import Table
from ocula.state.figure import Call, Column, Expression, call, col
from ocula.state.figure.expressions import in_words
from ocula.state.figure.steps import Case

_GROUPING = ("by", "each", "over")
_OWN_LOGARITHM = ("volcano", "manhattan", "qq", "enrichment")


@dataclass
class Member:
    name: str
    link: str
    measure: bool
    optional: bool = False


class Cast:
    def __init__(self, frame: Frame, table: Table, kind: str | None) -> None:
        self.frame, self.table, self.kind = frame, table, kind
        self.roles: dict[str, list[str]] = defaultdict(list)
        self.free: list[Member] = []
        self.every = False
        """Whether "the genes" asks for all of a wide table's measurements."""
        self.counts = any(one.value in ("count", "share") for one in frame.find("statistic"))
        self.said: dict[str, str] = {}

    def gather(self, shares: bool) -> Iterator[Action]:
        """Reads the columns, with the filters that their categories imply."""
        self._join_levels()
        if self.kind == "venn":
            yield from self._sets()
        for item in self.frame.find("column", "levels", "noun", "condition", "class"):
            if item.kind == "column" and item.link != "said" and not item.negated:
                self._add(item, self._name(item.value), self.table.is_measure(item.value))
            elif item.kind == "noun" and item.value and not item.negated:
                if item.link in ("each", "by") or (item.link == "over" and self.table.is_matrix):
                    self._add(item, item.value, False, optional=True)
                elif (
                    item.value in SERIES_WORDS
                    and item.value not in self.table.columns
                    and item.link in ("of", "for", "")
                    and item.text.endswith("s")
                ):
                    self.every = True
            elif item.kind == "levels" and item.role != "replaced":
                yield from self._levels(item, shares)
            elif (
                item.kind == "class"
                and shares
                and item.link in ("is", "of")
                and len(item.value) == 1
            ):
                item.role = "color"
                yield from self._classes(item)
            elif item.kind == "class" and (
                item.role or item.link == "by" or (len(item.value) > 1 and self.counts)
            ):
                yield from self._classes(item)
            elif item.kind == "condition" and (item.link == "by" or item.role):
                case = Case(when=item.value, label=item.text)
                other = Case(when=call("not", item.value), label=f"not {item.text}")
                name = self.table.data.fresh("group")
                yield actions.CategorizeRows(name=name, cases=(case, other))
                self._add(item, name, False)
        self._drop_ties()
        named = {name for names in self.roles.values() for name in names}
        placed = {name for role, names in self.roles.items() if role != "color" for name in names}
        self.free = [
            one
            for one in self.free
            if one.name not in placed and not (one.optional and one.name in named)
        ]

    def _drop_ties(self) -> None:
        """In "the expression of TP53", "expression" names no further columns."""
        names = [*(one.name for one in self.free), *(n for own in self.roles.values() for n in own)]
        if (
            any(
                one.measure
                and one.name not in self.table.columns
                and one.name not in self.table.ties
                for one in self.free
            )
            and self.table.is_stacked
        ):
            self.free = [
                one for one in self.free if not (one.measure and one.name in self.table.columns)
            ]
        for word, tied in self.table.ties.items():
            if meant := [name for name in names if name in tied]:
                self.free = [one for one in self.free if one.name != word]
                for own in (own for own in self.roles.values() if word in own):
                    own[:] = dict.fromkeys([*(name for name in own if name != word), *meant])

    def _name(self, value: Expression) -> str:
        if self.kind == "ma" and isinstance(value, Call) and value.op.startswith("log"):
            value = value.args[0]
        if isinstance(value, Column) and value.column in self.table.ties and "expr" in value.column:
            self.table.ties["expression"] = self.table.ties[value.column]
            return "expression"
        if (
            self.kind in _OWN_LOGARITHM
            and isinstance(value, Call)
            and value.op in ("negate", "log10")
        ):
            inner = value.args[0]
            inner = inner.args[0] if isinstance(inner, Call) and inner.op == "log10" else inner
            if isinstance(inner, Column) and self.table.is_p(inner.column):
                return inner.column
        return self.table.name_of(value)

    def _add(self, item: Item, name: str, measure: bool, optional: bool = False) -> None:
        item.used, self.said[name] = True, f"{item.lead} {item.text}".strip()
        if item.role and item.role != "age":
            self.roles[item.role] += [name] * (name not in self.roles[item.role])
        elif old := next((one for one in self.free if one.name == name), None):
            old.optional &= optional or item.optional
            old.link = item.link if item.link in (*_GROUPING, "vs") else old.link
        else:
            self.free.append(
                Member(
                    name,
                    "of" if item.lead == "of each" and self.frame.has("statistic") else item.link,
                    measure,
                    optional or (item.optional and not item.link),
                )
            )

    def _join_levels(self) -> None:
        """Categories of one column count together, however far apart they were said."""
        firsts: dict[str, Item] = {}
        for item in self.frame.find("levels"):
            name, values = self.table.holder(item.value)
            if item.negated or item.value.excluded or self.table.names_features(name):
                continue
            if (first := firsts.setdefault(name, item)) is not item:
                first.value, item.used = (
                    Levels({name: (*self.table.holder(first.value)[1], *values)}),
                    True,
                )
                first.role = first.role or item.role
                first.link = "between" if item.link in ("vs", "with", "to") else first.link

    def _sets(self) -> Iterator[Action]:
        """Each condition is a set of a Venn diagram."""
        items, sets = self.frame.find("condition", "class", "levels", "fold"), []
        for item in items:
            if item.kind == "class" and len(item.value) > 1:
                sets += [(item, name, self.table.rows_of_class((name,))) for name in item.value]
            elif (
                isinstance(item.value, Call)
                and item.value.op == "and"
                and (len(items) == 1 or all(one.gap == "," for one in items[1:]))
            ):
                sets += [(item, in_words(test), test) for test in item.value.args]
            elif (test := condition(item, self.table)) is not None:
                sets.append((item, in_words(test) if item.kind == "condition" else item.text, test))
        if len(sets) + len(self.frame.find("column")) > 1 and (
            len(sets) > 1 or items[0].kind != "levels" if sets else False
        ):
            for item, name, test in sets:
                name = self.table.data.fresh(name)
                yield actions.CategorizeRows(
                    name=name, cases=(Case(when=test, label="yes"),), otherwise="no"
                )
                self._add(item, name, False)

    def _classes(self, item: Item) -> Iterator[Action]:
        """Groups by significance, or by the direction of change."""
        table, item.used = self.table, True
        if self.kind in ("volcano", "ma") and item.role in ("", "color"):
            if table.figure.intent.mapping.get("color") or not has(table.items, "plot"):
                yield actions.PlotMa() if self.kind == "ma" else actions.PlotVolcano()
            return
        if own := table.own_classes(item.value):
            name = table.holder(own)[0]
        elif item.value != ("significant",) and item.role and (effect := table.usual("effect")):
            name, up = (
                table.data.fresh("direction"),
                Case(when=call(">", col(effect), 0), label="Up"),
            )
            down = Case(when=call("<=", col(effect), 0), label="Down")
            yield actions.CategorizeRows(name=name, cases=(up, down))
        else:
            name = table.data.fresh("significance" if len(item.value) == 1 else "regulation")
            cases = [
                Case(when=table.rows_of_class((one,)), label=one.capitalize())
                for one in item.value
                if one != "Not significant"
            ]
            yield actions.CategorizeRows(name=name, cases=tuple(cases), otherwise="Not significant")
        if not item.role and item.link != "by" and not {"Not significant"} & set(item.value):
            yield actions.FilterRows(where=table.rows_of_class(item.value))
        self._add(item, name, False)

    def _levels(self, item: Item, shares: bool) -> Iterator[Action]:
        table = self.table
        name, values = table.holder(item.value)
        if table.names_features(name) and self.kind not in ("volcano", "ma", "pca"):
            for value in values:
                self._add(item, str(value), True)
            if self.kind == "scatter" and item.value.pairs:
                self.free[-1].link = "vs"
            return
        after = any(one.kind == "statistic" and one.start < item.start for one in self.frame.items)
        others = (
            any(not one.measure and one.link not in _GROUPING for one in self.free)
            or self.roles["color"]
        )
        counted = shares and after and not others and item.link in ("of", "is", "with", "where", "")
        if len(values) > 1 or counted or item.role:
            weak = (
                item.link in ("in", "for", "with", "where")
                and not item.role
                and len(values) < table.distinct(name)
            )
            self._add(item, name, False, optional=weak)
            if not (item.role or weak) and self.free and self.free[-1].name == name:
                self.free[-1].link = "of" if counted or item.link == "of" else "by"
        item.used = True
        some = len(values) < table.distinct(name) or not table.has_all(item.value)
        if some and not ((counted or item.role) and len(values) == 1):
            yield from filters([item], table)

    def role(self, *names: str) -> str | None:
        """The column in one of these roles, which is then spoken for."""
        found = next((self.roles[name] for name in names if self.roles[name]), None)
        return found.pop(0) if found else None

    def all_in(self, *names: str) -> list[str]:
        return [column for name in names for column in self.roles.pop(name, [])]

    def pick(self, *members: Member) -> list[str]:
        self.free = [one for one in self.free if one not in members]
        return [one.name for one in members]

    def values(self) -> list[str]:
        """The measurements. In "age by score", the score makes groups."""
        measures = [one for one in self.free if one.measure]
        plain = [one for one in measures if one.link not in _GROUPING]
        found = self.pick(*(plain or measures[: not self.counts]))
        return found or ["genes"] * (self.every and not self.counts and self.table.is_wide)

    def group(self, needed: bool = True) -> str | None:
        """The next column that makes groups; one that was said in passing only if `needed`."""
        firm = [one for one in self.free if not one.optional and one.link != "at"]
        found = firm or (self.free if needed else [])
        return self.pick(found[0])[0] if found else self.role("split")

    def coded_value(self) -> list[str]:
        """With no measurement, a column of numeric codes may be the values."""
        codes = [
            one for one in self.free if self.table.is_number(one.name) and one.link not in _GROUPING
        ]
        return self.pick(*codes[:1])

    def series(self) -> bool:
        return any(
            one.name in SERIES_WORDS and one.name not in self.table.columns for one in self.free
        )

    def attempt(self, name: str, action: Action) -> None:
        """The plot stands even if it cannot show this column."""
        with self.table.draft.clause(self.said.get(name, name)):
            self.table.draft.apply(action)

    def own_up(self) -> None:
        shown = self.table.on_show
        left = [one.name for one in self.free if not one.optional and one.name not in shown]
        for name in [*left, *(name for names in self.roles.values() for name in names)]:
            why = f"It is not clear what part {name} plays; say x, y, colour or facet."
            self.table.draft.skip(self.said.get(name, name), why)
