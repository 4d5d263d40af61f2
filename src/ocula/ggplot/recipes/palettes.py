"""Palettes. The defaults can be told apart with any common kind of colour blindness."""

from ocula.analysis.tables.usual import key
from ocula.errors import Refusal
from ocula.state.colors import mix

BLUE, RED, GREY = "#0072b2", "#d6403a", "#b8b8b8"

_GRADIENTS = {
    "viridis": "440154 472d7b 3b528b 2c728e 21918c 28ae80 5ec962 addc30 fde725",
    "blue-red": "2166ac 67a9cf d1e5f0 f7f7f7 fddbc7 ef8a62 b2182b",
    "blue-grey-red": "2166ac 5b9bcf c8c8c8 e3795a b2182b",
    "grey": "303030 d0d0d0",
}
_SETS = {
    "Okabe-Ito": "0072b2 e69f00 009e73 cc79a7 56b4e9 d55e00 777777 f0e442",
    "Tol": "332288 88ccee 44aa99 117733 999933 ddcc77 cc6677 882255 aa4499 bbbbbb 661100 6699cc",
    "NPG": "e64b35 4dbbd5 00a087 3c5488 f39b7f 8491b4 91d1c2 dc0000 7e6148 b09c85",
    "JCO": "0073c2 efc000 868686 cd534c 7aa6dc 003c67 8f7700 3b3b3b a73030 4a6990",
    "Lancet": "00468b ed0000 42b540 0099b4 925e9f fdaf91 ad002a adb6b6 1b1919",
    "NEJM": "bc3c29 0072b5 e18727 20854e 7876b1 6f99ad ffdc91 ee4c97",
    "AAAS": "3b4992 ee0000 008b45 631879 008280 bb0021 5f559b a20056 808180 1b1919",
}
_OWN = {
    name: tuple(f"#{color}" for color in colors.split())
    for name, colors in (_GRADIENTS | _SETS).items()
}
_ALIASES = {
    **dict.fromkeys(("gray", "greyscale", "grayscale", "blackandwhite", "monochrome"), "grey"),
    **dict.fromkeys(("bluewhitered", "diverging"), "blue-red"),
    "nature": "NPG",
    "science": "AAAS",
    "pastel": "Pastel1",
    "brewer": "Set2",
    "colorbrewer": "Set2",
}
SAFE = "colour-blind-safe"


def find_palette(name: str) -> str:
    """One of our own, or one of ColorBrewer's or Matplotlib's."""
    asked = key(name).replace("colour", "color")
    if asked.startswith("colorblind") or asked == "default":
        return SAFE
    if found := _ALIASES.get(asked) or {key(own): own for own in _OWN}.get(asked):
        return found
    from matplotlib import colormaps

    if found := {key(own): own for own in colormaps}.get(asked):
        return found
    raise Refusal(
        f"There is no palette “{name}”. Some that there are: {', '.join(_OWN)}, magma, plasma,"
        " Set1, Set2, Dark2, Blues and RdBu."
    )


def stops(palette: str) -> tuple[str, ...]:
    """All the colours of a set, or evenly spaced ones of a gradient."""
    if palette in _OWN:
        return _OWN[palette]
    from matplotlib import colormaps
    from matplotlib.colors import to_hex

    colors = colormaps[palette]
    places = range(colors.N) if colors.N <= 20 else [i / 8 for i in range(9)]
    return tuple(to_hex(colors(place)) for place in places)


def spread(colors: tuple[str, ...], count: int) -> list[str]:
    """`count` colours along the gradient through these."""
    last = len(colors) - 1
    places = (i * last / max(count - 1, 1) for i in range(count))
    return [mix(colors[int(at)], colors[min(int(at) + 1, last)], at % 1) for at in places]


def for_levels(palette: str | None, count: int) -> list[str]:
    if palette in (None, SAFE):
        palette = "Okabe-Ito" if count <= 8 else "Tol" if count <= 12 else "viridis"
    colors = stops(str(palette))
    if palette in _OWN:
        is_set = palette in _SETS
    else:
        from matplotlib import colormaps

        is_set = colormaps[str(palette)].N <= 20
        # The ends of these gradients are too near white or black to show a mark.
        colors = colors if is_set else colors[1:-1]
    return list(colors[:count]) if is_set and count <= len(colors) else spread(colors, count)
