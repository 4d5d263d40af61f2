"""Fiji's and napari's own names for things, and the calibration of a stack."""

from functools import partial
from typing import Any

from ocula.language.grammar import Grammar
from ocula.language.scene.amounts import Amount
from ocula.language.scene.phrases.numbers import several

_MENUS = "image|process|analyze|plugins|stacks|filters|adjust|color|noise|tools | lookup tables"
_BEYOND = {
    'equalize a histogram; "auto contrast" and "gamma 0.6" come nearest': (
        "clahe | equalize~|equalization [the] [histogram] | histogram equalization"
    ),
    "project that; there are the maximum, minimum, mean and sum": (
        "(depth|temporal) [color] code~ | attenuated | extended depth of focus|field"
    ),
    'colour labels by a measure; "size of each label" gives a table': (
        "color~ [coded|code] [the] [them | <word>] (by | according to) [their]"
        " volume|size|area|sphericity &<pause>"
    ),
    'mark saturation in the picture; ask "is anything saturated?"': "hilo",
    'roll a ball; "subtract the background" takes away a wide Gaussian': "rolling ball",
    'measure colocalization; "merge the channels" shows it': (
        "colocalize~|colocalization|coloc|manders|pearson|pearson's"
    ),
}


def add_phrases(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("menu", _MENUS)
    rule("submenu", "> | → | - > | ▸ | ›")
    phrase("filler", "<menu> <submenu> {<menu> <submenu>} !<number>", cost=0.9)
    phrase(
        "filler",
        "[from|by] stardist|cellpose|ilastik|weka|labkit [result~|output|prediction~]"
        " | (stack to | make) &montage | mpl &<colormap>"
        " | auto &(threshold <end>) | rgb &(merge|composite|overlay)"
        " | calibrate|calibration [it | the <subject>] [:|with|as|to|at] &<calibration>",
        cost=0.9,
    )
    phrase("filler", "glasbey [lut|colormap] | (one | a random) color (each | per <imaged>)")
    phrase("colormap", "fire &<pause>", colormap="hot", cost=1.1)
    phrase("annotation", "calibration bar | intensity scale|ramp|wedge bar", name="colorbar")
    phrase("reverse", "invert~|reverse~ [the|both|all] luts", reverse=True)
    phrase("thing", "3 d viewer | ndisplay [=] 3", kind="volume", word="3d view")
    rule("label_words", "rois|masks")
    phrase("profile", "intensity trace|scan|plot &(along|across|from|through)", cost=0.9)
    phrase("filler", "at the level &(<xyz> =)")
    phrase("shift", "next z", sign=1, steps=1)
    phrase("shift", "previous|prev z", sign=-1, steps=1)
    phrase("colored", "<+colors:color> channel &(<end>|only|off|on|alone|brighter|dimmer)")
    rule("otsu", "otsu|otsu's [method]")
    phrase("values", "at|with|using|by [the|an] <otsu> [threshold|level]", _otsu, cost=0.9)
    phrase("several", "[auto] <otsu> threshold~ | auto threshold~ [,|:] <otsu>", _parted, cost=0.9)
    phrase("several", "<label_noun> meshes", lambda: several(thing={"kind": "labels"}))
    rule("label_noun", "label|segmentation|nuclear|cell|object")
    rule("label_words", "[unique|distinct] [label] ids | unique labels | instances")
    phrase("filler", "ratio|ratiometric image &(,|:|<field>)")
    phrase("list_labels", "^ unique labels|ids|values")
    phrase("filler", "focal|optical|confocal &(plane~|slice~) | fluorescence|fluorescent &channel~")
    phrase("several", "<axis:plane> orthogonal|ortho (section|slice|view|plane)", _across)
    phrase("thing", "ortho|orthogonal viewer", kind="slice", axis="orthogonal")
    phrase("channels", "both|all [the] stains|dyes|fluorophores|markers")
    phrase("channels", "two|2|three|3|dual|multi channel|color overlay|merge|composite|image")
    _add_filters(grammar)
    _add_limits(grammar)
    _add_calibration(grammar)
    for what, words in _BEYOND.items():
        phrase("beyond", words, what=what, cost=0.9)


def _across(axis: str) -> dict[str, Any]:
    return several(axes={"axes": (axis,), "is_plane": True}, thing={"kind": "slice"})


def _otsu() -> dict[str, Any]:
    return {"amounts": (Amount(1, of="otsu"),), "by": False}


def _parted() -> dict[str, Any]:
    return several(thing={"kind": "isovolume", "word": "threshold"}, values=_otsu())


def _add_filters(grammar: Grammar) -> None:
    """Beside these words, "median" is no statistic."""
    phrase = partial(grammar.phrase, "filtering", cost=0.9)
    for words in (
        "despeckle [it] ['('|,|with|using] [a] median [filter] [')']",
        "(<drop> | clean up) [the] (hot pixels | salt and pepper [noise] | shot noise)",
        "run|apply [a] median &<pause> | median_filter &<end>",
    ):
        phrase(words, does="smooth", method="median")
    for words in (
        "[a] <size:count> x|by <across:count> median [filter]",
        "median ['('] <size:count> x|by <across:count> [')'] &<pause>",
    ):
        phrase(words, _in_a_square)
    phrase("median [,] r|radius [=] <n:count> [px|pixel~] &<pause>", _so_far_around)
    phrase(
        "gaussian_filter|gaussian_blur ['('|,] [sigma [=]] <size:number> [')']",
        does="smooth",
        method="gaussian",
    )


def _in_a_square(size: int, across: int) -> dict[str, Any] | None:
    median = {"does": "smooth", "method": "median", "size": size, "axes": "xy"}
    return median if size == across else None


def _so_far_around(n: int) -> dict[str, Any]:
    return {"does": "smooth", "method": "median", "size": 2 * n + 1}


def _add_limits(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("black_point", "[the] black point|level [<is>] <low:amount>")
    rule("white_point", "[the] white point|level [<is>] <high:amount>")
    phrase("color_range", "<black_point> [[,] [and] <white_point>] | <white_point>")
    phrase(
        "color_range",
        "[map] <low:amount> to|as black [,] [and] <high:amount> to|as white"
        " | (clip|clamp|cap) [the] intensities|display at|to <low:amount> and <high:amount>"
        " | stretch [it] <span>",
    )
    phrase("color_range", "displayed|windowed|stretched <span>", cost=0.9)
    rule("amount", "<number:number> (counts|adu|adus | gray levels|values)", Amount)
    rule("limits", "contrast_limits | (display|contrast) settings")
    for end, words in (("low", "lower|bottom"), ("high", "upper|top")):
        phrase("color_range", f"[the] {words} display|contrast limit|bound [<is>] <{end}:amount>")
    rule("both_ends", "[the] [display] min|minimum [and|/] max|maximum [display] [values]")
    rule("two_ends", "(to|=|:|at|as) <low:amount> [and|,|-|/|to] <high:amount>")
    phrase("color_range", "<both_ends> <two_ends>")
    phrase(
        "several",
        "<both_ends> of|for|on [the] <field> <two_ends>",
        lambda low, high, **field: several(field=field, color_range={"low": low, "high": high}),
    )
    rule("ranks_apart", "<low:share_rank> [-|to|and|,] [the] <high:share_rank>")
    rule("stretched", "contrast|stretch|normalize~|normalization|scaling|window~|range|limits")
    phrase(
        "color_range",
        "<ranks_apart> percentile~ <stretched> [stretch]"
        " | percentile <stretched> [from|to|at|:] <ranks_apart>"
        " | (<stretched> | (clip|clamp|scale) [the] intensity|intensities) [it]"
        " [from|to|at|between] [the] <ranks_apart> percentile~",
        cost=0.9,
    )
    low, high = Amount(0.02, of="rank"), Amount(0.98, of="rank")
    phrase("color_range", "robust [intensity] range|window", low=low, high=high)
    phrase("color_range", "display|displayed <span> &(on|in [a|an|the] <axis>|slice)", cost=0.9)


def _add_calibration(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("voxels", "pixdim~")
    phrase("filler", "calibrate (it | the <subject>) [accordingly] &<pause> | for the record")
    phrase("filler", "[was|were] acquired|imaged|recorded|scanned at|with &<calibration>", cost=0.9)
    phrase("spacing", "in plane [<is>] <n:number> <units:length_unit> &<pause>", _square)
    phrase(
        "spacing",
        "[the] [z] sections|planes <really> <z:number> <units:length_unit> apart"
        " | <z:number> <units:length_unit> z step~|spacing|interval~",
        cost=0.9,
    )
    phrase("spacing", "pixels <really> <n:number> <units:length_unit> <flat>", _square, cost=0.9)
    rule("one_pixel", "(1|one|a|each) pixel|px")
    rule(
        "pixel_is",
        "<one_pixel> (=|is|equals|measures | corresponds to) <n:number> <units:length_unit>",
    )
    rule("so_dense", "<n:number> pixels|pixel|px per|/ <units:length_unit>")
    rule("calibration", "<pixel_is> | <so_dense> | <number> <length_unit> per|/ pixel|px")
    phrase("spacing", "[scale [<is>]] <pixel_is>", _square)
    phrase(
        "spacing",
        "[scale [<is>]] <so_dense>",
        lambda n, units: _square(float(f"{1 / n:.6g}"), units) if n > 0 else None,
    )
    phrase("spacing", "[the] scale <is> <axis_size> <more_sizes>", _in_plane)
    phrase(
        "spacing",
        "[the] (<voxels>|scale) ['('] (zyx | z [,] y [,] x) [')'] [<is>] ['('|'[']"
        " <z:number> <gap> <y:number> <gap> <x:number> [')'|']'] [<units:length_unit>]",
    )


def _square(n: float, units: str) -> dict[str, Any]:
    return {"x": n, "y": n, "units": units}


def _in_plane(**sizes: Any) -> dict[str, Any] | None:
    """Of z alone, a scale is an exaggeration."""
    return sizes if {"x", "units"} <= sizes.keys() else None
