"""Turns and studies as a notebook shows them. All text stays text."""

from collections.abc import Iterable
from html import escape
from io import BytesIO

from PIL import Image

from ocula.study.turn import data_url

_COLORS = {"done": "#2e8540", "partial": "#b26a00", "unclear": "#b26a00", "failed": "#d0342c"}
_WIDEST = 760
"""In CSS pixels: a figure has many more, for print."""
# Without these, text between two dollar signs is typeset as mathematics.
_PLAIN = 'class="tex2jax_ignore mathjax_ignore" style="white-space:pre-wrap;margin:0.4em 0"'


def image(picture: bytes | None, description: str) -> str:
    if not picture:
        return ""
    width = min(Image.open(BytesIO(picture)).width, _WIDEST)
    return (
        f'<img src="{data_url(picture)}" alt="{escape(description)}" width="{width}" '
        'style="max-width:100%;height:auto">'
    )


def line(status: str, text: str) -> str:
    return f'<div {_PLAIN}><b style="color:{_COLORS[status]}">{status}</b> {escape(text)}</div>'


def heading(text: str) -> str:
    return f"<div {_PLAIN}><b>{escape(text)}</b></div>"


def paragraph(text: str) -> str:
    return f"<div {_PLAIN}>{escape(text)}</div>"


def warnings(said: Iterable[str]) -> str:
    mark = f'<b style="color:{_COLORS["partial"]}">Warning</b>'
    return "".join(f"<div {_PLAIN}>{mark} {escape(one)}</div>" for one in said)
