"""A study as one HTML page: each request with its reply and picture, then the script."""

from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jinja2
from PIL import Image

from ocula.errors import OculaError
from ocula.study import files
from ocula.study.conversation import HINT
from ocula.study.replay import Replay, amiss
from ocula.study.turn import data_url

_WIDEST = 1400


def write_report(
    replay: Replay, path: Path, scrub: Callable[[Any], Any] = dict, called: str = ""
) -> list[str]:
    """Pictures are drawn afresh; returns what is now amiss that was not at the time. All that the
    page says passes through `scrub`, and `called` is what `ocula replay` knows the study by."""
    if not replay.recorded:
        raise OculaError(f"The study {replay.record.id} has no turns to report yet.")
    turns, news = [], []
    for now, old in zip(replay.turns(previews=False), replay.recorded, strict=True):
        news += (fresh := amiss(now, old))
        reply = old.turn["reply"].split(f"\n{HINT}")[0]
        image = now._png and data_url(_shrunk(now._png))
        turns.append(
            old.turn | {"reply": reply, "image": image, "warnings": old.turn["warnings"] + fresh}
        )
    with TemporaryDirectory(prefix="ocula-") as scratch:
        script = files.write_all(replay.conversation, Path(scratch)).get("script")
        code = script and script.read_text(encoding="utf-8")
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("ocula.study", "."), autoescape=True
    )
    marks = {s: mark for turn in replay.recorded for s, mark in turn.fingerprints.items()}
    facts = {"source": replay.record.source, "turns": turns, "script": code, "fingerprints": marks}
    facts = scrub(facts)
    page = environment.get_template("report.html").render(
        facts,
        study=replay.record,
        called=called or replay.record.id,
        name=Path(str(facts["source"])).name,
        versions=replay.recorded[-1].versions,
    )
    with files.writing(path.parent):
        path.write_text(page, encoding="utf-8")
    return news


def _shrunk(png: bytes) -> bytes:
    image, buffer = Image.open(BytesIO(png)), BytesIO()
    image.thumbnail((_WIDEST, _WIDEST))
    image.save(buffer, "PNG")
    return buffer.getvalue()
