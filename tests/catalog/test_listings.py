import json
import os

import numpy as np
import openpyxl
import pytest

from ocula.catalog import upkeep
from ocula.catalog.listings import limits
from ocula.errors import OculaError
from ocula.settings import load_settings

URL = "http://127.0.0.1:9/oak.zarr"
TABLE = f'name,url,description,shape,dimension_names,bytes\nChêne,{URL},"Wood, dried","100,200,300","z,y,x",5000\n007,,,,,\n'  # noqa: E501
SEMICOLONS = f"Name;URL;Description;Shape;Dimension names;Size (kB)\nChêne;{URL};Wood, dried;100,200,300;z,y,x;5,0\n007;;;;;NA\n"  # noqa: E501
OAK = {
    "name": "Chêne",
    "url": URL,
    "description": "Wood, dried",
    "size": [300, 200, 100],
    "bytes": 5e3,
}


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.replace("\n", "\r\n").encode("utf-8-sig"),
        TABLE.encode("utf-16"),
        TABLE.encode("cp1252"),
        "Our scans\n\n" + TABLE + "\n\n",
        SEMICOLONS,
        SEMICOLONS.replace(";", "\t"),
        json.dumps([OAK, {"name": "007"}]),
        json.dumps({"datasets": [OAK, {"name": "007"}], "version": 2}).encode("utf-16"),
        json.dumps({"name": "Ours", "datasets": [OAK, {"name": "007"}]}).encode("utf-8-sig"),
        json.dumps({"oak": OAK, "007": {"description": ""}}, ensure_ascii=False).encode("cp1252"),
        json.dumps(OAK) + '\n{"name": "007"}\n',
    ],
    ids=range(12),
)
def test_a_listing_is_the_same_however_it_was_saved(add, content):
    entries = add("listing.txt", content)
    assert list(entries) == ["Chêne", "007"]
    oak = entries["Chêne"]
    assert (oak.url, oak.description) == (URL, "Wood, dried")
    assert (oak.shape, oak.bytes) == ((300, 200, 100), 5000)
    assert entries["007"].url is None


def test_a_file_of_urls_is_a_listing(add):
    assert list(add("urls.txt", f"{URL}\n\nhttp://127.0.0.1:9/elm/visus.idx\n")) == [
        "oak",
        "elm/visus",
    ]


def test_counts_are_read_as_a_spreadsheet_writes_them(add):
    entries = add("a.csv", 'name,SizeX,SizeY,SizeZ\na,"4,992",4255.0,1.2E+02\nb,,,\nc,"1,024",8,\n')
    assert [one.shape for one in entries.values()] == [(4992, 4255, 120), None, (1024, 8, 1)]


def test_a_workbook_is_a_listing(add, tmp_path):
    book = openpyxl.Workbook()
    for row in (["Title", "Link", "SizeX", "SizeY", "SizeT"], ["Oak", URL, 30, 20, 4]):
        book.active.append(row)
    book.save(tmp_path / "scans.xlsx")
    oak = add(tmp_path / "scans.xlsx")["Oak"]
    assert (oak.url, oak.shape, oak.times, oak.group) == (URL, (30, 20, 1), 4, "scans")


@pytest.mark.parametrize(
    ("record", "facts"),
    [
        ({"size": "10.8 GB"}, {"bytes": 10_800_000_000, "shape": None}),
        ({"size": "1,048,576"}, {"bytes": 2**20, "shape": None}),
        ({"size": "256,256,128", "type": "uint16"}, {"shape": (256, 256, 128), "bytes": 2**24}),
        ({"shape": "7,2,30,40,50"}, {"shape": (50, 40, 30), "times": 7, "channels": 2}),
        ({"shape": "1,11,12,13", "axes": "c,x,y,z"}, {"shape": (11, 12, 13), "times": 1}),
        ({"url": "http://127.0.0.1:9/a_4x5x6_float32.raw"}, {"shape": (4, 5, 6), "bytes": 480}),
        ({"start": "1979-01-01", "end": "2020-12-31"}, {"years": (1979, 2020)}),
        ({"bibtex": {"year": 2012}}, {"years": None}),
        ({"fields": [{"name": "u"}, {"name": "v"}]}, {"fields": ("u", "v")}),
        ({"shape": "9" * 40 + "x2", "bytes": 1e300}, {"shape": None, "bytes": None}),
        ({"description": "a\x1b[2J\nb\ud800"}, {"description": "a [2J b"}),
    ],
)
def test_facts_are_kept(add, record, facts):
    entry = add("one.json", [{"name": "one"} | record])["one"]
    assert {name: getattr(entry, name) for name in facts} == facts


