"""Which requests are questions for the documents, and their answers."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from ocula import language
from ocula.actions.documents import SILENT, AskDocuments, quote_of, source_of
from ocula.agents.job import Job
from ocula.engine.draft import Draft, Unclear
from ocula.knowledge.documents.readmes import readmes_beside
from ocula.knowledge.documents.shelf import Shelf

if TYPE_CHECKING:
    from ocula.knowledge.documents.search import Hit

_NONE = "There are no documents to look in; `ocula docs add PATH` adds some."
_DOCS = (
    r"(?:(?:(?:the|my|our|this|that|these|its|any) )(?:\w+ )??"
    r"(?:doc|document|paper|article|book|manual|note|report|protocol|pdf)s?"
    r"|(?:(?:the|my|our|its) )?(?:docs|documents|documentation|literature|read ?me(?:\.\w+| file)?)"
    r"|[\w.-]+\.(?:pdf|md|html?|rst|txt))(?![\w.-]\w)"
)
_SAY = (
    r"(?:have to )?(?:says?|said|tells?(?: me| us)?|mentions?|states?|reports?|gives?|lists?|notes?"
    r"|describes?|explains?|recommends?|suggests?|specif(?:y|ies)|covers?|discuss(?:es)?|uses?)\b"
)
_ASKING = r"(?:what|which|who|whom|whose|when|where|why|how|is|are|was|were|do|does|did|has|have)\b"
_POLITE = r"(?:(?:please|so|and|also|ok|now|(?:can|could) you|tell me|do you know)\b,? )*"
_FRAMES = (
    rf"\b(?:(?:do|does|did) )?{_DOCS} {_SAY}",
    rf"\b(?:according to|as per|per|based on|going by) {_DOCS},?",
    rf"\b(?:(?:is|are|was) )?(?:(?:said|written|stated|given|mentioned) )?(?:in|from) {_DOCS},?",
    rf"^{_POLITE}(?:search|check|consult|ask|summari[sz]e|quote|look (?:in|through)) {_DOCS}[:,]?",
    rf"(?<=what is ){_DOCS}(?= about)",
)
_FRAME = re.compile("|".join(_FRAMES), re.IGNORECASE)
_LOOKS_UP = rf"(?:{_ASKING}|(?:search|check|consult|ask|summari[sz]e|quote|look|find|about)\b)"
_PLAIN = re.compile(
    rf"{_POLITE}(?:(?:in|at|on|by|for) )?"
    rf"(?!(?:what|how) (?:about|if)|why not|do (?!the|i|we)){_ASKING}",
    re.I,
)
_OF_THE_PICTURE = re.compile(
    r"\b(?:(?:the|this|that|my) (?:picture|plot|figure|chart|view|scene|screen|layer)|you)\b", re.I
)
_DEFINITION = re.compile(r"what (?:does|do) .{1,60} (?:mean|stand for|represent|refer to)\b", re.I)
_ORDER = r"(?:show|draw|make|plot|colou?r|set|add|hide|remove|render|slice|zoom|rotate|undo) "
_BREAK = re.compile(
    rf"(?<=[?;]) +|(?<=\w\w\.) +(?=[A-Z])|(?:,? and|,)?(?: then| and|,) (?={_ORDER})"
)


def asked_by_name(job: Job) -> Draft | None:
    """ "What do the docs say about X?". The interpreter has the rest of the request."""
    request = job.request.strip()
    if len(request) > language.LONGEST_REQUEST or not _FRAME.search(request):
        return None
    parts = [part.strip() for part in _BREAK.split(request) if part.strip()]
    if not any(map(_topic, parts)):
        return None
    draft = job.draft()
    for part in parts:
        if topic := _topic(part):
            with draft.clause(part):
                _answer(part, topic, draft, job)
        else:
            language.interpret(part, draft)
    return draft


def asked_plainly(job: Job) -> Draft | None:
    """ "Who scanned this?", if the documents answer it. If not, the reading is told so."""
    question = job.request.strip()
    is_plain = _PLAIN.match(question) and not _BREAK.search(question)
    if not is_plain or _OF_THE_PICTURE.search(re.sub(f"(?i)^{_POLITE}", "", question)):
        return None
    if len(question) > language.LONGEST_REQUEST or not _documents(job):
        return None
    draft = job.draft()
    with draft.clause(question):
        hits = [hit for hit in _hits(question, question, job) if not hit.is_by_chance]
        if hits and hits[0].is_answer:
            _quote(question, hits, draft, job)
        elif job.reading and not job.reading.is_understood:
            job.reading.skip("", _silence(hits))
    return draft if draft.status == "done" else None


def asks_a_meaning(job: Job, reading: Draft) -> bool:
    """The interpreter takes "what does X mean?" for an average, and "what is X?" for a plot."""
    is_bare = re.fullmatch(r"(?i)what(?: is| are|'s) \S+", request := job.request.strip())
    return bool(_DEFINITION.match(request) or (is_bare and reading.state != job.state))


def _topic(sentence: str) -> str:
    """The question without its mention of the documents; empty if it is no such question."""
    if not (frame := _FRAME.search(sentence)) or re.search(r"[\"“]", sentence[: frame.start()]):
        return ""
    rest = re.sub(f"(?i)^{_POLITE}", "", _FRAME.sub(" ", sentence).strip())
    is_asked = re.match(f"(?i){_POLITE}{_LOOKS_UP}", sentence) or _PLAIN.match(rest)
    is_order = re.match(f"(?i)(?:{_ORDER})", rest)
    if not (is_asked or (sentence.endswith("?") and not is_order)):
        return ""
    return re.sub(r"(?i)^(?:look up|look for|find|search for) ", "", rest) or "?"


def _answer(question: str, topic: str, draft: Draft, job: Job) -> None:
    if not _documents(job):
        draft.skip(question, _NONE)
        return
    hits = _hits(question, topic, job)
    if hits and (hits[0].is_answer or job.team.endpoint("answering")):
        _quote(question, hits, draft, job)
    else:
        draft.skip(question, _silence(hits))


def _hits(question: str, topic: str, job: Job) -> list["Hit"]:
    from ocula.knowledge.documents.search import Search

    frame = found[0].lower() if (found := _FRAME.search(question)) else ""
    search = Search(source_of(job.state, job.workspace), job.workspace.settings)
    if named := re.search(r"[\w.-]+\.(?:pdf|md|html?|rst|txt)\b|readme", frame):
        if not any(named[0] in path.name.lower() for path in _documents(job)):
            raise Unclear(f'No document is named {named[0]}; "ocula docs add" adds one.')
        return search.hits(topic, lambda passage: named[0] in Path(passage.path).name.lower())
    if re.search(r"paper|article|book|pdf", frame):
        return search.hits(topic, lambda passage: not passage.is_beside)
    return search.hits(topic)


def _quote(question: str, hits: list["Hit"], draft: Draft, job: Job) -> None:
    quotes, source = [*map(quote_of, hits)], source_of(job.state, job.workspace)
    if job.team.endpoint("answering"):
        from ocula.agents.answers import from_documents

        if not from_documents(question, quotes, hits[0].is_answer, draft, job):
            draft.skip(question, _silence(hits))
            return
    if hits[0].is_presumed:
        draft.note(f"This may be about other data, as it does not name {Path(source).name}.")
    draft.apply(AskDocuments(question=question, quotes=quotes))


def _silence(hits: list["Hit"]) -> str:
    if not hits:
        return SILENT
    return f"The documents seem to be silent on that. The nearest passage is {quote_of(hits[0])}"


def _documents(job: Job) -> list[Path]:
    kept = (Path(one["path"]) for one in Shelf(job.workspace.settings.home).documents())
    return [*kept, *readmes_beside(source_of(job.state, job.workspace))]
