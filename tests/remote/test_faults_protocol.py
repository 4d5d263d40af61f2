"""The ways in which servers speak HTTP: TLS, tunnels, chunked and zipped bodies, version 1.0."""

import gzip
import select
import socket
import ssl
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from socketserver import BaseRequestHandler, ThreadingTCPServer

import numpy as np
import pytest
import trustme

from ocula.errors import OculaError
from ocula.settings import load_settings
from ocula.sources import stores
from ocula.sources.stores.transport import client, connections
from tests.remote.server import Server
from tests.remote.writers import VALUES, only_field, write_idx, write_zarr

OK = b"HTTP/1.1 200 OK\r\n"
CHUNKED = OK + b"Transfer-Encoding: chunked\r\n\r\n2\r\nhe\r\n3\r\nllo\r\n"
ZIPPED = OK + b"Content-Encoding: gzip\r\n\r\n"


@contextmanager
def running(server):
    with server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_address[1]}"
        server.shutdown()


def answering(respond):
    """A server that hands each socket and its first request to a function, and then closes it."""

    class Handler(BaseRequestHandler):
        def handle(self):
            respond(self.request, self.request.recv(4096))

    server = ThreadingTCPServer(("127.0.0.1", 0), Handler)
    server.daemon_threads = True
    return running(server)


@pytest.mark.parametrize(
    "reply",
    [
        CHUNKED + b"0\r\n\r\n",
        b"HTTP/1.0 200 OK\r\n\r\nhello",
        b"HTTP/1.1 103 Early Hints\r\nLink: a\r\n\r\n" + OK + b"content-length:  5 \r\n\r\nhello",
        ZIPPED + gzip.compress(b"hello", mtime=0),
    ],
    ids=["chunked", "ended by closing", "after hints", "zipped"],
)
def test_a_body_is_read_however_it_is_framed(reply, monkeypatch):
    # Nor is it a try when the kept connection turns out to have been closed.
    monkeypatch.setattr(client, "TRIES", 1)
    with answering(lambda link, request: link.sendall(reply)) as url:
        assert [stores.fetch(url, load_settings(), 5) for _ in range(2)] == [b"hello"] * 2


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (CHUNKED, "cut short"),
        (b"SSH-2.0-OpenSSH\r\n", "not HTTP"),
        (ZIPPED + gzip.compress(b"hello", mtime=0)[:-9], "truncated"),
        (ZIPPED + gzip.compress(bytes(10**7), mtime=0), "over the limit"),
        (OK + b"A: b\r\n" * 300_000, "no end"),
    ],
    ids=["unfinished", "another protocol", "half zipped", "zip bomb", "endless headers"],
)
def test_a_reply_that_is_not_sound_is_refused(reply, message, monkeypatch):
    monkeypatch.setattr(client, "TRIES", 1)
    server = answering(lambda link, request: link.sendall(reply))
    with server as url, pytest.raises(OculaError, match=message):
        stores.fetch(url, load_settings(), 100)


@pytest.mark.slow
def test_pythons_own_server_will_do(site, opened):
    write_idx(site / "a.idx")
    write_zarr(site / "a.zarr")
    handler = partial(SimpleHTTPRequestHandler, directory=site)
    with running(ThreadingHTTPServer(("127.0.0.1", 0), handler)) as url:
        for name in ("a.idx", "a.zarr"):
            np.testing.assert_array_equal(only_field(opened(f"{url}/{name}")), VALUES)


@pytest.fixture
def secure(site, tmp_path, monkeypatch):
    """The URL of an array behind TLS, and a function that trusts its server's authority."""
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    write_zarr(site / "a.zarr", chunks=(13, 20, 16))
    server = Server(site)
    server.socket = context.wrap_socket(server.socket, server_side=True)

    def trust():
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))

    with server:
        yield f"{server.url.replace('http', 'https')}/a.zarr", trust


def test_a_certificate_is_checked(secure, opened):
    url, trust = secure
    with pytest.raises(OculaError, match="cannot be trusted"):
        opened(url)
    trust()
    np.testing.assert_array_equal(only_field(opened(url)), VALUES)


def test_tls_goes_through_a_proxys_tunnel(secure, opened, monkeypatch):
    (url, trust), asked = secure, []

    def tunnel(near, request):
        asked.append(request)
        port = int(request.split()[1].rpartition(b":")[2])
        with socket.create_connection(("127.0.0.1", port)) as far:
            near.sendall(OK + b"\r\n")
            while data := (ready := select.select([near, far], [], [])[0][0]).recv(2**16):
                (far if ready is near else near).sendall(data)

    trust()
    monkeypatch.setattr(connections, "_LOCAL_HOSTS", ())
    monkeypatch.setenv("no_proxy", "")
    with answering(tunnel) as proxy:
        monkeypatch.setenv("https_proxy", proxy)
        np.testing.assert_array_equal(only_field(opened(url)), VALUES)
    assert asked and all(request.startswith(b"CONNECT 127.0.0.1:") for request in asked)
