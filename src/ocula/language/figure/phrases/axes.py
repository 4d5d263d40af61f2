"""Axes, their scales, and facets."""

from typing import Any

from ocula.language.figure.phrases.base import Phrasebook
from ocula.language.figure.phrases.categories import in_sequence


def add_phrases(book: Phrasebook) -> None:
    book.category(
        "which",
        {
            "x": "x [axis] | horizontal|bottom axis | xaxis|abscissa",
            "y": "y [axis] | vertical|left axis | yaxis|ordinate",
            "both": "[both] (x [axis] and y | y [axis] and x) [axis|axes] | [both|all] axes"
            " | each axis",
            "any": "axis",
            "color": "colorbar | color bar",
        },
    )
    book.category(
        "piece",
        {
            "title": "title|titles|label|name | [should|must] [be|is]"
            " titled|labeled|named|called | [should|must] say|says|read|reads",
            "labels": "labels",
            "ticks": "tick|ticks [labels|label|marks|text] | text|numbers",
        },
    )
    book.build(
        "axis", "<which:which> [<piece:piece>]", lambda which, piece="": (which, piece), cost=0.998
    )
    book.build(
        "axis", "<piece:piece> [on|of|for|along] <which:which>", lambda which, piece: (which, piece)
    )
    book.build(
        "axis",
        "rename|relabel|retitle|annotate|call [that|this] <which:which> [label|title]",
        lambda which: (which, "title"),
    )
    book.each(
        "axis",
        {
            ("x", "title"): "xlab|xlabel",
            ("y", "title"): "ylab|ylabel",
            ("x", ""): "xlim",
            ("y", ""): "ylim",
        },
    )
    book.each(
        "side", {"x": "along|across bottom", "y": "up|down|along [left] [hand] side | up left"}
    )
    book.each("axis", {("y", "ticks"): "row labels", ("x", "ticks"): "column labels"})
    book.say("axis", "tick|ticks [labels|label|marks|text]", ("any", "ticks"))
    book.build(
        "transform",
        "<op:logarithm> [transformed] [scale|scaled|scales] | <op:logarithm> &<which>"
        " | logarithmic|logarithmically [scale|scales|scaled]",
        lambda op="any": "log2" if op == "log2" else "log10",
    )
    book.each(
        "transform",
        {
            "linear": "linear (scale|scales | &<which>)",
            "symlog": "(symlog | pseudo log | symmetric log) [scale]",
            "sqrt": "(sqrt | square root) [scale]",
        },
    )
    book.say("log_log", "log log [scale|scales|axes|plot]")
    book.say("scale_x", "scale_x_log10", "x")
    book.say("scale_x", "scale_y_log10", "y")
    book.say(
        "limits",
        "limit|limits|limited|limiting|range|ranges|ranging|zoom|span|spans|run|runs|go|goes"
        "|extend [in|out]",
        cost=1.005,
    )
    book.build(
        "low",
        "(start|starts|starting|begin|begins|beginning) at|from <value:number>"
        " | (min|minimum | lower limit) [of|at|to|=|is] <value:number>"
        " | from <value:number> !(most|top|highest|<noun>)",
    )
    book.build(
        "high",
        "(end|ends|ending|stop|stops|cap|capped|off) at <value:number>"
        " [<unit>] | (max|maximum | upper limit) [of|at|to|=|is] <value:number> [<unit>]",
    )
    book.say("symmetric", "symmetric|symmetrical [around|about zero|0]")
    book.build("centered", "center|centered <value:which> on|at|around zero|0")
    book.say("cap", "chop|trim|crop")
    book.build(
        "panel_each",
        "one|separate plot|panel|graph|chart|subplot|facet for <one:level> [,] [and] one|another"
        " [one] for <other:level>",
        lambda one, other: in_sequence(one, False, other),
    )
    book.say("cap", "cap|capped|truncate|clip")
    book.say("start", "start|starts|begin", cost=1.005)
    book.build(
        "interval",
        "[ticks|breaks|(tick marks)] (every | [in|at] steps|intervals|increments of)"
        " <value:amount>",
        cost=0.9,
    )
    book.build(
        "breaks",
        "(ticks|breaks | tick marks) [at|of|=|:|to] <+value:number> {[,] [and] <+value:number>}",
    )
    book.rule("degrees", "degree|degrees|deg|°")
    book.build(
        "angle", "<value:number> <degrees> [angle] | angle [of|=|to] <value:number> [<degrees>]"
    )
    book.say("rotate", "rotate|rotated|rotation|tilt|tilted|angled|slant|slanted|angle")
    book.say(
        "facet",
        "facet|facets|faceted|faceting|facetted|facet_wrap|facet_grid [wrap|grid]"
        " | small multiples | wrap|wrapped &by | trellis",
    )
    book.say(
        "facet",
        "[one|separate|individual|different|own] panel|panels|subplot|subplots"
        " &(per|by | for [each|every]) | separate panels|plots|subplots"
        " | one|separate [little|small|mini] plot|chart|graph &(per | for each)"
        " | each|every panel|facet|subplot (is|shows|represents | corresponds to)"
        " [one|different] | into panels | own panel",
        cost=0.99,
    )
    scales: dict[Any, str] = {
        "free": "free|independent|separate|own|different scale|scales|axes|axis | free",
        "free_x": "free_x | free|independent|separate|own|different x [axis|axes] [scale|scales]",
        "free_y": "free_y | free|independent|separate|own|different y [axis|axes] [scale|scales]"
        " | y axis|axes|scale|scales [should|can] [be] (vary|free|differ|float) [to vary] [freely]",
        "fixed": "fixed|same|shared|common ([x|y] (scale|scales|axes|axis [scale|scales]) | x|y)",
    }
    book.each("scales", scales)
    book.say("filler", "let|give each|every panel|facet|subplot [have|get|use] &(own|different)")
