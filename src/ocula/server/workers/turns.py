"""In a worker: opening a study, and taking a turn while telling what happens."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import Any

from PIL import Image

from ocula import language
from ocula.actions.base import Action
from ocula.agents.reference import read_reference
from ocula.engine.draft import Draft
from ocula.engine.timeline import Timeline
from ocula.errors import OculaError
from ocula.progress import tell
from ocula.server import viewing
from ocula.server.notes import FILES, THUMBNAIL, Exhibits, Standing
from ocula.server.places import API
from ocula.server.schemas.start import Opening
from ocula.server.schemas.studies import JobKind, Resolved, Step
from ocula.server.workers.charts import chart_of
from ocula.server.workers.desk import Desk
from ocula.server.workers.paths import admit_paths
from ocula.sources.addresses import redacted
from ocula.sources.atomic import write_whole
from ocula.sources.fence import Outside
from ocula.state.scene import Scene
from ocula.store.journal import Journal
from ocula.study import exploring, media, opening
from ocula.study.conversation import Conversation

_THUMBNAIL_SIDE = 320
_Taking = Callable[[Conversation], object]
_Steps = list[tuple[Step, bytes | None]]


def begin(given: Opening, desk: Desk) -> str:
    conversation = opening.begin(
        given.source, desk.settings, shape=given.shape, dtype=given.dtype, offset=given.offset
    )
    desk.keep(conversation)
    _note_standing(conversation, desk)
    Journal(desk.settings.home).begin(conversation.record)
    return conversation.record.id


def ask(request: str, like: Path | None, study: str, desk: Desk) -> int:
    """This and the other kinds of turn give the turn's number."""
    reference = read_reference(like) if like else None
    return _say("ask", request, study, desk, lambda c: c.ask(request, _is_scene(c), reference))


def apply(actions: Sequence[Action], study: str, desk: Desk) -> int:
    return _take("apply", study, desk, lambda c: c.apply(*actions, preview=_is_scene(c)))


def explore(objective: str, steps: int, study: str, desk: Desk) -> int:
    return _say("explore", objective, study, desk, lambda c: exploring.explore(c, objective, steps))


def note_standing(study: str, desk: Desk) -> None:
    """Of a study whose last turn was taken elsewhere."""
    _note_standing(desk.conversation(study), desk)


def draw_thumbnail(study: str, number: int, desk: Desk) -> None:
    conversation = desk.conversation(study)
    if number > len(conversation.turns):
        return
    state = media.state_from(conversation.turns[number - 1].state)
    if drawing := media.draw(state, conversation.workspace, preview=True):
        write_whole(desk.places.turn(study, number) / THUMBNAIL, shrunk(drawing.png))


def shrunk(png: bytes) -> bytes:
    image, buffer = Image.open(BytesIO(png)), BytesIO()
    image.thumbnail((_THUMBNAIL_SIDE, _THUMBNAIL_SIDE), Image.Resampling.LANCZOS)
    image.save(buffer, "PNG")
    return buffer.getvalue()


def _is_scene(conversation: Conversation) -> bool:
    """The browser draws a scene itself, so a turn needs only the small picture of it."""
    return isinstance(conversation.state, Scene)


def _say(kind: JobKind, words: str, study: str, desk: Desk, take: _Taking) -> int:
    def take_if_admitted(conversation: Conversation) -> None:
        try:
            admit_paths(words, conversation.workspace.folder)
        except Outside as refusal:
            why = str(refusal)
            conversation.take(redacted(words), lambda draft: draft.abandon("", why))
        else:
            take(conversation)

    return _take(kind, study, desk, take_if_admitted)


def _take(kind: JobKind, study: str, desk: Desk, take: _Taking) -> int:
    conversation = desk.conversation(study)
    with _watched(conversation, desk) as steps:
        take(conversation)
    desk.may_stop = False
    number = len(conversation.turns)
    _exhibits(kind, conversation, steps, desk.places.turn(study, number))
    # The turn stands, and the server asks again to learn why it cannot be drawn.
    with suppress(OculaError):
        _note_standing(conversation, desk)
    desk.places.forget_answers(study, number)
    return number


@contextmanager
def _watched(conversation: Conversation, desk: Desk) -> Iterator[_Steps]:
    """Gives the steps of any exploration, with their pictures."""
    workspace, steps = conversation.workspace, _Steps()
    desk.places.prune()

    def shown(png: bytes) -> str:
        return f"{API}/glimpses/{desk.places.put(png)}"

    def watch(scene: Scene) -> None:
        if drawing := media.draw(scene, workspace, preview=True):
            view = viewing.describe(scene, workspace, desk.places.put)
            tell("preview", view=view, picture=shown(drawing.png))

    def look_on(event: dict[str, Any]) -> None:
        facts = dict(event)
        png = facts.pop("png", None)
        tell(**facts, picture=shown(png) if png else None)
        if facts["event"] == "step":
            name = f"step-{facts['number']}.png" if png else None
            steps.append((Step.model_validate(facts | {"picture": name}), png))

    workspace.watcher, workspace.onlooker = watch, look_on
    try:
        yield steps
    finally:
        workspace.watcher = workspace.onlooker = None


def _exhibits(kind: JobKind, conversation: Conversation, steps: _Steps, folder: Path) -> None:
    """Out of the conversation's own folder, which goes with this process."""
    made = dict(conversation.extras)
    conversation.extras.clear()
    charts = list(filter(None, (chart_of(role, path) for role, path in made.items())))
    for role, path in list(made.items()):
        if path.suffix != ".csv" and path.with_suffix(".csv").exists():
            made[f"{role}_table"] = path.with_suffix(".csv")
    for path in made.values():
        write_whole(folder / FILES / path.name, path.read_bytes())
    for step, png in steps:
        if step.picture and png:
            write_whole(folder / FILES / step.picture, png)
    names = {role: path.name for role, path in made.items()}
    Exhibits(kind=kind, files=names, charts=charts, steps=[s for s, _ in steps]).write(folder)


def _note_standing(conversation: Conversation, desk: Desk) -> None:
    state, workspace, turns = conversation.state, conversation.workspace, conversation.turns
    folder = desk.places.turn(conversation.record.id, len(turns))
    standing = Standing(plan=media.plan(state))
    if drawing := conversation.picture(preview=_is_scene(conversation)):
        write_whole(folder / THUMBNAIL, shrunk(drawing.png))
        standing.repairs, standing.warnings = drawing.notes, drawing.warnings
    if isinstance(state, Scene):
        document = media.document(state, workspace, drawing)
        camera = document["camera"] if drawing else None
        standing.resolved = Resolved.model_validate(document | {"camera": camera})
    if not turns:
        standing.suggestions = language.suggest(Draft(Timeline((state,)), workspace))
    standing.write(folder)
