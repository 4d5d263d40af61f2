"""The feature index: isovalues × views of a volume, as embeddings and captions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise

import numpy as np
import xxhash
from pydantic import BaseModel, ValidationError

from ocula.analysis.materials import Material, materials_of
from ocula.analysis.viewpoint import bearings_in_world
from ocula.analysis.voxels import Voxels, voxels_of
from ocula.analysis.workspace import Workspace
from ocula.errors import OculaError
from ocula.knowledge.features import recognition
from ocula.knowledge.features.index_file import Caption, Embeddings, IndexFile
from ocula.knowledge.features.portraits import UPS, View, is_blank, portraits, sheet_of
from ocula.models import vision
from ocula.models.endpoints import ModelError
from ocula.models.team import Blind, Team
from ocula.models.vision.ranker import Vectors, load_ranker
from ocula.settings import Settings
from ocula.state.layers import Vector
from ocula.state.scene import Scene
from ocula.state.selection import Selection
from ocula.wording import number, plural, rounded

LOCAL_AUTHOR = "SmolVLM"
_EACH_WAY_UP = tuple(View(up, 25) for up in range(UPS))
_FIRST_AZIMUTHS = (25, 145, 265)
_AZIMUTHS = (25, 85, 145, 205, 265, 325)
_INSTRUCTIONS = (
    "The picture has six views of one surface from a scan or a simulation; most are not upright. "
    'Reply with one JSON object: {"subject": what the surface is, in one to three words, '
    '"parts": [its main parts that you can plainly see, in one to three words each]}. If it is '
    'nothing that you recognise, the subject is "unknown".'
)
_MOST_PARTS = 10
_LONGEST_PHRASE = 80


class _Description(BaseModel):
    subject: str
    parts: list[str]


class Index:
    """Of one selection. What is not stored yet is made when it is asked for."""

    def __init__(self, scene: Scene, data: Selection, workspace: Workspace) -> None:
        self._scene, self._data, self.settings = scene, data, workspace.settings
        self._block = block = workspace.load(scene, data)
        self.file = IndexFile(workspace.settings.home)
        # Keys that were stored before there were blocks stay the same.
        chosen = data.model_dump(exclude={"source", *["blocks"] * (not data.blocks)}, mode="json")
        identity = block.source.fingerprint(), chosen, block.grid and block.grid.spacing
        kind = block.field.dtype + block.mark
        self.key = xxhash.xxh3_128_hexdigest(ascii((*identity, kind)).encode())

    @property
    def materials(self) -> tuple[Material, ...]:
        return materials_of(self._block)

    @cached_property
    def _voxels(self) -> Voxels:
        return voxels_of(self._block)

    def enrol(self) -> None:
        """Keep enough of the scene to open the data again."""
        scene, source = self._scene, self._data.source
        corrections = {name: own for name, own in scene.corrections.items() if name == source}
        reads = tuple(read for read in scene.reads if read.is_of(self._data))
        bare = Scene(data=self._data, corrections=corrections, budget=scene.budget, reads=reads)
        self.file.add_volume(self.key, bare.model_dump_json(exclude_defaults=True))

    def material_at(self, value: float) -> Material:
        return min(self.materials, key=lambda one: max(one.low - value, value - one.high))

    def survey(self) -> Iterator[int]:
        """The pictures that a first question needs; yields how many were made at each step."""
        for material in self.materials:
            yield self.embed(material.value, _EACH_WAY_UP)
        for material in self.materials:
            yield self.embed(material.value, self.around(_FIRST_AZIMUTHS))

    def around(self, azimuths: Sequence[int]) -> list[View]:
        up = _way_up(self.file.views(self.key))
        return [View(up, azimuth) for azimuth in azimuths]

    @property
    def bearings(self) -> tuple[Vector, Vector] | None:
        towards, up = self.around([0])[0].bearings
        return bearings_in_world(self._block, up, np.round(towards))

    @property
    def upright(self) -> dict[float, Vectors]:
        return _upright(self.file.views(self.key))

    def embed(self, value: float, views: Sequence[View]) -> int:
        """How many of them were new."""
        known = self.file.views(self.key).get(value, {})
        if new := [view for view in views if view not in known]:
            pictures = dict(zip(new, portraits(self._voxels, value, new), strict=True))
            seen = {view: picture for view, picture in pictures.items() if not is_blank(picture)}
            found: Embeddings = dict.fromkeys(new)
            if seen:
                vectors = load_ranker(self.settings).embed_pictures([*seen.values()])
                found.update(zip(seen, vectors, strict=True))
            self.enrol()
            self.file.add_views(self.key, value, found)
        return len(new)

    def captions(self, value: float) -> dict[str, Caption]:
        return self.file.captions(self.key).get(value, {})

    def describe(self, value: float, team: Team) -> Caption:
        """By the user's vision model, which is not told what is looked for. Raises `ModelError`."""
        if (eyes := team.endpoint("vision")) is None:
            raise Blind("No vision model is named.")
        if eyes.model not in self.captions(value):
            pictures, caption = (
                portraits(self._voxels, value, _EACH_WAY_UP),
                Caption(eyes.model, ""),
            )
            if not all(map(is_blank, pictures)):
                sheet = [sheet_of(pictures)]
                said = team.fill("vision", _Description, _INSTRUCTIONS, "What is this?", sheet)
                subject, *parts = (
                    " ".join(phrase.split())[:_LONGEST_PHRASE]
                    for phrase in (said.subject, *dict.fromkeys(said.parts[:_MOST_PARTS]))
                )
                caption = Caption(eyes.model, subject, tuple(parts))
            self.enrol()
            self.file.add_caption(self.key, value, caption)
        return self.captions(value)[eyes.model]

    def caption_locally(self, value: float) -> Caption:
        """Of the view that SigLIP makes most of."""
        stored = self.file.views(self.key)[value]
        views = {v: own for v in self.around(_AZIMUTHS) if (own := stored.get(v)) is not None}
        caption = Caption(LOCAL_AUTHOR, "")
        if views:
            best = max(views, key=lambda view: recognition.clarity(views[view]))
            (picture,) = portraits(self._voxels, value, [best])
            said = vision.caption(self.settings, picture)
            caption = Caption(LOCAL_AUTHOR, vision.whole_sentences(said))
        self.file.add_caption(self.key, value, caption)
        return caption

    def _between(self) -> list[float]:
        """Isovalues towards the ends of each material, and in the gaps between materials."""
        found = [(a.high + b.low) / 2 for a, b in pairwise(self.materials) if a.high < b.low]
        found += [(m.value + end) / 2 for m in self.materials for end in (m.low, m.high)]
        width = self.materials[-1].high - self.materials[0].low
        apart = (v for v in found if all(abs(v - m.value) > width / 40 for m in self.materials))
        return [rounded(value, width / 10) for value in apart]

    def densify(self, team: Team | None, should_stop: Callable[[], bool]) -> Iterator[str]:
        name = self._block.source.describe().name
        values = [material.value for material in self.materials]
        if vision.RANKER.is_at_hand(self.settings) and values:
            for made in self.survey():
                yield from [f"Indexed {plural(made, 'view')} of {name}."] * bool(made)
                if should_stop():
                    return
            doubts = {value: _doubt([views]) for value, views in self.upright.items()}
            values.sort(key=lambda value: -doubts.get(value, 0))
            between = sorted(self._between(), key=lambda v: values.index(self.material_at(v).value))
            for value in (*values, *between):
                if should_stop():
                    return
                if made := self.embed(value, self.around(_AZIMUTHS)):
                    yield f"Indexed {plural(made, 'view')} of {name} at {number(value)}."
        for value in values:
            if should_stop():
                return
            if (caption := self._new_caption(value, team)) and caption.subject:
                yield f'{caption.author} captioned {name} at {number(value)}: "{caption.text}"'

    def _new_caption(self, value: float, team: Team | None) -> Caption | None:
        known = self.captions(value)
        if team:
            with suppress(ModelError):
                caption = self.describe(value, team)
                return None if caption.author in known else caption
        is_local = all(w.is_at_hand(self.settings) for w in (vision.RANKER, vision.CAPTIONER))
        return self.caption_locally(value) if is_local and not known else None


