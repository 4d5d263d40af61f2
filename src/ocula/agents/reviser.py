"""A module of the library, tested again and, where a model may be used, repaired."""

from contextlib import suppress
from functools import cached_property

from ocula.actions.generated import AddModule, module_layer
from ocula.agents.coding import Attempt
from ocula.agents.job import Job
from ocula.agents.plans import Plan
from ocula.agents.trials import Demands, Trial
from ocula.agents.vtk_coder import VtkCoder
from ocula.engine.draft import Draft
from ocula.errors import OculaError
from ocula.knowledge.library import Version
from ocula.render.modules.screening import screen
from ocula.state.program import Program

_CONTROL = """import vtk

def update_vtk_scene(renderer):
    ball = vtk.vtkSphereSource(center=data.GetCenter(), radius=data.GetLength() / 3)
    mapper = vtk.vtkPolyDataMapper()
    mapper.SetInputConnection(ball.GetOutputPort())
    renderer.AddActor(actor := vtk.vtkActor(mapper=mapper))
    actor.GetProperty().SetColor(1, 0, 0)
"""


class Reviser(VtkCoder):
    is_repaired = False

    def __init__(self, version: Version, trial: Trial, job: Job) -> None:
        super().__init__(Plan(plan="code"), job.draft(), job)
        self.version, self.trial, self._name = version, trial, version.name
        with suppress(OculaError):
            screen(version.code)
            self.old = Program(code=version.code, parameters=version.parameters)

    @cached_property
    def demands(self) -> Demands:
        return self.trial.demands

    def tested(self) -> Attempt:
        """Raises `OculaError` if a module that is known to work fails here too."""
        code = self.version.code
        attempt = self.tried(self._adding(code, self.version.parameters, ""), code, look=False)
        if attempt.findings.faults:
            control = self.job.draft()
            control.apply(AddModule(code=_CONTROL))
            self.job.draw(control.state)
        return attempt

    def passed(self, draft: Draft) -> None:
        program = module_layer(draft.state, None).program
        self.job.library.keep_repair(self.version, program)
        self.is_repaired = True

    @cached_property
    def _field(self) -> None:
        """The trial's scene has chosen it."""
