"""From a figure's grammar to a script that its user can publish. It runs by construction."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from string import ascii_lowercase

from ocula.analysis.tables import Data, data_after
from ocula.analysis.workspace import Workspace
from ocula.drawing import Plate
from ocula.ggplot.csv_files import reading
from ocula.ggplot.generated import plot_code
from ocula.ggplot.script import library
from ocula.ggplot.script.layers import SEED, Arguments, layer_code, lined_up
from ocula.ggplot.script.pictures import picture_code
from ocula.ggplot.script.scales import coordinate_calls, facet_call, scale_calls
from ocula.ggplot.script.steps import Context, verbs
from ocula.ggplot.script.theme import label_call, theme_calls
from ocula.ggplot.syntax import Code, call, chain, comment, given, literal, text
from ocula.state.figure import Figure, Panel
from ocula.state.figure.grammar import Aesthetic, Layer, Scale
from ocula.state.figure.steps import ESTIMATES, TESTS, Step

Source = tuple[str, str | None]
"""A file, and its sheet."""

DEVICES = {"png": "ragg::agg_png", "pdf": "cairo_pdf", "svg": "svglite::svglite"}
_UTF8 = 'if (!l10n_info()[["UTF-8"]]) invisible(Sys.setlocale("LC_CTYPE", "C.UTF-8"))'


@dataclass
class Script:
    stem: str
    """What the names of its files begin with."""
    plotting: Code = ""
    """Leaves the plot in `p`."""
    inputs: dict[str, Data] = field(default_factory=dict)
    """The tables that it reads, by their file names."""
    pictures: dict[str, bytes] = field(default_factory=dict)
    """The PNG files that it reads."""
    plotted: list[Code] = field(default_factory=list)
    """The name of each panel's table; a picture has none."""
    tests: list[Code] = field(default_factory=list)
    """The names of the tables of statistical tests."""
    saving: dict[str, Code] = field(default_factory=dict)
    """By suffix."""
    is_generated: bool = False
    """Whether a model wrote any of it."""

    @property
    def whole(self) -> Code:
        return "\n\n".join([self.plotting, _section("Files"), *self.saving.values()]) + "\n"


def compile_script(
    figure: Figure, workspace: Workspace, stem: str = "figure", plates: Sequence[Plate] = ()
) -> Script:
    """`plates` has one for each panel that is a picture."""
    script = Script(stem, is_generated=any(panel.program for panel in figure.panels))
    tables = _Tables(script, workspace)
    panels, unused = drawn_panels(figure), iter(plates)
    width = figure.page.millimetres[0] / min(figure.grid[0], len(panels))
    body: list[Code] = []
    for letter, panel in zip(ascii_lowercase, panels, strict=False):
        suffix = f"_{letter}" if len(panels) > 1 else ""
        title = f"Panel {letter.upper()}: " if suffix else ""
        if panel.picture:
            plate, file = next(unused), f"{stem}_picture{suffix}.png"
            script.pictures[file] = plate.png
            script.plotted.append("")
            body += [_section(f"{title}Picture"), picture_code(panel, figure, plate, file, suffix)]
            continue
        writer = _PanelWriter(panel, suffix, tables)
        plot = writer.plot(figure, width)
        body += [_section(f"{title}Data steps"), *writer.definitions]
        body += [_section(f"{title}Plot"), plot]
    if len(panels) > 1:
        body += [_section("Layout"), _layout(figure, panels)]
    functions = library.needed_by("\n".join(body))
    body = [
        *[_section("Data")] * bool(tables.definitions),
        *tables.definitions,
        *[_section("Functions")] * bool(functions),
        *functions,
        *body,
    ]
    script.plotting = "\n\n".join([*_preamble(script, figure, body), *body])
    script.saving = {suffix: _saving(figure, stem, suffix) for suffix in DEVICES}
    return script


def drawn_panels(figure: Figure) -> list[Panel]:
    return [panel for panel in figure.panels if panel.is_drawn]


