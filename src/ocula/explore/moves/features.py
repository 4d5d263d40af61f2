"""A thing that the objective names."""

from dataclasses import dataclass

from ocula.actions.scene import ShowFeature
from ocula.actions.scene.solids import sifted, values_of
from ocula.engine.draft import Draft
from ocula.errors import Refusal
from ocula.explore import looks
from ocula.explore.moves.base import Move
from ocula.explore.notebook import Notebook
from ocula.explore.solids import solid


@dataclass(frozen=True)
class Feature(Move):
    name: str

    @property
    def title(self) -> str:
        return f'Look for "{self.name}", and measure it'

    def make(self, draft: Draft, notebook: Notebook) -> str:
        look = notebook.overview
        looks.come_back(draft, look)
        try:
            action = ShowFeature(feature=self.name).settled(draft.state, draft.workspace)
        except Refusal as refusal:
            notebook.unmet[self.name] = str(refusal)
            draft.exhibits |= getattr(refusal, "files", {})
            return f'There is no evidence of what "{self.name}" is here.'
        assert action.found
        warnings = draft.apply(action).warnings
        if (data := draft.state.data) != look.data:
            notebook.begin_again(data)
            notebook.made.add(self.key)
            look = notebook.overviews[data.time] = looks.overview(draft, data)
            draft.apply(action)
        look = look.unaveraged
        inside = values_of(action.found, look.block).among(look.values)
        inside = sifted(action.found.pieces, inside) if action.found.pieces else inside
        subject = f"The {self.name}"
        if whole := action.found.part_of:
            subject = f"The {whole}, from which values do not set the {self.name} apart,"
            notebook.unmet[self.name] = (
                f"The {self.name} was measured with the rest of the {whole}."
            )
        found = solid(subject, self.name, inside, look, draft, notebook)
        if found is None:
            notebook.unmet[self.name] = f"The {self.name} is too small to be measured here."
            return notebook.unmet[self.name]
        text = " ".join(
            [found.finding.text, f"The evidence is {action.found.evidence}.", *warnings]
        )
        found.finding = found.finding.but(text=text)
        return text