def test_a_config_gives_nested_groups_and_fills_in_its_aliases(add):
    entries = add(
        "visus.config",
        """<visus><datasets><alias key="host" value="127.0.0.1:9"/>
        <template name="T"><dataset name="not one" url="x"/></template>
        <!-- <dataset name="nor this"/> -->
        <group name="Earth"><group name="Sea">
          <dataset name="Salt" url="http://$(host)/mod_visus?dataset=llc&cached=arco"/></group>
          <dataset name="Lost" url="http://$(elsewhere)/a.idx"/></group></datasets></visus>""",
    )
    assert {name: (entry.group, entry.url) for name, entry in entries.items()} == {
        "Salt": ("Earth/Sea", "http://127.0.0.1:9/mod_visus?dataset=llc&cached=arco"),
        "Lost": ("Earth", None),
    }
    assert "$(elsewhere)" in entries["Lost"].why_not_shown


PATTERN = "$(protocol)://$(hostname):$(port)/mod_visus?action=readdataset&dataset=big"
TREE = {"name": "dataset", "attributes": {"name": "big", "url": PATTERN}, "childs": []}


@pytest.mark.parametrize(
    "page",
    [
        f'<datasets><group name="G"><dataset name="big" url="{PATTERN}"/></group></datasets>',
        json.dumps({"childs": [{"name": "group", "attributes": {"name": "G"}, "childs": [TREE]}]}),
    ],
    ids=["xml", "json"],
)
@pytest.mark.parametrize("query", ["?action=list", ""])
def test_a_server_s_list_points_back_at_it(add, server, page, query):
    server.pages["/mod_visus?action=list"] = page.encode()
    big = add(f"{server.url}/mod_visus{query}")["big"]
    assert (big.group, big.url) == ("G", f"{server.url}/mod_visus?action=readdataset&dataset=big")
    assert [request.path for request in server.log] == ["/mod_visus?action=list"]


@pytest.mark.parametrize("path", ["/big.zarr", "/big.idx", "/mod_visus?dataset=big"])
def test_one_dataset_s_url_is_described_without_reading_it(add, server, path):
    big = add(server.url + path)["big"]
    assert (big.shape, big.bytes, big.url) == ((4096, 4096, 512), 32 * 2**30, server.url + path)
    assert server.sent < 20_000


def test_a_folder_s_datasets_come_with_what_its_readme_says(add, tmp_path):
    (folder := tmp_path / "scans" / "rock").mkdir(parents=True)
    np.save(folder / "core.npy", np.zeros((4, 5, 6), np.uint16))
    (folder / "broken.vti").write_text("not XML")
    (folder / "README.md").write_text("core.npy is a basalt drill core.")
    entries = add(folder.parent)
    core = entries["core"]
    assert (core.url, core.group) == (str((folder / "core.npy").resolve()), "scans/rock")
    assert (core.shape, core.bytes, "basalt" in core.description) == ((6, 5, 4), 240, True)
    assert entries["broken"].shape is None
    assert "rock/broken.vti" in add.facts["notes"][0]


@pytest.mark.parametrize(
    "form", ["{}", "file://{}", "FILE:{}", " {} ", "../secret.npy", "sample:frog"]
)
@pytest.mark.parametrize("is_remote", [False, True])
def test_a_listing_cannot_name_a_local_file(add, server, tmp_path, form, is_remote):
    np.save(secret := tmp_path / "secret.npy", np.zeros((2, 2, 2)))
    (path := server.root / "a.json").write_text(
        json.dumps([{"name": "a", "url": form.format(secret)}])
    )
    entry = add(f"{server.url}/a.json" if is_remote else path)["a"]
    with pytest.raises(OculaError, match="names a local file"):
        entry.require_address()


