"""The same table on this machine, on a cluster, and on a cluster that loses a worker."""

import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest
from typer.testing import CliRunner

import ocula
from ocula.cli.commands import app
from tests.ensembles.folders import NAMES, done, save

RUNS = 200
PEERS = {"min": np.min, "max": np.max, "mean": np.mean, "median": np.median, "std": np.std}


CRASHING = """
import os
from ocula.analysis.ensembles.jobs import Job
def run(job, own=Job.run):
    return os._exit(1) if "re200_visc0.1" in job.subject.data.source else own(job)
Job.run = run
"""


@pytest.fixture
def cluster(request):
    distributed = pytest.importorskip("distributed")
    local = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "scheduler_kwargs": {"dashboard": False},
    }
    if preload := getattr(request, "param", None):
        local["scheduler_kwargs"]["allowed_failures"] = 0
        local["preload"] = [preload]
    with distributed.LocalCluster(n_workers=2, threads_per_worker=2, **local) as started:
        yield started


@pytest.mark.slow
def test_two_hundred_runs_give_one_table_wherever_they_are_read(tmp_path, rng, cache, cluster):
    folder, values = tmp_path / "runs", rng.gamma(2, 10, (RUNS, 24, 24, 24))
    for number, speed in enumerate(values):
        save(folder / f"run_{number:03}.vti", speed=speed)
    (folder / "run_200.vti").write_text("<VTKFile")

    def table(scheduler=None):
        shutil.rmtree(cache, ignore_errors=True)
        turn = done(ocula.open(folder, scheduler=scheduler), "summarise the runs")
        assert turn.values["unreadable"] == ["run_200.vti"]
        return turn.values["rows"]

    local = table()
    for name, peer in PEERS.items():
        found = [row[f"{name} speed"] for row in local]
        assert found == pytest.approx(peer(values, axis=(1, 2, 3)), rel=1e-12)

    assert table(cluster.scheduler_address) == local
    assert cluster.scheduler.n_tasks >= RUNS

    shutil.rmtree(cache)
    victim = psutil.Process(next(iter(cluster.workers.values())).pid)
    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(table, cluster.scheduler_address)
        while len([*cache.rglob("*.json")]) < RUNS // 5 and not working.done():
            time.sleep(0.005)
        victim.kill()
        finished = len([*cache.rglob("*.json")])
        assert working.result() == local
    assert finished < RUNS, "the worker was killed too late to show anything"


@pytest.mark.slow
@pytest.mark.parametrize("cluster", [CRASHING], indirect=True, ids=["crashing"])
def test_a_run_that_kills_its_worker_is_listed_and_the_rest_go_on(sweep, cluster, cache):
    turn = done(ocula.open(sweep[0], scheduler=cluster.scheduler_address), "summarise the runs")
    assert turn.values["unreadable"] == [NAMES[3]]
    assert turn.values["runs"] == NAMES[:3] + NAMES[4:]


@pytest.mark.slow
def test_the_commands_take_a_scheduler(sweep, cluster, tmp_path, cache):
    more = ["--scheduler", cluster.scheduler_address, "--json", "--out", str(tmp_path / "out")]
    for command in (["ask", str(sweep[0]), "which runs have a peak above 60?"], ["replay", "last"]):
        before = cluster.scheduler.n_tasks
        result = CliRunner().invoke(app, [*command, *more])
        assert json.loads(result.stdout)["turns"][0]["values"]["count"] == 2
        assert cluster.scheduler.n_tasks >= before + 6


@pytest.mark.slow
def test_an_address_that_is_not_one_is_named(sweep):
    pytest.importorskip("distributed")
    turn = ocula.open(sweep[0], scheduler="pigeon://roof").ask("summarise the runs")
    assert turn.status == "failed"
    assert "no Dask scheduler with a worker at pigeon://roof" in turn.reply
