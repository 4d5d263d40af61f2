"""Looking at all of the data coarsely: first, and then at other times."""

from dataclasses import dataclass

import numpy as np

from ocula.analysis.materials import materials_of
from ocula.analysis.standouts import Search, Standout, beyond_chance, standouts
from ocula.analysis.standouts.noise import thinned, trend
from ocula.analysis.summary import label_counts
from ocula.analysis.viewpoint import vector
from ocula.engine.draft import Draft
from ocula.explore import looks, things
from ocula.explore.look import Look
from ocula.explore.moves.base import Move, cut_through
from ocula.explore.notebook import Lead, Notebook
from ocula.sources.grid import Region
from ocula.wording import dimensions, listing, plural, span

MOST_THINGS = 8
_THINGS_ASIDE = 3
CHANCE_LEADS = 12
"""A lead is followed up if noise alone would give no more than so many as strong."""
_MOST_LEADS = 24
_NEAR_GAUSSIAN = 0.35


@dataclass(frozen=True)
class Survey(Move):
    time: int | None = None

    @property
    def title(self) -> str:
        when = "" if self.time is None else f" at time step {self.time}"
        return f"Survey all of the data{when}"

    def make(self, draft: Draft, notebook: Notebook) -> str:
        assert notebook.scope
        scope = notebook.scope if self.time is None else notebook.scope.but(time=self.time)
        look = looks.overview(draft, scope)
        summary, is_labels = look.block.summary, look.block.is_labels
        look = look if self.time is None else look.lightened()
        block = look.block
        notebook.overviews[scope.time], notebook.surveyed[scope.time] = look, notebook.step
        seen = f"Saw {dimensions(look.grid.shape)} samples ({look.resolution})."
        if summary.empty:
            return f"{seen} Every value is missing."
        cut_through(draft, look)
        seen += (
            f" {block.short_name} runs from {span(summary.min, summary.max, block.field.units)}."
        )
        if is_labels:
            return f"{seen} It holds {plural(len(label_counts(look.values)), 'label')}."
        if self.time is None and notebook.wants("overview", "structure") and not is_noise(look):
            notebook.materials = materials_of(block)
            seen += f" It has {plural(len(notebook.materials), 'material')}."
        if notebook.wants("anomalies", "structure", "time"):
            leads = _leads(draft, look, notebook)
            notebook.leads += leads
            notebook.found += [lead.found for lead in leads if lead.found]
            seen += f" {_counted(leads)}"
        return seen


def _counted(leads: list[Lead]) -> str:
    prominent = sum(bool(lead.standout.prominence) for lead in leads)
    faint = sum(not lead.found for lead in leads)
    counts = {"beyond chance": len(leads) - prominent - faint, "prominent": prominent}
    counts["faint, and perhaps noise"] = faint
    said = listing(f"{count} {what}" for what, count in counts.items() if count)
    return f"Things that stand out: {said}." if said else "Nothing stands out."


def is_noise(look: Look) -> bool:
    """Whether, a smooth trend aside, its values are spread as a Gaussian's are."""
    known = np.isfinite(look.values)
    if known.sum() < 100 or look.block.summary.constant:
        return True
    values = look.values.astype(np.float32)
    rest = thinned((values - trend(values, known))[known]).astype(float)
    rest = (rest - rest.mean()) / (rest.std() or 1)
    return bool(max(abs(np.mean(rest**3)), abs(np.mean(rest**4) - 3) / 2) < _NEAR_GAUSSIAN)


def sure_score(look: Look) -> float:
    return beyond_chance(look.values.size)


def _leads(draft: Draft, look: Look, notebook: Notebook) -> list[Lead]:
    sure, sign = sure_score(look), notebook.objective.sign
    is_thorough = notebook.wants("anomalies", "time") and not look.is_finest
    least = beyond_chance(look.values.size, 3 * CHANCE_LEADS) if is_thorough else sure
    most = MOST_THINGS if notebook.wants("anomalies") else _THINGS_ASIDE
    search = Search(least, sure, _MOST_LEADS, most, sign)
    leads = [
        lead_of(one, look, draft, notebook) for one in standouts(look.values, look.spacing, search)
    ]
    return [lead for lead in leads if lead.found or lead.can_be_followed]


def lead_of(standout: Standout, look: Look, draft: Draft, notebook: Notebook) -> Lead:
    overview, found = notebook.overviews[look.data.time], None
    position = vector(look.grid.to_world(standout.place[::-1]))
    boxes = [_box(standout, look, overview, margin) for margin in (1.0, 0.5)]
    box = next((one for one in boxes if looks.can_look_closer(draft, look, one, False)), None)
    box = box or (boxes[1] if looks.can_look_closer(draft, look, boxes[1]) else None)
    if standout.outline:
        found = things.measured(standout, look, notebook, boxes[0])
        found.notability += standout.weight
        position = found.finding.position or position
    return Lead(standout, look, position, box or boxes[0], box is not None, found)


def _box(standout: Standout, look: Look, overview: Look, margin: float) -> Region:
    """With enough around it to tell what is usual there."""
    steps = np.array(look.spacing[::-1]) / min(look.spacing)
    low = high = np.array(standout.place[::-1])
    reach = standout.reach + margin * (standout.reach / 2 + 2.5)
    if standout.outline:
        starts = [side.start for side in standout.outline.window]
        inside = (np.argwhere(standout.outline.mask) + starts)[:, ::-1]
        low, high = inside.min(axis=0), inside.max(axis=0)
        reach = margin * (3 + 0.3 * ((high - low) * steps).max())
    whole = overview.data.region or (look.block.field.grid or look.grid).whole
    return look.box(low - np.maximum(reach / steps, 2), high + np.maximum(reach / steps, 2), whole)
