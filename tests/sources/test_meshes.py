"""VTK's own kinds of data, and Exodus."""

import netCDF4
import numpy as np
import pytest
import pyvista as pv

from ocula.errors import OculaError
from ocula.sources import open_source
from tests.sources.writers import VOLUME, image


@pytest.mark.parametrize("name", ["a.vtu", "a.vtp", "a.vtk"])
def test_a_mesh_with_point_and_cell_fields(name, tmp_path):
    sphere = pv.Sphere().cast_to_unstructured_grid() if name == "a.vtu" else pv.Sphere()
    sphere.clear_data()
    sphere.point_data["flow"] = sphere.points * 2
    sphere.cell_data["stress"] = np.arange(sphere.n_cells, dtype=float)
    sphere.save(tmp_path / name)
    source = open_source(tmp_path / name)
    fields = {f.name: (f.location, f.components, f.grid) for f in source.describe().fields}
    assert fields == {"flow": ("point", 3, None), "stress": ("cell", 1, None)}
    np.testing.assert_array_equal(source.read("flow"), source.mesh().points * 2)
    np.testing.assert_array_equal(source.read("stress"), np.arange(sphere.n_cells))
    assert source.mesh().array_names == []


def test_cell_data_lies_at_the_centres_of_uneven_cells(tmp_path):
    grid = pv.RectilinearGrid([0.0, 1, 4], [0.0, 2, 3, 9], [5.0, 7])
    grid.cell_data["mass"] = np.arange(6.0)
    grid.save(tmp_path / "a.vtr")
    (field,) = open_source(tmp_path / "a.vtr").describe().fields
    np.testing.assert_allclose(field.grid.to_world((1, 2, 0)), grid.cell_centers().points[-1])
    assert field.grid.widths == ((1, 3), (2, 1, 6), (2,))


@pytest.mark.parametrize("spacing", [1e-6, 1e6])
def test_an_image_keeps_its_scale_direction_and_extent(spacing, tmp_path):
    data = image()
    data.spacing, data.offset = (spacing,) * 3, (3, 4, 5)
    data.direction_matrix = [[0, -1, 0], [1, 0, 0], [0, 0, 1]]
    data.save(tmp_path / "a.vti")
    grid = open_source(tmp_path / "a.vti").describe().fields[0].grid
    np.testing.assert_allclose(grid.to_world((15, 11, 4)), data.GetPoint(data.n_points - 1))


def test_a_series_is_in_order_of_time(tmp_path):
    for time in (10, 2):
        image(VOLUME + time).save(tmp_path / f"{time}.vti")
    members = "".join(f'<DataSet timestep="{time}" file="{time}.vti"/>' for time in (10, 2))
    (tmp_path / "a.pvd").write_text(f"<VTKFile><Collection>{members}</Collection></VTKFile>")
    source = open_source(tmp_path / "a.pvd")
    assert source.describe().times == (2, 10)
    np.testing.assert_array_equal(source.read("density", time=1), VOLUME + 10)
    assert source.pyvista_file("density", time=1).name == "10.vti"


@pytest.fixture
def exodus(tmp_path):
    """Two cubes that share a face, each a block; only the second has a stress."""
    points = np.array([(x, y, z) for x in range(3) for y, z in ((0, 0), (1, 0), (1, 1), (0, 1))])
    sizes = {"len_string": 33, "len_name": 33, "time_step": None, "num_dim": 3, "num_nodes": 12}
    sizes |= {"num_elem": 2, "num_el_blk": 2, "num_nod_var": 1, "num_elem_var": 1}
    with netCDF4.Dataset(tmp_path / "a.e", "w", format="NETCDF3_64BIT_OFFSET") as file:
        file.setncatts({"api_version": np.float32(7), "version": np.float32(7), "title": "cubes"})
        file.setncatts({"floating_point_word_size": np.int32(8), "file_size": np.int32(1)})
        for name, size in sizes.items():
            file.createDimension(name, size)

        def put(name, dimensions, values, dtype="f8", **said):
            variable = file.createVariable(name, dtype, dimensions.split())
            variable.setncatts(said)
            variable[:] = values

        def put_names(name, dimension, *names):
            letters = np.array(names, "S33").view("S1").reshape(-1, 33)
            put(name, f"{dimension} len_name", letters, "S1")

        put("time_whole", "time_step", [0.5, 1.5])
        put("eb_status", "num_el_blk", [1, 1], "i4")
        put("eb_prop1", "num_el_blk", [10, 20], "i4")
        file["eb_prop1"].setncattr("name", "ID")
        put_names("eb_names", "num_el_blk", "steel", "")
        put_names("name_nod_var", "num_nod_var", "heat")
        put_names("name_elem_var", "num_elem_var", "stress")
        for axis, line in zip("xyz", points.T, strict=True):
            put(f"coord{axis}", "num_nodes", line)
        for block in (1, 2):
            file.createDimension(f"num_el_in_blk{block}", 1)
            file.createDimension(f"num_nod_per_el{block}", 8)
            dimensions = f"num_el_in_blk{block} num_nod_per_el{block}"
            put(f"connect{block}", dimensions, np.arange(8) + 4 * block - 3, "i4", elem_type="HEX8")
        put("elem_var_tab", "num_el_blk num_elem_var", [[0], [1]], "i4")
        put("vals_elem_var1eb2", "time_step num_el_in_blk2", [[7], [8]])
        put("vals_nod_var1", "time_step num_nodes", [points[:, 0], points[:, 0] * 5])
    return tmp_path / "a.e"


def test_exodus_blocks_are_one_mesh_through_time(exodus, capfd):
    source = open_source(exodus)
    description, mesh = source.describe(), source.mesh(time=1)
    assert [field.name for field in description.fields] == ["heat", "stress", "block"]
    assert description.fields[-1].labels == {10: "steel", 20: "block 20"}
    assert (description.times, mesh.n_points, mesh.n_cells) == ((0.5, 1.5), 12, 2)
    np.testing.assert_array_equal(source.read("heat", time=1), mesh.points[:, 0] * 5)
    np.testing.assert_array_equal(source.read("stress", time=1), [np.nan, 8])
    assert source.pyvista_file("heat") is None
    assert capfd.readouterr() == ("", "")


def test_exodus_truncated_or_too_large(exodus):
    with pytest.raises(OculaError, match="over the limit"):
        open_source(exodus, memory=100)
    exodus.write_bytes(exodus.read_bytes()[:-8])
    with pytest.raises(OculaError, match="truncated"):
        open_source(exodus)
