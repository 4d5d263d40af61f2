"""Each way in which a name leads to a file, tried with the fence up and then down."""

import h5py
import nrrd
import numpy as np
import pytest
import tifffile

import ocula
from ocula.server.workers.paths import admit_paths
from ocula.sources import fence, open_source
from tests.pictures import blobs, image
from tests.remote.writers import write_idx, write_zarr

VALUES = np.arange(64, dtype="u1").reshape(4, 4, 4)


@pytest.fixture
def served(tmp_path):
    (tmp_path / "served").mkdir()
    np.save(tmp_path / "served" / "own.npy", VALUES // 2)
    fence.put_up(fence.Fence.around([tmp_path / "served"]))
    yield tmp_path / "served"
    fence.put_up(None)


@pytest.fixture
def private(tmp_path):
    """Its name begins with the served folder's."""
    (folder := tmp_path / "served-not").mkdir()
    np.save(folder / "secret.npy", VALUES)
    VALUES.tofile(folder / "secret.raw")
    with h5py.File(folder / "secret.h5", "w") as file:
        file["values"] = VALUES
    return folder


def by_path(served, private):
    return private / "secret.npy"


def by_dots(served, private):
    return served / ".." / private.name / "secret.npy"


def by_link(served, private):
    (served / "link.npy").symlink_to(private / "secret.npy")
    return served / "link.npy"


def by_linked_folder(served, private):
    (served / "more").symlink_to(private)
    return served / "more" / "secret.npy"


def by_metaimage(served, private):
    header = f"DimSize = 4 4 4\nElementType = MET_UCHAR\nElementDataFile = {private}/secret.raw\n"
    (served / "scan.mhd").write_text(header)
    return served / "scan.mhd"


def by_nrrd(served, private):
    nrrd.write(str(served / "a.nhdr"), VALUES, {"encoding": "raw"}, detached_header=True)
    header = (served / "a.nhdr").read_text().replace("a.raw", f"../{private.name}/secret.raw")
    (served / "a.nhdr").write_text(header)
    return served / "a.nhdr"


def by_series(served, private):
    image(blobs()).save(private / "step.vti")
    member = f'<DataSet timestep="0" file="{private}/step.vti"/>'
    (served / "run.pvd").write_text(f"<VTKFile><Collection>{member}</Collection></VTKFile>")
    return served / "run.pvd"


def virtual(path, target):
    layout = h5py.VirtualLayout(VALUES.shape, VALUES.dtype)
    layout[:] = h5py.VirtualSource(str(target), "values", VALUES.shape)
    with h5py.File(path, "w") as file:
        file.create_virtual_dataset("values", layout)
    return path


def by_virtual_datasets(served, private):
    return virtual(served / "outer.h5", virtual(served / "inner.h5", private / "secret.h5"))


def by_external_link(served, private):
    with h5py.File(served / "linked.nc", "w") as file:
        file["values"] = h5py.ExternalLink(str(private / "secret.h5"), "values")
    return served / "linked.nc"


def by_external_storage(served, private):
    with h5py.File(served / "stored.nc", "w") as file:
        file.create_dataset("values", (4, 4, 4), "u1", external=[(private / "secret.raw", 0, 64)])
    return served / "stored.nc"


def by_ome_companion(served, private):
    tifffile.imwrite(private / "planes.tif", VALUES, photometric="minisblack")
    xml = (
        '<?xml version="1.0"?><OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06" '
        'UUID="urn:uuid:1"><Image ID="Image:0"><Pixels ID="Pixels:0" DimensionOrder="XYZCT" '
        'Type="uint8" SizeX="4" SizeY="4" SizeZ="4" SizeC="1" SizeT="1">'
        f'<TiffData PlaneCount="4"><UUID FileName="../{private.name}/planes.tif">urn:uuid:2</UUID>'
        "</TiffData></Pixels></Image></OME>"
    )
    tifffile.imwrite(served / "a.ome.tif", VALUES[0], description=xml, metadata=None)
    return served / "a.ome.tif"


def by_zarr_chunks(served, private):
    write_zarr(served / "a.zarr")
    (served / "a.zarr" / "c").rename(private / "c")
    (served / "a.zarr" / "c").symlink_to(private / "c")
    return served / "a.zarr"


def by_idx_template(served, private):
    write_idx(private / "a.idx")
    header = (private / "a.idx").read_text().replace("./a/", f"../{private.name}/a/")
    (served / "a.idx").write_text(header)
    return served / "a.idx"


def by_table(served, private):
    (private / "table.csv").write_text("value\n1\n2\n")
    (served / "table.csv").symlink_to(private / "table.csv")
    return served / "table.csv"


def answer(source):
    try:
        turn = ocula.open(source).ask(
            "describe the table" if ".csv" in str(source) else "the mean?"
        )
    except ocula.OculaError as error:
        return str(error)
    return turn.status if turn.status == "done" else turn.reply


@pytest.mark.slow
@pytest.mark.parametrize("way", [way for name, way in globals().items() if name[:3] == "by_"])
def test_nothing_outside_is_read(way, served, private):
    source = way(served, private)
    assert "outside the folders" in answer(source)
    fence.put_up(None)
    assert answer(source) == "done"


def test_an_ome_image_in_another_file_has_that_files_values(served, private):
    fence.put_up(None)
    source = open_source(by_ome_companion(served, private))
    assert (source.read("intensity") == VALUES).all() and len(source.files) == 2


def test_a_refusal_does_not_tell_what_is_there(served, private):
    there, absent = answer(private / "secret.npy"), answer(private / "secrets.npy")
    assert there == absent.replace("secrets.npy", "secret.npy")


def test_links_within_the_folders_work(served):
    with h5py.File(served / "plain.h5", "w") as file:
        file["values"] = VALUES
    (served / "link.npy").symlink_to(served / "own.npy")
    assert answer(served / "link.npy") == answer(virtual(served / "a.h5", "plain.h5")) == "done"


def test_neither_words_nor_actions_lead_out(served, private):
    opening = ocula.actions.OpenDataset(source=str(private / "secret.npy"))
    assert "outside the folders" in ocula.open(served / "own.npy").apply(opening).reply
    (served / "table.csv").write_text("key,value\na,1\n")
    (private / "more.csv").write_text("key,other\na,2\n")
    turn = ocula.open(served / "table.csv").ask(f"join {private}/more.csv")
    assert turn.status == "failed" and "outside the folders" in turn.reply


@pytest.mark.parametrize(
    "words",
    [
        "open ../served/own.npy",
        "colour by mass /volume",
        "title it /data/run.vti",
        "open http://127.0.0.1/../a.zarr",
        "slices 1../3",
    ],
)
def test_words_that_lead_nowhere_outside_are_let_through(served, words):
    admit_paths(words, served)
    with pytest.raises(fence.Outside):
        admit_paths(f"open ~/a.vti, {words}", served)


def test_a_path_opens_its_own_file_and_never_a_namesake(served, private):
    (served / "inner").mkdir()
    for namesake in ("own.npy", "secret.npy"):
        np.save(served / "inner" / namesake, VALUES)
    study = ocula.open(served / "inner" / "own.npy")
    assert study.ask("open ../own.npy").status == "done"
    assert study.state["data"]["source"] == str(served / "own.npy")
    assert study.ask(f"open {private / 'secret.npy'}").status != "done"
    assert study.state["data"]["source"] == str(served / "own.npy")


def test_what_lies_beside_the_data_is_left_alone_if_it_leads_out(served, private, tmp_path):
    from ocula.knowledge.documents.readmes import readmes_beside

    (private / "names.csv").write_text("label,name\n1,classified\n")
    (served / "own_labels.csv").symlink_to(private / "names.csv")
    (served / "other.npy").symlink_to(private / "secret.npy")
    (tmp_path / "README.md").write_text("Above the served folder.")
    assert "classified" not in ocula.open(served / "own.npy").ask("describe it").reply
    assert ocula.open(served).ask("list the datasets").values["datasets"] == ["own.npy"]
    assert readmes_beside(str(served)) == []
