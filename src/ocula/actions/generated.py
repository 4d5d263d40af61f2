"""What a language model brings: its code, changes to that code's parameters, and its answers."""

from typing import TYPE_CHECKING, Any

from pydantic import Field

from ocula.actions.base import Action, Outcome
from ocula.actions.scene.adding import MOST_LAYERS
from ocula.actions.scene.base import OnData
from ocula.analysis.needs import Need, needs_of
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.base import State
from ocula.state.layers import Module
from ocula.state.program import LONGEST_CODE, Parameters, Program
from ocula.state.scene import Scene
from ocula.wording import listing, number

if TYPE_CHECKING:
    from ocula.state.figure import Figure

__all__ = ["AddModule", "Answer", "SetParameters"]


class AddModule(OnData):
    """Draw what a VTK module adds to the renderer. The module runs in the sandbox."""

    examples = ("shrink each cell of the isosurface (with a model)",)

    code: str = Field(min_length=1, max_length=LONGEST_CODE)
    """Python that defines `update_vtk_scene(renderer)`."""
    values: Parameters = Field(default_factory=dict)
    """For those of its `PARAMETERS` that are not to be as it declares them."""
    name: str | None = Field(default=None, max_length=80)
    replaces: int | None = None
    """The id of a generated layer whose place it takes."""

    def needs(self, scene: Scene, workspace: Workspace) -> list[Need]:
        return needs_of(scene.with_layers([self._layer(scene, workspace)]).layers)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        layer = self._layer(scene, workspace)
        values = layer.program.parameters
        settings = f", with {in_words(values)}" * bool(values)
        named = f"{layer.name}, " * bool(layer.name)
        verb = "Added" if self.replaces is None else "Rewrote"
        after = _with_module(scene.without(scene.stand_ins), layer, workspace)
        return Outcome(after, f"{verb} {named}a layer of generated VTK code{settings}.")

    def _layer(self, scene: Scene, workspace: Workspace) -> Module:
        from ocula.render.modules.screening import screen

        old = None if self.replaces is None else module_layer(scene, self.replaces)
        data = self.select(scene.but(data=old.data) if old else scene, workspace)
        program = with_values(Program(code=self.code, parameters=screen(self.code)), self.values)
        if old:
            layer = old.but(data=data, program=program, name=self.name or old.name, visible=True)
        elif len(scene.layers) >= MOST_LAYERS:
            raise Refusal(f"A scene can have {MOST_LAYERS} layers; remove some first.")
        else:
            free = max((layer.id for layer in scene.layers), default=0) + 1
            layer = Module(id=free, data=data, program=program, name=self.name)
        return _with_fields(layer, scene, workspace)


class SetParameters(Action):
    """Change parameters of a generated layer or plot, and leave its code as it is."""

    examples = ("set the shrink factor to 0.5",)

    values: Parameters = Field(min_length=1)
    layer: int | None = None
    """Its id, in a scene that has several."""

    @classmethod
    def is_offered(cls, state: Any, workspace: Workspace, /) -> bool:
        return any(program.parameters for program in programs_of(state))

    def apply(self, state: "Scene | Figure", workspace: Workspace) -> Outcome:
        if isinstance(state, Scene):
            having = (one.id for one in _modules(state) if self._fits(one.program))
            layer = module_layer(state, self.layer or next(having, None))
            old, layer = layer.program, layer.but(program=with_values(layer.program, self.values))
            if "colormap" in self.values or "color" in self.values:
                layer = layer.but(colormap=None, color=None)
            layer = _with_fields(layer, state, workspace)
            return Outcome(_with_module(state, layer, workspace), self._said(old))
        if state.program is None:
            raise Refusal("This plot is not drawn by generated code, so it has no parameters.")
        changed = with_values(state.program, self.values)
        return Outcome(state.but(program=changed), self._said(state.program))

    def _said(self, old: Program) -> str:
        before = {name: old.parameters[name] for name in self.values}
        return f"Set {in_words(self.values)}, from {in_words(before)}."

    def _fits(self, program: Program) -> bool:
        return self.values.keys() <= program.parameters.keys()


class Answer(Action):
    """Say something, and change nothing. It keeps a model's answer in the study."""

    examples = ("what does this picture show? (with a model)",)

    text: str = Field(min_length=1, max_length=10_000)

    def apply(self, state: State, workspace: Workspace) -> Outcome:
        return Outcome(state, self.text)


def programs_of(state: Any) -> list[Program]:
    """Those that a request could be about, the likeliest first."""
    if isinstance(state, Scene):
        return [layer.program for layer in _modules(state)]
    return [state.program] if state.program else []


def module_layer(scene: Scene, which: int | None) -> Module:
    found = next((layer for layer in _modules(scene) if which in (None, layer.id)), None)
    if found is None:
        raise Refusal(f"There is no generated layer{f' {which}' * (which is not None)}.")
    return found


def with_values(program: Program, values: Parameters) -> Program:
    """A value must be of the kind that the code declares, since it may go into R or Python."""
    for name, given in values.items():
        if name not in program.parameters:
            known = listing(program.parameters) or "none"
            raise Refusal(f"The code has no parameter {name}; it has {known}.")
        if _kind(given) != (wanted := _kind(program.parameters[name])):
            raise Refusal(f"The parameter {name} takes {wanted}.")
    return program.but(parameters=program.parameters | values)


def in_words(values: Parameters) -> str:
    def spelt(value: object) -> str:
        if isinstance(value, tuple):
            return f"({', '.join(map(spelt, value))})"
        return number(value) if isinstance(value, float) else str(value)

    return listing(f"{name} = {spelt(value)}" for name, value in values.items())


def _kind(value: object) -> str:
    kinds = {bool: "yes or no", str: "text", tuple: "a list"}
    return kinds.get(type(value), "a number")


def _modules(scene: Scene) -> list[Module]:
    found = [layer for layer in reversed(scene.layers) if isinstance(layer, Module)]
    return sorted(found, key=lambda layer: layer.id not in scene.focus)


def _with_module(scene: Scene, layer: Module, workspace: Workspace) -> Scene:
    """It is run now, so that one that fails never enters the scene."""
    from ocula.render.modules.running import run

    made = run(layer, scene, workspace)
    if not (made.parts or made.description.texts):
        lost = listing(dict.fromkeys(made.description.lost))
        why = (
            f"only what cannot leave the sandbox: {lost}" if lost else "nothing that has any cells"
        )
        raise Refusal(f"The module added to the renderer {why}.")
    background = made.description.background or scene.background
    return scene.with_layers([layer]).but(data=layer.data, background=background)


def _with_fields(layer: Module, scene: Scene, workspace: Workspace) -> Module:
    """Only those that the code names are read for it, and only those on the same grid."""
    from ocula.render.modules.screening import strings_in

    named = strings_in(layer.program.code) | {*map(str, layer.program.parameters.values())}
    own, fields = (
        workspace.field(scene, layer.data),
        workspace.describe(scene, layer.data.source).fields,
    )
    return layer.but(
        fields=[f.name for f in fields if f.name in named - {own.name} and f.grid == own.grid]
    )
