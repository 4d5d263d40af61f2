"""Scores the built-in interpreter on requests about volumes, by the state that each leads to.

    python benchmarks/scene_requests.py VOLUMES [BATCH...] [--misses]

The case format is in requests/scene/README.md. Nothing is drawn.
"""

import argparse
import json
import math
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np

from ocula import language, sources
from ocula.analysis.coloring import color_range
from ocula.analysis.viewpoint import Compass
from ocula.analysis.workspace import Workspace
from ocula.engine.draft import Draft
from ocula.engine.timeline import Timeline
from ocula.settings import Settings
from ocula.state.colors import to_hex
from ocula.state.derived import Reduce, terms_of
from ocula.state.scene import Correction
from ocula.study.opening import first_state

BATCHES = Path(__file__).parent / "requests" / "scene"
SETTINGS = Settings(local_vision=False)
SWITCHES = ("colorbar", "legend", "scalebar", "timestamp", "axes", "outline")
FOLLOW_THE_DATA = ("field", "component", "time", "shape", "spacing", "length_units", "field_units")


@cache
def workspace_for(path):
    return Workspace(SETTINGS, path if sources.kind_of(path) == "collection" else path.parent)


def side(direction):
    axis = int(np.abs(direction).argmax())
    if abs(direction[axis]) < 0.95:
        return tuple(np.round(direction, 3).tolist())
    return f"{'+' if direction[axis] > 0 else '-'}{'xyz'[axis]}"


def operations(data, scene):
    """All that a derived field is computed by."""
    defined = scene.corrections.get(data.source, Correction()).derived
    terms = (term for one in defined if one.name == data.field for term in terms_of(one.formula))
    found = set()
    for term in terms:
        if isinstance(term, Reduce):
            found.add(f"{term.statistic} over {term.over}")
        elif not isinstance(term, str | float):
            found.add(getattr(term, "op", None) or getattr(term, "method", None) or "convert")
    return sorted(found)


def numbers_in(thing):
    if isinstance(thing, dict | list | tuple):
        parts = thing.values() if isinstance(thing, dict) else thing
        return [number for part in parts for number in numbers_in(part)]
    return [thing] if isinstance(thing, int | float) else []


def layer_facts(layer, scene, workspace):
    facts = layer.model_dump(mode="json")
    facts |= {"derived": operations(layer.data, scene)}
    facts |= {"color_derived": operations(layer.coloring, scene)}
    facts["units"] = workspace.field(scene, layer.data).units
    slab = facts.get("slab") or {}
    facts |= {"slab": slab.get("projection"), "thickness": slab.get("thickness")}
    facts["projection"] = facts["slab"] or {"maximum": "maximum"}.get(facts.get("blend"))
    facts |= {"source": Path(layer.data.source).name, "field": layer.data.field}
    facts |= {"time": layer.data.time, "color_by": None if layer.color else layer.coloring.field}
    facts["kind"] = "label" if layer.kind == "labels" else layer.kind
    if layer.colormap or layer.kind in ("slice", "volume"):
        facts["color_range"] = list(color_range(layer, workspace.load(scene, layer.coloring)))
    return facts


def facts_of(scene, workspace):
    facts = {name: getattr(scene, name) for name in ("background", "title", "exaggeration")}
    facts |= {name: getattr(scene.annotations, name) for name in SWITCHES}
    facts |= {"pixels": list(scene.page.pixels), "dpi": scene.page.dpi, "clips": len(scene.clips)}
    facts |= {"zoom": scene.camera.zoom, "projection": scene.camera.projection}
    has_sides = scene.annotations.sides is not False
    facts |= {"convention": scene.convention or "radiological", "sides": has_sides}
    facts |= {"rulers": len(scene.annotations.rulers), "tiled": scene.is_tiled}
    facts |= {"warp": scene.warp and scene.warp.factor, "filled": scene.map.filled}
    facts["layers"] = [layer_facts(layer, scene, workspace) for layer in scene.shown]
    facts |= {"map": scene.map.projection, "coastlines": scene.annotations.coastlines}
    facts["camera"] = scene.camera.direction, scene.camera.up
    if scene.data:
        block, compass = workspace.load(scene, scene.data), Compass(scene, workspace)
        facts |= {name: getattr(scene.data, name) for name in ("field", "component", "time")}
        facts |= {"source": Path(scene.data.source).name, "field_units": block.field.units}
        facts |= {"from": side(compass.viewpoint().direction), "vertical": side(compass.vertical)}
        facts["length_units"] = block.length_units
        if block.grid:
            facts |= {"shape": list(block.grid.shape), "spacing": list(block.grid.spacing)}
    return facts


def holds(wanted, got, before=None, key=""):
    if isinstance(wanted, dict) and "between" in wanted:
        return isinstance(got, int | float) and wanted["between"][0] <= got <= wanted["between"][1]
    if isinstance(wanted, dict) and "any" in wanted:
        return any(holds(one, got, before, key) for one in wanted["any"])
    if isinstance(wanted, dict) and "has" in wanted:
        return set(wanted["has"]) <= set(got or ())
    if wanted == "given":
        return got not in (None, "", [])
    if wanted == "changed":
        return got != before
    if wanted in ("more", "less"):
        return None not in (got, before) and (got > before if wanted == "more" else got < before)
    if isinstance(wanted, list):
        if key == "normal" and got and all(isinstance(part, int | float) for part in wanted):
            return abs(np.dot(wanted, got)) > 0.999 * np.linalg.norm(wanted) * np.linalg.norm(got)
        olds = before if isinstance(before, list) and len(before) == len(wanted) else [None] * 999
        is_list = isinstance(got, list | tuple) and len(got) == len(wanted)
        return is_list and all(map(holds, wanted, got, olds))
    if isinstance(wanted, str) and isinstance(got, str):
        if key in ("color", "background"):
            return to_hex(wanted) == got
        return wanted == got if key == "title" else wanted.casefold() == got.casefold()
    if isinstance(wanted, int | float) and isinstance(got, int | float):
        is_exact = key in ("index", "time", "component")
        return wanted == got if is_exact else math.isclose(wanted, got, rel_tol=0.01, abs_tol=1e-12)
    return wanted == got or (key == "title" and not wanted and not got)


