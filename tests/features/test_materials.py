import numpy as np
import pytest
import pyvista as pv
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage

import ocula
from ocula import actions as a
from ocula.analysis.materials import divide
from ocula.analysis.similarity import cells_of, similarity_map
from ocula.analysis.voxels import Voxels
from ocula.render.shipped.pieces import ranked_pieces
from tests.features import phantoms
from tests.features.phantoms import X, ball
from tests.pictures import SIZE


def values_of(values):
    return [one.value for one in divide(Voxels(values, (1, 1, 1))).materials]


def test_nested_shells_are_one_material_each():
    found = divide(Voxels(phantoms.shells(), (1, 1, 1))).materials
    assert [int(one.value // 100) for one in found] == [0, 1, 2]
    volumes = [4 / 3 * np.pi * radius**3 / X.size for radius in (28, 17, 9)]
    assert [one.share for one in found] == pytest.approx(volumes, rel=0.25)


@settings(max_examples=6, derandomize=True, deadline=None)
@given(st.floats(-6, 6), st.floats(-1000, 1000), st.permutations(range(3)))
def test_materials_follow_the_units_and_ignore_the_axes(exponent, offset, order):
    values, scale = phantoms.shells(), 10**exponent
    moved = values_of(np.flip(values.transpose(order), 0) * scale + offset * scale)
    assert np.array(moved) / scale - offset == pytest.approx(values_of(values), abs=25)


def test_the_map_is_symmetric_and_falls_between_materials():
    similarity = similarity_map(
        cells_of(phantoms.shells(), (1, 1, 1)), np.array([30, 70, 150, 400])
    )
    assert np.array_equal(similarity, similarity.T)
    assert similarity.diagonal() == pytest.approx([1, 1, 1, 0])
    assert similarity[0, 1] > 0.1 + similarity[1, 2]


def test_a_hollow_is_below_its_background():
    (hollow,) = divide(
        Voxels(1000 - phantoms.shells().clip(0, 100) * ball(0, 0, 0, 15), (1,) * 3)
    ).materials
    assert hollow.is_below and 900 < hollow.value < 1000


def test_a_scanners_padding_is_no_material():
    values = phantoms.head()
    padded = np.where(ball(0, 0, 0, 32, 36, 9000), values, -3024)
    assert values_of(padded) == pytest.approx(values_of(values), abs=150)


@pytest.mark.parametrize(
    ("values", "why"),
    [
        (np.random.default_rng(0).normal(size=X.shape), "looks like noise"),
        (np.full(X.shape, 7.0), "same value everywhere"),
        ((ball(0, 0, 0, 20) * 3 + ball(0, 0, 0, 9) * 4).astype(np.uint8), "holds labels"),
    ],
)
def test_data_with_no_materials_is_said_to_have_none(values, why):
    study = ocula.open(values, size=SIZE)
    turn = study.apply(a.ListMaterials())
    assert turn.values["materials"] == [] and why in turn.reply
    assert study.ask("show the skull").status == "unclear"


def test_what_is_in_here_gives_a_sheet_whose_panels_shrink(tmp_path):
    study = ocula.open(phantoms.shells(), size=SIZE)
    turn = study.ask("What is in here?")
    assert turn.status == "done" and len(turn.values["materials"]) == 3
    sheet = np.asarray(Image.open(study.save(tmp_path / "sheet.png")).convert("RGB"), int)
    colored = [(np.ptp(panel, axis=2) > 30).sum() for panel in np.split(sheet, 3, axis=1)]
    assert colored[0] > 2 * colored[1] > 4 * colored[2] > 0
    study.ask("show the second one")
    assert study.state["layers"][0]["value"] == turn.values["materials"][1]["value"]


def test_boundaries_are_seen_through_one_another():
    study = ocula.open(phantoms.shells(), size=SIZE)
    assert study.ask("highlight tissue boundaries").status == "done"
    opacities = [layer["opacity"] for layer in study.state["layers"]]
    assert opacities[0] < opacities[1] < opacities[2] == 1


def test_the_map_is_charted_with_its_numbers(tmp_path):
    study = ocula.open(phantoms.shells(), size=SIZE)
    assert len(study.ask("plot the similarity map").values["isovalues"]) == 3
    first, second, alike = np.loadtxt(study.save(tmp_path / "m.csv"), delimiter=",", skiprows=1).T
    assert alike[first == second].max() == 1 and alike[abs(first - second) > 150].max() < 0.7


def test_a_meshs_materials_are_found_by_sampling_it():
    grid = pv.ImageData(dimensions=(32, 36, 36))
    grid["heat"] = phantoms.shells()[::2, ::2, ::2].ravel()
    turn = ocula.open(grid.cast_to_unstructured_grid(), size=SIZE).apply(a.ListMaterials())
    assert [int(one["value"] // 100) for one in turn.values["materials"]][:2] == [0, 1]


def test_a_scans_default_transfer_function_rises_at_its_materials():
    study = ocula.open(phantoms.head(teeth=False).astype(np.int16) + 1100, size=SIZE)
    skin = study.apply(a.ListMaterials()).values["materials"][0]["value"]
    study.ask("volume render")
    assert skin in [value for value, opacity in study.state["layers"][0]["transfer"] if opacity]


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.integers(0, 99), st.floats(0, 0.5))
def test_pieces_are_those_that_scipy_finds(seed, share):
    inside = np.random.default_rng(seed).random((7, 9, 11)) < share
    ranks, sizes = ranked_pieces(inside)
    labels, _ = ndimage.label(inside)
    assert list(sizes) == sorted(np.bincount(labels.ravel())[1:], reverse=True)
    assert len({*zip(ranks.ravel(), labels.ravel(), strict=True)}) == len(sizes) + 1


@pytest.mark.parametrize("start", ["isosurface at 50", "threshold above 50"])
@pytest.mark.parametrize(
    ("request_", "count", "span"),
    [
        ("keep only the largest piece", 1, (4, 28)),
        ("just the second largest component", 1, (33, 47)),
        ("the two biggest pieces only", 2, (4, 47)),
        ("without the specks", 3, (4, 60)),
        ("remove the specks and drop the largest piece", 2, (33, 60)),
    ],
)
def test_pieces_are_kept_by_size(start, request_, count, span):
    study = ocula.open(phantoms.islands(), size=SIZE)
    study.ask(start)
    turn = study.ask(request_)
    assert (turn.status, turn.values["count"]) == ("done", count)
    assert study.state["camera"]["target"][0] == pytest.approx(np.mean(span), abs=3)


def test_a_piece_is_coloured_and_the_others_stay():
    study = ocula.open(phantoms.islands(), size=SIZE)
    study.ask("isosurface at 50 in blue")
    assert study.ask("colour the largest piece red").status == "done"
    rest, piece = study.state["layers"]
    assert (rest["color"], rest["pieces"]["without"]) == ("#0000ff", [1])
    assert (piece["color"], piece["pieces"]["only"]) == ("#ff0000", [1])
    assert study.ask("all the pieces again").status == "done"
    (whole,) = study.state["layers"]
    assert whole["color"] == "#0000ff" and not whole.get("pieces")


@pytest.mark.parametrize(
    "request_", ["zoom in on the largest piece", "keep only the ninth largest piece"]
)
def test_what_cannot_be_done_to_a_piece_changes_nothing(request_):
    study = ocula.open(phantoms.islands(), size=SIZE)
    study.ask("isosurface at 50")
    before = study.state
    assert study.ask(request_).status in ("unclear", "failed")
    assert study.state == before
