"""A study as a zipped RO-Crate. The user's own data stays out of it."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from ocula.analysis.workspace import Workspace
from ocula.errors import OculaError
from ocula.sources import fingerprint
from ocula.sources.addresses import is_url
from ocula.sources.names import kind_of, stem_of
from ocula.sources.patterns import is_pattern
from ocula.sources.samples import sample_note
from ocula.store.journal import Json
from ocula.study import files
from ocula.study.conversation import Conversation
from ocula.study.crate.contents import (
    DATA,
    JOURNAL,
    METADATA,
    MOST_CARRIED_BYTES,
    Contents,
    Source,
)
from ocula.study.crate.metadata import metadata
from ocula.study.crate.privacy import SERIES, Scrubber, is_series
from ocula.study.references import addressed, sources_in, sources_of
from ocula.study.replay import Replay
from ocula.study.report import write_report
from ocula.wording import byte_size, listing

_OF_THE_PICTURE = (".png", ".pdf", ".svg", ".py", ".R")
"""A drawing's other files are copies of the data."""
_LETTERING = re.compile(r">([^<>]+)</text>")
_TEXTS = (".py", ".R", ".csv", ".html", ".json", ".md", ".txt")


def write_crate(replay: Replay, path: Path) -> list[str]:
    """Returns warnings."""
    workspace, record = replay.conversation.workspace, replay.record
    if not replay.recorded:
        raise OculaError(f"The study {record.id} has no turns to hand on yet.")
    turns = [_turn(at, replay) for at in range(len(replay.recorded))]
    sources = _sources(record.start, turns, workspace)
    scrub = Scrubber(replay, {address: source.name for address, source in sources.items()})
    begun = scrub({"source": record.source, "start": record.start, "turns": turns})
    about: Json = {"id": record.id, "created": record.created, "kind": record.kind}
    about |= {"has_folder": bool(record.folder), "sources": [*sources.values()]}
    contents = Contents.model_validate(about | begun)
    carried = {s.name: Path(address) for address, s in sources.items() if s.kind == "carried"}
    if (size := sum(one.stat().st_size for one in carried.values())) > MOST_CARRIED_BYTES:
        raise OculaError(
            f"A crate carries at most {byte_size(MOST_CARRIED_BYTES)} of data from Python, and "
            f"this study has {byte_size(size)}. Save the data as a file, and study that."
        )
    with files.writing(path.parent), TemporaryDirectory(dir=path.parent, prefix=".") as scratch:
        root = Path(scratch)
        warnings = scrub(write_report(replay, root / "report.html", scrub, "CRATE"))
        (root / JOURNAL).write_text(contents.model_dump_json(indent=1), "utf-8")
        parts = {JOURNAL: ("The journal", root / JOURNAL)}
        parts |= {"report.html": ("The report", root / "report.html")}
        parts |= dict(_outputs(replay.conversation, root / "outputs", scrub))
        parts |= {name: ("Data that the study holds", own) for name, own in carried.items()}
        with ZipFile(root / "crate", "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.writestr(METADATA, json.dumps(metadata(contents, parts), indent=1))
            for name, (_, own) in parts.items():
                archive.write(own, name)
        (root / "crate").replace(path)
        vectors = "".join(one.read_text("utf-8") for one in root.glob("outputs/*.svg"))
    drawn = " ".join(_LETTERING.findall(vectors))
    return [*warnings, *_disclosures(contents, drawn, scrub.withhold)]


def _disclosures(contents: Contents, drawn: str, withhold: Callable[[str], str]) -> Iterator[str]:
    """What a crate cannot replay without, and the sender should know that it holds."""
    carried = (Path(one.name) for one in contents.sources if one.kind == "carried")
    if given := [
        path.name for path in carried if path.suffix != ".csv" or str(path) == contents.source
    ]:
        yield f"The crate holds all of the data that the study was given: {listing(given)}."
    if "[withheld]" in withhold(drawn + json.dumps([turn.state for turn in contents.turns])):
        yield "The figure uses cells of a column that may identify people, so the crate has them."


def _turn(at: int, replay: Replay) -> Json:
    """Without what a model was told and said, or where files were written."""
    own, workspace = replay.recorded[at], replay.conversation.workspace
    actions = [
        addressed(step, own, workspace) if step["ok"] else step for step in own.turn["actions"]
    ]
    turn = {key: value for key, value in own.turn.items() if key != "reasoning"}
    return vars(own) | {"turn": turn | {"actions": actions}, "files": {}}


def _sources(start: Json, turns: list[Json], workspace: Workspace) -> dict[str, Source]:
    """By address."""
    marks = {source: mark for turn in turns for source, mark in turn["fingerprints"].items()}
    steps = [step for turn in turns for step in turn["turn"]["actions"] if step["ok"]]
    named = [source for step in steps for source in sources_of(step).values()]
    read = [*sources_in([start, *(turn["state"] for turn in turns)]), *marks, *named]
    found: dict[str, Source] = {}
    for address in dict.fromkeys(read):
        if is_url(address):
            found[address] = Source(name=address, kind="url", fingerprint=marks.get(address, ""))
        elif Path(address).is_absolute():
            taken = {source.name for source in found.values()}
            found[address] = _local(Path(address), marks.get(address, ""), taken, workspace)
    return found


def _local(path: Path, mark: str, taken: set[str], workspace: Workspace) -> Source:
    if not (path.exists() or is_pattern(path)):
        raise OculaError(f"A crate is made from the study's data, and {path} is gone.")
    folder, about = workspace.folder, dict[str, object]()
    name = path.relative_to(folder).as_posix() if folder in path.parents and folder else path.name
    if path.is_relative_to(workspace.settings.home / "data"):
        about, mark = {"kind": "carried"}, fingerprint([path])
    elif sample_note(path):
        about = {"kind": "sample", "sample": stem_of(path)}
    elif is_series(path):
        about, name = {"kind": "dicom"}, SERIES
    else:
        about = {"kind": "table" if kind_of(path) == "table" else "file"}
        about["bytes"] = path.stat().st_size if path.is_file() else None
    number = 1
    while (own := DATA + f"{number}/" * (number > 1) + name) in taken:
        number += 1
    return Source.model_validate(about | {"name": own, "fingerprint": mark})


def _outputs(
    conversation: Conversation, folder: Path, scrub: Scrubber
) -> Iterator[tuple[str, tuple[str, Path]]]:
    results = {
        made.with_suffix(s).name
        for made in conversation.extras.values()
        for s in (made.suffix, ".csv")
    }
    for role, path in files.write_all(conversation, folder).items():
        if path.suffix in _OF_THE_PICTURE or path.name in results or role == "tests":
            if path.suffix in _TEXTS:
                path.write_bytes(scrub(path.read_bytes().decode()).encode())
            yield f"outputs/{path.name}", (f"The study's {role.replace('_', ' ')}", path)
