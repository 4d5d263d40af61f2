"""The orchestrator's plan: what it is told, and the form of its reply."""

import json
import re
from collections.abc import Collection
from typing import Any, Literal, get_args

from pydantic import BaseModel, model_validator

from ocula.actions.generated import in_words, programs_of
from ocula.agents import briefing, retrieval
from ocula.agents.job import Job, prompt, sections
from ocula.agents.repertoire import Menu, Schema, menu_for
from ocula.agents.words import clipped, stems
from ocula.knowledge.library import Version
from ocula.models.team import PICTURE_TOKENS, tokens_in

Kind = Literal["act", "code", "edit", "look", "answer", "ask", "decline"]
View = Literal["front", "back", "left", "right", "top", "bottom"]

_REPLY_TOKENS = 500
_NAMES_TOKENS = 420
_MENU_SHARE = 0.22
_QUESTION = re.compile(
    r"\?|\b(what|which|why|how|where|who|explain|describe|tell me|caption|summari[sz]e|interpret)\b"
    r"|^(is|are|does|do|did|was|were|has|have|should)\b",
    re.IGNORECASE,
)


class Form(BaseModel):
    """A model's reply. What it adds is ignored, and a null is as good as nothing."""

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        is_object = isinstance(given, dict)
        return {k: v for k, v in given.items() if v not in (None, "")} if is_object else given


class Needs(Form):
    """What a generated layer or plot must be found to have."""

    shows: Literal["isosurface", "volume", "slice", "other"] = "other"
    field: str | None = None
    isovalue: float | None = None
    axis: Literal["x", "y", "z"] | None = None
    colormap: str | None = None
    x: str | None = None
    y: str | None = None


class Plan(Form):
    plan: Kind
    steps: list[dict[str, Any]] = []
    more: bool = False
    """Whether the rest of the plan waits on what these steps find."""
    task: str = ""
    """What code is to draw, or to change."""
    needs: Needs = Needs()
    module: str = ""
    values: dict[str, Any] = {}
    view: View | None = None
    priority: Literal["cost", "breadth"] = "cost"
    cannot: list[str] = []
    say: str = ""


