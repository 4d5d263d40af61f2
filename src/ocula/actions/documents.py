"""Questions to the user's documents."""

from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from ocula.actions.base import Action, Outcome
from ocula.analysis.workspace import Workspace
from ocula.state.base import Document, State
from ocula.state.scene import Scene

if TYPE_CHECKING:
    from ocula.knowledge.documents.search import Hit

__all__ = ["AskDocuments"]

SILENT = "The documents are silent on that."


class Quote(Document):
    path: str
    page: int | None = None
    line: int | None = None
    citation: str
    text: str

    def __str__(self) -> str:
        return f'{self.citation}: "{self.text}"'


class AskDocuments(Action):
    """Quote the passages that answer a question, from the added documents and any README beside
    the data."""

    examples = ("what do the docs say about the scanner?",)

    question: str = Field(min_length=1, max_length=4000)
    quotes: Annotated[tuple[Quote, ...] | None, SkipJsonSchema()] = None
    """What was found; filled in for the journal, and used by a replay."""

    def settled(self, state: Any, workspace: Workspace) -> Action:
        if self.quotes is not None:
            return self
        from ocula.knowledge.documents.search import Search

        hits = Search(source_of(state, workspace), workspace.settings).hits(self.question)
        return self.but(quotes=[quote_of(hit) for hit in hits if hit.is_answer])

    def apply(self, state: State, workspace: Workspace) -> Outcome:
        quotes = self.quotes or ()
        says = "\n".join(["From the documents:", *map(str, quotes)]) if quotes else SILENT
        return Outcome(state, says, values={"passages": [one.model_dump() for one in quotes]})


def quote_of(hit: "Hit") -> Quote:
    own = hit.passage
    return Quote(path=own.path, page=own.page, line=own.line, citation=own.citation, text=hit.quote)


def source_of(state: Any, workspace: Workspace) -> str:
    """The open data or, while there is none, its folder."""
    if not isinstance(state, Scene):
        return str(state.source)
    return state.data.source if state.data else str(workspace.folder or "")
