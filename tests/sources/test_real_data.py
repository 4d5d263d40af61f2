"""Files that other programs wrote, against the shapes and ranges measured with other readers."""

import numpy as np
import pytest

from ocula.sources import open_source
from ocula.sources.collection import Collection

# Shape as x, y, z or a mesh's points; lowest and highest over all times; a field if not the first.
EXPECTED = {
    "EMD-3001.map": ((43, 25, 73), -0.3681, 0.72161),
    "EMD-3197.map": ((20, 20, 20), -4.134, 5.5767),
    "HeadMRVolume.mhd": ((48, 62, 42), 0, 255),
    "LIDC2.mha": ((256, 256, 133), 0, 255),
    "aneurism.vti": ((256, 256, 256), 0, 255),
    "bonsai.vti": ((256, 256, 256), 0, 255),
    "carotid.vtk": ((76, 49, 45), -22.63, 16.618, "vectors"),
    "cth.vtr": ((128, 64, 64), -2.359e10, 1.1204e11, "Pressure"),
    "dicom_t1": ((274, 384, 64), 0, 231),
    "disk_out_ref.ex2": (8499, 293.1, 913.15),
    "engine.vti": ((256, 256, 128), 0, 255),
    "enzo_moving7_0010.h5": ((16, 16, 16), 0.09968, 22.178, "Grid00000001/Density"),
    "frogtissue.mhd": ((500, 470, 136), 0, 29),
    "fuel.nii.gz": ((64, 33, 32), 0, 255),
    "headsq.vti": ((128, 128, 93), 0, 4095),
    "headsq_quarter.vti": ((64, 64, 93), 0, 3926),
    "hydrogen.vti": ((64, 64, 64), 0, 1),
    "idr6001240.ome.tif": ((67, 68, 236), 5, 4095),
    "ironProt.vtk": ((68, 68, 68), 0, 255),
    "isabel/isabel.pvd": ((125, 125, 25), 0, 78.659),
    "kitchen.vtk": ((28, 24, 17), -0.4507, 0.31544, "velocity"),
    "neghip_64x64x64_uint8.raw": ((64, 64, 64), 0, 255),
    "notch_disp.vtu": (12717, -1.038e-07, 2.7927e-06),
    "nuclei.tif": ((256, 256, 60), 0, 65535),
    "nuclei_label.tif": ((256, 256, 60), 0, 20),
    "stroke_FLAIR.nii.gz": ((124, 160, 140), 0, 255),
    "stroke_T1.nii.gz": ((124, 160, 140), 0, 252),
    "tooth.nrrd": ((103, 94, 161), 0, 255),
    "tos_O1_2001-2002.nc": ((180, 170, 1), 271.2, 305.5),
    "viscous_fingers/viscous_fingers.pvd": ((64, 64, 64), 0, 117.52),
}


def test_every_volume(real_data, capfd):
    datasets = Collection(real_data / "volumes").datasets
    assert {entry.name for entry in datasets} == set(EXPECTED)
    for entry in datasets:
        shape, low, high, *named = EXPECTED[entry.name]
        source = open_source(entry.path)
        description = source.describe()
        field = next(f for f in description.fields if f.name in named or not named)
        steps = [source.read(field.name, time) for time in range(len(description.times))]
        found = min(map(np.nanmin, steps)), max(map(np.nanmax, steps))
        assert (field.grid.shape if field.grid else field.samples) == shape, entry.name
        assert found == pytest.approx((low, high), rel=1e-3, abs=1e-9 * high), entry.name
        for other in description.fields:
            assert source.read(other.name).size == other.samples * other.components
    assert capfd.readouterr() == ("", "")
