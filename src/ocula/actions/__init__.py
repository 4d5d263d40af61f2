"""The typed actions, by their class names: `ocula.actions.SetBackground(color="white")`."""

from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ocula.actions.base import Action

_OF_SCENES = (
    "scene",
    "derived",
    "exports",
    "microscopy",
    "medical",
    "climate",
    "flow",
    "measurements",
    "ensembles",
    "findings",
    "captions",
)
_FAMILIES = ("common", *_OF_SCENES, "generated", "documents", "replays", "figure")


def _definitions() -> Iterator[type["Action"]]:
    yield from _built_in()
    yield from import_module(f"{__name__}.plugged").definitions()


def _built_in() -> Iterator[type["Action"]]:
    """A family is imported only when the search reaches it: the figure's needs pandas."""
    from ocula.actions.base import REGISTRY

    for family in _FAMILIES:
        import_module(f"{__name__}.{family}")
        yield from list(REGISTRY.values())


def _for(state: object) -> list[type["Action"]]:
    """Those that apply to this kind of state."""
    from ocula.actions.base import REGISTRY

    own = _OF_SCENES if type(state).__name__ == "Scene" else ("figure",)
    for family in ("common", "generated", "documents", *own):
        import_module(f"{__name__}.{family}")
    known = (*REGISTRY.values(), *import_module(f"{__name__}.plugged").definitions())
    return [found for found in known if isinstance(state, found.applies_to)]


def _from_json(step: dict[str, Any]) -> "Action":
    """As a journal has it."""
    from ocula.errors import OculaError

    for found in _definitions():
        if found.action == step["action"]:
            return found(**step["parameters"])
    raise OculaError(f"This version of Ocula, and its plugins, have no action {step['action']}.")


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return __dir__()
    for found in _definitions() if name[0].isupper() else ():
        if found.__name__ == name:
            return found
    raise AttributeError(f"There is no action {name}")


def __dir__() -> list[str]:
    return sorted({found.__name__ for found in _built_in()})
