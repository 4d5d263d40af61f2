"""What users called things in their data, kept by the data's fingerprint for later studies."""

from pathlib import Path
from typing import Any

from ocula.analysis.workspace import Workspace
from ocula.knowledge.storage import opened, path_in
from ocula.state.feature import Name
from ocula.state.scene import Correction, Scene
from ocula.store.database import now


def key_of(name: str) -> str:
    """Spellings of one name have one key."""
    words = name.casefold().replace("-", " ").split()
    return " ".join(words[words[:1] == ["the"] :]).removesuffix("s")


def names_of(scene: Scene, workspace: Workspace, source: str) -> dict[str, Name]:
    """By key. The latest word counts, and one that was taken back is left out."""
    home, names = workspace.settings.home, []
    if any_names(home):
        mark = workspace.source(scene, source).fingerprint()
        with opened(home) as database:
            rows = database.execute("SELECT meaning FROM names WHERE data = ? ORDER BY id", [mark])
            names = [Name.model_validate_json(meaning) for (meaning,) in rows]
    latest = {key_of(name.name): name for name in (*names, *_own(scene, source))}
    return {key: name for key, name in latest.items() if name.value is not None or name.range}


def any_names(home: Path) -> bool:
    if not path_in(home).exists():
        return False
    with opened(home) as database:
        return database.execute("SELECT 1 FROM names").fetchone() is not None


def follow(before: Any, after: Any, workspace: Workspace) -> None:
    """Store the names that a turn gave, and drop those that it undid."""
    if not isinstance(after, Scene):
        return
    for source in {*before.corrections, *after.corrections}:
        old, new = _own(before, source), _own(after, source)
        if old == new:
            continue
        mark = workspace.source(after, source).fingerprint()
        kept = sum(a == b for a, b in zip(old, new, strict=False))
        with opened(workspace.settings.home) as database:
            for name in old[kept:]:
                newest = "SELECT max(id) FROM names WHERE data = ? AND meaning = ?"
                statement = f"DELETE FROM names WHERE id = ({newest})"
                database.execute(statement, [mark, name.model_dump_json()])
            rows = [(now(), mark, name.model_dump_json()) for name in new[kept:]]
            database.executemany("INSERT INTO names VALUES (NULL, ?, ?, ?)", rows)


def _own(scene: Scene, source: str) -> tuple[Name, ...]:
    return scene.corrections.get(source, Correction()).names
