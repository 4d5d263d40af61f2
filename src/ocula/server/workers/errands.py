"""In a worker: what belongs to no study."""

from dataclasses import asdict
from pathlib import Path
from urllib.parse import urlencode

from pydantic import ByteSize

from ocula.agents.reference import read_reference
from ocula.catalog.database import Catalog
from ocula.catalog.matches import Match
from ocula.catalog.search import search
from ocula.errors import OculaError
from ocula.models.embeddings import find_embedder
from ocula.models.endpoints import without_models
from ocula.server.errors import WrongKind
from ocula.server.places import API
from ocula.server.schemas.start import Check, Checks, Dataset, Datasets
from ocula.server.workers.desk import Desk
from ocula.server.workers.turns import shrunk
from ocula.settings import Settings
from ocula.sources.atomic import write_whole
from ocula.study import checkup, opening
from ocula.study.conversation import Conversation
from ocula.study.improvement import Improvement

_PREVIEW_BYTES = ByteSize(4_000_000)


def search_catalog(text: str, group: str | None, limit: int, desk: Desk) -> Datasets:
    embedder = find_embedder(desk.settings) if text.strip() else None
    found = search(Catalog(desk.settings.home), text, embedder, limit, group)
    remarks = [*found.notes, *(found.warnings if text.strip() else ())]
    says = " ".join(remarks) if found.results else found.says()
    return Datasets(results=[*map(_dataset, found.results)], count=found.count, says=says)


def _dataset(match: Match) -> Dataset:
    source = f"catalog:{match.entry.id}" if match.entry.address else None
    preview = source and f"{API}/previews?{urlencode({'source': source})}"
    more = {"source": source, "preview": preview, "summary": match.entry.summary}
    return Dataset.model_validate(match.to_json() | more)


def draw_preview(source: str, path: Path, desk: Desk) -> None:
    """From a small read, and with no trace in the journal."""
    transfer = min(desk.settings.transfer or _PREVIEW_BYTES, _PREVIEW_BYTES)
    settings = without_models(desk.settings).model_copy(update={"transfer": transfer})
    begun = opening.begin(source, settings)
    glance = Conversation(begun.record, begun.workspace, None)
    turn = glance.ask("show it" if glance.kind == "scene" else "plot this", preview=True)
    if not (drawing := glance.picture(preview=True)):
        raise OculaError(turn.reply.splitlines()[0])
    write_whole(path, shrunk(drawing.png))


def check_reference(path: Path, desk: Desk) -> None:
    try:
        read_reference(path)
    except OculaError as error:
        raise WrongKind(str(error).replace(str(path), "this file")) from None


def try_model(settings: Settings, desk: Desk) -> Checks:
    return Checks(checks=[Check(**asdict(check)) for check in checkup.model_checks(settings)])


def improve(desk: Desk) -> None:
    for _ in Improvement(desk.settings).run():
        pass
