"""A thing that stands out, measured and put into words."""

import re
from dataclasses import replace

import numpy as np

from ocula.actions.scene.quantities import Units
from ocula.analysis.block import Block
from ocula.analysis.coloring import default_colormap
from ocula.analysis.measuring.components import Component, objects
from ocula.analysis.standouts import Standout
from ocula.explore import plates
from ocula.explore.look import Look
from ocula.explore.notebook import Found, Notebook
from ocula.sources.grid import Region
from ocula.state.finding import Finding
from ocula.state.layers import AXES, Isosurface, Layer, Pieces, Slice, Vector
from ocula.state.selection import Selection
from ocula.wording import number, roughly, rounded

MARK = "#e4572e"
_SHAPES = {
    "speck": "tiny", "ball": "round", "blob": "oval", "rod": "long", "plate": "flat",
    "shell": "hollow", "irregular": "irregular",
}  # fmt: skip
_IN_MATTER = {
    (-1, "plate"): "crack", (-1, "rod"): "channel", (1, "plate"): "sheet", (1, "rod"): "filament",
    (-1, "shell"): "shell", (1, "shell"): "shell",
}  # fmt: skip
_OF_MATTER = re.compile(
    r"(?<!probability.)densit|intensit|attenuat|absorp|^(value|data|image|volume|\d*)$", re.I
)
_OBVIOUS = 50


def body_of(standout: Standout, look: Look) -> Component:
    assert standout.outline
    window, mask = standout.outline.window, standout.outline.mask
    z, y, x = ((side.start, side.start + n) for side, n in zip(window, mask.shape, strict=True))
    (body,) = objects(mask.view(np.uint8), look.grid.cropped((x, y, z)))
    # Noise makes holes in a thin wall, so a shell is also known by its empty middle.
    points = np.argwhere(mask) * look.spacing
    distances = np.linalg.norm(points - points.mean(axis=0), axis=1)
    inner, outer = np.quantile(distances, [0.02, 0.9])
    is_shell = body.voxels > 30 and inner > 0.45 * outer and body.shape not in ("plate", "rod")
    if body.shape == "plate" and min(look.grid.shape) <= 3:  # So is anything in so thin a stack.
        return replace(body, shape="blob")
    return replace(body, shape="shell") if is_shell else body


def measured(standout: Standout, look: Look, notebook: Notebook, box: Region) -> Found:
    """`box` is what to show of it."""
    assert standout.outline
    body, block = body_of(standout, look), look.block
    units, contrast = Units.of(block, None), standout.inside - standout.surroundings
    kind = _kind(standout.sign, body, block)
    numbers = {
        "value": standout.inside,
        "surroundings": standout.surroundings,
        "contrast": contrast,
    }
    numbers |= {} if standout.prominence else {"score": standout.score}
    text = f"{_named(standout, body, kind)} at {place(body.center, look)}"
    if look.is_even:
        numbers |= {"length": body.extents[0] * units.to_length}
        numbers |= {units.size_name: body.volume * units.to_size}
        text += f", {_sized(body, units, standout.outline.is_open)}"
    inside, around = (
        f"{rounded(numbers[n], abs(contrast) / 3):.10g}" for n in ("value", "surroundings")
    )
    text += (
        f". Its {block.short_name} is about {f'{inside} {block.field.units}'.strip()}, against "
        f"{around} around it{_how_unusual(standout)}."
    )
    data = look.data.but(region=box) if block.grid else look.data
    finding = Finding(
        text=text, kind=kind, position=body.center, size=body.extents[0] if look.is_even else None,
        measurements=numbers, step=notebook.step, level=look.level, data=data,
        layers=(*sections(block, data, body.center), *_surface(standout, look, data)),
    )  # fmt: skip
    is_sought = notebook.objective.seeks_cracks and kind == "crack"
    picture = plates.of_thing(
        look, standout.outline, contrast, body, notebook.overviews[look.data.time]
    )
    return Found(
        finding,
        1000 * is_sought,
        look.resolution,
        picture,
        standout.sign,
        bool(standout.prominence),
    )


def place(position: Vector, look: Look) -> str:
    """To a tenth of a sample."""
    step = min(look.grid.spacing)
    shown = position[: 2 if look.block.flat_axis == 2 else 3]
    units = look.block.length_units
    return f"({', '.join(f'{rounded(at, step) + 0:.10g}' for at in shown)}) {units}".rstrip()


def sections(block: Block, data: Selection, through: Vector) -> tuple[Layer, ...]:
    """Slices through a point, along each axis."""
    look = {"data": data, "colormap": None if block.is_labels else default_colormap(block, "slice")}
    axes = range(3) if block.flat_axis is None else [block.flat_axis]
    places: list[dict[str, object]] = [
        {"normal": np.eye(3)[axis].tolist(), "origin": through} for axis in axes
    ]
    if grid := block.field.grid:
        least, most = np.transpose(data.region or grid.whole)
        indices = np.clip(grid.to_index(through).round(), least, most - 1)
        places = [{"index": int(indices[axis])} for axis in axes]
    return tuple(
        Slice.model_validate({"id": axis + 1, "axis": AXES[axis]} | look | own)
        for axis, own in zip(axes, places, strict=True)
    )


def _surface(standout: Standout, look: Look, data: Selection) -> list[Layer]:
    """Only where one value sets it apart from all that is near it."""
    assert standout.outline
    outline, value = standout.outline, (standout.surroundings + standout.inside) / 2
    beyond = standout.sign * (look.values[outline.window] - value) > 0
    if (beyond != outline.mask).sum() > 0.4 * outline.mask.sum():
        return []
    value = rounded(value, abs(value - standout.inside))
    reason = "it lies halfway between the finding and its surroundings"
    pieces = Pieces(specks=False, is_below=standout.sign < 0)
    return [Isosurface(id=4, data=data, value=value, color=MARK, reason=reason, pieces=pieces)]


def is_matter(block: Block) -> bool:
    """Whether low values are absent material, so that words such as "void" apply."""
    return block.is_scan or bool(_OF_MATTER.search(block.short_name))


def _kind(sign: int, body: Component, block: Block) -> str:
    if not is_matter(block):
        return "peak" if sign > 0 else "dip"
    return _IN_MATTER.get((sign, body.shape), "inclusion" if sign > 0 else "void")


def _named(standout: Standout, body: Component, kind: str) -> str:
    shape, values = _SHAPES[body.shape], "high" if standout.sign > 0 else "low"
    like = (
        "" if kind in ("peak", "dip") else f", like {'an' if kind[0] in 'aeiou' else 'a'} {kind},"
    )
    like = ", outside the specimen," if standout.is_outside else like
    return f"{'An' if shape[0] in 'aeiou' else 'A'} {shape} region of {values} values{like}"


def _sized(body: Component, units: Units, is_open: bool) -> str:
    long, *others = (roughly(side * units.to_length) for side in body.extents)
    is_round = body.shape == "speck" or body.extents[0] < 1.3 * body.extents[2 - units.is_flat]
    sides = [long] if is_round else [long, *others[: 2 - units.is_flat]]
    across = f"{' × '.join(sides)} {units.length}" + " across" * (len(sides) == 1)
    size = roughly(body.volume * units.to_size, units.size)
    return f"{across} and {size} in {units.size_name}" + " within the view" * is_open


def _how_unusual(standout: Standout) -> str:
    if standout.prominence:
        return ""
    count = f"over {_OBVIOUS}" if standout.score > _OBVIOUS else number(round(standout.score, 1))
    return f": {count} standard deviations beyond what is usual there"