def densify(
    settings: Settings, team: Team | None, should_stop: Callable[[], bool]
) -> Iterator[str]:
    """More views, isovalues and captions, with a sentence for each change. First comes the data
    in which most names were not found, and then that of which SigLIP makes least."""
    file = IndexFile(settings.home)

    def urgency(volume: tuple[str, str, int]) -> tuple[int, float]:
        return volume[2], _doubt(_upright(file.views(volume[0])).values())

    for key, stored, _ in sorted(file.volumes(), key=urgency, reverse=True):
        if should_stop():
            return
        try:
            scene = Scene.model_validate_json(stored)
            index = Index(scene, scene.chosen, Workspace(settings))
            is_as_it_was = index.key == key and bool(index.materials)
        except (OculaError, ValidationError):
            continue
        if is_as_it_was:
            yield from index.densify(team, should_stop)


def _way_up(stored: dict[float, Embeddings]) -> int:
    """That in which things are best recognised."""
    whole = [own for own in stored.values() if all(view in own for view in _EACH_WAY_UP)]

    def clarity(view: View) -> float:
        return sum(recognition.clarity(own) for one in whole if (own := one[view]) is not None)

    return max(_EACH_WAY_UP, key=clarity).up


def _upright(stored: dict[float, Embeddings]) -> dict[float, Vectors]:
    """By isovalue, where there is something to see."""
    up = _way_up(stored)
    kept = {
        value: [vector for view, vector in own.items() if view.up == up and vector is not None]
        for value, own in stored.items()
    }
    return {value: np.array(vectors) for value, vectors in kept.items() if vectors}


def _doubt(surfaces: Iterable[Vectors]) -> float:
    doubts = [1 - max(recognition.beliefs(views).values()) for views in surfaces]
    return float(np.mean(doubts or 1))
