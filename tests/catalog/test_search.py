import runpy
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ocula.catalog.naming import resolve
from ocula.catalog.search import search
from ocula.errors import OculaError

BENCHMARK = Path(__file__).parents[2] / "benchmarks" / "catalog_search.py"
quick = settings(
    max_examples=60,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


def test_words_find_an_entry_however_they_are_joined_or_spelled(shelf):
    wanted = {
        "find me a CT scan of a beetle, please": "Rhinoceros Beetle",
        "rhinoceros_beetle": "Rhinoceros Beetle",
        "rhinocerous beetel": "Rhinoceros Beetle",
        "sandstone": "4D_micro_CT_sandstones",
        "microCT of sandstnes in 4D": "4D_micro_CT_sandstones",
        "mixing layer": "MixingLayer",
        "gear box": "Gearbox",
        "magnetic resonance": "Knee",
        "rainfall canesm5 historical": "pr_day_CanESM5_historical",
        "tas CESM2 SSP5-8.5": "tas_day_CESM2_ssp585",
        "maximum temperature CESM2 WACCM in 1990": "tasmax_day_CESM2-WACCM_historical",
        "precipitation from the Canadian model after 2050": "pr_day_CanESM5_ssp585",
    }
    assert {text: shelf(text)[0] for text in wanted} == wanted


def test_filters_leave_out_what_fails_them(shelf):
    wanted = {
        "CT under 10 MB": {"Perch"},
        "CT at most 1 MB": {"Perch"},
        "between 40 and 50 MB": {"Rhinoceros Beetle"},
        "larger than 1 GiB": {"MixingLayer"},
        "2D human": {"Chest radiograph"},
        "a three-dimensional human": {"Knee"},
        "turbulence over time": {"MixingLayer"},
        "more than 99 time steps": {"MixingLayer"},
        "64x64x64": {"Wake"},
        "at least 512^3": {"MixingLayer"},
        "turbulence but not a cylinder": {"MixingLayer"},
        "pr CanESM5 in the 1960s": {"pr_day_CanESM5_historical"},
    }
    assert {
        text: set(shelf(text)[: len(names) + ("pr" not in text)]) for text, names in wanted.items()
    } == wanted
    assert shelf("the largest CT")[0] == "Rhinoceros Beetle"
    assert shelf("the smallest turbulence") == ["Wake", "MixingLayer"]


def test_a_filter_that_cannot_be_checked_is_said(shelf, catalog):
    (match,) = search(catalog, "gearbox under 1 MB", None).results
    assert "does not give its size" in match.reason


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("CT scan of a walrus", 'No entry mentions "walrus"'),
        ("ssp586", "ssp586"),
        ("perch under 1 MB", "the best would be Perch"),
        ("precipitation in 1800", "covering 1800"),
        ("what is it", "Nothing in the catalog fits"),
    ],
)
def test_it_says_when_nothing_fits(shelf, catalog, text, why):
    found = search(catalog, text, None)
    assert not found.results
    assert why in found.says()


def test_typos_missing_words_and_the_missing_model_are_said(shelf, catalog):
    found = search(catalog, "dried rhinoceros beetel from Peru", None)
    assert 'Read "beetel" as "beetle"' in found.says()
    assert 'does not mention "Peru"' in found.says()
    assert "words alone" in found.warnings[0]


def test_a_group_takes_in_those_below_it(shelf):
    assert shelf("CT", group="Scans/Animals") in (
        ["Perch", "Rhinoceros Beetle"],
        ["Rhinoceros Beetle", "Perch"],
    )
    assert len(shelf("", group="Scans", limit=9)) == 5


SYNTAX = ['"', "*", "NEAR(", " OR ", "name:", "'; DROP TABLE entries;--", "\0", "\ud800", "²", "ß"]
PIECES = [*SYNTAX, " ", "CT", "under", "9" * 30, "0", "MB", "x", "not", "2050", "largest", "3D"]


@quick
@given(text=st.text(max_size=30) | st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_text_is_only_text(shelf, catalog, text):
    results = search(catalog, text, None).results
    assert {match.entry for match in results} <= set(catalog.first(99))
    scores = [match.score for match in results]
    assert scores == sorted(scores, reverse=True)
    assert all(0 < score <= 1 for score in scores)


@quick
@given(size=st.integers(1, 10**5))
def test_a_size_filter_gives_just_the_entries_below_it(shelf, catalog, size):
    small = {one.name for one in catalog.first(99) if one.bytes and one.bytes < size * 10**6}
    if small:
        assert set(shelf(f"under {size} MB", limit=99)) == small


def test_a_name_resolves_exactly_or_not_at_all(shelf, add, catalog):
    assert resolve(catalog, "rhinoceros-beetle").name == "Rhinoceros Beetle"
    with pytest.raises(OculaError, match="Did you mean Rhinoceros Beetle"):
        resolve(catalog, "Rhinoceros Beetel")
    add("more.json", [{"name": "Perch", "group": "Mine", "url": "http://127.0.0.1:9/mine"}])
    mine = resolve(catalog, "Mine/Perch")
    with pytest.raises(OculaError, match=f"Several.*{mine.id}"):
        resolve(catalog, "Perch")
    assert resolve(catalog, mine.id) == resolve(catalog, "Perch", [mine.id]) == mine


def test_two_urls_of_one_dataset_are_one_result(add, catalog):
    queries = ["dataset=a&cached=idx", "action=readdataset&dataset=a", "dataset=b"]
    urls = [f"http://127.0.0.1:9/mod_visus?{query}" for query in queries]
    add("a.json", [{"url": url, "description": "flame"} for url in urls])
    assert [match.entry.name for match in search(catalog, "flame", None).results] == ["a", "b"]
    assert resolve(catalog, "a").url == urls[0]


def test_meaning_finds_what_words_do_not(shelf, add, embedder):
    wanted = {"an insect": "Rhinoceros Beetle", "automobile gears": "Gearbox"}
    assert shelf("an insect") == []
    assert {text: shelf(text, embedder)[0] for text in wanted} == wanted
    assert shelf("interest rates of central banks", embedder) == []
    add("later.json", [{"name": "Violin"}])
    assert shelf("a cello", embedder) == ["Violin"]


@pytest.mark.slow
def test_the_real_entries_are_found_as_well_as_they_were(add, real_data, catalog, embedder):
    for path in sorted((real_data / "catalog").iterdir()):
        add(path)
    benchmark = runpy.run_path(str(BENCHMARK))
    counts, misses = benchmark["score"](catalog, embedder, benchmark["cases_of"]("tuning"))
    assert counts["top 3"] >= 0.88 * counts["answerable"], misses
    assert counts["declined"] >= 0.65 * counts["unanswerable"], misses
