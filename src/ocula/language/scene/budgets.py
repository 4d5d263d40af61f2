"""Words about how much data to read: "use 64 MB", "full resolution here", "a bit coarser"."""

import re
from collections.abc import Callable
from typing import Any

from ocula.actions.scene import ReadData, SetResolution, ShowData
from ocula.engine.draft import Draft
from ocula.engine.reads import pruned
from ocula.language.scene.climate.claims import has_map

_UNITS = {"": 0, "k": 1, "kilo": 1, "m": 2, "mega": 2, "g": 3, "giga": 3, "t": 4, "tera": 4}
_SIZE = (
    r"(?<![\w.])(?P<count>\d[\d,]*\.?\d*|\.\d+|an?(?= )|one|half an?)[ -]?"
    r"(?:(?P<prefix>[kmgt])(?P<binary>i)?b"
    r"|(?P<word>kilo|mega|giga|tera)? ?bytes?|(?P<slang>meg|gig)s?)"
)
_BUDGET = r"(?:(?:data|transfer|download|read|bandwidth|memory) )*(?:budget|limit|cap|allowance)"
_FETCH = (
    r"use|using|read|reading|load|loading|fetch|fetching|download|downloading|transfer|transferring"
)
_ALLOW = (
    rf"(?:(?:do not|don't|dont|never|without) )?(?:{_FETCH}|allow|spend|take|try|move|moving"
    r"|exceed|exceeding|go|going|stay|staying|keep|keeping|fit|fitting|set|raise|lower|increase"
    r"|reduce|change|make|bump|limit|cap|give|i have|i can afford|you can use|you may use)"
)
_BOUND = (
    r"within|under|below|in|into|with|on|to|at|of|is|=|:|up to|at most|only|just|about|around|over"
    r"|no more than|not more than|more than|less than|max|maximum|a|an|the|it|this|me|yourself"
    rf"|{_BUDGET}|downloads?|transfers?|reads|data"
)
_AFTER = (
    rf"(?:,? (?:max|maximum|at most|or less|tops|total|per view|instead|{_BUDGET}"
    r"|of (?:data|transfer|memory|ram|bandwidth)))*"
)
_DETAIL = r"(?:resolution|res|detail)"
_END = r"(?= ?(?:$|[,.;!?]|and |then |please))"
_PLACE = (
    r"(?: (?:here|there|now|instead|again|data|version|(?:for|in|on|of|around) (?:this|that|the)"
    r"(?: (?:region|part|area|crop|slice|view|spot|box|bit|one))?"
    rf"{_END}))*"
)
_WANT = (
    rf"(?:(?:{_FETCH}|go|switch|change|zoom|try|get|give me|i want|i need|reload|refine|make|see)"
    r"(?: (?:it|this|that)(?: (?:region|part|area|crop|slice|view))?| the data| back| up| down)? )?"
    r"(?:(?:at|in|to|with) )?(?:(?:the|its|a) )?"
)
_DEGREE = r"(?:(?:a bit|a little|slightly|much|even|some|one level|one step) )?"
_FULL = (
    rf"(?:full|native|original|highest|finest|maximum|max|best|complete)[ -](?:possible )?{_DETAIL}"
    r"|finest level|(?<!to )(?<!from )every (?:single )?voxel|no (?:down|sub)sampling"
    r"|(?:do not|don't|dont|without) (?:down|sub)sampl(?:e|ing)(?: it)?"
)
_FINER = (
    rf"finer(?: (?:level|{_DETAIL}))?|(?:more|higher|better)[ -]{_DETAIL}|next finer level"
    rf"|(?:increase|raise|improve) the {_DETAIL}|less (?:coarse|blocky)|refine(?: it)?"
)
_COARSER = (
    rf"coarser(?: (?:level|{_DETAIL}))?|(?:less|lower|low|reduced)[ -]{_DETAIL}"
    rf"|(?:decrease|reduce|lower|drop) the {_DETAIL}|(?:down|sub)sample(?: it)?(?! by| to)"
)
_USUAL = (
    rf"(?:(?:go )?back to )?(?:the )?(?:automatic|auto|default|usual|normal)"
    rf" (?:{_DETAIL}|{_BUDGET})|reset the (?:{_DETAIL}|{_BUDGET})"
)
_LEVEL = r"(?:resolution|pyramid|multiscale) level (?P<level>\d{1,3})"
_LOADED = (
    r"(?:how much (?:data )?|(?:what|which) (?:resolution|level) )"
    r"(?:(?:is|was|has been) (?:loaded|read|shown|this|downloaded)"
    r"|(?:did|have) you (?:read|load|loaded|download|downloaded)"
    r"|am i (?:seeing|looking at))\??"
)
_AS_TYPED = re.compile(
    r"\"[^\"]*\"|“[^”]*”|(?<!\w)'[^']*'(?!\w)|\w+://\S+"
    r"|\b(?:title[d]?|heading|call it|name it|named)\b[^,;\"“]*",
    re.IGNORECASE,
)
_OF_THE_PICTURE = re.compile(
    r"\b(?:png|jpe?g|gif|image|picture|figure|screenshot|file size"
    r"|print\w*|poster|dpi|export|save)\b",
    re.IGNORECASE,
)
_OF_A_SEARCH = re.compile(
    r"\b(?:smaller|larger|bigger) than$|\b(?:datasets?|scans?|volumes|files) \w*$", re.IGNORECASE
)
_NEGATED = re.compile(r"(?:\b(?:not|no|never|without)|n't)(?: \w+){0,2} *$", re.IGNORECASE)
_NOT_OF_THE_VIEW = re.compile(
    _NEGATED.pattern
    + r"|^(?!.*\b(?:surface|isosurface|slice|show|render|pieces?|over time)\b).*\b(?:mean|average"
    r"|median|min|max|minimum|maximum|sum|std|deviation|statistics|stats|percentile|fraction"
    r"|how many voxels)\b",
    re.IGNORECASE,
)
"""A statistic at full resolution is streamed, and leaves the picture's budget as it is."""
_OF_SOMETHING = re.compile(
    r"^(?!(?:\W|please|ok|now|then|and|just|can you|could you"
    r"|(?:show|draw|render) (?:it|this|me))*$)",
    re.IGNORECASE,
)
"""Words before "finer" that may name something other than the data."""
_TRAVELS = re.compile(r"\b(?:undo|redo|revert|start over|start again|reset)\b", re.IGNORECASE)
_JOINTS = re.compile(r"^(?:[\s,;.!]|(?:and|then|but)\b)+|(?:[\s,;.!]|\b(?:and|then|but))+$", re.I)


