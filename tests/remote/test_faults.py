"""What a server can do wrong, in every layout. A fault is never read as zeros."""

import base64
import threading
import time
import traceback
from collections import Counter

import numpy as np
import pytest

from ocula.errors import OculaError
from ocula.settings import load_settings
from ocula.sources import stores
from ocula.sources.meter import Cancelled, Meter, TooSlow
from ocula.sources.stores.transport import connections, exchange, web
from tests.remote.server import Server
from tests.remote.writers import (
    LAYOUTS,
    SHARDS,
    VALUES,
    only_field,
    publish,
    serve_visus,
    write_idx,
    write_zarr,
)

SMALL = VALUES[:6, :9, :10]
FAULTS = ("500", "503", "429", "drop", "short", "cut", "corrupt")
every_layout = pytest.mark.parametrize("layout", LAYOUTS)


@every_layout
def test_a_passing_fault_is_retried_and_a_lasting_one_fails(layout, server, opened):
    url, chunks = publish(layout, server, SMALL)
    source = opened(url, cache_size=0)
    for kind in FAULTS:
        server.fail(chunks, kind, times=3)
        np.testing.assert_array_equal(only_field(source), SMALL)
        server.fail(chunks, kind)
        with pytest.raises(OculaError, match=r"Cannot read http.* tries") as caught:
            only_field(source)
        assert not isinstance(caught.value, TooSlow)
        server.mend()


@pytest.mark.parametrize("layout", ["sharded", "classic"])
def test_a_corrupt_chunk_behind_a_sound_index_fails(layout, server, site, opened):
    url, _ = publish(layout, server, SMALL)
    file = site / ("a/0000.bin" if layout == "classic" else "a.zarr/c/0/0/0")
    stored = bytearray(file.read_bytes())
    start = 680 * (layout == "classic")
    stored[start : start + 20] = bytes(20)
    file.write_bytes(stored)
    with pytest.raises(OculaError, match="truncated or corrupt"):
        only_field(opened(url))


@every_layout
def test_silence_is_retried_and_then_too_slow(layout, server, opened, monkeypatch):
    url, chunks = publish(layout, server, SMALL)
    source = opened(url)
    monkeypatch.setattr(exchange, "TIME_OUT", 0.05)
    server.fail(chunks, "hang")
    with pytest.raises(TooSlow, match="timed out"):
        only_field(source)
    monkeypatch.setattr(exchange, "TIME_OUT", 15)
    server.mend()
    np.testing.assert_array_equal(only_field(source), SMALL)


@pytest.mark.slow
def test_one_time_out_is_forgiven(server, opened, monkeypatch):
    url, chunks = publish("zarr", server, VALUES[:2, :2, :2])
    source = opened(url)
    monkeypatch.setattr(exchange, "TIME_OUT", 1)
    server.fail(chunks, "hang", times=1)
    np.testing.assert_array_equal(only_field(source), VALUES[:2, :2, :2])


@every_layout
def test_an_absent_chunk_is_the_fill_value_and_is_counted(layout, server, site, opened):
    url, _ = publish(layout, server)
    if layout == "mod_visus":
        del serve_visus(server)[64]
    elif layout in ("classic", "arco"):
        write_idx(site / "a.idx", arco=layout == "arco", fields="density int16 default_value(-1)")
        next(site.rglob("0040.bin")).unlink()
    else:
        values = VALUES.copy()
        values[:4, :8, :8] = -1
        write_zarr(site / "a.zarr", values, fill_value=-1, shards=SHARDS.get(layout))
    found = only_field(opened(url), meter=(meter := Meter()))
    lost = found != VALUES
    assert set(found[lost]) == {0 if layout == "mod_visus" else -1}
    assert 0 < meter.absent < meter.chunks
    assert meter.absent == 1 or layout == "classic"
    assert lost.sum() <= meter.absent * (256 if "zarr" in url else 128)


def test_a_wait_that_is_asked_for_is_kept(server, opened):
    url, chunks = publish("zarr", server, SMALL)
    source, started = opened(url), time.monotonic()
    server.fail(chunks, "429", times=1, headers={"Retry-After": 1})
    np.testing.assert_array_equal(only_field(source), SMALL)
    assert time.monotonic() - started >= 1
    server.fail(chunks, "429", headers={"Retry-After": 3600})
    with pytest.raises(OculaError, match="a wait of 3,600 s"):
        only_field(source)


@pytest.mark.parametrize("layout", ["sharded", "classic"])
def test_a_server_that_ignores_range_sends_each_file_once(layout, server, opened, monkeypatch):
    url, _ = publish(layout, server)
    server.honours_range = False
    np.testing.assert_array_equal(only_field(opened(url)), VALUES)
    assert set(Counter(request.path for request in server.log).values()) == {1}
    region = (3, 9), (0, 20), (5, 6)
    np.testing.assert_array_equal(only_field(opened(url), region=region), VALUES[5:6, :, 3:9])
    monkeypatch.setattr(web, "LARGEST_WHOLE", 100)
    with pytest.raises(OculaError, match="cannot send part of a file"):
        only_field(opened(url, cache_size=0))


