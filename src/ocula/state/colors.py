"""Colours as `#rrggbb`: their names, and mixing them."""

from PIL.ImageColor import colormap, getrgb


def to_hex(color: str) -> str:
    """Of a CSS name or a hex colour; raises `ValueError` for anything else."""
    return "#{:02x}{:02x}{:02x}".format(*getrgb(color))


COLOR_NAMES = {name: to_hex(name) for name in list(colormap)}


def color_name(color: str) -> str:
    """The CSS name where there is one."""
    names = [name for name, value in COLOR_NAMES.items() if value == color]
    return {"aqua": "cyan", "fuchsia": "magenta"}.get(names[0], names[0]) if names else color


def mix(color: str, other: str, share: float) -> str:
    parts = zip(getrgb(color), getrgb(other), strict=True)
    return "#" + "".join(f"{round(a + (b - a) * share):02x}" for a, b in parts)


def lightness(color: str) -> float:
    """From 0 for black to 1 for white."""
    red, green, blue, *_ = getrgb(color)
    return (0.2126 * red + 0.7152 * green + 0.0722 * blue) / 255
