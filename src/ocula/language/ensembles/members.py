"""Which runs a clause is about: all, those last chosen, or some by name, number or rank."""

import re
from typing import Any, Literal

from ocula.engine.draft import Unclear
from ocula.errors import Refusal
from ocula.language.ensembles.clause import Clause
from ocula.language.ensembles.numbering import at_place, by_parameters, from_to, numbered
from ocula.language.grammar import Phrase

Who = tuple[str, ...] | Literal["all"] | None
"""As the actions' `runs`: None is those last chosen."""

_JOINTS = ("and", "comma", "or", "against", "minus")
_BY_PLACE = ("nth", "stretch", "stride")
_PAIRING = ("difference", "minus", "subtract")
_EVERY = re.compile(r"(?i)(?:all|each)\b")


def ensemble(clause: Clause) -> dict[str, Any]:
    """The actions' `over` and, as in "which runs, at the last step", their `time`."""
    given: dict[str, Any] = {"over": clause.over}
    times = () if clause.runs.series else clause.runs.samples[0].times
    steps = [one for one in clause.all("nth", "member") if one.get("over") == "steps"]
    for one in map(clause.use, steps[:1] if times[1:] else ()):
        if one.kind == "nth":
            given["time"] = one["place"] - (one["place"] > 0)
        elif one.get("time") is None:
            given["time"] = one["n"]
        elif one["time"] in times:
            given["time"] = times.index(one["time"])
            clause.notes.append(f"That time is step {given['time']} of the first run.")
        else:
            raise Refusal(f"No step has that time; they run from {times[0]:g} to {times[-1]:g}.")
    return given


def who(clause: Clause) -> Who:
    exclusion = next(iter(clause.all("exclude")), None)
    named = _named(clause)
    kept = [name for at, name in named if not (exclusion and at > exclusion.start)]
    whole = tuple(kept) or _unnamed(clause)
    clause.take("set", "them", *["in_time"] * bool(clause.runs.series))
    if clause.runs.series and clause.has("quantity", "histogram", "multiples", "table"):
        clause.take("open_one")
    if not (exclusion and named[len(kept) :]):
        return whole
    clause.use(exclusion)
    dropped = {name for _, name in named[len(kept) :]}
    names = whole if isinstance(whole, tuple) else pool(clause, is_earlier=whole is None)
    return tuple(name for name in names if name not in dropped)


def only(some: Who, clause: Clause) -> str | None:
    """The run that is meant, if it is a single one."""
    is_it = all(one.kind in ("show", "filler") for one in clause.phrases)
    is_meant = is_it or clause.has("them", "open")
    names = pool(clause, is_earlier=True) if some is None and is_meant else some
    return names[0] if isinstance(names, tuple) and len(names) == 1 else None


def is_lone(clause: Clause) -> bool:
    """Whether the last choice came to a single run."""
    return clause.earlier is not None and len(clause.earlier.chosen) == 1


def chosen(clause: Clause) -> tuple[str, ...]:
    if clause.earlier is None:
        raise Unclear(f"No {clause.runs.noun}s have been chosen yet.")
    if not clause.earlier.chosen:
        raise Refusal(f"No {clause.runs.noun} is chosen.")
    return clause.earlier.chosen


def pool(clause: Clause, is_earlier: bool) -> tuple[str, ...]:
    return clause.earlier.chosen if is_earlier and clause.earlier else tuple(clause.runs.by_name)


def _unnamed(clause: Clause) -> Who:
    if clause.take("others"):
        earlier = set(chosen(clause))
        return tuple(name for name in clause.runs.by_name if name not in earlier)
    sets = clause.all("set")
    them = [one for one in clause.all("them") if not _is_described(one, clause)]
    is_of_several = clause.has("multiples") or clause.slot("is_plural", "histogram")
    if is_lone(clause) and (_EVERY.match(them[0].text) if them else is_of_several):
        return "all"
    # In "sort the runs by their mean", "their" points to the runs just named.
    is_earlier = any(
        not sets or one.text.lower() != "their" or one.start < sets[0].start for one in them
    )
    size, names = clause.slot("size", "them", "set"), pool(clause, is_earlier)
    if size and size != len(names):
        raise Unclear(f"There are {clause.runs.counted(names)} here, not {size}.")
    # To drop "the runs with re 100" is to drop them from those that are chosen.
    is_dropping = sets and any(one.start < sets[0].start for one in clause.all("exclude"))
    is_all = (sets and not is_dropping) or clause.has("in_time") or clause.slot("over", "extreme")
    return None if clause.earlier and (is_earlier or not is_all) else "all"


