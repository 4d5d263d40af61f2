"""Reading more finely where something stands out, to tell it from noise and to measure it."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ocula.actions.scene import AddIsosurface
from ocula.analysis.standouts import Search, Standout, standouts
from ocula.engine.draft import Draft
from ocula.explore import looks, things
from ocula.explore.look import Look
from ocula.explore.moves.base import Move, cut_through
from ocula.explore.moves.surveys import lead_of, sure_score
from ocula.explore.notebook import Lead, Notebook
from ocula.state.layers import Isosurface
from ocula.wording import listing, plural

_SAMPLES_ACROSS = 24
_GAINS = 2, 8
_FAINT_GAIN = 4
_SIDE_OF = 4.0
"""How far from a lead the middle of a larger thing may lie, in the wider look's samples."""
_STRONG = 1.5
_MARGIN = 0.5
"""A lead was picked for a high score, so to be confirmed it must clear the bar by this much."""
_CERTAIN = 1.15
"""A thing with this many times the least score stands, whatever a finer look makes of it."""


@dataclass(frozen=True)
class CloseUp(Move):
    """Of one thing, or of a few faint leads."""

    leads: tuple[Lead, ...]

    @property
    def key(self) -> str:
        return f"close up {[id(lead) for lead in self.leads]}"

    @property
    def title(self) -> str:
        places = listing(things.place(lead.position, lead.look) for lead in self.leads)
        times = {lead.look.data.time for lead in self.leads} - {0}
        when = f" (time step {listing(map(str, sorted(times)))})" * bool(times)
        if self.leads[0].found:
            return f"Zoom in on the {self.leads[0].found.finding.kind} at {places}{when}"
        return f"Check {plural(len(self.leads), 'faint lead')}: {places}{when}"

    def make(self, draft: Draft, notebook: Notebook) -> str:
        for count, lead in enumerate(self.leads):
            lead.is_followed = True
            look = _follow(lead, draft, notebook)
            if lead.found:
                _show(lead, look, draft)
                return (
                    f"{plural(count, 'lead')} came to nothing. " * bool(count)
                    + lead.found.finding.text
                )
        cut_through(draft, look, lead.position)
        return f"Nothing is there, judging by {look.resolution}."


def _follow(lead: Lead, draft: Draft, notebook: Notebook) -> Look:
    overview = notebook.overviews[lead.look.data.time]
    gain = float(np.clip(_SAMPLES_ACROSS / _span(lead), *_GAINS))
    # In an averaged pyramid each finer level is noisier, and a faint thing would drown.
    gain = min(gain, _FAINT_GAIN) if lead.standout.score < 2 * sure_score(overview) else gain
    look = looks.close_up(draft, lead.look, lead.box, gain, overview.data.region)
    notebook.close_ups.append((look.data.time, look.data.region or lead.box))
    bar = sure_score(overview) + _MARGIN * (lead.found is None)
    seen, before = _sought(lead, look, bar), lead.found
    if before and not seen and (before.is_only_prominent or lead.standout.score >= _CERTAIN * bar):
        return look
    notebook.found = [one for one in notebook.found if one is not before]
    lead.found = None
    if seen and not _is_known(seen, look, notebook):
        finer = lead_of(seen, look, draft, notebook)
        assert finer.found and seen.outline
        # A finer look raises any score, so things keep the rank that the overview gave them.
        finer.found.notability = before.notability if before else lead.standout.score
        lead.found, lead.position = finer.found, finer.position
        notebook.found.append(finer.found)
        # One that runs out of view is looked at again, about its middle.
        if seen.outline.is_open and not (lead.is_again or seen.prominence) and _is_cut(finer, look):
            is_readable = looks.can_look_closer(draft, overview, finer.box)
            again = replace(finer, look=overview, can_be_followed=is_readable, is_again=True)
            notebook.leads.append(again)
    return look


def _span(lead: Lead) -> float:
    """In samples of the look that showed it: its box, less the margins."""
    return max(float((np.ptp(lead.box, axis=1) / lead.look.coarseness).max()) / 1.6 - 3.5, 1)


def _sought(lead: Lead, look: Look, bar: float) -> Standout | None:
    """The same thing, in a finer look."""
    zoom = float((lead.look.coarseness / look.coarseness).max())
    middle = look.grid.to_index(lead.position)[::-1]
    lines = np.ix_(*(np.arange(n) - at for n, at in zip(look.values.shape, middle, strict=True)))
    steps = np.array(look.spacing) / min(look.spacing)
    distance = np.sqrt(sum((line * step) ** 2 for line, step in zip(lines, steps, strict=True)))
    reach = max(_span(lead) / 2, 1) if lead.found else lead.standout.reach
    like = lead.standout

    def search(margin: float, bar: float, like: Standout) -> list[Standout]:
        near = distance <= zoom * (reach + margin)
        wanted = Search(bar, bar, 1, sign=like.sign, near=near, zoom=zoom, like=like)
        return standouts(look.values, look.spacing, wanted)

    # What stood out may be one side of something larger, if the evidence for that is strong.
    found = search(0.7, bar, like)
    is_more_than_a_speck = found and like.reach < 2 and found[0].score > 2 * bar
    if not like.prominence and (is_more_than_a_speck or (lead.found and not found)):
        found = search(_SIDE_OF, _STRONG * bar, replace(like, reach=_SIDE_OF)) or found
    return replace(found[0], is_outside=lead.standout.is_outside) if found else None


def _is_known(seen: Standout, look: Look, notebook: Notebook) -> bool:
    """Two leads may be parts of one thing."""
    body = things.body_of(seen, look)
    return any(
        one.sign == seen.sign
        and one.finding.data.time == look.data.time
        and math.dist(one.finding.position, body.center) < body.extents[0] / 3
        for one in notebook.found
        if one.finding.position
    )


def _is_cut(finer: Lead, look: Look) -> bool:
    seen = np.array(look.data.region)
    return bool((np.array(finer.box) * (-1, 1) > seen * (-1, 1)).any())


def _show(lead: Lead, look: Look, draft: Draft) -> None:
    assert lead.found
    cut_through(draft, look, lead.position)
    summary = draft.workspace.load(draft.state, draft.state.data).summary
    for layer in lead.found.finding.layers:
        if isinstance(layer, Isosurface) and summary.min < layer.value < summary.max:
            draft.apply(AddIsosurface(value=layer.value, color=layer.color))
