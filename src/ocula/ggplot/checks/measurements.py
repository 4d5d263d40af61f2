"""Where R drew each piece of text, each facet and each legend. Lengths are in millimetres."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import cycle
from typing import Any, Literal

Role = Literal[
    "title", "subtitle", "caption", "x_title", "y_title", "x_tick", "y_tick", "strip", "legend",
    "label", "mark", "other",
]  # fmt: skip
"""x and y are as they are seen. A `label` is repelled from others; a `mark` has a fixed place."""

# By the names of ggplot2's viewports, the most telling first.
_ROLES: dict[Role, str] = {
    "legend": r"::guide-box",
    "mark": r"::panel(-\d+)*\.",
    "strip": r"::strip-",
    "x_tick": r"::axis-[bt]",
    "y_tick": r"::axis-[lr]",
    "x_title": r"::xlab",
    "y_title": r"::ylab",
    "title": r"::title",
    "subtitle": r"::subtitle",
    "caption": r"::caption",
}
_PER_TEXT = ("x", "y", "width", "height", "hjust", "vjust", "angle", "size")


@dataclass(frozen=True)
class Box:
    left: float
    right: float
    bottom: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def beyond(self, frame: "Box") -> tuple[float, float, float, float]:
        """How far it reaches past the top, right, bottom and left of `frame`."""
        return (
            max(0, self.top - frame.top),
            max(0, self.right - frame.right),
            max(0, frame.bottom - self.bottom),
            max(0, frame.left - self.left),
        )


@dataclass(frozen=True)
class Text:
    label: str
    role: Role
    cell: Box
    """The part of the layout that holds it."""
    x: float
    y: float
    width: float
    height: float
    hjust: float
    vjust: float
    angle: float
    size: float
    """In points."""

    @cached_property
    def _directions(self) -> tuple[complex, complex]:
        along = complex(math.cos(turn := math.radians(self.angle)), math.sin(turn))
        return along, along * 1j

    @cached_property
    def _corners(self) -> list[complex]:
        along, up = self._directions
        return [
            complex(self.x, self.y)
            + along * (end - self.hjust) * self.width
            + up * (side - self.vjust) * self.height
            for end in (0, 1)
            for side in (0, 1)
        ]

    @cached_property
    def box(self) -> Box:
        xs, ys = [c.real for c in self._corners], [c.imag for c in self._corners]
        return Box(min(xs), max(xs), min(ys), max(ys))

    def gap(self, other: "Text") -> float:
        """Negative where the two overlap: the separating-axis test of two turned rectangles."""
        gaps = []
        for direction in (*self._directions, *other._directions):
            own, theirs = ([(c / direction).real for c in t._corners] for t in (self, other))
            gaps.append(max(min(own) - max(theirs), min(theirs) - max(own)))
        return max(gaps)


@dataclass
class Plot:
    """One lettered panel, as it was built and drawn."""

    frame: Box
    """Its share of the page."""
    facets: list[str]
    marks: list[list[int]]
    """For each layer, in each facet."""
    labels: list[str]
    """Those that it was to draw."""
    texts: list[Text] = field(default_factory=list)
    areas: list[Box] = field(default_factory=list)
    """Each facet's own."""
    legend: Box | None = None

    @property
    def body(self) -> Box:
        """The frame, less the headings and the caption."""
        top = min((t.box.bottom for t in self.having("title", "subtitle")), default=self.frame.top)
        bottom = max((t.box.top for t in self.having("caption")), default=self.frame.bottom)
        return replace(self.frame, top=top, bottom=bottom)

    def having(self, *roles: Role) -> list[Text]:
        return [text for text in self.texts if text.role in roles]


def plots_in(measured: dict[str, Any], page: tuple[float, float]) -> list[Plot]:
    whole = Box(0, page[0], 0, page[1])
    plots = [
        Plot(whole, own["facets"], own["marks"], [label for label in own["labels"] if label])
        for own in measured["plots"]
    ]

    def owner(drawn: dict[str, Any]) -> Plot | None:
        if len(plots) == 1:
            return plots[0]
        # patchwork ends the name of each of a plot's cells with the plot's number.
        numbered = re.match(r" layout::[^:.]*-(\d+)\.", drawn["path"][0])
        return plots[int(numbered[1]) - 1] if numbered else None

    for drawn in measured["texts"]:
        if plot := owner(drawn):
            plot.texts += _texts(drawn)
    for drawn in measured["areas"]:
        name, cell = drawn["name"][0], Box(*drawn["cell"])
        if (plot := owner(drawn)) is None:
            continue
        if name == "guide-box":
            plot.legend = cell
        elif name.startswith("background"):
            plot.frame = cell
        else:
            plot.areas.append(cell)
    return plots


def _texts(drawn: dict[str, Any]) -> Iterator[Text]:
    roles = (role for role, pattern in _ROLES.items() if re.search(pattern, drawn["path"][0]))
    role: Role = "label" if "repel" in drawn["name"][0] else next(roles, "other")
    cell = Box(*drawn["cell"])
    # As everywhere in R, a short vector is recycled.
    numbers = zip(*(cycle(drawn[name]) for name in _PER_TEXT), strict=False)
    for label, own in zip(drawn["label"], numbers, strict=False):
        if label and label.strip() and None not in own:
            yield Text(label, role, cell, *own)


def collisions(texts: Sequence[Text], clearance: float = 0) -> list[tuple[Text, Text]]:
    """The pairs that come closer than `clearance`."""
    found = []
    ordered = sorted(texts, key=lambda text: text.box.left)
    for place, one in enumerate(ordered):
        for later in range(place + 1, len(ordered)):
            other = ordered[later]
            if other.box.left > one.box.right + clearance:
                break
            apart = max(other.box.bottom - one.box.top, one.box.bottom - other.box.top)
            if apart < clearance and one.gap(other) < clearance:
                found.append((one, other))
    return found
