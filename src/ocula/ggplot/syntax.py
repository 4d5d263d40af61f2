"""R's syntax. Users' text gets into a script only through `text`, `name` and `comment`."""

import re
from collections.abc import Iterable, Mapping
from textwrap import indent

Code = str

WIDTH = 76
_RESERVED = re.compile(
    r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA(_[a-z]+_)?"
)
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t", "\r": "\\r", "\0": ""}


def text(words: str) -> Code:
    def spelt(character: str) -> str:
        plain = character if character.isprintable() else f"\\U{{{ord(character):x}}}"
        return _ESCAPES.get(character, plain)

    return f'"{"".join(map(spelt, words))}"'


def name(column: str) -> Code:
    if re.fullmatch(r"[A-Za-z][A-Za-z0-9_.]*", column) and not _RESERVED.fullmatch(column):
        return column
    # Between backticks, R reads escapes of bytes but not of code points.
    spelt = (
        "".join(f"\\x{byte:02x}" for byte in character.encode())
        if character in "`\\" or not character.isprintable()
        else character
        for character in column
    )
    return f"`{''.join(spelt)}`"


def comment(words: str) -> Code:
    return "# " + "".join(character if character.isprintable() else " " for character in words)


def literal(value: object) -> Code:
    match value:
        case bool():
            return str(value).upper()
        case str():
            return text(value)
        case int() | float():
            return repr(value).removesuffix(".0").replace("inf", "Inf")
        case None:
            return "NA"
        case Mapping():
            return vector(f"{text(key)} = {literal(one)}" for key, one in value.items())
        case Iterable():
            return vector(map(literal, value))
    raise TypeError(f"R has no literal for {value!r}")


def vector(items: Iterable[Code], function: str = "c") -> Code:
    """Fills its lines, where a call takes a line for each argument."""
    parts = list(items)
    if len(flat := f"{function}({', '.join(parts)})") <= WIDTH:
        return flat
    lines = [parts[0]]
    for part in parts[1:]:
        if len(lines[-1]) + len(part) + 2 <= WIDTH:
            lines[-1] += f", {part}"
        else:
            lines[-1] += ","
            lines.append(part)
    return f"{function}(\n" + _indented("\n".join(lines)) + "\n)"


def columns(names: Iterable[str]) -> Code | None:
    """As dplyr selects them; `None` for no columns."""
    parts = [name(one) for one in names]
    return vector(parts) if len(parts) > 1 else next(iter(parts), None)


def call(function: str, /, *arguments: Code | None, **named: Code | None) -> Code:
    """Leaves out arguments that are `None`. In a name, `__` is a dot and a first `_` is too."""
    parts = [argument for argument in arguments if argument is not None]
    for key, value in named.items():
        if value is not None:
            parts.append(f"{re.sub('^_|__', '.', key)} = {value}")
    flat = f"{function}({', '.join(parts)})"
    if len(flat) <= WIDTH and "\n" not in flat:
        return flat
    if len(parts) == 1 and parts[0].endswith("\n)"):
        return flat
    return f"{function}(\n" + _indented(",\n".join(parts)) + "\n)"


def given(value: object) -> Code | None:
    return None if value is None else literal(value)


def assign(column: str, value: Code) -> Code:
    """An argument of `mutate`. A name such as `.by` must not be taken for one of its options."""
    return f"!!{text(column)} := {value}" if column.startswith(".") else f"{name(column)} = {value}"


def chain(first: Code, rest: Iterable[Code], operator: str = "|>") -> Code:
    return f" {operator}\n".join([first, *map(_indented, rest)])


def _indented(code: Code) -> Code:
    return indent(code, "  ")
