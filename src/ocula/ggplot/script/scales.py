"""Axes, legends, facets and coordinates as calls of ggplot2."""

import re
import textwrap
from collections.abc import Callable

from ocula.ggplot.syntax import Code, call, given, literal, name, text
from ocula.state.figure import Panel
from ocula.state.figure.grammar import Aesthetic, Facets, Scale

Extent = Callable[[Aesthetic], tuple[float, float] | None]
"""The least and the largest number that is shown as an aesthetic, where that is known."""

MISSING = '"#b8b8b8"'
_TRANSFORMS = {"symlog": "scales::transform_pseudo_log(base = 10)", "linear": None}
# scales::label_comma() would round the 0.1 among 0.1, 100 and 100,000 to 0.
_IN_FULL = '\\(x) vapply(x, format, "", big.mark = ",", scientific = FALSE)'
_LEGENDS: tuple[Aesthetic, ...] = ("fill", "color", "size", "shape", "alpha", "linetype")


def wrapped(words: str, width: int | None) -> str:
    """Breaks between clauses where it can."""
    if not width or len(words) <= width:
        return words
    lines: list[str] = []
    for paragraph in words.split("\n"):
        lines.append("")
        for clause in re.split(r"(?<=[;.]) ", paragraph):
            if lines[-1] and len(lines[-1]) + len(clause) >= width:
                lines.append("")
            joined = f"{lines.pop()} {clause}".lstrip()
            lines += textwrap.wrap(joined, width, break_on_hyphens=False) or [""]
    return "\n".join(lines)


def scale_calls(panel: Panel, extent: Extent) -> list[Code]:
    found = [_axis(axis, panel, extent(axis)) for axis in ("x", "y") if axis in panel.scales]
    found += [_legend(one, panel, extent(one)) for one in _LEGENDS if one in panel.scales]
    return [code for code in found if not code.endswith("()")]


def _axis(axis: Aesthetic, panel: Panel, extent: tuple[float, float] | None) -> Code:
    scale = panel.scales[axis]
    shared = {
        "expand": f"expansion(mult = {literal(scale.expand)})" if scale.expand else None,
        "position": text("right" if axis == "y" else "top") if scale.opposite else None,
        "guide": "guide_axis(check.overlap = TRUE)"
        if scale.thin or axis in panel.repairs.thin
        else None,
    }
    if panel.coordinates.kind == "pie":
        return "scale_x_continuous()"
    if scale.kind == "discrete":
        limits = "rev" if scale.transform == "reverse" else None
        keys = _keys(scale, panel.repairs.wrap.get(axis, scale.wrap))
        return call(f"scale_{axis}_discrete", limits=limits, **keys, **shared)
    if scale.kind == "date":
        return call(f"scale_{axis}_{'datetime' if scale.timed else 'date'}", **shared)
    return call(f"scale_{axis}_continuous", **_numbers(scale, extent), **shared)


def _keys(scale: Scale, width: int | None) -> dict[str, Code | None]:
    if scale.labels:
        labels = literal([wrapped(label, width) for label in scale.labels])
        return {"breaks": given(scale.breaks), "labels": labels}
    return {"labels": f"scales::label_wrap({width})" if width else None}


def _numbers(scale: Scale, extent: tuple[float, float] | None) -> dict[str, Code | None]:
    kind = scale.transform or "linear"
    breaks = given(scale.breaks)
    if scale.interval:
        breaks = f"scales::breaks_width({literal(scale.interval)})"
    least, most = extent or (1, 1)
    labels = given(scale.labels)
    if scale.percent:
        labels = f"scales::label_percent({'scale = 1' if most > 1.5 else ''})"
    elif kind == "log10" and not scale.breaks and not 1e-4 < least <= most < 1e7:
        labels = "scales::label_log()" if most > 1e3 * least else None
    elif not labels and (kind in ("log10", "log2", "symlog") or 1e4 <= max(-least, most) < 1e10):
        labels = _IN_FULL
    return {"transform": _TRANSFORMS.get(kind, text(kind)), "breaks": breaks, "labels": labels}


