"""Views, turning, zooming and animations."""

from typing import Any

from ocula.actions.scene import Rotate, Turntable
from ocula.language.grammar import Grammar

_WAYS = {
    "left": ("azimuth", -1), "right": ("azimuth", 1), "leftwards": ("azimuth", -1),
    "rightwards": ("azimuth", 1), "horizontally": ("azimuth", 1), "azimuth": ("azimuth", 1),
    "up": ("elevation", 1), "upward": ("elevation", 1), "upwards": ("elevation", 1),
    "down": ("elevation", -1), "downward": ("elevation", -1), "downwards": ("elevation", -1),
    "forward": ("elevation", 1), "backward": ("elevation", -1), "back": ("elevation", -1),
    "vertically": ("elevation", 1), "elevation": ("elevation", 1),
}  # fmt: skip
_USUAL_TURN = 30
_USUAL_ZOOM = 1.5


def add_phrases(grammar: Grammar) -> None:
    grammar.rule(
        "viewer",
        "[the|this|my] [whole] (camera|view|scene|model|everything | <subject> | <whole>"
        " | <solid>) | it",
    )
    grammar.rule("solid", "<thing>", lambda kind, **_: kind != "slice" or None)
    grammar.rule("solid", "<label> | <material> | <layer_name>", lambda: True)
    _add_views(grammar)
    _add_turns(grammar)
    _add_zooms(grammar)
    _add_animations(grammar)


