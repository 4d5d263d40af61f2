"""Requests that are interpreted and not drawn."""

from types import SimpleNamespace

from ocula import language, sources
from ocula.analysis.workspace import Workspace
from ocula.engine.draft import Draft
from ocula.engine.timeline import Timeline
from ocula.settings import Settings
from ocula.study.opening import first_state


def talk(source, *requests, status="done"):
    """What the last one came to; the others must be done."""
    workspace = Workspace(Settings(local_vision=False))
    timeline = Timeline((first_state(sources.locate(str(source)), workspace, None, None, 0),))
    last = []
    for place, request in enumerate(requests, start=1):
        draft = Draft(timeline, workspace)
        draft.last_actions = last
        language.interpret(request, draft)
        last = [step.to_json() for step in draft.steps]
        reply = " ".join([*draft.notes, *(one.says for one in draft.outcomes), draft.apology])
        assert draft.status == (status if place == len(requests) else "done"), reply
        timeline = draft.timeline.advanced(draft.state)
    scene = timeline.present
    values = {name: own for one in draft.outcomes for name, own in one.values.items()}
    files = {role: write for one in draft.outcomes for role, write in one.files.items()}
    block = workspace.load(scene, scene.chosen)
    actions = [type(step.action) for step in draft.steps]
    return SimpleNamespace(
        actions=actions, scene=scene, reply=reply, values=values, files=files, block=block
    )
