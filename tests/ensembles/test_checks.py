"""Runs that something is wrong with, and numbers that are of several runs."""

import numpy as np
import pytest

import ocula
from ocula.actions.ensembles.checks import outliers
from tests.ensembles.folders import PEAKS, SWEEP, blob, done, save


def test_the_odd_run_and_the_unreadable_one_are_named(tmp_path, rng, cache):
    for number in range(9):
        noise = rng.normal(0, 1, blob(1).shape)
        save(tmp_path / f"run_{number}.vti", heat=blob(50) + noise + blob(40, 1) * (number == 6))
    (tmp_path / "run_9.vti").write_text("<VTKFile")
    study = ocula.open(tmp_path)
    assert done(study, "which runs failed to load?").values["runs"] == ["run_9.vti"]
    assert done(study, "are there any outliers among the runs?").values["runs"] == ["run_6.vti"]
    assert done(study, "which runs stand out in their min?").values["runs"] == []


def test_outliers_do_not_mask_each_other_and_chance_seldom_makes_one(rng):
    assert sorted(outliers([*rng.normal(0, 1, 18), 9, 9.1], 0.05)) == [18, 19]
    assert outliers([3.0] * 8, 0.05) == []
    alarms = [bool(outliers(rng.normal(0, 1, 24), 0.05)) for _ in range(200)]
    assert 0 < np.mean(alarms) < 0.12


def test_a_statistic_for_each_value_of_a_parameter(study):
    groups = done(study, "average peak speed for each re").values["groups"]
    assert [one["re"] for one in groups] == [100, 200, 400]
    assert [one["mean"] for one in groups] == pytest.approx(np.reshape(PEAKS, (3, 2)).mean(axis=1))


def test_a_correlation(study):
    wanted = np.corrcoef(PEAKS, [re for re, _ in SWEEP])[0, 1]
    turn = done(study, "does the peak speed correlate with re?")
    assert turn.values["correlation"] == pytest.approx(wanted)
