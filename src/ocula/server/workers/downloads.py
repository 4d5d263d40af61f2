"""In a worker: the files that a study can be taken away as, kept until it has moved on."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from ocula.server.errors import Missing
from ocula.server.notes import FILES
from ocula.server.workers.desk import Desk
from ocula.study import files
from ocula.study.conversation import Conversation
from ocula.study.replay import Replay
from ocula.study.report import write_report

NO_PICTURE = 'There is no picture yet; try "show it".'
REPLAYED = ("report", "crate")
"""The roles for which the whole study is replayed."""
_ROLES = "roles.json"


def download(role: str, study: str, desk: Desk) -> tuple[Path, list[str]]:
    """The file, and what whoever hands it on should know of it."""
    conversation = desk.conversation(study)
    if role == "crate":
        from ocula.study.crate import write_crate

        path = _answers(conversation, desk) / f"ocula-{study}.crate.zip"
        return path, write_crate(Replay(study, desk.settings), path)
    if role == "report":
        return _report(conversation, desk), []
    if role == "bundle":
        return _bundle(conversation, desk), []
    return exported(role, conversation, desk), []


def exported(role: str, conversation: Conversation, desk: Desk) -> Path:
    folder = _written(conversation, desk)
    roles: dict[str, str] = json.loads((folder / _ROLES).read_text())
    if role not in roles:
        raise Missing(f"This study has no {role}." if conversation.state.is_drawn else NO_PICTURE)
    return folder / roles[role]


def _answers(conversation: Conversation, desk: Desk) -> Path:
    folder = desk.places.answers(conversation.record.id, len(conversation.turns))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _written(conversation: Conversation, desk: Desk) -> Path:
    """A folder with what `ocula ask` would write, and a list of those files by role."""
    folder = _answers(conversation, desk) / "exported"
    if not folder.exists():
        with TemporaryDirectory(dir=folder.parent) as scratch:
            (draft := Path(scratch, "draft")).mkdir()
            written = files.write_all(conversation, draft)
            roles = {role: str(path.relative_to(draft)) for role, path in written.items()}
            (draft / _ROLES).write_text(json.dumps(roles))
            if not folder.exists():
                draft.rename(folder)
    return folder


def _report(conversation: Conversation, desk: Desk) -> Path:
    path = _answers(conversation, desk) / "report.html"
    if not path.exists():
        with TemporaryDirectory(dir=path.parent) as scratch:
            write_report(Replay(conversation.record.id, desk.settings), Path(scratch, path.name))
            Path(scratch, path.name).replace(path)
    return path


def _bundle(conversation: Conversation, desk: Desk) -> Path:
    """The script with all that it reads, and each turn's own files in a folder of their own."""
    study, written = conversation.record.id, _written(conversation, desk)
    with TemporaryDirectory(dir=written.parent) as scratch:
        root = Path(scratch, f"ocula-{study}")
        shutil.copytree(written, root, ignore=shutil.ignore_patterns(_ROLES))
        for turn in range(1, len(conversation.turns) + 1):
            if (made := desk.places.turn(study, turn) / FILES).is_dir():
                shutil.copytree(made, root / f"turn-{turn}")
        packed = Path(shutil.make_archive(str(root), "zip", scratch, root.name))
        return packed.replace(written.parent / packed.name)
