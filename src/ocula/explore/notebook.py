"""All that an exploration has seen, suspected and found so far."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ocula.analysis.materials import Material
from ocula.analysis.standouts import Standout
from ocula.explore.look import Look
from ocula.language.objectives import Objective
from ocula.sources.grid import Region
from ocula.state.finding import Finding
from ocula.state.layers import Vector
from ocula.state.selection import Selection


@dataclass(eq=False)
class Found:
    finding: Finding
    notability: float
    resolution: str
    """At which it was measured, in words."""
    picture: bytes | None = None
    """None takes the picture of its step."""
    sign: int = 0
    """Of a thing that stands out."""
    is_only_prominent: bool = False
    """Whether it is one of very many things that differ from noise."""
    stays: bool = False
    """Whether it was seen in one place at several times."""
    is_drawn_apart: bool = False
    """Whether its step's picture does not show it."""


@dataclass(eq=False)
class Lead:
    """Something that stood out in a look, and may repay a finer one."""

    standout: Standout
    look: Look
    position: Vector
    box: Region
    """What a finer look must take in."""
    can_be_followed: bool
    found: Found | None = None
    """Where it is beyond chance already."""
    is_followed: bool = False
    is_again: bool = False
    """Whether it comes of a finer look that did not take all of it in."""


@dataclass
class Entry:
    """One step."""

    number: int
    move: str
    why: str
    result: str = ""
    actions: list[dict[str, Any]] = field(default_factory=list)
    moved: int = 0
    seconds: float = 0
    picture: bytes | None = None
    information: float | None = None
    """Of the picture, from 0 for a blank one to 1."""
    failure: Exception | None = None


@dataclass
class Notebook:
    objective: Objective
    most_steps: int
    scope: Selection | None = None
    overviews: dict[int, Look] = field(default_factory=dict)
    """By time step."""
    surveyed: dict[int, int] = field(default_factory=dict)
    """The step at which each of those was made."""
    materials: tuple[Material, ...] = ()
    leads: list[Lead] = field(default_factory=list)
    found: list[Found] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    close_ups: list[tuple[int, Region]] = field(default_factory=list)
    """The time and the place of each finer look."""
    made: set[str] = field(default_factory=set)
    """The moves that were made or failed, by their keys."""
    choice: str = ""
    """Which dataset of the catalog was chosen, and why."""
    unmet: dict[str, str] = field(default_factory=dict)
    """Words of the objective that could not be met, and why."""

    @property
    def step(self) -> int:
        """The one that is being taken."""
        return len(self.entries)

    @property
    def steps_left(self) -> int:
        return self.most_steps - len(self.entries)

    @property
    def overview(self) -> Look:
        return next(iter(self.overviews.values()))

    @property
    def faint_leads(self) -> list[Lead]:
        """That are still to be checked, and are no part of what was found."""
        waiting = (lead for lead in self.leads if not (lead.found or lead.is_followed))
        return [one for one in waiting if not any(self.things_at(one.position, one.look.data.time))]

    def begin_again(self, scope: Selection) -> None:
        """On other data. The steps that were taken stay."""
        self.scope, self.materials = scope, ()
        for gathered in (self.made, self.overviews, self.leads, self.found, self.close_ups):
            gathered.clear()

    def things_at(self, position: Vector, time: int) -> Iterator[Found]:
        """Those within whose reach a place lies."""
        for one in self.found:
            own = one.finding
            if one.sign and own.position and own.size and own.data.time == time:
                yield from [one] * (math.dist(own.position, position) < 0.6 * own.size)

    def is_expected(self, lead: Lead) -> bool:
        """Whether it is like a thing that was found at other times, and not yet at its own."""
        times = {one.finding.data.time for one in self.found if one.sign == lead.standout.sign}
        return bool(times) and lead.look.data.time not in times

    def promise(self, lead: Lead) -> float:
        return lead.found.notability if lead.found else lead.standout.score + self.is_expected(lead)

    def wants(self, *aims: str) -> bool:
        return any(aim in self.objective.aims for aim in aims)
