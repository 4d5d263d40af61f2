"""A quick look at a module before it runs. It gives clear refusals; the sandbox is the boundary."""

import ast
from collections.abc import Iterator

from pydantic import TypeAdapter, ValidationError

from ocula.errors import Refusal
from ocula.state.program import Parameters

PACKAGES = ("vtk", "vtkmodules", "numpy", "scipy", "matplotlib", "pyvista")
_STANDARD = ("math", "itertools", "functools", "collections", "colorsys", "typing", "__future__")
_BUILTINS = ("open", "exec", "eval", "compile", "__import__", "input", "breakpoint")
_ENDINGS = {
    "Reader": "the data is given as `data`",
    "Writer": "nothing is to be saved",
    "RenderWindow": "the renderer is given",
    "Interactor": "the renderer is given",
    "Plotter": "the renderer is given",
}


def screen(code: str) -> Parameters:
    """Its declared parameters. Raises `Refusal`."""
    try:
        tree = ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise Refusal(f"The module is not Python: {error}.") from None
    if problems := list(dict.fromkeys(_problems(tree))):
        raise Refusal(f"The module {'; it '.join(problems)}.")
    for node in tree.body:
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "PARAMETERS":
            try:
                return TypeAdapter(Parameters).validate_python(ast.literal_eval(node.value))
            except (ValueError, TypeError, ValidationError):
                raise Refusal(
                    "PARAMETERS must be a dict of plain numbers, strings or flat lists of them."
                ) from None
    return {}


def strings_in(code: str) -> set[str]:
    constants = (node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Constant))
    return {node.value for node in constants if isinstance(node.value, str)}


def _problems(tree: ast.Module) -> Iterator[str]:
    functions = (node for node in tree.body if isinstance(node, ast.FunctionDef))
    if not any(node.name == "update_vtk_scene" and node.args.args for node in functions):
        yield "must define update_vtk_scene(renderer)"
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            named = [node.module or ""] if isinstance(node, ast.ImportFrom) else []
            for name in named or [alias.name for alias in node.names]:
                if name.partition(".")[0] not in (*PACKAGES, *_STANDARD):
                    yield f"may not import {name}"
        elif isinstance(node, ast.Call):
            name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
            if isinstance(node.func, ast.Name) and name in _BUILTINS:
                yield f"may not call {name}"
            for ending, reason in _ENDINGS.items():
                if name.endswith(ending) and not name.startswith("Get"):
                    yield f"may not use {name}, since {reason}"
