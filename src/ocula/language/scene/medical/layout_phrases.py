"""Conventions, the letters of the sides, and layouts, as they are said."""

from typing import Any

from ocula.language.grammar import Grammar
from ocula.language.scene.phrases.numbers import several


def add_phrases(grammar: Grammar) -> None:
    _add_sides(grammar)
    _add_layouts(grammar)


def _add_sides(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule(
        "convention",
        "left|l is|= left|l | right is right | spm <hanging>",
        convention="neurological",
    )
    rule("convention", "left|l is|= right|r | fsl|fsleyes <hanging>", convention="radiological")
    phrase(
        "annotation",
        "[is it|this|that] [in] radiological|neurological or radiological|neurological [<hanging>]"
        " | (what|which) [display] convention [is it|this|that [shown|displayed] [in]]",
        name="sides",
        cost=0.9,
    )
    rule("letter", "a|p|s|i|l|r")
    rule("letters", "<letter> / <letter> {[,|and|/] <letter> / <letter>} | l|r and|, l|r")
    phrase(
        "annotation",
        "<letters> [side] (marker~|labels|labeled|marked|letters|annotations|indicators|tags"
        " | &<pause> | on the <picture>)"
        " | laterality | anatomical directions|sides"
        " | (left and right | side) indicators|annotations"
        " | (mark|label|indicate) [the] [patient's] (left [and|/] right | right [and|/] left"
        " | left|right [side] &<pause>)",
        name="sides",
        cost=1.01,
    )
    rule("hanging", "convention|orientation|view|display|layout|order")
    for name, words, side in (
        (
            "radiological",
            "radiological|radiologic|radiology|radiologist's|radiologists|pacs",
            "right",
        ),
        (
            "neurological",
            "neurological|neurologic|neurology|neurologist's|neurologists|neuro",
            "left",
        ),
    ):
        other = "left" if side == "right" else "right"
        rule("convention", f"({words}) [display] [<hanging>]", convention=name)
        on = (
            "[is|shown|displayed|goes | to|should|must be|appear] (on|at) [the]"
            " [image|screen|picture|viewer's]"
        )
        rule(
            "convention",
            f"[the] [patient's|patient] (left|l [side] {on} {side} | right|r [side] {on} {other})"
            " [[hand] side] [of the image|screen|picture|display]",
            convention=name,
        )
    rule("sides", "[the] (sides | l / r | left [/|and] right) | horizontally")
    rule(
        "flipping", "mirror|flip|swap|switch [it | the image] [<sides>] (to|into|for|, | so [that])"
    )
    phrase(
        "convention",
        "[<flipping> | in] [the] [<hanging> :|=|to] <convention> [<hanging>]",
        cost=0.95,
    )


def _add_layouts(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule(
        "sheet",
        "lightbox|montage|mosaic|filmstrip|gallery|thumbnails|tiled|tiles | light box"
        " | contact|film|thumbnail sheet",
    )
    rule("sheet", "multi slice | multislice | panel|array &(of <count> [<axis>] <things>)")
    phrase("filler", "serial|consecutive &([<axis>] slices|sections|cuts)")
    rule("sheet_shape", "<rows:count> x|by <columns:count>")
    rule("sheet_shape", "<rows:count> rows [,|x|by|and|of] <columns:count> [columns]")
    rule("sheet_shape", "<columns:count> columns [,|x|by|and] <rows:count> rows")
    rule("slices", "[all] [the] [<count>] [<axis>] slices|planes|sections | [<count>] <plane>")
    phrase(
        "lightbox",
        "tile &(<slices>|every|the) | contact sheet &(of <slices> | [of|,] every)",
        cost=0.7,
    )
    phrase(
        "lightbox", "(in|as|on) a [<sheet_shape>] grid &<pause> | grid &(of <slices>)", cost=0.95
    )
    phrase("sheet_shape", "[in|as|with] &(<count> rows|columns) <sheet_shape>")
    phrase("several", "<plane:plane> recon~|reconstruction~", _reformat, cost=0.9)
    phrase("several", "midcoronal", _reformat, plane="coronal")
    phrase("several", "midaxial", _reformat, plane="axial")
    phrase("axes", "reslice from [the] top|bottom", axes=("y",), is_plane=True, cost=0.9)
    phrase("axes", "reslice from [the] left|right", axes=("x",), is_plane=True, cost=0.9)
    phrase(
        "lightbox",
        "[in|as] [a] [<sheet_shape>] <sheet> [view|layout] [[,|of|in] <sheet_shape>]"
        " [(in|with|,) <columns:count> columns]",
    )
    phrase("several", "<count:count> &(axials|coronals|sagittals) <axis:plane>", _so_many)
    phrase(
        "offset",
        "[at] <amount:thick> [to the] [patient's] <side:side> (of|to|from) [the] <middle>"
        " | [at] <amount:thick> &(above|below) <side:side> [the] <middle>",
    )
    phrase("columns", "[in|with] <columns:count> (columns | per row)", cost=1.1)
    phrase("columns", "[in|as] [a] <sheet_shape> grid &(of [<count>] [<axis>] slices)")
    rule(
        "three",
        "(three|3|tri) (plane|planar|panel|pane) | triplanar|mpr|ortho|orthogonal|multiplanar",
    )
    phrase(
        "three_planes",
        "<three> (view|layout|display) | three|3 view &<pause> | (three|3) (plane|planar|up)",
        cost=0.98,
    )
    phrase("three_planes", "mpr|triplanar|orthoview | tri planar", cost=0.98)
    phrase(
        "beside",
        "side by side | next to each other | in a row | laid out flat"
        " | (next to | beside|alongside) (it | this [one])",
        cost=0.89,
    )
    phrase("tile", "untile [them] | (exit|leave|close|<drop>) the <sheet>", each="none")
    phrase("point", "[to|at|through] mni [coordinate~] <at:point>", is_coordinate=True)
    phrase("several", "[the] crosshair~|cursor [to|at|on] [mni] <at:point>", _crossing)


def _crossing(at: tuple[float, ...]) -> dict[str, Any]:
    """All the slices go through it."""
    slices = {"kind": "slice", "is_plural": True}
    point = {"at": at, "is_coordinate": True}
    return several(the={}, thing=slices, point=point) | {"is_crossing": True}


def _reformat(plane: str) -> dict[str, Any]:
    return several(axes={"axes": (plane,), "is_plane": True}, thing={"kind": "slice"})


def _so_many(count: int, axis: str) -> dict[str, Any]:
    return several(numbered={"count": count}, axes={"axes": (axis,)}, thing={"kind": "slice"})
