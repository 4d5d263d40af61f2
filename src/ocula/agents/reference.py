"""A picture to imitate: what its pixels and a vision model say, and the actions that follow."""

from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any, Literal

import numpy as np
from PIL import Image, ImageColor, ImageOps

from ocula import actions
from ocula.actions.base import Action
from ocula.agents.job import prompt
from ocula.agents.plans import Form
from ocula.agents.words import clipped
from ocula.engine.draft import Draft
from ocula.errors import OculaError
from ocula.models.team import Blind, Team
from ocula.state.scene import Scene
from ocula.wording import listing, plural

MOST_PIXELS = 100_000_000
_SIDE = 768
_MOST_COLORS = 8
_GREY, _APART, _RARE = 20, 24, 0.02


class Look(Form):
    kind: str
    is_sketch: bool = False
    colors: list[str] = []
    theme: Literal["classic", "minimal", "bw", "gray", "dark", "void"] | None = None
    legend: Literal["right", "left", "top", "bottom", "none"] | None = None
    annotations: list[str] = []


@dataclass(frozen=True)
class Reference:
    png: bytes
    background: str
    palette: tuple[str, ...]
    """The commonest first. Greys are left out: they are text, axes and grid."""


def read_reference(path: Path) -> Reference:
    try:
        with Image.open(path.expanduser()) as given:
            if given.width * given.height > MOST_PIXELS:
                raise ValueError(f"it has more than {MOST_PIXELS:,} pixels")
            upright = ImageOps.exif_transpose(given).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        why = getattr(error, "strerror", None) or error
        why = "it is not a PNG, JPEG or other raster picture" if "identify" in str(why) else why
        raise OculaError(f"Cannot use {path} as a reference: {why}.") from None
    image = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB")
    # Averaging would make colours that are not in the picture.
    pixels = np.asarray(ImageOps.contain(image, (_SIDE, _SIDE), Image.Resampling.NEAREST))
    image.thumbnail((_SIDE, _SIDE))
    image.save(png := BytesIO(), "PNG")
    rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    paper = np.median(rim, axis=0)
    paper = np.full(3, 255) if paper.min() > 247 else paper
    return Reference(png.getvalue(), _hex(paper), _palette(pixels.reshape(-1, 3), paper))


def describe(reference: Reference, team: Team) -> Look | None:
    """None where no model can see."""
    if team.endpoint("vision") is None:
        return None
    try:
        measured = f"Colours measured in it: {', '.join(reference.palette) or 'only greys'}."
        look = team.fill("vision", Look, prompt("reference"), measured, [reference.png])
    except Blind:
        return None
    team.note("reference", **look.model_dump(exclude_defaults=True))
    return look


def in_words(look: Look) -> str:
    """Colours and theme are not the planner's to copy: `imitate` does that, where it may."""
    marks = "; ".join(clipped(one, 120) for one in look.annotations[:8])
    wanted = f" With: {marks}." * bool(marks)
    return f"{clipped(look.kind, 160)}.{wanted}"


def look_in_words(reference: Reference, look: Look | None) -> str:
    colors = ", ".join(_ordered(reference, look))
    theme = f" Theme: {look.theme}." if look and look.theme and not look.is_sketch else ""
    return f" Colours: {colors}, unless the request names others." * bool(colors) + theme


def imitate(reference: Reference, look: Look | None, draft: Draft) -> None:
    """Sets only what the turn's own actions have left alone, so that the request wins."""
    asked = {
        f"{step.action.action}.{name}" for step in draft.steps for name in step.action.parameters
    }
    taken = []
    for what, action in _imitations(reference, look, draft, asked):
        try:
            action.apply(draft.state, draft.workspace)
        except OculaError:
            continue
        draft.apply(action)
        taken.append(what)
    if taken:
        draft.note(f"The reference gave its {listing(dict.fromkeys(taken))}.")
    if look is None:
        draft.note("No model here can see it, so its palette and background are all that was read.")


