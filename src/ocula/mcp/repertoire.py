"""In a worker: the actions, as an assistant finds them and calls them."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any

from pydantic import ValidationError

from ocula import actions
from ocula.actions.base import Action
from ocula.actions.reference import groups, own_parameters, summary
from ocula.agents.repertoire import Menu, menu_for, schema_of
from ocula.agents.words import stems
from ocula.errors import OculaError
from ocula.mcp.results import Result
from ocula.server.workers.desk import Desk
from ocula.wording import listing

_TOKENS = 1200


def find(words: str, names: Sequence[str], study: str, desk: Desk) -> Result:
    if names:
        return Result({"actions": [_in_full(_definition(name)) for name in names]}, is_whole=True)
    conversation = desk.conversation(study)
    menu = menu_for(conversation.state, conversation.workspace, stems(words), (), _TOKENS)
    others = " ".join(sorted(one.action for one in menu.named))
    return Result({"best": menu.text.splitlines(), "others": others})


def typed(name: str, parameters: dict[str, Any]) -> Action:
    """A wrong call is answered with the right parameters."""
    definition = _definition(name)
    try:
        return definition.model_validate(parameters)
    except ValidationError as error:
        faults = (": ".join([*map(str, one["loc"][:1]), one["msg"]]) for one in error.errors())
        raise OculaError(
            f"Nothing was applied. In {definition.action}, {'; '.join(dict.fromkeys(faults))}.\n"
            + Menu([definition], []).text
        ) from None


def _definition(name: str) -> type[Action]:
    known = {}
    for one in actions._definitions():
        if name in (one.action, one.__name__):
            return one
        known[one.action] = one
    near = listing(get_close_matches(name, known), "or")
    guess = f" Did you mean {near}?" * bool(near)
    raise OculaError(f"There is no action {name}.{guess} find_actions lists them.")


def _in_full(definition: type[Action]) -> dict[str, Any]:
    owners = (*reversed(groups(definition)), definition)
    notes = {one.name: one.note for owner in owners for one in own_parameters(owner) if one.note}
    whole = definition.model_json_schema()
    properties = {
        name: {key: value for key, value in whole["properties"][name].items() if key != "title"}
        | ({"description": notes[name]} if name in notes else {})
        for name in schema_of(definition)["properties"]
    }
    kept = {key: own for key, own in whole.items() if key not in ("title", "description")}
    return {
        "action": definition.action,
        "description": summary(definition),
        "applies_to": definition.applies_to.__name__.lower().replace("state", "both"),
        "examples": definition.examples,
        "schema": kept | {"properties": properties},
    }
