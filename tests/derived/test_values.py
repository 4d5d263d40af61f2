"""Units, statistics, smoothing and arithmetic, against xarray, SciPy and known values."""

import numpy as np
import pytest
import pyvista as pv
from pydantic import ValidationError
from scipy import ndimage

from ocula.actions.derived import DeriveField
from ocula.analysis.derived import units
from ocula.errors import Refusal
from ocula.state.derived import Convert, Other, Reduce, Smooth, call


@pytest.mark.parametrize(
    ("value", "own", "wanted", "expected"),
    [
        (300, "K", "Celsius", 26.85),
        (100, "degrees_C", "degrees Fahrenheit", 212),
        (-40, "°F", "degC", -40),
        (1852, "m hr-1", "knots", 1),
        (10, "m s**-1", "kilometres per hour", 36),
        (101325, "Pa", "mb", 1013.25),
        (1, "g/cm³", "kg m-3", 1000),
        (1, "kg m-2 s-1", "mm/day", 86400),
        (0.25, "1", "%", 25),
    ],
)
def test_units_as_they_are_spelt(value, own, wanted, expected):
    assert units.converted(value, own, wanted) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("own", "cause"),
    [("K", "a temperature, and the other a speed"), ("9**9**9", "not know"), ("HU", "not know")],
)
def test_unlike_or_unknown_units_are_refused(own, cause):
    with pytest.raises(Refusal, match=cause):
        units.converted(1, own, "m/s")


def test_a_difference_takes_no_offset(bench, air):
    own, ta = bench(air[0]), air[1].ta
    for formula, expected in (
        (Reduce(of="ta", statistic="anomaly"), (ta - ta.mean("time"))[0] * 1.8),
        (Reduce(of="ta", statistic="std"), ta.std("time") * 1.8),
        (Reduce(of="ta", statistic="mean"), ta.mean("time") * 1.8 - 459.67),
    ):
        found = own.derive(Convert(of=formula, units="degF"), region=None).values
        np.testing.assert_allclose(found, expected, atol=1e-8)


def test_statistics_over_time_are_xarrays(bench, air):
    own, ta = bench(air[0]), air[1].ta
    months, years = ta.groupby("time.month"), np.arange(24) / 12
    for how, expected in (
        ({"statistic": "max"}, ta.max("time")),
        ({"statistic": "median"}, ta.median("time")),
        (
            {"statistic": "trend"},
            ta.assign_coords(time=years).polyfit("time", 1).polyfit_coefficients[0],
        ),
        ({"statistic": "sum", "first": 2, "last": -3}, ta[2:-2].sum("time", min_count=1)),
        ({"first": "2002", "last": "2002"}, ta.sel(time="2002").mean("time")),
        ({"months": (12, 1, 2)}, ta.groupby("time.season").mean().sel(season="DJF")),
        ({"statistic": "anomaly", "by_month": True}, (months - months.mean())[14]),
        ({"running": 3}, ta.rolling(time=3, center=True).mean()[14]),
    ):
        found = own.derive(Reduce(of="ta", **{"statistic": "mean"} | how), time=14, region=None)
        np.testing.assert_allclose(found.values, expected, atol=1e-9, err_msg=str(how))
    with pytest.raises(Refusal, match="1990 is not in the record"):
        own.derive(Reduce(of="ta", statistic="mean", first="1990"))


def test_a_mean_along_an_axis_is_weighted_and_says_so(bench, air):
    own, ta = bench(air[0]), air[1].ta[0]
    for over, name, weights, word in (
        ("y", "lat", np.cos(np.radians(ta.lat)), "area"),
        ("z", "lev", ta.lev.copy(data=[150, 200, 375, 500]), "thickness"),
    ):
        block = own.derive(Reduce(of="ta", statistic="mean", over=over), region=None)
        np.testing.assert_allclose(block.values.squeeze(), ta.weighted(weights).mean(name))
        assert f"weighted by the cells' {word}" in block.field.remarks[-1]
    eddies = own.derive(Reduce(of="ta", statistic="anomaly", over="x"), region=None)
    np.testing.assert_allclose(eddies.values, ta - ta.mean("lon"), atol=1e-9)


