"""A figure as a reader would see it, in the keys that the labelled requests use."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

import numpy as np

from ocula.analysis.tables import Data, data_after
from ocula.analysis.tables.steps import follow
from ocula.analysis.workspace import Workspace
from ocula.ggplot.recipes import MAIN_PARTS, compose
from ocula.state.figure import Figure, Panel
from ocula.state.figure import steps as s
from ocula.state.figure.expressions import call, columns_in, level_text
from ocula.state.figure.grammar import Facets, Part, Scale
from ocula.state.figure.intent import Labelling

ROW = "(row)"
ROLES = ("x", "y", "color", "size", "shape", "alpha", "linetype", "group")


@dataclass(frozen=True)
class Rows:
    """Some of the table's rows, equal to the query that picks the same ones."""

    numbers: frozenset[int]
    table: Any = field(compare=False)
    among: Any = field(compare=False)

    def __repr__(self) -> str:
        return f"{len(self.numbers)} rows"

    def fits(self, query: str) -> bool:
        wanted = self.table.index if query == "all" else self.table.query(query).index
        return set(wanted) & set(self.among) == self.numbers


@dataclass(frozen=True)
class Cells:
    """A plotted column, known by its name in the table, by a formula or by its groups."""

    name: str
    cells: Any = field(compare=False, repr=False)
    table: Any = field(compare=False, repr=False)

    def fits(self, wanted: Any) -> bool:
        if isinstance(wanted, str) and not wanted.startswith("="):
            return wanted == self.name
        if wanted is None or self.cells is None:
            return False
        table = self.table.loc[self.cells.index]
        if isinstance(wanted, str):
            with np.errstate(all="ignore"):
                own = table.eval(wanted[1:])
            return self.cells.dtype.kind in "fi" and np.allclose(self.cells, own, equal_nan=True)
        found = [set(self.cells[table.eval(query).to_numpy(bool)]) for query in wanted.values()]
        if any(len(levels) != 1 for levels in found):
            return False
        names = [level_text(levels.pop()).casefold() for levels in found]
        named = (w.startswith("?") or w.casefold() == n for w, n in zip(wanted, names, strict=True))
        return len(set(names)) == len(names) and all(named)


