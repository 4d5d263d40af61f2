"""Windows, slabs, rulers, conventions and layouts, as they are said."""

from typing import Any

from ocula.analysis.windows import WindowName
from ocula.language.grammar import Grammar
from ocula.language.scene.amounts import METRES, Amount
from ocula.language.scene.phrases.numbers import several

_WINDOWS: dict[WindowName, str] = {
    "lung": "lung|lungs|pulmonary | lung parenchyma",
    "bone": "bone|bones|bony|osseous",
    "brain": "brain|cerebral | brain parenchyma",
    "soft tissue": "soft tissue|tissues",
    "mediastinum": "mediastinum|mediastinal",
    "abdomen": "abdomen|abdominal|abdo",
    "liver": "liver|hepatic",
    "stroke": "stroke",
    "subdural": "subdural|blood",
    "temporal bone": "temporal bone|bones",
    "angio": "angio|vascular|cta|angiography",
}
_PROJECTIONS = {
    "minimum": "min|minimum|minimal|darkest",
    "mean": "mean|average|avg|averaged",
    "sum": "sum|summed|total",
}


def add_phrases(grammar: Grammar) -> None:
    _add_windows(grammar)
    _add_slabs(grammar)
    _add_overlays(grammar)
    _add_rulers(grammar)
    _add_layouts(grammar)


