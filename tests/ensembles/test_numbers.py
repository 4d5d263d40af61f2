"""Statistics, parameters and pictures, against NumPy's answers."""

import csv
import json
import tracemalloc
from io import BytesIO

import numpy as np
import pytest
import pyvista as pv
import xarray as xr
import zarr
from PIL import Image

import ocula
from ocula.actions import OverlayHistograms, SelectRuns, ShowDifference, SummarizeRuns
from ocula.analysis.ensembles.measures import Measure
from ocula.analysis.ensembles.parameters import in_name
from tests.ensembles.folders import NAMES, PEAKS, blob, done, save, series_in
from tests.remote.server import Server

pytestmark = pytest.mark.usefixtures("cache")

STATISTICS = [
    ({"statistic": "min"}, np.min),
    ({"statistic": "max"}, np.max),
    ({"statistic": "mean"}, np.mean),
    ({"statistic": "median"}, np.median),
    ({"statistic": "std"}, np.std),
    ({"statistic": "sum"}, np.sum),
    ({"statistic": "range"}, np.ptp),
    ({"statistic": "rms"}, lambda v: np.sqrt(np.mean(v**2))),
    ({"statistic": "percentile", "percent": 99.5}, lambda v: np.percentile(v, 99.5)),
    ({"statistic": "count", "above": 3}, lambda v: (v > 3).sum()),
    ({"statistic": "fraction", "above": 1, "below": 3}, lambda v: ((v > 1) & (v < 3)).mean()),
]


def numbers(turn):
    return [
        [cell for cell in row.values() if not isinstance(cell, str)] for row in turn.values["rows"]
    ]


@pytest.mark.parametrize("memory", ["1GiB", "64KiB"])
def test_statistics_are_exact_in_any_memory(tmp_path, rng, memory):
    shape = 40, 24, 30
    runs = {
        "skewed": rng.lognormal(size=shape),
        "far": 1e9 + rng.normal(size=shape),
        "whole": rng.integers(0, 6, shape).astype("u1"),
        "holed": np.where(rng.random(shape) < 0.3, np.nan, rng.normal(2, 2, shape)).astype("f4"),
        "spiked": np.where(rng.random(shape) < 1e-3, 1e30, rng.random(shape)),
    }
    for name, values in runs.items():
        np.save(tmp_path / f"{name}.npy", values)
    turn = ocula.open(tmp_path, memory=memory).apply(
        SummarizeRuns(quantities=[q for q, _ in STATISTICS])
    )
    assert turn.values["runs"] == [f"{name}.npy" for name in sorted(runs)]
    for name, found in zip(sorted(runs), numbers(turn), strict=True):
        known = runs[name][np.isfinite(runs[name])].astype(float)
        assert found == pytest.approx([peer(known) for _, peer in STATISTICS], rel=1e-7), name


@pytest.mark.slow
def test_runs_larger_than_the_budget_are_never_held_whole(tmp_path, rng):
    for number in range(3):
        np.save(tmp_path / f"run{number}.npy", rng.random((256, 128, 128)))
    study = ocula.open(tmp_path, memory="16MiB")
    done(study, "which runs have a peak above 2?")
    tracemalloc.start()
    turn = done(study, "summarise all the runs")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(turn.values["runs"]) == 3
    assert peak < 16 * 2**20


def test_a_map_is_weighted_by_area_and_a_run_s_steps_go_together(tmp_path, rng):
    lat = np.linspace(-80, 80, 17)
    places = {"lat": ("lat", lat, {"units": "degrees_north"}), "time": [0.0, 1, 2]}
    places["lon"] = "lon", np.arange(0, 360, 30.0), {"units": "degrees_east"}
    runs = [rng.random((3, 17, 12)) + np.abs(lat)[:, None] for _ in range(2)]
    for number, values in enumerate(runs):
        tas = ("time", "lat", "lon"), values, {"units": "K"}
        xr.Dataset({"tas": tas}, places, {"co2": 300.0 + number}).to_netcdf(
            tmp_path / f"member{number}.nc"
        )
    study, weights = (
        ocula.open(tmp_path),
        np.broadcast_to(np.cos(np.radians(lat))[:, None], (3, 17, 12)),
    )
    rows = done(study, "mean and median of each member").values["rows"]
    assert [row["co2"] for row in rows] == [300, 301]
    for row, values in zip(rows, runs, strict=True):
        assert row["mean tas (K)"] == pytest.approx(np.average(values, weights=weights))
        assert row["median tas (K)"] == np.quantile(
            values, 0.5, weights=weights, method="inverted_cdf"
        )
    last = done(study, "the max of each member at the last step").values["rows"]
    assert [row["max tas (K)"] for row in last] == [values[-1].max() for values in runs]
    assert "in K" in study.ask("which members have a mean above 20 °C?").reply


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("run_re200_visc0.01.vti", {"re": 200, "visc": 0.01}),
        ("case_03/Re=1e4,model=sst/out.nii.gz", {"run number": 3, "Re": 1e4, "model": "sst"}),
        ("sim-12_nu0p005_dt1e-3.h5", {"run number": 12, "nu": 0.005, "dt": 1e-3}),
        ("aoa_-5_mach-0.8.vtu", {"aoa": -5, "mach": 0.8}),
        ("0007.npy", {"run number": 7}),
    ],
)
def test_parameters_in_a_name(name, expected):
    assert in_name(name) == expected