def _is_described(them: Phrase, clause: Clause) -> bool:
    """In "the runs except those with re 100", "those" points back to nothing."""
    before = clause.beside(them, -1)
    follows_a_set = any(one.start < them.start for one in clause.all("set"))
    return bool(follows_a_set and before and before.kind == "exclude" and clause.beside(them, 1))


def _named(clause: Clause) -> list[tuple[int, str]]:
    """Each with the place of its phrase."""
    named = by_parameters(clause) if clause.has(*_PAIRING) else []
    last: Phrase | None = None
    for one in clause.all("member", "number", "test", "extreme", "open_one", *_BY_PLACE):
        if not (names := _names(one, last, clause)):
            continue
        gap = clause.text[last.end : one.start].strip().lower() if last else ""
        is_pair = clause.has(*_PAIRING, "compare", "change")
        is_dash = gap == "-" and one.kind == "number"
        if is_dash or (gap in ("to", "through") and not is_pair):
            names = from_to(named.pop()[1], names[0], clause)
        for joint in clause.all("or", "against", *["minus"] * is_dash):
            if last and last.end <= joint.start < one.start:
                clause.use(joint)
        named += [(one.start, name) for name in names]
        last = clause.use(one)
    return named


def _names(one: Phrase, last: Phrase | None, clause: Clause) -> list[str]:
    if one.kind == "member":
        return [one.get("name") or numbered(one, one.get("time", one.get("n")), clause)]
    if one.kind == "open_one":
        return _the_open_one(clause) if clause.has(*_PAIRING, "compare") else []
    if one.kind == "extreme":
        return _by_score(one, clause)
    if one.kind in _BY_PLACE:
        return _by_place(one, clause)
    before = clause.beside(one, -1, _JOINTS)
    heads = [head for head in clause.phrases if head.kind == "member" and head.start < one.start]
    if one.kind == "number" and last and before is last and heads and not heads[-1].get("name"):
        # The 5 of "runs 3 and 5".
        return [numbered(heads[-1], one["n"], clause)]
    if before and before.kind == "set" and one.get("op") == "between" and not one.get("unit"):
        first, second = (numbered(before, one[end], clause) for end in ("value", "upper"))
        is_pair = clause.has("difference", "change")
        return [first, second] if is_pair else from_to(first, second, clause)
    return []


def _the_open_one(clause: Clause) -> list[str]:
    data, runs = clause.scene.chosen, clause.runs
    if runs.series == data.source:
        return [runs.members[data.time].name]
    return [run.name for run in runs.members if run.source == data.source][:1]


def _by_place(one: Phrase, clause: Clause) -> list[str]:
    """The second step is of the series; the second one, or run of a ranking, is of the list."""
    over = clause.slot("over", "open_one", *_BY_PLACE)
    is_listed = not over or (over != "steps" and bool(clause.earlier and clause.earlier.is_ranked))
    is_listed &= not (is_lone(clause) and clause.has(*_PAIRING, "compare", "change", "multiples"))
    names = pool(clause, is_earlier=clause.has("them") or is_listed)
    if one.kind == "nth":
        return [at_place(one["place"], names, clause)]
    if one.kind == "stride":
        return [*names[:: max(one["by"], 1)]]
    at_place(one["count"], names, clause)
    return [*(names[-one["count"] :] if one.get("is_last") else names[: one["count"]])]


def _by_score(one: Phrase, clause: Clause) -> list[str]:
    """ "The top one" of the last result, where no quantity is named to rank them afresh."""
    earlier, after = clause.earlier, clause.beside(one, 1, ("set", "them"))
    is_pointed = one.text.lower().endswith("one") and not clause.has("which")
    is_ranked_afresh = (
        one.get("implied")
        or one.get("over")
        or "near" in one.slots
        or clause.has("rank")
        or (after and after.kind == "quantity")
        or (clause.all("quantity") and not (is_pointed or clause.has("plot")))
        or (clause.has("field") and not clause.has("histogram", "multiples", "difference"))
    )
    if is_ranked_afresh:
        return []
    if not (earlier and (earlier.scores or earlier.is_ranked)):
        example = f"the {clause.runs.noun} with the highest mean"
        raise Unclear(f'Say what "{one.text}" is by, as in "{example}".')
    is_of_the_list = any(word in one.text.lower() for word in ("top", "bottom"))
    if earlier.is_ranked and (is_of_the_list or not earlier.scores):
        ranked = [*earlier.chosen][:: -1 if one["ascending"] else 1]
    else:
        scores = dict(zip(earlier.chosen, earlier.scores, strict=True))
        ranked = sorted(scores, key=lambda name: scores[name], reverse=not one["ascending"])
    count = one.get("place", one.get("count", 1))
    last = at_place(count, ranked, clause)
    return [last] if one.get("place") else ranked[:count]
