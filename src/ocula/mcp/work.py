"""In a worker: the workbench's own turns, each with its picture and its numbers."""

import shutil
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ocula.agents.briefing import withheld, withholding
from ocula.errors import OculaError
from ocula.mcp import repertoire
from ocula.mcp.results import Picture, Result
from ocula.server.notes import FILES, Exhibits, Standing
from ocula.server.samples import examples_for
from ocula.server.workers import errands, turns
from ocula.server.workers.desk import Desk
from ocula.sources import fence
from ocula.sources.fence import Fence, Outside
from ocula.store.journal import Journal
from ocula.study import files, media
from ocula.study.conversation import HINT, Conversation
from ocula.study.study import Study
from ocula.wording import listing

_OF_A_TURN = ("status", "reply", "unused", "warnings", "values", "actions", "suggestions")
_OURS = ("study", "status", "source")
_OF_A_DATASET = {"name", "source", "summary", "description", "reason", "bytes"}
_OF_AN_ENTRY = ("name", "path", "bytes")
_MOST_PICTURES = 2


def search_catalog(text: str, limit: int, desk: Desk) -> Result:
    found = errands.search_catalog(text, None, limit, desk)
    results = [one.model_dump(mode="json", include=_OF_A_DATASET) for one in found.results]
    return Result({"results": results, "count": found.count, "reply": found.says})


def opened(study: str, desk: Desk) -> Result:
    conversation = desk.conversation(study)
    facts, says = media.about(conversation.state, conversation.workspace)
    if "datasets" in facts:
        facts["datasets"] = [
            {key: own for key, own in one.items() if own and key in _OF_AN_ENTRY}
            for one in facts["datasets"]
        ]
    standing = Standing.read(desk.places.turn(study, 0)) or Standing()
    ideas = examples_for(conversation.record.source) or standing.suggestions
    return Result({"study": study, "reply": says, "data": facts, "suggestions": ideas})


def ask(request: str, like: Path | None, study: str, desk: Desk) -> Result:
    reference = fence.admit(like) if like else None
    return _taken(lambda: turns.ask(request, reference, study, desk), study, desk)


def apply(steps: Sequence[tuple[str, dict[str, Any]]], study: str, desk: Desk) -> Result:
    typed = [repertoire.typed(*step) for step in steps]
    return _taken(lambda: turns.apply(typed, study, desk), study, desk)


def explore(objective: str, steps: int, study: str, desk: Desk) -> Result:
    result = _taken(lambda: turns.explore(objective, steps, study, desk), study, desk)
    # The explorer's many moves are in the report, and would bury its findings here.
    return Result(result.facts | {"actions": []}, result.pictures, result.is_error)


def show(study: str, desk: Desk) -> Result:
    conversation = desk.conversation(study)
    said = [{key: one.turn[key] for key in ("request", "status")} for one in conversation.turns]
    said.reverse()
    facts: dict[str, Any] = {"study": study, "source": conversation.record.source, "turns": said}
    facts[conversation.kind] = conversation.document()
    drawing = conversation.picture()
    return Result(_discreet(facts, conversation), [Picture.of(drawing.png)] if drawing else [])


def save(path: Path, overwrite: bool, within: Fence, study: str, desk: Desk) -> Result:
    """Made apart first, since a script brings its data along, and each file must be let in."""
    conversation = desk.conversation(study)
    _admit(path, True, within, conversation)
    for number in range(1, len(conversation.turns) + 1):
        for role, made in _exhibits(study, number, desk).items():
            conversation.extras.pop(role, None)
            conversation.extras[role] = made
    try:
        with TemporaryDirectory(prefix="ocula-") as scratch:
            with warnings.catch_warnings(
                record=True, action="always", category=UserWarning
            ) as told:
                Study(conversation).save(Path(scratch, path.name))
            drafts = sorted(one for one in Path(scratch).rglob("*") if one.is_file())
            places = {one: path.parent / one.relative_to(scratch) for one in drafts}
            for place in places.values():
                _admit(place, overwrite, within, conversation)
            for draft, place in places.items():
                with files.writing(place.parent):
                    shutil.copyfile(draft, place)
    finally:
        conversation.extras.clear()
    for last in Journal(desk.settings.home).turns(study)[-1:]:
        noted = {role: places.get(Path(own)) for role, own in last.files.items()}
        conversation.note_files({role: own for role, own in noted.items() if own} | {"saved": path})
    shortfalls = [str(one.message) for one in told if one.category is UserWarning]
    return Result({"study": study, "files": [*places.values()], "warnings": shortfalls})


def _admit(path: Path, overwrite: bool, within: Fence, conversation: Conversation) -> None:
    if not within.allows(path):
        folders = listing(map(str, within.folders), "or")
        raise Outside(f"Files are written only under {folders}, and {path} is not there.")
    read = (conversation.record.source, *conversation.fingerprints)
    if path.resolve() in (Path(source).resolve() for source in read):
        raise OculaError(f"{path} is this study's data; save under another name.")
    if path.exists() and not overwrite:
        raise OculaError(f"{path} is there already. Choose another name, or set overwrite.")


def _taken(take: Callable[[], int], study: str, desk: Desk) -> Result:
    before = desk.conversation(study).state
    number, conversation = take(), desk.conversation(study)
    turn = conversation.turns[number - 1].turn
    drawing = None if conversation.state.looks_like(before) else conversation.picture()
    made = _exhibits(study, number, desk)
    pngs = [drawing.png] if drawing else []
    pngs += [path.read_bytes() for path in made.values() if path.suffix == ".png"]
    facts = {"study": study, "turn": number} | {key: turn[key] for key in _OF_A_TURN}
    facts["reply"] = f"\n{turn['reply']}".split(f"\n{HINT}")[0].strip()
    facts["made"] = {role: path.suffix for role, path in made.items()}
    pictures = [*map(Picture.of, pngs[:_MOST_PICTURES])]
    is_error = turn["status"] in ("failed", "unclear")
    return Result(_discreet(facts, conversation), pictures, is_error)


def _discreet(facts: dict[str, Any], conversation: Conversation) -> dict[str, Any]:
    """An assistant is a model like any other, and is told no cell that identifies a person."""
    if conversation.kind == "scene":
        return facts
    withhold = withholding(conversation.state, conversation.workspace)
    return {key: own if key in _OURS else withheld(own, withhold) for key, own in facts.items()}


def _exhibits(study: str, number: int, desk: Desk) -> dict[str, Path]:
    folder = desk.places.turn(study, number)
    noted = Exhibits.read(folder)
    return {role: folder / FILES / name for role, name in noted.files.items()} if noted else {}
