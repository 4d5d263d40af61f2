"""Integrals over a slice, a surface, a patch or the volume, and what flows through them."""

import re
from functools import partial
from typing import Literal

from ocula.actions.base import Outcome
from ocula.actions.flow.places import Place
from ocula.actions.flow.vortices import with_velocity
from ocula.actions.scene.base import require_values, with_field
from ocula.actions.scene.parts import when
from ocula.actions.scene.quantities import OF_VALUES, Numbers, at_level, percent, require_even
from ocula.analysis.block import Block
from ocula.analysis.flow.domains import Domain, Sheet, is_of_cells
from ocula.analysis.flow.simplices import Totals
from ocula.analysis.needs import Need
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.progress import progress
from ocula.render.curves import write_series
from ocula.sources.subsets import Subset
from ocula.state.layers import Selection
from ocula.state.scene import Scene
from ocula.wording import listing, plural

Total = Literal["integral", "mean", "flux", "size", "min", "max", "std"]
_SIZES = {1: "length", 2: "area", 3: "volume"}
_ONE_WAY = 1e-3
"""A flow against the rest that is a smaller share than this goes unmentioned."""


class Integrate(Place):
    """Integrate a field over a slice, a surface, a patch or the volume; or find a flow rate."""

    examples = ("integrate the pressure over the slice", "flow rate through the plane z = 0")

    measures: tuple[Total, ...] = ("integral", "mean", "size")
    """A "flux" is the velocity's, or that of the field that is named; it carries a scalar."""
    over_time: bool = False

    def needs(self, scene: Scene, workspace: Workspace) -> list[Need]:
        if self.over_time:
            return []
        own, *fields = self._fields(scene, workspace)
        chosen = [*fields, self.contoured(scene, fields[0])]
        return [Need(one.stored) for one in chosen if one] if own == scene else []

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        if not self.measures:
            raise Refusal("Say what to find: an integral, a mean, a flux or a size.")
        if self.over_time:
            return self._in_time(scene, workspace)
        found = self._measured(scene, workspace)
        says = f"Over {found.where}{when(found.block)}: {listing(found.said(self.measures))}."
        values = found.numbers | {"value": found.numbers[found.column(self.measures[0])]}
        return Outcome(scene, says + found.notes(self.measures), values=values)

    def _fields(
        self, scene: Scene, workspace: Workspace
    ) -> tuple[Scene, Selection, Selection | None]:
        """What is integrated and what flows, in a scene that has both."""
        data = self.data(scene, workspace)
        if "flux" not in self.measures:
            return scene, data, None
        if workspace.field(scene, data).components in (2, 3) and data.component is None:
            return scene, data, data
        scene, name = with_velocity(scene, workspace, data.source, "A flux")
        flow = with_field(data, name, scene, workspace)
        return scene, data if self.field else flow, flow

    def _measured(self, scene: Scene, workspace: Workspace) -> "_Found":
        scene, data, flow = self._fields(scene, workspace)
        chosen = data, flow, self.contoured(scene, data)
        block, vectors, levels = (one and workspace.load(scene, one) for one in chosen)
        assert block
        require_even(block)
        if block.grid and block.grid.frame == "geographic":
            raise Refusal('On a map, ask for "the mean": it is weighted by area on the globe.')
        if block.is_labels and set(self.measures) != {"size"}:
            raise Refusal(f"{block.short_name} holds labels, which have no integral; name a field.")
        require_values(block, varied=False)
        domain = Domain(block, vectors, levels)
        sheet, where = self.sheet(scene, block, domain)
        if vectors and not sheet:
            raise Refusal(
                'A flux is through a surface: say "through the plane x = 1", "through the slice" '
                'or "through the boundary", or name a patch.'
            )
        totals = sheet.simplices.totals() if sheet else domain.whole()
        if not totals.size:
            raise Refusal(f"Every value of {block.short_name} is missing on {where}.")
        return _Found(block, vectors, sheet, totals, where)

    def _in_time(self, scene: Scene, workspace: Workspace) -> Outcome:
        description = workspace.describe(scene, self.data(scene, workspace).source)
        if len(times := description.times) == 1:
            raise Refusal(f"{description.name} has only one time step.")
        rows = []
        with progress("Integrating", len(times)) as advance:
            for step, time in enumerate(times):
                found = self.but(time=step)._measured(scene, workspace)
                columns = list(map(found.column, self.measures))
                rows.append({"step": step, "time": time} | {c: found.numbers[c] for c in columns})
                advance(1)
        names = {c: found.caption(one) for c, one in zip(columns, self.measures, strict=True)}
        course = [row[columns[0]] for row in rows]
        first, last = (description.time_label(step) for step in (0, len(times) - 1))
        units = found.units(self.measures[0])
        says = (
            f"Over {found.where}, at {plural(len(rows), 'time step')}: the "
            f"{found.name(self.measures[0])} goes from {_amount(course[0], units)} at {first} to "
            f"{_amount(course[-1], units)} at {last}, and lies between {min(course):.6g} and "
            f"{max(course):.6g}."
        )
        says += f" It is positive {found.sheet.positive}." if found.vectors and found.sheet else ""
        says += f" That is judging by {found.block.caveat}." * bool(found.block.caveat)
        chart = partial(write_series, rows, times, {c: (name, name) for c, name in names.items()})
        values = {"series": rows, "first": course[0], "last": course[-1]}
        values["change"] = course[-1] - course[0]
        return Outcome(scene, says, values=values, files={"over_time": chart})


