"""One table, saved in many ways."""

import bz2
import csv
import gzip
import io
import lzma
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

HEADER = "gene,mass,count\n"
ROWS = "TP53,1.5,10\nTNF-α,-2.25,20\nMYC,6.75,60\n"
CLEAN = HEADER + ROWS
RIGHT = {"gene": ["TP53", "TNF-α", "MYC"], "mass": [1.5, -2.25, 6.75], "count": [10, 20, 60]}


def zipped(text):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("results/table.csv", text)
        archive.writestr("__MACOSX/results/._table.csv", "resource fork")
    return data.getvalue()


SPELLINGS = {
    "clean.csv": CLEAN,
    "tabs.tsv": CLEAN.replace(",", "\t"),
    "tabs.csv": CLEAN.replace(",", "\t"),
    "tabs.xls": CLEAN.replace(",", "\t"),
    "semicolons.csv": CLEAN.replace(",", ";"),
    "decimal-commas.csv": CLEAN.replace(",", ";").replace(".", ","),
    "stated.csv": "sep=|\n" + CLEAN.replace(",", "|"),
    "aligned.txt": " " + CLEAN.replace(",", "   "),
    "padded.csv": CLEAN.replace(",", " , "),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "unicode.txt": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows.CSV": CLEAN.replace("\n", "\r\n"),
    "old-mac.csv": CLEAN.replace("\n", "\r"),
    "empty-rows.csv": "\n" + CLEAN.replace("\n", "\n,,\n\n"),
    "empty-columns.csv": "," + CLEAN.replace("\n", ",,\n,"),
    "hash.tsv": "#" + CLEAN.replace(",", "\t"),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "packed.csv.bz2": bz2.compress(CLEAN.encode()),
    "packed.csv.xz": lzma.compress(CLEAN.encode()),
    "packed.csv.zip": zipped(CLEAN),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_another_spelling_is_the_same_table(read, values, name):
    table = read(SPELLINGS[name], name)
    assert values(table) == RIGHT
    assert [column.type for column in table.columns] == ["text", "number", "number"]
    assert (table.name, table.rows, table.notes) == (name.partition(".")[0], 3, ())


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Table S1\n" + CLEAN, "1 row above the header: 'Table S1'"),
        ("Table S1,,\nMice, by mass\n\n" + CLEAN, "2 rows above the header"),
        ("# made by a, b, c\n# v2\n" + CLEAN, "2 rows above the header"),
        ("Instrument,Reader 3\nTemperature,37\n\n" + CLEAN, "2 rows above the header"),
        (f"!Series_title,x\n!Sample_title,a,b\n!begin\n{CLEAN}!end\n", "3 rows above"),
        (f"```csv\n{CLEAN}```\n", "1 comment"),
        (HEADER + ",mg,cells/mL\n" + ROWS, "row of units under the header: 'mg, cells/mL'"),
        (HEADER + "Unit,(dry g),[n]\n" + ROWS, "row of units"),
        (HEADER + "---,---,---\n" + ROWS, "row of units"),
        (CLEAN.replace("MYC", "# second day\nMYC"), "1 comment: '# second day'"),
        (CLEAN.replace("MYC", HEADER + "MYC"), "1 row repeating the header"),
        (CLEAN + "* measured twice\n", "1 row below the table"),
        (CLEAN + "\nUnpublished\n", "1 row below the table"),
        (CLEAN + "Total,6,90\n", "1 row summing up the others: 'Total'"),
        (CLEAN + "\nMean,2.0,30\nSD,4.52,26.5\n", "summing up the others: 'Mean' and 'SD'"),
        (CLEAN + "\nday,dose\n1,5\n2,6\n", "another starts at row 6: 'day, dose'"),
    ],
)
def test_what_is_not_data_is_skipped_and_reported(read, values, text, note):
    table = read(text)
    assert values(table) == RIGHT
    assert note in " ".join(table.notes)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("g,a,b\nx,NA,NA\ny,1,2\nz,3,4\n", ["x", "y", "z"]),
        ("g,a,b\nx,-,-\ny,1,2\nz,3,4\n", ["x", "y", "z"]),
        ("g,chr\nND1,M\ny,1\nz,2\n", ["ND1", "y", "z"]),
        ("g,a\nx,1\ny,2\n\nz,pending\nw,3\n", ["x", "y", "z", "w"]),
        ("g,a\nm1,1\nm2,2\n\nm3,died\nm4,3\n", ["m1", "m2", "m3", "m4"]),
        ("g,n,hr\nMen,10,0.8\nWomen,20,0.6\nTotal,30,0.7\n", ["Men", "Women", "Total"]),
        ("A,B,C\ng1,g2,g3\ng4,g5,\ng6,,\ng7,,\n", ["g1", "g4", "g6", "g7"]),
        ("colour,n\n#ff0000,1\n#00ff00,2\n#0000ff,\n", ["#ff0000", "#00ff00", "#0000ff"]),
    ],
)
def test_data_that_looks_like_an_aside_is_kept(read, text, first):
    assert read(text).frame.iloc[:, 0].tolist() == first


