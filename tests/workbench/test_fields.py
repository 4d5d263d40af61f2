"""The controls that a radiologist, a microscopist, a climatologist or an engineer looks for."""

import zipfile

import numpy as np
import pytest
import pyvista as pv
from playwright.sync_api import expect

from tests.pictures import difference

pytestmark = pytest.mark.slow


def choose(user, menu, option):
    with user.turn():
        user.find("combobox", menu).select_option(label=option)


def enter(user, field, text):
    with user.turn():
        user.find("textbox", field).fill(text)
        user.page.keyboard.press("Enter")


def add(user, layer):
    with user.turn():
        user.press("Add a layer")
        user.press(layer, "menuitem")


def test_a_ct_in_three_planes_with_a_window_and_a_slab(user):
    user.page.set_viewport_size({"width": 1200, "height": 760})
    user.open("sample:head")
    add(user, "Three-plane view")
    choose(user, "Window", "Lung")
    choose(user, "Slab", "MinIP")
    enter(user, "Thickness", "21")

    layers = user.state["scene"]["layers"]
    assert [layer["color_range"] for layer in layers] == [[-1350, 150]] * 3
    slabs = [(one["slab"]["projection"], one["slab"]["thickness"]) for one in layers]
    assert slabs == [("minimum", 21)] * 3
    expect(user.find("combobox", "Window").locator(":checked")).to_have_text("Lung")
    expect(user.find("button", "Slice views")).to_have_attribute("aria-pressed", "false")


def test_each_channel_has_its_name_and_its_own_limits(user):
    user.open("sample:cells")
    add(user, "All channels")
    before = user.view()
    user.press("membranes: Slice, z = 24")
    with user.turn():
        user.hold(user.find("slider", "Colours", exact=False).last, 0.3)
        user.page.mouse.up()
    nuclei, membranes = user.state["scene"]["layers"]
    assert user.last_action[1]["layers"] == [membranes["id"]] != [nuclei["id"]]
    assert membranes["color"] and difference(before, user.view()) > 0
    expect(user.find("combobox", "Window")).to_have_count(0)


def test_a_mesh_is_warped_and_saved_for_other_programs(user, tmp_path):
    beam = pv.ImageData(dimensions=(5, 2, 2)).cast_to_unstructured_grid()
    beam["displacement"] = np.outer(beam.points[:, 0], [0, 0, 0.001])
    beam.save(user.served.folder / "beam.vtu")
    try:
        user.open("beam.vtu")
        add(user, "Deformed shape")
        enter(user, "Factor", "500")
        assert pv.read(user.download("as STL", tmp_path)).bounds.z_max == pytest.approx(3)
        assert pv.read(user.download("for ParaView", tmp_path)).n_cells == 4
        with zipfile.ZipFile(user.download("RO-Crate", tmp_path)) as crate:
            assert b"warp_by_vector" in crate.read("study.json")
    finally:
        (user.served.folder / "beam.vtu").unlink()


def test_a_maps_controls_are_in_sight(user):
    user.open("sample:ocean")
    user.ask("show it")
    before = user.picture()
    choose(user, "Projection", "Orthographic")
    assert user.state["scene"]["map"]["projection"] == "orthographic"
    assert difference(before, user.picture()) > 0
    expect(user.find("button", "View from a side")).to_have_count(0)
