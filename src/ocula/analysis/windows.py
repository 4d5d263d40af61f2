"""CT windows by name, and whether values are in the Hounsfield units that those need."""

from typing import Literal

from ocula.analysis.anatomy import AIR, SOFT_TISSUE, scan_of
from ocula.analysis.block import Block
from ocula.analysis.voxels import voxels_of
from ocula.errors import Refusal
from ocula.wording import number, span

WindowName = Literal[
    "lung", "bone", "brain", "soft tissue", "mediastinum", "abdomen", "liver", "stroke", "subdural",
    "temporal bone", "angio",
]  # fmt: skip
WINDOWS: dict[WindowName, tuple[float, float]] = {
    "lung": (1500, -600), "bone": (1800, 400), "brain": (80, 40), "soft tissue": (400, 50),
    "mediastinum": (350, 50), "abdomen": (400, 50), "liver": (150, 60), "stroke": (40, 40),
    "subdural": (200, 75), "temporal bone": (2800, 600), "angio": (600, 300),
}  # fmt: skip
"""Width and level, in Hounsfield units. Departments differ a little."""


def written(width: float, level: float) -> str:
    return f"W {number(width)}, L {number(level)}"


def hounsfield_evidence(name: WindowName, block: Block) -> str:
    """Why values with no unit are taken for Hounsfield units; empty where the file says that they
    are. Raises `Refusal` where they are not."""
    units, what = block.field.units, block.short_name
    if units == "HU":
        return ""
    refused = f"The {name} window is in Hounsfield units, and {what} is"
    cure = 'Give the window by number, as in "W400 L40"'
    if units:
        raise Refusal(f"{refused} in {units}. {cure}.")
    scan = scan_of(voxels_of(block), units) if block.grid and block.field.components == 1 else None
    if scan is None:
        raise Refusal(
            f"{refused} not: the file gives no unit, and the values, from "
            f"{span(block.summary.min, block.summary.max)}, do not have air near {AIR} and soft "
            f'tissue near 0. {cure}; or, if they are calibrated, say "the values are in HU".'
        )
    seen = f"air lies at {number(round(scan.air))} and soft tissue at {round(scan.soft_tissue)}"
    if scan.is_hounsfield:
        return f"the file gives no unit, but {seen}, so the values are taken as HU"
    width, level = WINDOWS[name]
    gain = (scan.soft_tissue - scan.air) / (SOFT_TISSUE - AIR)
    alike = (
        f"W{number(float(f'{width * gain:.3g}'))} L{number(float(f'{scan.value_at(level):.3g}'))}"
    )
    raise Refusal(
        f"{refused} not: it looks like a CT on another scale, in which {seen}. "
        f'On that scale, about the same window is "{alike}".'
    )
