"""Starting a study, and taking one up again."""

import os
from pathlib import Path

from ocula import sources
from ocula.actions.common import SetSize
from ocula.analysis.workspace import Workspace
from ocula.errors import OculaError
from ocula.settings import Settings
from ocula.sources.names import stem_of
from ocula.sources.samples import sample_note, sample_path
from ocula.state.base import State
from ocula.state.layers import Selection
from ocula.state.scene import Correction, Raw, Scene
from ocula.store.journal import Journal, StudyRecord
from ocula.study import media
from ocula.study.conversation import Conversation

Shape = tuple[int, int, int]


def begin(
    source: object,
    settings: Settings,
    size: tuple[int, int] | None = None,
    shape: Shape | None = None,
    dtype: str | None = None,
    offset: int = 0,
) -> Conversation:
    folder = None
    if isinstance(source, str | os.PathLike):
        path = sources.locate(os.fspath(source))
        folder = path if sources.kind_of(path) == "collection" else path.parent
    else:
        path = sources.snapshot(source, settings.home / "data")
    workspace = Workspace(settings, folder)
    start = first_state(path, workspace, shape, dtype, offset)
    if size:
        start = SetSize(width=size[0], height=size[1], unit="px").apply(start, workspace).state
    document = start.model_dump(mode="json")
    record = StudyRecord(str(path), str(folder) if folder else None, media.kind_of(start), document)
    return Conversation(record, workspace, Journal(settings.home))


def first_state(
    path: Path, workspace: Workspace, shape: Shape | None, dtype: str | None, offset: int
) -> State:
    """Empty, once the data's header has been found to be sound."""
    if bool(shape) != bool(dtype) or (offset and not shape):
        raise OculaError("A raw file needs both: --shape 64x64x64 --dtype uint8.")
    kind = "data" if shape else sources.kind_of(path)
    if kind == "collection":
        return Scene()
    if kind == "table":
        from ocula import ggplot
        from ocula.state.figure import Figure

        ggplot.warm_up()
        workspace.table(str(path))
        return Figure(source=str(path))
    scene = Scene()
    if shape and dtype:
        raw = Raw(shape=shape, dtype=dtype, offset=offset)
        scene = Scene(corrections={str(path): Correction(raw=raw)})
    field = workspace.describe(scene, str(path)).fields[0]
    return scene.but(data=Selection(source=str(path), field=field.name))


def take_up(study: str, settings: Settings, source: str | None = None) -> Conversation:
    """`source`, where given, must be the study's own."""
    journal = Journal(settings.home)
    record = journal.study(study)
    if source and sources.locate(source).resolve() != Path(record.source).resolve():
        raise OculaError(f"The study {record.id} is of {record.source}, not {source}.")
    return Conversation(record, workspace_of(record, settings), journal, journal.turns(record.id))


def workspace_of(record: StudyRecord, settings: Settings) -> Workspace:
    source = Path(record.source)
    if sample_note(source) and not source.exists():
        # A sample lives in the cache, which may have been cleared.
        sample_path(stem_of(source))
    return Workspace(settings, Path(record.folder) if record.folder else None)