def saved(path, values, **geometry):
    image = pv.ImageData(dimensions=values.shape[::-1], **geometry)
    image["scalars"] = values.ravel()
    image.save(path)
    return path


NOISE = np.random.default_rng(0).random((9, 12, 14))


def test_smoothing_is_scipys(bench, tmp_path):
    own = bench(saved(tmp_path / "noise.vti", NOISE, spacing=(1, 1, 2)))
    own.say("the lengths are in mm")
    for how, expected in (
        ({"method": "gaussian"}, ndimage.gaussian_filter(NOISE, 1)),
        (
            {"method": "gaussian", "size": 0.15, "units": "cm"},
            ndimage.gaussian_filter(NOISE, (0.75, 1.5, 1.5)),
        ),
        ({"method": "gaussian", "axes": "xy"}, ndimage.gaussian_filter(NOISE, (0, 1, 1))),
        ({"method": "median", "size": 3}, ndimage.median_filter(NOISE, 3)),
        ({"method": "mean", "size": 5}, ndimage.uniform_filter(NOISE, 5)),
    ):
        np.testing.assert_allclose(own.derive(Smooth(of="scalars", **how)).values, expected)


@pytest.mark.parametrize("method", ["gaussian", "median", "mean"])
def test_missing_values_neither_spread_nor_darken(method, bench, tmp_path):
    values = np.where(NOISE < 0.3, np.nan, 7.0)
    own = bench(saved(tmp_path / "gaps.vti", values))
    np.testing.assert_allclose(
        own.derive(Smooth(of="scalars", method=method, size=3)).values, values
    )


def test_labels_are_not_smoothed(bench, tmp_path):
    labels = np.zeros((20, 20, 20), np.uint8)
    labels[4:16, 4:16, 2:9], labels[4:16, 4:16, 11:18] = 1, 2
    draft = bench(saved(tmp_path / "cells.vti", labels)).try_("smooth it")
    assert draft.status == "failed"
    assert "are labels" in draft.apology


def test_whole_numbers_do_not_wrap_and_a_zero_divisor_is_missing(bench, tmp_path):
    counts = (NOISE * 5).astype(np.uint8)
    own = bench(saved(tmp_path / "counts.vti", counts))
    assert own.derive(call("-", "scalars", 10)).summary.min == -10
    assert own.derive(call("/", 1, "scalars")).summary.missing == (counts == 0).sum()
    expected = (counts - counts.mean()) / counts.std()
    np.testing.assert_allclose(own.derive(call("zscore", "scalars")).values, expected, atol=1e-6)


def test_another_dataset_is_met_in_world_space(bench, tmp_path):
    z, y, x = np.indices((6, 6, 6)).astype(float)
    own = bench(saved(tmp_path / "fine.vti", 2 * x + 2 * y + 3 * z))
    saved(tmp_path / "wide.vti", (2 * x + 1) + 4 * y + 6 * z, spacing=(2, 2, 2), origin=(1, 0, 0))
    saved(tmp_path / "far.vti", x, origin=(50, 0, 0))
    own.say("subtract wide.vti from it")
    gap = own.block(own.scene.chosen.field).values
    assert np.isnan(gap[..., 0]).all()
    assert gap[..., 1:] == pytest.approx(x[..., 1:])
    with pytest.raises(Refusal, match="does not overlap"):
        own.derive(call("-", "scalars", Other(source="far.vti")))


def test_a_formula_has_limits():
    deep = wide = "a"
    for _ in range(25):
        deep = {"of": deep, "units": "K"}
    for _ in range(7):
        wide = {"op": "+", "args": [wide, wide]}
    for formula, limit in ((deep, "24 deep"), (wide, "200 terms")):
        with pytest.raises(ValidationError, match=limit):
            DeriveField(formula=formula)
