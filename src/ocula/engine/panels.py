"""A scene's picture, or a plot, joins a figure as a lettered panel."""

from collections.abc import Sequence
from pathlib import Path
from string import ascii_uppercase
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from ocula import ggplot
from ocula.actions.base import Outcome
from ocula.actions.common import MakePanel
from ocula.analysis.workspace import Workspace
from ocula.engine.switching import kept_table, scene_of
from ocula.errors import Refusal
from ocula.state.figure import Figure, Panel
from ocula.state.figure.figure import MAX_PANELS
from ocula.state.figure.intent import Intent
from ocula.state.scene import Scene
from ocula.wording import listing


def joined(
    action: MakePanel, earlier: Sequence[Any], recent: Sequence[Any], workspace: Workspace
) -> Outcome:
    """`earlier` has the states of the turns before, and `recent` those of this one, from the one
    that it began with to the present."""
    state = content = recent[-1]
    if action.content is not None:
        kind = Figure if "source" in action.content else Scene
        content = kind.model_validate(action.content)
    if not content.is_drawn:
        raise Refusal('There is no picture to make a panel of; try "show it" first.')
    figure = None if action.new_figure else host(earlier, recent, content is state)
    if isinstance(content, Figure):
        added = [panel for panel in content.panels if panel.is_drawn]
    else:
        added = [_picture(content, figure, workspace)]
    panels = [panel for panel in figure.panels if panel.is_drawn] if figure else []
    place = _place(action, len(panels))
    moves = place < len(panels) and not action.replace
    if action.replace and added[0].title is None:
        added[0] = added[0].but(title=panels[place].title)
    panels[place : place + action.replace] = added
    if len(panels) > MAX_PANELS:
        raise Refusal(f"A figure holds at most {MAX_PANELS} panels.")
    figure = (figure or Figure(source=panels[0].source)).but(origin=scene_of(state))
    ggplot.warm_up()
    letters = listing(ascii_uppercase[place : place + len(added)])
    says = f"{'Redrew' if action.replace else 'Made'} panel{'s' * (len(added) > 1)} {letters}."
    return Outcome(
        ggplot.compose(figure.with_panels(tuple(panels), place), workspace),
        says + " Those after it are lettered anew." * moves,
        fingerprints=_fingerprints(added, workspace),
    )


def host(earlier: Sequence[Any], recent: Sequence[Any], is_leaving: bool) -> Figure | None:
    """The figure that a panel joins: one that this turn has seen, or else the last that has a
    picture, or else the last. With `is_leaving`, the present state is the panel."""
    states = [*earlier, *recent]
    if is_leaving and isinstance(states[-1], Figure):
        if states[-1].pictures:
            raise Refusal('This is the figure of panels already; say "back to the scene" first.')
        while states and isinstance(states[-1], Figure):
            states.pop()
    figures = [(at, one) for at, one in enumerate(states) if isinstance(one, Figure)][::-1]
    preferred = (one for at, one in figures if at >= len(earlier) or one.pictures)
    return next(preferred, figures[0][1] if figures else None)


def _place(action: MakePanel, count: int) -> int:
    place = ascii_uppercase.index(action.letter.upper()) if action.letter else count
    if place > count - action.replace:
        free = ascii_uppercase[count]
        raise Refusal(f"There is no panel {ascii_uppercase[place]} yet; the next one is {free}.")
    return place


def _picture(scene: Scene, figure: Figure | None, workspace: Workspace) -> Panel:
    """Its table lists the layers."""
    with TemporaryDirectory(prefix="ocula-") as scratch:
        layers = pd.DataFrame({"layer": [f"{one.data.field}: {one.title}" for one in scene.layers]})
        layers.to_csv(table := Path(scratch, "layers.csv"), index=False)
        source = str(kept_table(table, workspace))
    intent = Intent(theme=figure.intent.theme.but(legend=None)) if figure else Intent()
    alone = scene.but(findings=(), ensemble=None, shortlist=())
    return Panel(source=source, title=scene.title or None, picture=alone, intent=intent)


def _fingerprints(panels: Sequence[Panel], workspace: Workspace) -> dict[str, str]:
    scenes = [panel.picture for panel in panels if panel.picture]
    return {
        source: workspace.source(scene, source).fingerprint()
        for scene in scenes
        for source in scene.sources
    }
