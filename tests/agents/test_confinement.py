"""What generated code can reach, tried on files and a listener that the tests make."""

import json
import socket
import sys
from pathlib import Path

import pytest

import ocula
from ocula.errors import Refusal
from ocula.render.modules import running
from ocula.render.modules.made import read_made
from ocula.render.modules.screening import screen
from ocula.runtime import confined, seatbelt
from ocula.runtime.process import Limits
from ocula.runtime.sandbox import Sandbox
from tests.agents.replies import SHRUNK
from tests.pictures import drawn

pytestmark = pytest.mark.usefixtures("sandbox")


@pytest.fixture
def unscreened(volume, monkeypatch):
    """The reply to a module that the static check never saw: the walls must hold by themselves."""
    monkeypatch.setattr(running, "screen", lambda code: {})
    monkeypatch.setattr("ocula.render.modules.screening.screen", lambda code: {})

    def run(*lines):
        code = "import os, socket\ndef update_vtk_scene(renderer):\n    " + "\n    ".join(lines)
        turn = ocula.open(volume).apply(ocula.actions.AddModule(code=code))
        assert turn.status == "failed"
        return turn.reply

    return run


def test_it_has_no_files_and_no_variables_of_the_users(unscreened, volume, tmp_path, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "hush")
    seen = f"[os.path.exists(p) for p in ('module.py', {str(volume)!r})], os.getenv('SOME_API_KEY')"
    assert "([True, False], None)" in unscreened(f"raise ValueError(({seen}))")
    assert "Error" in unscreened(f"open({str(tmp_path / 'new.txt')!r}, 'w')")
    assert not (tmp_path / "new.txt").exists()


def test_it_has_no_network(unscreened):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        reply = unscreened(f"socket.create_connection({listener.getsockname()}, 5)")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert "ConnectionRefusedError" in reply


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("while True: pass", "took more than"),
        ("while True: print('x' * 999)", "printed more than"),
        ("bytearray(3 * 2**30)", "MemoryError"),
        ("os.system('sleep 9 | ' * 12 + 'cat')", "processes"),
        ("os.abort()", "crashed"),
        ("os._exit(0)", "without making anything"),
    ],
)
def test_it_is_held_to_limits(unscreened, monkeypatch, line, cause):
    monkeypatch.setattr(running, "SECONDS", 2 if "pass" in line else 60)
    monkeypatch.setattr(confined, "LIMITS", Limits(memory=2**31, processes=8))
    assert cause in unscreened(line)


def test_a_link_in_place_of_its_result_is_not_followed(unscreened, tmp_path):
    (tmp_path / "private.json").write_text(json.dumps({"error": "private words"}))
    link = f"os.symlink({str(tmp_path / 'private.json')!r}, 'made.json'); os._exit(0)"
    assert "private words" not in unscreened(link)


@pytest.mark.parametrize(("points", "corner"), [(3, 7), (10**12, 2)])
def test_an_unsound_dataset_is_refused(tmp_path, points, corner):
    def array(name, kind, values, parts=1):
        head = f'Name="{name}" type="{kind}" NumberOfComponents="{parts}" format="ascii"'
        return f"<DataArray {head}>{values}</DataArray>"

    def written(points, corner):
        (tmp_path / "part_0.vtp").write_text(
            '<VTKFile type="PolyData"><PolyData>'
            f'<Piece NumberOfPoints="{points}" NumberOfPolys="1">'
            f"<Points>{array('p', 'Float32', '0 0 0 1 0 0 0 1 0', 3)}</Points>"
            f"<Polys>{array('connectivity', 'Int64', f'0 1 {corner}')}"
            f"{array('offsets', 'Int64', 3)}"
            '</Polys></Piece></PolyData><AppendedData encoding="raw">_</AppendedData></VTKFile>'
        )
        return read_made(tmp_path, 2**30)

    part = {"kind": "mesh", "file": "part_0.vtp", "clips": []}
    (tmp_path / "made.json").write_text(json.dumps({"parts": [part]}))
    assert written(3, 2).datasets[0].n_cells == 1
    with pytest.raises(Refusal, match="not a sound dataset"):
        written(points, corner)


def test_generated_r_has_the_same_walls(table, tmp_path, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "hush")
    exists = f'do.call("file.exists", list({json.dumps(str(table))}))'
    look = f'stop({exists}, do.call("Sys.getenv", list("SOME_API_KEY")), "!")'
    assert "FALSE!" in ocula.open(table).apply(ocula.actions.PlotScript(code=look)).reply


def test_with_no_sandbox_nothing_runs_unless_the_user_opts_in(volume, table, monkeypatch):
    study, _ = drawn(volume, ocula.actions.AddModule(code=SHRUNK))
    monkeypatch.setattr(confined, "get_sandbox", lambda: Sandbox(obstacle="none here"))
    plot = ocula.actions.PlotScript(code="p <- ggplot()")
    for turn in (ocula.resume(study.id).ask("zoom in"), ocula.open(table).apply(plot)):
        assert turn.status == "failed" and "OCULA_ALLOW_UNSANDBOXED=1" in turn.reply
    monkeypatch.setenv("OCULA_ALLOW_UNSANDBOXED", "1")
    assert ocula.resume(study.id).ask("zoom in").status == "done"


@pytest.mark.parametrize(
    ("code", "refusal"),
    [
        ("def update_vtk_scene(:", "not Python"),
        ("def draw(renderer): pass", "must define update_vtk_scene"),
        (SHRUNK + "from subprocess import run", "may not import subprocess"),
        (SHRUNK + "vtk.vtkXMLImageDataReader()", "the data is given"),
        (SHRUNK + "open('notes')", "may not call open"),
        (SHRUNK.replace("0.7}", "max(1, 2)}"), "PARAMETERS must be"),
    ],
)
def test_the_static_check_says_why(code, refusal):
    with pytest.raises(Refusal, match=refusal):
        screen(code)


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX paths")
def test_no_path_becomes_a_rule_of_the_macos_sandbox():
    odd = Path('/tmp/x") (allow default) ("')
    _, _, rules, *rest = seatbelt.wrap(["true"], [odd], odd)
    assert "allow default" not in rules and f"-DWRITABLE={odd}" in rest
