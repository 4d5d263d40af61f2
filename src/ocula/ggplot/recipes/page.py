"""The size of the page and of its type, and tick labels that fit it."""

import math

from ocula.ggplot.recipes.composer import Composer
from ocula.ggplot.recipes.overlays import shown
from ocula.state.base import Page
from ocula.state.figure import Figure
from ocula.state.figure.grammar import Aesthetic, Scale, Theme

SMALLEST_TYPE = 5
TICK_SHARE = 0.85
MM_PER_POINT = 0.3528


def text_width(characters: float, size: float) -> float:
    """A guess, in millimetres; the checks measure what is really drawn."""
    return characters * size * 0.54 * MM_PER_POINT


def is_chosen_for_user(figure: Figure) -> bool:
    return figure.page.millimetres == figure.layout.page.millimetres


def type_size(figure: Figure) -> float:
    columns, rows = figure.grid
    if is_chosen_for_user(figure):
        return Theme.FONT_SIZE if columns * rows == 1 else 8 if columns < 3 else 7
    width, height = figure.page.millimetres
    room = min(width / columns / 140, height / rows / 80)
    return max(6, min(28, round(2 * Theme.FONT_SIZE * room**0.6) / 2))


def facet_grid(c: Composer) -> tuple[int, int]:
    facets = c.facets
    if facets is None:
        return 1, 1

    def count(names: tuple[str, ...]) -> int:
        return len(c.data.frame[list(names)].drop_duplicates()) if names else 1

    if not facets.wrap:
        return count(facets.columns), count(facets.rows)
    total = count(facets.wrap)
    columns = facets.ncol or (facets.nrow and math.ceil(total / facets.nrow))
    columns = columns or (total if total <= 3 else math.ceil(math.sqrt(total)))
    if facets.ncol and facets.nrow and facets.ncol * facets.nrow < total:
        c.facets = facets.but(nrow=None)
    return min(columns, total), math.ceil(total / columns)


def natural_size(c: Composer) -> tuple[float, float]:
    (width, height), (columns, rows) = c.millimetres, facet_grid(c)
    if c.intent.theme.legend in ("top", "bottom") and c.theme.legend not in ("top", "bottom"):
        height += 15
    if columns > 1:
        width = max(width, min(260, max(170, 30 + 38 * columns)))
    if rows > 1 and not (c.facets and c.facets.proportional):
        height = max(height, min(280, 35 + rows * (45 + (c.coordinates.room or (0, 0))[1])))
    return width, height


def page_for(figure: Figure, sizes: list[tuple[float, float]]) -> Page:
    columns, rows = figure.grid
    width, height = (max(sides) for sides in zip(*sizes, strict=True))
    if columns * rows > 1:
        width, height = (
            (120 if columns == 1 else max(183, 61 * columns)),
            rows * round(height * 0.72),
        )
    return Page(width=width, height=height, unit="mm", dpi=figure.page.dpi)


def legend_beneath(c: Composer) -> None:
    """Among panels side by side, width is scarce, and a short legend needs only a line."""
    keyed = [scale for name, scale in c.scales.items() if name not in ("x", "y")]
    if keyed and all(0 < len("".join(scale.values or ())) <= 45 for scale in keyed):
        c.theme = c.theme.but(legend=c.theme.legend or "bottom")


def fit_ticks(c: Composer, width: float) -> None:
    """Wraps, turns or shrinks the names of categories where they would run into each other."""
    across: Aesthetic = "y" if c.flipped else "x"
    up: Aesthetic = "x" if c.flipped else "y"
    size = c.intent.theme.tick_size or c.theme.tick_size or c.font_size * TICK_SHARE
    columns, _ = facet_grid(c)
    keyed = any(a not in ("x", "y") and s.shown is not False for a, s in c.scales.items())
    beside = keyed and (c.intent.theme.legend or c.theme.legend or "right") in ("left", "right")
    names, share = _names(c, up), 0.45 if beside else 0.55
    if names and max(map(len, names)) > (most := int(width * share / text_width(1, size))):
        c.scale(up, wrap=min(most, c.scales[up].wrap or most))
    taken = text_width(min(most, max(map(len, names))), size) if names else 1.6 * c.font_size
    if not (names := _names(c, across)) or c.scales[across].angle is not None:
        return
    if c.coordinates.kind == "polar":
        if len(names) > 150:
            c.scale("x", shown=False)
            c.notes.append("The bars are too many to name; the table lists them.")
        elif len(names) > 12:
            # The names stand out like spokes, in the tenth of the panel that is left round it.
            fitting = min(
                0.085 * width / text_width(max(map(len, names)), 1), 4 * width / len(names)
            )
            c.scale("x", angle=90)
            c.theme = c.theme.but(tick_size=round(max(SMALLEST_TYPE, min(size, fitting)), 1))
        return
    free = c.facets is not None and c.facets.scales in ("free", "free_x")
    room = width - taken - 4 - 3 * c.font_size * beside
    slot = room / (1 if free and c.facets and c.facets.proportional else columns) / len(names)
    longest_word = max(len(word) for name in names for word in name.split() or [""])
    longest = max(map(len, names))
    if text_width(longest, size) < slot * 0.95:
        return
    fitting = int(slot * 0.95 / text_width(1, size))
    if longest_word <= fitting and longest <= 3 * fitting:
        c.scale(across, wrap=fitting)
    elif slot < SMALLEST_TYPE * MM_PER_POINT * 0.9 and c.scales[across].shown is None and not free:
        c.scale(across, shown=False)
        c.notes.append(f"The {len(names):,} names along the axis cannot fit; the table lists them.")
    else:
        steep = slot < 1.6 * size * MM_PER_POINT
        c.scale(across, angle=90 if steep else 45, wrap=30 if longest > 30 and not steep else None)


def _names(c: Composer, axis: Aesthetic) -> list[str]:
    scale, column = c.scales.get(axis, Scale()), shown(c, axis)
    if scale.kind != "discrete" or scale.shown is False or column is None or column not in c.data:
        return []
    return list(scale.labels or c.data.levels(column))
