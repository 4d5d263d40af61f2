"""A plot beyond the grammar, as R code."""

import json
from collections.abc import Iterator

from pydantic import TypeAdapter

from ocula.actions.figure import PlotScript
from ocula.agents import requirements
from ocula.agents.coding import Coder
from ocula.agents.job import Job, prompt
from ocula.agents.patches import stated
from ocula.agents.plans import Plan
from ocula.agents.words import clipped
from ocula.analysis.tables import data_after
from ocula.engine.draft import Draft
from ocula.errors import Refusal
from ocula.ggplot.generated import installed_packages
from ocula.runtime.r.installation import PACKAGES
from ocula.state.program import Parameters

_OF_USE = ("grid", "MASS", "mgcv", "hexbin", "purrr", "tibble", "RColorBrewer", "viridisLite")
_PLUMBING = ("ragg", "svglite", "systemfonts", "jsonlite", "readr")
_NOT_DRAWN = ("blank", "hline", "vline", "abline")


class RCoder(Coder):
    language = "r"
    keeps_faulty = True

    def __init__(self, plan: Plan, base: Draft, job: Job) -> None:
        super().__init__(plan, base, job, base.state.program if plan.plan == "edit" else None)
        self._values: Parameters = self.old.parameters if self.old else {}
        self._steps, self._plot = self.old.plan if self.old and self.old.plan[1:] else ("", "")

    def instructions(self) -> str:
        useful = (n for n in installed_packages() if n in (*PACKAGES, *_OF_USE) or n[:2] == "gg")
        names = ", ".join(sorted(set(useful) - set(_PLUMBING), key=str.lower))
        return prompt("r").replace("{packages}", names)

    def facts(self) -> str:
        width, height = (round(side) for side in self.base.state.page.millimetres)
        values = f" `params` is {json.dumps(self._values)}." * bool(self._values)
        return f"{super().facts()}\nThe page is {width} × {height} mm.{values}"

    def action(self, code: str, reply: str) -> PlotScript:
        """A later reply need repeat only what it changes."""
        self._steps = clipped(stated(reply, "DATA"), 400).rstrip(".") or self._steps
        self._plot = clipped(stated(reply, "PLOT"), 400).rstrip(".") or self._plot
        if self.old and self._plot in self.old.plan:
            self._plot += f"; then: {clipped(self.task, 200).rstrip('.')}"
        if declared := stated(reply, "PARAMS").strip("`"):
            try:
                self._values = TypeAdapter(Parameters).validate_json(declared)
            except ValueError:
                raise Refusal("PARAMS must be one line of JSON with plain values.") from None
        plan = (self._steps or "as the code has it", self._plot or clipped(self.task, 400))
        return PlotScript(code=code, values=self._values, plan=plan)

    def unmet(self, draft: Draft) -> list[str]:
        figure, job = draft.state, self.job
        columns = list(
            data_after(job.workspace, figure.source, figure.sheet, figure.intent.steps).types
        )
        words = self.task if self.plan.steps else job.request
        used = figure.program.code + json.dumps(figure.program.parameters, ensure_ascii=False)
        named = [name for name in requirements.named_in(words, columns) if name in words]
        # A column may share its name with a plain word: "time", "count", "group".
        unused = [name for name in named if name not in used and not name.islower()]
        unused += [
            name for name in named if name not in used and name.islower() and not name.isalpha()
        ]
        problems = [f"The request names {name}, which the code does not use." for name in unused]
        return [*problems * (self.old is None), *self._wrong_axes(draft, columns)]

    def _wrong_axes(self, draft: Draft, columns: list[str]) -> Iterator[str]:
        """From the plot that R built. A column that the code derives could be anything."""
        needs = requirements.of_plot(self.job.request, self.plan.needs, columns)
        drawing = self.job.draw(draft.state)
        assert drawing
        shown: dict[str, set[str]] = {"x": set(), "y": set()}
        for layer in drawing.resolved["layers"]:
            for axis, names in layer["columns"].items() if layer["geom"] not in _NOT_DRAWN else ():
                shown[{"x": "y", "y": "x"}[axis] if layer["is_flipped"] else axis].update(names)
        for axis, other, wanted in (("x", "y", needs.x), ("y", "x", needs.y)):
            if wanted in columns and wanted not in shown[axis]:
                if wanted in shown[other]:
                    yield f"{wanted} belongs on the {axis} axis, but it is on the {other} axis."
                elif instead := shown[axis].intersection(columns):
                    yield f"{wanted} belongs on the {axis} axis, but {min(instead)} is there."
