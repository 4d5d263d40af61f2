"""Slow work, stopping, crashes and restarts. The model is scripted, to be slow on demand."""

import asyncio
import signal
import sqlite3
import time
from contextlib import closing

import psutil
import pytest

from ocula.server.workbench import Workbench
from ocula.server.workers.pool import MOST_WAITING_TURNS
from ocula.settings import load_settings
from tests.agents.replies import DARKEN, SHRUNK, SPOOKY, code, python
from tests.agents.server import SILENCE
from tests.explore.planted import planted
from tests.remote.server import Server

pytestmark = pytest.mark.slow


def eventually(condition):
    deadline = time.monotonic() + 90
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def stuck(own, model, study):
    """A job that waits for the model."""
    calls = len(model.calls)
    model.says(SILENCE)
    job = own.post(f"studies/{study}/ask", {"request": SPOOKY})
    eventually(lambda: len(model.calls) > calls)
    return job["id"]


def waiting_worker(own, model):
    def is_waiting(worker):
        return any(c.raddr and c.raddr.port == model.server_port for c in worker.net_connections())

    (found,) = filter(is_waiting, own.workers)
    return found


def titled(own, study, text):
    edit = {"actions": [{"action": "set_title", "parameters": {"text": text}}]}
    return own.client.post(f"studies/{study}/apply", json=edit)


def test_a_slow_job_holds_up_only_its_own_edits_and_these_land_in_order(own, model):
    study, other = own.open("blobs.vti"), own.open("blobs.vti")
    job = stuck(own, model, study)
    edits = [titled(own, study, str(n)).json()["id"] for n in range(MOST_WAITING_TURNS)]
    refused = titled(own, study, "one too many")
    assert refused.status_code == 429 and "not taken on" in refused.json()["error"]
    assert own.apply(other, "set_title", text="other")["status"] == "done"
    assert sum(own.get(f"studies/{study}/histogram")["y"]) > 0
    assert own.post(f"jobs/{edits.pop(3)}/stop", wait=True)["status"] == "stopped"
    with own.events(study) as events:
        assert [one["id"] for one in next(events)["study"]["jobs"]] == [job, *edits]
        assert next(events)["job"]["status"] == "running"

    workers = own.workers
    assert own.post(f"jobs/{job}/stop", wait=True)["status"] == "stopped"
    assert own.get(f"jobs/{edits[-1]}", wait=True)["status"] == "done"
    turns = own.get(f"studies/{study}")["turns"]
    texts = [turn["actions"][0]["parameters"]["text"] for turn in turns]
    assert texts == [str(n) for n in range(MOST_WAITING_TURNS) if n != 3]
    assert own.workers == workers


def test_a_study_is_whole_after_a_hang_a_crash_and_a_restart(own, model):
    study, untouched = own.open("blobs.vti"), own.open("trial.csv")
    own.ask(study, "isosurface at 0.5")
    (histogram, _) = own.ask(study, "histogram")["files"]
    before, png = own.get(f"studies/{study}"), own.fetch(histogram["url"])

    job = stuck(own, model, study)
    waiting_worker(own, model).suspend()
    assert own.post(f"jobs/{job}/stop", wait=True)["status"] == "stopped"

    job = stuck(own, model, study)
    waiting_worker(own, model).send_signal(signal.SIGSEGV)
    failed = own.get(f"jobs/{job}", wait=True)
    assert failed["status"] == "failed" and "segmentation fault" in failed["error"]
    assert own.get(f"studies/{study}") == before

    stuck(own, model, study)
    workers = own.workers
    own.restart()
    assert not any(worker.is_running() for worker in workers)
    assert own.get(f"studies/{study}") == before and own.fetch(histogram["url"]) == png
    assert {one["study"] for one in own.get("studies")["studies"]} == {study, untouched}
    assert own.get(f"studies/{untouched}/data")["rows"] == 12
    assert own.apply(study, "undo")["number"] == 3
    assert own.get(f"studies/{study}")["scene"]["layers"] == []

    workers = own.workers
    own.process.kill()
    assert psutil.wait_procs(workers, 30)[1] == [] or all(
        worker.status() == psutil.STATUS_ZOMBIE for worker in workers if worker.is_running()
    )


