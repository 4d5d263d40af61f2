"""Next requests that work on this data, and the nearest to words that were not understood."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ocula.actions.base import REGISTRY
from ocula.actions.generated import AddModule, Answer, SetParameters
from ocula.actions.scene.catalog import CatalogAction
from ocula.analysis.block import Block
from ocula.analysis.channels import is_micrograph
from ocula.analysis.climate.planes import across
from ocula.analysis.levels import default_isovalue
from ocula.engine.draft import Draft
from ocula.errors import OculaError
from ocula.state.layers import Slice
from ocula.state.scene import Scene

_NOT_AT_HAND = (CatalogAction, AddModule, Answer, SetParameters)


def suggest(draft: Draft) -> list[str]:
    scene, workspace = draft.state, draft.workspace
    with suppress(OculaError):
        if scene.data is None:
            names = [entry.name for entry in workspace.collection.datasets if entry.kind == "data"]
            return [f"{verb} {name}" for name in names[:1] for verb in ("open", "tell me about")]
        return list(islice(_ideas(scene, draft, workspace.load(scene, scene.data)), 3))
    return []


def _ideas(scene: Scene, draft: Draft, block: Block) -> Iterator[str]:
    description = draft.workspace.describe(scene, block.selection.source)
    kinds = {layer.kind for layer in scene.shown}
    if not kinds:
        # The values may not have been read, and a question about a header should stay quick.
        yield from ("show it", "histogram")
        return
    is_solid, changes = block.flat_axis is None, len(description.times) > 1 and not block.period
    if block.read and block.read.is_coarse:
        yield "full resolution here"
    if across(scene, draft.workspace) == 2:
        yield from ["add contour lines"] * (
            "isosurface" not in kinds and not block.summary.constant
        )
        yield from ["time series", "animate over time"] * changes
        yield from ["filled contours"] * (not scene.map.filled)
        yield "histogram"
        return
    if kinds == {"slice"} and is_solid and block.is_scan and not block.is_labels:
        yield from _of_slices(scene, draft, block)
    if block.is_labels and is_solid:
        value = next(iter(block.labels), None)
        name = block.field.labels.get(value or 0)
        yield f"show only {f'the {name}' if name else f'label {value}'}"
        yield f"what is the volume of {f'the {name}' if name else f'label {value}'}?"
    elif "isosurface" not in kinds and not (block.summary.empty or block.summary.constant):
        yield f"{'isosurface' if is_solid else 'add a contour'} at {default_isovalue(block):g}"
    elif "isosurface" in kinds and is_solid and not scene.clips:
        yield "clip away the front half"
    if changes:
        yield "animate over time"
    if "streamlines" not in kinds and any(
        f.components == 3 and f.role != "rgb" for f in description.fields
    ):
        yield "add streamlines"
    if "slice" not in kinds and is_solid:
        yield "add three orthogonal slices"
    yield from ("view from the top", "make a turntable") if is_solid else ("line profile along x",)
    yield "histogram"


def _of_slices(scene: Scene, draft: Draft, block: Block) -> Iterator[str]:
    """What a radiologist or a microscopist does next."""
    slices = [layer for layer in scene.shown if isinstance(layer, Slice)]
    if any(layer.outline for layer in slices):
        yield "size and mean intensity for each label"
    if block.field.role == "channel" and not scene.is_tiled:
        fields = draft.workspace.describe(scene, block.selection.source).fields
        verb = "split" if len({layer.data.field for layer in slices}) > 1 else "merge"
        yield from [f"{verb} the channels"] * (len(fields) > 1)
    if block.field.units == "HU":
        yield "soft tissue window" if slices[0].color_range else "bone window"
    elif is_micrograph(block):
        yield "auto contrast"
    if not slices[0].slab:
        yield "10 mm MIP" if block.length_units == "mm" else "MIP of 5 slices"
    yield from ["add a scale bar"] * bool(block.length_units and not scene.annotations.scalebar)


def nearest(words: str) -> list[str]:
    from rapidfuzz import fuzz, process, utils

    examples = [
        example
        for action in REGISTRY.values()
        if issubclass(Scene, action.applies_to) and not issubclass(action, _NOT_AT_HAND)
        for example in action.examples
    ]
    found = process.extract(
        words,
        examples,
        scorer=fuzz.token_set_ratio,
        processor=utils.default_process,
        limit=2,
        score_cutoff=50,
    )
    return [example for example, _, _ in found]
