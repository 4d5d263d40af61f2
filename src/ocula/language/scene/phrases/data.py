"""Datasets, fields, crops, clips and corrections."""

from typing import Any

from ocula.actions.scene import Clip, Crop, SelectField, SetSpacing
from ocula.language.grammar import Grammar
from ocula.language.scene.amounts import METRES

SUBJECTS = (
    "data", "dataset", "file", "scan", "ct", "mri", "mr", "image", "stack", "simulation", "head",
    "chest", "thorax", "body", "specimen", "sample", "object", "patient", "domain", "room", "thing",
    "scene", "picture", "results", "value", "values", "intensity", "intensities", "scalar",
    "scalars", "signal", "field", "map", "numbers", "matrix", "array", "tomogram", "study", "sim",
    "series", "acquisition", "dicom", "nifti", "tiff", "netcdf", "raw", "exam", "serie", "datas",
)  # fmt: skip
"""Words for the data that is open, whatever it is."""
_WHOLES = """animal atmosphere atom block bonsai crystal cyclone embryo engine fish flame fluid frog
    gas globe hurricane jet kitchen molecule motor mouse ocean organoid plant reactor rock sea storm
    tree virus world angiogram angio typhoon disk reconstruction bar beam bracket chamber cylinder
    disc mixture projectile galaxy spheroid phantom casting impact nozzle pipe duct tank"""
_WHOLES_OR_PARTS = "abdomen aneurysm brain foot knee orbital plate protein tooth torso"
"""What a dataset may be of; and what may as well be one part of it."""


def add_phrases(grammar: Grammar) -> None:
    for category, action in (("array", SelectField), ("spacing", SetSpacing)):
        grammar.lexicon.update(category, dict.fromkeys(action.words, True))
    _add_fields(grammar)
    _add_cuts(grammar)
    _add_spacings(grammar)
    _add_units(grammar)


