"""Writing a study's picture and its companions where the user wants them."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from ocula.errors import OculaError
from ocula.wording import listing

if TYPE_CHECKING:
    from ocula.study.study import Study

_RASTERS = (".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".pdf")


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise OculaError(
            f"Cannot write to {error.filename or folder}: {error.strerror}."
        ) from error


def write_all(study: "Study", folder: Path) -> dict[str, Path]:
    """By role. With no picture of the data, a histogram or a profile is the image."""
    drawing = study._picture()
    if not (drawing or study._extras):
        return {}
    with writing(folder):
        written = drawing.write(folder) if drawing else {}
        for role, made in study._extras.items():
            written[role] = Path(shutil.copy(made, folder))
            if made.with_suffix(".csv").exists():
                written[f"{role}_table"] = Path(shutil.copy(made.with_suffix(".csv"), folder))
            if made.suffix == ".png" and not drawing:
                written["image"] = written[role]
    return written


def save(study: "Study", path: Path) -> Path:
    """A script takes along the data that it reads from its own folder."""
    suffix = path.suffix.lower()
    with writing(path.parent), TemporaryDirectory(prefix="ocula-") as scratch:
        if suffix == ".html":
            from ocula.study.report import write_report

            return write_report(study.id, study._workspace.settings, path)
        made = write_all(study, Path(scratch))
        if not made:
            raise OculaError('There is no picture to save yet; try ask("show it").')
        by_suffix = {file.suffix.lower(): file for file in reversed(made.values())}
        if by_suffix.get(suffix) == made.get("script", Path()):
            for file in Path(scratch).iterdir():
                if (
                    file.name in made["script"].read_text(encoding="utf-8")
                    and file != made["image"]
                ):
                    shutil.copy(file, path.parent)
        if suffix in by_suffix:
            shutil.copy(by_suffix[suffix], path)
        elif suffix in _RASTERS:
            from PIL import Image

            with Image.open(made["image"]) as image:
                dpi = image.info.get("dpi", (96, 96))
                image.convert("RGB").save(
                    path, dpi=dpi, **({} if "tif" in suffix else {"quality": 95})
                )
        else:
            known = listing(dict.fromkeys([*by_suffix, *_RASTERS, ".html"]), "or")
            raise OculaError(f"Cannot save as {suffix or path.name}; end the name in {known}.")
    study._note_files({"saved": path})
    return path