def test_an_exploration_shows_its_steps_and_keeps_its_findings_when_stopped(bench):
    with Server(delay=0.05) as site:
        site.pages = volume = planted(21)
        study = bench.open(f"{site.url}/{volume.name}")
        bench.apply(study, "set_resolution", transfer="2MB")
        with bench.events(study) as events:
            asked = {"objective": "find anything unusual", "steps": 40}
            job = bench.post(f"studies/{study}/explore", asked)["id"]
            step = next(event for event in events if event["type"] == "step")
            next(event for event in events if event["type"] == "finding")
            turn = bench.post(f"jobs/{job}/stop", wait=True)["turn"]
        assert bench.fetch(step["picture"])[1:4] == b"PNG" and step["bytes"] > 0
        assert turn["kind"] == "explore" and "stopped" in turn["values"]["stopped"]
        (report,) = [one["url"] for one in turn["files"] if one["role"] == "report"]
        page = bench.client.get(bench.base + report)
        assert "sandbox" in page.headers["content-security-policy"]
        assert len(bench.get(f"studies/{study}")["scene"]["findings"]) > 0
        assert bench.apply(study, "show_finding", number=1)["status"] == "done"


def test_a_models_plan_and_attempts_at_code_are_told_as_they_come(own, model):
    study = own.open("blobs.vti")
    broken = python(SHRUNK.replace("SetShrinkFactor", "SetShrinkness"))
    model.says(code("Shrink the isosurface's cells.", shows="isosurface"), broken, SILENCE)
    job = own.post(f"studies/{study}/ask", {"request": "shatter the isosurface at 0.5 into shards"})
    eventually(lambda: len(model.calls) == 3)
    with own.events(study) as events:
        entries = (event["entry"] for event in events if event["type"] == "reasoning")
        call, plan, _, attempt = (next(entries) for _ in range(4))
    assert call["tokens"] == 120 and plan["task"] == "Shrink the isosurface's cells."
    assert "SetShrinkness" in attempt["code"] and "SetShrinkness" in attempt["problems"][0]
    assert own.get(f"jobs/{job['id']}")["status"] == "running"


def test_a_model_is_tried_and_chosen_and_its_key_goes_nowhere_else(own, model):
    study, choice = own.open("blobs.vti"), {"model": "second", "url": model.url, "key": "sesame-1"}
    model.refuse = lambda body: {"number": 42}
    assert own.post("model/trial", choice)["checks"][0]["ok"]
    assert own.get("model")["model"] == "scripted"
    model.refuse = lambda body: DARKEN
    own.client.put("model", json=choice)
    assert "sesame" not in own.client.put("model", json=choice | {"key": None}).text
    assert own.ask(study, SPOOKY)["tokens"] == 120
    assert (model.calls[-1]["model"], model.headers[-1]["authorization"]) == (
        "second",
        "Bearer sesame-1",
    )
    elsewhere = {"model": "third", "url": f"{model.origin}/other"}
    own.post("model/trial", elsewhere)
    assert model.paths[-1].startswith("/other") and "sesame" not in str(model.headers[-1])
    own.client.put("model", json={})
    calls = len(model.calls)
    assert (
        own.ask(study, "give it an eerie vibe")["status"] == "unclear" and len(model.calls) == calls
    )


def test_idle_time_tests_the_library_and_gives_way(own, model, home, tmp_path):
    model.says(code("Shrink the isosurface's cells.", shows="isosurface"), python(SHRUNK))
    turn = own.ask(own.open("blobs.vti"), "shatter the isosurface at 0.5 into shards")
    assert turn["status"] == "done"

    def failures(statement="SELECT failure FROM trials WHERE failure != ''"):
        with closing(sqlite3.connect(home / "knowledge.sqlite")) as database, database:
            return database.execute(statement).fetchall()

    failures("UPDATE versions SET code = replace(code, 'ShrinkFactor', 'Shrinkness')")

    async def idle():
        bench = Workbench(load_settings(), [own.folder], tmp_path, workers=1)
        bench.quiet_seconds = 0
        async with bench.running():
            first = await asyncio.to_thread(eventually, lambda: bench._improver)
            await bench.run(repr)
            assert first.is_ended and not failures()
            return await asyncio.to_thread(eventually, failures)

    assert "SetShrinkness" in asyncio.run(idle())[0][0]
