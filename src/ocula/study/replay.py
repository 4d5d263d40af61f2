"""A study's actions applied again, to the data as it is now. No word is interpreted."""

from collections.abc import Iterator
from functools import partial

from ocula import actions
from ocula.engine.draft import Draft
from ocula.settings import Settings
from ocula.store.journal import Journal, StudyRecord, TurnRecord
from ocula.study import plugins
from ocula.study.conversation import Conversation
from ocula.study.opening import workspace_of
from ocula.study.turn import Turn


class Replay:
    """The journal is only read."""

    def __init__(
        self, study: str | tuple[StudyRecord, list[TurnRecord]], settings: Settings
    ) -> None:
        """`study` is a name in the journal, or what a crate holds."""
        if isinstance(study, str):
            record = (journal := Journal(settings.home)).study(study)
            study = record, journal.turns(record.id)
        self.record, self.recorded = study
        plugins.require(self.recorded, to_replay=True)
        self.conversation = Conversation(self.record, workspace_of(self.record, settings), None)

    def turns(self, previews: bool = True) -> Iterator[Turn]:
        for number, old in enumerate(self.recorded, start=1):
            for source, mark in old.fingerprints.items():
                self.conversation.fingerprints.setdefault(source, mark)
            preview = previews and number < len(self.recorded)
            yield self.conversation.take(old.turn["request"], partial(_repeat, old), preview)

    def finish(self) -> list[str]:
        """Takes every turn; returns what is now amiss."""
        pairs = zip(self.turns(), self.recorded, strict=True)
        return [warning for now, old in pairs for warning in amiss(now, old)]

    @property
    def is_faithful(self) -> bool:
        """Whether every action that was carried out at the time was carried out again."""
        return not any(turn.turn["status"] == "failed" for turn in self.conversation.turns)


def amiss(now: Turn, old: TurnRecord) -> list[str]:
    """That was not at the time."""
    fresh = [warning for warning in now.warnings if warning not in old.turn["warnings"]]
    if now.status == "failed":
        fresh.append(f"This turn can no longer be repeated. {now.reply.splitlines()[0]}")
    return fresh


def _repeat(old: TurnRecord, draft: Draft) -> None:
    steps = [step for step in old.turn["actions"] if step["ok"]]
    with draft.clause(old.turn["request"]):
        for step in steps:
            draft.apply(actions._from_json(step))
    if old.turn["status"] != "done":
        for words in old.turn["unused"] or [old.turn["request"]]:
            draft.skip(words, f"This turn was {old.turn['status']} at the time.")
