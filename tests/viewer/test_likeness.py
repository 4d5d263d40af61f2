"""The browser's view looks like the exported picture. `pytest -s` prints each distance."""

from typing import get_args

import pytest
from PIL import ImageOps

from ocula.state.layers import Layer
from tests.agents.replies import SHRUNK
from tests.agents.test_modules import CLOUD
from tests.viewer.screen import TOLERANCE, distance

pytestmark = pytest.mark.slow

VOLUME = "add_volume", {}
SLICES = "add_slice", {"axis": "orthogonal"}
CLIP = "clip", {"normal": (0.3, -1, 0.2)}
CHANNELS = "actin", "nuclei"


def surface(value, **look):
    return "add_isosurface", {"value": value, **look}


CASES = {
    "isosurface": ("lumps.vti", surface(0.3)),
    "isovolume": (
        "lumps.vti", ("add_isovolume", {"low": 0.2, "high": 0.6, "colormap": "plasma"}), CLIP,
    ),
    "slice": ("lumps.vti", SLICES),
    "volume": ("lumps.vti", VOLUME, CLIP),
    "label": ("organs.vti", ("add_labels", {})),
    "labels": ("many.vti", ("add_labels", {})),
    "surface": ("cells.vtu", ("add_surface", {"style": "edges", "colormap": "magma"}), CLIP),
    "streamlines": ("flow.vti", ("add_streamlines", {"field": "wind", "count": 40, "scale": 3})),
    "glyphs": ("flow.vti", ("add_glyphs", {"field": "wind", "count": 150, "scale": 2})),
    "module": ("lumps.vti", ("add_module", {"code": SHRUNK}), ("add_module", {"code": CLOUD})),
    "maximum projection": ("lumps.vti", ("add_volume", {"blend": "maximum"})),
    "translucent, painted and zoomed": (
        "flow.vti", surface(0.6, field="heat", color_by="wind"), surface(0.2, opacity=0.4),
        ("zoom", {"factor": 2.2}), ("set_background", {"color": "black"}),
    ),
    "oblique slice, log scale and grid": (
        "lumps.vti", ("add_slice", {"normal": (1, 2, 3), "log_scale": True}),
        ("annotate", {"grid": True, "scalebar": True}),
    ),
    "labels as a slice and a volume": ("organs.vti", ("add_slice", {}), VOLUME),
    "tilted and mirrored scan": (
        "tilted.nii", ("add_volume", {"opacity": 0.4}), surface(450), ("add_slice", {"axis": "y"}),
    ),
    "warped slice with its outline": (
        "flow.vti", ("add_slice", {"axis": "x", "field": "heat"}),
        ("warp_by_vector", {"field": "wind", "outline": True}),
    ),
    "lines and arrows on a slice": (
        "flow.vti", ("add_slice", {"field": "heat"}), ("add_isosurface", {"layer": 1}),
        ("add_glyphs", {"layer": 1, "count": 60}),
    ),
    "slab with a ruler": (
        "tilted.nii", ("add_slice", {"thickness": 12, "projection": "mean"}),
        ("set_convention", {"convention": "neurological"}),
        ("add_ruler", {"start": (20, -4, 12), "end": (5, 8, 30)}),
    ),
    "three planes with a threshold": (
        "tilted.nii", ("add_slice", {"axis": "orthogonal", "threshold": 100, "colormap": "hot"}),
        ("tile_slices", {}),
    ),
    "resampled overlay": (
        "lumps.vti", ("add_slice", {}), ("show_data", {"source": "tilted.nii", "colormap": "jet"}),
    ),
    "missing values": ("holed.vti", VOLUME, surface(0.5), ("add_slice", {})),
    "tiny lengths and values": ("tiny.vti", VOLUME, surface(5e-31), ("add_slice", {})),
    "vast lengths and values": ("vast.vti", VOLUME, surface(1e9 + 0.5), ("add_slice", {})),
    "depth, exaggerated": ("ocean.nc", VOLUME, surface(0.5)),
    "map with contours": ("map.nc", ("add_slice", {}), surface(0.4)),
    "photograph": ("photo.tif", ("add_slice", {})),
    "mesh": ("mesh.vtu", VOLUME, surface(0.5), ("add_slice", {})),
    "channels cast": ("channels.ome.tif", *(("add_volume", {"field": c}) for c in CHANNELS)),
    "channels split": ("channels.ome.tif", ("show_channels", {"split": True})),
    "labels outlined": (
        "lumps.vti", ("outline_labels", {"source": "organs.vti"}), ("set_style", {"scale": 5}),
    ),
    "channels sliced": (
        "channels.ome.tif",
        ("add_slice", {"field": "actin", "color": "lime"}),
        ("add_slice", {"field": "nuclei", "color": "magenta"}),
    ),
}  # fmt: skip
KINDS = [kind.model_fields["kind"].default for kind in get_args(get_args(Layer)[0])]


@pytest.mark.parametrize("case", dict.fromkeys([*KINDS, *CASES]))
def test_the_view_is_the_exported_picture_and_not_its_mirror_image(screen, case):
    screen.open(*CASES[case])
    if case in KINDS:
        assert {layer["kind"] for layer in screen.state["scene"]["layers"]} == {case}
    seen, exported = screen.seen(), screen.exported()
    apart, mirrored = distance(seen, exported), distance(ImageOps.mirror(seen), exported)
    print(f"\n{case}: {apart:.1f}; mirrored {mirrored:.1f}")
    assert apart < TOLERANCE < mirrored / 2


@pytest.mark.parametrize("size", [(560, 270), (360, 480)])
def test_in_a_view_of_another_shape_the_picture_is_fitted_whole(screen, size):
    screen.prepare("lumps.vti", SLICES, ("set_title", {"text": "<b>Heat</b>"}))
    screen.visit(size)
    screen.settle()
    assert distance(screen.seen(), screen.exported()) < TOLERANCE


@pytest.mark.parametrize(
    ("layer", "changes"),
    [
        (surface(0.3), [("set_isovalue", {"value": 0.35}), ("rotate", {"azimuth": 10})]),
        (VOLUME, [("set_style", {"colormap": "cividis"}), ("set_style", {"opacity": 0.6})]),
        (("add_slice", {"index": 14}), [("move_slice", {"by": 3})]),
    ],
)
def test_a_picture_that_is_a_little_wrong_is_out_of_tolerance(screen, layer, changes):
    screen.open("lumps.vti", layer)
    seen = screen.seen()
    for change in changes:
        screen.send(change)
        apart = distance(seen, screen.exported())
        print(f"\n{change}: {apart:.1f}")
        assert apart > TOLERANCE
        screen.send(("undo", {}))
