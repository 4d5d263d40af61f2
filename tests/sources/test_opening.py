"""Addresses, samples and tables of label names."""

import numpy as np
import pytest

from ocula.errors import OculaError
from ocula.sources import SAMPLES, kind_of, locate, open_source
from ocula.sources.tables.samples import TABLE_SAMPLES
from tests.sources.writers import VOLUME


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("OCULA_CACHE", str(tmp_path / "cache"))


@pytest.mark.parametrize("name", [name for name in SAMPLES if name not in TABLE_SAMPLES])
def test_a_sample_opens_and_says_where_it_is_from(name):
    source = open_source(locate(f"sample:{name}"))
    description = source.describe()
    assert ("Whole Frog" if name == "frog" else "synthetic") in description.notes[0]
    for field in description.fields:
        values = source.read(field.name, len(description.times) - 1)
        assert np.nanmin(values) < np.nanmax(values)


def test_table_samples_lie_side_by_side():
    first = locate(f"Sample:{next(iter(TABLE_SAMPLES))}")
    assert kind_of(first) == "table"
    assert {path.stem for path in first.parent.iterdir()} == set(TABLE_SAMPLES) < set(SAMPLES)


@pytest.mark.parametrize(
    ("address", "advice"),
    [
        ("sample:toad", "the samples are frog"),
        ("scan.nii", r"Did you mean scan\.npy"),
        ("scna.npy", r"Did you mean scan\.npy"),
        (" ", "Name a file"),
    ],
)
def test_an_address_that_leads_nowhere(address, advice, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("scan.npy", VOLUME)
    with pytest.raises(OculaError, match=advice):
        locate(address)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("scan_labels.csv", "label,name\n1,left lung\n2,heart\n"),
        ("SCAN_Labels.csv", "\ufeffOrgans\n\nName;Value\nleft lung;1\n\nheart;2\n"),
        ("scan_labels.tsv", "index\tname\n1\tleft lung\n2\theart\n"),
        ("scan_labels.txt", "1: left lung\n2: heart\n"),
        ("scan.label", '# ITK-SNAP\n1 255 0 0 1 1 1 "left lung"\n2 0 255 0 1 1 1 "heart"\n'),
        ("scan.lut", "1 left lung 255 0 0 0\n2 heart 0 255 0 0\n"),
        ("scan_labels.json", '{"labels": {"left lung": 1, "heart": 2}}'),
    ],
)
def test_label_tables_as_people_save_them(name, text, tmp_path):
    np.save(tmp_path / "scan.npy", VOLUME % 3)
    (tmp_path / name).write_text(text)
    source = open_source(tmp_path / "scan.npy")
    (field,) = source.describe().fields
    assert (field.role, field.labels) == ("labels", {1: "left lung", 2: "heart"})
    assert tmp_path / name in source.files


def test_a_label_with_two_names_is_refused(tmp_path):
    np.save(tmp_path / "scan.npy", VOLUME % 3)
    (tmp_path / "scan_labels.csv").write_text("1,lung\n1,heart\n")
    with pytest.raises(OculaError, match="both 'lung' and 'heart'"):
        open_source(tmp_path / "scan.npy")
