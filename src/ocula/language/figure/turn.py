"""Carrying out one request, and accounting for each of its words."""

from itertools import groupby

from ocula.actions import figure as actions
from ocula.actions.base import Action
from ocula.actions.common import Redo, Undo
from ocula.engine.draft import Draft, Unclear
from ocula.language.figure import definitions, remarks
from ocula.language.figure.acts import ACTS, OVERLAYS, in_order
from ocula.language.figure.acts.choice import planned_kind
from ocula.language.figure.acts.questions import goes_on_asking, is_question
from ocula.language.figure.audit import doubts
from ocula.language.figure.cues import bind
from ocula.language.figure.frames import Frame, gather
from ocula.language.figure.glosses import without_glosses
from ocula.language.figure.items import Item, first_of, has, words_of
from ocula.language.figure.leftovers import own_up
from ocula.language.figure.own_words import placeholder
from ocula.language.figure.prose import has_question_mark, is_inquiry, set_aside
from ocula.language.figure.reading import read, spoken_tokens
from ocula.language.figure.stretches import every_panel, find_openers, find_units, stretches
from ocula.language.figure.suggestions import suggest
from ocula.language.figure.table import Table
from ocula.language.figure.verbatim import take_verbatim
from ocula.language.tokens import Token
from ocula.wording import listing

_MOST_STEPS = 12
_LONGEST_SENTENCE = 250


def interpret(request: str, draft: Draft) -> None:
    tokens = spoken_tokens(request)
    sentences = groupby(tokens, key=lambda token: token.word in (".", ";", "?", "!"))
    if any(len(list(words)) > _LONGEST_SENTENCE for _, words in sentences):
        why = f"A sentence can have {_LONGEST_SENTENCE} words and signs; cut it into several."
        draft.skip(f"{request[:40]}…", why)
        return
    with draft.clause(request.strip()):
        table = Table(draft)
        items = _read(request, tokens, table)
        if (plainer := _without_remarks(request, tokens, items, draft)) is not None:
            tokens, items = plainer, _read(request, plainer, table)
        _interpret(request, tokens, items, table)
    if not (draft.steps or draft.unused):
        draft.skip(request.strip(), _what_works(draft))
    elif draft.unused and not draft.objections:
        draft.skip("", _what_works(draft))


def _without_remarks(
    request: str, tokens: list[Token], items: list[Item], draft: Draft
) -> list[Token] | None:
    """The other words, if remarks are all that stands in the way."""
    readings = list(remarks.readings(request, tokens, items))
    if not readings or _goes_through(request, tokens, draft):
        return None
    for kept, passed in readings:
        if _goes_through(request, kept, draft):
            for words in passed:
                draft.note(f"Took “{words}” as background, which asks for nothing.")
            return kept
    return None


def _goes_through(request: str, tokens: list[Token], draft: Draft) -> bool:
    table = Table(trial := Draft(draft.timeline, draft.workspace))
    trial.state = draft.state
    with trial.clause(request):
        _interpret(request, tokens, _read(request, tokens, table), table)
    return trial.status == "done"


def _interpret(request: str, tokens: list[Token], items: list[Item], table: Table) -> None:
    draft, table.all_items = table.draft, items
    for opener, start, end in stretches(request, items, table):
        own, before = [token for token in tokens if start <= token.start < end], draft.state
        if opener is not None:
            file = first_of((item for item in items if start <= item.start < end), "file")
            is_panel, own = opener.kind == "panel", _without(own, opener)
            with draft.clause(request[opener.start : end].strip() if is_panel else opener.text):
                if _is_new_panel(opener, table):
                    own = _start_panel(request, own, opener, file, table)
                else:
                    _open(opener, table)
            if is_panel and draft.steps and not draft.steps[-1].outcome:
                continue
        if own and opener is None and (letters := every_panel(items, table)):
            for letter in letters:
                draft.apply(actions.SelectPanel(letter=letter))
                _carry_out(request, own, _read(request, own, table), table)
        elif own:
            unchanged = draft.state is before and len(own) == len(tokens)
            _carry_out(request, own, items if unchanged else _read(request, own, table), table)


def _what_works(draft: Draft) -> str:
    return f"You could ask for {listing((f'“{one}”' for one in suggest(draft)), 'or')}."


def _read(request: str, tokens: list[Token], table: Table) -> list[Item]:
    items = read(request, tokens, table)
    find_units(items, table)
    items = without_glosses(take_verbatim(request, items))
    find_openers(items)
    return items


def _without(tokens: list[Token], item: Item) -> list[Token]:
    return [token for token in tokens if not item.start <= token.start < item.end]


def _is_new_panel(item: Item, table: Table) -> bool:
    figure = table.figure
    letter = chr(ord("A") + len(figure.panels) - (not figure.is_drawn))
    return item.kind == "panel" and not item.negated and item.value in ("", None, letter)


def _open(item: Item, table: Table) -> None:
    draft = table.draft
    if item.kind in ("undo", "redo"):
        draft.apply((Undo if item.kind == "undo" else Redo)(**item.value))
    elif item.kind == "restart":
        draft.apply(actions.ClearSteps(what="everything"))
    elif item.negated:
        draft.apply(actions.RemovePanel(letter=item.value or None))
    else:
        draft.apply(actions.SelectPanel(letter=item.value))


