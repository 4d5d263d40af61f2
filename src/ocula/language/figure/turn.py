"""Carrying out one request, and accounting for each of its words."""

from collections.abc import Iterator
from itertools import groupby

from ocula.actions import figure as actions
from ocula.actions.common import Redo, Undo
from ocula.engine.draft import Draft, Unclear
from ocula.language.figure import definitions
from ocula.language.figure.acts import ACTS, OVERLAYS, in_order
from ocula.language.figure.acts.choice import planned_kind, second_plots
from ocula.language.figure.acts.questions import goes_on_asking, is_question, is_rhetorical
from ocula.language.figure.audit import doubts
from ocula.language.figure.cues import bind
from ocula.language.figure.frames import Frame, gather
from ocula.language.figure.items import Item, has, read, spoken_tokens, words_of
from ocula.language.figure.prose import set_aside, take_verbatim, without_glosses
from ocula.language.figure.table import Table
from ocula.language.figure.vocabulary import placeholder
from ocula.language.tokens import Token
from ocula.wording import listing

_NAMES_COLUMN = ("by", "each", "vs")
_MOST_STEPS = 24


def interpret(request: str, draft: Draft) -> None:
    table, tokens = Table(draft), spoken_tokens(request)
    table.all_items = items = _read(request, tokens, table)
    for opener, start, end in _stretches(request, items, table):
        own = [token for token in tokens if start <= token.start < end]
        before, sources = (
            draft.state,
            [i for i in items if i.kind == "file" and start <= i.start < end],
        )
        if opener is not None:
            with draft.clause(
                opener.text if opener.kind != "panel" else request[opener.start : end].strip()
            ):
                if _open(opener, sources, table):
                    own = [t for t in own if not sources[0].start <= t.start < sources[0].end]
            if opener.kind == "panel" and draft.steps and not draft.steps[-1].outcome:
                continue
        if opener is not None and opener.kind == "panel":
            own = [token for token in own if not opener.start <= token.start < opener.end]
        if own:
            unchanged = draft.state is before and len(own) == len(tokens)
            _carry_out(request, own, items if unchanged else _read(request, own, table), table)
    if not (draft.steps or draft.unused):
        draft.skip(request.strip(), _what_works(draft))
    elif draft.unused and not draft.objections:
        draft.skip("", _what_works(draft))


def _what_works(draft: Draft) -> str:
    from ocula.language.figure.suggestions import suggest

    return f"You could ask for {listing((f'“{one}”' for one in suggest(draft)), 'or')}."


def _read(request: str, tokens: list[Token], table: Table) -> list[Item]:
    items = without_glosses(take_verbatim(request, read(request, tokens, table)))
    letters = [item for item in items if item.text in tuple("ABCDEF") and item.kind != "text"]
    lettered = "".join(item.text for item in letters)
    if (
        len(letters) > 1
        and "ABCDEF".startswith(lettered)
        and sum(item.kind == "plot" for item in items) >= len(letters)
    ):
        for item in letters:
            item.kind, item.value = "panel", item.text
    return items


def _stretches(
    request: str, items: list[Item], table: Table
) -> Iterator[tuple[Item | None, int, int]]:
    """The request, cut where it turns to another panel or goes back in the study."""
    cuts: list[tuple[Item, int, int]] = []
    for at, item in enumerate(items):
        if item.kind in ("undo", "redo", "restart"):
            cuts.append((item, item.start, item.end))
        elif item.kind == "panel":
            sentence = [one for one in items[:at] if one.sentence == item.sentence]
            after = cuts[-1][2] if cuts else 0
            lead = [one for one in sentence if one.start >= after]
            item.negated = bool(lead) and lead[-1].kind == "drop" and item.glued
            trails = (
                item.negated
                or not item.gap
                or item.gap == "("
                or (item.text[0] == "(" and not item.gap)
            )
            if (
                cuts
                and cuts[-1][0].kind == "panel"
                and cuts[-1][0].sentence == item.sentence
                and cuts[-1][1] >= cuts[-1][0].start
            ):
                if not item.value and not has(lead, "plot"):
                    item.role = "again"
                trails = (
                    item.negated
                    or item.role == "again"
                    or (
                        item.link in ("in", "as", "of", "to", "from", "on", "for")
                        and not item.gap
                        and not cuts[-1][0].value
                    )
                )
            if trails and lead and cuts and cuts[-1][1] < cuts[-1][0].start:
                lead = lead[next((i for i, one in enumerate(lead) if one.gap), 0) :]
            cuts.append((item, lead[0].start if trails and lead else item.start, item.end))
    if not has(items, "panel"):
        for item in second_plots(items, table):
            cuts.append((Item("panel", "", "", item.start, item.start), item.start, item.start))
    cuts = sorted((cut for cut in cuts if cut[0].role != "again"), key=lambda cut: cut[1])
    ends = [*(start for _, start, _ in cuts), len(request) + 1]
    yield None, 0, ends[0]
    for (item, start, _), end in zip(cuts, ends[1:], strict=True):
        yield item, item.end if item.negated or item.kind != "panel" else start, end