def interpret(request: str, draft: Draft, rest_of: Callable[[str, Draft], None]) -> None:
    """Carry out the words about reading, and leave the others to `rest_of`."""
    with draft.together(request):
        words = _Words(request, bool(draft.state.reads), draft.state.data is None)
        if has_map(draft) and not re.search(_BUDGET, request):
            words.leave(r"(?<=[\d ])mb\b")
        action, asked = words.resolution(), words.take(_LOADED)
        if not (action or asked):
            return rest_of(request, draft)
        rest = words.rest
        is_first = not _TRAVELS.search(rest)
        if action and is_first:
            _apply(action, words.said, draft)
        budget = draft.state.budget
        if rest.strip("?"):
            rest_of(rest, draft)
        # Opening other data forgets a level that was asked for.
        if action and (not is_first or draft.state.budget != budget):
            _apply(action, words.said, draft)
        scene = pruned(draft.state)
        if action and action.level is not None and scene.data and not (scene.layers or rest):
            _apply(ShowData(stand_in=True), "", draft)
        if asked:
            _apply(ReadData(), asked[0], draft)
    return None


def _apply(action: Any, words: str, draft: Draft) -> None:
    with draft.clause(words):
        draft.apply(action)


class _Words:
    def __init__(self, request: str, is_planned: bool, is_searching: bool) -> None:
        self._request, self._is_planned, self._is_searching = request, is_planned, is_searching
        self._open = _AS_TYPED.sub(lambda found: "\0" * len(found[0]), request.replace("’", "'"))
        self._taken: list[tuple[int, int]] = []

    @property
    def said(self) -> str:
        return " ".join(self._request[start:end] for start, end in sorted(self._taken))

    @property
    def rest(self) -> str:
        rest = self._request
        for start, end in sorted(self._taken, reverse=True):
            before, after = rest[:start].rstrip(), rest[end:]
            rest = (before.removesuffix(",") if after.lstrip()[:1] in ",." else before) + after
        return _JOINTS.sub("", rest)

    def leave(self, pattern: str) -> None:
        self._open = re.sub(pattern, lambda found: "\0" * len(found[0]), self._open)

    def take(self, pattern: str, unless: re.Pattern[str] = _NEGATED) -> re.Match[str] | None:
        for found in re.finditer(rf"(?<![\w-])(?:{pattern})(?![\w-])", self._open, re.IGNORECASE):
            start, end = found.span()
            before = re.split(r"[,;.] | and | then ", self._open[:start])[-1]
            after = re.split(r"[,;.] | and | then ", self._open[end:])[0]
            if not (unless.search(before) or _OF_THE_PICTURE.search(f"{before} {after}")):
                self._open = self._open[:start] + "\0" * (end - start) + self._open[end:]
                self._taken.append((start, end))
                return found
        return None

    def resolution(self) -> SetResolution | None:
        given: dict[str, Any] = {}
        if size := self._size():
            given["transfer"] = size
        if self._is_searching and not re.search(r"\b(?:at|in) (?:full|native)\b", self._open):
            # Among datasets, "the highest resolution" picks one.
            return SetResolution(**given) if given else None
        if self.take(rf"{_WANT}(?:{_FULL}){_PLACE}", _NOT_OF_THE_VIEW):
            given["level"] = 0
        elif found := self.take(rf"{_WANT}{_LEVEL}{_PLACE}"):
            given["level"] = int(found["level"])
        elif self._is_planned and not given:
            # On data that is read whole, these words are about the picture.
            for change, pattern in (("finer", _FINER), ("coarser", _COARSER)):
                if self.take(rf"{_WANT}{_DEGREE}(?:{pattern}){_PLACE}{_END}", _OF_SOMETHING):
                    return SetResolution(change=change)
            return SetResolution() if self.take(rf"{_WANT}(?:{_USUAL})") else None
        return SetResolution(**given) if given else None

    def _size(self) -> int | None:
        size = re.search(_SIZE + r"\b", self._open, re.IGNORECASE)
        if not size or _OF_A_SEARCH.search(self._open[: size.start()].rstrip()):
            return None
        if self._is_searching and not _bounds_a_read(self._open, size):
            return None
        found = self.take(rf"(?:{_ALLOW} )?(?:(?:{_BOUND}) ?){{0,6}}{_SIZE}{_AFTER}")
        if not found:
            return None
        count = found["count"].lower()
        amount = (
            0.5 if "half" in count else 1.0 if count.isalpha() else float(count.replace(",", ""))
        )
        prefix = (found["prefix"] or found["word"] or (found["slang"] or "")[:1]).lower()
        return max(int(amount * (1024 if found["binary"] else 1000) ** _UNITS[prefix]), 1)


def _bounds_a_read(request: str, size: re.Match[str]) -> bool:
    """In a search, "under 100 MB" filters the datasets; "show it within 2 MB" does not."""
    before = re.split(r"[,;.] | and | then ", request[: size.start()])[-1]
    reading = rf"\b(?:within|{_FETCH}|{_BUDGET}|stay|keep)\b"
    is_later = len(before) < size.start() and re.search(r"\b(?:show|render|draw|slice)\b", before)
    return bool(is_later or re.search(reading, before + request[size.end() :][:12], re.IGNORECASE))
