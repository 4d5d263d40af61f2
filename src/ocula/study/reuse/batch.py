"""A study done again for many files, by Dask."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import xxhash
from pydantic import ByteSize

import ocula
from ocula.actions.common import SetSize
from ocula.analysis.workspace import Workspace
from ocula.errors import OculaError, Refusal
from ocula.progress import progress
from ocula.runtime import aside
from ocula.runtime.cluster import runner
from ocula.settings import ROLES, RoleSettings, Settings
from ocula.sources import fence
from ocula.sources.addresses import name_of, remembered
from ocula.state.scene import Scene
from ocula.store.journal import Json
from ocula.study import files, media
from ocula.study.reuse.job import Job, Order
from ocula.study.reuse.outputs import Result
from ocula.study.reuse.recipe import Recipe
from ocula.study.reuse.summary import measurements, write_summary
from ocula.study.reuse.targets import names_of
from ocula.study.reuse.views import View
from ocula.wording import listing, plural

OWN_VIEW = "--own-view lets each file have its own"
_MOST_PROCESSES = 8
_FILES_A_PROCESS = 6
"""A process takes as long to start as several small pictures do to draw."""
_HEADROOM, _LEAST_MEMORY = 4, 2**29
"""Each process has room for so many times the study's own data, and for so many bytes."""


@dataclass(frozen=True)
class Batch:
    results: list[Result]
    files: dict[str, Path]
    warnings: list[str]
    """Those that hold for every file."""
    is_fixed: bool

    @property
    def misfits(self) -> list[Result]:
        return [result for result in self.results if result.status == "failed"]

    @property
    def says(self) -> str:
        count, skipped = len(self.results), sum(result.skipped for result in self.results)
        fitting = f"{count - len(self.misfits):,} of " * bool(self.misfits)
        held = ", with the study's view and colours" if self.is_fixed else ""
        before = f" ({skipped:,} unchanged since the last time)" * bool(skipped)
        return f"Did the same for {fitting}{plural(count, 'file')}{held}{before}."

    @property
    def apology(self) -> str:
        names = listing((result.name for result in self.misfits), most=5)
        return f"{plural(len(self.misfits), 'file')} did not fit: {names}." * bool(self.misfits)

    def listed(self) -> list[Json]:
        """Each file, as JSON."""
        keys = "source", "name", "status", "reason", "skipped", "reply", "warnings", "files"
        return [
            {key: getattr(result, key) for key in keys} | {"values": values} | result.state
            for result, values in zip(self.results, measurements(self.results), strict=True)
        ]


def run_batch(
    recipe: Recipe,
    sources: Sequence[str],
    workspace: Workspace,
    out: Path,
    own_view: bool = False,
    pixels: tuple[int, int] | None = None,
    fingerprints: dict[str, str] | None = None,
) -> Batch:
    """`workspace` is the study's own, and `fingerprints` are of its data as it read it."""
    if not sources:
        raise Refusal("There is no other file to do the same for.")
    state: Any = media.state_from(recipe.final)
    if pixels:
        state = SetSize(width=pixels[0], height=pixels[1], unit="px").apply(state, workspace).state
    held, warnings = None, list(recipe.warnings)
    if state.is_drawn and not own_view:
        held = _held(state, workspace)
        warnings += _changed(state, workspace, fingerprints or {})
    settings, processes = _shared(workspace, len(sources))
    moves = [(move.request, move.steps, move.is_undone) for move in recipe.moves.values()]
    budgets = workspace.settings.memory, workspace.settings.transfer
    shaping = ocula.__version__, recipe.start, moves, held, pixels, budgets
    order = Order(
        recipe=recipe,
        held=held,
        columns=_columns(recipe, workspace),
        notes=_notes(recipe, workspace),
        pixels=pixels,
        out=out.absolute(),
        settings=settings,
        fence=fence.present(),
        urls=remembered(),
        mark=xxhash.xxh3_128_hexdigest(ascii(shaping).encode()),
    )
    jobs = (Job(order, *own) for own in zip(sources, names_of([*sources]), strict=True))
    results = []
    with files.writing(out):
        try:
            with (
                runner(settings.scheduler, processes, if_fatal=False) as run,
                progress(
                    f"Doing the same for {plural(len(sources), 'file')}", len(sources)
                ) as step,
            ):
                for job, result in run(jobs):
                    lost = "Each Dask worker that took it died; their logs say why."
                    results.append(result or Result(job.source, job.name, reason=lost))
                    step(1)
        finally:
            aside.dismiss()
        if not all(Path(path).exists() for one in results for path in one.files.values()):
            raise OculaError(f"The Dask workers do not share the folder {out} with this machine.")
        return Batch(results, write_summary(results, out), warnings, held is not None)


def _held(state: Any, workspace: Workspace) -> Any:
    try:
        if isinstance(state, Scene):
            return View.of(state, workspace)
        from ocula.study.reuse.scales import Scales

        drawing = media.draw(state, workspace, preview=True)
        return drawing and Scales.of(drawing, workspace)
    except OculaError as error:
        raise OculaError(
            f"The fixed view is taken from the study's own data; {OWN_VIEW}. {error}"
        ) from error


def _changed(state: Any, workspace: Workspace, fingerprints: dict[str, str]) -> Iterator[str]:
    for source in state.sources:
        if (
            source in fingerprints
            and media.reading(state, workspace, source)[0] != fingerprints[source]
        ):
            yield f"{name_of(source)} has changed; the view is fitted to it as it is now."


def _notes(recipe: Recipe, workspace: Workspace) -> tuple[str, ...]:
    with suppress(OculaError):
        if isinstance(start := media.state_from(recipe.start), Scene):
            own = (workspace.describe(start, one) for one in (recipe.source, *recipe.companions))
            return tuple(note for description in own for note in description.notes)
    return ()


def _columns(recipe: Recipe, workspace: Workspace) -> tuple[str, ...]:
    with suppress(OculaError):
        if "source" in recipe.start:
            table = workspace.table(recipe.source, recipe.final.get("sheet"))
            kept = (
                move for move in recipe.moves.values() if not (move.is_question or move.is_undone)
            )
            asked = {*_texts([step["parameters"] for move in kept for step in move.steps])}
            panels = [recipe.final, *recipe.final["layout"]["others"]]
            used = {*_texts([one["intent"] for one in panels if one["source"] == recipe.source])}
            return tuple(column.name for column in table.columns if column.name in asked & used)
    return ()


def _texts(document: Any) -> Iterator[str]:
    if isinstance(document, str):
        yield document
    elif isinstance(document, dict | list | tuple):
        for part in document.values() if isinstance(document, dict) else document:
            yield from _texts(part)


def _shared(workspace: Workspace, count: int) -> tuple[Settings, int]:
    """Each process's settings, and how many of them the memory budget allows."""
    settings = workspace.settings
    if settings.scheduler:
        # A model's keys do not travel.
        none = dict.fromkeys(("model", "model_url", "model_key"))
        return settings.model_copy(update=none | dict.fromkeys(ROLES, RoleSettings())), 1
    room = workspace.memory // max(_HEADROOM * workspace.held, _LEAST_MEMORY)
    processes = max(min(os.cpu_count() or 1, _MOST_PROCESSES, count // _FILES_A_PROCESS, room), 1)
    return settings.model_copy(
        update={"memory": ByteSize(workspace.memory // processes)}
    ), processes
