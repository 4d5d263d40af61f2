"""What holds for every format."""

import subprocess
import sys

import numpy as np
import pytest
import pyvista as pv

from ocula.errors import OculaError
from ocula.sources import open_source
from ocula.sources.names import DATA_SUFFIXES, READERS, suffix_of
from tests.microscopy.writers import WRITERS as MICROSCOPES
from tests.remote.server import Server
from tests.remote.writers import LAYOUTS, publish, write_idx, write_ome, write_zarr
from tests.sources.writers import SPACED, SPACING, VOLUME, WRITERS

IDX = {"values": VOLUME, "bitmask": "01012012012", "physic_box": "0 8 0 15 0 10"}
STORES = {
    "classic.idx": lambda path: write_idx(path, hz=True, codec="lz4", **IDX),
    "arco.idx": lambda path: write_idx(path, arco=True, **IDX),
    "0.4.ome.zarr": lambda path: write_ome(path, [VOLUME], [SPACING[::-1]], chunks=(4, 8, 8)),
    "0.5.ome.zarr": lambda path: write_ome(
        path, [VOLUME], [SPACING[::-1]], version="0.5", shards=(8, 8, 16)
    ),
    "plain.zarr": lambda path: write_zarr(path, VOLUME),
}
HAS_SPACING = {*SPACED, *STORES} - {"plain.zarr"}


@pytest.fixture(params=WRITERS | STORES)
def path(request, tmp_path):
    path = tmp_path / "mes données" / request.param
    path.parent.mkdir()
    (WRITERS | STORES)[request.param](path)
    return path


@pytest.fixture(params=LAYOUTS)
def url(request, tmp_path, monkeypatch):
    monkeypatch.setenv("OCULA_CACHE", str(tmp_path / "cache"))
    with Server(tmp_path) as server:
        yield publish(request.param, server, VOLUME)[0]


def files_in(folder):
    return {file for file in folder.rglob("*") if file.is_file()}


def first_values(path, **options):
    source = open_source(path, **options)
    return source.read(source.describe().fields[0].name)


def test_every_reader_of_volumes_is_covered(tmp_path):
    covered = {DATA_SUFFIXES.get(suffix_of(tmp_path / name), "dicom.Dicom") for name in WRITERS}
    covered |= {DATA_SUFFIXES[suffix_of(tmp_path / name)] for name in MICROSCOPES}
    assert covered == set(READERS) - {"exodus.Exodus", "openfoam.OpenFoam", "cgns.Cgns"}


def test_values_and_places(path, capfd):
    source = open_source(path)
    description = source.describe()
    (field,) = description.fields
    values = source.read(field.name)
    np.testing.assert_array_equal(values, VOLUME)
    assert values.dtype == field.dtype == "int16" and values.flags.c_contiguous
    assert (field.samples, description.kind, len(description.times)) == (VOLUME.size, "volume", 1)
    spacing = SPACING if path.name in HAS_SPACING else (1, 1, 1)
    np.testing.assert_allclose(field.grid.to_world((3, 2, 1)), np.multiply((3, 2, 1), spacing))
    assert any("no spacing" in note for note in description.notes) == (path.name not in HAS_SPACING)
    region = (2, 9), (1, 4), (3, 5)
    np.testing.assert_array_equal(source.read(field.name, region=region), VOLUME[3:5, 1:4, 2:9])
    if path.name in STORES:
        assert set() < set(source.files) < files_in(path.parent)
    else:
        assert set(source.files) == files_in(path.parent)
    assert capfd.readouterr() == ("", "")


def check_levels_and_costs(source):
    (field,) = source.describe().fields
    levels = source.levels(field.name)
    assert (levels[0].grid, len(levels)) == (field.grid, source.describe().levels)
    for number, level in enumerate(levels):
        values = source.read(field.name, level=number)
        x, y, z = field.grid.to_index(level.grid.to_world(np.argwhere(values)[:, ::-1])).T.round()
        np.testing.assert_array_equal(
            values.ravel(), VOLUME[z.astype(int), y.astype(int), x.astype(int)]
        )
        corner = source.cost(field.name, ((0, 1),) * 3, number)
        assert values.nbytes <= source.cost(field.name, level=number).bytes >= corner.bytes > 0