def _section(title: str) -> Code:
    return f"# {title} ".ljust(79, "-")


def _preamble(script: Script, figure: Figure, body: list[Code]) -> list[Code]:
    tables = set(figure.sources) - {panel.source for panel in figure.panels if panel.picture}
    read = [*(s for scene in figure.pictures for s in scene.sources), *figure.sources]
    names = (Path(s).name for s in read if s in tables or s not in figure.sources)
    sources = ", ".join(dict.fromkeys(names))
    code = "\n".join(body)
    packages = ["dplyr", "ggplot2", *["patchwork"] * (len(script.plotted) > 1)]
    header = [
        comment(f"A figure of {sources}, written by Ocula for ggplot2 4."),
        comment(f"Run it from its own folder: Rscript {script.stem}.R"),
    ]
    settings = [f"set.seed({SEED})", _UTF8, *['Sys.setenv(TZ = "UTC")'] * ("POSIXct" in code)]
    attached = (f"library({name})" for name in packages)
    libraries = "\n".join(attached).replace("(dplyr)", "(dplyr, warn.conflicts = FALSE)")
    return ["\n".join(header), libraries, "\n".join(settings)]


def _saving(figure: Figure, stem: str, suffix: str) -> Code:
    page = figure.page
    size = f"width = {literal(round(page.width, 2))}, height = {literal(round(page.height, 2))}"
    return (
        f"ggsave(\n  {text(f'{stem}.{suffix}')}, p, device = {DEVICES[suffix]},"
        f" bg = {text(figure.background)},\n"
        f"  {size}, units = {text(page.unit)}, dpi = {page.dpi}"
        f"{', limitsize = FALSE' * (max(page.millimetres) > 1200)}\n)"
    )


def _has_named_rows(panel: Panel) -> bool:
    upright = panel.scales.get("x" if panel.coordinates.kind == "flip" else "y", Scale())
    return upright.kind == "discrete" and panel.coordinates.kind != "equal"


def _layout(figure: Figure, panels: list[Panel]) -> Code:
    layout, count = figure.layout, len(panels)
    # Unless it is freed, a plot with long names beside it narrows those that line up with it.
    plots = (
        f"free(p_{letter})" if panel.picture or _has_named_rows(panel) else f"p_{letter}"
        for letter, panel in zip(ascii_lowercase, panels, strict=False)
    )
    guides = '"collect"' if layout.shared_legend else None
    paper = call("element_rect", fill=text(figure.background), colour="NA")
    look = call("theme", plot__title='element_text(face = "bold")', plot__background=paper)
    arranged = call(
        "wrap_plots",
        *plots,
        ncol=str(min(count, figure.grid[0])),
        widths="1",
        heights="1",
        guides=guides,
    )
    letters = text("a" if layout.lowercase else "A")
    named = call("plot_annotation", title=given(layout.title), tag_levels=letters, theme=look)
    tags = call(
        "theme",
        plot__tag='element_text(face = "bold", size = rel(1.4))',
        plot__tag__location='"plot"' if all(p.title or p.picture for p in panels) else None,
        plot__title='element_text(margin = margin(0.5, 0, 2, 5, "mm"))',
    )
    return f"p <- {chain(chain(arranged, [named], '+'), [tags], '&')}"


class _Tables:
    """The files that a script reads, each once."""

    def __init__(self, script: Script, workspace: Workspace) -> None:
        self.script, self.workspace = script, workspace
        self.definitions: list[Code] = []
        self._names: dict[Source, Code] = {}

    def name(self, source: str, sheet: str | None) -> Code:
        if (source, sheet) not in self._names:
            number = f"_{len(self._names) + 1}" if self._names else ""
            self._names[source, sheet] = variable = f"input{number}"
            file = f"{self.script.stem}_data{number}.csv"
            self.script.inputs[file] = data = data_after(self.workspace, source, sheet)
            origin = comment(
                Path(source).name + (f", sheet {sheet}" if sheet else "") + ", as it was read"
            )
            self.definitions.append(f"{origin}\n{variable} <- {reading(file, data)}")
        return self._names[source, sheet]


