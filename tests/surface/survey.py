"""The public surface as it is now: lines such as "command ask > --json", each in its parent."""

import asyncio
import inspect
import json
import os
from contextlib import chdir
from dataclasses import fields, is_dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from unittest.mock import patch

import pyvista as pv
import typer
from typer.testing import CliRunner

import ocula
from ocula.cli.commands import app
from tests.pictures import blobs, image

IN, REQUIRED = " > ", " (required)"
_OPAQUE = {"parameters", "reasoning", "state", "fingerprints", "versions", "warnings"}
_OPAQUE |= {"intent", "defaults", "repairs", "layout", "reads", "corrections"}
_DEEPEST_KEY = 3


def _line(*names, required=False):
    return IN.join(map(str, names)) + REQUIRED * bool(required)


def _properties(parent, schema, definitions):
    """Of an object, each with its choices."""

    def resolved(one):
        return definitions[one["$ref"].rpartition("/")[2]] if "$ref" in one else one

    def choices(one):
        yield from resolved(one).get("enum", [one["const"]] if "const" in one else ())
        for inner in filter(None, [*one.get("anyOf", ()), one.get("items")]):
            yield from choices(inner)

    schema = resolved(schema)
    for name, own in schema.get("properties", {}).items():
        yield _line(parent, name, required=name in schema.get("required", ()))
        yield from (_line(parent, name, choice) for choice in choices(own))


def commands(command=None, name="ocula"):
    command = command or typer.main.get_command(app)
    yield name
    arguments = [one for one in command.params if one.param_type_name == "argument"]
    for place, one in enumerate(arguments, start=1):
        yield _line(name, f"argument {place}", required=one.required)
    for one in command.params:
        flags = [] if one in arguments else [*one.opts, *one.secondary_opts]
        yield from (_line(name, flag, required=one.required) for flag in flags)
    for own, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{name} {own}")


def actions():
    for name in ocula.actions.__all__:
        schema = getattr(ocula.actions, name).model_json_schema()
        yield name
        yield from _properties(name, schema, schema.get("$defs", {}))


def routes():
    from ocula.server.app import create_app

    document = create_app(None).openapi()
    definitions = document["components"]["schemas"]
    for path, methods in document["paths"].items():
        for method, route in methods.items():
            yield (name := f"{method.upper()} {path}")
            for one in route.get("parameters", ()):
                yield _line(name, f"{one['in']} {one['name']}", required=one["required"])
            for body in route.get("requestBody", {}).get("content", {}).values():
                yield from _properties(name, body.get("schema", {}), definitions)
            replies = (own for status, own in route["responses"].items() if status < "300")
            for body in (body for own in replies for body in own.get("content", {}).values()):
                given = _properties(f"{name}{IN}reply", body.get("schema", {}), definitions)
                yield from (line.removesuffix(REQUIRED) for line in given)


def tools():
    from ocula.mcp.tools import create_server

    server = create_server(SimpleNamespace(served=SimpleNamespace(folders=())))
    for tool in asyncio.run(server.list_tools()):
        yield tool.name
        yield from _properties(tool.name, tool.input_schema, tool.input_schema.get("$defs", {}))


def python(module=ocula):
    for own in module.__all__:
        name, thing = f"{module.__name__}.{own}", getattr(module, own)
        yield name
        if inspect.ismodule(thing):
            yield from python(thing) if own != "actions" else ()
        elif inspect.isfunction(thing):
            yield from _signature(name, thing)
        elif inspect.isclass(thing):
            yield from _members(name, thing)


def _members(name, kind):
    if is_dataclass(kind):
        yield from (line for line in _signature(name, kind) if f"{IN}_" not in line)
    own = {*vars(kind)} - {field.name for field in (fields(kind) if is_dataclass(kind) else ())}
    if hasattr(kind, "model_fields"):
        own = (own | {*inspect.get_annotations(kind)}) & {"run", "code"}
    for member in (member for member in own if member[0] != "_"):
        yield f"{name}.{member}"
        if inspect.isfunction(method := getattr(kind, member, None)):
            yield from _signature(f"{name}.{member}", method)


def _signature(name, function):
    given = [one for one in inspect.signature(function).parameters.values() if one.name != "self"]
    for place, one in enumerate(given, start=1):
        is_many = one.kind in (one.VAR_POSITIONAL, one.VAR_KEYWORD)
        yield _line(name, one.name, required=one.default is one.empty and not is_many)
        if one.kind != one.KEYWORD_ONLY:
            yield _line(name, one.name, f"place {place}")


_RUNS = {
    "ask a volume": [
        "ask",
        "v.vti",
        "isosurface at 0.5 and a slice",
        "histogram",
        "--size",
        "99x99",
    ],
    "replay": ["replay", "last"],
    "export": ["export", "last"],
    "history": ["history"],
    "history of a study": ["history", "last"],
    "ask a table": ["ask", "t.csv", "scatter plot of y against x"],
    "ask in vain": ["ask", "absent.vti", "show it"],
    "explore": ["explore", "v.vti", "give an overview", "--steps", "2", "--size", "99x99"],
    "info of a volume": ["info", "v.vti"],
    "info of a mesh": ["info", "m.vtp"],
    "info of a table": ["info", "t.csv"],
    "info of a folder": ["info", "."],
    "catalog add": ["catalog", "add", "v.vti"],
    "catalog search": ["catalog", "search", "v"],
    "catalog groups": ["catalog", "groups"],
    "catalog stats": ["catalog", "stats"],
    "convert": ["convert", "v.vti", "v.zarr"],
    "doctor": ["doctor"],
}


def keys():
    """Of what the commands print with --json. It is slow, since they are run."""
    with TemporaryDirectory() as scratch, chdir(scratch):
        image(blobs()).save("v.vti")
        pv.Sphere().elevation().save("m.vtp")
        Path("t.csv").write_text("x,y\n1,2\n2,5\n3,7\n")
        own = {"OCULA_HOME": f"{scratch}/.home", "OCULA_CONFIG": "none", "OCULA_LOCAL_VISION": "0"}
        with patch.dict(os.environ, own):
            printed = {
                name: json.loads(CliRunner().invoke(app, [*arguments, "--json"]).stdout)
                for name, arguments in _RUNS.items()
            }
    for name, document in printed.items():
        yield from _keys([name], document)


def _keys(path, thing):
    if isinstance(thing, list):
        for one in thing:
            yield from _keys(path, one)
    elif isinstance(thing, dict) and len(path) <= _DEEPEST_KEY and path[-1] not in _OPAQUE:
        for key, own in thing.items():
            yield _line(*path, key)
            yield from _keys([*path, key], own)


PARTS = {one.__name__: one for one in (commands, actions, routes, tools, python, keys)}
