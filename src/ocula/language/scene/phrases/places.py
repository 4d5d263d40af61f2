"""Axes, sides, points, and places and stretches along an axis."""

from typing import Any

from ocula.language.grammar import Grammar
from ocula.language.scene.amounts import Amount
from ocula.language.scene.phrases.numbers import several, shared_unit
from ocula.state.layers import AXES

_SIDES = {
    "top": "top above overhead superior upper upmost cranial dorsal",
    "bottom": "bottom below beneath underneath underside inferior lower caudal ventral",
    "front": "front anterior face near",
    "back": "back behind rear posterior far backside",
    "left": "left",
    "right": "right",
    "+y": "north northern", "-y": "south southern", "+x": "east eastern", "-x": "west western",
}  # fmt: skip
_PLANES = {
    "axial": "axial axials transverse transversal transaxial horizontal axially horizontally ax",
    "coronal": (
        "coronal coronals frontal vertical coronally vertically longitudinal lengthwise lengthways"
        " meridional cor"
    ),
    "sagittal": "sagittal sagittals sagittally parasagittal sag",
    "x": "yz zy", "y": "xz zx", "z": "xy yx",
}  # fmt: skip
_COORDINATES = {
    "x": "longitude longitudes lon long", "y": "latitude latitudes lat",
    "z": "height heights altitude depth elevation",
}  # fmt: skip
_TROPIC = 23.44


def add_phrases(grammar: Grammar) -> None:
    for category, table in (("side", _SIDES), ("plane", _PLANES), ("coordinate", _COORDINATES)):
        for value, words in table.items():
            grammar.lexicon.update(category, dict.fromkeys(words.split(), value))
    grammar.lexicon.update("plane", {"x y": "z", "x z": "y", "y z": "x"})
    grammar.lexicon.update("xyz", {axis: axis for axis in AXES})
    grammar.rule("along", "[the] <axis:xyz> [axis|direction|dimension|coordinate~]")
    grammar.rule("along", "[the] <axis:coordinate>", is_coordinate=True)
    _add_extents(grammar)
    _add_points(grammar)
    _add_axes(grammar)
    _add_places(grammar)
    _add_parts(grammar)