def make_plan(job: Job, feedback: str, favoured: Collection[str]) -> tuple[Plan, Menu]:
    team, state, kinds = job.team, job.state, _kinds(job)
    drawing = job.draw(state) if state.is_drawn and team.can_see("planning") else None
    room = team.room("planning", _REPLY_TOKENS + PICTURE_TOKENS * bool(drawing))
    candidates = job.library.candidates(job.request) if "code" in kinds and job.is_scene else []
    instructions = _instructions(job, kinds, bool(candidates))
    is_small = room < 6000
    recent = 2 if is_small else 6
    context = sections(
        data=briefing.data_facts(state, job.workspace, job.request, room // 3),
        picture=briefing.picture_facts(state, job.workspace),
        library="\n".join(map(_of_module, candidates)),
        documents=retrieval.quoted(retrieval.passages(job), job, 600 if is_small else 2400),
        related_turns=retrieval.related_turns(job, recent, 1 if is_small else 4),
        recent_turns=briefing.recent_turns(job, recent),
        reference_to_imitate=job.reference,
        built_in_reader=_reading(job),
        request=job.request,
        done_so_far=_so_far(job, room // 4),
        your_last_plan=feedback,
    )
    left = min(room - tokens_in(instructions + context) - _NAMES_TOKENS, round(_MENU_SHARE * room))
    menu = menu_for(state, job.workspace, _wanted(job), {*favoured, "set_parameters"}, left)
    text = f"{sections(actions=menu.text)}\n\n{context}"
    schema = _schema(job, menu, kinds, candidates)
    pictures = [drawing.png] if drawing else []
    plan = team.fill(
        "planning", Plan, f"{instructions}\n\n{menu.names}".strip(), text, pictures, schema
    )
    team.note("plan", **plan.model_dump(mode="json", exclude_defaults=True))
    return plan, menu


def is_question(request: str) -> bool:
    return bool(_QUESTION.search(request.strip()))


def _wanted(job: Job) -> set[str]:
    """The words that could point to an action: a column's name points to none."""
    names = [] if job.is_scene else job.workspace.table(job.state.source, job.state.sheet).columns
    earlier = job.earlier[-1]["request"] if job.is_reply else ""
    words = stems(f"{job.request} {job.reference} {earlier}")
    return words - stems(" ".join(column.name for column in names if column.name in job.request))


def _kinds(job: Job) -> list[Kind]:
    state, asks = job.state, is_question(job.request)
    applies = {
        "code": not job.is_scene or state.data is not None,
        "edit": bool(programs_of(state)),
        "look": asks and state.is_drawn,
        "answer": asks,
    }
    return [kind for kind in get_args(Kind) if applies.get(kind, True)]


def _instructions(job: Job, kinds: list[Kind], has_library: bool) -> str:
    """A line of the prompt that starts with [tags] is there only when all of them hold."""
    holding = {*kinds, "scene" if job.is_scene else "figure", *["library"] * has_library}
    holding |= {"reference"} if job.reference else set()
    holding |= {"documents"} if retrieval.passages(job) else set()
    lines = (re.fullmatch(r"(?:\[([\w ]+)\] )?(.*)", line) for line in prompt("plan").split("\n"))
    return "\n".join(line[2] for line in lines if line and set((line[1] or "").split()) <= holding)


def _reading(job: Job) -> str:
    if job.reading is None or job.so_far or not job.reading.unused:
        return ""
    done = (step.action for step in job.reading.steps if step.outcome)
    done = (one for one in done if not one.parameters.get("stand_in"))
    steps = ", ".join(json.dumps({"action": one.action} | one.parameters) for one in done)
    left = ", ".join(json.dumps(words, ensure_ascii=False) for words in job.reading.unused)
    guess = f"Its guess, not applied: {clipped(steps, 600)}\n" * bool(steps)
    return f"{guess}It could not carry out {clipped(left, 300)}."


def _so_far(job: Job, most: int) -> str:
    said = " ".join(outcome.says for outcome in job.so_far.outcomes) if job.so_far else ""
    return said and f"{job.told(said, most)}\nGive only the steps that are left."


def _of_module(version: Version) -> str:
    values = clipped(in_words(version.parameters), 200) or "no parameters"
    name, request = briefing.quoted(version.name), clipped(version.request, 150)
    return f"{version.module}: {name}, written for {request!r} ({values})"


def _schema(job: Job, menu: Menu, kinds: list[Kind], candidates: list[Version]) -> Schema:
    # Under a grammar, a small model repeats itself until a bound stops it.
    most = max(4, len(f"{job.request} {job.reference}".split()) // 2)
    text: Schema = {"type": "string", "maxLength": 300}
    needs: Schema = {"x": text, "y": text}
    if job.is_scene:
        needs = {"shows": {"enum": ["isosurface", "volume", "slice", "other"]}, "field": text}
        needs |= {"isovalue": {"type": "number"}, "axis": {"enum": [*"xyz"]}, "colormap": text}
    properties: Schema = {
        "plan": {"enum": kinds},
        "steps": {"type": "array", "items": menu.schema, "maxItems": most},
        "more": {"type": "boolean"},
        "task": text,
        "needs": {"type": "object", "properties": needs, "additionalProperties": False},
    }
    if candidates:
        properties["module"] = {"enum": [version.module for version in candidates]}
        properties["values"] = {"type": "object", "additionalProperties": True}
    properties |= {"view": {"enum": get_args(View)}} if job.is_scene else {}
    properties |= {"priority": {"enum": ["cost", "breadth"]}}
    properties |= {"cannot": {"type": "array", "items": text, "maxItems": 2}, "say": text}
    closed = {"required": ["plan"], "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}
