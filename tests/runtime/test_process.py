"""The limits on totals, which Ocula watches itself."""

import sys

import pytest

from ocula.runtime.process import Limits, Process, Stopped

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells the totals")

HOLD = f"{sys.executable} -c 'import time; x = b\"x\" * 60_000_000; time.sleep(30)'"


def start(script, folder, **limits):
    limits = Limits(**limits)
    command = limits.impose(["/bin/sh", "-c", script])
    return Process(command, folder=folder, environment={"PATH": "/bin:/usr/bin"}, limits=limits)


@pytest.mark.parametrize(
    ("script", "limits", "reason"),
    [
        ("yes", {"output": 2**16}, "printed more than 64 KiB"),
        ("for n in 1 2 3 4 5; do sleep 30 & done; wait", {"processes": 4}, "more than 4 processes"),
        (f"{HOLD} & {HOLD} & wait", {"memory": 100 * 2**20}, "used more than 100 MiB of memory"),
        (
            "for n in a b c; do head -c 500000 /dev/zero > $n; done; sleep 30",
            {"files": 2**20},
            "wrote more than 1 MiB",
        ),
    ],
    ids=["output", "processes", "memory", "files"],
)
def test_a_limit_stops_it(tmp_path, script, limits, reason):
    with pytest.raises(Stopped, match=reason):
        start(script, tmp_path, **limits).read(seconds=20)


def test_ending_it_ends_what_it_started(tmp_path, survivors):
    process = start("sleep 30 & sleep 30 & echo begun; wait", tmp_path)
    process.read(until="begun", seconds=20)
    family = process.family()
    process.end()
    assert len(family) == 3
    assert survivors(family) == []


def test_an_early_end_keeps_what_was_printed(tmp_path):
    with pytest.raises(Stopped, match="ended unexpectedly") as stop:
        start("echo sorry >&2", tmp_path).read(until="ready", seconds=20)
    assert stop.value.output == "sorry\n"
