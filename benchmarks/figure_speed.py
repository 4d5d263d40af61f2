"""How long a follow-up turn takes beside a cold Rscript of the same script, and how time grows.

    python benchmarks/figure_speed.py [--repeats 5] [--rows 100000 1000000]

A turn is timed from its words to its checked PNG. The script saves a PNG, a PDF and an SVG, so it
is also timed with all but the PNG taken out, and the turn is also timed with all its files written.
"""

import argparse
import os
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import ocula
from ocula.runtime.r import rscript
from ocula.study.files import write_all

CASES = {
    "volcano": (
        "sample:deseq2",
        "volcano plot, label the top 5 up and down genes",
        ("legend at the bottom", "legend on the right"),
    ),
    "box": (
        "sample:patients",
        "box plot of EGFR by stage",
        ("use theme_bw()", "use theme_classic()"),
    ),
    "survival": (
        "sample:patients",
        "Kaplan-Meier curves by treatment",
        ("use the Dark2 palette", "use the Set1 palette"),
    ),
    "heatmap": (
        "sample:expression",
        "clustered heatmap",
        ("use the viridis palette", "use the magma palette"),
    ),
}


def seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def ask(study: ocula.Study, request: str) -> None:
    turn = study.ask(request)
    if turn.status != "done" or turn._png is None:
        raise SystemExit(f"{request!r} drew nothing: {turn.reply}")


def run_cold(script: Path) -> None:
    command, environment = rscript()
    subprocess.run(
        [*command, script.name], cwd=script.parent, env=environment, check=True, capture_output=True
    )


def follow_ups(folder: Path, repeats: int) -> None:
    print(
        "| Figure | Turn | Rscript | Ratio | Rscript, PNG only | Ratio | Turn and files | Ratio |"
    )
    print("|---|---|---|---|---|---|---|---|")
    for name, (source, first, changes) in CASES.items():
        study, runs = ocula.open(source), []
        ask(study, first)
        for repeat in range(repeats):
            turn = seconds(ask, study, changes[repeat % 2])
            files = seconds(write_all, study._conversation, folder)
            script, short = folder / "figure.R", folder / "png_only.R"
            short.write_text(
                "ggsave(".join(script.read_text("utf-8").split("ggsave(")[:2]), "utf-8"
            )
            runs.append((turn, seconds(run_cold, script), seconds(run_cold, short), turn + files))
        turn, cold, png, whole = map(statistics.median, zip(*runs, strict=True))
        print(
            f"| {name} | {turn:.2f} s | {cold:.2f} s | {turn / cold:.2f} | {png:.2f} s"
            f" | {turn / png:.2f} | {whole:.2f} s | {whole / cold:.2f} |"
        )


def growth(folder: Path, counts: list[int]) -> None:
    print("\n| Rows | File to all outputs | Over the row above | Rscript | Ratio | PDF | SVG |")
    print("|---|---|---|---|---|---|---|")
    ask(ocula.open(CASES["volcano"][0]), CASES["volcano"][1])  # R is warm for every size alike
    before = None
    for rows in counts:
        random = np.random.default_rng(0)
        effect = random.normal(0, 1, rows)
        padj = np.minimum(1, np.exp(-(effect**2) * random.exponential(1, rows)))
        table = pd.DataFrame({"gene": [f"G{n}" for n in range(rows)], "logFC": effect, "FDR": padj})
        table.to_csv(source := folder / f"results_{rows}.csv", index=False)
        whole = seconds(draw_and_write, source, folder)
        pdf, svg = ((folder / f"figure.{suffix}").stat().st_size / 1e6 for suffix in ("pdf", "svg"))
        cold, grown = (
            seconds(run_cold, folder / "figure.R"),
            f"{whole / before:.1f}" if before else "",
        )
        print(
            f"| {rows:,} | {whole:.1f} s | {grown} | {cold:.1f} s | {whole / cold:.2f}"
            f" | {pdf:.2f} MB | {svg:.2f} MB |"
        )
        before = whole


def draw_and_write(source: Path, folder: Path) -> None:
    study = ocula.open(source)
    ask(study, CASES["volcano"][1])
    write_all(study._conversation, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--rows", type=int, nargs="*", default=[100_000, 1_000_000])
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        os.environ["OCULA_HOME"] = scratch
        follow_ups(Path(scratch), options.repeats)
        growth(Path(scratch), options.rows)


if __name__ == "__main__":
    main()
