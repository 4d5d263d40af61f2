"""What is found on this machine, and what is said on one that has nothing."""

import sys

import pytest

from ocula.errors import OculaError
from ocula.runtime import doctor, opengl
from ocula.runtime.r import installation
from ocula.runtime.sandbox import get_sandbox

linux = pytest.mark.skipif(sys.platform != "linux", reason="the downloads are for Linux")


@pytest.fixture
def bare_machine(empty_cache, tmp_path, monkeypatch):
    """No R, no bubblewrap, no network, and an OpenGL that crashes as VTK's does."""
    (tmp_path / "crash.py").write_text("import os; os.kill(os.getpid(), 9)")
    monkeypatch.setattr(opengl, "_PROBE", tmp_path / "crash.py")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("OCULA_OFFLINE", "1")


def checks():
    return {check.name: check for check in doctor.checks()}


def test_a_machine_that_is_set_up(r):
    opengl.require_opengl()
    sandbox = get_sandbox()
    found = checks()
    assert found.pop("Sandbox").ok == sandbox.confines
    assert [(check.ok, check.fix) for check in found.values()] == [(True, "")] * 4
    assert "with ggplot2 4." in found["R"].detail


@linux
def test_a_bare_machine_gets_a_fix_for_each_part(bare_machine, empty_cache):
    found = checks()
    for name in ("OpenGL", "R", "Sandbox"):
        assert not found[name].ok
        assert "ocula doctor --install" in found[name].fix
    assert found["Cache folder"].ok
    assert not (empty_cache / "conda").exists()


@linux
def test_installing_reports_every_failure(bare_machine):
    with pytest.raises(OculaError) as error:
        doctor.install()
    graphics, r, sandbox = str(error.value).splitlines()
    assert "no working OpenGL" in graphics and "apt install libegl1" in graphics
    assert r.startswith("R with ggplot2 is not installed")
    assert sandbox.startswith("The sandbox (bubblewrap) is not installed")


def test_a_home_that_cannot_be_made(bare_machine, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("OCULA_HOME", str(tmp_path / "file" / "home"))
    check = checks()["Home folder"]
    assert (check.ok, check.fix) == (False, "Set OCULA_HOME to another folder.")


def test_a_working_opengl_is_probed_once_for_each_setting(bare_machine, tmp_path, monkeypatch):
    assert opengl.find_opengl() is None
    opengl._PROBE.write_text("print('first')")
    assert opengl.find_opengl().renderer == "first"
    opengl._PROBE.write_text("print('second')")
    assert opengl.find_opengl().renderer == "first"
    monkeypatch.setenv("LIBGL_DRIVERS_PATH", str(tmp_path))
    assert opengl.find_opengl().renderer == "second"


@pytest.mark.parametrize(("package", "fit"), [("jsonlite", True), ("absentpackage", False)])
def test_the_machines_r_is_used_only_if_it_has_the_packages(
    r, empty_cache, monkeypatch, package, fit
):
    monkeypatch.setenv("PATH", r.environment["PATH"])
    monkeypatch.setattr(installation, "PACKAGES", (package,))
    found = installation.find_r()
    assert (found and found.rscript) == (r.rscript.resolve() if fit else None)
    monkeypatch.setattr(installation, "_output", None)  # the second answer starts no R
    assert installation.find_r() == found
