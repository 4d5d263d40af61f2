"""Autonomous exploration: observe, plan, act, evaluate, and report."""

from contextlib import suppress
from functools import partial

from ocula.actions.findings import KeepFindings, viewing
from ocula.actions.scene import ResetCamera, Unclip
from ocula.agents.job import Job
from ocula.engine.draft import Draft
from ocula.errors import OculaError
from ocula.explore import looks
from ocula.explore.builtin import BuiltIn
from ocula.explore.conclusion import Conclusion, conclude
from ocula.explore.loop import Exploration, picture_of
from ocula.explore.moves import Feature, Pores, Survey
from ocula.explore.moves.base import cut_through
from ocula.explore.notebook import Notebook
from ocula.explore.observation import Observation, Policy
from ocula.explore.report import write_report
from ocula.state.scene import Camera


def explore(job: Job, draft: Draft, notebook: Notebook) -> None:
    """All of it goes into the draft, as one turn. With no data seen, that turn changes nothing."""
    work = draft.copy()
    first = len(work.steps)
    _clear(work)
    exploration = Exploration(work, notebook, _policy(job, work))
    stop = exploration.run()
    if not notebook.overviews and stop != "user":
        raise OculaError(notebook.entries[-1].result)
    if notebook.objective.feature in notebook.unmet and not notebook.found:
        draft.exhibits = work.exhibits
        return draft.skip(job.request, notebook.unmet[notebook.objective.feature])
    conclusion = conclude(notebook, stop)
    remarks, last = "", exploration.observe()
    with suppress(KeyboardInterrupt):
        remarks = exploration.policy.sum_up(last) if stop != "user" else ""
    _illustrate(conclusion, notebook, work)
    _step_back(conclusion, notebook, work)
    steps, outcomes = len(notebook.entries), (step.outcome for step in work.steps[first:])
    warnings = tuple(dict.fromkeys(own for one in outcomes if one for own in one.warnings))
    work.apply(
        KeepFindings(
            findings=conclusion.findings, summary=conclusion.reply(steps, remarks), steps=steps,
            stopped=conclusion.stopped, warnings=warnings, covers=len(work.steps) - first,
        )
    )  # fmt: skip
    for words, why in notebook.unmet.items():
        work.skip(words, why)
    if stop in ("user", "read failed", "budget") or _is_short(last):
        work.skip("the rest of the exploration")
    assert job.study
    work.exhibits["report"] = partial(
        write_report, notebook, conclusion, job.study, policy=exploration.policy.name,
        remarks=remarks, warnings=[*work.notes, *warnings, *filter(None, [work.apology])],
    )  # fmt: skip
    return draft.adopt(work)


def _policy(job: Job, draft: Draft) -> Policy:
    if job.team.endpoint("planning") is None:
        return BuiltIn()
    from ocula.agents.briefing import withholding
    from ocula.explore.model import ByModel

    job.team.withhold = withholding(draft.state, job.workspace)
    return ByModel(job, draft)


def _clear(draft: Draft) -> None:
    """Of a camera and clips that were set for another picture."""
    camera = draft.state.camera
    usual = Camera(vertical=camera.vertical, front=camera.front, projection=camera.projection)
    with draft.reading_last():
        if draft.state.clips:
            draft.apply(Unclip())
        if camera != usual:
            draft.apply(ResetCamera())


def _is_short(observation: Observation) -> bool:
    """Whether some aim was never taken up."""
    notebook = observation.notebook
    is_one_time = notebook.wants("time") and len(notebook.overviews) == 1
    return any(
        isinstance(move, Feature) or move == Pores() or (isinstance(move, Survey) and is_one_time)
        for move in observation.moves
    )


def _illustrate(conclusion: Conclusion, notebook: Notebook, draft: Draft) -> None:
    for found in conclusion.found:
        if found.is_drawn_apart:
            found.picture = picture_of(viewing(found.finding, draft.state), draft)
        found.picture = found.picture or notebook.entries[found.finding.step - 1].picture


def _step_back(conclusion: Conclusion, notebook: Notebook, draft: Draft) -> None:
    """Unless the first finding is what is drawn, all of the data is, cut through that."""
    if not notebook.overviews or notebook.overview.block.summary.empty:
        return
    if conclusion.found and conclusion.findings[0].layers == draft.state.layers:
        return
    first, trial = next(iter(conclusion.findings), None), draft.copy()
    look = (
        notebook.overviews.get(first.data.time, notebook.overview) if first else notebook.overview
    )
    with suppress(OculaError):
        with trial.reading_last():
            looks.come_back(trial, look)
            cut_through(trial, look, first.position if first else None)
        draft.adopt(trial)
