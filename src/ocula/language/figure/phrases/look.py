"""Colours, sizes, axes, titles and themes."""

from typing import Any

from ocula.language.figure.phrases.base import Phrasebook
from ocula.language.figure.phrases.categories import Levels
from ocula.state.colors import mix

_PALETTES = """viridis magma plasma inferno cividis turbo spectral coolwarm set1 set2 set3 dark2
    pastel1 pastel2 rdbu rdylbu rdylgn ylorrd ylgnbu brbg piyg prgn puor blues reds greens purples
    oranges npg jco lancet nejm aaas tab10 pastel grayscale monochrome rainbow jet diverging"""
_THEMES = {"minimalist": "minimal", "black and white": "bw", "gray": "gray", "default": "classic"}
_FONTS = "Arial, Helvetica, Times New Roman, Times, Courier New, Courier, Calibri, Georgia, Verdana"


def add_phrases(book: Phrasebook) -> None:
    _add_colors(book)
    _add_styles(book)
    _add_axes(book)
    _add_theme(book)


def _add_colors(book: Phrasebook) -> None:
    rule = book.rule
    rule("tint", "<value:color> [color|colored]", lambda value: value)
    rule("tint", "lighter|paler <hue:hue>", lambda hue: mix(hue, "#ffffff", 0.6))
    rule("tint", "darker <hue:hue>", lambda hue: mix(hue, "#000000", 0.4))
    rule(
        "tint",
        "gray|grey <n:count>",
        lambda n: "#" + f"{round(n * 2.55):02x}" * 3 if n <= 100 else None,
    )
    book.lexicon.update("hue", {f"gray{n}": "#" + f"{round(n * 2.55):02x}" * 3 for n in range(101)})
    rule("tint", "<text:quoted>", lambda text: text.lower() if _is_hex(text) else None)
    book.build("color", "<value:tint>", cost=0.996)
    rule(
        "scheme",
        "[color] palette|scheme|colormap|gradient|ramp | color scale|map|range | colors|colorscale",
    )
    book.build(
        "colors",
        "[<scheme>] [from] <+value:tint> {[to|-|/|through|via] <+value:tint>} [to|-|/]"
        " <+value:tint> [<scheme>]",
        cost=1.1,
    )
    rule("tints", "<+value:tint> {, <+value:tint>} [,] [and] <+value:tint>", lambda value: value)
    book.build(
        "colors",
        "[alternate|alternating] [between] <value:tints> [respectively] [<scheme>]"
        " &($|.|,|and|instead|')'|as|by | for <column>|<noun>|<marks>|bars|boxes|groups)",
        cost=1.1,
    )
    book.build(
        "paint",
        "<levels:levels> [<marks>|bars|groups] <painted> <colors:tints> [[,] respectively]"
        " &($|.|,|and) | <colors:tints> for <levels:levels> [[,] respectively]",
        _in_turn,
    )
    for name in _PALETTES.split():
        book.lexicon.add("palette", name, name)
    book.lexicon.update(
        "palette",
        {
            "okabe ito": "Okabe-Ito",
            "black and white": "grey",
            "set 1": "Set1",
            "set 2": "Set2",
            "gray scale": "grey",
            "shades of gray": "grey",
            "grays": "grey",
        },
    )
    rule(
        "palette",
        "(colorblind | color blind|blindness | cvd) [friendly|safe]",
        lambda: "colorblind",
    )
    book.build("palette", "[colorbrewer|brewer|rcolorbrewer] <value:palette> [style] [<scheme>]")
    book.build(
        "palette", "<value:name> palette|colormap | palette|colormap [=|:] <value:name>", cost=0.9
    )
    book.say("scheme", "!colors <scheme>")
    book.build(
        "midpoint",
        "(centered|center|midpoint) [it | [color] scale | <scheme>] [at|on|around|of|=]"
        " <value:number>",
    )

    book.category(
        "end",
        {
            0: "low|lowest|negative|minimum",
            1: "mid|middle|medium|zero|midpoint",
            2: "high|highest|positive|maximum",
        },
    )
    rule(
        "target",
        "<levels:levels> [<noun>|<marks>|group|ones|bars|bar|box|line|curve]",
        lambda levels: {"levels": levels},
    )
    rule(
        "target",
        "<holders:painted_level> [group]",
        lambda holders: {"levels": Levels(holders)},
        cost=0.1,
    )
    rule(
        "target",
        "<classes:classes> [<marks>] ['(' (<where:condition> | <levels:levels>) ')'"
        " | with|where|if <where:condition>]",
    )
    rule("target", "[<noun>|<marks>|those|bars] [with|where|if|whose|having] <where:condition>")
    rule(
        "target",
        "[all] others|rest | everything else | [all] other|remaining <noun>|<marks>|ones"
        " | otherwise",
        rest=True,
    )
    rule("target", "<end:end> [values|value|expression|correlation|correlations|ones|scores]")
    book.build(
        "paint",
        "<color:tint> [for|=|:|to|if|when|is|(- >)|represents|representing|indicates|indicating"
        "|means] <target:target>",
        lambda color, target: ((target, color),),
        cost=1.05,
    )
    rule(
        "painted",
        "[[should|must] be|is|are] [colored|shown|drawn|plotted|displayed] [in|as|=|:|to|(- >)|→]",
    )
    book.build(
        "paint",
        "<target:target> (<painted> <color:tint> | '(' <color:tint> ')')"
        " | <color:tint> '(' <target:target> ')'",
        lambda color, target: ((target, color),),
        cost=1.05,
    )


