import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

from ocula.errors import OculaError
from ocula.runtime import aside
from tests.pictures import difference, pixels
from tests.reuse.conftest import ball, replayed, save, studied


def test_a_crash_loses_only_its_own_work():
    first = aside.aside(os.getpid)
    assert aside.aside(os.getpid) == first != os.getpid()
    with pytest.raises(OculaError, match=r"crashed \(segmentation"):
        aside.aside(partial(os.kill, first, 11))
    second = aside.aside(os.getpid)
    aside.dismiss()
    assert not any(map(psutil.pid_exists, (first, second)))


@pytest.mark.slow
def test_a_run_that_is_killed_goes_on_where_it_was():
    files = [save(f"runs/r{number}.vti", ball(3 + number)) for number in range(5)]
    study = studied(files[0], "isosurface at 50")
    arguments = "replay", study.id, "--on", *files, "--out", "out", "--json"
    with subprocess.Popen([sys.executable, "-m", "ocula", *arguments]) as running:
        while len([*Path("out").glob("*.png")]) < 2 and running.poll() is None:
            time.sleep(0.01)
        children = psutil.Process(running.pid).children()
        running.kill()
    assert children and not [p for p in psutil.wait_procs(children, 5)[1] if p.status() != "zombie"]
    finished = {path.stem for path in Path("out").glob("*.png")}
    found = replayed(study, *files)
    assert {name for name, one in found.items() if one["skipped"]} == finished < {*found}
    assert not [*Path("out").glob(".*")]
    assert [one["status"] for one in found.values()] == ["done"] * 5


@pytest.mark.slow
def test_a_cluster_draws_the_same_pictures():
    distributed = pytest.importorskip("distributed")
    files = [save(f"runs/r{number}.vti", ball(5 + number)) for number in range(2)]
    study = studied(files[0], "isosurface at 50")
    study.save("own.png")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    local["scheduler_kwargs"] = {"dashboard": False}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **local) as cluster:
        found = replayed(study, *files, "--scheduler", cluster.scheduler_address)
    assert difference(pixels(found["r0"]["files"]["image"]), pixels("own.png")) < 0.01
    assert found["r1"]["status"] == "done"
