"""One budget shared among all that a view needs."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf
from typing import TYPE_CHECKING

import numpy as np

from ocula.analysis import budgets
from ocula.analysis.budgets import budget_size
from ocula.analysis.needs import Need
from ocula.analysis.shares import Decision, Share
from ocula.errors import Refusal
from ocula.sources.planning import Limit, Plan
from ocula.sources.reader import Reader
from ocula.state.layers import Selection
from ocula.state.reads import Read
from ocula.state.scene import Scene

if TYPE_CHECKING:
    from ocula.analysis.workspace import Workspace

_FEW_FRAMES = 12
"""An animation gives up resolution until it has this many frames, and then gives up frames."""


class View:
    """The budgets of a scene. Nothing here reads."""

    def __init__(self, scene: Scene, workspace: "Workspace") -> None:
        self.scene, self.workspace = scene, workspace
        self.given = scene.budget.transfer or workspace.settings.transfer
        """The transfer budget that the user set."""

    def limit(self, needs: Sequence[Need]) -> Limit:
        memory = self.workspace.memory
        usual = budgets.usual_transfer(memory) if self._is_remote(needs) else inf
        return Limit(memory, self.given or usual)

    def ceiling(self, needs: Sequence[Need]) -> Limit:
        """A level that was asked for may take what would be read with no budget given."""
        limit = self.limit(needs)
        overrun = budgets.usual_transfer(limit.memory) if self._is_remote(needs) else inf
        most = max(limit.transfer, overrun) if self.scene.budget.may_exceed else limit.transfer
        return replace(limit, transfer=most)

    def on_grids(self, needs: Sequence[Need]) -> list[Need]:
        """A mesh is read whole or not at all."""
        return [need for need in needs if self.workspace.field(self.scene, need.data).grid]

    def is_plain(self, needs: Sequence[Need]) -> bool:
        """Whether all are of local files that fit whole, so that there is nothing to decide."""
        size = 0
        for data in {need.data.but(region=None) for need in needs}:
            if not isinstance(self.workspace.source(self.scene, data.source), Reader):
                return False
            field = self.workspace.field(self.scene, data)
            if field.grid and 1 in field.grid.shape and field.samples > 4 * budgets.MOST_FACE:
                return False
            size += field.samples * field.sample_bytes
        return size <= min(self.workspace.memory, self.given or inf)

    def priced(self, read: Read) -> Plan:
        planner = self.workspace.planner(self.scene, read.data)
        return planner.priced(read.level, read.window, read.stride)

    def allows(self, reads: Sequence[Read]) -> bool:
        """Defaults do not count: what was planned on one machine stands on another."""
        plans = list(map(self.priced, reads))
        cost = sum(
            plan.cost * len(read.steps or [0]) for plan, read in zip(plans, reads, strict=True)
        )
        most = self.ceiling([Need(read.data) for read in reads]).transfer if self.given else inf
        return cost <= most and sum(plan.bytes for plan in plans) <= self.workspace.memory

    def decide(self, needs: Sequence[Need]) -> list[Decision]:
        if not needs[0].is_series:
            return self._shared(needs, self.limit(needs), self.ceiling(needs))
        limit, single = self.limit(needs), self._shared(needs, self.limit(needs))
        count = len(self.workspace.describe(self.scene, needs[0].data.source).times)
        affordable = min(
            limit.transfer / sum(one.plan.cost for one in single), count, budgets.MOST_FRAMES
        )
        frames = max(int(affordable), min(count, _FEW_FRAMES))
        for fewer in range(frames, 1, -1):
            try:
                found = self._shared(needs, replace(limit, transfer=limit.transfer / fewer))
            except Refusal:
                continue
            if fewer == 2 or _narrowed(found) <= _narrowed(single):
                steps = tuple(np.linspace(0, count - 1, fewer).round().astype(int).tolist())
                return [replace(one, read=one.read.but(steps=steps)) for one in found]
        raise Refusal(
            f"Not even two time steps fit the transfer budget of {budget_size(limit.transfer)}."
        )

    def glance(self, needs: Sequence[Need]) -> list[Decision]:
        """A small part of the budget, for a first look and for choosing words' meanings."""
        limit = self.limit(needs)
        most = min(limit.memory / 8, limit.transfer / 8, budgets.GLANCE_BYTES)
        unforced = self.scene.but(budget=self.scene.budget.but(level=None))
        view = View(unforced, self.workspace)
        while most < min(limit.memory, limit.transfer):
            try:
                return view._shared(needs, Limit(most, most))
            except Refusal:
                most *= 2
        return view._shared(needs, limit)

    def _is_remote(self, needs: Sequence[Need]) -> bool:
        return any(self.workspace.source(self.scene, n.data.source).is_remote for n in needs)

    def _shared(
        self, needs: Sequence[Need], limit: Limit, ceiling: Limit | None = None
    ) -> list[Decision]:
        """Equal shares, but what a small field leaves goes to the larger ones."""
        groups: dict[Selection, list[Need]] = {}
        for need in needs:
            groups.setdefault(need.data, []).append(replace(need, is_series=False))
        named = self.limit(needs)
        roomy, left, decisions = (ceiling or limit).share(len(groups)), len(groups), []
        for data in sorted(groups, key=self._full_size):
            share = Share(self.scene, self.workspace, data, limit.share(left), roomy, named)
            decisions += (found := share.decide(groups[data]))
            if (
                not any(one.read.is_coarse or one.read.part for one in found)
                and not self._is_forced
            ):
                held, cost = (sum(getattr(one.plan, n) for one in found) for n in ("bytes", "cost"))
                limit, left = Limit(limit.memory - held, limit.transfer - cost), left - 1
        return decisions

    @property
    def _is_forced(self) -> bool:
        return self.scene.budget.level is not None

    def _full_size(self, data: Selection) -> int:
        planner = self.workspace.planner(self.scene, data)
        return planner.priced(0, data.region or planner.grid.whole).cost


def _narrowed(decisions: list[Decision]) -> int:
    return sum(one.read.part is not None and one.read.across is None for one in decisions)
