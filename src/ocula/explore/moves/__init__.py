"""The moves whose preconditions hold now. Either policy chooses among these, and no others."""

from collections.abc import Iterator
from itertools import pairwise

from ocula.engine.draft import Draft
from ocula.explore import looks
from ocula.explore.moves.base import Move
from ocula.explore.moves.close_ups import CloseUp
from ocula.explore.moves.datasets import ChooseDataset
from ocula.explore.moves.features import Feature
from ocula.explore.moves.labels import Census
from ocula.explore.moves.porosity import SAMPLE_PLACES, Pores, sample_box
from ocula.explore.moves.structure import Cloud, Isovolume, Sections
from ocula.explore.moves.surveys import Survey
from ocula.explore.notebook import Notebook

__all__ = [
    "Census", "ChooseDataset", "CloseUp", "Cloud", "Feature", "Isovolume", "Pores", "Sections",
    "Survey", "offered",
]  # fmt: skip

LEADS_AT_ONCE = 4
_ZOOMS_OFFERED = 4


def offered(draft: Draft, notebook: Notebook) -> list[Move]:
    return [move for move in _possible(draft, notebook) if move.key not in notebook.made]


def _possible(draft: Draft, notebook: Notebook) -> Iterator[Move]:
    if notebook.scope is None:
        yield ChooseDataset(notebook.objective.dataset)
    elif not notebook.overviews:
        yield Survey()
    else:
        yield from _at_other_times(notebook)
        if not (notebook.overview.block.summary.empty or notebook.overview.block.summary.constant):
            yield from _of_the_whole(draft, notebook)
        yield from _closer(notebook)


def _of_the_whole(draft: Draft, notebook: Notebook) -> Iterator[Move]:
    look = notebook.overview
    is_solid = look.block.flat_axis is None
    if notebook.objective.feature:
        yield Feature(notebook.objective.feature)
    if look.block.is_labels:
        yield Census()
    elif is_solid:
        yield from (Sections(), Cloud())
    for one in notebook.materials:
        yield Isovolume(None, one.value) if one.is_below else Isovolume(one.value, None)
    if notebook.wants("pores"):
        yield (first := Pores())
        for sample in range(
            len(SAMPLE_PLACES) * (first.key in notebook.made and not look.unaveraged.is_finest)
        ):
            if Pores(sample).key not in notebook.made:
                box = sample_box(look, sample)
                yield from [Pores(sample, box)] * looks.can_look_closer(draft, look, box)
                break


def _at_other_times(notebook: Notebook) -> Iterator[Move]:
    """The ends of the record, and the middle of each gap."""
    last = len(notebook.overview.block.source.describe().times) - 1
    seen = sorted(notebook.overviews)
    times = {0, last, *((early + late) // 2 for early, late in pairwise(seen))} - {*seen}
    yield from map(Survey, sorted(times))


def _closer(notebook: Notebook) -> Iterator[Move]:
    waiting = [one for one in notebook.leads if one.can_be_followed and not one.is_followed]
    waiting.sort(key=lambda lead: -notebook.promise(lead))
    sure = [lead for lead in waiting if lead.found in notebook.found]
    yield from (CloseUp((lead,)) for lead in sure[:_ZOOMS_OFFERED])
    if faint := sorted(notebook.faint_leads, key=lambda lead: -notebook.promise(lead)):
        yield CloseUp(tuple(faint[:LEADS_AT_ONCE]))
