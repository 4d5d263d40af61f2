"""Words about an exploration's findings: "zoom in on the second one", "how big is the crack?"."""

import re

from ocula.actions.findings import KeepFindings, ShowFinding
from ocula.engine.draft import Draft, Unclear
from ocula.state.finding import Finding
from ocula.state.scene import Scene

_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"]
_CARDINALS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
_SIGNS = {"dark": -1, "darker": -1, "low": -1, "bright": 1, "brighter": 1, "dense": 1, "high": 1}
_OPENING = r"\W*(?:(?:please|ok|okay|now|and|then|can you|could you|let's|let me)\W+)*"
_GOES = (
    r"zoom(?: in)?(?: on ?to| on| to| into)?|go(?: back)? to|jump to|take me to|focus on|look at"
    r"|look closer at|take a closer look at|show(?: me)?|see|open|reopen|view|display|back to"
    r"|cent(?:er|re) on|(?:what|how) about|inspect|examine|(?:slice|cut) through"
)
_ASKS = (
    r"how (?:big|large|long|wide|bright|dark) (?:is|was)|where (?:exactly )?(?:is|was)|describe"
    r"|tell me (?:more )?about|measure"
    r"|what(?:'s| is)(?: the (?:size|volume|position|contrast|length|value) (?:of|in|inside))?"
)
_STYLES = r"colou?r|paint|make|turn"
_NOUN = r"(?:finding|anomaly|defect|standout)"
_WHICH = (
    rf"(?:(?:the )?(?P<nth>{'|'.join([*_ORDINALS, *_SIGNS])}|\d\d?(?:st|nd|rd|th)|last|next|top"
    r"|previous|other|strongest|bigge(?:st|r)|large(?:st|r)|smalle(?:st|r)"
    r"|most (?:notable|unusual))(?: (?P<what>[a-z]+))?"
    rf"|(?P<noun>{_NOUN} )?(?:number |no\.? ?|#)?(?P<number>\d\d?|{'|'.join(_CARDINALS)})"
    r"|(?:the|that|this) (?P<only>[a-z]+)|(?P<it>it|that))"
)
_END = r"(?: again| up close| in detail| please)*\s*(?:[.?!]*$|(?:[,;.?]| and| then)+ (?P<rest>.+))"
_ONE = re.compile(rf"{_OPENING}(?:(?P<verb>{_GOES}|(?P<asks>{_ASKS})) )?{_WHICH}{_END}", re.I)
_STYLED = re.compile(rf"{_OPENING}(?P<verb>{_STYLES}) {_WHICH} (?P<look>.+)", re.IGNORECASE)
_ALL = re.compile(
    rf"{_OPENING}(?:what (?:did|have) you (?:find|found)|(?:(?:list|show(?: me)?|what (?:are|were))"
    rf"(?: all)?(?: the| your)? )?findings(?: as a table)?){_END}",
    re.IGNORECASE,
)
_SEVERAL = re.compile(rf"{_OPENING}(?:{_GOES}) (?:both|them(?: all| both)?|all of them)\W*", re.I)


def interpret(request: str, draft: Draft) -> str | None:
    """Gives the words that are left; None where the request is about something else."""
    scene, request = draft.state, " ".join(request.replace("’", "'").split())
    if not isinstance(scene, Scene):
        return None
    action, rest, is_topic = None, "", _is_topic(scene, draft)
    if found := _ALL.fullmatch(request):
        action, rest = ShowFinding(), found["rest"]
    elif (found := _ONE.fullmatch(request)) and (number := _meant(found, scene, is_topic)):
        action = ShowFinding(number=number, **{"draw": False} if found["asks"] else {})
        rest = found["rest"]
    elif (found := _STYLED.fullmatch(request)) and (number := _meant(found, scene, is_topic)):
        action, rest = ShowFinding(number=number), f"make the isosurface {found['look']}"
    if not (action or (is_topic and _SEVERAL.fullmatch(request))):
        return None
    with draft.clause(request):
        if action is None:
            raise Unclear('Findings are shown one at a time, as in "show finding 2".')
        draft.apply(action)
        return rest or ""
    return ""


def suggest(draft: Draft) -> list[str]:
    """Just after an exploration, or a visit to one of its findings."""
    asked = [step.action for step in draft.steps if step.outcome and not step.is_planned]
    if not (asked and isinstance(asked[-1], KeepFindings | ShowFinding)):
        return []
    shown = getattr(asked[-1], "number", None) or 0
    others = [number for number in range(1, len(draft.state.findings) + 1) if number > shown]
    back = ["remove the crop"] * bool(shown and draft.state.data.region)
    return [*(f"zoom in on finding {number}" for number in others[:2]), *back]


def _is_topic(scene: Scene, draft: Draft) -> bool:
    """Whether "the second one" is a finding: no other things have been drawn or listed since."""
    last = [step["action"] for step in draft.last_actions if step["ok"]]
    is_shown = any(one.data == scene.data and one.data.region for one in scene.findings)
    is_recent = any(action.endswith(("finding", "findings")) for action in last) or draft.steps
    is_idle = not any(action.startswith(("add_", "list_", "search_", "select_")) for action in last)
    is_bare = all(layer.kind == "slice" for layer in scene.layers) and len(scene.layers) == 3
    return bool(scene.findings and (is_recent or (is_idle and (is_shown or is_bare))))


def _meant(found: re.Match[str], scene: Scene, is_topic: bool) -> int | None:
    """Its number, which may be beyond the last."""
    what = (found["what"] or found["only"] or found["noun"] or "").strip().lower()
    among = dict(enumerate(scene.findings, start=1))
    of_kind = {number: one for number, one in among.items() if _is_a(what, one)}
    is_named = bool(re.fullmatch(_NOUN, what)) and (what == "finding" or bool(among))
    if not (is_named or of_kind or (is_topic and what in ("", "one"))):
        return None
    among, beyond = of_kind or among, len(scene.findings) + 1
    shown = next((n for n, one in among.items() if one.data == scene.data and one.data.region), 0)
    if said := (found["number"] or "").lower():
        return (int(said) if said.isdigit() else _CARDINALS.index(said) + 1) or beyond
    if found["it"]:
        verb = (found["verb"] or "").lower()
        return None if shown or len(among) > 1 or not re.fullmatch(f"{_GOES}|{_ASKS}", verb) else 1
    if not (among and found["nth"]):
        return shown or next(iter(among), 1)
    return _ranked(found["nth"].lower(), among, shown) or beyond


def _is_a(what: str, finding: Finding) -> bool:
    """A material is known to the interpreter, by its own count."""
    return finding.kind.split()[-1] == what and "contrast" in finding.measurements


def _ranked(word: str, among: dict[int, Finding], shown: int) -> int | None:
    numbers = list(among)
    if word in ("next", "other", "previous"):
        by = -1 if word == "previous" or (word == "other" and shown > 1) else 1
        return shown + by if shown else 1
    if word in _SIGNS:
        fitting = (
            n for n in numbers if among[n].measurements.get("contrast", 0) * _SIGNS[word] > 0
        )
        return next(fitting, None)
    if word.startswith(("big", "large", "small")):
        numbers.sort(key=lambda number: among[number].size or 0, reverse=word[0] != "s")
    place = int(word[:-2]) if word[0].isdigit() else len(numbers) if word == "last" else 1
    place = _ORDINALS.index(word) + 1 if word in _ORDINALS else place
    return numbers[place - 1] if 0 < place <= len(numbers) else None
