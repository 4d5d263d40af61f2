"""Choosing the data through the catalog."""

from dataclasses import dataclass
from typing import Any

from ocula.actions.scene import ResolveDataset, SearchCatalog
from ocula.catalog.filters import take_filters
from ocula.engine.draft import Draft
from ocula.errors import OculaError, Refusal
from ocula.explore.moves.base import Move
from ocula.explore.notebook import Notebook
from ocula.wording import listing

_MOST_TRIES = 5


@dataclass(frozen=True)
class ChooseDataset(Move):
    wanted: str

    @property
    def title(self) -> str:
        return f'Search the catalog for "{self.wanted}"'

    def make(self, draft: Draft, notebook: Notebook) -> str:
        """The best match that opens, and has what the objective needs."""
        # Many listings do not give time steps or sizes, and opening a dataset shows them.
        plain = " ".join(take_filters(self.wanted)[1].replace(",", "").split())
        for words in dict.fromkeys([self.wanted, plain]):
            searched = draft.apply(SearchCatalog(text=words, limit=20))
            if results := [one for one in searched.values["results"] if one["url"]]:
                break
        passed = []
        for result in results[:_MOST_TRIES]:
            action = ResolveDataset(name=result["id"])
            if flaw := _flaw(action, draft, notebook):
                passed.append(f"{result['name']} ({flaw})")
                continue
            draft.apply(action)
            notebook.begin_again(draft.state.data)
            says = f"Chose {result['name']} from the catalog. {result['reason']}"
            says += " It is only a loose fit." * (not result["close"])
            says += f' Its listing does not say that it is "{self.wanted}".' * (
                words != self.wanted
            )
            notebook.choice = says + f" Passed over {listing(passed)}." * bool(passed)
            return notebook.choice
        tried = f" Passed over {listing(passed)}." * bool(passed)
        raise Refusal(f'No dataset of the catalog will do for "{self.wanted}".{tried}')


def _flaw(action: ResolveDataset, draft: Draft, notebook: Notebook) -> str:
    try:
        settled = action.settled(draft.state, draft.workspace)
        scene: Any = settled.apply(draft.state, draft.workspace).state
        description = draft.workspace.describe(scene, scene.chosen.source)
    except OculaError as error:
        return str(error).rstrip(".")
    return "it has one time step" if notebook.wants("time") and not description.times[1:] else ""
