"""Data that is remote, or larger than memory."""

import numpy as np
import pytest

import ocula
from ocula import actions as a
from ocula.analysis.measuring.streaming import Stream
from ocula.analysis.measuring.tally import Samples
from tests.measurements.shapes import answer
from tests.remote.planned import CENTRE, ball, write_pyramid
from tests.remote.server import Server


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    write_pyramid(folder / "ball.zarr", ball(), chunk=(16, 32, 32))
    steps = np.stack([np.roll(ball(), 4 * step, axis=1) for step in range(3)])
    write_pyramid(folder / "series.zarr", steps, chunk=(16, 32, 32), leading="t")
    return folder


@pytest.fixture
def url(site, tmp_path, monkeypatch):
    monkeypatch.setenv("OCULA_CACHE", str(tmp_path / "cache"))
    with Server(site) as server:
        yield server.url


@pytest.mark.slow
def test_exact_statistics_stream_within_memory(url):
    study, values = ocula.open(f"{url}/ball.zarr", memory="300kB"), ball().astype(float)
    assert answer(study, "what is the max?").values["approximate"]
    turn = answer(study, "the exact mean, median and standard deviation")
    for name in ("min", "max", "mean", "median", "std", "sum"):
        assert turn.values[name] == pytest.approx(getattr(np, name)(values), rel=1e-9)
    assert (turn.values["max_position"], turn.values["level"]) == (CENTRE, 0)
    assert "approximate" not in turn.values
    part = answer(study, "what fraction is above 70 at full resolution?").values
    assert (part["count"], part["fraction"]) == ((values > 70).sum(), (values > 70).mean())


def test_a_file_larger_than_memory_is_streamed(tmp_path):
    values = np.random.default_rng(0).integers(0, 4000, (40, 50, 60), dtype="u2")
    np.save(tmp_path / "scan.npy", values)
    study = ocula.open(tmp_path / "scan.npy", memory="50kB")
    asked = a.GetStatistics(box=((3, 40), (None, None), (5, 33)), percentiles=(12.5,), exact=True)
    found, own = answer(study, asked).values, values[5:34, :, 3:41]
    wanted = own.mean(), np.median(own), np.percentile(own, 12.5), own.size
    assert (found["mean"], found["median"], found["p12.5"], found["volume"]) == pytest.approx(
        wanted
    )


def test_an_exact_answer_keeps_to_the_transfer_budget(url):
    study = ocula.open(f"{url}/ball.zarr", transfer="200kB")
    refused = study.ask("what is the exact mean?")
    assert refused.status == "failed"
    assert '"use 2 MB"' in refused.reply
    allowed = answer(study, "use 2 MB and give me the exact mean")
    assert allowed.values["mean"] == pytest.approx(ball().mean(dtype=float))


@pytest.mark.slow
def test_a_small_region_is_read_finely_and_the_whole_names_its_level(url):
    study = ocula.open(f"{url}/ball.zarr", transfer="200kB")
    value = answer(study, a.GetValue(position=CENTRE)).values
    assert (value["value"], value["level"]) == (100, 0)
    coarse = answer(study, "the volume and surface area above 70")
    assert (coarse.values["level"], coarse.values["approximate"]) == (1, True)
    wanted = 4 / 3 * np.pi * 15**3, 4 * np.pi * 15**2
    assert (coarse.values["volume"], coarse.values["area"]) == pytest.approx(wanted, rel=0.03)


@pytest.mark.slow
def test_a_series_shares_one_budget(url):
    turn = answer(ocula.open(f"{url}/series.zarr", transfer="500kB"), "track the blob above 80")
    assert np.allclose(turn.values["path"], [(40, y, 30) for y in (24, 28, 32)], atol=0.5)
    assert turn.values["level"] == 1
    assert sum(step["parameters"].get("estimate", 0) for step in turn.actions) <= 500_000


@pytest.mark.parametrize("seed", range(4))
def test_a_weighted_stream_agrees_with_numpy_whatever_its_tiles(seed):
    rng = np.random.default_rng(seed)
    values, sizes = rng.lognormal(0, 4, (9, 8, 7)), rng.uniform(0.1, 2, (9, 8, 7))
    values[rng.random(values.shape) < 0.1] = np.nan

    def read(tile, _):
        window = tuple(slice(*ends) for ends in tile[::-1])
        return Samples(values[window], sizes[window].__getitem__)

    chunk = tuple(rng.integers(2, 6, 3).tolist())
    stream = Stream(((0, 7), (0, 8), (0, 9)), chunk, 8, 8000, read, lambda _: None)
    (tally, room), known = stream.tallies(), np.isfinite(values)
    assert tally.mean == pytest.approx(np.average(values[known], weights=sizes[known]))
    assert (tally.argmax, room.missing) == (np.nanargmax(values), (~known).sum())
    wanted = np.quantile(values[known], [0.1, 0.5], weights=sizes[known], method="inverted_cdf")
    assert stream.quantiles([0.1, 0.5], tally, True) == wanted.tolist()
