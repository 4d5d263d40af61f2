"""One finding for each thing, however often it was seen: it stays, or it moves."""

import math
from dataclasses import replace

from ocula.explore import plates, things
from ocula.explore.notebook import Found, Notebook
from ocula.state.layers import Vector
from ocula.wording import listing

_ALIKE = 2.0
"""The most by which a thing's size may differ from one look to the next, as a factor."""


def linked(notebook: Notebook) -> list[Found]:
    chains: list[list[Found]] = []
    others = [one for one in notebook.found if not one.sign]
    for time in sorted(notebook.overviews):
        seen = (one for one in notebook.found if one.sign and one.finding.data.time == time)
        fresh = [one for one in seen if not _is_shadow(one, notebook)]
        # Among much structure, only the most prominent thing can be told from its neighbours.
        prominent = [one for one in fresh if one.is_only_prominent]
        lesser = sorted(prominent, key=lambda one: -one.notability)[1:]
        others += lesser * (time == notebook.overview.data.time)
        fresh = [one for one in fresh if one not in lesser]
        pairs = [(chain, one) for chain in chains for one in fresh if _is_like(chain[-1], one)]
        for chain, one in sorted(pairs, key=lambda pair: _apart(pair[0][-1], pair[1])):
            if one in fresh and chain[-1].finding.data.time != time:
                chain.append(one)
                fresh.remove(one)
        chains += [[one] for one in fresh]
    return [_dated(one, notebook) for one in others + [_as_one(one, notebook) for one in chains]]


def _place(found: Found) -> Vector:
    assert found.finding.position
    return found.finding.position


def _apart(early: Found, late: Found) -> float:
    return math.dist(_place(early), _place(late))


def _is_shadow(found: Found, notebook: Notebook) -> bool:
    """The inside of a shell is darker than its wall, and no void for that."""
    contrast = found.finding.measurements["contrast"]
    around = notebook.things_at(_place(found), found.finding.data.time)
    return any(other.finding.measurements["contrast"] / contrast < -2 for other in around)


def _is_like(early: Found, late: Found) -> bool:
    sizes = sorted(one.finding.size or 1 for one in (early, late))
    return early.sign == late.sign and sizes[1] <= _ALIKE * sizes[0]


def _as_one(chain: list[Found], notebook: Notebook) -> Found:
    """It is described where it was measured most finely, and first."""
    best = min(chain, key=lambda one: one.finding.level)
    finding, places = best.finding, [*map(_place, chain)]
    looks = [notebook.overviews[one.finding.data.time] for one in chain]
    found = replace(best, notability=sum(one.notability for one in chain))
    if not chain[1:]:
        is_alone = len(notebook.overviews) > 1 and not best.is_only_prominent
        alone = " Nothing like it was found at the other times." * is_alone
        return replace(found, finding=finding.but(text=finding.text + alone))
    if max(_apart(chain[0], one) for one in chain) <= (finding.size or 0) / 2:
        text = f"{finding.text} It is in the same place at {listing(one.when for one in looks)}."
        return replace(found, finding=finding.but(text=text), stays=True)
    pairs = [*zip(looks, places, strict=True)]
    stops = listing(f"{things.place(place, look)} at {look.when}" for look, place in pairs)
    text = finding.text.replace(" region of", ", moving region of", 1)
    moving = finding.but(
        text=f"{text} If what is alike at each time is one thing, its path is {stops}.",
        kind=f"moving {finding.kind}",
        measurements=finding.measurements | {"distance": _apart(chain[0], chain[-1])},
        path=[(look.data.time, place) for look, place in pairs],
    )
    path = plates.of_times(looks, [look.when for look in looks], places)
    return replace(found, finding=moving, picture=plates.stacked(best.picture, path))


def _dated(found: Found, notebook: Notebook) -> Found:
    finding = found.finding
    look = notebook.overviews[finding.data.time]
    if not look.block.source.describe().times[1:]:
        return found
    text = f"At {look.when}, {finding.text[0].lower()}{finding.text[1:]}"
    return replace(found, finding=finding.but(text=text))
