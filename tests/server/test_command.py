"""`ocula serve` itself: what it serves, what it says, and how it ends."""

import signal
import socket
import subprocess
import sys
from urllib.parse import parse_qs, urlsplit

import pytest

from ocula.models.endpoints import endpoint_for
from ocula.server.choosing import chosen, with_choice
from ocula.server.schemas.start import ModelChoice
from ocula.settings import load_settings
from tests.remote.server import Server
from tests.remote.writers import write_zarr
from tests.server.conftest import QUIET, fill
from tests.server.serving import serve
from tests.study.test_released_journals import studies  # noqa: F401


def test_a_choice_of_model_replaces_the_roles_own_and_takes_no_key_along():
    own = {"model": "first", "url": "http://localhost:1/v1?key=sesame", "key": "sesame"}
    settings = load_settings(planning=own, coding={"key": "sesame"}, vision={"model": "none"})
    assert dict(chosen(settings)) == {
        "model": "first",
        "url": "http://localhost:1/v1",
        "has_key": True,
    }
    assert endpoint_for("planning", with_choice(settings, ModelChoice())) is None
    moved = with_choice(settings, ModelChoice(model="second", url="http://localhost:2/v1"))
    coder = endpoint_for("coding", moved)
    assert (coder.model, coder.key, endpoint_for("vision", moved)) == ("second", None, None)


@pytest.mark.slow
def test_a_source_opens_at_once_and_only_its_folder_is_served(tmp_path, home):
    folder, temporary = fill(tmp_path / "data"), tmp_path / "tmp"
    temporary.mkdir()
    given = "data/blobs.vti", "--transfer", "20kB"
    with serve(tmp_path, home, *given, TMPDIR=str(temporary), **QUIET) as server:
        (study,) = parse_qs(urlsplit(server.url).query)["study"]
        assert server.get("server")["folders"] == [str(folder)]
        assert server.get(f"studies/{study}")["scene"]["budget"]["transfer"] == 20_000
        server.apply(study, "set_resolution", transfer=30_000)
        server.ask(study, "histogram")
        server.workers[0].kill()
        assert server.get(f"studies/{study}/data")["name"] == "blobs"
        assert server.get(f"studies/{study}")["scene"]["budget"]["transfer"] == 30_000
        assert server.get(f"studies/{server.open('trial.csv')}")["kind"] == "figure"

        with Server(folder) as site:
            write_zarr(folder / "a.zarr")
            remote = server.open(site.url.replace("//", "//ada:sesame@") + "/a.zarr")
            for worker in server.workers:
                worker.kill()
            site.log.clear()
            server.get(f"studies/{remote}/histogram")
            assert site.log and all("Authorization" in one.headers for one in site.log)
            assert "sesame" not in server.client.get(f"studies/{remote}").text

        with server.events(study) as events:
            next(events)
            server.process.send_signal(signal.SIGHUP)
            assert list(events) == [] and server.process.wait(30) == 0
    assert list(temporary.iterdir()) == []


@pytest.mark.slow
def test_what_keeps_it_from_starting_is_named(tmp_path):
    def refusal(*arguments):
        command = [sys.executable, "-m", "ocula", "serve", "--no-browser", *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
        assert (done.returncode, done.stdout) == (1, "") and "Traceback" not in done.stderr
        return done.stderr

    (tmp_path / "scan.nrrd").write_text("not a scan")
    assert "scan.nrrd as NRRD" in refusal("scan.nrrd", "--port", "0")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in refusal("--port", str(taken.getsockname()[1]))


@pytest.mark.slow
def test_studies_that_a_release_stored_are_shown_and_drawn(studies, tmp_path, home):  # noqa: F811
    with serve(tmp_path, home, **QUIET) as server:
        for name, records in studies.items():
            shown = server.get(f"studies/{name}")
            assert shown["problem"] is None and len(shown["turns"]) == len(records)
            first = next(turn["thumbnail"] for turn in shown["turns"] if turn["thumbnail"])
            assert server.fetch(first)[1:4] == server.fetch(shown["picture"])[1:4] == b"PNG"
