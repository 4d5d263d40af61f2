"""Which run a number or a place in a list means."""

from collections.abc import Sequence

from ocula.analysis.ensembles.parameters import RUN_NUMBER, Value, in_name
from ocula.analysis.ensembles.runs import Run
from ocula.engine.draft import Unclear
from ocula.errors import Refusal
from ocula.language.ensembles.clause import Clause
from ocula.language.grammar import Phrase
from ocula.wording import listing


def numbered(noun: Phrase, n: float, clause: Clause) -> str:
    """A step counts from 0. A run is known by the number in its name, or else by its place."""
    runs, members = clause.runs, clause.runs.members
    if noun.get("time") is not None or noun.text.lower().startswith(("hour", "day")):
        return _at_time(n, clause)
    if runs.series and noun.get("over") == "steps":
        if n not in range(len(members)):
            raise Refusal(f"There is no step {n:g}; they run from 0 to {len(members) - 1}.")
        return members[int(n)].name
    numbers = {run.name: _number_of(run) for run in members}
    fits = [name for name, own in numbers.items() if own == n]
    if fits[1:]:
        raise Unclear(f"Several runs have the number {n:g}: {listing(fits, most=6)}.")
    if fits:
        return fits[0]
    if not runs.series and any(RUN_NUMBER in in_name(name) for name in numbers):
        there = listing((f"{own:g}" for own in numbers.values() if own is not None), most=12)
        raise Refusal(f"There is no run {n:g}; there are {there}.")
    name = at_place(int(n), [*numbers], clause)
    clause.notes.append(f"Counting from 1, run {n:g} is {name}.")
    return name


def _at_time(time: float, clause: Clause) -> str:
    runs = clause.runs
    if not runs.series:
        raise Unclear("These are runs, and not the steps of one time series.")
    for run in runs.members:
        if runs.parameters.of(run.name, "time") == time:
            return run.name
    there = listing(map(runs.when, runs.members), most=8)
    raise Refusal(f"No step has the time {time:g}; there are {there}.")


def _number_of(run: Run) -> float | None:
    found = in_name(run.name) if run.has_own_file else {}
    own = found.get(RUN_NUMBER, next(iter(found.values())) if len(found) == 1 else None)
    return own if isinstance(own, float) else None


def by_parameters(clause: Clause) -> list[tuple[int, str]]:
    """The two runs of "re800 nu0.1 minus re 100, nu = 0.1", each with where it is named. The
    second starts where a parameter is given again."""
    groups: list[dict[str, Value]] = []
    starts, used = [], []
    for one in clause.all("setting", "quantity"):
        name, after = one.get("parameter"), clause.beside(one, 1)
        if one.kind == "setting" and "op" not in one.slots:
            value, own = one["value"], [one]
        elif name and after and (after.kind == "number" or after.get("op") == "=="):
            value, own = after.get("n", after.get("value")), [one, after]
        else:
            continue
        if not groups or name in groups[-1]:
            groups.append({})
            starts.append(one.start)
        groups[-1][name] = value
        used += own
    if len(groups) != 2:
        return []
    for one in used:
        clause.use(one)
    return [(at, _having(group, clause)) for at, group in zip(starts, groups, strict=True)]


def _having(wanted: dict[str, Value], clause: Clause) -> str:
    of = clause.runs.parameters.of
    fits = [run for run in clause.runs.by_name if all(of(run, p) == v for p, v in wanted.items())]
    said = listing(
        f"{p} = {v if isinstance(v, str) else format(v, 'g')}" for p, v in wanted.items()
    )
    if not fits:
        raise Refusal(f"No {clause.runs.noun} has {said}.")
    if fits[1:]:
        raise Refusal(f"Several {clause.runs.noun}s have {said}: {listing(fits, most=6)}.")
    return fits[0]


def at_place(place: int, names: Sequence[str], clause: Clause) -> str:
    """Counted from 1; -1 is the last."""
    if not names or not (place == -1 or 1 <= place <= len(names)):
        raise Refusal(f"The list has {clause.runs.counted(names)}, counted from 1.")
    return names[place if place < 0 else place - 1]


def from_to(first: str, last: str, clause: Clause) -> list[str]:
    names = [*clause.runs.by_name]
    start, stop = sorted(map(names.index, (first, last)))
    return names[start : stop + 1]
