"""`ocula serve` as a user starts it, with a client that has its token."""

import json
import os
import re
import secrets
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx2
import psutil


class Served:
    def __init__(self, folder, home, arguments, environment):
        self.folder, self.home, self.token = Path(folder), Path(home), secrets.token_urlsafe(24)
        self.port = 0
        self._arguments = [str(argument) for argument in arguments]
        self._environment = os.environ | {"OCULA_HOME": str(home), "OCULA_TOKEN": self.token}
        self._environment |= environment

    def start(self):
        command = [sys.executable, "-m", "ocula", "serve", "--no-browser", "--port", str(self.port)]
        self.process = subprocess.Popen(
            [*command, *self._arguments], cwd=self.folder, env=self._environment,
            stdout=subprocess.PIPE, text=True,
        )  # fmt: skip
        printed = re.search(r"(http://[\d.]+:(\d+)\S*/)\?\S+", self.process.stdout.readline())
        assert printed, "The server did not start."
        self.url, self.base, self.port = printed[0], printed[1], int(printed[2])
        self.client = self.new_client()

    def stop(self):
        self.client.close()
        self.process.terminate()
        self.process.communicate(timeout=30)

    def restart(self):
        """On the same port, with the same token."""
        self.stop()
        self.start()

    def new_client(self):
        """Its paths are relative to /api/v1/."""
        headers = {"authorization": f"Bearer {self.token}"}
        return httpx2.Client(
            base_url=f"{self.base}api/v1/", headers=headers, timeout=180, trust_env=False
        )

    @property
    def workers(self):
        return psutil.Process(self.process.pid).children()

    def get(self, path, /, **query):
        """The JSON of a reply that must be a success."""
        return succeeded(self.client.get(path, params=query or None)).json()

    def post(self, path, body=None, **query):
        return succeeded(self.client.post(path, json=body, params=query or None)).json()

    def fetch(self, url):
        """The bytes at a URL that a reply gave."""
        return succeeded(self.client.get(self.base + url)).content

    def open(self, source):
        """The new study's id."""
        return self.post("studies", {"source": str(source)})["study"]

    def ask(self, study, request):
        """The turn, once it is taken."""
        return _turn(self.post(f"studies/{study}/ask", {"request": request}, wait=True))

    def apply(self, study, action, **parameters):
        body = {"actions": [{"action": action, "parameters": parameters}]}
        return _turn(self.post(f"studies/{study}/apply", body, wait=True))

    @contextmanager
    def events(self, study):
        with self.new_client() as client, client.stream("GET", f"studies/{study}/events") as reply:
            lines = reply.iter_lines()
            yield (json.loads(line[5:]) for line in lines if line.startswith("data:"))


def succeeded(reply):
    assert reply.is_success, f"{reply.status_code} {reply.text[:500]}"
    return reply


def _turn(job):
    assert job["status"] == "done", job
    return job["turn"]


@contextmanager
def serve(folder, home, *arguments, **environment):
    """In `folder`, which is served unless `arguments` give a source or --folder."""
    served = Served(folder, home, arguments, environment)
    served.start()
    try:
        yield served
    finally:
        served.stop()
