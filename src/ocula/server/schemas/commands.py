"""What a client can ask of a study: words, an exploration, or any of the typed actions."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, Union

from pydantic import ConfigDict, Field, create_model

from ocula import actions
from ocula.actions.base import Action
from ocula.language import LONGEST_REQUEST
from ocula.server.schemas.base import MOST_ACTIONS, Given
from ocula.study.exploring import MOST_STEPS, STEPS

Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]


class _Generated(Given):
    # To find docstrings, pydantic would search every module for each class's source, at each start.
    model_config = ConfigDict(use_attribute_docstrings=False, defer_build=True)


def _command(action: type[Action]) -> type[Given]:
    """As a journal has it."""
    fields: dict[str, Any] = {"action": Literal[action.action], "parameters": action}
    name = f"{action.__name__}Command"
    return create_model(name, __base__=_Generated, __doc__=action.__doc__, **fields)


if TYPE_CHECKING:

    class Command(Given):
        action: str
        parameters: Action

else:
    from typing_extensions import TypeAliasType

    _ALL = tuple(map(_command, dict.fromkeys(actions._definitions())))
    Command = TypeAliasType(
        "Command",
        Annotated[Union[_ALL], Field(discriminator="action")],  # noqa: UP007
    )


class Apply(Given):
    actions: list[Command] = Field(min_length=1, max_length=MOST_ACTIONS)
    """One turn; if any is refused, none is applied."""

    @property
    def typed(self) -> list[Action]:
        return [command.parameters for command in self.actions]


class Ask(Given):
    request: str = Field(max_length=LONGEST_REQUEST)
    like: Digest | None = None
    """A picture to imitate, from `POST references`."""


class Explore(Given):
    objective: str = Field(max_length=LONGEST_REQUEST)
    steps: int = Field(default=STEPS, ge=1, le=MOST_STEPS)


class Branch(Given):
    turn: int = Field(ge=0)
    """The last turn to keep; 0 keeps none."""
