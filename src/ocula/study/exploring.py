"""An objective as one turn of a study: its ordinary clauses, and the exploration between them."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ocula import language
from ocula.agents.job import Job
from ocula.engine.draft import Draft, Unclear
from ocula.engine.switching import scene_of
from ocula.errors import OculaError
from ocula.language import findings
from ocula.language.objectives import Objective, read_objective
from ocula.models.team import Team
from ocula.sources.addresses import redacted
from ocula.state.scene import Scene
from ocula.state.selection import Selection

if TYPE_CHECKING:
    from ocula.study.conversation import Conversation
    from ocula.study.turn import Turn

STEPS = 12
MOST_STEPS = 100
_KNOWN = (
    "Without a model, the explorer can give an overview, look at internal structure, find "
    "anomalies, measure pores and grains, find a named feature, and follow change over time."
)


def explore(conversation: "Conversation", objective: str, steps: int = STEPS) -> "Turn":
    if not 1 <= steps <= MOST_STEPS:
        raise OculaError(f"An exploration takes from 1 to {MOST_STEPS} steps.")
    objective = redacted(objective.encode(errors="replace").decode())
    team = Team(conversation.workspace.settings)
    job = conversation.job(objective, team)
    return conversation.take(objective, lambda draft: draft.adopt(pursue(job, steps)), team=team)


def open_objective(job: Job) -> Objective | None:
    """Where an ordinary request calls for the explorer."""
    scene = scene_of(job.state)
    if scene is None or len(job.request) > language.LONGEST_REQUEST:
        return None
    objective = _read(job.request, scene, job)
    is_particular = objective.is_particular or not job.is_scene
    return replace(objective, is_particular=is_particular) if objective.is_open else None


def about_findings(job: Job) -> Draft | None:
    draft = job.draft()
    return draft if _follow_up(job.request, draft) else None


def pursue(job: Job, steps: int = STEPS) -> Draft:
    from ocula.language.scene import budgets

    draft, rest = job.draft(), [job.request]
    with draft.clause(job.request):
        _require_a_volume(draft, job.request)
        budgets.interpret(job.request, draft, lambda words, _: rest.append(words))
    if not draft.unused:
        _go(_read(rest[-1], draft.state, job), job, draft, steps)
    return draft


def _require_a_volume(draft: Draft, request: str) -> None:
    from ocula.actions.common import SwitchTo

    if scene_of(draft.state) is None:
        raise OculaError('The explorer works on volumes. For a table, ask "what could I plot?".')
    if len(request) > language.LONGEST_REQUEST:
        raise Unclear(f"An objective can have {language.LONGEST_REQUEST:,} characters.")
    if not isinstance(draft.state, Scene):
        draft.apply(SwitchTo(to="scene"))


def _read(words: str, scene: Scene, job: Job) -> Objective:
    if scene.data is None:
        return read_objective(words)
    description = job.workspace.describe(scene, scene.data.source)
    return read_objective(words, [field.name for field in description.fields], description.name)


def _go(objective: Objective, job: Job, draft: Draft, steps: int) -> None:
    from ocula import explore as explorer
    from ocula.explore.notebook import Notebook

    objective, has_model = replace(objective, text=job.request), job.team.endpoint("planning")
    if objective.before:
        language.interpret(objective.before, draft)
    with draft.clause(job.request):
        objective = _with_data(objective, draft)
        if has_model and (objective.unused or not objective.aims):
            draft.note(
                "The model steered towards the words that the built-in reader does not know."
            )
            objective = replace(
                objective, aims=objective.aims or frozenset(["structure", "anomalies"])
            )
        elif not objective.aims:
            raise Unclear(f"I do not understand that objective. {_KNOWN}")
    if job.request in draft.unused:
        return None
    if objective.whole:
        draft.note(f'Took "{objective.whole}" to mean all of the data.')
    steps = min(max(objective.steps or steps, 1), MOST_STEPS)
    notebook = Notebook(objective, steps, None if objective.dataset else _scope(draft.state))
    if notebook.wants("time") and notebook.scope and not _has_times(draft):
        notebook.unmet["change over time"] = why = "The data has only one time step."
        if objective.aims == {"time"}:
            return draft.skip(job.request, why)
    for words in objective.unused:
        notebook.unmet[words] = f'The explorer did not take "{words}" into account.'
    explorer.explore(job, draft, notebook)
    if objective.after and not _follow_up(objective.after, draft):
        language.interpret(objective.after, draft)
    return None


def _with_data(objective: Objective, draft: Draft) -> Objective:
    """With the field and the time that it names chosen, or with words for the catalog."""
    from ocula.actions.scene import OpenDataset, SelectField, SetTime

    workspace, names = draft.workspace, [*filter(None, [objective.feature, *objective.unused])]
    is_in_folder = draft.state.data is None and not workspace.from_catalog
    if is_in_folder and len(datasets := workspace.collection.datasets) == 1:
        draft.apply(OpenDataset(source=str(datasets[0].path)))
    if draft.state.data is None and not objective.dataset:
        if not names:
            where = "the catalog" if workspace.from_catalog else "the folder"
            raise Unclear(f'Say which data of {where} to explore, as in "explore the engine".')
        aims = objective.aims - {"feature"} or frozenset(["overview", "anomalies"])
        objective = replace(objective, aims=aims, dataset=" ".join(names), feature="", unused=())
    if objective.dataset and not workspace.from_catalog:
        if draft.state.data is None:
            draft.apply(OpenDataset(source=objective.dataset))
        else:
            draft.note("This study is of one dataset, so that one was explored.")
        objective = replace(objective, dataset="")
    if objective.field and objective.field != draft.state.data.field:
        draft.apply(SelectField(field=objective.field))
    if objective.time is not None and not objective.dataset:
        draft.apply(SetTime(step=objective.time))
    return objective


def _scope(scene: Scene) -> Selection:
    """A crop of the user's own limits it; one that only shows a finding does not."""
    data = scene.chosen
    is_of_finding = any(
        one.data.region == data.region for one in scene.findings if one.kind != "material"
    )
    return data.but(region=None) if is_of_finding else data


def _has_times(draft: Draft) -> bool:
    return bool(draft.workspace.describe(draft.state, draft.state.data.source).times[1:])


def _follow_up(request: str, draft: Draft) -> bool:
    if (rest := findings.interpret(request, draft)) is None:
        return False
    if rest:
        language.interpret(rest, draft)
    return True
