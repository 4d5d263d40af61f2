"""Starting a study, and taking one up again."""

import os
from pathlib import Path

from ocula import sources
from ocula.actions.common import SetSize
from ocula.analysis.budgets import memory_of
from ocula.analysis.workspace import Workspace
from ocula.errors import OculaError
from ocula.settings import Settings
from ocula.sources.addresses import is_url, redacted
from ocula.sources.names import stem_of
from ocula.sources.patterns import series_in
from ocula.sources.samples import sample_note, sample_path
from ocula.state.base import State
from ocula.state.layers import Selection
from ocula.state.reads import Budget
from ocula.state.scene import Correction, Raw, Scene
from ocula.store.journal import Journal, StudyRecord
from ocula.study import media, plugins
from ocula.study.conversation import Conversation

Shape = tuple[int, int, int]
CATALOG = "catalog:"


def begin(
    source: object,
    settings: Settings,
    size: tuple[int, int] | None = None,
    shape: Shape | None = None,
    dtype: str | None = None,
    offset: int = 0,
) -> Conversation:
    typed = os.fspath(source) if isinstance(source, str | os.PathLike) else None
    address: str | None
    if typed is None:
        address, folder = str(sources.snapshot(source, settings.home / "data")), None
    else:
        address, folder = _found(typed, settings)
    workspace = Workspace(settings, folder)
    workspace.from_catalog = _is_of_catalog(typed or "")
    start = first_state(address, workspace, shape, dtype, offset)
    if size:
        start = SetSize(width=size[0], height=size[1], unit="px").apply(start, workspace).state
    document = start.model_dump(mode="json")
    name = _named(typed) if typed else address
    record = StudyRecord(
        name or "", str(folder) if folder else None, media.kind_of(start), document
    )
    return Conversation(record, workspace, Journal(settings.home))


def _is_of_catalog(typed: str) -> bool:
    return typed.strip().lower().startswith(CATALOG)


def _named(typed: str) -> str:
    """What a study is said to be of."""
    if _is_of_catalog(typed):
        return CATALOG + typed.strip()[len(CATALOG) :].strip()
    return sources.address_of(typed)


def _found(typed: str, settings: Settings) -> tuple[str | None, Path | None]:
    """The data, unless a request is to choose it, and the folder of the datasets beside it."""
    is_listed = _is_of_catalog(typed)
    if is_listed:
        from ocula import catalog

        if (listed := catalog.locate(typed.strip(), settings)) is None:
            return None, None
        typed = listed
    address = sources.address_of(typed)
    if is_url(address):
        from ocula.sources import urls

        return str(urls.kept_table(address, settings)) if urls.is_table(address) else address, None
    path = Path(address)
    folder = path if sources.kind_of(path) == "collection" else path.parent
    if folder == path and (series := series_in(folder, memory_of(settings))):
        address = str(series)
    return address, None if is_listed else folder


def first_state(
    address: str | Path | None,
    workspace: Workspace,
    shape: Shape | None,
    dtype: str | None,
    offset: int,
) -> State:
    """Empty, once the data's header has been found to be sound."""
    if bool(shape) != bool(dtype) or (offset and not shape):
        raise OculaError("A raw file needs both: --shape 64x64x64 --dtype uint8.")
    scene = Scene(budget=Budget(transfer=workspace.settings.transfer))
    if address is None:
        return scene
    source = str(address)
    kind = "data" if shape or is_url(source) else sources.kind_of(Path(source))
    if kind == "collection":
        return scene
    if kind == "table":
        from ocula import ggplot
        from ocula.state.figure import Figure

        ggplot.warm_up()
        workspace.table(source)
        return Figure(source=source)
    if shape and dtype:
        raw = Raw(shape=shape, dtype=dtype, offset=offset)
        scene = scene.but(corrections={source: Correction(raw=raw)})
    field = workspace.describe(scene, source).fields[0]
    return scene.but(data=Selection(source=source, field=field.name))


def take_up(study: str, settings: Settings, source: str | None = None) -> Conversation:
    """`source`, where given, must be the study's own. A new transfer budget is a turn."""
    journal = Journal(settings.home)
    record = journal.study(study)
    if source and not _is_own(source, record):
        raise OculaError(f"The study {record.id} is of {record.source}, not {redacted(source)}.")
    turns = journal.turns(record.id)
    plugins.require(turns)
    earlier = Conversation(record, workspace_of(record, settings), journal, turns)
    state, transfer = earlier.state, settings.transfer
    if isinstance(state, Scene) and transfer and transfer != state.budget.transfer:
        from ocula.actions.scene import SetResolution

        if (turn := earlier.apply(SetResolution(transfer=transfer))).status != "done":
            raise OculaError(turn.reply.splitlines()[0])
    return earlier


def _is_own(typed: str, record: StudyRecord) -> bool:
    named = _named(typed)
    if _is_of_catalog(named) or _is_of_catalog(record.source):
        data = record.start.get("data") or {}
        is_bare = named == CATALOG and _is_of_catalog(record.source)
        return is_bare or named in (record.source, data.get("source"))
    if is_url(named) or is_url(record.source):
        return named.rstrip("/") == record.source.rstrip("/")
    return Path(named).resolve() == Path(record.source).resolve()


def workspace_of(record: StudyRecord, settings: Settings) -> Workspace:
    source = Path(record.source)
    if sample_note(source) and not source.exists():
        # A sample lives in the cache, which may have been cleared.
        sample_path(stem_of(source))
    workspace = Workspace(settings, Path(record.folder) if record.folder else None)
    workspace.from_catalog = _is_of_catalog(record.source)
    return workspace
