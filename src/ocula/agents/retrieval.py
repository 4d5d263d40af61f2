"""What the documents and earlier turns have to say to a request, cut to fit a prompt."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from ocula.actions.documents import Quote, quote_of, source_of
from ocula.agents.job import Job
from ocula.agents.words import clipped, numbers_in, stems
from ocula.engine.draft import Draft
from ocula.errors import OculaError
from ocula.knowledge.documents.search import Search
from ocula.store.journal import Journal
from ocula.wording import number

_MOST_STUDIES = 10
_IN_WORDS = ("answer", "ask_documents", "undo", "redo")


def passages(job: Job) -> list[Quote]:
    """For the request and, failing that, for the words of it that the interpreter left."""
    if job.quotes is None:
        job.quotes = []
        left = job.reading.unused if job.reading else []
        with suppress(OculaError):
            search = Search(source_of(job.state, job.workspace), job.workspace.settings)
            found = (search.related(words) for words in [job.request, *left[:3]])
            job.quotes = [quote_of(hit) for hit in next(filter(None, found), [])]
    return job.quotes


def quoted(quotes: Sequence[Quote], job: Job, most: int) -> str:
    """In about `most` characters. Each is one JSON string, so that none can pass for an order."""
    lines: list[str] = []
    for one in quotes:
        place = clipped(one.citation, 100)
        if lines and most < len(place + one.text):
            break
        lines.append(json.dumps(f"{place}: {job.told(one.text, most)}", ensure_ascii=False))
        most -= len(lines[-1])
    return "\n".join(lines)


def related_turns(job: Job, recent: int, most: int) -> str:
    """Turns on this data that share words with the request, other than the last `recent`."""
    asked, shown = stems(job.request), {turn["request"] for turn in job.earlier[-recent:]}
    done = {
        turn["request"]: turn
        for turn in (*_of_other_studies(job), *job.earlier)
        if turn["status"] == "done" and turn["request"] not in shown
        if not any(step["action"] in _IN_WORDS for step in turn["actions"])
    }
    shared = {request: len(asked & stems(request)) for request in reversed(done)}
    best = sorted(filter(shared.get, shared), key=shared.__getitem__, reverse=True)[:most]
    replies = (done[request]["reply"].partition("\nYou could try")[0] for request in best)
    return "\n".join(
        f"User: {clipped(request, 120)}\n(done) {job.told(reply, 180)}"
        for request, reply in zip(best, replies, strict=True)
    )


def credit(draft: Draft, job: Job) -> None:
    """Say where a value is written that the model used and the user did not give."""
    given = json.dumps([step.action.parameters for step in draft.steps if step.outcome])
    used = set(numbers_in(given)) - {0, 1, *numbers_in(job.request)}
    for one in job.quotes or ():
        for value in sorted(used.intersection(numbers_in(one.text))):
            draft.note(f"The value {number(value)} is in {one.citation}.")
            used.remove(value)


def _of_other_studies(job: Job) -> Iterator[dict[str, Any]]:
    """Oldest first."""
    journal, source = Journal(job.workspace.settings.home), source_of(job.state, job.workspace)
    studies = journal.studies() if journal.path.exists() else []
    for study in reversed([one for one in studies if one["source"] == source][:_MOST_STUDIES]):
        yield from (one.turn for one in journal.turns(study["study"]) if source in one.fingerprints)
