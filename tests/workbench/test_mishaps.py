import numpy as np
import pytest
from playwright.sync_api import expect

from tests.agents.server import Said
from tests.pictures import blobs, difference, image, tinted
from tests.workbench.user import MARKUP

pytestmark = pytest.mark.slow

NO_WEBGL = """
const getContext = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    return kind.includes("webgl") ? null : getContext.call(this, kind, ...rest);
};
"""


def forgive(user, *words):
    """Chromium logs every request that fails, even one whose failure the page puts into words."""
    user.errors[:] = [error for error in user.errors if not any(one in error for one in words)]


def test_markup_is_shown_as_text(user, model, tmp_path):
    page = user.page

    def shows(where, text=MARKUP):
        expect(page.locator(where).first).to_contain_text(text)
        assert not page.locator("img[src='x'], b:text-is('bold'), i, tspan[style*=bold]").count()

    user.press("Catalog", "tab")
    shows(".datasets")
    (table := user.served.folder / "<i>a.csv").write_text(f"{MARKUP},dose\n{MARKUP},1\nb,2\n")
    user.press("Folder", "tab")
    user.press(table.name, exact=False)
    shows("h1", "<i>a")
    for where in ("thead", "tbody", ".columns"):
        shows(where)

    user.choose_model(model.url)
    user.press("Use it")
    expect(user.find("dialog")).to_be_hidden()
    model.says(Said(f'{{"plan": "ask", "say": "{MARKUP}?"}}'))
    user.ask(f"{MARKUP} wibble")
    for where in (".request", ".turn .reply", ".history"):
        shows(where)

    grid = image(blobs())
    grid.rename_array("heat", "<b>bold</b>")
    grid.save(volume := user.served.folder / "marked.vtk")
    user.press("Ocula", "link")
    user.open(volume)
    with user.turn():
        user.press("Histogram")
    shows(".xtitle", "<b>bold</b>")


def test_a_wrong_or_oversized_upload_is_refused_in_words(user, tmp_path):
    def is_refused(words):
        expect(user.find("dialog").get_by_role("alert")).to_contain_text(words)
        user.page.keyboard.press("Escape")
        expect(user.find("dialog")).to_be_hidden()

    user.drop("notes.exe", b"MZ")
    is_refused("cannot read notes.exe")
    user.drop("scan.nrrd", b"not a scan")
    is_refused("scan.nrrd")
    with (huge := tmp_path / "huge.nii").open("wb") as sparse:
        sparse.truncate(user.served.get("server")["upload_limit"] + 2**30)
    user.page.locator("input[type=file]").set_input_files(huge)
    is_refused("huge.nii has 3 GiB, and an upload may have 2 GiB")
    assert not [url for url in user.requests if "huge" in url]

    user.drop("scan.raw", np.arange(4 * 5 * 6, dtype="u1").tobytes())
    for axis, count in zip("xyz", "456", strict=True):
        user.find("textbox", f"Along {axis}").fill(count)
    user.page.keyboard.press("Enter")
    user.has_turns(0)
    assert user.state["resolved"]["data"]["shape"] == [4, 5, 6]
    forgive(user, "415", "422")


def test_the_study_is_whole_after_a_reload_and_a_restart(user):
    page = user.page
    user.open(user.served.folder / "blobs.vti")
    user.ask("isosurface at 0.3 in green")
    before = user.view()
    assert tinted(before, 1).any() and "token" not in page.url

    page.reload()
    user.has_turns(1)
    expect(user.find("list", "Turns")).to_contain_text("isosurface at 0.3 in green")
    assert difference(user.view(), before) < 0.5

    user.served.stop()
    expect(user.find("alert")).to_contain_text("does not answer")
    user.served.start()
    expect(user.find("alert")).to_be_hidden()
    user.ask("make it blue")
    assert tinted(user.view(), 2).any()

    study = user.study
    user.press("Ocula", "link")
    user.press("Studies", "tab")
    user.find("link", "make it blue", exact=False).click()
    user.has_turns(2)
    assert user.study == study
    forgive(user, "net::ERR_")


def test_a_study_that_does_not_exist_is_said_to_and_asked_for_once(user):
    user.page.clock.install()
    user.page.goto(f"{user.served.base}?study=0badc0de")
    expect(user.find("heading", "No such study")).to_be_visible()
    expect(user.find("alert")).to_have_text("There is no study 0badc0de.")
    user.page.clock.run_for(10_000)
    user.press("Back to the start", "link")
    user.press("Studies", "tab")
    assert sum(url.endswith("0badc0de/events") for url in user.requests) == 1
    forgive(user, "404")


def test_without_webgl_the_servers_picture_is_shown_and_follows_the_controls(user):
    user.context.add_init_script(NO_WEBGL)
    user.page.reload()
    user.open(user.served.folder / "blobs.vti")
    user.ask("isosurface at 0.2 in red")
    expect(user.page.get_by_text("no WebGL2")).to_be_visible()
    wide = tinted(user.picture(), 0).mean()
    assert wide > 0.05

    with user.turn():
        user.hold(user.find("slider", "Opacity"), 0.1)
        user.page.mouse.up()
    assert tinted(user.picture(), 0).mean() < wide / 2
    assert not [url for url in user.requests if "/arrays/" in url]
