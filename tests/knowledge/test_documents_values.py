"""The values that documents state for named things."""

import subprocess
import sys

import pytest

from ocula.knowledge.documents import stated_values
from ocula.knowledge.documents.upkeep import add
from ocula.settings import load_settings


@pytest.fixture
def stated(tmp_path):
    def stated_in(readme, name="bone", data="head.vti"):
        (tmp_path / "README.md").write_text(readme)
        return stated_values(name, str(tmp_path / data), load_settings())

    return stated_in


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Bone is at about 1150.", (1150, None, None, "")),
        ("Skin is at 500 and the bones are at 1,150.", (1150, None, None, "")),
        ("We see the bone (above 0.3) clearly.", (None, 0.3, None, "")),
        ("Bone lies between 300 and 1900 HU.", (None, 300, 1900, "HU")),
        ("Bone has values below -2.5e-3.", (None, None, -0.0025, "")),
        ("Bone starts at 900.", (None, 900, None, "")),
        ("The isovalue for bone is 80.", (80, None, None, "")),
        ("An isovalue of 80 shows the bone.", (80, None, None, "")),
        ("Values above 80 are bone.", (None, 80, None, "")),
        ("Use 500 for the skin and 1150 for bone.", (1150, None, None, "")),
        ("To see the bone, use an isovalue of 61.5.", (61.5, None, None, "")),
        ("A value of 500 marks the air/skin boundary, and a value of 9 the rest.", None),
        ("A value of 70 will define the fat/bone boundary.", (70, None, None, "")),
        ("A value of 70 will define the bone/enamel boundary.", None),
        ("Isovalues:\n\n- skin: 500\n- bone: 1150-1300\n", (None, 1150, 1300, "")),
        ("| Tissue | Isovalue |\n|-|-|\n| skin | 5 |\n| Bone | 11 |", (11, None, None, "")),
        ("| Part | Min (HU) | Max |\n|-|-|-|\n| bone | 300 | 900 |", (None, 300, 900, "HU")),
        ("| Tissue | Voxels |\n|-|-|\n| bone | 1150 |", None),
        ("| Tissue | Threshold (mm) |\n|-|-|\n| bone | 3 |", None),
        ("Fractures by tissue:\n\n- bone: 12\n", None),
        ("The bone is 12 mm thick, at 45 degrees.", None),
        ("The bone is at 40, 52, 17.", None),
        ("The bone appears at 30 s.", None),
        ("The bone is at 30% of the height.", None),
        ("In later slices the bone is at 40.", None),
        ("It is not true that bone is at 1150.", None),
        ("Cortical bone is at 1800.", None),
        ("Bone marrow is at 900.", None),
        ("The top of the bone is at 120.", None),
        ("The backbone is at 1300.", None),
        ("Bone was scanned in 1998.", None),
    ],
)
def test_only_a_plain_statement_of_a_value_is_believed(stated, text, expected):
    found = [(one.value, one.low, one.high, one.units) for one in stated(text)]
    assert found == ([expected] if expected else [])


@pytest.mark.parametrize(
    "readme",
    [
        "# knee.vti\n\nBone is at 90.\n\n# head.vti\n\nA scan.\n\nBone is at 1150.",
        "## Knee\n\nBone is at 90.\n\n## Head\n\nBone is at 1150.",
        "- knee.vti: bone is at 90\n- head.vti: bone is at 1150",
        "knee.vti: bone is at 90\nhead.vti: bone is at 1150",
        "This is knee.vti. Bone is at 90. The next is head.vti. Bone is at 1150.",
        "| File | Part | Level |\n|-|-|-|\n| knee.vti | bone | 90 |\n| head.vti | bone | 1150 |",
    ],
)
def test_what_is_said_of_a_neighbour_is_left_out(stated, readme, tmp_path):
    (tmp_path / "knee.vti").touch()
    assert [(one.value, one.is_of_this_data) for one in stated(readme)] == [(1150, True)]


def test_an_added_document_is_of_the_data_only_where_it_names_it(tmp_path, monkeypatch):
    monkeypatch.setenv("OCULA_OFFLINE", "1")
    notes = tmp_path / "notes.txt"
    notes.write_text("The skull is at 300.\n\nIn the skull scan, the skull is at 1150.")
    add([notes], load_settings())
    own, general = stated_values("the skull", "/elsewhere/skull.vti", load_settings())
    assert (own.value, own.is_of_this_data, own.citation) == (1150, True, "notes.txt, line 3")
    assert (general.value, general.is_of_this_data) == (300, False)


def test_with_no_documents_no_parser_is_loaded_and_nothing_is_written(tmp_path, home):
    code = (
        "import sys; from ocula.knowledge.documents import stated_values as s\n"
        "from ocula.settings import load_settings as l\n"
        f"print(s('bone', {str(tmp_path / 'a.vti')!r}, l()), "
        "{'bs4', 'markdown_it', 'pypdf', 'onnxruntime', 'ocula.catalog'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[] set()\n"
    assert not home.exists()
