"""Colours, sizes, titles and themes."""

from typing import Any

from ocula.language.figure.phrases import axes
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
    axes.add_phrases(book)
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
        " &($|.|,|and|instead|')'|as|by | for !<target>)",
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
            "warm": "YlOrRd",
            "cool": "YlGnBu",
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
        "[all] others|rest | everything else | [all] other|remaining <noun>|<marks>|ones|<count>"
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
    graded("thickness", "thicker|thick|heavier|heavy|bolder|thicken|chunkier|beefier", 1.6)
    graded("thickness", "thinner|thin|finer", 0.6)
    graded("breadth", "wider|widen|fatter|broader|broaden", 1.3)
    graded("breadth", "narrower|narrow|slimmer|slim|skinnier|skinny", 0.7)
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
    book.build("factor", "<share:percent> bigger|larger", lambda share: 1 + share)
    book.build("factor", "<share:percent> smaller", lambda share: 1 - share if share < 1 else None)
    book.each(
        "stature",
        {0.5: "half (as tall|high | height)", 2: "twice (as tall|high | height)"},
        cost=0.9,
    )
    book.each("breadth", {0.5: "half (as wide | width)", 2: "twice (as wide | width)"}, cost=0.9)
    book.each("thickness", {2: "twice as thick"})
    book.each(
        "vague_size",
        {
            "big": "too small|tiny|little | not big|large enough"
            " | look|looks (<degree>|rather|quite) small|tiny",
            "small": "too big|large|huge|fat|chunky | look|looks (<degree>|rather|quite) big|large",
        },
    )
    book.each("breadth", {0.7: "too wide|broad", 1.3: "not wide enough"})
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
    book.say("reverse", "reverse|reversed|invert|inverted|opposite|backwards")
    book.say("other_way", "other way [round|around|up]")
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


def _add_theme(book: Phrasebook) -> None:
    book.say(
        "title",
        "[main|plot|figure|chart|overall] title|heading|headline"
        " [[on|to|for] it|this | on|at top &: | [of|for|on|to] plot|figure|chart|graph]"
        " | titled|entitled|ggtitle"
        " | call|name it|plot|figure|chart",
        cost=0.997,
    )
    book.say("subtitle", "(subtitle|subtitled|subheading | sub title) [it]")
    book.say(
        "caption",
        "[small|little|short] caption|captioned|footnote [it] [(at bottom | underneath|below) &:]",
    )
    book.category("aesthetic", {"color": "color|fill", "size": "size", "shape": "shape"})
    book.build(
        "legend",
        "[<role:aesthetic>] legend|legends|key [<piece:piece>] | <piece:piece> [of|for] legend",
        lambda role="", piece="": (role, piece),
    )
    book.build(
        "legend",
        "rename|relabel|retitle|call [<role:aesthetic>] legend|key [title]",
        lambda role="": (role, "title"),
    )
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
    book.build(
        "page",
        "<n:number> <unit:paper_unit> square",
        lambda n, unit: {"width": n, "height": n, "unit": unit},
    )
    book.say("page", "a4 [portrait]", {"width": 210, "height": 297, "unit": "mm"})
    book.say("page", "a4 [page] width|wide", {"width": 210, "unit": "mm"})
    book.say("page", "a4 landscape", {"width": 297, "height": 210, "unit": "mm"})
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
