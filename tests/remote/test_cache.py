import os
import subprocess
import sys
import time

import numpy as np
import pytest

from ocula.errors import OculaError
from ocula.settings import load_settings
from ocula.sources import stores
from ocula.sources.meter import Meter
from ocula.sources.stores.transport.backlog import BACKLOG
from tests.remote.writers import LAYOUTS, VALUES, only_field, publish, write_zarr

SMALL = VALUES[:6, :9, :10]


def moved(source, wanted, **options):
    np.testing.assert_array_equal(only_field(source, meter=(meter := Meter()), **options), wanted)
    return meter.moved


def date_back(folder, seconds):
    for file in folder.rglob("*"):
        os.utime(file, (time.time() - seconds,) * 2)


def used(folder):
    BACKLOG.flush()
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


@pytest.mark.parametrize("validator", ["ETag", "Last-Modified"])
@pytest.mark.parametrize("layout", LAYOUTS[:-1])
def test_data_is_fetched_again_only_once_it_has_changed(layout, validator, server, site, opened):
    server.validators = {validator}
    url, _ = publish(layout, server, SMALL)
    date_back(site, 100)
    assert moved(opened(url), SMALL) > 0
    assert moved(source := opened(url), SMALL) == 0
    publish(layout, server, SMALL + 1)
    assert moved(source, SMALL + 1) > 0


def test_a_date_of_this_very_second_vouches_for_nothing(server, site, opened):
    server.validators = {"Last-Modified"}
    for values in (SMALL, SMALL + 1):
        url, _ = publish("zarr", server, values)
        for file in site.rglob("*"):
            os.utime(file, (2**32,) * 2)
        assert moved(opened(url), values) > 0


def test_what_cannot_be_checked_is_reused_only_while_the_source_is_open(server, opened):
    url, _ = publish("mod_visus", server)
    source = opened(url)
    coarse, rest = moved(source, VALUES[::2, ::2, ::2], level=3), moved(source, VALUES)
    assert moved(source, VALUES) == 0
    assert moved(opened(url), VALUES) == coarse + rest
    publish("mod_visus", server, VALUES + 1)
    assert moved(opened(url), VALUES + 1) > 0


def test_a_chunk_that_has_appeared_or_gone_is_noticed(server, site, opened):
    sparse = SMALL * (np.arange(10) < 8)
    for values in (sparse, SMALL, sparse):
        moved(opened(publish("zarr", server, values)[0]), values)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_offline_serves_what_is_held_and_asks_for_nothing(layout, server, opened):
    url, _ = publish(layout, server)
    with pytest.raises(OculaError, match="OCULA_OFFLINE"):
        opened(url, offline=True)
    assert not server.log
    only_field(opened(url), region=((0, 1),) * 3)
    server.log.clear()
    source = opened(url, offline=True)
    assert moved(source, VALUES[:1, :1, :1], region=((0, 1),) * 3) == 0
    with pytest.raises(OculaError, match="not in the cache"):
        only_field(source)
    assert not server.log


def test_the_cache_keeps_to_its_size_and_drops_the_oldest(server, site, opened, tmp_path):
    values = np.random.default_rng(0).integers(0, 255, (40, 100, 100), "u1")
    write_zarr(site / "a.zarr", values, chunks=(1, 100, 100), compressors=None)
    for plane in range(40):
        source = opened(f"{server.url}/a.zarr", cache_size=200_000)
        only_field(source, region=((0, 1), (0, 1), (plane, plane + 1)))
        assert used(tmp_path / "cache") <= 200_000
    assert moved(source, values[37:], region=((0, 100), (0, 100), (37, 40))) == 0
    assert moved(source, values[:1], region=((0, 100), (0, 100), (0, 1))) == 10_000
    moved(source, values)
    assert used(tmp_path / "cache") <= 200_000


def test_a_damaged_or_unwritable_cache_costs_only_time(server, site, opened, tmp_path):
    write_zarr(site / "a.zarr", SMALL, compressors=None)
    url = f"{server.url}/a.zarr"
    size = moved(opened(url), SMALL)
    BACKLOG.flush()
    for file in (tmp_path / "cache").rglob("*"):
        if file.is_file():
            file.write_bytes(file.read_bytes()[:-1] + b"\xff")
    assert moved(opened(url), SMALL) == size
    assert moved(opened(url, cache=site / "a.zarr" / "zarr.json"), SMALL) == size


@pytest.mark.slow
def test_a_process_writes_its_cache_before_it_ends(server, opened, tmp_path):
    url, _ = publish("arco", server, SMALL)
    code = f"from ocula.sources import open_source; open_source({url!r}).read('density')"
    variables = os.environ | {"OCULA_CACHE": str(tmp_path / "cache")}
    subprocess.run([sys.executable, "-c", code], env=variables, check=True)
    assert moved(opened(url, offline=True), SMALL) == 0


def test_a_downloaded_file_keeps_its_name_and_follows_changes(server, site, tmp_path):
    settings, url = load_settings(cache=tmp_path / "cache"), f"{server.url}/my%20head.vti"
    (site / "my head.vti").write_text("first")
    for meter, size in ((Meter(), 5), (Meter(), 0)):
        path = stores.download(url, settings, 100, meter)
        assert (path.name, path.read_text(), meter.moved) == ("my head.vti", "first", size)
    (site / "my head.vti").write_text("second")
    offline = settings.model_copy(update={"offline": True})
    assert stores.download(url, offline, 100).read_text() == "first"
    assert stores.download(url, settings, 100).read_text() == "second"


def test_a_fingerprint_follows_the_data(server, site, opened):
    url, _ = publish("zarr", server, SMALL)
    local, remote = opened(site / "a.zarr").fingerprint(), opened(url).fingerprint()
    assert opened(url).fingerprint() == remote
    date_back(site, 100)
    assert opened(site / "a.zarr").fingerprint() == local
    publish("zarr", server, SMALL + 1)
    assert opened(site / "a.zarr").fingerprint() != local
    assert opened(url).fingerprint() != remote
