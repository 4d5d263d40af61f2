"""The one path that every front end takes: words or actions in, a journaled turn out."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from ocula import language
from ocula.actions.base import Action
from ocula.agents.job import Job
from ocula.analysis.workspace import Workspace
from ocula.drawing import Drawing
from ocula.engine.draft import Draft
from ocula.engine.switching import kept_table, scene_of
from ocula.engine.timeline import Timeline
from ocula.errors import cause_of
from ocula.knowledge.features import corrections
from ocula.language.again import read_again
from ocula.models.team import Team
from ocula.progress import progress
from ocula.sources.addresses import redacted
from ocula.state.base import State
from ocula.store.journal import Journal, StudyRecord, TurnRecord
from ocula.study import learning, media, plugins, routing
from ocula.study.turn import Turn
from ocula.wording import listing

if TYPE_CHECKING:
    from ocula.agents.reference import Reference

HINT = "You could try: "
_RESULT = "result"
"""The role, among a turn's files, of the lasting copy of its table."""


class Conversation:
    """A study at work. Without a journal, nothing is stored."""

    def __init__(
        self,
        record: StudyRecord,
        workspace: Workspace,
        journal: Journal | None,
        turns: Sequence[TurnRecord] = (),
    ) -> None:
        self.record, self.workspace, self.turns = record, workspace, list(turns)
        self.extras: dict[str, Path] = {}
        """The latest histogram, table, animation and so on, by role; the very latest is last."""
        self.fingerprints = {source: mark for t in turns for source, mark in t.fingerprints.items()}
        """Of each source, as the study last read it."""
        self._journal = journal
        self._timeline = Timeline((media.state_from(record.start),))
        for turn in turns:
            self._timeline = self._timeline.restored(
                media.state_from(turn.state), turn.place, turn.kept
            )
            if _RESULT in turn.files:
                workspace.result = Path(turn.files[_RESULT])
        self._drawing: Drawing | None = None
        self._asked = self._timeline.present
        """What the drawing is of, before any repairs."""
        self._is_preview = False
        self._read: set[tuple[str, str | None]] = set()
        self._scratch: TemporaryDirectory[str] | None = None

    @property
    def state(self) -> State:
        return self._timeline.present

    @property
    def kind(self) -> str:
        """Of the present state: "scene" or "figure". A study can pass from one to the other."""
        return media.kind_of(self.state)

    def document(self) -> dict[str, Any]:
        return media.document(self.state, self.workspace, self.picture())

    def ask(self, request: str, preview: bool = False, like: "Reference | None" = None) -> Turn:
        request = redacted(request.encode(errors="replace").decode())
        team = Team(self.workspace.settings)
        job = self.job(request, team)

        def work(draft: Draft) -> None:
            asked = read_again(request, self.state, self.workspace.folder)
            if asked and like is None:
                from ocula.study.reuse.turn import in_words

                draft.adopt(in_words(self, asked, job.draft()))
            else:
                draft.adopt(routing.route(job, like))
            learning.forget_undone(self.turns, draft)
            if team.tokens and like is None:
                learning.remember(job, draft)

        return self.take(request, work, preview, team)

    def job(self, request: str, team: Team) -> Job:
        places = [0, *(turn.place for turn in self.turns)]
        return Job(
            request,
            self._timeline,
            self.workspace,
            team,
            self._drawn,
            earlier=[turn.turn for turn in self.turns],
            last_turn_changed=len(places) > 1 and places[-1] > places[-2],
            study=self.record,
        )

    def apply(self, *actions: Action, preview: bool = False) -> Turn:
        def work(draft: Draft) -> None:
            with draft.clause():
                for action in actions:
                    draft.apply(action)

        return self.take(", ".join(action.call for action in actions), work, preview)

    def take(
        self,
        request: str,
        work: Callable[[Draft], None],
        preview: bool = False,
        team: Team | None = None,
    ) -> Turn:
        started, draft = time.perf_counter(), Draft(self._timeline, self.workspace)
        self.workspace.team = team = team or Team(self.workspace.settings)
        result = self.workspace.result
        with progress("Working"):
            try:
                work(draft)
                turn = self._carry_out(request, draft, preview)
            except Exception as error:
                draft.abandon(request, cause_of(error))
                turn = self._carry_out(request, draft, preview)
        turn = replace(turn, seconds=round(time.perf_counter() - started, 3))
        turn = replace(turn, tokens=team.tokens, reasoning=team.record)
        self.workspace.team = None
        self._keep(turn, draft, self.workspace.result != result)
        return turn

    def _carry_out(self, request: str, draft: Draft, preview: bool) -> Turn:
        """Draw what the draft has come to, and put the whole of it into words."""
        outcomes = draft.outcomes
        notes, warnings = self._read_sources(draft.state) if outcomes else ([], [])
        warnings += self._changed({s: m for one in outcomes for s, m in one.fingerprints.items()})
        warnings += [warning for outcome in outcomes for warning in outcome.warnings]
        values = {name: value for outcome in outcomes for name, value in outcome.values.items()}
        plan, png = "", None
        if not draft.state.looks_like(self._timeline.present):
            drawing = self._drawn(draft.state, preview)
            if drawing:
                draft.state, png = drawing.state, drawing.png
                plan = media.plan(drawing.state, since=self._timeline.present)
                notes += drawing.notes
                warnings += drawing.warnings
                values = drawing.values | values
        shows_figure = png is not None and media.kind_of(draft.state) == "figure"
        files = [*(outcome.files for outcome in outcomes), draft.exhibits]
        for role, write in (pair for some in files for pair in some.items()):
            made = write(self._scratch_folder())
            if (earlier := self.extras.pop(role, made)) != made:
                self.extras[f"earlier_{role}"] = earlier
            self.extras[role] = made
            self.workspace.result = kept_table(made, self.workspace) or self.workspace.result
            is_last_picture = made.suffix == ".png" and not shows_figure
            png = made.read_bytes() if is_last_picture else png
        told = [earlier.turn["reply"] for earlier in self.turns]
        fresh = [note for note in dict.fromkeys(notes) if not any(note in one for one in told)]
        # What follows a list or a table starts a line of its own.
        # Two questions may have one answer, but two turns of the camera are two.
        says = {o.says if o.values else at: o.says for at, o in enumerate(outcomes)}.values()
        said = "".join(s + " \n"["\n" in s] for s in [*draft.notes, *says])
        said = (said + " ".join(note for note in fresh if note not in said)).strip()
        suggestions = language.suggest(draft)
        hint = HINT + "; ".join(f'"{one}"' for one in suggestions) + "."
        reply = "\n".join(filter(None, [said, draft.apology, plan, hint * bool(suggestions)]))
        actions = [step.to_json() for step in draft.steps]
        return Turn(
            request, draft.status, reply, draft.unused, list(dict.fromkeys(warnings)), values,
            actions, suggestions, _png=png,
        )  # fmt: skip

    def _read_sources(self, state: Any) -> tuple[list[str], list[str]]:
        """Notes on data that is new to this process, and warnings where it is not as it was."""
        notes: list[str] = []
        marks = {}
        for source in state.sources:
            key = source, getattr(state, "sheet", None)
            if key not in self._read:
                marks[source], told = media.reading(state, self.workspace, source)
                notes += told
                self._read.add(key)
        return notes, self._changed(marks)

    def _changed(self, marks: dict[str, str]) -> list[str]:
        changed = [s for s, mark in marks.items() if self.fingerprints.get(s, mark) != mark]
        self.fingerprints |= marks
        warning = f"The data has changed since this study last read {listing(changed, most=5)}."
        return [warning] * bool(changed)

    def _keep(self, turn: Turn, draft: Draft, has_table: bool) -> None:
        timeline = draft.timeline.advanced(draft.state)
        present: Any = timeline.present
        read = {*present.sources, *(s for one in draft.outcomes for s in one.fingerprints)}
        record = TurnRecord(
            turn.to_json(),
            present.model_dump(mode="json"),
            timeline.place,
            len(timeline.states),
            {s: mark for s, mark in self.fingerprints.items() if s in read},
            media.versions(present, self._drawing) | plugins.marks(read, draft.steps),
            {_RESULT: str(self.workspace.result)} if has_table else {},
        )
        if self._journal:
            self._journal.append(self.record, len(self.turns) + 1, record)
            corrections.follow(scene_of(self.state), scene_of(present), self.workspace)
        self.turns.append(record)
        self._timeline = timeline

    def picture(self, preview: bool = False) -> Drawing | None:
        """Of the present state; a preview may be smaller than its page."""
        with progress("Drawing"):
            return self._drawn(self._timeline.present, preview)

    def _drawn(self, state: State, preview: bool = False) -> Drawing | None:
        """The last drawing is kept, since a model's plan is drawn to be checked and then shown."""
        drawing, is_fine = self._drawing, preview or not self._is_preview
        if not (drawing and is_fine and any(map(state.looks_like, (drawing.state, self._asked)))):
            self._drawing = media.draw(state, self.workspace, preview)
            self._asked, self._is_preview = state, preview
        return self._drawing

    def note_files(self, written: dict[str, Path]) -> None:
        if self._journal and self.turns:
            paths = {role: str(path.absolute()) for role, path in written.items()}
            self._journal.add_files(self.record.id, len(self.turns), paths)

    def _scratch_folder(self) -> Path:
        self._scratch = self._scratch or TemporaryDirectory(prefix="ocula-")
        return Path(self._scratch.name)
