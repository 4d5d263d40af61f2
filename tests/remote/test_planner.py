"""Plans, against costs that are counted here chunk by chunk."""

from dataclasses import dataclass
from math import prod

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ocula.analysis.budgets import memory_of, usual_transfer
from ocula.analysis.needs import Need
from ocula.analysis.views import View
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.settings import Settings
from ocula.sources import open_source
from ocula.sources.base import Description, Field, Level, chunk_cost
from ocula.sources.grid import Grid
from ocula.sources.planning import Limit, Planner
from ocula.state.reads import Budget
from ocula.state.scene import Scene
from ocula.state.selection import Selection
from tests.remote import pyramid

GIB = 2**30


def test_the_example_of_the_webvisus_paper(tmp_path):
    (tmp_path / "big.idx").write_text(pyramid.IDX_HEADER)
    source = open_source(tmp_path / "big.idx")
    (field,) = source.describe().fields
    assert "V010101201201201012012012012012012" in pyramid.IDX_HEADER
    assert (field.grid.shape, source.cost(field.name).bytes) == ((4096, 4096, 512), 32 * GIB)
    planner = Planner(source, field)
    for limit in (Limit(4 * GIB), Limit(64 * GIB, transfer=4 * GIB)):
        plan = planner.finest(field.grid.whole, limit)
        assert (plan.shape, plan.bytes) == ((2048, 2048, 256), 4 * GIB)
    assert planner.finest(field.grid.whole, Limit(4 * GIB - 1)).bytes == 2 * GIB


@dataclass
class Imagined:
    """A store with a description and no values."""

    shape: tuple
    chunk: tuple
    count: int
    is_remote = True

    def describe(self):
        grid = Grid(self.shape)
        fields = tuple(Field(name, "uint16", grid.samples, grid) for name in "ab")
        return Description("imagined", "none", fields, times=tuple(map(float, range(20))))

    def levels(self, field):
        steps = [2**level for level in range(self.count)]
        shapes = [tuple(-(-n // step) for n in self.shape) for step in steps]
        return tuple(
            Level(Grid(shape, (step,) * 3, ((step - 1) / 2,) * 3), self.chunk)
            for shape, step in zip(shapes, steps, strict=True)
        )

    def cost(self, field, region, level):
        return chunk_cost(region, self.chunk, 2)


def decided(source, needs, memory=GIB, **budget):
    workspace = Workspace(Settings(memory=memory))
    workspace._sources["s"] = source
    return View(Scene(budget=Budget(**budget)), workspace).decide(needs)


def counted(window, chunk):
    touched = (
        len({i // side for i in range(*ends)}) for ends, side in zip(window, chunk, strict=True)
    )
    return prod(touched) * prod(chunk) * 2


@st.composite
def cases(draw):
    shape = draw(st.tuples(*[st.integers(1, 700)] * 3))
    chunk = draw(st.tuples(*[st.sampled_from([1, 7, 16, 64])] * 3))
    is_series, needs = draw(st.sampled_from([False] * 3 + [True])), []
    ends = [sorted(draw(st.sets(st.integers(0, n), min_size=2, max_size=2))) for n in shape]
    region = draw(st.sampled_from([None, tuple(map(tuple, ends))]))
    for _ in range(draw(st.integers(1, 3))):
        axis = draw(st.integers(0, 2))
        start, stop = region[axis] if region else (0, shape[axis])
        plane = draw(st.none() | st.tuples(st.just(axis), st.integers(start, stop - 1)))
        data = Selection(source="s", field=draw(st.sampled_from("ab")), region=region)
        needs.append(Need(data, plane, is_series))
    return Imagined(shape, chunk, draw(st.integers(1, 7))), needs


SIZES = st.floats(11, 28).map(lambda power: int(2**power))


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(cases(), SIZES, SIZES, st.sampled_from([None, None, 0, 2]))
def test_no_plan_exceeds_its_budget(case, memory, transfer, level):
    source, needs = case
    try:
        reads = [one.read for one in decided(source, needs, memory, transfer=transfer, level=level)]
    except Refusal:
        views = 2 if needs[0].is_series else 1
        assert 6 * views * prod(source.chunk) * 2 > min(memory, transfer)
        return
    assert sum(prod(read.shape) * 2 for read in reads) <= memory
    assert sum(counted(r.window, source.chunk) * len(r.frames) for r in reads) <= transfer
    assert all(any(map(need.is_met_by, reads)) for need in needs)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.tuples(*[st.integers(64, 3000)] * 3), st.sampled_from([8, 32, 50]), SIZES)
def test_the_finest_level_that_fits_is_taken(shape, side, transfer):
    source = Imagined(shape, (side,) * 3, 4)
    costs = [counted(level.grid.whole, source.chunk) for level in source.levels("a")]
    fitting = [level for level, cost in enumerate(costs) if cost <= transfer]
    if transfer >= 2 * side**3:
        (found,) = decided(source, [Need(Selection(source="s", field="a"))], transfer=transfer)
        assert found.read.level == min(fitting, default=3)
        assert (found.read.part is None) == bool(fitting)


@pytest.mark.parametrize(
    ("chunk", "axis", "level", "is_slab"),
    [((512, 512, 1), 2, 0, True), ((512, 512, 1), 0, None, True), ((128, 128, 128), 2, 2, False)],
)
def test_a_slice_is_cheap_only_through_thin_chunks(chunk, axis, level, is_slab):
    need = Need(Selection(source="s", field="a"), (axis, 100))
    (found,) = decided(Imagined((512,) * 3, chunk, 3), [need], transfer=5 * 10**6)
    assert (found.read.across == axis) == is_slab
    if level is None:
        assert np.ptp(found.read.part[2]) < 64, "across the chunks, only a strip fits"
    else:
        assert found.read.level == level


def test_defaults_follow_the_machine_unless_a_limit_is_given(monkeypatch):
    for installed, memory, transfer in ((4, 1, 32), (16, 4, 128), (512, 128, 256)):
        monkeypatch.setattr("ocula.analysis.budgets._installed", lambda size=installed: size * GIB)
        assert memory_of(Settings()) == memory * GIB
        assert usual_transfer(memory * GIB) == transfer * 2**20
        assert memory_of(Settings(memory="8GiB")) == 8 * GIB


@pytest.mark.parametrize("level", [None, 0])
def test_an_image_is_read_with_no_more_samples_than_can_be_drawn(level):
    image, need = (
        Imagined((16384, 16384, 1), (64, 64, 1), 5),
        Need(Selection(source="s", field="a")),
    )
    (found,) = decided(image, [need], transfer=GIB, level=level)
    assert 4000**2 < prod(found.read.shape) <= 4096**2
    assert (found.read.level, "in a plane" in found.reason) == (2 if level is None else 0, True)
