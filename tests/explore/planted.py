"""Noisy OME-Zarr volumes of 16 or 54 GiB, computed on demand, with one structure planted in each.

    with Server() as server:
        server.pages = volume = planted(7)
        ocula.open(f"{server.url}/{volume.name}")

Lengths here are in voxels of the overview, which is level 5: the finest that fits 2 MB. Contrasts
are in units of the overview's noise. A pyramid is either subsampled, so that each level is as noisy
as the next, or averaged, so that a finer level is noisier and holds no new evidence of a contrast.
"""

import json
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

KINDS = "inclusion", "void", "crack", "shell", "moving blob"
BACKGROUNDS = "plain", "gradient", "correlated", "both"
OVERVIEW, TOP, CHUNK = 5, 6, 32
VOXEL = 2**OVERVIEW
MEAN, NOISE = 30_000, 30
_GEOMETRIES = ((64, 64, 32), "<f4"), ((96, 96, 96), "<u2")


@dataclass(frozen=True)
class Structure:
    kind: str
    size: float
    contrast: float
    path: tuple
    """Its centre at each time."""
    wall: float = 0
    normal: tuple = (0, 0, 1)

    def holds(self, x, y, z, time):
        dx, dy, dz = (line - at for line, at in zip((x, y, z), self.path[time], strict=True))
        dy, dz = dy[:, None], dz[:, None, None]
        distance = np.sqrt(dx**2 + dy**2 + dz**2)
        inside = distance <= self.size / 2
        if self.kind == "shell":
            return inside & (distance >= self.size / 2 - self.wall)
        if self.kind == "crack":
            a, b, c = self.normal
            return inside & (np.abs(a * dx + b * dy + c * dz) <= self.wall / 2)
        return inside


@dataclass(frozen=True)
class Volume:
    seed: int
    shape: tuple
    dtype: str
    background: str
    is_averaged: bool
    times: int
    structure: Structure | None

    @property
    def name(self):
        return f"scan{self.seed}.zarr"

    def centre(self, time=0):
        """In the world, whose unit is a voxel of the full grid."""
        return np.multiply(self.structure.path[time], VOXEL)

    def __contains__(self, path):
        own = r"\.z(attrs|group)|[0-6]/(\.zarray|\d+(/\d+)+)"
        return bool(re.fullmatch(rf"/{self.name}/({own})", path))

    def __getitem__(self, path):
        first, *rest = path.split("/")[2:]
        if not rest:
            found = self._multiscales() if first == ".zattrs" else {"zarr_format": 2}
            return json.dumps(found).encode()
        if rest == [".zarray"]:
            return json.dumps(self._array(int(first))).encode()
        time, *place = map(int, [0, *rest][-4:])
        values = MEAN + NOISE * self.chunk(int(first), time, tuple(place))
        return (values.round() if "u" in self.dtype else values).astype(self.dtype).tobytes()

    def chunk(self, level, time, place):
        step = 2.0**level
        shift = (step - 1) / 2 * self.is_averaged
        z, y, x = (((at * CHUNK + np.arange(CHUNK)) * step + shift) / VOXEL for at in place)
        is_correlated = self.background in ("correlated", "both")
        values = _white(self.seed, self.is_averaged, level, time, place) * 0.5 ** (
            is_correlated / 2
        )
        if is_correlated:
            values = values + self._correlated(x, y, z, time) * 0.5**0.5
        if self.background in ("gradient", "both"):
            values = values + self._gradient(x, y, z)
        if self.structure:
            values = values + self._planted(x, y, z, time, step / VOXEL)
        return values

    def _planted(self, x, y, z, time, step):
        structure = self.structure
        near = [
            np.flatnonzero(np.abs(line - at) <= structure.size / 2 + step)
            for line, at in zip((x, y, z), structure.path[time], strict=True)
        ]
        parts = 4 if self.is_averaged else 1
        within = ((np.arange(parts) + 0.5) / parts - 0.5) * step
        lines = [
            (line[own, None] + within).ravel() for line, own in zip((x, y, z), near, strict=True)
        ]
        shape = [count for own in near[::-1] for count in (len(own), parts)]
        filled = np.zeros((CHUNK,) * 3)
        filled[np.ix_(*near[::-1])] = structure.holds(*lines, time).reshape(shape).mean((1, 3, 5))
        return structure.contrast * filled

    @cached_property
    def _trend(self):
        random = np.random.default_rng([self.seed, 1])
        return random.uniform(-6, 6, 3), random.uniform(-8, 8), random.uniform(1, 3)

    def _gradient(self, x, y, z):
        """A ramp, and the cupping of a hardened beam."""
        (a, b, c), cupping, _ = self._trend
        x, y, z = (line / count - 0.5 for line, count in zip((x, y, z), self.shape, strict=True))
        y, z = y[:, None], z[:, None, None]
        return a * x + b * y + c * z + cupping * 2 * (x**2 + y**2)

    def _correlated(self, x, y, z, time):
        """White noise on the overview's lattice under a Gaussian of 1 to 3 voxels; variance 1."""
        values = _lattice(self.seed, time, self.shape)
        for line in (z, y, x):
            weights = np.exp(
                -0.5 * ((line[:, None] - np.arange(len(values)) + 12) / self._trend[2]) ** 2
            )
            weights /= np.sqrt(np.sqrt(np.pi) * self._trend[2])
            values = np.tensordot(values, weights.astype("f4"), (0, 1))
        return values

    def _multiscales(self):
        lead = [1.0] * (self.times > 1)
        datasets = [
            {
                "path": str(level),
                "coordinateTransformations": [
                    {"type": "scale", "scale": lead + [2.0**level] * 3},
                    {
                        "type": "translation",
                        "translation": [0.0] * len(lead)
                        + [(2**level - 1) / 2 * self.is_averaged] * 3,
                    },
                ],
            }
            for level in range(TOP + 1)
        ]
        axes = [{"name": "t", "type": "time"}] * len(lead)
        axes += [{"name": name, "type": "space"} for name in "zyx"]
        return {"multiscales": [{"version": "0.4", "axes": axes, "datasets": datasets}]}

    def _array(self, level):
        lead = self.times > 1
        return {
            "zarr_format": 2,
            "shape": [self.times] * lead + [count * VOXEL >> level for count in self.shape[::-1]],
            "chunks": [1] * lead + [CHUNK] * 3,
            "dtype": self.dtype,
            "compressor": None,
            "fill_value": 0,
            "order": "C",
            "filters": None,
            "dimension_separator": "/",
        }


