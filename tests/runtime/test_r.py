"""Real R, warm and cold."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

from ocula.runtime.r import rscript, run_r, runner, work_folder
from ocula.runtime.sandbox import Sandbox

FIGURE = """
library(ggplot2)
set.seed(1)
p <- ggplot(mtcars, aes(factor(cyl), mpg)) + geom_jitter(colour = "red") + labs(title = "TNF-α")
ggsave("figure.png", p, width = 3, height = 2, dpi = 100)
ggsave("figure.pdf", p, width = 3, height = 2, device = cairo_pdf)
ggsave("figure.svg", p, width = 3, height = 2)
"""


def run(runner, code, seconds=60):
    with runner.work_folder() as folder:
        (folder / "script.R").write_text(code, encoding="utf-8")
        return runner.run(folder / "script.R", seconds)


def pixels(folder):
    with Image.open(folder / "figure.png") as image:
        return np.asarray(image.convert("RGB"))


@pytest.fixture(params=["sandboxed", "unconfined", "cold"])
def any_runner(request, new_runner, monkeypatch):
    """As on Linux, on macOS and on Windows."""
    if request.param != "sandboxed":
        monkeypatch.setattr(runner, "get_sandbox", lambda: Sandbox(obstacle="none is wanted"))
    if request.param == "cold":
        monkeypatch.setattr(runner, "_CAN_FORK", False)
    return new_runner


def test_the_warm_r_draws_what_a_plain_rscript_draws(tmp_path):
    (tmp_path / "figure.R").write_text(FIGURE, encoding="utf-8")
    command, environment = rscript()
    subprocess.run([*command, "figure.R"], cwd=tmp_path, env=environment, check=True)
    assert (pixels(tmp_path) == (255, 0, 0)).all(axis=-1).any()
    for _ in range(2):
        with work_folder() as folder:
            (folder / "figure.R").write_text(FIGURE, encoding="utf-8")
            result = run_r(folder / "figure.R")
            assert (result.ok, result.output) == (True, "")
            assert np.array_equal(pixels(folder), pixels(tmp_path))
            assert (folder / "figure.pdf").read_bytes().rstrip().endswith(b"%%EOF")
            assert "TNF-α" in (folder / "figure.svg").read_text(encoding="utf-8")
        assert not folder.exists()


def test_a_script_finds_nothing_of_the_rehearsal_or_of_the_script_before():
    look = "cat(ls(all.names = TRUE), search(), getOption('digits'), Sys.getenv('LEFT'))"
    command, environment = rscript()
    fresh = subprocess.check_output([*command, "-e", look], env=environment, text=True)
    mess = "x <- 1; library(ggplot2); options(digits = 3); Sys.setenv(LEFT = 'over')"
    assert run(runner.RUNNER, mess).ok
    assert run(runner.RUNNER, look).output == fresh


def test_output_errors_and_the_time_limit(any_runner):
    r = any_runner()
    result = run(r, "1 + 1; message('µ'); warning('careful'); stop('no column ', 'x')")
    assert not result.ok
    assert "no column x" in result.error
    assert all(text in result.output for text in ("[1] 2", "µ", "careful"))
    assert "unexpected" in run(r, "1 +* 2").error
    assert run(r, "repeat {}", seconds=0.3).error == "R took more than 0.3 s."
    assert run(r, "cat(6 * 7)").output == "42"


def test_the_lack_of_a_sandbox_is_said_once(new_runner, monkeypatch, capsys):
    monkeypatch.setattr(runner, "get_sandbox", lambda: Sandbox(obstacle="the kernel is old"))
    r = new_runner()
    assert run(r, "1").ok and run(r, "2").ok
    assert capsys.readouterr().err.count("R runs without a sandbox: the kernel is old.") == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits memory")
def test_the_memory_limit(new_runner):
    r = new_runner(memory=2**30)
    assert "cannot allocate" in run(r, "x <- numeric(2e8)").error
    assert run(r, "cat(length(numeric(1e7)))").output == "10000000"


@pytest.mark.parametrize(
    "crash", ["quit(status = 0)", "tools::pskill(Sys.getpid(), tools::SIGKILL)"]
)
def test_a_script_that_ends_r_fails_alone(new_runner, crash):
    r = new_runner()
    result = run(r, f"{crash}; Sys.sleep(5)")
    assert (result.ok, result.error) == (False, "R crashed or quit before the script's end.")
    assert run(r, "writeLines('a', file <- tempfile()); cat(readLines(file))").output == "a"


def test_a_warm_r_that_was_killed_between_scripts_is_replaced(new_runner, survivors):
    r = new_runner()
    assert run(r, "1").ok
    family = r._warm._process.family()
    os.killpg(family[0], signal.SIGKILL)
    assert survivors(family) == []
    assert run(r, "cat(2)").output == "2"


def test_threads_get_their_own_answers(new_runner):
    r = new_runner()
    with ThreadPoolExecutor(4) as pool:
        outputs = pool.map(lambda n: run(r, f"cat({n}^2)").output, range(8))
        assert list(outputs) == [str(n * n) for n in range(8)]


def test_a_script_outside_a_work_folder_is_refused(new_runner, tmp_path):
    with pytest.raises(ValueError, match="work_folder"):
        new_runner().run(tmp_path / "script.R")


BUSY_PARENT = """
import sys, threading, time
from pathlib import Path
from ocula.runtime.r import runner, warm
from ocula.runtime.sandbox import Sandbox

warm._HERE = Path(sys.argv[1])
if sys.argv[2] == "unconfined":
    runner.get_sandbox = Sandbox
with runner.RUNNER.work_folder() as folder:
    (folder / "s.R").write_text("file.create('begun'); repeat {}")
    threading.Thread(target=runner.RUNNER.run, args=[folder / "s.R"]).start()
    while not any(folder.parents[1].rglob("begun")):
        time.sleep(0.02)
    print(*runner.RUNNER._warm._process.family(), flush=True)
    time.sleep(60)
"""


@pytest.mark.parametrize("walls", ["sandboxed", "unconfined"])
def test_r_does_not_outlive_a_killed_parent(r, unrehearsed, tmp_path, survivors, walls):
    with subprocess.Popen(
        [sys.executable, "-c", BUSY_PARENT, unrehearsed, walls],
        stdout=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(tmp_path)},
    ) as parent:
        family = parent.stdout.readline().decode().split()
        parent.kill()
    assert len(family) >= 2  # the warm R and its fork
    assert survivors(family) == []
