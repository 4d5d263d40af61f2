"""A study as one HTML page: each request with its reply and picture, then the script."""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import jinja2
from PIL import Image

from ocula.errors import OculaError
from ocula.study import files
from ocula.study.conversation import HINT
from ocula.study.replay import Replay
from ocula.study.turn import data_url

_WIDEST = 1400


def write_report(replay: Replay, path: Path) -> list[str]:
    """Pictures are drawn afresh; returns what is now amiss that was not at the time."""
    if not replay.recorded:
        raise OculaError(f"The study {replay.record.id} has no turns to report yet.")
    turns, news = [], []
    for now, old in zip(replay.turns(previews=False), replay.recorded, strict=True):
        fresh = [warning for warning in now.warnings if warning not in old.turn["warnings"]]
        if now.status == "failed":
            fresh.append(f"This turn can no longer be repeated. {now.reply.splitlines()[0]}")
        news += fresh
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
    page = environment.get_template("report.html").render(
        study=replay.record,
        name=Path(replay.record.source).name,
        turns=turns,
        script=code,
        fingerprints={s: mark for turn in replay.recorded for s, mark in turn.fingerprints.items()},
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
