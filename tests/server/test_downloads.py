import json
import zipfile
from io import BytesIO

import pytest

pytestmark = pytest.mark.slow


def test_a_figure_of_pictures_comes_with_each_panels_script(bench):
    study = bench.open("blobs.vti")
    turn = bench.ask(study, "(a) an isosurface at 0.5 (b) a z slice")
    assert turn["status"] == "done" and turn["thumbnail"]
    assert "plot this" not in turn["suggestions"]
    shown = bench.get(f"studies/{study}")
    assert len(set(shown["repairs"])) == len(shown["repairs"])

    offered = {one["role"]: bench.fetch(one["url"]) for one in shown["downloads"]}
    bundle = zipfile.ZipFile(BytesIO(offered["bundle"]))
    a, b = (bundle.read(f"ocula-{study}/figure_panel_{one}/scene.py") for one in "ab")
    assert b"contour" in a and b"contour" not in b


def test_a_crate_tells_of_the_personal_cells_that_it_holds(bench):
    path = bench.folder / "patients.csv"
    path.write_text("patient_name,dose\nAda Byron,3\nMary Anning,5\nJohn Snow,4\n")
    try:
        study = bench.open(path.name)
        assert bench.ask(study, "bar chart of dose by patient_name")["status"] == "done"
        reply = bench.client.get(f"studies/{study}/downloads/crate")
    finally:
        path.unlink()
    assert "may identify people" in json.loads(reply.headers["ocula-warnings"])[-1]
    assert "ro-crate-metadata.json" in zipfile.ZipFile(BytesIO(reply.content)).namelist()
