"""Which of the folder's datasets a request may name."""

import re
from collections import defaultdict
from itertools import groupby
from pathlib import Path

from ocula.language.grammar import Phrase
from ocula.language.scene.phrases import scene_grammar
from ocula.language.scene.phrases.data import SUBJECTS
from ocula.language.tokens import tokenize
from ocula.sources import address_of
from ocula.sources.collection import Collection
from ocula.sources.names import stem_of
from ocula.state.scene import Scene

_LOOSE = ("unknown", "material", "whole", "subject")
_SEGMENTATION = re.compile(r"label|mask|seg")
_SCAN = re.compile(r"\.nii(\.gz)?$")


def may_name_one(phrase: Phrase) -> bool:
    is_loose = phrase.kind in _LOOSE[:-1] or bool(phrase.typos)
    return is_loose or _looks_for_one(phrase) or phrase.get("kind") == "labels"


def _looks_for_one(phrase: Phrase) -> bool:
    return phrase.kind == "describe" or phrase.get("does") in ("open", "switch")


def dataset_names(
    request: str, phrases: list[Phrase], scene: Scene, collection: Collection
) -> dict[str, tuple[str, ...]]:
    """By each name that fits, the paths that it fits. `phrases` were read without these names."""
    is_looking = scene.data is None or any(map(_looks_for_one, phrases))
    found = defaultdict(list)
    words = re.findall(r"[^\W_]+", request)
    spaced = {
        "".join(words[at : at + n]).lower(): " ".join(words[at : at + n])
        for n in (2, 3)
        for at in range(len(words) - n + 1)
    }
    for entry in (entry for entry in collection.datasets if entry.kind == "data"):
        stem = stem_of(entry.path)
        # "Frog tissue" for frogtissue.mhd.
        for name in {entry.name, entry.path.name, stem, spaced.get(stem.lower(), stem)}:
            is_of_open = any(_starts_words(name, stem_of(Path(one))) for one in scene.sources)
            is_other = is_of_open and str(entry.path) not in scene.sources and "." not in name
            if name.lower() not in scene_grammar().words and (is_looking or not is_other):
                found[name].append(str(entry.path))
    for run in _loose_runs(phrases):
        said = request[run[0].start : run[-1].end]
        if said not in found and (fits := _fitting(said, run, collection, scene, is_looking)):
            found[said] = fits
    names = {name: _nearest(paths, scene) for name, paths in found.items()}
    return names | _segmentation(scene, collection) | _paths(request, collection)


def _paths(request: str, collection: Collection) -> dict[str, tuple[str, ...]]:
    """Files in other folders."""
    typed = (token.text for token in tokenize(request) if token.kind == "word")
    return {
        text: (address_of(str(collection.folder / Path(text).expanduser())),)
        for text in typed
        if "/" in text
    }


def _loose_runs(phrases: list[Phrase]) -> list[list[Phrase]]:
    groups = groupby(phrases, lambda phrase: phrase.kind in _LOOSE)
    runs = [list(group) for is_loose, group in groups if is_loose]
    return runs + [[phrase] for run in runs for phrase in run if phrase.text.endswith(("'s", "’s"))]


def _fitting(
    said: str, run: list[Phrase], collection: Collection, scene: Scene, is_looking: bool
) -> list[str]:
    """What a README says of a file finds it only for someone who is looking for a file."""
    name = re.sub(r"['’]s$", "", said)
    if name.startswith(("/", "~/", "../")):
        return []
    fits = [entry for entry in collection.find(name) if entry.kind == "data"]
    if "." in name:
        fits = [entry for entry in fits if stem_of(entry.path)[:3].lower() == name[:3].lower()]
    if not is_looking:
        if own := [one for one in scene.sources if _starts_words(name, stem_of(Path(one)))]:
            return own if fits and "." not in name else []
        is_ordinary = all(
            p.kind == "subject" or p.text.lower() in scene_grammar().words for p in run
        )
        fits = [e for e in fits if _starts_words(name, stem_of(e.path))]
        fits = [] if is_ordinary and run[0].kind in ("subject", "unknown") else fits
    if scene.data and run[0].kind == "subject" and len(fits) > 1:
        return []
    return [str(entry.path) for entry in fits]


def _starts_words(said: str, name: str) -> bool:
    own = re.split(r"[\W_]+", name.lower())
    asked = [word for word in re.split(r"[\W_]+", said.lower()) if word not in SUBJECTS]
    return bool(asked) and all(any(word.startswith(one) for word in own) for one in asked)


def _nearest(paths: list[str], scene: Scene) -> tuple[str, ...]:
    """Of several, the one that is open, or else those that are named most like it."""
    if scene.data is None or len(paths) == 1:
        return tuple(paths)
    family = re.split(r"[\W_]+", Path(scene.data.source).name)[0]
    akin = [path for path in paths if Path(path).name.startswith(family)]
    return tuple([path for path in paths if path in scene.sources] or akin or paths)


def _segmentation(scene: Scene, collection: Collection) -> dict[str, tuple[str, ...]]:
    """Beside cells.tif, "the labels" are cells_labels.tif."""
    if scene.data is None or len(scene.sources) > 1:
        return {}
    every = (str(entry.path) for entry in collection.datasets if entry.kind == "data")
    paths = tuple(path for path in every if is_segmentation(path, scene))
    names = ("labels", "label image", "segmentation", "masks", "segmentation masks")
    return dict.fromkeys(names, paths) if paths else {}


def is_segmentation(source: str, scene: Scene) -> bool:
    """Whether a file is named as the labels of the data that is open."""
    name, stem = Path(source).name, stem_of(Path(scene.chosen.source))
    are_scans = all(map(_SCAN.search, (name, scene.chosen.source)))
    if are_scans and not _SEGMENTATION.search(stem.lower()):
        # A patient's folder holds one subject, whose files are named for what they are.
        return bool(_SEGMENTATION.search(name.lower()))
    return name.startswith(stem) and bool(_SEGMENTATION.search(name.removeprefix(stem).lower()))
