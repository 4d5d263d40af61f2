"""A figure: one plot, or several lettered panels."""

from typing import Self

from pydantic import Field

from ocula.state.base import Document, Page, State
from ocula.state.figure.grammar import (
    Aesthetic,
    Coordinates,
    Facets,
    Layer,
    Repairs,
    Scale,
    Tally,
    Theme,
)
from ocula.state.figure.intent import Intent
from ocula.state.figure.steps import Join, Step
from ocula.state.program import Program
from ocula.state.scene import Scene

DEFAULT_PAGE = Page(width=140, height=105, unit="mm", dpi=300)
MAX_PANELS = 12


class Defaults(Document):
    """What was chosen for the user. A title or page that differs from these is the user's own."""

    title: str | None = None
    millimetres: tuple[float, float] = DEFAULT_PAGE.millimetres
    """The size that suits this panel."""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    absent: tuple[str, ...] = ()
    """A sentence for each thing that was asked for and that this kind of plot cannot show."""


class Panel(Document):
    """One plot. `intent` is what was asked for; the grammar beside it is what gets drawn."""

    source: str
    sheet: str | None = None
    title: str | None = None
    subtitle: str | None = None
    caption: str | None = None
    tally: Tally | None = None
    steps: tuple[Step, ...] = ()
    layers: tuple[Layer, ...] = ()
    scales: dict[Aesthetic, Scale] = Field(default_factory=dict)
    facets: Facets | None = None
    coordinates: Coordinates = Coordinates()
    theme: Theme = Theme()
    intent: Intent = Intent()
    defaults: Defaults = Defaults()
    repairs: Repairs = Repairs()
    program: Program | None = None
    """A model's R code, which draws the table after `intent.steps` in place of any recipe."""
    picture: Scene | None = None
    """A scene that is drawn in place of a plot; the table then only lists its layers."""

    @property
    def is_drawn(self) -> bool:
        return bool(self.layers or self.program or self.picture)


class Layout(Document):
    others: tuple[Panel, ...] = Field(default=(), max_length=MAX_PANELS - 1)
    place: int = Field(default=0, ge=0)
    """Where the current panel stands among the others."""
    columns: int | None = Field(default=None, gt=0)
    title: str | None = None
    lowercase: bool = False
    shared_legend: bool = False
    page: Page = DEFAULT_PAGE
    """The page that was last chosen for the user."""


class Figure(State, Panel):
    """The fields of `Panel`, the title among them, describe the current panel."""

    page: Page = DEFAULT_PAGE
    layout: Layout = Layout()
    origin: Scene | None = None
    """Where the table is a result: the scene that it came from, and that the study goes back to."""

    @property
    def is_drawn(self) -> bool:
        return bool(self.layers or self.program or self.picture)

    @property
    def pictures(self) -> tuple[Scene, ...]:
        return tuple(panel.picture for panel in self.panels if panel.picture)

    @property
    def panels(self) -> tuple[Panel, ...]:
        current = Panel(**{name: getattr(self, name) for name in Panel.model_fields})
        others, place = self.layout.others, self.layout.place
        return (*others[:place], current, *others[place:])

    def with_panels(self, panels: tuple[Panel, ...], current: int) -> Self:
        others = (*panels[:current], *panels[current + 1 :])
        return self.but(
            **dict(panels[current]), layout=self.layout.but(others=others, place=current)
        )

    @property
    def grid(self) -> tuple[int, int]:
        """Columns and rows of panels."""
        count = len(self.layout.others) + 1
        columns = min(count, self.layout.columns or (2 if count <= 4 else 3))
        return columns, -(-count // columns)

    @property
    def sources(self) -> tuple[str, ...]:
        """Every table that the figure reads."""
        panels = self.panels
        joined = [s.source for panel in panels for s in panel.intent.steps if isinstance(s, Join)]
        return tuple(dict.fromkeys([*(panel.source for panel in panels), *joined]))
