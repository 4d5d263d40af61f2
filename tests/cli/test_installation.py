import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.server.serving import serve

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
def test_the_wheel_holds_all_that_a_scene_a_figure_a_report_and_the_page_need(
    tmp_path, monkeypatch
):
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
    with serve(tmp_path, tmp_path / "home") as server:
        assets = re.findall(r'(?:src|href)="([^"]+)"', server.fetch("").decode())
        scripts = [server.fetch(url) for url in assets if url.endswith(".js")]
        assert scripts and all(scripts) and not any(url.startswith("http") for url in assets)
        assert server.fetch(server.get("samples")["samples"][0]["thumbnail"])
