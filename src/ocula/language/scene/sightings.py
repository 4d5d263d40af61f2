"""Questions about what the picture shows, and about where else a feature occurs."""

import re

from ocula.actions.base import Action
from ocula.actions.scene.vision import DescribePicture, FindFeature
from ocula.engine.draft import Draft

_POLITE = r"(?:(?:please|ok|okay|now|so|and|then|(?:can|could|would) you|tell me|show me),? )*"
_PICTURE = r"(?:the|this|that|my)(?: current)? (?:picture|rendering|render|screenshot|view)"
_IMAGE = rf"(?:{_PICTURE}|(?:the|this|that)(?: current| rendered)? image)"
_NOT_IN_A_NAME = (
    "and|or|but|then|if|in|on|at|of|to|from|with|without|above|below|over|under|than|more|less|"
    "most|least|no|not|it|this|that|me|what|which|how|why|whether|where|is|are|"
    r"max\w*|min\w*|mean|average|high\w*|low\w*|larg\w+|big\w*|small\w+|values?|data|files?"
)
_WORD = rf"(?!(?:{_NOT_IN_A_NAME})\b)[^\W\d_]+(?:-[^\W\d_]+)?"
_NAME = rf"(?:(?:an?|the|any|some) )?(?P<name>{_WORD}(?: {_WORD}){{0,2}})"
_HERE = rf"(?: (?:in|on) {_IMAGE}| here| now)?"

_DESCRIBE = (
    rf"(?:describe|caption|explain) (?:{_PICTURE}|what you (?:can )?see{_HERE})",
    rf"what(?: does|'s| is) {_IMAGE} (?:show|showing|depict|look like|of)",
    rf"what {_IMAGE} shows",
    rf"what(?: is|'s) (?:shown |visible )?in {_PICTURE}",
    rf"what (?:do |can )?you see{_HERE}",
    r"what(?: is|'s) (?:this|it) a (?:picture|rendering) of",
)
_SEE = (
    rf"(?:can|do) you (?:see|make out|recogni[sz]e) {_NAME}{_HERE}",
    rf"(?:is|are) (?:there )?{_NAME} (?:visible |shown )?(?:in|on) {_PICTURE}",
    rf"does {_IMAGE} (?:show|contain|look like) {_NAME}",
    rf"does (?:it|this|that) look like {_NAME}",
)
_OPEN = rf"(?:what|which|where|how|is|are|does|do)\b[^.;?]* (?:in|on) {_PICTURE}"
_MEASURED = re.compile(
    r"\d|\b(?:max|min|mean|average|median|value|range|voxel|pixel|volume|layer|isovalue|isosurface|"
    r"slice|colou?r ?(?:map|bar)|field|time|step|size|resolution|opacity|label|piece|material|"
    r"histogram|and|then|i\b)",
    re.IGNORECASE,
)
"""Ocula knows these better than a model can see them."""

_RUNS = r"(?:runs?|simulations?|ensemble(?: members?)?|members?)"
_FILES = r"(?:datasets?|files?|scans?|volumes?|collection|folder)"
_TIMES = r"(?P<times>time ?steps?|steps?|times?|frames?|(?:time )?series)"
_THIS = r"(?:it|(?:this|that|the same|the current)(?: feature| isosurface| surface| structure)?)"
_WHAT = rf"(?:{_THIS}|(?:this |that )?{_NAME})"
_OCCURS = r"(?:occurs?|appears?|shows? up|exists?|present|found|seen|visible)"
_ALL = r"(?:(?:all|any|each|every|of|the|these|my|other) )*"
_FIND = (
    rf"where else (?:does |is ){_THIS} {_OCCURS}",
    rf"where (?:does|is) this feature {_OCCURS}",
    rf"(?:does|do|is|are) {_WHAT}(?: also)?(?: {_OCCURS})? in {_ALL}{_RUNS}",
    rf"search {_ALL}{_RUNS} for {_WHAT}",
    rf"(?:where|when)(?: else)? (?:does |do |is |are )?{_WHAT} {_OCCURS} "
    rf"(?:across|in|among|over|through) {_ALL}(?:{_RUNS}|{_FILES}|{_TIMES})",
    rf"(?:in |at )?(?:which|what) {_ALL}(?:{_RUNS}|{_FILES}|{_TIMES}) (?:does|do|is|are) "
    rf"{_WHAT} {_OCCURS}(?: in| at)?",
    rf"(?:which|what|list the|find the|do(?= any)) {_ALL}(?:{_RUNS}|{_TIMES}) (?:that |also )?"
    rf"(?:shows?|contains?|ha(?:ve|s)|exhibits?) {_WHAT}",
    rf"(?:which|what) {_ALL}{_FILES} (?:also )?(?:shows?|contains?|ha(?:ve|s)) {_THIS}",
    rf"(?:find|search for|look for) {_WHAT} (?:across|in|among) {_ALL}(?:runs|simulations)",
    rf"(?:find|search for|look for) {_THIS} (?:across|in|among|over) {_ALL}(?:{_FILES}|{_TIMES})",
)


def interpret(request: str, draft: Draft) -> bool:
    """False, with nothing done, unless the whole request is such a question."""
    words = " ".join(request.replace("’", "'").split()).rstrip("?.! ").removesuffix(" please")
    action = _search(words.rstrip(","), draft) or _question(words.rstrip(","), draft)
    if action:
        with draft.clause(request.strip()):
            draft.apply(action)
    return action is not None


def _search(words: str, draft: Draft) -> Action | None:
    if not (found := _matching(_FIND, words)):
        return None
    scene, name = draft.state, found.get("name")
    fields = draft.workspace.describe(scene, scene.data.source).fields if scene.data else ()
    is_field = any(field.name.casefold() == (name or "").casefold() for field in fields)
    if is_field or (draft.workspace.from_catalog and not found.get("times")):
        return None
    is_this = name is None or name.casefold() in ("feature", "isosurface", "surface")
    return FindFeature(
        name=None if is_this else name, across="time" if found.get("times") else "runs"
    )


def _question(words: str, draft: Draft) -> Action | None:
    team = draft.workspace.team
    action: Action
    if _matching(_DESCRIBE, words):
        if not draft.state.shown:
            return None
        action = DescribePicture()
    elif _MEASURED.search(words):
        return None
    elif found := _matching(_SEE, words):
        action = DescribePicture(thing=found["name"])
    elif _matching((_OPEN,), words):
        action = DescribePicture(question=f"{words}?")
    else:
        return None
    # A language model that can see answers with the data's facts before it too.
    if team and team.endpoint("planning"):
        return action if DescribePicture.is_offered(draft.state, draft.workspace) else None
    return action


def _matching(patterns: tuple[str, ...], words: str) -> dict[str, str | None] | None:
    matches = (re.fullmatch(_POLITE + pattern, words, re.IGNORECASE) for pattern in patterns)
    return next(({"words": words} | found.groupdict() for found in matches if found), None)
