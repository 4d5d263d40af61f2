"""Words about an exploration's findings: "zoom in on the second one", "how big is the crack?"."""

import re

from ocula.actions.findings import ShowFinding
from ocula.engine.draft import Draft
from ocula.state.scene import Scene

_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"]
_CARDINALS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
_OPENING = r"\W*(?:(?:please|ok|okay|now|and|then|can you|could you|let's|let me)\W+)*"
_GOES = (
    r"(?:zoom(?: in)?(?: on ?to| on| to| into)?|go(?: back)? to|jump to|take me to|focus on|look at"
    r"|look closer at|take a closer look at|show(?: me)?|see|open|reopen|view|display|cent(?:er|re) on"
    r"|(?:what|how) about|back to|inspect|examine)"
)
_ASKS = (
    r"(?P<asks>how (?:big|large|long|wide) (?:is|was)|where (?:exactly )?(?:is|was)|describe"
    r"|tell me (?:more )?about|what(?:'s| is)(?: the (?:size|volume|position|contrast) of)?|measure)"
)
_NOUN = r"(?:finding|anomaly|defect|standout)"
_WHICH = (
    rf"(?:(?:the )?(?P<nth>{'|'.join(_ORDINALS)}|\d\d?(?:st|nd|rd|th)|last|next|previous|top"
    r"|strongest|biggest|largest|smallest|most (?:notable|unusual))(?: (?P<what>[a-z]+))??"
    rf"|(?P<noun>{_NOUN} )?(?:number |no\.? ?|#)?(?P<number>\d\d?|{'|'.join(_CARDINALS)})"
    r"|(?:the|that|this) (?P<only>[a-z]+)|(?P<it>it|that))"
)
_END = r"(?: again| up close| in detail| please)*\s*(?:[.?!]*$|(?:[,;.?]| and| then)+ (?P<rest>.+))"
_ONE = re.compile(rf"{_OPENING}(?:(?P<verb>{_GOES}|{_ASKS}) )?{_WHICH}{_END}", re.IGNORECASE)
_ALL = re.compile(
    rf"{_OPENING}(?:what (?:did|have) you (?:find|found)|(?:(?:list|show(?: me)?|what (?:are|were))"
    rf"(?: all)?(?: the| your)? )?findings(?: as a table)?){_END}",
    re.IGNORECASE,
)


def interpret(request: str, draft: Draft) -> str | None:
    """Gives the words that are left; None where the request is about something else."""
    scene, request = draft.state, " ".join(request.replace("’", "'").split())
    if not isinstance(scene, Scene):
        return None
    action = None
    if found := _ALL.fullmatch(request):
        action = ShowFinding()
    elif (found := _ONE.fullmatch(request)) and (number := _meant(found, scene, draft)) is not None:
        action = ShowFinding(number=number, **{"draw": False} if found["asks"] else {})
    if not (found and action):
        return None
    rest, is_done = found["rest"] or "", False
    with draft.clause(request):
        draft.apply(action)
        is_done = True
    return rest * is_done


def _meant(found: re.Match[str], scene: Scene, draft: Draft) -> int | None:
    """ "The second one" is a finding only just after one was spoken of."""
    last = [step for step in draft.last_actions if step["action"].endswith(("finding", "findings"))]
    is_topic = bool(scene.findings) and bool(last or draft.steps)
    what = (found["what"] or found["only"] or found["noun"] or "").strip().lower()
    among = list(enumerate(scene.findings, start=1))
    of_kind = [(number, one) for number, one in among if one.kind.split()[-1] == what]
    is_named = bool(re.fullmatch(_NOUN, what)) and (what == "finding" or bool(among))
    if not (is_named or of_kind or (is_topic and what in ("", "one"))):
        return None
    among = of_kind or among
    shown = next((n for n, one in among if one.data == scene.data and one.data.region), 0)
    if found["number"]:
        said = found["number"].lower()
        return int(said) if said.isdigit() else _CARDINALS.index(said) + 1
    if not (among and found["nth"]):
        is_bare_it = found["it"] and (shown or len(among) > 1 or not found["verb"])
        return None if is_bare_it else shown or (among[0][0] if among else 1)
    nth = found["nth"].lower()
    if nth in ("next", "previous"):
        return shown + (1 if nth == "next" else -1) if shown else 1
    if nth in ("biggest", "largest", "smallest"):
        sized = sorted(among, key=lambda pair: pair[1].size or 0)
        return sized[0 if nth == "smallest" else -1][0]
    place = (
        int(nth[:-2]) if nth[0].isdigit() else _ORDINALS.index(nth) + 1 if nth in _ORDINALS else 1
    )
    place = len(among) if nth == "last" else place
    return among[place - 1][0] if 0 < place <= len(among) else len(scene.findings) + 1
