"""A web server on loopback that is as slow and as faulty as a test asks.

    with Server(folder, delay=0.03) as server:
        server.fail("0/0/1", "500", times=2)
        ocula.open(f"{server.url}/head.zarr")

Beside the folder's files it serves the 32 GiB volume of `pyramid.py` at `/big.zarr`, `/big.idx`
and `/mod_visus?dataset=big`. `python -m tests.remote.server FOLDER DELAY` prints its URL and runs.
"""

import math
import re
import sys
import threading
import zlib
from dataclasses import dataclass
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.remote import pyramid


@dataclass
class Fault:
    pattern: str
    kind: str
    times: float
    headers: dict


@dataclass
class Request:
    path: str
    headers: dict
    status: int
    sent: int


class Server(ThreadingHTTPServer):
    request_queue_size = 512
    daemon_threads = True

    def __init__(self, root=None, delay=0.0):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.root = root and Path(root).resolve()
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.delay = delay
        """Seconds before each reply."""
        self.honours_range = True
        self.validators = {"ETag", "Last-Modified"}
        self.redirects = {}
        """From the start of a path to what replaces it."""
        self.pages = {}
        """Bodies by path and query, exactly as requested."""
        self.datasets = {"big": (pyramid.IDX_HEADER, pyramid.visus_block)}
        """For mod_visus: a header, and a function from field, time and block to samples or None."""
        self.log = []
        self.most_at_once = 0
        self._at_once = 0
        self._faults = []
        self._lock = threading.Lock()
        self._closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._closing.set()
        self.shutdown()
        self.server_close()

    @property
    def sent(self):
        """Bytes of all bodies so far."""
        return sum(request.sent for request in self.log)

    def fail(self, pattern, kind, times=math.inf, headers=None):
        """Spoil the next replies whose path and query match a regular expression.

        `kind` is a status such as "500", or "hang" (no reply), "drop" (the connection closes),
        "short" (it closes in mid-body), "cut" (half a body that claims to be whole) or "corrupt".
        """
        self._faults.append(Fault(pattern, kind, times, headers or {}))

    def mend(self):
        self._faults.clear()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    def _arrive(self, path):
        with self._lock:
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
            fault = next((f for f in self._faults if f.times and re.search(f.pattern, path)), None)
            if fault:
                fault.times -= 1
        self._closing.wait(600 if fault and fault.kind == "hang" else self.delay)
        with self._lock:
            self._at_once -= 1
        return fault


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *details):
        pass

    def do_GET(self):
        fault = self.server._arrive(self.path)
        kind = fault.kind if fault else ""
        self.close_connection |= kind in ("hang", "drop", "short")
        if kind in ("hang", "drop"):
            self.server.log.append(Request(self.path, dict(self.headers), 0, 0))
            return
        status, headers, body = (int(kind), fault.headers, b"") if kind.isdigit() else self._reply()
        length = len(body) // 2 if kind == "cut" else len(body)
        if kind in ("short", "cut"):
            body = body[: len(body) // 2]
        elif kind == "corrupt":
            body = bytes(byte ^ 0x5A for byte in body)
        self.server.log.append(Request(self.path, dict(self.headers), status, len(body)))
        self.send_response(status)
        for name, value in {**headers, "Content-Length": length}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def _reply(self):
        server, url = self.server, urlsplit(self.path)
        path = unquote(url.path)
        for start, target in server.redirects.items():
            if self.path.startswith(start):
                return 302, {"Location": target + self.path.removeprefix(start)}, b""
        if self.path in server.pages:
            return 200, {}, server.pages[self.path]
        if path == "/mod_visus":
            return self._mod_visus(dict(parse_qsl(url.query)))
        file = server.root and (server.root / path[1:]).resolve()
        if file and file.is_relative_to(server.root) and file.is_file():
            return self._file(file)
        if not pyramid.has(path):
            return 404, {}, b""
        if self.headers["If-None-Match"] == '"computed"':
            return 304, {}, b""
        return 200, {"ETag": '"computed"'}, pyramid.file(path)

    def _file(self, file):
        stat = file.stat()
        known = {
            "ETag": f'"{stat.st_mtime_ns:x}-{stat.st_size:x}"',
            "Last-Modified": formatdate(stat.st_mtime, usegmt=True),
        }
        headers = {name: known[name] for name in self.server.validators}
        for name, condition in (("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")):
            if name in headers and self.headers[condition] == headers[name]:
                return 304, headers, b""
        span = re.fullmatch(r"bytes=(\d*)-(\d*)", self.headers["Range"] or "")
        if not span or not self.server.honours_range:
            return 200, headers, file.read_bytes()
        start = int(span[1]) if span[1] else max(stat.st_size - int(span[2]), 0)
        stop = min(int(span[2]) + 1, stat.st_size) if span[1] and span[2] else stat.st_size
        if start >= stop:
            return 416, {}, b""
        headers["Content-Range"] = f"bytes {start}-{stop - 1}/{stat.st_size}"
        with file.open("rb") as stream:
            stream.seek(start)
            return 206, headers, stream.read(stop - start)

    def _mod_visus(self, query):
        if query.get("dataset") not in self.server.datasets:
            return 404, {"visus-errormsg": "Cannot find dataset"}, b""
        header, block = self.server.datasets[query["dataset"]]
        if query.get("action", "readdataset") == "readdataset":
            return 200, {}, header.encode()
        replies = []
        for number in query["block"].split():
            samples = block(query["field"], int(query["time"]), int(number))
            if samples is None:
                replies.append((404, {"visus-errormsg": "block_query->executeAndWait failed"}, b""))
            else:
                said = {"visus-compression": "zip", "visus-layout": ""}
                replies.append((200, said, zlib.compress(samples, 1)))
        if len(replies) == 1:
            return replies[0]
        headers = {"response-compose-num": len(replies)}
        for place, (status, said, body) in enumerate(replies):
            said |= {"status": status, "body-size": len(body)}
            headers |= {f"{name}-{place}": value for name, value in said.items()}
        return 200, headers, b"".join(body for _, _, body in replies)


if __name__ == "__main__":
    standalone = Server(sys.argv[1], float(sys.argv[2]))
    print(standalone.url, flush=True)
    standalone.serve_forever()
