import gzip
import io
import random
import zipfile
from contextlib import suppress

import pandas as pd
import pytest

from ocula.errors import OculaError
from ocula.sources.tables import delimited, read_table, table


def archive(*names):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as file:
        for name in names:
            file.writestr(name, "a,b\n1,2\n")
    return data.getvalue()


BAD = {
    "empty.csv": ("", "it is empty"),
    "blank.csv": ("\n,,\n \n", "it is empty"),
    "header.csv": ("a,b\n", "a header but no rows"),
    "wide.csv": ("a,b\nx,1\ny,2,3\nz,4\n", "row 3 has 3 cells, but the header has 2"),
    "quote.csv": ('a,b\nx,1\n"y,2\nz,3\n', "on line 3 is never closed"),
    "binary.csv": (archive("a"), "it is not text"),
    "page.csv": ("<!DOCTYPE html>\n<p>Not found</p>\n", "a web page"),
    "records.csv": ('[{"a": 1, "b": 2},\n{"a": 3, "b": 4}]', "it is JSON"),
    "pointer.csv": ("version https://git-lfs.github.com/spec/v1\nsize 5\n", "Git LFS pointer"),
    "two.csv.zip": (archive("a.csv", "b.csv"), "holds a.csv and b.csv"),
    "cut.csv.gz": (gzip.compress(b"a,b\n1,2\n")[:-6], "damaged"),
    "plain.csv.gz": ("a,b\n1,2\n", "Not a gzipped file"),
    "text.xlsx": ("a,b\n1,2\n", "not what its suffix says"),
    "text.parquet": ("a,b\n1,2\n", "not what its suffix says"),
}


@pytest.mark.parametrize("name", BAD)
def test_the_message_names_the_file_and_the_cause(read, name):
    content, cause = BAD[name]
    with pytest.raises(OculaError, match=f"Cannot read {name}: .*{cause}"):
        read(content, name)


def test_what_is_not_there(tmp_path, read):
    with pytest.raises(OculaError, match="no such file"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(OculaError, match="only a workbook has sheets"):
        read_table(read("a\n1\n").files[0], "Sheet1")


def test_limits(read, monkeypatch):
    with pytest.raises(OculaError, match="100,001 columns are over the limit"):
        read("a," * 100_000 + "a\n" + "1," * 100_000 + "1\n")
    monkeypatch.setattr(table, "MOST_CELLS", 1000)
    with pytest.raises(OculaError, match="limit of 1,000 cells"):
        read("a,b\n" + "1,2\n" * 600)
    for module in (table, delimited):
        monkeypatch.setattr(module, "MOST_BYTES", 2**20)
    with pytest.raises(OculaError, match="limit of 1 MiB"):
        read(gzip.compress(b"a" * 2**21), "large.csv.gz")


@pytest.mark.parametrize("suffix", [".csv", ".csv.gz", ".csv.zip", ".xlsx", ".parquet"])
def test_a_damaged_file_is_read_or_refused_with_no_traceback(read, tmp_path, suffix):
    frame = pd.DataFrame({"g": ["a", "b"], "x": [1.5, 2], "day": ["30/11/2024", "1/2/2024"]})
    path = tmp_path / f"whole{suffix}"
    {".xlsx": frame.to_excel, ".parquet": frame.to_parquet}.get(suffix, frame.to_csv)(path)
    assert read_table(path).rows == 2
    chance = random.Random(0)
    for _ in range(100):
        data = bytearray(path.read_bytes())
        start = chance.randrange(len(data))
        data[start : start + 2] = chance.randbytes(chance.choice([0, 2, 2, 2]))
        with suppress(OculaError):
            assert read(data, f"damaged{suffix}").rows