def _in_turn(levels: Levels, colors: tuple[str, ...]) -> Any:
    if any(len(values) != len(colors) for values in levels.holders.values()):
        return None
    each = (
        {name: values[at : at + 1] for name, values in levels.holders.items()}
        for at in range(len(colors))
    )
    return tuple(({"levels": Levels(own)}, color) for own, color in zip(each, colors, strict=True))


def _is_hex(text: str) -> bool:
    return (
        len(text) == 7 and text[0] == "#" and all(c in "0123456789abcdef" for c in text[1:].lower())
    )


def _add_styles(book: Phrasebook) -> None:
    book.category(
        "degree",
        {0.5: "[little] bit | slightly|little|somewhat|touch", 2: "much|lot|far|way|considerably"},
    )

    def graded(kind: str, words: str, step: float) -> None:
        book.build(kind, f"[<power:degree>] ({words})", lambda power=1: round(step**power, 2))

    graded("factor", "bigger|larger|enlarge|enlarged|large|big", 1.5)
    graded("factor", "smaller|shrink|small|tiny", 0.67)
    graded("thickness", "thicker|thick|heavier|bolder|thicken", 1.6)
    graded("thickness", "thinner|thin", 0.6)
    graded("breadth", "wider|widen", 1.3)
    graded("breadth", "narrower|narrow|slimmer|slim", 0.7)
    graded("stature", "taller", 1.3)
    graded("stature", "shorter", 0.75)
    graded(
        "fade",
        "more transparent|translucent|(see through) | less opaque | fainter|lighter|faint",
        0.6,
    )
    graded("fade", "less transparent|translucent | more opaque", 1.5)
    graded("change", "increase|increased|raise|boost|(bump|scale|blow up)", 1.4)
    graded("change", "decrease|decreased|reduce|reduced|lower|(scale down)", 0.7)
    book.each(
        "factor",
        {
            2: "twice as big|large | double|doubled | twice size",
            0.5: "half as big|large | halve | half [of] size",
        },
    )
    book.each("thickness", {2: "twice as thick"})
    book.each("vague_size", {"big": "too small", "small": "too big|large"})
    book.rule("clear", "transparent|translucent | see through")
    book.say("opacity", "[semi|half|partly|partially] <clear> | semitransparent", 0.5)
    book.say("opacity", "slightly|somewhat|bit <clear> | slight transparency", 0.7)
    book.say("opacity", "very|mostly|highly <clear>", 0.25)
    book.say("opacity", "[fully] opaque", 1.0)
    book.build("opacity", "<share:percent> <clear>", lambda share: round(1 - share, 4))
    book.build("opacity", "<value:percent> opaque")
    book.build("number", "<value:percent>", cost=1.002)
    book.build("size", "<value:number> pt|pts")
    book.build("size", "<value:number> point|points &(font|text|type|$|.|,)", cost=1.1)
    shapes = ("circle", "square", "triangle", "diamond", "asterisk")
    book.category(
        "shape", {name: f"{name}|{name}s" for name in shapes} | {"cross": "cross|crosses"}
    )
    book.build("shape", "[filled|solid] <value:shape>", cost=1.001)
    book.build(
        "shape", "open|hollow|empty|unfilled [<name:shape>]", lambda name="circle": f"{name} open"
    )
    book.each(
        "line_type",
        {
            "dashed": "dashed|dash|dashes|broken",
            "dotted": "dotted",
            "solid": "solid",
            "dotdash": "dotdash | dot dash|dashed | dash dot|dotted",
            "longdash": "longdash | long dash|dashed",
        },
    )
    book.each(
        "face", {"bold": "bold|bolded|boldface", "italic": "italic|italics|italicize|italicized"}
    )
    book.say("jitter", "jitter|jittered|jittering")
    book.each(
        "lie",
        {
            "horizontal": "horizontal|horizontally|sideways | on side",
            "vertical": "vertical|vertically|upright",
        },
    )
    book.say(
        "flip",
        "flip|flipped|swap|swapped|transpose|transposed|coord_flip|(switch &(axes|x|y))"
        " [axes|coordinates|coords|(x and y [axes|axis])]",
    )
    book.say("reverse", "reverse|reversed|invert|inverted|opposite")
    corners = {
        f"{v} {h}": f"{said} {h} [corner]"
        for v, said in (("top", "top|upper"), ("bottom", "bottom|lower"))
        for h in ("left", "right")
    }
    book.each("place", corners)
    book.each(
        "place",
        {
            "top": "top | above",
            "bottom": "bottom|below|beneath|underneath|under",
            "left": "left [hand] [side|aligned|align|justified]",
            "right": "right [hand] [side|aligned|align|justified]",
            "center": "center|centered|middle [aligned|align]",
            "inside": "inside|inset|inner|within",
        },
        cost=1.011,
    )


