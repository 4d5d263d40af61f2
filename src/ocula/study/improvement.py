"""Work for idle time: testing the library of modules again, and filling in the feature index."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib import metadata
from typing import Literal

import xxhash
from filelock import FileLock, Timeout

from ocula.agents.briefing import withholding
from ocula.agents.coding import Attempt
from ocula.agents.job import Job
from ocula.agents.reviser import Reviser
from ocula.agents.trials import Trial
from ocula.agents.words import clipped
from ocula.analysis.workspace import Workspace
from ocula.engine.timeline import Timeline
from ocula.errors import OculaError
from ocula.knowledge.library import Library, Version
from ocula.models.endpoints import without_models
from ocula.models.team import Team
from ocula.runtime.confined import require_walls
from ocula.settings import ROLES, Settings
from ocula.store.journal import Journal
from ocula.study import media

_JUDGES = ("ocula", "vtk", "pyvista", "numpy")


@dataclass(frozen=True)
class Finding:
    kind: Literal["passed", "retired", "repaired", "restored", "left", "indexed"]
    text: str
    module: str | None = None


class Improvement:
    """Each finding is stored before it is yielded, so a run may stop anywhere and be run again.

    No model is called without `tokens`. It stops when `should_stop` says so, or when any study,
    in any process, has taken a turn.
    """

    def __init__(
        self, settings: Settings, tokens: int = 0, should_stop: Callable[[], bool] = bool
    ) -> None:
        self.team = Team(_limited(settings, tokens))
        if tokens and not any(map(self.team.endpoint, ROLES)):
            raise OculaError("Tokens need a model to be spent on: add --model NAME.")
        self.stopped = False
        self._settings, self._library = self.team.settings, Library(settings.home)
        self._should_stop, self._last_turn = should_stop, Journal(settings.home).last_turn()

    def run(self) -> Iterator[Finding]:
        from ocula.knowledge.features.index import densify

        try:
            self._settings.home.mkdir(parents=True, exist_ok=True)
            with FileLock(self._settings.home / "improve.lock", timeout=0):
                for history in self._library.modules().values():
                    for number, version in enumerate(history, start=1):
                        if self._must_stop():
                            return
                        title = f"version {number} of {version.module} ({version.name})"
                        yield from self._revalidated(version, title)
                for change in densify(self._settings, self.team, self._must_stop):
                    yield Finding("indexed", change)
        except Timeout:
            raise OculaError("Another `ocula improve` is at work.") from None

    def _must_stop(self) -> bool:
        has_turn = Journal(self._settings.home).last_turn() != self._last_turn
        self.stopped = self.stopped or has_turn or self._should_stop()
        return self.stopped

    def _revalidated(self, version: Version, title: str) -> Iterator[Finding]:
        found = partial(Finding, module=version.module)
        may_repair = self.team.endpoint("coding") is not None
        if version.trial is None:
            yield found("left", f"Left {title}: the data that it was written for is not on record.")
            return
        if version.is_past_repair:
            return
        try:
            trial = Trial.model_validate(version.trial)
            job = self._job(trial)
            fingerprint, _ = media.reading(trial.scene, job.workspace, trial.scene.chosen.source)
            mark = _mark(version, fingerprint)
            if mark == version.mark and not (version.failure and may_repair):
                return
            require_walls(self._settings)
            reviser = Reviser(version, trial, job)
            attempt = reviser.tested()
        except OculaError as error:
            yield found("left", f"Left {title} untested: {error}")
            return
        failure = clipped(" ".join(attempt.findings.faults), 400)
        if failure and fingerprint != trial.fingerprint:
            yield found("left", f"Left {title}: it fails, but its data has changed. {failure}")
            return
        self._library.judge(version, mark, failure)
        if not failure:
            kind: Literal["restored", "passed"] = "restored" if version.failure else "passed"
            yield found(kind, f"{kind.capitalize()}: {title} does all that was asked of it.")
            return
        if not version.failure:
            yield found("retired", f"Retired {title}: {failure}")
        if may_repair and not self._must_stop():
            yield self._repaired(reviser, attempt, title)

    def _repaired(self, reviser: Reviser, failed: Attempt, title: str) -> Finding:
        version, start = reviser.version, len(self.team.record)
        try:
            why = reviser.run(failed).apology.partition("\n")[0]
        except OculaError as error:
            why = str(error)
        if reviser.is_repaired:
            return Finding("repaired", f"Repaired {title}, as a new version.", version.module)
        attempts = sum(entry["step"] == "code" for entry in self.team.record[start:])
        if attempts == self._settings.attempts:
            self._library.give_up(version)
        why = clipped(why.replace("The turn", "It").replace("OCULA_TURN_TOKENS", "--tokens"), 400)
        return Finding("left", f"Could not repair {title}: {why}", version.module)

    def _job(self, trial: Trial) -> Job:
        workspace = Workspace(self._settings)
        self.team.withhold = withholding(trial.scene, workspace)
        draw = partial(media.draw, workspace=workspace)
        return Job(trial.request, Timeline((trial.scene,)), workspace, self.team, draw)


def _limited(settings: Settings, tokens: int) -> Settings:
    """The whole run is one turn, whose only cap is `tokens`."""
    if tokens:
        return settings.model_copy(update={"turn_tokens": tokens, "turn_seconds": float("inf")})
    return without_models(settings)


def _mark(version: Version, fingerprint: str) -> str:
    """All that a test's result turns on."""
    facts = version.code, version.parameters, fingerprint, [*map(metadata.version, _JUDGES)]
    return xxhash.xxh64_hexdigest(json.dumps(facts).encode())
