"""Small scans whose files place them in a patient."""

import nibabel
import numpy as np
import pyvista as pv

import ocula
from ocula.render.geometry import shape_of
from ocula.render.script import value
from ocula.render.stage import staged
from tests.pictures import SIZE
from tests.sources.writers import dicom_image

TO_LPS = np.diag([-1, -1, 1, 1])
TURNS = {
    "plain": np.eye(3),
    "flipped": np.diag([-1, 1, 1]),
    "permuted": np.array([[0, 0, -1], [1, 0, 0], [0, -1, 0]]),
    "oblique": pv.Transform().scale(-1, 1, 1).rotate_x(12).rotate_z(15).matrix[:3, :3],
}


def affine(turn, shape, spacing, middle=(0, 0, 0)):
    """From indices to RAS, with the grid's middle at a place."""
    matrix = np.eye(4)
    matrix[:3, :3] = TURNS[turn] * spacing
    matrix[:3, 3] = middle - matrix[:3, :3] @ (np.subtract(shape, 1) / 2)
    return matrix


def places(matrix, shape):
    """In RAS, indexed i, j, k."""
    return nibabel.affines.apply_affine(matrix, np.moveaxis(np.indices(shape), 0, -1))


def nifti(path, values, matrix):
    image = nibabel.Nifti1Image(values, matrix)
    image.header.set_xyzt_units("mm")
    nibabel.save(image, path)
    return path


def series(folder, values, matrix, **tags):
    """The same scan as DICOM, whose world is LPS."""
    folder.mkdir(exist_ok=True)
    steps = (TO_LPS @ matrix)[:3].T
    sizes = np.linalg.norm(steps[:2], axis=1)
    tags |= {
        "ImageOrientationPatient": (steps[:2] / sizes[:, None]).round(8).ravel().tolist(),
        "PixelSpacing": sizes[::-1].round(8).tolist(),
    }
    for k in range(values.shape[2]):
        plane = np.ascontiguousarray(values[..., k].T)
        file = dicom_image(plane, steps[3] + k * steps[2], **tags)
        file.save_as(folder / f"{file.SeriesInstanceUID}.{k}.dcm", enforce_file_format=True)
    return folder


def asked(source, *requests, **options):
    """The study and its last turn, after requests that must be carried out."""
    study = ocula.open(source, size=SIZE, **options)
    for request in requests:
        turn = study.ask(request)
        assert turn.status == "done", turn.reply
    return study, turn


def plane_of(study, place=-1):
    """The world positions and the values that a slice is drawn with."""
    scene, workspace = study._conversation.state, study._conversation.workspace
    with staged(scene, workspace, SIZE) as stage:
        layer = scene.layers[place]
        shape, name = value(shape_of(layer, stage.datasets)), stage.datasets.block(layer.data).name
        points = shape.points if name in shape.point_data else shape.cell_centers().points
        return np.asarray(points), np.asarray(shape[name])