def _add_axes(book: Phrasebook) -> None:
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
        "axis", "rename|relabel|call <which:which> [label|title]", lambda which: (which, "title")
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
        "limit|limits|limited|range|ranges|ranging|zoom|span|spans|run|runs|go|goes|extend [in]",
        cost=1.005,
    )
    book.build(
        "low",
        "(start|starts|starting|begin|begins|beginning) at|from <value:number>"
        " | (min|minimum | lower limit) [of|at|to|=|is] <value:number> | from <value:number>",
    )
    book.build(
        "high",
        "(end|ends|ending|stop|stops|cap|capped|off) at <value:number>"
        " [<unit>] | (max|maximum | upper limit) [of|at|to|=|is] <value:number> [<unit>]",
    )
    book.say("symmetric", "symmetric|symmetrical [around|about zero|0]")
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
        "(ticks|breaks | tick marks) [at|of|=|:] <+value:number> {[,] [and] <+value:number>}",
    )
    book.rule("degrees", "degree|degrees|deg|°")
    book.build(
        "angle", "<value:number> <degrees> [angle] | angle [of|=|to] <value:number> [<degrees>]"
    )
    book.say("rotate", "rotate|rotated|rotation|tilt|tilted|angled|slant|slanted|angle")
    book.say(
        "facet",
        "facet|facets|faceted|faceting|facetted|facet_wrap|facet_grid [wrap|grid]"
        " | small multiples",
    )
    book.say(
        "facet",
        "[one|separate|individual|different|own] panel|panels|subplot|subplots"
        " &(per|by | for [each|every]) | separate panels|plots|subplots"
        " | one plot &(per | for each) | into panels | own panel",
        cost=0.99,
    )
    scales: dict[Any, str] = {
        "free": "free|independent|separate|own|different scale|scales|axes|axis | free",
        "free_x": "free_x | free|independent|separate|own|different x [axis|axes] [scale|scales]",
        "free_y": "free_y | free|independent|separate|own|different y [axis|axes] [scale|scales]",
        "fixed": "fixed|same|shared|common ([x|y] (scale|scales|axes|axis [scale|scales]) | x|y)",
    }
    book.each("scales", scales)