def test_parameters_from_a_table_a_sidecar_and_a_readme(tmp_path):
    for number in (0, 1, 2):
        save(tmp_path / f"case_{number}_re{100 + number}" / "out.vti", speed=blob(1))
        (tmp_path / f"case_{number}_re{100 + number}" / "params.json").write_text(
            json.dumps({"seed": number * 7})
        )
    (tmp_path / "design.csv").write_text("id;angle;re\n2;7,5;102\n0;2,5;100\n1;5;555\n")
    (tmp_path / "log.csv").write_text("id,residual\n0,1\n0,0.1\n1,1\n")
    (tmp_path / "README.md").write_text(
        "- case_0_re100: coarse, dt = 0.1\n- case_1_re101: dt = 0.05\n"
    )
    turn = done(ocula.open(tmp_path), "what are the parameters of the runs?")
    columns = {
        name: [row[name] for row in turn.values["rows"]] for name in ("angle", "seed", "dt", "re")
    }
    assert columns == {
        "angle": [2.5, 5, 7.5],
        "seed": [0, 7, 14],
        "dt": [0.1, 0.05, None],
        "re": [100, 555, 102],
    }
    assert "residual" not in turn.values["rows"][0]
    assert "the file's name gives another re" in " ".join(turn.warnings)
    assert "No dt is known for case_2_re102/out.vti." in turn.warnings


def test_unreadable_runs_are_listed_and_the_rest_go_on(tmp_path):
    for number in range(1, 7):
        save(tmp_path / f"run_{number}" / "out.vti", speed=blob(10 * number))
    (tmp_path / "run_1/out.vti").write_bytes((tmp_path / "run_1/out.vti").read_bytes()[:500])
    (tmp_path / "run_2/out.vti").unlink()
    save(tmp_path / "run_3/out.vti", speed=blob(np.nan))
    save(tmp_path / "run_4/out.vti", salt=blob(1))
    save(tmp_path / "run_5/salt.vti", salt=blob(1))
    study = ocula.open(tmp_path)
    for request in ("which runs have a peak speed above 0?", "histograms of speed for all runs"):
        turn = done(study, request)
        assert turn.values["runs"] == ["run_5/out.vti", "run_6/out.vti"]
        assert turn.values["unreadable"] == [
            "run_1/out.vti",
            "run_2",
            "run_3/out.vti",
            "run_4/out.vti",
        ]
        for warning, cause in zip(
            turn.warnings, ("truncated", "no data", "missing", "no field"), strict=True
        ):
            assert cause in warning


def test_a_lost_step_of_a_series_spoils_no_other(tmp_path):
    series_in(tmp_path)
    (tmp_path / "wind_02.vti").unlink()
    turn = done(ocula.open(tmp_path), "rank the steps by their peak")
    assert (turn.values["times"], turn.values["unreadable"]) == ([30, 48], ["wind_02.vti"])


def test_with_no_readable_run_the_turn_fails(tmp_path):
    for name in ("a.vti", "b.vti"):
        (tmp_path / name).write_text("")
    turn = ocula.open(tmp_path).ask("which runs have a peak above 1?")
    assert turn.status == "failed"
    assert "empty" in turn.reply


def test_results_are_kept_by_the_data_s_fingerprint(tmp_path, cache, monkeypatch):
    folder, computed = tmp_path / "runs", []
    folder.mkdir()
    for number in range(3):
        np.save(folder / f"run{number}.npy", blob(number + 1))
    compute = Measure.compute
    monkeypatch.setattr(Measure, "compute", lambda *given: computed.append(1) or compute(*given))

    def peaks():
        computed.clear()
        rows = done(ocula.open(folder), "the peak of each run").values["rows"]
        return [row["max value"] for row in rows], len(computed)

    assert peaks() == ([1, 2, 3], 3)
    assert peaks() == ([1, 2, 3], 0)
    np.save(folder / "run1.npy", blob(9))
    assert peaks() == ([1, 9, 3], 1)
    for path in cache.rglob("*.json"):
        path.write_text(path.read_text()[:40])
    assert peaks() == ([1, 9, 3], 3)


def test_a_store_whose_chunks_were_rewritten_is_read_again(tmp_path):
    stores = [zarr.create_array(tmp_path / f"runs/{name}.zarr", data=blob(1)) for name in "ab"]
    assert (
        done(ocula.open(tmp_path / "runs"), "which runs have a peak above 2?").values["runs"] == []
    )
    stores[1][:] = blob(5)
    assert done(ocula.open(tmp_path / "runs"), "which runs have a peak above 2?").values[
        "runs"
    ] == ["b.zarr"]


