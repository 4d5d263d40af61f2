"""Files for other programs: "as STL", "to skull.ply", "for 3D printing", "for ParaView"."""

from typing import Any

from ocula.actions.exports import DATA_SUFFIXES, FORMATS
from ocula.language.grammar import Grammar

_PROGRAMS = {
    "vti": "paraview|visit|vtk|pyvista",
    "glb": "blender|sketchfab|unity|unreal|powerpoint|three.js | the web",
    "ply": "meshlab|cloudcompare",
    "stl": "cad|solidworks|meshmixer",
}
"""By the format that each reads best."""


def add_phrases(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    grammar.lexicon.update("format", {**FORMATS, "binary gltf": "glb", "vtk image data": "vti"})
    rule("saving", "save|export|write|dump|download|output | write|save out")
    rule("one_format", "[a|an] [binary] [.] <format:format> [file|format]", lambda format: format)
    phrase(
        "export",
        "[as|to|in|into] <+formats:one_format> [mesh|model]"
        " {(, [and] | and) [as|to] <+formats:one_format>}",
        cost=0.9,
    )
    rule("file_name", "<typed:text> | <typed:quoted>", _file)
    # Elsewhere, a name that ends in .vti is that of a dataset.
    phrase(
        "export", "(as|called|named | <saving> [it | the <subject>] to|into) <file_name>", cost=-1
    )
    phrase("export", "(to|into|<saving>) <file_name>", _of_surfaces, cost=-1)
    rule("printing", "3 d print~|printer | (a|my|the|our) 3 d printer")
    phrase(
        "export",
        "[ready] for <printing> | [so (that i | i|we) can | to] 3 d print [it|them]"
        " | [3 d] printable | watertight",
        formats=("stl",),
        closed=True,
        is_implied=True,
        cost=0.8,
    )
    phrase(
        "export",
        "(send|export) [it|this] to <printing> | export [it | this | the mesh|model] for printing",
        formats=("stl",),
        closed=True,
        is_implied=True,
        cost=0.8,
    )
    phrase("export", "^ save|export [the|this] mesh $", formats=("stl",), is_implied=True, cost=0.8)
    for format, programs in _PROGRAMS.items():
        phrase(
            "export",
            f"(for|to|into | (so [that] i|we can | to) open|load|use|view|import it|them in|into)"
            f" ({programs}) [format]",
            formats=(format,),
            is_implied=True,
            needs_verb=True,
            cost=0.9,
        )
    phrase(
        "verb",
        "write|dump|download | write|save out | send it|this [out|over] &as",
        does="show",
        cost=1.02,
    )


def _file(typed: str) -> dict[str, Any] | None:
    name, dot, suffix = typed.rpartition(".")
    is_one = dot and name and suffix.lower() in FORMATS
    # Unless it is quoted, a name has no spaces.
    if not is_one or (type(typed) is not str and " " in typed):
        return None
    return {"formats": (FORMATS[suffix.lower()],), "name": str(name), "suffix": suffix.lower()}


def _of_surfaces(**file: Any) -> dict[str, Any] | None:
    return None if file["suffix"] in DATA_SUFFIXES else file