def _add_views(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("view", "view~|look~|camera|seen|angle|perspective|viewpoint|shot")
    rule(
        "sides",
        "[the] [patient's] <+sides:side> {[/] <+sides:side> | and [the] <+sides:side> &($|,|.)}"
        " [hand] [side|axis|direction|corner]",
    )
    rule("sides", "[the] side | [the] lateral | profile", sides=("right",))
    rule("sides", "[the] <axis:xyz> [axis|direction|side]", lambda axis: {"sides": (f"+{axis}",)})
    rule("sides", "[the] (top down | bird's|birds eye | aerial | plan)", sides=("top",))
    rule("sides", "[the] frontal", sides=("front",))
    rule("sides", "[the] bottom up", sides=("bottom",))
    rule("straight", "straight|directly")
    phrase(
        "view",
        "[<view> [at it | it] [down|up]] [<straight>] from [<straight>] <sides>"
        " !(<number>|=|half|to)",
        cost=0.95,
    )
    phrase(
        "view",
        "<sides> [lateral] <view> | [the] <view> [to|at|on|:] <sides> !(<number>|half|=)",
        cost=0.98,
    )
    phrase(
        "view",
        "top down | (look~|view~) [straight] down [on it] !<along> | side on",
        sides=("top",),
    )
    phrase("view", "side on | in profile", sides=("right",), cost=0.9)
    phrase("view", "<view> [it] along <along> from <sides>", lambda sides, **_: {"sides": sides})
    rule("far_side", "<side:side>", lambda side: (side,) if side not in ("left", "right") else None)
    phrase(
        "view",
        "(<turn>|turn|go|come) [<viewer>] [around|round] to [see|show|face] the|its"
        " <sides:far_side> [side]",
        lambda sides, **_: {"sides": sides},
        cost=0.9,
    )
    phrase("view", "ap [view] &($|,|.|and|with)", sides=("front",))
    phrase("view", "pa view", sides=("back",))
    phrase("view", "view|camera|viewing direction [<is>] <side:side>", _against)
    phrase("rotate", "[<view>] from (<slightly> | a little) (above | higher [up])", elevation=20)
    phrase("rotate", "[<view>] from (<slightly> | a little) (below | lower [down])", elevation=-20)
    phrase("view", "face|head|front on", sides=("front",))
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
    rule("corner", "isometric|diagonal|corner|oblique|angled | three quarter~ | 3 / 4")
    phrase("view", "<corner> <view> | isometric | iso view | (from|at) a|an corner|angle", sides=())
    phrase(
        "plane_view",
        "<axis:plane> [plane] view | (look~ at | view) the <axis:plane> plane",
        cost=0.99,
    )
    phrase(
        "rotate",
        "[<view>] [from] the (other|opposite) side | turn [<viewer>] (around|round) !<number>",
        azimuth=180,
        cost=0.99,
    )

    rule("way_up", "<axis:side> [axis]", lambda axis: axis if axis[0] in "+-" else None)
    rule("way_up", "<axis:xyz> [axis]", lambda axis: f"+{axis}")
    rule("up", "up|upward|upwards|vertical")
    rule("points", "[is|as|should|must|to | needs to] [be] [point~|go~|face~] [the]")
    phrase("up", "[the] <axis:way_up> <points> <up> [axis|direction|vector] !(to|<number>)")
    phrase(
        "up",
        "[the] [view|camera] (up|vertical) [axis|direction|vector] [<is>] [along] [the]"
        " <axis:way_up> !<number>",
    )
    phrase(
        "up",
        "[the] <axis:way_up> <points> down|downward|downwards",
        lambda axis: {"axis": _opposite(axis)},
    )
    phrase(
        "up",
        "[flip|turn] [<viewer>] [is|looks] upside down [[,] (flip|fix|turn) [it] [over]]"
        " | flip [<viewer>] (over|vertically)",
    )
    phrase("up", "[the] (right|other) (way|side) up | flip <viewer> &($|,|.|and)")
    phrase(
        "projection",
        "(orthographic|parallel) [projection|view|camera|mode] !to | ortho projection|camera|mode",
        projection="parallel",
    )
    phrase("projection", "<drop> [the] perspective | perspective off", projection="parallel")
    phrase("projection", "perspective [projection|view|camera|mode]", projection="perspective")
    rule(
        "aim",
        "((look~|point~|aim~|focus~) at|on|toward~ | (focal point | target) [<is>]) <target:point>",
    )
    rule("aim", "[view] up [vector] [<is>] <up:point>")
    rule("aim", "(camera [position] | view from | eye) [<is>] <position:point>")
    phrase("camera", "[camera] <aim> {[,|and|with] <aim>}")
    rule("first", "default|original|initial|starting|home")
    phrase(
        "reset_camera",
        "(reset|undo|restore) [the] camera|view|viewpoint|rotation|orientation"
        " | [the] <first> view|camera|angle | recenter [<viewer>]",
    )


def _opposite(side: str) -> str:
    return {"+": "-", "-": "+"}[side[0]] + side[1]


def _against(side: str) -> dict[str, Any] | None:
    return {"sides": (_opposite(side),)} if side[0] in "+-" else None


def _add_turns(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    grammar.lexicon.update("way_round", _WAYS)
    rule(
        "angle",
        "[by] [another] <angle:number> [more] [°|degrees|degree|deg] !(%|frames|x|fps) [more]",
    )
    rule(
        "angle",
        "[by] <share:fraction> [a] turn | a <share:fraction> turn",
        lambda share: {"angle": 360 * share},
    )
    rule("turning", "<angle> | <degree> | more | around|round !<along> | further")
    rule("turning", "[to|toward|towards|in] [the] <way:way_round>")
    rule("turning", "toward|towards me|us | toward|towards the viewer|camera", way=("elevation", 1))
    rule("turning", "away [from me|us]", way=("elevation", -1))
    rule("turning", "halfway | half way", angle=180)
    rule("turning", "clockwise|cw", sign=-1)
    rule("turning", "anticlockwise|counterclockwise|ccw | anti|counter clockwise", sign=1)
    rule("turning", "(about|around|on|along) [the|its] (<about:xyz> | vertical) [axis]")
    turn = "|".join(f"{word}~" for word in Rotate.words if word != "turn")
    rule("turn", f"{turn}|yaw|rotation|azimuth", usual="azimuth")
    rule(
        "turn",
        "turn [<viewer>] &(<angle>|<slightly> | [to the] left|right | clockwise)",
        usual="azimuth",
    )
    rule("turn", "(move|pan) the camera &([<degree>] [to the] <way_round>)", usual="azimuth")
    rule(
        "turn", "tilt~|pitch|elevate|tip | elevation &<angle> | raise the camera", usual="elevation"
    )
    rule("turn", "lower the camera", usual="elevation", sign=-1)
    rule("turn", "roll~", usual="roll")
    phrase(
        "rotate",
        "<turn> !<thing> [<viewer>] {<turning>} !([the] slice~|plane)",
        _rotation,
        cost=0.95,
    )
    phrase(
        "turntable",
        "<turn> [<viewer>] [through|by] [a] [full]"
        " (360 [°|degrees] | all the way around|round | full circle|turn)",
        cost=0.9,
    )
    phrase(
        "rotate",
        "<angle:number> (°|degrees [to the] | to the) <way:way_round> {<turning>}",
        _rotation,
        usual="azimuth",
    )
    phrase("rotate", "<way:way_round> [by] <angle:number> °|degrees", _rotation, usual="azimuth")


def _rotation(
    usual: str,
    angle: float | None = None,
    way: tuple[str, int] | None = None,
    sign: int = 1,
    degree: float = 1,
    about: str | None = None,
) -> dict[str, Any]:
    name, toward = way or (usual, 1)
    angle = _USUAL_TURN * degree if angle is None else angle
    if about:
        return {"azimuth": angle * sign * toward, "about": about}
    if usual == "roll":
        return {"roll": -angle * sign if way is None and sign < 0 else angle * toward}
    return {name: angle * sign * toward}


def _add_zooms(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("zooming", "in|closer", sign=1)
    rule("zooming", "[back] out", sign=-1)
    rule(
        "zooming",
        "<degree> | more|further | [as] close|tight|tighter|big|large|far | [on] it"
        " | the view|camera|picture|image|scene | [by] <factor> | [by|=|of] <factor:number> !(%|x)",
    )
    rule("zooming", "[by] <share:percent>")
    rule("zooming", "(to|level|factor) [<is>] (<total:number> [x] | <total:percent>)")
    rule(
        "zooming",
        "(on|to|into|onto) [the] (<label_list> | <thing> | <subject> | <whole> | <middle> [of it]"
        " | <ids:layer_name>)",
    )
    phrase("zoom", "(zoom~|magnify|enlarge) {<zooming>}", _zoom)
    phrase("zoom", "<factor> zoom|magnification", _zoom)
    phrase(
        "zoom",
        "[move|get|come|go] [the camera] [in] [<degree>] closer | close up | closeup"
        " | too far [away|out] | too zoomed out",
        _zoom,
        cost=0.95,
    )
    phrase(
        "zoom",
        "(pull|back|step) [the camera] (out|away|off|back) [<degree>] !<number> | too close"
        " | too [far] zoomed in",
        _zoom,
        sign=-1,
    )
    phrase(
        "zoom", "[move] [the camera] [<degree>] (further|farther) (away|out|back)", _zoom, sign=-1
    )
    phrase(
        "zoom",
        "(focus|center|frame) [<viewer>] [on] [the] (<label_list> | <thing>)",
        _zoom,
        factor=1,
    )
    phrase("rotate", "turn <viewer> (around|round) [by] <azimuth:number> [°|degrees]", cost=0.9)
    phrase(
        "zoom",
        "(reset|undo|cancel|remove) [the] zoom | zoom [out] to fit [everything|all]"
        " | fill the frame|view|window|picture | reframe"
        " | fit [<viewer>|all] [(to|in) [the] view|window|screen|frame]",
        layers=(),
    )


def _zoom(
    sign: int = 1,
    degree: float = 1,
    factor: float | None = None,
    share: float | None = None,
    **rest: Any,
) -> dict[str, Any]:
    if share is not None:
        factor = share if share > 1 else 1 + share if sign > 0 else 1 / max(1 - share, 0.01)
    if factor is None:
        is_framing = {"labels", "kind", "ids"} & rest.keys()
        factor = 1 if is_framing else _USUAL_ZOOM**degree
    return rest | {"factor": 1 / factor if sign < 0 and factor > 1 else factor}


def _add_animations(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    grammar.lexicon.update("turntable", dict.fromkeys(Turntable.words, True))
    rule("movie", "animation|movie|video|gif|film|cine|flythrough | animated gif")
    rule("circling", "rotating|spinning|orbiting|orbit|rotation|spin|revolving|turning")
    rule("full_turn", "[full] 360 [°|degree|degrees] | full")
    phrase(
        "turntable",
        "[<full_turn>] (<turntable> [<movie>] | <circling> <movie>) | <full_turn> <movie>"
        " | 360 [°|degree|degrees] <circling>|view"
        " | (record|film) a|an|the [<full_turn>] <circling>",
    )
    phrase(
        "turntable",
        "(<movie>|animate) [of] [it | the <subject> | a] [<full_turn>] <circling> [around]"
        " [<full_turn>]",
    )
    phrase(
        "turntable",
        "<movie> [that|which] (go~ | fly~ | circle~ | orbit~ | rotate~ | spin~) [all the way]"
        " [around|round] [it]",
    )
    phrase(
        "turntable",
        "make|have|let it spin|rotate|revolve &($|,|.|as|in) | (spin|rotate) [it] continuously"
        " | animate [the] camera",
    )
    phrase(
        "turntable",
        "<turn> [<viewer>] [around|round] [,]"
        " ((in|as|for) | and (save|export|make|record) [it] [as]) a|an|the <movie>",
    )
    rule(
        "in_time",
        "(over|through|across|in|of) [all] [the] [<count>]"
        " (time [steps|series] | timesteps|steps|months|frames|years|simulation|run|series)",
    )
    phrase(
        "animate",
        "(animate~ | play | <movie>) [it] [<in_time>] | time lapse|<movie> | timelapse",
        cost=1.01,
    )
    phrase(
        "animate",
        "(animate|play) [all] [of] [the] [whole|full|entire] [<count>]"
        " (time [steps|series] | timesteps|steps|months|frames|years|year|simulation|run|series"
        "|sequence) | (loop|cycle) <in_time>",
    )
    phrase("throughout", "<in_time> | evolving|evolution|evolve")
    phrase("frames", "[with|in] <frames:count> frames|frame !per")
    phrase("frames", "[at] <fps:number> (fps | frames per second)")
