"""A plot that a model's R code draws."""

from pydantic import Field

from ocula.actions.figure.edit import Edit, FigureAction
from ocula.actions.generated import in_words
from ocula.ggplot.generated import screen
from ocula.state.figure import Panel
from ocula.state.figure.intent import Intent
from ocula.state.program import LONGEST_CODE, Parameters, Program


class PlotScript(FigureAction):
    """Draws the current panel with R code, which runs in the sandbox."""

    examples = ("ROC curve of age for the response (with a model)",)

    code: str = Field(min_length=1, max_length=LONGEST_CODE)
    """It finds the table in `data` and the values in `params`, and leaves a ggplot in `p`."""
    values: Parameters = Field(default_factory=dict)
    plan: tuple[str, ...] = Field(default=(), max_length=2)
    """Its data steps and its plot, in words."""

    def change(self, edit: Edit) -> str:
        screen(self.code)
        figure, is_edit = edit.figure, edit.figure.program is not None
        program = Program(code=self.code, parameters=self.values, plan=self.plan)
        if not is_edit:
            own_title = None if figure.title == figure.defaults.title else figure.title
            intent = Intent(steps=edit.intent.steps, theme=edit.intent.theme)
            panel = Panel(source=figure.source, sheet=figure.sheet, title=own_title, intent=intent)
            figure = figure.but(**dict(panel))
        edit.figure = figure.but(program=program)
        settings = f", with {in_words(self.values)}" * bool(self.values)
        return f"{'Rewrote' if is_edit else 'Drew'} the plot in generated R code{settings}."
