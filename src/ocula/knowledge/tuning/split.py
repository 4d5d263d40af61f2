"""Which pictures are held out, so that nothing much like them is trained on."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import compress

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage
from scipy.sparse.csgraph import connected_components

from ocula.errors import OculaError
from ocula.knowledge.tuning.pairs import Pair, open_picture
from ocula.wording import plural

_SHARE = 0.25
_FEWEST_VIEWS = 4
"""Two to learn from, and two between which to measure stability."""
_SIDE = 96
_TWINS = 0.93


@dataclass(frozen=True)
class Split:
    training: list[Pair]
    held_out: list[Pair]
    twins: list[Pair]
    """In a held-out view, but too like a training picture to prove anything."""


def split(pairs: Sequence[Pair]) -> Split:
    """A view is held out whole, in every colour and opacity. Where the table names no views,
    pictures that look alike are one view."""
    if len({pair.caption for pair in pairs}) < 2:
        raise OculaError("Tuning needs at least two different captions, to tell pictures apart.")
    alike = _likeness(pairs) > _TWINS
    firsts: dict[int, str] = {}
    views = [
        pair.view or firsts.setdefault(group, f"like {pair.picture.name}")
        for pair, group in zip(pairs, connected_components(alike)[1], strict=True)
    ]
    if (count := len(set(views))) < _FEWEST_VIEWS:
        raise OculaError(
            f"These pictures show only {plural(count, 'different view')}; holding some out takes "
            f"{_FEWEST_VIEWS}."
        )
    chosen = _chosen([pair.subject for pair in pairs], views)
    is_held = np.array([view in chosen for view in views])
    has_twin = alike[:, ~is_held].any(axis=1)
    parts = ~is_held, is_held & ~has_twin, is_held & has_twin
    found = Split(*(list(compress(pairs, part)) for part in parts))
    if not found.held_out:
        raise OculaError("Every picture that could be held out is much like another; add views.")
    return found


def _chosen(subjects: list[str], views: list[str]) -> set[str]:
    """A share of each subject's views; the subjects that have few are taken together."""
    own: dict[str, set[str]] = defaultdict(set)
    strata: dict[str, set[str]] = defaultdict(set)
    for subject, view in zip(subjects, views, strict=True):
        own[subject].add(view)
    for subject, some in own.items():
        strata[subject if len(some) >= _FEWEST_VIEWS else ""] |= some
    chosen: set[str] = set()
    for _, some in sorted(strata.items()):
        share = max(round(_SHARE * len(some)), 2) if len(some) >= _FEWEST_VIEWS else 0
        rest = sorted(some - chosen, key=lambda view: sha256(view.encode()).digest())
        chosen.update(rest[: max(share - len(some & chosen), 0)])
    if not 0 < len(chosen) < len(set(views)):
        return _chosen([""] * len(views), views)
    return chosen


def _likeness(pairs: Sequence[Pair]) -> NDArray[np.float32]:
    """Correlations of outlines. Seen from behind, a thing has its own outline mirrored."""
    outlines = np.array([_outline(open_picture(pair.picture)) for pair in pairs])
    plain, mirrored = (one.reshape(len(pairs), -1) for one in (outlines, outlines[..., ::-1]))
    return np.asarray(np.maximum(plain @ plain.T, plain @ mirrored.T))


def _outline(picture: Image.Image) -> NDArray[np.float32]:
    """Where the edges are, whatever their contrast: so in any colour, on any background."""
    small = np.asarray(picture.resize((_SIDE, _SIDE), Image.Resampling.BOX), np.float32)
    edges = ndimage.morphological_gradient(small, (3, 3, 1)).max(axis=-1)
    blurred = ndimage.gaussian_filter(np.minimum(edges, edges.max() / 4), 1)[::2, ::2]
    blurred -= blurred.mean()
    return np.asarray(blurred / (np.linalg.norm(blurred) or 1))
