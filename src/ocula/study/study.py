"""The one path that every front end takes: words or actions in, a journaled turn out."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ocula import language
from ocula.actions.base import Action
from ocula.analysis.workspace import Workspace
from ocula.drawing import Drawing
from ocula.engine.draft import Draft
from ocula.engine.timeline import Timeline
from ocula.errors import OculaError
from ocula.progress import progress
from ocula.store.journal import Journal, StudyRecord, TurnRecord
from ocula.study import files, media
from ocula.study.turn import Turn


class Study:
    """Made by `ocula.open` and `ocula.resume`."""

    def __init__(self, record: StudyRecord, workspace: Workspace, turns: Sequence[TurnRecord] = ()):
        self._record, self._turns = record, list(turns)
        self._journal: Journal | None = Journal(workspace.settings.home)
        self._workspace = workspace
        self._timeline = Timeline((media.state_from(record.kind, record.start),))
        for turn in turns:
            self._timeline = self._timeline.restored(
                media.state_from(record.kind, turn.state), turn.place, turn.kept
            )
        self._drawing: Drawing | None = None
        self._is_preview = False
        self._told: set[str] = set()
        self._known = {source: mark for turn in turns for source, mark in turn.fingerprints.items()}
        self._read: dict[tuple[str, Any], str] = {}
        self._extras: dict[str, Path] = {}
        self._scratch: TemporaryDirectory[str] | None = None

    @property
    def id(self) -> str:
        """What `ocula replay`, `ocula export` and `ocula.resume` know it by."""
        return self._record.id

    @property
    def turns(self) -> list[Turn]:
        return [Turn(**record.turn) for record in self._turns]

    @property
    def state(self) -> dict[str, Any]:
        """The scene or the figure, as in the JSON of `ocula ask`."""
        return media.document(self._timeline.present, self._workspace, self._picture())

    def ask(self, request: str) -> Turn:
        """Carry out a request in plain words. Look at the turn's `status`: nothing is raised."""
        return self._ask(request)

    def apply(self, *actions: Action) -> Turn:
        """Carry out actions as one turn; if any is refused, none is applied."""
        for action in actions:
            if not isinstance(action, Action):
                raise TypeError(f"{action!r} is not one of ocula.actions; `ask` takes words.")

        def work(draft: Draft) -> None:
            with draft.clause():
                for action in actions:
                    draft.apply(action)

        return self._take(", ".join(action.call for action in actions), work)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the picture, its script, its table or a report, as the suffix says."""
        return files.save(self, Path(path).expanduser())

    def __repr__(self) -> str:
        return f"<Study {self.id} of {Path(self._record.source).name}, {len(self._turns)} turns>"

    def _ask(self, request: str, preview: bool = False) -> Turn:
        request = request.encode(errors="replace").decode()
        return self._take(request, lambda draft: language.interpret(request, draft), preview)

    def _take(self, request: str, work: Callable[[Draft], None], preview: bool = False) -> Turn:
        started, draft = time.perf_counter(), Draft(self._timeline, self._workspace)
        with progress("Working"):
            try:
                work(draft)
                turn = self._carry_out(request, draft, preview)
            except (OculaError, MemoryError) as error:
                draft.abandon(request, str(error) or "There is not enough memory for that.")
                turn = self._carry_out(request, draft, preview)
        turn = replace(turn, seconds=round(time.perf_counter() - started, 3))
        self._keep(turn, draft)
        return turn

    def _carry_out(self, request: str, draft: Draft, preview: bool) -> Turn:
        """Draw what the draft has come to, and put the whole of it into words."""
        outcomes = draft.outcomes
        notes, warnings = self._read_sources(draft.state) if outcomes else ([], [])
        warnings += [warning for outcome in outcomes for warning in outcome.warnings]
        values = {name: value for outcome in outcomes for name, value in outcome.values.items()}
        plan, png = "", None
        if not draft.state.looks_like(self._timeline.present):
            drawing = media.draw(draft.state, self._workspace, preview)
            self._drawing, self._is_preview = drawing, preview
            if drawing:
                draft.state, png, plan = drawing.state, drawing.png, media.plan(drawing.state)
                notes += drawing.notes
                warnings += drawing.warnings
                values = drawing.values | values
        for role, write in (pair for outcome in outcomes for pair in outcome.files.items()):
            self._extras[role] = made = write(self._scratch_folder())
            png = made.read_bytes() if made.suffix == ".png" else png
        fresh = [note for note in dict.fromkeys(notes) if note not in self._told]
        self._told.update(fresh)
        said = " ".join([*draft.notes, *(outcome.says for outcome in outcomes), *fresh])
        suggestions = language.suggest(draft)
        hint = "You could try: " + "; ".join(f'"{one}"' for one in suggestions) + "."
        reply = "\n".join(filter(None, [said, draft.apology, plan, hint * bool(suggestions)]))
        actions = [step.to_json() for step in draft.steps]
        return Turn(
            request, draft.status, reply, draft.unused, list(dict.fromkeys(warnings)), values,
            actions, suggestions, _png=png,
        )  # fmt: skip

    def _read_sources(self, state: Any) -> tuple[list[str], list[str]]:
        """Notes on data that is new to this process, and warnings where it is not as it was."""
        notes, warnings = [], []
        for source in state.sources:
            key = source, getattr(state, "sheet", None)
            if key not in self._read:
                self._read[key], told = media.reading(state, self._workspace, source)
                notes += told
                if self._known.get(source, self._read[key]) != self._read[key]:
                    warnings.append(f"The data has changed since this study last read {source}.")
                self._known[source] = self._read[key]
        return notes, warnings

    def _keep(self, turn: Turn, draft: Draft) -> None:
        timeline = draft.timeline.advanced(draft.state)
        present: Any = timeline.present
        record = TurnRecord(
            turn.to_json(),
            present.model_dump(mode="json"),
            timeline.place,
            len(timeline.states),
            {source: self._known[source] for source in present.sources if source in self._known},
            media.versions(present, self._drawing),
        )
        if self._journal:
            self._journal.append(self._record, len(self._turns) + 1, record)
        self._turns.append(record)
        self._timeline = timeline

    def _picture(self) -> Drawing | None:
        """Of the present state, at its full size."""
        present, drawing = self._timeline.present, self._drawing
        if drawing is None or self._is_preview or not drawing.state.looks_like(present):
            with progress("Drawing"):
                self._drawing, self._is_preview = media.draw(present, self._workspace), False
        return self._drawing

    def _note_files(self, written: dict[str, Path]) -> None:
        if self._journal and self._turns:
            paths = {role: str(path.absolute()) for role, path in written.items()}
            self._journal.add_files(self.id, len(self._turns), paths)

    def _scratch_folder(self) -> Path:
        self._scratch = self._scratch or TemporaryDirectory(prefix="ocula-")
        return Path(self._scratch.name)
