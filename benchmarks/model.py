"""Scores a language model: on the request batches, and at writing and editing VTK code.

    python benchmarks/model.py DATA --model NAME [--model-url URL] [--scenes 36] [--figures 28]

Each request starts with nothing remembered. A case's set-up turns are the interpreter's.
"""

import argparse
import json
import statistics
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import figure_requests
import numpy as np
import scene_requests

import ocula
from ocula import language
from ocula.agents.job import Job
from ocula.agents.orchestrator import code_for
from ocula.agents.plans import Plan
from ocula.analysis.workspace import Workspace
from ocula.errors import OculaError
from ocula.models.team import Team
from ocula.render.modules.running import input_of, run
from ocula.settings import load_settings
from ocula.study import media, opening, routing

RUNS = 5
VERDICTS = {"wrong yet done": "wrong", "missed": "not done", "declined": "not done"}


class Resolver:
    """Takes the interpreter's place in the request benchmarks."""

    def __init__(self, settings):
        self.settings, self.teams = settings, []

    def __call__(self, request, draft):
        workspace, own = draft.workspace, draft.workspace.settings
        with TemporaryDirectory() as home:
            workspace.settings = self.settings.model_copy(update={"home": Path(home)})
            self.teams.append(team := Team(workspace.settings))
            try:
                job = Job(request, draft.timeline, workspace, team, previews(workspace))
                draft.adopt(routing.route(job))
            except OculaError as error:
                draft.abandon(request, str(error))
            finally:
                workspace.settings = own

    def costs(self):
        asked = [[one for one in team.record if one["step"] == "call"] for team in self.teams]
        if not (asked := [calls for calls in asked if calls]):
            return ""
        tokens, seconds = (
            statistics.median(sum(call[key] for call in calls) for calls in asked)
            for key in ("tokens", "seconds")
        )
        return f"; {len(asked)} went to the model, at a median {tokens:.0f} tokens, {seconds:.0f} s"


def previews(workspace):
    drawn = {}

    def draw(state):
        if (key := state.model_dump_json()) not in drawn:
            drawn[key] = media.draw(state, workspace, preview=True)
        return drawn[key]

    return draw


def score(kind, batches, data, resolve, options):
    benchmark = scene_requests if kind == "volumes" else figure_requests
    tables, tally = Workspace(load_settings(), data / "tables"), Counter()
    lines = [line for name in batches for line in read(benchmark.BATCHES / f"{name}.jsonl")]
    for case in map(json.loads, lines[:: options.every]):
        if kind == "volumes":
            verdict, why = benchmark.judge(case, data / kind, resolve)
        else:
            verdict, why = benchmark.score(case, data / kind, tables, False, resolve)
        tally[VERDICTS.get(verdict, verdict)] += 1
        if options.show and isinstance(resolve, Resolver) and resolve.teams[-1:]:
            plans = [one for one in resolve.teams[-1].record if one["step"] == "plan"]
            if plans:
                print(
                    f"  {verdict}: {case['request']}\n      {plans}\n      {why[:300]}", flush=True
                )
    return ", ".join(f"{tally[key]} {key}" for key in dict.fromkeys(["right", "wrong", *tally]))


def read(path):
    return path.read_text(encoding="utf-8").splitlines()


def requests(data, settings, options):
    for kind, batches in (("volumes", options.scenes), ("tables", options.figures)):
        for way in options.ways if batches else ():
            own = settings.model_copy(update={"always_model": way == "alone"})
            resolve = language.interpret if way == "interpreter" else Resolver(own)
            found = score(kind, batches, data, resolve, options)
            costs = resolve.costs() if way != "interpreter" else ""
            print(f"{kind}, {way}: {found}{costs}", flush=True)


def is_surface_at(value):
    def holds(layer, state, workspace):
        """By VTK's own probe, apart from the checks that the product makes."""
        data = input_of(layer, state, workspace)
        meshes = [mesh for part, mesh in run(layer, state, workspace).parts if part.kind == "mesh"]
        found = (np.median(mesh.sample(data)[layer.data.field]) for mesh in meshes)
        return any(abs(level - value) < 0.02 * value for level in found)

    return holds


def is_volume(first_color=None):
    def holds(layer, state, workspace):
        parts = [part for part, _ in run(layer, state, workspace).parts if part.kind == "volume"]
        ends = (np.subtract(part.colors.table[0][:3], first_color or 0) for part in parts)
        return any(first_color is None or np.abs(end).max() < 20 for end in ends)

    return holds


TASKS = (
    (
        ("vtk volume rendering", is_volume()),
        ("change the colormap to plasma", is_volume((13, 8, 135))),
    ),
    (
        ("vtk isosurface at 1500", is_surface_at(1500)),
        ("modify the isovalue to 500", is_surface_at(500)),
    ),
)


def coding(head, settings):
    """Ocula would do these with no model, so the coder is called directly. An edit is tried only
    on a module that the model got right."""
    for pair in TASKS:
        results = {request: [] for request, _ in pair}
        for _ in range(RUNS):
            with TemporaryDirectory() as home:
                study = opening.begin(head, settings.model_copy(update={"home": Path(home)}))
                for kind, (request, holds) in zip(("code", "edit"), pair, strict=True):
                    turn = coded(study, Plan(plan=kind), request)
                    state = study.state
                    is_valid = turn.status == "done" and holds(
                        state.layers[-1], state, study.workspace
                    )
                    results[request].append((is_valid, turn.seconds))
                    if not is_valid:
                        break
        for request, own in results.items():
            seconds = [took for _, took in own] or [float("nan")]
            valid = f"{sum(is_valid for is_valid, _ in own)} of {len(own)} valid"
            print(
                f"{request}: {valid}, {np.mean(seconds):.1f} ± {np.std(seconds):.1f} s", flush=True
            )


def coded(study, plan, request) -> ocula.Turn:
    def work(draft):
        team = Team(study.workspace.settings)
        job = Job(request, draft.timeline, study.workspace, team, previews(study.workspace))
        draft.adopt(code_for(plan, job.draft(), job))

    return study.take(request, work)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with volumes and tables in it")
    parser.add_argument("--model", required=True)
    parser.add_argument("--model-url")
    parser.add_argument("--scenes", nargs="*", default=["36"], metavar="BATCH")
    parser.add_argument("--figures", nargs="*", default=["28"], metavar="BATCH")
    ways = ["interpreter", "behind", "alone"]
    parser.add_argument("--ways", nargs="*", choices=ways, default=ways)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="only each Nth request")
    parser.add_argument("--no-coding", action="store_true")
    parser.add_argument("--show", action="store_true", help="print each plan")
    options = parser.parse_args()
    data = options.data.absolute()
    settings = load_settings(model=options.model, model_url=options.model_url)
    requests(data, settings, options)
    if not options.no_coding:
        coding(data / "volumes" / "headsq.vti", settings)


if __name__ == "__main__":
    main()
