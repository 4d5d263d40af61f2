"""A fixed look for a layer: what "colour", "size" and "width" mean for each geom."""

from typing import Any

from ocula.state.figure.grammar import Layer, Position
from ocula.state.figure.intent import Style

_POINTS_PER_MM = 2.845
_FILLED = frozenset(
    ["col", "tile", "boxplot", "violin", "histogram", "density", "density_ridges", "slab"]
) | {"ribbon", "area", "polygon"}
_TEXT = frozenset(["text", "text_repel", "label_repel"])
_WIDE = frozenset(["col", "boxplot", "violin", "slab"])


def styled(layer: Layer, style: Style | None, honoured: set[str]) -> Layer:
    """Adds "part.field" to `honoured` for each field of the style that this layer can show."""
    if style is None:
        return layer
    geom, position = layer.geom, layer.position
    is_text, is_point, is_filled = geom in _TEXT, geom == "point", geom in _FILLED
    size = "size" if is_text or is_point else "width" if geom in _WIDE else "linewidth"
    means = {
        "color": "fill" if is_filled else "color",
        "outline": "color" if is_filled else None,
        "size": size,
        "opacity": "alpha",
        "shape": "shape" if is_point else None,
        "line_type": None if is_text or is_point else "linetype",
        "width": None if is_text else size,
        "face": "fontface" if is_text else None,
    }
    constants: dict[Any, Any] = dict(layer.parameters)
    mapping: dict[Any, str] = dict(layer.mapping)
    for field, name in means.items():
        if name and (value := getattr(style, field)) is not None:
            constants[name] = (
                round(value / _POINTS_PER_MM, 2) if is_text and name == size else value
            )
            mapping.pop(name, None)
            mapping.pop("ink" if name == "color" else name, None)
            honoured.add(f"{layer.part}.{field}")
    if style.factor and size not in mapping:
        constants[size] = round(constants.get(size, 0.5) * style.factor, 2)
    honoured.add(f"{layer.part}.factor")
    if size == "width" and position and position.kind == "dodge" and "width" in constants:
        constants["width"] = min(constants["width"], position.width)
    if style.outline and is_point and "shape" not in mapping:
        # Only ggplot2's filled shapes have an outline of their own.
        for held in (mapping, constants):
            if "color" in held:
                held["fill"] = held.pop("color")
        shape = {"square": 22, "diamond": 23, "triangle": 24}.get(style.shape or "", 21)
        constants |= {"shape": shape, "color": style.outline, "stroke": 0.3}
        honoured.add(f"{layer.part}.outline")
    elif style.outline and is_filled:
        constants["linewidth"] = constants.get("linewidth") or 0.3
    if style.jitter is not None and is_point:
        position = (position or Position(kind="jitter")).but(jitter=style.jitter)
        honoured.add(f"{layer.part}.jitter")
    lost = [column for name, column in layer.mapping.items() if name not in mapping]
    if lost and (position or geom in ("line", "step", "density")) and "group" not in mapping:
        mapping |= {"group": lost[0]} if lost[0] != mapping.get("x") else {}
    return layer.but(mapping=mapping, parameters=constants, position=position)
