"""Scores the interpreter on requests about tables, by the figure that each one leaves.

    python benchmarks/figure_requests.py DATA_FOLDER [batch files] [--run] [--show]

The case format is in requests/figure/README.md.
"""

import argparse
import json
import math
from collections import Counter
from colorsys import rgb_to_hls
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

import numpy as np
from PIL.ImageColor import getrgb

from ocula.analysis.tables import Data, data_after
from ocula.analysis.tables.steps import follow
from ocula.analysis.workspace import Workspace
from ocula.engine.draft import Draft
from ocula.engine.timeline import Timeline
from ocula.errors import OculaError
from ocula.ggplot.recipes import MAIN_PARTS, compose
from ocula.settings import Settings
from ocula.state.figure import Figure, Panel
from ocula.state.figure import steps as s
from ocula.state.figure.expressions import call, columns_in, level_text
from ocula.state.figure.grammar import Facets, Part, Scale
from ocula.state.figure.intent import Labelling

BATCHES = Path(__file__).parent / "requests" / "figure"
ROW = "(row)"
ROLES = ("x", "y", "color", "size", "shape", "alpha", "linetype", "group")
PLAIN_COLORS = ("red", "orange", "green", "blue", "purple", "grey")
FOUND = {
    "effect", "p", "mean", "term", "count", "ratio", "total", "chromosome", "position", "column",
    "against", "time", "event", "event_values", "estimate", "low", "high", "se", "value", "names",
    "columns", "long", "stacked", "statistic", "layout", "labels.column", "joined",
    "sets",
}  # fmt: skip
"""What a new plot may settle for itself where the request does not say."""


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


def same_color(wanted: str, got: str) -> bool:
    """Plain "red" allows any shade that goes by it; "firebrick" or a hex colour is exact."""
    (hue, light, rich), own = (rgb_to_hls(*np.divide(getrgb(c), 255)) for c in (wanted, got))
    alike = rich < 0.15 or abs((hue - own[0] + 0.5) % 1 - 0.5) < 0.07
    near = alike and (rich < 0.15) == (own[2] < 0.15) and abs(light - own[1]) < 0.27
    return near if wanted in PLAIN_COLORS else getrgb(wanted) == getrgb(got)


def fits(wanted: Any, got: Any, before: Any = None) -> bool:
    if wanted == "*":
        return True
    if wanted == "given":
        return got not in (None, "", False)
    if wanted in ("more", "less"):
        return got is not None and got != before and (got > (before or 1)) == (wanted == "more")
    if isinstance(wanted, dict) and "any" in wanted:
        return any(fits(one, got, before) for one in wanted["any"])
    if isinstance(wanted, dict) and "between" in wanted:
        return got is not None and wanted["between"][0] <= got <= wanted["between"][1]
    if isinstance(got, Rows | Cells):
        return wanted is not None and got.fits(wanted)
    if wanted is None or wanted is False or wanted == []:
        return not got
    if got is None:
        return False
    if isinstance(wanted, dict):
        return isinstance(got, dict) and all(fits(v, got.get(k)) for k, v in wanted.items())
    if isinstance(got, set):
        return len(got) == wanted if isinstance(wanted, int) else got == set(wanted)
    if isinstance(wanted, list):
        got = list(got.values()) if isinstance(got, dict) else got
        return len(wanted) == len(got) and all(map(fits, wanted, got))
    if isinstance(wanted, str) and isinstance(got, str):
        return same_color(wanted, got) if got.startswith("#") else wanted.lower() == got.lower()
    if isinstance(wanted, str) or isinstance(got, str):
        return False
    return math.isclose(wanted, got, rel_tol=0.005)


_FOLLOWS = {
    "width_mm": ("height_mm",), "height_mm": ("width_mm",), "dpi": ("width_mm", "height_mm"),
    "pixels": ("width_mm", "height_mm", "dpi"), "facets": ("facets.rows", "facets.columns"),
    "facets.ncol": ("facets.rows", "facets.columns"), "palette": ("colors",),
    "colors": ("palette",), "color": ("colors", "color_title", "points.color"),
    "sorted": ("order",), "order": ("sorted",), "bins": ("bin_width",), "x": ("x_title",),
    "y": ("y_title",), "rows": ("order", "sorted"), "error_bars.kind": ("mean.shown", "band.shown"),
    "labels.top": ("labels.by",), "fit.method": ("fit.per_group",),
}  # fmt: skip
"""What may change along with a thing that was asked for."""


