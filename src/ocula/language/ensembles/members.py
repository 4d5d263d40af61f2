"""Which runs a clause is about: all, those last chosen, or some by name, number or rank."""

from typing import Literal

from ocula.analysis.ensembles.parameters import RUN_NUMBER, in_name
from ocula.analysis.ensembles.runs import Run
from ocula.engine.draft import Unclear
from ocula.errors import Refusal
from ocula.language.ensembles.clause import Clause
from ocula.language.grammar import Phrase
from ocula.wording import listing, number

Who = tuple[str, ...] | Literal["all"] | None
"""As the actions' `runs`: None is those last chosen."""

_JOINTS = ("and", "comma", "or", "against", "minus")


def who(clause: Clause) -> Who:
    if named := _named(clause):
        clause.take("set", "them")
        return tuple(named)
    if clause.take("others"):
        clause.take("set", "them")
        earlier = chosen(clause)
        return tuple(run.name for run in clause.runs.members if run.name not in earlier)
    them, sets = clause.all("them"), clause.all("set")
    # In "sort the runs by their mean", "their" points to the runs just named.
    is_earlier = any(not sets or one.text.lower() != "their" for one in them)
    is_earlier |= bool(them and sets and them[0].start < sets[0].start)
    size, pool = clause.slot("size", "them", "set"), _pool(clause, is_earlier)
    if size and size != len(pool):
        raise Unclear(f"There are {clause.runs.counted(pool)} here, not {size}.")
    clause.take("set", "them")
    is_all = sets or clause.slot("over", "extreme")
    return None if (is_earlier or not is_all) and clause.earlier else "all"


def time_of_each(clause: Clause) -> int | None:
    """In "which runs, at the last step, …": a step of runs that each have several."""
    for one in clause.all("nth", "member") if not clause.runs.series else ():
        if one.get("over") == "steps" and clause.runs.samples[0].times[1:]:
            clause.use(one)
            if one.get("time") is None:
                return int(one.get("n", one.get("place", 0) - (one.get("place", 0) > 0)))
            if one["time"] not in (times := clause.runs.samples[0].times):
                raise Refusal(
                    f"No step has that time; they run from {times[0]:g} to {times[-1]:g}."
                )
            if len({sample.times for sample in clause.runs.samples}) == 1:
                return times.index(one["time"])
            raise Unclear("The runs have different times; name a step instead.")
    return None


def chosen(clause: Clause) -> tuple[str, ...]:
    if clause.earlier is None:
        raise Unclear(f"No {clause.runs.noun}s have been chosen yet.")
    return clause.earlier.chosen


def _pool(clause: Clause, is_earlier: bool) -> tuple[str, ...]:
    if is_earlier and clause.earlier:
        return clause.earlier.chosen
    return tuple(run.name for run in clause.runs.members)


def _named(clause: Clause) -> list[str]:
    names: list[str] = []
    last: Phrase | None = None
    is_of_steps = any(one.get("over") == "steps" for one in clause.all("nth", "stretch", "stride"))
    has_noun = any(one.get("over") for one in clause.all("nth", "stretch", "stride"))
    is_listed = bool(clause.earlier and clause.earlier.is_ranked and not is_of_steps)
    pool = _pool(clause, clause.has("them") or not has_noun or is_listed)
    for one in clause.all("member", "number", "test", "nth", "stretch", "stride", "extreme"):
        before = clause.beside(one, -1, _JOINTS)
        if one.kind in ("number", "test"):
            fresh = _going_on(one, before, last, clause)
        elif one.kind == "member":
            fresh = [one.get("name") or numbered(one, one.get("time", one.get("n")), clause).name]
        elif one.kind == "nth":
            fresh = [_at(one["place"], pool, clause)]
        elif one.kind == "stretch":
            _at(one["count"], pool, clause)
            fresh = [*(pool[-one["count"] :] if one.get("is_last") else pool[: one["count"]])]
        elif one.kind == "stride":
            fresh = [*pool[:: max(one["by"], 1)]]
        else:
            fresh = _by_score(one, clause)
        if not fresh:
            continue
        gap = clause.text[last.end : one.start].strip().lower() if last else ""
        is_pair = clause.has("difference", "minus", "subtract", "compare")
        if (gap in ("to", "through", "-") and not is_pair) or (gap == "-" and one.kind == "number"):
            fresh = _from_to(names.pop(), fresh[0], clause)
        for joint in clause.all("or", "against", "minus") if last else ():
            is_range = joint.text == "-" and one.kind == "number"
            if last and last.end <= joint.start < one.start and (joint.kind != "minus" or is_range):
                clause.use(joint)
        names += fresh
        last = clause.use(one)
    return names


