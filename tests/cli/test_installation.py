import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
def test_the_wheel_holds_all_that_a_scene_a_figure_and_a_report_need(tmp_path, monkeypatch):
    site = tmp_path / "site"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", site]
    subprocess.run([*pip, ROOT], check=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(site))

    def python(*arguments):
        return subprocess.check_output([sys.executable, *arguments], text=True)

    assert python("-c", "import ocula; print(ocula.__file__)").startswith(str(site))
    for sample, request in (("frog", "show the skeleton and the organs"), ("deseq2", "volcano")):
        python("-m", "ocula", "ask", f"sample:{sample}", request)
        files = json.loads(python("-m", "ocula", "export", "last", "--json"))["files"]
        assert all(Path(files[role]).stat().st_size > 500 for role in ("image", "script", "report"))