def faults(expect: dict[str, Any], now: View, before: View) -> list[str]:
    """What is not as asked, and what changed though nothing asked for it."""
    if "either" in expect:
        rest = {key: value for key, value in expect.items() if key != "either"}
        return min((faults(rest | one, now, before) for one in expect["either"]), key=len)
    wanted = {now.key(key): value for key, value in expect.items()}
    for key in list(wanted):
        if (part := key.partition(".")[0]) in get_args(Part) and "." in key and wanted[key] != "*":
            wanted.setdefault(f"{part}.shown", True)
    found = [
        f"{key} is {now.seen.get(key)!r}, not {value!r}"
        for key, value in wanted.items()
        if not fits(value, now.seen.get(key), before.seen.get(key))
    ]
    free = {*wanted, *(other for key in wanted for other in _FOLLOWS.get(key, ()))}
    gone = {key.partition(".")[0] for key, value in wanted.items() if ".shown" in key and not value}
    new_plot = "plot" in wanted
    for key in sorted({*now.asked, *before.asked} - free):
        asked, seen = now.asked.get(key), now.seen.get(key)
        same = asked == before.asked.get(key) or (not new_plot and seen == before.seen.get(key))
        lapsed = new_plot and key != "rows" and (not asked or key in FOUND)
        if not (same or lapsed or key.partition(".")[0] in gone):
            found.append(f"{key} became {seen!r} unasked")
    return found


def judge(expect: dict[str, Any], draft: Draft, start: Figure) -> list[str]:
    figure, workspace, expect = draft.state, draft.workspace, dict(expect)
    values = {key: value for outcome in draft.outcomes for key, value in outcome.values.items()}
    answer = expect.pop("answer", {})
    found = [] if fits(answer, values) else [f"the answer is {values}, not {answer}"]
    panels = expect.pop("panels", [{}] * len(start.panels))
    if len(panels) != len(figure.panels):
        return [*found, f"there are {len(figure.panels)} panels, not {len(panels)}"]
    for place, (own, panel) in enumerate(zip(panels, figure.panels, strict=True)):
        old = start.panels[place] if place < len(start.panels) else Panel(source=panel.source)
        now, before = View(panel, workspace), View(old, workspace)
        now.add_page(figure)
        before.add_page(start)
        found += faults(expect | own, now, before)
    return found


def score(case: dict[str, Any], folder: Path, workspace: Workspace, run: bool) -> tuple[str, str]:
    """The verdict on one case, and the reason where it is not "right"."""
    from ocula.language import interpret

    timeline = Timeline((Figure(source=str(folder / case["data"])),), 0)
    for place, request in enumerate([*case.get("setup", ()), case["request"]], 1):
        start, draft = timeline.present, Draft(timeline, workspace)
        try:
            interpret(request, draft)
        except Exception as error:
            return "crashed", f"“{request}” raised {error!r}"
        why = f"{draft.status}: unused {draft.unused}; {' '.join(draft.objections)}"
        if draft.status != "done" and place <= len(case.get("setup", ())):
            return "declined", f"the setup “{request}” was {why}"
        timeline = draft.timeline.advanced(draft.state)
    if draft.status != "done":
        return ("right", "") if case["expect"] == "decline" else ("declined", why)
    if case["expect"] == "decline":
        return "wrong", "should be declined: " + " ".join(one.says for one in draft.outcomes)
    assert isinstance(start, Figure)
    if found := judge(case["expect"], draft, start):
        return "wrong", "; ".join(found)
    if run and draft.state.layers:
        from ocula.ggplot import draw

        try:
            draw(draft.state, workspace)
        except OculaError as error:
            return "script failed", str(error)
    return "right", ""


def report(name: str, tally: Counter[str]) -> None:
    total = tally.total()
    others = "".join(f", {tally[key]} {key}" for key in ("crashed", "script failed") if tally[key])
    print(
        f"{name}: {tally['right']} of {total} right ({tally['right'] / total:.1%}),"
        f" {tally['wrong']} wrong yet done, {tally['declined']} declined{others}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="the folder of real tables")
    parser.add_argument("batches", type=Path, nargs="*", help="by default, all of them")
    parser.add_argument("--run", action="store_true", help="also draw each figure with R")
    parser.add_argument("--show", action="store_true", help="list the misses")
    options = parser.parse_intermixed_args()
    folder, total = options.folder.absolute(), Counter[str]()
    workspace = Workspace(Settings(), folder)
    for batch in options.batches or sorted(BATCHES.glob("*.jsonl")):
        tally = Counter[str]()
        for line, text in enumerate(batch.read_text(encoding="utf-8").splitlines(), 1):
            case = json.loads(text)
            verdict, why = score(case, folder, workspace, options.run)
            tally[verdict] += 1
            if options.show and verdict != "right":
                turns = " → ".join([*case.get("setup", ()), case["request"]])
                print(f"  {batch.stem}:{line} {verdict} [{Path(case['data']).name}] {turns}")
                print(f"      {why}")
        report(batch.stem, tally)
        total += tally
    report("all", total)


if __name__ == "__main__":
    main()
