"""Colours, colormaps, opacity and drawing styles, and what is drawn around the data."""

from typing import Any

from ocula.actions.scene import SetExaggeration, SetTransferFunction
from ocula.analysis.coloring import colormap_names
from ocula.language.grammar import Grammar
from ocula.language.scene.amounts import Amount
from ocula.language.tokens import spelling

_COLORMAPS = {
    "grayscale": "gray", "gray scale": "gray", "black and white": "gray", "monochrome": "gray",
    "cool warm": "coolwarm", "cool to warm": "coolwarm", "diverging": "coolwarm",
    "divergent": "coolwarm", "blue to red": "coolwarm", "blue red": "coolwarm",
    "red blue": "RdBu", "red to blue": "RdBu", "blue white red": "bwr", "black body": "afmhot",
    "blackbody": "afmhot", "heat": "hot", "thermal": "inferno", "fire": "hot",
    "perceptually uniform": "viridis", "colorblind friendly": "cividis", "sequential": "viridis",
    "color blind friendly": "cividis", "colorblind safe": "cividis", "color blind safe": "cividis",
}  # fmt: skip
# These are colours or things as well, and are colormaps only when called so.
_AMBIGUOUS = "gray pink bone copper ocean flag spring summer autumn winter binary heat cool fire"
_ANNOTATIONS = {
    "colorbar": "colorbar~ | color bar~|legend|key | scalar bar",
    "legend": "legend|key",
    "scalebar": "scalebar|ruler | scale bar | length scale",
    "timestamp": "timestamp~ | (stamp|print|write|annotate) [with] the time|date"
    " | time|date stamp|label|annotation"
    " | the [current|simulation] date|time"
    " !(step~|point|series|to|by|forward|back|<number>)",
    "axes": "[orientation|coordinate|xyz] axes [widget|indicator|triad|marker] | triad | axis"
    " (indicator|triad|widget|arrows) | [little] xyz thing|arrows|marker|indicator|widget|gizmo"
    " | orientation marker|widget|labels|indicator",
    "outline": "[bounding|box] outline [box] | bounding box | bbox"
    " | (box|frame|outline) [around|round]",
    "grid": "[coordinate|axes|axis] grid [lines] | gridlines | axis ticks|labels | tick marks",
}


def add_phrases(grammar: Grammar) -> None:
    _add_colors(grammar)
    _add_color_ranges(grammar)
    _add_opacity(grammar)
    _add_styles(grammar)
    _add_annotations(grammar)


