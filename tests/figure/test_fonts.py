import re

import pytest

import ocula


@pytest.mark.slow
def test_the_labels_of_points_have_the_figures_font(tmp_path):
    study = ocula.open("sample:deseq2")
    assert study.ask("volcano plot, label the top 5 genes, in a serif font").status == "done"
    drawn = study.save(tmp_path / "figure.svg").read_text()
    assert len(set(re.findall(r"font-family: ([^;]+);", drawn))) == 1
