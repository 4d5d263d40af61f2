"""Reading what an action or a picture needs, and backing off where that is too slow."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ocula.actions.base import Action, Outcome
from ocula.analysis import budgets
from ocula.analysis.needs import Need, needs_of, supplying
from ocula.analysis.shares import Decision
from ocula.analysis.views import View
from ocula.analysis.workspace import Workspace
from ocula.errors import OculaError, Refusal
from ocula.sources.meter import Meter, TooSlow
from ocula.state.reads import Read
from ocula.state.scene import Scene
from ocula.wording import byte_size, number

if TYPE_CHECKING:
    from ocula.actions.scene.reads import ReadData

MOST_BACK_OFFS = 3
_LONG_READ = 4 * budgets.GLANCE_BYTES
"""A larger read is preceded by a coarse one."""


class Supply:
    """Of one scene. `preview` gives the picture to show from a coarse scene, if there is one."""

    def __init__(
        self, scene: Scene, workspace: Workspace, preview: Callable[[Scene], Any] = lambda s: s
    ) -> None:
        self._scene, self._workspace, self._preview = scene, workspace, preview
        self._view, self._holdings = View(scene, workspace), workspace.holdings
        self._is_silent = False
        """Whether the last read that was given up had brought nothing at all."""

    def provide(self, needs: Sequence[Need]) -> list["ReadData"]:
        """Read what the scene lacks, and give each decision as an action."""
        needs = self._view.on_grids(needs)
        still = [need for need in needs if not need.is_series]
        series = [need for need in needs if need.is_series]
        return [read for some in (still, series) if self._lacks(some) for read in self._read(some)]

    def _lacks(self, needs: list[Need]) -> bool:
        reads = supplying(needs, self._scene.reads).values()
        if all(reads):
            return not self._view.allows([*{*filter(None, reads)}])
        return not self._view.is_plain(needs)

    def _read(self, needs: list[Need]) -> list["ReadData"]:
        done: dict[Read, ReadData] = {}
        lapse: TooSlow | None = None
        paces = [self._holdings.paces[need.data.source] for need in needs]
        for pace in paces if self._scene.budget.waits else ():
            pace.forgive()
        for attempt in range(MOST_BACK_OFFS + 1):
            try:
                decisions = self._view.decide(needs)
                if not attempt and self._is_long(decisions):
                    done |= self._look_first(needs)
                    decisions = self._view.decide(needs)
                # What is held is touched first, so that making room for the rest spares it.
                for one in sorted(decisions, key=lambda one: not self._holdings.has(one.read)):
                    done[one.read] = done.get(one.read) or self.fetch(one)
            except TooSlow as error:
                lapse = error
                if attempt and self._is_silent:
                    break
            except Refusal:
                if lapse is None:
                    raise
                break
            else:
                chosen = [done.pop(one.read) for one in decisions]
                return _with_first_look(chosen, list(done.values()))
        for pace in paces:
            pace.forgive()
        assert lapse
        raise lapse

    def _is_long(self, decisions: list[Decision]) -> bool:
        fresh = [one for one in decisions if not (self._holdings.has(one.read) or one.read.steps)]
        sources = (self._workspace.source(self._scene, one.read.data.source) for one in fresh)
        is_of_use = self._workspace.watcher or any(source.is_remote for source in sources)
        return bool(is_of_use) and sum(one.plan.cost for one in fresh) > _LONG_READ

    def _look_first(self, needs: list[Need]) -> dict[Read, "ReadData"]:
        """A coarse read gives a picture at once, and shows how fast the source is."""
        done = {one.read: self.fetch(one) for one in self._view.glance(needs)}
        if watcher := self._workspace.watcher:
            # The finer data may allow what the coarse refuses.
            with suppress(OculaError):
                if coarse := self._preview(self._scene.but(reads=tuple(done))):
                    watcher(coarse)
        return done

    def fetch(self, decision: Decision) -> "ReadData":
        from ocula.actions.scene.reads import ReadData  # A figure's turn needs none of these.

        read, cost = decision.read, decision.plan.cost * len(decision.read.frames)
        planner = self._workspace.planner(self._scene, read.data)
        pace, started, meter = self._holdings.paces[read.data.source], time.monotonic(), Meter()
        is_limited = planner.source.is_remote and not self._scene.budget.waits
        try:
            for frame in read.frames:
                meter.deadline = time.monotonic() + budgets.PATIENCE if is_limited else None
                self._holdings.fetch(planner, frame, meter)
        except TooSlow:
            waited = number(round(time.monotonic() - started, 1))
            size, self._is_silent = decision.plan.cost, not meter.moved
            pace.back_off(size, f"a read of {byte_size(size)} was given up after {waited} s")
            raise
        except BaseException:
            meter.cancel.set()
            raise
        given = read.model_dump(exclude={"data", "part"}, exclude_defaults=True)
        return ReadData(
            **read.data.model_dump(exclude={"blocks"}, exclude_none=True), **given,
            estimate=cost, moved=meter.moved,
            seconds=round(time.monotonic() - started, 3),
            latency=pace.latency and round(pace.latency, 4), reason=decision.reason,
        )  # fmt: skip


def _with_first_look(reads: list["ReadData"], spent: list["ReadData"]) -> list["ReadData"]:
    """What was moved on the way to a decision counts as its own."""
    if not (reads and spent):
        return reads
    first, *others = reads
    totals = {
        name: round(sum(getattr(one, name) for one in (first, *spent)), 3)
        for name in ("moved", "seconds")
    }
    return [type(first)(**first.parameters | totals), *others]


def is_read(action: Action) -> bool:
    return action.action == "read_data"


def pruned(scene: Scene) -> Scene:
    """With only the reads that its layers are drawn from."""
    used = supplying(needs_of(scene.layers), scene.reads).values()
    reads = tuple(dict.fromkeys(filter(None, used)))
    return scene if reads == scene.reads else scene.but(reads=reads)


def qualified(
    outcome: Outcome, needs: Sequence[Need], scene: Scene, workspace: Workspace
) -> Outcome:
    """An answer from less than all the data says so."""
    for need, read in supplying(needs, scene.reads).items():
        if read and (caveat := workspace.block(scene, need.data, read).caveat):
            says = f"{outcome.says} This is an estimate, from {caveat}."
            values = outcome.values | {"approximate": True, "level": read.level}
            return replace(outcome, says=says, values=values)
    return outcome