def _open(item: Item, sources: list[Item], table: Table) -> bool:
    """Whether a new panel took its table from `sources`."""
    draft = table.draft
    if item.kind in ("undo", "redo"):
        draft.apply((Undo if item.kind == "undo" else Redo)(**item.value))
    elif item.kind == "restart":
        draft.apply(actions.ClearSteps(what="everything"))
    elif item.negated:
        draft.apply(actions.RemovePanel(letter=item.value or None))
    elif item.value and not (sources and ord(item.value) - ord("A") == len(table.figure.panels)):
        draft.apply(actions.SelectPanel(letter=item.value))
    else:
        draft.apply(actions.AddPanel(table=sources[0].value if sources else None))
        return bool(sources)
    return False


def _carry_out(request: str, tokens: list[Token], items: list[Item], table: Table) -> None:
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
        tokens = [
            *(t for t in tokens if t.start < start),
            *mark,
            *(t for t in tokens if t.start >= end),
        ]
        items = _read(request, tokens, table)

    items, passed = set_aside(request, [item for item in items if item.kind != "panel"])
    for words in passed:
        draft.note(f"Took “{words}” as background, which asks for nothing.")
    first_step = len(draft.steps)
    table.moods = {item.mood for item in items}
    table.planned = planned_kind(items, table)
    table.items = items = bind(items, table)
    frames: list[Frame] = []
    rest = []
    for _, own in groupby(items, key=lambda item: item.sentence):
        sentence = list(own)
        if (
            frames
            and frames[-1].items[-1].sentence == sentence[0].sentence - 1
            and goes_on_asking(sentence)
        ):
            frames[-1].items += sentence
        elif is_rhetorical(sentence, table):
            for item in sentence:
                item.optional, item.used = True, item.kind != "column"
            rest += [item for item in sentence if not item.used]
        elif is_question(sentence, table):
            frames.append(Frame("ask", None, sentence))
        else:
            rest += sentence
    with draft.clause(words_of(request, items)):
        for frame in in_order([*gather(rest), *frames], table):
            if not _act(request, frame, table) and frame.has("plot", "strange_plot"):
                # What was said of the new plot must not be done to the old one.
                draft.unused.pop()
                items = []
                raise Unclear
    for item in items:
        if item.kind == "likeness" and draft.outcomes:
            draft.note("There is no reference picture to follow, so the style is the usual one.")
            item.used = True
    _own_up(request, items, table)
    done = [step.action for step in draft.steps[first_step:] if step.outcome]
    for words, why in doubts(items, done, table) if done and not draft.unused else ():
        draft.skip(words, why)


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


def _own_up(request: str, items: list[Item], table: Table) -> None:
    def is_left(item: Item) -> bool:
        if item.kind in ("vague", "noun", "praise", "ask", "aim"):
            wanted = (
                item.link in (*_NAMES_COLUMN, "over")
                and item.kind == "vague"
                and not table.draws_groups(item)
            )
            return not item.used and not item.optional and (wanted or item.negated)
        return not (item.used or item.optional)

    for (left, _), own in groupby(items, key=lambda item: (is_left(item), item.sentence)):
        run = list(own)
        if left:
            words = words_of(request, run) or request[: run[0].end].split()[-1]
            lacks = run[0].kind in ("unknown", "vague") and run[0].link in (*_NAMES_COLUMN, "of")
            table.draft.skip(words, table.no_column(words) if lacks else "")
