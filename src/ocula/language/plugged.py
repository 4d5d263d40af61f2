"""Clauses that call a plugin's action by its `words`, with its parameters by name or in order."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

from ocula.actions import plugged
from ocula.actions.base import Action
from ocula.actions.reference import is_column
from ocula.actions.scene.base import OnData
from ocula.analysis.tables import columns_of
from ocula.engine.draft import Draft, Unclear
from ocula.language.common import base_grammar
from ocula.language.grammar import Grammar, Phrase
from ocula.language.lexicon import Lexicon
from ocula.state.scene import Scene
from ocula.wording import listing

Interpreter = Callable[[str, Draft], None]
_Value = tuple[str, Any]
"""Its kind, and itself."""

_DRESSINGS = ("set_style", "set_title", "set_background", "set_size", "set_view")
"""What can follow a call in the same breath. Anything else may have been meant to narrow it."""
_MOST_CALLS = _MOST_VALUES = 8
_KINDS = {"integer": "number", "number": "number", "string": "text", "boolean": "switch"}


class _Slot(NamedTuple):
    kind: str
    """Of the unnamed values that it takes; its own name, where only its own will do."""
    choices: list[str]


def interpret(request: str, draft: Draft, built_in: Interpreter) -> bool:
    """Whether the request calls such an action. If so, it is carried out, and its other clauses
    go to `built_in`."""
    for definition in plugged.definitions():
        phrases = _grammar().parse(request, _names(definition, draft))
        calls = [phrase for phrase in phrases if phrase.kind == "call"]
        if len(calls) > _MOST_CALLS:
            draft.skip(request, "Ask for that in several turns.")
            return True
        for call in calls[:1]:
            before, after = request[: call.start].strip(" ,;."), request[call.end :].strip(" ,;")
            if before:
                built_in(before, draft)
            with draft.clause((call.text if call["ends"] else request[call.start :]).strip(" ,;.")):
                _carry_out(definition, call, "" if call["ends"] else after, draft, built_in)
            if after and call["ends"]:
                built_in(after, draft)
            return True
    return False


def _carry_out(
    definition: type[Action], call: Phrase, tail: str, draft: Draft, built_in: Interpreter
) -> None:
    state = draft.state
    draft.apply(definition(**_parameters(definition, call.get("given", ()))))
    for typed, meant in call.typos:
        draft.note(f'Read "{typed}" as "{meant}".')
    if tail:
        built_in(f"make it {tail}" if tail.startswith("in ") else tail, trial := draft.copy())
        done = [one.action.action for one in trial.steps[len(draft.steps) :] if not one.is_planned]
        is_whole = trial.unused == draft.unused and done and set(done) <= set(_DRESSINGS)
        if not is_whole or draft.state.looks_like(state):
            raise Unclear(f'I cannot apply "{tail}" to it. {_usage(definition)}')
        draft.adopt(trial)


@cache
def _grammar() -> Grammar:
    grammar = base_grammar()
    rule = grammar.rule
    rule("joint", "(, | ; | . | ? | and | then) {, | and | then | also}")
    rule("narrowing", "of|for|in|at|on|with|within|over|from|only|but|using|by|per|without|not")
    rule(
        "lead",
        "{please|now|just | can|could you} [show|draw|plot|make|add|compute|calculate|measure|run"
        "|do|find|get|give|create|apply|use|whats|what's | what is|are] [me] [a|an|the|its]",
    )
    for kind, category in (("number", "number"), ("number", "percent"), ("color", "color")):
        rule("value", f"<own:{category}>", lambda own, kind=kind: (kind, own))
    rule("value", "<own:named>", lambda own: own)
    rule("value", "<own:quoted>", lambda own: ("text", own), cost=0.1)
    rule("link", "[,] [and] [of|for|with|by|per|using|at|in|from|to|vs|versus|against] [<article>]")
    rule("article", "the")
    rule("article", "a|an", cost=0.2)  # Dearer than a value, since a column may be named so.
    rule("given", "[<link>] <name:parameter> [<is>] <own:value>", lambda name, own: (name, own))
    rule("given", "[<link>] <own:value> [as [the]] <name:parameter>", lambda name, own: (name, own))
    rule("given", "[<link>] <name:switch>", lambda name: (name, ("switch", True)))
    rule(
        "given",
        "[and|,] (no|without) [a|the] <name:switch>",
        lambda name: (name, ("switch", False)),
    )
    rule(
        "given",
        "[<link>] <own:value>",
        lambda own: (None, own) if own[0] != "color" else None,
        cost=0.1,
    )
    values = "[<+given:given> " * _MOST_VALUES + "]" * _MOST_VALUES
    call = f"(^ | <joint>) [<lead>] <name:action> {values}"
    grammar.phrase(
        "call", f"{call} [of|on|for it|this] [please] ($ | <joint> !<narrowing>)", ends=True
    )
    grammar.phrase("call", call, cost=2, ends=False)
    return grammar


def _names(definition: type[Action], draft: Draft) -> Lexicon:
    names, state = Lexicon(), draft.state
    # A dash between two names is a token, where a hyphen is none.
    dashed = (words.replace("-", "–") for words in definition.words)
    names.add_names("action", dict.fromkeys([*definition.words, *dashed, definition.action], True))
    for name, (kind, choices) in _slots(definition).items():
        names.add_names("switch" if kind == "switch" else "parameter", {name: name})
        names.add_names("named", {choice: (name, choice) for choice in choices})
    if not isinstance(state, Scene):
        columns = columns_of(state, draft.workspace)
        names.add_names("named", {name: ("column", name) for name in columns})
    elif state.data and definition.applies_to is Scene:
        fields = draft.workspace.describe(state, state.data.source).fields
        names.add_names("named", {one.name: ("field", one.name) for one in fields})
        names.update("parameter", dict.fromkeys(("time step", "timestep", "step"), "time"))
    return names


def _parameters(
    definition: type[Action], given: Sequence[tuple[str | None, _Value]]
) -> dict[str, Any]:
    """A value with no name goes to the first free parameter of its kind."""
    slots, found = _slots(definition), dict[str, Any]()
    for name, (kind, value) in sorted(given, key=lambda one: one[0] is None):
        free = (own for own in slots if own not in found and slots[own].kind == kind)
        name = name or next(free, None)
        if name is None or name in found:
            raise Unclear(f"I cannot tell what {value} is for. {_usage(definition)}")
        found[name] = value
    fields = definition.model_fields
    if missing := [name for name in fields if fields[name].is_required() and name not in found]:
        raise Unclear(f"Say which {listing(missing)} to use. {_usage(definition)}")
    return found


@cache
def _slots(definition: type[Action]) -> dict[str, _Slot]:
    slots = {}
    for name, schema in definition.model_json_schema()["properties"].items():
        kind, schema = "column" * is_column(schema), schema.get("anyOf", [schema])[0]
        choices = [own for own in schema.get("enum", ()) if isinstance(own, str)]
        is_apart = choices or (definition.applies_to is Scene and name in OnData.model_fields)
        kind = name if is_apart else kind or _KINDS.get(schema.get("type"), "")
        slots[name] = _Slot(kind, choices)
    return slots


def _usage(definition: type[Action]) -> str:
    hidden = ("source", "component") if definition.applies_to is Scene else ()
    own = listing(name for name in _slots(definition) if name not in hidden)
    example = "".join(f', as in "{one}"' for one in definition.examples[:1])
    return f"The {definition.words[0]} takes {own or 'no parameters'}{example}."
