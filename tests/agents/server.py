"""An OpenAI-compatible server on loopback that answers from a script and keeps what it is sent."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Status:
    code: int
    message: str = ""
    headers: dict = field(default_factory=dict)


@dataclass
class Raw:
    """A whole body, for other APIs and for servers that are no model's."""

    body: object


@dataclass
class Said:
    text: str | None = None
    tool_arguments: dict | None = None
    finish: str = "stop"


SILENCE = object()
USAGE = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}


class ModelServer(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.origin}/v1"
        self.script, self.calls, self.headers, self.paths = [], [], [], []
        self.refuse = lambda body: None
        """Sees each request first; what it answers takes no reply from the script."""
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def says(self, *replies):
        self.script += replies

    def prompt(self, number=-1):
        parts = [message["content"] for message in self.calls[number]["messages"]]
        parts = [[{"text": part}] if isinstance(part, str) else part for part in parts]
        return "\n".join(piece.get("text", "") for part in parts for piece in part)

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


def has_picture(body):
    return "image_url" in json.dumps(body)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.calls.append(body)
        server.headers.append({name.lower(): value for name, value in self.headers.items()})
        server.paths.append(self.path)
        unscripted = Status(418, "The test has no reply for this call.")
        reply = server.refuse(body) or (server.script.pop(0) if server.script else unscripted)
        if reply is SILENCE:
            server.closing.wait(30)
        elif isinstance(reply, Status):
            self._send(reply.code, {"error": {"message": reply.message}}, reply.headers)
        elif isinstance(reply, Raw):
            self._send(200, reply.body)
        else:
            self._send(200, _completion(reply))

    def _send(self, code, body, headers=()):
        is_page = isinstance(body, str)
        payload = (body if is_page else json.dumps(body)).encode()
        self.send_response(code)
        kind = {"Content-Type": "text/html" if is_page else "application/json"}
        for name, value in (kind | {"Content-Length": len(payload)} | dict(headers)).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *arguments):
        pass


def _completion(reply):
    if not isinstance(reply, Said):
        reply = Said(reply if isinstance(reply, str) else json.dumps(reply))
    message = {"role": "assistant", "content": reply.text}
    if reply.tool_arguments:
        call = {"name": "reply", "arguments": json.dumps(reply.tool_arguments)}
        message["tool_calls"] = [{"id": "1", "type": "function", "function": call}]
    choice = {"index": 0, "message": message, "finish_reason": reply.finish}
    head = {"id": "1", "object": "chat.completion", "created": 1, "model": "scripted"}
    return head | {"choices": [choice], "usage": USAGE}
