"""Figures of several lettered panels. Every other action works on the current panel."""

from itertools import takewhile
from pathlib import Path
from string import ascii_uppercase

from pydantic import Field

from ocula.actions.figure.edit import Edit, FigureAction
from ocula.actions.figure.tables import find_sheet, find_table
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.figure import Figure, Panel
from ocula.state.figure.figure import MAX_PANELS
from ocula.state.figure.intent import Intent
from ocula.state.figure.steps import Filter, Sort, Summarize, Top, Widen
from ocula.wording import listing


def _place(edit: Edit, letter: str) -> int:
    letters = list(ascii_uppercase[: len(edit.figure.panels)])
    if letter.upper() not in letters:
        raise Refusal(f"There is no panel {letter}; the figure has {listing(letters)}.")
    return letters.index(letter.upper())


class AddPanel(FigureAction):
    """Starts the next lettered panel, of the same table (with all its rows) or of another."""

    words = ("panel", "add a panel", "next to it", "beside it", "second panel")
    examples = ("add a panel B with a histogram of age",)

    table: str | None = None
    sheet: str | None = None

    @classmethod
    def is_offered(cls, figure: Figure, workspace: Workspace, /) -> bool:
        return figure.is_drawn

    def change(self, edit: Edit) -> str:
        figure = edit.figure
        plots = [one for one in figure.panels if not one.picture]
        if not (plots or self.table):
            raise Refusal("There is no table to plot yet; name one, or measure something first.")
        last = plots[-1] if figure.picture and plots else figure
        source, intent = find_table(edit, self.table) if self.table else last.source, last.intent
        sheet = find_sheet(edit, source, self.sheet) if self.sheet else None
        panel = Panel(
            source=source, sheet=sheet, intent=Intent(theme=intent.theme.but(legend=None))
        )
        if not self.table and not self.sheet:
            whole = takewhile(lambda step: not isinstance(step, Summarize | Widen), intent.steps)
            steps = tuple(step for step in whole if not isinstance(step, Filter | Top | Sort))
            panel = panel.but(sheet=last.sheet, intent=panel.intent.but(steps=steps))
            if not figure.is_drawn:
                return f"This is panel {ascii_uppercase[figure.layout.place]}."
        panels = (*(one for one in figure.panels if one.is_drawn), panel)
        if len(panels) > MAX_PANELS:
            raise Refusal(f"A figure holds at most {MAX_PANELS} panels.")
        edit.figure = figure.with_panels(panels, len(panels) - 1)
        is_mixed = len({one.source for one in panels if not one.picture}) > 1
        of = f", of {Path(source).name}" * is_mixed
        return f"Started panel {ascii_uppercase[len(panels) - 1]}{of}."


class SelectPanel(FigureAction):
    """Makes a panel the one that later requests change. The next free letter starts a new one."""

    words = ("panel", "in panel")
    examples = ("in panel A, remove the legend",)

    letter: str = Field(pattern="^[A-Za-z]$")

    @classmethod
    def is_offered(cls, figure: Figure, workspace: Workspace, /) -> bool:
        return bool(figure.layout.others)

    def change(self, edit: Edit) -> str:
        panels = edit.figure.panels
        if ascii_uppercase.index(self.letter.upper()) == len(panels) and edit.figure.is_drawn:
            return AddPanel().change(edit)
        edit.figure = edit.figure.with_panels(panels, _place(edit, self.letter))
        return f"Turned to panel {self.letter.upper()}."


class RemovePanel(FigureAction):
    """Removes a panel, by default the current one; the rest are lettered anew."""

    words = ("remove panel", "delete panel")
    examples = ("remove panel B",)

    letter: str | None = Field(default=None, pattern="^[A-Za-z]$")

    @classmethod
    def is_offered(cls, figure: Figure, workspace: Workspace, /) -> bool:
        return bool(figure.layout.others)

    def change(self, edit: Edit) -> str:
        panels, current = list(edit.figure.panels), edit.figure.layout.place
        place = _place(edit, self.letter) if self.letter else current
        if len(panels) == 1:
            raise Refusal("That is the only panel.")
        del panels[place]
        edit.figure = edit.figure.with_panels(tuple(panels), max(0, current - (place <= current)))
        return f"Removed panel {ascii_uppercase[place]}."


class ArrangePanels(FigureAction):
    """How the panels are laid out and lettered, and a title over them all."""

    words = ("side by side", "stacked", "layout", "in one row", "shared legend")
    examples = ("put the panels in one column", "share the legend")

    columns: int | None = Field(default=None, gt=0)
    rows: int | None = Field(default=None, gt=0)
    title: str | None = Field(default=None, max_length=500)
    lowercase: bool | None = None
    shared_legend: bool | None = None

    @classmethod
    def is_offered(cls, figure: Figure, workspace: Workspace, /) -> bool:
        return figure.is_drawn

    def change(self, edit: Edit) -> str:
        figure, changes = edit.figure, self.given("columns", "title", "lowercase", "shared_legend")
        if self.rows and not self.columns:
            changes["columns"] = (
                MAX_PANELS if self.rows == 1 else -(-len(figure.panels) // self.rows)
            )
        edit.figure = figure.but(layout=figure.layout.but(**changes))
        columns, rows = edit.figure.grid
        return f"Arranged the panels {columns} across and {rows} down."