def _imitations(
    reference: Reference, look: Look | None, draft: Draft, asked: set[str]
) -> Iterator[tuple[str, Action]]:
    state, is_sketch = draft.state, bool(look and look.is_sketch)
    if not is_sketch and "set_background.color" not in asked:
        yield "background", actions.SetBackground(color=reference.background)
    colors = _ordered(reference, look)
    if isinstance(state, Scene):
        chosen = {step.action.parameters.get("color") for step in draft.steps}
        plain = [layer for layer in state.shown if layer.color and layer.color not in chosen]
        for layer, color in zip(plain, colors, strict=False):
            yield "palette", actions.SetStyle(layers=(layer.id,), color=color)
        return
    if colors and not state.program and not _has_own_colors(state, asked):
        yield from (("palette", action) for action in _coloring(colors, draft))
    if look and look.theme and not is_sketch and "set_theme.name" not in asked:
        yield "theme", actions.SetTheme(name=look.theme)
    if look and look.legend not in (None, "none") and "set_legend.position" not in asked:
        yield "legend's place", actions.SetLegend(position=look.legend)


def _has_own_colors(figure: Any, asked: set[str]) -> bool:
    from ocula.ggplot.recipes import MAIN_PARTS

    recipe, styles = figure.intent.recipe, figure.intent.styles
    main = ("marks", recipe and MAIN_PARTS[recipe.kind])
    is_plain = "style_part.color" in asked and any(styles[p].color for p in styles if p in main)
    return is_plain or bool(asked & {"set_colors.colors", "set_colors.palette"})


def _coloring(colors: tuple[str, ...], draft: Draft) -> Iterator[Action]:
    intent, scales = draft.state.intent, draft.state.scales
    scale = scales.get("fill") or scales.get("color")
    if scale is None:
        yield actions.StylePart(color=colors[0])
    elif intent.recipe and intent.recipe.kind in ("volcano", "ma") and colors[1:]:
        # The warmer colour is for what goes up, in the reference as everywhere.
        down, up = sorted(
            colors[:2], key=lambda c: ImageColor.getrgb(c)[0] - ImageColor.getrgb(c)[2]
        )
        yield actions.SetColors(levels={"Up": up, "Down": down} | intent.colors.levels)
    elif len(colors) >= (needed := max(len(scale.values or ()), 2)):
        yield actions.SetColors(colors=colors[: len(scale.values or colors)])
    else:
        has = plural(len(colors), "colour")
        draft.note(f"The reference has {has} and the plot needs {needed}, so it keeps its own.")


def _ordered(reference: Reference, look: Look | None) -> tuple[str, ...]:
    """A model knows which colour comes first; the pixels know which colour it is."""
    named = []
    for color in look.colors[:_MOST_COLORS] if look and reference.palette else ():
        try:
            rgb = np.array(ImageColor.getrgb(color.replace(" ", ""))[:3])
        except ValueError:
            continue
        away = {own: np.linalg.norm(rgb - ImageColor.getrgb(own)) for own in reference.palette}
        named += [min(away, key=away.__getitem__)] * bool(np.ptp(rgb) > _GREY)
    return tuple(dict.fromkeys([*named, *reference.palette]))


def _palette(pixels: np.ndarray, paper: np.ndarray) -> tuple[str, ...]:
    is_ink = np.linalg.norm(pixels - paper, axis=1) > _APART
    colored = pixels[is_ink & (np.ptp(pixels, axis=1) > _GREY)]
    _, cells, counts = np.unique(colored // 16, axis=0, return_inverse=True, return_counts=True)
    found: list[np.ndarray] = []
    for cell in np.argsort(-counts)[:64]:
        color = np.median(colored[cells == cell], axis=0)
        is_common = counts[cell] >= max(_RARE * len(colored), 12)
        if is_common and not any(_is_shade(color, other, paper) for other in found):
            found.append(color)
    return tuple(map(_hex, found[:_MOST_COLORS]))


def _is_shade(color: np.ndarray, other: np.ndarray, paper: np.ndarray) -> bool:
    """The same ink, or the same thinned by the paper, as at an edge or under a translucent mark."""
    own, theirs = color - paper, other - paper
    cosine = own @ theirs / (np.linalg.norm(own) * np.linalg.norm(theirs))
    return bool(np.linalg.norm(color - other) < _APART or cosine > 0.99)


def _hex(rgb: np.ndarray) -> str:
    return "#" + bytes(round(float(part)) for part in rgb).hex()
