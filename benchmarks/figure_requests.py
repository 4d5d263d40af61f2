"""Scores the interpreter on requests about tables, by the figure that each one leaves.

    python benchmarks/figure_requests.py DATA_FOLDER [batch files] [--run] [--show]

The case format is in requests/figure/README.md.
"""

import argparse
import json
import math
from collections import Counter
from colorsys import rgb_to_hls
from pathlib import Path
from typing import Any, get_args

import numpy as np
from figure_view import Cells, Rows, View
from PIL.ImageColor import getrgb

from ocula.analysis.workspace import Workspace
from ocula.engine.draft import Draft
from ocula.engine.timeline import Timeline
from ocula.errors import OculaError
from ocula.language import interpret
from ocula.settings import Settings
from ocula.state.figure import Figure, Panel
from ocula.state.figure.grammar import Part

BATCHES = Path(__file__).parent / "requests" / "figure"
PLAIN_COLORS = ("red", "orange", "green", "blue", "purple", "grey")
FOUND = {
    "effect", "p", "mean", "term", "count", "ratio", "total", "chromosome", "position", "column",
    "against", "time", "event", "event_values", "estimate", "low", "high", "se", "value", "names",
    "columns", "long", "stacked", "statistic", "layout", "labels.column", "joined",
    "sets",
}  # fmt: skip
"""What a new plot may settle for itself where the request does not say."""


def same_color(wanted: str, got: str) -> bool:
    """Plain "red" allows any shade that goes by it; "firebrick" or a hex colour is exact."""
    (hue, light, rich), own = (rgb_to_hls(*np.divide(getrgb(c), 255)) for c in (wanted, got))
    alike = rich < 0.15 or abs((hue - own[0] + 0.5) % 1 - 0.5) < 0.07
    near = alike and (rich < 0.15) == (own[2] < 0.15) and abs(light - own[1]) < 0.27
    return near if wanted in PLAIN_COLORS else getrgb(wanted) == getrgb(got)


def fits(wanted: Any, got: Any, before: Any = None) -> bool:
    if wanted == "*":
        return True
    if wanted == "given":
        return got not in (None, "", False)
    if wanted in ("more", "less"):
        return got is not None and got != before and (got > (before or 1)) == (wanted == "more")
    if isinstance(wanted, dict) and "any" in wanted:
        return any(fits(one, got, before) for one in wanted["any"])
    if isinstance(wanted, dict) and "between" in wanted:
        return got is not None and wanted["between"][0] <= got <= wanted["between"][1]
    if isinstance(got, Rows | Cells):
        return wanted is not None and got.fits(wanted)
    if wanted is None or wanted is False or wanted == []:
        return not got
    if got is None:
        return False
    if isinstance(wanted, dict):
        return isinstance(got, dict) and all(fits(v, got.get(k)) for k, v in wanted.items())
    if isinstance(got, set):
        return len(got) == wanted if isinstance(wanted, int) else got == set(wanted)
    if isinstance(wanted, list):
        got = list(got.values()) if isinstance(got, dict) else list(got)
        if isinstance(wanted[0], str) and got[len(wanted) :] == got[: -len(wanted)]:
            got = got[: len(wanted)]  # colours that alternate
        return len(wanted) == len(got) and all(map(fits, wanted, got))
    if isinstance(wanted, str) and isinstance(got, str):
        return same_color(wanted, got) if got.startswith("#") else wanted.lower() == got.lower()
    if isinstance(wanted, str) or isinstance(got, str):
        return False
    return math.isclose(wanted, got, rel_tol=0.005)


_FOLLOWS = {
    "width_mm": ("height_mm",), "height_mm": ("width_mm",), "dpi": ("width_mm", "height_mm"),
    "pixels": ("width_mm", "height_mm", "dpi"), "facets": ("facets.rows", "facets.columns"),
    "facets.ncol": ("facets.rows", "facets.columns"), "palette": ("colors",),
    "colors": ("palette",), "color": ("colors", "color_title", "points.color"),
    "sorted": ("order",), "order": ("sorted",), "bins": ("bin_width",), "x": ("x_title",),
    "y": ("y_title",), "rows": ("order", "sorted"), "error_bars.kind": ("mean.shown", "band.shown"),
    "labels.top": ("labels.by",), "fit.method": ("fit.per_group",),
}  # fmt: skip
"""What may change along with a thing that was asked for."""


