"""Asks for features by name, and counts how often they are right, asked about, or wrong.

    python benchmarks/features.py DATA [--vision] [--improve]

`features.csv` gives each query's right isovalues, or none where the thing is absent. They are
model-labelled, from sweeps of pictures and from what the data's sources say that it is.
"""

import argparse
import csv
import os
import shutil
import subprocess
import sys
import time
import zlib
from collections import Counter
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import ocula

QUERIES = Path(__file__).with_suffix(".csv")


def nameless(volume, data):
    """A copy in a folder of its own, so that no file's name gives anything away."""
    folder = Path(os.environ["OCULA_HOME"]) / "volumes" / f"{zlib.crc32(volume.encode()):08x}"
    folder.mkdir(parents=True, exist_ok=True)
    copy = folder / f"a{''.join(Path(volume).suffixes)}"
    return copy if copy.exists() else shutil.copyfile(data / volume, copy)


def verdict(query, data):
    study = ocula.open(nameless(query["volume"], data), size=(320, 240))
    turn = study.ask(query["request"])
    drawn = [layer.get("value") for layer in study.state["layers"] if layer["visible"]]
    if turn.status != "done":
        return ("asked back" if query["low"] else "right"), drawn
    low, high = (float(query[end] or "nan") for end in ("low", "high"))
    is_right = len(drawn) == 1 and drawn[0] is not None and low <= drawn[0] <= high
    return ("right" if is_right else "wrong"), drawn


def score(title, data, show):
    with QUERIES.open(encoding="utf-8") as file:
        queries = list(csv.DictReader(file))
    tally = Counter()
    for query in queries:
        found, drawn = verdict(query, data)
        tally.update([found, (bool(query["low"]), found)])
        if show and found != "right":
            print(f"  {found}: {query['volume']}: {query['request']} {drawn}", flush=True)
    counts = ", ".join(f"{tally[one]} {one}" for one in ("right", "asked back", "wrong"))
    present = sum(bool(query["low"]) for query in queries)
    print(f"{title}: {counts}; {tally[True, 'right']} of {present} present were found", flush=True)


def cold_seconds(head, request, out):
    started = time.perf_counter()
    command = [sys.executable, "-m", "ocula", "ask", head, request, "--out", out]
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started


def speed(head, out):
    requests = "show the skull", "isosurface at 1430"
    pairs = [[cold_seconds(head, request, out) for request in requests] for _ in range(5)]
    skull, plain = (median(seconds) for seconds in zip(*pairs, strict=True))
    print(f"the skull by name: {skull:.2f} s, {skull / plain:.2f} times a plain isosurface")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with volumes in it")
    parser.add_argument("--vision", action="store_true", help="use the local vision models")
    parser.add_argument("--improve", action="store_true", help="and score again after improving")
    parser.add_argument("--show", action="store_true", help="print each miss")
    options = parser.parse_args()
    volumes = options.data.absolute() / "volumes"
    with TemporaryDirectory() as home:
        os.environ.update(OCULA_HOME=home, OCULA_LOCAL_VISION=str(options.vision))
        score("with vision" if options.vision else "without vision", volumes, options.show)
        if options.improve:
            subprocess.run([sys.executable, "-m", "ocula", "improve"], check=True)
            score("after improve", volumes, options.show)
        if not options.vision:
            speed(volumes / "headsq.vti", home)


if __name__ == "__main__":
    main()