def test_the_table_and_the_histograms_hold_numpy_s_numbers(study, sweep, tmp_path):
    study.apply(SelectRuns(by={"statistic": "max"}, limit=2))
    rows = [*csv.DictReader(study.save(tmp_path / "top.csv").open())]
    assert [(row["run"], row["re"], row["max velocity magnitude"]) for row in rows] == [
        (NAMES[place], "400", str(PEAKS[place])) for place in (4, 5)
    ]
    turn = study.apply(OverlayHistograms(bins=7, low=0.5, high=100))
    for name, counts in zip(turn.values["runs"], turn.values["counts"], strict=True):
        assert counts == np.histogram(sweep[1][name], 7, (0.5, 100))[0].tolist()
    assert len(done(study, "use 12 bins").values["edges"]) == 13


def test_a_difference_is_the_second_less_the_first(study, sweep):
    turn = study.apply(ShowDifference(runs=(NAMES[4], NAMES[0])))
    change = sweep[1][NAMES[0]] - sweep[1][NAMES[4]]
    found = [turn.values[name] for name in ("min", "max", "mean", "rms")]
    assert found == pytest.approx(
        [change.min(), change.max(), change.mean(), np.sqrt(np.mean(change**2))]
    )
    assert turn.values["position"][::-1] == [
        *np.unravel_index(np.abs(change).argmax(), change.shape)
    ]


def test_a_difference_needs_one_grid(tmp_path):
    np.save(tmp_path / "a.npy", blob(1))
    np.save(tmp_path / "b.npy", blob(1)[1:])
    turn = ocula.open(tmp_path).apply(ShowDifference(runs=("a", "b")))
    assert turn.status == "failed"
    assert "13 × 11 × 9 and 13 × 11 × 8" in turn.reply


def test_small_multiples_share_one_colour_scale(tmp_path):
    for name, level in (("a", 0.0), ("b", 5.0), ("c", 10.0)):
        np.save(tmp_path / f"{name}.npy", np.full((4, 8, 8), level))
    turn = done(ocula.open(tmp_path), "show all the runs side by side")
    assert turn.values["color_range"] == [0, 10]
    image = Image.open(BytesIO(turn._png)).convert("RGB")
    found = [image.getpixel((round(image.width * x), image.height // 2)) for x in (0.2, 0.48, 0.75)]
    assert np.abs(np.subtract(found, [(68, 1, 84), (33, 145, 140), (253, 231, 37)])).max() <= 2


def test_a_crop_holds_for_every_step(tmp_path):
    study = ocula.open(series_in(tmp_path))
    study.apply(ocula.actions.Crop(x=(0, 3), z=(2, 6)))
    rows = done(study, "the mean at each step").values["rows"]
    assert rows[1]["mean speed"] == pytest.approx(blob(80)[2:7, :, :4].mean())


def test_meshes_with_parameters_in_their_field_data(tmp_path):
    for number in (1, 2):
        grid = pv.ImageData(dimensions=(13, 11, 9))
        grid["stress"], grid.field_data["load"] = blob(10 * number).ravel(), [5.0 * number]
        grid.cast_to_unstructured_grid().save(tmp_path / f"beam{number}.vtu")
    study = ocula.open(tmp_path)
    assert done(study, "which beams have a load above 7?").values["runs"] == ["beam2.vtu"]
    found = done(study, "beam 2 minus beam 1").values
    assert (found["max"], found["position"]) == (pytest.approx(10), [6, 5, 4])


@pytest.mark.slow
def test_a_remote_series_stays_within_the_transfer_budget(tmp_path, rng):
    values = rng.random((4, 32, 32, 32), "f4")
    levels = [values, values[:, ::2, ::2, ::2]]
    group = zarr.open_group(tmp_path / "flow.zarr", mode="w", zarr_format=2)
    datasets = []
    for level, own in enumerate(levels):
        group.create_array(str(level), data=own, chunks=(1, 16, 16, 16), compressors=None)
        scale = {"type": "scale", "scale": [1, *[2**level] * 3]}
        datasets.append({"path": str(level), "coordinateTransformations": [scale]})
    axes = [{"name": name, "type": "time" if name == "t" else "space"} for name in "tzyx"]
    group.attrs["multiscales"] = [{"version": "0.4", "axes": axes, "datasets": datasets}]
    with Server(tmp_path) as server:
        for transfer, own in (("100kB", levels[1]), ("1MB", values)):
            study = ocula.open(f"{server.url}/flow.zarr", transfer=transfer)
            turn = done(study, "the mean at each time step")
            assert [row[2] for row in numbers(turn)] == pytest.approx(own.mean(axis=(1, 2, 3)))
            assert turn.values.get("approximate", False) == (own is not values)
            assert server.sent < 1.1 * (levels[1].nbytes + own.nbytes * (own is values))


def test_the_hurricane_s_peaks(real_data):
    turn = done(ocula.open(real_data / "volumes/isabel"), "which runs have a peak speed above 60?")
    assert turn.values["runs"] == ["isabel_02.vti", "isabel_30.vti"]
    assert [row["max velocityMag"] for row in turn.values["rows"]] == pytest.approx(
        [68.245, 78.659], abs=1e-3
    )