def faults(expect: dict[str, Any], now: View, before: View) -> list[str]:
    """What is not as asked, and what changed though nothing asked for it."""
    if "either" in expect:
        rest = {key: value for key, value in expect.items() if key != "either"}
        return min((faults(rest | one, now, before) for one in expect["either"]), key=len)
    wanted = {now.key(key): value for key, value in expect.items()}
    for key in list(wanted):
        if (part := key.partition(".")[0]) in get_args(Part) and "." in key and wanted[key] != "*":
            if isinstance(wanted[key], dict) and None in wanted[key].get("any", ()):
                continue  # it may be left as it is
            wanted.setdefault(f"{part}.shown", True)
    found = [
        f"{key} is {now.seen.get(key)!r}, not {value!r}"
        for key, value in wanted.items()
        if not fits(value, now.seen.get(key), before.seen.get(key))
    ]
    free = {*wanted, *(other for key in wanted for other in _FOLLOWS.get(key, ()))}
    if wanted.get("plot") == "heatmap" and "stacked" in now.asked:
        free |= {"x", "y"}  # a matrix's axes are its own rows and columns
    gone = {key.partition(".")[0] for key, value in wanted.items() if ".shown" in key and not value}
    new_plot = "plot" in wanted
    for key in sorted({*now.asked, *before.asked} - free):
        asked, seen = now.asked.get(key), now.seen.get(key)
        same = asked == before.asked.get(key) or (not new_plot and seen == before.seen.get(key))
        lapsed = new_plot and key != "rows" and (not asked or key in FOUND)
        if not (same or lapsed or key.partition(".")[0] in gone):
            found.append(f"{key} became {seen!r} unasked")
    return found


def judge(expect: dict[str, Any], draft: Draft, start: Figure) -> list[str]:
    figure, workspace, expect = draft.state, draft.workspace, dict(expect)
    values = {key: value for outcome in draft.outcomes for key, value in outcome.values.items()}
    answer = expect.pop("answer", {})
    found = [] if fits(answer, values) else [f"the answer is {values}, not {answer}"]
    panels = expect.pop("panels", [{}] * len(start.panels))
    if len(panels) != len(figure.panels):
        return [*found, f"there are {len(figure.panels)} panels, not {len(panels)}"]
    for place, (own, panel) in enumerate(zip(panels, figure.panels, strict=True)):
        old = start.panels[place] if place < len(start.panels) else Panel(source=panel.source)
        now, before = View(panel, workspace), View(old, workspace)
        now.add_page(figure)
        before.add_page(start)
        found += faults(expect | own, now, before)
    return found


def score(
    case: dict[str, Any], folder: Path, workspace: Workspace, run: bool, resolve=interpret
) -> tuple[str, str]:
    """The verdict on one case, and the reason where it is not "right"."""
    timeline = Timeline((Figure(source=str(folder / case["data"])),), 0)
    for place, request in enumerate([*case.get("setup", ()), case["request"]], 1):
        start, draft = timeline.present, Draft(timeline, workspace)
        try:
            (resolve if place > len(case.get("setup", ())) else interpret)(request, draft)
        except Exception as error:
            return "crashed", f"“{request}” raised {error!r}"
        why = f"{draft.status}: unused {draft.unused}; {' '.join(draft.objections)}"
        if draft.status != "done" and place <= len(case.get("setup", ())):
            return "declined", f"the setup “{request}” was {why}"
        timeline = draft.timeline.advanced(draft.state)
    if draft.status != "done":
        return ("right", "") if case["expect"] == "decline" else ("declined", why)
    if case["expect"] == "decline":
        return "wrong", "should be declined: " + " ".join(one.says for one in draft.outcomes)
    if run and draft.state.layers:
        from ocula.ggplot import draw

        try:
            draw(draft.state, workspace)
        except OculaError as error:
            return "script failed", str(error)
    assert isinstance(start, Figure)
    found = judge(case["expect"], draft, start)
    return ("wrong", "; ".join(found)) if found else ("right", "")


def report(name: str, tally: Counter[str]) -> None:
    total = tally.total()
    others = "".join(f", {tally[key]} {key}" for key in ("crashed", "script failed") if tally[key])
    print(
        f"{name}: {tally['right']} of {total} right ({tally['right'] / total:.1%}),"
        f" {tally['wrong']} wrong yet done, {tally['declined']} declined{others}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="the folder of real tables")
    parser.add_argument("batches", type=Path, nargs="*", help="by default, all of them")
    parser.add_argument("--run", action="store_true", help="also draw each figure with R")
    parser.add_argument("--show", action="store_true", help="list the misses")
    options = parser.parse_intermixed_args()
    folder, total = options.folder.absolute(), Counter[str]()
    workspace = Workspace(Settings(), folder)
    for batch in options.batches or sorted(BATCHES.glob("*.jsonl")):
        tally = Counter[str]()
        for line, text in enumerate(batch.read_text(encoding="utf-8").splitlines(), 1):
            case = json.loads(text)
            verdict, why = score(case, folder, workspace, options.run)
            tally[verdict] += 1
            if options.show and verdict != "right":
                turns = " → ".join([*case.get("setup", ()), case["request"]])
                print(f"  {batch.stem}:{line} {verdict} [{Path(case['data']).name}] {turns}")
                print(f"      {why}")
        report(batch.stem, tally)
        total += tally
    report("all", total)


if __name__ == "__main__":
    main()
