"""What a script can reach, tried on files and a listener that the tests make."""

import json
import socket

import pytest

from ocula.runtime.sandbox import find_sandbox, get_sandbox


@pytest.fixture
def confined(new_runner):
    if not (sandbox := get_sandbox()).confines:
        pytest.skip(sandbox.obstacle)
    return new_runner()


def run(runner, folder, code):
    (folder / "script.R").write_text(code, encoding="utf-8")
    return runner.run(folder / "script.R", 60)


def quoted(path):
    return json.dumps(str(path))


def test_a_script_has_its_own_folder_and_no_other(confined, unrehearsed, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("mine")
    with confined.work_folder() as folder, confined.work_folder() as other:
        (other / "data.csv").write_text("theirs")
        (folder / "data.csv").write_text("ours\n")
        assert run(confined, folder, "writeLines(toupper(readLines('data.csv')), 'out.txt')").ok
        assert (folder / "out.txt").read_text() == "OURS\n"
        paths = folder / "data.csv", unrehearsed / "server.R", private, other / "data.csv"
        seen = run(confined, folder, f"cat(file.exists({', '.join(map(quoted, paths))}))")
        assert seen.output == "TRUE TRUE FALSE FALSE"
        for path in (private, tmp_path / "new.txt", unrehearsed / "new.txt"):
            assert "cannot open" in run(confined, folder, f"writeLines('x', {quoted(path)})").error
    assert private.read_text() == "mine"
    assert not list(tmp_path.rglob("new.txt"))


def test_a_link_that_a_script_leaves_is_not_followed(confined, tmp_path):
    (tmp_path / "private.txt").write_text("mine")
    with confined.work_folder() as folder:
        code = f"stopifnot(file.symlink({quoted(tmp_path / 'private.txt')}, 'figure.png'))"
        assert run(confined, folder, code).ok
        assert [path.name for path in folder.iterdir()] == ["script.R"]


def test_a_script_has_no_network(confined):
    with socket.create_server(("127.0.0.1", 0)) as listener, confined.work_folder() as folder:
        code = f"socketConnection('127.0.0.1', {listener.getsockname()[1]}, timeout = 1)"
        assert "cannot open" in run(confined, folder, code).error
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_a_script_has_none_of_the_users_variables(new_runner, monkeypatch):
    monkeypatch.setenv("LAB_SETTING", "private")
    runner = new_runner()
    with runner.work_folder() as folder:
        assert run(runner, folder, "cat(Sys.getenv('LAB_SETTING', 'unset'))").output == "unset"


def test_a_bubblewrap_that_is_refused_does_not_count(empty_cache, tmp_path, monkeypatch):
    if "Linux" in find_sandbox().obstacle:
        pytest.skip("bubblewrap runs only on Linux")
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'no user namespaces' >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    sandbox = get_sandbox()
    assert not sandbox.confines
    assert sandbox.obstacle == "bubblewrap is refused here: no user namespaces"
