"""An exploration as one HTML page, with its pictures inside it."""

import base64
import shlex
from pathlib import Path
from typing import Any

import jinja2

from ocula.explore.conclusion import Conclusion
from ocula.explore.notebook import Notebook
from ocula.store.journal import StudyRecord
from ocula.wording import byte_size, number, point


def write_report(
    notebook: Notebook, conclusion: Conclusion, study: StudyRecord, folder: Path, **facts: Any
) -> Path:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("ocula.explore", "."), autoescape=True, trim_blocks=True
    )
    environment.filters |= {
        "inline": lambda png: f"data:image/png;base64,{base64.b64encode(png).decode()}",
        "number": number,
        "point": point,
        "bytes": byte_size,
        "shell": shlex.quote,
    }
    page = environment.get_template("report.html").render(
        notebook=notebook, conclusion=conclusion, study=study, **facts
    )
    (path := folder / "exploration.html").write_text(page, encoding="utf-8")
    return path
