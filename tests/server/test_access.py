"""Tokens, hosts and origins. Every request goes to the test's own server, on loopback."""

import httpx2
import psutil
import pytest


@pytest.fixture
def stranger(bench):
    with httpx2.Client(base_url=bench.base, trust_env=False) as client:
        yield client


def test_it_listens_on_loopback_alone(bench):
    sockets = psutil.Process(bench.process.pid).net_connections()
    assert [one.laddr.ip for one in sockets if one.status == "LISTEN"] == ["127.0.0.1"]


def test_no_route_answers_without_the_token(bench, stranger):
    paths = bench.get("openapi.json")["paths"]
    calls = [(method, path[1:]) for path, methods in paths.items() for method in methods]
    assert len(calls) > 25
    for method, path in [*calls, ("get", ""), ("get", "index.html")]:
        assert stranger.request(method, path).status_code == 401
    for wrong in ("", "é", bench.token[:-1], bench.token + "x"):
        assert stranger.get("api/v1/studies", params={"token": wrong}).status_code == 401


def test_the_printed_url_lets_a_browser_in_from_then_on(bench, stranger):
    assert "studies" in stranger.get("api/v1/studies", params={"token": bench.token}).json()
    page = stranger.get(bench.url)
    assert page.status_code == 200 and "HttpOnly" in page.headers["set-cookie"]
    assert stranger.get("api/v1/studies").status_code == 200
    policy = page.headers["content-security-policy"]
    assert "default-src 'self'" in policy and "script-src" not in policy and "eval" not in policy


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "localhost:9999", "origin": "http://localhost:9999"}, 200),
        ({"host": "[::1]:9999"}, 200),
        ({"host": "hub.example.org", "origin": "https://hub.example.org"}, 200),
        ({"origin": "https://hub.example.org"}, 200),
        ({"host": "other.example.org"}, 403),
        ({"host": "localhost.example.org", "origin": "http://localhost.example.org"}, 403),
        ({"host": "[::1"}, 403),
        ({"origin": "https://other.example.org"}, 403),
        ({"origin": "http://127.0.0.1:1"}, 403),
        ({"origin": "null"}, 403),
    ],
)
def test_a_tunnel_and_a_named_proxy_pass_and_other_sites_do_not(bench, headers, status):
    assert bench.client.get("studies", headers=headers).status_code == status


def test_a_proxy_may_keep_the_prefix_or_take_it_off(bench):
    assert bench.base.endswith("/user/ada/proxy/1/")
    root = f"http://127.0.0.1:{bench.port}/"
    for base in (bench.base, root):
        assert "<html" in bench.client.get(base).text
        (sample, *_) = bench.client.get(f"{base}api/v1/samples").json()["samples"]
        assert bench.client.get(base + sample["thumbnail"]).content[8:12] == b"WEBP"
    moved = bench.client.get(bench.base[:-1], params={"study": "a"})
    assert moved.headers["location"] == "/user/ada/proxy/1/?study=a"
