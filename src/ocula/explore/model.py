"""The policy of a language model. It sees what the built-in one does, and has the same moves."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ocula.agents.briefing import picture_facts, quoted
from ocula.agents.job import Job, prompt, sections
from ocula.agents.plans import Form
from ocula.agents.words import clipped
from ocula.analysis.budgets import budget_size
from ocula.analysis.standouts import Standout
from ocula.engine.draft import Draft
from ocula.explore import claims, looks
from ocula.explore.builtin import BuiltIn
from ocula.explore.moves import ChooseDataset, CloseUp, Isovolume, Survey
from ocula.explore.moves.base import Move
from ocula.explore.moves.surveys import lead_of
from ocula.explore.notebook import Notebook
from ocula.explore.observation import Choice, Observation
from ocula.models.endpoints import ModelError
from ocula.models.team import tokens_in
from ocula.wording import dimensions, listing, number, plural, point, span

MOST_TOKENS = 2500
_SPARE = 100
"""For what is added when a reply must be asked for again."""
_SEEN_AROUND = 4.0


class Next(Form):
    why: str = ""
    move: int | None = None
    zoom: tuple[float, float, float] | None = None
    isovolume: tuple[float, float] | None = None
    time: int | None = None
    search: str = ""


class Summary(Form):
    summary: str


@dataclass
class ByModel:
    job: Job
    draft: Draft
    name: str = "a language model"
    failure: str = ""
    """Why the built-in policy took over."""

    def choose(self, observation: Observation) -> Choice | None:
        if self.failure or not observation.notebook.overviews:
            return BuiltIn().choose(observation)
        try:
            return self._asked(observation)
        except ModelError as error:
            self.failure = str(error)
            self.name += f", and from step {observation.notebook.step + 1} the built-in policy"
            self.draft.note(f"The built-in policy took over from the model. {error}")
            return BuiltIn().choose(observation)

    def _asked(self, observation: Observation) -> Choice | None:
        """A choice whose preconditions do not hold never reaches the engine."""
        team, objection = self.job.team, ""
        pictures = [*filter(None, [observation.notebook.entries[-1].picture])]
        for _ in range(self.job.attempts):
            text = self._briefing(observation, "explore", objection)
            said = team.fill(
                "planning", Next, prompt("explore"), text, pictures, _schema(observation)
            )
            team.note("explore", **said.model_dump(mode="json", exclude_defaults=True))
            try:
                move = _move(said, observation, self.draft)
            except ValueError as error:
                objection = f"It could not be made: {error}"
            else:
                why, _ = claims.checked(clipped(said.why, 240), text)
                return Choice(move, why) if move else None
        raise ModelError(f"Its choices could not be made. {objection}")

    def sum_up(self, observation: Observation) -> str:
        if self.failure or not observation.notebook.overviews:
            return ""
        text = self._briefing(observation, "sum_up", "")
        try:
            said = self.job.team.fill("planning", Summary, prompt("sum_up"), text).summary
        except ModelError as error:
            return f"The model gave no summary. {error}"
        notebook = observation.notebook
        measured = [own for one in notebook.found for own in one.finding.measurements.values()]
        evidence = " ".join([_data(notebook), *(entry.result for entry in notebook.entries)])
        evidence += " ".join(one.finding.text for one in notebook.found)
        kept, removed = claims.checked(clipped(said, 1200), evidence, measured)
        gone = (
            f" Left out: {plural(removed, 'sentence')} with a number that no measurement supports."
        )
        return (
            f"The model's reading, whose numbers are checked and whose words are not: {kept}"
            * bool(kept)
            + gone * bool(removed)
        ).strip()

    def _briefing(self, observation: Observation, task: str, objection: str) -> str:
        """Each part is shortened until all fit."""
        notebook, workspace = observation.notebook, self.draft.workspace
        room = min(MOST_TOKENS, self.job.team.room("planning", 900)) - _SPARE
        is_choosing = task == "explore"
        moves = [f"{at}. {move.title}" for at, move in enumerate(observation.moves, start=1)]
        for most in (400, 240, 140, 80, 40):
            found = [self.job.told(one.finding.text, most) for one in notebook.found[:8]]
            recent = [
                f"{one.number}. {self.job.told(f'{one.move}: {one.result}', most)}"
                for one in notebook.entries[-4:]
            ]
            text = sections(
                objective=clipped(notebook.objective.text, 2 * most),
                data=clipped(_data(notebook), 2 * most + 200),
                findings="\n".join(f"- {one}" for one in found) or "None.",
                recent_steps="\n".join(recent),
                picture=_picture(observation, picture_facts(observation.scene, workspace), most)
                * is_choosing,
                budget=_budget(observation) * is_choosing,
                moves="\n".join(["0. Stop", *(clipped(one, most + 60) for one in moves)])
                * is_choosing,
                your_last_choice=objection,
            )
            if tokens_in(prompt(task) + text) <= room:
                break
        return text


def _data(notebook: Notebook) -> str:
    look = notebook.overview
    block, description = look.block, look.block.source.describe()
    low, median, high = np.quantile(block.summary.sample, [0.01, 0.5, 0.99])
    materials = listing(number(one.value) for one in notebook.materials)
    return (
        f"{quoted(description.name)}, field {quoted(block.name)}, from {point(block.bounds[0])} to "
        f"{point(block.bounds[1])}, seen as {dimensions(look.grid.shape)} samples. Values "
        f"{span(block.summary.min, block.summary.max)}; median {number(median)}, and 98% within "
        f"{span(low, high)}. Time steps 0 to {len(description.times) - 1}."
    ) + f" Materials part at {materials}." * bool(materials)


def _picture(observation: Observation, facts: str, most: int) -> str:
    own = observation.notebook.entries[-1].information
    return clipped(facts, most) + (
        "" if own is None else f"\nHow much it shows, from 0 to 1: {own:.2f}."
    )


def _budget(observation: Observation) -> str:
    is_limited = np.isfinite(observation.transfer)
    each = f" A read may take {budget_size(observation.transfer)}." if is_limited else ""
    return f"{plural(observation.notebook.steps_left, 'step')} left.{each}"


def _move(said: Next, observation: Observation, draft: Draft) -> Move | None:
    """Raises `ValueError`, with what would work."""
    notebook, look = observation.notebook, observation.notebook.overview
    move: Move
    if said.move:
        if not 0 < said.move <= len(observation.moves):
            raise ValueError(f"the moves are 0 to {len(observation.moves)}.")
        return observation.moves[said.move - 1]
    if said.zoom:
        index = look.grid.to_index(said.zoom)
        if ((index < -0.5) | (index > np.array(look.grid.shape) - 0.5)).any():
            raise ValueError("that place is outside the data.")
        spot = Standout(0, 0, tuple(index[::-1]), _SEEN_AROUND, is_outside=False)
        lead = lead_of(spot, look, draft, notebook)
        if not looks.can_look_closer(draft, look, lead.box):
            raise ValueError("there is no finer data there within the budget.")
        move = CloseUp((lead,))
    elif said.isovolume:
        (low, high), summary = sorted(said.isovolume), look.block.summary
        if low >= summary.max or high <= summary.min or look.block.flat_axis is not None:
            raise ValueError(
                f"an isovolume needs 3-D values within {span(summary.min, summary.max)}."
            )
        move = Isovolume(low, high)
    elif said.time is not None:
        if said.time in notebook.overviews or not 0 <= said.time < len(
            look.block.source.describe().times
        ):
            raise ValueError("that time step was seen already, or is not there.")
        move = Survey(said.time)
    elif said.search:
        if not draft.workspace.from_catalog:
            raise ValueError("this study is of one dataset, and not of the catalog.")
        move = ChooseDataset(said.search)
    else:
        return None
    if move.key in notebook.made:
        raise ValueError("that was done already.")
    return move


def _schema(observation: Observation) -> dict[str, Any]:
    def numbers(count: int) -> dict[str, Any]:
        return {"type": "array", "items": {"type": "number"}, "minItems": count, "maxItems": count}

    properties = {
        "why": {"type": "string", "maxLength": 200},
        "move": {"enum": [*range(len(observation.moves) + 1)]},
        "zoom": numbers(3),
        "isovolume": numbers(2),
        "time": {"type": "integer"},
        "search": {"type": "string", "maxLength": 100},
    }
    return {
        "type": "object",
        "properties": properties,
        "required": ["why"],
        "additionalProperties": False,
    }
