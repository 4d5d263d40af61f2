"""All that a module was asked to do, and the data on which it did so: enough to test it again."""

import re

from pydantic import BaseModel

from ocula.agents.plans import Needs
from ocula.state.program import Parameters
from ocula.state.scene import Scene

_MOVES = "warp|offset|mov|shift|explod|displac|rotat|tilt|scal|translat|extrud|bend|twist|instead"
_LIFTED_BY = {
    "shows": "instead|replac|turn .* into|convert|remov",
    "field": "field|instead",
    "isovalue": f"iso-?(value|level)|level|value|threshold|contour|{_MOVES}",
    "axis": f"axis|plane|slice|direction|{_MOVES}",
    "colormap": "colou?r|paint|shad|tint|palette",
    "fields": "field|instead|remov|without|colou?r|paint",
    "painted": "colou?r|paint|shad|tint",
}
"""An edit with such a word may mean to undo what was asked before."""


class Demands(BaseModel):
    needs: Needs
    fields: list[str]
    """Those that it must use."""
    painted: list[str]
    """Those that may give its colours."""


class Trial(BaseModel):
    requests: list[str]
    """The original, and then each edit."""
    demands: Demands
    scene: Scene
    """With the data chosen, and nothing drawn."""
    fingerprint: str

    @property
    def request(self) -> str:
        return "; then ".join(self.requests)

    def after(self, earlier: "Trial", kept: Parameters, since: Parameters) -> "Trial":
        """An edit's, with what still stands of the trial before it. The parameters were `kept`
        with that one, and the user has `since` set them."""
        standing = {
            n for n, words in _LIFTED_BY.items() if not re.search(words, self.request, re.I)
        }
        needs = earlier.demands.needs.model_dump(include=standing, exclude_defaults=True)
        for need, value in needs.items():
            changed = (since[n] for n in since if kept.get(n) == value and since[n] != value)
            needs[need] = next(changed, value)
        own = self.demands
        demands = Demands(
            needs=Needs().model_copy(update=needs | own.needs.model_dump(exclude_defaults=True)),
            fields=own.fields or earlier.demands.fields * ("fields" in standing),
            painted=own.painted or earlier.demands.painted * ("painted" in standing),
        )
        requests = [*earlier.requests, *self.requests]
        return self.model_copy(update={"requests": requests, "demands": demands})
