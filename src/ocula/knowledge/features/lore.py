"""Names from domain knowledge, which `lore.toml` holds: a CT's tissues, a volume fraction's
interface, and a field's cores."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ocula.analysis.anatomy import Scan, amid, scan_of
from ocula.analysis.block import Block
from ocula.analysis.levels import is_fraction
from ocula.analysis.materials import Material, materials_of
from ocula.analysis.viewpoint import bearings_in_world
from ocula.analysis.voxels import voxels_of
from ocula.errors import Refusal
from ocula.knowledge.features.corrections import key_of
from ocula.state.feature import Feature
from ocula.state.layers import Pieces
from ocula.wording import number, rounded, span

_scans: WeakKeyDictionary[Block, Scan | None] = WeakKeyDictionary()


class Absent(Refusal):
    """The data has been measured, and lacks the thing. The message is a clause."""

    def __init__(self, why: str, is_sure: bool = True) -> None:
        super().__init__(why)
        self.is_sure = is_sure


@cache
def _lore() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "lore.toml").read_text("utf-8"))


def _of_tissues() -> Iterator[tuple[str, str, str, bool]]:
    """Each name, with its tissue, what the scan must hold, and whether it is only a part."""
    for tissue, facts in _lore()["tissues"].items():
        for kind in ("names", "parts"):
            for needs, names in facts[kind].items():
                yield from ((name, tissue, needs, kind == "parts") for name in names)


def known_names() -> list[str]:
    storms, tissues = _lore()["storms"], (name for name, *_ in _of_tissues())
    return [*tissues, *storms["eye"], *storms["eyewall"], *_lore()["interfaces"]["names"]]


def core_words() -> list[str]:
    """Those that say which way a core lies."""
    return "|".join(_lore()["cores"][side] for side in ("low", "high")).split("|")


def field_for(name: str, fields: list[str]) -> str | None:
    """The first of these fields that the name implies."""
    return next((one for kind in _quantities(name) for one in fields if _is_of(kind, one)), None)


def _quantities(name: str) -> list[str]:
    kinds = ["temperature"] * bool(re.search(r"\b(hot|cold|warm|cool)", name))
    kinds += ["speed"] * bool(re.search(r"\b(fast|slow|calm|eye ?wall)", name))
    kinds += ["pressure", "speed"] * _is_among(name, _lore()["storms"]["eye"])
    return kinds + ["fraction"] * _is_among(name, _lore()["interfaces"]["names"])


def tissue_of(name: str) -> str | None:
    return entry[1] if (entry := _entry(name)) else None


def _entry(name: str) -> tuple[str, str, str, bool] | None:
    return next((entry for entry in _of_tissues() if key_of(entry[0]) == key_of(name)), None)


def recognise(name: str, block: Block) -> Feature | None:
    """None where nothing is known of that name on such data. Raises `Absent`."""
    for rule in (_tissue, _interface, _storm, _core):
        if found := rule(name, block):
            return found
    return None


def tissue_names(block: Block) -> dict[Material, tuple[str, str]]:
    """The name and the colour of those materials that are tissues of a CT."""
    scan, names = _scan(block), {}
    for tissue, needs in (("skin", "skin"), ("bone", "bone"), ("enamel", "teeth")):
        if scan and getattr(scan, f"has_{needs}") and (own := _material(tissue, scan, block)):
            names[own] = tissue.replace("enamel", "teeth"), _lore()["tissues"][tissue]["color"]
    return names


def _scan(block: Block) -> Scan | None:
    if block not in _scans:
        _scans[block] = scan_of(voxels_of(block), block.field.units) if block.grid else None
    return _scans[block]


def _tissue(name: str, block: Block) -> Feature | None:
    if (entry := _entry(name)) is None or (scan := _scan(block)) is None:
        return None
    _, tissue, needs, is_part = entry
    facts, (has, lacks) = _lore()["tissues"][tissue], _lore()["holds"][needs]
    if not getattr(scan, f"has_{needs}"):
        raise Absent(f"this CT shows {lacks}", is_sure=needs != "head" or scan.has_chest)
    low, high = (scan.value_at(end) for end in facts["band"])
    if block.field.units == "HU":
        value, how = facts["usual"], f"{facts['usual']} HU is the usual threshold for {tissue}"
        kind = "this is a calibrated CT"
    else:
        own = _material(tissue, scan, block)
        value = np.clip(own.value, low, high) if own else scan.value_at(facts["usual"])
        value = rounded(value, (scan.soft_tissue - scan.air) / 2)
        air, soft = number(scan.air), number(scan.soft_tissue)
        kind = f"the values are those of a CT, with air at {air} and soft tissue at {soft}"
        how = f"the surface of {tissue} then lies from {span(low, high)}"
        how += ", and the similarity of isosurfaces picks this value there" * bool(own)
    is_below = facts.get("is_below", False)
    strays = _far_from_the_rest(block, value) if facts.get("lies_together") else ()
    return Feature(
        value=value,
        pieces=Pieces(without=strays, specks=False, outside=not is_below, is_below=is_below),
        color=facts["color"],
        part_of=tissue if is_part else "",
        evidence="domain knowledge",
        reason=f"{kind}; it shows {has}; {how}",
        bearings=bearings_in_world(block, *ways) if (ways := scan.bearings) else None,
    )


def _far_from_the_rest(block: Block, value: float) -> tuple[int, ...]:
    """The ranks of such pieces: an earring is no tooth, and a gale far off is no eyewall."""
    from ocula.render.shipped.pieces import ranked_pieces

    ranks, _ = ranked_pieces(block.values >= value)
    places, owners = np.argwhere(ranks) * voxels_of(block).spacing, ranks[ranks > 0]
    distances = np.linalg.norm(places - np.median(places, axis=0), axis=1)
    near = owners[distances <= 2 * np.median(distances)]
    return tuple(np.setdiff1d(owners, near).tolist())


def _material(tissue: str, scan: Scan, block: Block) -> Material | None:
    low, high = (scan.value_at(end) for end in _lore()["tissues"][tissue]["band"])
    overlaps = {one: min(one.high, high) - max(one.low, low) for one in materials_of(block)}
    fitting = (one for one, overlap in overlaps.items() if overlap > (high - low) / 3)
    return max(fitting, key=lambda one: overlaps[one], default=None)


def _interface(name: str, block: Block) -> Feature | None:
    summary = block.summary
    is_named = _is_of("fraction", block.name) and -0.02 < summary.min < 0.5 < summary.max < 1.02
    if not (_is_among(name, _lore()["interfaces"]["names"]) and (is_named or is_fraction(block))):
        return None
    reason = f"{block.short_name} is a volume fraction, whose interface lies at one half"
    return Feature(value=0.5, evidence="domain knowledge", reason=reason)


def _storm(name: str, block: Block) -> Feature | None:
    is_eye, is_wall = (_is_among(name, _lore()["storms"][part]) for part in ("eye", "eyewall"))
    is_of_pressure = is_eye and _is_of("pressure", block.name)
    if not (is_of_pressure or ((is_eye or is_wall) and _is_of("speed", block.name))):
        return None
    height, *widths = np.multiply(voxels_of(block).values.shape, voxels_of(block).spacing)
    if height > 1.5 * max(widths):
        raise Absent("this domain is taller than it is wide, which a storm's is not")
    if is_of_pressure:
        eye = _extreme(block, True, "a storm's eye is its core of low pressure")
        return eye.but(doubt="This is the core of low pressure, which is an eye only in a storm.")
    wall = _extreme(block, False, "a storm's fastest winds are its eyewall, a ring about the eye")
    values = voxels_of(block).thinned(128).values
    # The wall is seldom equally fast all round, so it is judged at lower speeds too.
    rings = (values > share * (wall.value or 0) for share in (1, 0.8, 0.6))
    if not any(
        (amid(ring) & (values < 0.4 * (wall.value or 0))).sum() > 0.02 * ring.sum()
        for ring in rings
    ):
        raise Absent("the fastest flow makes no ring about a calm centre")
    if wall.pieces and wall.value:
        wall = wall.but(pieces=wall.pieces.but(without=_far_from_the_rest(block, wall.value)))
    return wall.but(part_of="eyewall around it" * is_eye)


def _core(name: str, block: Block) -> Feature | None:
    words = _lore()["cores"]
    said = re.fullmatch(
        rf"(?:({words['low']})|({words['high']})) ?({words['nouns']})|core", key_of(name)
    )
    if said is None:
        return None
    is_other = any(_is_of(kind, block.name) for kind in _lore()["fields"])
    if _quantities(name) and is_other and not field_for(name, [block.name]):
        raise Absent(f"{block.short_name} is no {_quantities(name)[0]}")
    is_low = bool(said[1])
    if not (said[1] or said[2]):
        sides = {material.is_below for material in materials_of(block)}
        if len(sides) != 1:
            raise Absent('no one side stands out, so say "the low core" or "the high core"')
        is_low = sides.pop()
    where = (
        f"where {block.short_name} lies farthest {'below' if is_low else 'above'} its background"
    )
    return _extreme(block, is_low, f"a core is {where}")


def _extreme(block: Block, is_low: bool, reason: str) -> Feature:
    own = [material for material in materials_of(block) if material.is_below == is_low]
    if not own:
        raise Absent(f"no {'low' if is_low else 'high'} values stand apart from the background")
    core = own[0 if is_low else -1]
    return Feature(
        value=core.value,
        pieces=Pieces(specks=False, is_below=is_low) if block.grid else None,
        evidence="domain knowledge",
        reason=f"{reason}, and this surface is typical of those from {span(core.low, core.high)}",
    )


def _is_among(name: str, names: list[str]) -> bool:
    return key_of(name) in map(key_of, names)


def _is_of(kind: str, field: str) -> bool:
    return bool(re.search(_lore()["fields"][kind], field.removesuffix(" magnitude"), re.I))
