"""Somebody at the workbench, in Chromium, with WebGL drawn on the CPU."""

import base64
import shutil
from contextlib import contextmanager
from io import BytesIO
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium")
WITH_WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
PATIENCE = 90_000
FINE_CHUNKS = r"\.zarr/[0-3]/\d"
MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"

_DROP = """([name, type, data]) => {
    const bytes = Uint8Array.from(atob(data), (one) => one.charCodeAt(0));
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([bytes], name, { type }));
    for (const kind of ["dragover", "drop"]) {
        document.body.dispatchEvent(new DragEvent(kind, { dataTransfer, bubbles: true }));
    }
}"""


@contextmanager
def chromium():
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=WITH_WEBGL)
        yield browser
        browser.close()


# Not for the session: Playwright keeps an event loop running, in which no other can start.
@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with chromium() as launched:
        yield launched


class User:
    def __init__(self, browser, served):
        self.served = served
        self.context = browser.new_context(viewport={"width": 1200, "height": 700})
        self.context.set_default_timeout(PATIENCE)
        self.page = page = self.context.new_page()
        self.errors, self.requests = [], []
        page.on("console", lambda said: said.type == "error" and self.errors.append(said.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))
        page.goto(served.url)

    @property
    def study(self):
        return parse_qs(urlsplit(self.page.url).query)["study"][0]

    @property
    def state(self):
        """The study as the server has it."""
        return self.served.get(f"studies/{self.study}")

    @property
    def last_action(self):
        """The name and the parameters of the last turn's first action, which must have worked."""
        turn = self.state["turns"][-1]
        assert turn["status"] == "done", turn["reply"]
        return turn["actions"][0]["action"], turn["actions"][0]["parameters"]

    def find(self, role, name=None, exact=True):
        return self.page.get_by_role(role, name=name, exact=exact)

    def press(self, name, role="button", exact=True):
        self.find(role, name, exact).click()

    def open(self, source):
        self.page.get_by_label("Paste a URL or a path").fill(str(source))
        self.press("Open")
        self.has_turns(0)

    def choose_model(self, url):
        self.press("No model")
        self.find("textbox", "Model").fill("scripted")
        self.find("textbox", "Server").fill(url)

    def say(self, request):
        self.page.locator("#request").fill(request)
        self.page.keyboard.press("Enter")

    def ask(self, request):
        with self.turn():
            self.say(request)

    @contextmanager
    def turn(self):
        """What is done inside must come to exactly one turn."""
        before = int(self.page.locator(".workbench").get_attribute("data-turns"))
        yield
        self.has_turns(before + 1)

    def has_turns(self, count):
        bench = self.page.locator(f".workbench[data-turns='{count}'][data-busy='false']")
        expect(bench).to_be_visible()

    def drop(self, name, content, media_type=""):
        self.page.evaluate(_DROP, [name, media_type, base64.b64encode(content).decode()])

    def hold(self, slider, share):
        """Drags a slider's thumb to a share of its length, and does not let go."""
        slider.scroll_into_view_if_needed()
        box, mouse = slider.bounding_box(), self.page.mouse
        now = slider.evaluate("(one) => (one.value - one.min) / (one.max - one.min)")
        start, end = (box["x"] + 7 + at * (box["width"] - 14) for at in (now, share))
        mouse.move(start, box["y"] + box["height"] / 2)
        mouse.down()
        mouse.move(end, box["y"] + box["height"] / 2, steps=5)

    def view(self, is_current=True):
        """The pixels of the 3-D view, once it has drawn all that it was sent."""
        scene = self.page.locator(f".scene[data-current='{str(is_current).lower()}']")
        return _pixels(scene.locator(".viewer[data-settled='true']"))

    def picture(self):
        """The pixels of the server's picture, as the page shows it."""
        return _pixels(self.page.locator(".picture[aria-busy='false'] img"))

    def download(self, item, folder):
        self.press("Export")
        with self.page.expect_download() as started:
            self.press(item, "menuitem", exact=False)
        started.value.save_as(path := folder / started.value.suggested_filename)
        return path


def _pixels(locator):
    png = locator.screenshot(style=".remarks { display: none }")
    return np.asarray(Image.open(BytesIO(png)).convert("RGB")).astype(int)


def covered(rgb):
    """The share of a picture that is not its white background."""
    return (rgb.min(axis=-1) < 245).mean()
