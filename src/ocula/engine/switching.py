"""A study's passage from its scene to a figure of a result, and back."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ocula.actions.base import Outcome
from ocula.actions.common import SwitchTo
from ocula.analysis.workspace import Workspace
from ocula.engine.timeline import Timeline
from ocula.errors import Refusal
from ocula.sources import fingerprint
from ocula.sources.atomic import write_once
from ocula.state.scene import Scene
from ocula.wording import listing, plural


def scene_of(state: Any) -> Scene | None:
    """The scene itself, or the one that a figure's table was measured in."""
    return state if isinstance(state, Scene) else state.origin


def kept_table(made: Path, workspace: Workspace) -> Path | None:
    """A lasting copy of the CSV that a file is or has beside it, for a figure to be drawn from."""
    if not (table := made.with_suffix(".csv")).is_file():
        return None
    kept = workspace.settings.home / "data" / fingerprint([table]) / table.name
    if made.suffix == ".png":  # it carries the titles of the axes
        write_once(kept.with_suffix(".png"), lambda draft: draft.write_bytes(made.read_bytes()))
    return write_once(kept, lambda draft: draft.write_bytes(table.read_bytes()))


def latest_table(outcomes: Sequence[Outcome], workspace: Workspace) -> Path | None:
    """Of this turn's outcomes or, if they have none, of the turns before."""
    writers = [write for outcome in outcomes for write in outcome.files.values()]
    with TemporaryDirectory(prefix="ocula-") as scratch:
        tables = (kept_table(write(Path(scratch)), workspace) for write in reversed(writers))
        return next(filter(None, tables), workspace.result)


def switched(
    action: SwitchTo,
    state: Any,
    timeline: Timeline,
    outcomes: Sequence[Outcome],
    workspace: Workspace,
) -> Outcome:
    if (scene := scene_of(state)) is None:
        raise Refusal("This study is of a table, so it has only its figure.")
    if action.to == "scene":
        is_there = state is scene
        return Outcome(scene, "This is the scene." if is_there else "Went back to the scene.")
    recent = (outcome.state for outcome in reversed(outcomes))
    states: list[Any] = [state, *recent, *reversed(timeline.states[: timeline.place + 1])]
    figures = [one for one in states if not isinstance(one, Scene)]
    if action.to == "figure":
        if not figures:
            raise Refusal("No result has been plotted yet.")
        says = "This is the figure." if figures[0] is state else "Went back to the figure."
        return Outcome(figures[0].but(origin=scene), says)
    if (path := latest_table(outcomes, workspace)) is None:
        raise Refusal("There is no table to plot yet; measure something first.")

    from ocula import ggplot
    from ocula.state.figure import Figure

    ggplot.warm_up()
    table = workspace.table(str(path))
    columns = listing(column.name for column in table.columns)
    says = f"Took the table {path.name} ({plural(table.rows, 'row')} of {columns})."
    return Outcome(Figure(source=str(path), origin=scene), says)
