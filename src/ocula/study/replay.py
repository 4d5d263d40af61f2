"""A study's actions applied again, to the data as it is now. No word is interpreted."""

from collections.abc import Iterator
from functools import partial

from ocula import actions
from ocula.engine.draft import Draft
from ocula.settings import Settings
from ocula.store.journal import Journal, TurnRecord
from ocula.study import plugins
from ocula.study.conversation import Conversation
from ocula.study.opening import workspace_of
from ocula.study.turn import Turn


class Replay:
    """The journal is only read."""

    def __init__(self, name: str, settings: Settings) -> None:
        journal = Journal(settings.home)
        self.record = journal.study(name)
        self.recorded = journal.turns(self.record.id)
        plugins.require(self.recorded, to_replay=True)
        self.conversation = Conversation(self.record, workspace_of(self.record, settings), None)

    def turns(self, previews: bool = True) -> Iterator[Turn]:
        for number, old in enumerate(self.recorded, start=1):
            for source, mark in old.fingerprints.items():
                self.conversation.fingerprints.setdefault(source, mark)
            preview = previews and number < len(self.recorded)
            yield self.conversation.take(old.turn["request"], partial(_repeat, old), preview)


def _repeat(old: TurnRecord, draft: Draft) -> None:
    steps = [step for step in old.turn["actions"] if step["ok"]]
    with draft.clause(old.turn["request"]):
        for step in steps:
            draft.apply(actions._from_json(step))
    if old.turn["status"] != "done":
        for words in old.turn["unused"] or [old.turn["request"]]:
            draft.skip(words, f"This turn was {old.turn['status']} at the time.")
