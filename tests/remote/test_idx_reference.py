"""IDX reads against OpenVisus's own, over random boxes, levels, fields and times."""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.remote.writers import write_idx, write_old_idx

pytestmark = pytest.mark.skipif(
    not find_spec("OpenVisus"), reason="OpenVisusNoGui has no build for this system"
)
ISOLATED = [
    "unshare",
    "--net",
    "--map-root-user",
    "sh",
    "-c",
    'ip link set lo up && exec "$@"',
    "-",
]


def agreeing_reads(folder, *arguments, wrapper=()):
    variables = {"OCULA_CACHE": "cache", "VISUS_HOME": "visus"}
    variables = {name: str(folder / value) for name, value in variables.items()}
    done = subprocess.run(
        [*wrapper, sys.executable, "-m", "tests.remote.openvisus", *arguments],
        cwd=folder,
        env=os.environ | variables | {"PYTHONPATH": str(Path(__file__).parents[2])},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return int(done.stdout.split()[-1])


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("openvisus")
    return folder, agreeing_reads(folder, "write", folder)


@pytest.mark.slow
def test_every_layout_that_openvisus_writes(written):
    assert written[1] > 200


@pytest.mark.slow
def test_what_the_other_tests_write_is_idx_to_openvisus_too(tmp_path):
    paths = [
        write_idx(tmp_path / "a.idx", hz=True, codec="lz4"),
        write_idx(tmp_path / "b.idx", arco=True),
        *(write_old_idx(tmp_path / f"v{version}.idx", version) for version in (1, 2, 4, 5)),
    ]
    assert agreeing_reads(tmp_path, "read", *paths) > 50


@pytest.mark.slow
def test_real_datasets(real_data, tmp_path):
    names = "headsq/visus", "isabel/visus", "cat/rgb", "midx/D/visus", "midx/scalarA/visus"
    paths = [real_data / "multires" / "idx" / f"{name}.idx" for name in names]
    assert agreeing_reads(tmp_path, "read", *paths) > 150


@pytest.mark.slow
def test_the_real_mod_visus_server(written):
    if not shutil.which("unshare") or subprocess.run([*ISOLATED, "true"]).returncode:
        pytest.skip("the server listens on every interface, and there is no namespace to hold it")
    folder, _ = written
    paths = [folder / place / "d.idx" for place in "0246"]
    assert agreeing_reads(folder, "serve", *paths, wrapper=ISOLATED) > 50
