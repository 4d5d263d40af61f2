"""The studies that a worker has open. The journal is the truth, and these only save time."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from ocula.errors import OculaError
from ocula.server.places import Places
from ocula.server.workers.messages import Context
from ocula.settings import Settings
from ocula.sources import fence
from ocula.sources.addresses import remember
from ocula.store.journal import Journal
from ocula.study.conversation import Conversation
from ocula.study.opening import workspace_of

_MOST_OPEN = 6
_SPARE_SHARE = 8
"""The studies that are not being worked on may hold one part in this many of the memory budget."""


class Desk:
    settings: Settings
    places: Places

    def __init__(self) -> None:
        self.may_stop = False
        """Whether the work at hand can be interrupted now."""
        self._open: dict[str, Conversation] = {}
        self._at_hand = ""

    @contextmanager
    def working(self, context: Context) -> Iterator[None]:
        self.settings, self.places = context.settings, context.places
        fence.put_up(context.fence)
        for url in context.urls:
            remember(url)
        self._at_hand, self.may_stop = "", True
        try:
            yield
        except OculaError:
            raise
        except BaseException:
            # What was cut off at any point is not to be trusted.
            self._open.pop(self._at_hand, None)
            raise
        finally:
            self.may_stop = False

    def conversation(self, study: str) -> Conversation:
        journal, found = Journal(self.settings.home), self._open.pop(study, None)
        # Another worker, or the terminal, may have taken a turn.
        if found is None or len(found.turns) != journal.count(study):
            record = journal.study(study)
            workspace = workspace_of(record, self.settings)
            found = Conversation(record, workspace, journal, journal.turns(study))
        found.workspace.settings = self.settings
        return self.keep(found)

    def keep(self, conversation: Conversation) -> Conversation:
        """As the study at hand. Those that have lain longest make room."""
        spare, count = conversation.workspace.memory // _SPARE_SHARE, len(self._open)
        while len(self._open) >= _MOST_OPEN or self._held > spare:
            del self._open[next(iter(self._open))]
        if len(self._open) < count:
            gc.collect()
        self._at_hand = conversation.record.id
        self._open[self._at_hand] = conversation
        return conversation

    @property
    def _held(self) -> int:
        return sum(one.workspace.held for one in self._open.values())
