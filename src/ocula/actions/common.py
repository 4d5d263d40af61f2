"""Actions on a scene and a figure alike."""

from typing import Any, Literal

from pydantic import Field

from ocula.actions.base import Action, Outcome
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.base import MM_PER_INCH, Color, Page, State
from ocula.state.colors import color_name
from ocula.wording import number

__all__ = ["MakePanel", "Redo", "SetBackground", "SetSize", "SetTitle", "SwitchTo", "Undo"]

PIXELS = (32, 8192)
PRINT_DPI = 300
_MM_PER = {"mm": 1.0, "cm": 10.0, "in": MM_PER_INCH}
_LARGEST_IN_INCHES = 30


class SetTitle(Action):
    """Put a title above the picture, or take it away with an empty text."""

    examples = ('title it "Run 7"',)

    text: str = Field(default="", max_length=500)

    def apply(self, state: State, workspace: Workspace) -> Outcome:
        says = f'Set the title to "{self.text}".' if self.text else "Removed the title."
        return Outcome(state.but(title=self.text), says)


class SetBackground(Action):
    """Colour the background."""

    examples = ("black background",)

    color: Color

    def apply(self, state: State, workspace: Workspace) -> Outcome:
        says = f"Made the background {color_name(self.color)}."
        return Outcome(state.but(background=self.color), says)


class SetSize(Action):
    """Set the saved picture's size and resolution. One side alone keeps the proportions."""

    examples = ("1920x1080", "89 mm wide at 600 dpi")

    width: float | None = Field(default=None, gt=0)
    height: float | None = Field(default=None, gt=0)
    unit: Literal["px", "mm", "cm", "in"] | None = None
    """Without one, small numbers are inches and others pixels."""
    dpi: int | None = Field(default=None, gt=0, le=4800)

    def apply(self, state: State, workspace: Workspace) -> Outcome:
        page = self._page(state.page)
        pixels = page.pixels
        if min(pixels) < PIXELS[0] or max(pixels) > PIXELS[1]:
            raise Refusal(
                f"That would be {pixels[0]} × {pixels[1]} pixels; "
                f"each side can have from {PIXELS[0]} to {PIXELS[1]}."
            )
        width, height = (number(round(side, 1)) for side in page.millimetres)
        on_paper = f" ({width} × {height} mm at {page.dpi} dpi)"
        says = f"The picture is {pixels[0]} × {pixels[1]} pixels"
        return Outcome(state.but(page=page), says + on_paper * (page.dpi != 96) + ".")

    def _page(self, old: Page) -> Page:
        if not (self.width or self.height):
            # More dots to the inch on the same paper: a sharper picture, not a smaller one.
            width, height = old.millimetres
            return Page(width=width, height=height, unit="mm", dpi=self.dpi or old.dpi)
        longest = max(self.width or 0, self.height or 0)
        unit = self.unit or ("in" if longest <= _LARGEST_IN_INCHES else "px")
        width = self.width or longest * old.width / old.height
        height = self.height or longest * old.height / old.width
        if unit == "px":
            return Page(
                width=round(width), height=round(height), unit="px", dpi=self.dpi or old.dpi
            )
        dpi = self.dpi or (old.dpi if old.unit == "mm" else PRINT_DPI)
        return Page(width=width * _MM_PER[unit], height=height * _MM_PER[unit], unit="mm", dpi=dpi)


class SwitchTo(Action):
    """Start a figure of the latest result table, or go back to the scene or the last figure."""

    examples = ("plot that table", "back to the volume")

    to: Literal["table", "scene", "figure"]

    @classmethod
    def is_offered(cls, state: State, workspace: Workspace, /) -> bool:
        return workspace.result is not None


class MakePanel(Action):
    """Make the present picture or plot, or another study's, a lettered panel of the figure."""

    examples = ("make this panel A", "add study 7f3a9c as panel B")

    letter: str | None = Field(default=None, pattern="^[A-La-l]$")
    """By default the next. A panel that has the letter moves on, unless it is to be replaced."""
    replace: bool = False
    new_figure: bool = False
    study: str | None = None
    content: dict[str, Any] | None = None
    """A scene or a figure, as in the JSON of a study's history; it is filled in from `study`."""

    @classmethod
    def is_offered(cls, state: State, workspace: Workspace, /) -> bool:
        return state.is_drawn and workspace.result is not None

    def settled(self, state: State, workspace: Workspace, /) -> "MakePanel":
        if self.study is None or self.content is not None:
            return self
        from ocula.store.journal import Journal

        journal = Journal(workspace.settings.home)
        record = journal.study(self.study)
        states = [record.start, *(turn.state for turn in journal.turns(record.id))]
        return MakePanel(**self.parameters | {"study": record.id, "content": states[-1]})


class Travel(Action):
    """A move through the study's turns. The engine carries it out, since it holds them."""

    steps: int = Field(default=1, gt=0)


class Undo(Travel):
    """Take back the last turn that changed anything."""

    examples = ("undo",)


class Redo(Travel):
    """Bring back what was undone."""

    examples = ("redo",)
