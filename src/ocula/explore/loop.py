"""Observe, plan, act, evaluate: until the objective is met, or something runs out."""

import time
from dataclasses import dataclass
from math import inf
from typing import Any, Literal

from ocula import render
from ocula.analysis.needs import Need
from ocula.analysis.views import View
from ocula.engine.draft import Draft
from ocula.engine.reads import is_read, pruned
from ocula.errors import OculaError
from ocula.explore import moves
from ocula.explore.builtin import BuiltIn
from ocula.explore.looks import ReadFailed
from ocula.explore.notebook import Entry, Notebook
from ocula.explore.observation import Choice, Observation, Policy, information
from ocula.progress import progress
from ocula.state.base import Page
from ocula.state.scene import Scene

Stop = Literal["objective met", "nothing new", "steps", "budget", "read failed", "user"]

_THUMBNAIL = Page(width=560, height=420, unit="px", dpi=96)
_MOST_FAILURES = 2


@dataclass
class Exploration:
    draft: Draft
    notebook: Notebook
    policy: Policy

    def run(self) -> Stop:
        try:
            with progress("Exploring", self.notebook.most_steps) as advance:
                while not (stop := self._step()):
                    advance(1)
        except KeyboardInterrupt:
            if (entries := self.notebook.entries) and not entries[-1].result:
                entries[-1].result = "It was stopped midway."
                self._tell_of(entries[-1])
            return "user"
        return stop

    def observe(self) -> Observation:
        scene, transfer = self.draft.state, inf
        if scene.data:
            transfer = View(scene, self.draft.workspace).limit([Need(scene.data.stored)]).transfer
        return Observation(scene, self.notebook, moves.offered(self.draft, self.notebook), transfer)

    def _step(self) -> Stop | None:
        notebook, observation = self.notebook, self.observe()
        last = notebook.entries[-_MOST_FAILURES:]
        is_stuck = not notebook.overviews and not observation.moves
        if last and last[-1].failure and (is_stuck or all(entry.failure for entry in last)):
            return "read failed" if isinstance(last[-1].failure, ReadFailed) else "budget"
        if not notebook.steps_left:
            return "steps" if BuiltIn().choose(observation) else self._ending()
        if (choice := self.policy.choose(observation)) is None:
            return self._ending()
        self._act(choice)
        return None

    def _ending(self) -> Stop:
        """Why no move is worth making. Whether the objective was met is for the conclusion."""
        notebook = self.notebook
        if any(isinstance(entry.failure, ReadFailed) for entry in notebook.entries):
            return "read failed"
        if (read := notebook.overview.block.read) and read.part:
            return "budget"
        return "nothing new"

    def _act(self, choice: Choice) -> None:
        notebook, trial, started = self.notebook, self.draft.copy(), time.perf_counter()
        first, known = len(trial.steps), list(notebook.found)
        notebook.entries.append(entry := Entry(notebook.step + 1, choice.move.title, choice.why))
        notebook.made.add(choice.move.key)
        try:
            with trial.reading_last():
                entry.result = choice.move.make(trial, notebook)
        except OculaError as error:
            entry.result, entry.failure = str(error), error
            refused = [step for step in trial.steps[first:] if not step.outcome]
            self.draft.steps += refused
        else:
            self.draft.adopt(trial)
            entry.picture = picture_of(self.draft.state, self.draft)
            entry.information = information(entry.picture) if entry.picture else None
        steps = trial.steps[first:]
        entry.actions = [step.to_json() for step in steps]
        reads = (step.action.parameters for step in steps if is_read(step.action))
        entry.moved = sum(read.get("moved") or 0 for read in reads)
        entry.seconds = round(time.perf_counter() - started, 2)
        self._tell_of(entry)
        for found in (one for one in notebook.found if one not in known):
            finding, number = found.finding, notebook.found.index(found) + 1
            self._tell(event="finding", number=number, text=finding.text, position=finding.position)

    def _tell_of(self, entry: Entry) -> None:
        self._tell(
            event="step", number=entry.number, title=entry.move, why=entry.why, result=entry.result,
            actions=entry.actions, bytes=entry.moved, seconds=entry.seconds, png=entry.picture,
        )  # fmt: skip

    def _tell(self, **event: Any) -> None:
        if onlooker := self.draft.workspace.onlooker:
            onlooker(event)


def picture_of(scene: Scene, draft: Draft) -> bytes | None:
    if not scene.is_drawn:
        return None
    boxed = scene.annotations.but(outline=True)
    return render.draw(pruned(scene).but(page=_THUMBNAIL, annotations=boxed), draft.workspace).png
