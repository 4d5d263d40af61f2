import numpy as np
import pytest
import tifffile

import ocula


@pytest.fixture
def stains(tmp_path):
    """Two squares that overlap, and labels beside them that move along x from plane to plane and
    from step to step. The labels' file has no spacing, as segmenters write it."""
    pixels = np.zeros((2, 5, 2, 40, 40), np.uint16)
    pixels[:, :, 0, 5:25, 5:25], pixels[:, :, 1, 15:35, 15:35] = 1000, 500
    pixels[:, :, 1, 39, 39] = 4095
    said = {"axes": "TZCYX", "Channel": {"Name": ["DAPI", "GFP"]}}
    said |= {"PhysicalSizeX": 0.5, "PhysicalSizeY": 0.5, "PhysicalSizeZ": 2}
    tifffile.imwrite(tmp_path / "cells.ome.tif", pixels, metadata=said)
    labels = np.zeros((2, 5, 40, 40), np.uint16)
    for step, z in np.ndindex(2, 5):
        left = 2 + 4 * z + 6 * step
        labels[step, z, 6:14, left : left + 6], labels[step, z, 30:38, 34:40] = 1, 2
    tifffile.imwrite(tmp_path / "cells_masks.tif", labels, imagej=True, metadata={"axes": "TZYX"})
    return ocula.open(tmp_path / "cells.ome.tif", size=(320, 320))


def done(study, *requests):
    for request in requests:
        turn = study.ask(request)
        assert turn.status == "done", turn.reply
    return turn
