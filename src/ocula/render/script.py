"""Calls that are made and written down at once, so that a script cannot differ from its picture."""

import ast
import builtins
import inspect
import keyword
import re
import sys
import textwrap
from collections.abc import Callable
from itertools import groupby
from typing import Any

import numpy as np

_WIDTH = 92
_INDENT = "    "


class Term:
    """Stands for an object. Getting an attribute of it or calling it gives another term."""

    def __init__(
        self, code: str, compute: Callable[[], Any], key: str = "", parts: tuple[str, ...] = ()
    ) -> None:
        self._code, self._compute = code, compute
        self._key = key or code
        """The code with every variable spelled out: equal keys have equal values."""
        self._parts = parts
        """The opening, each item and the closing, for breaking a long line."""

    def __getattr__(self, name: str) -> "Term":
        if name.startswith("_"):
            raise AttributeError(name)
        code, key = f"{self._code}.{name}", f"{self._key}.{name}"
        return Term(code, lambda: getattr(self._compute(), name), key)

    def __call__(self, *args: Any, **kwargs: Any) -> "Term":
        """Keyword arguments that are None are left out."""
        named = {name: arg for name, arg in kwargs.items() if arg is not None}

        def written(part: str) -> list[str]:
            rest = (f"{name}={_source(arg, part)}" for name, arg in named.items())
            return [*(_source(arg, part) for arg in args), *rest]

        def compute() -> Any:
            return self._compute()(*value(args), **{n: value(arg) for n, arg in named.items()})

        code, key = (f"{getattr(self, p)}({', '.join(written(p))})" for p in ("_code", "_key"))
        return Term(code, compute, key, (f"{self._code}(", *written("_code"), ")"))


def literal(thing: Any) -> Term:
    parts = ("[", *map(_source, thing), "]") if isinstance(thing, list) else ()
    return Term(_source(thing), lambda: thing, parts=parts)


def stand_in(term: Term, compute: Callable[[], Any], key: str) -> Term:
    """Written as `term`, with its value got in a cheaper way."""
    return Term(term._code, compute, key, term._parts)


def item(term: Term, name: str | int) -> Term:
    code, key = (f"{own}[{_source(name)}]" for own in (term._code, term._key))
    return Term(code, lambda: term._compute()[name], key)


def value(thing: Any) -> Any:
    """What a term stands for; lists and tuples may hold terms."""
    if isinstance(thing, Term):
        return thing._compute()
    return type(thing)(map(value, thing)) if isinstance(thing, list | tuple) else thing


def _source(thing: Any, part: str = "_code") -> str:
    if isinstance(thing, Term):
        return str(getattr(thing, part))
    if isinstance(thing, list | tuple):
        items = ", ".join(_source(item, part) for item in thing)
        return f"[{items}]" if isinstance(thing, list) else f"({items}{',' * (len(thing) == 1)})"
    if isinstance(thing, dict):
        return "{" + ", ".join(f"{_source(k)}: {_source(v, part)}" for k, v in thing.items()) + "}"
    if isinstance(thing, slice):
        return f"slice{_source((thing.start, thing.stop, *filter(None, [thing.step])))}"
    if isinstance(thing, str):
        text = repr(thing)
        return text if '"' in thing else f'"{text[1:-1]}"'
    if isinstance(thing, np.generic):
        return _source(thing.item())
    if isinstance(thing, float):
        return repr(thing).removesuffix(".0")
    if thing is None or isinstance(thing, int):
        return repr(thing)
    raise TypeError(f"A script cannot spell a {type(thing).__name__}")


def _wrapped(lead: str, term: Term) -> list[str]:
    """A long call or list goes on several lines, broken between its items."""
    if len(lead + term._code) <= _WIDTH or not term._parts:
        return [lead + term._code]
    opening, *items, closing = term._parts
    lines = [lead + opening, "   "]
    for item in items:
        if len(lines[-1]) + len(item) + 2 > _WIDTH and lines[-1].strip():
            lines.append("   ")
        lines[-1] += f" {item},"
    return [*lines, closing]


def rounded(numbers: Any, digits: int = 6) -> tuple[float, ...]:
    """As few digits as a person would write; zero beside the largest is zero."""
    numbers = np.asarray(numbers, dtype=float)
    largest = np.abs(numbers).max()
    places = digits - 1 - int(np.floor(np.log10(largest))) if largest else 0
    return tuple(round(number, places) + 0.0 for number in numbers.tolist())