def _add_windows(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule(
        "w_l", "window [/|and] level~ | window width (/|and) level | w [/] l | ww [/] wl|wc | wwwl"
    )
    rule("windowing", "(window~|win | <w_l>) [preset|setting~] | preset")
    for name, words in _WINDOWS.items():
        rule("preset", words, window=name)
    phrase("window", "[standard|usual|typical] [ct] <preset> [ct] (<windowing>|settings)", cost=0.9)
    phrase("window", "<windowing> [it] (for|to|on|:|=) [the] <preset>", cost=0.9)
    phrase("window", "<windowing> <preset> &<pause>", cost=0.9)
    rule("center", "[a|the] (level|center|wl|wc|l|c|lev) [<is>] <level:number> [hu]")
    rule("width", "[a|the] (window [width] | width|ww|w) [<is>] <width:number> [hu]")
    rule("width", "<width:number> [hu] wide")
    rule("center", "centered (at|on) <level:number> [hu]")
    rule("window_to", "window|windowing [it] [to|at|with|of|:]")
    phrase(
        "window",
        "[<window_to>] (<width> [,|/|;] [and] [window] <center> | <center> [,|/|;] [and] <width>)",
        _window,
    )
    phrase("window", "<w_l> [<is>|at] <width:number> [/|,|and] <level:number> [hu]", _window)
    phrase("window", "<window_to> <width:number> / <level:number> [hu]", _window)
    phrase(
        "window", "(l / w | level / window|width) [<is>] <level:number> /|, <width:number>", _window
    )
    phrase("attribute", "window (level|center) | wl|wc", name="window_level")
    phrase("attribute", "window width | ww", name="window_width")
    phrase("several", "window width [<is>] <amount:amount>", _so_wide, cost=0.9)
    phrase(
        "window_question",
        "(what|which|what's) [is|are] [the|my|this] [current] <windowing> [and level]"
        " [(am i | are we | is it|this) [on|in|at|using]]",
        cost=0.9,
    )
    for sign, verbs, more, too in (
        (1, "widen|broaden | open up", "wider|broader", "narrow|tight"),
        (-1, "narrow|tighten | narrow down", "narrower|tighter", "wide|broad"),
    ):
        words = (
            f"({verbs}) (the window [width] | window) | [<degree>] ({more}) window"
            f" | window [width] [<degree>] ({more}) | window [is] [<degree>] too ({too})"
        )
        phrase("several", f"({words}) !([<is>|from] <span>)", _widened, sign=sign, cost=0.95)
    phrase("resize", "[<degree>] narrower | narrow it", sign=-1, of="width", cost=1.02)
    phrase("resize", "widen it", sign=1, of="width", cost=1.02)


def _window(width: float, level: float) -> dict[str, Any]:
    return {"window": (width, level)}


def _so_wide(amount: Amount) -> dict[str, Any]:
    values = {"amounts": (amount,), "by": False, "to": True}
    return several(attribute={"name": "window_width"}, values=values)


def _widened(**shift: float) -> dict[str, Any]:
    return several(attribute={"name": "window_width"}, shift=shift)


def _add_slabs(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    for name, words in _PROJECTIONS.items():
        rule("reducing", words, projection=name)
    rule(
        "projected",
        "<reducing> [intensity|value|slices] ([z] (projection~|project|proj|ip) | &slab~)"
        " | z (project|projection) ['('|,|with|using|by] <reducing> [intensity|slices] [')']"
        " | project the <reducing>",
    )
    rule("projected", "minip|minips", projection="minimum")
    rule("projected", "aip|avip|avgip", projection="mean")
    rule("projected", "raysum | ray sum", projection="sum")
    phrase("projected", "<projected> [image|view|mode]", cost=0.9)
    phrase("projected", "(max|maximum) [intensity] &slab~", projection="maximum")
    rule(
        "slab",
        "[thick|thin|sliding] (slab|slabs) | thick slice | thick|thin &(<brightest>|<projected>)",
    )
    phrase("slab", "<slab>")
    phrase(
        "projected",
        "(back | go back | return) to [a|the] (single|thin|normal|plain|regular) slice~"
        " | [a] (single|thin) slice &again",
        projection="none",
        cost=1.5,
    )
    rule("thick", "<amount:amount>", lambda amount: amount if is_length(amount) else None)
    rule("thick", "<n:count> slice", lambda n: Amount(n, "voxels"))
    rule("projecting", "<slab> | <projected> | <brightest> | average|mean")
    phrase("thickness", "[to|of|at] <amount:thick> (thick | [in] thickness)", cost=1.02)
    phrase("thickness", "[with] [a|the] thickness [<is>] <amount:amount>", cost=1.1)
    phrase("thickness", "<amount:thick> &([<axis>] <projecting>)", cost=1.02)
    rule("spanned", "(of|over|across|through|using|spanning) <amount:thick>")
    rule("spanned", "(from|between) slice~ <low:count> (to|and|-|through) [slice] <high:count>")
    rule("throughout_depth", "[the] (whole|full|entire) (depth|thickness|stack) | all [the] slices")
    phrase("several", "<projected> [of|over|across|through] <throughout_depth>", _spanning)
    phrase("several", "(<projected> | <slab>) <spanned>", _spanning)
    phrase("several", "<brightest> [slab] <spanned>", _spanning, projection="maximum")
    phrase(
        "axes",
        "[from] (front to back | back to front) | anteroposterior",
        axes=("coronal",),
        cost=1.5,
    )
    phrase("projected", "averages", projection="mean", cost=6)
    phrase("slab", "thicken~ &([the|it] [<axis>] slice~|to)", cost=0.85)
    phrase("centered", "around|about | centered (on|at|around|about)", cost=6)
    phrase(
        "several",
        "<reducing> [of|over|across] <amount:thick> &(around|about|centered|at|<end>)",
        lambda projection, amount: several(
            projected={"projection": projection}, thickness={"amount": amount}
        ),
    )


def _spanning(projection: str = "", **span: Any) -> dict[str, Any]:
    how = {"projected": {"projection": projection}} if projection else {"slab": {}}
    return several(**how, thickness=span)


def is_length(amount: Amount) -> bool:
    return amount.unit in (*METRES, "voxels")


def _add_overlays(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    phrase("verb", "(fuse|fused | fusion) [it] [with|of]", does="add")
    phrase(
        "filler", "as (an|a|the) overlay | resampled [(to|onto) (it | its grid | the same grid)]"
    )
    phrase("sampling", "(<drop>|reset) the threshold~ (on|of|from) the overlay", threshold="none")
    phrase("sampling", "unthresholded | no threshold &<pause>", threshold="none", cost=1.5)
    phrase(
        "several",
        "(as | for) [the|an|a] underlay | as [the|a] (background|base) image|scan",
        _under,
    )
    phrase(
        "several",
        "(swap|replace|change|switch) the overlay (for|with|to|by) &([the] <dataset>)",
        _swapped,
    )
    phrase("verb", "resample|reslice &([the] <dataset>)", does="add", cost=0.9)
    phrase("filler", "and overlay [it] $ | suv|t &(threshold|<above>) | at &(z|t|suv <above>)")
    phrase("colormap", "[in] red [to] yellow &<pause>", colormap="autumn", cost=0.9)
    rule("blocky", "interpolation|interpolating|interpolate")
    phrase(
        "sampling",
        "(<drop>|don't | turn off | do not) [the] <blocky> | <blocky> off"
        " | uninterpolated|pixelated | nearest neighbor|neighbour [<blocky>]",
        interpolate=False,
        cost=0.9,
    )
    phrase(
        "sampling",
        "(linear | turn on) <blocky> | <blocky> [back] on | interpolate it",
        interpolate=True,
    )
    phrase("several", "[with] [a] (cutoff | cut off) [<is>|at] <low:amount>", _cut_off)
    phrase("several", "threshold the overlay (at|to|above|from) <low:amount>", _cut_off)


def _swapped() -> dict[str, Any]:
    return several(verb={"does": "add"}, swap={})


def _under() -> dict[str, Any]:
    return several(over={}, underlay={})


def _cut_off(low: Amount) -> dict[str, Any]:
    return several(cutoff={"low": low})


def _add_rulers(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("spot", "[the] [point|position] [at] <at:point> [mm]")
    rule("spot", "[the] (voxel|index|indices) <at:point>", is_index=True)
    rule("tip", "<spot>")
    rule("center_of", "the | [the] (center|centroid|middle) of [the]")
    rule("tip", "[<center_of>] <label:label>")
    rule("tip", "[<center_of>] label <number:count>")
    rule("tip", "[<center_of>] <name:material>", cost=0.01)
    rule("ends", "[from|between] <start:tip> (to|and|→ | - > | up|down|across|over to) <end:tip>")
    rule("ends", "between labels <a:count> and <b:count>", _two_labels)
    rule("caliper", "ruler|caliper~|calliper~ | (measuring|measurement|distance) (line|tool)")
    rule(
        "how_far",
        "[what is | what's] [the] (distance|length) | how far [is it | apart are] | measure",
    )
    phrase("ruler", "<caliper> [measuring|showing] [the distance] <ends>")
    phrase("ruler", "(draw|mark|annotate|show|display) [a line and] the distance <ends>")
    phrase("ruler", "[measure] <how_far> <ends>", _of_points)
    phrase("ruler", "measure <ends>")
    phrase("ruler", "(draw a|the line) <ends> [,] (and|with) (measure it | [show|give] its length)")
    phrase("rulers", "rulers|caliper~|calliper~ | the measurement~ [line~] &<pause>", cost=1.05)


def _two_labels(a: int, b: int) -> dict[str, Any]:
    return {"start": {"number": a}, "end": {"number": b}}


def _of_points(**ends: dict[str, Any]) -> dict[str, Any] | None:
    """How far two labels lie apart is a question, which draws nothing."""
    return ends if any("at" in end for end in ends.values()) else None


def _crossing(at: tuple[float, ...]) -> dict[str, Any]:
    """All the slices go through it."""
    slices = {"kind": "slice", "is_plural": True}
    return several(the={}, thing=slices, point={"at": at, "is_coordinate": True})


def _so_many(count: int, axis: str) -> dict[str, Any]:
    return several(numbered={"count": count}, axes={"axes": (axis,)}, thing={"kind": "slice"})


def _add_layouts(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    phrase("convention", "left is left", convention="neurological")
    phrase("point", "[to|at|through] mni [coordinate~] <at:point>", is_coordinate=True)
    phrase("several", "[the] crosshair~|cursor [to|at|on] [mni] <at:point>", _crossing)
    rule("hanging", "convention|orientation|view|display|layout|order")
    for name, words, side in (
        ("radiological", "radiological|radiologic|radiology|radiologist's|pacs", "right"),
        ("neurological", "neurological|neurologic|neurology|neurologist's|neuro", "left"),
    ):
        other = "left" if side == "right" else "right"
        rule("convention", f"({words}) [display] [<hanging>]", convention=name)
        on = "[is] (on|at) [the] [image|screen|picture|viewer's]"
        rule(
            "convention",
            f"[the] [patient's|patient] (left {on} {side} | right {on} {other})",
            convention=name,
        )
    phrase("convention", "[flip [it] to | in] <convention>", cost=0.95)
    rule("sheet", "lightbox|montage|mosaic|filmstrip | light box | contact sheet")
    rule("sheet_shape", "<rows:count> x|by <columns:count>")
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
    phrase("three_planes", "<three> (view|layout|display) | (three|3) (plane|planar|up)", cost=0.98)
    phrase("three_planes", "mpr|triplanar|orthoview | tri planar", cost=0.98)
    phrase("beside", "side by side | next to each other | in a row | laid out flat", cost=0.89)
    phrase("tile", "untile [them] | (exit|leave|close|<drop>) the <sheet>", each="none")