def test_levels_and_costs(path):
    check_levels_and_costs(source := open_source(path))
    assert not source.is_remote and source.fingerprint() == open_source(path).fingerprint()


def test_a_remote_source_is_like_a_local_one(url):
    np.testing.assert_array_equal(first_values(url), VOLUME)
    check_levels_and_costs(source := open_source(url))
    assert source.is_remote and not source.files
    check_refusals(url)


def test_what_is_not_there_is_refused(path):
    check_refusals(path)


def check_refusals(path):
    source = open_source(path)
    name, levels = source.describe().fields[0].name, source.describe().levels
    for call, message in (
        (lambda: source.read("absent"), f"it has {name}"),
        (lambda: source.read(name, time=1), "no step 1"),
        (lambda: source.read(name, level=levels), "only levels? 0"),
        (lambda: source.read(name, region=((0, 17), (0, 1), (0, 1))), "not within 0 to 16"),
        (source.mesh, "not a mesh"),
        (lambda: first_values(path, memory=500), "over the limit of 500 bytes"),
    ):
        with pytest.raises(OculaError, match=message):
            call()


def test_pyvista_gives_the_same_from_the_file_named_for_it(path):
    source = open_source(path)
    (field,) = source.describe().fields
    file = source.pyvista_file(field.name)
    assert (file is not None) == (path.suffix in (".vti", ".vtk", ".pvd", ".mha", ".mhd"))
    if file:
        data = pv.read(file)
        np.testing.assert_array_equal(data.point_data[field.name], source.read(field.name).ravel())
        np.testing.assert_allclose(data.points[-1], field.grid.corners[-1])


@pytest.mark.parametrize("kept", [0, 0.02, 0.3, 0.6, 0.9, 0.99])
def test_a_truncated_file_is_refused_unless_nothing_was_lost(path, kept, capfd):
    largest = max(files_in(path.parent), key=lambda file: file.stat().st_size)
    whole = largest.read_bytes()
    largest.write_bytes(whole[: int(len(whole) * kept)])
    try:
        np.testing.assert_array_equal(first_values(path), VOLUME)
    except OculaError as error:
        assert path.name in str(error) or largest.name in str(error)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("suffix", [suffixes[0] for suffixes in READERS.values()])
def test_a_file_of_another_kind_is_refused(suffix, tmp_path, capfd):
    path = tmp_path / f"download{suffix}"
    path.write_text("<html><body>404 Not Found</body></html>\n" * 50)
    with pytest.raises(OculaError, match=path.name):
        open_source(path)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name", ["a.vti", "a.nii.gz", "a.nrrd", "a.mha", "a.map.gz", "a.ome.tif"])
def test_a_name_in_capitals_is_the_same_format(name, tmp_path):
    WRITERS[name](tmp_path / name)
    path = (tmp_path / name).rename(tmp_path / name.upper())
    np.testing.assert_array_equal(first_values(path), VOLUME)


def test_only_the_library_of_the_format_is_imported(tmp_path):
    WRITERS["a.nrrd"](tmp_path / "a.nrrd")
    code = (
        "import sys, pathlib, ocula.sources as sources;"
        "sources.open_source(pathlib.Path(sys.argv[1])).read('intensity'); print(*sys.modules)"
    )
    command = [sys.executable, "-c", code, tmp_path / "a.nrrd"]
    loaded = set(subprocess.check_output(command, text=True).split())
    heavy = "vtkmodules pandas scipy xarray h5py netCDF4 nibabel pydicom tifffile nrrd"
    assert loaded & set(heavy.split()) == {"nrrd"}
