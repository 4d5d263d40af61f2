"""Whether an adapter has earned its place, and putting it there."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from ocula.knowledge.tuning.measures import Change, Comparison
from ocula.sources.atomic import writing
from ocula.wording import plural

SIGNIFICANT = 0.05


def objections(held_out: Comparison, elsewhere: Change, judged: Change | None) -> list[str]:
    """Why it is not to be adopted. A gain has to be significant, and a loss does not, except
    in stability: a model that tells things apart can be less stable than one that cannot."""
    found = []
    pictures = plural(held_out.pictures, "held-out picture")
    if not _is_gain(held_out.agreement):
        found.append(f"It is not clearly more right on the {pictures} {_told(held_out.agreement)}.")
    elif not _is_gain(held_out.constant):
        found.append(
            "It is not clearly more right than one caption given to every picture "
            f"{_told(held_out.constant)}."
        )
    if (steady := held_out.stability) and _is_gain(Change(steady.after, steady.before, steady.p)):
        found.append(f"Its captions are less stable across views {_told(steady)}.")
    if judged and judged.after < judged.before:
        found.append(f"The judge rates its captions lower {_told(judged)}.")
    if elsewhere.after < elsewhere.before:
        found.append(f"It is worse on pictures from other domains {_told(elsewhere)}.")
    return found


def adopt(adapter: Path, place: Path) -> None:
    with writing(place.parent), TemporaryDirectory(dir=place.parent, prefix=".") as scratch:
        copy = shutil.copytree(adapter, Path(scratch, "new"))
        drop(place)
        copy.replace(place)


def drop(place: Path) -> bool:
    """Whether there was an adapter to drop."""
    if not place.exists():
        return False
    with writing(place.parent), TemporaryDirectory(dir=place.parent, prefix=".") as scratch:
        place.replace(Path(scratch, "old"))
    return True


def _is_gain(change: Change) -> bool:
    return change.after > change.before and change.p is not None and change.p < SIGNIFICANT


def _told(change: Change) -> str:
    chance = "" if change.p is None else f", p = {change.p:.2g}"
    return f"({change.after:.2f} against {change.before:.2f}{chance})"
