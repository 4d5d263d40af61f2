"""The real workbench in a real browser, and how far its view is from the exported picture."""

from io import BytesIO

import numpy as np
from PIL import Image

SIZE = 480, 360
TOLERANCE = 7
"""Of `distance`, out of 255."""
_BLOCK = 4


def distance(one, other):
    """The mean difference of colour where either picture shows anything, after averaging blocks
    of 4 × 4 pixels, since no two renderers smooth an edge or a letter alike."""
    size = tuple(side // _BLOCK for side in SIZE)
    one, other = (np.asarray(p.resize(size, Image.Resampling.BOX), float) for p in (one, other))
    is_drawn = (np.abs(np.stack([one, other]) - other[0, 0]) > 8).any(axis=(0, -1))
    assert is_drawn.mean() > 0.02
    return np.abs(one - other)[is_drawn].mean()


def _picture(png):
    return Image.open(BytesIO(png)).convert("RGB")


class Screen:
    """Actions go straight to the server, as another tab's or an agent's would."""

    def __init__(self, page, served):
        self.page, self.served, self.study = page, served, None
        self.fetched = []
        """The digests of the arrays that the page has asked for."""
        page.on("request", self._note)

    def _note(self, request):
        if "/arrays/" in request.url:
            self.fetched.append(request.url.rpartition("/")[2])

    def prepare(self, source, *actions):
        self.study = self.served.open(source)
        self.send(("set_size", {"width": SIZE[0], "height": SIZE[1], "unit": "px"}), *actions)

    def visit(self, size=SIZE):
        """The view is given the picture's own size, so that neither need be resampled."""
        self.page.set_viewport_size({"width": size[0] + 680, "height": size[1] + 480})
        self.page.goto(f"{self.served.url}&study={self.study}")
        sized = ".viewer {{ width: {}px !important; height: {}px !important }}"
        self.page.add_style_tag(content=sized.format(*size))

    def open(self, source, *actions):
        self.prepare(source, *actions)
        self.visit()
        self.settle()

    def send(self, *actions):
        body = {"actions": [{"action": name, "parameters": given} for name, given in actions]}
        turn = self.served.post(f"studies/{self.study}/apply", body, wait=True)["turn"]
        assert turn["status"] == "done", turn["reply"]

    def apply(self, *actions):
        self.send(*actions)
        self.settle()

    @property
    def state(self):
        return self.served.get(f"studies/{self.study}")

    @property
    def view(self):
        return self.served.get(f"studies/{self.study}/view")

    def settle(self, turns=0):
        """Until the study has so many turns, and the browser has drawn its scene in full."""
        counted = "turns => document.querySelector('.workbench')?.dataset.turns >= turns"
        self.page.wait_for_function(counted, arg=turns)
        revision = self.state["scene"]["revision"]
        self.page.wait_for_selector(f'.viewer[data-settled="true"][data-revision="{revision}"]')

    def exported(self):
        return _picture(self.served.fetch(self.state["picture"]))

    def seen(self):
        """The part of the view in which the page lies."""
        hidden = ".remarks, .viewer::after { display: none }"
        box = self.page.locator(".viewer").bounding_box()
        shown = _picture(self.page.screenshot(clip=box, style=hidden))
        scale = min(np.divide(shown.size, SIZE))
        left, top = (np.subtract(shown.size, np.multiply(SIZE, scale)) / 2).clip(0)
        window = left, top, shown.width - left, shown.height - top
        return shown.resize(SIZE, Image.Resampling.LANCZOS, window)
