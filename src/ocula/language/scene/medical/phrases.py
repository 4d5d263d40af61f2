"""Windows, slabs and overlays, as they are said."""

from typing import Any

from ocula.analysis.windows import WindowName
from ocula.language.grammar import Grammar
from ocula.language.scene.amounts import METRES, Amount
from ocula.language.scene.medical import layout_phrases, ruler_phrases
from ocula.language.scene.phrases.numbers import several

_WINDOWS: dict[WindowName, str] = {
    "lung": "lung|lungs|pulmonary|parenchymal | lung parenchyma",
    "bone": "bone|bones|bony|osseous",
    "brain": "brain|cerebral|head | brain parenchyma",
    "soft tissue": "soft tissue|tissues",
    "mediastinum": "mediastinum|mediastinal",
    "abdomen": "abdomen|abdominal|abdo",
    "liver": "liver|hepatic",
    "stroke": "stroke",
    "subdural": "subdural|blood|hemorrhage|haemorrhage",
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
    ruler_phrases.add_phrases(grammar)
    layout_phrases.add_phrases(grammar)


def _add_windows(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule(
        "w_l", "window [/|and] level~ | window width (/|and) level | w [/] l | ww [/] wl|wc | wwwl"
    )
    rule("windowing", "(window~|win | <w_l>) [preset|setting~] | preset")
    for name, words in _WINDOWS.items():
        rule("preset", words, window=name)
    phrase(
        "window",
        "[standard|usual|typical] [ct] <preset> [ct|viewing|display] (<windowing>|setting~)",
        cost=0.9,
    )
    phrase("window", "<windowing> [it] [set] (for|to|on|:|=|of) [the] <preset>", cost=0.9)
    phrase("window", "<windowing> <preset> &<pause>", cost=0.9)
    _add_numbered_windows(grammar)
    phrase("attribute", "window (level|center) | wl|wc", name="window_level")
    phrase("attribute", "window width | ww", name="window_width")
    phrase("several", "window width [<is>] <amount:amount>", so_wide, cost=0.9)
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
    phrase("material", "bony|osseous anatomy|structures", name="bone", cost=0.9)
    phrase("material", "cranial vault", name="skull", cost=0.9)
    phrase("filler", "^ (query|suspected | rule out | r / o) <word> [<word>] &(.|,|:|;)", cost=2)
    phrase("subject", "ct number~ | ncct|cect|nect | hounsfield value~|number~")
    phrase(
        "filler", "[,] (keeping|with the [same|current] | same) window~ [settings] &<end>", cost=1.5
    )
    phrase("all", "all three|3 [of them] &<pause>", is_these=True)
    phrase("resize", "[<degree>] narrower | narrow it !(to <span>)", sign=-1, of="width", cost=1.02)
    phrase("resize", "widen it !(to <span>)", sign=1, of="width", cost=1.02)


def _add_numbered_windows(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("hu", "hu | hounsfield [units]")
    rule("center", "[a|the] [window] (level|center|wl|wc|l|c|lev) [<is>] <level:number> [<hu>]")
    rule("center", "(centered | center [the] window|it) (at|on|around) <level:number> [<hu>]")
    rule("center", "<level:number> [<hu>] level|center")
    rule("width", "[a|the] (window [width] | width|ww|w) [<is>] <width:number> [<hu>]")
    rule("width", "[a] <width:number> [<hu>] (wide [window] | width|window)")
    rule("window_to", "window|windowing [it] [to|at|with|of|:]")
    rule("beside_it", "[,|/|;|-] [and|with|at]")
    phrase(
        "window",
        "[<window_to>] (<width> <beside_it> <center> | <center> <beside_it> <width>)",
        _window,
    )
    rule("l_w", "l / w | c / w | wl|wc [/] ww | level|center /|and window|width")
    rule("width_first", "<width:number> [/|,|and] <level:number> [<hu>]")
    rule("level_first", "<level:number> [/|,|and] <width:number> [<hu>]")
    phrase("window", "(<w_l> | width /|and level|center) [<is>] <width_first>", _window)
    phrase("window", "<window_to> [values|settings] <width_first> !(to|-)", _no_range, cost=0.99)
    phrase("window", "wl [<is>] <a:number> / <b:number> [<hu>]", _either_way)
    phrase("window", "<l_w> [<is>] <level_first> | [<window_to>] <level_first> <l_w>", _window)
    phrase("window", "[<window_to>] <width_first> (<w_l> | width / level)", _window, cost=1.01)
    phrase(
        "window",
        "[narrow~|wide~|narrower|wider|tight|tighter] [<preset>] <window_to>"
        " ['('] <width:number> / <level:number> [<hu>] [')']",
        _unlabelled,
    )


def _no_range(width: float, level: float) -> dict[str, Any] | None:
    """Two numbers that fall are not the ends of a window."""
    return _window(width, level) if width > max(level, 0) else None


def _either_way(a: float, b: float) -> dict[str, Any]:
    """WL is both "window, level" and "window level", so the larger number is the width."""
    return _window(max(a, b), min(a, b))


def _unlabelled(width: float, level: float, **_: str) -> dict[str, Any]:
    """No width is negative, so "-600/1500" has its level first."""
    return _window(width, level) if width > 0 else _window(level, width)


def _window(width: float, level: float) -> dict[str, Any]:
    return {"window": (width, level)}


def so_wide(amount: Amount) -> dict[str, Any]:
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
        "<reducing> [intensity|value|slices] ([z] (projection~|project~|proj|ip) | &slab~)"
        " | z (project|projection) ['('|,|with|using|by] <reducing> [intensity|slices] [')']"
        " | project the <reducing> | <reducing> [up] [all] [the] [z] slices|planes !<number>",
    )
    rule("projected", "sum of [all] [the] [z] slices|planes !<number>", projection="sum")
    rule("brightest", "max|maximum|maximally [intensity] [z] projected|projecting | sts mip")
    rule("brightest", "z projection|project > max|maximum [intensity]")
    rule("projected", "z projection|project >|: <reducing> [intensity|slices]")
    phrase(
        "several",
        "project [the] max|maximum|brightest [intensity|value~] along|in|over|through <along>",
        lambda axis, **_: several(
            thing={"kind": "volume", "blend": "maximum"}, axes={"axes": (axis,)}
        ),
        cost=0.9,
    )
    phrase(
        "several",
        "project the <reducing> [intensity|value~] along|in|over|through <along>",
        lambda axis, projection, **_: several(
            projected={"projection": projection}, axes={"axes": (axis,)}
        ),
        cost=0.9,
    )
    phrase("turntable", "rotating|spinning &<brightest>")
    phrase("filler", "[3 d] render|rendering|view of &([the] <whole>|<material> surface)")
    rule("onward", "cranial|cephalad|rostral", sign=1)
    rule("onward", "caudal|caudad", sign=-1)
    phrase("flatten", "projection|projected|project|flatten~|collapse~", cost=6)
    rule("any_projection", "<brightest>|<projected>|projection|slab")
    phrase("axes", "(ap|pa|posteroanterior) &<any_projection>", axes=("coronal",), is_plane=True)
    phrase("axes", "lateral &<any_projection>", axes=("sagittal",), is_plane=True)
    phrase("verb", "convert [it|this] to|into &([a|an] [<amount>] <any_projection>)", does="change")
    rule("projected", "minip|minips", projection="minimum")
    rule("projected", "aip|avip|avgip", projection="mean")
    rule("projected", "raysum | ray sum", projection="sum")
    phrase("projected", "<projected> [image|view|mode]", cost=0.9)
    phrase("projected", "(max|maximum) [intensity] &slab~", projection="maximum")
    rule(
        "slab",
        "[sliding] [thick|thin] (slab|slabs) | thick (slice|section|mpr|reformat)"
        " | thick|thin &(<brightest>|<projected>)",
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
    rule(
        "projecting",
        "<slab> | <projected> | <brightest> | average|mean | min|minimum|max|maximum &<end>",
    )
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
    phrase("slab", "thicken~ &([the|it|this] [<axis>] slice~|to|into)", cost=0.85)
    phrase("slab", "thicken it|this [up] to|into", cost=0.85)
    phrase("centered", "around|about | centered (on|at|around|about)", cost=6)
    phrase(
        "several",
        "<reducing> [of|over|across] [the] [neighboring|neighbouring|adjacent|surrounding]"
        " <amount:thick> &(around|about|centered|at|<end>)",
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
    phrase("filler", "resampled [(to|onto) (it | its grid | the same grid)]")
    phrase("filler", "coregistered | co registered | registered|aligned &<dataset>", cost=0.8)
    phrase("over", "as (an|a|the) [color] overlay", cost=0.9)
    phrase("verb", "color wash | colorwash | co display | layer &<dataset>", does="add", cost=0.9)
    phrase("several", "underlay &([the] <dataset>)", _under)
    phrase("filler", "(50 /|: 50 | fifty fifty) &(blend|fusion|overlay)", cost=0.9)
    phrase("also", "as (a second|new | an extra | another) layer", cost=0.9)
    phrase("several", "as a [semi] <clear> layer", _faintly, cost=0.9)
    phrase("over", "through it &(at|<end>)", cost=0.9)
    phrase("over", "(over|above|on|onto | on top of) this one", cost=0.9)
    phrase("thing", "the fusion &<pause>", kind="layer")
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


def _faintly() -> dict[str, Any]:
    return several(also={}, opacity={"opacity": 0.5})


def _swapped() -> dict[str, Any]:
    return several(verb={"does": "add"}, swap={})


def _under() -> dict[str, Any]:
    return several(over={}, underlay={})


def _cut_off(low: Amount) -> dict[str, Any]:
    return several(cutoff={"low": low})
