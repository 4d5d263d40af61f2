"""What the view fetches, and how it answers the pointer and the keys."""

import re

import nibabel
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.pictures import image
from tests.viewer.data import lumps
from tests.viewer.screen import TOLERANCE, distance

pytestmark = pytest.mark.slow

SURFACE = "add_isosurface", {"value": 0.3}
COUNTED = """
for (const kind of ["Texture", "Buffer"]) {
  const gl = WebGL2RenderingContext.prototype, alive = (window[`alive${kind}`] = new Set());
  const [create, remove] = [gl[`create${kind}`], gl[`delete${kind}`]];
  gl[`create${kind}`] = function () {
    const made = create.call(this);
    alive.add(made);
    return made;
  };
  gl[`delete${kind}`] = function (one) { alive.delete(one); remove.call(this, one); };
}
"""


@pytest.fixture(scope="module")
def large(files):
    """Of 4 MB, with a grain that a coarse copy loses."""
    values = lumps((96, 104, 100))
    values[:, :, 1::2] *= 0.5
    image(values).save(files / "large.vti", compression=None)
    return "large.vti"


def last_actions(screen):
    return [action["action"] for action in screen.state["turns"][-1]["actions"]]


def middle_of(locator):
    box = locator.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def test_a_change_of_slice_isovalue_colormap_or_camera_fetches_no_voxels(screen):
    screen.open("lumps.vti", SURFACE, ("add_slice", {}), ("add_volume", {"opacity": 0.5}))
    assert screen.fetched == [screen.view["voxels"][0]["sharp"]["values"]["key"]]
    before = screen.seen()
    for change in [
        ("move_slice", {"axis": "y", "index": 24}),
        ("set_isovalue", {"value": 0.15}),
        ("set_style", {"layers": [2, 3], "colormap": "magma"}),
        ("rotate", {"azimuth": 40}),
    ]:
        screen.apply(change)
        before, earlier = screen.seen(), before
        assert distance(before, earlier) > TOLERANCE
    assert distance(before, screen.exported()) < TOLERANCE
    assert len(screen.fetched) == 1


@pytest.mark.parametrize(
    ("layer", "slider", "action"),
    [
        (("lumps.vti", SURFACE), "Isovalue", "set_isovalue"),
        (("lumps.vti", ("add_slice", {"index": 8})), "Slice", "move_slice"),
        (("lumps.vti", ("add_volume", {})), "Opacity", "set_style"),
    ],
)
def test_a_drag_shows_its_result_before_the_server_is_told(screen, layer, slider, action):
    # With a camera that was placed, the server does not frame the changed layer afresh.
    placed = {"position": (70, -70, 70), "target": (22, 18, 15)}
    screen.open(*layer, ("set_camera", placed))
    page, before, requests = screen.page, screen.seen(), []
    page.on("request", lambda request: requests.append(request.url))
    page.mouse.move(*middle_of(page.get_by_role("slider", name=slider, exact=True)))
    page.mouse.down()
    page.wait_for_selector('.viewer[data-settled="false"]', state="attached")
    screen.settle()
    held = screen.seen()
    assert not requests
    assert distance(held, before) > TOLERANCE
    page.mouse.up()
    screen.settle(turns=2)
    assert last_actions(screen) == [action]
    assert distance(held, screen.exported()) < TOLERANCE


def test_the_view_stays_as_a_drag_left_it_and_is_exported_so(screen):
    screen.open("lumps.vti", ("add_isosurface", {"value": 0.1}))
    page = screen.page
    page.mouse.move(
        *middle_of(page.get_by_role("slider", name="Isovalue", exact=True)) + np.array([60, 0])
    )
    page.mouse.down()
    page.wait_for_selector('.viewer[data-settled="false"]', state="attached")
    screen.settle()
    held = screen.seen()
    page.mouse.up()
    screen.settle(turns=2)
    screen.apply(("set_style", {"opacity": 0.99}))
    assert distance(screen.seen(), held) < TOLERANCE < distance(screen.exported(), held)

    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="Picture").click()
    assert distance(Image.open(download.value.path()).convert("RGB"), held) < TOLERANCE