class _PanelWriter:
    """Gives a name to each table that a layer shows, and builds each on the last that it can."""

    def __init__(self, panel: Panel, suffix: str, tables: _Tables) -> None:
        self.panel, self.suffix, self.tables = panel, suffix, tables
        self.definitions: list[Code] = []
        self._names: dict[tuple[str, ...], Code] = {(): tables.name(panel.source, panel.sheet)}
        for count in sorted({layer.after for layer in panel.layers if layer.after is not None}):
            self._table("rows", panel.steps[:count])
        self.plotted = self._table("plotted", panel.steps, always=True)
        tables.script.plotted.append(self.plotted)

    def plot(self, figure: Figure, width: float) -> Code:
        panel = self.panel
        if panel.program:
            return plot_code(panel, self.plotted, self.suffix, figure.background)
        parts = [self._layer(layer, figure.page.dpi) for layer in panel.layers]
        parts += scale_calls(panel, self._extent)
        parts += [facet_call(panel.facets, panel)] if panel.facets else []
        parts += coordinate_calls(panel)
        parts += [label_call(panel, width - 8 * bool(self.suffix))]
        parts += theme_calls(panel, figure.background)
        return f"p{self.suffix} <- {chain(f'ggplot({self.plotted})', parts, '+')}"

    def _layer(self, layer: Layer, dpi: int) -> Code:
        table, repairs, more = self._own_table(layer), self.panel.repairs, Arguments()
        if repairs.label_columns and "repel" in layer.geom and (extent := self._extent("x")):
            scale = self.panel.scales["x"]
            low = extent[0] if scale.low is None else scale.low
            high = extent[1] if scale.high is None else scale.high
            more = lined_up(table or self.plotted, layer.mapping["x"], low, high)
        if "repel" in layer.geom and self.panel.theme.font:
            # Unlike ggplot2's own text, ggrepel's does not take the theme's font.
            more["family"] = literal(self.panel.theme.font)
        return layer_code(layer, table, dpi, repairs.label_scale, **more)

    def _own_table(self, layer: Layer) -> Code | None:
        steps = (*self.panel.steps[: layer.after], *layer.steps)
        for place, step in enumerate(steps, 1):
            if isinstance(step, TESTS):
                tests = self._table("tests", steps[:place])
                self.tables.script.tests += [tests] * (tests not in self.tables.script.tests)
        table = self._table(f"{layer.part}_data", steps)
        return None if table == self.plotted else table

    def _table(self, wanted: str, steps: Sequence[Step], always: bool = False) -> Code:
        key = tuple(step.model_dump_json() for step in steps)
        if key in self._names and not (always and not key):
            return self._names[key]
        done = max(count for count in range(len(key) + 1) if key[:count] in self._names)
        taken = sum(
            bool(re.fullmatch(rf"{wanted}(_\d+)?{self.suffix}", n)) for n in self._names.values()
        )
        variable = wanted + (f"_{taken + 1}" if taken else "") + self.suffix
        calls = [
            verb
            for place in range(done, len(steps))
            for verb in verbs(steps[place], self._context(steps[:place]))
        ]
        self.definitions.append(f"{variable} <- {chain(self._names[key[:done]], calls)}")
        self._names[key] = variable
        return variable

    def _context(self, earlier: Sequence[Step]) -> Context:
        return Context(earlier, lambda: self._data(earlier), self.tables.name)

    def _data(self, steps: Sequence[Step]) -> Data:
        return data_after(self.tables.workspace, self.panel.source, self.panel.sheet, steps)

    def _extent(self, aesthetic: Aesthetic) -> tuple[float, float] | None:
        if any(isinstance(step, ESTIMATES) for step in self.panel.steps):
            return None
        data = self._data(self.panel.steps)
        for layer in self.panel.layers:
            if (column := layer.mapping.get(aesthetic, "")) in data and data.is_number(column):
                return float(data[column].min()), float(data[column].max())
        return None
