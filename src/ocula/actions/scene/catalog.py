"""Finding a dataset in the catalog. None of these can name a dataset that is not there."""

from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from ocula.actions.base import Action, Outcome
from ocula.actions.scene.base import SceneAction
from ocula.actions.scene.data import OpenDataset
from ocula.analysis.workspace import Workspace
from ocula.catalog import overview
from ocula.catalog.database import Catalog
from ocula.catalog.naming import resolve
from ocula.errors import OculaError, Refusal
from ocula.sources import address_of
from ocula.state.base import State
from ocula.state.scene import Scene

if TYPE_CHECKING:
    from ocula.catalog.matches import Matches

_MOST_GROUPS = 30


class CatalogAction(SceneAction):
    @classmethod
    def is_offered(cls, state: State, workspace: Workspace, /) -> bool:
        """Whether the catalog is at hand: it has entries, and the study began there or has no
        data open."""
        if not (isinstance(state, Scene) and (workspace.from_catalog or state.data is None)):
            return False
        try:
            return not _catalog(workspace).is_empty
        except OculaError:
            return False


class GetCatalogStatistics(CatalogAction):
    """Count the catalog's datasets and groups, and give their total size and years."""

    examples = ("how many datasets are in the catalog?",)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        facts, says = overview.statistics(_catalog(workspace))
        return Outcome(scene, says, values=facts | {"listings": len(facts["listings"])})


class ListGroups(CatalogAction):
    """List the catalog's groups of datasets, with how many each holds."""

    examples = ("what groups does the catalog have?",)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        facts, says = overview.groups(_catalog(workspace), _MOST_GROUPS)
        return Outcome(scene, says, values=facts)


class SearchCatalog(CatalogAction):
    """Find the catalog's datasets that fit a description, best first. It opens nothing."""

    examples = ("search the catalog for a CT scan of a fish under 100 MB",)

    text: str = ""
    """What to look for, in plain words; it may give a size, dimensions or years."""
    group: str | None = None
    """Look only in this group."""
    limit: int = Field(default=5, ge=1, le=50)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        from ocula.catalog.search import search
        from ocula.models.embeddings import find_embedder

        catalog = _catalog(workspace)
        try:
            group = overview.find_group(catalog, self.group) if self.group else None
        except Refusal as refusal:
            # An answer, as for any search that finds nothing: a later replay must go on.
            nothing = {"results": [], "count": 0}
            return Outcome(scene.but(shortlist=()), str(refusal), values=nothing)
        found = search(catalog, self.text, find_embedder(workspace.settings), self.limit, group)
        return _offering(found, "Best match", scene)


class RecommendDatasets(CatalogAction):
    """Recommend datasets of the catalog for a purpose, preferring those that can be opened."""

    examples = ("which dataset in the catalog would you recommend for studying turbulence?",)

    purpose: str = ""
    """What the data is wanted for. Without it, the handiest to start on."""
    limit: int = Field(default=3, ge=1, le=50)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        from ocula.catalog.advice import recommend
        from ocula.models.embeddings import find_embedder

        embedder = find_embedder(workspace.settings)
        found = recommend(_catalog(workspace), self.purpose, embedder, self.limit, scene.shortlist)
        return _offering(found, "I recommend", scene)


class ResolveDataset(CatalogAction):
    """Open one dataset of the catalog by its name, or only say what and where it is."""

    examples = ("open the Stag Beetle from the catalog",)

    name: str = Field(min_length=1)
    """Its exact name or its id, as a search gave them."""
    open: bool = True
    address: Annotated[str | None, SkipJsonSchema()] = None
    """Where the catalog said that it was; filled in for the journal, and used by a replay."""

    def settled(self, scene: Scene, workspace: Workspace) -> Action:
        if self.address:
            return self
        entry = resolve(_catalog(workspace), self.name, scene.shortlist)
        if self.open:
            entry.require_address()
        return self.but(address=entry.url or "")

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        try:
            entry = resolve(_catalog(workspace), self.name, scene.shortlist)
        except OculaError:
            if self.address is None:
                raise
            entry = None
        # In a replay, the name may since have gone, or have passed to another dataset.
        entry = entry if entry and self.address in (None, entry.url or "") else None
        values: dict[str, Any] = entry.to_json() if entry else {"url": self.address or None}
        if not self.open:
            where = f"It is at {values['url']}." if values["url"] else "It cannot be shown"
            where += f": {entry.why_not_shown}." if entry and not entry.address else ""
            about = [f"{entry.summary}.", entry.description] if entry else [f"{self.name}:"]
            return Outcome(scene, " ".join(filter(None, [*about, where])), values=values)
        address = entry.require_address() if entry else self.address or ""
        opened: Any = OpenDataset(source=address_of(address)).apply(scene, workspace)
        says = f"Opened {entry.summary} from {entry.url}." if entry else opened.says
        state = opened.state.but(shortlist=scene.shortlist)
        return Outcome(state, says, values={"dataset": values})


def _catalog(workspace: Workspace) -> Catalog:
    return Catalog(workspace.settings.home)


def _offering(found: "Matches", heading: str, scene: Scene) -> Outcome:
    shortlist = tuple(match.entry.id for match in found.results)
    says = found.says(heading) + "\n" * bool(shortlist)
    return Outcome(scene.but(shortlist=shortlist), says, found.warnings, found.to_json())
