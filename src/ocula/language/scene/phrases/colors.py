"""Colours, colormaps and the values that they span."""

from typing import Any

from ocula.analysis.coloring import colormap_names
from ocula.language.grammar import Grammar
from ocula.language.scene.amounts import Amount
from ocula.language.scene.phrases.numbers import several, shared_unit
from ocula.language.tokens import spelling

_COLORMAPS = {
    "gray": (
        "grayscale|gray scale|black and white|monochrome|b/w|b&w|grays|shades of gray|graylevel"
    ),
    "coolwarm": "cool warm|cool to warm|diverging|divergent|blue to red|blue red",
    "RdBu": "red blue|red to blue",
    "RdBu_r": "blue white red diverging",
    "bwr": "blue white red",
    "afmhot": "black body|blackbody|black body radiation",
    "hot": "heat|fire|hot iron|hot metal",
    "inferno": "thermal",
    "viridis": "perceptually uniform|perceptual|sequential|false color|pseudocolor|pseudo color",
    "cividis": "colorblind friendly|color blind friendly|colorblind safe|color blind safe",
}
_AMBIGUOUS = "gray pink bone copper ocean flag spring summer autumn winter binary heat cool fire"
"""These are colours or things as well, and are colormaps only when called so."""
_TINGES = {
    "reddish": "#cd5c5c", "greenish": "#66a866", "bluish": "#6a8fcd", "yellowish": "#e6d660",
    "pinkish": "#ffc0cb", "grayish": "#909090", "copper color": "#b87333", "brass": "#b5a642",
    "steel gray": "#71797e", "gunmetal": "#2a3439", "terracotta": "#e2725b",
}  # fmt: skip


def add_phrases(grammar: Grammar) -> None:
    _add_colors(grammar)
    _add_colormaps(grammar)
    _add_ranges(grammar)
    _add_scales(grammar)
    _add_attributes(grammar)