def test_a_remote_listing_s_relative_addresses_stay_on_its_server(add, server):
    (server.root / "a.csv").write_text("name,path\na,scans/a.zarr\n")
    assert add(f"{server.url}/a.csv")["a"].url == f"{server.url}/scans/a.zarr"


def test_entities_includes_and_redirects_read_no_local_file(add, server, tmp_path):
    (secret := tmp_path / "secret.xml").write_text('<datasets><dataset name="secret"/></datasets>')
    with pytest.raises(OculaError, match="entities"):
        add("a.xml", f'<!DOCTYPE d [<!ENTITY e SYSTEM "{secret.as_uri()}">]><d>&e;</d>')
    server.fail("moved", "302", headers={"Location": secret.as_uri()})
    with pytest.raises(OculaError):
        add(f"{server.url}/moved.xml")
    assert list(add("b.xml", f'<d><include url="{secret}"/><dataset name="own"/></d>')) == ["own"]
    assert "not read" in add.facts["notes"][0]


def test_aliases_that_double_each_other_stay_small(add):
    doubled = "".join(f'<alias key="a{n + 1}" value="$(a{n})$(a{n})"/>' for n in range(60))
    config = f'<d><alias key="a0" value="x"/>{doubled}<dataset name="$(a60)"/></d>'
    assert list(add("a.config", config)) == ["x" * 300]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("[]", "no datasets"),
        ('[{"name": "a"', "not valid JSON"),
        ("<datasets><dataset name='a'>", "not well-formed"),
        ("<!DOCTYPE html><html></html>", "web page"),
        ("age,height\n1,2\n3,4\n", "no column is called name or url"),
        (bytes(range(256)), "not text"),
        ("[" * 100_000 + "]" * 100_000, "nested deeper"),
        ("<g>" * 100 + "</g>" * 100, "nested deeper"),
    ],
    ids=range(9),
)
def test_a_bad_listing_is_refused_and_loses_nothing(add, catalog, content, cause):
    add("a.txt", [{"name": "kept"}])
    with pytest.raises(OculaError, match=cause):
        add("a.txt", content)
    assert [entry.name for entry in catalog.first(9)] == ["kept"]


def test_a_huge_listing_is_refused_unread(add, tmp_path):
    (path := tmp_path / "huge.csv").touch()
    os.truncate(path, limits.MOST_BYTES + 1)
    with pytest.raises(OculaError, match="over the limit"):
        add(path)


def test_adding_again_replaces_and_removing_leaves_the_others(add, catalog, tmp_path):
    add("a.json", [{"name": "old"}, {"name": "shared", "url": URL}])
    add("b.json", [{"name": "shared", "url": URL}])
    assert set(
        add("a.json", [{"name": "new"}, {"name": "new"}, {"name": "shared", "url": URL}])
    ) == {"new", "shared"}
    assert (add.facts["added"], add.facts["replaced"]) == (2, 2)
    assert (catalog.named("old"), len(catalog.named("shared"))) == ([], 1)
    (tmp_path / "a.json").unlink()
    upkeep.remove(str(tmp_path / "a.json"), load_settings())
    assert [entry.name for entry in catalog.first(9)] == ["shared"]


@pytest.mark.slow
def test_the_real_listings_are_read_whole(add, real_data, catalog):
    folder = real_data / "catalog"
    for path in sorted(folder.iterdir()):
        entries = add(path)
    counts = {listing["name"]: listing["count"] for listing in catalog.listings()}
    assert sorted(counts.values()) == [2, 5, 19, 21, 55, 101, 1425, 2043]
    beetle = json.loads((folder / "open_scivis_datasets.json").read_text())["stag_beetle"]
    assert list(entries[beetle["name"]].shape) == beetle["size"]
    assert entries["pr_day_MIROC6_ssp245_r1i1p1f1_gn"].years == (2015, 2100)
