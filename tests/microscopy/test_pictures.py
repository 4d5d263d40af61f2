"""Composites and outlines, judged by their pixels."""

import numpy as np
import pytest
import pyvista as pv
from skimage.measure import regionprops
from skimage.segmentation import expand_labels

from ocula.render.shipped.channels import label_outlines
from tests.microscopy.conftest import done
from tests.pictures import difference, pixels
from tests.scene.test_scripts import redrawn

BARE = "hide the colour bar, the legend and the time stamp"
TINTS = "DAPI in red 0-1000, GFP in green 0-1000"


def image_in(turn):
    """The picture without the page around it."""
    rgb = pixels(turn)
    rows, columns = (np.flatnonzero((rgb.max(axis=2) < 30).sum(axis=a) > 15) for a in (1, 0))
    return rgb[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]


def at(image, x, y, width=40):
    return image[round(y / 39 * len(image)), round(x / (width - 1) * image.shape[1])]


def left_edge(turn, width=40):
    """Of the cyan outline in the image's upper half, in the data's pixels."""
    image = image_in(turn)
    is_cyan = image[: len(image) // 2, :, 2] > 150
    return np.flatnonzero(is_cyan.any(axis=0))[0] / image.shape[1] * (width - 1)


def test_channels_add_up_each_by_its_own_range_and_gamma(stains):
    image = image_in(done(stains, f"{TINTS}, {BARE}"))
    seen = [at(image, *place) for place in ((10, 10), (20, 20), (30, 30), (30, 5))]
    np.testing.assert_allclose(seen, [(255, 0, 0), (255, 128, 0), (0, 128, 0), (0, 0, 0)], atol=2)
    image = image_in(done(stains, "DAPI 0-4000, gamma 2 on GFP"))
    np.testing.assert_allclose(at(image, 20, 20), (64, 64, 0), atol=2)


@pytest.mark.slow
def test_split_channels_end_in_their_merge(stains):
    image = image_in(done(stains, f"{TINTS}, {BARE}, split the channels"))
    middles = [at(panel, 20, 20) for panel in np.array_split(image, 3, axis=1)]
    np.testing.assert_allclose(middles, [(255, 0, 0), (0, 128, 0), (255, 128, 0)], atol=2)


@pytest.mark.slow
def test_outlines_follow_the_slice_the_step_the_spacing_and_the_crop(stains):
    turn = done(stains, f"{TINTS}, {BARE}, outline the labels in cyan")
    assert left_edge(turn) == pytest.approx(9.5, abs=0.6)
    for request, edge in (
        ("move the slice to 4", 17.5),
        ("next time step", 23.5),
        ("the spacing is 0.2, 0.2, 1 um", 23.5),
        ("max projection", 7.5),
    ):
        assert left_edge(done(stains, request)) == pytest.approx(edge, abs=0.6), request
    assert left_edge(done(stains, "crop x from 0 to 19"), 20) == pytest.approx(7.5, abs=0.6)


@pytest.mark.slow
def test_the_script_draws_the_same_picture(stains, tmp_path):
    turn = done(stains, "merge the channels, gamma 0.5, outline the labels, split the channels")
    assert difference(redrawn(stains.save(tmp_path / "view.py")), pixels(turn)) < 0.1


@pytest.mark.parametrize("seed", range(3))
def test_each_outline_encloses_its_label_where_labels_touch(seed):
    seeds = np.zeros((30, 40), int)
    seeds.ravel()[np.random.default_rng(seed).choice(seeds.size, 12, False)] = np.arange(1, 13)
    labels = expand_labels(seeds, 6)
    plane = pv.ImageData(dimensions=(41, 31, 1))
    plane.cell_data["id"] = labels.ravel()
    lines = label_outlines(plane, "id", (0, 0, 0))
    for region in regionprops(labels):
        inside = np.pad(region.image, 1)
        edges = sum(np.count_nonzero(np.diff(inside, axis=axis)) for axis in (0, 1))
        own = lines.extract_cells(lines.cell_data["id"] == region.label)
        top, left, bottom, right = region.bbox
        assert own.n_cells == 2 * edges and own.bounds[:4] == (left, right, top, bottom)
