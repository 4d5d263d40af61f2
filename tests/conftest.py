import os
import signal
from pathlib import Path

import pytest

SHARED_DATA = Path(os.environ.get("OCULA_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))

# A shell starts a background job with Ctrl-C ignored, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has its own studies; the cache, which holds R and Mesa, is the user's."""
    monkeypatch.setenv("OCULA_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("OCULA_CONFIG", str(tmp_path / "ocula.toml"))
    monkeypatch.setenv("OCULA_DEBUG", "1")
    monkeypatch.setenv("OCULA_LOCAL_VISION", "0")
    return tmp_path / "home"


@pytest.fixture(scope="session")
def real_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the real data sets are absent; OCULA_TEST_DATA names their folder")
    return SHARED_DATA
