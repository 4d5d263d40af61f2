"""Contact sheets: several pictures side by side, each under its title."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont, ImageOps

from ocula import render
from ocula.analysis.workspace import Workspace
from ocula.state.base import Page
from ocula.state.colors import lightness
from ocula.state.scene import Annotations, Scene

_SIDE = 480
_GAP, _LINE, _NOTE_LINES = 12, 19, 3
_INK, _WARNING, _FAILURE, _PAPER = "#1c2128", "#8a5a00", "#b3261e", "#eceff2"


@dataclass(frozen=True)
class Tile:
    title: str
    picture: str | None
    """A PNG's path. Without one, the note takes its place."""
    note: str = ""


def write_sheet(scenes: Sequence[Scene], workspace: Workspace, path: Path) -> Path:
    across = len(scenes) if len(scenes) < 4 else -(-len(scenes) // 2)
    size = across * _SIDE, -(-len(scenes) // across) * _SIDE
    sheet = Image.new("RGB", size, scenes[0].background)
    page = Page(width=_SIDE, height=_SIDE, unit="px", dpi=96)
    plain = Annotations(legend=False, axes=False, outline=True)
    pen, font = ImageDraw.Draw(sheet), ImageFont.truetype(findfont("DejaVu Sans"), _SIDE // 22)
    for place, scene in enumerate(scenes):
        left, top = place % across * _SIDE, place // across * _SIDE
        png = render.draw(scene.but(page=page, annotations=plain, title=""), workspace).png
        sheet.paste(Image.open(BytesIO(png)), (left, top))
        ink = "black" if lightness(scene.background) > 0.5 else "white"
        pen.text((left + _SIDE / 2, top + 10), scene.title or "", ink, font, "mt")
    sheet.save(path)
    return path


def write_tiles(tiles: Sequence[Tile], path: Path) -> Path:
    """Of pictures that are drawn already; one at a time is in memory."""
    width, height = _SIDE, _SIDE // 3
    if first := next((tile.picture for tile in tiles if tile.picture), None):
        with Image.open(first) as image:
            height = min(round(width * image.height / image.width), 2 * _SIDE)
    has_notes = any(tile.picture and tile.note for tile in tiles)
    step = width + _GAP, 30 + height + has_notes * (_NOTE_LINES * _LINE + 6) + _GAP
    across = len(tiles) if len(tiles) < 4 else math.ceil(math.sqrt(len(tiles)))
    size = across * step[0] + _GAP, math.ceil(len(tiles) / across) * step[1] + _GAP
    sheet = Image.new("RGB", size, _PAPER)
    pen = ImageDraw.Draw(sheet)
    large, small = (ImageFont.truetype(findfont("DejaVu Sans"), points) for points in (20, 15))
    for place, tile in enumerate(tiles):
        left, top = place % across * step[0] + _GAP, place // across * step[1] + _GAP + 30
        title = tile.title
        while large.getlength(title) > width:
            title = "…" + title[2:]
        pen.text((left, top - 8), title, _INK, large, "ls")
        if tile.picture:
            with Image.open(tile.picture) as image:
                fitted = ImageOps.contain(image, (width, height), Image.Resampling.LANCZOS)
            sheet.paste(fitted, (left + (width - fitted.width) // 2, top))
        else:
            pen.rectangle((left, top, left + width - 1, top + height - 1), outline="#c4cad1")
        inset = 0 if tile.picture else _GAP
        most = _NOTE_LINES if tile.picture else max((height - 2 * inset) // _LINE, 1)
        lines = textwrap.wrap(tile.note, 54, max_lines=most, placeholder=" …")
        for number, line in enumerate(lines):
            at = left + inset, top + (inset or height + 4) + number * _LINE
            pen.text(at, line, _WARNING if tile.picture else _FAILURE, small)
    sheet.save(path, compress_level=3)
    return path
