"""Colours as people name them."""

from ocula.language.grammar import Grammar
from ocula.state.colors import COLOR_NAMES, mix

_PREFIXES = """light dark medium deep pale hot dim sky steel royal navy forest sea lime olive slate
    midnight dodger powder cornflower cadet spring lawn indian fire saddle sandy rosy golden ghost
    antique floral navajo mint misty white blue green yellow orange rebecca alice""".split()  # noqa: SIM905
_OTHER_NAMES = {
    "golden": "gold", "off white": "#f8f8f0", "cream": "#fffdd0", "amber": "#ffbf00",
    "scarlet": "#ff2400", "burgundy": "#800020", "charcoal": "#36454f", "peach": "#ffcba4",
    "lilac": "#c8a2c8", "mauve": "#e0b0ff", "bronze": "#cd7f32", "rose": "#ff66a3",
    "bone white": "#f9f6ee", "bone color": "#e3dac9", "bone colored": "#e3dac9",
    "skin color": "#e8b496", "skin colored": "#e8b496", "skin tone": "#e8b496",
    "flesh": "#e8b496", "flesh tone": "#e8b496", "blood red": "#8a0303", "brick red": "firebrick",
    "navy blue": "navy", "olive green": "olive", "salmon pink": "salmon", "ivory white": "ivory",
    "mint": "#98ff98", "mint green": "#98ff98", "emerald": "#50c878", "ochre": "#cc7722",
    "rust": "#b7410e", "sand": "#c2b280", "mustard": "#e1ad01", "pitch black": "black",
}  # fmt: skip


def add_colors(grammar: Grammar) -> None:
    # CSS's darkgray is lighter than its gray, which nobody who says "dark grey" means.
    grammar.lexicon.add("hue", "dark gray", "#404040")
    for name, color in COLOR_NAMES.items():
        for said in _spacings(name):
            grammar.lexicon.add("hue", said, color)
    for name, color in _OTHER_NAMES.items():
        grammar.lexicon.add("hue", name, COLOR_NAMES.get(color, color))
    rule = grammar.rule
    rule(
        "color",
        "<color:hue> | <color:hex> | bright|vivid|pure|neon <color:hue>",
        lambda color: color,
    )
    rule("color", "light|pale|pastel|soft <hue:hue>", lambda hue: mix(hue, "#ffffff", 0.5))
    rule("color", "dark|deep <hue:hue>", lambda hue: mix(hue, "#000000", 0.4))
    rule("color", "rgb ['('] <+rgb:number> [,] <+rgb:number> [,] <+rgb:number> [')']", _from_rgb)


def _spacings(name: str) -> list[str]:
    """ "lightskyblue" is also said "light skyblue" and "light sky blue"."""
    rests = [(p, name[len(p) :]) for p in _PREFIXES if name.startswith(p) and name[len(p) + 2 :]]
    return [name, *(f"{prefix} {said}" for prefix, rest in rests for said in _spacings(rest))]


def _from_rgb(rgb: tuple[float, ...]) -> str | None:
    if not all(0 <= part <= 255 for part in rgb):
        return None
    scale = 255 if max(rgb) <= 1 else 1
    return "#" + "".join(f"{round(part * scale):02x}" for part in rgb)