def _start_panel(
    request: str, tokens: list[Token], opener: Item, file: Item | None, table: Table
) -> list[Token]:
    """Gives the words that are left. A file is the panel's table, unless the words work only if
    it is joined; with none, the first panel's table goes before a later one's."""
    draft, figure = table.draft, table.figure
    plain = actions.SelectPanel(letter=opener.value) if opener.value else actions.AddPanel()
    first = next((panel.source for panel in figure.panels if not panel.picture), figure.source)
    ways = [(plain, tokens)]
    if file:
        ways.insert(0, (actions.AddPanel(table=file.value), _without(tokens, file)))
    elif not (figure.picture or first == figure.source or "same" in request.lower()):
        theirs = {column.name.lower() for column in draft.workspace.table(first).columns}
        only_here = {name.lower() for name in table.columns} - theirs
        is_here = any(token.text.lower() in only_here for token in tokens)
        ways.insert(is_here, (actions.AddPanel(table=first), tokens))

    def works(way: tuple[Action, list[Token]]) -> bool:
        own = Table(trial := Draft(draft.timeline, draft.workspace))
        trial.state, own.all_items = draft.state, table.all_items
        with trial.clause(request):
            trial.apply(way[0])
            _carry_out(request, way[1], _read(request, way[1], own), own)
        return trial.status == "done"

    action, left = next(filter(works, ways), ways[0]) if len(ways) > 1 else ways[0]
    draft.apply(action)
    return left


def _carry_out(request: str, tokens: list[Token], items: list[Item], table: Table) -> None:
    draft = table.draft
    items = [item for item in _define(request, tokens, items, table) if item.kind != "panel"]
    items, passed = set_aside(request, items)
    for words in passed:
        draft.note(f"Took “{words}” as background, which asks for nothing.")
    first_step = len(draft.steps)
    table.moods = {item.mood for item in items}
    table.planned = planned_kind(items, table)
    table.items = items = bind(items, table)
    with draft.clause(words_of(request, items)):
        for frame in in_order(_frames(request, items, table), table):
            if not _act(request, frame, table) and frame.has("plot", "strange_plot"):
                # What was said of the new plot must not be done to the old one.
                draft.unused.pop()
                items = []
                raise Unclear
    if draft.outcomes and (likeness := first_of(items, "likeness")):
        draft.note("There is no reference picture to follow, so the style is the usual one.")
        likeness.used = True
    own_up(request, items, table)
    done = [step.action for step in draft.steps[first_step:] if step.outcome]
    for words, why in doubts(items, done, table) if done and not draft.unused else ():
        draft.skip(words, why)


def _define(request: str, tokens: list[Token], items: list[Item], table: Table) -> list[Item]:
    """Makes the new columns. After each, the other words are read again, as they may name it."""
    draft, table.made_before = table.draft, len(table.made)
    for _ in range(_MOST_STEPS):
        if not (step := definitions.first(request, items, table)):
            break
        start, end = min(one.start for one in step.items), max(one.end for one in step.items)
        made = len(table.made)
        with draft.clause(request[start:end]):
            step.run()
            for note in (note for item in step.items for note in item.notes):
                draft.note(note)
        mark = [Token("word", "", placeholder(made), end, end)] * (len(table.made) > made)
        before, after = (
            [t for t in tokens if t.start < start],
            [t for t in tokens if t.start >= end],
        )
        tokens = before + mark + after
        items = _read(request, tokens, table)
    return items


def _frames(request: str, items: list[Item], table: Table) -> list[Frame]:
    questions: list[Frame] = []
    orders: list[Item] = []
    for place, own in groupby(items, key=lambda item: item.sentence):
        sentence = list(own)
        if questions and questions[-1].items[-1].sentence == place - 1 and goes_on_asking(sentence):
            questions[-1].items += sentence
        elif is_question(sentence, table, has_question_mark(request, sentence)):
            questions.append(Frame("ask", None, sentence))
        elif not (is_inquiry(request, sentence) and _would_restyle(sentence)):
            orders += sentence
    return [*gather(orders), *questions]


def _would_restyle(question: list[Item]) -> bool:
    """ "Are they larger?" must not enlarge the page, nor "which test is this?" run one."""
    looks = has(question, "factor", "stature", "breadth", "thickness", "fade", "change")
    return looks or not (
        has(question, "statistic", "column", "plot", "describe", "missing")
        or any(one.kind == "levels" and one.value.pairs for one in question)
        or any("signif" in one.said for one in question)
    )


def _act(request: str, frame: Frame, table: Table) -> bool:
    draft, own, done = table.draft, frame.everything, False
    if frame.kind not in ACTS or (own and all(item.used for item in own)):
        return True
    with draft.clause(words_of(request, own) or request.strip()):
        if frame.kind in OVERLAYS and table.kind is None:
            raise Unclear("There is no plot yet; ask for one first.")
        for action in ACTS[frame.kind](frame, table):
            if not any(step.outcome and step.action == action for step in draft.steps[-1:]):
                draft.apply(action)
        done = True
        for item in own:
            item.used |= item is frame.head
            for note in item.notes if item.used else ():
                draft.note(note)
    for item in () if done else own:
        item.used = True
    return done