def test_a_gesture_lands_as_one_action_whose_picture_is_what_was_on_the_screen(screen):
    screen.open("ocean.nc", SURFACE, ("zoom", {"factor": 1.3}))
    page, before = screen.page, screen.seen()
    start = middle_of(page.locator(".viewer"))
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*start + np.array([70, 30]), steps=4)
    page.keyboard.down("Shift")
    page.mouse.move(*start + np.array([30, 30]), steps=2)
    page.keyboard.up("Shift")
    page.mouse.wheel(0, -400)
    page.wait_for_timeout(600)
    held = screen.seen()
    assert len(screen.state["turns"]) == 1
    assert distance(held, before) > TOLERANCE
    page.mouse.up()
    screen.settle(turns=2)
    assert last_actions(screen) == ["set_camera"]
    assert distance(held, screen.exported()) < TOLERANCE

    for turns, key in enumerate(["ArrowLeft", "Home"], start=3):
        page.keyboard.press(key)
        screen.settle(turns)
        assert distance(screen.seen(), held) > TOLERANCE
        assert distance(screen.seen(), screen.exported()) < TOLERANCE
    assert last_actions(screen) == ["reset_camera"]


def test_coarse_data_appears_first_and_then_sharpens(screen, large):
    screen.prepare(large, ("add_slice", {}))
    [voxels], waiting = screen.view["voxels"], []
    assert voxels["coarse"]["values"]["bytes"] < voxels["sharp"]["values"]["bytes"] / 6
    screen.page.route(f"**/{voxels['sharp']['values']['key']}", waiting.append)
    screen.visit()
    screen.page.wait_for_selector('.viewer[data-phase="coarse"]')
    screen.page.evaluate("new Promise(drawn => requestAnimationFrame(drawn))")
    coarse, exported = screen.seen(), screen.exported()
    blank = Image.new("RGB", exported.size, "white")
    waiting.pop().continue_()
    screen.settle()
    sharp = distance(screen.seen(), exported)
    assert sharp < TOLERANCE
    assert 2 * sharp < distance(coarse, exported) < distance(blank, exported) / 5


def test_no_more_than_the_budget_is_fetched(screen, large):
    screen.open(large, ("set_resolution", {"transfer": 500_000}), SURFACE, ("add_slice", {}))
    sizes = [len(screen.served.fetch(f"api/v1/arrays/{key}")) for key in screen.fetched]
    assert 100_000 < sum(sizes) <= 500_000
    assert distance(screen.seen(), screen.exported()) < TOLERANCE


def test_the_slice_views_are_linked_and_give_the_value_under_the_pointer(screen, files):
    scan = nibabel.load(files / "tilted.nii")
    screen.open("tilted.nii", ("add_slice", {"axis": "axial"}))
    page = screen.page
    panes, probe = page.locator(".viewer-pane"), page.locator(".viewer-probe")
    expect(panes.first).to_have_attribute("aria-label", re.compile("axial 15"))

    def reading(pane, offset):
        page.mouse.move(*middle_of(panes.nth(pane)) + offset)
        numbers = re.findall(r"-?[\d.]+", probe.inner_text().replace("−", "-"))
        value, *rest = map(float, numbers)
        place, index = rest[:3], tuple(map(int, rest[3:]))
        assert value == scan.dataobj[index] > 0
        assert place == pytest.approx(nibabel.affines.apply_affine(scan.affine, index), abs=0.06)
        return np.array(place), index

    # As radiologists have it: the patient's left is on the right, and the front is up.
    (left, _), (right, _), (front, _) = (reading(0, way) for way in ([35, 0], [5, 0], [35, -15]))
    assert left[0] < right[0] - 3
    assert front[1] > left[1] + 2

    _, (i, j, k) = reading(1, [15, 12])
    assert k < 15
    page.mouse.down()
    page.mouse.up()
    screen.settle(turns=2)
    assert screen.state["scene"]["layers"][0]["index"] == k
    for pane, caption in enumerate([f"axial {k}", f"coronal {j}", f"sagittal {i}"]):
        expect(panes.nth(pane)).to_have_attribute("aria-label", re.compile(rf"{caption}\."))
    panes.nth(2).press("PageUp")
    expect(probe).to_contain_text(f"index {i + 1}, {j}, {k}")


def test_what_is_no_longer_shown_leaves_the_graphics_card(screen):
    screen.page.add_init_script(COUNTED)
    screen.open("lumps.vti", SURFACE)
    counts = []
    for colormap in ("magma", "cividis"):
        screen.apply(("add_slice", {}), ("add_volume", {}))
        screen.apply(
            ("move_slice", {"by": 2}), ("set_style", {"layers": [2, 3], "colormap": colormap})
        )
        screen.apply(("remove_layer", {"layers": [2, 3]}))
        counts.append(screen.page.evaluate("[aliveTexture.size, aliveBuffer.size]"))
    assert counts[0] == counts[1]
    assert min(counts[0]) > 0
