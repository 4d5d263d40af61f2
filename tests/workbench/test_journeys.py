import csv
import math
from io import BytesIO

import numpy as np
import pytest
import pyvista as pv
from PIL import Image
from playwright.sync_api import expect

from tests.pictures import difference, image, pixels, tinted
from tests.workbench.user import FINE_CHUNKS, covered

pytestmark = pytest.mark.slow


def test_a_sample_is_asked_about_dragged_undone_and_exported(user, tmp_path):
    user.press("Head", exact=False)
    user.has_turns(0)
    user.ask("show the skull in red")
    skull = user.view()
    assert tinted(skull, 0).mean() > 0.05
    ((layer),) = user.state["scene"]["layers"]
    assert (layer["name"], layer["value"]) == ("skull", 300)

    with user.turn():
        sent = len(user.requests)
        user.hold(user.find("slider", "Isovalue"), 0.8)
        teeth = user.view()
        assert 0 < covered(teeth) < covered(skull) / 5
        assert not [url for url in user.requests[sent:] if "/api/" in url]
        user.page.mouse.up()
    action, parameters = user.last_action
    assert action == "set_isovalue"
    assert parameters["value"] == pytest.approx(-1000 + 0.8 * 3597, abs=40)
    assert difference(user.view(), skull) > 5

    with user.turn():
        user.press("Undo")
    assert user.state["scene"]["layers"] == [layer]
    expect(user.find("slider", "Isovalue")).to_have_value("300")
    assert difference(user.view(), skull) < 0.5

    exported = pixels(user.download("Picture", tmp_path))
    assert exported.shape == (768, 1024, 3) and tinted(exported, 0).mean() > 0.05
    assert "300" in user.download("Script", tmp_path).read_text()


def test_an_exported_surface_is_offered_in_the_reply(user):
    user.open("blobs.vti")
    user.ask("export the isosurface at 0.3 as STL")
    with user.page.expect_download() as download:
        user.press("blobs.stl", "link")
    assert pv.get_reader(download.value.path(), force_ext=".stl").read().n_cells > 100


def test_a_table_is_uploaded_plotted_refined_and_downloaded(user, tmp_path):
    effects = np.random.default_rng(0).normal(0, 1.5, 400).round(3)
    rows = [f"G{n},{effect},{10.0 ** -(effect**2):.6g}\n" for n, effect in enumerate(effects)]
    (table := tmp_path / "genes.csv").write_text("".join(["gene,log2FoldChange,padj\n", *rows]))
    with user.page.expect_file_chooser() as chooser:
        user.press("Drop a file", exact=False)
    chooser.value.set_files(table)
    expect(user.find("cell", "G0")).to_be_visible()

    user.ask("volcano plot")
    first = user.picture()
    assert tinted(first, 0).any() and tinted(first, 2).any() and not tinted(first, 1).any()
    controls = user.find("complementary", "Controls")
    expect(controls).to_contain_text("volcano plot with x = log2FoldChange")
    up = (effects > math.sqrt(-math.log10(0.05))).sum()
    expect(controls).to_contain_text(f"{up} up")

    user.ask("colour the up genes green")
    refined = user.picture()
    assert tinted(refined, 1).any() and not tinted(refined, 0).any()
    with user.turn():
        user.page.get_by_label("Theme", exact=True).select_option(label="Minimal")
    assert user.last_action == ("set_theme", {"name": "minimal"})

    user.press("Script", "tab")
    expect(user.page.locator(".code")).to_contain_text("theme_minimal")
    assert user.download("PDF", tmp_path).read_bytes().startswith(b"%PDF")
    with user.download("Plotted table", tmp_path).open() as plotted:
        assert [row["regulation"] for row in csv.DictReader(plotted)].count("Up") == up

    user.drop("like.png", _swatches(), "image/png")
    expect(user.page.get_by_text("Like like.png")).to_be_visible()
    with user.turn():
        user.press("Send")
    assert user.state["figure"]["background"] == "#fff8dc"


def test_a_remote_volume_is_found_explored_stopped_and_a_finding_opened(user, store):
    user.press("Catalog", "tab")
    user.find("searchbox").fill("casting")
    entries = user.find("list", "Datasets").get_by_role("listitem")
    expect(entries).to_have_count(1)
    expect(entries.locator("img")).to_have_js_property("complete", True)
    entries.get_by_role("button").click()
    user.has_turns(0)

    # The closer look, which reads finer levels than the overview, never ends by itself.
    store.fail(FINE_CHUNKS, "hang")
    user.press("Explore", "tab")
    with user.turn():
        user.say("find anything unusual")
        expect(user.find("list", "Steps").get_by_role("listitem")).to_have_count(1)
        expect(user.find("list", "Findings")).to_be_visible()
        assert covered(user.picture()) > 0.1
        user.press("Stop")
    store.mend()
    assert "stopped by the user" in user.state["turns"][0]["values"]["stopped"]
    overview = user.view()

    with user.turn():
        user.find("list", "Findings").get_by_role("button").first.click()
    assert user.last_action == ("show_finding", {"number": 1})
    region, void = user.state["scene"]["data"]["region"], store.pages.centre()
    assert all(low < at < high < low + 600 for (low, high), at in zip(region, void, strict=True))
    there = user.view()
    assert covered(there) > 0.05 and difference(there, overview) > 2

    user.page.reload()
    user.press("Explore", "tab", exact=False)
    user.page.get_by_text("Steps", exact=True).click()
    picture = user.find("list", "Steps").locator("img").first
    expect(picture).not_to_have_js_property("naturalWidth", 0)

    with user.context.expect_page() as report:
        user.press("Report", "link")
    expect(report.value.locator("body")).to_contain_text("find anything unusual", ignore_case=True)


def test_runs_are_compared_and_plotted_and_one_is_opened_and_measured(user):
    (runs := user.served.folder / "runs").mkdir()
    for count in (1, 2, 3):
        values = np.zeros((8, 8, 16))
        for cube in range(count):
            values[2:5, 2:5, 1 + 5 * cube : 4 + 5 * cube] = 10 * count
        image(values).save(runs / f"run_{count}.vti")

    def column(name):
        table = user.find("main").get_by_role("table")
        expect(table.get_by_role("columnheader", name=name, exact=True)).to_be_visible()
        place = table.get_by_role("columnheader").all_inner_texts().index(name) + 1
        return [float(cell) for cell in table.locator(f"td:nth-child({place})").all_inner_texts()]

    (runs / "notes.csv").write_text("dose,effect\n1,2\n")
    user.open(runs)
    user.ask("what is the maximum of each run?")
    assert column("max heat") == [10, 20, 30]
    user.ask("plot it")
    assert covered(user.picture()) > 0.005
    with user.turn():
        user.press("Back to the scene")
    with user.turn():
        user.press("run_3.vti", exact=False)
    user.ask("count the connected regions above 5")
    assert column("voxels") == [27] * 3

    user.find("heading", "Datasets").click()
    with user.turn():
        user.press("run_2.vti", exact=False)
    expect(user.find("heading", "Data").locator("../..")).to_contain_text("0 to 20")
    user.press("notes.csv", exact=False)
    expect(user.find("columnheader", "dose")).to_be_visible()


def _swatches():
    picture, png = Image.new("RGB", (90, 60), "#fff8dc"), BytesIO()
    picture.paste("#7b3294", (10, 20, 30, 40))
    picture.paste("#e66101", (50, 20, 70, 40))
    picture.save(png, "PNG")
    return png.getvalue()
