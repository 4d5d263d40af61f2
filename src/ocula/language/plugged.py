"""Clauses that call a plugin's action by its `words`, with its parameters by name or in order."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

from ocula.actions import plugged
from ocula.actions.base import Action
from ocula.actions.reference import is_column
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
_MOST_CALLS = 8
_OF_THE_DATA = ("source", "field", "component", "time")
_KINDS = {"integer": "number", "number": "number", "string": "text", "boolean": "switch"}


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
            with draft.clause(
                request[call.start :].strip(" ,;.") if not call["ends"] else call.text
            ):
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
    rule("value", "<own:quoted> ", lambda own: ("text", own), cost=0.1)
    rule("link", "{of|for|with|by|per|using|at|in|from|to|and|vs|versus|against|,|the|a|an}")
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
    call = "(^ | <joint>) [<lead>] <name:action> {<+given:given>}"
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
    for name, schema in _schemas(definition).items():
        names.add_names("switch" if _kind(schema) == "switch" else "parameter", {name: name})
        choices = (own for one in _alternatives(schema) for own in one.get("enum", ()))
        names.add_names("named", {own: (name, own) for own in choices if isinstance(own, str)})
    if not isinstance(state, Scene):
        columns = columns_of(state, draft.workspace)
        names.add_names("named", {name: ("column", name) for name in columns})
    elif state.data:
        fields = draft.workspace.describe(state, state.data.source).fields
        names.add_names("named", {one.name: ("field", one.name) for one in fields})
        names.update("parameter", {"time step": "time", "timestep": "time", "step": "time"})
    return names


def _parameters(
    definition: type[Action], given: Sequence[tuple[str | None, _Value]]
) -> dict[str, Any]:
    """A value with no name goes to the first free parameter of its kind."""
    schemas, found = _schemas(definition), dict[str, Any]()
    for name, (kind, value) in sorted(given, key=lambda one: one[0] is None):
        fitting = (
            own
            for own, schema in schemas.items()
            if own not in found
            and (
                kind == own
                if own in _OF_THE_DATA or "enum" in str(schema)
                else kind == _kind(schema)
            )
        )
        name = name or next(fitting, None)
        if name is None or name in found:
            raise Unclear(f"I cannot tell what {value} is for. {_usage(definition)}")
        found[name] = value
    fields = definition.model_fields
    if missing := [name for name in fields if fields[name].is_required() and name not in found]:
        raise Unclear(f"Say which {listing(missing)} to use. {_usage(definition)}")
    return found


@cache
def _schemas(definition: type[Action]) -> dict[str, dict[str, Any]]:
    schemas: dict[str, dict[str, Any]] = definition.model_json_schema()["properties"]
    return schemas


def _alternatives(schema: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield from schema.get("anyOf", [schema])


def _kind(schema: dict[str, Any]) -> str:
    own = _KINDS.get(next(_alternatives(schema)).get("type", ""), "")
    return "column" if is_column(schema) else own


def _usage(definition: type[Action]) -> str:
    own = listing(name for name in _schemas(definition) if name not in ("source", "component"))
    example = "".join(f', as in "{one}"' for one in definition.examples[:1])
    return f"The {definition.words[0]} takes {own or 'no parameters'}{example}."
