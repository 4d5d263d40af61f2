"""Views, turning and zooming."""

from typing import Any

from ocula.actions.scene import Rotate
from ocula.language.grammar import Grammar

_WAYS = {
    ("azimuth", -1): "left leftward leftwards",
    ("azimuth", 1): "right rightward rightwards horizontally sideways azimuth",
    ("elevation", 1): "up upward upwards forward forwards vertically elevation",
    ("elevation", -1): "down downward downwards backward backwards back",
}
_USUAL_TURN = 30
_USUAL_ZOOM = 1.5
Slots = dict[str, Any]


def add_phrases(grammar: Grammar) -> None:
    grammar.rule(
        "viewer",
        "[the|this|my] [whole] (camera|view|viewpoint|scene|model|everything | <subject> | <whole>"
        " | <solid>) | it",
    )
    grammar.rule("solid", "<thing>", lambda kind, **_: kind != "slice" or None)
    grammar.rule("solid", "<label> | <material> | <layer_name>", lambda: True)
    _add_views(grammar)
    _add_orientation(grammar)
    _add_turns(grammar)
    _add_zooms(grammar)


def _add_views(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("view", "view~|look~|camera|seen|angle|perspective|viewpoint|shot|aspect")
    rule(
        "sides",
        "[the|its] [patient's] <+sides:side>"
        " {[/] <+sides:side> | and [the] <+sides:side> &(<end>)} [hand]"
        " [side|axis|direction|corner|end]",
    )
    rule("sides", "[the] <axis:xyz> [axis|direction|side]", lambda axis: {"sides": (f"+{axis}",)})
    for side, words in (
        ("right", "[the] side | one side | [the] lateral | profile"),
        ("top", "[the] (top down | bird's|birds eye | aerial | plan | vertex) | up top|above"),
        ("front", "[the] frontal"),
        ("bottom", "[the] (bottom up | worm's|worms eye | feet) | down below | under"),
    ):
        rule("sides", words, sides=(side,))
    rule("straight", "straight|directly|right")
    phrase(
        "view",
        "[<view> [at it | it] [down|up]] [<straight>] from [straight|directly] <sides>"
        " !(<number>|=|half | to <number>|<side>)",
        cost=0.95,
    )
    phrase(
        "view",
        "<sides> [lateral] <view> | [the] <view> [to|at|on|:] <sides> !(<number>|half|=)"
        " | &(left|right lateral) <sides> lateral",
        cost=0.98,
    )
    phrase(
        "view",
        "top down | bird's|birds eye | (look~|view~) [straight] down [on|at|onto <viewer>]"
        " !<along>",
        sides=("top",),
    )
    phrase("view", "look~ [straight] up [at <viewer>] !<along>", sides=("bottom",))
    phrase("view", "side on [view] !<thing> | in profile", sides=("right",), cost=0.9)
    phrase("view", "<view> [it] along <along> from <sides>", lambda sides, **_: {"sides": sides})
    rule("far_side", "<side:side>", lambda side: (side,) if side not in ("left", "right") else None)
    phrase(
        "view",
        "(<turn>|turn|go|come) [<viewer>] [around|round|over] to [see|show|face] the|its"
        " <sides:far_side> [side]",
        lambda sides, **_: {"sides": sides},
        cost=0.9,
    )
    phrase(
        "view",
        "ap view | ap &(<end>|and|with) | (face|head|front) on [view]"
        " | [turn <viewer> to] face|facing (me|us | the camera|viewer)",
        sides=("front",),
    )
    phrase("view", "pa view", sides=("back",))
    phrase(
        "view",
        "[the] <axis:xyz> [axis] (pointing|facing) (at|toward~) me|us",
        lambda axis: {"sides": (f"+{axis}",)},
    )
    phrase("view", "view|camera|viewing direction [<is>] <side:side>", _against)
    phrase("rotate", "[<view>] from (<slightly> | a little) (above | higher [up])", elevation=20)
    phrase("rotate", "[<view>] from (<slightly> | a little) (below | lower [down])", elevation=-20)
    phrase(
        "rotate",
        "[<view>] [from] a higher|steeper angle|viewpoint | <view> from higher [up]",
        elevation=20,
    )
    phrase(
        "rotate",
        "[<view>] [from] a lower angle|viewpoint | <view> from lower [down]",
        elevation=-20,
    )
    phrase("rotate", "[<view>] [from] (a different | another) angle|viewpoint", azimuth=60)
    phrase(
        "view",
        "<view> [at] [it] [straight] (down|along) [the] <axis:xyz> [axis|direction]",
        lambda axis: {"sides": (f"+{axis}",)},
    )
    phrase(
        "view",
        "<view> [at] [it] [straight] (along|toward~|in) [the] <side:side> [axis|direction]",
        _against,
    )
    phrase("view", "<view> down [the] <+sides:side> [axis|direction]")
    phrase("view", "<view> [straight] down|along the <word> from [the] <sides>")
    rule("corner", "isometric|diagonal|corner|oblique|angled | three quarter~ | 3 / 4")
    phrase(
        "view",
        "<corner> <view> | isometric | iso view | (from|at) a|an [oblique] corner|angle",
        sides=(),
    )
    phrase(
        "plane_view",
        "<axis:plane> [plane] view | (look~ at | view) the <axis:plane> plane",
        cost=0.99,
    )
    phrase(
        "rotate",
        "[<view> | (flip|swing|move|go|spin|turn|rotate) [<viewer>] [around|round|over]] [from|to]"
        " [the] (other|opposite) side|direction|end | turn [<viewer>] (around|round) !<number>",
        azimuth=180,
        cost=0.99,
    )


def _add_orientation(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("way_up", "<axis:side> [axis|direction]", lambda axis: axis if axis[0] in "+-" else None)
    rule("way_up", "<axis:xyz> [axis|direction]", lambda axis: f"+{axis}")
    rule("up", "up|upward|upwards|vertical|vertically | (at|on|toward~) [the] top &(<end>|and)")
    rule("points", "[is|as|should|must|to | needs to] [be] [point~|go~|face~|run~] [the]")
    rule("so", "[(flip|turn|orient|rotate|reorient|stand) [<viewer>] [over] (so [that] | with)]")
    phrase(
        "up",
        "<so> [the] <axis:way_up> <points> [view|camera] <up> [axis|direction|vector]"
        " !(to|<number>|<thing>)",
    )
    phrase(
        "up",
        "[the] [view|camera] (up|vertical) [axis|direction|vector] [<is>] [along] [the]"
        " <axis:way_up> !<number>",
    )
    phrase(
        "up",
        "<so> [the] <axis:way_up> <points> down|downward|downwards",
        lambda axis: {"axis": _opposite(axis)},
    )
    rule(
        "righted",
        "(flip|fix|turn|stand|put) [it] [over|upright | [the] (right|other) (way|side) up]",
    )
    phrase(
        "up",
        "[flip|turn] [<viewer>] [is|looks] upside down [[,|.|-] [please] <righted>]"
        " | flip [<viewer>] (over|vertically) | turn <viewer> over",
    )
    phrase("up", "[the] (right|other) (way|side) up | flip <viewer> &(<end>|and)")
    phrase(
        "projection",
        "[camera] (orthographic|parallel) [projection|view|camera|mode] !(to|<thing>)"
        " | ortho projection|camera|mode | (to|use|go) ortho &(<end>|and)",
        projection="parallel",
    )
    phrase(
        "projection",
        "(<drop>|flatten) [the] perspective [distortion|projection] | perspective off",
        projection="parallel",
    )
    phrase("projection", "perspective [projection|view|camera|mode]", projection="perspective")
    phrase(
        "projection",
        "<drop> [the] orthographic|parallel projection | orthographic|parallel projection off",
        projection="perspective",
    )
    rule(
        "aim",
        "((look~|point~|aim~|focus~) at|on|toward~ | (focal point | target) [<is>]) <target:point>",
    )
    rule("aim", "[view] up [vector] [<is>] <up:point>")
    rule("aim", "(camera [position] | view from | eye) [<is>] <position:point>")
    phrase("camera", "[camera] <aim> {[,|and|with] <aim>}")
    rule("first", "default|original|initial|starting|home|standard")
    phrase(
        "reset_camera",
        "(reset|undo|restore) [the] camera|view|viewpoint|rotation|orientation"
        " | [the] <first> view|camera|angle|viewpoint | recenter [<viewer>] | camera|view reset",
    )


def _opposite(side: str) -> str:
    return {"+": "-", "-": "+"}[side[0]] + side[1]


def _against(side: str) -> Slots | None:
    return {"sides": (_opposite(side),)} if side[0] in "+-" else None


def _agreed(details: tuple[Slots, ...]) -> Slots | None:
    """What was said in any order, unless two parts of it differ: they are then two requests."""
    merged: Slots = {}
    for detail in details:
        if any(merged.setdefault(name, value) != value for name, value in detail.items()):
            return None
    return merged


def _add_turns(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    ways = {word: way for way, words in _WAYS.items() for word in words.split()}
    grammar.lexicon.update("way_round", ways)
    rule(
        "angle",
        "[by|of|=|:] [another|about|around | a further] <angle:number> [more]"
        " [°|degrees|degree|deg|degs] !(%|frames|x|fps|steps) [more]",
    )
    rule("angle", "[by] [a] <share:fraction> [of] [a] turn", lambda share: {"angle": 360 * share})
    rule(
        "turning", "<angle> | <degree> | more | around|round !<along> [it] | further | again | some"
    )
    rule("turning", "[to|toward|towards|in] [the|its] <way:way_round>")
    for name in ("azimuth", "elevation", "roll"):
        phrase(
            "rotate",
            f"{name} [angle] <is> <{name}:number> [°|degrees|deg]"
            f" | <{name}:number> °|degrees|deg (in|of) {name}",
        )
    rule("turning", "toward|towards me|us | toward|towards the viewer|camera", way=("elevation", 1))
    rule("turning", "away [from me|us]", way=("elevation", -1))
    rule("turning", "halfway | half way", angle=180)
    rule("turning", "clockwise|cw", sign=-1, is_by_the_clock=True)
    rule(
        "turning",
        "anticlockwise|counterclockwise|ccw | anti|counter clockwise",
        sign=1,
        is_by_the_clock=True,
    )
    rule("turning", "(about|around|on|along) [the|its] (<about:xyz> | vertical) [axis]")
    turn = "|".join(f"{word}~" for word in Rotate.words if word != "turn")
    rule("turn", f"{turn}|yaw|rotation|azimuth|twist|swivel|pivot", usual="azimuth")
    rule(
        "turn",
        "turn [<viewer>] &(<angle>|<slightly> | [to the] left|right"
        " | clockwise|anticlockwise|counterclockwise)",
        usual="azimuth",
    )
    rule(
        "turn", "(move|pan) the camera &([<degree>|<angle>] [to the] <way_round>)", usual="azimuth"
    )
    rule(
        "turn",
        "tilt|tilting|elevate|tip | pitch !(is|was|of|=) | elevation &<angle>"
        " | raise the camera|viewpoint",
        usual="elevation",
    )
    rule("turn", "lower the camera|viewpoint", usual="elevation", sign=-1)
    rule("turn", "roll~", usual="roll")
    rule("turn", "give it &(a <fraction> turn | a <part> turn)", usual="azimuth")
    phrase(
        "rotate",
        "[camera] <turn> !<thing> [<viewer>] {<+details:turning>} !([the] slice~|plane)",
        _rotation,
        cost=0.95,
    )
    phrase(
        "rotate",
        "<angle:number> (°|degrees|deg [to the] | to the) <way:way_round> {<+details:turning>}",
        _rotation,
        usual="azimuth",
    )
    phrase(
        "rotate",
        "<angle:number> °|degrees|deg &(clockwise|anticlockwise|counterclockwise|more)"
        " {<+details:turning>}",
        _rotation,
        usual="azimuth",
    )
    phrase(
        "rotate", "<way:way_round> [by] <angle:number> °|degrees|deg", _rotation, usual="azimuth"
    )
    phrase(
        "rotate",
        "<azimuth:number> [°|degrees|deg] (about|around) [the] <about:xyz> [axis] !<thing>",
        cost=1.2,
    )
    phrase("rotate", "turn <viewer> (around|round) [by] <azimuth:number> [°|degrees]", cost=0.9)


def _rotation(usual: str, details: tuple[Slots, ...] = (), **given: Any) -> Slots | None:
    said = _agreed(details)
    if said is None:
        return None
    said = given | said
    name, toward = said.get("way", (usual, 1))
    angle = said.get("angle", _USUAL_TURN * said.get("degree", 1)) * said.get("sign", 1) * toward
    if "about" in said:
        return {"azimuth": angle, "about": said["about"]}
    if usual == "roll":
        return {"roll": -angle if said.get("is_by_the_clock") else angle}
    is_vague = not said.keys() & {"angle", "way", "degree"}
    is_by_the_clock = name == "azimuth" and said.get("is_by_the_clock", False)
    return {
        name: angle,
        "is_vague": is_vague and name == "azimuth",
        "is_by_the_clock": is_by_the_clock,
    }


def _add_zooms(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("zooming", "in|closer", sign=1)
    rule("zooming", "[back] out | back", sign=-1)
    rule(
        "zooming",
        "<degree> | more|further|again|right | [as] close|tight|tighter|big|large|far | [on] it"
        " | the view|camera|picture|image|scene",
    )
    rule("zooming", "[by|to] <factor> | [by|=|:|of] <factor:number> !(%|x)")
    rule("zooming", "[by] <share:percent>")
    rule("zooming", "(to|level|factor) [<is>] (<total:number> [x] | <total:percent>)", cost=-0.01)
    rule(
        "zooming",
        "(on|to|into|onto) [the] (<label_list> | <numbered> <+numbers:label_numbers>"
        " | !(label <count>) <thing> | <subject> | <whole> | <middle> [of it]"
        " | <ids:layer_name>)",
    )
    phrase(
        "zoom",
        "(zoom~|magnify|magnification|enlarge|dolly"
        " | (increase|raise|up|more) [the] zoom|magnification) {<+details:zooming>}",
        _zoom,
    )
    phrase(
        "zoom",
        "((decrease|reduce|lower|less) [the] zoom|magnification | unzoom) {<+details:zooming>}",
        _zoom,
        sign=-1,
    )
    phrase("zoom", "<factor> [the] zoom|magnification | <factor> (as close | closer)", _zoom)
    phrase("zoom", "<factor> (as far | further|farther) [away|out]", _zoom, sign=-1)
    rule("approach", "[move|get|come|go|bring|push] [the camera | it] [in|up]")
    phrase(
        "zoom",
        "<approach> [<degree>] (closer|nearer|tighter) [in|up|look|view] [<degree>] | close up"
        " | closeup | too far [away|out] | too zoomed out",
        _zoom,
        cost=0.95,
    )
    phrase("zoom", "(move|push|go|come) [the camera] in [<degree>] &(<end>|and)", _zoom)
    phrase(
        "zoom",
        "(pull|back|step|move) [the camera] (out|away|off) [<degree>] !(the|everything|all|a|an)"
        " | (pull | move the camera | stand) [the camera] back [<degree>] !<number>"
        " | step|back back|up <degree>",
        _zoom,
        sign=-1,
    )
    phrase(
        "zoom",
        "[move] [the camera] [<degree>] (further|farther) (away|out|back) | too close"
        " | too [far] zoomed in | wider view|shot",
        _zoom,
        sign=-1,
    )
    phrase(
        "zoom",
        "(focus|center|frame) [<viewer>] [in] [on] [the] (<label_list>"
        " | <thing>) !(with|in [a|its|the] <annotation>)"
        " | (close up | closeup) of|on [the] <label_list>",
        _zoom,
        factor=1,
    )
    phrase(
        "zoom",
        "(reset|undo|cancel|remove) [the] zoom | zoom [out] to fit [everything|all]"
        " | fill~ the frame|view|window|picture|screen | reframe",
        layers=(),
    )
    phrase(
        "zoom",
        "fit [<viewer>|all] [(to|in|into|on) [the] view|window|screen|frame]"
        " &(<end>|and|please|again)",
        layers=(),
    )


def _zoom(details: tuple[Slots, ...] = (), **given: Any) -> Slots | None:
    said = _agreed(details)
    if said is None:
        return None
    said = given | said
    sign, degree, share = said.pop("sign", 1), said.pop("degree", 1), said.pop("share", None)
    is_framing = said.keys() & {"labels", "kind", "ids"}
    factor = said.get("factor", 1 if is_framing else _USUAL_ZOOM**degree)
    if share is not None:
        factor = share if share > 1 else 1 + share if sign > 0 else 1 / max(1 - share, 0.01)
    return said | {"factor": 1 / factor if sign < 0 and factor > 1 else factor}
