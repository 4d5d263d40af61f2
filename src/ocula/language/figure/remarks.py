"""Remarks beside a request: its reason, a complaint that it remedies, or small talk.

They are set aside only when the request cannot be carried out with them, and the reply says so.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from ocula.language.figure.items import ROWS, Item, has
from ocula.language.tokens import Token

_STOPS = (".", ";", "?", "!")
_BREAKS = (*_STOPS, ",", ":", "-", "(", ")")
_CAUSES = ("because", "since", "cause", "cos", "otherwise")
_PURPOSE = re.compile(r"so (that|the|it|it's|they|i|we|you|people|readers|nothing|there|my|each)\b")
COMPLAINT = re.compile(
    r"""\b( too\ \w+ | (not|n't)\ \w+\ enough | (hard|difficult|impossible)\ to | can(no|'?)t
    | barely | hardly | wrong | mistake | hat(e|es|ed) | dislikes? | complain\w* | (un|not\ )happy
    | (don'?t|doesn'?t|didn'?t|do\ not|does\ not)\ (like|work|help|fit|add|look|trust|believe)
    | won'?t\ (do|work)
    | ugly | bad | awful | terrible | horrible | hideous | garish | boring | dull | weird | odd
    | silly | confusing | distracting | misleading | useless | pointless | redundant | unnecessary
    | cryptic | meaningless | messy? | noisy | busy | (over)?crowded | cluttered | cramped
    | squ[ai]shed | squeezed | crammed | bunched | unreadable | illegible | invisible | blurry
    | overlap(s|ping)? | overplott\w+ | collid\w+ | clash\w*
    | each\ other | one\ another | clutter | never\ mind
    | in\ the\ way | (is|are|gets?|getting)\ (cut\ off|clipped|lost) | cover(s|ing) | hides
    | dominat\w+ | dwarf\w* | swamp\w* | drown\w* | wast(es|ing) | (takes?|eats?)\ up | blob
    | (piled?|bunched|bunch|clumped|stacked\ all)\ (up|together) | bland | plain\ looking
    | (is|are|looks?)\ (\w+\ )?(huge|tiny|enormous|massive|microscopic|skewed) )\b""",
    re.VERBOSE,
)
_FINITE = re.compile(
    r"\w('s|'re|'m|'ve|'ll)\b| (is|are|am|was|were|ha[sd]|have|will|looks?|seems?|goes|\w+n't)\b"
)
_PERSONAL = re.compile(r"(i|we|my|our|this|it|that|these|he|she|they)\b")
_WISH = re.compile(
    r"\b(should|must|ought|needs?|needed|wants?|wanted|prefers?|please|could|let'?s|meant|instead"
    r"|(has|have|had|going|supposed) to|(would|d) (like|love|be|rather)|(can|will) you|asked)\b"
)
_INTERJECTIONS = re.compile(r"^((hm+|oh|ok|okay|well|ugh|wow|actually|honestly|now|yeah|um) )+")
_LOOKS = re.compile(r"(^| )(looks?|seems?|appears?|feels?) ")
_SUBJECT = re.compile(
    r"(i|we|my|our|it|that|this|these|those|there|they|everything|nothing|nobody|most|half|lots|some"
    r"|many|the \w+( \w+)? (is|are|isn't|aren't|don't|doesn't|all|still|keeps?))\b"
)
_WONDERS = re.compile(
    r"(why|which|where|what (is|are|does|do) (th|it)\w*|is|are|do|does)(?! you| it p)\b"
)
_PREFACE = re.compile(r"(here|this is|what i|one more|another|last|my|two|three|a few|a couple)\b")
_NARROWS = re.compile(r"\b(interest\w*|cares?|matters?|focus\w*|relevant|important|except)\b")
_EXACT = (
    "page", "text", "file", "coding", "recoding", "renaming", "define", "conversion", "paint",
    "only", "dropped", "undo", "redo", "restart", "panel", "impossible", "likeness", "typeface",
)  # fmt: skip
_ORDERS = ("drop", "filter", "highlight", "sort", "facet", "flip", "rotate", "split", "unfilter")
_PLAIN = ("unknown", "filler", "vague", "noun", "praise", "pronoun", "aside", "complaint", "ask")
_THINGS = (
    "title", "subtitle", "caption", "legend", "axis", "part", "label", "font", "line", "grid",
    "fit", "errors", "band", "border", "background", "scheme", "threshold", "test", "association",
)  # fmt: skip
_PLACING = (*ROWS, "place", "first", "last", "extreme", "direction", "number", "column", "color")
_SPECIFIC = (
    *ROWS, "range", "color", "colors", "palette", "plot", "size", "opacity", "shape", "line_type",
    "theme", "error", "method", "test", "option", "top", "face", "angle", "transform", "place",
    "role", "facet", "factor", "drop", "strange_plot",
)  # fmt: skip
_NAMED = ("column", "made")


@dataclass
class _Clause:
    tokens: list[Token]
    items: list[Item]
    text: str
    """As typed, without the conjunction that opens it."""
    opener: str
    closer: str

    @property
    def said(self) -> str:
        return _INTERJECTIONS.sub("", self.text.lower().replace("’", "'"))


def readings(
    request: str, tokens: list[Token], items: list[Item]
) -> Iterator[tuple[list[Token], list[str]]]:
    """The request without its remarks, and those; first with the columns that they name."""
    clauses = list(_clauses(request, tokens, items))
    remarks = [one for at, one in enumerate(clauses) if _is_remark(clauses, at)]
    rest = [one for one in clauses if one not in remarks and _tells(one)]
    if not (remarks and rest):
        return
    spoken_of: list[Item] = []
    for remark in remarks:
        later = (one for one in rest if one.tokens[0].start > remark.tokens[0].start)
        if (subjects := _subjects(remark, next(later, rest[-1]))) is None:
            return
        spoken_of += subjects
    named = [item for one in remarks for item in one.items if item.kind in _NAMED]
    asked = [item for one in rest for item in one.items]
    wanting = has(asked, "transform", "transformation", "cuts", "bin", "plot", "pronoun")
    wanting = bool(named) and wanting and not has(asked, *_NAMED, "axis")
    drawn = has(asked, "plot", "cluster") and not has(asked, *_NAMED)
    if drawn and any(has(one.items, "aim", "association") for one in remarks):
        return  # the remark says what the plot is of
    for kept in [[*spoken_of, *named], spoken_of][not wanting :]:
        gone = {
            token
            for one in remarks
            for token in one.tokens
            if not any(item.start <= token.start < item.end for item in kept)
        }
        if spoken_of and not has(asked, "pronoun", *_THINGS):  # "The dots are huge. Smaller."
            ends = {tokens.index(one.tokens[-1]) + 1 for one in remarks}
            gone |= {tokens[at] for at in ends if at < len(tokens)}
        yield [token for token in tokens if token not in gone], [one.text for one in remarks]


def _clauses(request: str, tokens: list[Token], items: list[Item]) -> Iterator[_Clause]:
    cuts = [0]
    for at, token in enumerate(tokens):
        within = any(one.start < token.start < one.end - 1 for one in items)
        adverb = token.word == "so" and at and _FINITE.match(f" {tokens[at - 1].word}")
        if token.word in _BREAKS and not within:
            cuts += [at, at + 1]
        elif token.word in ("so", "but", *_CAUSES) and not (within or adverb):
            cuts.append(at)
    for start, end in pairwise([*cuts, len(tokens)]):
        own = tokens[start:end]
        if not own or own[0].word in _BREAKS:
            continue
        opener = own[0].word if own[0].word in ("so", "but", "and", "also", *_CAUSES) else ""
        begins = own[0].end if opener else tokens[start - 1].end if start else 0
        yield _Clause(
            own,
            [one for one in items if own[0].start <= one.start < own[-1].end],
            request[begins : own[-1].end].strip(),
            opener,
            tokens[end].word if end < len(tokens) else "",
        )


def _tells(clause: _Clause) -> bool:
    return any(one.kind not in _PLAIN or one.verb for one in clause.items)


def _is_purpose(clause: _Clause) -> bool:
    said = f"{clause.opener} {clause.text.lower()}"
    return bool(_PURPOSE.match(said)) and not _WISH.search(said)


def _is_remark(clauses: list[_Clause], at: int) -> bool:
    clause, after = clauses[at], next(iter(clauses[at + 1 :]), None)
    said, items = clause.said, clause.items
    if not items or has(items, *_EXACT):
        return False
    taken_up = after and _picks(after) and has(after.items, "pronoun") and has(items, *ROWS)
    if _NARROWS.search(said) and not taken_up:
        return False
    if at and _is_purpose(clause):
        return not has(items, *_PLACING, "plot", "palette", "transform", "option")
    if _is_an_order(clause) or any(one.verb and one.gap == "and" for one in items):
        return False
    if clause.closer == ":" and all(one.kind in _PLAIN for one in items) and _PREFACE.match(said):
        return True
    wishes = _WISH.search(said)
    led_on = after is not None and after.opener == "so" and not _is_purpose(after)
    if clause.opener in _CAUSES or led_on:
        return not wishes or all(one.kind in (*_PLAIN, "column", "aim") for one in items)
    if wishes or (after and after.opener in ("and", "also")):
        return False
    if COMPLAINT.search(said) or has(items, "complaint"):
        remedied = after is not None or (at > 0 and clauses[at - 1].closer not in _STOPS)
        return remedied and not (has(items, "vague_size") and after and has(after.items, *_THINGS))
    if taken_up and _FINITE.search(said):
        return sum(one.kind in ROWS for one in items) == 1
    if after and not clause.opener and _observes(clause):
        return not any(_is_an_order(one) for one in clauses[:at] if one.items)
    plain = all(one.kind in _PLAIN for one in items) and not clause.opener
    return plain and clause.closer != "?" and bool(_PERSONAL.match(said) and _FINITE.search(said))


def _observes(clause: _Clause) -> bool:
    """Whether this says how things look now, or wonders about them, and specifies nothing."""
    said = clause.said
    if has(clause.items, *_SPECIFIC):
        return False
    if clause.closer == "?":
        return bool(_WONDERS.match(said))
    return bool(_LOOKS.search(said) or (_SUBJECT.match(said) and len(said.split()) > 2))


def _is_an_order(clause: _Clause) -> bool:
    first = next((one for one in clause.items if one.kind != "filler"), clause.items[0])
    if _PERSONAL.match(clause.said) or first.said.startswith(("no", "don")):
        return False
    commands = first.kind in (*_ORDERS, "label", "role") and clause.text.startswith(first.text)
    return bool(first.verb) or (commands and not first.plural)


def _subjects(remark: _Clause, remedy: _Clause) -> list[Item] | None:
    """What the remedy leaves unsaid, as in "the title is huge, shrink it". None if not known."""
    pronouns = {one.said for one in remedy.items if one.kind == "pronoun"}
    own = has(remedy.items, *_THINGS, *_NAMED, *ROWS, "plot", "page", "top", "noun", "facet")
    singular = own and pronouns <= {"it", "this", "that"} and not (pronouns and _picks(remedy))
    leans = pronouns and has(remark.items, *_THINGS) and not has(remedy.items, "plot", "page")
    if singular and not leans:
        return []
    kinds = (*_THINGS, *((*ROWS, "role", "facet") if _picks(remedy) else ()))
    found = [one for one in remark.items if one.kind in kinds]
    found = [one for one in found if one.kind in ROWS and not one.mood] or found[:1]
    if not found and (pronouns or not own) and not has(remark.items, *_NAMED, "plot"):
        strange = remark.items[0].kind in ("unknown", "noun", *ROWS)
        styled = has(remedy.items, "factor", "color", "thickness", "breadth", "fade", "opacity")
        return None if strange and styled and not COMPLAINT.match(remark.text.lower()) else []
    return found


def _picks(remedy: _Clause) -> bool:
    return has(remedy.items, "drop", "filter", "only", "label", "highlight")
