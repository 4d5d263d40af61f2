"""The real installer, on a channel of two small packages that the tests make."""

import asyncio
import hashlib
import io
import json
import subprocess
import sys
import tarfile

import pytest

from ocula.errors import OculaError
from ocula.runtime import conda
from ocula.runtime.conda import Environment

TOOL = Environment("tool", "The tool", ("tool",))


def package(folder, name, depends):
    index = {"name": name, "version": "1", "build": "0", "build_number": 0, "depends": depends}
    index["subdir"] = "noarch"
    paths = {"paths_version": 1, "paths": [{"_path": f"{name}.txt", "path_type": "hardlink"}]}
    files = {"info/index.json": json.dumps(index), "info/paths.json": json.dumps(paths)}
    path = folder / f"{name}-1-0.tar.bz2"
    with tarfile.open(path, "w:bz2") as archive:
        for member, text in (files | {f"{name}.txt": name}).items():
            entry = tarfile.TarInfo(member)
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    data = path.read_bytes()
    return path.name, index | {"size": len(data), "sha256": hashlib.sha256(data).hexdigest()}


@pytest.fixture(autouse=True)
def channel(tmp_path, empty_cache, monkeypatch):
    folder = tmp_path / "channel"
    noarch = folder / "noarch"
    noarch.mkdir(parents=True)
    packages = dict([package(noarch, "tool", ["compiler"]), package(noarch, "compiler", [])])
    (noarch / "repodata.json").write_text(json.dumps({"packages": packages}))
    monkeypatch.setattr(conda, "CHANNEL", folder.as_uri())
    monkeypatch.delenv("OCULA_OFFLINE", raising=False)
    return folder


def test_it_is_set_up_once_and_says_so(empty_cache, capsys, monkeypatch):
    assert not TOOL.installed
    prefix = TOOL.require()
    assert prefix.is_relative_to(empty_cache)
    assert (prefix / "tool.txt").read_text() == "tool"
    assert (prefix / "compiler.txt").exists()
    assert "Setting up The tool, once: 0 MB" in capsys.readouterr().err
    monkeypatch.setenv("OCULA_OFFLINE", "1")
    assert TOOL.require() == prefix
    assert capsys.readouterr().err == ""


def test_omitted_dependencies_are_not_installed():
    prefix = Environment("tool", "The tool", ("tool",), omit=("comp*",)).require()
    assert (prefix / "tool.txt").exists()
    assert not (prefix / "compiler.txt").exists()


def test_offline_nothing_is_fetched(empty_cache, monkeypatch):
    monkeypatch.setenv("OCULA_OFFLINE", "1")
    with pytest.raises(OculaError, match=r"The tool is not installed.*ocula doctor --install"):
        TOOL.require()
    assert not empty_cache.exists()


def test_a_set_up_that_failed_half_way_is_finished_by_the_next(channel):
    archive = channel / "noarch" / "tool-1-0.tar.bz2"
    whole = archive.read_bytes()
    archive.write_bytes(whole[:50])
    with pytest.raises(OculaError, match="Could not set up The tool"):
        TOOL.require()
    assert not TOOL.installed
    archive.write_bytes(whole)
    assert (TOOL.require() / "tool.txt").read_text() == "tool"


def test_a_moved_cache_or_other_packages_are_set_up_again(empty_cache, tmp_path, monkeypatch):
    TOOL.require()
    assert not Environment("tool", "The tool", ("tool>=2",)).installed
    monkeypatch.setenv("OCULA_CACHE", str(empty_cache.rename(tmp_path / "moved")))
    assert not TOOL.installed
    assert (TOOL.require() / "tool.txt").exists()


def test_a_cache_that_cannot_be_made(empty_cache):
    empty_cache.write_text("a file")
    with pytest.raises(OculaError, match="OCULA_CACHE chooses another folder"):
        TOOL.require()


def test_inside_a_notebooks_event_loop():
    async def cell():
        return TOOL.require()

    assert (asyncio.run(cell()) / "tool.txt").exists()


RIVAL = """
import sys
from ocula.runtime import conda

conda.CHANNEL = sys.argv[1]
print(flush=True)
input()
print((conda.Environment("tool", "The tool", ("tool",)).require() / "tool.txt").read_text())
"""


def test_two_processes_at_once_set_it_up_once():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [sys.executable, "-c", RIVAL, conda.CHANNEL]
    rivals = [subprocess.Popen(command, text=True, **pipes) for _ in range(2)]
    for rival in rivals:
        rival.stdout.readline()
    for rival in rivals:
        print(file=rival.stdin, flush=True)
    outputs, errors = zip(*(rival.communicate() for rival in rivals), strict=True)
    assert outputs == ("tool\n", "tool\n")
    assert "".join(errors).count("Setting up") == 1
    assert [rival.returncode for rival in rivals] == [0, 0]
