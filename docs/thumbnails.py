"""Draws the thumbnails of the workbench's samples: python docs/thumbnails.py"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

import ocula
from ocula.server.samples import EXAMPLES, THUMBNAILS

SIZE = 480, 360


def draw(name: str, scratch: Path) -> None:
    study = ocula.open(f"sample:{name}")
    turn = study.ask(EXAMPLES[name][0])
    assert turn.status == "done", turn.reply
    with Image.open(study.save(scratch / "picture.png")) as image:
        image.thumbnail(SIZE, Image.Resampling.LANCZOS)
        image.convert("RGB").save(THUMBNAILS / f"{name}.webp", quality=85)


if __name__ == "__main__":
    THUMBNAILS.mkdir(exist_ok=True)
    with TemporaryDirectory() as scratch:
        os.environ["OCULA_HOME"] = scratch
        for name in EXAMPLES:
            draw(name, Path(scratch))
