"""Studies as the API shows them, from the journal and the notes beside it."""

import re
import shutil
from pathlib import Path
from urllib.parse import quote

from ocula.catalog.database import Catalog
from ocula.server.errors import Missing
from ocula.server.notes import FILES, THUMBNAIL, Exhibits, Standing
from ocula.server.places import Places, url_of
from ocula.server.samples import examples_for
from ocula.server.schemas.studies import File, Study, StudySummary, Turn
from ocula.sources.addresses import is_url, name_of
from ocula.sources.fence import Fence, Outside
from ocula.state.figure import Figure
from ocula.state.scene import Scene
from ocula.store.journal import Journal, Json, StudyRecord, TurnRecord
from ocula.study import media
from ocula.study.conversation import HINT
from ocula.study.opening import CATALOG

_DOWNLOADS = {
    "scene": {"image": "scene.png", "script": "scene.py"},
    "figure": {
        "image": "figure.png", "pdf": "figure.pdf", "svg": "figure.svg", "script": "figure.R",
        "table": "figure_table.csv",
    },
}  # fmt: skip
_CALL = re.compile(r"[A-Z]\w+\(.*\)", re.DOTALL)


def is_path(source: str) -> bool:
    typed = source.strip().lower()
    return bool(typed) and not (is_url(typed) or typed.startswith(("sample:", CATALOG)))


class Archive:
    def __init__(self, places: Places, fence: Fence) -> None:
        self.journal = Journal(places.home)
        self._places, self._fence = places, fence

    def record(self, study: str) -> StudyRecord:
        """Of a study that exists, and whose data lies within the served folders."""
        if not (record := self.journal.find(study)):
            raise Missing(f"There is no study {study}.")
        self._admit(record.source)
        return record

    def summaries(self) -> list[StudySummary]:
        rows = [*self.journal.untouched(), *self.journal.studies()]
        return [self._summary(row) for row in sorted(rows, key=_updated, reverse=True)]

    def study(self, study: str) -> tuple[Study, bool]:
        """And whether its standing has been noted."""
        record, turns = self.record(study), self.journal.turns(study)
        state = media.state_from(turns[-1].state if turns else record.start)
        kind, noted = media.kind_of(state), Standing.read(self._places.turn(study, len(turns)))
        standing = noted or Standing()
        names = dict(_DOWNLOADS[kind]) if state.is_drawn else {}
        if isinstance(state, Figure) and all(panel.picture for panel in state.panels):
            names.pop("table", None)
        if turns:
            names |= {"report": "report.html", "bundle": f"ocula-{study}.zip"}
            names |= {"crate": f"ocula-{study}.crate.zip"}
        version = f"?turn={len(turns)}"
        first = examples_for(record.source) or standing.suggestions
        shown = {
            "study": study,
            "name": self._name(record.source),
            "source": record.source,
            "kind": kind,
            "scene": state if isinstance(state, Scene) else None,
            "figure": None if isinstance(state, Scene) else state,
            "problem": None,
            "turns": [self._turn(study, n, turn) for n, turn in enumerate(turns, start=1)],
            "can_undo": bool(turns and turns[-1].place),
            "can_redo": bool(turns and turns[-1].place < turns[-1].kept - 1),
            "suggestions": turns[-1].turn.get("suggestions", []) if turns else first,
            "picture": url_of(study, "picture") + version if state.is_drawn else None,
            "downloads": [
                File(role=role, name=name, url=url_of(study, "downloads", role))
                for role, name in names.items()
            ],
            "jobs": [],
        }
        return Study.model_validate(dict(standing) | shown), noted is not None

    def branch(self, study: str, turns: int) -> str:
        record = self.record(study)
        if turns > self.journal.count(study):
            raise Missing(f"The study has no turn {turns}.")
        twig = self.journal.branch(record, turns).id
        for number in range(turns + 1):
            if (folder := self._places.turn(study, number)).is_dir():
                shutil.copytree(folder, self._places.turn(twig, number))
        return twig

    def file(self, study: str, number: int, name: str) -> Path:
        folder = self._places.turn(study, number)
        exhibits = Exhibits.read(folder)
        if not (exhibits and exhibits.has(name)):
            raise Missing(f"Turn {number} has no file {name}.")
        return folder / FILES / name

    def _admit(self, source: str) -> None:
        if is_path(source):
            self._fence.admit(Path(source))

    def _name(self, source: str) -> str:
        if not source.startswith(CATALOG):
            return name_of(source)
        name = source.removeprefix(CATALOG)
        found = Catalog(self._places.home).named(name) if name else []
        return found[0].name if found else name or "Catalog"

    def _summary(self, row: Json) -> StudySummary:
        study, number, problem = row["study"], row["turns"], None
        try:
            self._admit(row["source"])
        except Outside as refusal:
            problem = str(refusal)
        is_drawn = not problem and (self._places.turn(study, number) / THUMBNAIL).exists()
        thumbnail = url_of(study, "turns", number, "thumbnail") if is_drawn else None
        more = {"name": self._name(row["source"]), "thumbnail": thumbnail, "problem": problem}
        return StudySummary.model_validate(row | more)

    def _turn(self, study: str, number: int, record: TurnRecord) -> Turn:
        turn, own = record.turn, url_of(study, "turns", number)
        exhibits = Exhibits.read(self._places.turn(study, number))
        exhibits = exhibits or Exhibits(kind="apply" if _CALL.fullmatch(turn["request"]) else "ask")
        is_drawn = any(map(record.state.get, ("layers", "program", "picture")))
        shown = {
            "number": number,
            "kind": exhibits.kind,
            "reply": f"\n{turn['reply']}".split(f"\n{HINT}")[0].strip(),
            "thumbnail": f"{own}/thumbnail" if is_drawn else None,
            "files": [
                File(role=role, name=name, url=f"{own}/files/{quote(name)}")
                for role, name in exhibits.files.items()
            ],
            "charts": exhibits.charts,
            "steps": [
                step.model_copy(update={"picture": step.picture and f"{own}/files/{step.picture}"})
                for step in exhibits.steps
            ],
        }
        return Turn.model_validate(turn | shown)


def _updated(row: Json) -> str:
    return str(row["updated"])