def _add_theme(book: Phrasebook) -> None:
    book.say(
        "title",
        "[main|plot|figure|chart|overall] title|heading|headline"
        " [it|this | [of|for] plot|figure|chart|graph] | titled|entitled|ggtitle"
        " | call|name it|plot|figure|chart",
        cost=0.997,
    )
    book.say("subtitle", "(subtitle|subtitled|subheading | sub title) [it]")
    book.say("caption", "caption|captioned|footnote [it]")
    book.category("aesthetic", {"color": "color|fill", "size": "size", "shape": "shape"})
    book.build(
        "legend",
        "[<role:aesthetic>] legend|legends|key [<piece:piece>] | <piece:piece> [of|for] legend",
        lambda role="", piece="": (role, piece),
    )
    book.say("legend", "rename|relabel|call legend [title]", ("", "title"))
    book.rule("grid", "grid|grids [line|lines] | gridline|gridlines")
    book.each(
        "grid",
        {
            "any": "[background] <grid> | major and minor <grid>",
            "major": "major <grid>",
            "minor": "minor <grid>",
        },
    )
    book.say("border", "[panel|plot] border|borders|frame | box around [plot|panel|it]")
    book.say("font", "[base|all] font|fonts|text|typeface|lettering|fontsize|base_size")
    for font in _FONTS.split(", "):
        book.lexicon.add("typeface", font, font)
    book.lexicon.update(
        "typeface", {"serif": "serif", "sans": "sans", "sans serif": "sans", "monospace": "mono"}
    )
    book.build("typeface", "<value:typeface>", cost=1.001)
    names = ("classic", "minimal", "bw", "light", "dark", "linedraw", "void")
    themes = {name: name for name in names} | _THEMES
    book.lexicon.update("theme", themes)
    book.lexicon.update("theme_call", {f"theme_{name}": theme for name, theme in themes.items()})
    book.build(
        "theme",
        "<value:theme_call> | <value:theme> [ggplot|ggplot2] theme|look|style|mode"
        " | theme [=|:|to|is] <value:theme>",
        cost=0.9,
    )
    book.each(
        "theme", {"minimal": "minimal|minimalist|minimalistic", "classic": "classic"}, cost=1.012
    )
    book.say(
        "impossible",
        "transparent background|backdrop|bg | background|backdrop|bg [is|be] transparent",
    )
    book.say(
        "page",
        "square (figure|plot|format|aspect [ratio]|canvas|image) | as tall as [it is] wide",
        {"aspect": 1},
    )
    book.say("page", "landscape [format|orientation]", {"aspect": 1.5})
    book.say("page", "portrait [format|orientation]", {"aspect": 0.75})
    book.build(
        "page",
        "aspect [ratio] [of|=|to] <wide:number> :|by|to <tall:number>"
        " | <wide:number> : <tall:number> (aspect [ratio] | ratio|format)",
        lambda wide, tall: {"aspect": wide / tall} if wide > 0 < tall else None,
    )
    book.say("background", "[plot|panel] background|backdrop|bg")
    book.say("color", "dark &background", "#1a1a1a")
