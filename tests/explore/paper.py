"""The five objectives of WebVisus's Table I, each on the nearest public data at hand."""

from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from typer.testing import CliRunner

from ocula.cli.commands import app
from tests.remote.server import Server

OBJECTIVES = {
    "T1": ("bonsai.zarr", "Find interesting patterns in the current data"),
    "T2": (
        "catalog:",
        "Find a three dimensional tomography or micro CT dataset and inspect its internal "
        "structure within 2 MB",
    ),
    "T3": ("idx/headsq/visus.idx", "Identify the current dataset and produce an internal overview"),
    "T4": ("nuclei.zarr", "Characterize pore and solid regions using slices and an isovolume"),
    "T5": (
        "catalog:",
        "Find a time varying atmospheric volume and inspect its spatial and temporal structure "
        "within 2 MB",
    ),
}
_CONVERTED = "bonsai.vti", "engine.vti", "nuclei.tif"
_LISTED = {
    "engine.zarr": "Engine block,X-ray computed tomography of a cast engine block",
    "nuclei.zarr": "Nuclei,Fluorescence microscopy of cell nuclei",
    "idx/isabel/visus.idx": "Hurricane Isabel,Wind speed in a weather simulation over time",
    "zarr/tubhiswt4D_sub.zarr": "Worm embryo,Time-lapse microscopy of tubulin",
}


@contextmanager
def served(data):
    """Over HTTP, and listed in the catalog. Gives a function from a name to a source."""

    def run(*arguments):
        result = CliRunner().invoke(app, [*map(str, arguments)])
        assert result.exit_code == 0, result.output

    with TemporaryDirectory() as folder, Server(folder) as own, Server(data / "multires") as shared:

        def source_of(name):
            return name if ":" in name else f"{(shared if '/' in name else own).url}/{name}"

        for name in _CONVERTED:
            run("convert", data / "volumes" / name, Path(folder, name).with_suffix(".zarr"))
        rows = (f"{words},{source_of(name)}\n" for name, words in _LISTED.items())
        (listing := Path(folder, "listing.csv")).write_text(
            "name,description,url\n" + "".join(rows)
        )
        run("catalog", "add", listing)
        yield source_of


def largest_read(turns):
    reads = [one for turn in turns for one in turn.actions if one["action"] == "read_data"]
    return max(read["parameters"]["estimate"] for read in reads)
