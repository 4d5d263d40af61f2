"""Pictures of a volume from many views, with draft captions for an expert to correct."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import numpy as np

from ocula import render
from ocula.analysis.block import Block
from ocula.analysis.coloring import SURFACE_COLORS, default_colormap
from ocula.analysis.materials import makeup_of
from ocula.analysis.viewpoint import Compass, vector
from ocula.analysis.workspace import Workspace
from ocula.errors import OculaError
from ocula.knowledge.tuning import pairs
from ocula.knowledge.tuning.files import alone_in
from ocula.knowledge.tuning.pairs import Pair
from ocula.progress import progress
from ocula.sources.atomic import write_whole
from ocula.state.base import Page
from ocula.state.layers import Isosurface, Label, Labels, Layer, Volume
from ocula.state.scene import Annotations, Camera, Scene
from ocula.wording import number, plural, quantity

Describe = Callable[[Path], str]

SIDE = 512
MOST_NAMED, MOST_UNNAMED = 40, 4
_BACKGROUNDS = ("#ffffff", "#000000", "#404a58")
_OPACITIES = (1.0, 0.6, 0.35)
_ELEVATIONS = (15, -20, 40, 0, 60)
_GOLDEN_ANGLE = 137.508
"""However many views there are, they are spread round, and more views keep the earlier ones."""
_BARE = Annotations(colorbar=False, legend=False, timestamp=False, axes=False, outline=False)


@dataclass(frozen=True)
class Swept:
    table: Path
    pictures: int
    added: int
    notes: list[str]


@dataclass(frozen=True)
class Subject:
    title: str
    caption: str
    layer: Layer


def sweep(
    scene: Scene, workspace: Workspace, folder: Path, views: int, describe: Describe | None = None
) -> Swept:
    """Of the scene's chosen data. `describe` adds to the drafts of what has no name."""
    block = workspace.load(scene, scene.chosen)
    subjects, notes = subjects_of(block)
    # With the values in the name, other data never takes over a picture and its caption.
    stem = f"{_title(block)} {sha256(np.ascontiguousarray(block.values).data).hexdigest()[:6]}"
    drafts, count = [], 0
    with alone_in(folder), progress("Drawing", len(subjects)) as advance:
        known = pairs.listed(folder)
        for place, subject in enumerate(subjects):
            caption = ""
            for view, look, shot in shots(scene, workspace, subject.layer, views, place):
                path = folder / f"{_slug(f'{stem} {subject.title} {view} {look}')}.png"
                count += 1
                if not path.exists():
                    write_whole(path, render.draw(shot, workspace).png)
                if path.name not in known:
                    caption = caption or _draft(subject, path, describe)
                    drafts.append(Pair(path, caption, f"{stem}: {subject.title}", str(view)))
            advance(1)
        notes += pairs.add_drafts(folder, drafts) if drafts else []
    return Swept(folder / pairs.TABLE, count, len(drafts), notes)


def subjects_of(block: Block) -> tuple[list[Subject], list[str]]:
    """And notes for the user."""
    data, name = block.selection, _title(block)
    if block.flat_axis is not None:
        raise OculaError(f"{block.short_name} is 2-D; a sweep is of a volume.")
    notes = [f"The pictures are of {block.caveat}."] if block.caveat else []
    if block.is_labels and block.labels:
        what, (surfaces, left) = "the labelled regions", _labels(block, name)
        notes += [f"Not drawn alone: {plural(left, 'smaller or unnamed label')}."] * bool(left)
        volume = Volume(id=1, data=data)
    elif (makeup := makeup_of(block)).materials:
        what, volume = block.short_name, Volume(id=1, data=data)
        volume = volume.but(colormap=default_colormap(block, "volume"))
        surfaces = [
            Subject(
                f"isosurface {material.value:g}",
                f"An isosurface of {what} at {quantity(material.value, block.field.units)} "
                f"in {name}.",
                Isosurface(id=1, data=data, value=material.value),
            )
            for material in makeup.materials
        ]
    else:
        raise OculaError(f"There is nothing to sweep: {block.short_name} {makeup.why_none}.")
    return [*surfaces, Subject("volume", f"A volume rendering of {what} in {name}.", volume)], notes


def shots(
    scene: Scene, workspace: Workspace, layer: Layer, views: int, shift: int = 0
) -> Iterator[tuple[int, str, Scene]]:
    """Each view's number, a name for its look, and its scene. Colours and backgrounds change
    from view to view, so that they give no subject away."""
    page = Page(width=SIDE, height=SIDE, unit="px", dpi=96)
    scene = scene.but(layers=(layer,), annotations=_BARE, page=page)
    compass = Compass(scene, workspace)
    for view in range(views):
        seen = compass.corner(25 + view * _GOLDEN_ANGLE, _ELEVATIONS[view % len(_ELEVATIONS)])
        camera = Camera(direction=vector(seen.direction), up=vector(seen.up))
        looks = {"": layer.but(color=SURFACE_COLORS[(view + shift) % len(SURFACE_COLORS)])}
        if isinstance(layer, Volume):
            looks = {f"opacity {number(100 * one)}": layer.but(opacity=one) for one in _OPACITIES}
        for turn, (look, styled) in enumerate(looks.items(), start=view + shift):
            behind = _BACKGROUNDS[turn % len(_BACKGROUNDS)]
            yield view + 1, look, scene.but(layers=(styled,), camera=camera, background=behind)


def _labels(block: Block, name: str) -> tuple[list[Subject], int]:
    """The largest each alone and, where they have no names, all together; and how many are left."""
    data, names = block.selection, block.field.labels
    largest = sorted(block.labels, key=lambda value: -block.labels[value])
    named = [value for value in largest if value in names]
    values = sorted(named[:MOST_NAMED] or largest[:MOST_UNNAMED])
    subjects = [
        Subject(
            f"label {value} {names.get(value, '')}".strip(),
            f"An isosurface of {f'the {names[value]}' if named else 'one region'} in {name}.",
            Label(id=1, data=data, value=value, name=names.get(value)),
        )
        for value in values
    ]
    if not named and len(largest) > 1:
        caption = f"An isosurface of all the regions in {name}."
        subjects.append(Subject("all labels", caption, Labels(id=1, data=data)))
    return subjects, len(largest) - len(values)


def _draft(subject: Subject, picture: Path, describe: Describe | None) -> str:
    seen = describe(picture) if describe and not subject.layer.name else ""
    return " ".join(f"{subject.caption} {seen}".split())[: pairs.MOST_LETTERS]


def _title(block: Block) -> str:
    return block.source.describe().name.partition(".")[0]


def _slug(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+(?:\.\d+)?|(?<= )-(?=\d)", text.lower()))
