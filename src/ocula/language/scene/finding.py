"""A request's errand in the catalog, carried out; what is left goes on to the scene."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ocula.actions.scene import catalog as actions
from ocula.catalog.database import Catalog
from ocula.engine.draft import Draft, Step, Unclear
from ocula.errors import OculaError
from ocula.language.scene import request as clauses_of
from ocula.language.scene import suggestions, vocabulary
from ocula.language.scene.errands import Errand, errand_of, names_catalog, shown_subject
from ocula.wording import plural

_OF_DATASETS = re.compile(
    r"\b(?:data ?sets?|groups|categories|collections|recommend|url"
    r"|(?:largest|biggest|smallest) [\w ]*scan)\b",
    re.IGNORECASE,
)
_NO_PURPOSE = re.compile(
    r"\b(?:(?:one )?of (?:these|those|them)|to (?:start|begin)(?: with| on)?|data ?sets?|one"
    r"|(?:for )?(?:a )?(?:beginners?|first (?:try|look)|quick (?:look|test|start|demo))|something)"
    r"\b|^\s*(?:an?|some)\b",
    re.IGNORECASE,
)
_OF_OPEN_DATA = re.compile(r"\b(?:this|the|current|whole|my) data ?set\b", re.IGNORECASE)
_OF_ANOTHER = re.compile(r"^(?:an?|some|any|another|other|something|anything)\b", re.IGNORECASE)
_NEEDS_NO_DATA = {"undo", "redo", "reset", "background", "size", "title", "filler", "stop", "and"}
_LONGEST_REQUEST = 600


def interpret(request: str, draft: Draft) -> None:
    errand = None
    if len(request) <= _LONGEST_REQUEST and (draft.workspace.from_catalog or _asks_it(request)):
        errand = _errand(request, draft)
    if errand is None:
        return clauses_of.interpret(request, draft)
    shown, is_done = draft.state.data, False
    with draft.clause(errand.words):
        _STEPS[errand.kind](errand, draft)
        is_done = True
    follows = errand_of(errand.rest)
    if not is_done or _offered(draft) == []:
        draft.skip(errand.words)
        draft.skip(errand.rest * (errand.kind != "show"))
    elif errand.kind in ("statistics", "groups", "about", "pick") or _opens(draft):
        _go_on(errand.rest, draft, is_new=draft.state.data != shown)
    elif follows and follows.rank is not None and follows.kind in ("pick", "about"):
        _pick_from_search(follows, draft)
    elif errand.rest or errand.kind == "open":
        words = errand.rest if errand.kind not in ("open", "show") else errand.words
        _pick_from_search(Errand("pick", words, rest=errand.rest), draft)
    return None


def suggest(draft: Draft) -> list[str]:
    scene = draft.state
    if offered := _offered(draft):
        ranks = zip(("first", "second", "third"), offered, strict=False)
        opening = [f"open the {rank} one" for rank, result in ranks if result["url"]]
        return [*opening[:2], "tell me about the first one"]
    if scene.data is None and draft.workspace.from_catalog:
        others = ["what groups are there?", "which would you recommend?"]
        return ["open the first one", *others] if scene.shortlist and not offered else others
    return suggestions.suggest(draft)


def _asks_it(request: str) -> bool:
    """Outside a study of the catalog, the request must name it, and not only in a title."""
    errand = errand_of(request) if names_catalog(request) else None
    return errand is not None and names_catalog(errand.words)


def _errand(request: str, draft: Draft) -> Errand | None:
    """None where the words are for the scene: "find the maximum", "show the second one"."""
    scene, errand = draft.state, errand_of(request)
    if errand and errand.rank is not None:
        is_opening = not re.search(
            r"\b(?:show|display|view|see|use|take|try)\b", errand.words, re.I
        )
        is_numbered = not re.search(r"\b(?:it|that|this)\b", errand.words, re.IGNORECASE)
        is_meant = _has_just_searched(draft) or (is_opening and is_numbered and scene.shortlist)
        return errand if is_meant or scene.data is None else None
    if errand and (scene.data is None or names_catalog(errand.words)):
        return errand
    if errand and _OF_DATASETS.search(errand.words):
        return None if _OF_OPEN_DATA.search(errand.words) else errand
    phrases = vocabulary.parse(request, scene, draft.workspace)
    subject = shown_subject(request, phrases)
    if scene.data is None:
        if {phrase.kind for phrase in phrases} <= _NEEDS_NO_DATA:
            return None
        is_of_offer = subject is None or any(phrase.kind == "it" for phrase in phrases[:3])
        if scene.shortlist and is_of_offer:
            return Errand("pick", request, rest=request)
        return subject or Errand("show", request, request, "show it")
    errand = errand if errand and errand.kind in ("find", "open") else subject
    if errand is None or any(phrase.kind == "field" for phrase in phrases[:3]):
        return None
    if errand.kind == "open" and Catalog(draft.workspace.settings.home).named(errand.subject):
        return errand
    if subject is None or not (errand.kind == "open" or _OF_ANOTHER.match(errand.subject)):
        return None
    is_sought = re.match(r"(?:search|look|do you have|have you|open|load)", errand.words, re.I)
    is_shown = errand.kind == "find" or re.match(
        r"\W*(?:now )?show (?:me )?it\b", errand.rest, re.I
    )
    return errand if is_sought or (is_shown and _is_other_dataset(errand.subject, draft)) else None


def _has_just_searched(draft: Draft) -> bool:
    before: Any = draft.timeline.states[max(draft.timeline.place - 1, 0)]
    now = draft.state
    return bool(now.shortlist) and before.shortlist != now.shortlist and before.data == now.data


def _is_other_dataset(subject: str, draft: Draft) -> bool:
    with suppress(OculaError):
        found = actions.SearchCatalog(text=subject).apply(draft.state, draft.workspace).values
        return any(one["close"] and not one["lacking"] for one in found["results"][:1])
    return False


def _last_step(draft: Draft) -> Step | None:
    done = (step for step in reversed(draft.steps) if step.outcome)
    return next((step for step in done if isinstance(step.action, actions.CatalogAction)), None)


def _offered(draft: Draft) -> list[dict[str, Any]] | None:
    """The results, if the last thing done in the catalog was a search."""
    step = _last_step(draft)
    return step.outcome.values.get("results") if step and step.outcome else None


def _opens(draft: Draft) -> bool:
    step = _last_step(draft)
    return bool(step and isinstance(step.action, actions.ResolveDataset) and step.action.open)


def _go_on(rest: str, draft: Draft, is_new: bool) -> None:
    if rest and errand_of(rest) and not is_new:
        interpret(rest, draft)
    elif rest or is_new:
        clauses_of.interpret(rest or "show it", draft)


def _pick_from_search(errand: Errand, draft: Draft) -> None:
    """The search stands, even if its best match cannot be opened."""
    results, is_done = _offered(draft) or [], False
    with draft.clause(errand.words):
        if not (errand.rank or errand.kind == "about" or results[0]["close"]):
            raise Unclear("None fits closely enough to be opened unasked.")
        _STEPS[errand.kind](errand, draft)
        is_done = True
    if is_done:
        _go_on(errand.rest, draft, is_new=errand.kind == "pick")
    elif errand.rank is not None:
        draft.skip(errand.rest)


def _find(errand: Errand, draft: Draft) -> None:
    draft.apply(actions.SearchCatalog(text=errand.subject))


def _pick(errand: Errand, draft: Draft) -> None:
    shortlist, rank = draft.state.shortlist, errand.rank or 0
    if not shortlist:
        raise Unclear(
            'No dataset has been offered yet; say what to look for, as in "find a skull".'
        )
    if rank >= len(shortlist):
        raise Unclear(f"The last search offered only {plural(len(shortlist), 'dataset')}.")
    _resolve(shortlist[rank], errand, draft)


def _name(errand: Errand, draft: Draft) -> None:
    """By its name where that is exact and single, and otherwise by a search."""
    if errand.rank is not None:
        return _pick(errand, draft)
    catalog = Catalog(draft.workspace.settings.home)
    for name in (errand.subject, re.sub(r"(?i)^(?:the|an?) |\s+data ?set$", "", errand.subject)):
        if len({entry.place for entry in catalog.named(name)}) == 1 or catalog.is_empty:
            return _resolve(name, errand, draft)
    return _find(errand, draft)


def _resolve(name: str, errand: Errand, draft: Draft) -> None:
    draft.apply(actions.ResolveDataset(name=name, open=errand.kind != "about"))


def _recommend(errand: Errand, draft: Draft) -> None:
    purpose = _NO_PURPOSE.sub("", errand.subject)
    purpose = re.sub(r"(?i)^for\b", "", " ".join(purpose.split())).strip()
    draft.apply(actions.RecommendDatasets(purpose=purpose))


_STEPS: dict[str, Callable[[Errand, Draft], object]] = {
    "statistics": lambda _, draft: draft.apply(actions.GetCatalogStatistics()),
    "groups": lambda _, draft: draft.apply(actions.ListGroups()),
    "group": lambda errand, draft: draft.apply(
        actions.SearchCatalog(group=errand.subject, limit=10)
    ),
    "recommend": _recommend,
    "pick": _pick,
    "about": _name,
    "open": _name,
    "show": _name,
    "find": _find,
}
