"""A microscopist's words, by the state and the numbers that they lead to."""

import numpy as np
import pandas as pd
import pytest
import tifffile
from skimage.measure import regionprops_table

import ocula
from ocula.study import media
from tests.microscopy.conftest import done
from tests.microscopy.writers import write_lif


@pytest.fixture(autouse=True)
def undrawn(monkeypatch):
    monkeypatch.setattr(media, "draw", lambda *_: None)


def shown(study, *keys):
    layers = (layer for layer in study.state["layers"] if layer["visible"])
    return [(layer["data"]["field"], *(layer[key] for key in keys)) for layer in layers]


def table_of(study, folder):
    return pd.read_csv(study.save(folder / "table.csv")).set_index("label").sort_index()


@pytest.mark.parametrize("request_", ["merge the channels", "show all channels", "make composite"])
def test_all_channels_join_the_slice_in_their_dyes_colours(stains, request_):
    done(stains, "slice 1", request_)
    assert shown(stains, "index", "color") == [("DAPI", 1, "#4070ff"), ("GFP", 1, "#22cc44")]


def test_each_channel_has_its_own_look_and_all_move_together(stains):
    done(stains, "DAPI in blue and GFP in red on slice 3", "DAPI 100-2000", "hide GFP")
    done(stains, "slice 4", "show GFP", "swap the colours", "set the GFP range to 5-50")
    assert shown(stains, "index", "color", "color_range") == [
        ("DAPI", 4, "#ff0000", [100, 2000]),
        ("GFP", 4, "#0000ff", [5, 50]),
    ]


def test_another_slice_is_a_composite_too(stains):
    done(stains, "merge DAPI in blue, GFP in red", "add an x slice")
    assert shown(stains, "axis", "color")[2:] == [("DAPI", "x", "#0000ff"), ("GFP", "x", "#ff0000")]


def test_contrast_saturates_that_share_of_the_slice(tmp_path):
    pixels = np.random.default_rng(0).gamma(2, 300, (3, 100, 200)).astype("u2") * [
        [[1]],
        [[2]],
        [[3]],
    ]
    tifffile.imwrite(tmp_path / "a.tif", pixels.astype("u2"), photometric="minisblack")
    study = ocula.open(tmp_path / "a.tif")
    for request, share in (("auto contrast", 0.0035), ("saturate 2%", 0.02)):
        done(study, "slice 1", request)
        ((_, (low, high)),) = shown(study, "color_range")
        assert (pixels[1] > high).mean() == pytest.approx(share / 2, rel=0.1)
        assert (pixels[1] < low).mean() == pytest.approx(share / 2, rel=0.15)


def test_a_channel_that_is_not_there_is_answered_with_those_that_are(stains):
    for request in ("show the phalloidin", "channel 5 in red"):
        turn = stains.ask(request)
        assert turn.status == "unclear" and "DAPI and GFP" in turn.reply


def test_another_series_has_its_own_channels(tmp_path):
    write_lif(tmp_path / "a.lif")
    study = ocula.open(tmp_path / "a.lif")
    done(study, "merge the channels")
    assert shown(study, "color") == [("DAPI", "#0000ff"), ("GFP", "#00ff00")]
    done(study, "show series 2", "DAPI in cyan")
    assert shown(study, "color") == [("Series002 DAPI", "#00ffff"), ("Series002 GFP", "#00ff00")]


def test_labels_are_measured_in_each_channel(stains, tmp_path):
    done(stains, "size, mean and integrated density for each label")
    table = table_of(stains, tmp_path)
    image = np.moveaxis(tifffile.imread(tmp_path / "cells.ome.tif")[0], 1, -1)
    labels = tifffile.imread(tmp_path / "cells_masks.tif")[0]
    known = regionprops_table(
        labels, image, ("area", "num_pixels", "intensity_mean"), spacing=(2, 0.5, 0.5)
    )
    np.testing.assert_allclose(table["volume"], known["area"])
    for at, name in enumerate(("DAPI", "GFP")):
        np.testing.assert_allclose(table[f"mean_{name}"], known[f"intensity_mean-{at}"])
        np.testing.assert_allclose(
            table[f"sum_{name}"], table[f"mean_{name}"] * known["num_pixels"]
        )


@pytest.mark.slow
def test_real_nuclei_have_scikit_images_sizes_and_intensities(real_data, tmp_path):
    image, labels = (real_data / "volumes" / f"nuclei{end}.tif" for end in ("", "_label"))
    names = {
        "voxels": "area",
        "mean": "intensity_mean",
        "max": "intensity_max",
        "std": "intensity_std",
    }
    known = regionprops_table(tifffile.imread(labels), tifffile.imread(image), names.values())
    for opened in (image, labels):
        done(
            study := ocula.open(opened),
            "size, mean intensity and standard deviation for each label",
        )
        table = table_of(study, tmp_path)
        for column, name in names.items():
            np.testing.assert_allclose(table[column], known[name], rtol=1e-9)


@pytest.mark.slow
def test_an_ome_zarrs_labels_are_outlined_and_measured(real_data, tmp_path):
    study = ocula.open(real_data / "multires" / "zarr" / "6001240_labels_v0.5.zarr")
    done(
        study,
        "merge the channels and outline the nuclei",
        "size and mean intensity of each nucleus",
    )
    assert shown(study, "color", "outline")[1:] == [
        ("Dapi", "#ffff00", False),
        ("labels 0", None, True),
    ]
    table = table_of(study, tmp_path)
    assert len(table) == 61 and table["mean_Dapi"].median() > 3 * 90


def test_saturation_is_counted_by_channel_and_by_label(stains):
    values = done(stains, "how many are saturated").values
    assert (values["count_DAPI"], values["count_GFP"], values["level_GFP"]) == (0, 5, 4095)
    assert done(stains, "how many labels are saturated in GFP?").values["count"] == 0


def test_labels_of_another_shape_are_refused(stains, tmp_path):
    tifffile.imwrite(
        tmp_path / "other.tif", tifffile.imread(tmp_path / "cells_masks.tif")[0, :, :30]
    )
    turn = stains.ask("outline other.tif")
    assert turn.status == "failed" and "40 × 30 × 5" in turn.reply


@pytest.mark.parametrize("before", [(), ("show the labels",)])
@pytest.mark.parametrize("request_", ["show only the biggest", "the biggest one"])
def test_the_biggest_of_labels_is_a_label(before, request_):
    labels = np.zeros((12, 12, 40), "u1")
    # The two that touch are together larger than the largest.
    labels[2:10, 2:10, 2:9], labels[2:10, 2:10, 9:16], labels[2:10, 2:10, 20:30] = 7, 9, 4
    done(study := ocula.open(labels), *before, request_)
    assert [row[1:] for row in shown(study, "kind", "value")] == [("label", 4)]


def test_what_was_measured_by_its_values_can_be_shown(stains):
    turn = done(stains, "volume of the bits above 200 and show them")
    assert turn.values["volume"] == 20 * 20 * 5 * 0.5
    assert shown(stains, "kind", "range") == [("DAPI", "isovolume", [200, 1000])]
