"""Runs a figure's script in R: once to draw and measure it, and once for its other files."""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from ocula.errors import OculaError
from ocula.ggplot.csv_files import FORMULA, saved
from ocula.ggplot.script import Script
from ocula.ggplot.syntax import Code, call, literal, text
from ocula.runtime.r import run_apart, run_r, work_folder
from ocula.settings import Settings
from ocula.state.figure import Figure
from ocula.state.figure.steps import PLACEMENT

_HARNESS = Path(__file__).with_name("harness.R")
_SECONDS, _CELLS_A_SECOND = 120, 20_000
_PREVIEW_DPI = 100


def render(
    script: Script, figure: Figure, preview: bool, settings: Settings
) -> tuple[bytes, dict[str, Any]]:
    """The PNG, and what `harness.R` measured."""
    page = figure.page
    dpi = min(page.dpi, _PREVIEW_DPI) if preview else page.dpi
    inspection = call(
        "inspect",
        '"plotting.R"',
        tests=f"as.character({literal(script.tests)})",
        family=text(figure.theme.font or "sans"),
        pixels=literal([max(1, round(side * dpi / page.dpi)) for side in page.pixels]),
        dpi=str(dpi),
        background=text(figure.background),
    )
    with _ran(script, [inspection], settings) as folder:
        measured = json.loads((folder / "measured.json").read_text("utf-8"))
        return (folder / "picture.png").read_bytes(), measured


def export(
    script: Script, figure: Figure, png: bytes, folder: Path, settings: Settings
) -> dict[str, Path]:
    stem, tables = script.stem, dict[str, Code]()
    # Only the last panel can be without a plot.
    current = script.plotted[min(figure.layout.place, len(script.plotted) - 1)]
    tables["table"] = current or next(filter(None, script.plotted), "")
    if len(script.plotted) > 1:
        tables |= {
            f"table_{a}": own for a, own in zip(ascii_lowercase, script.plotted, strict=False)
        }
    tables = {role: own for role, own in tables.items() if own}
    if script.tests:
        places = literal(PLACEMENT)
        tables["tests"] = f"select({call('bind_rows', *script.tests)}, !any_of({places}))"
    names = {"pdf": f"{stem}.pdf", "svg": f"{stem}.svg"}
    names |= {role: f"{stem}_{role}.csv" for role in tables}
    work = ['source("plotting.R", encoding = "UTF-8")', script.saving["pdf"], script.saving["svg"]]
    work += [
        call("save_table", own, text(names[role]), text(FORMULA)) for role, own in tables.items()
    ]
    written = {"image": folder / f"{stem}.png", "script": folder / f"{stem}.R"}
    with _ran(script, work, settings) as made:
        names |= {
            Path(file).stem.removeprefix(f"{stem}_"): file
            for file in (*script.inputs, *script.pictures)
        }
        written |= {
            role: Path(shutil.copyfile(made / file, folder / file)) for role, file in names.items()
        }
    written["image"].write_bytes(png)
    written["script"].write_text(script.whole, encoding="utf-8")
    return written


@contextmanager
def _ran(script: Script, work: Sequence[Code], settings: Settings) -> Iterator[Path]:
    with work_folder() as folder:
        for file, data in script.inputs.items():
            shutil.copyfile(saved(data), folder / file)
        for file, png in script.pictures.items():
            (folder / file).write_bytes(png)
        (folder / "plotting.R").write_text(script.plotting, encoding="utf-8")
        job = folder / "job.R"
        # Apart from the script's own variables, which generated code may name as it likes.
        lines = ["local({", _HARNESS.read_text("utf-8"), *work, "})"]
        job.write_text("\n".join(lines), encoding="utf-8")
        cells = sum(data.frame.size for data in script.inputs.values())
        seconds = _SECONDS + cells / _CELLS_A_SECOND
        result = run_apart(job, seconds, settings) if script.is_generated else run_r(job, seconds)
        if not result.ok:
            raise OculaError(
                f"R could not draw this figure: {' '.join(result.error.split())[:900]}"
            )
        yield folder