@lru_cache(8)
def _lattice(seed, time, shape):
    return np.random.default_rng([seed, 2, time]).standard_normal(np.add(shape[::-1], 24), "f4")


@lru_cache(256)
def _white(seed, is_averaged, level, time, place):
    own = np.random.default_rng([seed, 3, level, time, *place]).standard_normal((CHUNK,) * 3, "f4")
    if not is_averaged:
        return own
    own *= 8 ** ((OVERVIEW - level) / 2)
    if level == TOP:
        return own
    half = CHUNK // 2
    parent = _white(seed, True, level + 1, time, tuple(at // 2 for at in place))
    means = parent[tuple(slice(at % 2 * half, (at % 2 + 1) * half) for at in place)]
    cells = own.reshape([half, 2] * 3)
    cells += means.reshape([half, 1] * 3) - cells.mean((1, 3, 5), keepdims=True)
    return own


def planted(seed):
    """Of each fifty seeds, the first fifteen have the smallest and faintest of their kind."""
    random = np.random.default_rng([seed, 0])
    kind, above_least = KINDS[seed % 5], float(seed % 50 >= 15)
    shape, dtype = _GEOMETRIES[random.integers(2)]
    least, most = {"crack": (6, 14), "shell": (5, 10)}.get(kind, (2, 8))
    size = least + above_least * random.uniform(0, most - least)
    contrast = (3 + above_least * random.uniform(0, 3)) * (-1 if kind in ("void", "crack") else 1)
    times = 4 if kind == "moving blob" else 1
    margin = size / 2 + 2
    ends = random.uniform(margin, np.subtract(shape, margin + 1), (2, 3))
    path = tuple(map(tuple, np.linspace(*ends, times)))
    normal = random.standard_normal(3)
    wall = 0.6 + above_least * random.uniform(0, 0.6)
    structure = Structure(kind, size, contrast, path, wall, tuple(normal / np.linalg.norm(normal)))
    background, is_averaged = BACKGROUNDS[random.integers(4)], seed % 3 == 2
    return Volume(seed, shape, dtype, background, is_averaged, times, structure)


def control(seed):
    """With nothing in it."""
    shape, dtype = _GEOMETRIES[seed // 4 % 2]
    times = 4 if seed % 5 == 4 else 1
    return Volume(10**6 + seed, shape, dtype, BACKGROUNDS[seed % 4], seed % 3 == 2, times, None)