@pytest.mark.parametrize(
    "header", ['"","mass","count"\n', '"mass","count"\n', ",mass,count\n,mg,-\n"]
)
def test_row_names_become_an_id_column_with_nothing_shifted(read, values, header):
    table = read(header + ROWS)
    assert values(table) == {"id": RIGHT["gene"], "mass": RIGHT["mass"], "count": RIGHT["count"]}
    assert "Named 1 column without a header 'id'." in table.notes


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("country,2019,2020\nA,1,2\nB,3,4\n", ["country", "2019", "2020"]),
        ("mouse,0,7,14\nm1,1,2,3\nm2,4,5,6\n", ["mouse", "0", "7", "14"]),
        ("1.5,2\n3.5,4\n", ["column_1", "column_2"]),
        ("a,a,a_2\n1,2,3\n", ["a", "a_3", "a_2"]),
        (",WT,,KO,\ng,r1,r2,r1,r2\nx,1,2,3,4\n", ["g", "WT r1", "WT r2", "KO r1", "KO r2"]),
        ('"mass\n(g)","`x`); q(""no"")",基因\n1,2,3\n', ["mass (g)", '`x`); q("no")', "基因"]),
    ],
)
def test_names(read, text, names):
    assert [column.name for column in read(text).columns] == names


def test_one_column_with_decimal_commas(read, values):
    assert values(read("mass\n1,5\n2\n3,25\n")) == {"mass": [1.5, 2, 3.25]}


def test_an_old_windows_encoding_is_read_and_reported(read, values):
    table = read("size µm,place\n1,Zürich\n".encode("cp1252"))
    assert values(table) == {"size µm": [1], "place": ["Zürich"]}
    assert "not UTF-8" in table.notes[0]
    assert "not UTF-8" in read("遺伝子、数\n1\n".encode("shift-jis")).notes[0]


def test_a_file_cut_short_is_reported(read, values):
    table = read(CLEAN.removesuffix(",60\n"))
    assert values(table)["count"] == [10, 20, None]
    assert "1 row ended early, first row 4" in table.notes[0]


def test_rows_swallowed_by_a_stray_quotation_mark_are_reported(read):
    assert "several lines" in read('name,n\n"a,1\nb,2\n"c,3\nd,4\n').notes[0]


@settings(
    derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(
    rows=st.lists(
        st.tuples(
            st.text("xyzé基 ,;|\t\"'\n=`", max_size=8).map(lambda text: f"g{text}g"),
            st.floats(allow_nan=False, allow_infinity=False, min_value=-1e14, max_value=1e14),
            st.integers(-(10**12), 10**12),
        ),
        min_size=1,
        max_size=8,
    ),
    separator=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_the_csv_module_writes_comes_back(read, rows, separator, quoting):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([("name", "x", "n"), *rows])
    assert list(read(text.getvalue()).frame.itertuples(index=False, name=None)) == rows
