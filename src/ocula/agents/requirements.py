"""What a request plainly demands of generated code. Its own words outrank the model's reading."""

import re
from collections.abc import Iterable

from ocula.agents.plans import Needs
from ocula.analysis.coloring import colormap_names

_NUMBER = r"(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)(?!\w|\.\d|\s*%)"
_ISOVALUE = re.compile(
    r"\b(?:iso[- ]?(?:surface|value|level)|contour)(?: \(?(?:iso[- ]?)?value)?(?: of \w+)?"
    rf"(?: from {_NUMBER})? ?(?:at|of|to|=)? ?{_NUMBER}(?!,? (?:and |to )?-?\d)"
)
_DENIAL = r"(?:\bnot|\bno|instead of|rather than|without|\bfrom|replace|\bthan)\s+(?:the\s+)?$"
_WELL_KNOWN = ("viridis", "plasma", "inferno", "magma", "cividis", "turbo", "coolwarm", "jet")
_KINDS_OF_MAP = {"rainbow", "gray", "grey", "hot", "cool", "terrain"}
"""These name a look that many tables have, and not only Matplotlib's."""
_PAINTED = re.compile(r"\b(?:colou?r|paint|shad|tint)\w*(?: \w+){0,3}? (?:by|with) ([^,.;]*)", re.I)
_AXES = {"axial": "z", "coronal": "y", "sagittal": "x"}


def named_in(request: str, names: Iterable[str]) -> list[str]:
    """Those that it names, and does not rule out. A short name must be in its own case."""

    def is_named(name: str) -> bool:
        spelt = "[ _]".join(map(re.escape, re.split("[ _]", name)))
        found = re.finditer(rf"(?<![\w.]){spelt}(?!\w|\.\w)", request, re.I * (len(name) > 2))
        return any(not re.search(_DENIAL, request[: one.start()], re.I) for one in found)

    return [name for name in names if name.lower() not in ("x", "y", "z", "a") and is_named(name)]


def painted_by(request: str, task: str, fields: list[str]) -> list[str]:
    """The fields whose values may give the colours; empty where the words leave that open."""
    for words in (request, task):
        if phrases := _PAINTED.findall(words):
            if named := named_in(" ".join(phrases), fields):
                return named
        elif words is request:
            return named_in(request, fields)
    return []


def of_module(request: str, planned: Needs) -> Needs:
    words, own = request.lower(), dict[str, object]()
    if len(values := _ISOVALUE.findall(words)) == 1:
        own["isovalue"] = float(values[0][1])
    if re.search(r"volume[- ]render", words) and named_in(words, ["volume"]):
        own["shows"] = "volume"
    axes = re.findall(
        r"\b([xyz]|axial|coronal|sagittal)[- ]slice|slice (?:along|at) ([xyz])\b", words
    )
    if len(axes) == 1 and not re.search(r"warp|tilt|rotat|relief|height", words):
        own["axis"] = _AXES.get(axis := "".join(axes[0]), axis)
    # Most of Matplotlib's names are plain words too: "bone", "hot", "ocean".
    called = re.findall(r"(\w+) colou?r ?map|colou?r ?maps? (?:to |of )?(\w+)", words)
    maps = {*_WELL_KNOWN, *(word for pair in called for word in pair)} & colormap_names().keys()
    if len(found := named_in(words, maps)) == 1:
        own["colormap"] = found[0]
    if str(own.get("colormap") or planned.colormap).lower() in _KINDS_OF_MAP:
        own["colormap"] = None
    return planned.model_copy(update=own)


def of_plot(request: str, planned: Needs, columns: Iterable[str]) -> Needs:
    named, own = {name.lower(): name for name in named_in(request, columns)}, {}
    spelt = ("[ _]".join(map(re.escape, re.split("[ _]", name))) for name in named)
    column = f"(?<![\\w.])({'|'.join(sorted(spelt, key=len, reverse=True)) or '(?!)'})(?!\\w)"
    words = request.lower()

    def meant(text: str) -> str:
        return next(
            n for key, n in named.items() if key.replace("_", " ") == text.replace("_", " ")
        )

    if pair := re.search(rf"{column} (?:against|as a function of) {column}", words):
        own = {"y": meant(pair[1]), "x": meant(pair[2])}
    for text, axis in re.findall(rf"{column} (?:on|along|as) (?:the )?([xy])\b", words):
        own[axis] = meant(text)
    for axis, text in re.findall(rf"\b([xy])(?:[- ]axis)? ?(?:=|:|is|shows) ?{column}", words):
        own[axis] = meant(text)
    return Needs(**own) if own else planned