def _add_colors(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    names = {spelling(name): spelling(name) for name in colormap_names()} | _COLORMAPS
    grammar.lexicon.update("any_colormap", names)
    grammar.lexicon.update(
        "colormap", {k: v for k, v in names.items() if k not in _AMBIGUOUS.split()}
    )
    rule(
        "map",
        "colormap~|cmap|palette|lut|colorscale|preset|scheme"
        " | color map|table|scheme|scale|palette|ramp | lookup table",
    )
    phrase(
        "color",
        "[in|colored] <+colors:color> {(, [and] | and) <+colors:color> !(<thing> | for)} [color~]",
    )
    phrase("color", "[in] <+colors:color> (, [and] | and) <+colors:color> &<thing>", cost=1.5)
    phrase("color", "color [<is>] <+colors:color>")
    phrase("background", "(on|against|onto) [plain|pure|solid] <color:color> !<thing>", cost=0.99)
    phrase("background", "[the] <backdrop> [color] from <color> to <color:color>")
    phrase("colormap", "[in] <colormap:colormap> [color~]", cost=0.99)
    phrase(
        "colormap",
        "<colormap:any_colormap> (<map>|map|colors) | <map> [<is>] <colormap:any_colormap>",
    )
    phrase("colormap", "[the] default <map>|colors | reset [the] <map>|colors", colormap="default")
    phrase("reverse", "(reverse~|invert~|flip~) [the] [<map>|colors|lut] | inverse", cost=1.01)
    rule(
        "by",
        "(color~|colorize~|shade~|paint~|map~) [coded] (by|with|using | according to | based on)",
    )
    phrase("color_by", "(<by> | color [<is>]) [the|its] <field>", cost=0.9)
    phrase("color_by", "(by | according to | based on) [the|its] <field>", cost=0.9)
    phrase("color_by", "(<by>|by) [the|its|their] [own] (value~|intensity|magnitude|scalar~|data)")
    phrase("color_by", "(<by>|by) [the|its] <component>")
    phrase("color_by", "<field> (as [the] color | coloring|colored|colors)")
    phrase("tint", "[<degree>] darker|darken|dimmer", toward="#000000")
    phrase("tint", "[<degree>] lighter|lighten|brighter|brighten|paler", toward="#ffffff")
    phrase("attribute", "color|colors|coloring|colored", name="color", cost=1.01)
    phrase("attribute", "<map>", name="colormap")


def _add_color_ranges(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("scale_of", "<map> | color~|colorbar|display|contrast|intensity|scalar|data | color bar")
    rule(
        "limits",
        "<scale_of> range|limits|window|bounds | clim | window | levels &<span>"
        " | rescale [it] [the] [<map>|colors] [to] [a] [custom] [data] [range]",
    )
    rule("limits", "custom range")
    rule(
        "limits",
        "(clamp|limit|restrict|scale|cap|clip|stretch|fix|narrow|widen|tighten|expand|extend|lock"
        "|pin|constrain|compress|bound) [down] [the] (<map> | color~|colorbar|display|contrast"
        " | color bar | window) [range|limits|window]",
    )
    phrase("attribute", "<limits>", name="color_range")
    phrase("color_range", "<limits> [<is>] (<span> | <low:amount> [,] <high:amount>)")
    phrase("color_range", "(<map>|colors|colorbar | color bar) [range~|run~|go~] <span>")
    rule("top", "max|maximum|upper|top|high [limit|bound|end|value]")
    rule("bottom", "min|minimum|lower|bottom|low [limit|bound|end|value]")
    phrase(
        "color_range",
        "(<scale_of> [range] <top> | <top> of the <scale_of> [range] | vmax) [<is>] <high:amount>",
    )
    phrase(
        "color_range",
        "(<scale_of> [range] <bottom> | <bottom> of the <scale_of> [range] | vmin) [<is>]"
        " <low:amount>",
    )
    phrase(
        "color_range",
        "((cap|clamp|saturate|clip) [the] <scale_of> [range] | saturate [it]) at|above"
        " <high:amount>",
    )
    phrase("color_range", "start [the] <scale_of> [range] at|from <low:amount>")
    phrase("color_range", "black at <low:amount> [,] [and] white at <high:amount>")
    rule("center", "level|center|wl|l [<is>] <level:number>")
    rule("width", "(window [width] | width|ww|w) [<is>] <width:number>")
    phrase(
        "color_range",
        "<width> [,|and|/] [window] <center> | [window] <center> [,|and|/] <width>",
        _window,
    )
    phrase(
        "color_range",
        "(window [/] level | w / l) [<is>] <width:number> /|, <level:number>",
        _window,
    )
    for tissue, level, width in (
        ("lung", -600, 1500),
        ("bone", 400, 1800),
        ("brain", 40, 80),
        ("soft tissue", 50, 400),
    ):
        phrase("color_range", f"{tissue} window~", _window, level=level, width=width, unit="HU")
    phrase(
        "auto_range",
        "(reset|auto|automatic|full|default) [the] <limits> | autoscale | auto scale|range",
    )
    phrase(
        "auto_range",
        "(<limits>) [back] to [fit] [the] [full|whole] (data [range] | range)"
        " !([<is>|from] <number>)",
        cost=0.9,
    )
    phrase(
        "symmetric",
        "symmetric|symmetrical [<limits>] [around|about zero|0]"
        " | centered|center (on|at|around) zero|0",
    )
    phrase(
        "contrast",
        "[<degree>] (more|increase|boost|higher|enhance|improve|raise) [the] contrast",
        sign=1,
    )
    phrase("contrast", "[<degree>] (less|decrease|reduce|lower) [the] contrast", sign=-1)
    rule(
        "scaled", "[color] scale~|scaling | <map> | colors|coloring|axis | y [axis|scale] | counts"
    )
    phrase(
        "log_scale", "(log|logarithmic|log10|logarithmically|logscale) [<scaled>]", log_scale=True
    )
    phrase(
        "log_scale",
        "linear [<scaled>] | <drop> [the] (log|logarithmic) [<scaled>]",
        log_scale=False,
    )
    phrase("log_scale", "(log|logarithmic) [<scaled>] off", log_scale=False)
    rule("end", "limit|bound|threshold|end|cutoff|value")
    phrase("attribute", "(upper|top|high|max|maximum) <end>", name="high", cost=1.01)
    phrase("attribute", "(lower|bottom|low|min|minimum) <end>", name="low", cost=1.01)
    phrase("attribute", "cap [it] &(at <number>)", name="high")
    phrase("attribute", "orientation|axis|direction|plane &(to|is <axis>)", name="place")
    phrase("attribute", "max|maximum &(to|= <number>)", name="high")
    phrase("attribute", "min|minimum &(to|= <number>)", name="low")
    phrase("attribute", "[value] range|limits|bounds", name="range", cost=1.01)
    phrase("attribute", "<isovalue> | isovalues|level~|cutoff", name="isovalue")
    phrase("attribute", "position|index|location|number", name="place", cost=1.01)


def _window(level: float, width: float, unit: str = "") -> dict[str, Any]:
    return {"low": Amount(level - width / 2, unit), "high": Amount(level + width / 2, unit)}


def _add_opacity(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("clear", "transparent|translucent|transparently|seethrough | see through|thru")
    rule("share", "<n:fraction>", lambda n: n)
    rule("share", "<n:number>", lambda n: n / 100 if 1 < n <= 100 and n % 1 == 0 and n >= 5 else n)
    rule("alpha", "opacity|alpha")
    phrase("opacity", "<alpha> [<is>] <opacity:share>", cost=0.9)
    phrase("opacity", "[at|to] <opacity:fraction> (<alpha>|opaque|solid|visible)")
    phrase("opacity", "[at|to] <opacity:share> (<alpha>|opaque) !([<is>] <number>)", cost=1.01)
    phrase(
        "opacity",
        "transparency [<is>] <n:share> | [at|to] <n:fraction> (<clear>|transparency)",
        _opposite,
    )
    phrase("opacity", "[at|to] <n:share> transparency !([<is>] <number>)", _opposite)
    for opacity, words in (
        (
            1.0,
            "[fully|completely|totally] opaque | full <alpha> | not <clear>"
            " | <drop> [the] transparency",
        ),
        (0.8, "(<slightly> | lightly) <clear> | mostly|nearly|almost opaque"),
        (
            0.5,
            "[semi|partly|partially] <clear> | semitransparent | semi opaque"
            " | [some] transparency &($|,|.|and)",
        ),
        (
            0.2,
            "(very|mostly|highly|quite|really) <clear>"
            " | faint|faintly|ghost|ghosted|ghostly|glassy | [look] like glass",
        ),
        (
            0.1,
            "(almost|nearly) [fully|completely] (<clear>|invisible) | barely visible | very faint",
        ),
        (0.0, "(fully|completely|totally|entirely) <clear>"),
    ):
        phrase("opacity", words, opacity=opacity, is_vague=0 < opacity < 1)
    phrase("solid", "[fully|completely] solid [surface] | shaded | filled")
    rule(
        "fade",
        "[<degree>] (more <clear> | less opaque|solid|dense|foggy|<alpha> | fainter"
        " | more transparency)",
    )
    phrase(
        "fade",
        "<fade> | fade [it] [out] [<degree>] | [<degree>] too opaque|solid|dense|foggy",
        sign=-1,
    )
    phrase(
        "fade",
        "[<degree>] (less <clear>|transparency | more opaque|solid|visible|<alpha> | denser)",
        sign=1,
    )
    phrase("fade", "([<degree>] too | not so|as) <clear>|faint", sign=1)
    phrase("attribute", "<alpha> !([<is>] <number>)", name="opacity")
    phrase("attribute", "transparency", name="transparency")

    grammar.lexicon.update("curve", dict.fromkeys(SetTransferFunction.words, True))
    rule("how_clear", "(semi|half) <clear>", lambda: 0.5)
    rule(
        "how_clear",
        "[<alpha>] [of] <n:share> [<alpha>|opaque]",
        lambda n: n if 0 <= n <= 1 else None,
    )
    rule("how_clear", "[fully] <clear>|invisible", lambda: 0.0)
    rule("how_clear", "[fully] opaque|solid", lambda: 1.0)
    rule(
        "knot",
        "<alpha:how_clear> at|below|above|under|over [value] <value:amount>",
        lambda value, alpha: (value, alpha),
    )
    rule(
        "knot",
        "['('] <value:amount> (,|:|=|- >|→|is|to) <alpha:how_clear> [')']",
        lambda value, alpha: (value, alpha),
    )
    rule(
        "knot",
        "[values|everything] below|above|under|over <value:amount> [is|are] <alpha:how_clear>",
        lambda value, alpha: (value, alpha),
    )
    rule("knot", "at <value:amount> <alpha:how_clear>", lambda value, alpha: (value, alpha))
    rule(
        "knots",
        "<+points:knot> [,] [and|to|then | rising|ramping [up] to] <+points:knot>"
        " {[,] [and|to|then] <+points:knot>}",
    )
    phrase(
        "transfer",
        "[ramp [the]] (<curve>|<alpha>) [ramp~|going|goes|go|points] [<is>|with] [points] [from]"
        " <knots>",
        cost=0.9,
    )
    phrase(
        "transfer",
        "[ramp] [from] [values] &([fully] <clear>|invisible|opaque | below|above) <knots>",
    )
    phrase(
        "transfer",
        "(<alpha> ramp | ramp [up] [the] <alpha> | linear ramp | <curve> ramp~) <span>",
        _ramp,
    )
    phrase("transfer", "(reset|default|automatic) [the] <curve>", points=())
    phrase("attribute", "<curve>", name="transfer")


def _opposite(n: float) -> dict[str, Any]:
    return {"opacity": round(1 - n, 6)}


def _ramp(low: Amount, high: Amount) -> dict[str, Any]:
    return {"points": ((low, 0.0), (high, 1.0))}


def _add_styles(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule(
        "edges",
        "[the] [mesh|cell|element|triangle] edges | mesh|element lines"
        " | the triangles|elements|facets",
    )
    phrase(
        "style",
        "[as] [a] (wireframe~ | wire frame|mesh | chicken wire | wires)"
        " [mode|representation|view|style] | as [a] mesh | mesh style|representation",
        style="wireframe",
    )
    phrase(
        "style",
        "[as [a] surface] [with] <edges> [on|visible|shown|showing]",
        style="edges",
        cost=0.99,
    )
    phrase("style", "<drop> (<edges> | [the] wireframe) | <edges> off", style="surface", cost=0.98)
    phrase("style", "[as] [a] (points | point cloud | dots)", style="points")
    rule("marks", "seeds | seed points | lines")
    phrase(
        "count",
        "[with|from] <count:count> <marks> | (number of | seed count) <marks> [<is>] <count:count>",
    )
    phrase(
        "attribute",
        "number of [<marks>] | count | density &(of [the] <marks>|<things>) | seeds",
        name="count",
        cost=1.01,
    )
    phrase(
        "attribute",
        "size|scale|length|thickness|width|radius | scale factor",
        name="scale",
        cost=1.01,
    )
    for kind, more, less in (
        ("more", "more|many", "fewer|less|sparser"),
        (
            "resize",
            "bigger|larger|longer|thicker|fatter|wider|big|large|long|thick",
            "smaller|shorter|thinner|finer|small|thin|short",
        ),
    ):
        phrase(kind, f"[<degree> | <factor> [as]] {more} [<marks>]", sign=1, cost=1.01)
        phrase(kind, f"[<degree> | <factor> [as]] {less} [<marks>]", sign=-1, cost=1.01)
    phrase(
        "resize",
        "(shrink|shorten | scale [it|them] down | thin) [it|them] [down] [<degree> | by <factor>]"
        " | scale [it|them] down",
        sign=-1,
        cost=1.02,
    )
    phrase(
        "resize",
        "(grow|lengthen|thicken|fatten | scale [it|them] up | enlarge &(them | the <things>))"
        " [it|them] [<degree> | by <factor>]",
        sign=1,
        cost=0.9,
    )
    phrase("more", "thin [it|them] out | declutter", sign=-1)
    phrase(
        "more",
        "(too | not so|as|that) many|dense|crowded|cluttered|busy [<marks>]",
        sign=-1,
        cost=1.02,
    )
    phrase("more", "too few|sparse | not enough", sign=1)
    phrase("resize", "(too | not so|as|that) big|large|long|thick", sign=-1)
    phrase("resize", "(too | not so|as|that) small|short|thin|tiny", sign=1)
    phrase("resize", "scale [it|them] [up] by <factor:number> | scale~ [by] <factor>", sign=1)


def _add_annotations(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    for name, words in _ANNOTATIONS.items():
        rule("annotation", words, name=name)
    phrase("annotation", "<annotation>", cost=0.99)
    phrase(
        "annotate",
        "<drop> [all] [the] annotations|decorations|text|overlays",
        **dict.fromkeys(_ANNOTATIONS, False),
    )
    phrase(
        "title",
        "caption [it | the <picture>] [<is>] <text:free>"
        " | (label [it | the <picture>] [as] | write | add the text) <text:quoted>",
    )
    rule("bar", "scalebar | scale bar")
    phrase(
        "annotation",
        "<length:amount> [long] <bar> | <bar> [length] [<is>] <length:amount> [long]",
        name="scalebar",
    )
    rule("colorbar", "[the] (colorbar | color bar)")
    phrase(
        "annotate",
        "((label|title|call|name|rename) <colorbar> [<is>] | <colorbar> (title~|label~) [<is>])"
        " <colorbar_title:free>",
    )
    grammar.lexicon.update("stretch", dict.fromkeys(SetExaggeration.words, True))
    rule(
        "upright",
        "[the] (z [axis|direction|scale] | vertical [axis|scale|direction]"
        " | vertically|height~|depth)",
    )
    rule("times_over", "[by|of|to|=] (<factor> | <factor:number>)")
    phrase(
        "exaggerate",
        "(<stretch>|exaggerated|stretched) [it] [in|along] [<upright>] <times_over>"
        " [[in|along] <upright>]",
    )
    phrase("exaggerate", "(scale <upright> | <upright> <stretch>|scale|scaling) <times_over>")
    phrase("exaggerate", "<factor> [<upright>] <stretch> | <factor> taller")
    phrase(
        "exaggerate",
        "<drop> [the] [<upright>] <stretch> | true [vertical] scale|proportions",
        factor=1.0,
    )
