"""Datasets, fields, times, crops and corrections."""

import calendar
from typing import Any

from ocula.actions.scene import Clip, Crop, SelectField, SetSpacing, SetTime
from ocula.language.grammar import Grammar
from ocula.language.scene.amounts import METRES

SUBJECTS = """data dataset file scan ct mri mr image stack simulation head chest thorax body
    specimen sample object patient domain room thing scene picture results value values intensity
    intensities scalar scalars signal field map""".split()  # noqa: SIM905

_WHOLES = """abdomen animal aneurysm atmosphere atom block bonsai brain crystal cyclone embryo engine
    fish flame fluid foot frog gas globe hurricane jet kitchen knee molecule motor mouse ocean
    orbital organoid plant plate protein reactor rock sea storm tooth torso tree virus world"""
"""What a dataset may be of, as a whole."""


def add_phrases(grammar: Grammar) -> None:
    for category, action in (("array", SelectField), ("step", SetTime), ("spacing", SetSpacing)):
        grammar.lexicon.update(category, dict.fromkeys(action.words, True))
    _add_fields(grammar)
    _add_times(grammar)
    _add_cuts(grammar)
    _add_corrections(grammar)


def _add_fields(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    grammar.lexicon.update("subject", dict.fromkeys([*SUBJECTS, "data set"], True))
    grammar.lexicon.update("component_name", {"x": 0, "y": 1, "z": 2, "u": 0, "v": 1, "w": 2})
    grammar.lexicon.update("component_name", {"vertical": 2, "first": 0, "second": 1, "third": 2})
    rule("component", "<component:component_name> component | component <component:component_name>")
    rule("component", "component <component:count>")
    rule("named_field", "[<array> [to|=|:]] <field:field_name> [<array>|values|data]")
    rule("field", "<named_field> [magnitude | <component>] | <meaning>")
    rule("field", "(<component> | magnitude) of [the] <named_field>")
    rule("field", "<component:component_name> <field:vector_name>")
    rule("field", "<field:vector_name> [in|along] <component:component_name> !(=|<number>|<thing>)")
    phrase("field", "<field>", cost=0.98)
    phrase("field", "<component> | magnitude")
    phrase(
        "channels",
        "(both|all | all the | the two | two) [of the] channels | each channel"
        " | [channel] composite | channel merge | [the] channels",
    )
    phrase("filler", "(two|2|dual|multi) channel|color | multichannel")
    phrase(
        "dataset",
        "[dataset|file] <source:dataset>"
        " [dataset|file|data|scan|volume|image|one|map|series|simulation]",
        cost=0.97,
    )
    grammar.lexicon.update("whole", dict.fromkeys(_WHOLES.split(), True))
    phrase("whole", "<whole> [<whole>]", cost=1.005)
    phrase(
        "subject",
        "<subject> | (of|through|across|in) the [whole|entire]"
        " (volume|brain|mesh|model|grid|box|map|flow)",
        cost=1.005,
    )


def _add_times(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    months = {
        name: n
        for names in (calendar.month_name, calendar.month_abbr)
        for n, name in enumerate(names)
    }
    grammar.lexicon.update("month", months | {"sept": 9})
    rule("moment", "<step> | time|month|hour|output|dump")
    rule("moments", "[time] steps|step | timesteps|timestep|frames|frame|months|month")
    rule("when", "(<step> | time &index) [number|index|#] [<is>] <step:number>", _whole_step)
    rule(
        "when",
        "(time|t|hour|day) [<is>] <value:number> [s|seconds|h|hours|days]"
        " | <value:number> seconds|hours",
    )
    rule("when", "month [number] <n:count>", lambda n: {"step": n - 1})
    rule("when", "after <value:number> (s|seconds|h|hours|days)")
    rule("when", "[the] [very] <place:ordinal> <moment>", lambda place: {"step": place - 1})
    rule(
        "when",
        "[the] (initial|earliest) <moment>|state|condition"
        " | [the] start|beginning of the simulation|run",
        step=0,
    )
    rule(
        "when",
        "[the] [very] (last|final|latest) <moment>|state | [the] end of the simulation|run|series",
        step=-1,
    )
    rule("when", "[the] (second [to] last | penultimate) <moment>", step=-2)
    rule("when", "[the] middle <moment> | halfway through the simulation|run|series", share=0.5)
    rule(
        "when",
        "[the] next|following <moment> | (forward|advance|later) [in] time | step forward in time"
        " | advance [the] time !(by|to)",
        by=1,
    )
    rule("when", "[the] previous|prior|preceding <moment> | [step] back|earlier in time", by=-1)
    rule("when", "rewind [to the start|beginning] !(by|<some>)", step=0)
    rule(
        "when",
        "[advance|move] [the] time (forward|on) [by] <some> [<moments>]"
        " | advance [the] time by <some> [<moments>]",
        lambda n: {"by": n},
    )
    rule("some", "<n:count> | a", n=1)
    rule(
        "when",
        "(forward|ahead|advance|on|skip) [by] <some> <moments>"
        " | <some> <moments> (later|forward|ahead|on)",
        lambda n: {"by": n},
    )
    rule(
        "when",
        "(back|backward|backwards|rewind) [by] <some> <moments> | <some> <moments> earlier|back",
        lambda n: {"by": -n},
    )
    rule(
        "when",
        "<month:month> [of|,] <year:count> | <year:count> -|/ <month:count> [-|/ <day:count>]",
        _date,
    )
    phrase("filler", "[at|in|for] (this | the current) <moment>")
    phrase("time", "[at|to|for|in|on] <when> [in time]", cost=0.9)


def _whole_step(step: float) -> dict[str, Any]:
    return {"step": int(step)} if step % 1 == 0 else {"value": step}


def _date(year: int, month: int, day: int | None = None) -> dict[str, Any] | None:
    date = f"{year}-{month:02}" + (f"-{day:02}" if day else "")
    return {"date": date} if 1000 <= year <= 9999 and 1 <= month <= 12 else None


def _add_cuts(grammar: Grammar) -> None:
    phrase = grammar.phrase
    grammar.lexicon.update("crop", dict.fromkeys([*Crop.words, "cropped", "cropping"], True))
    grammar.lexicon.update("clip", dict.fromkeys([*Clip.words, "clipped", "clips"], True))
    grammar.lexicon.update("clip", dict.fromkeys(["clipping planes", "clip planes"], True))
    phrase(
        "crop", "<crop> [it] [down] [to] | (restrict|limit) [it | the <subject>] [to]", cost=0.99
    )
    phrase("crop", "<crop> [it] (off|away|out)", is_cut=True)
    phrase(
        "uncrop",
        "uncrop | (<drop>|undo|reset|cancel) [the] <crop>"
        " | [the] (whole|full|entire) (<subject>|volume|extent) again",
    )
    phrase(
        "clip",
        "<clip> [it] [off|away|open|out] [with a plane]"
        " | (cut|chop|lop|trim|peel) [it] (away|off|open|out)"
        " | slice (it away|off|open | away|off|open &(the|at|along)) | open it up",
        cost=0.99,
    )
    phrase("clip", "<clip> [it] to !<number>", is_kept=True)
    phrase("cut", "cut|chop")
    phrase(
        "unclip",
        "unclip | (<drop>|undo|reset|cancel|stop) [all] [the] [both] (<clip>|cut) | <clip> off $"
        " | (put|bring) the (missing|other|clipped|cut) half|part back | make it whole",
    )
    phrase("flip_clip", "(flip|invert|reverse) the (<clip>|cut) | (keep|show|clip) the other half")


def _add_corrections(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("length_unit", "<unit:unit>", lambda unit: unit if unit in METRES else None)
    rule("gap", "[x|by|,|*] [and]")
    rule(
        "sizes",
        "['('|'['] <x:number> [<length_unit>] <gap> <y:number> [<length_unit>] <gap> <z:number>"
        " [')'|']'] [<units:length_unit>]",
    )
    rule(
        "sizes",
        "<n:number> [<units:length_unit>]"
        " [isotropic|isotropically|everywhere|uniform"
        " | (in|along|on) (all [three] | every|each) direction~|axes|axis|dimension~]",
        lambda n, **units: dict.fromkeys("xyz", n) | units,
    )
    rule("one_size", "<n:number> [<units:length_unit>]")
    rule("flat", "in plane | [in] (xy | x and y) | laterally")
    rule("sized_axes", "<flat>", lambda: "xy")
    rule("sized_axes", "[in|along] <axis:xyz>", lambda axis: axis)
    grammar.lexicon.update("sized_axes", {f"d{axis}": axis for axis in "xyz"})
    rule(
        "axis_size",
        "<axis:sized_axes> [<is>|are|stay~|remain~] [at] <one_size> | <one_size> <axis:sized_axes>",
        _one_spacing,
    )
    rule("more_sizes", "{[,] [and|but] <axis_size>}")
    rule("sizes", "<axis_size> <more_sizes>")
    rule("really", "[actually|really] [<is>|are] [actually|really] [<is>]")
    phrase(
        "spacing",
        "[correct|fix] [the] (<spacing> | voxels [measure] | each|every|one|a voxel [measures])"
        " [is wrong [,|:] [it] [it's]] <really> <sizes> | <sizes> <spacing>",
    )
    phrase("spacing", "<sizes> voxels", lambda **sizes: sizes if "units" in sizes else None)
    phrase("spacing", "&(dx|dy|dz) <axis_size> <more_sizes>")
    phrase(
        "spacing",
        "(<axis:xyz> <spacing>|step | <spacing> in|along <axis:xyz>) <really> <one_size>"
        " <more_sizes>",
        _one_spacing,
        cost=0.5,
    )
    phrase(
        "spacing",
        "slice thickness|spacing|distance <really> <one_size>"
        " | slices <really> <one_size> apart|thick",
        _one_spacing,
        axis="z",
    )
    phrase(
        "spacing",
        "(<flat> <spacing> | pixel size|spacing) <really> <one_size> !(<gap> <number>)",
        _one_spacing,
        axis="xy",
        cost=0.9,
    )
    rule(
        "lengths",
        "[the] (length~|distance~|coordinates|spacing|dimensions|spatial|axes|positions) [unit~]",
    )
    rule("measured", "[<is>|are] [measured|given] [in]")
    phrase("units", "(<lengths> | [the] unit~ [of length]) <measured> <length:length_unit>")
    phrase(
        "units",
        "[label|mark] [the] (<named_field>|<subject>)"
        " (unit~ <measured> | (is|are) [measured|given] in | is|are|as) <values:unit>",
    )
    phrase(
        "units",
        "[label|mark] [the] unit~ [(of|for) [the] (<named_field>|<subject>)] <measured>"
        " <values:unit>",
        cost=1.01,
    )
    phrase("units", "[the] (<named_field>|<subject>) unit~ <measured> <values:word>")
    phrase("units", "[the] unit~ (of|for) [the] (<named_field>|<subject>) <is> <values:word>")


def _one_spacing(axis: str, n: float, **rest: Any) -> dict[str, Any]:
    return dict.fromkeys(axis, n) | rest
