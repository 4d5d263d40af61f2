"""Contact sheets: several scenes side by side, each under its title."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

from ocula import render
from ocula.analysis.workspace import Workspace
from ocula.state.base import Page
from ocula.state.colors import lightness
from ocula.state.scene import Annotations, Scene

_SIDE = 480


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