class View:
    """What a reader would see of one panel (`seen`), and what of it was asked for (`asked`)."""

    def __init__(self, panel: Panel, workspace: Workspace) -> None:
        self.panel, self.intent = panel, panel.intent
        self.kind = self.intent.recipe.kind if self.intent.recipe else None
        self.seen: dict[str, Any] = {}
        self.asked: dict[str, Any] = {}
        self.table = data_after(workspace, panel.source, panel.sheet).frame
        self.own = (*self.intent.steps, *self.intent.preparation, *self.intent.late_filters)
        self.stages = [self.table.assign(**{ROW: self.table.index})]
        for step in panel.steps or self.own:
            if isinstance(step, s.ESTIMATES):
                break
            if step in self.own or not isinstance(step, s.Filter | s.Top):
                last = Data(self.stages[-1])
                self.stages.append(follow(step, last, lambda *t: data_after(workspace, *t)))
        self._data()
        self._plot()
        self._overlays(workspace)
        self._look()

    def put(self, key: str, asked: Any, otherwise: Any = None) -> None:
        self.asked[key], self.seen[key] = asked, otherwise if asked is None else asked

    def last(self, *columns: str) -> Any:
        return next((f for f in reversed(self.stages) if all(c in f for c in columns)), None)

    def rows(self, *conditions: Any) -> Rows | None:
        if not (known := [one for one in conditions if one is not None]):
            return None
        frame = self.last(ROW, *columns_in(either := call("or", *known)))
        picked = frame[Data(frame).evaluate(either).fillna(False)]
        return Rows(frozenset(picked[ROW]), self.table, frame[ROW])

    def origin(self, name: str) -> str:
        """A column's name in the table, whatever the steps went on to call it."""
        for step in reversed(self.own):
            if isinstance(step, s.Rename) and step.name == name:
                name = step.column
            elif isinstance(step, s.Summarize) and name in step.values:
                name = next(iter(columns_in(step.values[name])), "")
            elif isinstance(step, s.Lengthen) and name in (step.names_to, step.values_to):
                name = "(names)" if name == step.names_to else "(values)"
            elif isinstance(step, s.Derive) and step.name == name in columns_in(step.value):
                name = f"{name}, transformed"
        return name

    def column(self, name: str | None) -> Cells | None:
        if not (name and (origin := self.origin(name))):
            return None
        frame = self.last(ROW, name)
        return Cells(origin, None if frame is None else frame.set_index(ROW)[name], self.table)

    def drawn(self, role: str) -> str | None:
        aesthetics = ("fill", "color") if role == "color" else (role,)
        mappings = (layer.mapping for layer in self.panel.layers)
        return next((one[a] for one in mappings for a in aesthetics if a in one), None)

    def _data(self) -> None:
        kept = Rows(frozenset(self.last(ROW)[ROW]), self.table, self.table.index)
        self.put("rows", kept if len(kept.numbers) < len(self.table) else None, kept)
        for step in self.own:
            if isinstance(step, s.Lengthen):
                left = set(self.last(step.names_to)[step.names_to])
                names = zip(step.columns, step.labels or step.columns, strict=True)
                self.put("stacked", {column for column, label in names if label in left})
            elif isinstance(step, s.Join):
                self.put("joined", Path(step.source).name)
            elif isinstance(step, s.Cluster):
                self.put("clusters", step.count)

    def _plot(self) -> None:
        intent, recipe, flipped = self.intent, self.intent.recipe, self.intent.flipped
        self.put("plot", self.kind)
        for name, value in dict(recipe or {}).items():
            default = type(recipe).model_fields[name].default  # type: ignore[union-attr]
            if name != "kind":
                key = {"stacked": "piled", "shape": "sets"}.get(name, name)
                value = set(value) if name == "columns" else value
                self.put(key, None if value in (default, "both") else value, value)
        if self.kind in ("volcano", "ma", "manhattan"):
            usual = {"p_threshold": 5e-8 if self.kind == "manhattan" else 0.05}
            for key, value in (usual | {"effect_threshold": 1}).items():
                self.put(key, None if self.asked.get(key) == value else self.asked.get(key), value)
        if recipe and recipe.kind == "venn":
            yes = (True, 1, "yes", "Yes", "TRUE")
            frame = self.last(ROW, *recipe.columns)
            sets = (frozenset(frame[ROW][frame[name].isin(yes)]) for name in recipe.columns)
            self.put("members", None, [Rows(one, self.table, frame[ROW]) for one in sets])
        swap = {"x": "y", "y": "x"} if flipped and self.kind == "scatter" else {}
        for role in ROLES:
            name = intent.mapping.get(swap.get(role, role))  # type: ignore[arg-type]
            echo = role not in ("x", "y") and name in map(intent.mapping.get, ("x", "y"))
            self.put(role, None if echo else self.column(name), self.column(self.drawn(role)))
        if self.kind in ("bar", "means", "line"):
            sums = [
                v for one in self.own if isinstance(one, s.Summarize) for v in one.values.values()
            ]
            implied = (
                getattr(sums[-1], "op", None) if sums else "mean" if self.asked["y"] else "count"
            )
            self.put("statistic", self.asked["statistic"] or implied)
        self.put(
            "horizontal", (flipped and not swap) or None, self.panel.coordinates.kind == "flip"
        )
        if self.kind == "bar":
            self.put("layout", self.asked["layout"], "grouped" if self.asked["y"] else "stacked")
        self.put("circular", intent.polar or self.asked.get("circular"), False)
        facets, shown = intent.facets or Facets(), self.panel.facets or Facets()
        own_by, by = ({self.origin(name) for name in one.by} for one in (facets, shown))
        self.put("facets", own_by or None, by)
        for name in ("rows", "columns", "scales", "ncol", "nrow"):
            self.put(f"facets.{name}", getattr(facets, name) or None, getattr(shown, name))
        for role in ("x", "y", "color"):
            source = swap.get(role, role)
            own, final = (one.scales.get(source, Scale()) for one in (intent, self.panel))  # type: ignore[call-overload]
            for name in ("title", "transform", "low", "high", "breaks", "interval", "percent"):
                self.put(f"{role}_{name}", getattr(own, name), getattr(final, name))
            self.put(f"{role}_angle", own.angle and abs(own.angle))
            self.put(f"{role}_hidden", own.shown is False or None, False)
            self.seen[f"{role}_transform"] = self.seen[f"{role}_transform"] or "linear"
        self._order()

    def _order(self) -> None:
        role = {"pie": "color", "ridgeline": "y"}.get(self.kind or "", "x")
        name = self.intent.mapping.get(role) or self.intent.mapping.get("color")  # type: ignore[call-overload]
        order, frame = self.intent.orders.get(name), self.last(name)
        sorts = [one for one in self.own if isinstance(one, s.Sort)]
        ranked = order if order and order.how in ("value", "count") else next(iter(sorts), None)
        self.put("sorted", ranked and ("descending" if ranked.descending else "ascending"))
        levels = None if frame is None else list(Data(frame).levels(name))
        self.put("order", levels if order and not ranked else None, levels)

    def _overlays(self, workspace: Workspace) -> None:
        intent = self.intent
        plain = compose(Figure(**dict(self.panel.but(intent=intent.but(parts={})))), workspace)
        usual_parts, parts = ({one.part for one in of.layers} for of in (plain, self.panel))
        for part in get_args(Part):
            asked = intent.parts.get(part)
            self.put(f"{part}.shown", None if asked == (part in usual_parts) else asked)
            self.seen[f"{part}.shown"] = part in parts or intent.parts.get(part, part == "outliers")
        for part, style in intent.styles.items():
            for name, value in dict(style).items():
                if value is not None:
                    self.put(self.key(f"{part}.{name}"), value)
        labelling = intent.labelling or Labelling()
        self.put("labels.top", labelling.top)
        direction = None if labelling.direction == "overall" else labelling.direction
        self.put("labels.direction", direction, "overall")
        self.put("labels.by", labelling.by and next(iter(columns_in(labelling.by)), None))
        self.put("labels.largest", None, labelling.largest)
        self.put("labels.rows", self.rows(labelling.where, labelling.names))
        self.put("labels.column", intent.mapping.get("label"), self.drawn("label"))
        self.put("labels.boxed", labelling.boxed or None)
        self.put("highlight.rows", self.rows(*(one.where for one in intent.highlights)))
        self.put("highlight.color", next((one.color for one in intent.highlights), None))
        lines = {f"{one.axis}={level_text(one.at)}" for one in intent.lines}
        self.put("reference_lines.at", {a.replace("diagonal=0", "y=x") for a in lines} or None)
        for line in intent.lines[-1:]:
            for name in ("color", "line_type"):
                key = f"reference_lines.{name}"
                self.put(key, self.asked.get(key) or getattr(line.style, name))
        self.put("text.says", {one.text for one in intent.texts} or None)
        self.put("error_bars.kind", intent.error)
        self.put("counts.place", intent.counts_in)
        options = {
            "fit": intent.fit,
            "correlation": intent.association,
            "brackets": intent.comparison,
        }
        for part, document in options.items():
            for name, value in dict(document).items():
                usual = value == type(document).model_fields[name].default
                if name in ("shows", "pairs"):
                    value = {one if name == "shows" else " / ".join(sorted(one)) for one in value}
                self.put(f"{part}.{name}", None if usual else value, value)
        self.asked["brackets.group"] = None

    def _look(self) -> None:
        intent, panel, colors = self.intent, self.panel, self.intent.colors
        scales = [panel.scales[a] for a in ("fill", "color") if a in panel.scales]  # type: ignore[index]
        painted = {level: c for one in scales for level, c in (one.values or {}).items()}
        chosen = colors.levels or colors.sequence
        self.put("colors", None, painted)
        self.asked["colors"] = (painted and colors.levels) or chosen or None
        self.put("palette", colors.palette)
        self.put("reverse", colors.reverse or None)
        self.put("midpoint", colors.midpoint)
        if not painted:
            self.seen["colors"] = chosen
        for name, value in dict(intent.theme).items():
            self.put({"name": "theme"}.get(name, name), value, getattr(panel.theme, name))
        self.seen["font_size"] = self.seen["font_size"] or panel.theme.FONT_SIZE
        self.put("title", None if panel.title == panel.defaults.title else panel.title, panel.title)
        self.put("subtitle", intent.subtitle, panel.subtitle)
        self.put("caption", intent.caption, panel.caption)

    def add_page(self, figure: Figure) -> None:
        own = figure.page != figure.layout.page
        for key, value in zip(("width_mm", "height_mm"), figure.page.millimetres, strict=True):
            self.put(key, value if own else None, value)
        self.put("pixels", None, figure.page.pixels)
        self.put("dpi", None if figure.page.dpi == 300 else figure.page.dpi, 300)
        self.put(
            "background", None if figure.background == "#ffffff" else figure.background, "#ffffff"
        )
        self.put("panel_grid", None, figure.grid)
        for name in ("title", "lowercase", "shared_legend"):
            self.put(f"panel_{name}", getattr(figure.layout, name) or None)

    def key(self, key: str) -> str:
        """`marks` is the main part of whichever plot this is."""
        return key.replace("marks.", f"{MAIN_PARTS.get(self.kind or '', 'marks')}.")