def layers_hold(wanted, layers, before):
    olds = {(layer["id"], layer["kind"]): layer for layer in before}

    def fits(one, layer):
        old = olds.get((layer["id"], layer["kind"]), {})
        return all(holds(value, layer.get(key), old.get(key), key) for key, value in one.items())

    def pairs_off(rest, free):
        return not rest or any(
            fits(rest[0], layer) and pairs_off(rest[1:], [o for o in free if o is not layer])
            for layer in free
        )

    return len(wanted) == len(layers) and pairs_off(wanted, layers)


def faults(expect, before, after, draft):
    """The keys that are not as they should be."""
    values = {name: value for outcome in draft.outcomes for name, value in outcome.values.items()}
    files = {role for outcome in draft.outcomes for role in outcome.files}
    wrong = []
    for key, wanted in expect.items():
        if key == "layers":
            is_right = (
                bool(after[key] or values or files)
                if wanted == "any"
                else layers_hold(wanted, after[key], before[key])
            )
        elif key == "values":
            is_right = all(holds(value, values.get(name)) for name, value in wanted.items())
        elif key == "answer":
            said = numbers_in(values)
            is_right = all(
                any(math.isclose(one, got, rel_tol=2e-3) for got in said) for one in wanted
            ) and bool(said)
        elif key == "files":
            is_right = bool(files) if wanted == "given" else set(wanted) == files
        else:
            is_right = holds(wanted, after.get(key), before.get(key), key)
        wrong += [key] * (not is_right)
    return wrong + [key for key in unnamed(expect, before) if before.get(key) != after.get(key)]


def unnamed(expect, before):
    """What must stay as it was. What follows from a named change need not."""
    free = {*expect, "from"}
    if expect.keys() & {"from", "vertical", "source"}:
        free |= {"camera"}
    if "source" in expect or before.get("source") is None:
        free |= {"source", "vertical", "layers", *FOLLOW_THE_DATA}
    if expect.keys() & {"layers", "field"}:
        free |= {"source", "field", "component", "field_units", "shape", "spacing", "length_units"}
    if not before["layers"] or expect.keys() & {*FOLLOW_THE_DATA}:
        free |= {"layers"}
    if "layers" in expect:
        free |= {"tiled", "filled"}
    if expect.get("scalebar") or expect.get("rulers"):
        free |= {"projection"}
    if expect.keys() & {"pixels", "dpi"}:
        free |= {"pixels", "dpi"}
    if expect.keys() & {"legend", "colorbar"}:
        free |= {"legend", "colorbar"}
    return before.keys() - free


def take_turn(timeline, workspace, request, resolve=language.interpret):
    draft = Draft(timeline, workspace)
    resolve(request, draft)
    return draft, draft.timeline.advanced(draft.state)


def judge(case, volumes, resolve=language.interpret):
    """The verdict ("right", "wrong yet done" or "missed"), and what happened."""
    name = case["data"]
    path = sources.locate(name if name.startswith("sample:") else str(volumes / name))
    workspace = workspace_for(path)
    timeline = Timeline((first_state(path, workspace, None, None, 0),))
    for request in case.get("setup", ()):
        draft, timeline = take_turn(timeline, workspace, request)
        if draft.status != "done":
            return "missed", f"set-up {request!r}: {draft.apology}"
    before = facts_of(timeline.present, workspace)
    draft, timeline = take_turn(timeline, workspace, case["request"], resolve)
    calls = "; ".join(step.action.call for step in draft.steps)
    if case["expect"] == "decline":
        return ("wrong yet done" if draft.status == "done" else "right"), calls
    if draft.status != "done":
        return "missed", f"{calls} {draft.apology}"
    wrong = faults(case["expect"], before, facts_of(timeline.present, workspace), draft)
    return ("wrong yet done" if wrong else "right"), f"{wrong} {calls}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("volumes", type=Path)
    parser.add_argument("batches", nargs="*", help="such as 01; all of them by default")
    parser.add_argument("--misses", action="store_true", help="show each case that is not right")
    options = parser.parse_args()
    for name in options.batches or sorted(path.stem for path in BATCHES.glob("*.jsonl")):
        verdicts = Counter(dict.fromkeys(["right", "wrong yet done", "missed"], 0))
        for line in (BATCHES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines():
            try:
                verdict, what = judge(json.loads(line), options.volumes.absolute())
            except Exception as error:  # A crash is a miss, and the other cases still count.
                verdict, what = "missed", f"CRASH {error!r}"
            verdicts[verdict] += 1
            if options.misses and verdict != "right":
                print(f"{verdict.upper()}: {line}\n    {what}")
        print(name, ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items()))


if __name__ == "__main__":
    main()
