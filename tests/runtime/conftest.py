import shutil
import time
from pathlib import Path

import pytest

from ocula.runtime.process import Limits
from ocula.runtime.r import warm
from ocula.runtime.r.installation import require_r
from ocula.runtime.r.runner import Runner


@pytest.fixture(scope="session")
def r():
    return require_r()


@pytest.fixture
def unrehearsed(tmp_path):
    """The warm R's own files, with nothing to draw first, so that it starts ten times as fast."""
    folder = tmp_path / "server"
    folder.mkdir()
    shutil.copy(warm._HERE / "server.R", folder)
    (folder / "rehearsal.R").touch()
    return folder


@pytest.fixture
def new_runner(r, unrehearsed, monkeypatch):
    monkeypatch.setattr(warm, "_HERE", unrehearsed)
    runners = []

    def make(**limits):
        runners.append(Runner(Limits(**limits)))
        return runners[-1]

    yield make
    for runner in runners:
        runner.close()


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("OCULA_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def survivors():
    """Those of some processes that still run, once they have had time to end."""

    def alive(pid):
        try:
            return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
        except OSError:
            return False

    def wait(pids):
        deadline = time.monotonic() + 10
        while any(map(alive, pids)) and time.monotonic() < deadline:
            time.sleep(0.02)
        return list(filter(alive, pids))

    if not Path("/proc/self/stat").exists():
        pytest.skip("only Linux lists a process's descendants")
    return wait
