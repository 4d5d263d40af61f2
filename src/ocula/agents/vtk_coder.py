"""A layer that no action can draw: from the library if it is there, and else newly written."""

from collections.abc import Iterator
from functools import cached_property

from pydantic import ValidationError

from ocula.actions.generated import AddModule, in_words, module_layer
from ocula.agents import requirements
from ocula.agents.coding import Coder
from ocula.agents.job import Job, prompt
from ocula.agents.patches import stated
from ocula.agents.plans import Plan
from ocula.agents.trials import Demands, Trial
from ocula.agents.words import clipped
from ocula.engine.draft import Draft
from ocula.knowledge.library import Version
from ocula.render.modules.screening import screen
from ocula.state.program import Parameters
from ocula.state.scene import Scene


class VtkCoder(Coder):
    language = "python"
    keeps_faulty = False

    def __init__(self, plan: Plan, base: Draft, job: Job) -> None:
        self.layer = module_layer(base.state, None) if plan.plan == "edit" else None
        super().__init__(plan, base, job, self.layer.program if self.layer else None)
        self._name = ""

    def instructions(self) -> str:
        return prompt("vtk")

    def facts(self) -> str:
        from ocula.render.datasets import dataset_of

        scene, own = self.base.state, self.layer.data if self.layer else self.base.state.chosen
        data = own.but(field=self._field, component=None) if self._field else own
        block = self.job.workspace.load(scene, data)
        kind = "UnstructuredGrid" if data.box else type(dataset_of(block)).__name__
        given = f"`data` is a vtk{kind}, and `field` is {block.name!r} ({block.field.dtype})."
        tested = self.demands.needs.model_dump(exclude_defaults=True)
        given += f"\nWhat it makes is tested for: {in_words(tested)}." if tested else ""
        return f"{super().facts()}\n{given}"

    def action(self, code: str, reply: str) -> AddModule:
        self._name = clipped(stated(reply, "NAME").strip("`\"'."), 60) or self._name
        # What the user has set stays, unless the edit is to that very value.
        before = screen(self.old.code) if self.old else {}
        kept = {name for name, value in screen(code).items() if before.get(name) == value}
        values = {n: v for n, v in self.old.parameters.items() if n in kept} if self.old else {}
        return self._adding(code, values, self._name)

    def unmet(self, draft: Draft) -> list[str]:
        from ocula.agents.module_checks import ModuleChecks

        checks = ModuleChecks(module_layer(draft.state, None), draft.state, self.job.workspace)
        return list(checks.unmet(self.demands.needs, self.demands.fields, self.demands.painted))

    @cached_property
    def demands(self) -> Demands:
        painted = requirements.painted_by(self._own_words, self.task, self._names)
        return Demands(
            needs=requirements.of_module(self._own_words, self.plan.needs),
            fields=self._named_fields,
            painted=painted if self._names[1:] else [],
        )

    def passed(self, draft: Draft) -> None:
        layer, job = module_layer(draft.state, None), self.job
        # Where actions did a part, the code alone does not answer the whole request.
        request = self.task if self.plan.steps or job.reference else job.request
        scene, source = draft.state, layer.data.source
        trial = Trial(
            requests=[request],
            demands=self.demands,
            scene=Scene(data=layer.data, corrections=scene.corrections, budget=scene.budget),
            fingerprint=job.workspace.source(scene, source).fingerprint(),
        )
        old = self.old.code if self.old else None
        if self.old and (before := job.library.having(old)) and before.trial:
            trial = trial.after(Trial(**before.trial), before.parameters, self.old.parameters)
        name, record = (
            layer.name or clipped(request, 60),
            trial.model_dump(mode="json", exclude_defaults=True),
        )
        kept = job.library.keep(name, request, layer.program, record, old)
        job.team.note("kept", version=kept)

    def from_library(self) -> Draft | None:
        """A candidate is used only once it has run on this data and met the requirements."""
        for version, values, is_certain in self._candidates():
            try:
                action = self._adding(version.code, values, version.name)
            except ValidationError:
                continue
            attempt = self.tried(action, version.code, look=not is_certain)
            problems = attempt.findings.all
            self.job.team.note("library", module=version.module, problems=problems)
            if attempt.draft and not problems:
                self.job.team.note("reused", version=version.id)
                attempt.draft.note(f"Took the module {version.module} from the library.")
                return attempt.draft
        return None

    def _candidates(self) -> Iterator[tuple[Version, Parameters, bool]]:
        for version in self.job.library.candidates(self.job.request):
            values = version.rebound(self.task)
            if version.module == self.plan.module:
                yield version, version.parameters | self.plan.values, False
            elif values is not None:
                yield version, values, True

    def _adding(self, code: str, values: Parameters, name: str) -> AddModule:
        given: dict[str, object] = {"values": values, "name": name, "field": self._field}
        given |= {"replaces": self.layer and self.layer.id}
        return AddModule.model_validate({"code": code} | {k: v for k, v in given.items() if v})

    @property
    def _own_words(self) -> str:
        """With typed steps beside the code, the request's demands may be theirs to meet."""
        adds = any(
            str(step.get("action")).startswith(("add_", "show_", "set_st"))
            for step in self.plan.steps
        )
        return self.task if adds else self.job.request

    @cached_property
    def _names(self) -> list[str]:
        scene = self.base.state
        return [f.name for f in self.job.workspace.describe(scene, scene.chosen.source).fields]

    @cached_property
    def _named_fields(self) -> list[str]:
        return requirements.named_in(self._own_words, self._names) if self._names[1:] else []

    @cached_property
    def _field(self) -> str | None:
        """What the module gets as `field`, where that is not the current one."""
        named, planned = self._named_fields, self.plan.needs.field
        if self.layer or not self._names[1:]:
            return None
        if planned in (named or self._names):
            return planned
        return named[0] if len(named) == 1 else None