@every_layout
def test_redirects_are_followed_and_a_password_stays_with_its_server(layout, server, opened):
    url, _ = publish(layout, server, SMALL)
    with Server() as front:
        front.redirects = {"/old": "/new", "/new": server.url}
        moved = url.replace(server.url, f"{front.url}/old").replace("//", "//me:p%40ss@")
        np.testing.assert_array_equal(only_field(opened(moved)), SMALL)
    wanted = "Basic " + base64.b64encode(b"me:p@ss").decode()
    assert {request.headers["Authorization"] for request in front.log} == {wanted}
    assert not any("Authorization" in request.headers for request in server.log)


@pytest.mark.parametrize(
    ("target", "message"), [("file:///", "not on the web"), ("/a", "without end")]
)
def test_a_redirect_that_leads_nowhere_is_refused(target, message, server, opened):
    server.redirects = {"/a": target}
    with pytest.raises(OculaError, match=message):
        opened(f"{server.url}/a.zarr")


@pytest.mark.parametrize("kind", ["500", "403", "drop", "corrupt", "404"])
@pytest.mark.parametrize("layout", ["zarr", "mod_visus"])
def test_secrets_reach_the_server_and_no_message(kind, layout, server, opened, tmp_path):
    url, _ = publish(layout, server, SMALL)
    secret = "hunter" + "2"
    url = url.replace("//", f"//me:{secret}@") + "?&"["?" in url] + f"X-Amz-Signature={secret}"
    only_field(opened(url))
    assert all(secret in request.path for request in server.log)
    opened(url, offline=True)
    assert not any(secret.encode() in file.read_bytes() for file in tmp_path.glob("cache/*/*"))
    server.fail("", kind)
    with pytest.raises(OculaError) as caught:
        opened(url, cache_size=0)
    assert secret not in "".join(traceback.format_exception(caught.value))


def test_requests_are_under_way_together_and_are_measured(server, opened):
    url, _ = publish("zarr", server)
    source = opened(url)
    server.delay, server.most_at_once, before = 0.2, 0, server.sent
    only_field(source, meter=(meter := Meter()))
    assert server.most_at_once > 8 and meter.latency >= 0.2
    assert (meter.moved, meter.requests) == (server.sent - before, 48)


@pytest.mark.parametrize("stop", [Cancelled, TooSlow])
def test_a_read_stops_though_its_server_is_silent(stop, server, opened, monkeypatch):
    monkeypatch.setattr(exchange, "TIME_OUT", 600)
    source = opened(f"{server.url}/big.zarr")
    server.fail(r"/\d+/\d+/\d+", "hang")
    meter = Meter(deadline=time.monotonic() + 0.1 if stop is TooSlow else None)
    if stop is Cancelled:
        threading.Timer(0.1, meter.cancel.set).start()
    with pytest.raises(stop):
        only_field(source, level=3, meter=meter)
    assert server.most_at_once <= connections.CONNECTIONS + 8 < meter.chunks


def test_a_server_that_is_gone_is_named(server, opened):
    url, _ = publish("zarr", server, SMALL)
    server.fail("", "drop")
    with pytest.raises(OculaError, match=f"{url} as Zarr: .*broken connection"):
        opened(url)


def test_a_file_that_changes_in_mid_read_is_not_mixed(server, site, opened, monkeypatch):
    url, _ = publish("sharded", server, SMALL)
    server.validators, source, arrive = {"ETag"}, opened(url), server._arrive
    before = len(server.log)

    def change_after_the_index(path):
        if len(server.log) == before + 1:
            publish("sharded", server, SMALL + 1)
        return arrive(path)

    monkeypatch.setattr(server, "_arrive", change_after_the_index)
    with pytest.raises(OculaError, match="changed on the server"):
        only_field(source, region=((0, 1),) * 3)


def test_a_proxy_is_asked_for_the_whole_url(server, opened, monkeypatch):
    publish("arco", server, SMALL)
    monkeypatch.setenv("http_proxy", server.url.replace("//", "//me:pass@"))
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setattr(connections, "_LOCAL_HOSTS", ())
    np.testing.assert_array_equal(only_field(opened(f"{server.url}/a.idx")), SMALL)
    assert server.log[0].path == f"{server.url}/a.idx"
    assert server.log[0].headers["Proxy-Authorization"].startswith("Basic ")


def test_a_document_has_a_limit(server, tmp_path):
    server.pages["/list"], settings = bytes(100), load_settings(cache=tmp_path)
    server.fail("/list", "short", times=1)
    assert stores.fetch(f"{server.url}/list", settings, 100) == bytes(100)
    for call in (stores.fetch, stores.download):
        with pytest.raises(OculaError, match="over the limit of 99 bytes"):
            call(f"{server.url}/list", settings, 99)
        with pytest.raises(OculaError, match="no such file"):
            call(f"{server.url}/other", settings, 99)