def _going_on(one: Phrase, before: Phrase | None, last: Phrase | None, clause: Clause) -> list[str]:
    """The 5 of "runs 3 and 5", and the numbers of "steps between 2 and 6"."""
    heads = [head for head in clause.phrases if head.kind == "member" and head.start < one.start]
    if one.kind == "number":
        is_next = last and before is last and heads and not heads[-1].get("name")
        return [numbered(heads[-1], one["n"], clause).name] if is_next else []
    if before and before.kind == "set" and one["op"] == "between" and not one.get("unit"):
        first, second = (numbered(before, one[end], clause).name for end in ("value", "upper"))
        return _from_to(first, second, clause)
    return []


def _from_to(first: str, last: str, clause: Clause) -> list[str]:
    names = [run.name for run in clause.runs.members]
    start, stop = sorted(map(names.index, (first, last)))
    return names[start : stop + 1]


def numbered(phrase: Phrase, n: float, clause: Clause) -> Run:
    """A step counts from 0. A run is known by the number in its name, or else by its place."""
    runs, members = clause.runs, clause.runs.members
    is_time = phrase.get("time") is not None or phrase.text.lower().startswith(("hour", "day"))
    if is_time and not runs.series:
        raise Unclear("These are runs, and not the steps of one time series.")
    if is_time:
        fits = [run for run in members if runs.parameters.of(run.name, "time") == n]
        if not fits:
            there = listing(map(runs.when, members), most=8)
            raise Refusal(f"No step has the time {number(n)}; there are {there}.")
        return fits[0]
    if runs.series and phrase.get("over") == "steps":
        if n not in range(len(members)):
            raise Refusal(f"There is no step {number(n)}; they run from 0 to {len(members) - 1}.")
        return members[int(n)]
    numbers = {run: _number_of(run) for run in members}
    if None not in numbers.values() and not runs.series:
        fits = [run for run in members if numbers[run] == n]
        if len(fits) > 1:
            raise Unclear(f"Several runs have the number {n:g}: {listing(r.name for r in fits)}.")
        if fits or RUN_NUMBER in in_name(members[0].name):
            there = listing((f"{one:g}" for one in numbers.values() if one is not None), most=12)
            if not fits:
                raise Refusal(f"There is no run {number(n)}; there are {there}.")
            return fits[0]
    if fits := [run for run in members if numbers[run] == n]:
        return fits[0]
    name = _at(int(n), [run.name for run in members], clause)
    clause.notes.append(f"Counting from 1, {phrase.text.split()[0].rstrip('s')} {n:g} is {name}.")
    return runs.by_name[name]


def _number_of(run: Run) -> float | None:
    found = in_name(run.name) if run.has_own_file else {}
    own = found.get(RUN_NUMBER, next(iter(found.values())) if len(found) == 1 else None)
    return own if isinstance(own, float) else None


def _at(place: int, pool: list[str] | tuple[str, ...], clause: Clause) -> str:
    if not pool or not (place == -1 or 1 <= place <= len(pool)):
        raise Refusal(f"The list has {clause.runs.counted(pool)}, counted from 1.")
    return pool[place if place < 0 else place - 1]


def _by_score(one: Phrase, clause: Clause) -> list[str]:
    """ "The top one" of the last result, where no quantity is named to rank them afresh."""
    earlier, after = clause.earlier, clause.beside(one, 1, ("set", "them", "of"))
    has_own = one.get("implied") or one.get("over") or (after and after.kind == "quantity")
    has_own = has_own or clause.has("rank") or (clause.all("quantity") and not clause.has("plot"))
    if has_own or (clause.has("field") and not clause.has("histogram", "multiples", "difference")):
        return []
    if not (earlier and (earlier.scores or earlier.is_ranked)):
        raise Unclear(
            f'Say what "{one.text}" is by, as in "the {clause.runs.noun} with the highest mean".'
        )
    words = one.text.lower()
    if earlier.is_ranked and ("top" in words or "bottom" in words or not earlier.scores):
        ranked = [*earlier.chosen][:: -1 if one["ascending"] else 1]
    else:
        scores = dict(zip(earlier.chosen, earlier.scores, strict=True))
        ranked = sorted(scores, key=lambda name: scores[name], reverse=not one["ascending"])
    count = one.get("count", 1)
    _at(count, ranked, clause)
    return [_at(one["place"], ranked, clause)] if one.get("place") else ranked[:count]
