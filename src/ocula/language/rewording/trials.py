"""The search for the plainer wording that makes a request whole."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import zip_longest

from ocula.actions.scene import GetStatistics, SetResolution, ShowData, ShowLayer
from ocula.engine.draft import Draft
from ocula.engine.switching import scene_of
from ocula.language.grammar import Phrase
from ocula.language.rewording.background import Parser, without_background
from ocula.language.rewording.frames import unframed
from ocula.language.rewording.shorthand import spellings
from ocula.language.rewording.wordings import Wording
from ocula.language.scene import vocabulary
from ocula.language.scene.gathering import unpacked
from ocula.language.tokens import tokenize

Interpreter = Callable[[str, Draft], None]

_MOST_TOKENS = 80
_MOST_TRIALS = 24


def second_reading(request: str, start: Draft, first: Draft, read: Interpreter) -> Draft | None:
    """`first` is what `read` made of the request from `start`. Where two spellings are whole and
    differ, neither is taken."""
    if len(tokenize(request)) > _MOST_TOKENS:
        return None
    scene, workspace = start.state, start.workspace

    @cache
    def parse(words: str) -> list[Phrase]:
        return list(unpacked(vocabulary.parse(words, scene, workspace)))

    masked, kept = _masked(request.replace("’", "'"), parse)
    names = vocabulary.own_names(request, scene, workspace)
    spelt = spellings(Wording(masked), " ".join(first.unused) or request, names)
    tried = {masked}
    for rivals in zip_longest(*(_plainer(one, parse, start) for one in spelt)):
        whole: dict[str, Draft] = {}
        for wording in (one for one in rivals if one and one.text not in tried):
            tried.add(wording.text)
            read(_unmasked(wording.text, kept), trial := start.copy())
            if _is_whole(trial, start) and _is_to_the_point(trial, start, wording):
                _explain(trial, wording, kept)
                # A plural is no other meaning.
                whole.setdefault(re.sub(r"s\b", "", wording.text), trial)
        if whole or len(tried) > _MOST_TRIALS:
            drafts = list(whole.values())
            is_agreed = drafts and all(_comes_to(one) == _comes_to(drafts[0]) for one in drafts)
            return drafts[0] if is_agreed else None
    return None


def _is_whole(draft: Draft, start: Draft) -> bool:
    is_clean = (draft.unused, draft.objections) == (start.unused, start.objections)
    return is_clean and len(draft.outcomes) > len(start.outcomes)


def _plainer(said: Wording, parse: Parser, start: Draft) -> Iterator[Wording]:
    """Background goes before frames do, or a purpose would be laid bare as an order."""
    yield said
    rest = without_background(said, parse, start.state, bool(start.host))
    if rest.asides:
        yield rest
        yield from unframed(rest)
        if len(rest.fields) == 1:
            named = f"{rest.text.rstrip(' .!?')} of {next(iter(rest.fields))}"
            yield rest.read_as(named, (rest.text, named))
    yield from unframed(said)


def _is_to_the_point(trial: Draft, start: Draft, wording: Wording) -> bool:
    """If what is left changes nothing, only says "show it", or is of another field, then the
    words that went were the request."""
    actions = [step.action for step in trial.steps[len(start.steps) :] if not step.is_planned]
    if all(isinstance(one, ShowLayer) for one in actions) and trial.state.looks_like(start.state):
        return False
    if wording.asides and all(one == ShowData() for one in actions):
        return False
    if wording.asides and any(isinstance(one, SetResolution) for one in actions):
        # "Higher resolution for print" is of the page.
        return False
    if wording.text.startswith("draw ") and any(isinstance(a, GetStatistics) for a in actions):
        return False
    scene = scene_of(trial.state)
    in_use = (
        {one.field for layer in scene.shown for one in (layer.data, layer.coloring)}
        if scene
        else set()
    )
    calls = " ".join(action.call for action in actions)
    return all(field in in_use or repr(field) in calls for field in wording.fields)


def _explain(trial: Draft, wording: Wording, kept: list[str]) -> None:
    own = []
    for note in trial.notes:
        if remark := re.fullmatch(r'Took "(.+)" as a remark\.', note):
            wording = wording.without(remark[1], wording.text.replace(remark[1], ""), set())
        else:
            own.append(note)
    trial.notes = [*dict.fromkeys(_unmasked(note, kept) for note in wording.notes), *own]


def _comes_to(draft: Draft) -> object:
    return draft.state, [outcome.says for outcome in draft.outcomes if outcome.values]


def _masked(request: str, parse: Parser) -> tuple[str, list[str]]:
    """Quotations and titles stay as typed, so each gives way to its number in quotation marks."""
    kept = [token.text for token in tokenize(request) if token.kind == "quoted"]
    texts = (
        one.get("text") or one.get("name")
        for one in parse(request)
        if one.kind in ("title", "name")
    )
    kept += [text for text in texts if text and not any(text in one for one in kept)]
    for number, text in enumerate(kept):
        before, found, after = request.rpartition(text)
        request = f'{before}"{number}"{after}' if found else request
    return request, kept


def _unmasked(text: str, kept: list[str]) -> str:
    places = {f'"{number}"': own for number, own in enumerate(kept)}
    return re.sub(r'"\d+"', lambda found: places.get(found[0], found[0]), text)
