"""A layer of the grammar as a call of ggplot2."""

from typing import Any

from ocula.ggplot.recipes.composer import POINTS_PER_MM
from ocula.ggplot.recipes.page import SMALLEST_TYPE
from ocula.ggplot.syntax import Code, call, literal, name
from ocula.state.figure.grammar import Layer, Position

SEED = "1"
_FUNCTIONS = {
    "text_repel": "ggrepel::geom_text_repel",
    "label_repel": "ggrepel::geom_label_repel",
    "density_ridges": "ggridges::geom_density_ridges",
    "slab": "ggdist::stat_slab",
    "ellipse": "stat_ellipse",
}
_SMALLEST_TEXT = round(SMALLEST_TYPE / POINTS_PER_MM, 2)
_EDGES = {"start": "I(0.03)", "end": "I(0.97)", "left": "I(0)", "right": "I(1)", "bottom": "I(0)"}
_PLACES = ("x", "y", "xmin", "xmax", "ymin", "ymax", "group")
_REPELLING = {
    "max.overlaps": "Inf",
    "min.segment.length": "0",
    "segment.size": "0.2",
    "max.time": "Inf",  # a limit on time would place the labels differently on every run
    "seed": SEED,
}

Arguments = dict[str, Code | None]


def lined_up(table: Code, x: str, low: float, high: float) -> Arguments:
    """What makes ggrepel stack labels at the nearer end of the x axis."""
    middle, *ends = (literal(float(f"{at:.6g}")) for at in ((low + high) / 2, low, high))
    nearer = call("ifelse", f"{name(x)} < {middle}", *ends)
    return {
        "nudge_x": call("with", table, f"{nearer} - {name(x)}"),
        "direction": '"y"',
        "hjust": '"inward"',
        "box.padding": "0.2",
    }


def layer_code(
    layer: Layer, data: Code | None, dpi: int, text_scale: float, **more: Code | None
) -> Code:
    """`data` is the name of the layer's own table, if it has one."""
    mapping: Arguments = {_british(key): name(column) for key, column in layer.mapping.items()}
    if ink := mapping.pop("ink", None):
        mapping["colour"] = f"I({ink})"
    constants: dict[str, Any] = {_british(key): value for key, value in layer.parameters.items()}
    if layer.geom.startswith(("text", "label")) and "size" in constants and text_scale != 1:
        constants["size"] = max(round(constants["size"] * text_scale, 2), _SMALLEST_TEXT)
    places = {key: _place(constants.pop(key)) for key in _PLACES if key in constants}
    options: Arguments = {key: literal(value) for key, value in constants.items()}
    if layer.geom == "text" and not mapping:
        options.pop("show.legend", None)
        return call("annotate", '"text"', **places, **options)
    mapping |= places
    if layer.position:
        options = {"position": _position(layer.position)} | options
    _adapt(layer, mapping, options)
    axes: Arguments = {key: mapping.pop(key) for key in ("x", "y") if key in mapping}
    aesthetics = call("aes", **axes, **mapping) if axes or mapping else None
    function = _FUNCTIONS.get(layer.geom, f"geom_{layer.geom}")
    code = call(function, aesthetics, data=data, **options | more)
    return call("ggrastr::rasterise", code, dpi=str(dpi), dev='"ragg"') if layer.raster else code


def _british(aesthetic: str) -> str:
    return "colour" if aesthetic == "color" else aesthetic


def _place(value: object) -> Code:
    return _EDGES[value] if isinstance(value, str) else literal(value)


def _position(position: Position) -> Code:
    width, jitter = literal(position.width), literal(position.jitter)
    reverse = "TRUE" if position.reverse else None
    match position.kind:
        case "stack":
            return call("position_stack", vjust="0.5" if position.middle else None, reverse=reverse)
        case "jitter":
            return call("position_jitter", width=jitter, height="0", seed=SEED)
        case "jitterdodge" if position.jitter:
            spread = {"jitter.width": jitter, "dodge.width": width}
            return call("position_jitterdodge", **spread, reverse=reverse, seed=SEED)
    return call("position_dodge", width=width, reverse=reverse)


def _adapt(layer: Layer, mapping: Arguments, options: Arguments) -> None:
    """Turns the grammar's few words of its own into what each geom takes."""
    position = layer.position
    if position and position.kind == "jitter" and position.width:
        mapping["x"] = f"stage({mapping['x']}, after_stat = x + {literal(position.width)})"
    match layer.geom:
        case "text_repel" | "label_repel":
            options |= _REPELLING
            if layer.geom == "label_repel":
                options |= {"label.padding": "0.15", "linewidth": "0.15"}
        case "histogram":
            options.setdefault("position", '"identity"')
            if options.pop("density", None):
                mapping["y"] = "after_stat(density)"
        case "smooth":
            degree = options.pop("degree", None)
            options["formula"] = f"y ~ poly(x, {degree})" if degree else "y ~ x"
            if layer.parameters.get("method") == "spline":
                options |= {"method": '"lm"', "formula": "y ~ splines::ns(x, df = 5)"}
        case "boxplot":
            if options.pop("outliers", "TRUE") == "FALSE":
                options["outlier.shape"] = "NA"
            else:
                options |= {"outlier.size": "0.8", "outlier.alpha": "0.6"}
        case "density_ridges":
            if median := options.pop("level", None):
                options |= {"quantile_lines": "TRUE", "quantiles": median}
            options["rel_min_height"] = "0.005"
        case "slab":
            options |= {"normalize": '"groups"', "side": '"right"', "orientation": '"vertical"'}
        case "errorbar" | "ribbon" if layer.part in ("error_bars", "band"):
            options["na.rm"] = "TRUE"  # a group of one row has no interval, but keeps its place
        case "ellipse":
            options["type"] = '"norm"'
        case "tile" if layer.part == "annotation":
            mapping["fill"] = "after_scale(colour)" if "colour" in mapping else None