def _legend(aesthetic: Aesthetic, panel: Panel, extent: tuple[float, float] | None) -> Code:
    scale, word = panel.scales[aesthetic], "colour" if aesthetic == "color" else aesthetic
    options: dict[str, Code | None] = {}
    if scale.kind == "discrete":
        function = f"scale_{word}_manual"
        options |= {"values": given(scale.values), **_keys(scale, panel.repairs.wrap.get("legend"))}
        options["na.value"] = MISSING if word in ("colour", "fill") else None
    else:
        function = f"scale_{word}_{'gradientn' if scale.gradient else 'continuous'}"
        options |= {"colours": given(scale.gradient), "range": given(scale.sizes)}
        options |= _numbers(scale, extent)
        if scale.kind == "date":
            options["transform"] = text("time" if scale.timed else "date")
        if scale.low is not None or scale.high is not None:
            options["limits"] = literal((scale.low, scale.high))
            options["oob"] = "scales::squish" if scale.gradient else None
        if scale.midpoint is not None:
            middle = literal(scale.midpoint)
            options["rescaler"] = f"\\(x, from) scales::rescale_mid(x, from = from, mid = {middle})"
    return call(function, **options, guide=_guide(aesthetic, panel))


def _guide(aesthetic: Aesthetic, panel: Panel) -> Code | None:
    scale = panel.scales[aesthetic]
    if scale.shown is False:
        return '"none"'
    if scale.kind != "discrete":
        return None
    points = [one for one in panel.layers if one.geom == "point" and aesthetic in one.mapping]
    alone = all(one.geom == "point" for one in panel.layers if one.part in ("boxes", "violins"))
    # Guides of one column are merged, and only one of them may restyle the keys.
    first = aesthetic == "color" or (aesthetic == "fill" and "color" not in panel.scales)
    faint = first and alone and any(one.parameters.get("alpha", 1) != 1 for one in points)
    keys = "list(alpha = 1)" if "size" in panel.scales else "list(size = 2.2, alpha = 1)"
    longest = max(len(one.values or ()) for one in panel.scales.values())
    ncol = given(panel.repairs.legend_columns) if len(scale.values or ()) == longest else None
    guide = call("guide_legend", ncol=ncol, override__aes=keys if faint else None)
    return guide if faint or ncol else None


def facet_call(facets: Facets, panel: Panel) -> Code:
    width = panel.repairs.wrap.get("strip")
    labeller = f"label_wrap_gen({width})" if width else None
    if facets.named:
        titles = {column: facets.titles.get(column, column) for column in facets.by}
        words = f"scales::label_wrap({width})({{}})" if width else "{}"
        prefixed = (
            f"{name(column)} = \\(level) " + words.format(f"paste0({text(title + ': ')}, level)")
            for column, title in titles.items()
        )
        labeller = call("labeller", *prefixed)
    scales = (
        facets.scales if facets.scales != "fixed" and panel.coordinates.kind != "equal" else None
    )
    # A risk table lies under every facet, so each needs its own times.
    axes = '"all_x"' if panel.coordinates.room else None
    shared = {"scales": given(scales), "labeller": labeller, "axes": axes}
    if panel.theme.name == "classic" and panel.coordinates.axis_lines:
        # With no border, only its own axes show where a facet begins.
        shared |= {"axes": '"all"', "axis.labels": axes or '"margins"'}
    if facets.wrap:
        counts = {"ncol": given(facets.ncol), "nrow": given(facets.nrow)}
        return call("facet_wrap", _variables(facets.wrap), **counts, **shared)
    sides = {"rows": _variables(facets.rows), "cols": _variables(facets.columns)}
    return call(
        "facet_grid", **sides, space=given(scales) if facets.proportional else None, **shared
    )


def _variables(columns: tuple[str, ...]) -> Code | None:
    return call("vars", *map(name, columns)) if columns else None


def coordinate_calls(panel: Panel) -> list[Code]:
    coordinates = panel.coordinates
    hole = literal(coordinates.hole) if coordinates.hole else None
    if coordinates.kind == "pie":
        return [call("coord_radial", theta='"y"', expand="FALSE", inner__radius=hole)]
    if coordinates.kind == "polar":
        turned = panel.scales["x"].angle is not None and panel.scales["x"].shown is not False
        return [
            call(
                "coord_radial",
                end="1.9 * pi",
                r__axis__inside="TRUE",
                inner__radius=hole,
                rlim=_limits(panel, "y"),
            ),
            *["guides(theta = guide_axis_theta(angle = 90))"] * turned,
        ]
    function = {"flip": "coord_flip", "equal": "coord_fixed"}.get(coordinates.kind)
    unclipped = coordinates.room or coordinates.aside or panel.repairs.unclipped
    limits = {"xlim": _limits(panel, "x"), "ylim": _limits(panel, "y")}
    code = call(function or "coord_cartesian", **limits, clip='"off"' if unclipped else None)
    return [] if code == "coord_cartesian()" else [code]


def _limits(panel: Panel, axis: Aesthetic) -> Code | None:
    scale = panel.scales.get(axis, Scale())
    if scale.low is None and scale.high is None:
        return None
    ends = (scale.low, scale.high)
    return literal(ends[::-1] if scale.transform == "reverse" else ends)
