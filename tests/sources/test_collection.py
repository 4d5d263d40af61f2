import pytest

from ocula.sources.collection import DEPTH, Collection
from tests.sources.writers import WRITERS

README = """# Lab data

Scans from 2021. See [the wiki](wiki.html).

| File | What | Source |
|---|---|---|
| `molar.nrrd` | CT of a tooth | - |
| `molar_labels.nrrd` | Enamel and dentine of molar.nrrd | Drawn in Slicer |

- run_1.npy: salt fingers at low viscosity
- run_2.npy: salt fingers at high viscosity

## aneurism

Arteries of the head.

Contrast was used.
"""


@pytest.fixture(scope="module")
def collection(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    (folder / "flow").mkdir()
    for name, like in {
        "molar.nrrd": "a.nrrd",
        "molar_labels.nrrd": "a.nrrd",
        "frogTissue.mhd": "zlib.mhd",
        "aneurism.mhd": "a.mhd",
        "run_1.npy": "a.npy",
        "run_2.npy": "a.npy",
        "flow/storm.pvd": "a.pvd",
        "knee": "series",
    }.items():
        WRITERS[like](folder / name)
    for name, text in {
        "README.md": README,
        "flow/README.txt": "A hurricane's wind speed.\n",
        "frogTissue_labels.csv": "1,blood\n",
        "doses.txt": "dose\teffect\n1\t2\n",
        "notes.txt": "Ask about the scanner.\nIt was serviced in May, we think.\n",
        ".hidden.csv": "a\n1\n",
    }.items():
        (folder / name).write_text(text)
    (folder / "flow" / "loop").symlink_to(folder)
    return Collection(folder)


def test_parts_of_datasets_are_not_datasets(collection):
    assert [(entry.name, entry.kind) for entry in collection.datasets] == [
        ("aneurism.mhd", "data"),
        ("doses.txt", "table"),
        ("flow/storm.pvd", "data"),
        ("frogTissue.mhd", "data"),
        ("knee", "data"),
        ("molar.nrrd", "data"),
        ("molar_labels.nrrd", "data"),
        ("run_1.npy", "data"),
        ("run_2.npy", "data"),
    ]
    (knee,) = collection.find("knee")
    assert knee.bytes == sum(path.stat().st_size for path in knee.path.iterdir())


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("MOLAR.nrrd", ["molar.nrrd"]),
        ("the molar", ["molar.nrrd"]),
        ("molar label", ["molar_labels.nrrd"]),
        ("the tooth", ["molar.nrrd"]),
        ("my frog scan", ["frogTissue.mhd"]),
        ("aneurysm", ["aneurism.mhd"]),
        ("the hurricane", ["flow/storm.pvd"]),
        ("step.vti", ["flow/step.vti"]),
        ("salt fingers", ["run_1.npy", "run_2.npy"]),
        ("the run at high viscosity", ["run_2.npy"]),
        ("run 02", ["run_2.npy"]),
        ("run 3", []),
        ("salt mine", []),
        ("the liver", []),
        ("", []),
    ],
)
def test_find(collection, text, names):
    assert [entry.name for entry in collection.find(text)] == names


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("molar.nrrd", "What: CT of a tooth"),
        ("run_2.npy", "run_2.npy: salt fingers at high viscosity"),
        ("aneurism.mhd", "Arteries of the head. Contrast was used."),
        ("storm.pvd", "A hurricane's wind speed."),
        ("knee", ""),
    ],
)
def test_about(collection, name, said):
    assert collection.about(*collection.find(name)) == said


def test_the_search_has_limits(tmp_path, monkeypatch):
    for depth in (DEPTH, DEPTH + 1):
        folder = tmp_path.joinpath(*["sub"] * depth)
        folder.mkdir(parents=True)
        (folder / f"at{depth}.csv").write_text("a\n1\n")
    whole = Collection(tmp_path)
    assert ([e.path.stem for e in whole.datasets], whole.is_complete) == ([f"at{DEPTH}"], True)
    monkeypatch.setattr("ocula.sources.collection.MOST_FOLDERS", 2)
    assert not Collection(tmp_path).is_complete