class Script:
    def __init__(
        self, earlier: dict[str, Any], libraries: tuple[str, ...] = ("pyvista as pv",)
    ) -> None:
        self._earlier = earlier
        self.computed: dict[str, Any] = {}
        """The values of `let`, by key: the next script's `earlier`."""
        self._variables: dict[str, Term] = {}
        self._imports = {("pathlib", "Path"), *(("", library) for library in libraries)}
        """Each is a module, empty for a plain import, and a name."""
        self._functions: dict[str, str] = {}
        self._names = {*dir(builtins), *keyword.kwlist, "np", "pv", "draw", "xr", "plt"}
        self._lines: list[str] = []

    def imported(self, thing: Any) -> Term:
        self._imports.add((thing.__module__, thing.__name__))
        return Term(thing.__name__, lambda: thing)

    def shipped(self, function: Callable[..., Any]) -> Term:
        """A function whose source goes into the script, with the imports and functions it uses."""
        if function.__name__ in self._functions:
            return Term(function.__name__, lambda: function)
        source = self._functions[function.__name__] = inspect.getsource(function)
        module = sys.modules[function.__module__]
        self._names |= set(vars(module))
        used = set(re.findall(r"\w+", source))
        for node in ast.parse(inspect.getsource(module)).body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                origin = getattr(node, "module", "")
                names = (name for name in node.names if (name.asname or name.name) in used)
                self._imports.update((origin, ast.unparse(name)) for name in names)
        for name in sorted(used - self._functions.keys()):
            other = vars(module).get(name)
            if inspect.isfunction(other) and other.__module__ == function.__module__:
                self.shipped(other)
        return Term(function.__name__, lambda: function)

    def let(self, name: str, term: Term) -> Term:
        """A variable for something that never changes, and so is computed only once."""
        if term._key not in self._variables:
            known = term._key in self._earlier
            made = self.computed[term._key] = self._earlier[term._key] if known else value(term)
            self._variables[term._key] = self._declare(name, term, made)
        return self._variables[term._key]

    def new(self, name: str, term: Term) -> Term:
        """A variable for something that is made afresh for each picture."""
        return self._declare(name, term, value(term))

    def do(self, term: Term) -> Any:
        self.say(term)
        return value(term)

    def set(self, owner: Term, attribute: str, to: Any) -> None:
        self.say(literal(to), f"{owner._code}.{attribute} = ")
        setattr(value(owner), attribute, value(to))

    def say(self, term: Term, lead: str = "") -> None:
        """Write a statement without carrying it out."""
        self._lines += _wrapped(lead, term)

    def comment(self, text: str) -> None:
        """Above a new paragraph."""
        self._lines.append("")
        self.say_comment(text)

    def say_comment(self, text: str) -> None:
        self._lines += ["# " + "".join(c if c.isprintable() else " " for c in text)]

    def text(self, docstring: str) -> str:
        """The scene comes first, since that is what people edit; its helpers follow."""
        body = textwrap.indent("\n".join(self._lines), _INDENT)
        parts = [
            f'"""{docstring}"""\n\n{self._import_lines()}\n\nHERE = Path(__file__).parent',
            f"def draw() -> None:\n{body}",
            *self._functions.values(),
            f'if __name__ == "__main__":\n{_INDENT}draw()',
        ]
        return "\n\n\n".join(part.strip("\n") for part in parts) + "\n"

    def _import_lines(self) -> str:
        standard: list[str] = []
        others: list[str] = []
        for module, pairs in groupby(sorted(self._imports), key=lambda pair: pair[0]):
            names = [name for _, name in pairs]
            lines = [f"from {module} import {', '.join(names)}"]
            for line in lines if module else [f"import {name}" for name in names]:
                (standard if line.split()[1] in sys.stdlib_module_names else others).append(line)
        return "\n".join([*standard, "", *others])

    def _declare(self, wanted: str, term: Term, made: Any) -> Term:
        stem = re.sub(r"[^a-z0-9]+", "_", wanted.lower()).strip("_")[:30]
        stem = stem if stem[:1].isalpha() else f"data_{stem}".strip("_")
        name = next(
            n for n in (stem, *(f"{stem}_{i}" for i in range(2, 999))) if n not in self._names
        )
        self._names.add(name)
        self.say(term, f"{name} = ")
        return Term(name, lambda: made, term._key)
