"""A figure's axes and colours, held as they are for other data."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ocula import ggplot
from ocula.analysis.workspace import Workspace
from ocula.drawing import Drawing
from ocula.ggplot.recipes.palettes import for_levels
from ocula.state.figure import Figure, Panel
from ocula.state.figure.grammar import Aesthetic, Scale
from ocula.state.figure.intent import Role
from ocula.state.figure.recipes import Histogram
from ocula.state.layers import Range
from ocula.study.reuse.views import View
from ocula.wording import span

_SLACK = 0.02
"""ggplot2 leaves a margin of a twentieth beyond an axis's limits."""


@dataclass(frozen=True)
class _Held:
    aesthetic: Aesthetic
    ends: Range
    transform: str | None
    reach: Range
    """How far the study's own values went."""


@dataclass(frozen=True)
class Scales:
    """Each has an entry for every panel."""

    ranges: list[dict[Role, _Held]]
    levels: list[dict[str, str]]
    """The colour of each category."""
    views: list[View | None]
    bin_widths: list[float | None]

    @classmethod
    def of(cls, drawing: Drawing, workspace: Workspace) -> "Scales":
        assert isinstance(drawing.state, Figure)
        panels = drawing.state.panels
        return cls(
            [dict(_held(panel, drawn)) for panel, drawn in _with_ranges(drawing)],
            [_levels(panel) for panel in panels],
            [View.of(panel.picture, workspace) if panel.picture else None for panel in panels],
            [_bin_width(panel) for panel in panels],
        )

    def impose(self, figure: Figure, workspace: Workspace) -> tuple[Figure, list[str]]:
        panels, warnings = [], list[str]()
        each = zip(
            figure.panels, self.ranges, self.levels, self.views, self.bin_widths, strict=True
        )
        for panel, ranges, levels, view, width in each:
            if width and isinstance(recipe := panel.intent.recipe, Histogram):
                panel = panel.but(intent=panel.intent.but(recipe=recipe.but(bin_width=width)))
            if view and panel.picture:
                picture, unseen = view.impose(panel.picture, workspace)
                panel, warnings = panel.but(picture=picture), warnings + unseen
            scales = dict(panel.intent.scales)
            for role, held in ranges.items():
                if panel.scales.get(held.aesthetic, Scale()).kind == "continuous":
                    limits = {"low": held.ends[0], "high": held.ends[1]}
                    scales[role] = scales.get(role, Scale()).but(**limits, transform=held.transform)
            colors = panel.intent.colors.but(levels=_with_new(levels, panel))
            panels.append(panel.but(intent=panel.intent.but(scales=scales, colors=colors)))
        return ggplot.compose(
            figure.with_panels(tuple(panels), figure.layout.place), workspace
        ), warnings

    def unseen(self, drawing: Drawing) -> Iterator[str]:
        """Only R knows how far counts, curves and error bars reach."""
        for (panel, drawn), ranges in zip(_with_ranges(drawing), self.ranges, strict=True):
            for role, held in ranges.items():
                own, slack = drawn.get(held.aesthetic), _SLACK * (held.ends[1] - held.ends[0])
                slack *= held.transform == "linear"
                if own and (own[0] < held.reach[0] - slack or own[1] > held.reach[1] + slack):
                    name = panel.scales[held.aesthetic].title or "What is plotted"
                    what = "colour range" if role == "color" else "axis"
                    limits = span(*held.ends)
                    yield f"{name} runs from {span(*own)}, outside the fixed {what} ({limits})."


def _with_ranges(drawing: Drawing) -> Iterator[tuple[Panel, dict[str, Any]]]:
    assert isinstance(drawing.state, Figure)
    panels, drawn = drawing.state.panels, drawing.resolved["ranges"]
    return zip(panels, drawn if len(drawn) == len(panels) else [{}] * len(panels), strict=True)


def _held(panel: Panel, drawn: dict[str, Any]) -> Iterator[tuple[Role, _Held]]:
    if panel.program or panel.picture:
        return
    place, facets = panel.coordinates, panel.facets.scales if panel.facets else None
    # What is set beside the panel, such as a table of those at risk, follows the data.
    has_axes = place.kind not in ("pie", "polar") and not (place.room or place.aside)
    roles: dict[Aesthetic, Role] = {"x": "x", "y": "y", "color": "color", "fill": "color"}
    for aesthetic, role in roles.items():
        scale, own = panel.scales.get(aesthetic, Scale()), drawn.get(aesthetic)
        is_free = role != "color" and (not has_axes or facets in ("free", f"free_{role}"))
        # An axis with words of its own for ticks, such as chromosomes, is laid out by the data.
        if scale.kind != "continuous" or not own or is_free or scale.labels or scale.shown is False:
            continue
        # R's ends have been through text, and a transform and back.
        low = own[0] - 1e-9 * abs(own[0]) if scale.low is None else scale.low
        high = own[1] + 1e-9 * abs(own[1]) if scale.high is None else scale.high
        if low < high:
            reach = min(low, own[0]), max(high, own[1])
            yield role, _Held(aesthetic, (low, high), scale.transform or "linear", reach)


def _bin_width(panel: Panel) -> float | None:
    """Counts compare only in bins of one width."""
    bins = (one.parameters for one in panel.layers if one.geom == "histogram")
    widths = (own.get("binwidth") for own in bins if own.get("closed"))
    return next((float(width) for width in widths if isinstance(width, int | float)), None)


def _levels(panel: Panel) -> dict[str, str]:
    scales = (panel.scales.get(one, Scale()) for one in ("color", "fill"))
    return {level: str(color) for one in scales for level, color in (one.values or {}).items()}


def _with_new(held: dict[str, str], panel: Panel) -> dict[str, str]:
    """A category that the study lacks never takes the colour of one that it has."""
    own = _levels(panel)
    colors = {level: held[level] for level in own if level in held}
    if not colors:
        return panel.intent.colors.levels
    palette = for_levels(None, len(held) + len(own) - len(colors))
    spare = (one for one in palette if one.lower() not in held.values())
    return panel.intent.colors.levels | {level: colors.get(level) or next(spare) for level in own}
