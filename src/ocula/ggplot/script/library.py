"""The R functions that scripts carry with them: each script gets just those that it calls."""

import re
from functools import cache
from pathlib import Path

from ocula.ggplot.syntax import Code


@cache
def _functions() -> dict[str, Code]:
    """In the files, an empty line stands between functions and never within one."""
    files = sorted((Path(__file__).parent / "functions").glob("*.R"))
    blocks = (block for file in files for block in file.read_text("utf-8").strip().split("\n\n"))
    return {re.findall(r"(?m)^(\w+) <- function", block)[0]: block for block in blocks}


def needed_by(code: Code) -> list[Code]:
    functions, wanted, unread = _functions(), set[str](), [code]
    while unread:
        called = (set(re.findall(r"(\w+)\(", unread.pop())) & functions.keys()) - wanted
        wanted |= called
        unread += [functions[name] for name in called]
    return [block for name, block in functions.items() if name in wanted]
