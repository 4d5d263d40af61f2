import time

import pytest
from playwright.sync_api import expect

from tests.pictures import blobs, difference, tinted
from tests.workbench.user import FINE_CHUNKS, covered

pytestmark = pytest.mark.slow


def test_each_control_is_one_turn_with_its_typed_action(user):
    page = user.page
    user.press("Folder", "tab")
    user.press("blobs.vti", exact=False)
    user.has_turns(0)
    with user.turn():
        user.press("Add a layer")
        user.press("Volume", "menuitem")
    cloud = user.view()

    editor = user.find("group", "Transfer function")
    count, box = editor.get_by_role("slider").count(), editor.bounding_box()
    with user.turn():
        page.mouse.move(box["x"] + 0.03 * box["width"], box["y"] + 0.5 * box["height"])
        page.mouse.down()
        page.mouse.move(box["x"] + 0.03 * box["width"], box["y"] - 5, steps=3)
        page.mouse.up()
    action, parameters = user.last_action
    assert action == "set_transfer_function" and len(parameters["points"]) == count + 1
    assert parameters["points"].count([pytest.approx(0.03, abs=0.01), 1]) == 1
    assert covered(user.view()) > covered(cloud)

    with user.turn():
        user.press("Hide Volume")
    with user.turn():
        user.press("Add a layer")
        user.press("Slice", "menuitem")
    with user.turn():
        user.hold(user.find("slider", "Slice"), 0.75)
        page.mouse.up()
    assert user.last_action == ("move_slice", {"layers": [2], "index": 17})
    with user.turn():
        user.press("Colormap:", exact=False)
        user.press("Reds", "menuitem")
    assert user.last_action == ("set_style", {"layers": [2], "colormap": "Reds"})
    assert tinted(user.view(), 0).any()

    user.press("Slice", "tab")
    heatmap = page.locator(".js-plotly-plot")
    plotted = heatmap.evaluate("(plot) => Math.max(...plot.data[0].z.flat())")
    assert plotted == pytest.approx(blobs()[17].max(), rel=1e-3)

    with user.turn():
        page.get_by_label("Field", exact=True).select_option(label="salt")
    assert user.state["scene"]["layers"][1]["data"]["field"] == "salt"
    with user.turn():
        user.press("Histogram")
    expect(user.find("columnheader", "count")).to_be_visible()
    counted = heatmap.evaluate("(plot) => plot.data[0].y.reduce((sum, one) => sum + one)")
    assert counted == blobs().size


def test_the_cost_of_a_region_is_shown_before_anything_is_read(user, store):
    user.open(f"{store.url}/{store.pages.name}")
    sent = store.sent
    user.page.get_by_label("Quality").select_option(label="Full")
    for axis in "xyz":
        user.find("textbox", f"Region {axis} to, as a number").fill("63")
        user.page.keyboard.press("Enter")
    expect(user.page.locator(".estimate b")).to_have_text("About 1 MiB")
    assert store.sent - sent < 100_000 and not user.state["turns"]

    with user.turn():
        user.press("Load")
    assert user.state["scene"]["data"]["region"] == [[0, 64]] * 3
    assert user.state["scene"]["budget"]["level"] == 0


def test_coarse_data_is_shown_while_the_finer_is_read(user, store):
    user.open(f"{store.url}/{store.pages.name}")
    store.fail(FINE_CHUNKS, "hang")
    user.say("volume render within 40 MB")
    expect(user.page.get_by_text("A coarse preview")).to_be_visible()
    assert covered(user.view(is_current=False)) > 0.05
    user.press("Stop")
    expect(user.page.get_by_text("Nothing is drawn yet")).to_be_visible()
    assert not user.state["turns"]


def test_it_all_works_from_the_keyboard(user):
    keys = user.page.keyboard

    def reach(role, name):
        wanted = user.find(role, name, exact=False).first
        wanted.wait_for()
        for _ in range(80):
            if wanted.evaluate("(one) => one === document.activeElement"):
                return
            keys.press("Tab")
        pytest.fail(f"Tab never reaches {name}.")

    reach("tab", "Samples")
    keys.press("ArrowRight")
    reach("button", "blobs.vti")
    keys.press("Enter")
    user.has_turns(0)
    expect(user.find("textbox", "Request")).to_be_focused()
    with user.turn():
        keys.type("isosurface at 0.5\n")
    before = user.view()

    reach("slider", "Isovalue")
    with user.turn():
        # The page's clock stands still, so that no pause comes between the presses.
        user.page.clock.pause_at(time.time() + 3600)
        for key in ("Home", "ArrowRight", "ArrowRight"):
            keys.press(key)
        user.page.clock.resume()
    assert user.last_action == (
        "set_isovalue",
        {"layers": [1], "value": pytest.approx(0.003, abs=2e-4)},
    )
    assert difference(user.view(), before) > 2
    with user.turn():
        keys.press("Control+z")
    assert user.state["scene"]["layers"][0]["value"] == 0.5

    reach("application", "3-D view")
    with user.turn():
        keys.press("ArrowLeft")
    assert user.last_action[0] == "set_camera"

    reach("button", "Turn 4")
    keys.press("Home")
    keys.press("Enter")
    study = user.study
    reach("button", "Branch from here")
    keys.press("Enter")
    user.has_turns(1)
    assert user.study != study and len(user.served.get(f"studies/{study}")["turns"]) == 4
    assert difference(user.view(), before) < 0.5

    reach("button", "Export")
    keys.press("Enter")
    with user.page.expect_download() as download:
        keys.press("Enter")
    assert download.value.suggested_filename.endswith(".png")
