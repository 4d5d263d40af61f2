"""In a worker: what can be asked of a study with no turn. Each answer is a file, kept until the
study has moved on."""

from collections.abc import Callable, Sequence
from math import prod
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ocula.actions.base import Action
from ocula.actions.scene.base import require_values
from ocula.analysis import statistics
from ocula.analysis.needs import Need, needs_of
from ocula.analysis.views import View
from ocula.errors import Refusal
from ocula.server import viewing
from ocula.server.errors import Missing
from ocula.server.schemas.data import About, Cells, Chart, Estimate
from ocula.server.workers.desk import Desk
from ocula.server.workers.downloads import NO_PICTURE, exported
from ocula.sources.atomic import write_whole
from ocula.state.scene import Scene
from ocula.study import media
from ocula.study.conversation import Conversation
from ocula.wording import byte_size, dimensions, number

Question = Callable[[Conversation, Desk], BaseModel | bytes]
_MOST_COLUMNS = 200


def answer(question: Question, name: str, study: str, desk: Desk) -> Path:
    conversation = desk.conversation(study)
    path = desk.places.answers(study, len(conversation.turns)) / name
    if not path.exists():
        found = question(conversation, desk)
        write_whole(path, found if isinstance(found, bytes) else found.model_dump_json().encode())
    return path


def about(conversation: Conversation, desk: Desk) -> About:
    state, workspace = conversation.state, conversation.workspace
    facts, says = media.about(state, workspace)
    if isinstance(state, Scene) and state.data:
        told, each = (
            workspace.describe(state, state.data.source),
            workspace.field(state, state.data),
        )
        channels = {field.name for field in told.fields if field.role == "channel"}
        facts["fields"] = [f | {"is_channel": f["name"] in channels} for f in facts["fields"]]
        facts["time_labels"] = told.time_labels or [*map(number, told.times)]
        facts["levels"] = [
            {"shape": shape, "bytes": prod(shape) * each.sample_bytes}
            for shape in facts.get("levels", ())
        ]
        if workspace.folder == Path(conversation.record.source):
            facts["datasets"] = media.about(Scene(), workspace)[0]["datasets"]
    return About.model_validate(facts | {"says": says})


def view(conversation: Conversation, desk: Desk) -> viewing.View:
    if not (scene := _scene(conversation)).is_drawn:
        raise Missing(NO_PICTURE)
    desk.places.prune()
    return viewing.describe(scene, conversation.workspace, desk.places.put)


def picture(conversation: Conversation, desk: Desk) -> bytes:
    if not (drawing := conversation.picture()):
        raise Missing(NO_PICTURE)
    return drawing.png


def histogram(layer: int | None, bins: int, conversation: Conversation, desk: Desk) -> Chart:
    scene = _scene(conversation)
    layers = {one.id: one.coloring for one in scene.layers}
    if layer is not None and layer not in layers:
        raise Missing(f"There is no layer {layer}.")
    block = conversation.workspace.load(scene, scene.chosen if layer is None else layers[layer])
    require_values(block)
    counts, edges = statistics.histogram(block, bins, block.summary.min, block.summary.max)
    return Chart(
        role="histogram", kind="histogram", x=edges.tolist(), y=counts.tolist(),
        x_title=block.caption, y_title="count",
    )  # fmt: skip


def estimate(actions: Sequence[Action], conversation: Conversation, desk: Desk) -> Estimate:
    """The planner's decision for the scene that the actions would give, with no read made."""
    workspace = conversation.workspace
    scene: Any = _scene(conversation)
    for action in actions:
        if not isinstance(scene, action.applies_to) or type(action).apply is Action.apply:
            raise Refusal(f"What {type(action).__name__} would read cannot be foreseen.")
        scene = action.settled(scene, workspace).apply(scene, workspace).state
    budgets, field = View(scene, workspace), workspace.field(scene, scene.chosen)
    needs = budgets.on_grids(needs_of(scene.layers) or [Need(scene.chosen.stored)])
    if not needs:
        size = field.samples * field.sample_bytes
        says = f"A mesh is read whole: {byte_size(size)}."
        return Estimate(
            bytes=size, limit=workspace.memory, shape=None, full_shape=None, level=0, says=says
        )
    decisions, limit = budgets.decide(needs), budgets.ceiling(needs)
    size = sum(one.plan.cost for one in decisions)
    largest = max(decisions, key=lambda one: one.plan.cost)
    grid = workspace.field(scene, largest.read.data).grid
    why = f": {largest.reason}" if largest.read.is_coarse or largest.read.part else ""
    return Estimate(
        bytes=size,
        limit=int(min(limit.memory, limit.transfer)),
        shape=largest.read.shape,
        full_shape=grid.shape if grid else None,
        level=largest.read.level,
        says=f"{byte_size(size)} for {dimensions(largest.read.shape)} samples{why}.",
    )


def table(limit: int, conversation: Conversation, desk: Desk) -> Cells:
    import pandas as pd

    state: Any = conversation.state
    if isinstance(state, Scene):
        raise Missing("This study shows a scene, which has no table.")
    if state.is_drawn:
        plotted = exported("table", conversation, desk)
        frame = pd.read_csv(plotted, dtype=str, keep_default_na=False)
    else:
        frame = conversation.workspace.table(state.source, state.sheet).frame
    head = frame.iloc[:limit, :_MOST_COLUMNS]
    rows = head.astype(str).where(head.notna(), "").to_numpy().tolist()
    return Cells(columns=[*map(str, head.columns)], rows=rows, count=len(frame))


def _scene(conversation: Conversation) -> Scene:
    if not isinstance(conversation.state, Scene):
        raise Missing("This study shows a figure, not a scene.")
    return conversation.state
