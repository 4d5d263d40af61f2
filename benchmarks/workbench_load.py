"""Many clients at once on one `ocula serve`: errors, mixed-up studies and memory.

    python -m benchmarks.workbench_load [--clients 20] [--seconds 60] [--workers 4]

Each client uploads data whose mean is its own number, a table for one client in five and a volume
for the rest. With no pause it then does what the page does: it follows the study's events, takes
turns and fetches the results, and begins a new study every few rounds. Every answer is checked to
be of its own study and data. Memory is the proportional set size of the server and all that it
started, every half second.
"""

import argparse
import os
import re
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import psutil

from tests.server.serving import Served, serve, succeeded

ROUNDS_A_STUDY = 3
SIDE = 64


class MixedUp(Exception):
    pass


@dataclass
class Outcome:
    errors: list[str] = field(default_factory=list)
    mixed_up: list[str] = field(default_factory=list)
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    turns: dict[int, int] = field(default_factory=lambda: defaultdict(int))
    """By client."""
    memory: list[int] = field(default_factory=list)
    most_workers: int = 0

    def peaks(self, parts: int) -> list[int]:
        return [int(part.max()) for part in np.array_split(np.array(self.memory), parts)]


class Client:
    def __init__(self, server: Served, number: int, outcome: Outcome) -> None:
        self.server, self.number, self.outcome = server, number, outcome
        self.is_table = number % 5 == 0

    def run(self, until: float) -> None:
        while time.monotonic() < until:
            try:
                self.work_on_a_study(until)
            except MixedUp as error:
                self.outcome.mixed_up.append(f"client {self.number}: {error}")
            except Exception as error:
                self.outcome.errors.append(f"client {self.number}: {error!r}")

    def work_on_a_study(self, until: float) -> None:
        name, content = self.data()
        with self.timed("upload and open"):
            sent = self.server.client.post("uploads", params={"name": name}, content=content)
            self.study = self.server.open(succeeded(sent).json()["source"])
        self.requests: list[str] = []
        with self.server.events(self.study) as self.events:
            next(self.events)
            self.turn("ask", {"request": "histogram of value" if self.is_table else "isosurface"})
            for round_ in range(ROUNDS_A_STUDY):
                if time.monotonic() < until:
                    self.round(f"client {self.number}, round {round_}")

    def round(self, title: str) -> None:
        edit = {"action": "set_title", "parameters": {"text": title}}
        shown = self.turn("apply", {"actions": [edit]})
        self.require(shown[shown["kind"]]["title"] == title, "another's title")
        with self.timed("picture or view"):
            if self.is_table:
                self.server.fetch(shown["picture"])
            else:
                view = succeeded(self.server.client.get(f"studies/{self.study}/view")).text
                self.require(title in view, "another's view")
                for digest in set(re.findall(r'"([0-9a-f]{32})"', view)):
                    succeeded(self.server.client.get(f"arrays/{digest}"))
        asked = "what is the mean of value?" if self.is_table else "what is the mean?"
        mean = self.turn("ask", {"request": asked})["turns"][-1]["values"]["mean"]
        self.require(abs(mean - self.number) < 1e-3, f"a mean of {mean}")
        with self.timed("list of studies"):
            self.server.get("studies")

    def turn(self, kind: str, body: dict[str, Any]) -> dict[str, Any]:
        """The study after it, as the stream of events gives it."""
        with self.timed("turn"):
            job, shown = self.server.post(f"studies/{self.study}/{kind}", body), {}
            self.requests.append(job["request"])
            while job["status"] in ("queued", "running"):
                event = next(self.events)
                if event["type"] == "study":
                    shown = event["study"]
                    continue
                told = event["job"]["id"] if event["type"] == "job" else event["job"]
                self.require(told == job["id"], "another's event")
                job = event["job"] if event["type"] == "job" else job
        assert job["turn"] and job["turn"]["status"] == "done", job
        self.require([turn["request"] for turn in shown["turns"]] == self.requests, "other turns")
        self.outcome.turns[self.number] += 1
        return shown

    def data(self) -> tuple[str, bytes]:
        if self.is_table:
            rows = (f"{row},{self.number + row / 100}\n" for row in range(-50, 51))
            return "data.csv", "".join(["row,value\n", *rows]).encode()
        radius = np.linalg.norm(np.indices([SIDE] * 3) - SIDE / 2, axis=0)
        np.save(buffer := BytesIO(), (radius - radius.mean() + self.number).astype("f4"))
        return "data.npy", buffer.getvalue()

    def require(self, holds: bool, what: str) -> None:
        if not holds:
            raise MixedUp(what)

    @contextmanager
    def timed(self, what: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.outcome.seconds[what].append(time.perf_counter() - started)


def held(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        facts = process.memory_full_info()
        return int(getattr(facts, "pss", facts.rss))
    return 0


def measure(root: Path, clients: int, seconds: float, workers: int) -> Outcome:
    outcome, ended = Outcome(), threading.Event()
    with serve(root, root / "home", "--workers", workers) as server:

        def watch() -> None:
            parent = psutil.Process(server.process.pid)
            while not ended.wait(0.5):
                outcome.memory.append(sum(map(held, [parent, *parent.children(recursive=True)])))
                outcome.most_workers = max(outcome.most_workers, len(server.workers))

        until = time.monotonic() + seconds
        with ThreadPoolExecutor(clients + 1) as pool:
            watching = pool.submit(watch)
            list(pool.map(lambda n: Client(server, n, outcome).run(until), range(1, clients + 1)))
            ended.set()
            watching.result()
    return outcome


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--workers", type=int, default=4)
    given, load = parser.parse_args(), os.getloadavg()[0]
    with TemporaryDirectory() as root:
        found = measure(Path(root), given.clients, given.seconds, given.workers)
    turns = sorted(found.turns.values())
    print(f"{os.cpu_count()} cores, with a load of {load:.1f} beforehand")
    print(f"{sum(turns)} turns: from {turns[0]} to {turns[-1]} for each of {len(turns)} clients")
    print(f"{len(found.errors)} errors, {len(found.mixed_up)} mixed up")
    for what, seconds in found.seconds.items():
        median, high = np.percentile(seconds, [50, 95])
        print(f"{what}: median {median:.2f} s, 95th percentile {high:.2f} s")
    print("Peak MiB in each sixth of the run:", *(peak >> 20 for peak in found.peaks(6)))
    print(*found.errors[:10], *found.mixed_up[:10], sep="\n", end="")
    raise SystemExit(bool(found.errors or found.mixed_up))


if __name__ == "__main__":
    main()
