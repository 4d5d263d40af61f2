"""A conversion from start to finish: its jobs, Dask, and a result that appears only when whole."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from ocula import catalog, sources
from ocula.errors import OculaError
from ocula.progress import progress
from ocula.runtime.cluster import runner
from ocula.settings import Settings
from ocula.sources import RawLayout
from ocula.sources.addresses import is_url, with_secrets
from ocula.sources.grid import Shape
from ocula.study.conversion.jobs import (
    Origin,
    forget_sources,
    open_array,
)
from ocula.study.conversion.layout import choose_images
from ocula.study.conversion.metadata import array_metadata, write_groups
from ocula.study.conversion.plan import Plan
from ocula.study.conversion.survey import Survey
from ocula.wording import byte_size, listing

_LEAST_MEMORY = 2**16
_BEST_RATIO = 1000
"""No volume is taken to compress better, when the room on the disk is judged."""


@dataclass(frozen=True)
class Converted:
    path: Path
    fields: list[str]
    levels: list[Shape]
    times: int
    bytes: int
    """On disk."""
    notes: list[str]


def convert(
    typed: str,
    destination: str,
    settings: Settings,
    *,
    raw: RawLayout | None = None,
    fields: Sequence[str] = (),
    as_labels: bool = False,
    scheduler: str | None = None,
) -> Converted:
    path = _destination(destination)
    if settings.memory < _LEAST_MEMORY:
        raise OculaError(f"A conversion needs a --memory of {byte_size(_LEAST_MEMORY)} or more.")
    if typed.strip().lower().startswith("catalog:"):
        typed = catalog.locate(typed.strip(), settings) or ""
    origin = Origin(with_secrets(sources.address_of(typed)), raw, settings)
    try:
        source = origin.open()
        images, notes = choose_images(source, fields, as_labels)
        with _draft(path) as draft:
            plan = Plan(origin, source, images, draft)
            survey, guessed = _write(plan, scheduler)
            write_groups(draft, plan.images, source.describe(), survey.ranges)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error).partition(" [")[0]
        raise OculaError(f"Cannot write {path}: {cause}.") from error
    finally:
        forget_sources()
    if guessed:
        notes.append(f"Taken for labels, and so not averaged: {listing(guessed)}.")
    return Converted(
        path,
        [field.name for image in images for field in image.fields],
        [images[0].shape(level) for level in range(images[0].levels)],
        images[0].steps,
        sum(file.stat().st_size for file in path.rglob("*") if file.is_file()),
        [*source.describe().notes, *notes],
    )


def _destination(typed: str) -> Path:
    if is_url(typed):
        raise OculaError("A conversion is written to a disk, not to a URL.")
    path = Path(typed).expanduser().absolute()
    if path.suffix.lower() != ".zarr":
        raise OculaError(
            f"The name of the copy must end in .zarr, as {path.stem or 'copy'}.zarr does."
        )
    if os.path.lexists(path):
        raise OculaError(f"{path} exists already; remove it, or choose another name.")
    return path


@contextmanager
def _draft(path: Path) -> Iterator[Path]:
    """A folder that takes the name `path` at the end. The next run clears one that was left."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft, lock = (path.with_name(f".{path.name}.{end}") for end in ("partial", "lock"))
    try:
        held = FileLock(lock).acquire(blocking=False)
    except Timeout:
        raise OculaError(f"Another conversion is writing {path}.") from None
    try:
        with held:
            try:
                shutil.rmtree(draft, ignore_errors=True)
                draft.mkdir()
                yield draft
                draft.rename(path)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    finally:
        with suppress(OSError):
            lock.unlink()


def _write(plan: Plan, address: str | None) -> tuple[Survey, list[str]]:
    """With the fields that were taken for labels."""
    if plan.voxel_bytes > _BEST_RATIO * (free := shutil.disk_usage(plan.folder).free):
        raise ValueError(
            f"the data is {byte_size(plan.voxel_bytes)}, and {byte_size(free)} is free"
        )
    survey, guessed = Survey(), []
    with runner(address, plan.workers) as run:
        for level in range(plan.images[0].levels):
            for image in plan.images:
                metadata = array_metadata(image, level, plan.chunk(image, level))
                open_array(plan.array(image, level), metadata)
            with progress(f"Writing level {level}", sum(1 for _ in plan.jobs(level))) as advance:
                for job, found in run(plan.jobs(level)):
                    if job.array == plan.array(plan.images[0], 0):
                        survey.add(found)
                    advance(1)
            if level == 0:
                guessed = plan.settle_labels(survey)
    return survey, guessed
