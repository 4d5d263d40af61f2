"""What an exploration comes to: its findings in order, a summary, and what it did not examine."""

from dataclasses import dataclass

import numpy as np

from ocula.actions.findings import numbered
from ocula.analysis.block import index_ranges
from ocula.explore import changes, tracks
from ocula.explore.loop import Stop
from ocula.explore.moves.surveys import MOST_THINGS
from ocula.explore.notebook import Found, Notebook
from ocula.state.finding import Finding
from ocula.wording import byte_size, dimensions, listing, plural, quantity, roughly, span

_MOST_FINDINGS = 12
_NOT_CHANCE = (
    "It is full of structure, so things are ranked by contrast and size; whether one is abnormal "
    "takes knowledge of the subject."
)
_WHY: dict[Stop, str] = {
    "objective met": "the objective was met",
    "nothing new": "nothing new appeared",
    "steps": "the steps ran out",
    "budget": "the budget allows no more",
    "read failed": "a read failed",
    "user": "it was stopped by the user",
}


@dataclass(frozen=True)
class Conclusion:
    found: list[Found]
    headline: str
    about: list[str]
    """The data, and answers that are no finding."""
    stopped: str
    unexamined: list[str]
    moved: int

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(one.finding for one in self.found)

    def reply(self, steps: int, remarks: str) -> str:
        moved = f", having read {byte_size(self.moved)}" * bool(self.moved)
        ending = f"It stopped after {plural(steps, 'step')}{moved}: {self.stopped}."
        parts = [" ".join([*self.about, self.headline]), numbered(self.findings), remarks]
        return "\n".join(filter(None, [*parts, " ".join([ending, *self.unexamined])]))


def conclude(notebook: Notebook, stop: Stop) -> Conclusion:
    moved, about = (
        sum(entry.moved for entry in notebook.entries),
        [*filter(None, [notebook.choice])],
    )
    if not notebook.overviews:
        return Conclusion([], "None of the data was seen.", about, _WHY[stop], [], moved)
    found = tracks.linked(notebook)
    if notebook.wants("time"):
        found += filter(None, [changed := changes.change(notebook)])
        if not changed and len(notebook.overviews) > 1:
            about.append("As a whole, it changes no more than its noise does.")
    if not notebook.wants("anomalies", "structure"):
        # For an objective about time, a thing matters if it comes, goes or moves.
        found = [one for one in found if not one.stays]
    if notebook.wants("pores") and not any(one.finding.kind == "porosity" for one in found):
        about.append("Its values do not part into pore and solid, so it is given no porosity.")
    if any(one.is_only_prominent for one in found) and notebook.wants("anomalies"):
        about.append(_NOT_CHANCE)
    stop = "objective met" if stop == "nothing new" and found and not notebook.unmet else stop
    found.sort(key=lambda one: -one.notability)
    unexamined = _unexamined(notebook, len(found) - _MOST_FINDINGS)
    found, about = found[:_MOST_FINDINGS], [_described(notebook), *about]
    return Conclusion(found, _headline(found, notebook, stop), about, _WHY[stop], unexamined, moved)


def _headline(found: list[Found], notebook: Notebook, stop: Stop) -> str:
    objective, so_far = notebook.objective, " so far" * (stop in ("user", "read failed"))
    of_sign = ("", " of high values", " of low values")[objective.sign]
    nothing = f"{'No separate thing' if found else 'Nothing'}{of_sign} stands out{so_far}."
    has_things = any(one.sign or one.finding.kind == "label" for one in found)
    is_due = not has_things if notebook.wants("anomalies") else not found
    is_searched = notebook.wants("anomalies", "structure", "overview", "time")
    says = [nothing if is_searched else f"There are no findings{so_far}."] * is_due
    if has_things and objective.seeks_cracks and all(one.finding.kind != "crack" for one in found):
        says.append("Nothing is shaped like a crack.")
    return " ".join([*says, *[f"{plural(len(found), 'finding')}{so_far}:"] * bool(found)])


def _described(notebook: Notebook) -> str:
    block = notebook.overview.block
    summaries = (look.block.summary for look in notebook.overviews.values())
    ends = [end for one in summaries if not one.empty for end in (one.min, one.max)]
    description, full = block.source.describe(), block.field.grid
    size = f"{dimensions(full.shape)} samples" if full else f"{block.mesh.n_cells:,} cells"
    size += f" at {plural(len(description.times), 'time step')}" * bool(description.times[1:])
    if len(set(ends)) < 2:
        value = quantity(ends[0], block.field.units) if ends else "missing"
        values = f"is {value} wherever it was seen"
    else:
        values = f"was seen to run from {span(min(ends), max(ends), block.field.units)}"
    return f"{description.name} has {size}; {block.short_name} {values}."


def _unexamined(notebook: Notebook, left_out: int) -> list[str]:
    look, gaps = notebook.overview, []
    block, description = look.block, look.block.source.describe()
    is_searched = notebook.wants("anomalies", "structure", "time")
    if not (look if is_searched else look.unaveraged).is_finest or block.grid is None:
        least = roughly(2 * max(look.grid.spacing), block.length_units or "units", 2)
        finer = f", and {_closer(notebook)}" if notebook.close_ups else ""
        small = f" Anything under about {least} across may have been missed." * look.is_even
        gaps.append(f"It was seen at {look.resolution}{finer}.{small}")
    if part := (block.read and block.read.part) or look.data.region:
        why = "the scene was cropped to" if part == look.data.region else "the budget allows only"
        gaps.append(f"Nothing was examined outside the part that {why}: {index_ranges(part)}.")
    if len(notebook.overviews) < len(description.times):
        seen = listing(map(str, sorted(notebook.overviews)))
        gaps.append(f"Of the {len(description.times):,} time steps, it saw only {seen}.")
    if fields := [field.name for field in description.fields if field.name != block.field.name]:
        gaps.append(f"Other fields were not examined: {listing(fields, most=6)}.")
    if faint := len(notebook.faint_leads):
        gaps.append(
            f"Not checked: {plural(faint, 'faint lead')}, of a strength that noise also gives."
        )
    times = [one.finding.data.time for one in notebook.found if one.sign]
    if left_out > 0 or (times and np.bincount(times).max() >= MOST_THINGS):
        gaps.append("More things may stand out than are listed; these are the strongest.")
    gaps += [
        f"Step {entry.number} failed: {entry.result}" for entry in notebook.entries if entry.failure
    ]
    return gaps


def _closer(notebook: Notebook) -> str:
    look, boxes = notebook.overview, set(notebook.close_ups)
    room = (look.block.extent or look.grid).samples * len(notebook.overviews)
    share = min(sum(np.ptp(box, axis=1).prod(dtype=float) for _, box in boxes) / room, 1)
    return f"{plural(len(boxes), 'place')} more finely (at most {roughly(100 * share, digits=2)}%)"
