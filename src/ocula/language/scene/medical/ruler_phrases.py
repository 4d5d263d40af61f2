"""Rulers, and lines within a slice, as they are said."""

from typing import Any

from ocula.language.grammar import Grammar

_MEASURING = """ruler rulers caliper calipers calliper callipers measure measuring measurement
    distance length diameter gap span separation far long width"""
_AROUND = """a an the me it its this that is are what what's how many apart please and with using
    of in on to as tool line straight linear euclidean 3d draw drop put place add mark annotate show
    showing display give get tell report leave keep lay set make take calculate compute do ap
    anteroposterior transverse craniocaudal horizontal vertical mm millimeters microns um µm image
    picture screen there visible label labeled segment electronic
    two points these : ,"""
"""With two places and a word of measuring, these say nothing more."""


def add_phrases(grammar: Grammar) -> None:
    _add_ends(grammar)
    rule, phrase = grammar.rule, grammar.phrase
    grammar.lexicon.update("gauging", dict.fromkeys(_MEASURING.split(), True))
    rule("gauge", "<gauging> | how many <length_unit>")
    rule("about_ruler", f"<gauging> | {'|'.join(_AROUND.split())}")
    rule("caliper", "ruler|caliper~|calliper~ | (measuring|measurement|distance) (line|tool)")
    phrase("ruler", "<caliper> [measuring|showing] [the distance] [:] <ends>")
    phrase("ruler", "(draw|mark|annotate|show|display) [a line and] the distance <ends>")
    phrase("ruler", "measure <ends>")
    phrase("ruler", "how far [away] is <start:spot> [away] from <end:spot>")
    rule("after_ruler", "{<about_ruler>|?|.|;|-} !(,|:|and) <about_ruler> &<pause>")
    phrase(
        "ruler",
        "&(<gauge>|what|what's|how|a|the|straight|linear) {<about_ruler>} <gauge> {<about_ruler>}"
        " <ends> [<after_ruler>]",
        _of_points,
        cost=0.9,
    )
    phrase(
        "ruler",
        "[line] <ends> {<about_ruler>|?|.|;|-} <gauge> [<after_ruler>]",
        _of_points,
        cost=0.9,
    )
    phrase(
        "rulers",
        "rulers|caliper~|calliper~ | the (measurement~ [line~] | distance line~) &<pause>",
        cost=1.05,
    )


def _add_ends(grammar: Grammar) -> None:
    rule = grammar.rule
    rule("in_plane", "'(' <+n:number> , <+n:number> ')' | '[' <+n:number> , <+n:number> ']'", _pair)
    rule("in_plane", "x [=] <+n:number> [,] y [=] <+n:number> !([,] [and] z)", _pair)
    rule("spot", "[the] [point|points|position] [at] (<at:point>|<at:in_plane>) [mm]")
    rule("spot", "[the] (voxel~|index|indices|pixel~) (<at:point>|<at:in_plane>)", is_index=True)
    rule("tip", "<spot>")
    rule("center_of", "the | [the] (center|centroid|middle) of [the]")
    rule("tip", "[<center_of>] <label:label>")
    rule("tip", "[<center_of>] label <number:count>")
    rule("tip", "[<center_of>] <name:material>", cost=0.01)
    rule("outset", "from|between|across|joining|connecting|spanning|starting|start | starting from")
    rule(
        "bound_for",
        "to|and|→|-|until|till|through | - > | up|down|across|over to | [,] [and] ending|end",
    )
    rule("on_slice", "[,] on|in|at [z] (slice|plane|section|z) [=] <index:count>")
    rule("ends", "[<outset>] <start:tip> <bound_for> <end:tip> [<on_slice>]")
    rule("ends", "&'(' <start:spot> [,] &'(' <end:spot> !([,] [and] '(')")
    rule("ends", "between labels <a:count> and <b:count>", _two_labels)
    grammar.phrase("line", "[along|on a|the line] !(<tip> [,] and|'(') <ends>", _line, cost=1.01)


def _pair(n: tuple[float, ...]) -> tuple[float, ...]:
    return n


def _two_labels(a: int, b: int) -> dict[str, Any]:
    return {"start": {"number": a}, "end": {"number": b}}


def _of_points(start: dict[str, Any], end: dict[str, Any], **rest: Any) -> dict[str, Any] | None:
    """How far two labels lie apart is a question, which draws nothing."""
    return {"start": start, "end": end, **rest} if "at" in start | end else None


def _line(start: dict[str, Any], end: dict[str, Any], **rest: Any) -> dict[str, Any] | None:
    if "at" not in start or "at" not in end:
        return None
    is_index = {"is_index": True} if "is_index" in start | end else {}
    return {"start": start["at"], "end": end["at"], **is_index, **rest}