def _add_colors(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule(
        "color",
        "(warm|cool|rich|muted|dull|matte|plain|flat|uniform|nice|lovely) <color:hue>",
        lambda color: color,
    )
    rule("color", "['('] <+rgb:number> [,] <+rgb:number> [,] <+rgb:number> [')'] rgb", _from_shares)
    grammar.lexicon.update("color", _TINGES)
    rule("color", "gray [it|them] out", lambda: "#808080")
    rule(
        "color_list",
        "<+colors:color> {(, [and] | and | /) <+colors:color> !(<thing> | for | at <number>"
        " | <backdrop>)}",
    )
    phrase("color", "[in|colored] <color_list> [color~|tones|shades|tint|hue]")
    phrase(
        "color",
        "[in|colored] <+colors:color> <+colors:color> <+colors:color> !(<thing>|<backdrop>)",
        cost=2,
    )
    phrase(
        "color",
        "[in] <color> [is fine|good|ok] ,|-|'(' (say|like|maybe|perhaps | e.g [.]"
        " | such as) <+colors:color>",
    )
    rule("signed", "lobe~|one~|side|part~|surface~|value~|contour~|level~|density")
    for side in ("positive", "negative"):
        rule(
            side,
            f"<color:color> for [the] {side} [<signed>]"
            f" | [the] {side} [<signed>] [in] <color:color>",
            lambda color: color,
        )
    phrase(
        "color",
        "<plus:positive> [,] [and] <minus:negative> | <minus:negative> [,] [and] <plus:positive>",
        lambda plus, minus: {"colors": (plus, minus), "is_by_sign": True},
    )
    phrase("color", "[in] <+colors:color> (, [and] | and) <+colors:color> &<thing>", cost=1.5)
    phrase(
        "color",
        "[solid] color [<is>] <+colors:color> | (color|it|them) from <color> to <+colors:color> $",
    )
    phrase(
        "color",
        "color [<is>] ['('] <+rgb:number> [,] <+rgb:number> [,] <+rgb:number> [')']",
        _listed,
    )
    phrase(
        "background",
        "(on|against|onto) [plain|pure|solid] <color:color> !<thing>"
        " | <color:color> behind [it|them]",
        cost=0.99,
    )
    phrase(
        "background",
        "[swap|replace] [the] <backdrop> [color] (from <color> to | for|with) <color:color>",
    )
    phrase("background", "<color:shade> mode|theme")
    phrase(
        "background",
        "<backdrop> [color] (of|in|for) the [render] (view|scene|window|<picture>) <is>"
        " <color:color>",
    )
    phrase(
        "background",
        "<backdrop> [color] [<is>] a|an [nice] <color:color>"
        " | <color:color> (rather than | instead of | not) <color> (for|as) the <backdrop>",
    )
    for sign, tint, fault in ((1, "lighter|brighter", "dark"), (-1, "darker", "light|bright|pale")):
        phrase(
            "tint_background",
            f"[<degree>] {tint} <backdrop> | <backdrop> [is] [<degree>] ({tint} | too {fault})",
            sign=sign,
        )
    phrase(
        "background", "[a] <shade> <backdrop> [,|:|-|'('] [like|say] <color:color> &(<end>|and|')')"
    )
    rule("is", "(ought|needs|has|need|have) to be | (could|can|might) be | becomes")
    rule("backdrop", "bkg|bkgd|bgnd|bckg|backgrnd")
    phrase(
        "tint",
        "[<degree>] darker|darken|dimmer | darken|dim [it|them] down | dim &(the|it|them)"
        " | too bright|light|pale"
        " | less bright",
        sign=-1,
    )
    phrase(
        "tint",
        "[<degree>] lighter|brighter|paler | [<degree>] lighten|brighten [[it|them|things] up]"
        " | too dark|dim | more brightness",
        sign=1,
    )
    phrase("tint", "(increase|raise|boost|up | turn up) [the] brightness", sign=1)
    phrase("tint", "(decrease|lower|reduce | turn down) [the] brightness", sign=-1)


def _from_shares(rgb: tuple[float, ...]) -> str | None:
    scale = 255 if max(rgb) <= 1 else 1
    is_valid = all(0 <= part <= 255 for part in rgb)
    return "#" + "".join(f"{round(part * scale):02x}" for part in rgb) if is_valid else None


def _listed(rgb: tuple[float, ...]) -> dict[str, Any] | None:
    color = _from_shares(rgb)
    return {"colors": (color,)} if color else None


def _add_colormaps(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    names = {spelling(name): spelling(name) for name in colormap_names()}
    names |= {said: name for name, words in _COLORMAPS.items() for said in words.split("|")}
    grammar.lexicon.update("any_colormap", names)
    plain = {said: name for said, name in names.items() if said not in _AMBIGUOUS.split()}
    grammar.lexicon.update("colormap", plain)
    rule(
        "map",
        "colormap~|cmap|palette|lut|colorscale|preset|scheme|ramp"
        " | color map|table|scheme|scale|palette|ramp | lookup table",
    )
    phrase("colormap", "[in] <colormap:colormap> [color~|tones|shades]", cost=0.99)
    phrase(
        "colormap",
        "(diverging|sequential|perceptual | perceptually uniform) [<map>] [like | such as | ,]"
        " <colormap:colormap> [<map>|map]",
        cost=0.99,
    )
    phrase(
        "colormap",
        "<colormap:any_colormap> [style] (<map>|map|colors|scale)"
        " | <map> [<is>] <colormap:any_colormap>",
    )
    phrase(
        "colormap",
        "<map> from <any_colormap> to <colormap:any_colormap>"
        " | from <colormap> to <colormap:colormap>",
    )
    phrase("colormap", "[the|a] <colormap> [looking|style|ish] one ,|:|- <colormap:colormap>")
    phrase("colormap", "[the] default <map>|colors | reset [the] <map>|colors", colormap="default")
    rule("reversible", "[the|its] (<map>|colors|grays|grayscale|contrast | color order|direction)")
    phrase(
        "reverse",
        "(reverse~|invert~|flip~) <reversible> | (reverse~|invert~) !((the|my) !<thing>) | flipped"
        " | inverse | negative image",
        reverse=True,
        cost=0.99,
    )
    phrase(
        "reverse",
        "[<map>|colors] (the other way round|around | backwards)  &(<end>)",
        reverse=True,
        cost=1.5,
    )
    rule(
        "by",
        "(color~|colorize~|shade~|paint~|map~|tint~) [coded|code]"
        " (by|with|using | according to | based on)",
    )
    phrase(
        "color_by",
        "(<by> | color [<is>] | colors (show|showing|from)) [the|its|their] <field>",
        cost=0.9,
    )
    phrase("color_by", "(by | according to | based on) [the|its|their] <field>", cost=0.9)
    phrase("several", "(color|paint|shade|tint) (it|them|that) with|using [the] <field>", _painted)
    phrase("color_by", "(<by>|by) [the|its|their] [own] (value~|intensity|magnitude|scalar~|data)")
    phrase("color_by", "(<by>|by) [the|its] <component>")
    phrase(
        "several",
        "(paint|map|project|drape) [the] <field> (on|onto|over|across) (it|them|that) &<pause>",
        _painted,
    )
    phrase(
        "uncolor",
        "(<drop>|stop|undo) [the] (<field> (coloring|colors|color|colormap)"
        " | color~ [it] by [the] <field>)",
        cost=0.9,
    )
    phrase(
        "color_by",
        "<field> (as|for [the] color~ | coloring|colored|colors"
        " | (mapped|painted) (on|onto) it|them)",
    )


def _add_ranges(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("colors", "<map> | color~|colorbar|display|contrast|coloring|levels | color bar")
    rule("scale_of", "<colors> | intensity|scalar|data")
    rule(
        "limits",
        "<scale_of> range|limits|window|bounds | clim|caxis|window|windowing | levels &<span>"
        " | custom range | clamp [it] &(to <span>) | b and c | brightness (and|/) contrast",
    )
    rule("limits", "rescale [it] [the] [<map>|colors] [to] [a] [custom] [data] [range]")
    rule(
        "narrow",
        "clamp|limit|restrict|scale|cap|clip|stretch|fix|narrow|widen|tighten|expand|extend|lock"
        "|pin|constrain|compress|bound|freeze|hold|squeeze",
    )
    rule(
        "limits",
        "<narrow> [down] [the] !(display to !<span>) (<colors> | window"
        " | scale) [range|limits|window]",
    )
    phrase("attribute", "<limits>", name="color_range")
    phrase("color_range", "<limits> [<is>] (<span> | <low:amount> [,] <high:amount>)", shared_unit)
    phrase(
        "color_range",
        "(<map>|colors|colorbar|scale|contrast | color bar) [should|must]"
        " [range~|run~|go~|span~|fixed] [<is>] <span>",
        shared_unit,
    )
    rule("top", "max|maximum|upper|top|high [limit|bound|end|value]")
    rule("bottom", "min|minimum|lower|bottom|low [limit|bound|end|value]")
    phrase(
        "color_range",
        "(<scale_of> [range] <top> | <top> of the (<scale_of>|scale) [range] | <top> color | vmax)"
        " [<is>] <high:amount>",
    )
    phrase(
        "color_range",
        "(<scale_of> [range] <bottom> | <bottom> of the (<scale_of>|scale) [range]"
        " | <bottom> color | vmin) [<is>] <low:amount>",
    )
    phrase(
        "color_range",
        "((cap|clamp|saturate|clip|end|stop) [the] (<scale_of>|scale) [range]"
        " | saturate [it|everything|anything|values]"
        " | <colors> (top~|max~) out) at|above <high:amount>",
    )
    phrase("color_range", "(start [the] <scale_of> [range] | <colors> start~) at|from <low:amount>")
    phrase("color_range", "black at <low:amount> [,] [and] white at <high:amount>")
    phrase(
        "auto_range",
        "(reset|auto|automatic|full|default) [the] (<limits>|contrast|levels)"
        " | rescale [the] (<map>|colors) &(<end>|and) | (autoscale|autocontrast"
        " | auto scale|range|window) [[the] <colors>]",
    )
    phrase(
        "auto_range",
        "<limits> [back] to [fit] [the] [full|whole] (data [range] | range)"
        " !([<is>|from] <number>)",
        cost=0.9,
    )
    phrase(
        "symmetric",
        "symmetric|symmetrical [<limits>] [around|about zero|0]"
        " | (centered|center) [the <colors> | it] (on|at|around) zero|0 | zero centered",
    )
    phrase(
        "symmetric",
        "(center the <colors> | <colors> centered) (on|at|around) <middle:amount>",
        cost=1.1,
    )
    phrase(
        "several",
        "<colormap:any_colormap> <map> centered (on|at|around) <middle:amount>",
        _centered,
    )
    phrase(
        "contrast",
        "[<degree>] (more|increase|boost|higher|enhance|improve|raise|better|up"
        " | turn|bump|crank up) [the] contrast",
        sign=1,
    )
    phrase(
        "contrast", "[<degree>] (less|decrease|reduce|lower | turn down) [the] contrast", sign=-1
    )


def _add_scales(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule(
        "scaled",
        "[color] scale~|scaling | <map> | colors|coloring|mapping | color mapping"
        " | [y|count|vertical] axis|scale | y | counts",
    )
    rule("log", "log|logarithmic|log10|logarithmically|logscale")
    rule("whose_scale", "[for|on|of] [the] (<map>|colors|counts | y|count|vertical axis)")
    phrase(
        "log_scale",
        "<log> [<scaled>] [<whose_scale>] | (<map> | color scaling) [<is>] <log>",
        log_scale=True,
    )
    phrase(
        "log_scale",
        "linear [<scaled>] [<whose_scale>] | <drop> [the] <log> [<scaled>] | <log> [<scaled>] off",
        log_scale=False,
    )


def _add_attributes(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    phrase("attribute", "color|colors|coloring|colored", name="color", cost=1.01)
    phrase("attribute", "<map>", name="colormap")
    rule("edge", "limit|bound|threshold|end|cutoff|value|edge")
    phrase("attribute", "(upper|top|high|max|maximum) <edge> | ceiling", name="high", cost=1.01)
    phrase(
        "attribute", "(lower|bottom|low|min|minimum) <edge> | floor &(to|at)", name="low", cost=1.01
    )
    phrase(
        "attribute",
        "(cap|end|stop) [it] &(at <number>) | max|maximum &(to|= <number>)",
        name="high",
    )
    phrase(
        "attribute",
        "min|minimum &(to|= <number>) | start [it] &(at|from <number> (instead|$))",
        name="low",
    )
    phrase("attribute", "orientation|axis|direction|plane &(to|is <axis>)", name="place")
    phrase("attribute", "threshold &(of|for|on the|that|this <solid>)", name="isovalue", cost=0.9)
    phrase("attribute", "[value] range|limits|bounds", name="range", cost=1.01)
    phrase(
        "attribute",
        "<isovalue> | isovalues|isoval|level~|cutoff | threshold value|level",
        name="isovalue",
    )
    phrase(
        "attribute", "position|index|location | number &(to|is|= <number>)", name="place", cost=1.01
    )


def _painted(**field: Any) -> dict[str, Any]:
    return several(verb={"does": "change"}, it={}, color_by=field)


def _centered(colormap: str, middle: Amount) -> dict[str, Any]:
    return several(colormap={"colormap": colormap}, symmetric={"middle": middle})
