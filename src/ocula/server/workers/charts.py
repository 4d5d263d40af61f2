"""The numbers of a histogram or a profile, for the page to plot."""

from pathlib import Path

import numpy as np
from PIL import Image

from ocula.server.schemas.data import Chart

_MOST_BYTES = 2**20


def chart_of(role: str, picture: Path) -> Chart | None:
    """From the CSV beside a chart's picture, and the titles that the picture carries."""
    table = picture.with_suffix(".csv")
    if picture.suffix != ".png" or not table.exists() or table.stat().st_size > _MOST_BYTES:
        return None
    header, *lines = table.read_text(encoding="utf-8").splitlines()
    if header not in ("low,high,count", "position,value"):
        return None
    first, *others = np.loadtxt(lines, delimiter=",", ndmin=2).T.tolist()
    with Image.open(picture) as image:
        axes = image.info
    is_histogram = len(others) == 2
    return Chart(
        role=role,
        kind="histogram" if is_histogram else "line",
        x=[*first, others[0][-1]] if is_histogram else first,
        y=others[-1],
        x_title=axes.get("x title", ""),
        y_title=axes.get("y title", ""),
        log_y=axes.get("y scale") == "log",
    )
