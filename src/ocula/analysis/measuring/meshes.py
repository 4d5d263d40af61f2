"""Pieces, shapes and peaks on a mesh's own points and cells."""

from functools import cached_property
from typing import Any

import numpy as np

from ocula.analysis.block import Block
from ocula.analysis.measuring.adjacency import memberships, mesh_sizes, ranked_in_mesh
from ocula.analysis.measuring.components import UNIT_BALLS, Component, Sizes, pointed, shape_word
from ocula.analysis.measuring.sizes import Array
from ocula.analysis.statistics import points_of
from ocula.analysis.viewpoint import vector

_SIDES: tuple[Any, Any] = ("left", "right")


class MeshSamples:
    """Points are joined through the cells that they share, and cells through their points."""

    def __init__(self, block: Block) -> None:
        self._block, self._mesh = block, block.mesh
        self._on_cells = block.field.location == "cell"

    @cached_property
    def weights(self) -> Array:
        return np.asarray(mesh_sizes(self._mesh, self._on_cells))

    @cached_property
    def points(self) -> Array:
        return points_of(self._block).astype(float)

    def connected(self, inside: Array) -> Array:
        return np.asarray(ranked_in_mesh(self._mesh, inside, self._on_cells)[0])

    def sizes(self, labels: Array) -> Sizes:
        inside = labels != 0
        names, which, counts = np.unique(labels[inside], return_inverse=True, return_counts=True)
        volumes = np.bincount(which, self.weights[inside], len(names))
        order = np.argsort(-volumes, kind="stable")
        return Sizes(names[order], counts[order], volumes[order])

    def at_the_edge(self, labels: Array) -> Array:
        return np.unique(np.append(0, labels[self._outermost]))

    def components(self, labels: Array, values: Array | None) -> list[Component]:
        order = np.argsort(labels, kind="stable")
        ranked, names = labels[order], self.sizes(labels).labels
        spans = zip(*(np.searchsorted(ranked, names, side) for side in _SIDES), strict=True)
        return [
            self._component(int(name), order[start:stop], values)
            for name, (start, stop) in zip(names, spans, strict=True)
        ]

    def area(self, inside: Array, levels: list[float], values: Array) -> float:
        """Of the isosurfaces that bound these samples; with no level, of their cells' outside."""
        mesh = self._mesh.copy(deep=False)
        arrays = mesh.cell_data if self._on_cells else mesh.point_data
        if not levels:
            part = (
                mesh.extract_cells(inside) if self._on_cells else mesh.extract_points(inside, False)
            )
            return float(part.extract_surface(algorithm="dataset_surface").area)
        samples, joints = self._memberships
        is_near = np.isin(joints, joints[inside[samples]])
        near = np.unique((samples if self._on_cells else joints)[is_near])
        arrays["values"] = values
        mesh = mesh.cell_data_to_point_data() if self._on_cells else mesh
        return float(mesh.extract_cells(near).contour(levels, "values").area)

    def peaks(self, heights: Array, dip: float, within: Array | None) -> list[int]:
        """The highest first, of the samples from which no higher one is reached without going
        down by `dip`."""
        known = np.isfinite(heights) if within is None else np.isfinite(heights) & within
        by_rank = np.argsort(np.where(known, heights, -np.inf), kind="stable")
        levels, (samples, joints) = heights[by_rank].astype(float), self._memberships
        ranks, joints = by_rank.argsort()[samples[known[samples]]], joints[known[samples]]
        highest = np.zeros(joints.max(initial=0) + 1, int)
        np.maximum.at(highest, joints, ranks)
        summits = np.arange(len(heights))
        np.maximum.at(summits, ranks, highest[joints])
        while ((higher := summits[summits]) != summits).any():
            summits = higher
        passes = np.c_[ranks, summits[ranks], summits[highest[joints]]]
        passes = passes[passes[:, 1] != passes[:, 2]]
        passes = passes[np.argsort(-passes[:, 0], kind="stable")]
        passes = passes[np.sort(np.unique(passes[:, 1:], axis=0, return_index=True)[1])]
        floor = float(levels[ranks.min()]) if len(ranks) else np.inf
        falls = _falls(passes, levels, dict.fromkeys(np.unique(summits[ranks]).tolist(), floor))
        tops = (top for top, low in falls.items() if levels[top] - low >= dip)
        return [int(by_rank[top]) for top in sorted(tops, reverse=True)]

    @cached_property
    def _memberships(self) -> tuple[Array, Array]:
        return memberships(self._mesh, self._on_cells)

    @cached_property
    def _outermost(self) -> Array:
        mesh, is_outer = self._mesh.copy(deep=False), np.zeros(len(self.weights), bool)
        (mesh.cell_data if self._on_cells else mesh.point_data)["own"] = np.arange(len(is_outer))
        skin: Any = mesh.extract_surface(algorithm="dataset_surface")
        if self._dimensions < 3:
            skin = skin.extract_feature_edges(
                feature_edges=False, manifold_edges=False, non_manifold_edges=False
            )
        is_outer[np.asarray(skin["own"] if skin.n_cells else [], int)] = True
        return is_outer

    @cached_property
    def _dimensions(self) -> int:
        return max(int(self._mesh.max_cell_dimensionality), 1)

    def _component(self, label: int, own: Array, values: Array | None) -> Component:
        points, weights = self.points[own], self.weights[own].clip(1e-300)
        volume, center = float(weights.sum()), np.average(points, axis=0, weights=weights)
        # A sample has a spread of its own, or one cell would have no size.
        side = (volume / len(own)) ** (1 / self._dimensions)
        spread = (points - center).T * weights @ (points - center) / volume
        variances, axes = np.linalg.eigh(spread + np.eye(3) * side**2 / 12 * self._on_cells)
        corners = self._corners(own) if self._on_cells else points
        extents = np.ptp(corners @ axes, axis=0)
        order, known = np.argsort(-extents, kind="stable"), dict[str, float]()
        if values is not None and (valid := np.isfinite(values[own])).any():
            found = values[own][valid]
            mean = float(np.average(found, weights=weights[valid]))
            known = {"mean": mean, "min": float(found.min()), "max": float(found.max())}
        unit_ball = UNIT_BALLS[self._dimensions - 1]
        a, b, c = (pointed(axes[:, axis]) for axis in order)
        return Component(
            label=label, voxels=len(own), volume=volume, center=vector(center),
            bounds=(vector(corners.min(axis=0)), vector(corners.max(axis=0))),
            region=((0, 0),) * 3, extents=vector(extents[order]), axes=(a, b, c),
            diameter=2 * (volume / unit_ball) ** (1 / self._dimensions),
            shape=shape_word(len(own), volume, variances.clip(1e-300), self._dimensions),
            touches_edge=bool(self._outermost[own].any()), **known,
        )  # fmt: skip

    def _corners(self, cells: Array) -> Array:
        samples, joints = self._memberships
        starts, stops = (np.searchsorted(samples, cells, side) for side in _SIDES)
        counts = stops - starts
        places = np.repeat(stops - counts.cumsum(), counts) + np.arange(counts.sum())
        return np.asarray(self._mesh.points[joints[places]], float)


def _falls(passes: Array, levels: Array, lows: dict[int, float]) -> dict[int, float]:
    """For each summit, the level of the highest pass that leads to a higher one."""
    joined = {top: top for top in lows}

    def highest(top: int) -> int:
        while joined[top] != top:
            joined[top] = joined[joined[top]]
            top = joined[top]
        return top

    for rank, first, second in passes.tolist():
        lower, higher = sorted((highest(first), highest(second)))
        if lower != higher:
            joined[lower], lows[lower] = higher, float(levels[rank])
    return lows