def _add_extents(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("indices", "(index|indices|indexes|slices|voxels|planes) [range]", is_index=True)
    rule("extent", "[along|in|on|where|for] <along> [<indices>|range] [=|:|is|in|of|to] <bounds>")
    rule("extent", "[<indices>] <bounds> along|in|on <along>")
    rule("extent", "<low:amount> <|<= <along> <|<= <high:amount>")
    rule("extent", "[<along>] slices|planes|sections <span>", axis="z", is_index=True)
    rule(
        "extent",
        "[[in|along] <along> [to|,]] [the] (first|bottom|lowest|lower) <n:count> [<along>]"
        " slices|voxels|planes|samples|cells"
        " [along|in <along>]",
        _first,
    )
    rule(
        "extent",
        "[[in|along] <along> [to|,]] [the] (last|top|upper) <n:count> [<along>]"
        " slices|voxels|planes|samples|cells [along|in <along>]",
        _last,
    )
    rule(
        "extent",
        "<above> <along> [<index>] [=|of] <low:amount>"
        " | <below> <along> [<index>] [=|of] <high:amount>",
    )
    rule(
        "extent",
        "(<above>|after) <index> <low:amount> | (<below>|before) <index> <high:amount>",
        axis="z",
    )
    rule("index", "slice|index|plane", is_index=True)
    rule("extent", "(from|between) <along> = <low:amount> (to|and) [<along> =] <high:amount>")
    rule("extent", "north of <low:amount> | south of <high:amount>", axis="y")
    for axis, amount in (("y", "northing"), ("x", "easting")):
        rule(
            "extent",
            f"[from|between] [<along>] <low:{amount}> [to|and|-] <high:{amount}>",
            axis=axis,
            is_coordinate=True,
            cost=-0.05,
        )
    rule("extent", "[the] northern hemisphere", axis="y", low=Amount(0, "°"))
    rule("extent", "[the] southern hemisphere", axis="y", high=Amount(0, "°"))
    rule("extent", "[the] tropics", axis="y", low=Amount(-_TROPIC, "°"), high=Amount(_TROPIC, "°"))
    phrase("extent", "<extent>", shared_unit, cost=0.98)
    phrase(
        "several",
        "[<indices>] <span> (along|in|on) [both] <+axes:xyz> [,] [<+axes:xyz> [,]] and <+axes:xyz>",
        _each_axis,
    )
    phrase(
        "several",
        "(voi|extent) [<is>] <+n:count> [,] <+n:count> [,] <+n:count> [,] <+n:count> [,]"
        " <+n:count> [,] <+n:count>",
        _six_indices,
    )
    rule("pair", "<low:amount> (:|-|to | . .) <high:amount>")
    phrase("several", "['['] <+pairs:pair> , <+pairs:pair> , <+pairs:pair> [']']", _box)


def _first(n: int, axis: str = "z", **_: Any) -> dict[str, Any]:
    return {"axis": axis, "high": Amount(n - 1), "is_index": True}


def _last(n: int, axis: str = "z", **_: Any) -> dict[str, Any]:
    return {"axis": axis, "low": Amount(n, of="last"), "is_index": True}


def _each_axis(axes: tuple[str, ...], **ends: Any) -> dict[str, Any]:
    return {"phrases": tuple(("extent", shared_unit(**ends, axis=axis)) for axis in axes)}


def _six_indices(n: tuple[int, ...]) -> dict[str, Any]:
    pairs = zip(n[::2], n[1::2], strict=True)
    return _box(tuple({"low": Amount(a), "high": Amount(b), "is_index": True} for a, b in pairs))


def _box(pairs: tuple[dict[str, Any], ...]) -> dict[str, Any]:
    extents = (ends | {"axis": axis} for axis, ends in zip(AXES, pairs, strict=True))
    return {"phrases": tuple(("extent", extent) for extent in extents)}


def _add_points(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("triple", "<+n:number> [,] <+n:number> [,] <+n:number>", lambda n: n)
    rule("bracketed", "'(' <at:triple> ')' | '[' <at:triple> ']'", lambda at: at)
    rule("point", "<at:triple> | <at:bracketed>", lambda at: at)
    rule(
        "point", "x [=] <+n:number> [,] y [=] <+n:number> [,] [and] z [=] <+n:number>", lambda n: n
    )
    phrase(
        "point",
        "[at|through|around|near|from] [the] [point|origin|position] <at:bracketed>",
        cost=0.9,
    )
    phrase("point", "(through|around|near|origin|point | at [the] point|origin) [=|at] <at:point>")
    phrase("point", "[at|through] voxel|index|indices <at:point>", is_index=True)
    phrase("point", "(at|through|from|around|near) the origin", at=(0.0, 0.0, 0.0))
    phrase("normal", "[with|along] [a|the] normal [vector|direction] [<is>|along] <normal:point>")
    phrase(
        "normal",
        "perpendicular|orthogonal to [the] [vector|direction] <normal:point>"
        " | [a] <normal:point> normal",
    )
    phrase("slant", "oblique|diagonal|diagonally|obliquely|tilted|angled|slanted|inclined")
    phrase(
        "slant",
        "[tilted|angled|inclined|at] [at|by] <angle:number> °|degree|degrees|deg"
        " [angle|tilt|oblique] [(about|around) [the] <about:xyz> [axis]]"
        " [(off|from|to | relative to | away from) &([the] <plane>)]",
        cost=1.06,
    )
    phrase(
        "extreme",
        "through [the] (max|maximum|peak | hottest|brightest|highest point|spot|voxel)",
        pick="max",
    )
    phrase(
        "extreme",
        "through [the] (min|minimum | coldest|darkest|lowest point|spot|voxel)",
        pick="min",
    )


def _add_axes(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("axis", "<axis:plane> [plane~|direction|orientation]", lambda axis: axis)
    rule("axis", "<axis:xyz> [axis|axes|direction~|normal]", lambda axis: axis)
    rule(
        "across",
        "(along|across|in|on|through | (normal|perpendicular|orthogonal) to | normal [along|=]"
        " | [at|of] constant|fixed) [the|a]",
    )
    rule("across", "parallel to [the] &<plane>")
    rule("axis_list", "<+axes:axis> {(, [and] | and | / | +) [<across>] <+axes:axis>}")
    phrase("axes", "[<across>] &<plane> <axis_list>", is_plane=True)
    phrase("axes", "[<across> | axis [=|:]] <axis_list>")
    phrase("axes", "[from] (top to bottom | bottom to top) | up and down", axes=("z",))
    phrase("axes", "side on &<thing>", axes=("sagittal",))
    phrase("axes", "[from] (left to right | right to left) &(profile|line|$)", axes=("x",))
    for orthogonal in (
        "[the] [three|3] [mutually] orthogonal|ortho|perpendicular|crossed|intersecting !to"
        " | [one] per axis|direction | [the] three|3 planes|views !(at|along|in)",
        "[<across>] (all [three|3] | each | every | the three|3)"
        " axes|axis|directions|direction|orientation~|dimension~",
        "(in|on|along (all [three|3] | [the] three|3) | all [three|3]"
        " | [the] three|3 standard|principal|main|anatomical|cardinal) planes",
    ):
        phrase("axes", orthogonal, axes=("orthogonal",), is_plane=True)


def _add_places(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    phrase("place", "[at|to|through|where] <along> [=|at|of|is|position] <amounts>", cost=0.99)
    phrase("place", "[at|to] !(<count> <things>) <amounts> (along|in|on) <along>", is_counted=True)
    phrase(
        "place",
        "[at|to|along] [<along> [=|at]] [level|grid] (index|indices|idx|number|#|k|voxel | no [.])"
        " [<is>] <amounts>",
        is_index=True,
    )
    phrase("place", "[at|to|on] (model|vertical|z) level|layer <amounts>", axis="z", is_index=True)
    phrase("place", "[at|along|across|on|through] row <amounts>", axis="y", is_index=True)
    phrase("place", "[at|along|down|on|through] column <amounts>", axis="x", is_index=True)
    for axis, index in zip(AXES, "ijk", strict=True):
        phrase("place", f"[at|to] {index} = <amounts>", axis=axis, is_index=True, cost=0.9)
    phrase("place", "[at|to] [the] position|coordinate [<is>] <amounts>", is_coordinate=True)
    phrase("place", "[at|to|through|along] <+amounts:northing>", axis="y", is_coordinate=True)
    phrase("place", "[at|to|through|along] <+amounts:easting>", axis="x", is_coordinate=True)
    phrase(
        "place",
        "[at] <+amounts:amount> (above the floor|ground | into the stack | deep)",
        axis="z",
        is_coordinate=True,
    )
    phrase(
        "place",
        "[number] <+amounts:amount> ([out] of | /) <count> !(/ | of|the|way|height|<alpha>)",
        is_index=True,
    )
    phrase(
        "place",
        "<n:count> [slices] (from|below) the top",
        lambda n: {"amounts": (Amount(n + 1, of="last"),)},
        cost=0.9,
    )
    phrase("place", "<+amounts:amount> (from|above) the bottom", is_index=True, cost=0.9)
    rule("way", "[of] the way [through|up|along|in|across] | through|along|up")
    phrase(
        "reckoning",
        "[in|as|by | those|these|they are] [voxel|slice|grid|array] (indices|indexes|index)"
        " [space|coordinates|numbers] !([<is>] <number>) | in voxels &(')'|,) | '(' voxels ')'",
        is_index=True,
        cost=1.005,
    )
    phrase(
        "reckoning",
        "[in] (mni|world|scanner|physical|patient) (space|coordinates|position~) | mni"
        " | '(' mm|world|position~ ')'",
        is_coordinate=True,
    )
    phrase("place", "[at|to] [about] <share:fraction> <way>", _share)
    phrase("place", "[at|to] <share:fraction> [of the] [height|depth]", _share, cost=1.06)
    phrase("place", "[at|to] <share:fraction> [of] the way down", lambda share: _share(1 - share))
    rule(
        "middle",
        "middle|center|central|mid|midplane|midline|midpoint|halfway|midway|centered|centerline"
        "|equatorial | half way",
    )
    phrase(
        "place",
        "[[back] to | at|through|in|down] [the] [very|exact|dead] <middle>"
        " [through|up|level|height|depth|point|position|line]",
        _share,
        share=0.5,
    )
    phrase("place", "in|into half|two|halves", _share, share=0.5, is_halving=True)
    phrase("clip", "halve (it | the <subject>|<whole>|volume) &(along|across|in|on <along>)")
    rule("of_slices", "[<axis>] slice|plane|level|layer|section")
    phrase(
        "place",
        "(at|to) the [very] top | topmost | (top|highest|uppermost) &<of_slices>",
        _share,
        share=1.0,
    )
    phrase(
        "place",
        "(at|to) the [very] bottom | bottommost | (bottom|lowest) &<of_slices>",
        _share,
        share=0.0,
    )
    phrase("place", "[back] (at|to) the [very] end", _share, share=1.0, may_be_time=True, cost=0.99)
    phrase(
        "place",
        "[back] (at|to) the [very] start|beginning",
        _share,
        share=0.0,
        may_be_time=True,
        cost=0.99,
    )
    phrase("several", "to the [very] (last|final) slice|plane", _slice_at, share=1.0)
    phrase("several", "to the [very] first slice|plane", _slice_at, share=0.0)
    phrase(
        "several",
        "[at|on] [the] (lowest|bottom|ground) [model] level !<number> | near the ground|surface",
        _slice_at,
        share=0.0,
    )
    phrase("place", "near the top", _share, share=0.85)
    phrase("place", "near the bottom|floor", _share, share=0.15)


def _share(share: float, **rest: Any) -> dict[str, Any]:
    return {"amounts": (Amount(share, of="whole"),)} | rest


def _part(part: int, **rest: Any) -> dict[str, Any]:
    return rest | {"share": 1 / part}


def _slice_at(share: float) -> dict[str, Any]:
    return several(thing={"kind": "slice"}, place=_share(share))


def _add_parts(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule(
        "side",
        "+|plus|positive|pos <axis:xyz> | <axis:xyz> +|plus|positive",
        lambda axis: f"+{axis}",
    )
    rule(
        "side",
        "-|minus|negative|neg <axis:xyz> | <axis:xyz> minus|negative",
        lambda axis: f"-{axis}",
    )
    phrase("part", "[the] (<side:side> [hand] | <middle>) <share:fraction> [(in|along|of) <along>]")
    for side, order in (("-", "first"), ("+", "second|last|latter")):
        phrase("part", f"[the] {order} <share:fraction> (in|along|of) <along>", side=side, cost=0.9)
        phrase(
            "part", f"[the] {order} <part:part> (in|along|of) <along>", _part, side=side, cost=0.9
        )
    phrase("part", "[the] positive side|half", side="+", share=0.5)
    phrase("part", "[the] negative side|half", side="-", share=0.5)
    phrase(
        "part",
        "[the] half (facing|nearest | closest to) (me|us | the camera|viewer)",
        side="front",
        share=0.5,
    )
    phrase(
        "part",
        "[the] (<side:side>|<middle>) <part:part> [(in|along|of) <along>]",
        _part,
    )
    phrase("part", "[the] <side:side> [hand] side|part|portion", share=0.5, is_side=True)
    phrase(
        "part",
        "(the | ^) <side:side> &(<end>|and|off|away|of|so|to|please|removed|cut)",
        share=0.5,
        is_side=True,
    )