class _Found:
    def __init__(
        self, block: Block, vectors: Block | None, sheet: Sheet | None, totals: Totals, where: str
    ) -> None:
        self.block, self.vectors, self.sheet, self.where = block, vectors, sheet, where
        self._totals, self._size = totals, _SIZES[totals.dimensions]
        self._is_carried = bool(vectors and vectors.selection != block.selection)
        names = ("integral", "mean", "std", "min", "max")
        self.numbers: Numbers = {name: getattr(totals, name) for name in names}
        self.numbers |= {self._size: totals.size + totals.missing}
        self.numbers |= {f"{self._size}_units": self.units("size")}
        self.numbers |= {"integral_units": self.units("integral")} | at_level(block)[0]
        if vectors and sheet:
            each = sheet.simplices.fluxes(sheet.normals, self._is_carried)
            forward, backward = float(each[each > 0].sum()), float(-each[each < 0].sum()) + 0.0
            self.numbers |= {"flux": forward - backward, "flux_units": self.units("flux")}
            self.numbers |= {"forward": forward, "backward": backward}

    def column(self, measure: Total) -> str:
        return self._size if measure == "size" else measure

    def name(self, measure: Total) -> str:
        own = self.block.short_name
        if measure == "flux" and self.vectors:
            flow = self.vectors.field.name
            return f"flux of {own} carried by {flow}" if self._is_carried else f"flux of {flow}"
        if measure == "mean":
            return f"{self._size}-weighted mean of {own}"
        return self._size if measure == "size" else f"{OF_VALUES[measure]} of {own}"

    def caption(self, measure: Total) -> str:
        return self.name(measure) + f" ({self.units(measure)})" * bool(self.units(measure))

    def units(self, measure: Total) -> str:
        own, length = self.block.field.units, self.block.length_units or "units"
        size = length + ["", "²", "³"][self._totals.dimensions - 1]
        if measure == "flux" and self.vectors:
            rate = _product(self.vectors.field.units, size, length)
            return _product(own, rate, length) if self._is_carried else rate
        return {"size": size, "integral": _product(own, size, length)}.get(measure, own)

    def said(self, measures: tuple[Total, ...]) -> list[str]:
        shown = dict.fromkeys([*measures, "size"])
        return [
            f"the {self.name(one)} is {_amount(self.numbers[self.column(one)], self.units(one))}"
            for one in shown
        ]

    def notes(self, measures: tuple[Total, ...]) -> str:
        notes, block, totals = "", self.block, self._totals
        if self.vectors and self.sheet:
            notes += f" The flux is positive {self.sheet.positive}"
            forward, backward = self.numbers["forward"], self.numbers["backward"]
            is_mixed = min(forward, backward) > _ONE_WAY * max(forward, backward)
            notes += f": {forward:.6g} goes that way, and {backward:.6g} the other" * is_mixed + "."
        if totals.missing:
            share = percent(totals.missing / (totals.size + totals.missing))
            notes += f" {share} of that {self._size} has no values, and is left out."
        if set(measures) == {"size"}:
            return notes
        source, data = block.source, block.selection
        if isinstance(source, Subset) and source.borrows(data.field, data.time):
            return f"{notes} The values are those of the cells next to it."
        if not is_of_cells(block):
            return f"{notes} Values are taken to vary linearly between the points."
        return f"{notes} Each value is taken to hold throughout its cell."


def _amount(value: float, units: str) -> str:
    return f"{value + 0.0:.6g} {units}".rstrip()


def _product(first: str, second: str, length: str) -> str:
    """With the powers of the unit of length gathered: "m/s" and "m²" make "m³/s"."""
    powers, own = {"": 1, "²": 2, "³": 3}, re.escape(length)
    spelt = {power: length + mark for mark, power in powers.items()}
    if not (first and (size := re.fullmatch(rf"{own}([²³]?)(/\w+)?", second))):
        return "·".join(filter(None, (first, second)))
    power, rest = powers[size[1]], size[2] or ""
    if (speed := re.fullmatch(rf"{own}(/\w+)", first)) and power < 3 and not rest:
        return spelt[power + 1] + speed[1]
    if (density := re.fullmatch(rf"(\w+)/{own}([²³]?)", first)) and powers[density[2]] == power:
        return density[1] + rest
    return f"{first}·{second}"
