"""`ro-crate-metadata.json`, by RO-Crate 1.1: what other tools and repositories read."""

import mimetypes
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

from ocula.store.database import now
from ocula.store.journal import Json
from ocula.study.crate.contents import JOURNAL, METADATA, Contents, Source

_SPECIFICATION = "https://w3id.org/ro/crate/1.1"
_SCRIPTS = {".py": ("Python", "text/x-python"), ".R": ("R", "text/x-r")}
_ABOUT = (
    "The journal, pictures, scripts and report of a study. `ocula replay` repeats it from this "
    "crate and its data, and writes the scripts again with the copies of the data that they read."
)
_LICENSE = "No licence is stated. Ask whoever gave you this study how it may be used."


def metadata(contents: Contents, files: Mapping[str, tuple[str, Path]]) -> Json:
    """`files` has what each is, and where it lies now, by its name in the crate."""
    parts = {name: _file(name, *own) for name, own in files.items()}
    sources = [_source(number, one) for number, one in enumerate(contents.sources, start=1)]
    versions = {name: own for turn in contents.turns for name, own in turn.versions.items()}
    software = [
        {
            "@id": f"#software-{quote(name)}",
            "@type": "SoftwareApplication",
            "name": name,
            "version": version,
        }
        for name, version in versions.items()
    ]
    languages = {
        f"#{name}": {"@id": f"#{name}", "@type": "ComputerLanguage", "name": name}
        for name, _ in (_SCRIPTS[s] for s in (Path(one).suffix for one in files) if s in _SCRIPTS)
    }
    requests = "; ".join(turn.turn.request for turn in contents.turns)
    root = {
        "@id": "./",
        "@type": "Dataset",
        "name": f"Ocula study {contents.id} of {Path(contents.source).name}",
        "description": f"{_ABOUT} The requests: {requests[:2000]}",
        "dateCreated": contents.created,
        "datePublished": now(),
        "license": _LICENSE,
        "mainEntity": {"@id": JOURNAL},
        "hasPart": _links([*parts.values()]),
        "isBasedOn": _links([own[0] for own in sources]),
        "mentions": {"@id": "#drawing"},
    }
    drawing = {
        "@id": "#drawing",
        "@type": "CreateAction",
        "name": "Replaying the journal",
        "endTime": now(),
        "instrument": _links(software),
        "object": [{"@id": JOURNAL}, *_links([own[0] for own in sources])],
        "result": _links(
            [own for name, own in parts.items() if name != JOURNAL and not name.startswith("data/")]
        ),
    }
    descriptor = {"@id": METADATA, "@type": "CreativeWork", "about": {"@id": "./"}}
    descriptor["conformsTo"] = {"@id": _SPECIFICATION}
    described = [entity for own in sources for entity in own]
    graph = [descriptor, root, *parts.values(), drawing, *described, *software, *languages.values()]
    return {"@context": f"{_SPECIFICATION}/context", "@graph": graph}


def _links(entities: list[Json]) -> list[Json]:
    return [{"@id": entity["@id"]} for entity in entities]


def _file(name: str, what: str, path: Path) -> Json:
    entity: Json = {"@id": quote(name), "@type": "File", "name": what}
    entity["contentSize"] = str(path.stat().st_size)
    entity["encodingFormat"] = mimetypes.guess_type(name)[0] or "application/octet-stream"
    if script := _SCRIPTS.get(Path(name).suffix):
        entity |= {"@type": ["File", "SoftwareSourceCode"], "encodingFormat": script[1]}
        entity["programmingLanguage"] = {"@id": f"#{script[0]}"}
    return entity


def _source(number: int, source: Source) -> list[Json]:
    """As a contextual entity, since a data entity would have to be in the crate or on the web."""
    entity: Json = {"@id": f"#source-{number}", "@type": "CreativeWork", "name": source.name}
    entity |= {"url": source.name} if source.kind == "url" else {}
    if not source.fingerprint:
        return [entity]
    mark = {"@id": f"#fingerprint-{number}", "@type": "PropertyValue", "value": source.fingerprint}
    mark["name"] = "Ocula's fingerprint of the data (XXH3-128)"
    return [entity | {"identifier": {"@id": mark["@id"]}}, mark]
