"""Tries a model with questions whose answers are known."""

import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from io import BytesIO

from PIL import Image

from ocula.models.client import Client, Feature, Lacks
from ocula.models.endpoints import Endpoint
from ocula.models.replies import object_in

_SCHEMA = {
    "type": "object",
    "properties": {"number": {"type": "integer"}},
    "required": ["number"],
    "additionalProperties": False,
}
_COLORS = ("red", "green", "blue", "yellow", "purple", "orange")


def abilities(endpoint: Endpoint, seconds: float) -> Iterator[tuple[str, bool]]:
    """Raises `ModelError` if it does not answer at all."""
    client = Client(endpoint)
    trials: dict[str, Callable[[], bool]] = {
        "JSON output": partial(_holds_to_schema, client, "schema", seconds),
        "tools": partial(_holds_to_schema, client, "tools", seconds),
        "pictures": partial(_sees, client, seconds),
    }
    for name, trial in trials.items():
        works = False
        with suppress(Lacks):
            works = trial()
        yield name, works


def _holds_to_schema(client: Client, way: Feature, seconds: float) -> bool:
    """The words do not name the key, so a server that ignores the schema fails."""
    reply = client.send(
        "Answer briefly.",
        "What comes after 41?",
        schema=_SCHEMA,
        through=way,
        most_tokens=1024,
        seconds=seconds,
    )
    try:
        object_in(reply.text, "number")
    except ValueError:
        return False
    return reply.is_tool_call == (way == "tools")


def _sees(client: Client, seconds: float) -> bool:
    """Twice, since a server that drops pictures in silence leaves the model to guess."""
    for color in random.sample(_COLORS, 2):
        Image.new("RGB", (128, 128), color).save(png := BytesIO(), "PNG")
        reply = client.send(
            "Answer with one word.",
            "What colour is this picture?",
            pictures=[png.getvalue()],
            most_tokens=1024,
            seconds=seconds,
        )
        if [one for one in _COLORS if one in reply.text.lower()] != [color]:
            return False
    return True
