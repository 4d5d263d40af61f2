"""What one selection reads within its share of the budget, and why."""

from dataclasses import dataclass, replace
from math import prod
from typing import TYPE_CHECKING

import numpy as np

from ocula.analysis import budgets
from ocula.analysis.budgets import budget_size
from ocula.analysis.needs import Need
from ocula.errors import Refusal
from ocula.sources.planning import Limit, Plan
from ocula.state.layers import Selection
from ocula.state.reads import Read
from ocula.state.scene import Scene
from ocula.wording import byte_size

if TYPE_CHECKING:
    from ocula.analysis.workspace import Workspace

Plane = tuple[int, int]


@dataclass(frozen=True)
class Decision:
    read: Read
    plan: Plan
    reason: str


class Share:
    def __init__(
        self,
        scene: Scene,
        workspace: "Workspace",
        data: Selection,
        limit: Limit,
        ceiling: Limit,
        budget: Limit,
    ) -> None:
        """`limit` is its share of `budget`, and `ceiling` what a level asked for may take."""
        self._data, self._budget = data, budget
        self._planner = planner = workspace.planner(scene, data)
        self._region = data.region or planner.grid.whole
        self._pace = workspace.holdings.paces[data.source]
        most = self._pace.cap if scene.budget.waits else self._pace.most
        self._is_slow = most < limit.transfer
        self._limit = replace(limit, transfer=min(limit.transfer, most))
        self._ceiling = replace(ceiling, transfer=min(ceiling.transfer, most))
        level = scene.budget.level
        self._level = None if level is None else min(level, len(planner.levels) - 1)
        grid, around = workspace.field(scene, data).grid, scene.budget.around
        low, high = np.transpose(self._region)
        self._focus = (low + high) // 2
        if grid and around and ((low - 1 < (at := grid.to_index(around))) & (at < high)).all():
            self._focus = at

    def decide(self, needs: list[Need]) -> list[Decision]:
        planes = list(dict.fromkeys(need.plane for need in needs if need.plane))
        if planes or 1 in np.ptp(self._region, axis=1):
            self._limit = replace(self._limit, face=budgets.MOST_FACE)
            self._ceiling = replace(self._ceiling, face=budgets.MOST_FACE)
        if all(need.plane for need in needs):
            return self._slices(planes)
        whole = self._one(None, 1)
        if all(whole.read.holds(*plane) for plane in planes):
            return [whole]
        whole = self._one(None, 1 + len(planes))
        others = [plane for plane in planes if not whole.read.holds(*plane)]
        return [whole, *self._slabs(others, 1 + len(planes))]

    def _slices(self, planes: list[Plane]) -> list[Decision]:
        """Slabs only where they are finer: from the whole, any other slice is there to be had."""
        whole = self._planner.finest(self._region, self._limit, level=self._level)
        if whole is None:
            return self._slabs(planes, len(planes))
        slabs = [
            self._planner.finest(self._region, self._limit.share(len(planes)), plane, self._level)
            for plane in planes
        ]
        gains = [
            slab and prod(np.delete(slab.shape, axis)) / prod(np.delete(whole.shape, axis))
            for slab, (axis, _) in zip(slabs, planes, strict=True)
        ]
        is_finer = all(gain and gain >= 1 for gain in gains) and set(gains) != {1}
        return self._slabs(planes, len(planes)) if is_finer else [self._decision(whole, None, 1)]

    def _slabs(self, planes: list[Plane], among: int) -> list[Decision]:
        found: list[Decision] = []
        for plane in planes:
            if not any(one.read.holds(*plane) for one in found):
                found.append(self._one(plane, among))
        return found

    def _one(self, plane: Plane | None, among: int) -> Decision:
        planner, limit = self._planner, self._limit.share(among)
        roomy = limit if self._level is None else self._ceiling.share(among)
        plan = planner.finest(self._region, roomy, plane, self._level)
        plan = plan or planner.narrowed(self._region, limit, self._focus, plane, self._level)
        if not roomy.allows(plan):
            least = max(plan.cost, plan.bytes)
            by_memory = max(plan.bytes, plan.chunk_bytes) > limit.memory
            cure = "Raise it with --memory" if by_memory else f'Say "use {_enough(least * among)}"'
            raise Refusal(
                f"The least that can be read of {self._data.field} is {byte_size(least)}, since "
                f"chunks are decoded whole, which is over {self._named(plan, among)}. {cure}."
            )
        return self._decision(plan, plane, among)

    def _decision(self, plan: Plan, plane: Plane | None, among: int) -> Decision:
        part = self._planner.part(plan.level, plan.window, self._region)
        across = plane[0] if plane and part else None
        read = Read(
            data=self._data, level=plan.level, window=plan.window, stride=plan.stride, part=part,
            across=across,
        )  # fmt: skip
        return Decision(read, plan, self._reason(plan, read, plane, among))

    def _reason(self, plan: Plan, read: Read, plane: Plane | None, among: int) -> str:
        finer, covering = None, plan
        for covering in self._planner.ladder(self._region, plane):
            if (covering.level, covering.stride) == (plan.level, plan.stride):
                break
            finer = covering
        is_narrowed = any(np.less(plan.shape, covering.shape))
        if is_narrowed:
            size = byte_size(covering.cost)
            named = self._named(covering, among)
            return f"all of {'the slice' if plane else 'it'} would take {size}, over {named}"
        if self._level is not None:
            is_over = plan.cost > self._budget.transfer
            return "it was asked for" + f", though over {self._named(plan, among)}" * is_over
        if finer is None:
            return "a slice needs no more" if read.part else "it fits the budget"
        most = finer.bytes if finer.bytes > self._limit.memory / among else finer.cost
        named = self._named(finer, among)
        return f"it is the finest that fits {named}; the next would take {byte_size(most)}"

    def _named(self, plan: Plan, among: int) -> str:
        """The limit that a plan is over."""
        limit = self._limit.share(among)
        if max(plan.bytes, plan.chunk_bytes) > limit.memory and (
            limit.memory <= limit.transfer or plan.cost <= limit.transfer
        ):
            kind, whole, own = "memory", self._budget.memory, limit.memory
        elif plan.face > limit.face and plan.cost <= limit.transfer:
            return f"the limit of {limit.face:,} samples in a plane"
        elif self._is_slow:
            return f"the wait, as {self._pace.why}"
        else:
            kind, whole, own = "transfer", self._budget.transfer, limit.transfer
        return "its share of " * (own < whole) + f"the {kind} budget of {budget_size(whole)}"


def _enough(size: int) -> str:
    unit = 10 ** max(len(str(size)) - 1, 3)
    return budget_size(-(-size // unit) * unit)
