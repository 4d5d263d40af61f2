"""What a dataset, a table or a folder holds: as plain facts, and in words."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ocula.analysis.block import Unreadable
from ocula.analysis.climate.areas import area_of, is_mapped
from ocula.analysis.climate.levels import all_levels
from ocula.analysis.sides import letters_toward
from ocula.analysis.workspace import Workspace
from ocula.sources import Description, Grid
from ocula.state.layers import Selection
from ocula.state.scene import Scene
from ocula.wording import byte_size, dimensions, listing, number, plural, point, span

if TYPE_CHECKING:
    from ocula.sources.collection import Collection
    from ocula.sources.tables import Table

Facts = dict[str, Any]
CHEAP_BYTES = 2**28
"""Ranges are found by reading up to this much in all."""
_MOST_LINES = 40


def dataset(scene: Scene, workspace: Workspace, data: Selection) -> tuple[Facts, str]:
    description = workspace.describe(scene, data.source)
    block = workspace.load(scene, data).outline
    fields = _fields(scene, workspace, data)
    facts: Facts = {"kind": description.kind, "name": description.name}
    facts |= {"format": description.format, "times": len(description.times), "fields": fields}
    if grid := block.grid:
        facts |= {"shape": list(grid.shape), "spacing": list(grid.spacing)}
        facts |= {"origin": list(grid.origin), "length_units": list(grid.units)}
        apart = f"{dimensions(grid.spacing)} {block.length_units}".strip()
        size = f"{dimensions(grid.shape)} samples, {apart} apart"
        size += " on average" * bool(grid.coordinates)
    else:
        facts |= {"points": block.mesh.n_points, "cells": block.mesh.n_cells}
        size = f"{plural(facts['points'], 'point')} and {plural(facts['cells'], 'cell')}"
    facts |= {"bounds": block.bounds.T.tolist(), "notes": list(description.notes)}
    lines = [
        f"{description.name} is a {description.kind} ({description.format}) of {size}, "
        f"from {point(block.bounds[0])} to {point(block.bounds[1])}."
    ]
    if grid and grid.frame in ("RAS", "LPS", "image") and not grid.coordinates:
        lines += _of_a_scan(grid, block.length_units)
    if len(levels := workspace.source(scene, data.source).levels(data.field)) > 1:
        facts["levels"] = [list(level.grid.shape) for level in levels]
        size = byte_size(block.field.samples * block.field.sample_bytes)
        least = dimensions(levels[-1].grid.shape)
        lines.append(f"It has {len(levels)} levels, from {size} down to {least} samples.")
    if len(description.times) > 1:
        labels = description.time_labels or [number(time) for time in description.times]
        when = listing(labels) if len(labels) < 7 else f"{labels[0]} to {labels[-1]}"
        when += f", in the {description.calendar} calendar" * (description.calendar != "standard")
        lines.append(f"It has {plural(len(labels), 'time step')}: {when}.")
    if is_mapped(whole := block.field.grid):
        vertical = f", at the levels {all_levels(whole)}" * (whole.shape[2] > 1)
        lines.append(f"It covers {area_of(whole)}{vertical}.")
    lines += [f"It has {plural(len(fields), 'field')}:", *_capped([*map(_field_line, fields)])]
    names, said = blocks_in_words(description)
    facts, lines = facts | names, lines + [said] * bool(said)
    if told := _readme(workspace, Path(data.source)):
        facts["about"] = told
        lines.append(f"The README says: {told}")
    return facts, "\n".join([*lines, *description.notes])


def _of_a_scan(grid: Grid, units: str) -> list[str]:
    lines = []
    if units and min(grid.shape) > 1:
        field, voxel = np.multiply(grid.shape, grid.spacing), float(np.prod(grid.spacing))
        lines.append(
            f"Its field of view is {dimensions(field)} {units}, and a voxel holds "
            f"{number(voxel)} {units}³."
        )
    if grid.frame and grid.frame != "image":
        ways = listing(letters_toward(np.array(axis), grid.frame) for axis in grid.axes)
        lines.append(f"Its indices grow toward {ways}, and its positions are in {grid.frame}.")
    return lines


def blocks_in_words(description: Description) -> tuple[Facts, str]:
    facts, said = Facts(), []
    for key, nouns in (("blocks", ("block", "cell")), ("patches", ("patch", "face"))):
        if own := [one for one in description.blocks if one.is_patch == (key == "patches")]:
            facts[key] = [one.name for one in own]
            each = (f"{one.name} ({plural(one.cells, nouns[1])})" for one in own)
            count = f"{len(own):,} {key if own[1:] else nouns[0]}"
            said.append(f"It has {count}: {listing(each, most=_MOST_LINES)}.")
    return facts, " ".join(said)


def _fields(scene: Scene, workspace: Workspace, data: Selection) -> list[Facts]:
    budget, fields = min(CHEAP_BYTES, workspace.memory), []
    if workspace.source(scene, data.source).is_remote:
        budget = 0
    for field in workspace.describe(scene, data.source).fields:
        facts: Facts = {name: getattr(field, name) for name in ("name", "dtype", "units")}
        facts |= {"components": field.components}
        facts |= {"location": field.location} if field.location == "cell" or not field.grid else {}
        facts |= {"labels": dict(field.labels)} if field.labels else {}
        block = workspace.load(
            scene, Selection(source=data.source, field=field.name, time=data.time)
        )
        if block.bytes <= budget and not (block.caveat or isinstance(block, Unreadable)):
            budget -= block.bytes
            facts["missing"] = block.summary.missing
            facts |= (
                {} if block.summary.empty else {"range": [block.summary.min, block.summary.max]}
            )
        elif field.range:
            facts["range"] = list(field.range)
        fields.append(facts)
    return fields


def _field_line(field: Facts) -> str:
    parts = [field["dtype"] + f" × {field['components']}" * (field["components"] > 1)]
    low, high = field.get("range", (None, None))
    parts += [field["units"] if low is None else span(low, high, field["units"])]
    parts += [f"{field['location']} data"] if "location" in field else []
    parts += [f"{field['missing']:,} missing"] if field.get("missing") else []
    parts += [f"labels {listing(field['labels'].values())}"] if "labels" in field else []
    return f"  {field['name']}: {', '.join(filter(None, parts))}"


def _readme(workspace: Workspace, path: Path) -> str:
    if workspace.folder is None:
        return ""
    found = [entry for entry in workspace.collection.datasets if entry.path == path]
    return workspace.collection.about(found[0]) if found else ""


def collection(folder: "Collection") -> tuple[Facts, str]:
    datasets = [
        {"name": e.name, "path": str(e.path), "bytes": e.bytes, "about": folder.about(e)}
        for e in folder.datasets
    ]
    count = "at least " * (not folder.is_complete) + plural(len(datasets), "dataset")
    lines = _capped([f"  {e.name} ({byte_size(e.bytes)})" for e in folder.datasets])
    says = "\n".join([f"{folder.folder.name} holds {count}{':' if lines else '.'}", *lines])
    return {"kind": "collection", "name": folder.folder.name, "datasets": datasets}, says


def table(read: "Table") -> tuple[Facts, str]:
    facts = {"kind": "table", "name": read.name, "rows": read.rows}
    facts |= {"columns": [*map(asdict, read.columns)], "sheets": read.sheets, "notes": read.notes}
    lines = [
        f"  {c.name}: {c.type}" + f", {c.missing:,} missing" * bool(c.missing) for c in read.columns
    ]
    head = (
        f"{read.name} is a table of {plural(read.rows, 'row')} and {plural(len(lines), 'column')}:"
    )
    return facts, "\n".join([head, *_capped(lines), *read.notes])


def _capped(lines: list[str]) -> list[str]:
    rest = len(lines) - _MOST_LINES
    return lines[:_MOST_LINES] + [f"  and {rest:,} more"] * (rest > 0)