def _add_fields(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    grammar.lexicon.update("subject", dict.fromkeys([*SUBJECTS, "data set", "z stack"], True))
    grammar.lexicon.update("component_name", {"x": 0, "y": 1, "z": 2, "u": 0, "v": 1, "w": 2})
    grammar.lexicon.update("component_name", {"vertical": 2, "first": 0, "second": 1, "third": 2})
    rule("component", "<component:component_name> component | component <component:component_name>")
    rule("component", "component <component:count>")
    rule(
        "named_field",
        "[[active] <array> [to|=|:]] <field:field_name>"
        " [as the vector field|array | <array>|values|data|concentration|signal|stain|staining"
        " | distribution &(on|across)"
        " | [mass|mole] fraction]",
    )
    rule("field", "<named_field> [magnitude|mag | <component>]")
    rule("field", "(<component> | magnitude) of [the] <named_field> | '|' <named_field> '|'")
    rule("field", "<component:component_name> <field:vector_name> [component]")
    rule(
        "field",
        "<field:vector_name> [in|along|,] <component:component_name> [component|direction]"
        " !(=|<number>|<thing>|axis)",
    )
    phrase("field", "<field>", cost=0.98)
    phrase("field", "<component> | magnitude")
    phrase("treatment", "<treatment>")
    phrase(
        "channels",
        "(both|all | all the | the two | two) [of the] channels | each|every channel"
        " | [channel] composite | channel merge | [the] channels | merged",
    )
    phrase("filler", "(two|2|dual|multi) channel|color | multichannel")
    phrase(
        "dataset",
        "[dataset|file] <source:dataset>"
        " [dataset|file|data|scan|volume|image|one|map|series|simulation|stack|ct|mri | data set]",
        cost=0.97,
    )
    grammar.lexicon.update("whole", {word: {} for word in [*_WHOLES.split(), "electron cloud"]})
    grammar.lexicon.update(
        "whole", {word: {"may_be_part": True} for word in _WHOLES_OR_PARTS.split()}
    )
    phrase("whole", "<whole> [<whole>|cloud]", cost=1.005)
    phrase(
        "subject",
        "<subject> | cells|points|elements|nodes|locations &(in|for|at which | whose|having|where)"
        " | (this|that | the current|same) <array>"
        " | (of|through|across|in) the [whole|entire] (volume|mesh|model|grid|box|map|flow)"
        " | over the whole|entire (volume|mesh|model|grid|box)"
        " | <whole> scan|mri|ct|image|dataset|data|stack|simulation",
        cost=1.005,
    )


def _add_cuts(grammar: Grammar) -> None:
    phrase = grammar.phrase
    crops = [*Crop.words, "cropped", "cropping", "voi", "subregion", "sub region", "substack"]
    clips = [*Clip.words, "clipped", "clips", "clipping planes", "clip planes", "clip filter"]
    grammar.lexicon.update("crop", dict.fromkeys(crops, True))
    grammar.lexicon.update("clip", dict.fromkeys(clips, True))
    phrase(
        "crop",
        "<crop> [it] [down|in] [to] | (restrict|limit|confine) !([it|them] to <count>"
        " <marks>|<things>) [it | the <subject>|volume|view|display]"
        " [to] | (cut|trim|pare|narrow|shrink|whittle|reduce) (it | the <subject>|volume|grid|box)"
        " (down to !(<count> <marks>|<things>) | [down] to &<extent>) | cut down to &<extent>",
        cost=0.99,
    )
    phrase(
        "crop", "(zoom [in] | focus | home in) (into|to|on) [the] [region|area|part|box] &<extent>"
    )
    phrase("crop", "<crop> [it] (off|away|out)", is_cut=True)
    phrase(
        "uncrop",
        "uncrop [it] | un crop | (<drop>|undo|reset|cancel) [the] <crop> | reset the region|extent",
    )
    grammar.rule(
        "all_of_it",
        "[the] (whole|full|entire|uncropped|complete) (<subject>|<whole>|volume|extent)"
        " | all of it",
    )
    phrase(
        "restore",
        "[show] [me] <all_of_it> (again|back) | (back to | restore) <all_of_it>"
        " | ^ full volume|extent $ | put it back together | make it whole",
        cost=0.9,
    )
    phrase(
        "clip",
        "<clip> [it] [off|away|open|out] [with a plane]"
        " | (cut|cutting|chop|chopping|lop|trim|peel|shave|carve|saw|crack|split) [it]"
        " (away|off|open|out)",
        cost=0.99,
    )
    phrase(
        "clip",
        "slice (it away|off|open | away|off|open"
        " &(the|at|along|everything|anything|all|whatever|half)) | open it up",
        cost=0.99,
    )
    phrase("clip", "<clip> [it] to !(<number>|see|look|reveal|expose|show)", is_kept=True)
    phrase("cut", "cut|cutting|chop|split|bisect")
    phrase(
        "unclip",
        "unclip [it] | un clip | (<drop>|undo|reset|cancel|stop) [all] [the|that] [both]"
        " (<clip>|cut|cuts) | <clip> off $",
    )
    phrase(
        "unclip",
        "(put|bring) the (missing|other|clipped|cut) half|part back"
        " | (turn|switch|take) [the] <clip> off",
    )
    phrase(
        "flip_clip",
        "(flip|invert|reverse) the (<clip>|cut) [direction|side]"
        " | (keep|show|clip|cut) the other half | (keep|clip|cut) the other side [instead]",
    )


def _add_spacings(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("length_unit", "<unit:unit>", lambda unit: unit if unit in METRES else None)
    rule("gap", "[x|by|,|*|/|:] [and]")
    rule(
        "every_way",
        "isotropic|isotropically|everywhere|uniform|cubes|cubed|cubic|across"
        " | (in|along|on|for|per) [all [three] | every|each|a]"
        " direction~|axes|axis|dimension~|side~ | in x [,] y [,] [and] z",
    )
    rule(
        "sizes",
        "['('|'['] <x:number> [<length_unit>] <gap> <y:number> [<length_unit>] <gap> <z:number>"
        " [')'|']'] [in] [<units:length_unit>] [['('] [in|along|for] (x [,] y [,] [and] z"
        " | xyz) [order] [')']]",
    )
    rule(
        "sizes",
        "[isotropic] <n:number> [<units:length_unit>] [[,] <every_way>]",
        _every_spacing,
    )
    rule("sizes", "<n:fraction> [of] [a] <units:length_unit> [<every_way>]", _every_spacing)
    rule("one_size", "<n:number> [<units:length_unit>]")
    rule("flat", "in plane | [in] (xy | x [and|/] y) | laterally|lateral")
    rule("sized_axes", "<flat>", lambda: "xy")
    rule("sized_axes", "[in|along] <axis:xyz> [step|spacing]", lambda axis: axis)
    rule("sized_axes", "between slices|planes | axially | through plane", lambda: "z")
    grammar.lexicon.update("sized_axes", {f"d{axis}": axis for axis in "xyz"})
    rule(
        "axis_size",
        "<axis:sized_axes> [<is>|are|stay~|remain~] [at] <one_size> | <one_size> <axis:sized_axes>",
        _one_spacing,
    )
    rule("more_sizes", "{[,] [and|but] <axis_size>}")
    rule("sizes", "<axis_size> <more_sizes>")
    rule(
        "sizes",
        "['('|'['] <z:number> <gap> <y:number> <gap> <x:number> [')'|']'] [in]"
        " [<units:length_unit>]"
        " ['('] [in|along|for] (z [,] y [,] [and] x | zyx) [order] [')']",
    )
    rule("truly", "actually|really|truly | in fact|reality")
    rule(
        "really",
        "[here | (in|of|for) this|the|my (<subject>|one|volume)] [<truly>] [<is>|are|was|were]"
        " [<truly>] [<is> | (meant|supposed|ought) to be | measure~]",
    )
    phrase("filler", "in reality|fact")
    phrase(
        "three_sizes",
        "<x:number> [<length_unit>] x|by|* <y:number> [<length_unit>] x|by|* <z:number>"
        " [<units:length_unit>]",
        cost=0.9,
    )
    phrase("filler", "(acquired|scanned|sampled|imaged) at|with &(<number> [<length_unit>] x|by)")
    phrase("unknown", "there are|were <count> <things>")
    rule(
        "voxels",
        "[real|true|actual|correct] <spacing> | voxels [measure]"
        " | (each|every|one|a) voxel [measures] | voxel pitch|dims"
        " | [scanner|scan|sample|grid|pixel] pitch|sampling | calibrate|calibration"
        " | 1 voxel | resolution &(<is> <number> <length_unit> !(x|by|wide)) | anisotropic",
    )
    phrase(
        "spacing",
        "[correct|fix] [the] <voxels> [is wrong [,|:] [it] [it's]] <really> <sizes>"
        " | <sizes> <spacing>",
    )
    phrase(
        "spacing",
        "[resolution [<is>]] <sizes> (voxels | (per|/) voxel)",
        lambda **sizes: sizes if "units" in sizes else None,
    )
    phrase(
        "spacing",
        "[scale [<is>]] <n:number> <units:length_unit> ((per|/) pixel|px | pixels)",
        _one_spacing,
        axis="xy",
    )
    phrase("spacing", "<one_size> between [the] slices|planes|sections", _one_spacing, axis="z")
    phrase("spacing", "&(dx|dy|dz) <axis_size> <more_sizes>")
    phrase(
        "filler",
        "(set|fix|correct|update|adjust|apply|use) [the|that|this] <spacing> [accordingly]"
        " &($|.|please|and) | (set|fix|correct|update) [the] <spacing> accordingly",
    )
    phrase(
        "spacing",
        "(<axis:xyz> <spacing>|step | <spacing> in|along <axis:xyz>) [size]"
        " [is wrong [,|:] [it] [it's]] <really> <one_size> <more_sizes>",
        _one_spacing,
        cost=0.5,
    )
    phrase("spacing", "pixel width <really> <one_size>", _one_spacing, axis="xy", cost=0.9)
    phrase(
        "spacing",
        "(voxel depth | slice thickness|spacing|distance|interval) <really> <one_size>"
        " | slices <really> <one_size> apart|thick",
        _one_spacing,
        axis="z",
    )
    phrase(
        "spacing",
        "(<flat> <spacing>|resolution | pixel size|spacing | pixels) <really> <one_size>"
        " !(<gap> <number>)",
        _one_spacing,
        axis="xy",
        cost=0.9,
    )


def _every_spacing(n: float, **units: str) -> dict[str, Any]:
    return _one_spacing("xyz", n, **units)


def _one_spacing(axis: str, n: float, **rest: Any) -> dict[str, Any]:
    return dict.fromkeys(axis, n) | rest


def _add_units(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule(
        "lengths",
        "[the|all] (length~|distance~|coordinate~|spacing|dimensions|spatial|axes|positions|grid"
        "|geometry|mesh) [unit~]",
    )
    rule("measured", "[<is>|are] [all] [measured|given|expressed] [in]")
    rule("whose", "[the|these|those] (<named_field>|<subject>) [values]")
    phrase(
        "units",
        "[label|mark] (<lengths> | [the] unit~ [of length] | everything) <measured> [the]"
        " <length:length_unit>",
    )
    phrase(
        "units",
        "[label|mark] <whose> (unit~ <measured> | (is|are) [measured|given] in | is|are|as)"
        " <values:unit>",
    )
    phrase("units", "<whose> here is|are [in] <values:unit>")
    phrase(
        "units", "[label|mark] [the] unit~ [(of|for) <whose>] <measured> <values:unit>", cost=1.01
    )
    phrase(
        "units",
        "<whose> unit~ <measured> <values:word> | [the] unit~ (of|for) <whose> <is> <values:word>",
    )
