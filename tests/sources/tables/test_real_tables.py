"""Tables that other programs wrote, against pandas."""

import pandas as pd
import pytest

from ocula.sources.tables import read_table
from ocula.sources.tables.samples import TABLE_SAMPLES, write_sample


def agrees_with_pandas(path):
    table = read_table(path)
    theirs = pd.read_csv(path, sep="\t" if path.suffix == ".tsv" else ",", na_values=["pending"])
    if not isinstance(theirs.index, pd.RangeIndex) or len(theirs.columns) < len(table.columns):
        theirs = theirs.reset_index(names="id")
    theirs = theirs.rename(columns={"Unnamed: 0": "id"})
    pd.testing.assert_frame_equal(
        table.frame, theirs, check_dtype=False, rtol=1e-14, atol=0, obj=path.name
    )
    return table


def test_every_real_table(real_data):
    paths = sorted((real_data / "tables").rglob("*.[ct]sv"))
    assert paths
    for path in paths:
        agrees_with_pandas(path)


@pytest.mark.parametrize("name", TABLE_SAMPLES)
def test_every_sample(tmp_path, name):
    write_sample(name, tmp_path / "sample.csv")
    assert not any("Skipped" in note for note in agrees_with_pandas(tmp_path / "sample.csv").notes)
